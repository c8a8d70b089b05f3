//! Mends a broken example with small edits, each guided by what the parser needed.
//!
//! A *family* looks at one error and proposes [`Step`]s. [`search`] tries them, and goes on from the
//! next error until the example is `ok`. To add a family, write its file and list it in
//! [`FAMILIES`].

mod attach;
mod brackets;
mod comment_marker;
mod enum_spelling;
mod likeness;
mod literal;
mod near_name;
mod op_name;
mod punctuation;
mod required_syntax;
mod search;
mod sigil;
mod site;
mod types;

use std::ops::Range;

use opbook_source::Safety;

pub(crate) use attach::attach;
use op_name::OpIndex;
use site::Site;

const FAMILIES: [fn(&Site, &mut Vec<Step>); 10] = [
    sigil::propose,
    comment_marker::propose,
    op_name::propose,
    near_name::propose,
    enum_spelling::propose,
    brackets::propose,
    punctuation::propose,
    literal::propose,
    types::propose,
    required_syntax::propose,
];

/// An example as it should read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repair {
    pub text: String,
    pub safety: Safety,
    /// What was changed, in the imperative.
    pub title: String,
}

/// How far a step strays from what the author wrote. Steps of equal cost are equally good readings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Cost {
    /// The same thing in MLIR's spelling.
    Spelling = 1,
    /// One slip of the hand.
    Slip = 2,
    /// More than a slip, but it adds and drops no information.
    Form = 3,
    /// From here on, a person must confirm the meaning.
    Likely = 4,
    Guess = 5,
    Remote = 6,
}

/// Bytes of the example, and what to write in their place.
type Edit = (Range<usize>, String);

/// One change to an example.
#[derive(Clone, Debug)]
struct Step {
    cost: Cost,
    /// In order, and without overlaps.
    edits: Vec<Edit>,
    /// The types that it removes as redundant, each with its op. Unless the op turns out to have
    /// them all the same, the step is a guess.
    dropped: Vec<(String, String)>,
}

impl Step {
    fn new(cost: Cost, edits: impl IntoIterator<Item = Edit>) -> Step {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        edits.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
        Step { cost, edits, dropped: Vec::new() }
    }

    fn replace(cost: Cost, range: Range<usize>, text: impl Into<String>) -> Step {
        Step::new(cost, [(range, text.into())])
    }

    fn insert(cost: Cost, at: usize, text: impl Into<String>) -> Step {
        Step::replace(cost, at..at, text)
    }

    fn is_safe(&self) -> bool {
        self.cost <= Cost::Form
    }

    fn apply(&self, text: &str) -> String {
        let (mut new, mut copied) = (String::with_capacity(text.len() + 16), 0);
        for (range, replacement) in &self.edits {
            new.extend([&text[copied..range.start], replacement]);
            copied = range.end;
        }
        new + &text[copied..]
    }

    /// Where the byte at `offset` is after the step; if it was replaced, the end of what replaced it.
    fn shift(&self, offset: usize) -> usize {
        let before = self.edits.iter().filter(|(range, _)| range.start <= offset);
        before.fold(offset, |shifted, (range, new)| {
            shifted + new.len() - (range.end.min(offset) - range.start)
        })
    }
}

/// Says in a few words how `new` differs from `old`, by their first few words that differ.
fn title(old: &str, new: &str) -> String {
    const LONGEST: usize = 40;
    let mut changed = old.lines().zip(new.lines()).filter(|(old, new)| old != new);
    let Some((old_line, new_line)) = changed.next() else { return "close the last region".into() };
    let (old_words, new_words): (Vec<_>, Vec<_>) =
        (old_line.split_whitespace().collect(), new_line.split_whitespace().collect());
    let same = |(old, new): &(&&str, &&str)| old == new;
    let start = old_words.iter().zip(&new_words).take_while(same).count();
    let (old_words, new_words) = (&old_words[start..], &new_words[start..]);
    let end = old_words.iter().rev().zip(new_words.iter().rev()).take_while(same).count();
    let removed = old_words[..old_words.len() - end].join(" ");
    let added = new_words[..new_words.len() - end].join(" ");
    let first = match (removed.len(), added.len()) {
        (0, 0) => return "mend the example".into(),
        (one, other) if one.max(other) > LONGEST => return "mend the example".into(),
        (0, _) => format!("add `{added}`"),
        (_, 0) => format!("remove `{removed}`"),
        _ => format!("write `{added}` for `{removed}`"),
    };
    match changed.count() {
        0 => first,
        1 => format!("{first}, and mend 1 more line"),
        more => format!("{first}, and mend {more} more lines"),
    }
}
