//! Short ways to read, lower and run a text, with opbook and with LLVM.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use opbook_exec::{Machine, Value};
use opbook_ir::{Context, Error, Form, Module, ParseOptions, Pipeline};
use opbook_project::{Inputs, Project, Settings};
use opbook_testkit::{Llvm, llvm, program, repository, run};

pub(crate) const SEPARATOR: &str = "// -----\n";

pub(crate) struct Engine {
    pub(crate) context: Context,
}

impl Engine {
    pub(crate) fn new(settings: Settings) -> Engine {
        Engine { context: opbook_context::context(&Arc::new(Project::open(settings).unwrap())) }
    }

    /// Knows the bundled dialects, even on a machine that has an LLVM.
    pub(crate) fn bundled() -> Engine {
        Engine::new(Engine::settings(&[]))
    }

    pub(crate) fn settings(bundled_files: &[&str]) -> Settings {
        let dialects = repository().join("dialects");
        let files: Vec<PathBuf> = bundled_files.iter().map(|file| dialects.join(file)).collect();
        let include_dirs =
            if files.is_empty() { Vec::new() } else { vec![dialects.join("prelude")] };
        Settings { inputs: Inputs::Definitions(files), include_dirs, ..Settings::default() }
    }

    pub(crate) fn legacy() -> Engine {
        Engine::new(Engine::settings(&["legacy/omp.td"]))
    }

    /// Knows the dialects of an LLVM release.
    pub(crate) fn of(llvm: &Llvm) -> Engine {
        Engine::new(Settings { include_dirs: vec![llvm.include()], ..Engine::settings(&[]) })
    }

    /// Parses and verifies.
    pub(crate) fn read(&self, text: &str) -> Result<Module, Error> {
        let module = opbook_ir::parse(&self.context, text, ParseOptions::default())?;
        let errors = opbook_ir::verify(&self.context, &module).errors;
        errors.into_iter().next().map_or(Ok(module), Err)
    }

    pub(crate) fn valid(&self, text: &str) -> Module {
        self.read(text).unwrap_or_else(|error| panic!("{}", explain(text, &error)))
    }

    pub(crate) fn print(&self, module: &Module, form: Form) -> String {
        opbook_ir::print(&self.context, module, form)
    }

    pub(crate) fn transform(&self, text: &str, pipeline: &str) -> Result<String, Vec<Error>> {
        let mut module = self.valid(text);
        let pipeline = Pipeline::parse(&self.context, pipeline).map_err(|it| it.message).unwrap();
        pipeline.run(&self.context, &mut module)?;
        Ok(self.print(&module, Form::Custom))
    }

    /// The scalar results of each function whose name starts with `case`, in order.
    pub(crate) fn run_cases(&self, text: &str) -> Vec<Result<Vec<u64>, Error>> {
        let module = self.valid(text);
        let root = module.op(&self.context, module.root);
        let name = |op| module.ir[op].attr("sym_name").and_then(|name| name.as_str());
        let machine = Machine::new(opbook_dialects::semantics(), root, self.context.limits());
        let bits = |values: Vec<Value>| values.iter().map(|it| it.scalar().unwrap()).collect();
        (module.ir.children(module.root))
            .filter(|&op| name(op).is_some_and(|name| name.starts_with("case")))
            .map(|function| machine.call(function, Vec::new()).map(bits))
            .collect()
    }

    /// As [`run_cases`](Self::run_cases), where each gives one result and none fails.
    pub(crate) fn results(&self, text: &str) -> Vec<u64> {
        let one = |outcome: Result<Vec<u64>, Error>| {
            outcome.unwrap_or_else(|error| panic!("{}", explain(text, &error)))[0]
        };
        self.run_cases(text).into_iter().map(one).collect()
    }
}

pub(crate) fn explain(text: &str, error: &Error) -> String {
    let start = text[..error.range.start].rfind('\n').map_or(0, |at| at + 1);
    format!("{}\n  in: {}", error.message, text[start..].lines().next().unwrap_or_default())
}

