//! Removes the margin of a description and straightens its fences.

use std::ops::Range;
use std::sync::OnceLock;

use opbook_source::Text;

use crate::fence::{self, Closing, Fence, Place, RawFence};
use crate::fence_line;
use crate::lines::{self, Line};

/// A text laid out as its author meant it, and how each raw line got there.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(crate) text: Text,
    pub(crate) fences: Vec<Fence>,
    pub(crate) is_file: bool,
    pub(crate) raw: Text,
    pub(crate) lines: Vec<Line>,
    pub(crate) raw_fences: Vec<RawFence>,
    /// One for each of `lines`.
    pub(crate) placed: Vec<Placed>,
}

/// Where a raw line went.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placed {
    /// The columns of indentation that belong to the `.td` file.
    pub(crate) margin: usize,
    /// Whether it begins right after a `[{` or `"`, so that its indentation says nothing.
    pub(crate) hanging: bool,
    /// The offset of its first word in the new text.
    pub(crate) body: usize,
    /// Its new indentation.
    pub(crate) indent: usize,
}

impl Layout {
    pub(crate) fn new(raw: &Text, is_file: bool) -> Layout {
        let fenced = example_lines_as_fences(raw);
        Layout::build(fenced.as_ref().unwrap_or(raw), is_file, !is_file)
    }

    pub(crate) fn without_margin(raw: &Text, is_file: bool) -> Layout {
        Layout::build(raw, is_file, false)
    }

    fn build(raw: &Text, is_file: bool, dedent: bool) -> Layout {
        let lines: Vec<Line> = lines::split(raw, 0..raw.len()).collect();
        let has_fences = fence::first_marks(raw).is_some();
        let raw_fences = if has_fences { fence::scan(raw, &lines) } else { Vec::new() };
        let mut placed = vec![Placed::default(); lines.len()];
        if dedent {
            find_margins(raw, &lines, &raw_fences, &mut placed);
        }
        let mut writer = Writer {
            raw,
            lines: &lines,
            placed: &mut placed,
            text: Text::with_room(raw.home(), raw.len() + 1, lines.len()),
            fences: Vec::new(),
            items: Vec::new(),
            keep_breaks: has_deliberate_breaks(&lines),
        };
        writer.write(&raw_fences);
        let Writer { text, fences, .. } = writer;
        Layout { text, fences, is_file, raw: raw.clone(), lines, raw_fences, placed }
    }
}

impl crate::Prose {
    /// Gives the fence at `position` the code that it stands for. The text itself stays as it is,
    /// and every place in the code is taken to be the fence's opening line.
    pub fn fill_fence(&mut self, position: usize, code: &str) {
        let Layout { text, fences, .. } = &mut self.layout;
        let fence = &mut fences[position];
        fence.content = Text::at(text.locate(fence.opening.clone()));
        fence.content.push_str(code);
    }
}

/// How HEIR starts to name a test.
const EXAMPLE_LINE: &str = "(* example filepath=";

pub(crate) fn has_example_line(raw: &str) -> bool {
    memchr::memchr_iter(b'(', raw.as_bytes()).any(|at| raw[at..].starts_with(EXAMPLE_LINE))
}

/// `raw` with each line `(* example filepath=PATH *)` as an empty fence `mlir from=PATH`. `None` if
/// it has no such line.
fn example_lines_as_fences(raw: &Text) -> Option<Text> {
    if !has_example_line(raw) {
        return None;
    }
    let all: Vec<_> = lines::split(raw, 0..raw.len()).collect();
    let fences = fence::scan(raw, &all);
    let (mut text, mut copied) = (Text::at(raw.home()), 0);
    for (index, line) in all.iter().enumerate() {
        let before = fences.partition_point(|fence| fence.first <= index);
        let is_fenced = fences[..before].last().is_some_and(|fence| index <= fence.last);
        let inside =
            line.of(raw).strip_prefix(EXAMPLE_LINE).and_then(|rest| rest.strip_suffix("*)"));
        let Some(path) = inside.map(str::trim_end).filter(|_| !is_fenced) else { continue };
        let start = line.body + EXAMPLE_LINE.len();
        text.push_slice(raw, copied..line.body);
        // The fence's marks take the place of `(* `, so that findings and pages can point at it.
        match raw.exact(line.body..line.body + 3) {
            Some(piece) => text.push_source("```", piece.span, piece.quoted),
            None => text.push_str("```"),
        }
        text.push_str("mlir from=\"");
        text.push_slice(raw, start..start + path.len());
        text.push_str(&format!("\"\n{}```", &raw[line.start..line.body]));
        copied = line.body_end;
    }
    text.push_slice(raw, copied..raw.len());
    Some(text)
}

