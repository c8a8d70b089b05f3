//! Faults that LLVM's own releases are known to have.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use opbook_check::Settings;
use opbook_judge::Tool;
use opbook_project::{Inputs, Project};
use opbook_source::{Overlay, Severity};

/// For each finding: its first item, its rule, the text pointed at, and its severity.
fn findings(
    include: Option<PathBuf>,
    file: PathBuf,
) -> Vec<(String, &'static str, String, Severity)> {
    let (inputs, include_dirs) = (Inputs::Paths(vec![file]), include.into_iter().collect());
    let project = Arc::new(
        Project::open(opbook_project::Settings { inputs, include_dirs, ..Default::default() })
            .unwrap(),
    );
    let settings = Settings::default();
    let found = opbook_check::check(&project, &settings).diagnostics.into_iter();
    found
        .map(|it| {
            (
                it.items[0].clone(),
                it.rule,
                project.sources().slice(it.span.unwrap()).into(),
                it.severity,
            )
        })
        .collect()
}

fn in_tosa(release: u32, op: &str) -> Option<Vec<(&'static str, String)>> {
    let include = opbook_testkit::llvm(release)?.include();
    let found = findings(Some(include.clone()), include.join("mlir/Dialect/Tosa/IR/TosaOps.td"));
    Some(
        found
            .into_iter()
            .filter(|it| it.0 == op)
            .map(|it| (it.1, it.2.trim_start_matches('$').into()))
            .collect(),
    )
}

#[test]
fn pad_in_release_16_names_an_argument_that_it_lacks() {
    let Some(found) = in_tosa(16, "tosa.pad") else { return };
    for (rule, text) in [
        ("stale-name", "pad_value"),
        ("undocumented-argument", "padding"),
        ("undocumented-argument", "pad_const"),
    ] {
        assert!(found.contains(&(rule, text.into())), "{found:?}");
    }
}

#[test]
fn the_table_of_rescale_collapses_in_release_19_and_not_in_22() {
    for (release, expected) in [(19, 1), (22, 0)] {
        let Some(found) = in_tosa(release, "tosa.rescale") else { continue };
        assert_eq!(found.iter().filter(|it| it.0 == "collapsed-table").count(), expected);
    }
}

#[test]
fn the_faults_that_reviewers_caught_are_found_and_no_others() {
    let file = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/it/review.td");
    let text = std::fs::read_to_string(&file).unwrap();
    let mut expected = Vec::new();
    for case in text.split("// expect: ").skip(1) {
        let op = format!("cell.{}", case.split('"').nth(1).unwrap());
        let rules = case.lines().next().unwrap().split(' ').filter(|rule| *rule != "nothing");
        expected.extend(rules.map(|rule| (op.clone(), rule)));
    }
    let found = findings(None, file).into_iter().filter(|it| it.3 > Severity::Note);
    assert_eq!(found.map(|it| (it.0, it.1)).collect::<Vec<_>>(), expected);
}

#[test]
fn a_row_of_tosa_made_false_is_reported_at_that_row() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let file = llvm.include().join("mlir/Dialect/Tosa/IR/TosaOps.td");
    let rows = [
        ("| signed 48 to 8         | int48 | int8   |  false ", "| banana | f32 | i3 | false "),
        ("| signed 32 to 8         | int32 | int8   |  false ", "| wide | int32 | int8 | true "),
        ("| bool to int 8            | Boolean | int8 ", "| half | Boolean | float16 "),
    ];
    let mut text = std::fs::read_to_string(&file).unwrap();
    for (right, wrong) in rows {
        assert!(text.contains(right));
        text = text.replace(right, wrong);
    }
    let mut overlay = Overlay::default();
    overlay.insert(&file, text);
    let inputs = Inputs::Paths(vec![file]);
    let include_dirs = vec![llvm.include()];
    let settings = opbook_project::Settings { inputs, include_dirs, overlay, ..Default::default() };
    let project = Arc::new(Project::open(settings).unwrap());
    let found = opbook_check::check(&project, &Settings::default()).diagnostics;
    let tables: Vec<_> = found.iter().filter(|it| it.rule == "wrong-table").collect();
    let errors = tables.iter().filter(|it| it.is_error());
    let titles: Vec<_> =
        errors.map(|it| project.sources().slice(it.span.unwrap()).split(' ').nth(1)).collect();
    assert_eq!(titles, [Some("half"), Some("wide"), Some("banana")]);
    // The only notes are on what the tables leave out, so every other row was judged.
    let notes: Vec<_> = tables.iter().filter(|it| !it.is_error()).collect();
    assert!(notes.iter().all(|it| it.message.contains("leaves out")), "{notes:?}");
    let unsigned_to_signed =
        "`input` = `i16`, `output` = `i16`, `input_unsigned` = `true`, `output_unsigned` = `false`";
    assert!(notes.iter().any(|it| it.notes.iter().any(|note| note == unsigned_to_signed)));
}

