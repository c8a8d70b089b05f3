//! Finds a small input that a pass changes, and the ops that the pass rewrites.

use std::collections::BTreeMap;

use opbook_judge::Tool;
use opbook_syntax::lit::Step;
use opbook_syntax::{Form, Kind, StatementId, Tokens, without_module};
use rayon::prelude::*;

use crate::cut::{Cut, Extent};
use crate::module::{MODULE, Module};
use crate::print::Comments;
use crate::rank;
use crate::suite::{File, Place, Suite};

/// An input with more tokens is too long to read beside its output.
const MOST_TOKENS: usize = 2500;

/// An output with more lines is not shown.
const MOST_OUTPUT_LINES: usize = 250;

/// How many inputs of one pass are cut: for a tool to run, and to choose from without one.
const MOST_RUN: usize = 40;
const MOST_CUT: usize = 6;

/// How many different pipelines are tried for one pass, and how many once it has an example.
const MOST_PIPELINES: usize = 6;
const ENOUGH_PIPELINES: usize = 2;

/// Words in a function's name which say that the pass is to leave it alone.
const NEGATIVE_WORDS: [&str; 18] = [
    "already",
    "cannot",
    "cant",
    "dont",
    "empty",
    "fail",
    "ignore",
    "ignored",
    "invalid",
    "negative",
    "no",
    "non",
    "noop",
    "not",
    "skip",
    "unchanged",
    "unsupported",
    "untouched",
];

/// What a pass's tests show of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PassFindings {
    pub example: Option<PassExample>,
    /// Sorted by op. There are none without a tool.
    pub rewrites: Vec<Rewrite>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PassExample {
    /// With an output, as the tool prints it, so that the two differ only by what the pass did.
    pub input: String,
    pub pipeline: String,
    pub output: Option<String>,
    pub place: Place,
}

/// An op that was in a pass's input, and not in its output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewrite {
    pub op: String,
    /// The ops that took its place. Empty if other ops went too in every test.
    pub into: Vec<String>,
}

/// A function of a test, or a whole part of it, with the steps up to the pass.
struct Input<'s, 't> {
    file: &'s File<'t>,
    module: &'s Module<'t>,
    function: Option<StatementId>,
    steps: &'s [Step],
    cost: usize,
    text: String,
}

impl<'t> Suite<'t> {
    /// For each of `passes`. The tool runs each pass with the options that its tests give it.
    pub fn passes(&self, passes: &[&str], tool: Option<&Tool>) -> Vec<PassFindings> {
        let of_pass = |pass: &&str| match tool {
            Some(tool) => {
                let inputs = self.inputs(pass, MOST_RUN);
                self.run(&inputs, tool).unwrap_or_else(|| unrun(&inputs))
            }
            None => unrun(&self.inputs(pass, MOST_CUT)),
        };
        passes.par_iter().map(of_pass).collect()
    }

