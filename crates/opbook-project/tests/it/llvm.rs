//! The model of LLVM's own dialects, against the C++ that each release's mlir-tblgen generates.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use opbook_ods::{Op, TraitKind, format};
use opbook_project::{Inputs, Project, Provenance, Settings};
use opbook_testkit::Llvm;

/// What a generated class says about its op.
#[derive(Debug, PartialEq)]
struct Facts {
    cpp_class: String,
    attributes: BTreeSet<String>,
    traits: BTreeSet<String>,
    can_parse: bool,
}

/// Traits that the generator adds for its own needs, such as by counting operands.
fn is_added(name: &str) -> bool {
    let counts = ["Zero", "One", "N", "AtLeastN", "Variadic", "OneTyped"];
    let things = ["Operand", "Result", "Region", "Successor"];
    let thing = |count| name.strip_prefix(count).map(|rest: &str| rest.trim_end_matches('s'));
    counts.into_iter().filter_map(thing).any(|thing| things.contains(&thing))
        || ["OpInvariants", "BytecodeOpInterface", "OpAsmOpInterface"].contains(&name)
}

fn facts_of(op: &Op) -> Facts {
    let in_cpp =
        op.traits.iter().filter(|it| matches!(it.kind, TraitKind::Native | TraitKind::Interface));
    let mut traits: BTreeSet<String> = in_cpp.map(|it| it.name.clone()).collect();
    if op.slots().flat_map(|slot| &slot.effects).any(|it| it.effect.contains("MemoryEffects")) {
        traits.insert("MemoryEffectOpInterface".into());
    }
    traits.retain(|name| !is_added(name));
    Facts {
        cpp_class: op.cpp_class.clone(),
        attributes: op
            .attributes
            .iter()
            .chain(&op.derived_attributes)
            .map(|it| it.name.clone())
            .collect(),
        traits,
        can_parse: op.has_cpp_parser || op.assembly_format.is_some(),
    }
}

fn generated(llvm: &Llvm, root: &Path) -> BTreeMap<String, Facts> {
    let mut command = llvm.command("mlir-tblgen");
    command
        .arg("-gen-op-decls")
        .arg("-I")
        .arg(llvm.include())
        .arg("-I")
        .arg(root.parent().unwrap());
    let output = command.arg(root).output().unwrap();
    let cpp = String::from_utf8(output.stdout).unwrap();
    let quoted =
        |text: &str| text.split('"').skip(1).step_by(2).map(String::from).collect::<Vec<_>>();
    let classes = cpp.split(" : public ::mlir::Op<").skip(1).map(|class| {
        let (bases, body) = class.split_once("> {\n").unwrap();
        let mut depth = 0;
        let outer = bases.chars().filter(|&c| {
            depth += i32::from(c == '<') - i32::from(c == '>');
            depth == 0 && c != '>'
        });
        let outer: String = outer.collect();
        let mut names = outer.split(',').map(|base| {
            base.trim()
                .rsplit("::")
                .find(|part| !["Trait", "Impl"].contains(part))
                .unwrap()
                .to_owned()
        });
        let after = |start, end| Some(body.split_once(start)?.1.split_once(end)?.0);
        let facts = Facts {
            cpp_class: names.next().unwrap(),
            traits: names.filter(|name| !is_added(name)).collect(),
            attributes: (quoted(after("attrNames[] = {", "};").unwrap_or("")).into_iter())
                .filter(|name| !name.contains("SegmentSizes") && !name.ends_with("_segment_sizes"))
                .collect(),
            can_parse: body
                .contains("static ::mlir::ParseResult parse(::mlir::OpAsmParser &parser,"),
        };
        (quoted(after("getOperationName() {", "}").unwrap()).remove(0), facts)
    });
    classes.collect()
}

fn agrees_with_mlir_tblgen(release: u32) {
    let Some(llvm) = opbook_testkit::llvm(release) else { return };
    let inputs = Inputs::Paths(vec![llvm.include().join("mlir")]);
    let project = Project::open(Settings { inputs, ..Settings::default() }).unwrap();
    let loaded = project.load();
    assert_eq!(loaded.diagnostics, []);
    assert_eq!(project.llvm().unwrap().provenance, Provenance::Release(release));

    let defining: BTreeSet<_> =
        loaded.own.ops.iter().map(|op| op.origin.span.unwrap().file).collect();
    let mut expected = BTreeMap::new();
    for root in loaded.roots.iter().filter(|root| root.files().any(|it| defining.contains(&it))) {
        expected.extend(generated(&llvm, project.sources().file(root.file).path()));
    }
    let mut differences = Vec::new();
    for op in &loaded.own.ops {
        let mut facts = facts_of(op);
        facts
            .attributes
            .retain(|name| !name.contains("SegmentSizes") && !name.ends_with("_segment_sizes"));
        let wanted = expected.remove(&op.name);
        // The model infers result types by the rules of 16 and later, which earlier releases have in part.
        let inferred = "InferTypeOpInterface";
        if release < 16
            && op.inferred_results.is_some()
            && wanted.as_ref().is_some_and(|it| !it.traits.contains(inferred))
        {
            facts.traits.remove(inferred);
        }
        match wanted {
            Some(wanted) if wanted == facts => {}
            wanted => {
                differences.push(format!("{}:\n  ours   {facts:?}\n  theirs {wanted:?}", op.name))
            }
        }
    }
    assert!(
        differences.is_empty(),
        "{} ops differ:\n{}",
        differences.len(),
        differences.join("\n")
    );
    assert_eq!(expected, BTreeMap::new());

    let of_ops = loaded.own.ops.iter().map(|op| &op.assembly_format);
    let of_others =
        loaded.own.types.iter().chain(&loaded.own.attributes).map(|it| &it.assembly_format);
    for text in of_ops.chain(of_others).flatten() {
        format::parse(text).unwrap_or_else(|error| panic!("{error:?} in {text}"));
    }
}

macro_rules! releases {
    ($($name:ident $release:literal)*) => {
        $(#[test] fn $name() { agrees_with_mlir_tblgen($release) })*
    };
}

releases!(llvm_13 13 llvm_14 14 llvm_15 15 llvm_16 16 llvm_19 19 llvm_22 22);

#[test]
fn a_dialect_loaded_by_name_has_all_its_ops() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let open = |inputs| {
        Project::open(Settings {
            inputs,
            include_dirs: vec![llvm.include()],
            ..Settings::default()
        })
    };
    let whole = open(Inputs::Paths(vec![llvm.include().join("mlir")])).unwrap();
    let lazy = open(Inputs::Definitions(Vec::new())).unwrap();
    for dialect in &whole.load().own.dialects {
        let names = |model: &opbook_ods::Model| -> BTreeSet<String> {
            let own = model
                .definitions()
                .filter(|it| it.dialect().is_some_and(|it| it.name == dialect.name));
            own.filter(|it| !it.origin().anonymous).map(|it| it.name().to_owned()).collect()
        };
        assert_eq!(names(&lazy.dialect(&dialect.name).unwrap().model), names(&whole.load().own));
    }
}
