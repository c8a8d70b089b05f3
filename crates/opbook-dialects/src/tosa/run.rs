//! Executing an op: its rules on the actual operands, then its kernel.

use std::any::Any;
use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Deref;
use std::sync::OnceLock;

use opbook_exec::{Budget, Element, Fault, Frame, Result, Step, Tensor};
use opbook_ir::{OpRef, Value};
use opbook_kernels::Undefined;
use opbook_kernels::layout::View;

use super::fusion::Fused;
use super::node::{Node, Stage, compatible, shape_of, show};
use super::operator::{Compute, Operator};
use crate::quant::element_of;

/// However small its tensors, an op takes about as long as this many scalar ones.
const STEPS: u64 = 60;

/// An op whose rules hold for its operands.
pub(super) struct Run<'a> {
    node: Node<'a>,
    pub(super) budget: &'a Budget,
    /// The shape of the results, unless they are constants.
    pub(super) extents: &'a [usize],
    kept: Option<&'a Kept>,
}

/// What a kernel makes of an op's attributes and of its operands after the first.
type Kept = OnceLock<Box<dyn Any + Send + Sync>>;

/// What an op's rules said of its operands.
struct Checked {
    /// The operands that are no constants, with their elements and shapes.
    varying: Vec<(Value, Element, Vec<usize>)>,
    /// Whether it holds for all contents of those.
    is_lasting: bool,
    extents: Vec<usize>,
    fused: Option<Fused>,
    /// If those operands are constants.
    kept: Option<Kept>,
}

pub(super) fn prepare(op: OpRef<'_>) -> Result<Step> {
    let operator = Operator::of(op)?;
    if let Compute::InFrame(execute) = operator.compute {
        return Ok(Box::new(execute));
    }
    // An op that runs again mostly gets the shapes that it got first.
    let first = OnceLock::<Checked>::new();
    Ok(Box::new(move |frame, op| {
        frame.spend(STEPS)?;
        if let Some(checked) = first.get().filter(|checked| checked.holds_in(frame)) {
            return execute(operator, checked, frame, op);
        }
        let checked = Checked::new(operator, frame, op, first.get().is_none())?;
        execute(operator, &checked, frame, op)?;
        if checked.is_lasting {
            first.get_or_init(|| checked);
        }
        Ok(())
    }))
}

fn execute(
    operator: &Operator,
    checked: &Checked,
    frame: &mut Frame<'_>,
    op: OpRef<'_>,
) -> Result<()> {
    if frame.is_done_early(op) {
        let done = frame.take(op, op.operands[0]);
        frame.set(op.results[0], done);
        return Ok(());
    }
    if let Some(fused) = &checked.fused {
        return fused.run(frame, op, &checked.extents);
    }
    if let Compute::Reshape = operator.compute {
        let reshaped = frame.take(op, op.operands[0]).into_tensor()?.reshaped(&checked.extents);
        frame.set(op.results[0], reshaped.ok_or("changes the number of elements")?);
        return Ok(());
    }
    let inputs = operands(frame, op)?;
    let node = Node { inputs: &inputs, ..Node::new(op, Stage::Validate) };
    let run = Run {
        node,
        budget: frame.budget(),
        extents: &checked.extents,
        kept: checked.kept.as_ref(),
    };
    match operator.compute {
        Compute::One(compute) => frame.set(op.results[0], compute(&run)?),
        Compute::Two(compute) => frame.set_all(&op.results, compute(&run)?.map(Into::into)),
        Compute::Reshape | Compute::InFrame(_) => unreachable!("these do not get here"),
    }
    Ok(())
}

fn operands<'f>(frame: &'f Frame<'_>, op: OpRef<'_>) -> Result<Vec<&'f Tensor>> {
    let mut tensors = Vec::with_capacity(op.operands.len());
    for &operand in &op.operands {
        tensors.push(frame.tensor(operand)?);
    }
    Ok(tensors)
}

