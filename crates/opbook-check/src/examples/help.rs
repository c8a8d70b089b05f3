//! Offers a correct example where one is broken.

use opbook_ods::Op;
use opbook_source::Diagnostic;
use opbook_synth::Synthesizer;

use crate::Level;
use crate::rules::broken_example;
use crate::scope::Context;

/// Adds a generated example to the first `broken-example` error of each op.
pub(super) fn offer<'c>(
    cx: &Context<'_>,
    context: &'c opbook_ir::Context,
    synthesizer: &Synthesizer<'c>,
    found: &mut [Diagnostic],
) {
    if cx.settings.level(&broken_example::RULE) == Level::Allow {
        return;
    }
    let (mut ops, mut findings) = (Vec::<&Op>::new(), Vec::new());
    for finding in
        found.iter_mut().filter(|it| it.rule == broken_example::RULE.name && it.is_error())
    {
        let op = finding
            .items
            .first()
            .filter(|name| cx.known.op(name).is_some())
            .and_then(|name| context.definition(name));
        if let Some(op) = op.filter(|op| ops.last().is_none_or(|last| last.name != op.name)) {
            ops.push(op);
            findings.push(finding);
        }
    }
    for ((op, finding), example) in ops.iter().zip(findings).zip(synthesizer.proven_examples(&ops))
    {
        let Some(example) = example else { continue };
        let offer = format!("this use of `{}` is valid:\n{}", op.name, example.text.trim_end());
        finding.help =
            Some(finding.help.take().map_or(offer.clone(), |help| format!("{help}\n{offer}")));
    }
}
