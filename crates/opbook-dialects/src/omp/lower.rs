//! The pass `omp-atomics-to-llvm`.

use opbook_ir::{
    AttrKind, Attribute, BlockId, Builder, DYNAMIC, FloatKind, InsertPoint, Ir, OpId, OpRef,
    OpState, Pass, PassRun, Result, Signedness, Type, TypeKind, Value,
};
use rustc_hash::FxHashMap;

use super::atomic::{Atomic, Change, Kept, Operator, Order};
use crate::llvm;

pub(super) const PASS: Pass = Pass {
    name: "omp-atomics-to-llvm",
    summary: "Lowers omp.atomic.* to LLVM's atomic loads, stores, atomicrmw and cmpxchg",
    options: &[],
    run,
};

fn run(pass: &mut PassRun<'_>) -> Result<()> {
    let is_outermost = |op: OpRef<'_>| {
        super::ATOMICS.contains(&&*op.name)
            && op.parent().is_none_or(|parent| &*parent.name != "omp.atomic.capture")
    };
    let mut atomics = pass.ir.walk(pass.root);
    atomics.retain(|&id| is_outermost(pass.op(id)));
    // Last first: splitting a block then moves each op once, and nested ops precede their copies.
    for id in atomics.into_iter().rev() {
        match Lowering::of(pass.op(id)) {
            Ok(lowering) => lowering.apply(pass.ir, id),
            Err(reason) => pass.errors.insert(0, pass.op(id).error(reason)),
        }
    }
    Ok(())
}

/// All that is decided about one op before the IR changes.
struct Lowering {
    atomic: Atomic,
    /// The type in which LLVM's atomic instructions see the value, and its bytes.
    stored: Type,
    bytes: u32,
    /// The `atomicrmw` that does it, and its operand.
    instruction: Option<(&'static str, Value)>,
    /// Whether the op's region may get more blocks.
    may_branch: bool,
}

impl Lowering {
    fn of(op: OpRef<'_>) -> std::result::Result<Lowering, String> {
        let atomic = Atomic::of(op)?;
        let ty = &atomic.ty;
        let (stored, bits) = match ty.kind() {
            TypeKind::Integer { width: width @ 1..=64, .. } => {
                let bits = width.next_power_of_two().max(8);
                (Type::int(bits), bits)
            }
            TypeKind::Index => (Type::int(64), 64),
            TypeKind::Float(
                kind @ (FloatKind::F16 | FloatKind::BF16 | FloatKind::F32 | FloatKind::F64),
            ) => (ty.clone(), kind.width()),
            _ if llvm::is_pointer(ty) => (ty.clone(), 64),
            _ => return Err(format!("cannot be lowered: LLVM has no atomic instruction for {ty}")),
        };
        let destination = match atomic.kept {
            Some(Kept::OldAt(v) | Kept::NewAt(v)) => Some(v),
            _ => None,
        };
        for ty in [atomic.address].into_iter().chain(destination).map(|v| op.ir.ty(v)) {
            if !llvm::is_pointer(ty) && memref_offset(ty).is_none() {
                return Err(format!("cannot be lowered: the address of {ty} is not known"));
            }
        }
        let same_width = ty.bit_width().is_none_or(|width| width == bits);
        let instruction = atomic.change.and_then(|change| instruction(op.ir, change));
        let instruction = instruction.filter(|&(name, _)| same_width || name == "xchg");
        let may_branch = op.parent().is_some_and(|parent| {
            parent.has_trait("FunctionOpInterface")
                || &*parent.name == "scf.execute_region"
                || parent.dialect() == "omp" && !parent.has_trait("SingleBlock")
        });
        Ok(Lowering { atomic, stored, bytes: bits / 8, instruction, may_branch })
    }

    fn apply(&self, ir: &mut Ir, op: OpId) {
        let Atomic { address, order, change, kept, .. } = self.atomic;
        let b = &mut Builder::before(ir, op);
        let pointer = self.pointer(b, address);
        let (old, new) = match (change, self.instruction) {
            (None, _) => (self.load(b, pointer, order), None),
            (Some(Change::To(value)), _) if kept.is_none() => {
                let store = OpState::new("llvm.store").operands([self.pack(b, value), pointer]);
                b.op(self.ordered(store, order));
                return b.ir.erase(op);
            }
            (Some(change), Some((name, operand))) => {
                let state = OpState::new("llvm.atomicrmw")
                    .operands([pointer, self.pack(b, operand)])
                    .attr("bin_op", llvm::rmw_operator(name))
                    .attr("ordering", ordering(order));
                let old = b.value(state, self.stored.clone());
                let keeps_new = matches!(kept, Some(Kept::NewAt(_)));
                (old, keeps_new.then(|| self.compute(b, change, old)))
            }
            (Some(change), None) => {
                let (old, new) = self.exchange_loop(b, op, pointer, change);
                (old, Some(new))
            }
        };
        let (destination, value) = match kept {
            Some(Kept::OldAt(destination)) => (destination, old),
            Some(Kept::NewAt(destination)) => (destination, new.unwrap_or(old)),
            Some(Kept::OldAsResult(_)) => {
                let result = self.unpack(b, old);
                return b.ir.replace_op(op, &[result]);
            }
            None => return b.ir.erase(op),
        };
        let destination = self.pointer(b, destination);
        b.op(OpState::new("llvm.store").operands([value, destination]));
        b.ir.erase(op);
    }

