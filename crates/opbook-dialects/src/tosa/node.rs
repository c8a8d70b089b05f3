//! An op as its rules see it: from its types alone, or with the tensors of a run.

use std::cell::Cell;
use std::fmt::{self, Display};
use std::ops::Range;

use opbook_exec::Tensor;
use opbook_ir::{Attribute, OpRef, Result, Type, Value};
use opbook_kernels::Nan;
use opbook_source::with_stack;
use rustc_hash::FxHashMap;

use super::shape_length;
use super::types::stored;

/// `None` is `?`.
pub(super) type Extent = Option<i64>;
/// `None` is unranked.
pub(super) type Shape = Option<Vec<Extent>>;

/// Longer splats are treated as unknown rather than spelt out.
const LONGEST_CONSTANT: u64 = 1 << 16;

/// Why the rules are being applied.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// To refuse what `mlir-opt` 22 refuses, and no more.
    Verify,
    /// To learn the shape of the results, whatever is declared.
    Infer,
    /// To refuse what the specification forbids.
    Validate,
}

/// How much of a result's shape LLVM's verifier checks. Validation checks all of it.
pub(super) enum Verified {
    Nothing,
    Rank,
    Axes(Range<usize>),
}

pub(super) const ALL_AXES: Verified = Verified::Axes(0..usize::MAX);

/// Operands are known by their position.
pub(super) struct Node<'a> {
    pub(super) op: OpRef<'a>,
    pub(super) stage: Stage,
    /// The operands, in a run; else none.
    pub(super) inputs: &'a [&'a Tensor],
    /// A bit for each of those whose contents have been asked for.
    pub(super) read: Cell<u64>,
}

impl<'a> Node<'a> {
    pub(super) fn new(op: OpRef<'a>, stage: Stage) -> Self {
        Node { op, stage, inputs: &[], read: Cell::new(0) }
    }

