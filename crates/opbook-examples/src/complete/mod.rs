//! Turns a fragment into complete modules, with the help of a judge.
//!
//! What can be seen from the text and the definitions is supplied at once: parents, blocks,
//! aliases, distinct names. The rest is learnt from the judge's objections, a round at a time: the
//! free values and their types, and the statements that it cannot read. So a tool completes ops
//! that only it can parse, and both judges go through the same steps.

mod blame;
mod fragment;
mod frame;
mod lexical;
mod part;
mod respond;
mod stand_in;
mod typography;
mod write;

use std::ops::Range;

use crate::Reason;
pub(crate) use fragment::Fragment;
pub(crate) use frame::FUNCTION;
use opbook_judge::{Answer, Fault, FaultKind, Judge};
use opbook_judge::{Embedded, FunctionOp};
use opbook_syntax::TokenId;
use opbook_syntax::{Form, Kind, List, Region, StatementId};
use part::{Free, Part};
use rustc_hash::FxHashMap;
pub(crate) use typography::foreign_character;
pub(crate) use write::{Returned, Written};

/// A fault that the example itself is to blame for.
#[derive(Clone, Debug)]
pub(crate) struct PlacedFault {
    pub fault: Fault,
    /// Bytes of the example.
    pub range: Range<usize>,
    pub earlier: Option<Range<usize>>,
    /// The byte of the example that opbook's parser could not go past.
    pub found: Option<usize>,
}

/// Nobody reads more errors than this in one example.
const MOST_ERRORS: usize = 20;

/// How an example is to be read.
#[derive(Clone)]
pub(crate) struct Reading {
    /// Its statements form one program, so that a free name means one value throughout.
    pub is_program: bool,
    /// It is meant to be rejected, perhaps with one of these messages.
    pub expected: Option<Vec<String>>,
    /// Completion stops once it has found this many.
    pub most_errors: usize,
    /// Whether to fill in [`Findings::rounds`].
    pub keeps_rounds: bool,
}

impl Default for Reading {
    fn default() -> Reading {
        Reading { is_program: false, expected: None, most_errors: MOST_ERRORS, keeps_rounds: false }
    }
}

/// What a judge has made of an example so far.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    /// At most one for each statement, in the order of the text.
    pub errors: Vec<PlacedFault>,
    /// What would be an error, were the judge certain of it.
    pub doubt: Option<PlacedFault>,
    pub warnings: Vec<PlacedFault>,
    /// The statements that were not read, each with the reason.
    pub unread: Vec<(StatementId, Reason)>,
    /// Where it goes past a limit. It is then kept from a tool too, which has none.
    pub excess: Option<PlacedFault>,
    /// What became of the judge, if it crashed or hung on some of it.
    pub failure: Option<String>,
    /// Whether the judge answered at all.
    pub has_answer: bool,
    /// Each module that the judge was shown, with its answer.
    pub rounds: Vec<String>,
    /// The first check that was left unrun.
    pub unverified: Option<Reason>,
    /// The types of the free values, by the token of a use.
    pub free: FxHashMap<TokenId, Option<String>>,
}

/// The most that a judge has confirmed of a statement.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Progress {
    Nothing,
    Parsed,
    Verified,
}

/// One example on its way through the rounds with one judge.
pub(crate) struct Completion<'c> {
    pub fragment: &'c Fragment<'c>,
    pub reading: &'c Reading,
    function: Option<FunctionOp>,
    hints: FxHashMap<TokenId, Option<String>>,
    pending: Vec<(Part, Written)>,
    accepted: Vec<Part>,
    /// How far the judge got with each statement.
    progress: List<StatementId, Progress>,
    pub findings: Findings,
}

