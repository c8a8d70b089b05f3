//! Ops that are like one which has passed. Real IR repeats a few combinations of op and types.

use std::hash::{BuildHasher, Hasher};

use rustc_hash::FxBuildHasher;

use crate::context::op_info::OpInfo;
use crate::{AttrKind, OpId, OpRef, Value};

const MOST_REMEMBERED: usize = 1024;
/// Comparing which operands are the same value is quadratic.
const MOST_OPERANDS: usize = 16;

/// Ops that have passed the checks which look only at an op's name, types and attributes, and at
/// the name of its parent. Each has a place by a hash of these, until another op takes it.
pub(super) struct PassedOps(Vec<Option<OpId>>);

impl PassedOps {
    pub(super) fn new(ops: usize) -> PassedOps {
        PassedOps(vec![None; ops.next_power_of_two().min(MOST_REMEMBERED)])
    }

    /// The place for `op`, and whether it holds one for which those checks have the same outcome.
    pub(super) fn find(&mut self, op: OpRef<'_>, info: &OpInfo) -> (&mut Option<OpId>, bool) {
        let mut hasher = FxBuildHasher.build_hasher();
        hasher.write_u32(info.position);
        hasher.write_u32(op.parent().map_or(0, |parent| parent.info));
        for &value in op.operands.iter().chain(&op.results) {
            hasher.write_usize(op.ir.ty(value).address());
        }
        for (_, value) in op.attributes.iter() {
            if let AttrKind::Integer { value, .. } = value.kind() {
                hasher.write_u64(value.iter_u64_digits().next().unwrap_or(0));
            }
        }
        let at = hasher.finish() as usize & (self.0.len() - 1);
        let is_repeat = self.0[at].is_some_and(|earlier| are_alike(op, op.at(earlier)));
        (&mut self.0[at], is_repeat)
    }
}

fn are_alike(op: OpRef<'_>, other: OpRef<'_>) -> bool {
    let ir = op.ir;
    let (a, b) = (&ir[op.id], &ir[other.id]);
    let same_types = |left: &[Value], right: &[Value]| {
        left.len() == right.len() && left.iter().zip(right).all(|(&x, &y)| ir.ty(x) == ir.ty(y))
    };
    // A predicate may ask whether two operands are one value.
    let same_pattern = |at: usize| {
        (0..at).all(|before| {
            (a.operands[before] == a.operands[at]) == (b.operands[before] == b.operands[at])
        })
    };
    let parent = |id| ir.parent_op(id).map(|parent| &ir[parent].name);
    a.name == b.name
        && a.operands.len() <= MOST_OPERANDS
        && same_types(&a.operands, &b.operands)
        && same_types(&a.results, &b.results)
        && (1..a.operands.len()).all(same_pattern)
        && a.attributes == b.attributes
        && parent(op.id) == parent(other.id)
}
