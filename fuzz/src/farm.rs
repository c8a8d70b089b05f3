//! The targets whose input is a part of an op's definition.
//!
//! To evaluate TableGen takes far longer than the rest. So each input is put into a model that was
//! read once, and only some are also written into a `.td` file and checked.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use opbook_ir::{Context, Dialects, Form, FoundDialect, ParseOptions};
use opbook_ods::{Model, Op, Predicate};
use opbook_project::{Inputs, Project};
use opbook_prose::{Flavor, Prose};
use opbook_render::{Evidence, Host, html, markdown};
use opbook_source::{Overlay, Sources, Span, Text};

use crate::{BUNDLED, beside, open};

const PLAIN_FORMAT: &str =
    "$seed `[` $row `]` $tools attr-dict `:` functional-type(operands, results) regions";

/// The project that each input is an edit of, so that the bundled dialects are read only once.
static FARM: LazyLock<Arc<Project>> = LazyLock::new(|| {
    let project = project(&open(Inputs::Paths(vec![beside("Farm.td")])), PLAIN_FORMAT, "true", "");
    for name in project.dialect_names() {
        project.dialect(&name);
    }
    project
});

/// The first line is an op's assembly format, and the rest an example of it.
pub fn format(text: &str) {
    let (format, example) = text.split_once('\n').unwrap_or((text, ""));
    read(model(|op| op.assembly_format = Some(format.into())), example);
    sometimes_check(format, "true", &format!("```mlir\n{example}\n```"));
}

/// The first line is the C++ that constrains an operand and an attribute, and the rest an example.
pub fn predicate(text: &str) {
    let (predicate, example) = text.split_once('\n').unwrap_or((text, ""));
    let constrain = |op: &mut Op| {
        for slot in [&mut op.operands[0], &mut op.attributes[0]] {
            let own = &mut Arc::make_mut(&mut slot.constraint).predicate;
            *own = Some(Arc::new(Predicate::Cpp(predicate.into())));
        }
    };
    read(model(constrain), example);
    sometimes_check(PLAIN_FORMAT, predicate, &format!("```mlir\n{example}\n```"));
}

/// The text is an op's description.
pub fn description(text: &str) {
    let sources = Sources::default();
    let span = Span::new(sources.add("Farm.td", text.into()), 0..text.len());
    let located = Text::verbatim(text, span);
    for prose in [Prose::description(&located), Prose::markdown(&located)] {
        prose.runs();
        prose.misreadings();
        prose.reindent(&sources);
        prose.repaired().anchors();
    }
    let model = model(|op| op.description = text.into());
    render(&model, &model, FARM.sources());
    sometimes_check(PLAIN_FORMAT, "true", text);
}

fn model(change: impl FnOnce(&mut Op)) -> Model {
    let mut model = FARM.load().own.filter(|_| true);
    change(Arc::make_mut(&mut model.ops[0]));
    model
}

/// Parses, verifies and prints an example, and reads what was printed.
fn read(model: Model, example: &str) {
    struct Farm(Arc<Model>);
    impl Dialects for Farm {
        fn find(&self, name: &str) -> Option<FoundDialect> {
            let model = self.0.clone();
            let own = FoundDialect { model, release: Some(22), bundled: false, is_partial: false };
            if name == "farm" { Some(own) } else { BUNDLED.dialect(name).cloned() }
        }
    }
    let (natives, limits) = (opbook_dialects::natives(), BUNDLED.limits().clone());
    let context = Context::new(Arc::new(Farm(model.into())), natives, limits);
    let options = ParseOptions { free_values: true, allow_unregistered: true };
    if let Ok(module) = opbook_ir::parse(&context, example, options)
        && opbook_ir::verify(&context, &module).errors.is_empty()
    {
        let printed = opbook_ir::print(&context, &module, Form::Custom);
        let _ = opbook_ir::parse(&context, &printed, options);
    }
}

/// Checks and documents a dialect with these parts, for one input in 50.
fn sometimes_check(format: &str, predicate: &str, description: &str) {
    let parts = [format, predicate, description];
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(parts);
    if !hash.is_multiple_of(50) || parts.iter().any(|part| part.contains("}]")) {
        return;
    }
    let project = project(&FARM, format, predicate, description);
    for finding in opbook_check::check(&project, &opbook_check::Settings::default()).diagnostics {
        let edits = finding.fix.iter().flat_map(|fix| &fix.edits);
        for span in edits.map(|edit| edit.span).chain(finding.span) {
            project.sources().slice(span);
        }
    }
    render(&project.documented(), &project.load().all, project.sources());
}

fn render(documented: &Model, all: &Model, sources: &Sources) {
    let (evidence, host) = (Evidence::none(), &Elsewhere);
    let inputs = opbook_render::Inputs { title: "", sources, pages: &[], evidence, host };
    for flavor in [None, Some(Flavor::Hugo), Some(Flavor::Mkdocs), Some(Flavor::Sphinx)] {
        let destination = markdown::Destination { flavor, folder: Path::new("/") };
        markdown::files(documented, all, &inputs, destination);
    }
    html::files(documented, all, &inputs);
}

fn project(base: &Project, format: &str, predicate: &str, description: &str) -> Arc<Project> {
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
    Arc::new(base.edited(base.load().files[0], overlay).unwrap())
}

/// The sources are published somewhere else, and there are no images.
struct Elsewhere;

impl Host for Elsewhere {
    fn name(&self, _: &Path) -> String {
        "Farm.td".into()
    }

    fn url(&self, _: &Path, line: Option<usize>) -> Option<String> {
        Some(format!("https://example.org/Farm.td#L{}", line.unwrap_or(1)))
    }

    fn may_publish(&self, _: &Path) -> bool {
        false
    }
}
