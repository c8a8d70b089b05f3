//! A best-first search for an instance that the judges accept.
//!
//! A verifier stops at its first complaint. So a change that brings a new complaint has probably
//! met an old one, and the search goes on from there before it tries anything else.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use opbook_judge::{Fault, FaultKind};
use opbook_ods::Op;
use rustc_hash::FxHashSet;

use super::changes::changes;
use super::choices::{Aspect, Choices, Decision, OpSite, Part, Pick};
use super::complaint::{Complaint, identity};
use super::{Instance, Synthesizer};

/// How many changes of one refused instance are queued.
const MOST_CHANGES: usize = 120;

/// After so many crashes of the tool on one op, the search gives the op up.
const MOST_CRASHES: usize = 4;

pub(crate) struct Search<'c> {
    pub op: &'c Op,
    /// The decisions that the search must leave alone.
    fixed: Vec<Decision>,
    /// The cost, and an index into `steps`, which breaks ties in a fixed way.
    queue: BinaryHeap<Reverse<(i32, usize)>>,
    steps: Vec<Option<Step>>,
    queued: FxHashSet<Choices>,
    built: FxHashSet<String>,
    complaints: Vec<Tally>,
    /// How many changes made no new instance.
    repeats: usize,
    crashes: usize,
    pub tries: usize,
}

/// Messages that differ only in their types and numbers, and how often one of them came.
struct Tally {
    identity: String,
    first: Fault,
    count: usize,
    is_by_tool: bool,
}

enum Step {
    Try(Attempt),
    /// Queue the changes of an instance that drew this complaint.
    Vary {
        attempt: Attempt,
        fault: Box<Fault>,
        is_by_tool: bool,
    },
}

/// An instance to try, and how the search came to it.
#[derive(Clone, Default)]
pub(crate) struct Attempt {
    pub choices: Choices,
    /// The cost of the instance that it is a change of, and of that change.
    costs: (i32, i32),
    /// Whether that instance got as far as the tool.
    was_judged: bool,
}

impl<'c> Search<'c> {
    pub(crate) fn new(op: &'c Op, start: Choices, fixed: Vec<Decision>) -> Self {
        Search::among(op, vec![start], fixed)
    }

    /// Tries all of `starts`, in order, before any change of one.
    pub(crate) fn among(op: &'c Op, starts: Vec<Choices>, fixed: Vec<Decision>) -> Self {
        let (queue, steps, queued, built, complaints) = Default::default();
        let mut search = Search {
            op,
            fixed,
            queue,
            steps,
            queued,
            built,
            complaints,
            repeats: 0,
            crashes: 0,
            tries: 0,
        };
        for choices in starts {
            search.push(i32::MIN, Step::Try(Attempt { choices, ..Attempt::default() }));
        }
        search
    }

    /// The next instance against which the embedded verifier has nothing, within `budget` tries in all.
    pub(crate) fn next(
        &mut self,
        synthesizer: &Synthesizer<'c>,
        budget: usize,
    ) -> Option<(Attempt, Instance)> {
        while self.tries < budget && self.repeats < budget && self.crashes < MOST_CRASHES {
            let Reverse((cost, index)) = self.queue.pop()?;
            match self.steps[index].take()? {
                Step::Vary { attempt, fault, is_by_tool } => {
                    let complaint = match is_by_tool {
                        true => Complaint::of_tool(&synthesizer.candidates, self.op, &fault),
                        false => Complaint::of_embedded(&synthesizer.candidates, &fault),
                    };
                    self.vary(synthesizer, cost, &attempt, &complaint);
                }
                Step::Try(attempt) => {
                    let (text, _) = synthesizer.build(self.op, &attempt.choices, false);
                    let is_generic = attempt.choices.get(self.syntax()).is_some();
                    if !self.built.insert(format!("{is_generic}{text}")) {
                        self.repeats += 1;
                        continue;
                    }
                    self.tries += 1;
                    match synthesizer.verify_and_print(self.op, text, is_generic) {
                        Ok(instance) => return Some((attempt, instance)),
                        Err(fault) => {
                            self.note(attempt, &fault, false);
                            // The likeliest types cannot be written. Others would be wild guesses.
                            if fault.kind == FaultKind::Unreadable && self.tries == 1 {
                                self.queue.clear();
                            }
                        }
                    }
                }
            }
        }
        None
    }

    /// Records that the tool refused an instance, and queues what could mend it.
    pub(crate) fn refused(&mut self, mut attempt: Attempt, fault: &Fault) {
        self.crashes += usize::from(fault.kind == FaultKind::Failure);
        let is_misread = !fault.kind.follows_parsing() && fault.kind != FaultKind::Failure;
        if is_misread && attempt.choices.get(self.syntax()).is_none() {
            // Custom syntax cannot always say what was built.
            let choices = attempt.choices.with(self.syntax(), Pick::Nth(1));
            let is_new = self.complaints.iter().all(|it| it.identity != identity(fault));
            self.push(
                attempt.costs.0 + if is_new { 4 } else { 14 },
                Step::Try(Attempt { choices, ..attempt.clone() }),
            );
        }
        attempt.was_judged = true;
        self.note(attempt, fault, true);
    }

    /// The most frequent complaint. The tool's come before the embedded verifier's, and those about
    /// the op itself before those about a parent or another helper op.
    pub(crate) fn obstacle(&self) -> Option<&str> {
        let is_own = |it: &Tally| it.first.details.op.as_ref().is_none_or(|op| *op == self.op.name);
        let worst =
            self.complaints.iter().rev().max_by_key(|it| (it.is_by_tool, is_own(it), it.count));
        worst.map(|it| it.first.message.as_str())
    }

    fn syntax(&self) -> Decision {
        OpSite::subject(self.op).decision(Part::Whole, Aspect::Syntax)
    }

    fn note(&mut self, attempt: Attempt, fault: &Fault, is_by_tool: bool) {
        let identity = identity(fault);
        let (base, change) = attempt.costs;
        let known = self.complaints.iter_mut().find(|it| it.identity == identity);
        let cost = match known {
            Some(Tally { first, count, .. }) => {
                *count += 1;
                base + change + if first.message == fault.message { 6 } else { 4 }
            }
            None => {
                self.complaints.push(Tally {
                    identity,
                    first: fault.clone(),
                    count: 1,
                    is_by_tool,
                });
                let is_setback = attempt.was_judged && !is_by_tool;
                if is_setback { base + change + 2 } else { base + change / 2 - 3 }
            }
        };
        self.push(cost, Step::Vary { attempt, fault: fault.clone().into(), is_by_tool });
    }

    fn vary(
        &mut self,
        synthesizer: &Synthesizer<'c>,
        base: i32,
        from: &Attempt,
        complaint: &Complaint,
    ) {
        let (_, decisions) = synthesizer.build(self.op, &from.choices, true);
        let mut all = changes(&decisions, complaint);
        all.retain(|it| {
            !self.fixed.contains(&it.decision)
                && *from.choices.get(it.decision).unwrap_or(&Pick::Nth(0)) != it.pick
        });
        for change in all.into_iter().take(MOST_CHANGES) {
            let choices = from.choices.with(change.decision, change.pick);
            if self.queued.insert(choices.clone()) {
                let cost = change.cost.max(0);
                self.push(
                    base + cost,
                    Step::Try(Attempt {
                        choices,
                        costs: (base, cost),
                        was_judged: from.was_judged,
                    }),
                );
            }
        }
    }

    fn push(&mut self, cost: i32, step: Step) {
        self.queue.push(Reverse((cost, self.steps.len())));
        self.steps.push(Some(step));
    }
}