    /// The `count` most promising inputs, the best first.
    fn inputs<'s>(&'s self, pass: &str, count: usize) -> Vec<Input<'s, 't>> {
        let mut inputs = Vec::new();
        for file in &self.files {
            let up_to_pass = file.test.runs.iter().filter_map(|run| {
                Some(&run.steps[..=run.steps.iter().position(|step| step.pass == pass)?])
            });
            let Some(steps) = up_to_pass.min_by_key(|steps| steps.len()) else { continue };
            // A test's first cases tend to be the plain ones, and the later ones its corners.
            let mut position = 0;
            for module in file.modules(self.context) {
                for function in units(module) {
                    let Some(cost) = cost_of_unit(module, function) else { continue };
                    let cost = cost + 60 * (steps.len() - 1).min(3) + 6 * position.min(8);
                    inputs.push(Input { file, module, function, steps, cost, text: String::new() });
                    position += 1;
                }
            }
        }
        inputs.sort_by_key(|it| it.cost + it.estimate());
        inputs.truncate(count);
        for input in &mut inputs {
            let cut = match input.function {
                Some(id) => Cut::new(input.module, id, Extent::WithCallees),
                None => Some(Cut::everything(input.module)),
            };
            input.text = cut.map(|it| it.text(Comments::None)).unwrap_or_default();
            input.cost += rank::of_text(&input.text);
        }
        inputs.sort_by_key(|it| it.cost);
        inputs
    }

    /// `None` if the tool could run none of the inputs.
    fn run(&self, inputs: &[Input], tool: &Tool) -> Option<PassFindings> {
        let mut pipelines: Vec<&[Step]> = Vec::new();
        for input in inputs {
            if !pipelines.contains(&input.steps) {
                pipelines.push(input.steps);
            }
        }
        let mut best: Option<(usize, PassExample)> = None;
        let mut rewrites = BTreeMap::new();
        let mut has_run = false;
        for (tried, steps) in pipelines.into_iter().take(MOST_PIPELINES).enumerate() {
            if best.is_some() && tried >= ENOUGH_PIPELINES {
                break;
            }
            let (earlier, own) = steps.split_at(steps.len() - 1);
            let group: Vec<&Input> = inputs.iter().filter(|it| it.steps == steps).collect();
            let texts: Vec<&str> = group.iter().map(|it| &*it.text).collect();
            let printed = tool.transform_each(&texts, &Step::pipeline(earlier));
            let befores: Vec<(&Input, String)> =
                group.into_iter().zip(printed).filter_map(|(it, text)| Some((it, text?))).collect();
            let texts: Vec<&str> = befores.iter().map(|(_, text)| &**text).collect();
            let pipeline = Step::pipeline(own);
            for ((input, before), after) in
                befores.iter().zip(tool.transform_each(&texts, &pipeline))
            {
                let Some(after) = after else { continue };
                has_run = true;
                if after.trim() == before.trim() {
                    continue;
                }
                self.note_rewrites(before, &after, &mut rewrites);
                let is_erased = after.lines().count() * 3 < before.lines().count() + 4;
                let cost = input.cost + rank::of_text(&after) / 2 + if is_erased { 60 } else { 0 };
                let is_better = best.as_ref().is_none_or(|(least, _)| cost < *least);
                if is_better && after.lines().count() <= MOST_OUTPUT_LINES {
                    let (before, after) = match (without_module(before), without_module(&after)) {
                        (Some(before), Some(after)) => (before, after),
                        _ => (before.clone(), after),
                    };
                    let (pipeline, place) = (pipeline.clone(), input.place());
                    best = Some((
                        cost,
                        PassExample { input: before, pipeline, output: Some(after), place },
                    ));
                }
            }
        }
        let rewrites = rewrites.into_iter().map(|(op, into)| Rewrite { op, into }).collect();
        has_run.then(|| PassFindings { example: best.map(|(_, it)| it), rewrites })
    }

    /// Adds the ops that `before` has and `after` lacks, each with the fewest ops seen in its place.
    fn note_rewrites(&self, before: &str, after: &str, all: &mut BTreeMap<String, Vec<String>>) {
        let (before, after) = (self.op_counts(before), self.op_counts(after));
        let gone: Vec<&String> = before.keys().filter(|op| !after.contains_key(*op)).collect();
        let is_new =
            |(op, count): &(&String, &usize)| before.get(*op).is_none_or(|old| old < count);
        let new: Vec<String> = after.iter().filter(is_new).map(|(op, _)| op.clone()).collect();
        // An op that went without a trace may only have been dead.
        if new.is_empty() {
            return;
        }
        for &op in &gone {
            let into = all.entry(op.clone()).or_default();
            if gone.len() == 1 && (into.is_empty() || new.len() < into.len()) {
                into.clone_from(&new);
            }
        }
    }

    /// Without the ops that come and go along with others: constants, casts and terminators.
    fn op_counts(&self, text: &str) -> BTreeMap<String, usize> {
        let module = Module::new(self.context, text, 1);
        let mut counts = BTreeMap::new();
        for id in module.ids() {
            let is_incidental = module.has_trait(id, "ConstantLike") || module.is_terminator(id);
            if let Some(name) =
                module.name(id).filter(|it| !is_incidental && !it.starts_with("builtin."))
            {
                *counts.entry(name.into_owned()).or_default() += 1;
            }
        }
        counts
    }
}

impl Input<'_, '_> {
    fn tokens(&self) -> Tokens {
        let outline = &self.module.outline;
        self.function.map_or(outline.tokens.ids(), |id| outline.statements[id].tokens.clone())
    }

