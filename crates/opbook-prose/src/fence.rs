//! Fenced blocks, found line by line and more leniently than CommonMark does.

use std::ops::Range;

use opbook_source::Text;

use crate::lines::{self, Line};

/// A fenced block. Its ranges lie in [`Prose::text`](crate::Prose::text).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fence {
    /// Counts all the fenced blocks of the text from 1.
    pub index: usize,
    /// The first word after the fence in lower case, or empty.
    pub language: String,
    /// The words after the language.
    pub words: Vec<FenceWord>,
    /// The lines between the fences, each with its `\n`, less the fence's own indentation.
    pub content: Text,
    /// From the start of the opening line to the end of the closing one.
    pub range: Range<usize>,
    /// The opening fence with its words.
    pub opening: Range<usize>,
    /// The closing fence, which stands in no file if it is missing.
    pub closer: Range<usize>,
    /// How the block ends in the source.
    pub closing: Closing,
    /// Whether other text stands before the opening fence on its line in the source.
    pub opens_mid_line: bool,
}

impl Fence {
    /// Whether it is labelled `mlir`, or has no label and plainly holds MLIR.
    pub fn looks_like_mlir(&self) -> bool {
        let is_statement = |line: &str| {
            let line = line.trim_start();
            let name = line.split([' ', '(', '<']).next().unwrap_or("");
            let is_op = name.contains('.')
                && name.chars().all(|c| c.is_ascii_alphanumeric() || "._\"".contains(c));
            line.starts_with('%') && line.contains('=') || is_op && line.contains(['%', '@'])
        };
        self.language == "mlir"
            || self.language.is_empty() && self.content.lines().any(is_statement)
    }
}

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

/// How a fenced block ends in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closing {
    /// With a fence on a line of its own.
    Closed,
    /// With something that CommonMark does not take for the end: a fence that is too short, has
    /// words after it, or follows code on its line.
    Malformed,
    /// Not at all: it runs up to the next opening fence or the end of the text.
    Missing,
}

/// A fenced block in the raw text.
#[derive(Clone, Debug)]
pub(crate) struct RawFence {
    /// The index of the opening line.
    pub(crate) first: usize,
    /// The opening run of backticks or tildes.
    pub(crate) marks: Range<usize>,
    pub(crate) place: Place,
    /// The index of the closing line, or of the last line of content.
    pub(crate) last: usize,
    /// The closing run.
    pub(crate) closer: Option<Range<usize>>,
    pub(crate) closing: Closing,
}

/// What stands before an opening fence on its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Alone,
    AfterListMarker,
    Quoted,
    AfterText,
}

/// The fenced blocks of `text`, in linear time.
pub(crate) fn scan(text: &str, lines: &[Line]) -> Vec<RawFence> {
    let mut fences = Vec::new();
    let last_comment_end = text.rfind("-->");
    let mut index = 0;
    while let Some(line) = lines.get(index) {
        if line.of(text).starts_with("<!--")
            && last_comment_end.is_some_and(|end| end > line.body)
            && let Some(length) = text[line.body..].find("-->")
        {
            index += lines[index..].partition_point(|next| next.start <= line.body + length);
            continue;
        }
        if let Some((marks, place)) = opening(text, line) {
            let mut fence = RawFence {
                first: index,
                marks,
                place,
                last: index,
                closer: None,
                closing: Closing::Missing,
            };
            close(text, lines, &mut fence);
            index = fence.last;
            fences.push(fence);
        }
        index += 1;
    }
    fences
}

/// The language and the words of `info`, which starts at `offset`.
pub(crate) fn read_info(info: &str, offset: usize) -> (String, Vec<FenceWord>) {
    let mut words = Vec::new();
    let (mut start, mut quote) = (None, None);
    for (at, c) in info.char_indices().chain([(info.len(), '\n')]) {
        if c == '\n' || quote.is_none() && c.is_whitespace() {
            words.extend(start.take().map(|start| word(&info[start..at], offset + start)));
            continue;
        }
        start.get_or_insert(at);
        if quote == Some(c) {
            quote = None;
        } else if quote.is_none() && matches!(c, '"' | '\'') {
            quote = Some(c);
        }
    }
    let language = if words.is_empty() { String::new() } else { words.remove(0).key };
    (language, words)
}

