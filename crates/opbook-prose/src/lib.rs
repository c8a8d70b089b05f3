//! A description, or a Markdown file, read as its author meant it.
//!
//! [`Prose`] removes the indentation that a `.td` file adds, finds the fenced blocks, and keeps
//! every position mapped to its source. It knows nothing of what is done with them.
//!
//! This crate is internal to opbook, and changes freely.

mod anchors;
mod coverage;
mod edit;
mod fence;
mod fence_line;
mod flaws;
mod hugo;
mod layout;
mod lines;
mod links;
mod outline;
mod published;

use std::ops::Range;
use std::sync::OnceLock;

use opbook_source::Text;
use pulldown_cmark::{Event, Options, Parser};

pub use anchors::{Flavor, slug};
pub use coverage::{Coverage, OpCoverage, undocumented_arguments};
pub use edit::{Change, replace};
pub use fence::{Closing, Fence, shows_mlir};
pub use fence_line::FenceWord;
pub use flaws::{Flaw, FlawKind, cells};
pub use hugo::{HugoObstacle, HugoObstacleKind};
pub use links::{Links, Target};
pub use outline::{Inline, InlineKind, Run, RunKind, Table};
pub use published::{Misreading, MisreadingKind};

use anchors::Anchors;
use layout::Layout;
use outline::Outline;

/// Markdown text with a map to its source. Building one takes a pass over the lines; the Markdown
/// is parsed when first needed.
#[derive(Clone, Debug)]
pub struct Prose {
    layout: Layout,
    outline: OnceLock<Outline>,
    flaws: OnceLock<Vec<Flaw>>,
    anchors: OnceLock<Anchors>,
}

impl Prose {
    /// Reads a TableGen string. Pieces that were glued together are dedented each on its own.
    pub fn description(text: &Text) -> Prose {
        Prose::new(Layout::new(text, false))
    }

    /// Reads a Markdown file, which has no margin and may have front matter.
    pub fn markdown(text: &Text) -> Prose {
        Prose::new(Layout::new(text, true))
    }

    /// The text without its margin, with `\n` for line ends, and with every fence closed and
    /// indented so that CommonMark sees it. All ranges that this type hands out lie in it.
    pub fn text(&self) -> &Text {
        &self.layout.text
    }

    /// Whether this is a Markdown file rather than a description.
    pub fn is_file(&self) -> bool {
        self.layout.is_file
    }

    /// Whether it is written in reStructuredText, or mixes that in, as some projects on Sphinx do.
    /// Indentation and signs then have meanings that Markdown does not know.
    pub fn has_restructured_text(&self) -> bool {
        let is_directive = |line: &str| {
            let name = line.trim_start().strip_prefix(".. ").and_then(|it| it.split_once("::"));
            name.is_some_and(|(name, _)| {
                name.bytes().all(|it| it.is_ascii_lowercase() || it == b'-')
            })
        };
        let text = self.text();
        text.contains("::") && text.lines().any(is_directive)
            || text.contains(":`")
                && [":code:`", ":math:`", ":ref:`"].iter().any(|it| text.contains(it))
    }

    /// The fenced blocks in order, also those that CommonMark would miss in the source.
    pub fn fences(&self) -> &[Fence] {
        &self.layout.fences
    }

    /// The fenced block that holds `offset`, such as the start of a code block's event.
    pub fn fence_at(&self, offset: usize) -> Option<&Fence> {
        let after = self.fences().partition_point(|fence| fence.range.end <= offset);
        self.fences().get(after).filter(|fence| fence.range.start <= offset)
    }

    /// Parses [`Prose::text`] anew, with GitHub's extensions and without dollar math.
    pub fn events(&self) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
        Parser::new_ext(self.text(), self.options()).into_offset_iter()
    }

    /// Like [`Prose::events`], but a name in brackets such as ``[`tosa.pad`]`` is a link too, with
    /// the name as its destination. [`Links::resolve`] says where a link leads.
    pub fn linked_events(&self) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
        let text = self.text().as_str();
        let callback = Some(move |link| links::by_name(text, &link));
        Parser::new_with_broken_link_callback(text, self.options(), callback).into_offset_iter()
    }

    /// The Markdown extensions that [`Prose::events`] uses.
    pub fn options(&self) -> Options {
        let common = Options::ENABLE_TABLES
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS;
        if self.is_file() && self.text().starts_with(['-', '+']) {
            common
                | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
                | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
        } else {
            common
        }
    }

    /// The paragraphs, list items, headings and table cells, in order.
    pub fn runs(&self) -> &[Run] {
        &self.outline().runs
    }

    /// The Markdown tables, in order.
    pub fn tables(&self) -> &[Table] {
        &self.outline().tables
    }

    /// The run that holds `offset`.
    fn run_at(&self, offset: usize) -> Option<&Run> {
        let after = self.runs().partition_point(|run| run.range.end <= offset);
        self.runs().get(after).filter(|run| run.range.start <= offset)
    }

    /// Whether `offset` lies among the words of a run, and not in code or HTML.
    pub fn is_plain_text(&self, offset: usize) -> bool {
        self.run_at(offset).is_some_and(|run| {
            let after = run.inlines.partition_point(|inline| inline.range.end <= offset);
            let inline = run.inlines.get(after).filter(|inline| inline.range.start <= offset);
            inline.is_some_and(|inline| inline.kind == InlineKind::Text)
        })
    }

    fn is_indented_code(&self, offset: usize) -> bool {
        let blocks = &self.outline().indented_code;
        let after = blocks.partition_point(|block| block.end <= offset);
        blocks.get(after).is_some_and(|block| block.start <= offset)
    }

    /// Where blocks and inline markup first nest deeper than `limit`.
    pub fn nested_beyond(&self, limit: usize) -> Option<Range<usize>> {
        self.outline().first_at_depth.get(limit).map(|&start| {
            let start = self.text().floor_char_boundary(start);
            start..self.text().ceil_char_boundary(start + 1)
        })
    }

    /// Markup that loses or garbles text, in order.
    pub fn flaws(&self) -> &[Flaw] {
        self.flaws.get_or_init(|| flaws::find(self))
    }

    /// The form for pages: with every [`Flaw`] mended, so that no text is lost and nothing is left
    /// open at the end. The fences keep their indices.
    pub fn repaired(&self) -> Prose {
        // Mending one flaw can uncover another, as in a table that stood inside an HTML block.
        const ROUNDS: usize = 3;
        let mut result = self.mended().unwrap_or_else(|| self.clone());
        for _ in 1..ROUNDS {
            match result.mended() {
                Some(next) => result = next,
                None => break,
            }
        }
        result
    }

    fn mended(&self) -> Option<Prose> {
        let mut changes: Vec<&Change> = self.flaws().iter().flat_map(|it| &it.changes).collect();
        changes.dedup();
        (!changes.is_empty()).then(|| {
            let text = edit::apply(self.text(), changes);
            let mut layout = Layout::without_margin(&text, self.is_file());
            let mut old = self.fences().iter().peekable();
            let has_new_fences = layout.fences.len() > old.len();
            for fence in &mut layout.fences {
                let same = old.next_if(|old| !has_new_fences || *old.content == *fence.content);
                fence.index = same.map_or(0, |old| old.index);
            }
            Prose::new(layout)
        })
    }

    fn new(layout: Layout) -> Prose {
        Prose { layout, outline: OnceLock::new(), flaws: OnceLock::new(), anchors: OnceLock::new() }
    }

    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::new(self.events()))
    }
}