    /// Builds the loop before `op`, and returns the value that it replaced and the one it stored.
    fn exchange_loop(
        &self,
        b: &mut Builder<'_>,
        op: OpId,
        pointer: Value,
        change: Change,
    ) -> (Value, Value) {
        if !self.may_branch {
            let region = b.region(&[], |b, _| _ = b.op(OpState::new("scf.yield")));
            b.op(OpState::new("scf.execute_region").region(region));
            b.ir.insert(op, InsertPoint::Start(b.ir.blocks(region)[0]));
        }
        // `cmpxchg` compares bits, and so takes no floats.
        let is_float = self.stored.as_float().is_some();
        let word = if is_float { Type::int(self.bytes * 8) } else { self.stored.clone() };
        let bitcast = |b: &mut Builder<'_>, value, ty: &Type| {
            if is_float { unary(b, "llvm.bitcast", value, ty.clone()) } else { value }
        };
        let load = OpState::new("llvm.load").operands([pointer]);
        let guess = b.value(self.ordered(load, Order::Relaxed), word.clone());
        let before = b.ir[op].block().expect("the op is in a block");
        let (attempt, done) = (b.ir.split_block(op), b.ir.split_block(op));
        b.at_end(before).op(OpState::new("llvm.br").operands([guess]).successor(attempt));

        let expected = b.ir.add_argument(attempt, word.clone());
        let b = &mut b.at_end(attempt);
        let old = bitcast(b, expected, &self.stored);
        let new = self.compute(b, change, old);
        let exchange = OpState::new("llvm.cmpxchg")
            .operands([pointer, expected, bitcast(b, new, &word)])
            .attr("success_ordering", ordering(self.atomic.order))
            .attr("failure_ordering", ordering(self.atomic.order.for_load()));
        let pair = b.value(exchange, llvm::struct_type(&[word.clone(), Type::int(1)]));
        let [found, stored] = [(0, word), (1, Type::int(1))].map(|(position, ty)| {
            let member = OpState::new("llvm.extractvalue").operands([pair]);
            b.value(member.attr("position", Attribute::dense_array(64, [position])), ty)
        });
        let branch = OpState::new("llvm.cond_br").operands([stored, found]).segments([1, 0, 1]);
        b.op(branch.successor(done).successor(attempt));
        (old, new)
    }

    /// The new value from the old one, both as stored.
    fn compute(&self, b: &mut Builder<'_>, change: Change, old: Value) -> Value {
        let new = match change {
            Change::To(value) => value,
            Change::By(block) => {
                let old = self.unpack(b, old);
                inline(b, block, old)
            }
            Change::Operator(operator) => {
                let (old, other) = (self.narrow(b, old), self.signless(b, operator.operand));
                let new = apply_operator(b, operator, old, other);
                return self.widen(b, new);
            }
        };
        self.pack(b, new)
    }

    fn load(&self, b: &mut Builder<'_>, pointer: Value, order: Order) -> Value {
        let load = OpState::new("llvm.load").operands([pointer]);
        b.value(self.ordered(load, order), self.stored.clone())
    }

    fn ordered(&self, access: OpState, order: Order) -> OpState {
        let alignment = Attribute::int(self.bytes, Type::int(64));
        access.attr("ordering", ordering(order)).attr("alignment", alignment)
    }

    fn pointer(&self, b: &mut Builder<'_>, address: Value) -> Value {
        let Some(offset) = memref_offset(b.ir.ty(address)) else { return address };
        let mut at = unary(b, "memref.extract_aligned_pointer_as_index", address, Type::index());
        if offset != 0 {
            let bytes = Attribute::int(offset.wrapping_mul(self.bytes.into()), Type::index());
            let bytes = b.value(OpState::new("arith.constant").attr("value", bytes), Type::index());
            at = b.value(OpState::new("arith.addi").operands([at, bytes]), Type::index());
        }
        let integer = unary(b, "arith.index_cast", at, Type::int(64));
        unary(b, "llvm.inttoptr", integer, llvm::pointer_type())
    }

    /// From the op's value type to the stored one.
    fn pack(&self, b: &mut Builder<'_>, value: Value) -> Value {
        let signless = self.signless(b, value);
        self.widen(b, signless)
    }

    fn unpack(&self, b: &mut Builder<'_>, stored: Value) -> Value {
        let narrow = self.narrow(b, stored);
        convert(b, self.sign_cast(), narrow, &self.atomic.ty)
    }

    fn signless(&self, b: &mut Builder<'_>, value: Value) -> Value {
        convert(b, self.sign_cast(), value, &self.signless_type())
    }

