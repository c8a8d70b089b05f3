//! The comments of a `run` example: `// %x = …` gives an input, and `// %y == …` asserts a result.

use std::ops::Range;

use crate::Kind;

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
    let mut found: Vec<Contents> = Vec::new();
    let mut is_open = false;
    for comment in crate::lex(code).1 {
        let text = code[comment.clone()].trim_start_matches('/').trim_start();
        let (start, text) = (comment.end - text.len(), text.trim_end());
        if let Some(last) = found.last_mut()
            && is_open
            && is_literal(text.trim_start_matches(['[', ']', '(', ',', '>', ' ']), true)
            && !text.is_empty()
        {
            let known = last.value.len() + 1;
            last.value.extend([" ", text]);
            last.value.truncate(value_length(&last.value).max(known));
            last.range.end = start + last.value.len() - known;
            is_open = is_unclosed(&last.value);
            continue;
        }
        is_open = false;
        let Some((name, rest)) = text.split_once('=') else { continue };
        let (name, is_assertion) = (name.trim_end(), rest.starts_with('='));
        let value = rest.trim_start_matches('=').trim_start();
        // Any other `// %x = …` is a statement that was commented out, or a remark.
        if name.starts_with('%')
            && !name.contains(' ')
            && (is_assertion || is_literal(value, false))
        {
            let value_start = start + text.len() - value.len();
            let value = &value[..value_length(value)];
            is_open = is_unclosed(value);
            found.push(Contents {
                name,
                is_assertion,
                value: value.into(),
                name_range: start..start + name.len(),
                range: value_start..value_start + value.len(),
            });
        }
    }
    found
}

/// The name, without its `%`, that a comment such as `// Result: %z == 9` compares with a literal.
pub fn looks_like_assertion(comment: &str) -> Option<&str> {
    let (before, after) = comment.split_once("==")?;
    let name = before.trim_end().rsplit([' ', '/', '(', '`']).next()?.trim_start_matches('%');
    (!name.is_empty() && is_literal(after.trim_start(), false)).then_some(name)
}

/// The shape and the elements of a `dense<[…]>` of numbers or booleans. A splat has no brackets to
/// tell its shape.
pub fn dense_list(value: &str) -> Option<(Vec<usize>, Vec<&str>)> {
    let literal = value.strip_prefix("dense<")?;
    // How many lists open at each depth.
    let (mut counts, mut depth) = (Vec::new(), 0_usize);
    let (mut elements, mut element) = (Vec::new(), None::<Range<usize>>);
    for token in crate::lex(literal).0 {
        match token.kind {
            Kind::Punctuation('[') => {
                counts.resize(counts.len().max(depth + 1), 0_usize);
                counts[depth] += 1;
                depth += 1;
            }
            Kind::Punctuation(mark @ (']' | ',')) => {
                elements.extend(element.take().map(|range| &literal[range]));
                depth = depth.checked_sub(usize::from(mark == ']'))?;
            }
            Kind::Punctuation('>') if !elements.is_empty() => {
                counts.push(elements.len());
                let shape: Vec<_> = counts.windows(2).map(|pair| pair[1] / pair[0]).collect();
                return (shape.iter().product::<usize>() == elements.len())
                    .then_some((shape, elements));
            }
            Kind::Number | Kind::Word | Kind::Punctuation('-' | '+') if depth > 0 => {
                element.get_or_insert(token.start..token.end).end = token.end;
            }
            _ => return None,
        }
    }
    None
}

fn is_literal(text: &str, may_be_empty: bool) -> bool {
    may_be_empty && (text.is_empty() || text.starts_with(':'))
        || text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
        || ["dense", "true", "false"].iter().any(|word| text.starts_with(word))
}

fn is_unclosed(value: &str) -> bool {
    value.matches('<').count() > value.matches('>').count()
}

/// The length of the value that `text` starts with, so without the remark in `7 : i32 (twice %x)`.
fn value_length(text: &str) -> usize {
    let mut depth = 0;
    for (at, c) in text.char_indices() {
        depth += i32::from("<[".contains(c)) - i32::from(">]".contains(c));
        let is_at_colon =
            || text[..at].trim_end().ends_with(':') || text[at..].trim_start().starts_with(':');
        if depth <= 0 && (c == ' ' && !is_at_colon() || ",;".contains(c)) {
            return at;
        }
    }
    text.len()
}
