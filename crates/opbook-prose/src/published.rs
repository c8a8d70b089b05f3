//! How mlir-tblgen's pages read a description, where that differs from what was meant.
//!
//! mlir-tblgen 22 removes the least indentation of any line, counting a tab as one. So one line
//! that starts right after `[{`, or sticks out to the left, leaves all the others indented.

use std::ops::Range;

use opbook_source::{Edit, Sources, Span};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::fence::{Closing, Place};
use crate::layout::Layout;
use crate::{Prose, lines};

/// Something that indentation spoils on mlir-tblgen's pages.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Misreading {
    pub kind: MisreadingKind,
    /// The first line concerned, in [`Prose::text`].
    pub range: Range<usize>,
    /// The line whose lack of indentation is to blame, if one is.
    pub culprit: Option<Span>,
}

/// What a [`Misreading`] spoils.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MisreadingKind {
    /// An opening fence is indented too far to be one.
    OpeningFence,
    /// A closing fence is indented too far to be one.
    ClosingFence,
    /// Code sticks out of the list item that its fence is in, which ends the block early.
    FenceContent,
    /// Text becomes an indented code block.
    Paragraph,
}

impl Prose {
    /// What indentation spoils when this description is published by mlir-tblgen, in order.
    /// Nothing for a Markdown file, whose site may give indentation other meanings.
    pub fn misreadings(&self) -> Vec<Misreading> {
        let layout = &self.layout;
        let written =
            || layout.lines.iter().zip(&layout.placed).filter(|(line, _)| !line.is_blank());
        let Some((least, placed)) = written().min_by_key(|(line, _)| line.body - line.start) else {
            return Vec::new();
        };
        let cut = least.body - least.start;
        let left = |line: &lines::Line| lines::width(&layout.raw[line.start + cut..line.body]);
        if self.is_file() || written().all(|(line, placed)| left(line) == placed.indent) {
            return Vec::new();
        }
        let widest = layout.placed.iter().map(|placed| placed.margin).max().unwrap_or(0);
        let sticks_out = cut < widest
            && (placed.hanging
                || least.indent < widest
                || left(least) > 0
                || layout.raw[least.start..least.body].contains('\t'));
        let culprit = if sticks_out { layout.raw.locate(least.range()) } else { None };
        let blocks = Blocks::new(self, cut);
        let mut found = self.misread_fences(&blocks);
        found.extend(self.misread_paragraphs(&blocks));
        found.sort_by_key(|(_, range)| range.start);
        found.into_iter().map(|(kind, range)| Misreading { kind, range, culprit }).collect()
    }

    /// Edits of blanks alone after which there are no [`Prose::misreadings`], if the description
    /// has one margin and is written in `[{ }]` blocks.
    pub fn reindent(&self, sources: &Sources) -> Option<Vec<Edit>> {
        let Layout { raw, lines, placed, raw_fences, .. } = &self.layout;
        let written = || lines.iter().zip(placed).filter(|(line, _)| !line.is_blank());
        let width = written().next()?.1.margin;
        let irregular = raw_fences
            .iter()
            .any(|fence| fence.place == Place::AfterText || fence.closing == Closing::Malformed);
        // A line that is indented with no-break spaces has no depth that could be kept.
        let has_odd_blanks =
            written().any(|(line, _)| line.of(raw).starts_with(char::is_whitespace));
        if irregular || has_odd_blanks || written().any(|(_, placed)| placed.margin != width) {
            return None;
        }
        let model = written().find(|(line, placed)| !placed.hanging && line.indent == width);
        let margin = model.map_or(" ".repeat(width), |(line, _)| raw[line.start..line.body].into());
        let mut edits = Vec::new();
        for (line, placed) in written() {
            let blanks = &raw[line.start..line.body];
            if line.indent == width + placed.indent && blanks.starts_with(&margin) {
                continue;
            }
            // Blanks alone could lie in the literal before, so the range takes in one character more.
            let piece = raw.exact(line.start..line.body + 1).filter(|piece| !piece.quoted)?;
            let span = Span { end: piece.span.end - 1, ..piece.span };
            let file = sources.file(span.file);
            let mut replacement = margin.clone() + &" ".repeat(placed.indent);
            if placed.hanging {
                let end = file.line_range(file.line(span.start)).end;
                let crlf = file.text()[end..].starts_with('\r');
                replacement.insert_str(0, if crlf { "\r\n" } else { "\n" });
            }
            edits.push(Edit { span, replacement });
        }
        Some(edits).filter(|edits| !edits.is_empty())
    }

