//! What is asked of every example: that it parses and verifies.

use opbook_source::Verdict;
use opbook_syntax::{FenceMode, Form, Statement, TokenId};

use super::{Case, Trial};
use crate::complete::Findings;
use crate::{Outcome, Problem, ProblemKind};

impl Case<'_> {
    /// The trial whose findings count. The tool has the last word on what it has checked; what it
    /// could not get to, the definitions may still show to be wrong.
    pub(super) fn decisive(&self) -> &Trial<'_> {
        let is_within_limits = self.ours.completion.findings.excess.is_none();
        let Some(theirs) = self.theirs.as_ref().filter(|_| is_within_limits) else {
            return &self.ours;
        };
        let (outline, found) = (&self.fragment.outline, &theirs.completion.findings);
        let Some(proof) = self.ours.completion.findings.proofs.first() else { return theirs };
        let owner = outline.owners[outline.token_at(proof.range.start)];
        let is_foreign =
            |token| self.fragment.dialect_at(token).is_some_and(|it| !theirs.judge.knows(it));
        let is_unseen = found.has_failed
            || is_foreign(outline.statements[owner].head)
            || found.unverified.is_some()
                && proof.fault.kind == opbook_judge::FaultKind::Constraint;
        if found.proofs.is_empty() && is_unseen { &self.ours } else { theirs }
    }

    /// Whether the example parses and verifies.
    pub(super) fn validity(&self, trial: &Trial) -> Outcome {
        let (fragment, outline, judge) =
            (self.fragment, &self.fragment.outline, trial.judge.name());
        let Findings { proofs, doubt, unread, unverified, excess, .. } = &trial.completion.findings;
        if self.example.mode == FenceMode::Ignore {
            return Outcome::new(judge, Verdict::Ignored);
        }
        if outline.is_grammar() {
            return Outcome::unchecked(judge, "it is a grammar");
        }
        if let Some(excess) = excess {
            return Outcome::past_limit(judge, excess);
        }
        if let Some(proof) = proofs.first() {
            return Outcome::broken(judge, Problem::proven(ProblemKind::Broken, proof));
        }
        if let Some((_, reason)) = unread.iter().min() {
            let problems =
                doubt.iter().map(|it| Problem::proven(ProblemKind::Doubtful, it)).collect();
            return Outcome { problems, ..Outcome::unchecked(judge, reason) };
        }
        if outline.statements.is_empty() {
            return Outcome::unchecked(judge, "it holds no MLIR");
        }
        let is_foreign = |token| fragment.dialect_at(token).filter(|it| !trial.judge.knows(it));
        let foreign = outline.tokens.ids().find_map(is_foreign);
        let foreign = foreign.map(|dialect| format!("dialect `{dialect}` not found"));
        // A judge takes the generic form of an unknown op on trust, which is no check at all.
        let is_checked = |statement: &Statement| match statement.form {
            Form::Op | Form::Literal => is_foreign(statement.head).is_none(),
            Form::Alias => is_foreign((statement.head + 2).min(statement.tokens.end - 1)).is_none(),
            _ => false,
        };
        if !outline.statements.iter().any(is_checked) {
            return Outcome::unchecked(judge, foreign.unwrap_or_else(|| "elided".into()));
        }
        let is_guessed =
            |&token: &TokenId| fragment.is_alias(token) && !fragment.aliases.contains_key(&token);
        let guess = outline.tokens.ids().find(is_guessed);
        let guess = guess.map(|token| format!("`{}` is not defined", outline.word(token)));
        Outcome::ok(judge, unverified.clone().or(foreign).or(guess))
    }
}
