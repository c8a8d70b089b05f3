//! The parsed Markdown, kept as ranges.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd};

/// Text that flows together: a paragraph, the text of a list item, a heading or a table cell.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    pub kind: RunKind,
    pub range: Range<usize>,
    pub inlines: Vec<Inline>,
    /// Where the list starts, if this is the first run of one of its items.
    pub list: Option<usize>,
}

/// What holds a [`Run`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunKind {
    /// Also the text of a list item.
    Paragraph,
    Heading,
    Cell,
}

/// A stretch of a [`Run`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inline {
    pub kind: InlineKind,
    /// With its marks, such as the backticks of code.
    pub range: Range<usize>,
}

/// What an [`Inline`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InlineKind {
    /// Plain words within one line.
    Text,
    Code,
    Html,
    /// An address between `<` and `>`.
    Autolink,
    /// A line end that Markdown turns into a space.
    SoftBreak,
    HardBreak,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Outline {
    pub(crate) runs: Vec<Run>,
    pub(crate) indented_code: Vec<Range<usize>>,
    pub(crate) fenced_code: Vec<Range<usize>>,
    pub(crate) html_blocks: Vec<Range<usize>>,
    pub(crate) tables: Vec<Table>,
    /// Each emphasis, with the number of signs at either end.
    pub(crate) emphasis: Vec<(Range<usize>, usize)>,
    /// Where each depth of nesting is first reached.
    pub(crate) first_at_depth: Vec<usize>,
}

/// A Markdown table. Its cells are the runs within it.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) start: usize,
    pub(crate) columns: usize,
    pub header: Range<usize>,
    /// Without the header.
    pub rows: Vec<Range<usize>>,
}

impl Outline {
    pub(crate) fn new<'t>(events: impl Iterator<Item = (Event<'t>, Range<usize>)>) -> Outline {
        let mut builder = Builder::default();
        for (event, range) in events {
            builder.event(event, range);
        }
        builder.outline
    }
}

#[derive(Default)]
struct Builder {
    outline: Outline,
    depth: usize,
    /// Whether the last run may still grow.
    in_run: bool,
    /// Inside code, front matter or an autolink, whose text is no prose.
    verbatim: bool,
    kind: Option<RunKind>,
    lists: Vec<usize>,
    new_item_of: Option<usize>,
}

impl Builder {
    fn event(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::Start(tag) => {
                if self.depth == self.outline.first_at_depth.len() {
                    self.outline.first_at_depth.push(range.start);
                }
                self.depth += 1;
                self.start(tag, range);
            }
            Event::End(tag) => {
                self.depth -= 1;
                self.verbatim = false;
                match tag {
                    TagEnd::Emphasis
                    | TagEnd::Strong
                    | TagEnd::Strikethrough
                    | TagEnd::Link
                    | TagEnd::Image => self.run(range),
                    TagEnd::List(_) => drop(self.lists.pop()),
                    _ => (self.in_run, self.kind) = (false, None),
                }
            }
            Event::Text(_) if !self.verbatim => self.inline(InlineKind::Text, range),
            Event::Code(_) => self.inline(InlineKind::Code, range),
            Event::InlineHtml(_) => self.inline(InlineKind::Html, range),
            Event::SoftBreak => self.inline(InlineKind::SoftBreak, range),
            Event::HardBreak => self.inline(InlineKind::HardBreak, range),
            Event::Rule => self.in_run = false,
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>, range: Range<usize>) {
        match tag {
            Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. } => {
                self.verbatim = true;
                return self.inline(InlineKind::Autolink, range);
            }
            Tag::Emphasis | Tag::Strong => {
                let width = if tag == Tag::Strong { 2 } else { 1 };
                self.outline.emphasis.push((range.clone(), width));
                return self.run(range);
            }
            Tag::Strikethrough | Tag::Link { .. } | Tag::Image { .. } => {
                return self.run(range);
            }
            Tag::CodeBlock(kind) => {
                self.verbatim = true;
                if kind == CodeBlockKind::Indented {
                    self.outline.indented_code.push(range);
                } else {
                    self.outline.fenced_code.push(range);
                }
            }
            Tag::MetadataBlock(_) => self.verbatim = true,
            Tag::HtmlBlock => self.outline.html_blocks.push(range),
            Tag::Heading { .. } => self.kind = Some(RunKind::Heading),
            Tag::TableCell => self.kind = Some(RunKind::Cell),
            Tag::Table(alignments) => {
                let (start, columns) = (range.start, alignments.len());
                self.outline.tables.push(Table { start, columns, header: range, rows: Vec::new() });
            }
            Tag::TableHead => {
                if let Some(table) = self.outline.tables.last_mut() {
                    table.header = range;
                }
            }
            Tag::TableRow => {
                if let Some(table) = self.outline.tables.last_mut() {
                    table.rows.push(range);
                }
            }
            Tag::List(_) => self.lists.push(range.start),
            Tag::Item => self.new_item_of = self.lists.last().copied(),
            _ => {}
        }
        self.in_run = false;
    }

    /// Makes the current run, or a new one, cover `range`.
    fn run(&mut self, range: Range<usize>) {
        match self.outline.runs.last_mut() {
            Some(run) if self.in_run => run.range.end = run.range.end.max(range.end),
            _ => self.outline.runs.push(Run {
                kind: self.kind.unwrap_or(RunKind::Paragraph),
                range,
                inlines: Vec::new(),
                list: self.new_item_of.take(),
            }),
        }
        self.in_run = true;
    }

    fn inline(&mut self, kind: InlineKind, range: Range<usize>) {
        self.run(range.clone());
        let Some(run) = self.outline.runs.last_mut() else { return };
        match run.inlines.last_mut() {
            // The parser cuts text at every mark that might have been markup.
            Some(last)
                if (kind, last.kind, last.range.end)
                    == (InlineKind::Text, InlineKind::Text, range.start) =>
            {
                last.range.end = range.end;
            }
            _ => run.inlines.push(Inline { kind, range }),
        }
    }
}