impl Checked {
    fn new(
        operator: &Operator,
        frame: &Frame<'_>,
        op: OpRef<'_>,
        may_fuse: bool,
    ) -> Result<Checked> {
        let inputs = operands(frame, op)?;
        // The first operand of an op that is done early holds its result.
        let given = op.operands.iter().zip(&inputs).skip(frame.is_done_early(op).into());
        for (&operand, tensor) in given {
            check_type(tensor, op.ir.ty(operand))?;
        }
        let node = Node { inputs: &inputs, ..Node::new(op, Stage::Validate) };
        // Validation has seen all that there is to a constant.
        let shape = if inputs.is_empty() { None } else { (operator.rules)(&node)? };
        let extents: Vec<usize> = (shape.into_iter().flatten())
            .map(|extent| extent?.try_into().ok().filter(|&extent| extent > 0))
            .collect::<Option<_>>()
            .ok_or("would have a result without elements")?;

        let (mut varying, mut is_lasting) = (Vec::new(), true);
        for (position, (&operand, tensor)) in op.operands.iter().zip(&inputs).enumerate() {
            if !frame.is_constant(operand) {
                varying.push((operand, tensor.element(), tensor.shape().to_vec()));
                is_lasting &= node.read.get() >> position.min(63) & 1 == 0;
            }
        }
        let run = Run { node, budget: frame.budget(), extents: &extents, kept: None };
        let fused = if may_fuse { Fused::new(frame, &run) } else { None };
        let kept = op.operands.iter().skip(1).all(|&it| frame.is_constant(it)).then(Kept::new);
        Ok(Checked { varying, is_lasting, extents, fused, kept })
    }

    fn holds_in(&self, frame: &Frame<'_>) -> bool {
        self.varying.iter().all(|(operand, element, shape)| {
            let is_alike = |it: &Tensor| it.element() == *element && it.shape().iter().eq(shape);
            frame.tensor(*operand).is_ok_and(is_alike)
        })
    }
}

/// An operand must be as its type says: an op of another dialect may have made it.
fn check_type(tensor: &Tensor, ty: &opbook_ir::Type) -> Result<()> {
    if ty.element().is_none() {
        return Ok(());
    }
    let shape: Vec<_> = tensor.shape().iter().map(|&extent| Some(extent as i64)).collect();
    let (found, element) = (Some(shape.clone()), tensor.element());
    if element_of(ty.element_or_self()) != Some(element) || !compatible(&found, &shape_of(ty)) {
        return Err(format!("got {element} in the shape {} for {ty}", show(&shape)).into());
    }
    if tensor.is_empty() {
        return Err("got a tensor without elements, which TOSA forbids".into());
    }
    Ok(())
}

impl<'a> Deref for Run<'a> {
    type Target = Node<'a>;

    fn deref(&self) -> &Node<'a> {
        &self.node
    }
}

impl Run<'_> {
    /// Calls `work` on what `make` makes, which must not depend on the first operand's contents.
    /// Later runs of the op use it again, unless another operand varies.
    pub(super) fn with_prepared<T: Any + Send + Sync, R>(
        &self,
        make: impl FnOnce() -> Result<T>,
        work: impl FnOnce(&T) -> Result<R>,
    ) -> Result<R> {
        if let Some(prepared) = self.kept.and_then(|kept| kept.get()?.downcast_ref()) {
            return work(prepared);
        }
        let prepared = make()?;
        let result = work(&prepared);
        if let Some(kept) = self.kept {
            kept.get_or_init(|| Box::new(prepared));
        }
        result
    }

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
        Ok(Tensor::zeros(element, self.extents, self.budget)?)
    }

    /// As [`scratch`](Self::scratch), but not cleared, for a kernel that writes every element.
    pub(super) fn to_overwrite(&self, element: Element) -> Result<Tensor> {
        Ok(Tensor::to_overwrite(element, self.extents, self.budget)?)
    }

    /// Narrows what such a kernel computed to the type of the result.
    pub(super) fn finish(&self, scratch: Tensor) -> Result<Tensor> {
        match self.output_element()? {
            element if element == scratch.element() => Ok(scratch),
            element => Ok(scratch.converted(element, self.budget)?),
        }
    }

    /// An operand, converted to `element`.
    pub(super) fn wide(&self, operand: usize, element: Element) -> Result<Cow<'_, Tensor>> {
        Ok(match self.inputs[operand] {
            own if own.element() == element => Cow::Borrowed(own),
            own => Cow::Owned(own.converted(element, self.budget)?),
        })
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
        View::broadcast(self.inputs[operand].shape(), self.extents)
    }

    /// What `view` sees of the first operand, as the result.
    pub(super) fn viewed(&self, view: &View) -> Result<Tensor> {
        Ok(self.inputs[0].viewed(view, self.extents, self.budget)?)
    }

    /// The refusal of data for which TOSA defines no result at a position of `within`.
    pub(super) fn undefined(&self, within: &Tensor, at: Undefined, why: impl Display) -> Fault {
        format!("has no defined result at element {:?}: {why}", within.index_of(at.0)).into()
    }
}
