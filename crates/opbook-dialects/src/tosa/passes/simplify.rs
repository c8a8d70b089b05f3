//! What `canonicalize` does to TOSA ops. Each function tells whether it changed anything.

use opbook_ir::{Builder, DenseElements, OpId, OpState, PassRun, Type};

use crate::tosa::node::{Node, Stage};

/// A pad that adds nothing goes, unless it changes the type.
pub(in crate::tosa) fn pad(run: &mut PassRun<'_>, id: OpId) -> bool {
    let n = Node::new(run.op(id), Stage::Infer);
    let is_idle = n.op.operand_type(0) == n.op.result_type(0)
        && n.integers(1).is_some_and(|amounts| amounts.iter().all(|&amount| amount == 0));
    if is_idle {
        let input = n.op.operands[0];
        run.ir.replace_op(id, &[input]);
    }
    is_idle
}

/// A sum of constants is a constant.
pub(in crate::tosa) fn add_shape(run: &mut PassRun<'_>, id: OpId) -> bool {
    let n = Node::new(run.op(id), Stage::Infer);
    let Some((a, b)) = n.integers(0).zip(n.integers(1)) else { return false };
    let sums: Option<Vec<_>> = a.iter().zip(b).map(|(a, b)| a.checked_add(b)).collect();
    let Some(sums) = sums else { return false };
    let literal = DenseElements::from_ints(Type::tensor([sums.len() as i64], Type::index()), sums);
    let (state, ty) =
        (OpState::new("tosa.const_shape").attr("values", literal), n.op.result_type(0).clone());
    let sum = Builder::before(run.ir, id).value(state, ty);
    run.ir.replace_op(id, &[sum]);
    true
}
