//! Tries steps until an example is `ok`, one statement after another.
//!
//! Within a statement the safe steps come first, the cheapest first. A safe repair stays safe only
//! if no other reading of the same cost works too. The number of tries is bounded, and their order
//! depends on the text alone.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use opbook_judge::Embedded;
use opbook_source::Safety;
use opbook_syntax::{Kind, StatementId};
use rustc_hash::FxHashSet;

use super::{Cost, FAMILIES, OpIndex, Repair, Site, Step};
use crate::complete::{Completion, Findings, Fragment, Reading};
use crate::{Example, Reason};

/// How many texts are judged for one statement, and for one example.
const TRIES_PER_STATEMENT: usize = 32;
const TRIES: usize = 200;

const STEPS_PER_STATEMENT: usize = 10;

/// More safe steps than this to one statement add up to a guess.
const MOST_SAFE_COST: usize = 5 * Cost::Form as usize;

/// What a repair is sought for.
pub(super) struct Search<'s> {
    pub example: &'s Example<'s>,
    /// The op whose documentation holds it.
    pub documented: Option<&'s str>,
    /// What opbook's own engine made of it.
    pub ours: &'s Completion<'s>,
    /// Whether a tool will judge the result, so that C++ which opbook lacks is no obstacle.
    pub has_tool: bool,
    pub ops: &'s OpIndex,
}

/// A text that is still broken, and the way that led to it.
struct State {
    text: String,
    /// What the steps have cost for each statement so far. The last is the one at fault.
    costs: Vec<usize>,
    is_safe: bool,
    /// See [`Step::dropped`].
    dropped: Vec<(String, String)>,
    /// For the statement at fault: the steps taken, whether one is a guess, and how many likelier
    /// steps were passed over.
    steps: usize,
    has_guess: bool,
    detours: usize,
    error: ErrorPlace,
}

#[derive(Clone, PartialEq, Eq)]
struct ErrorPlace {
    /// The first line of the statement.
    line: usize,
    /// The byte that the parser could not go past, or else the end of the statement.
    reached: usize,
    is_stuck: bool,
    is_parsed: bool,
    /// Tells two errors of one statement apart.
    identity: (Option<opbook_ir::SlotId>, Option<opbook_ir::Topic>, usize),
}

/// Later statements first, then safe steps by cost, then guesses by detours, the longest way first.
type Rank = (Reverse<usize>, bool, usize, Reverse<usize>, usize);

#[derive(Default)]
struct Queue {
    steps: BTreeMap<Rank, (Rc<State>, Step, usize)>,
    serial: usize,
}

/// How much of an example a judge gets to see.
#[derive(Clone, Copy)]
struct Sight {
    known_ops: usize,
    /// Elisions, undefined aliases and names of unknown dialects.
    blind_spots: usize,
}

/// False if a statement is unchecked for a reason that no edit elsewhere can remove.
pub(super) fn may_be_mended(fragment: &Fragment, findings: &Findings, has_tool: bool) -> bool {
    let is_lasting = |(id, reason): &(StatementId, Reason)| match reason {
        Reason::Elided => fragment.has(*id, Kind::Ellipsis),
        Reason::Undecided(_) => !has_tool,
        Reason::DialectNotFound(_) | Reason::MadeUpOp(_) | Reason::Disclaimed => true,
        _ => false,
    };
    !findings.errors.is_empty() && !findings.unread.iter().any(is_lasting)
}

