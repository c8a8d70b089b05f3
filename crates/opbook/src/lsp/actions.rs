//! Code actions: the rules' fixes, allowing a rule, and adding an example.

use opbook_ods::Definition;
use opbook_project::Statement;
use opbook_prose::{Fence, Prose};
use opbook_source::{Diagnostic, Edit, Severity, Span};
use opbook_synth::Synthesizer;
use serde_json::{Map, Value, json};

use super::analysis::Analysis;
use super::{diagnostics, position};
use crate::commands::example::insert::insertion;

pub(super) fn code_actions(analysis: &Analysis, params: &Value) -> Option<Value> {
    let wanted = params["context"]["only"].as_array();
    if wanted.is_some_and(|kinds| !kinds.iter().any(|kind| kind == "quickfix" || kind == "")) {
        return Some(json!([]));
    }
    // Whole lines, since a cursor is seldom on the very word.
    let file = analysis.file();
    let range = position::offsets(analysis.text(), &params["range"])?;
    let line = |offset: usize| file.line_range(file.line(offset as u32));
    let lines = line(range.start).start..line(range.end).end;

    let (mut fixes, mut allows) = (Vec::new(), Vec::new());
    for (finding, is_accepted) in &analysis.findings {
        let place = diagnostics::place(analysis, finding);
        if place.start > lines.end || place.end < lines.start {
            continue;
        }
        let about = |mut action: Value| {
            action["diagnostics"] = json!([diagnostics::one(analysis, finding, *is_accepted)]);
            action
        };
        if let Some(fix) = finding
            .fix
            .as_ref()
            .filter(|fix| fix.edits.iter().all(|it| it.span.file == analysis.id))
        {
            let mut fix = about(action(analysis, &capitalised(&fix.title), &fix.edits));
            fix["isPreferred"] = true.into();
            fixes.push(fix);
        }
        allows.extend(allow(analysis, finding, place.start).map(about));
    }
    allows.dedup_by(|a, b| a["title"] == b["title"]);
    fixes.extend(
        analysis.statements.at(range.start).and_then(|statement| add_example(analysis, statement)),
    );
    Some(fixes.into_iter().chain(allows).collect())
}

fn action(analysis: &Analysis, title: &str, edits: &[Edit]) -> Value {
    let edits = edits.iter().map(
        |edit| json!({"range": analysis.range(edit.span.range()), "newText": edit.replacement}),
    );
    let changes = Map::from_iter([(analysis.uri.clone(), edits.collect())]);
    json!({"title": title, "kind": "quickfix", "edit": {"changes": changes}})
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

fn allow(analysis: &Analysis, finding: &Diagnostic, offset: usize) -> Option<Value> {
    opbook_check::Rule::named(finding.rule).ok().filter(|_| finding.severity > Severity::Note)?;
    let (indent, start, line_end) = layout(analysis, analysis.statements.at(offset)?.range.start);
    let replacement = format!("{indent}// opbook: allow({}){line_end}", finding.rule);
    let edit = Edit { span: Span::new(analysis.id, start..start), replacement };
    Some(action(analysis, &format!("Allow `{}` in this definition", finding.rule), &[edit]))
}

fn add_example(analysis: &Analysis, statement: &Statement) -> Option<Value> {
    let [Definition::Op(op)] = analysis.made_by(statement).collect::<Vec<_>>()[..] else {
        return None;
    };
    let description = Prose::description(&op.description);
    if description.fences().iter().any(Fence::looks_like_mlir) {
        return None;
    }
    let context = opbook_dialects::context(&analysis.project);
    let known = context.definition(&op.name).filter(|known| known.origin == op.origin);
    let made = known.and_then(|op| Synthesizer::new(&context, None).examples(&[op]).pop()?.ok());
    let example = made.map_or_else(|| format!("{} ...", op.name), |it| it.text);
    let edit = insertion(analysis.project.sources(), op, &example).ok()?;
    Some(action(analysis, "Add an example", &[edit]))
}
