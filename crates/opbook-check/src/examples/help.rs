//! Offers a correct use of the op at which an example is broken.

use opbook_examples::Outcome;
use opbook_ods::Op;
use opbook_source::Diagnostic;
use opbook_synth::Synthesizer;

use super::Block;
use crate::Level;
use crate::rules::broken_example;
use crate::scope::Context;

/// A finding, by its position among all, and the name of the op to show with it.
pub(super) type Wanted = (usize, String);

/// For an example whose findings start at `first`: the op of its first error. If that is unknown,
/// the documented op.
pub(super) fn wanted(block: &Block, outcome: &Outcome, first: usize) -> Option<Wanted> {
    let problem = outcome.problems.first().filter(|it| it.range.is_some())?;
    let documented = || Some(block.subject.op()?.name.clone());
    Some((first, problem.op.clone().or_else(documented)?))
}

/// Adds a generated example to each `wanted` error, but once for an op in one description.
pub(super) fn offer<'c>(
    cx: &Context<'_>,
    context: &'c opbook_ir::Context,
    synthesizer: &Synthesizer<'c>,
    wanted: &[Wanted],
    found: &mut [Diagnostic],
) {
    if cx.settings.level(&broken_example::RULE) == Level::Allow {
        return;
    }
    let is_unmended = |(position, _): &&Wanted| {
        let finding = &found[*position];
        finding.rule == broken_example::RULE.name && finding.is_error() && finding.fix.is_none()
    };
    let mut wanted: Vec<_> = wanted.iter().filter(is_unmended).collect();
    wanted.dedup_by(|later, earlier| {
        later.1 == earlier.1 && found[later.0].items == found[earlier.0].items
    });
    let mut ops: Vec<&Op> =
        wanted.iter().filter_map(|(_, name)| context.definition(name)).collect();
    ops.sort_by_key(|op| &op.name);
    ops.dedup_by_key(|op| &op.name);
    let generate = |new: &[&&'c Op]| {
        let examples = synthesizer.proven_examples(&new.iter().map(|op| **op).collect::<Vec<_>>());
        examples.into_iter().map(|example| Some(example?.text)).collect()
    };
    let memory = cx.settings.memory.clone().unwrap_or_default();
    let examples = memory.uses.to(&ops, |op| op, generate);
    for (position, name) in wanted {
        let index = ops.binary_search_by_key(&name, |op| &op.name).ok();
        let Some(example) = index.and_then(|index| examples[index].as_ref()) else { continue };
        let offer = format!("this use of `{name}` is valid:\n{}", example.trim_end());
        let help = &mut found[*position].help;
        *help = Some(help.take().map_or(offer.clone(), |help| format!("{help}\n{offer}")));
    }
}
