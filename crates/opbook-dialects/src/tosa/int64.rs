//! The element types that the `int64` extension of TOSA 1.1 adds.

/// The ops whose table has one column, which gains `i64`.
const UNIFORM: &str = "abs add arithmetic_right_shift bitwise_and bitwise_not bitwise_or \
    bitwise_xor clz concat const equal greater greater_equal identity intdiv logical_left_shift \
    logical_right_shift maximum minimum negate pad reduce_max reduce_min reduce_sum reshape \
    reverse select slice sub tile transpose";

const NUMBERS: &str = "i8 i16 i32 i64 f8E4M3FN f8E5M2 f16 bf16 f32";

/// The further rows of the table of the op with this mnemonic, as LLVM 22 has them.
pub(super) fn rows(mnemonic: &str) -> &'static [&'static [&'static str]] {
    match mnemonic {
        "mul" => &[&["i64", "i64"]],
        "cast" => &[&["i32", "i64"], &["i64", "i32"]],
        "argmax" | "gather" | "scatter" => &[&[NUMBERS, "i64"]],
        _ if super::is_among(mnemonic, UNIFORM) => &[&["i64"]],
        _ => &[],
    }
}
