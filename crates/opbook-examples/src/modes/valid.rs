//! What is asked of every example: that it parses and verifies.

use opbook_judge::JudgeId;
use opbook_source::Verdict;
use opbook_syntax::{FenceMode, Form, Statement, TokenId};

use super::{Case, Opinion};
use crate::complete::{Findings, PlacedFault, Progress};
use crate::{Outcome, Problem, ProblemKind, Reason};

impl Case<'_> {
    /// The opinion whose findings count. The tool has the last word on what it has checked; what it
    /// could not get to, the definitions may still show to be wrong.
    pub(crate) fn decisive(&self) -> &Opinion<'_> {
        let ours = &self.ours.completion.findings;
        let Some(theirs) = &self.theirs else { return &self.ours };
        if ours.excess.is_some() {
            return &self.ours;
        }
        let has_errors = !theirs.completion.findings.errors.is_empty();
        if !has_errors && self.errors(&self.ours).next().is_some() { &self.ours } else { theirs }
    }

    /// The errors in an opinion, less those of opbook's that the tool has shown to be none.
    pub(crate) fn errors<'o>(
        &'o self,
        opinion: &'o Opinion,
    ) -> impl Iterator<Item = &'o PlacedFault> {
        let is_ours = opinion.judge.id() == JudgeId::Embedded;
        let stands = move |error: &&PlacedFault| {
            !is_ours || !self.theirs.as_ref().is_some_and(|theirs| self.is_refuted(error, theirs))
        };
        opinion.completion.findings.errors.iter().filter(stands)
    }

    /// Whether the tool has passed the statement at the stage where opbook found `error`.
    fn is_refuted(&self, error: &PlacedFault, theirs: &Opinion) -> bool {
        let outline = &self.fragment.outline;
        let token = outline.token_at(error.range.start);
        let owner = outline.owners[token];
        let is_foreign =
            |token| self.fragment.dialect_at(token).is_some_and(|it| !theirs.judge.knows(it));
        let stage =
            if error.fault.kind.follows_parsing() { Progress::Verified } else { Progress::Parsed };
        theirs.completion.progress(owner) >= stage
            && !is_foreign(outline.statements[owner].head)
            && !is_foreign(token)
    }

    /// Whether the example parses and verifies.
    pub(super) fn validity(&self, opinion: &Opinion) -> Outcome {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let judge = &opinion.judge.id();
        let Findings { doubt, unread, unverified, excess, .. } = &opinion.completion.findings;
        if self.example.mode == FenceMode::Ignore {
            return Outcome::new(judge, Verdict::Ignored);
        }
        if outline.is_grammar() {
            return Outcome::unchecked(judge, Reason::Grammar);
        }
        if let Some(excess) = excess {
            return Outcome::past_limit(judge, excess);
        }
        let problem = |error: &PlacedFault| {
            let op = fragment.definition(outline.owners[outline.token_at(error.range.start)]);
            Problem {
                op: op.map(|op| op.name.clone()),
                ..Problem::placed(ProblemKind::Broken, error)
            }
        };
        let problems: Vec<_> = self.errors(opinion).map(problem).collect();
        if !problems.is_empty() {
            return Outcome { problems, ..Outcome::new(judge, Verdict::Broken) };
        }
        if let Some((_, reason)) = unread.iter().min() {
            let problems =
                doubt.iter().map(|it| Problem::placed(ProblemKind::Doubtful, it)).collect();
            return Outcome { problems, ..Outcome::unchecked(judge, reason.clone()) };
        }
        if outline.statements.is_empty() {
            return Outcome::unchecked(judge, Reason::Empty);
        }
        let is_foreign = |token| fragment.dialect_at(token).filter(|it| !opinion.judge.knows(it));
        let foreign = outline.tokens.ids().find_map(is_foreign);
        let foreign = foreign.map(|dialect| Reason::DialectNotFound(dialect.into()));
        // A judge takes the generic form of an unknown op on trust, which is no check at all.
        let is_checked = |statement: &Statement| match statement.form {
            Form::Op | Form::Literal => is_foreign(statement.head).is_none(),
            Form::Alias => is_foreign((statement.head + 2).min(statement.tokens.end - 1)).is_none(),
            _ => false,
        };
        if !outline.statements.iter().any(is_checked) {
            return Outcome::unchecked(judge, foreign.unwrap_or(Reason::Elided));
        }
        let is_guessed =
            |&token: &TokenId| fragment.is_alias(token) && !fragment.aliases.contains_key(&token);
        let guess = outline.tokens.ids().find(is_guessed);
        let guess = guess.map(|token| Reason::Undefined(outline.word(token).into()));
        Outcome::ok(judge, unverified.clone().or(foreign).or(guess))
    }
}