    fn estimate(&self) -> usize {
        12 * self.tokens().filter(|&it| self.module.outline.tokens[it].starts_line).count()
    }

    fn place(&self) -> Place {
        self.file.place(self.module, self.tokens().start)
    }
}

fn unrun(inputs: &[Input]) -> PassFindings {
    let example = inputs.first().map(|input| PassExample {
        input: input.text.clone(),
        pipeline: Step::pipeline(input.steps),
        output: None,
        place: input.place(),
    });
    PassFindings { example, rewrites: Vec::new() }
}

/// What could be an input by itself: each op with a body at the top or in a symbol table there,
/// and, as `None`, the whole module if it has more.
fn units(module: &Module) -> Vec<Option<StatementId>> {
    let outline = &module.outline;
    let has_body = |&id: &StatementId| !outline.statements[id].regions.is_empty();
    let is_op = |&id: &StatementId| outline.statements[id].form == Form::Op;
    let top: Vec<StatementId> = outline.top.iter().copied().filter(is_op).collect();
    let mut units = Vec::new();
    for id in top.iter().copied().filter(has_body) {
        units.push(Some(id));
        if module.is_named(id, MODULE) || module.has_trait(id, "SymbolTable") {
            let children: Vec<_> = module.children(id).filter(has_body).collect();
            if children.len() > 1 || module.is_named(id, MODULE) {
                units.extend(children.into_iter().map(Some));
            }
        }
    }
    if top.len() > 1 || units.is_empty() && !top.is_empty() {
        units.push(None);
    }
    units
}

/// How unlikely it is that the unit shows the pass at work. `None` if it is too long.
fn cost_of_unit(module: &Module, unit: Option<StatementId>) -> Option<usize> {
    let outline = &module.outline;
    let tokens = unit.map_or(outline.tokens.ids(), |id| outline.statements[id].tokens.clone());
    if tokens.len() > MOST_TOKENS {
        return None;
    }
    let mut cost = 0;
    let ids: Vec<StatementId> =
        unit.map_or_else(|| module.ids().collect(), |id| outline.subtree(id).collect());
    let does_work = |&id: &StatementId| {
        let statement = &outline.statements[id];
        statement.form == Form::Op && statement.regions.is_empty() && !module.is_terminator(id)
    };
    if !ids.iter().any(does_work) {
        cost += 90;
    }
    if unit.and_then(|id| module.parent(id)).is_some_and(|it| !module.is_named(it, MODULE)) {
        cost += 20;
    }
    let name = tokens.clone().find(|&it| outline.kind(it) == Some(Kind::Symbol));
    if name.is_some_and(|it| is_negative(outline.word(it))) {
        cost += 150;
    }

    // FileCheck's lines, above the unit and in it, say what the output has that the input lacks.
    let start = tokens.start.previous().map_or(0, |it| outline.tokens[it].end);
    let written: rustc_hash::FxHashSet<&str> =
        tokens.clone().map(|it| outline.word(it).trim_matches('"')).collect();
    let expects_change = |comment: &str| {
        let Some((directive, pattern)) = comment.split_once(':') else { return false };
        let is_part = |c: char| c.is_ascii_alphanumeric() || "_.!#".contains(c);
        let is_name = |word: &&str| {
            word.starts_with(char::is_lowercase) && word.trim_end_matches('.').contains('.')
        };
        let mut names = pattern.split(|c| !is_part(c)).filter(is_name);
        !directive.ends_with("RUN")
            && names.any(|name| written.contains(name) == directive.ends_with("-NOT"))
    };
    let comments = outline.comments_in(start..outline.bytes(tokens).end);
    if !comments.filter(|it| opbook_syntax::lit::is_directive(it)).any(expects_change) {
        cost += 50;
    }
    Some(cost)
}

/// Whether a name such as `@no_fold` or `@DontInline` has one of the negative words.
fn is_negative(name: &str) -> bool {
    let spaced: String = name
        .chars()
        .flat_map(|c| c.is_ascii_uppercase().then_some(' ').into_iter().chain([c]))
        .collect();
    let mut words = spaced.split(|c: char| !c.is_ascii_alphabetic());
    words.any(|word| NEGATIVE_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word)))
}
