//! Makes a valid use of an op from its definition.
//!
//! [`build`] writes an instance, taking the likeliest option wherever the definition leaves a choice.
//! If a judge refuses it, [`search`] changes those choices that the complaint seems to be about.
//!
//! This crate is internal to opbook, and changes freely.

mod attributes;
mod build;
mod candidates;
mod changes;
mod choices;
mod complaint;
mod documented;
mod enum_cases;
mod guess;
mod preference;
mod related_ops;
mod search;
mod spell;
mod text;
mod type_rows;
mod typing;
mod variants;
mod words;

use opbook_ir::{Context, ErrorKind, ParseOptions};
use opbook_ods::Op;
use rayon::prelude::*;

use self::build::Builder;
use self::candidates::Candidates;
use self::choices::{Choices, Chooser, OpenDecision};
pub use self::enum_cases::{Claim, RefusedCase};
use self::search::{Attempt, Search};
pub use self::type_rows::{
    Column, Row, RowVerdict, TableVerdicts, TypeTable, Validation, combinations,
};
use opbook_judge::{Fault, FaultKind, Judge, JudgeId, fault};

/// The most instances of one op that the embedded verifier is shown when it is the only judge.
const EMBEDDED_BUDGET: usize = 48;

/// The most instances of one op that are judged for a page or a help, where nobody waits for them.
const SHORT_BUDGET: usize = 16;

/// How many instances the embedded verifier may reject for each one sent to the tool.
const REJECTED_PER_SENT: usize = 3;

/// Makes examples of ops. The same definitions and judges give the same examples.
pub struct Synthesizer<'c> {
    candidates: Candidates<'c>,
    tool: Option<&'c dyn Judge>,
    budget: usize,
}

/// A use of an op that no judge objects to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generated {
    /// A whole module, ending in a line break.
    pub text: String,
    /// Who accepted it.
    pub judge: JudgeId,
    /// If it rests on a guess about C++, the first check that was left unrun.
    pub guess: Option<String>,
}

/// Why an op got no example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NotFound {
    /// The complaint that stood in the way most often, in the judge's words.
    pub obstacle: String,
    /// How many instances were refused.
    pub tries: usize,
}

/// An instance that the embedded verifier lets through.
struct Instance {
    text: String,
    guess: Option<String>,
}

/// A search, and the example that it has found so far.
struct SearchState<'c> {
    search: Search<'c>,
    found: Option<(Choices, Generated)>,
}

impl<'c> Synthesizer<'c> {
    /// The instances of one op that a tool is shown, unless [`Self::with_budget`] says otherwise.
    pub const BUDGET: usize = 300;

    /// With a `tool`, only what it accepts counts, for the dialects that it knows.
    pub fn new(context: &'c Context, tool: Option<&'c dyn Judge>) -> Self {
        Synthesizer { candidates: Candidates::new(context), tool, budget: Self::BUDGET }
    }

    /// Sets how many instances of each op the tool may be shown.
    #[must_use]
    pub fn with_budget(self, budget: usize) -> Self {
        Synthesizer { budget, ..self }
    }

