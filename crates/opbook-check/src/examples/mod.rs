//! Checks all the examples of a run in one step, so that a tool gets them in batches.

mod bless;
mod findings;
mod help;
mod repair;

use std::sync::Arc;

use opbook_examples::{Extras, Judges, Outcome};
use opbook_judge::JudgeId;
use opbook_ods::{Definition, Origin};
use opbook_project::Project;
use opbook_prose::Fence;
use opbook_source::{Diagnostic, Span, Verdict};
use opbook_syntax::FenceMode;
use opbook_synth::Synthesizer;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::Level;
use crate::rules::{self, broken_example, house_styles};
use crate::scope::{Context, Doc, Subject};

/// What became of one example.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Example {
    pub item: String,
    /// Counts all the fenced blocks of its description from 1.
    pub index: usize,
    /// Its opening fence.
    pub span: Option<Span>,
    pub verdict: Verdict,
    pub judge: JudgeId,
    /// If it is `ok` but not complete, the first check that was left unrun.
    pub unverified: Option<String>,
}

/// A fence that holds an example.
struct Block<'b> {
    subject: &'b Subject<'b>,
    doc: &'b Doc,
    fence: &'b Fence,
    mode: Result<FenceMode, opbook_syntax::BadWord>,
    has_previous: bool,
}

/// The verdicts, in the order of the definitions, and the findings.
pub(crate) fn check(project: &Arc<Project>, cx: &Context<'_>) -> (Vec<Example>, Vec<Diagnostic>) {
    let mut found = Vec::new();
    let context = opbook_context::context(project);
    let blocks: Vec<_> = cx.subjects.par_iter().flat_map_iter(blocks).collect();
    let namesakes = namesakes(project);
    let context_of = |block: &Block| {
        let dialect = block.subject.definition.and_then(Definition::dialect);
        dialect.and_then(|dialect| namesakes.get(&dialect.origin)).unwrap_or(&context)
    };
    let examples: Vec<_> =
        blocks.par_iter().map(|block| block.example(project, context_of(block))).collect();
    let settings = cx.settings;
    let judges = Judges {
        tool: settings.tool.as_deref(),
        embedded_passes: settings.embedded_passes,
        semantics: opbook_dialects::semantics(),
        progress: &|done, all| settings.progress.iter().for_each(|show| show(done, all)),
    };
    let ops: Vec<_> = blocks.iter().map(|block| block.subject.op().map(|op| &*op.name)).collect();
    let extras = Extras {
        rounds: settings.show_rounds.is_some(),
        repairs: settings.level(&broken_example::RULE) != Level::Allow,
        documented_ops: &ops,
    };
    let checked = opbook_examples::check_with(&examples, judges, extras);
    let mut wanted = Vec::new();
    let record = |(block, outcome): (&Block, Outcome)| {
        if let Some(show) = settings.show_rounds {
            for (number, round) in outcome.rounds.iter().enumerate() {
                let (name, index) = (&block.subject.name, block.fence.index);
                show(&format!("`{name}`, block {index}, round {}:\n{round}", number + 1));
            }
        }
        wanted.extend(help::wanted(block, &outcome, found.len()));
        found.extend(findings::of(cx, block, &outcome));
        let unverified = match outcome.verdict {
            Verdict::Ok { .. } => outcome.reason.map(|reason| reason.to_string()),
            _ => None,
        };
        let verdict = match &block.mode {
            Ok(_) => outcome.verdict,
            Err(word) => Verdict::Unchecked { reason: word.message.clone() },
        };
        Example {
            item: block.subject.name.clone(),
            index: block.fence.index,
            span: block.opening(),
            verdict,
            judge: outcome.judge,
            unverified,
        }
    };
    let verdicts: Vec<_> = blocks.iter().zip(checked.outcomes).map(record).collect();
    if let Some(failure) = checked.tool_failure {
        found.push(findings::dead_tool(&failure));
        return (verdicts, found);
    }
    let offer = || {
        let synthesizer = Synthesizer::new(&context, settings.tool.as_deref().map(|it| it as _));
        help::offer(cx, &context, &synthesizer, &wanted, &mut found);
        house_styles::attach(cx, &mut found);
    };
    let ((), others) = rayon::join(offer, || rules::check_with_judges(cx, &context, &verdicts));
    found.extend(others);
    (verdicts, found)
}

/// A context for each dialect that shares its name with another.
fn namesakes(project: &Arc<Project>) -> FxHashMap<&Origin, opbook_ir::Context> {
    let dialects = &project.load().all.dialects;
    let is_shared = |name: &str| dialects.iter().filter(|it| it.name == name).count() > 1;
    let shared = dialects.iter().filter(|it| is_shared(&it.name));
    shared.map(|it| (&it.origin, opbook_context::context_preferring(project, it))).collect()
}

fn blocks<'b>(subject: &'b Subject<'b>) -> Vec<Block<'b>> {
    let doc = subject.description();
    let block = |(position, fence): (usize, &'b Fence)| {
        let words = fence.words.iter().map(|word| (&*word.key, word.value.as_deref()));
        Block { subject, doc, fence, mode: FenceMode::parse(words), has_previous: position > 0 }
    };
    doc.prose.fences().iter().filter(|it| it.looks_like_mlir()).enumerate().map(block).collect()
}

impl<'b> Block<'b> {
    fn example(
        &self,
        project: &Project,
        context: &'b opbook_ir::Context,
    ) -> opbook_examples::Example<'b> {
        let definition = self.subject.definition;
        let dialect = definition.and_then(Definition::dialect).map(|dialect| &*dialect.name);
        let is_bundled = match dialect {
            Some(name) => context.dialect(name).is_some_and(|found| found.bundled),
            None => self.subject.span().is_some_and(|span| project.is_bundled(span.file)),
        };
        opbook_examples::Example {
            text: &self.fence.content,
            mode: self.mode.clone().unwrap_or(FenceMode::Ignore),
            context,
            dialect,
            pass: if let Some(Definition::Pass(pass)) = definition {
                Some(&pass.argument)
            } else {
                None
            },
            is_bundled,
            has_previous: self.has_previous,
        }
    }

    fn opening(&self) -> Option<Span> {
        self.doc.prose.text().locate(self.fence.opening.clone())
    }
}
