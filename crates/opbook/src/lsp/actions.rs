//! Code actions: the rules' fixes, allowing a rule, and adding an example.

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, TextEdit, WorkspaceEdit,
};
use opbook_check::supplied::{Supplier, TestFiles};
use opbook_ods::Definition;
use opbook_project::Statement;
use opbook_prose::{Fence, Prose};
use opbook_source::{Diagnostic, Edit, Fix, Safety, Severity, Span};
use opbook_synth::Synthesizer;

use super::analysis::Analysis;
use super::diagnostics;

pub(super) fn code_actions(
    analysis: &Analysis,
    params: &CodeActionParams,
) -> Vec<CodeActionOrCommand> {
    let is_ours =
        |kind: &CodeActionKind| [CodeActionKind::QUICKFIX, CodeActionKind::EMPTY].contains(kind);
    if params.context.only.as_ref().is_some_and(|kinds| !kinds.iter().any(is_ours)) {
        return Vec::new();
    }
    // Whole lines, since a cursor is seldom on the very word.
    let file = analysis.file();
    let range = analysis.offsets(params.range);
    let line = |offset: usize| file.line_range(file.line(offset as u32));
    let lines = line(range.start).start..line(range.end).end;

    let (mut fixes, mut allows) = (Vec::new(), Vec::new());
    for (finding, is_accepted) in &analysis.findings {
        let place = diagnostics::place(analysis, finding);
        if place.start > lines.end || place.end < lines.start {
            continue;
        }
        let about = |action: CodeAction| CodeAction {
            diagnostics: Some(vec![diagnostics::one(analysis, finding, *is_accepted)]),
            ..action
        };
        fixes.extend(finding.fix.as_ref().and_then(|it| fix(analysis, it)).map(about));
        allows.extend(allow(analysis, finding, place.start).map(about));
    }
    allows.dedup_by(|a, b| a.title == b.title);
    let statement = analysis.statements.at(range.start);
    fixes.extend(statement.and_then(|statement| add_example(analysis, statement)));
    fixes.into_iter().chain(allows).map(CodeActionOrCommand::from).collect()
}

/// Editors apply a preferred action without asking, so an unsafe fix is never one.
fn fix(analysis: &Analysis, fix: &Fix) -> Option<CodeAction> {
    fix.edits.iter().try_for_each(|edit| analysis.guard().permits(edit)).ok()?;
    let is_safe = fix.safety == Safety::Safe;
    let title = capitalised(&fix.title) + if is_safe { "" } else { " (unsafe)" };
    Some(CodeAction { is_preferred: Some(is_safe), ..action(analysis, &title, &fix.edits) })
}

fn action(analysis: &Analysis, title: &str, edits: &[Edit]) -> CodeAction {
    let edit = |it: &Edit| TextEdit::new(analysis.range(it.span.range()), it.replacement.clone());
    let changes = [(analysis.uri.clone(), edits.iter().map(edit).collect())];
    CodeAction {
        title: title.into(),
        kind: Some(CodeActionKind::QUICKFIX),
        edit: Some(WorkspaceEdit::new(changes.into())),
        ..CodeAction::default()
    }
}

fn capitalised(title: &str) -> String {
    let (first, rest) = title.split_at(title.ceil_char_boundary(1));
    first.to_uppercase() + rest
}

/// The blanks before the line that holds `offset`, its start, and its line end.
fn layout(analysis: &Analysis, offset: usize) -> (&str, usize, &'static str) {
    let line = analysis.file().line_range(analysis.file().line(offset as u32));
    let text = &analysis.text()[line.clone()];
    let line_end = if analysis.text().contains("\r\n") { "\r\n" } else { "\n" };
    (&text[..text.len() - text.trim_start().len()], line.start, line_end)
}

fn allow(analysis: &Analysis, finding: &Diagnostic, offset: usize) -> Option<CodeAction> {
    if finding.severity == Severity::Note || opbook_check::Rule::named(finding.rule).is_err() {
        return None;
    }
    let (indent, start, line_end) = layout(analysis, analysis.statements.at(offset)?.range.start);
    let replacement = format!("{indent}// opbook: allow({}){line_end}", finding.rule);
    let edit = Edit { span: Span::new(analysis.id, start..start), replacement };
    analysis.guard().permits(&edit).ok()?;
    Some(action(analysis, &format!("Allow `{}` in this definition", finding.rule), &[edit]))
}

fn add_example(analysis: &Analysis, statement: &Statement) -> Option<CodeAction> {
    let [Definition::Op(op)] = analysis.made_by(statement).collect::<Vec<_>>()[..] else {
        return None;
    };
    let description = Prose::description(&op.description);
    if description.fences().iter().any(Fence::looks_like_mlir) {
        return None;
    }
    let context = opbook_context::context(&analysis.project);
    let known = context.definition(&op.name).filter(|known| known.origin == op.origin);
    let files = TestFiles::read(&analysis.project);
    let supplier = Supplier::new(&context, &files, None);
    let made = known.and_then(|op| {
        supplier.to_save(op, &supplier.modules(&[op], Synthesizer::BUDGET, false).pop()?.ok()?)
    });
    let example = made.unwrap_or_else(|| format!("{} ...", op.name));
    let edit = opbook_check::insertion(&analysis.project, analysis.guard(), op, &example).ok()?;
    Some(action(analysis, "Add an example", &[edit]))
}
