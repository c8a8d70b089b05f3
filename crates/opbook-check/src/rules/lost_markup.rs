//! The rule `lost-markup`.

use opbook_prose::{Change, Flavor, Flaw, FlawKind, HugoObstacle, HugoObstacleKind};
use opbook_source::{Diagnostic, Severity};

use crate::scope::{Context, Doc, Subject};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "lost-markup",
    summary: "text that changes or vanishes when it is published, or that stops Hugo",
    level: Level::Warn,
    explanation: r#"
- The signs of `a*b + c*d` and `__init__` are taken for emphasis.
- The parameter of `ptr<p>` is taken for an HTML element.
- A link with a line end between `]` and `(` is no link.
- MLIR outside a fence is joined into its paragraph, and is not checked. MLIR in an indented block
  renders well but is not checked either, which is a note.
- In code, the backslash of `}\]` is shown. `} ]` does not end a description either.
- Hugo refuses to build a site in which `{{` and a `%` or `<` start no shortcode, even in code, or
  in which the braces of a fence's first line are not its own attributes. Write `pass{flag=true}`
  for `pass{flag}`, and put `{}` before any other pipeline: `mlir {} after=pass{sizes=2,4}`.

Descriptions are held to Hugo's rules unless `flavor` under `[site]` names another generator, and
Markdown files only if it is `hugo`.
"#,
    bad: r#"
let description = [{
  Sows rows*width + beds*2 seeds.
}];
"#,
    good: r#"
let description = [{
  Sows rows\*width + beds\*2 seeds.
}];
"#,
    has_fix: true,
    check: Some(check),
};

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    for doc in subject.markdown() {
        found.extend(doc.prose.flaws().iter().filter_map(|flaw| lost(cx, doc, flaw)));
        let is_for_hugo = cx.flavor().map_or(!doc.prose.is_file(), |it| it == Flavor::Hugo);
        if is_for_hugo && doc.text().contains('{') {
            found.extend(doc.prose.hugo_obstacles().iter().map(|it| stops_hugo(cx, doc, it)));
        }
        if !doc.prose.is_file() {
            escaped_brackets(cx, doc, found);
        }
    }
}

fn lost(cx: &Context<'_>, doc: &Doc, flaw: &Flaw) -> Option<Diagnostic> {
    let (message, help, title) = match flaw.kind {
        FlawKind::Emphasis => (
            "these signs are taken for emphasis, and vanish",
            "put the text in backticks, or a `\\` before each sign",
            "keep the signs as text",
        ),
        FlawKind::ParameterTag => (
            "this parameter is taken for an HTML element, and vanishes",
            "put the type in backticks",
            "keep the angle brackets as text",
        ),
        FlawKind::SplitLink => (
            "the gap between `]` and `(` keeps this from being a link",
            "write `](` with nothing between",
            "join the link",
        ),
        FlawKind::UnfencedIr if !is_reported_otherwise(doc, flaw) => (
            "this MLIR renders as a paragraph, and is not checked",
            "put it in an `mlir` fence",
            "put it in a fence",
        ),
        FlawKind::IndentedIr => (
            "this MLIR is in no fence, so it is not checked",
            "put it in an `mlir` fence",
            "put it in a fence",
        ),
        _ => return None,
    };
    if is_inside_new_fence(flaw) {
        return None;
    }
    let mut finding = doc.finding(flaw.range.clone(), message).with_help(help);
    if flaw.kind == FlawKind::IndentedIr {
        finding.severity = Severity::Note;
    }
    Some(doc.mendable(cx, finding, title, flaw))
}

/// Whether `swallowed-html` has a finding in this IR, whose fix is the same fence.
fn is_reported_otherwise(doc: &Doc, ir: &Flaw) -> bool {
    let flaws = doc.prose.flaws();
    let first = flaws.partition_point(|flaw| flaw.range.start < ir.range.start);
    let mut inside = flaws[first..].iter().take_while(|flaw| flaw.range.start < ir.range.end);
    inside.any(|flaw| flaw.kind == FlawKind::SwallowedTag)
}

/// Signs in a drawing or in IR are mended by the fence around it, which has a finding of its own.
fn is_inside_new_fence(flaw: &Flaw) -> bool {
    flaw.adds_fence() && !matches!(flaw.kind, FlawKind::UnfencedIr | FlawKind::IndentedIr)
}

fn stops_hugo(cx: &Context<'_>, doc: &Doc, obstacle: &HugoObstacle) -> Diagnostic {
    let (message, help) = match obstacle.kind {
        HugoObstacleKind::FenceAttributes => (
            "Hugo reads these braces as the fence's attributes, and stops",
            "give each flag a value, or put `{}` before the pipeline",
        ),
        HugoObstacleKind::Shortcode => (
            "Hugo takes this for the start of a shortcode, even in code, and stops",
            "write `{ {` in MLIR, `{\\{` in text, and `{{[%].*}}` in a FileCheck pattern",
        ),
    };
    let finding = doc.finding(obstacle.range.clone(), message).with_help(help);
    doc.with_changes(
        cx,
        finding,
        "spell it so that Hugo builds it",
        &obstacle.changes,
        obstacle.safety,
    )
}

/// Authors write `}\]` since `}]` would end the description. Only plain text drops the backslash.
fn escaped_brackets(cx: &Context<'_>, doc: &Doc, found: &mut Vec<Diagnostic>) {
    for (at, _) in doc.text().match_indices("}\\]") {
        let is_formula = doc
            .prose
            .fence_at(at)
            .is_some_and(|it| matches!(&*it.language, "math" | "latex" | "tex"));
        // Some escape the brace as well.
        let start = at - usize::from(doc.text()[..at].ends_with('\\'));
        if !is_formula && !doc.prose.is_plain_text(at) {
            let finding = doc
                .finding(start..at + 3, "in code, this backslash is shown on the page")
                .with_help("write `} ]`, which does not end the description either");
            found.push(doc.fixable(
                cx,
                finding,
                "write `} ]`",
                &[Change::new(start..at + 2, "} ")],
            ));
        }
    }
}
