//! The comments of a `run` example: `// %x = …` gives an input, and `// %y == …` asserts a result.

use std::ops::Range;

/// One such comment, with the comments that continue it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contents<'t> {
    /// With its `%`.
    pub name: &'t str,
    /// Whether it has `==`.
    pub is_assertion: bool,
    /// What follows the `=`, on one line.
    pub value: String,
    pub name_range: Range<usize>,
    /// From the first byte of the value to its last.
    pub range: Range<usize>,
}

/// The inputs and assertions in the comments of `code`, in order.
pub fn contents_comments(code: &str) -> Vec<Contents<'_>> {
    let mut lines: Vec<Contents> = Vec::new();
    let is_open = |text: &str| text.matches(['<', '[']).count() > text.matches(['>', ']']).count();
    let mut continues = false;
    for comment in crate::lex(code).1 {
        let text = code[comment.clone()].trim_start_matches('/').trim_start();
        let (start, text) = (comment.end - text.len(), text.trim_end());
        let end = start + text.len();
        if let Some(line) = lines.last_mut().filter(|_| continues && !text.starts_with('%')) {
            line.value.extend([" ", text]);
            line.range.end = end;
            continues = !text.contains('>');
        } else if let Some((name, rest)) = text.split_once('=')
            && let name = name.trim_end()
            && name.starts_with('%')
            && !name.contains(' ')
        {
            let contents = rest.trim_start_matches('=').trim_start();
            let is_assertion = rest.starts_with('=');
            let is_value = contents.starts_with(|c: char| c.is_ascii_digit() || c == '-')
                || ["dense", "true", "false"].iter().any(|it| contents.starts_with(it));
            continues = is_open(contents) && (is_assertion || is_value);
            // Any other `// %x = …` is a statement that was commented out, or a remark.
            if is_assertion || is_value {
                let (name_range, range) = (start..start + name.len(), end - contents.len()..end);
                lines.push(Contents {
                    name,
                    is_assertion,
                    value: contents.into(),
                    name_range,
                    range,
                });
            }
        }
    }
    lines
}
