//! Running an int8 convolution together with the rescale and the clamp that follow it.
//!
//! The convolution's result then holds the final bytes. The ops that follow apply their rules to
//! the first input of a shape, and hand those bytes on. Only what cannot fail is fused, so the
//! errors stay the same.

use std::iter::successors;
use std::sync::OnceLock;

use opbook_exec::{Element, Frame, Reservation, Result, Tensor};
use opbook_ir::{OpId, OpRef, Value};
use opbook_kernels::layer::{Layer, Parameters};

use super::node::{Node, Stage};
use super::operator::Operator;
use super::ops::{convolutions, rescale, unary};
use super::run::Run;

pub(super) struct Fused {
    layer: Layer,
    /// The ops whose work the layer does too.
    followers: Vec<OpId>,
    /// The last of those and of the reshapes around them, if only constants lie between.
    last: Option<OpId>,
    /// The shape of its result, once the rules of all of them have held.
    last_extents: OnceLock<Vec<usize>>,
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
        let (mut followers, mut chain) = (vec![rescale.id], with_reshapes(rescale));
        if let Some(clamp) = follower(*chain.last()?, "tosa.clamp") {
            let bounds = unary::bounds(&Node::new(clamp, Stage::Validate));
            shrink = shrink.clamped(bounds.map(|bound| bound as i8));
            followers.push(clamp.id);
            chain.extend(with_reshapes(clamp));
        }

        let (convolution, bias) = convolutions::geometry_and_bias(run, depthwise).ok()?;
        let _workspace = run.budget.reserve(convolution.workspace(0, bias.len())).ok()?;
        let parameters = Parameters {
            weights: weights.values(),
            bias: bias.values(),
            input_zp: input_zp.integer(0) as i8,
        };
        let layer = Layer::new(&convolution, input.len(), parameters, shrink)?;
        let _room = run.budget.reserve(layer.size()).ok()?;
        let last = last_in_a_row(frame, run.op, &chain);
        Some(Fused { layer, followers, last, last_extents: OnceLock::new(), _room })
    }

    /// Runs the layer of the convolution `op`, whose result has these `extents`.
    pub(super) fn run(
        &self,
        frame: &mut Frame<'_>,
        op: OpRef<'_>,
        extents: &[usize],
    ) -> Result<()> {
        let known = self.last.zip(self.last_extents.get());
        let extents = known.map_or(extents, |(_, extents)| extents);
        let mut out = Tensor::to_overwrite(Element::I8, extents, frame.budget())?;
        let workspace = frame.budget().reserve(self.layer.workspace())?;
        self.layer.run(frame.tensor(op.operands[0])?.values(), out.values_mut());
        drop(workspace);
        if let Some((last, _)) = known {
            frame.set(op.ir[last].results[0], out);
            frame.skip_through(last);
            return Ok(());
        }
        frame.set(op.results[0], out);
        for &follower in &self.followers {
            frame.mark_done_early(op.at(follower));
        }
        if let Some(last) = self.last {
            frame.run_through(op, last)?;
            // A result that nothing uses is gone already.
            if let Ok(result) = frame.tensor(op.ir[last].results[0]) {
                self.last_extents.get_or_init(|| result.shape().to_vec());
            }
        }
        Ok(())
    }
}

fn with_reshapes(op: OpRef<'_>) -> Vec<OpRef<'_>> {
    successors(Some(op), |&op| follower(op, "tosa.reshape")).collect()
}

/// The last op of `chain`, if nothing else after `op` and before it varies.
fn last_in_a_row(frame: &Frame<'_>, op: OpRef<'_>, chain: &[OpRef<'_>]) -> Option<OpId> {
    let are_constant = |values: &[Value]| values.iter().all(|&value| frame.is_constant(value));
    let after = successors(op.ir.next_op(op.id), |&id| op.ir.next_op(id));
    let mut varying = after.filter(|&id| {
        let results = &op.ir[id].results;
        results.is_empty() || !are_constant(results)
    });
    let is_in_a_row =
        chain.iter().all(|it| varying.next() == Some(it.id) && are_constant(&it.operands[1..]));
    chain.last().filter(|_| is_in_a_row).map(|last| last.id)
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
