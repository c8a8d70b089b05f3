//! What each fuzz target does with its input. A panic, a hang or a large allocation is a find.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use opbook_exec::{Machine, Tensor};
use opbook_ir::{Context, Form, Module, OpRef, ParseOptions, Pipeline, Type};
use opbook_project::{Inputs, Project, Settings};
use opbook_render::{html, markdown};
use opbook_source::{FileId, FileProvider, Overlay, Sources};
use opbook_tablegen::{Frontend, Options};

/// Evaluates a file that can include nothing.
pub fn tablegen(text: &str) {
    struct NoFiles;
    impl FileProvider for NoFiles {
        fn read(&self, _: &Path, _: u64) -> io::Result<Vec<u8>> {
            Err(io::ErrorKind::NotFound.into())
        }
        fn canonical(&self, _: &Path) -> io::Result<PathBuf> {
            Err(io::ErrorKind::NotFound.into())
        }
    }
    let sources = Sources::new(NoFiles, FARM.sources().limits().clone());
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
    static CONTEXT: LazyLock<Context> =
        LazyLock::new(|| opbook_dialects::context(&open(Inputs::Definitions(Vec::new()))));
    let options = ParseOptions { free_values: false, allow_unregistered: true };
    let Ok(mut module) = opbook_ir::parse(&CONTEXT, text, options) else { return };
    let reread = |module: &Module, form| {
        let _ = opbook_ir::parse(&CONTEXT, &opbook_ir::print(&CONTEXT, module, form), options);
    };
    let valid = opbook_ir::verify(&CONTEXT, &module).errors.is_empty();
    reread(&module, Form::Generic);
    if !valid {
        return;
    }
    reread(&module, Form::Custom);
    module.inline_resources();
    run(module.op(&CONTEXT, module.root));
    for pass in opbook_dialects::natives().passes() {
        let Ok(pipeline) = Pipeline::parse(&CONTEXT, pass.name) else { continue };
        if pipeline.run(&CONTEXT, &mut module).is_err() {
            module = opbook_ir::parse(&CONTEXT, text, options).ok().unwrap();
        }
    }
    reread(&module, Form::Custom);
}

/// Calls every function whose arguments can be zeros.
fn run(root: OpRef<'_>) {
    let mut machine = Machine::new(opbook_dialects::semantics(), root, FARM.sources().limits());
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

/// The first line is an op's assembly format, and the rest an example of it.
pub fn format(text: &str) {
    let (format, example) = text.split_once('\n').unwrap_or((text, ""));
    check(format, "true", &format!("```mlir\n{example}\n```"), false);
}

/// The first line is the C++ that constrains an operand and an attribute, and the rest an example.
pub fn predicate(text: &str) {
    let (predicate, example) = text.split_once('\n').unwrap_or((text, ""));
    check(PLAIN_FORMAT, predicate, &format!("```mlir\n{example}\n```"), false);
}

/// The text is an op's description.
pub fn description(text: &str) {
    check(PLAIN_FORMAT, "true", text, true);
}

const PLAIN_FORMAT: &str =
    "$seed `[` $row `]` $tools attr-dict `:` functional-type(operands, results) regions";

/// Checks and documents a dialect with these parts.
fn check(format: &str, predicate: &str, description: &str, with_site: bool) {
    if [format, predicate, description].iter().any(|part| part.contains("}]")) {
        return;
    }
    let text = format!(
        r#"include "mlir/IR/OpBase.td"
include "mlir/IR/EnumAttr.td"
def Farm : Dialect {{ let name = "farm"; }}
def Crop : I32EnumAttr<"Crop", "", [I32EnumAttrCase<"rye", 0>, I32EnumAttrCase<"oat", 1>]>;
def Rule : CPred<[{{{predicate} }}]>;
def Sow : Op<Farm, "sow", [AttrSizedOperandSegments, NoTerminator]> {{
  let description = [{{{description} }}];
  let arguments = (ins Type<Rule>:$seed, Optional<Index>:$row, Variadic<AnyType>:$tools,
                       OptionalAttr<Attr<Rule>>:$depth, OptionalAttr<Crop>:$crop, UnitAttr:$dry);
  let results = (outs Variadic<AnyType>:$yield);
  let regions = (region VariadicRegion<AnyRegion>:$plots);
  let assemblyFormat = [{{{format} }}];
}}"#
    );
    let mut overlay = Overlay::default();
    overlay.insert(beside("Farm.td"), text);
    let project = Arc::new(FARM.edited(FARM.load().files[0], overlay).unwrap());
    for finding in opbook_check::check(&project, &opbook_check::Settings::default()).diagnostics {
        let edits = finding.fix.iter().flat_map(|fix| &fix.edits);
        for span in edits.map(|edit| edit.span).chain(finding.span) {
            project.sources().slice(span);
        }
    }
    let (documented, all) = (project.documented(), &project.load().all);
    markdown::files(&documented, all, &Default::default());
    if with_site {
        let (sources, evidence) = (project.sources(), &Default::default());
        let inputs = html::Inputs { title: "", sources, pages: &[], evidence, host: &Elsewhere };
        html::files(&documented, all, &inputs);
    }
}

/// The sources are published somewhere else, and there are no images.
struct Elsewhere;

impl html::Host for Elsewhere {
    fn name(&self, _: FileId) -> String {
        "Farm.td".into()
    }
    fn url(&self, _: FileId, _: usize) -> Option<String> {
        Some("Farm.td".into())
    }
    fn image(&self, _: FileId, _: &str) -> Option<Vec<u8>> {
        None
    }
}

/// The project that each input is an edit of, so that the bundled dialects are read only once.
static FARM: LazyLock<Arc<Project>> = LazyLock::new(|| {
    let project = open(Inputs::Paths(vec![beside("Farm.td")]));
    for name in project.dialect_names() {
        project.dialect(&name);
    }
    project
});

fn open(inputs: Inputs) -> Arc<Project> {
    let config = Some(beside("opbook.toml"));
    Arc::new(Project::open(Settings { inputs, config, ..Settings::default() }).unwrap())
}

fn beside(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}