/// Whether what follows an opening fence is the block's first line rather than its language.
pub(crate) fn is_content(info: &str) -> bool {
    let (language, words) = read_info(info, 0);
    let is_sentence = info.trim_start().starts_with(char::is_uppercase) && words.len() >= 3;
    let is_label = language.is_empty()
        || language.starts_with(|c: char| c.is_ascii_alphabetic() || c == '{' || c == '.');
    language != "mlir"
        && (!is_label || is_sentence || words.first().is_some_and(|word| word.key.is_empty()))
}

/// `body` without the `>` marks of block quotes.
pub(crate) fn unquoted(body: &str) -> &str {
    body.trim_start_matches(['>', ' ', '\t'])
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

fn run_length(text: &str, mark: u8) -> usize {
    text.bytes().take_while(|&byte| byte == mark).count()
}

fn is_language(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-_".contains(&byte))
}

fn opening(text: &str, line: &Line) -> Option<(Range<usize>, Place)> {
    let body = line.of(text);
    let (rest, place) = match lines::list_marker(body) {
        Some(length) => (&body[length..], Place::AfterListMarker),
        None if body.starts_with('>') => (unquoted(body), Place::Quoted),
        None => (body, Place::Alone),
    };
    if rest.starts_with("```") || rest.starts_with("~~~") {
        let mark = rest.as_bytes()[0];
        let length = run_length(rest, mark);
        let start = line.body_end - rest.len();
        return (mark == b'~' || !rest[length..].contains('`'))
            .then_some((start..start + length, place));
    }
    // "Example: ```mlir". Without the colon it may be the end of a code span, or talk of fences.
    let (before, language) = body.split_once("```")?;
    let start = line.body + before.len();
    (before.trim_end().ends_with(':') && is_language(language.trim()) && place != Place::Quoted)
        .then_some((start..start + 3, Place::AfterText))
}

fn close(text: &str, lines: &[Line], fence: &mut RawFence) {
    let mark = text.as_bytes()[fence.marks.start];
    let column = match fence.place {
        Place::AfterText => lines[fence.first].indent,
        _ => lines::width(&text[lines[fence.first].start..fence.marks.start]),
    };
    let mut malformed: Option<(usize, Range<usize>)> = None;
    // Blocks that this one shows as its content, such as an example in a TableGen listing.
    let mut shown = 0;
    for (index, line) in lines.iter().enumerate().skip(fence.first + 1) {
        let mut body = line.of(text);
        if fence.place == Place::Quoted {
            if !body.starts_with('>') {
                // CommonMark ends the block with its quote, and loses nothing.
                fence.closing = Closing::Closed;
                return;
            }
            body = unquoted(body);
        }
        let length = run_length(body, mark);
        let start = line.body_end - body.len();
        let after = body[length..].trim_start();
        let deep = line.indent >= column + 4;
        let full = length >= fence.marks.len();
        if full && after.is_empty() {
            if deep && shown > 0 {
                shown -= 1;
            } else {
                (fence.last, fence.closer) = (index, Some(start..start + length));
                fence.closing = Closing::Closed;
                return;
            }
        } else if full && deep {
            shown += 1;
        } else if full && opens_another(text, &lines[index + 1..], mark, after) {
            break;
        } else if full && !after.contains('`') {
            malformed.get_or_insert((index, start..start + length));
            break;
        } else if length >= 2 && after.is_empty() || matches!(body, "```" | "~~~" | "'''") {
            malformed = Some((index, start..line.body_end));
        } else if let Some(at) = body.find("```").filter(|&at| at > 0 && mark == b'`') {
            let length = run_length(&body[at..], mark);
            if matches!(&body[at + length..], "" | "." | ",") {
                malformed.get_or_insert((index, start + at..start + at + length));
            }
        }
        fence.last = index;
    }
    if let Some((index, closer)) = malformed {
        (fence.last, fence.closer, fence.closing) = (index, Some(closer), Closing::Malformed);
    }
    while fence.closer.is_none() && lines[fence.last].is_blank() {
        fence.last -= 1;
    }
}

/// Whether a fence with `info`, met inside a block, opens the next block rather than ends this.
fn opens_another(text: &str, following: &[Line], mark: u8, info: &str) -> bool {
    let fences =
        following.iter().map(|line| line.of(text)).filter(|body| run_length(body, mark) >= 3);
    // The bare fences that follow pair up, but for one that closes the block which this opens.
    let bare = fences.take_while(|body| run_length(body, mark) == body.len());
    !info.contains('`')
        && info.split_whitespace().next().is_some_and(is_language)
        && bare.count() % 2 == 1
}