impl<'c> Completion<'c> {
    /// `earlier` is what another judge has found. Its free values spare this one some rounds.
    pub(crate) fn new(
        fragment: &'c Fragment<'c>,
        reading: &'c Reading,
        judge: &dyn Judge,
        earlier: Option<&Findings>,
    ) -> Self {
        let outline = &fragment.outline;
        let hints = earlier.map(|findings| findings.free.clone()).unwrap_or_default();
        let mut completion = Completion {
            fragment,
            reading,
            function: judge.function(),
            hints,
            pending: Vec::new(),
            accepted: Vec::new(),
            progress: vec![Progress::Nothing; outline.statements.len()].into(),
            findings: Findings::default(),
        };
        // What that judge could not read may define the values that it found free.
        let are_free = earlier.is_some_and(|findings| findings.unread.is_empty());
        if outline.is_grammar() || earlier.is_some_and(|findings| findings.excess.is_some()) {
            return completion;
        }
        for mut part in Part::divide(fragment, &outline.top, completion.function) {
            let tokens =
                part.statements.iter().flat_map(|&id| outline.statements[id].tokens.clone());
            let free = |token| {
                Some(Free { token, ty: completion.hints.get(&token)?.clone(), is_settled: false })
            };
            if are_free {
                part.free = tokens.filter_map(free).collect();
            }
            completion.submit(part);
        }
        for id in fragment.outline.statements.ids() {
            if fragment.form(id) == Form::Declaration && fragment.declared_types(id).is_none() {
                completion.judge_regions_of(id);
            }
        }
        completion
    }

    /// Takes one fragment to its end with opbook's own engine.
    pub(crate) fn by_embedded(fragment: &'c Fragment<'c>, reading: &'c Reading) -> Self {
        let judge = Embedded(fragment.context);
        let mut completion = Completion::new(fragment, reading, &judge, None);
        Completion::finish(std::slice::from_mut(&mut completion), &judge, &|_| ());
        completion.inspect_tokens();
        completion
    }

    pub(crate) fn progress(&self, id: StatementId) -> Progress {
        self.progress[id]
    }

    /// Takes every one of `completions` to its end, with one batch for the judge in each round.
    pub(crate) fn finish(
        completions: &mut [Completion],
        judge: &dyn Judge,
        on_round: &dyn Fn(usize),
    ) {
        loop {
            let pending = completions.iter().flat_map(|it| &it.pending);
            let modules: Vec<&str> = pending.map(|(_, written)| &*written.text).collect();
            if modules.is_empty() {
                break;
            }
            let mut answers = judge.judge(&modules).into_iter();
            for completion in completions.iter_mut() {
                completion.absorb(judge, &mut answers);
            }
            on_round(completions.iter().filter(|it| it.pending.is_empty()).count());
        }
        // A run keeps all its completions, and most of these lists have one item at most.
        for Completion { pending, accepted, findings, .. } in completions {
            *pending = Vec::new();
            accepted.shrink_to_fit();
            findings.errors.shrink_to_fit();
        }
    }

    /// The example as one module, if the judge accepted all of it in one.
    pub(crate) fn program(&self, returned: &Returned) -> Option<Written> {
        let [part] = &self.accepted[..] else { return None };
        let is_whole = part.skipped.is_empty() && part.statements == self.fragment.outline.top;
        is_whole.then(|| Written::new(self.fragment, part, self.reading.is_program, returned))
    }

    /// The modules that the judge accepted.
    pub(crate) fn modules(&self) -> impl Iterator<Item = String> {
        let write = |part| {
            Written::new(self.fragment, part, self.reading.is_program, &Returned::default()).text
        };
        self.accepted.iter().map(write)
    }

