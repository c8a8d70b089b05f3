//! Which result types follow from an op's definition alone.

use crate::{Argument, Op, TypeRelation, TypeSource};

const UNCHANGED: &str = "$_self";

/// A source for every result, or `None` if one has none, or if their number can vary.
pub(super) fn result_types(op: &Op) -> Option<Vec<TypeSource>> {
    if op.results.is_empty() || op.results.iter().any(|result| !result.arity.is_single()) {
        return None;
    }
    if op.has_trait("SameOperandsAndResultType") {
        let operand = op.operands.iter().position(|operand| operand.arity.is_single())?;
        let argument = Argument::Operand(operand);
        let source = TypeSource::Argument { argument, transformer: UNCHANGED.into() };
        return Some(vec![source; op.results.len()]);
    }

    let buildable =
        |result: &crate::Slot| result.constraint.builder.as_ref().map(|_| TypeSource::Buildable);
    let mut sources: Vec<Option<TypeSource>> = op.results.iter().map(buildable).collect();
    // A result may follow from another, so each round settles those whose source is known.
    while let Some((index, source)) = (0..sources.len())
        .filter(|&index| sources[index].is_none())
        .find_map(|index| Some((index, source_of(op, &op.results[index].name, &sources)?)))
    {
        sources[index] = Some(source);
    }
    sources.into_iter().collect()
}

fn source_of(op: &Op, result: &str, known: &[Option<TypeSource>]) -> Option<TypeSource> {
    let argument = |name: &str, transformer: &str| {
        Some(TypeSource::Argument {
            argument: op.find_argument(name)?,
            transformer: transformer.into(),
        })
    };
    let other_result = |name: &str, transformer: &str| {
        let index = op.results.iter().position(|it| it.name == name)?;
        known[index].as_ref().map(|_| TypeSource::Result { index, transformer: transformer.into() })
    };
    op.traits.iter().find_map(|it| match it.relation.as_ref()? {
        TypeRelation::Derived { from, to, transformer } if to == result => {
            argument(from, transformer).or_else(|| other_result(from, transformer))
        }
        TypeRelation::Same(names) if names.iter().any(|name| name == result) => {
            let from_argument = names.iter().find_map(|name| argument(name, UNCHANGED));
            from_argument.or_else(|| names.iter().find_map(|name| other_result(name, UNCHANGED)))
        }
        _ => None,
    })
}
