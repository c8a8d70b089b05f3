//! The verifiers of `scf`'s ops: mostly, that values keep their types along every path.

use opbook_ir::{Attribute, OpRef, Result, Topic, Type};

use super::{FOR, FORALL, PARALLEL};
use crate::checks::{
    ensure, integers, nothing_more, passes, region_arguments, takes, terminator, yields,
    yields_results,
};
use crate::syntax::entry_arguments;
use crate::{Registry, index_list};

pub(super) fn register(r: &mut Registry) {
    r.verifier("scf.for", FOR, verify_for);
    r.verifier("scf.if", "condition thenRegion elseRegion", verify_if);
    r.verifier("scf.while", "inits* before after", verify_while);
    r.verifier("scf.execute_region", "region", verify_execute);
    r.verifier("scf.index_switch", "arg cases", verify_switch);
    r.verifier("scf.parallel", PARALLEL, verify_parallel);
    r.verifier("scf.forall", FORALL, verify_forall);
    r.verifier("scf.reduce", "operands* reductions", verify_reduce);
    for (name, signature) in [
        ("scf.yield", "results*"),
        ("scf.condition", "condition args*"),
        ("scf.reduce.return", "result"),
    ] {
        r.verifier(name, signature, nothing_more);
    }
}

/// Requires the region to receive `counters`, and then values of the op's result types.
pub(crate) fn carries_results(op: OpRef<'_>, counters: Vec<Type>, initial: &str) -> Result<()> {
    let results = op.ir.types(&op.results);
    passes(op, ("starts from", op.values(initial)), ("its results are", &results))?;
    let expected = [counters, results].concat();
    takes(op, 0, ("it must take", &expected))
}

fn verify_for(op: OpRef<'_>) -> Result<()> {
    carries_results(op, vec![op.operand_type(0).clone()], "initArgs")?;
    yields_results(op, "scf.yield")
}

fn verify_if(op: OpRef<'_>) -> Result<()> {
    ensure!(
        op,
        op.results.is_empty() || op.body(1).is_some(),
        "has results, and so needs an 'else'"
    );
    yields_results(op, "scf.yield")
}

fn verify_while(op: OpRef<'_>) -> Result<()> {
    let end = |region, name: &str| {
        let found = op.body(region).and_then(|block| terminator(op, block));
        (found.filter(|end| &*end.name == name)).ok_or_else(|| {
            op.error(format_args!("needs region #{region} to end in '{name}'")).about(Topic::Region)
        })
    };
    let (condition, end) = (end(0, "scf.condition")?, end(1, "scf.yield")?);
    let (before, after) = (region_arguments(op, 0), region_arguments(op, 1));
    let forwarded = ("forwards", condition.values("args"));
    passes(op, ("starts from", &op.operands), ("its first region takes", &before))?;
    passes(condition, forwarded, ("the loop's body takes", &after))?;
    passes(condition, forwarded, ("the loop has results", &op.ir.types(&op.results)))?;
    yields(end, ("the loop's first region takes", &before))
}

fn verify_execute(op: OpRef<'_>) -> Result<()> {
    ensure!(op, about Region, op.body(0).is_some(), "needs a block in its region");
    ensure!(op, about Region, entry_arguments(op, 0).is_empty(), "cannot pass arguments to its region");
    yields_results(op, "scf.yield")
}

fn verify_switch(op: OpRef<'_>) -> Result<()> {
    let (mut cases, regions) = (integers(op, "cases")?, op.regions.len() - 1);
    ensure!(op, about Region, cases.len() == regions, "has {} case values for {regions} regions", cases.len());
    cases.sort_unstable();
    if let Some(pair) = cases.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(op.error(format_args!("has the case {} twice", pair[0])));
    }
    yields_results(op, "scf.yield")
}

fn verify_parallel(op: OpRef<'_>) -> Result<()> {
    let steps = op.values("step");
    ensure!(op, !steps.is_empty(), "needs at least one loop");
    let known = steps.iter().filter_map(|&step| op.constant(step).and_then(Attribute::as_i64));
    ensure!(op, known.min().is_none_or(|step| step > 0), "needs positive steps");
    let counters = vec![Type::index(); steps.len()];
    takes(op, 0, ("it must take", &counters))?;
    let results = op.ir.types(&op.results);
    passes(op, ("starts from", op.values("initVals")), ("its results are", &results))?;
    yields_results(op, "scf.reduce")
}

fn verify_reduce(op: OpRef<'_>) -> Result<()> {
    let (values, regions) = (op.operands.len(), op.regions.len());
    ensure!(op, about Region, values == regions, "has {regions} regions for {values} values");
    for at in 0..regions {
        let pair = [op.operand_type(at).clone(), op.operand_type(at).clone()];
        takes(op, at, ("it must take", &pair))?;
        let end = op.body(at).and_then(|block| terminator(op, block));
        let Some(end) = end.filter(|end| &*end.name == "scf.reduce.return") else {
            return Err(op
                .error("needs each region to end in 'scf.reduce.return'")
                .about(Topic::Region));
        };
        passes(end, ("returns", &end.operands), ("the reduction is over", &pair[..1]))?;
    }
    Ok(())
}

fn verify_forall(op: OpRef<'_>) -> Result<()> {
    let rank = index_list::verified(op, "dynamicLowerBound", "staticLowerBound")?.len();
    for list in [("dynamicUpperBound", "staticUpperBound"), ("dynamicStep", "staticStep")] {
        let length = index_list::verified(op, list.0, list.1)?.len();
        ensure!(op, length == rank, "has {length} entries in '{}' for {rank} loops", list.1);
    }
    carries_results(op, vec![Type::index(); rank], "outputs")?;
    op.attr("mapping").map_or(Ok(()), |_| Err(op.unchecked("C++ checks the mapping")))
}
