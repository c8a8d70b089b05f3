//! Generated examples for the pages of ops that have none.

use std::sync::Arc;

use opbook_judge::{Embedded, Tool};
use opbook_ods::{Op, Origin};
use opbook_project::Project;
use opbook_prose::{Fence, Prose};
use opbook_render::{Example, Judged};
use opbook_source::Verdict;
use opbook_synth::Synthesizer;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::terminal;

/// Making an example costs several times as much as the rest of an op's Markdown. Up to so many,
/// which is more than any one of LLVM's dialects has, nobody waits for them.
const MOST_IN_MARKDOWN: usize = 500;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum When {
    /// Always, except in Markdown when more than 500 ops lack one
    #[default]
    Auto,
    Always,
    Never,
}

/// The ops that have no example of their own.
pub(crate) fn lacking(ops: &[Arc<Op>]) -> Vec<&Arc<Op>> {
    ops.par_iter().filter(|op| !has_example(op)).collect()
}

/// Those of them that Markdown pages get one for. It says so if they are too many.
pub(crate) fn lacking_in_markdown(ops: &[Arc<Op>], when: When) -> Vec<&Arc<Op>> {
    let unfenced = ops.iter().filter(|op| !has_fence(op)).count();
    if when == When::Auto && unfenced > MOST_IN_MARKDOWN {
        terminal::note(format_args!(
            "more than {MOST_IN_MARKDOWN} ops have no example; `--generate-examples always` makes them"
        ));
        return Vec::new();
    }
    if when == When::Never { Vec::new() } else { lacking(ops) }
}

/// An example that rests on a guess about C++ is left out.
pub(crate) fn generate(
    project: &Arc<Project>,
    tool: Option<&Tool>,
    lacking: &[&Arc<Op>],
) -> FxHashMap<Origin, Vec<Example>> {
    let context = opbook_dialects::context(project);
    // Of two dialects with one name, the context knows only one.
    let known = |op: &&Arc<Op>| context.definition(&op.name).filter(|it| it.origin == op.origin);
    let lacking: Vec<&Op> = lacking.iter().filter_map(known).collect();
    let made = Synthesizer::new(&context, tool.map(|tool| tool as _)).proven_examples(&lacking);
    let entry = |(op, example): (&&Op, Option<opbook_synth::Generated>)| {
        let example = example?;
        let judge = if example.judge == Embedded::NAME { "opbook".into() } else { example.judge };
        let judged = Judged { verdict: Verdict::Ok { complete: true }, judge };
        Some((
            op.origin.clone(),
            vec![Example { code: example.text, judged, test: None, run: None }],
        ))
    };
    lacking.iter().zip(made).filter_map(entry).collect()
}

pub(super) fn has_example(op: &Op) -> bool {
    has_fence(op) && Prose::description(&op.description).fences().iter().any(Fence::looks_like_mlir)
}

fn has_fence(op: &Op) -> bool {
    ["```", "~~~"].iter().any(|mark| op.description.contains(mark))
}
