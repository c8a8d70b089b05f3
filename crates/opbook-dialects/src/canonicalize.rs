//! The pass `canonicalize`: each dialect's simplifications, shared constants, and no dead code.

use opbook_ir::{Attribute, InsertPoint, OpId, OpRef, Pass, PassRun, Result, Type, TypeKind};
use rustc_hash::FxHashMap;

use crate::{Registry, registry};

/// Simplifies one op, and says whether it changed anything.
pub(crate) type Simplify = fn(&mut PassRun<'_>, OpId) -> bool;

/// As in MLIR, the pass gives up on a fixed point after this many sweeps.
const SWEEPS: usize = 10;

pub(crate) fn register(registry: &mut Registry) {
    let summary = "Folds constants, simplifies ops and deletes dead code";
    registry.natives.pass(Pass { name: "canonicalize", summary, options: &[], run });
}

fn run(pass: &mut PassRun<'_>) -> Result<()> {
    for _ in 0..SWEEPS {
        let mut changed = false;
        for op in pass.ir.walk(pass.root) {
            let simplify = registry().simplifiers.get(&*pass.ir[op].name);
            if let Some(simplify) = simplify.filter(|_| can_simplify(pass, op)) {
                changed |= simplify(pass, op);
            }
        }
        share_constants(pass);
        if !(delete_dead_ops(pass) || changed) {
            break;
        }
    }
    Ok(())
}

/// A simplification rests on what the op means, and an earlier one may have erased the op.
fn can_simplify(pass: &PassRun<'_>, op: OpId) -> bool {
    pass.ir.ancestors(op).any(|outer| outer == pass.root)
        && registry().semantics.covers(pass.op(op))
}

/// Keeps one of each constant, at the start of the function that uses it.
fn share_constants(pass: &mut PassRun<'_>) {
    let mut kept: FxHashMap<(OpId, std::sync::Arc<str>, Attribute, Type), OpId> =
        FxHashMap::default();
    let mut last_hoisted = FxHashMap::default();
    for id in pass.ir.walk(pass.root) {
        let op = pass.op(id);
        let (Some(value), &[result], true) =
            (op.attr("value"), &op.results[..], op.has_trait("ConstantLike"))
        else {
            continue;
        };
        // An op without a definition may be isolated too.
        let is_boundary = |outer: &OpId| {
            op.at(*outer).definition().is_none_or(|def| def.has_trait("IsIsolatedFromAbove"))
        };
        let Some(scope) = op.ir.ancestors(id).find(is_boundary) else { continue };
        let (Some(entry), 1) = (op.ir.entry_block(scope, 0), op.ir[scope].regions.len()) else {
            continue;
        };
        let key = (scope, op.name.clone(), value.clone(), op.ir.ty(result).clone());
        let first = *kept.entry(key).or_insert(id);
        if first == id {
            let previous = last_hoisted.insert(scope, id);
            pass.ir.insert(id, previous.map_or(InsertPoint::Start(entry), InsertPoint::After));
        } else {
            pass.ir.replace_op(id, &[pass.ir[first].results[0]]);
        }
    }
}

fn delete_dead_ops(pass: &mut PassRun<'_>) -> bool {
    let mut changed = false;
    for id in pass.ir.walk(pass.root).into_iter().skip(1).rev() {
        let op = pass.op(id);
        if op.results.iter().all(|&result| op.ir.users(result).is_empty())
            && !op.has_trait("IsTerminator")
            && op.attr("sym_name").is_none()
            && is_unobservable(op)
        {
            pass.ir.erase(id);
            changed = true;
        }
    }
    changed
}

/// Whether ODS shows that the op at most reads and allocates.
fn is_unobservable(op: OpRef<'_>) -> bool {
    let Some(definition) = op.definition() else { return false };
    let listed = definition.traits.iter().flat_map(|listing| &listing.effects);
    let mut effects = listed.chain(definition.slots().flat_map(|slot| &slot.effects)).peekable();
    let declares_effects = effects.peek().is_some()
        || definition.traits.iter().any(|listing| listing.effect_base.is_some());
    if !effects.all(|effect| effect.effect.ends_with("Read") || effect.effect.ends_with("Allocate"))
    {
        return false;
    }
    if !op.has_trait("HasRecursiveMemoryEffects") {
        return declares_effects;
    }
    // What such an op does to its own buffers, as `linalg.generic` does, is told by C++ alone.
    let is_buffer = |ty: &Type| matches!(ty.kind(), TypeKind::MemRef { .. } | TypeKind::Dialect(_));
    !op.operands.iter().any(|&operand| is_buffer(op.ir.ty(operand)))
        && op.ir.children(op.id).all(|child| is_unobservable(op.at(child)))
}
