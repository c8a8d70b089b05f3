//! Generated examples for the pages of ops that have none.

use std::collections::BTreeMap;
use std::sync::Arc;

use opbook_examples::{Embedded, Synthesizer, Tool};
use opbook_ods::Op;
use opbook_project::Project;
use opbook_prose::{Fence, Prose};
use opbook_render::html::{Generated, Judged};
use opbook_source::Verdict;
use rayon::prelude::*;

/// By the op's name. An example that rests on a guess about C++ is left out.
pub(crate) fn generate(
    project: &Arc<Project>,
    tool: Option<&Tool>,
    ops: &[Arc<Op>],
) -> BTreeMap<String, Generated> {
    let lacking: Vec<&Arc<Op>> = ops.par_iter().filter(|op| !has_example(op)).collect();
    let context = opbook_dialects::context(project);
    // Of two dialects with one name, the context knows only one.
    let known = |op: &&Arc<Op>| context.definition(&op.name).filter(|it| it.origin == op.origin);
    let lacking: Vec<&Op> = lacking.iter().filter_map(known).collect();
    let made = Synthesizer::new(&context, tool.map(|tool| tool as _)).proven_examples(&lacking);
    let entry = |(op, example): (&&Op, Option<opbook_examples::Generated>)| {
        let example = example?;
        let judge = if example.judge == Embedded::NAME { "opbook".into() } else { example.judge };
        let judged = Judged { verdict: Verdict::Ok { complete: true }, judge };
        Some((op.name.clone(), Generated { code: example.text, judged }))
    };
    lacking.iter().zip(made).filter_map(entry).collect()
}

pub(super) fn has_example(op: &Op) -> bool {
    ["```", "~~~"].iter().any(|mark| op.description.contains(mark))
        && Prose::description(&op.description).fences().iter().any(Fence::looks_like_mlir)
}
