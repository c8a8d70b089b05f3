//! Makes the input the C++ of the dialect that the interpreter's tests use.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use opbook_cpp::{Index, Program, Sources};
use opbook_ir::ParseOptions;
use opbook_project::{Inputs, Project};
use opbook_source::Span;

const HEADER: &str = include_str!("../../crates/opbook-dialects/tests/loom/Loom.h");
const CASES: &str = include_str!("../../crates/opbook-dialects/tests/loom/cases.txt");

static PROJECT: LazyLock<Arc<Project>> = LazyLock::new(|| {
    let definitions = crate::beside("../crates/opbook-dialects/tests/loom/Loom.td");
    crate::open(Inputs::Definitions(vec![definitions]))
});

struct Files(Index);

impl Sources for Files {
    fn index(&self) -> &Index {
        &self.0
    }

    fn locate(&self, _: Span) -> (PathBuf, usize) {
        ("Loom.td".into(), 1)
    }
}

/// Indexes `source`, and reads each valid case with the parsers that it defines.
pub fn cpp(source: &str) {
    let read = |path: &Path| Some(if path == "Loom.h" { HEADER } else { source }.to_owned());
    let index = Index::new(&["Loom.h".into(), "Loom.cpp".into()], &read);
    let context = opbook_context::context(&PROJECT).with_interpreter(Program::new(Files(index)));
    let options = ParseOptions { free_values: true, allow_unregistered: false };
    for case in CASES.lines().filter_map(|line| line.strip_prefix("ok ")) {
        if let Ok(module) = opbook_ir::parse(&context, case, options) {
            opbook_ir::verify(&context, &module);
        }
    }
}