impl Search<'_> {
    pub(super) fn run(&self) -> Option<Repair> {
        let reading = Reading {
            is_program: self.ours.reading.is_program,
            most_errors: 1,
            ..Reading::default()
        };
        let original = self.ours.fragment;
        let sight = Sight::of(original);
        let mut queue = Queue::default();
        {
            let findings = Completion::by_embedded(original, &reading).findings;
            let site = Site::new(original, findings.errors.first()?, self.documented, self.ops);
            let (text, error) = (self.example.text.to_owned(), ErrorPlace::of(&site));
            let start = State {
                text,
                costs: vec![0],
                is_safe: true,
                dropped: Vec::new(),
                steps: 0,
                has_guess: false,
                detours: 0,
                error,
            };
            queue.extend(start, &site);
        }

        let mut seen = FxHashSet::from_iter([tokens_of(original)]);
        let mut tries: Vec<usize> = Vec::new();
        // The first text that works, with its costs; and the costs at which C++ hid the answer.
        let mut best: Option<(String, Vec<usize>)> = None;
        let mut undecided: Vec<(usize, usize)> = Vec::new();
        // Once the parser is stuck in a later statement, other ways to get there do not help.
        let mut floor = 0;
        let repair = |text: String, safety| {
            Some(Repair { title: super::title(self.example.text, &text), text, safety })
        };
        while let Some((_, (parent, step, detours))) = queue.steps.pop_first() {
            let level = parent.costs.len() - 1;
            let cost = parent.costs[level] + step.cost as usize;
            match &best {
                Some((_, costs)) if costs.get(level).is_some_and(|&most| cost > most) => continue,
                None if level < floor => break,
                _ => {}
            }
            tries.resize(tries.len().max(level + 1), 0);
            if tries[level] >= TRIES_PER_STATEMENT || tries.iter().sum::<usize>() >= TRIES {
                match best {
                    Some((text, _)) => return repair(text, Safety::Unsafe),
                    None => continue,
                }
            }
            let text = step.apply(&parent.text);
            let fragment = Fragment::new(&text, self.example.context, self.example.dialect);
            if !seen.insert(tokens_of(&fragment)) {
                continue;
            }
            tries[level] += 1;
            let completion = Completion::by_embedded(&fragment, &reading);
            let findings = &completion.findings;
            let is_undecided = |(_, reason): &(_, Reason)| matches!(reason, Reason::Undecided(_));
            if !findings.unread.iter().all(|it| self.has_tool && is_undecided(it)) {
                if findings.unread.iter().all(is_undecided) && findings.doubt.is_none() {
                    undecided.push((level, cost));
                }
                continue;
            }
            let mut costs = parent.costs.clone();
            costs[level] = cost;
            let is_safe = parent.is_safe && step.is_safe() && cost <= MOST_SAFE_COST;
            let dropped = [&parent.dropped[..], &step.dropped].concat();
            let Some(error) = findings.errors.first() else {
                if findings.excess.is_some() || !Sight::of(&fragment).is_as_good_as(sight) {
                    continue;
                }
                match best {
                    Some((first, _)) => return repair(first, Safety::Unsafe),
                    None if is_safe && has_types(&completion, &dropped) => {
                        best = Some((text.clone(), costs))
                    }
                    None => return repair(text.clone(), Safety::Unsafe),
                }
                continue;
            };
            let site = Site::new(&fragment, error, self.documented, self.ops);
            let error = ErrorPlace::of(&site);
            if !error.follows(&parent.error, &step, &text) {
                continue;
            }
            let has_guess = parent.has_guess || !step.is_safe();
            let mut state = State {
                text: text.clone(),
                costs,
                is_safe,
                dropped,
                steps: parent.steps + 1,
                has_guess,
                detours,
                error,
            };
            if state.error.line != parent.error.line {
                state.costs.push(0);
                (state.steps, state.has_guess, state.detours) = (0, false, 0);
                if state.error.is_stuck && state.error.line > parent.error.line {
                    floor = floor.max(level + 1);
                }
            }
            if state.steps < STEPS_PER_STATEMENT {
                queue.extend(state, &site);
            }
        }
        let (text, costs) = best?;
        let has_rival = undecided.iter().any(|&(level, cost)| costs.get(level) >= Some(&cost));
        repair(text, if has_rival { Safety::Unsafe } else { Safety::Safe })
    }
}

