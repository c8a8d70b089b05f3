//! Ops that hold other graphs, and the one that leaves TOSA.

use opbook_exec::{self as exec, Fault, Frame, Value};
use opbook_ir::{self as ir, OpRef, Result, Type};

use crate::tosa::node::{Node, Shape, compatible, shape_of};
use crate::tosa::operator::{Compute, Operator, Rules};
use crate::tosa::syntax;
use crate::tosa::types::{UNCONSTRAINED, stored};

pub(super) const OPERATORS: &[Operator] = &[
    graph("tosa.cond_if", "condition input_list*, then_graph else_graph", if_rules, run_if)
        .syntax(syntax::parse_if, syntax::print_if),
    graph("tosa.while_loop", "input_list*, cond_graph body_graph", while_rules, run_while)
        .syntax(syntax::parse_while, crate::syntax::print_while),
    graph("tosa.yield", "inputs*", |_| Ok(None), |_, _| Ok(())),
    graph(
        "tosa.custom",
        "input_list*, operator_name domain_name implementation_attrs",
        |_| Ok(None),
        |_, op| {
            let [domain, name] =
                ["domain_name", "operator_name"].map(|key| op.attr(key).and_then(|it| it.as_str()));
            Err(Fault::unsupported(format_args!(
                "the operator {:?} of {:?}",
                name.unwrap_or(""),
                domain.unwrap_or("")
            )))
        },
    ),
];

const fn graph(
    name: &'static str,
    signature: &'static str,
    rules: Rules,
    execute: exec::Execute,
) -> Operator {
    Operator::special(name, signature, UNCONSTRAINED, rules, Compute::InFrame(execute))
}

fn if_rules(n: &Node<'_>) -> Result<Shape> {
    for (region, name) in ["then_graph", "else_graph"].into_iter().enumerate() {
        let (arguments, yielded) = ends(n, region, name)?;
        same_types(
            n,
            (arguments, &format!("the arguments of `{name}`")),
            (&n.op.operands[1..], "`input_list`"),
        )?;
        same_types(n, (yielded, &format!("what `{name}` yields")), (&n.op.results, "the results"))?;
    }
    one_boolean(n, n.op.operand_type(0))
}

fn while_rules(n: &Node<'_>) -> Result<Shape> {
    let inputs = (&n.op.operands[..], "`input_list`");
    let ((tested, condition), (given, next)) =
        (ends(n, 0, "cond_graph")?, ends(n, 1, "body_graph")?);
    same_types(n, (&n.op.results, "the results"), inputs)?;
    same_types(n, (tested, "the arguments of `cond_graph`"), inputs)?;
    same_types(n, (given, "the arguments of `body_graph`"), inputs)?;
    same_types(n, (next, "what `body_graph` yields"), inputs)?;
    let count = condition.len();
    n.check(
        count == 1,
        format_args!("needs `cond_graph` to yield one value, but it yields {count}"),
    )?;
    one_boolean(n, n.op.ir.ty(condition[0]))
}

/// The arguments of a graph, and what it yields.
fn ends<'a>(n: &Node<'a>, region: usize, name: &str) -> Result<(&'a [ir::Value], &'a [ir::Value])> {
    let (ir, block) = (n.op.ir, n.op.body(region));
    let last =
        block.and_then(|block| ir.last_op(block)).filter(|&op| &*ir[op].name == "tosa.yield");
    let (block, last) = block.zip(last).ok_or_else(|| {
        n.op.error(format_args!("needs `{name}` to end in 'tosa.yield'"))
            .with_kind(ir::ErrorKind::Terminator)
    })?;
    Ok((ir.arguments(block), &ir[last].operands))
}

fn same_types(
    n: &Node<'_>,
    (a, left): (&[ir::Value], &str),
    (b, right): (&[ir::Value], &str),
) -> Result<()> {
    let (count, wanted) = (a.len(), b.len());
    n.check(
        count == wanted,
        format_args!("has {count} values for {left}, but {wanted} for {right}"),
    )?;
    a.iter().zip(b).try_for_each(|(&a, &b)| {
        let (a, b) = (n.op.ir.ty(a), n.op.ir.ty(b));
        let fits = stored(a) == stored(b) && compatible(&shape_of(a), &shape_of(b));
        n.check(fits, format_args!("has {a} in {left}, but {b} in {right}"))
    })
}

fn one_boolean(n: &Node<'_>, ty: &Type) -> Result<Shape> {
    let is_one =
        ty.element_or_self().is_int(1) && ty.element_count().is_none_or(|count| count == 1);
    n.check(is_one, format_args!("needs a single boolean as its condition, but has {ty}"))?;
    Ok(None)
}

fn is_true(condition: &Value) -> exec::Result<bool> {
    match condition.tensor()? {
        tensor if tensor.len() == 1 => Ok(tensor.bits(0) != 0),
        tensor => {
            Err(format!("needs a single boolean as its condition, but got {}", tensor.len()).into())
        }
    }
}

fn run_if(frame: &mut Frame<'_>, op: OpRef<'_>) -> exec::Result<()> {
    let region = op.regions[usize::from(!is_true(frame.get(op.operands[0]))?)];
    let inputs = frame.take_all(op, &op.operands[1..]);
    let results = frame.run(region, inputs)?;
    frame.set_all(&op.results, results);
    Ok(())
}

fn run_while(frame: &mut Frame<'_>, op: OpRef<'_>) -> exec::Result<()> {
    let mut carried = frame.take_all(op, &op.operands);
    while is_true(&frame.run(op.regions[0], carried.clone())?[0])? {
        frame.spend(8 * (1 + carried.len() as u64))?;
        carried = frame.run(op.regions[1], carried)?;
    }
    frame.set_all(&op.results, carried);
    Ok(())
}
