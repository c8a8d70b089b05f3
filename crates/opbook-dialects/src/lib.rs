//! What ODS leaves to C++, a module for each dialect: syntax, verifiers, lowerings and execution.
//!
//! To add a dialect, write a module with a `register` function, and list that in [`DIALECTS`].

use std::sync::LazyLock;

use opbook_exec::Semantics;
use opbook_ir::{NativeOp, Natives, ParseOp, PrintOp, VerifyOp};
use rustc_hash::FxHashMap;

mod acc;
mod affine;
mod amdgpu;
mod arith;
mod bufferization;
mod builtin;
mod canonicalize;
mod cf;
mod checks;
mod emitc;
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
mod project;
mod scalar;
mod scf;
mod slice;
mod spirv;
mod syntax;
mod tensor;
mod tosa;
mod vector;

pub use function::function_signature;
pub use project::{context, context_preferring};
pub use tosa::signed_reader;

/// The parsers, printers, verifiers and passes of every dialect, for an [`opbook_ir::Context`].
pub fn natives() -> &'static Natives {
    &registry().natives
}

/// What the ops of every dialect mean, for an [`opbook_exec::Machine`].
pub fn semantics() -> &'static Semantics {
    &registry().semantics
}

const DIALECTS: &[fn(&mut Registry)] = &[
    acc::register,
    affine::register,
    amdgpu::register,
    arith::register,
    bufferization::register,
    builtin::register,
    canonicalize::register,
    cf::register,
    emitc::register,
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
    scf::register,
    spirv::register,
    tensor::register,
    tosa::register,
    vector::register,
];

/// The releases that the parsers are compared with. Verifiers change more, and name only 22.
const RECENT: &[u32] = &[19, 22];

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
        for dialect in ["llvm", "nvvm", "rocdl", "shape", "spirv"] {
            registry.natives.open_dialect(dialect);
        }
        registry
    });
    &REGISTRY
}
