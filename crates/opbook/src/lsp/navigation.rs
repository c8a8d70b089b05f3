//! Hover and go to definition.

use std::ops::Range;

use lsp_types::{Hover, HoverContents, Location, MarkupContent, MarkupKind};
use opbook_ods::{Definition, Model};
use opbook_project::{Root, Statement, Statements};
use opbook_source::Span;

use super::analysis::{Analysis, Surroundings};

pub(super) fn hover(analysis: &Analysis, offset: usize, kind: MarkupKind) -> Option<Hover> {
    let page = |definition: Definition<'_>, all: &Model| {
        Some(opbook_render::markdown::section(definition, all))
    };
    let all = &analysis.project.load().all;
    let own_page = |statement| page(analysis.made_by(statement).next()?, all);
    let (range, text) = match analysis.surroundings(offset) {
        Surroundings::TableGen => {
            let range = analysis.name_at(offset, false);
            let name = &analysis.text()[range.clone()];
            let statement = analysis.statements.at(offset);
            let text = match all.definitions().find(|it| it.origin().name == name) {
                Some(definition) => page(definition, all),
                None => declaration(analysis, name)
                    .map(|(span, statement)| heading(analysis, span, &statement))
                    .or_else(|| {
                        own_page(statement.filter(|_| {
                            matches!(name, "def" | "defm" | "summary" | "description")
                        })?)
                    }),
            };
            (range, text?)
        }
        surroundings => {
            let range = analysis.name_at(offset, true);
            let named = with_named(analysis, range.clone(), page);
            // Anywhere else in a description, the hover is a preview of it.
            let is_prose = surroundings == Surroundings::Prose;
            (
                range,
                named.or_else(|| own_page(analysis.statements.at(offset).filter(|_| is_prose)?))?,
            )
        }
    };
    let contents = HoverContents::Markup(MarkupContent { kind, value: text });
    Some(Hover { contents, range: Some(analysis.range(range)) })
}

pub(super) fn definition(analysis: &Analysis, offset: usize) -> Option<Location> {
    let name = &analysis.text()[analysis.name_at(offset, false)];
    let span = match analysis.surroundings(offset) {
        Surroundings::TableGen => included(analysis, offset)
            .or_else(|| Some(declaration(analysis, name)?.0))
            .or_else(|| {
                // Its name was pasted together, and stands nowhere.
                analysis
                    .project
                    .load()
                    .all
                    .definitions()
                    .find(|it| it.origin().name == name)?
                    .origin()
                    .span
            }),
        _ => with_named(analysis, analysis.name_at(offset, true), |it, _| it.origin().span)
            .or_else(|| {
                let Definition::Op(op) =
                    analysis.made_by(analysis.statements.at(offset)?).next()?
                else {
                    return None;
                };
                op.slots().find(|slot| slot.name == name && !name.is_empty())?.span
            }),
    };
    analysis.location(span?)
}

/// Calls `then` on the op, type or attribute that `range` names, loading its dialect if need be.
fn with_named<T>(
    analysis: &Analysis,
    range: Range<usize>,
    then: impl Fn(Definition<'_>, &Model) -> Option<T>,
) -> Option<T> {
    let name = analysis.text()[range].trim_end_matches('.');
    let (dialect, _) = name.trim_start_matches(['!', '#']).split_once('.')?;
    let look_in = |model: &Model| then(model.definitions().find(|it| it.name() == name)?, model);
    look_in(&analysis.project.load().all)
        .or_else(|| look_in(&analysis.project.dialect(dialect)?.model))
}

/// The start of the file that the line at `offset` includes.
fn included(analysis: &Analysis, offset: usize) -> Option<Span> {
    let line = analysis.file().line_range(analysis.file().line(offset as u32));
    let name = analysis.text()[line]
        .trim_start()
        .strip_prefix("include")?
        .trim_start()
        .strip_prefix('"')?
        .split('"')
        .next()?;
    let root = analysis.project.load().roots.first().map_or(analysis.id, |root| root.file);
    Some(Span::new(analysis.project.resolve_include(root, name)?, 0..0))
}

/// The statement that declares `name` in the files of the document's root, and the name in it.
fn declaration(analysis: &Analysis, name: &str) -> Option<(Span, Statement)> {
    let reached = analysis.project.load().roots.iter().flat_map(Root::files);
    let files =
        [analysis.id].into_iter().chain(reached).map(|id| analysis.project.sources().file(id));
    files.filter(|file| !name.is_empty() && file.text().contains(name)).find_map(|file| {
        let declaring = Statements::of(file.text())
            .definitions
            .into_iter()
            .filter(|it| &file.text()[it.name.clone()] == name);
        // A class may be declared before it is defined.
        let statement = declaring.max_by_key(|it| it.range.len())?;
        Some((Span::new(file.id(), statement.name.clone()), statement))
    })
}

/// A statement up to its body, under the comment that stands above it.
fn heading(analysis: &Analysis, span: Span, statement: &Statement) -> String {
    const LONGEST: usize = 1000;
    let text = analysis.project.sources().file(span.file).text();
    let written = &text[statement.range.clone()];
    let head = written
        .split_inclusive('\n')
        .position(|line| line.trim_end().ends_with('{') && !line.trim_end().ends_with("[{"));
    let head: String =
        written.split_inclusive('\n').take(head.map_or(usize::MAX, |last| last + 1)).collect();
    let head =
        head[..head.floor_char_boundary(LONGEST)].trim_end().trim_end_matches('{').trim_end();
    let above =
        text[..statement.range.start].trim_end_matches([' ', '\t']).lines().rev().map(str::trim);
    let mut lines: Vec<&str> = above.take_while(|line| line.starts_with("//")).take(40).collect();
    lines.reverse();
    lines.push(head);
    format!("````tablegen\n{}\n````", lines.join("\n"))
}