    fn misread_fences(&self, blocks: &Blocks) -> Vec<(MisreadingKind, Range<usize>)> {
        let mut found = Vec::new();
        for (raw, fence) in self.layout.raw_fences.iter().zip(self.fences()) {
            let opening = (MisreadingKind::OpeningFence, fence.opening.clone());
            match containing(&blocks.fenced, raw.first) {
                _ if matches!(raw.place, Place::AfterText | Place::Quoted) => {}
                None if containing(&blocks.html, raw.first).is_none() => found.push(opening),
                Some(block) if block.start == raw.first && raw.closing == Closing::Closed => {
                    if block.end > raw.last + 1
                        || blocks.indents[raw.last] >= blocks.indents[raw.first] + 4
                    {
                        found.push((MisreadingKind::ClosingFence, fence.closer.clone()));
                    } else if block.end <= raw.last {
                        let at =
                            (block.end..raw.last).find(|&at| !self.layout.lines[at].is_blank());
                        found.push((
                            MisreadingKind::FenceContent,
                            self.placed_range(at.unwrap_or(raw.last)),
                        ));
                    }
                }
                // This fence lies inside a block that an earlier fault left open.
                _ => {}
            }
        }
        found
    }

    fn misread_paragraphs(&self, blocks: &Blocks) -> Vec<(MisreadingKind, Range<usize>)> {
        let is_prose = |&index: &usize| {
            let at = self.layout.placed[index].body;
            !self.layout.lines[index].is_blank()
                && self.fence_at(at).is_none()
                && containing(&self.outline().indented_code, at).is_none()
        };
        let first_lines = blocks.indented.iter().filter_map(|block| block.clone().find(is_prose));
        first_lines.map(|index| (MisreadingKind::Paragraph, self.placed_range(index))).collect()
    }

    fn placed_range(&self, index: usize) -> Range<usize> {
        let start = self.layout.placed[index].body;
        start..self.text()[start..].find('\n').map_or(start, |length| start + length)
    }
}

/// The blocks of the published text, as ranges of raw lines.
#[derive(Default)]
struct Blocks {
    fenced: Vec<Range<usize>>,
    indented: Vec<Range<usize>>,
    html: Vec<Range<usize>>,
    indents: Vec<usize>,
}

impl Blocks {
    fn new(prose: &Prose, cut: usize) -> Blocks {
        let Layout { raw, lines, .. } = &prose.layout;
        let mut blocks = Blocks::default();
        let mut text = String::with_capacity(raw.len());
        let mut starts = Vec::with_capacity(lines.len());
        for line in lines {
            starts.push(text.len());
            let blanks = if line.is_blank() { "" } else { &raw[line.start + cut..line.body] };
            blocks.indents.push(lines::width(blanks));
            text.extend([blanks, line.of(raw), "\n"]);
        }
        for (event, range) in Parser::new_ext(&text, prose.options()).into_offset_iter() {
            let list = match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => &mut blocks.indented,
                Event::Start(Tag::CodeBlock(_)) => &mut blocks.fenced,
                Event::Start(Tag::HtmlBlock) => &mut blocks.html,
                _ => continue,
            };
            let first = starts.partition_point(|&start| start <= range.start) - 1;
            let end = range.start + text[range].trim_end().len();
            list.push(first..starts.partition_point(|&start| start < end));
        }
        blocks
    }
}

fn containing(sorted: &[Range<usize>], at: usize) -> Option<&Range<usize>> {
    sorted.get(sorted.partition_point(|range| range.end <= at)).filter(|range| range.start <= at)
}
