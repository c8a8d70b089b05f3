//! The first line of a fence: its language and its words, however they are spelt.

use std::ops::Range;

use opbook_syntax::FenceMode;

/// A word after a fence's language: `ignore`, `after=cse` or `under="a, b"`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FenceWord {
    /// In lower case.
    pub key: String,
    /// What follows the `=`, without its quotes.
    pub value: Option<String>,
    pub range: Range<usize>,
}

/// MyST's directives for code, which take the language as their argument.
const CODE_DIRECTIVES: [&str; 4] = ["{code-block}", "{code}", "{code-cell}", "{sourcecode}"];

/// The language and the words of `info`, which starts at `offset`.
///
/// `mlir run`, rustdoc's `mlir,run`, Pandoc's `{.mlir .run}` and MyST's `{code-block} mlir run`
/// all give the same.
pub(crate) fn read(info: &str, offset: usize) -> (String, Vec<FenceWord>) {
    let mut rest = info.trim_start();
    if let Some(argument) = CODE_DIRECTIVES.iter().find_map(|it| rest.strip_prefix(it)) {
        rest = argument.trim_start();
    }
    let start = offset + info.len() - rest.len();
    if rest.starts_with('{') {
        return read_attributes(rest, start);
    }
    let ends_language = |c: char| c.is_whitespace() || ",{:=".contains(c);
    let mut length = rest.find(ends_language).unwrap_or(rest.len());
    let language = rest[..length].trim_start_matches('.').to_lowercase();
    if rest[length..].starts_with([':', '=']) {
        // A file name or a line number follows, as in `mlir:a.mlir` and `mlir=3`.
        length = rest.find(char::is_whitespace).unwrap_or(rest.len());
    }
    (language, split(&rest[length..], start + length))
}

/// Whether `info` opens a MyST directive, whose first lines may be options such as `:linenos:`.
pub(crate) fn is_directive(info: &str) -> bool {
    CODE_DIRECTIVES.iter().any(|it| info.trim_start().starts_with(it))
}

/// Whether what follows an opening fence is the block's first line rather than its language.
pub(crate) fn is_content(info: &str) -> bool {
    let mut words = info.split_whitespace();
    let Some(first) = words.next() else { return false };
    let is_label = first.starts_with(|c: char| c.is_ascii_alphabetic() || c == '{' || c == '.');
    let is_sentence = first.starts_with(char::is_uppercase) && words.clone().count() >= 3;
    let is_formula = words.next().is_some_and(|second| second.starts_with('='));
    (!is_label || is_sentence || is_formula || info.contains('`')) && read(info, 0).0 != "mlir"
}

/// `{.mlir .run #id}`. Within the braces, words that are not opbook's belong to the site.
fn read_attributes(info: &str, offset: usize) -> (String, Vec<FenceWord>) {
    let close = info.rfind('}').unwrap_or(info.len());
    let mut words = split(&info[1..close], offset + 1);
    for word in words.iter_mut().filter(|word| word.key.starts_with('.')) {
        word.key.remove(0);
        word.range.start += 1;
    }
    let language = words.iter().find(|word| word.value.is_none() && !word.key.starts_with('#'));
    let language = language.map(|word| word.key.clone()).unwrap_or_default();
    words.retain(|word| FenceMode::WORDS.contains(&word.key.as_str()));
    if close < info.len() {
        words.extend(split(&info[close + 1..], offset + close + 1));
    }
    (language, words)
}

/// Blanks end a word, and so do commas, but not in a value: `after=cse,canonicalize` is one.
fn split(text: &str, offset: usize) -> Vec<FenceWord> {
    let mut words = Vec::new();
    let mut start = None;
    let mut quote = None;
    let mut is_in_value = false;
    for (at, c) in text.char_indices().chain([(text.len(), '\n')]) {
        let separates = c.is_whitespace() || c == ',' && !is_in_value;
        if c == '\n' || quote.is_none() && separates {
            words.extend(start.take().map(|start| word(&text[start..at], offset + start)));
            is_in_value = false;
            continue;
        }
        start.get_or_insert(at);
        is_in_value |= c == '=';
        if quote == Some(c) {
            quote = None;
        } else if quote.is_none() && matches!(c, '"' | '\'') {
            quote = Some(c);
        }
    }
    words
}

fn word(text: &str, offset: usize) -> FenceWord {
    let (key, value) = text.split_once('=').map_or((text, None), |(key, value)| (key, Some(value)));
    let unquote = |value: &str| {
        let inner = ['"', '\''].iter().find_map(|&q| value.strip_prefix(q)?.strip_suffix(q));
        inner.unwrap_or(value).to_owned()
    };
    FenceWord {
        key: key.to_lowercase(),
        value: value.map(unquote),
        range: offset..offset + text.len(),
    }
}
