//! `invalid`: the example must be rejected, and as its `expected-error` comments say.

use std::ops::Range;

use opbook_source::Verdict;

use super::{Case, pipeline_trouble};
use crate::complete::Proof;
use crate::outline::Outline;
use crate::{Embedded, Outcome, Problem, ProblemKind, Refusal};

/// A comment `// expected-error @below {{message}}`.
pub(crate) struct Expectation {
    /// What the message must contain. For `expected-error-re`, a regular expression.
    pub message: String,
    is_pattern: bool,
    comment: Range<usize>,
    /// The bytes of the line that it speaks of; `None` for `@unknown`.
    line: Option<Range<usize>>,
}

pub(crate) fn expectations(outline: &Outline) -> Vec<Expectation> {
    let read = |comment: &Range<usize>| {
        let (_, rest) = outline.text[comment.clone()].split_once("expected-error")?;
        let (place, message) = rest.split_once("{{").unwrap_or((rest, ""));
        let message = message.rsplit_once("}}").map_or(message, |(message, _)| message);
        let is_pattern = place.starts_with("-re");
        let line = target(outline, comment, place.trim_start_matches("-re").trim());
        Some(Expectation {
            message: message.to_owned(),
            is_pattern,
            comment: comment.clone(),
            line,
        })
    };
    outline.comments.iter().filter_map(read).collect()
}

fn target(outline: &Outline, comment: &Range<usize>, place: &str) -> Option<Range<usize>> {
    let text = outline.text;
    let line_at = |at: usize| {
        let start = text[..at].rfind('\n').map_or(0, |it| it + 1);
        start..text[at..].find('\n').map_or(text.len(), |it| at + it)
    };
    let own = line_at(comment.start);
    let next = outline.tokens.partition_point(|token| token.start < comment.start);
    let line_of = |token: usize| Some(line_at(outline.tokens.get(token)?.start));
    let has_code = !text[own.start..comment.start].trim().is_empty();
    match place.trim_start_matches('@').trim() {
        "unknown" => None,
        "" if has_code => Some(own),
        // Alone on its line, the comment can only mean the next statement.
        "" | "below" => line_of(next).or(line_of(next.checked_sub(1)?)),
        "above" => line_of(next.checked_sub(1)?),
        offset => {
            let offset: isize = offset.parse().ok()?;
            let step = |line: Range<usize>, _| match offset < 0 {
                true => Some(line_at(line.start.checked_sub(1)?)),
                false => (line.end < text.len()).then(|| line_at(line.end + 1)),
            };
            (0..offset.unsigned_abs()).try_fold(own.clone(), step).or(Some(own))
        }
    }
}

impl Expectation {
    fn is_said_by(&self, message: &str) -> bool {
        if !self.is_pattern {
            return message.contains(&self.message);
        }
        let mut pattern = String::new();
        for part in self.message.split("}}") {
            let (literal, expression) = part.split_once("{{").unwrap_or((part, ""));
            pattern += &format!("{}(?:{expression})", regex_lite::escape(literal));
        }
        regex_lite::Regex::new(&pattern).is_ok_and(|pattern| pattern.is_match(message))
    }

    /// Judges differ on which token of a statement they point at, so any line of it will do.
    fn is_placed_at(&self, outline: &Outline, offset: usize) -> bool {
        let mut own = outline.own_tokens(outline.owners[outline.token_at(offset)]);
        self.line.as_ref().is_none_or(|line| own.any(|it| line.contains(&outline.tokens[it].start)))
    }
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
            let at = token.unwrap_or(0);
            let proof = Proof::new(case.fragment, &written, *fault, outline.bytes(at..at + 1));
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
    let expected = expectations(outline);
    let is_there = |it: &Expectation, proof: &Proof| {
        !has_places || it.is_placed_at(outline, proof.range.start)
    };
    let meets = |it: &Expectation, proof: &Proof| {
        is_there(it, proof) && (!has_wording || it.is_said_by(&proof.fault.message))
    };
    let surprise = proofs.iter().find(|proof| !expected.iter().any(|it| meets(it, proof)));
    if let Some(proof) = surprise.filter(|_| !expected.is_empty()) {
        let mut problem = Problem::proven(ProblemKind::Broken, proof);
        let found = std::mem::take(&mut problem.message);
        problem.message = match expected.iter().find(|it| is_there(it, proof)) {
            Some(it) => format!("expected the error \"{}\", but it is: {found}", it.message),
            None => format!("the error is not on the line that expects one: {found}"),
        };
        return Outcome::broken(judge, problem);
    }
    let is_met = |it: &&Expectation| proofs.iter().any(|proof| meets(it, proof));
    let unmet = expected.iter().find(|it| !is_met(it));
    let unmet =
        unmet.map(|it| format!("`{}` was not confirmed", &outline.text[it.comment.clone()]));
    Outcome::ok(judge, unmet)
}
