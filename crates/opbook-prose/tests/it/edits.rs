use opbook_prose::replace;
use opbook_source::{Sources, Span, Text, apply_edits};

use crate::written;

fn with_content(source: &str, new: &str) -> Option<String> {
    let it = written(source);
    let content = &it.prose.fences()[0].content;
    apply_edits(source, &[replace(&it.sources, content, 0..content.len(), new)?])
}

#[test]
fn new_lines_take_the_margin_and_the_line_ends() {
    let fixed = with_content("[{\r\n\t```\r\n\t  a\r\n\tb\r\n\t```\r\n}]", "x\n\n  y\n");
    assert_eq!(fixed.unwrap(), "[{\r\n\t```\r\n\tx\r\n\r\n\t  y\r\n\t```\r\n}]");
}

#[test]
fn no_edit_ends_the_block_or_spans_two_literals() {
    assert_eq!(with_content("[{\n  ```\n  a\n  ```\n}]", "[{x}]\n"), None);
    assert_eq!(with_content("[{\n  ```\n  a}] # [{b\n  ```\n}]", "x\n"), None);
    let it = written("[{ a] }]");
    assert_eq!(replace(&it.sources, it.prose.text(), 0..1, "}"), None);
}

#[test]
fn text_between_quotes_is_escaped() {
    let sources = Sources::default();
    let mut text = Text::default();
    text.push_source("a", Span::new(sources.add("a.td", "\"a\"".into()), 1..2), true);
    assert_eq!(replace(&sources, &text, 0..1, "\\<\"").unwrap().replacement, "\\\\<\\\"");
    assert_eq!(replace(&sources, &text, 0..1, "a\nb"), None);
}
