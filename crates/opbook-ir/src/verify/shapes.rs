//! The standard traits that relate the types and shapes of operands and results.

use super::Findings;
use crate::cpp::all;
use crate::{DYNAMIC, Topic, Type, TypeKind};

/// Checks the trait `name`; returns whether it is one of these.
pub(super) fn check<'a>(
    findings: &mut Findings<'a>,
    definition: &'a opbook_ods::Op,
    name: &str,
) -> bool {
    if !name.starts_with("Same") && !name.starts_with("Results") && name != "Elementwise" {
        return false;
    }
    let op = findings.op;
    let scope = super::scope(op, definition);
    let (operands, results) = (op.ir.types(&op.operands), op.ir.types(&op.results));
    let both = [&operands[..], &results].concat();
    let elements = |types: &[Type]| {
        pairwise(types, |a, b| {
            if a == b {
                a.same_as(b)
            } else {
                scope.element_or_self(a)?.same_as(&scope.element_or_self(b)?)
            }
        })
    };
    // Whether a dialect's type has a shape, and which, is up to its C++.
    let shaped = |types: &[Type], test: &dyn Fn() -> bool| {
        let is_plain = |ty: &Type| {
            ty.element().is_some()
                || scope.is_a(&ty.clone().into(), "::mlir::ShapedType") == Some(false)
        };
        (types.iter().all(is_plain) || types.iter().all(|ty| *ty == types[0] && !ty.is_unknown()))
            .then(test)
    };
    let (truth, demand) = match name {
        "SameTypeOperands" => {
            (pairwise(&operands, Type::same_as), "requires all operands to have the same type")
        }
        "SameOperandsAndResultType" => {
            let encodings = pairwise(&both, same_encoding);
            let truth = all([elements(&both), shaped(&both, &|| compatible(&both)), encodings]);
            (truth, "requires the same type for all operands and results")
        }
        "SameOperandsElementType" => {
            (elements(&operands), "requires the same element type for all operands")
        }
        "SameOperandsAndResultElementType" => {
            (elements(&both), "requires the same element type for all operands and results")
        }
        "SameOperandsShape" => (
            shaped(&operands, &|| compatible(&operands)),
            "requires the same shape for all operands",
        ),
        "SameOperandsAndResultShape" => (
            shaped(&both, &|| compatible(&both)),
            "requires the same shape for all operands and results",
        ),
        "SameOperandsAndResultRank" => {
            let ranks = || both.iter().filter_map(|ty| Some(ty.shape()?.len()));
            let has_ranked_operand = operands.iter().any(|ty| ty.shape().is_some());
            (
                shaped(&both, &|| !has_ranked_operand || ranks().min() == ranks().max()),
                "operands and results don't have matching ranks",
            )
        }
        "Elementwise" => (
            (!both.iter().any(Type::is_unknown)).then(|| elementwise(&operands, &results)),
            "is elementwise: all non-scalar operands and all results must have the same shape and base type",
        ),
        "ResultsBroadcastableShape" => (
            shaped(&both, &|| broadcastable(&operands, &results)),
            "operands and results don't have broadcast-compatible shapes",
        ),
        "ResultsAreFloatLike" => (
            all(results.iter().map(|ty| Some(scope.element_or_self(ty)?.as_float().is_some()))),
            "requires a floating point type",
        ),
        _ => return false,
    };
    let needs_operand = name.starts_with("SameOperands") && name != "SameOperandsAndResultRank";
    if needs_operand && (operands.is_empty() || results.is_empty() && name.contains("AndResult")) {
        findings.fail(
            crate::ErrorKind::Constraint,
            format_args!("has `{name}`, so it needs an operand, and a result if it compares them"),
        );
        return true;
    }
    findings.require(
        truth,
        |op| op.error(demand).about(Topic::Type),
        || format!("C++ checks its `{name}` on these types"),
    );
    true
}

fn pairwise(types: &[Type], same: impl Fn(&Type, &Type) -> Option<bool>) -> Option<bool> {
    all(types.windows(2).map(|pair| same(&pair[0], &pair[1])))
}

fn same_encoding(left: &Type, right: &Type) -> Option<bool> {
    match (left.kind(), right.kind()) {
        (TypeKind::Tensor { encoding: a, .. }, TypeKind::Tensor { encoding: b, .. }) if a != b => {
            None
        }
        _ => Some(true),
    }
}

/// Whether all are scalars, or all are containers whose known sizes agree.
fn compatible(types: &[Type]) -> bool {
    let containers = types.iter().filter(|ty| ty.element().is_some()).count();
    let shapes: Vec<&[i64]> = types.iter().filter_map(Type::shape).collect();
    let agree = |axis: usize| {
        let known = || shapes.iter().map(|shape| shape[axis]).filter(|&size| size != DYNAMIC);
        known().min() == known().max()
    };
    let rank = shapes.first().map_or(0, |shape| shape.len());
    (containers == 0 || containers == types.len())
        && shapes.iter().all(|shape| shape.len() == rank)
        && (0..rank).all(agree)
}

fn elementwise(operands: &[Type], results: &[Type]) -> bool {
    let is_mappable =
        |ty: &&Type| matches!(ty.kind(), TypeKind::Vector { .. } | TypeKind::Tensor { .. });
    let mapped: Vec<Type> = operands.iter().chain(results).filter(is_mappable).cloned().collect();
    let base = |ty: &Type| (std::mem::discriminant(ty.kind()), ty.shape().is_some());
    mapped.is_empty()
        || operands.iter().any(|ty| is_mappable(&ty))
            && results.iter().all(|ty| is_mappable(&ty))
            && mapped.iter().all(|ty| base(ty) == base(&mapped[0]))
            && compatible(&mapped)
}

fn broadcastable(operands: &[Type], results: &[Type]) -> bool {
    // The sizes of the broadcast, innermost first.
    let mut sizes: Vec<i64> = Vec::new();
    let mut shapes = operands.iter().filter_map(Type::shape).peekable();
    if shapes.peek().is_none() {
        return true;
    }
    for shape in shapes {
        sizes.resize(sizes.len().max(shape.len()), 1);
        for (size, &own) in sizes.iter_mut().zip(shape.iter().rev()) {
            match (*size, own) {
                (1, _) | (DYNAMIC, 2..) => *size = own,
                (_, 1 | DYNAMIC) | (DYNAMIC, _) => {}
                (size, own) if size == own => {}
                _ => return false,
            }
        }
    }
    results.iter().filter_map(Type::shape).all(|shape| {
        let fits = |(&size, &own): (&i64, &i64)| size == own || size == DYNAMIC || own == DYNAMIC;
        shape.len() >= sizes.len() && sizes.iter().zip(shape.iter().rev()).all(fits)
    })
}
