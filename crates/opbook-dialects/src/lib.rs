//! What ODS leaves to C++, a module for each dialect: syntax, verifiers, lowerings and execution.
//!
//! To add a dialect, write a module with a `register` function, and list that in [`DIALECTS`].

use std::sync::LazyLock;

use opbook_exec::Semantics;
use opbook_ir::Natives;
use rustc_hash::FxHashMap;

mod canonicalize;
mod project;

pub use project::context;

/// The parsers, printers, verifiers and passes of every dialect, for an [`opbook_ir::Context`].
pub fn natives() -> &'static Natives {
    &registry().natives
}

/// What the ops of every dialect mean, for an [`opbook_exec::Machine`].
pub fn semantics() -> &'static Semantics {
    &registry().semantics
}

const DIALECTS: &[fn(&mut Registry)] = &[canonicalize::register];

#[derive(Default)]
struct Registry {
    natives: Natives,
    semantics: Semantics,
    simplifiers: FxHashMap<String, canonicalize::Simplify>,
}

impl Registry {
    /// Says how `canonicalize` simplifies the op `name`.
    fn simplifier(&mut self, name: &str, simplify: canonicalize::Simplify) {
        self.simplifiers.insert(name.to_owned(), simplify);
    }
}

fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        DIALECTS.iter().for_each(|register| register(&mut registry));
        registry
    });
    &REGISTRY
}
