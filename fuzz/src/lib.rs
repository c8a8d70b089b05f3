//! What each fuzz target does with its input. A panic, a hang or a large allocation is a find.

mod farm;
mod loom;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use opbook_exec::{Machine, Tensor};
use opbook_ir::{Context, Form, Module, OpRef, ParseOptions, Pipeline, Type};
use opbook_project::{Inputs, Project, Settings};
use opbook_source::{FileKind, FileSystem, FolderEntry, Sources};
use opbook_tablegen::{Frontend, Options};

pub use self::farm::{description, format, predicate};
pub use self::loom::cpp;

static BUNDLED: LazyLock<Context> =
    LazyLock::new(|| opbook_context::context(&open(Inputs::Definitions(Vec::new()))));

/// Evaluates a file that can include nothing.
pub fn tablegen(text: &str) {
    struct NoFiles;
    impl FileSystem for NoFiles {
        fn read(&self, _: &Path, _: u64) -> io::Result<Vec<u8>> {
            Err(io::ErrorKind::NotFound.into())
        }
        fn canonical(&self, _: &Path) -> io::Result<PathBuf> {
            Err(io::ErrorKind::NotFound.into())
        }
        fn kind(&self, _: &Path) -> io::Result<FileKind> {
            Err(io::ErrorKind::NotFound.into())
        }
        fn list(&self, _: &Path) -> io::Result<Vec<FolderEntry>> {
            Err(io::ErrorKind::NotFound.into())
        }
    }
    let sources = Sources::new(NoFiles, BUNDLED.limits().clone());
    let root = sources.add("fuzz.td", text.into());
    let mut frontend = Frontend::new(&sources);
    let records = frontend.load(root, &Options::default());
    records.write_json(&mut io::sink()).unwrap();
    for span in records.diagnostics().iter().filter_map(|diagnostic| diagnostic.span) {
        sources.slice(span);
    }
}

/// Parses, verifies, prints, runs and lowers a program of the bundled dialects.
pub fn mlir(text: &str) {
    let options = ParseOptions { free_values: false, allow_unregistered: true };
    let Ok(mut module) = opbook_ir::parse(&BUNDLED, text, options) else { return };
    let reread = |module: &Module, form| {
        let _ = opbook_ir::parse(&BUNDLED, &opbook_ir::print(&BUNDLED, module, form), options);
    };
    let valid = opbook_ir::verify(&BUNDLED, &module).errors.is_empty();
    reread(&module, Form::Generic);
    if !valid {
        return;
    }
    reread(&module, Form::Custom);
    module.inline_resources();
    run(module.op(&BUNDLED, module.root));
    for pass in opbook_dialects::natives().passes() {
        let Ok(pipeline) = Pipeline::parse(&BUNDLED, pass.name) else { continue };
        if pipeline.run(&BUNDLED, &mut module).is_err() {
            module = opbook_ir::parse(&BUNDLED, text, options).ok().unwrap();
        }
    }
    reread(&module, Form::Custom);
}

/// Calls every function whose arguments can be zeros.
fn run(root: OpRef<'_>) {
    let mut machine = Machine::new(opbook_dialects::semantics(), root, BUNDLED.limits());
    machine.threads = 2;
    if machine.validate().is_err() {
        return;
    }
    let zeros = |ty: &Type| {
        let extents = ty.shape().unwrap_or_default().iter();
        let shape: Vec<_> = extents.map(|&it| usize::try_from(it).unwrap_or(2)).collect();
        let element = opbook_exec::element_of(ty.element_or_self())?;
        machine.argument(Tensor::zeros(element, &shape, &machine.budget).ok()?, ty).ok()
    };
    for id in root.ir.walk(root.id) {
        let inputs = opbook_dialects::function_signature(root.at(id)).map(|it| it.0);
        if let Some(arguments) = inputs.and_then(|it| it.iter().map(zeros).collect()) {
            let _ = machine.call(id, arguments);
        }
    }
}

fn open(inputs: Inputs) -> Arc<Project> {
    let config = Some(beside("opbook.toml"));
    Arc::new(Project::open(Settings { inputs, config, ..Settings::default() }).unwrap())
}

fn beside(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}
