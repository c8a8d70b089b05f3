//! The ops that came after TOSA 1.0, which the bundled dialect lacks.

use opbook_ir::{NativeOp, Natives};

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

/// These stand in only where no definition of the op was found.
pub(super) fn define(natives: &mut Natives) {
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
