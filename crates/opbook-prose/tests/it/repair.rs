use opbook_prose::{Prose, replace};
use pulldown_cmark::{Event, HeadingLevel, Parser, TagEnd};

use crate::written;

fn repaired(text: &str) -> String {
    Prose::description(&format!("\n{text}").into()).repaired().text().to_string()
}

#[test]
fn broken_markup_is_mended() {
    let table = "| Crop | Season |\n| ---- | ------ |\n| rye  | autumn |\n| oats | spring |\n";
    let cases = [
        (
            "Sow:\nCrop   Season\nrye    autumn\noats   spring\nThen wait.",
            format!("Sow:\n\n{table}\nThen wait.\n"),
        ),
        ("| Crop | Season |\n| rye | autumn |\n| oats | spring |", table.into()),
        ("| Crop | Season |\n|---|\n| rye | autumn |\n| oats | spring |", table.into()),
        ("| a | b |\n|-|-|\n| `x|y` | z |", "| a | b |\n|-|-|\n| `x\\|y` | z |\n".into()),
        ("A memref<f32> of <some size>.", "A `memref<f32>` of \\<some size>.\n".into()),
        ("```x = (a +\n b)```.\n\nMore.", "```\nx = (a +\n b)\n```\n.\n\nMore.\n".into()),
        ("| a |\n|-|\n| 1 | 2 |\n| 3 | 4 |", "| a | |\n|-|-|\n| 1 | 2 |\n| 3 | 4 |\n".into()),
        (
            "Sowing times:\nCrop   Season\nrye    autumn\noats   spring",
            format!("Sowing times:\n\n{table}"),
        ),
        (
            "Sow\n    Crop   Season\n    -------------\n    rye    autumn\n    oats   spring\n    oats   spring",
            format!("Sow\n\n{table}| oats | spring |\n"),
        ),
        ("Is 10*3 + 12*2, in __init__.", "Is 10\\*3 + 12\\*2, in `__init__`.\n".into()),
        (
            "So:\n\n  func @f() {\n    ...\n    %x = farm.sow\n  }",
            "So:\n\n  ```text\n  func @f() {\n    ...\n    %x = farm.sow\n  }\n  ```\n".into(),
        ),
        ("A ptr<p> value.", "A `ptr<p>` value.\n".into()),
        ("[a b]\n(https://example.org)", "[a b](https://example.org)\n".into()),
        (
            "Beds:\n[ 1   1   2 ]\n[ 4   4   5 ]\n...\n[ 10 10 11 ]\nThat is all.",
            "Beds:\n```text\n[ 1   1   2 ]\n[ 4   4   5 ]\n...\n[ 10 10 11 ]\n```\nThat is all.\n".into(),
        ),
        (
            "rye     sown in autumn\noats    sown in spring\nkale    sown in summer",
            "```text\nrye     sown in autumn\noats    sown in spring\nkale    sown in summer\n```\n".into(),
        ),
        ("| 1 | 2 |\n| 3 | 4 |", "```text\n| 1 | 2 |\n| 3 | 4 |\n```\n".into()),
        (
            "Example:\n// Twice.\nfarm.day %d {\n\n  farm.sow %a : tensor<f32>\n}\nIt sows.",
            "Example:\n```mlir\n// Twice.\nfarm.day %d {\n\n  farm.sow %a : tensor<f32>\n}\n```\nIt sows.\n".into(),
        ),
        ("``` t ::= `a`\n``` A type.", "```\nt ::= `a`\n```\nA type.\n".into()),
        ("<!-- open\n\ntext", "\\<!-- open\n\ntext\n".into()),
        ("<script>\n\ntext", "&lt;script>\n\ntext\n".into()),
        (
            "Sows:\n\n    - rye in autumn\n    - oats in spring",
            "Sows:\n\n- rye in autumn\n- oats in spring\n".into(),
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(repaired(text), expected);
    }
}

#[test]
fn sound_markup_is_left_alone() {
    for text in [
        "x<sub>1</sub><br> and <https://example.org> <!-- note -->\n",
        "One.  Two\nSix.  Ten\nFor.  Far\n",
        "Computes:\n\n    a   b   c\n    1   2   3\n    4   5   6\n",
        "| a | b |\n|---|---|\n| 1 |\n| 1 | 2 | |\n",
        "{{< highlight cpp >}}\nvector<float> v;\n{{< /highlight >}}\n",
        "The *n*-th and n*th* rows, __not__ **all**, of $a*b + c*d$ and 2 * 3 * 4.\n",
        "First<p>\nIn [0, 1] (see below) it holds.\n",
        "It is known that\n%a = farm.sow %b is the same as this.\n",
        "Either a | b\nor c | d.\n",
    ] {
        assert_eq!(repaired(text), text);
    }
}

#[test]
fn fences_keep_their_indices_when_one_is_added() {
    let prose = Prose::markdown(&"%a = farm.sow %b\n\n```mlir\nx\n```\n".into()).repaired();
    assert_eq!(prose.fences().iter().map(|it| it.index).collect::<Vec<_>>(), [0, 1]);
}

#[test]
fn any_text_keeps_its_map_and_leaves_nothing_open() {
    let parts = [
        "\n",
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        " ",
        "  ",
        "    ",
        "\t",
        "```",
        "```mlir",
        "~~~",
        "`",
        "- ",
        "1. ",
        "> ",
        "|",
        "|---|",
        "---",
        "<",
        ">",
        "<b>",
        "<pre>",
        "<!--",
        "-->",
        "é",
        "word",
        "*",
        "%a = a1.b2 %c",
        "a:",
        "\\",
        "}] # [{",
        "the list is of the kind that is",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5_000 {
        let text: String =
            (0..random.usize(..24)).map(|_| parts[random.usize(..parts.len())]).collect();
        let it = written(&format!("[{{{text}}}]"));
        let page = it.prose.repaired();
        for prose in [&it.prose, &page] {
            for piece in prose.text().pieces() {
                assert_eq!(&prose.text()[piece.range()], it.sources.slice(piece.span), "{text:?}");
            }
        }
        it.prose.misreadings();
        it.prose.reindent(&it.sources);
        for change in it.prose.flaws().iter().flat_map(|flaw| &flaw.changes) {
            replace(&it.sources, it.prose.text(), change.range.clone(), &change.replacement);
        }
        let followed = format!("{}\n# Next\n", page.text());
        let last = Parser::new_ext(&followed, page.options()).last();
        assert_eq!(
            last,
            Some(Event::End(TagEnd::Heading(HeadingLevel::H1))),
            "{text:?} {followed:?}"
        );
    }
}