    /// An example for each op, in order. Ask for many at once, so that a tool gets large batches.
    pub fn examples(&self, ops: &[&'c Op]) -> Vec<Result<Generated, NotFound>> {
        let searches =
            ops.iter().map(|op| Search::new(op, Choices::default(), Vec::new())).collect();
        let conclude = |SearchState { search, found }| match found {
            Some((_, generated)) => Ok(generated),
            None => Err(NotFound {
                obstacle: search.obstacle().unwrap_or_default().to_owned(),
                tries: search.tries,
            }),
        };
        let mut states = self.run_searches(searches, self.budget);
        self.improve(&mut states);
        states.into_iter().map(conclude).collect()
    }

    /// For each op, an example that rests on no guess, if a short search finds one.
    pub fn proven_examples(&self, ops: &[&'c Op]) -> Vec<Option<Generated>> {
        let is_provable = |op: &Op| {
            let has_cpp = op.has_cpp_verifier || op.has_cpp_region_verifier;
            self.tool_for(op).is_some()
                || !has_cpp
                || self.candidates.context.has_native_verifier(&op.name)
        };
        let searches = ops
            .iter()
            .filter(|op| is_provable(op))
            .map(|op| Search::new(op, Choices::default(), Vec::new()));
        let mut states = self.run_searches(searches.collect(), self.budget.min(SHORT_BUDGET));
        self.improve(&mut states);
        let mut states = states.into_iter();
        let mut next = || Some(states.next()?.found?.1).filter(|it| it.guess.is_none());
        ops.iter().map(|op| is_provable(op).then(&mut next).flatten()).collect()
    }

    /// `example` as the tool prints it, where only C++ knows the custom syntax. It costs two runs.
    pub fn reprinted(&self, op: &Op, example: Generated) -> Generated {
        let tool = self.tool_for(op).filter(|_| text::has_generic_op(&example.text));
        let reprinted = tool.and_then(|tool| {
            let text = text::with_arguments_of(
                &example.text,
                &text::unwrapped(&tool.transform(&example.text, "").ok()?),
            );
            (text.contains(op.mnemonic()) && tool.judge(&[&text]).first()?.is_accepted())
                .then_some(text)
        });
        Generated { text: reprinted.unwrap_or(example.text), ..example }
    }

    fn tool_for(&self, op: &Op) -> Option<&'c dyn Judge> {
        self.tool.filter(|tool| tool.knows(&op.dialect.name))
    }

    /// Runs all searches in rounds, so that a tool gets batches. No search affects another.
    fn run_searches(&self, searches: Vec<Search<'c>>, budget: usize) -> Vec<SearchState<'c>> {
        // Loading a dialect is parallel itself, and must not start within a worker.
        for search in &searches {
            self.function(search.op);
        }
        let mut states: Vec<SearchState<'c>> =
            searches.into_iter().map(|search| SearchState { search, found: None }).collect();
        states.par_iter_mut().filter(|it| self.tool_for(it.search.op).is_none()).for_each(
            |state| {
                state.found = self
                    .without_tool(&mut state.search, budget.min(EMBEDDED_BUDGET))
                    .map(|(attempt, Instance { text, guess })| {
                        (attempt.choices, Generated { text, judge: JudgeId::Embedded, guess })
                    });
            },
        );
        let Some(tool) = self.tool else { return states };
        let mut open: Vec<&mut SearchState<'c>> =
            states.iter_mut().filter(|it| self.tool_for(it.search.op).is_some()).collect();
        let mut shown = 0;
        while !open.is_empty() && shown < budget {
            // Small rounds follow the complaints closely; large ones start the tool less often.
            let width = (if shown == 0 { 1 } else { 5 + shown / 12 }).min(budget - shown);
            shown += width;
            let propose = |state: &mut &mut SearchState<'c>| -> Vec<(Attempt, Instance)> {
                let tries = EMBEDDED_BUDGET + REJECTED_PER_SENT * budget;
                std::iter::from_fn(|| state.search.next(self, tries)).take(width).collect()
            };
            let batches: Vec<_> = open.par_iter_mut().map(propose).collect();
            let texts: Vec<&str> =
                batches.iter().flatten().map(|(_, it)| it.text.as_str()).collect();
            let mut answers = tool.judge(&texts).into_iter();
            let mut batches = batches.into_iter();
            open.retain_mut(|state| {
                let batch = batches.next().unwrap_or_default();
                let is_spent = batch.is_empty();
                for ((attempt, instance), answer) in batch.into_iter().zip(&mut answers) {
                    if let Some(fault) = answer.faults.first() {
                        state.search.refused(attempt, fault);
                    } else if answer.is_accepted() && state.found.is_none() {
                        let generated =
                            Generated { text: instance.text, judge: tool.id(), guess: None };
                        state.found = Some((attempt.choices, generated));
                    }
                }
                !is_spent && state.found.is_none()
            });
        }
        states
    }

    fn without_tool(&self, search: &mut Search<'c>, budget: usize) -> Option<(Attempt, Instance)> {
        let first = search.next(self, budget)?;
        // A change to a type that native code cannot read may have hidden the fault, not mended it.
        let is_suspect = first.1.guess.is_some()
            && search.tries > 1
            && self.candidates.context.has_native_verifier(&search.op.name);
        let mut later =
            std::iter::from_fn(|| search.next(self, budget)).take(if is_suspect { 8 } else { 0 });
        Some(later.find(|(_, it)| it.guess.is_none()).unwrap_or(first))
    }

    /// The op that holds most examples. Before LLVM 15 it had another name.
    fn function(&self, op: &Op) -> Option<&'c Op> {
        let is_there = self.tool_for(op).map_or(self.release(op) >= 15, |tool| tool.knows("func"));
        is_there.then(|| self.candidates.context.definition(related_ops::FUNCTION)).flatten()
    }

