//! Fenced blocks, found line by line and more leniently than CommonMark does.

use std::ops::Range;
use std::sync::OnceLock;

use opbook_source::Text;
use opbook_syntax::Known;

use crate::lines::{self, Line};
use crate::{FenceWord, Prose, layout};

/// A fenced block. Its ranges lie in [`Prose::text`](crate::Prose::text).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fence {
    /// Counts all the fenced blocks of the text from 1. It is 0 for one that a repair has added.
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
    pub(crate) holds_mlir: OnceLock<bool>,
}

impl Fence {
    /// Whether it is labelled `mlir`, or has no label and plainly holds MLIR.
    pub fn looks_like_mlir(&self) -> bool {
        match self.language.as_str() {
            "mlir" => true,
            "" => self.holds_mlir(),
            _ => false,
        }
    }

    /// Whether its content is plainly MLIR, whatever its label says.
    pub fn holds_mlir(&self) -> bool {
        *self.holds_mlir.get_or_init(|| is_mlir(&self.content))
    }
}

/// Whether any of a description's fences [looks like MLIR](Fence::looks_like_mlir). Most
/// descriptions show that without being laid out.
pub fn shows_mlir(description: &Text) -> bool {
    let Some(first) = first_marks(description) else {
        return layout::has_example_line(description) && has_mlir_fence(description);
    };
    let (before, fence) = description.split_at(first);
    let is_plain = fence.starts_with("```mlir\n")
        && before.trim_end_matches(' ').ends_with('\n')
        && !before.contains("<!--");
    is_plain || has_mlir_fence(description)
}

fn has_mlir_fence(description: &Text) -> bool {
    Prose::description(description).fences().iter().any(Fence::looks_like_mlir)
}

/// Where three backticks or tildes first stand.
pub(crate) fn first_marks(text: &str) -> Option<usize> {
    memchr::memchr2_iter(b'`', b'~', text.as_bytes())
        .find(|&at| text[at..].starts_with("```") || text[at..].starts_with("~~~"))
}

/// Only the text's shape counts, so that every command gives one answer, whatever it has loaded.
pub(crate) fn is_mlir(text: &str) -> bool {
    // Without a value, a dotted name may as well be a file or a part of a formula.
    let is_op = |name: &str| {
        let after = text.split_once(name).map_or("", |(_, after)| after.trim());
        let is_file = name.rsplit('.').next().is_some_and(|ending| ending.len() <= 4);
        let has_types = after.contains(" : ") && !after.starts_with('=');
        after.starts_with(['{', ':']) || has_types || after.is_empty() && !is_file
    };
    opbook_syntax::holds_mlir(text, &|name| match name {
        Known::Dialect(_) => true,
        Known::Op(name) => is_op(name),
    })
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
    /// The mark of a block quote, with or without list markers around it.
    Quoted,
    AfterText,
}

/// The fenced blocks of `text`, in linear time.
pub(crate) fn scan(text: &str, lines: &[Line]) -> Vec<RawFence> {
    let mut fences = Vec::new();
    let last_comment_end = memchr::memrchr_iter(b'>', text.as_bytes())
        .find_map(|at| text[..at].ends_with("--").then(|| at - 2));
    let mut index = 0;
    while let Some(line) = lines.get(index) {
        if line.of(text).starts_with("<!--")
            && last_comment_end.is_some_and(|end| end > line.body)
            && let Some(length) = text[line.body..].find("-->")
        {
            index += lines[index..].partition_point(|next| next.start <= line.body + length);
            continue;
        }
        if let Some((marks, place)) = opening(text, line, lines.get(index + 1)) {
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

/// `body` without the `>` marks of block quotes.
pub(crate) fn unquoted(body: &str) -> &str {
    body.trim_start_matches(['>', ' ', '\t'])
}

fn run_length(text: &str, mark: u8) -> usize {
    text.bytes().take_while(|&byte| byte == mark).count()
}

fn is_language(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-_".contains(&byte))
}

/// `body` without the list markers and quote marks that it starts with, in any order.
fn inside_containers(body: &str) -> (&str, Place) {
    let (mut rest, mut place) = (body, Place::Alone);
    loop {
        if rest.starts_with('>') {
            (rest, place) = (unquoted(rest), Place::Quoted);
        } else if let Some(length) = lines::list_marker(rest) {
            rest = &rest[length..];
            if place == Place::Alone {
                place = Place::AfterListMarker;
            }
        } else {
            return (rest, place);
        }
    }
}

fn opening(text: &str, line: &Line, next: Option<&Line>) -> Option<(Range<usize>, Place)> {
    let body = line.of(text);
    let (rest, place) = inside_containers(body);
    if rest.starts_with("```") || rest.starts_with("~~~") {
        let mark = rest.as_bytes()[0];
        let length = run_length(rest, mark);
        let start = line.body_end - rest.len();
        // With more backticks on the line it is a code span, unless the next line closes it.
        let is_block = mark == b'~'
            || !rest[length..].contains('`')
            || place == Place::Alone
                && !rest[length..].contains("```")
                && next.is_some_and(|next| next.of(text).starts_with("``` "));
        return is_block.then_some((start..start + length, place));
    }
    // "Example: ```mlir". Without the colon it may be the end of a code span, or talk of fences.
    let before = &body[..lines::backticks(body)?];
    let language = &body[before.len() + 3..];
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
    let quotes = text[lines[fence.first].body..fence.marks.start].matches('>').count();
    for (index, line) in lines.iter().enumerate().skip(fence.first + 1) {
        let mut body = line.of(text);
        if fence.place == Place::Quoted {
            let marks = &body[..body.len() - unquoted(body).len()];
            if marks.matches('>').count() < quotes {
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
        } else if let Some(at) = lines::backticks(body).filter(|&at| at > 0 && mark == b'`') {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_fence_that_is_shown_counts_as_showing_mlir() {
        for (text, expected) in [
            ("Sows.\n  ```mlir\n  farm.sow\n  ```", true),
            ("Sows.\n~~~mlir\nfarm.sow\n~~~", true),
            ("Sows.\n```c++\nsow();\n```\n```\n%0 = farm.sow : i32\n```", true),
            ("Sows.\n(* example filepath=sow.mlir *)", true),
            ("Sows, as in `farm.sow`.", false),
            ("Open the block with ```mlir\nand close it.", false),
            ("<!--\n```mlir\nfarm.sow\n```\n-->", false),
            ("Write:\n~~~markdown\n```mlir\nfarm.sow\n```\n~~~", false),
        ] {
            assert_eq!(shows_mlir(&text.into()), expected, "{text}");
        }
    }
}
