//! What ODS leaves to C++, a module for each dialect: syntax, verifiers, lowerings and execution.
//!
//! To add a dialect, write a module with a `register` function, and list that in [`DIALECTS`].
//!
//! The crate is internal to opbook, and changes freely.

use std::sync::LazyLock;

use opbook_exec::Semantics;
use opbook_ir::{NativeOp, Natives, OpRef, ParseOp, PrintOp, Type, VerifyOp};
use rustc_hash::FxHashMap;

mod acc;
mod affine;
mod amdgpu;
mod arith;
mod asynchronous;
mod bufferization;
mod builtin;
mod canonicalize;
mod cf;
mod checks;
mod emitc;
mod fragments;
mod func;
mod function;
mod gpu;
mod index_list;
mod irdl;
mod linalg;
mod llvm;
mod memref;
mod ml_program;
mod omp;
mod pdl;
mod poison;
mod quant;
mod scalar;
mod scf;
mod shape;
mod slice;
mod smt;
mod spirv;
mod syntax;
mod tensor;
mod tosa;
mod transform;
mod vector;

pub use tosa::signed_reader;

/// The parsers, printers, verifiers and passes of every dialect, for an [`opbook_ir::Context`].
pub fn natives() -> &'static Natives {
    &registry().natives
}

/// What the ops of every dialect mean, for an [`opbook_exec::Machine`].
pub fn semantics() -> &'static Semantics {
    &registry().semantics
}

/// The types of the arguments and of the results of a function, be it `func`'s or `llvm`'s.
pub fn function_signature(op: OpRef<'_>) -> Option<(Vec<Type>, Vec<Type>)> {
    let ty = op.attr("function_type")?.as_type()?;
    match ty.as_function() {
        Some((inputs, results)) => Some((inputs.to_vec(), results.to_vec())),
        None => llvm::signature(ty).map(|(inputs, results, _)| (inputs, results)),
    }
}

const DIALECTS: &[fn(&mut Registry)] = &[
    acc::register,
    affine::register,
    amdgpu::register,
    arith::register,
    asynchronous::register,
    bufferization::register,
    builtin::register,
    canonicalize::register,
    cf::register,
    emitc::register,
    fragments::register,
    func::register,
    gpu::register,
    index_list::register,
    irdl::register,
    linalg::register,
    llvm::register,
    memref::register,
    ml_program::register,
    omp::register,
    pdl::register,
    quant::register,
    scf::register,
    shape::register,
    smt::register,
    spirv::register,
    tensor::register,
    tosa::register,
    transform::register,
    vector::register,
];

/// The releases that the parsers are compared with. Verifiers change more, and name only 22.
const RECENT: &[u32] = &[19, 22];

/// The releases up to LLVM's main branch. What is the same there as in 22 is taken to be so between.
pub const LATER_RELEASES: &[u32] = &[23, 24];

/// The dialects whose ops and types the tests compare with a tool of the main branch.
pub const COMPARED_WITH_MAIN: [&str; 10] = [
    "affine",
    "arith",
    "bufferization",
    "emitc",
    "func",
    "linalg",
    "llvm",
    "memref",
    "scf",
    "tensor",
];

/// A directive is bound to the arguments that a format gives it, and seldom changes without them.
/// Those of these dialects do.
const CHANGING_DIRECTIVES: [&str; 3] = ["acc", "omp", "tosa"];

#[derive(Default)]
struct Registry {
    natives: Natives,
    semantics: Semantics,
    simplifiers: FxHashMap<String, canonicalize::Simplify>,
}

impl Registry {
    /// Gives the op `name` its C++ syntax. See [`NativeOp::new`] for the signature.
    fn syntax(
        &mut self,
        name: &'static str,
        signature: &'static str,
        parse: ParseOp,
        print: PrintOp,
    ) {
        self.natives.op(NativeOp::new(name, signature).parse(parse).print(print).releases(RECENT));
    }

    /// As [`syntax`](Self::syntax), for an op that is compared with LLVM 22 alone and that prints in
    /// generic form.
    fn parser(&mut self, name: &'static str, signature: &'static str, parse: ParseOp) {
        self.natives.op(NativeOp::new(name, signature).parse(parse));
    }

    /// Gives the op `name` its C++ verifier.
    fn verifier(&mut self, name: &'static str, signature: &'static str, verify: VerifyOp) {
        self.natives.op(NativeOp::new(name, signature).verify(verify));
    }

    /// Says how `canonicalize` simplifies the op `name`.
    fn simplifier(&mut self, name: &str, simplify: canonicalize::Simplify) {
        self.simplifiers.insert(name.to_owned(), simplify);
    }
}

fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        DIALECTS.iter().for_each(|register| register(&mut registry));
        // `test` is MLIR's own, and the prefix that projects give the made-up ops of their tests.
        for dialect in ["llvm", "nvvm", "rocdl", "shape", "spirv", "test"] {
            registry.natives.open_dialect(dialect);
        }
        for dialect in COMPARED_WITH_MAIN {
            registry.natives.carry_forward(dialect, LATER_RELEASES);
        }
        registry.natives.carry_directives_forward(&CHANGING_DIRECTIVES, LATER_RELEASES);
        registry
    });
    &REGISTRY
}
