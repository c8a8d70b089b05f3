use opbook_prose::MisreadingKind;
use opbook_source::apply_edits;

use crate::written;

#[test]
fn the_margin_goes_however_the_file_was_saved() {
    let clean = "[{\n    Sows é.\n\n    - rye\n        - winter\n  }]";
    let forms = [
        clean.to_owned(),
        clean.replace('\n', "\r\n"),
        clean.replace("    ", "\t"),
        clean.replace('\n', "  \n"),
        clean.replace("[{\n    ", "[{"),
    ];
    for form in forms {
        let it = written(&form);
        assert_eq!(it.prose.text().as_str(), "Sows é.\n\n- rye\n    - winter\n", "{form:?}");
        let at = it.prose.text().find("winter").unwrap();
        assert_eq!(it.sources.slice(it.prose.text().locate(at..at + 6).unwrap()), "winter");
    }
}

#[test]
fn glued_pieces_have_margins_of_their_own() {
    let it = written("[{\n  One.\n}] # [{\n        Two.\n\n            code\n      }]");
    assert_eq!(it.prose.text().as_str(), "One.\n\nTwo.\n\n    code\n");
    assert_eq!(it.prose.misreadings()[0].kind, MisreadingKind::Paragraph);
    assert_eq!(it.prose.reindent(&it.sources), None);
}

#[test]
fn a_deliberate_line_break_stays() {
    assert_eq!(written("[{\n  a  \n  b\n}]").prose.text().as_str(), "a  \nb\n");
}

#[test]
fn misreadings_are_found_and_reindenting_ends_them() {
    use MisreadingKind::*;
    let cases: [(&str, &[MisreadingKind]); 7] = [
        ("[{Sows.\n\n    More.\n  }]", &[Paragraph]),
        ("[{Sows:\r\n    ```\r\n    x\r\n    ```\r\n  }]", &[OpeningFence]),
        ("[{\n  Sows:\n\n      ```\n      x\n      ```\n}]", &[OpeningFence]),
        ("[{\n  ```\n  x\n      ```\n}]", &[ClosingFence]),
        ("[{\n    Sows:\n\n    ```\nx\n    ```\n}]", &[Paragraph, OpeningFence]),
        ("[{\n  - a\n    ```\n  x\n    ```\n}]", &[FenceContent]),
        ("[{ Sows.\n\n    More.\n\n    1. a\n\n        ```\n        x\n        ```\n}]", &[]),
    ];
    for (source, expected) in cases {
        let it = written(source);
        let kinds: Vec<_> = it.prose.misreadings().iter().map(|found| found.kind).collect();
        assert_eq!(kinds, expected, "{source:?}");
        let edits = it.prose.reindent(&it.sources).unwrap();
        let fixed = written(&apply_edits(&it.source, &edits).unwrap());
        assert_eq!(fixed.prose.misreadings(), [], "{:?}", fixed.source);
        assert_eq!(fixed.prose.text().as_str(), it.prose.text().as_str());
    }
}
