//! Tensors that keep their value from one op to another.

use opbook_exec::{self as exec, Frame, Tensor};
use opbook_ir::{ErrorKind, OpId, OpRef, Result, Type};
use rustc_hash::FxHashMap;

use crate::tosa::node::{Node, Shape, compatible, shape_of};
use crate::tosa::operator::{Compute, Operator};
use crate::tosa::syntax::variable_type;
use crate::tosa::types::{stored, types};

const TYPES: &str = "i8 f16 f32";

pub(super) const OPERATORS: &[Operator] = &[
    Operator::special(
        "tosa.variable",
        ", sym_name var_shape type initial_value",
        types!("type" => TYPES),
        declaration_rules,
        Compute::InFrame(|_, _| Ok(())),
    ),
    Operator::special(
        "tosa.variable_read",
        ", name output1",
        types!("output1" => TYPES),
        |n| access_rules(n, n.op.result_type(0)),
        Compute::InFrame(read),
    ),
    Operator::special(
        "tosa.variable_write",
        "input1, name",
        types!("input1" => TYPES),
        |n| access_rules(n, n.op.operand_type(0)),
        Compute::InFrame(write),
    ),
];

/// What has been written in this run, by the op that declares the variable.
#[derive(Default)]
struct Written(FxHashMap<OpId, Tensor>);

fn declared_type(variable: OpRef<'_>) -> Option<Type> {
    variable_type(variable.attr("var_shape"), variable.attr("type"))
}

fn fits(a: &Type, b: &Type) -> bool {
    stored(a) == stored(b) && compatible(&shape_of(a), &shape_of(b))
}

fn name(access: OpRef<'_>) -> &str {
    access.attr("name").and_then(|name| name.as_str()).unwrap_or_default()
}

fn declaration(access: OpRef<'_>) -> Result<OpRef<'_>> {
    let found = access.lookup(&[name(access).to_owned()]).filter(|op| &*op.name == "tosa.variable");
    found.ok_or_else(|| {
        let message = format_args!("uses @{}, which no 'tosa.variable' declares", name(access));
        access.error(message).with_kind(ErrorKind::UndefinedSymbol)
    })
}

fn declaration_rules(n: &Node<'_>) -> Result<Shape> {
    if let (Some(ty), Some(initial)) = (declared_type(n.op), n.op.attr("initial_value")) {
        n.demand(
            initial.ty().is_some_and(|own| fits(own, &ty)),
            format_args!("needs an initial value of {ty}"),
        )?;
    }
    Ok(None)
}

fn access_rules(n: &Node<'_>, own: &Type) -> Result<Shape> {
    let Some(ty) = declared_type(declaration(n.op)?) else { return Ok(None) };
    n.check(fits(own, &ty), format_args!("has {own}, but @{} is declared as {ty}", name(n.op)))?;
    Ok(shape_of(&ty))
}

fn read(frame: &mut Frame<'_>, op: OpRef<'_>) -> exec::Result<()> {
    frame.spend(20)?;
    let variable = declaration(op)?;
    let written = frame.machine.state(|written: &mut Written| written.0.get(&variable.id).cloned());
    let value = match (written, variable.attr("initial_value")) {
        (Some(value), _) => value,
        (None, Some(initial)) => Tensor::from_attribute(initial, frame.budget())?,
        (None, None) => {
            return Err(format!("reads @{} before anything is written to it", name(op)).into());
        }
    };
    frame.set(op.results[0], value);
    Ok(())
}

fn write(frame: &mut Frame<'_>, op: OpRef<'_>) -> exec::Result<()> {
    frame.spend(20)?;
    let (variable, value) = (declaration(op)?, frame.take(op, op.operands[0]).into_tensor()?);
    let shape = Some(value.shape().iter().map(|&extent| Some(extent as i64)).collect());
    if let Some(ty) = declared_type(variable).filter(|ty| !compatible(&shape, &shape_of(ty))) {
        return Err(format!(
            "got the shape {:?}, but @{} is declared as {ty}",
            value.shape(),
            name(op)
        )
        .into());
    }
    frame.machine.state(|written: &mut Written| written.0.insert(variable.id, value));
    Ok(())
}
