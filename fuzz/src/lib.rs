//! What each fuzz target does with its input. A panic, a hang or a large allocation is a find.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use opbook_ir::{Context, Form, ParseOptions};
use opbook_project::{Inputs, Project, Settings};
use opbook_source::{FileProvider, Limit, Limits, Overlay, Sources};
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
    // Low, so that the time goes into new inputs and not into reaching a limit.
    let mut limits = Limits::default();
    limits.set(Limit::EvaluationSteps, 100_000);
    limits.set(Limit::ListSize, 10_000);
    let sources = Sources::new(NoFiles, limits);
    let root = sources.add("fuzz.td", text.into());
    let mut frontend = Frontend::new(&sources);
    let records = frontend.load(root, &Options::default());
    records.write_json(&mut io::sink()).unwrap();
    for span in records.diagnostics().iter().filter_map(|diagnostic| diagnostic.span) {
        sources.slice(span);
    }
}

/// Parses, verifies and prints a program of the bundled dialects, and reads what was printed.
pub fn mlir(text: &str) {
    static CONTEXT: LazyLock<Context> = LazyLock::new(|| {
        opbook_dialects::context(&open(Inputs::Definitions(Vec::new()), Overlay::default()))
    });
    let options = ParseOptions { free_values: false, allow_unregistered: true };
    let Ok(module) = opbook_ir::parse(&CONTEXT, text, options) else { return };
    let valid = opbook_ir::verify(&CONTEXT, &module).errors.is_empty();
    for form in [Form::Generic].into_iter().chain(valid.then_some(Form::Custom)) {
        let _ = opbook_ir::parse(&CONTEXT, &opbook_ir::print(&CONTEXT, &module, form), options);
    }
}

/// The first line is an op's assembly format, and the rest an example of it.
pub fn format(text: &str) {
    let (format, example) = text.split_once('\n').unwrap_or((text, ""));
    check(format, "true", &format!("```mlir\n{example}\n```"));
}

/// The first line is the C++ that constrains an operand and an attribute, and the rest an example.
pub fn predicate(text: &str) {
    let (predicate, example) = text.split_once('\n').unwrap_or((text, ""));
    check(PLAIN_FORMAT, predicate, &format!("```mlir\n{example}\n```"));
}

/// The text is an op's description.
pub fn description(text: &str) {
    check(PLAIN_FORMAT, "true", text);
}

const PLAIN_FORMAT: &str =
    "$seed `[` $row `]` $tools attr-dict `:` functional-type(operands, results) regions";

/// Checks and documents a dialect with these parts.
fn check(format: &str, predicate: &str, description: &str) {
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
    // A project's paths must exist; the overlay then stands in for the file.
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("Farm.td");
    let mut overlay = Overlay::default();
    overlay.insert(&path, text);
    let project = open(Inputs::Paths(vec![path]), overlay);
    for finding in opbook_check::check(&project, &opbook_check::Settings::default()).diagnostics {
        let edits = finding.fix.iter().flat_map(|fix| &fix.edits);
        for span in edits.map(|edit| edit.span).chain(finding.span) {
            project.sources().slice(span);
        }
    }
    opbook_render::markdown::files(&project.documented(), &project.load().all, &Default::default());
}

fn open(inputs: Inputs, overlay: Overlay) -> Arc<Project> {
    Arc::new(Project::open(Settings { inputs, overlay, ..Settings::default() }).unwrap())
}
