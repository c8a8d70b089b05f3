//! Running an int8 convolution together with the rescale and the clamp that follow it.
//!
//! The convolution's result then holds the final bytes. The ops that follow still apply their
//! rules, and hand those bytes on. Only what cannot fail is fused, so the errors stay the same.

use opbook_exec::{Element, Frame, Reservation, Result, Tensor};
use opbook_ir::{OpId, OpRef};
use opbook_kernels::layer::{Layer, Parameters};

use super::node::{Node, Stage};
use super::operator::Operator;
use super::ops::{convolutions, rescale, unary};
use super::run::Run;

pub(super) struct Fused {
    layer: Layer,
    /// The ops whose work the layer does too.
    followers: Vec<OpId>,
    _room: Reservation,
}

impl Fused {
    /// `None` if the op of `run` begins no layer.
    pub(super) fn new(frame: &Frame<'_>, run: &Run<'_>) -> Option<Fused> {
        let depthwise = match &*run.op.name {
            "tosa.conv2d" => false,
            "tosa.depthwise_conv2d" => true,
            _ => return None,
        };
        let &[input, weights, _, input_zp, weight_zp] = run.inputs else { return None };
        let is_fit = frame.machine.observer.is_none()
            && [input, weights].iter().all(|it| it.element() == Element::I8)
            && run.op.operands[1..].iter().all(|&operand| frame.is_constant(operand))
            && weight_zp.integer(0) == 0;
        if !is_fit {
            return None;
        }

        let rescale = follower(run.op, "tosa.rescale")?;
        let mut shrink = rescale::as_shrink(&Node::new(rescale, Stage::Validate))?;
        let mut followers = vec![rescale.id];
        let reshaped = follower(rescale, "tosa.reshape").unwrap_or(rescale);
        if let Some(clamp) = follower(reshaped, "tosa.clamp") {
            let bounds = unary::bounds(&Node::new(clamp, Stage::Validate));
            shrink = shrink.clamped(bounds.map(|bound| bound as i8));
            followers.push(clamp.id);
        }

        let (convolution, bias) = convolutions::geometry_and_bias(run, depthwise).ok()?;
        let _workspace = run.budget.reserve(convolution.workspace(0, bias.len())).ok()?;
        let parameters = Parameters {
            weights: weights.values(),
            bias: bias.values(),
            input_zp: input_zp.integer(0) as i8,
        };
        let layer = Layer::new(&convolution, input.len(), parameters, shrink)?;
        Some(Fused { _room: run.budget.reserve(layer.size()).ok()?, layer, followers })
    }

    /// Runs the layer of the convolution `op`, whose result has these `extents`.
    pub(super) fn run(
        &self,
        frame: &mut Frame<'_>,
        op: OpRef<'_>,
        extents: &[usize],
    ) -> Result<()> {
        let mut out = Tensor::to_overwrite(Element::I8, extents, frame.budget())?;
        let _workspace = frame.budget().reserve(self.layer.workspace())?;
        self.layer.run(frame.tensor(op.operands[0])?.values(), out.values_mut());
        frame.set(op.results[0], out);
        for &follower in &self.followers {
            frame.mark_done_early(op.at(follower));
        }
        Ok(())
    }
}

/// The op called `name` in the block of `op`, if it alone uses the result, as its first operand.
fn follower<'a>(op: OpRef<'a>, name: &str) -> Option<OpRef<'a>> {
    let &[user] = op.ir.users(op.results[0]) else { return None };
    let user = op.at(user);
    let follows = &*user.name == name
        && user.block() == op.block()
        && user.operands[0] == op.results[0]
        && Operator::of(user).is_ok_and(|operator| !operator.is_legacy);
    follows.then_some(user)
}
