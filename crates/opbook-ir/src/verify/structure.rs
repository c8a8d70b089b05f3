//! What holds of the blocks of every op, whatever its definition.

use super::Findings;
use crate::context::op_info::CoreTrait;
use crate::{Error, ErrorKind, Topic, TypeKind, Value};

pub(super) fn check(findings: &mut Findings<'_>) {
    let (op, ir) = (findings.op, findings.op.ir);
    if op.info().is_some_and(|info| info.definition.is_none() && !info.has_verifier) {
        findings.unchecked("it is defined in C++");
    }
    tokens(findings);
    if let Some(block) = op.block().filter(|_| !op.successors.is_empty()) {
        let entry = ir.block_region(block).and_then(|region| ir.blocks(region).first());
        if ir.last_op(block) != Some(op.id) && !op.has(CoreTrait::Terminator) {
            findings.fail(ErrorKind::Terminator, "has successors, so it must end its block");
        } else if entry.is_some_and(|entry| op.successors.contains(entry)) {
            findings.violate(
                Topic::Successor,
                "branches to the entry block of its region, which may not have predecessors",
            );
        }
    }
    for blocks in op.regions.iter().map(|&region| ir.blocks(region)) {
        if blocks.len() > 1 && op.has(CoreTrait::GraphRegions) && !op.has(CoreTrait::SingleBlock) {
            findings.violate(Topic::Region, "expects a graph region to have 0 or 1 blocks");
        }
        if blocks.len() == 1 && (op.definition().is_none() || op.has(CoreTrait::NoTerminator)) {
            continue;
        }
        for &block in blocks {
            match ir.last_op(block).map(|last| op.at(last)) {
                None => findings.fail(
                    ErrorKind::Terminator,
                    "has an empty block: expect at least a terminator",
                ),
                Some(last) if last.definition().is_some() && !last.has(CoreTrait::Terminator) => {
                    let message = format!(
                        "block with no terminator: `{}` cannot end a block of `{}`",
                        last.name, op.name
                    );
                    findings.found.push(
                        Error::new(ErrorKind::Terminator, last.range.clone(), message)
                            .in_op(&last.name),
                    );
                }
                Some(_) => {}
            }
        }
    }
}

/// Only ops that declare it may make or take a `token`.
fn tokens(findings: &mut Findings<'_>) {
    let (op, ir) = (findings.op, findings.op.ir);
    let has_token =
        |values: &[Value]| values.iter().any(|&it| matches!(ir.ty(it).kind(), TypeKind::Token));
    let mut entries = (0..op.regions.len()).filter_map(|at| op.body(at));
    let produces = has_token(&op.results) || entries.any(|entry| has_token(ir.arguments(entry)));
    let demands = [
        (produces, "makes", "TokenProducerTrait"),
        (has_token(&op.operands), "takes", "TokenConsumerTrait"),
    ];
    for (applies, verb, name) in demands {
        if applies && op.definition().is_some_and(|it| !it.has_trait(name)) {
            findings.violate(Topic::Type, format_args!("{verb} a token, but lacks the `{name}`"));
        }
    }
}
