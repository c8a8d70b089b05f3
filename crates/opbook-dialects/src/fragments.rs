//! What completing and mending an example needs to know of particular dialects.

use opbook_ir::Conventions;

use crate::Registry;

pub(crate) fn register(registry: &mut Registry) {
    registry.natives.conventions =
        Conventions { tensor_encoding, former_home, core_dialects: CORE_DIALECTS };
}

/// An encoding for a tensor of this rank, if `text` has ops that accept only a particular kind.
fn tensor_encoding(text: &str, rank: usize) -> Option<String> {
    if !text.contains("sparse_tensor.") {
        return None;
    }
    let list =
        |suffix: &str| (0..rank).map(|n| format!("d{n}{suffix}")).collect::<Vec<_>>().join(", ");
    Some(format!(
        "#sparse_tensor.encoding<{{map = ({}) -> ({})}}>",
        list(""),
        list(" : compressed")
    ))
}

/// The dialects that the examples of any project use.
const CORE_DIALECTS: &[&str] =
    &["affine", "arith", "func", "linalg", "math", "memref", "scf", "tensor", "vector"];

/// Where the ops of the former `std` dialect went, which were written without a prefix.
const FORMER_STD: [(&str, &str); 5] = [
    (
        "arith",
        "addf addi cmpf cmpi constant divf fpext fptosi index_cast mulf muli negf remf select sitofp subf subi trunci",
    ),
    ("cf", "assert br cond_br switch"),
    ("func", "call call_indirect func return"),
    ("math", "absf atan ceil copysign cos exp floor log powf rsqrt sin sqrt tanh"),
    ("memref", "alloc alloca dealloc dim dma_start dma_wait load prefetch store subview view"),
];

/// The dialect to which an op that once needed no prefix has moved.
fn former_home(mnemonic: &str) -> Option<&'static str> {
    let home = FORMER_STD.iter().find(|(_, ops)| ops.split(' ').any(|op| op == mnemonic));
    home.map(|&(dialect, _)| dialect)
}
