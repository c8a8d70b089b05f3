//! The edit that puts an example into an op's description.

use std::sync::Arc;

use opbook_ods::Op;
use opbook_project::{Project, Statements};
use opbook_source::{Edit, Sources, Span};

use super::Guard;

/// The edit that adds `example` to the description of `op` and of no other, or why there is none.
pub fn insertion(
    project: &Project,
    guard: &Guard,
    op: &Op,
    example: &str,
) -> Result<Edit, &'static str> {
    let edit = append(project.sources(), op, example)?;
    guard.permits(&edit)?;
    let shares_def = |other: &Arc<Op>| other.origin.span == op.origin.span && other.name != op.name;
    if project.dialect(&op.dialect.name).is_some_and(|it| it.model.ops.iter().any(shares_def)) {
        return Err("its `def` makes other ops too");
    }
    Ok(edit)
}

/// Appends to the part of the description that the op's `def` has, or gives the op a description.
fn append(sources: &Sources, op: &Op, example: &str) -> Result<Edit, &'static str> {
    const SHARED: &str = "it has no `def` of its own";
    let name = op.origin.span.ok_or(SHARED)?;
    let source = sources.file(name.file).text();
    let statements = Statements::of(source);
    let statement = statements.at(name.start as usize).filter(|it| it.keyword == "def");
    let whole = statement.ok_or(SHARED)?.range.clone();
    let section = format!("Example:\n\n```mlir\n{}\n```", example.trim_end());
    if section.contains("}]") {
        return Err("the example holds `}]`, which would end the description");
    }
    let line_end = if source.contains("\r\n") { "\r\n" } else { "\n" };
    let lines = |text: &str, margin: &str| -> String {
        text.lines()
            .flat_map(|line| [line_end, if line.is_empty() { "" } else { margin }, line])
            .collect()
    };
    let block = |text: &str, margin: &str| {
        format!("[{{{}{line_end}{margin}}}]", lines(text, &format!("{margin}  ")))
    };
    let edit =
        |start, end, replacement| Ok(Edit { span: Span::new(name.file, start..end), replacement });

    let is_own = |span: Span| Span::new(name.file, whole.clone()).contains(span);
    let Some(piece) = op.description.pieces().iter().rfind(|piece| is_own(piece.span)) else {
        let written = &source[whole.clone()];
        if !op.description.trim().is_empty() || !written.ends_with([';', '}']) {
            return Err("its description is not written in its `def`");
        }
        let outer = margin_of(source, whole.start);
        let (margin, open) = (format!("{outer}  "), if written.ends_with(';') { " {" } else { "" });
        let field = format!("{margin}let description = {};", block(&section, &margin));
        let start = source[..whole.end - 1].trim_end().len();
        return edit(start, whole.end, format!("{open}{line_end}{field}{line_end}{outer}}}"));
    };
    let (start, end) = (piece.span.start as usize, piece.span.end as usize);
    let Some(inside) =
        statements.code_blocks.iter().find(|it| (it.start..=it.end).contains(&start))
    else {
        let text = &op.description[piece.range()];
        let is_whole = source[..start].ends_with('"')
            && !source[..start].ends_with("\\\"")
            && source[end..].starts_with('"');
        if !is_whole || text.contains("}]") || source[start..end].contains('\\') {
            return Err("its description is a quoted string with escapes; write it as `[{ … }]`");
        }
        return edit(
            start - 1,
            end + 1,
            block(&format!("{text}\n\n{section}"), margin_of(source, start)),
        );
    };
    let (text, outer) = (source[inside.clone()].trim_end(), margin_of(source, inside.start));
    let margins =
        text.lines().skip(1).filter(|line| !line.trim().is_empty()).map(|line| margin_of(line, 0));
    match margins.min_by_key(|margin| margin.len()) {
        Some(margin) => edit(
            inside.start + text.len(),
            inside.end,
            format!("{line_end}{}{line_end}{outer}", lines(&section, margin)),
        ),
        None => edit(
            inside.start - 2,
            inside.end + 2,
            block(format!("{text}\n\n{section}").trim_start(), outer),
        ),
    }
}

/// The blanks that start the line which holds `offset`.
fn margin_of(source: &str, offset: usize) -> &str {
    let line = &source[source[..offset].rfind('\n').map_or(0, |at| at + 1)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
