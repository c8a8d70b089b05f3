//! What a run checked, and which definition, page and example a finding belongs to.
//!
//! Findings name their items, and names can be shared: two folders each have a `README.md`, or two
//! versions of a dialect each have a `farm.sow`.

use opbook_source::{Diagnostic, FileId, Sources, Span, Text, displayable};
use rustc_hash::FxHashMap;

use crate::Example;
use crate::scope::Subject;

/// The rules whose findings come from judging an example.
const JUDGING_RULES: [&str; 6] = [
    "broken-example",
    "stale-lowering",
    "unchecked-example",
    "unknown-pass",
    "unsafe-pipeline",
    "wrong-result",
];

/// A definition or a page that was checked.
#[derive(Clone, Debug)]
pub struct Item {
    /// As findings give it.
    pub name: String,
    /// The page, or the file that holds the `def`.
    pub(crate) file: Option<FileId>,
    pub(crate) is_page: bool,
    pub(crate) examples: Vec<ItemExample>,
}

/// One of an item's examples.
#[derive(Clone, Debug)]
pub(crate) struct ItemExample {
    pub(crate) judged: Example,
    pub(crate) code: Text,
}

/// The items of a run, by name.
pub(crate) struct Items<'r>(FxHashMap<&'r str, Vec<&'r Item>>);

/// An item for each subject, in order.
pub(crate) fn of(subjects: &[Subject<'_>], examples: &[Example]) -> Vec<Item> {
    // Examples come in the order of the subjects, and within one in the order of the fences.
    let mut examples = examples.iter().peekable();
    let item = |subject: &Subject<'_>| {
        let prose = &subject.description().prose;
        let example = |fence: &opbook_prose::Fence| {
            let judged = examples.next_if(|it| {
                it.item == subject.name
                    && it.index == fence.index
                    && it.span == prose.text().locate(fence.opening.clone())
            })?;
            Some(ItemExample { judged: judged.clone(), code: fence.content.clone() })
        };
        let text_span = || Some(prose.text().pieces().first()?.span);
        Item {
            name: subject.name.clone(),
            file: subject.span().or_else(text_span).map(|span| span.file),
            is_page: subject.definition.is_none(),
            examples: prose.fences().iter().filter_map(example).collect(),
        }
    };
    subjects.iter().map(item).collect()
}

pub(crate) fn is_judging(rule: &str) -> bool {
    JUDGING_RULES.contains(&rule)
}

/// Whether the run itself is at fault, as when a path yields nothing. That is never an old finding.
pub(crate) fn is_about_the_run(finding: &Diagnostic) -> bool {
    let has_subject = finding.span.is_some() || !finding.items.is_empty();
    finding.rule == "no-input" || !has_subject && finding.rule != "unreadable-file"
}

/// The start of the text that `finding` points at, without regard to blanks.
pub(crate) fn pointed_text(sources: &Sources, finding: &Diagnostic) -> String {
    const LONGEST: usize = 60;
    let pointed = finding.span.map_or(finding.message.as_str(), |span| sources.slice(span));
    let line = displayable(pointed.trim_start().lines().next().unwrap_or(""));
    let text = with_single_blanks(&line).replace(char::is_control, "?");
    text[..text.floor_char_boundary(LONGEST)].trim_end().to_owned()
}

pub(crate) fn with_single_blanks(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl<'r> Items<'r> {
    pub(crate) fn new(items: &'r [Item]) -> Items<'r> {
        let mut by_name: FxHashMap<&str, Vec<&Item>> = FxHashMap::default();
        for item in items {
            by_name.entry(&item.name).or_default().push(item);
        }
        Items(by_name)
    }

    pub(crate) fn named(&self, name: &str) -> &[&'r Item] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    /// Of the items called `name`, the one that `finding` is about.
    pub(crate) fn owner(&self, name: &str, finding: &Diagnostic) -> Option<&'r Item> {
        let candidates = self.named(name);
        let file = finding.span.map(|span| span.file);
        let in_its_file = candidates.iter().find(|item| item.file == file);
        let with_its_example = || candidates.iter().find(|item| item.example_of(finding).is_some());
        in_its_file.or_else(with_its_example).or(candidates.first()).copied()
    }
}

impl Item {
    /// The example that was judged to give `finding`, if that is where it comes from.
    pub(crate) fn example_of(&self, finding: &Diagnostic) -> Option<&ItemExample> {
        let span = finding.span.filter(|_| is_judging(finding.rule))?;
        self.examples.iter().find(|example| example.holds(span))
    }
}

impl ItemExample {
    pub(crate) fn is_judged_by_tool(&self) -> bool {
        self.judged.judge != opbook_judge::JudgeId::Embedded
    }

    /// A hash of the code that blanks and plain comments do not change. Baselines store it, so it
    /// is FNV-1a, which is the same in every release.
    pub(crate) fn fingerprint(&self) -> u32 {
        let code = self.code.lines().map(|line| match line.split_once("//") {
            Some((code, comment)) if !is_significant(code, comment) => code,
            _ => line,
        });
        let bytes = code.flat_map(str::bytes).filter(|byte| !byte.is_ascii_whitespace());
        bytes.fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    }

    fn holds(&self, span: Span) -> bool {
        let pieces = self.code.pieces().iter().map(|piece| piece.span);
        let mut parts = self.judged.span.into_iter().chain(pieces);
        parts.any(|part| part.file == span.file && (part.start..=part.end).contains(&span.start))
    }
}

/// Whether what follows a `//` is an assertion, or the rest of a string such as `"https://…"`.
fn is_significant(before: &str, after: &str) -> bool {
    after.contains("==") || after.contains("expected-") || before.matches('"').count() % 2 == 1
}
