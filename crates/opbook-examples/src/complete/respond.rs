//! What to do about a judge's answer: complete further, leave a statement out, or find fault.

use std::ops::Range;

use opbook_judge::{Answer, Concern, Fault, FaultKind, Judge};
use opbook_syntax::{Form, Kind, StatementId, TokenId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blame::{Blame, FaultSite, is_disclaimed};
use super::part::{Binding, Free, Part};
use super::write::{Origin, Written};
use super::{Completion, PlacedFault, Progress};
use crate::Reason;

/// Each round reads a whole part again. Past this many, a part is cut up or taken apart, which
/// keeps the cost of a huge example in proportion to its size.
const ROUNDS_PER_PART: usize = 24;

/// A single statement cannot be cut up; a tool types one of its free values in each round.
const ROUNDS_PER_STATEMENT: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    /// The judge's answer stands.
    Settle,
    /// The part has changed, and is to be judged again.
    Retry,
    /// Nothing more is to be done with the part.
    Drop,
}

/// One part, as it was shown to a judge.
struct Round<'t> {
    judge: &'t dyn Judge,
    part: Part,
    written: &'t Written,
    is_exhaustive: bool,
}

impl Completion<'_> {
    pub(super) fn respond(
        &mut self,
        judge: &dyn Judge,
        part: Part,
        written: &Written,
        answer: Answer,
    ) {
        self.note_progress(&part, &answer);
        let mut round = Round { judge, part, written, is_exhaustive: answer.is_exhaustive };
        let mut step = self.declare(&mut round, &answer);
        for fault in answer.faults {
            if step == Step::Settle {
                step = self.fault(&mut round, fault);
            }
        }
        let Round { mut part, .. } = round;
        part.rounds += 1;
        match step {
            Step::Settle => {
                let own = answer.unknowns.into_iter().find(|(at, _)| written.token(*at).is_some());
                self.leave_unverified(own.map(|(_, what)| Reason::Undecided(what)));
                for fault in answer.warnings {
                    let Some(token) = fault.offset.and_then(|it| written.token(it)) else {
                        continue;
                    };
                    let range = self.fragment.outline.span(token);
                    self.findings.warnings.push(PlacedFault::new(
                        self.fragment,
                        written,
                        fault,
                        range,
                    ));
                }
                self.findings.free.extend(part.free.iter().map(|it| (it.token, it.ty.clone())));
                self.accepted.push(part);
            }
            Step::Retry => self.retry(part),
            Step::Drop => {}
        }
    }

    fn note_progress(&mut self, part: &Part, answer: &Answer) {
        match answer.faults.iter().find(|fault| fault.kind == FaultKind::Failure) {
            Some(failure) => self.findings.failure = Some(failure.message.clone()),
            None => self.findings.has_answer = true,
        }
        let is_read = answer.is_exhaustive || answer.free_values.is_empty();
        if !is_read || answer.faults.iter().any(|fault| !fault.is_parsed) {
            return;
        }
        let reached = if answer.faults.is_empty() { Progress::Verified } else { Progress::Parsed };
        let outline = &self.fragment.outline;
        let mut pending = part.statements.clone();
        while let Some(id) = pending.pop() {
            if part.shows(self.fragment, id) {
                self.progress[id] = self.progress[id].max(reached);
                pending.extend(outline.statements[id].regions.iter().flat_map(|it| &it.statements));
            }
        }
    }

    fn retry(&mut self, part: Part) {
        let (count, first) = (part.statements.len(), part.statements[0]);
        let is_big = self.fragment.outline.subtree(first).len() > ROUNDS_PER_PART;
        if part.rounds < ROUNDS_PER_PART || self.reading.is_program && part.skipped.is_empty() {
            if part.rounds < ROUNDS_PER_STATEMENT {
                return self.submit(part);
            }
        } else if count > 1 {
            let size = count.div_ceil(2).min(ROUNDS_PER_PART / 2);
            return self.cut(&part, &(size..count).step_by(size).collect::<Vec<_>>());
        } else if !is_big && part.rounds < ROUNDS_PER_STATEMENT {
            return self.submit(part);
        }
        self.findings.unread.push((first, Reason::TooManyRounds));
        self.judge_regions_of(first);
    }

    fn cut(&mut self, part: &Part, positions: &[usize]) {
        let mut start = 0;
        for &end in positions.iter().chain([&part.statements.len()]) {
            self.submit(part.cut(self.fragment, start..end));
            start = end;
        }
    }

    fn leave_unverified(&mut self, reason: Option<Reason>) {
        self.findings.unverified = self.findings.unverified.take().or(reason);
    }

    /// Takes note of the free values. A judge that has gone on without them needs no new round.
    fn declare(&mut self, round: &mut Round, answer: &Answer) -> Step {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let mut step = Step::Settle;
        let declared: FxHashSet<_> = round.part.free.iter().map(|free| free.token).collect();
        let mut wholeness = FxHashMap::default();
        for (offset, ty) in &answer.free_values {
            let Some(token) = round.written.token(*offset) else { continue };
            let is_whole = |id: StatementId| {
                outline.subtree(id).all(|it| {
                    let regions = &outline.statements[it].regions;
                    round.part.shows(fragment, it)
                        && !regions.iter().any(|it| fragment.is_abridged(it))
                })
            };
            let barrier = round.part.barrier(fragment, token);
            if let Some(id) = barrier.filter(|&id| {
                fragment.is_isolated(id) && *wholeness.entry(id).or_insert_with(|| is_whole(id))
            }) {
                let (name, op) = (outline.word(token), outline.op_name(id).unwrap_or_default());
                let mut fault =
                    Fault::new(FaultKind::UndefinedValue, None, format!("`{name}` is not defined"));
                fault.notes.push(format!("`{op}` cannot see the values outside it"));
                let names = outline.statements[id].tokens.clone().map(|token| outline.word(token));
                let near = opbook_source::nearest(name, names.filter(|it| it.starts_with('%')));
                if name.len() > 3 {
                    fault.help = near.map(|it| format!("did you mean `{it}`?"));
                }
                return self.report(round, fault, token, false);
            }
            if declared.contains(&token) {
                return self.leave_out(round, token, Blame::Unread(Reason::ValueNotSupplied));
            }
            let hint = || self.hints.get(&token).cloned().flatten();
            round.part.free.push(Free {
                token,
                ty: ty.clone().or_else(hint),
                is_settled: ty.is_some(),
            });
            if !answer.is_exhaustive {
                step = Step::Retry;
            }
        }
        step
    }

    fn fault(&mut self, round: &mut Round, fault: Fault) -> Step {
        let outline = &self.fragment.outline;
        if fault.kind == FaultKind::Limit {
            let token = fault
                .offset
                .and_then(|offset| round.written.token(offset))
                .unwrap_or(TokenId::FIRST);
            let range = outline.span(token);
            self.findings.excess =
                Some(PlacedFault::new(self.fragment, round.written, fault, range));
            return Step::Drop;
        }
        let origin = fault.offset.map(|offset| round.written.origin(offset));
        match origin {
            Some((Origin::Token(token), within)) => {
                let is_after = within >= outline.word(token).len()
                    && !self.fragment.is_alias(token)
                    && !fault.kind.follows_parsing()
                    && round.written.text[fault.offset.unwrap_or(0)..].starts_with([' ', '\n']);
                self.fault_at(round, fault, token, is_after)
            }
            Some((Origin::Free(index), _)) if !fault.kind.follows_parsing() => {
                let free = &mut round.part.free[index];
                if !free.is_settled && free.ty.take().is_some() {
                    return Step::Retry;
                }
                let token = free.token;
                self.leave_out(round, token, Blame::Unread(Reason::ValueNotSupplied))
            }
            Some((Origin::Supplied(id), _)) if fault.kind.follows_parsing() => {
                let reason = Reason::Surroundings(fault.message);
                self.leave_out(round, outline.statements[id].head, Blame::Unverified(reason))
            }
            Some((Origin::Supplied(_) | Origin::Tail, _)) if fault.kind == FaultKind::Syntax => {
                // The last statement read on into our text: either it wanted more, or it only might.
                if !std::mem::replace(&mut round.part.is_open_ended, true) {
                    return Step::Retry;
                }
                match round.written.token_before(fault.offset.unwrap_or(0)) {
                    Some(token) => self.fault_at(round, fault, token, true),
                    None => self.fault_in_frame(round, fault),
                }
            }
            _ => self.fault_in_frame(round, fault),
        }
    }

    /// A fault in what we put around the example, or nowhere in particular.
    fn fault_in_frame(&mut self, round: &mut Round, fault: Fault) -> Step {
        let part = &mut round.part;
        let is_unreadable = !fault.kind.follows_parsing() && fault.kind != FaultKind::Failure;
        if part.frames.len() > 1 && (is_unreadable || part.frame().is_guessed()) {
            part.frames.pop();
            return Step::Retry;
        }
        if fault.kind.follows_parsing() {
            self.leave_unverified(Some(Reason::Surroundings(fault.message)));
            return Step::Settle;
        }
        let reason = match fault.kind {
            FaultKind::Failure => Reason::ToolFailed(fault.message),
            _ => Reason::NotCompleted(fault.message),
        };
        self.findings.unread.push((part.statements[0], reason));
        Step::Drop
    }

    fn fault_at(
        &mut self,
        round: &mut Round,
        fault: Fault,
        token: TokenId,
        is_after: bool,
    ) -> Step {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let id = outline.owners[token];
        let top = round.part.top(fragment, id);
        let position = top.and_then(|top| round.part.statements.binary_search(&top).ok());
        let expected = self.reading.expected.iter().flatten();
        if expected.clone().any(|it| !it.is_empty() && fault.message.contains(it))
            && fault.kind.follows_parsing()
        {
            return self.report(round, fault, token, is_after);
        }
        match (&fault.kind, position) {
            (FaultKind::TypeConflict { .. } | FaultKind::Redefinition, _) => {
                if let Some(step) = self.clash(round, &fault, token) {
                    return step;
                }
            }
            (FaultKind::SymbolRedefinition, Some(position @ 1..)) if top == Some(id) => {
                self.cut(&round.part, &[position]);
                return Step::Drop;
            }
            (FaultKind::Terminator, Some(position))
                if top == Some(id)
                    && outline.statements[id].regions.is_empty()
                    && position + 1 < round.part.statements.len() =>
            {
                self.cut(&round.part, &[position + 1]);
                return Step::Drop;
            }
            // An op that ends in an optional part may have read on into the next statement.
            (FaultKind::Syntax, Some(position))
                if top == Some(id)
                    && token + usize::from(is_after) <= outline.statements[id].head
                    && round.part.statements[..position].iter().any(|&it| {
                        fragment.form(it) == Form::Op && round.part.shows(fragment, it)
                    }) =>
            {
                self.cut(&round.part, &[position]);
                return Step::Drop;
            }
            _ => {}
        }
        let Round { judge, part, written, .. } = &*round;
        let site =
            FaultSite { fragment, part, written, judge: *judge, fault: &fault, token, is_after };
        match site.blame() {
            Blame::Example => self.report(round, fault, token, is_after),
            Blame::Unverified(_)
                if top == Some(id)
                    && fault.is_about(Concern::Place)
                    && fault.kind == FaultKind::Verifier
                    && !fragment.has(id, Kind::Value)
                    && !fragment.is_terminator(id)
                    && !part.is_global(fragment, id) =>
            {
                round.part.hoisted.insert(id);
                Step::Retry
            }
            excuse => self.leave_out(round, token, excuse),
        }
    }

    /// Two mentions of one name disagree. `None` if the example is to answer for it.
    fn clash(&mut self, round: &mut Round, fault: &Fault, token: TokenId) -> Option<Step> {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let unread = || Blame::Unread(Reason::ValueNotSupplied);
        if let (Origin::Free(index), _) = round.written.origin(fault.earlier?) {
            let free = &mut round.part.free[index];
            return match &fault.kind {
                FaultKind::TypeConflict { wanted: Some(wanted) } if !free.is_settled => {
                    (free.ty, free.is_settled) = (Some(wanted.clone()), true);
                    Some(Step::Retry)
                }
                FaultKind::TypeConflict { .. } if free.is_settled => None,
                _ => Some(self.leave_out(round, token, unread())),
            };
        }
        let top = round.part.top(fragment, outline.owners[token])?;
        let &Binding::Result(result) = round.written.bindings.get(&token)? else { return None };
        let definer = outline.owners[result];
        let is_conflict = fault.kind != FaultKind::Redefinition;
        if definer == top || is_conflict && self.means_earlier_result(&round.part, definer, top) {
            return None;
        }
        if is_conflict {
            let name = outline.word(token);
            self.leave_unverified(Some(Reason::TwoTypes(name.into())));
        }
        round.part.detached.insert((top, outline.word(token).to_owned())).then_some(Step::Retry)
    }

    /// Whether a later statement plainly means an earlier one's result, rather than reusing a name.
    fn means_earlier_result(&self, part: &Part, definer: StatementId, user: StatementId) -> bool {
        let outline = &self.fragment.outline;
        let mut names = FxHashSet::default();
        let mut results = part.statements.iter().flat_map(|&id| outline.results(id));
        let reuses_names = results.any(|token| !names.insert(outline.word(token)));
        let mut between = part.statements.iter().filter(|&&id| definer < id && id <= user);
        let is_apart = between.any(|&id| {
            let first = outline.statements[id].tokens.start;
            outline.tokens[first].starts_paragraph && outline.comments_on(id).next().is_some()
        });
        let is_variation = outline.op_name(definer) == outline.op_name(user);
        self.reading.is_program || !(reuses_names || is_apart || is_variation)
    }

    fn report(
        &mut self,
        round: &mut Round,
        mut fault: Fault,
        token: TokenId,
        is_after: bool,
    ) -> Step {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let written = round.written;
        if self.reading.expected.is_none()
            && !self.reading.is_program
            && is_disclaimed(outline, outline.owners[token])
        {
            return self.leave_out(round, token, Blame::Unread(Reason::Disclaimed));
        }
        if fault.kind == FaultKind::UnknownDialect {
            let message = format!("there is no op `{}`", outline.word(token));
            fault = Fault::new(FaultKind::UnknownOp, None, message);
        }
        let statement = &outline.statements[outline.owners[token]];
        let is_next_op = fault.kind == FaultKind::UnknownOp || fault.is_about(Concern::OpName);
        if let Some(op) = outline.op_name(outline.owners[token])
            && is_next_op
            && token + usize::from(is_after) > statement.head
            && !outline.word(token).contains('.')
            && !outline.tokens[token].starts_line
        {
            fault.notes.push(format!(
                "the syntax of `{op}` ends before this, so it was read as the next op"
            ));
        }
        let placed = PlacedFault::new(fragment, written, fault, self.culprit(token, is_after));
        if !placed.fault.is_certain {
            let reason = Reason::without_judgement(&placed.fault);
            self.findings.doubt.get_or_insert(placed);
            return self.leave_out(round, token, Blame::Unread(reason));
        }
        let is_parsed = placed.fault.kind.follows_parsing();
        self.findings.errors.push(placed);
        if self.findings.errors.len() >= self.reading.most_errors {
            return Step::Drop;
        }
        let id = self.removable(&round.part, token);
        // Where a statement's brackets do not pair up, what follows was divided by guesswork.
        let statement = &outline.statements[id];
        if !is_parsed && !outline.is_balanced(statement.tokens.clone()) {
            return Step::Drop;
        }
        self.skip(round, id)
    }

    /// The bytes to underline. MLIR points just past the last token that it could use.
    fn culprit(&self, token: TokenId, is_after: bool) -> Range<usize> {
        let outline = &self.fragment.outline;
        let continues = |next: &TokenId| {
            outline.owners.get(*next).is_some_and(|&owner| {
                !outline.tokens[*next].starts_line || owner == outline.owners[token]
            })
        };
        outline.span(if is_after && continues(&(token + 1)) { token + 1 } else { token })
    }

    /// Goes on without the statement at `token`, so that the others are still checked.
    fn leave_out(&mut self, round: &mut Round, token: TokenId, excuse: Blame) -> Step {
        let fragment = self.fragment;
        let owner = fragment.outline.owners[token];
        let top = round.part.top(fragment, owner).unwrap_or(owner);
        let id = match excuse {
            Blame::Unread(reason) => {
                let id = self.removable(&round.part, token);
                self.findings.unread.push((id, reason));
                id
            }
            Blame::Unverified(reason) => {
                self.leave_unverified(Some(match reason {
                    Reason::Surroundings(message) => {
                        Reason::Surroundings(round.written.restore_names(fragment, &message))
                    }
                    reason => reason,
                }));
                if round.is_exhaustive {
                    return Step::Settle;
                }
                top
            }
            Blame::Example => unreachable!("that is no excuse"),
        };
        self.skip(round, id)
    }

    /// The statement to leave out for a fault at `token`.
    fn removable(&self, part: &Part, token: TokenId) -> StatementId {
        let (fragment, owner) = (self.fragment, self.fragment.outline.owners[token]);
        match (fragment.form(owner), fragment.outline.statements[owner].parent) {
            // Without its label a block would merge into the one before.
            (Form::Label, Some(parent)) => parent.max(part.top(fragment, owner).unwrap_or(owner)),
            _ => owner,
        }
    }

    fn skip(&mut self, round: &mut Round, id: StatementId) -> Step {
        if !round.part.skipped.insert(id) {
            return Step::Drop;
        }
        self.judge_regions_of(id);
        Step::Retry
    }
}
