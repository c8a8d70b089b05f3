//! Executing an op: its rules on the actual operands, then its kernel.

use std::fmt::Display;
use std::ops::Deref;

use opbook_exec::{Budget, Element, Fault, Frame, Result, Step, Tensor, element_of};
use opbook_ir::OpRef;
use opbook_kernels::Undefined;
use opbook_kernels::layout::View;

use super::node::{Node, Stage, compatible, shape_of, show};
use super::operator::{Compute, Operator};

/// However small its tensors, an op takes about as long as this many scalar ones.
const STEPS: u64 = 60;

/// An op whose rules hold for its operands.
pub(super) struct Run<'a> {
    node: Node<'a>,
    pub(super) budget: &'a Budget,
    /// The shape of the results, unless they are constants.
    pub(super) extents: Vec<usize>,
}

pub(super) fn prepare(op: OpRef<'_>) -> Result<Step> {
    let operator = Operator::of(op)?;
    Ok(Box::new(|frame, op| execute(operator, frame, op)))
}

fn execute(operator: &Operator, frame: &mut Frame<'_>, op: OpRef<'_>) -> Result<()> {
    if let Compute::InFrame(execute) = operator.compute {
        return execute(frame, op);
    }
    frame.spend(STEPS)?;
    let inputs = operands(frame, op)?;
    let node = Node { op, stage: Stage::Validate, inputs: &inputs };
    // Validation has seen all that there is to a constant.
    let shape = if inputs.is_empty() { None } else { (operator.rules)(&node)? };
    let extents = (shape.into_iter().flatten())
        .map(|extent| extent.and_then(|extent| extent.try_into().ok()).filter(|&extent| extent > 0))
        .collect::<Option<_>>()
        .ok_or("would have a result without elements")?;
    let run = Run { node, budget: frame.budget(), extents };
    match operator.compute {
        Compute::One(compute) => frame.set(op.results[0], compute(&run)?),
        Compute::Two(compute) => frame.set_all(&op.results, compute(&run)?.map(Into::into)),
        Compute::InFrame(_) => unreachable!("it has returned"),
    }
    Ok(())
}

/// The operands, which must be as their types say: an op of another dialect may have made them.
fn operands(frame: &mut Frame<'_>, op: OpRef<'_>) -> Result<Vec<Tensor>> {
    let tensor = |&operand| {
        let (tensor, ty) = (frame.take(op, operand).into_tensor()?, op.ir.ty(operand));
        if ty.element().is_some() {
            let shape: Vec<_> = tensor.shape().iter().map(|&extent| Some(extent as i64)).collect();
            let (found, element) = (Some(shape.clone()), tensor.element());
            if element_of(ty.element_or_self()) != Some(element)
                || !compatible(&found, &shape_of(ty))
            {
                return Err(format!("got {element} in the shape {} for {ty}", show(&shape)).into());
            }
            if tensor.is_empty() {
                return Err("got a tensor without elements, which TOSA forbids".into());
            }
        }
        Ok(tensor)
    };
    op.operands.iter().map(tensor).collect()
}

impl<'a> Deref for Run<'a> {
    type Target = Node<'a>;

    fn deref(&self) -> &Node<'a> {
        &self.node
    }
}

impl Run<'_> {
    /// The element type of the results.
    pub(super) fn output_element(&self) -> Result<Element> {
        let ty = self.op.result_type(0).element_or_self();
        element_of(ty).ok_or_else(|| Fault::unsupported(format_args!("the type {ty}")))
    }

    /// A result of zeros.
    pub(super) fn output(&self) -> Result<Tensor> {
        self.scratch(self.output_element()?)
    }

    /// Zeros in the shape of the result, for a kernel that computes in a wider type.
    pub(super) fn scratch(&self, element: Element) -> Result<Tensor> {
        Ok(Tensor::zeros(element, &self.extents, self.budget)?)
    }

    /// As [`scratch`](Self::scratch), but not cleared, for a kernel that writes every element.
    pub(super) fn to_overwrite(&self, element: Element) -> Result<Tensor> {
        Ok(Tensor::to_overwrite(element, &self.extents, self.budget)?)
    }

    /// Narrows what such a kernel computed to the type of the result.
    pub(super) fn finish(&self, scratch: Tensor) -> Result<Tensor> {
        Ok(scratch.converted(self.output_element()?, self.budget)?)
    }

    /// An operand, converted to `element`.
    pub(super) fn wide(&self, operand: usize, element: Element) -> Result<Tensor> {
        Ok(self.inputs[operand].converted(element, self.budget)?)
    }

    pub(super) fn is_float(&self) -> bool {
        self.inputs[0].element().is_float()
    }

    /// The type in which kernels compute on the first operand: `f32`, `i32` or `i64`.
    pub(super) fn working_element(&self) -> Element {
        match self.inputs[0].element() {
            element if element.is_float() => Element::F32,
            Element::I64 => Element::I64,
            _ => Element::I32,
        }
    }

    /// How an operand is repeated to the shape of the result.
    pub(super) fn broadcast(&self, operand: usize) -> View {
        View::broadcast(self.inputs[operand].shape(), &self.extents)
    }

    /// What `view` sees of the first operand, as the result.
    pub(super) fn viewed(&self, view: &View) -> Result<Tensor> {
        Ok(self.inputs[0].viewed(view, &self.extents, self.budget)?)
    }

    /// The refusal of data for which TOSA defines no result at a position of `within`.
    pub(super) fn undefined(&self, within: &Tensor, at: Undefined, why: impl Display) -> Fault {
        format!("has no defined result at element {:?}: {why}", within.index_of(at.0)).into()
    }
}
