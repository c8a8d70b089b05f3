//! What came after the bundled dialect: the ops of TOSA 1.1, and the syntax of LLVM after 22.

use opbook_ir::{Attribute, NativeOp, Natives, OpState, Parser, Result, Type};

const NAMES: &[&str] = &[
    "tosa.argmin",
    "tosa.assert_equal_shape",
    "tosa.avg_pool2d_adaptive",
    "tosa.cast_from_block_scaled",
    "tosa.cast_to_block_scaled",
    "tosa.concat_shape",
    "tosa.conv2d_block_scaled",
    "tosa.dim",
    "tosa.div_ceil_shape",
    "tosa.div_floor_shape",
    "tosa.exp2_shape",
    "tosa.log2_ceil_shape",
    "tosa.log2_floor_shape",
    "tosa.matmul_t",
    "tosa.matmul_t_block_scaled",
    "tosa.max_pool2d_adaptive",
    "tosa.max_shape",
    "tosa.min_shape",
    "tosa.mod_shape",
    "tosa.mul_shape",
    "tosa.reshape_block_scaled",
    "tosa.row_gather",
    "tosa.row_gather_block_scaled",
    "tosa.slice_shape",
    "tosa.sub_shape",
];

const REASON: &str = "is an op that came after TOSA 1.0, which is the version that opbook has";

pub(super) fn define(natives: &mut Natives) {
    natives.later_syntax("tosa", parse_with_keywords);
    // These stand in only where no definition of the op was found.
    for name in NAMES {
        let op = NativeOp::new(name, "C++")
            .parse(|parser, state| {
                let mut error = parser.unreadable(format!("`{}` {REASON}", state.name));
                error.range = state.range.clone();
                Err(error)
            })
            .verify(|op| Err(op.unchecked(format_args!("`{}` {REASON}", op.name))));
        natives.op(op);
    }
}

/// Why opbook has no operator of this name, as a predicate.
pub(super) fn absence(name: &str) -> &'static str {
    if NAMES.contains(&name) { REASON } else { "is no operator of TOSA 1.0" }
}

/// `%x axis(1) nan_mode<IGNORE> : (type) -> type`; false if no attribute is written that way.
fn parse_with_keywords(p: &mut Parser<'_>, state: &mut OpState) -> Result<bool> {
    let Some(definition) = p.context().definition(&state.name) else { return Ok(false) };
    let next_slot = |p: &Parser<'_>| definition.attributes.iter().find(|slot| p.at(&slot.name));
    let Ok(operands) = p.operands() else { return Ok(false) };
    if next_slot(p).is_none() {
        return Ok(false);
    }
    while let Some(slot) = next_slot(p) {
        let (range, name) = (p.range(), p.keyword()?);
        let is_enum = slot.constraint.enumeration.is_some();
        p.expect(if is_enum { "<" } else { "(" })?;
        let value = match name {
            _ if is_enum => p.enum_keyword(name)?,
            "axis" => Attribute::int(p.integer()?, Type::int(32)),
            "perms" => p.bracketed_dense_array(&Type::int(32))?,
            _ if p.at("[") => p.bracketed_dense_array(&Type::int(64))?,
            _ => p.attribute()?,
        };
        p.expect(if is_enum { ">" } else { ")" })?;
        if state.attributes.set(name, value).is_some() {
            return Err(p.error_at(range, format!("the attribute `{name}` is given twice")));
        }
    }
    p.optional_attr_dict(&mut state.attributes)?;
    p.expect(":")?;
    let (inputs, results) = p.function_type()?;
    state.operands = p.resolve_all(&operands, &inputs)?;
    state.result_types = results;
    Ok(true)
}