/// Gives each stretch of lines that was written as one literal its own margin.
fn find_margins(raw: &Text, lines: &[Line], fences: &[RawFence], placed: &mut [Placed]) {
    let mut fenced = vec![false; lines.len()];
    for fence in fences {
        fenced[fence.first + 1..=fence.last].fill(true);
    }
    let mut starts = vec![0];
    if let Some(first) = placed.first_mut() {
        first.hanging = true;
    }
    for pair in raw.pieces().windows(2) {
        let (before, piece) = (pair[0], pair[1]);
        // An escape or a dropped CR splits a literal without ending it.
        let gap = piece.span.start.wrapping_sub(before.span.end);
        if before.span.file == piece.span.file && gap <= 2 {
            continue;
        }
        let offset = piece.offset as usize;
        let index = lines.partition_point(|line| line.next <= offset);
        let Some(line) = lines.get(index) else { continue };
        let start = if offset <= line.body { index } else { index + 1 };
        if (offset <= line.body || offset >= line.body_end) && fenced.get(start) == Some(&false) {
            placed[start].hanging |= start == index;
            starts.push(start);
        }
    }
    starts.push(lines.len());
    for chunk in starts.windows(2).map(|pair| pair[0]..pair[1]) {
        let indents = chunk
            .clone()
            .filter(|&at| !fenced[at] && !placed[at].hanging && !lines[at].is_blank())
            .map(|at| lines[at].indent);
        let fallback = || {
            let code = chunk.clone().filter(|&at| fenced[at] && !lines[at].is_blank());
            code.map(|at| lines[at].indent).min().unwrap_or(0)
        };
        let margin = margin(&indents.collect::<Vec<_>>()).unwrap_or_else(fallback);
        placed[chunk].iter_mut().for_each(|line| line.margin = margin);
    }
}

/// The least indentation, but for a few lines that stick out far to the left of the first.
fn margin(indents: &[usize]) -> Option<usize> {
    let first = *indents.first()?;
    let least = *indents.iter().min()?;
    let far = indents.iter().filter(|&&indent| indent + 4 <= first).count();
    if far == 0 || far * 2 > indents.len() {
        return Some(least);
    }
    indents.iter().copied().filter(|&indent| indent + 4 > first).min()
}

/// Whether two blanks at a line's end are meant as a line break. They are not if the text also has
/// trailing blanks that can mean nothing, such as those at the end of a paragraph.
fn has_deliberate_breaks(lines: &[Line]) -> bool {
    lines.iter().enumerate().all(|(index, line)| {
        let trailing = line.end - line.body_end;
        trailing == 0 || trailing == 2 && lines.get(index + 1).is_some_and(|next| !next.is_blank())
    })
}

struct Writer<'a> {
    raw: &'a Text,
    lines: &'a [Line],
    placed: &'a mut [Placed],
    text: Text,
    fences: Vec<Fence>,
    /// The column of the content of each open list item.
    items: Vec<usize>,
    keep_breaks: bool,
}

