//! A part of an op's syntax that the example leaves out, or results that it names wrongly.

use opbook_ir::Expected;
use opbook_judge::FaultKind;
use opbook_syntax::Kind;

use super::site::is_keyword;
use super::{Cost, Site, Step};

pub(super) fn propose(site: &Site, steps: &mut Vec<Step>) {
    if site.is_stuck() {
        affine_map(site, steps);
        missing(site, steps);
    } else if *site.kind() == FaultKind::Syntax && site.token <= site.statement().head {
        result_count(site, steps);
    } else if site.fragment.defined_symbol(site.id).is_some() && site.statement().regions.is_empty()
    {
        // A declaration must not be public.
        let head = site.outline.tokens[site.statement().head].end;
        steps.push(Step::insert(Cost::Likely, head, " private"));
    }
}

fn missing(site: &Site, steps: &mut Vec<Step>) {
    let is_only = site.expected_tokens().count() == 1;
    match site.expected_tokens().next() {
        // The format leaves no choice, and what follows the keyword is there.
        Some(token) if is_keyword(token) && is_only && !site.is_at_end() => {
            steps.push(site.add(Cost::Form, token))
        }
        Some(token) if is_keyword(token) => steps.push(site.add(Cost::Guess, token)),
        Some("[") => steps.push(Step::insert(Cost::Guess, site.read_end(), "[%c0]")),
        Some(token) if site.is_at_end() && is_only && !"([<".contains(token) => {
            steps.push(site.add(Cost::Likely, token))
        }
        _ => {}
    }
    if site.expects(Expected::Value)
        && site.found() != Some(Kind::Number)
        && let Some(slot) = site.slot()
    {
        steps.push(site.add(Cost::Remote, &format!("%{}", slot.name)));
    }
    // A list whose values each need a label, as `irdl.operands(lhs: %lhs)`.
    if site.expects(Expected::Keyword) && site.found() == Some(Kind::Value) {
        let name = &site.word()[1..];
        let prefix = if is_keyword(name) { "" } else { "value" };
        let earlier = site.statement().head.to(site.token);
        let repeats = earlier.filter(|&it| site.outline.word(it) == site.word()).count();
        let suffix = if repeats == 0 { String::new() } else { format!("_{}", repeats + 1) };
        steps.push(Step::insert(Cost::Likely, site.at, format!("{prefix}{name}{suffix}: ")));
    }
}

/// `(i, j) -> (j, i)`, which reads as a function type without its `affine_map<…>`.
fn affine_map(site: &Site, steps: &mut Vec<Step>) {
    let outline = site.outline;
    let Some(open) = site.token.previous().filter(|&it| outline.is(it, '(')) else { return };
    if !site.expects(Expected::Type) || site.found() != Some(Kind::Word) {
        return;
    }
    let Some(mut last) = outline.closing(open) else { return };
    if outline.is(last + 1, '[') {
        last = outline.closing(last + 1).unwrap_or(last);
    }
    if outline.kind(last + 1) == Some(Kind::Arrow)
        && outline.is(last + 2, '(')
        && let Some(close) = outline.closing(last + 2)
    {
        let (start, end) = (outline.tokens[open].start, outline.tokens[close].end);
        steps.push(Step::new(
            Cost::Form,
            [(start..start, "affine_map<".into()), (end..end, ">".into())],
        ));
    }
}

/// The op has another number of results than the example names.
fn result_count(site: &Site, steps: &mut Vec<Step>) {
    const MOST_RESULTS: usize = 3;
    let (outline, statement) = (site.outline, site.statement());
    let [name] = outline.results(site.id).collect::<Vec<_>>()[..] else { return };
    let is_used = statement
        .tokens
        .end
        .to(outline.tokens.end())
        .any(|it| outline.word(it) == outline.word(name));
    let count = outline.tokens[name].end..outline.tokens[statement.head - 2].end;
    for results in (1..=MOST_RESULTS).filter(|&it| it != outline.result_count(name)) {
        let written = if results == 1 { String::new() } else { format!(":{results}") };
        steps.push(Step::replace(Cost::Remote, count.clone(), written));
    }
    if !is_used {
        let named = outline.tokens[name].start..outline.tokens[statement.head].start;
        steps.push(Step::replace(Cost::Remote, named, ""));
    }
}