/// The output of one of LLVM's tools, which must succeed.
pub(crate) fn tool(llvm: &Llvm, name: &str, arguments: &[&str], input: &str) -> String {
    let output = opbook_testkit::run(llvm.command(name).args(arguments), input);
    assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The generic form of each text, or `None` where `mlir-opt` rejects it.
pub(crate) fn generic_forms(llvm: &Llvm, texts: &[&str]) -> Vec<Option<String>> {
    let mut command = llvm.command("mlir-opt");
    command.args(["--split-input-file", "--mlir-print-op-generic"]);
    let output = opbook_testkit::run(&mut command, texts.join(SEPARATOR));
    let forms: Vec<_> = (String::from_utf8(output.stdout).unwrap().split(SEPARATOR))
        .map(|form| Some(form.trim().to_owned()).filter(|form| !form.is_empty()))
        .collect();
    assert_eq!(forms.len(), texts.len(), "{}", String::from_utf8_lossy(&output.stderr));
    forms
}

/// Compiles a module with LLVM, and returns the `i64` that each of its `case…` functions gives.
pub(crate) fn compiled_results(llvm: &Llvm, text: &str) -> Vec<u64> {
    let passes = [
        "--convert-elementwise-to-linalg",
        "--one-shot-bufferize=bufferize-function-boundaries",
        "--convert-linalg-to-loops",
        "--convert-scf-to-cf",
        "--expand-strided-metadata",
        "--lower-affine",
        "--arith-expand",
        "--convert-to-llvm",
        "--reconcile-unrealized-casts",
    ];
    let lowered = tool(llvm, "mlir-opt", &passes, text);
    let mut program = lowered.trim().strip_suffix('}').unwrap().to_owned();
    program += "llvm.func @printU64(i64)\nllvm.func @printNewline()\nllvm.func @entry() {\n";
    for (at, rest) in lowered.split("llvm.func @case").skip(1).enumerate() {
        let name = rest.split('(').next().unwrap();
        program += &format!(
            "%r{at} = llvm.call @case{name}() : () -> i64
             llvm.call @printU64(%r{at}) : (i64) -> ()
             llvm.call @printNewline() : () -> ()\n"
        );
    }
    program += "llvm.return\n}}";
    let library = llvm.prefix().join("lib").join("libmlir_c_runner_utils.so");
    let libraries = format!("--shared-libs={}", library.display());
    let printed = tool(
        llvm,
        "mlir-runner",
        &["-e", "entry", "--entry-point-result=void", &libraries],
        &program,
    );
    printed.lines().map(|line| line.parse().unwrap()).collect()
}

/// What the `judge.cpp` beside `definitions` says of each of `texts`, once it is compiled with the
/// `parts` that mlir-tblgen generates. `None` without LLVM 22 or a compiler.
pub(crate) fn compiled_verdicts(
    definitions: &Path,
    parts: &[&str],
    texts: &[String],
) -> Option<Vec<String>> {
    let (llvm, compiler) = (llvm(22)?, program("g++")?);
    let (build, include) = (tempfile::tempdir().unwrap(), llvm.include());
    let text = std::fs::read_to_string(definitions).unwrap();
    for part in parts {
        for half in ["decls", "defs"] {
            let arguments = [&format!("-gen-{part}-{half}"), "-I", include.to_str().unwrap()];
            let code = tool(&llvm, "mlir-tblgen", &arguments, &text);
            std::fs::write(build.path().join(format!("{part}-{half}.inc")), code).unwrap();
        }
    }
    // The tools' environment says where LLVM's libraries are, to the linker as to the loader.
    let in_llvms_environment = |program: &Path| {
        let (tool, mut command) = (llvm.command("mlir-opt"), Command::new(program));
        command.envs(tool.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command
    };
    let judge = build.path().join("judge");
    let mut compile = in_llvms_environment(&compiler);
    compile.args(["-std=c++17", "-fno-rtti", "-fno-exceptions", "-DNDEBUG", "-Wall", "-Werror"]);
    compile.arg("-isystem").arg(&include).arg("-isystem").arg(build.path());
    compile.arg(definitions.with_file_name("judge.cpp")).arg("-o").arg(&judge);
    compile.arg("-L").arg(llvm.prefix().join("lib")).args(["-lMLIR", "-lLLVM"]);
    let compiled = run(&mut compile, "");
    assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stderr));

    let output = run(&mut in_llvms_environment(&judge), texts.join("\n") + "\n").stdout;
    let verdicts: Vec<_> = String::from_utf8(output).unwrap().lines().map(String::from).collect();
    assert_eq!(verdicts.len(), texts.len());
    Some(verdicts)
}
