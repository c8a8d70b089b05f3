//! One diagnostic as text, in rustc's style.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Level, Origin, Renderer, Snippet};
use opbook_source::{Diagnostic, Severity, Sources, Span, displayable};

use super::{defuse, escape, visible};

/// A span is cut after this many lines, so that the cost of showing it is bounded.
const MOST_LINES: usize = 40;
/// Beyond this many bytes, a line is named but not shown.
const LONGEST_EXCERPT: usize = 16 << 10;

/// `diagnostic` with the lines that it points at, and without a final line feed.
pub fn render(sources: &Sources, diagnostic: &Diagnostic, color: bool) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    // A secondary title may run over several lines; `escape` has made it safe.
    let mut title = match escape(&diagnostic.message) {
        message if message.contains('\n') => level.secondary_title(message),
        message => level.primary_title(message),
    };
    if !diagnostic.rule.is_empty() {
        title = title.id(diagnostic.rule);
    }
    let mut group = annotate_snippets::Group::with_title(title);

    let primary =
        diagnostic.span.map(|it| (it, diagnostic.label.as_deref(), AnnotationKind::Primary));
    let related =
        diagnostic.related.iter().map(|it| (it.span, Some(&*it.message), AnnotationKind::Context));
    let mut excerpts: Vec<Excerpt<'_>> = Vec::new();
    for (span, label, kind) in primary.into_iter().chain(related) {
        let file = sources.file(span.file);
        let first = file.line(span.start);
        let last = file.line(span.end.saturating_sub(1).max(span.start)).min(first + MOST_LINES);
        let near = |it: &&mut Excerpt<'_>| {
            it.marks[0].0.file == span.file && first <= it.last + 3 && it.first <= last + 3
        };
        match excerpts.iter_mut().find(near) {
            Some(excerpt) => {
                (excerpt.first, excerpt.last) = (excerpt.first.min(first), excerpt.last.max(last));
                excerpt.marks.push((span, label, kind));
            }
            None => excerpts.push(Excerpt { first, last, marks: vec![(span, label, kind)] }),
        }
    }
    for excerpt in excerpts {
        group = group.element(excerpt.element(sources));
    }

    let notes = diagnostic.notes.iter().map(|note| Level::NOTE.message(escape(note)));
    let help = diagnostic.help.iter().map(|help| Level::HELP.message(escape(help)));
    let renderer = if color { Renderer::styled() } else { Renderer::plain() };
    defuse(renderer.render(&[group.elements(notes.chain(help))]).into()).into_owned()
}

/// Lines of one file, counted from 1, and what to mark in them.
struct Excerpt<'d> {
    first: usize,
    last: usize,
    marks: Vec<(Span, Option<&'d str>, AnnotationKind)>,
}

impl<'d> Excerpt<'d> {
    fn element(self, sources: &Sources) -> annotate_snippets::Element<'d> {
        let lead = self.marks[0].0;
        let file = sources.file(lead.file);
        let path = escape(&file.path().to_string_lossy()).replace('\n', "␊");
        let lines = file.line_range(self.first).start..file.line_range(self.last).end;
        if lines.len() > LONGEST_EXCERPT {
            let position = file.position(lead.start);
            return Origin::path(path).line(position.line).char_column(position.column).into();
        }
        let shown = |range: Range<usize>| -> String {
            displayable(&file.text()[range]).replace("\r\n", "\n").chars().map(visible).collect()
        };
        let offset = |at: u32| {
            let at = file.text().floor_char_boundary((at as usize).clamp(lines.start, lines.end));
            shown(lines.start..at).trim_end_matches('␍').len()
        };
        let annotations = self.marks.iter().map(|&(span, label, kind)| -> Annotation<'d> {
            kind.span(offset(span.start)..offset(span.end.max(span.start))).label(label.map(escape))
        });
        let snippet = Snippet::source(shown(lines.clone())).line_start(self.first).path(path);
        snippet.annotations(annotations).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_at_the_word_despite_line_ends_and_control_characters() {
        let sources = Sources::default();
        let file = sources.add("Farm.td", "one\r\n\x07é rey\r\nthree\r\n".into());
        let diagnostic = Diagnostic::warning("misspelling", Span::new(file, 9..12), "a typo")
            .with_label("here")
            .with_help("write `rye`");
        let expected = "\
warning[misspelling]: a typo
 --> Farm.td:2:4
  |
2 | ␇é rey
  |    ^^^ here
  |
  = help: write `rye`";
        assert_eq!(render(&sources, &diagnostic, false), expected);
    }
}