impl Queue {
    fn extend(&mut self, state: State, site: &Site) {
        let mut steps = Vec::new();
        if site.statement().head >= site.statement().tokens.end {
            return;
        }
        FAMILIES.iter().for_each(|propose| propose(site, &mut steps));
        steps.retain(|step| !step.edits.is_empty());
        steps.sort_by_key(|step| step.cost);
        let state = Rc::new(state);
        let first_guess = steps.partition_point(Step::is_safe);
        for (position, step) in steps.into_iter().enumerate() {
            let level = state.costs.len() - 1;
            let is_guess = state.has_guess || !step.is_safe();
            let detours = state.detours + position.saturating_sub(first_guess);
            let order = if is_guess { detours } else { state.costs[level] + step.cost as usize };
            self.serial += 1;
            let rank = (Reverse(level), is_guess, order, Reverse(state.steps), self.serial);
            self.steps.insert(rank, (Rc::clone(&state), step, detours));
        }
    }
}

impl ErrorPlace {
    fn of(site: &Site) -> ErrorPlace {
        let start = site.outline.tokens[site.statement().tokens.start].start;
        let (details, is_stuck) = (site.details(), site.is_stuck());
        ErrorPlace {
            line: site.outline.text[..start].matches('\n').count(),
            reached: if is_stuck { site.at } else { site.statement_end() },
            is_stuck,
            is_parsed: site.kind().follows_parsing(),
            identity: (details.slot, details.topic, site.error.range.start.saturating_sub(start)),
        }
    }

    /// Whether `step`, which gave `text`, has got past the error `earlier`.
    fn follows(&self, earlier: &ErrorPlace, step: &Step, text: &str) -> bool {
        if !earlier.is_stuck {
            let is_worse = earlier.is_parsed && !self.is_parsed && self.line <= earlier.line;
            return !is_worse && (self.line, self.identity) != (earlier.line, earlier.identity);
        }
        if self.is_parsed || !self.is_stuck && self.line == earlier.line {
            return true;
        }
        let edge = step.shift(earlier.reached);
        let edge = text.len() - text[edge..].trim_start().len();
        // To be stuck at the next token shows that what was added was read, but not that a removal helped.
        let adds = step
            .edits
            .iter()
            .any(|(range, new)| !new.trim().is_empty() && range.start <= earlier.reached);
        self.reached > edge || self.reached == edge && adds
    }
}

impl Sight {
    fn of(fragment: &Fragment) -> Sight {
        let outline = &fragment.outline;
        let is_blind_spot = |&token: &_| {
            outline.kind(token) == Some(Kind::Ellipsis)
                || fragment.is_alias(token) && !fragment.aliases.contains_key(&token)
                || fragment.dialect_at(token).is_some_and(|it| fragment.model(it).is_none())
        };
        Sight {
            known_ops: outline
                .statements
                .ids()
                .filter(|&id| fragment.definition(id).is_some())
                .count(),
            blind_spots: outline.tokens.ids().filter(is_blind_spot).count(),
        }
    }

    fn is_as_good_as(self, original: Sight) -> bool {
        self.known_ops >= original.known_ops && self.blind_spots <= original.blind_spots
    }
}

/// Whether each of the types is that of an operand or a result of its op.
fn has_types(completion: &Completion, types: &[(String, String)]) -> bool {
    let context = completion.fragment.context;
    types.iter().all(|(name, ty)| {
        let Ok(ty) = opbook_ir::parse_type(context, ty) else { return false };
        let mut modules =
            completion.modules().filter_map(|text| Embedded(context).parse(&text).ok());
        modules.any(|module| {
            let ir = &module.ir;
            let ops = ir.walk(module.root).into_iter().filter(|&op| *ir[op].name == **name);
            ops.flat_map(|op| ir[op].operands.iter().chain(&ir[op].results))
                .any(|&value| *ir.ty(value) == ty)
        })
    })
}

/// The same for two texts that differ only in blanks.
fn tokens_of(fragment: &Fragment) -> String {
    let outline = &fragment.outline;
    outline.tokens.ids().flat_map(|token| [outline.word(token), " "]).collect()
}