    fn release(&self, op: &Op) -> u32 {
        self.candidates
            .context
            .dialect(&op.dialect.name)
            .and_then(|it| it.release)
            .unwrap_or(u32::MAX)
    }

    /// The instance in generic syntax and, if asked, the decisions that went into it.
    fn build(
        &self,
        op: &'c Op,
        choices: &Choices,
        lists_options: bool,
    ) -> (String, Vec<OpenDecision<'c>>) {
        let mut builder = self.builder(op, choices, lists_options);
        let text = builder.module(op);
        (text, builder.chooser.decisions.unwrap_or_default())
    }

    fn builder<'b>(
        &'b self,
        op: &Op,
        choices: &'b Choices,
        lists_options: bool,
    ) -> Builder<'b, 'c> {
        let has_arith = self.tool_for(op).is_none_or(|tool| tool.knows("arith"));
        let chooser = Chooser::new(choices, lists_options);
        Builder::new(&self.candidates, chooser, self.function(op), has_arith)
    }

    /// Has the embedded verifier look at a module in generic syntax, and makes it presentable.
    fn verify_and_print(
        &self,
        op: &Op,
        generic: String,
        stays_generic: bool,
    ) -> Result<Instance, Box<Fault>> {
        let context = self.candidates.context;
        let has_tool = self.tool_for(op).is_some();
        let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
        let finish =
            |text, guess| Ok(Instance { text: text::for_release(text, self.release(op)), guess });
        let module = match opbook_ir::parse(context, &generic, options) {
            Ok(module) => module,
            Err(error) if has_tool && !error.certain => {
                return finish(generic, Some(error.message));
            }
            Err(error) => return Err(fault(error, false).into()),
        };
        let report = opbook_ir::verify(context, &module);
        let is_doubted = !report.errors.is_empty();
        if let Some(error) = report.errors.into_iter().find(|it| it.certain || !has_tool) {
            return Err(fault(error, true).into());
        }
        // Without a tool, nothing could tell whether a spelling that we made up even parses.
        let is_made_up = |it: &&opbook_ir::Error| {
            let rest = &generic[it.range.start..];
            let line = rest.lines().next().unwrap_or(rest);
            let text = documented::spans(line).first().map_or("", |span| &line[..span.end]);
            matches!(it.kind, ErrorKind::Unreadable | ErrorKind::UnknownName)
                && text.starts_with(['!', '#'])
                && !self.candidates.documented(op).has(text)
        };
        if let Some(unknown) = report.unknowns.iter().filter(|_| !has_tool).find(is_made_up) {
            return Err(fault(unknown.clone(), false).into());
        }
        let has_no_type = |slot: &&opbook_ods::Slot| {
            slot.arity.is_single()
                && slot.constraint.is("DialectType")
                && self.candidates.types(op, &slot.constraint).admitted.is_empty()
        };
        if !has_tool && let Some(slot) = op.operands.iter().chain(&op.results).find(has_no_type) {
            let message = format!("only C++ knows how the type of `{}` is written", slot.name);
            return Err(Fault::new(FaultKind::Unreadable, None, message).into());
        }
        let guess = report.unknowns.into_iter().next().map(|it| it.message);
        if stays_generic || is_doubted {
            return finish(generic, guess);
        }
        let custom = text::custom(context, &module, &generic);
        let reads_back = opbook_ir::parse(context, &custom, options).is_ok();
        finish(if reads_back { custom } else { generic }, guess)
    }
}
