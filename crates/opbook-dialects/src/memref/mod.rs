//! `memref`.

mod run;
mod syntax;
mod verify;

use opbook_ir::NativeOp;

use crate::Registry;

/// The ops whose result MLIR's printer names after them.
const NAMED: [&str; 14] = [
    "memref.alloc",
    "memref.alloca",
    "memref.assume_alignment",
    "memref.cast",
    "memref.collapse_shape",
    "memref.dim",
    "memref.expand_shape",
    "memref.extract_aligned_pointer_as_index",
    "memref.memory_space_cast",
    "memref.reinterpret_cast",
    "memref.reshape",
    "memref.subview",
    "memref.transpose",
    "memref.view",
];

pub(crate) fn register(r: &mut Registry) {
    for name in NAMED {
        r.natives.op(NativeOp::new(name, "..").result_name(|op| {
            Some(match &op.name["memref.".len()..] {
                "assume_alignment" => "assume_align".into(),
                "extract_aligned_pointer_as_index" => "intptr".into(),
                "memory_space_cast" => "memspacecast".into(),
                mnemonic => mnemonic.into(),
            })
        }));
    }
    syntax::register(r);
    verify::register(r);
    run::register(r);
}