    /// The ops that [`Completion::program`] has in its function, in order.
    pub(crate) fn body(&self) -> Vec<StatementId> {
        let fragment = self.fragment;
        let body = |part: &'_ Part| {
            let is_op =
                |&id: &StatementId| matches!(fragment.form(id), Form::Op | Form::Declaration);
            let shown =
                |&id: &StatementId| part.shows(fragment, id) && !part.is_global(fragment, id);
            part.statements.iter().copied().filter(is_op).filter(shown).collect()
        };
        self.accepted.first().map(body).unwrap_or_default()
    }

    fn absorb(&mut self, judge: &dyn Judge, answers: &mut impl Iterator<Item = Answer>) {
        for ((part, written), answer) in std::mem::take(&mut self.pending).into_iter().zip(answers)
        {
            if self.reading.keeps_rounds {
                self.findings.rounds.push(describe_round(judge, &written, &answer));
            }
            self.respond(judge, part, &written, answer);
        }
        self.findings.errors.sort_by_key(|placed| placed.range.start);
        self.findings.errors.dedup_by_key(|placed| placed.range.start);
        if self.findings.errors.len() >= self.reading.most_errors {
            self.findings.errors.truncate(self.reading.most_errors);
            self.pending.clear();
        } else if self.findings.excess.is_some() {
            self.pending.clear();
        }
    }

    fn submit(&mut self, part: Part) {
        let fragment = self.fragment;
        if part.statements.iter().any(|&id| part.shows(fragment, id)) {
            let written =
                Written::new(fragment, &part, self.reading.is_program, &Returned::default());
            self.pending.push((part, written));
        }
    }

    /// Has the statements in the regions of `id` judged without it.
    fn judge_regions_of(&mut self, id: StatementId) {
        let fragment = self.fragment;
        if fragment.definition(id).is_some_and(|op| op.regions.is_empty()) {
            return;
        }
        let outline = &fragment.outline;
        // Braces without a value in them may be anything, such as the `{ arith.addf }` of Linalg.
        let has_values = |region: &&Region| {
            let end = region.close.unwrap_or(outline.tokens.end());
            region
                .open
                .to(end)
                .any(|it| matches!(outline.tokens[it].kind, Kind::Value | Kind::Symbol))
        };
        for region in outline.statements[id].regions.iter().filter(has_values) {
            for part in Part::divide(fragment, &region.statements, self.function) {
                self.submit(part);
            }
        }
    }
}

impl PlacedFault {
    /// A fault that a judge found in `written`, at these bytes of the example.
    pub(crate) fn new(
        fragment: &Fragment,
        written: &Written,
        mut fault: Fault,
        range: Range<usize>,
    ) -> PlacedFault {
        let outline = &fragment.outline;
        fault.message = written.restore_names(fragment, &fault.message);
        let earlier = fault.earlier.and_then(|offset| written.token(offset));
        let earlier = earlier.map(|token| outline.span(token));
        let rest = outline.text[range.end..].trim_ascii_start();
        let near = [range.start, outline.text.len() - rest.len()];
        match near.into_iter().find_map(|at| Some((at, foreign_character(&outline.text[at..])?))) {
            Some((at, odd)) if !fault.kind.follows_parsing() => PlacedFault {
                fault: Fault::new(FaultKind::Syntax, None, odd.to_string()),
                found: Some(at),
                range: at..outline.text.ceil_char_boundary(at + 1),
                earlier: None,
            },
            _ => {
                let found = fault
                    .details
                    .found
                    .as_ref()
                    .map(|it| written.example_offset(fragment, it.start));
                PlacedFault { fault, range, earlier, found }
            }
        }
    }
}

fn describe_round(judge: &dyn Judge, written: &Written, answer: &Answer) -> String {
    let word_at = |offset: usize| {
        let rest = written.text.get(offset..).unwrap_or_default();
        rest.split([' ', '\n', ',', ')', ']']).next().unwrap_or_default()
    };
    let free = answer.free_values.iter().map(|(offset, ty)| match ty {
        Some(ty) => format!("`{}` is a free value of type `{ty}`", word_at(*offset)),
        None => format!("`{}` is a free value", word_at(*offset)),
    });
    let faults = answer.faults.iter().map(|fault| fault.message.clone());
    let accepted = answer.faults.is_empty().then(|| "no fault".to_owned());
    let said = free.chain(faults).chain(accepted).map(|it| format!("{}: {it}", judge.name()));
    let shown = written.text.lines().filter(|line| !line.trim().is_empty());
    shown.map(|line| format!("| {}", line.trim_start())).chain(said).collect::<Vec<_>>().join("\n")
}