    /// The contents of an operand, in a run.
    fn contents(&self, operand: usize) -> Option<&'a Tensor> {
        self.read.set(self.read.get() | 1 << operand.min(63));
        self.inputs.get(operand).copied()
    }

    /// A rule that the verifier enforces.
    pub(super) fn check(&self, holds: bool, otherwise: impl Display) -> Result<()> {
        if holds { Ok(()) } else { Err(self.op.error(otherwise)) }
    }

    /// A rule that only validation enforces. What follows it must cope with its being broken.
    pub(super) fn demand(&self, holds: bool, otherwise: impl Display) -> Result<()> {
        self.check(holds || self.stage != Stage::Validate, otherwise)
    }

    /// The ODS name of an operand, in backticks.
    pub(super) fn name(&self, operand: usize) -> impl Display + 'a {
        let op = self.op;
        fmt::from_fn(move |f| {
            let slots = op.definition().map_or(&[][..], |definition| &definition.operands);
            write!(f, "`{}`", slots.get(operand).or(slots.last()).map_or("", |slot| &slot.name))
        })
    }

    pub(super) fn shape(&self, operand: usize) -> Shape {
        match self.inputs.get(operand) {
            Some(tensor) => {
                Some(tensor.shape().iter().map(|&extent| Some(extent as i64)).collect())
            }
            None => shape_of(self.op.operand_type(operand)),
        }
    }

    /// The extents of an operand whose rank ODS fixes.
    pub(super) fn extents<const RANK: usize>(&self, operand: usize) -> Result<[Extent; RANK]> {
        self.shape(operand).map_or(Ok([None; RANK]), |shape| {
            let (name, rank) = (self.name(operand), shape.len());
            let wrong =
                |_| self.op.error(format_args!("needs rank {RANK} for {name}, but has {rank}"));
            shape.try_into().map_err(wrong)
        })
    }

    /// The declared shape of the first result.
    pub(super) fn declared(&self) -> Shape {
        shape_of(self.op.result_type(0))
    }

    /// The element type of an operand, as stored.
    pub(super) fn element(&self, operand: usize) -> Type {
        stored(self.op.operand_type(operand))
    }

    /// The element type of the first result, as stored.
    pub(super) fn result_element(&self) -> Type {
        stored(self.op.result_type(0))
    }

    /// The contents of an integer or shape operand, if they are known.
    pub(super) fn integers(&self, operand: usize) -> Option<Vec<i64>> {
        match self.contents(operand) {
            Some(tensor) => Some(tensor.integers()),
            None => integers(self.op, self.op.operands[operand], &mut FxHashMap::default()),
        }
    }

    /// The first element of an operand, if it is known.
    pub(super) fn number(&self, operand: usize) -> Option<f64> {
        if let Some(tensor) = self.contents(operand) {
            return Some(tensor.float(0));
        }
        let literal = literal(self.op, self.op.operands[operand])?.as_dense()?;
        number(&Some(literal).filter(|literal| !literal.is_empty())?.element(0))
    }

    /// The number of entries in a shape operand.
    pub(super) fn length(&self, operand: usize) -> Option<usize> {
        shape_length(self.op.operand_type(operand))
    }

    pub(super) fn flag(&self, name: &str) -> bool {
        self.op.attr(name).and_then(Attribute::as_bool).unwrap_or(false)
    }

    pub(super) fn array(&self, name: &str) -> Vec<i64> {
        self.op.attr(name).and_then(Attribute::as_ints).unwrap_or_default()
    }

    pub(super) fn case(&self, name: &str) -> &'a str {
        self.op.attr(name).and_then(Attribute::as_enum_case).unwrap_or_default()
    }

    pub(super) fn nan_mode(&self) -> Nan {
        if self.case("nan_mode") == "IGNORE" { Nan::Ignore } else { Nan::Propagate }
    }

    /// The attribute `axis`, checked against `shape`.
    pub(super) fn axis(&self, shape: &Shape) -> Result<usize> {
        let axis = self.op.attr("axis").and_then(Attribute::as_i64).unwrap_or(0);
        self.check(axis >= 0, format_args!("has the negative axis {axis}"))?;
        let rank = shape.as_ref().map_or(usize::MAX, Vec::len);
        self.check(
            (axis as usize) < rank,
            format_args!("has no axis {axis} in a tensor of rank {rank}"),
        )?;
        Ok(axis as usize)
    }

    /// Verifies that these operands have the element type of the first result.
    pub(super) fn keeps_element(&self, operands: impl IntoIterator<Item = usize>) -> Result<()> {
        let result = self.op.result_type(0).element_or_self();
        operands.into_iter().try_for_each(|operand| {
            let (own, name) = (self.op.operand_type(operand).element_or_self(), self.name(operand));
            self.check(
                own.same_as(result) != Some(false) || stored(own) == stored(result),
                format_args!(
                    "needs one element type for {name} and the result, but has {own} and {result}"
                ),
            )
        })
    }

    /// Verifies that an operand is a zero point for elements of type `of`: zero, unless they are `i8`.
    pub(super) fn zero_point(&self, operand: usize, of: &Type) -> Result<()> {
        let (own, name) = (self.element(operand), self.name(operand));
        self.check(own == *of, format_args!("needs {of} for {name}, but has {own}"))?;
        let value = self.number(operand).unwrap_or(0.0);
        self.check(
            value == 0.0 || of.as_integer().is_some_and(|(width, _)| width == 8),
            format_args!("has {value} for {name}, but only i8 may have a zero point other than 0"),
        )
    }

    /// The one value that `extents` stand for, which the verifier compares if `verified`.
    pub(super) fn common(&self, what: &str, extents: &[Extent], verified: bool) -> Result<Extent> {
        let mut known = extents.iter().flatten();
        let first = known.next();
        if let Some((a, b)) = first.zip(known.find(|&extent| Some(extent) != first)) {
            let message = format_args!("needs one {what}, but has {a} and {b}");
            if verified { self.check(false, message) } else { self.demand(false, message) }?;
        }
        Ok(first.copied())
    }

    /// Holds the declared results against `shape`, and returns it.
    pub(super) fn yields(&self, shape: Shape, verified: Verified) -> Result<Shape> {
        let axes = match (self.stage, verified) {
            (Stage::Infer, _) | (Stage::Verify, Verified::Nothing) => return Ok(shape),
            (Stage::Verify, Verified::Rank) => 0..0,
            (Stage::Verify, Verified::Axes(axes)) => axes,
            (Stage::Validate, _) => 0..usize::MAX,
        };
        for &result in &self.op.results {
            let ty = self.op.ir.ty(result);
            let (Some(right), Some(declared)) = (&shape, shape_of(ty)) else { continue };
            let fits = |axis| !axes.contains(&axis) || agree(right[axis], declared[axis]);
            self.check(
                right.len() == declared.len() && (0..right.len()).all(fits),
                format_args!("gives the shape {}, but declares {ty}", show(right)),
            )?;
        }
        Ok(shape)
    }
}

