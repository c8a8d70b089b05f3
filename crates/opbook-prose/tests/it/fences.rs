use opbook_prose::{Closing, Prose};

use crate::{html, written};

fn contents(text: &str) -> Vec<(String, Closing)> {
    let prose = Prose::description(&text.into());
    assert_eq!(html(&prose).matches("<pre>").count(), prose.fences().len(), "{text:?}");
    prose.fences().iter().map(|fence| (fence.content.to_string(), fence.closing)).collect()
}

#[test]
fn words_are_split_and_mapped() {
    let it = written("[{\r\n\t~~~ MLIR invalid under=\"a, b{x=1}\"\r\n\t  %0 = x\r\n\t~~~\r\n}]");
    let [fence] = it.prose.fences() else { panic!() };
    assert_eq!((fence.index, fence.language.as_str()), (1, "mlir"));
    assert_eq!(fence.words[1].value.as_deref(), Some("a, b{x=1}"));
    let word = it.prose.text().locate(fence.words[0].range.clone()).unwrap();
    assert_eq!(it.sources.slice(word), "invalid");
    assert_eq!(fence.content.as_str(), "  %0 = x\n");
    assert_eq!(it.sources.slice(fence.content.locate(2..4).unwrap()), "%0");
}

#[test]
fn blocks_are_found_where_they_were_meant() {
    use Closing::*;
    let cases: [(&str, &[(&str, Closing)]); 18] = [
        ("a\nb\n\n        ```\n        x\n        ```", &[("x\n", Closed)]),
        ("```mlir\nx\n\n", &[("x\n", Missing)]),
        ("```mlir\nx\n\n```mlir\ny\n```", &[("x\n", Missing), ("y\n", Closed)]),
        ("```mlir\nx\n```mlir\ntext", &[("x\n", Malformed)]),
        ("```\nx\n```mlir\ntext\n```\ny\n```", &[("x\n", Malformed), ("y\n", Closed)]),
        ("```\nx```\ntext", &[("x\n", Malformed)]),
        ("```\nx\n``\ntext", &[("x\n", Malformed)]),
        ("Example: ```mlir\nx\n```", &[("x\n", Closed)]),
        ("````\n```\nx\n```\n````", &[("```\nx\n```\n", Closed)]),
        ("```td\n    ```mlir\n    ```\n```", &[("    ```mlir\n    ```\n", Closed)]),
        ("\n- ```\n  x\n  ```", &[("x\n", Closed)]),
        ("> ```\n>  x\n> ```", &[(" x\n", Closed)]),
        ("> - ```\n>   x\n>   ```\n\nAfter.", &[("x\n", Closed)]),
        ("\n- > ```\n  >  x\n  > ```\n\nAfter.", &[(" x\n", Closed)]),
        ("\n- - ```\n    x\n    ```\n\nAfter.", &[("x\n", Closed)]),
        ("> > ```\n> > x\n> y", &[("x\n", Closed)]),
        ("```{code-block} mlir\n:linenos:\nx\n```", &[("x\n", Closed)]),
        ("```x``` and\n<!--\n```\n-->", &[]),
    ];
    for (text, expected) in cases {
        let found = contents(text);
        let found: Vec<_> = found.iter().map(|(code, closing)| (code.as_str(), *closing)).collect();
        assert_eq!(found, expected, "{text:?}");
    }
}

#[test]
fn every_spelling_of_the_language_and_its_words_is_read() {
    for (line, expected) in [
        ("mlir,run", "run"),
        ("mlir, ignore", "ignore"),
        ("mlir,invalid,under=a,b", "invalid under=a,b"),
        ("mlir{linenos=true}", "{linenos=true}"),
        ("{.mlir}", ""),
        ("{ #sow .mlir .numberLines .run title=\"a b\" }", "run"),
        ("{mlir} ignore", "ignore"),
        ("{code-block} mlir run", "run"),
        (".mlir", ""),
        ("mlir:", ""),
        ("mlir:sow.mlir run", "run"),
    ] {
        let prose = Prose::markdown(&format!("```{line}\nx\n```\n").into());
        let [fence] = prose.fences() else { panic!("{line}") };
        let words: Vec<_> = fence.words.iter().map(|it| &prose.text()[it.range.clone()]).collect();
        assert_eq!(
            (fence.language.as_str(), words.join(" ").as_str()),
            ("mlir", expected),
            "{line}"
        );
        assert_eq!(fence.content.as_str(), "x\n", "{line}");
    }
}