    fn widen(&self, b: &mut Builder<'_>, value: Value) -> Value {
        convert(b, "llvm.zext", value, &self.stored)
    }

    fn narrow(&self, b: &mut Builder<'_>, stored: Value) -> Value {
        convert(b, "llvm.trunc", stored, &self.signless_type())
    }

    /// The op's value type as LLVM knows it.
    fn signless_type(&self) -> Type {
        match self.atomic.ty.as_integer() {
            Some((width, _)) => Type::integer(width, Signedness::Signless),
            None => self.stored.clone(),
        }
    }

    fn sign_cast(&self) -> &'static str {
        if self.atomic.ty.is_index() {
            "arith.index_cast"
        } else {
            "builtin.unrealized_conversion_cast"
        }
    }
}

fn ordering(order: Order) -> Attribute {
    let number = match order {
        Order::Relaxed => llvm::MONOTONIC,
        Order::Acquire => llvm::ACQUIRE,
        Order::Release => llvm::RELEASE,
        Order::AcqRel => llvm::ACQ_REL,
        Order::SeqCst => llvm::SEQ_CST,
    };
    Attribute::int(number, Type::int(64))
}

/// Where the first element of a memref in ordinary memory is, if its type tells.
fn memref_offset(ty: &Type) -> Option<i64> {
    let TypeKind::MemRef { layout, memory_space: None, .. } = ty.kind() else { return None };
    match layout.as_ref().map(Attribute::kind) {
        None => Some(0),
        Some(&AttrKind::Strided { offset, .. }) if offset != DYNAMIC => Some(offset),
        Some(_) => None,
    }
}

/// The operator and the operand of the `atomicrmw` that makes exactly this change.
fn instruction(ir: &Ir, change: Change) -> Option<(&'static str, Value)> {
    let (mnemonic, operand, old_is_left) = match change {
        Change::To(value) => return Some(("xchg", value)),
        Change::Operator(operator) if operator.inverted => return None,
        Change::Operator(operator) => (operator.mnemonic, operator.operand, operator.old_is_left),
        Change::By(block) => {
            let old = ir.arguments(block)[0];
            let yielded = ir[ir.last_op(block)?].operands[0];
            let op = match ir.ops(block).collect::<Vec<_>>()[..] {
                [_] if yielded != old => return Some(("xchg", yielded)),
                [op, _] if ir[op].results[..] == [yielded] => &ir[op],
                _ => return None,
            };
            let mnemonic = op.name.strip_prefix("arith.").or_else(|| llvm::as_arith(&op.name))?;
            match op.operands[..] {
                [a, b] if a == old && b != old => (mnemonic, b, true),
                [a, b] if a != old && b == old => (mnemonic, a, false),
                _ => return None,
            }
        }
    };
    let commutes = !mnemonic.starts_with("sub");
    llvm::rmw_for(mnemonic).filter(|_| commutes || old_is_left).map(|name| (name, operand))
}

/// Copies the ops of an update's block, and returns what it yields for `old`.
fn inline(b: &mut Builder<'_>, block: BlockId, old: Value) -> Value {
    let mut mapping = FxHashMap::from_iter([(b.ir.arguments(block)[0], old)]);
    let mut ops: Vec<OpId> = b.ir.ops(block).collect();
    let yielded = ops.pop().map_or(old, |end| b.ir[end].operands[0]);
    for op in ops {
        b.clone_op(op, &mut mapping);
    }
    *mapping.get(&yielded).unwrap_or(&yielded)
}

fn apply_operator(b: &mut Builder<'_>, operator: Operator, old: Value, other: Value) -> Value {
    let ty = b.ir.ty(old).clone();
    let operands = if operator.old_is_left { [old, other] } else { [other, old] };
    let value = match llvm::from_arith(operator.mnemonic) {
        Some(name) => b.value(OpState::new(name).operands(operands), ty.clone()),
        // Only the extremes of integers of odd widths get here; `atomicrmw` does the others.
        None => {
            let predicate = match operator.mnemonic {
                "maxsi" => "sgt",
                "minsi" => "slt",
                "maxui" => "ugt",
                _ => "ult",
            };
            let compare = OpState::new("llvm.icmp").attr("predicate", llvm::relation(predicate));
            let first = b.value(compare.operands(operands), Type::int(1));
            b.value(OpState::new("llvm.select").operands([first]).operands(operands), ty.clone())
        }
    };
    if !operator.inverted {
        return value;
    }
    let ones = OpState::new("llvm.mlir.constant").attr("value", Attribute::int(-1, ty.clone()));
    let ones = b.value(ones, ty.clone());
    b.value(OpState::new("llvm.xor").operands([value, ones]), ty)
}

fn unary(b: &mut Builder<'_>, name: &str, value: Value, ty: Type) -> Value {
    b.value(OpState::new(name).operands([value]), ty)
}

fn convert(b: &mut Builder<'_>, name: &str, value: Value, ty: &Type) -> Value {
    if b.ir.ty(value) == ty { value } else { unary(b, name, value, ty.clone()) }
}