/// Model-labelled, from a close reading of LLVM 22's descriptions.
const WRONG_CLAIMS: [(&str, &str); 25] = [
    ("unknown-name", "linalg-morph-ops"),
    ("unknown-name", "amdgpu.fat_raw_buffer_cast"),
    ("unknown-name", "gpu-decompose-memrefs"),
    ("unknown-name", "async.coro.save"),
    ("unknown-name", "transform.xegpu.set_desc_layout"),
    ("unknown-name", "nvgpu.warpgroup.mma"),
    ("unknown-name", "!nvgpu.tensormap.descriptor"),
    ("unknown-name", "amdgpu-resolve-strided-metadata"),
    ("wrong-grammar", "spirv.Load"),
    ("wrong-grammar", "spirv.Store"),
    ("wrong-grammar", "spirv.CopyMemory"),
    ("wrong-grammar", "spirv.INTEL.SubgroupBlockRead"),
    ("wrong-grammar", "spirv.GL.SClamp"),
    ("wrong-claim", "nvvm.st.bulk"),
    ("wrong-claim", "nvvm.cp.async.bulk.wait_group"),
    ("wrong-claim", "nvvm.inline_ptx"),
    ("wrong-claim", "omp.target_enter_data"),
    ("wrong-claim", "omp.target_update"),
    ("unknown-enum-case", "xegpu.atomic_rmw"),
    ("wrong-table", "tosa.rescale"),
    ("lost-markup", "nvvm.prmt"),
    ("lost-markup", "nvgpu.warpgroup.mma.store"),
    ("lost-markup", "!nvgpu.warpgroup.accumulator"),
    ("lost-markup", "xegpu.dpas"),
    ("lost-markup", "transform.structured.multitile_sizes"),
];

#[test]
fn the_wrong_claims_of_release_22_are_found_without_a_false_error() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let paths = "AMDGPU Async GPU/Transforms Linalg MemRef NVGPU LLVMIR/NVVMOps.td OpenMP SPIRV/IR Tosa/IR XeGPU";
    let paths = paths.split(' ').map(|it| llvm.include().join("mlir/Dialect").join(it));
    let inputs = Inputs::Paths(paths.collect());
    let settings = opbook_project::Settings {
        inputs,
        include_dirs: vec![llvm.include()],
        ..Default::default()
    };
    let found =
        opbook_check::check(&Arc::new(Project::open(settings).unwrap()), &Settings::default())
            .diagnostics;
    let is_found = |(rule, item): &&(&str, &str)| {
        found.iter().any(|it| it.rule == *rule && it.items.iter().any(|own| own == item))
    };
    // Only C++ parses these two, so their grammars need the tool.
    let missed = WRONG_CLAIMS.iter().filter(|it| !is_found(it)).map(|(_, item)| *item);
    let missed: Vec<_> =
        missed.filter(|it| !["spirv.Store", "spirv.CopyMemory"].contains(it)).collect();
    assert!(missed.is_empty(), "{missed:?}");
    assert!(!found.iter().any(|it| it.rule == "wrong-table" && it.is_error()));
}

#[test]
fn the_types_that_the_bundled_dialects_list_are_judged() {
    let settings = opbook_project::Settings { inputs: Inputs::Bundled, ..Default::default() };
    let found =
        opbook_check::check(&Arc::new(Project::open(settings).unwrap()), &Settings::default())
            .diagnostics;
    let items: Vec<_> =
        found.iter().filter(|it| it.rule == "wrong-table").flat_map(|it| &it.items).collect();
    // These are valid only beside the variable that they name.
    assert_eq!(items, ["tosa.variable_read", "tosa.variable_write"]);
}

#[test]
fn the_tool_runs_a_dialect_s_validation_pipeline_on_each_row() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let definitions = r#"include "mlir/IR/OpBase.td"
        def Tosa_Dialect : Dialect { let name = "tosa"; }
        def Tosa_AbsOp : Op<Tosa_Dialect, "abs"> {
          let description = "Element types: `i32`, `f32`.";
          let arguments = (ins TensorOf<[I32, F32]>:$input1);
          let results = (outs TensorOf<[I32, F32]>:$output);
        }"#;
    let pipeline = "tosa-attach-target{profiles=pro_int},tosa-validate{strict-op-spec-alignment}";
    let mut overlay = Overlay::default();
    overlay.insert("Abs.td", definitions);
    overlay.insert("abs.toml", format!("[validation]\ntosa = \"{pipeline}\""));
    let inputs = Inputs::Paths(vec!["Abs.td".into()]);
    let config = Some("abs.toml".into());
    let settings = opbook_project::Settings { inputs, config, overlay, ..Default::default() };
    let project = Arc::new(Project::open(settings).unwrap());
    let mut settings = Settings::default();
    let tool = Tool::start(&llvm.wrapper("mlir-opt"), Duration::from_secs(60)).unwrap();
    settings.tool = Some(Arc::new(tool));
    let found = opbook_check::check(&project, &settings).diagnostics;
    let rows: Vec<_> =
        found.iter().filter(|it| it.rule == "wrong-table").map(|it| &it.message).collect();
    assert_eq!(rows, ["`tosa.abs` refuses `input1` = `f32`"], "{found:?}");
}
