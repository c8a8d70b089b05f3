//! `invalid`: the example must be rejected, and as its `expected-error` comments say.

use opbook_judge::{Embedded, Refusal};
use opbook_source::Verdict;
use opbook_syntax::{Expectation, Outline, Place, TokenId, expectations};

use super::{Case, pipeline_trouble};
use crate::complete::Proof;
use crate::{Outcome, Problem, ProblemKind};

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
        Verdict::Broken => {
            as_expected(case, judge, &case.decisive().completion.findings.proofs, true)
        }
        Verdict::Ok { complete: true } => accepted(
            format!("this example is marked `invalid`, but {} accepts it", subject(judge)),
            judge,
        ),
        Verdict::Ok { .. } => {
            let unrun = validity.unverified.as_deref().unwrap_or_default();
            Outcome::unchecked(
                judge,
                format!("only a check that was not run could reject it: {unrun}"),
            )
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
    let written = match case.program(case.decisive()) {
        Ok(written) => written,
        Err(reason) => return Outcome::unchecked(&validity.judge, reason),
    };
    let Some((judge, result)) = case.transform(&written.text, pipeline) else {
        return case.without_passes();
    };
    let judge = judge.name();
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
            let proof = Proof::new(case.fragment, &written, *fault, outline.span(at));
            as_expected(case, judge, &[proof], token.is_some())
        }
        (trouble, _) => trouble.unwrap_or(validity),
    }
}

fn subject(judge: &str) -> String {
    if judge == Embedded::NAME { "opbook".into() } else { format!("`{judge}`") }
}

fn accepted(message: String, judge: &str) -> Outcome {
    let problem = Problem::new(ProblemKind::Broken, None, message);
    Outcome::broken(judge, problem.with_help("if it is meant to be valid now, remove `invalid`"))
}

/// The wording of an error is the project's own, so ours can be held to it only on our dialects.
fn as_expected(case: &Case, judge: &str, proofs: &[Proof], has_places: bool) -> Outcome {
    let outline = &case.fragment.outline;
    let has_wording = judge != Embedded::NAME || case.example.is_bundled;
    let expected = expectations(outline.text);
    let lines: Vec<_> = outline.text.lines().collect();
    let is_there = |it: &Expectation, proof: &Proof| {
        !has_places
            || target(it, &lines).is_none_or(|line| is_on_line(outline, proof.range.start, line))
    };
    let meets = |it: &Expectation, proof: &Proof| {
        is_there(it, proof) && (!has_wording || it.matches(&proof.fault.message))
    };
    let surprise = proofs.iter().find(|proof| !expected.iter().any(|it| meets(it, proof)));
    if let Some(proof) = surprise.filter(|_| !expected.is_empty()) {
        let mut problem = Problem::proven(ProblemKind::Broken, proof);
        let found = std::mem::take(&mut problem.message);
        problem.message = match expected.iter().find(|it| is_there(it, proof)) {
            Some(it) => format!(
                "expected the error \"{}\", but it is: {found}",
                it.message.unwrap_or_default()
            ),
            None => format!("the error is not on the line that expects one: {found}"),
        };
        return Outcome::broken(judge, problem);
    }
    let is_met = |it: &&Expectation| proofs.iter().any(|proof| meets(it, proof));
    let unmet = expected.iter().find(|it| !is_met(it));
    let unmet =
        unmet.map(|it| format!("`// {}` was not confirmed", &outline.text[it.range.clone()]));
    Outcome::ok(judge, unmet)
}