impl Writer<'_> {
    fn write(&mut self, fences: &[RawFence]) {
        let Some(mut index) = self.lines.iter().position(|line| !line.is_blank()) else { return };
        let end = self.lines.iter().rposition(|line| !line.is_blank()).map_or(0, |last| last + 1);
        let mut fences = fences.iter().peekable();
        while index < end {
            match fences.next_if(|fence| fence.first == index) {
                Some(fence) => {
                    self.fence(fence);
                    index = fence.last;
                }
                None => self.prose_line(index),
            }
            index += 1;
        }
    }

    fn indent_of(&self, index: usize) -> usize {
        let placed = self.placed[index];
        if placed.hanging { 0 } else { self.lines[index].indent.saturating_sub(placed.margin) }
    }

    fn prose_line(&mut self, index: usize) {
        let line = self.lines[index];
        if line.is_blank() {
            return self.line(index, 0, line.end..line.end);
        }
        let indent = self.indent_of(index);
        let marker = lines::list_marker(line.of(self.raw));
        if marker.is_some() || index == 0 || self.lines[index - 1].is_blank() {
            let base = self.leave_items(indent);
            if indent < base + 4 {
                self.items.extend(marker.map(|length| indent + length));
            }
        }
        let is_break = self.keep_breaks && line.next > line.end;
        self.line(index, indent, line.body..if is_break { line.end } else { line.body_end });
    }

    /// Ends the list items that a line with `indent` is not in, and gives the innermost left.
    fn leave_items(&mut self, indent: usize) -> usize {
        while self.items.pop_if(|column| *column > indent).is_some() {}
        self.items.last().copied().unwrap_or(0)
    }

    fn fence(&mut self, fence: &RawFence) {
        let (raw, first) = (self.raw, self.lines[fence.first]);
        let mut indent = self.indent_of(fence.first);
        let mut base = self.leave_items(indent);
        let mut opening = first.range();
        match fence.place {
            Place::AfterText => {
                let before = raw[first.body..fence.marks.start].trim_end();
                self.line(fence.first, indent, first.body..first.body + before.len());
                base = indent + lines::list_marker(before).unwrap_or(0);
                (indent, opening.start) = (base, fence.marks.start);
            }
            Place::Alone if indent >= base + 4 => indent = base,
            Place::AfterListMarker => {
                let marker = raw[first.body..fence.marks.start].chars();
                base = marker.fold(indent, lines::advance);
                self.items.push(base);
            }
            Place::Alone | Place::Quoted => {}
        }
        let info = raw[fence.marks.end..opening.end].trim_start();
        let spills = fence.place != Place::Quoted && fence_line::is_content(info);
        if spills {
            opening.end = fence.marks.end;
        }
        let start = self.text.len();
        self.line(fence.first, indent, opening.clone());
        let marks = self.placed[fence.first].body + fence.marks.start - opening.start;
        if spills {
            // In "``` x = y", CommonMark would take the code for a language and not show it.
            self.text.push_str(&" ".repeat(indent.max(base)));
            self.text.push_slice(raw, first.body_end - info.len()..first.body_end);
            self.text.push_str("\n");
        }
        let info = &raw[fence.marks.end..opening.end];
        let (language, words) = fence_line::read(info, marks + fence.marks.len());
        let (mut content, closer) = match fence.place {
            Place::Quoted => self.quoted_content(fence),
            _ => self.content(fence, indent.max(base), base),
        };
        if fence_line::is_directive(info) {
            let options = content.split_inclusive('\n').take_while(|line| line.starts_with(':'));
            content = content.slice(options.map(str::len).sum()..content.len());
        }
        self.fences.push(Fence {
            index: self.fences.len() + 1,
            language,
            words,
            content,
            range: start..closer.end,
            opening: marks..marks + opening.end - fence.marks.start,
            closer,
            closing: fence.closing,
            opens_mid_line: fence.place == Place::AfterText,
            holds_mlir: OnceLock::new(),
        });
    }

    /// Writes the lines after an opening fence at `column`, in a container that starts at `base`.
    fn content(&mut self, fence: &RawFence, column: usize, base: usize) -> (Text, Range<usize>) {
        let (raw, last) = (self.raw, self.lines[fence.last]);
        let closes_alone = fence.closer.as_ref().is_some_and(|closer| closer.start == last.body);
        let code = fence.first + 1..fence.last + usize::from(!closes_alone);
        let least = self.lines[code.clone()].iter().filter(|line| !line.is_blank());
        let least = least.map(|line| line.indent).min().unwrap_or(0);
        let opener = self.placed[fence.first];
        let raw_column = match fence.place {
            _ if opener.hanging => opener.margin,
            Place::Alone => self.lines[fence.first].indent,
            _ => opener.margin + column,
        };
        let bytes = last.next - self.lines[fence.first].next.min(last.next);
        let mut content = Text::with_room(raw.home(), bytes, code.len());
        for index in code {
            let line = self.lines[index];
            let end = match &fence.closer {
                Some(closer) if index == fence.last => closer.start,
                _ => line.body_end,
            };
            let own = if line.is_blank() { 0 } else { line.indent - least.min(raw_column) };
            let start = self.text.len() + if line.is_blank() { 0 } else { column };
            self.line(index, if line.is_blank() { 0 } else { column + own }, line.body..end);
            content.push_slice(&self.text, start..self.text.len());
        }
        let own = self.indent_of(fence.last);
        let indent = if closes_alone && (base..base + 4).contains(&own) { own } else { column };
        let start = self.text.len() + indent;
        match &fence.closer {
            Some(closer) if fence.closing == Closing::Closed => {
                self.line(fence.last, indent, closer.clone());
                return (content, start..start + closer.len());
            }
            Some(closer) if raw[closer.clone()] == raw[fence.marks.clone()] => {
                self.text.push_str(&" ".repeat(indent));
                self.text.push_slice(raw, closer.clone());
            }
            _ => self.text.push_str(&(" ".repeat(indent) + &raw[fence.marks.clone()])),
        }
        self.text.push_str("\n");
        let after = fence.closer.as_ref().map_or("", |closer| &raw[closer.end..last.body_end]);
        if !after.is_empty() && after != &raw[fence.marks.end..self.lines[fence.first].body_end] {
            self.line(fence.last, indent, last.body_end - after.trim_start().len()..last.body_end);
        }
        (content, start..start + fence.marks.len())
    }

    /// A quote ends its block for CommonMark as well, so the lines stay as they are.
    fn quoted_content(&mut self, fence: &RawFence) -> (Text, Range<usize>) {
        // List markers before the first `>` are indentation on the lines that follow.
        let before = &self.raw[self.lines[fence.first].body..fence.marks.start];
        let prefix = before.len() - before.find('>').unwrap_or(0);
        let mut content = Text::at(self.raw.home());
        for index in fence.first + 1..=fence.last {
            let line = self.lines[index];
            self.line(index, self.indent_of(index), line.range());
            let body = line.of(self.raw);
            let start =
                self.placed[index].body + prefix.min(body.len() - fence::unquoted(body).len());
            if index == fence.last && fence.closer.is_some() {
                return (content, start..self.text.len() - 1);
            }
            content.push_slice(&self.text, start..self.text.len());
        }
        (content, self.text.len() - 1..self.text.len() - 1)
    }

    /// Writes `part` of a line at `indent`, and a line end. What can be mapped is.
    fn line(&mut self, index: usize, indent: usize, part: Range<usize>) {
        let line = self.lines[index];
        let blanks = &self.raw[line.start..line.body];
        let spaces = blanks.bytes().rev().take_while(|&byte| byte == b' ').count();
        let kept = if part.start == line.body { spaces.min(indent) } else { 0 };
        (kept..indent).for_each(|_| self.text.push_str(" "));
        self.placed[index].body = self.text.len() + kept;
        self.placed[index].indent = indent;
        if part.len() + kept > 0 {
            self.text.push_slice(self.raw, part.start - kept..part.end);
        }
        if self.raw[line.end..line.next].ends_with('\n') && part.end >= line.body_end {
            self.text.push_slice(self.raw, line.next - 1..line.next);
        } else {
            self.text.push_str("\n");
        }
    }
}
