//! What was found out about the definitions, as plain data for pages to show.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use opbook_ods::Origin;
use opbook_prose::{Fence, OpCoverage, Prose};
use opbook_source::{Diagnostic, FileId, Span, Verdict};
use rustc_hash::FxHashMap;

/// What pages say beyond the definitions themselves.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Evidence {
    pub verdicts: Verdicts,
    /// Examples that no description holds, by the op, type, attribute or pass that they show.
    pub examples: FxHashMap<Origin, Vec<Example>>,
    /// What stands in for a fence or paragraph that only names a test, by the file and offset of
    /// its first character.
    pub filled: BTreeMap<(FileId, u32), Example>,
    /// By the op's name.
    pub rewrites: BTreeMap<String, Vec<Rewrite>>,
    pub changes: Option<Changes>,
    /// With those that a baseline accepts. An error in a broken example is shown at its place
    /// there, and its fix as the mended example.
    pub findings: Vec<Diagnostic>,
    pub coverage: Vec<OpCoverage>,
}

/// The verdicts on the examples in descriptions and pages.
#[derive(Debug, Default)]
pub struct Verdicts {
    /// By the start of the opening fence. Several definitions can share a text, and all fences of
    /// a computed text have the place of its `let`: hence the item's name and the fence's index.
    by_place: FxHashMap<(FileId, u32), FxHashMap<(String, usize), Judged>>,
}

/// The verdict on an example.
#[derive(Clone, Debug)]
pub struct Judged {
    pub verdict: Verdict,
    /// Who gave it, as readers know them: `opbook`, `mlir-opt`.
    pub judge: String,
}

/// An example that was cut from a test, or made from a definition.
#[derive(Clone, Debug)]
pub struct Example {
    pub code: String,
    pub judged: Judged,
    /// Where it stands in a test; `None` if it was generated.
    pub test: Option<Span>,
    /// Set if it shows a pass, whose input `code` then is.
    pub run: Option<PassRun>,
}

/// What a pass makes of an [`Example`].
#[derive(Clone, Debug)]
pub struct PassRun {
    /// As it is given to the tool.
    pub pipeline: String,
    /// `None` where no tool ran it.
    pub output: Option<String>,
}

/// A pass that was seen to rewrite an op.
#[derive(Clone, Debug)]
pub struct Rewrite {
    /// Without dashes in front.
    pub pass: String,
    /// The names of the ops that took its place; none if they cannot be told.
    pub into: Vec<String>,
}

/// How the definitions differ from earlier ones.
#[derive(Clone, Debug)]
pub struct Changes {
    /// The revision or release that they are compared with.
    pub since: String,
    pub items: Vec<Change>,
}

/// What became of one definition.
#[derive(Clone, Debug)]
pub struct Change {
    /// Today's name, or the last one of what was removed.
    pub name: String,
    /// `op`, `type`, `pass` and so on.
    pub noun: String,
    pub kind: ChangeKind,
    /// Whether IR or pipelines that worked no longer do.
    pub is_breaking: bool,
    /// A line each, with code in backticks.
    pub details: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Added,
    Removed,
    Renamed { was: String },
    Changed,
}

impl Evidence {
    /// For pages that show the definitions alone.
    pub fn none() -> &'static Evidence {
        static NONE: LazyLock<Evidence> = LazyLock::new(Evidence::default);
        &NONE
    }

    /// The example that replaces what starts at `offset` in `prose`.
    pub(crate) fn filled_at(&self, prose: &Prose, offset: usize) -> Option<&Example> {
        let start = prose.text().exact(offset..offset + 1)?.span;
        self.filled.get(&(start.file, start.start))
    }
}

impl Verdicts {
    /// `opening` is the example's opening fence, and `index` counts the fences of `item`'s text.
    pub fn insert(&mut self, opening: Span, item: String, index: usize, judged: Judged) {
        let here = self.by_place.entry((opening.file, opening.start)).or_default();
        let known = here.entry((item, index)).or_insert_with(|| judged.clone());
        // Two ops of one name can inherit one text. A pass for one is no pass for the other.
        if matches!(known.verdict, Verdict::Ok { .. }) {
            *known = judged;
        }
    }

    /// The verdict on a fence in the description of `item`, or in a page if that is `None`.
    pub(crate) fn get(&self, prose: &Prose, fence: &Fence, item: Option<&str>) -> Option<&Judged> {
        let opening = prose.text().locate(fence.opening.clone())?;
        let here = self.by_place.get(&(opening.file, opening.start))?;
        let Some(item) = item else { return here.values().next() };
        here.get(&(item.to_owned(), fence.index)).or_else(|| {
            // Mending a description can put a diagram in a fence, which shifts those after it.
            prose.text().exact(fence.opening.start..fence.opening.start + 1)?;
            here.iter().find(|((own, _), _)| own == item).map(|(_, judged)| judged)
        })
    }
}

impl Judged {
    /// A word for the verdict, and what follows it, with code in backticks.
    pub(crate) fn wording(&self) -> (&'static str, String) {
        let judge = &self.judge;
        match &self.verdict {
            Verdict::Ok { complete: true } => ("Verified", format!("by {judge}")),
            Verdict::Ok { complete: false } => {
                ("Partly verified", format!("by {judge}, without the checks in C++"))
            }
            Verdict::Broken => ("Broken", format!("according to {judge}")),
            Verdict::Unchecked { reason } => ("Unchecked", format!("· {reason}")),
            Verdict::Ignored => ("Unchecked", "on purpose".into()),
        }
    }

    pub(crate) fn is_ok(&self) -> bool {
        matches!(self.verdict, Verdict::Ok { .. })
    }
}

impl ChangeKind {
    pub(crate) fn title(&self) -> &'static str {
        match self {
            ChangeKind::Added => "New",
            ChangeKind::Removed => "Removed",
            ChangeKind::Renamed { .. } => "Renamed",
            ChangeKind::Changed => "Changed",
        }
    }
}
