//! The CMake module, with real CMake and Ninja, on the example project.

use std::fs;
use std::process::Command;

use opbook_testkit::{program, repository};

use crate::sandbox::{Run, Sandbox};

/// LLVM's CMake files skip their lists of libraries if these targets exist, and our copy of the
/// release has no static libraries.
const NO_LIBRARIES: &str = "add_library(LLVMSupport INTERFACE IMPORTED)
add_library(MLIRSupport INTERFACE IMPORTED)
add_executable(mlir-tblgen IMPORTED)
set_property(TARGET mlir-tblgen PROPERTY IMPORTED_LOCATION \"${ORACLE}\")
";
const FOLDER: &str = "project/examples/poly";

#[test]
fn only_the_documentation_goes_to_opbook() {
    let (Some(llvm), Some(cmake), Some(_)) =
        (opbook_testkit::llvm(22), program("cmake"), program("ninja"))
    else {
        return;
    };
    let sandbox = Sandbox::new();
    let example = ["txt", "td", "cpp"].map(|extension| ("examples/poly", extension));
    for (folder, extension) in [("cmake", "cmake")].into_iter().chain(example) {
        for file in opbook_testkit::files(&repository().join(folder), extension) {
            let name = file.strip_prefix(repository()).unwrap().display();
            sandbox.write(&format!("project/{name}"), fs::read(&file).unwrap());
        }
    }
    sandbox.write("no-libraries.cmake", NO_LIBRARIES);
    let run =
        |args: &[&str]| Run::of(Command::new(&cmake).current_dir(sandbox.path("")).args(args), "");
    let succeed = |args: &[&str]| {
        let run = run(args);
        assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
        run.stdout
    };
    let modules = llvm.prefix().join("lib/cmake");
    succeed(&[
        "-GNinja",
        "-Bbuild",
        &format!("-S{FOLDER}"),
        &format!("-DMLIR_DIR={}", modules.join("mlir").display()),
        &format!("-DLLVM_DIR={}", modules.join("llvm").display()),
        &format!("-DCMAKE_PROJECT_INCLUDE={}", sandbox.path("no-libraries.cmake").display()),
        &format!("-DORACLE={}", llvm.wrapper("mlir-tblgen").display()),
        concat!("-DOPBOOK_EXE=", env!("CARGO_BIN_EXE_opbook")),
    ]);
    let build = |target| succeed(&["--build", "build", "--verbose", "--target", target]);

    assert!(build("mlir-doc").contains("opbook-tblgen -gen-dialect-doc"));
    let mut oracle = llvm.command("mlir-tblgen");
    oracle
        .current_dir(sandbox.path(FOLDER))
        .args(["-gen-dialect-doc", "-allow-hugo-specific-features"]);
    oracle.args(["include/Poly/PolyOps.td", "-Iinclude", "-I"]).arg(llvm.include());
    assert_eq!(sandbox.read("build/docs/Dialects/Poly.md"), Run::of(&mut oracle, "").stdout);
    assert!(build("mlir-doc").contains("no work to do"));
    let log = build("MLIRPolyOpsIncGen");
    assert!(log.contains("mlir-tblgen -gen-op-decls") && !log.contains("opbook-tblgen"), "{log}");
    build("opbook-check");

    // Only the depfile tells Ninja of this file.
    let included = format!("{FOLDER}/include/Poly/PolyDialect.td");
    let faulty = sandbox.read(&included).replace("Arithmetic on", "Sums of tensor<f32> and");
    sandbox.write(&included, faulty);
    build("mlir-doc");
    assert!(sandbox.read("build/docs/Dialects/Poly.md").contains("Sums of"));
    let check = run(&["--build", "build", "--target", "opbook-check"]);
    assert!(check.status != 0 && check.stdout.contains("swallowed-html"), "{check:?}");

    // A second dialect, whose base only `EXTRA_INCLUDES` leads to.
    sandbox.write(&included, sandbox.read(&included).replace("tensor<f32>", "tensors"));
    let call = "add_mlir_doc(Ring Ring Dialects/ -gen-dialect-doc\n\
                EXTRA_INCLUDES ${PROJECT_SOURCE_DIR}/../../extra)\n";
    let list = format!("{FOLDER}/include/Poly/CMakeLists.txt");
    sandbox.write(&list, sandbox.read(&list) + call);
    sandbox.write("project/extra/Base.td", "def Ring : Dialect { let name = \"ring\"; }\n");
    let ring = "include \"mlir/IR/OpBase.td\"\ninclude \"Base.td\"\ndef One : Op<Ring, \"one\">;\n";
    sandbox.write(&format!("{FOLDER}/include/Poly/Ring.td"), ring);
    succeed(&["build", "-DOPBOOK_IMPROVED_DOCS=ON"]);
    let log = build("mlir-doc");
    assert_eq!(log.matches(" --improved").count(), log.matches("opbook-tblgen -gen").count());
    assert!(!build("MLIRPolyOpsIncGen").contains("--improved"));
    build("opbook-check");
    assert!(sandbox.read("build/docs/Dialects/Poly.md").contains("schoolbook | karatsuba"));
}