pub(super) fn shape_of(ty: &Type) -> Shape {
    Some(ty.shape()?.iter().map(|&extent| (extent >= 0).then_some(extent)).collect())
}

/// Whether two extents could be the same.
pub(super) fn agree(a: Extent, b: Extent) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}

/// Whether two shapes could be the same.
pub(super) fn compatible(a: &Shape, b: &Shape) -> bool {
    let same = |(a, b): (&Vec<Extent>, &Vec<Extent>)| {
        a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| agree(a, b))
    };
    a.as_ref().zip(b.as_ref()).is_none_or(same)
}

/// Arithmetic on extents is done in 128 bits, and brought back by this.
pub(super) fn saturated(extent: i128) -> i64 {
    extent.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// `[2, ?, 3]`.
pub(super) fn show(extents: &[Extent]) -> impl Display {
    fmt::from_fn(move |f| {
        let each = extents.iter().map(|extent| extent.map_or("?".into(), |e| e.to_string()));
        write!(f, "[{}]", each.collect::<Vec<_>>().join(", "))
    })
}

pub(super) fn number(attribute: &Attribute) -> Option<f64> {
    attribute.as_f64().or_else(|| Some(attribute.as_i64()? as f64))
}

/// The attribute of the constant op that defines `value`.
pub(super) fn literal(op: OpRef<'_>, value: Value) -> Option<&Attribute> {
    let source = op.at(op.ir.defining_op(value)?);
    source.attr("values").or(source.attr("value")).filter(|_| source.has_trait("ConstantLike"))
}

/// `seen` keeps a shape that is used twice from being computed twice, and a cycle from looping.
fn integers(
    op: OpRef<'_>,
    value: Value,
    seen: &mut FxHashMap<Value, Option<Vec<i64>>>,
) -> Option<Vec<i64>> {
    if let Some(literal) = literal(op, value) {
        let dense = literal.as_dense().filter(|dense| dense.len() <= LONGEST_CONSTANT)?;
        return match shape_length(op.ir.ty(value)) {
            // The empty shape may be written with one entry, which does not count.
            Some(0) => Some(Vec::new()),
            Some(length) if length as u64 != dense.len() => None,
            _ => Some(dense.ints()?.collect()),
        };
    }
    let source = op.at(op.ir.defining_op(value)?);
    let (&[a, b], "tosa.add_shape") = (&source.operands[..], &*source.name) else { return None };
    if let Some(known) = seen.get(&value) {
        return known.clone();
    }
    seen.insert(value, None);
    let (a, b) = with_stack(|| Some((integers(op, a, seen)?, integers(op, b, seen)?)))?;
    let sum: Option<Vec<_>> = a.iter().zip(b).map(|(a, b)| a.checked_add(b)).collect();
    let sum = sum.filter(|sum| Some(sum.len()) == shape_length(op.ir.ty(value)));
    seen.insert(value, sum.clone());
    sum
}
