//! Finding MLIR's files. What the environment steers is tested on the command line.

use opbook_project::Provenance;

use crate::fixture::{FARM, Fixture, messages};

fn found(fixture: &Fixture) -> (Vec<String>, Provenance) {
    let project = fixture.open(&[""]);
    assert_eq!(messages(&project), [""; 0]);
    let llvm = project.llvm().unwrap();
    (llvm.include_dirs.iter().map(|folder| fixture.name(folder)).collect(), llvm.provenance)
}

#[test]
fn a_submodule_comes_with_its_generated_files_and_its_release() {
    let fixture = Fixture::new(&[
        ("Farm.td", FARM),
        ("llvm/llvm/include/x.h", ""),
        (
            "llvm/cmake/Modules/LLVMVersion.cmake",
            "set(LLVM_VERSION_MAJOR 23)\nset(LLVM_VERSION_MINOR 0)",
        ),
        ("llvm/build/CMakeCache.txt", ""),
        ("llvm/build/tools/mlir/include/x.td", ""),
    ]);
    fixture.install_tree("llvm/mlir/include");
    let (folders, provenance) = found(&fixture);
    assert_eq!(
        folders,
        ["llvm/mlir/include", "llvm/llvm/include", "llvm/build/tools/mlir/include"]
    );
    assert_eq!(provenance, Provenance::Development(23));
}

#[test]
fn the_build_knows_better_than_a_guess() {
    let fixture = Fixture::new(&[
        ("Farm.td", FARM),
        (".a/include/llvm/Config/llvm-config.h", "#define LLVM_VERSION_MAJOR 16"),
    ]);
    for folder in ["guess", ".a/include", ".b"] {
        fixture.install_tree(folder);
    }
    let path = |name| fixture.path(name).display().to_string();
    fixture.write(".a/lib/cmake/mlir/MLIRConfig.cmake", "");
    fixture.write(
        "out/debug/CMakeCache.txt",
        format!("MLIR_DIR:PATH={}\r\n", path(".a/lib/cmake/mlir")),
    );
    assert_eq!(found(&fixture), (vec![".a/include".into()], Provenance::Release(16)));

    let entry = |own| {
        format!("--- !FileInfo:\n  filepath: \"x\"\n  includes: \"{};{}\"\n", path(own), path(".b"))
    };
    fixture.write("out/debug/tablegen_compile_commands.yml", ["x", "y", "z"].map(entry).concat());
    assert_eq!(found(&fixture).0, [".b"]);
}

#[test]
fn includes_are_found_in_the_parents_of_the_root_and_beside_them() {
    let fixture = Fixture::new(&[
        ("include/farm/Farm.td", FARM),
        ("lib/Sow/Base.td", "include \"farm/Farm.td\""),
        ("lib/Sow/IR/Sow.td", "include \"lib/Sow/Base.td\"\ndef Sow : Farm_Op<\"sow\">;"),
    ]);
    let project = fixture.open(&["lib/Sow/IR/Sow.td"]);
    assert_eq!(messages(&project), [""; 0]);
    assert_eq!(project.load().own.ops.len(), 1);
}

#[test]
fn a_file_finds_what_lies_beside_it_also_when_a_root_elsewhere_includes_it() {
    let fixture = Fixture::new(&[
        ("include/farm/Farm.td", FARM),
        ("include/farm/Sow.td", "include \"Farm.td\"\ndef Sow : Farm_Op<\"sow\">;"),
        ("python/Binding.td", "include \"farm/Sow.td\""),
    ]);
    let project = fixture.open(&[""]);
    assert_eq!(messages(&project), [""; 0]);
    assert_eq!(project.load().own.ops.len(), 1);
}

#[test]
fn the_prelude_never_fills_a_gap_in_a_real_tree() {
    let fixture = Fixture::new(&[("Farm.td", "include \"mlir/Pass/PassBase.td\"")]);
    fixture.install_tree("vendor");
    std::fs::remove_file(fixture.path("vendor/mlir/Pass/PassBase.td")).unwrap();
    let project = fixture.open(&[""]);
    assert_eq!(messages(&project), ["cannot find the included file `mlir/Pass/PassBase.td`"]);
}
