//! What is worked out about a module once, before it runs.

use std::sync::OnceLock;

use opbook_ir::{self as ir, BlockId, Ir, OpId, OpRef, TypeKind};
use rustc_hash::FxHashMap;

use crate::semantics::{Execute, Jump, Step};
use crate::{Semantics, Value};

/// The slot of the first constant. No frame is that large.
const FIRST_CONSTANT: usize = 1 << 31;

/// Where each value lives, and when each tensor dies.
pub(crate) struct Plan {
    /// For each value, its position in the frame of its function, or among the constants.
    pub(crate) slots: Vec<u32>,
    /// The values that are the same whenever they are computed, once they have been.
    constants: Vec<OnceLock<Value>>,
    pub(crate) ops: Vec<PlannedOp>,
}

#[derive(Default)]
pub(crate) struct PlannedOp {
    pub(crate) action: OnceLock<Action>,
    /// If it is the first of some ops in a row whose results are constants, the last of them.
    pub(crate) last_constant: Option<OpId>,
    /// Tensors that nothing uses after this op.
    pub(crate) dead: Vec<ir::Value>,
    /// Those of them that the op uses just once, and so may take away.
    pub(crate) movable: Vec<ir::Value>,
    /// For a function, the number of values within it.
    pub(crate) frame_size: usize,
}

pub(crate) enum Action {
    Execute(Execute),
    Step(Step),
    Jump(Jump),
    Leave,
}

impl Plan {
    pub(crate) fn new(semantics: &Semantics, root: OpRef<'_>) -> Plan {
        let ir = root.ir;
        let all = ir.walk(root.id);
        let count = all.iter().map(|op| op.index() + 1).max().unwrap_or(0);
        let ops = std::iter::repeat_with(PlannedOp::default).take(count).collect();
        let mut plan = Plan { slots: vec![u32::MAX; ir.value_count()], constants: Vec::new(), ops };
        let mut scopes = FxHashMap::default();
        for op in all {
            let outer = ir.parent_op(op).and_then(|parent| scopes.get(&parent).copied());
            if ir[op].regions.is_empty() {
                continue;
            }
            let scope = outer.filter(|_| !root.at(op).has_trait("IsIsolatedFromAbove"));
            let scope = scope.unwrap_or(op);
            scopes.insert(op, scope);
            for &block in ir[op].regions.iter().flat_map(|&region| ir.blocks(region)) {
                plan.find_constants(semantics, root, block);
                plan.place(ir, block, scope);
            }
        }
        plan
    }

    /// The constant in that slot, if it holds one.
    #[inline]
    pub(crate) fn constant(&self, slot: usize) -> Option<&OnceLock<Value>> {
        self.constants.get(slot.checked_sub(FIRST_CONSTANT)?)
    }

    fn find_constants(&mut self, semantics: &Semantics, root: OpRef<'_>, block: BlockId) {
        let mut first = None;
        for op in root.ir.ops(block).map(|op| root.at(op)) {
            let is_constant =
                |value: &ir::Value| self.constant(self.slots[value.index()] as usize).is_some();
            if op.operands.iter().all(is_constant) && semantics.may_be_constant(op) {
                self.ops[first.get_or_insert(op.id).index()].last_constant = Some(op.id);
                self.slots[op.results[0].index()] = (FIRST_CONSTANT + self.constants.len()) as u32;
                self.constants.push(OnceLock::new());
            } else {
                first = None;
            }
        }
    }

    fn place(&mut self, ir: &Ir, block: BlockId, scope: OpId) {
        let mut order = None;
        let first = ir.ops(block).next();
        let arguments = ir.arguments(block).iter().map(|&value| (value, first));
        let results = (ir.ops(block))
            .flat_map(|op| ir[op].results.iter().map(move |&value| (value, Some(op))));
        for (value, birth) in arguments.chain(results) {
            if self.constant(self.slots[value.index()] as usize).is_some() {
                continue;
            }
            let size = &mut self.ops[scope.index()].frame_size;
            self.slots[value.index()] = *size as u32;
            *size += 1;
            if let (TypeKind::Tensor { .. }, Some(birth)) = (ir.ty(value).kind(), birth) {
                let order = order.get_or_insert_with(|| ir.ops(block).zip(0..).collect());
                self.bury(ir, value, birth, order);
            }
        }
    }

    /// A tensor that another block uses lives until its function returns.
    fn bury(&mut self, ir: &Ir, value: ir::Value, birth: OpId, order: &FxHashMap<OpId, usize>) {
        let (mut last, mut uses, mut direct) = (birth, 0, false);
        for &user in ir.users(value) {
            let mut around = std::iter::once(user).chain(ir.ancestors(user));
            let Some(holder) = around.find(|op| order.contains_key(op)) else { return };
            if order[&holder] > order[&last] {
                (last, uses) = (holder, 0);
            }
            if holder == last {
                (uses, direct) = (uses + 1, holder == user);
            }
        }
        let planned = &mut self.ops[last.index()];
        planned.dead.push(value);
        if uses == 1 && direct {
            planned.movable.push(value);
        }
    }
}
