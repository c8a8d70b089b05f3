//! `opbook init`, `opbook vendor`, and finding LLVM through the environment.

mod inputs;

use std::fs;

use crate::sandbox::{Run, Sandbox};

const FARM: &str = r#"include "mlir/IR/OpBase.td"
def Farm_Dialect : Dialect { let name = "farm"; }
def Farm_SowOp : Op<Farm_Dialect, "sow"> {
  let description = [{
    ```mlir
    %field = math.ctpop %seeds : i32
    farm.sow %field : i32
    ```
  }];
  let arguments = (ins I32:$field);
  let assemblyFormat = "$field attr-dict `:` type($field)";
}
"#;

#[test]
fn init_lists_the_folders_with_definitions_and_keeps_the_flags() {
    let sandbox = Sandbox::new();
    sandbox.write("include/farm/Farm.td", FARM).write("test/Bad.td", "broken");
    sandbox.write("my \"deps\"/x", "").write("build/bin/farm-opt", "");
    let folder = sandbox.path("my \"deps\"").canonicalize().unwrap();
    assert!(sandbox.run(&["init", "-DFAST"]).stdout.contains("`opbook init -I DIR`"));
    let run = sandbox.run(&["init", "-DFAST", "-I", folder.to_str().unwrap()]);
    assert!(
        run.stdout.starts_with("Wrote opbook.toml: 1 dialect and 1 op in include\n"),
        "{run:?}"
    );
    let text = sandbox.read("opbook.toml");
    let settings: Vec<&str> =
        text.lines().filter(|it| it.contains(" = ") && !it.starts_with('#')).collect();
    let includes = r#"includes = ["my \"deps\""]"#;
    assert_eq!(settings, [r#"paths = ["include"]"#, includes, r#"defines = ["FAST"]"#]);
    assert!(text.contains("# opt = \"build/bin/farm-opt\"\n"));

    let run = sandbox.run(&["check"]);
    assert_eq!(run.status, 0, "{run:?}");
    assert!(run.stderr.contains("reading include (from opbook.toml)"), "{run:?}");
    assert_eq!(sandbox.run(&["init"]).status, 2);
    assert_eq!(sandbox.run(&["init", "-I", "test"]).status, 2);
    assert_eq!(sandbox.read("opbook.toml"), text);
}

#[test]
fn the_configuration_holds_in_a_subfolder_and_a_wrong_one_exits_with_2() {
    let sandbox = Sandbox::new();
    sandbox
        .write("include/Farm.td", FARM)
        .write("docs/x", "")
        .write("opbook.toml", "paths = [\"include\"]");
    let check = || Run::of(sandbox.command().current_dir(sandbox.path("docs")).arg("check"), "");
    assert_eq!(check().status, 0);
    assert!(check().stderr.replace('\\', "/").contains("reading ../include (from ../opbook.toml)"));
    sandbox.write("opbook.toml", "path = [\"include\"]");
    assert_eq!(check().status, 2);
    assert!(check().stderr.contains("opbook.toml:1:1") && check().stderr.contains("`paths`?"));
    assert_eq!(sandbox.run(&["check", "--config", "none.toml"]).status, 2);
}

#[test]
fn colour_can_be_forced_and_no_color_wins() {
    let sandbox = Sandbox::new();
    let coloured = |variables: &[&str]| {
        let mut command = sandbox.command();
        command.args(["check", "Missing.td"]).envs(variables.iter().map(|name| (name, "1")));
        Run::of(&mut command, "").stderr.contains('\x1B')
    };
    assert!(!coloured(&[]) && coloured(&["CLICOLOR_FORCE"]));
    assert!(!coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn the_environment_leads_to_llvm() {
    let Some(llvm) = opbook_testkit::llvm(19) else { return };
    let sandbox = Sandbox::new();
    sandbox.write("Farm.td", FARM);
    let said = |variable: &str, value: &std::path::Path| {
        let mut command = sandbox.command();
        command.args(["check", "Farm.td", "--verbose"]).env(variable, value);
        Run::of(&mut command, "").stderr
    };
    let package = llvm.prefix().join("lib/cmake/mlir");
    assert!(said("MLIR_DIR", &package).contains("(LLVM 19): MLIR_DIR in the environment"));
    assert!(said("CONDA_PREFIX", &llvm.prefix()).contains("(LLVM 19): it is in the conda"));
    assert!(said("CONDA_PREFIX", &sandbox.path("")).contains("the bundled prelude serves"));

    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        sandbox
            .write("bin/llvm-config", format!("#!/bin/sh\necho '{}'\n", llvm.include().display()));
        fs::set_permissions(sandbox.path("bin/llvm-config"), fs::Permissions::from_mode(0o755))
            .unwrap();
        let mut command = sandbox.command();
        command.env_remove("OPBOOK_NO_SYSTEM_LLVM").env("PATH", sandbox.path("bin"));
        let run = Run::of(command.args(["check", "Farm.td", "--verbose"]), "");
        assert!(run.stderr.contains("(LLVM 19): `llvm-config` names it"), "{run:?}");
    }
}

#[test]
fn a_vendored_copy_gives_the_same_answers_as_llvm_and_sheds_what_is_not_needed() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let include = llvm.include().display().to_string();
    let sandbox = Sandbox::new();
    sandbox.write("opbook.toml", "paths = [\".\"]").write("Farm.td", FARM);
    sandbox.write("Threads.td", "include \"mlir/Dialect/OpenMP/OpenMPOps.td\"\n");
    let with_llvm = sandbox.run(&["check", "--format", "json", "-I", &include]);
    assert_eq!(sandbox.run(&["vendor", "deps/td"]).status, 2);
    assert_eq!(sandbox.run(&["vendor", "deps/td", "-I", &include]).status, 0);
    let has = |name: &str| sandbox.path("deps/td/mlir/Dialect").join(name).exists();
    assert!(has("OpenMP/OmpCommon.td") && has("Math/IR/MathOps.td") && !has("SPIRV"));

    let vendored = sandbox.run(&["check", "--format", "json", "--verbose"]);
    assert!(vendored.stderr.contains("(LLVM 22): it is a copy in the project"), "{vendored:?}");
    assert_eq!((vendored.status, vendored.stdout), (0, with_llvm.stdout));
    let mut tblgen = llvm.command("llvm-tblgen");
    tblgen.current_dir(sandbox.path("")).args(["--null-backend", "-I", "deps/td", "Threads.td"]);
    assert!(tblgen.status().unwrap().success());

    // `arith` came along only as far as `math` includes it, so its ops must not count as unknown.
    sandbox.write("Farm.td", FARM.replace("math.ctpop %seeds", "arith.addi %seeds, %seeds"));
    assert_eq!(sandbox.run(&["check"]).status, 0);

    fs::remove_file(sandbox.path("Threads.td")).unwrap();
    sandbox.write("deps/td/mlir/Dialect/Math/notes.txt", "mine");
    assert_eq!(sandbox.run(&["vendor", "deps/td"]).status, 2);
    assert_eq!(sandbox.run(&["vendor", "deps/td", "-I", &include]).status, 0);
    assert!(
        has("Arith/IR/ArithOps.td") && has("Math/notes.txt") && !has("Math/IR") && !has("OpenMP")
    );
}

#[test]
fn vendor_updates_its_own_copies_and_never_loses_a_patch() {
    let sandbox = Sandbox::new();
    sandbox.write("p/Farm.td", "include \"mlir/IR/OpBase.td\"\ninclude \"mlir/IR/More.td\"\n");
    sandbox.write("llvm/mlir/IR/OpBase.td", "class Old;\n").write("llvm/mlir/IR/More.td", "");
    let vendor = || sandbox.run(&["vendor", "third", "p", "-I", "llvm"]);
    let copy = "third/mlir/IR/OpBase.td";
    assert_eq!(vendor().status, 0);
    // Git's change of line ends is nobody's work.
    sandbox.write(copy, "class Old;\r\n").write("llvm/mlir/IR/OpBase.td", "class New;\n");
    assert_eq!((vendor().status, &*sandbox.read(copy)), (0, "class New;\n"));

    sandbox.write(copy, "class New; // my patch\n");
    let run = vendor();
    assert!(run.status == 2 && run.stderr.contains("OpBase.td"), "{run:?}");
    assert!(sandbox.read(copy).contains("my patch"));

    fs::remove_file(sandbox.path(copy)).unwrap();
    sandbox
        .write("p/Farm.td", "include \"mlir/IR/OpBase.td\"\n")
        .write("third/mlir/IR/More.td", "// mine");
    assert_eq!((vendor().status, &*sandbox.read("third/mlir/IR/More.td")), (2, "// mine"));

    // A manifest without checksums still opens, and its unchanged files are replaced and removed.
    sandbox.write("third/mlir/IR/More.td", "");
    sandbox.write("third/opbook-vendor.txt", "file mlir/IR/More.td\nfile mlir/IR/OpBase.td\n");
    assert_eq!(vendor().status, 0);
    assert!(sandbox.path(copy).exists() && !sandbox.path("third/mlir/IR/More.td").exists());
}

#[test]
fn a_baseline_does_not_hide_that_files_go_unread() {
    let sandbox = Sandbox::new();
    sandbox.write("opbook.toml", "paths = [\".\"]").write("Farm.td", "include \"Missing.td\"");
    let warning = "warning[unread-definitions]";
    assert!(!sandbox.run(&["check"]).stdout.contains(warning));
    sandbox.run(&["check", "--write-baseline"]);
    let run = sandbox.run(&["check"]);
    assert!(run.status == 0 && run.stdout.contains(warning), "{run:?}");
    assert_eq!(sandbox.run(&["check", "--deny-warnings"]).status, 1);
}
