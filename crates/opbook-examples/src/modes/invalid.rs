//! `invalid`: the example must be rejected, and as its `expected-error` comments say.

use opbook_judge::{JudgeId, Refusal};
use opbook_source::Verdict;
use opbook_syntax::{Expectation, FenceMode, Outline, Place, TokenId, expectations};

use super::{Case, pipeline_trouble};
use crate::complete::{PlacedFault, Progress};
use crate::{Outcome, Problem, ProblemKind, Reason};

/// The line, counted from 0, of the statement that a comment speaks of.
fn target(expectation: &Expectation, lines: &[&str]) -> Option<usize> {
    let has_no_code = |line: &str| line.trim().is_empty() || line.trim_start().starts_with("//");
    let towards = |place| Expectation { place, ..expectation.clone() }.target(lines, has_no_code);
    let next = || towards(Place::Below).or_else(|| towards(Place::Above));
    match expectation.place {
        // Alone on its line, the comment can only mean the next statement.
        Place::OwnLine if has_no_code(lines[expectation.line]) => next(),
        Place::Below => next(),
        place => towards(place),
    }
}

/// Judges differ on which token of a statement they point at, so any line of it will do.
fn is_on_line(outline: &Outline, offset: usize, line: usize) -> bool {
    let line_of =
        |token: TokenId| outline.text[..outline.tokens[token].start].matches('\n').count();
    outline.own_tokens(outline.owners[outline.token_at(offset)]).any(|it| line_of(it) == line)
}

pub(super) fn check(case: &Case, validity: Outcome) -> Outcome {
    let judge = &validity.judge;
    match &validity.verdict {
        Verdict::Broken => as_expected(
            case,
            judge,
            &case.errors(case.decisive()).cloned().collect::<Vec<_>>(),
            true,
        ),
        Verdict::Ok { complete: true } => accepted(
            format!("this example is marked `invalid`, but {} accepts it", subject(judge)),
            judge,
        ),
        Verdict::Ok { .. } => {
            let unrun = validity.reason.clone().unwrap_or(Reason::Elided);
            Outcome::unchecked(judge, Reason::OnlyUnrunCheck(unrun.into()))
        }
        _ => Outcome { problems: Vec::new(), ..validity },
    }
}

pub(super) fn check_under(case: &Case, validity: Outcome, pipeline: &str) -> Outcome {
    if !validity.is_ok() {
        let note = format!(
            "`under={pipeline}` needs an example that verifies, for the pipeline to reject"
        );
        let mut outcome = validity;
        outcome.problems.iter_mut().for_each(|problem| problem.notes.push(note.clone()));
        return outcome;
    }
    let Some(written) = case.program(case.decisive()) else {
        return Outcome::unchecked(&validity.judge, Reason::NotOneProgram);
    };
    let Some((judge, result)) = case.transform(&written.text, pipeline) else {
        return case.without_passes(pipeline);
    };
    let judge = &judge.id();
    let refusal = match result {
        Ok(_) => {
            return accepted(
                format!("this example is marked `invalid`, but `{pipeline}` accepts it"),
                judge,
            );
        }
        Err(refusal) => refusal,
    };
    match (pipeline_trouble(judge, &refusal), refusal) {
        (None, Refusal::Module(fault)) => {
            let outline = &case.fragment.outline;
            let token = fault.offset.and_then(|offset| written.token(offset));
            let at = token.unwrap_or(TokenId::FIRST);
            let placed = PlacedFault::new(case.fragment, &written, *fault, outline.span(at));
            as_expected(case, judge, &[placed], token.is_some())
        }
        (trouble, _) => trouble.unwrap_or(validity),
    }
}

fn subject(judge: &JudgeId) -> String {
    if *judge == JudgeId::Embedded { "opbook".into() } else { format!("`{judge}`") }
}

fn accepted(message: String, judge: &JudgeId) -> Outcome {
    let problem = Problem::new(ProblemKind::Broken, None, message);
    Outcome::broken(judge, problem.with_help("if it is meant to be valid now, remove `invalid`"))
}

/// The wording of an error is the project's own, so other words from opbook are a fault only on its
/// own dialects. Elsewhere they leave the example incomplete.
fn as_expected(case: &Case, judge: &JudgeId, errors: &[PlacedFault], has_places: bool) -> Outcome {
    let outline = &case.fragment.outline;
    let has_wording = *judge != JudgeId::Embedded || case.example.is_bundled;
    let expected = expectations(outline.text);
    let lines: Vec<_> = outline.text.lines().collect();
    let is_there = |it: &Expectation, placed: &PlacedFault| {
        !has_places
            || target(it, &lines).is_none_or(|line| is_on_line(outline, placed.range.start, line))
    };
    let meets = |it: &Expectation, placed: &PlacedFault| {
        is_there(it, placed) && (!has_wording || it.matches(&placed.fault.message))
    };
    let surprise = errors.iter().find(|placed| !expected.iter().any(|it| meets(it, placed)));
    if let Some(placed) = surprise.filter(|_| !expected.is_empty()) {
        let mut problem = Problem::placed(ProblemKind::Broken, placed);
        let found = std::mem::take(&mut problem.message);
        problem.message = match expected.iter().find(|it| is_there(it, placed)) {
            Some(it) => format!(
                "expected the error \"{}\", but it is: {found}",
                it.message.unwrap_or_default()
            ),
            None => format!("the error is not on the line that expects one: {found}"),
        };
        return Outcome::broken(judge, problem);
    }
    let is_met = |it: &&Expectation| {
        errors.iter().any(|placed| is_there(it, placed) && it.matches(&placed.fault.message))
    };
    let Some(unmet) = expected.iter().find(|it| !is_met(it)) else {
        return Outcome::ok(judge, None);
    };
    let findings = &case.decisive().completion.findings;
    let is_accepted = |id| {
        let start = outline.tokens[outline.statements[id].tokens.start].start;
        target(unmet, &lines).is_some_and(|line| is_on_line(outline, start, line))
            && case.decisive().completion.progress(id) == Progress::Verified
    };
    let is_all_checked = findings.unread.is_empty() && findings.unverified.is_none();
    let is_plain = case.example.mode == FenceMode::Invalid { under: None };
    let is_at_fault = errors.iter().any(|placed| is_there(unmet, placed));
    if is_plain && is_all_checked && !is_at_fault && outline.statements.ids().any(is_accepted) {
        let message =
            format!("this error is expected, but {} accepts the statement", subject(judge));
        return Outcome::broken(
            judge,
            Problem::new(ProblemKind::Broken, unmet.range.clone(), message),
        );
    }
    let comment = format!("// {}", &outline.text[unmet.range.clone()]);
    Outcome::ok(judge, Some(Reason::Unconfirmed(comment)))
}
