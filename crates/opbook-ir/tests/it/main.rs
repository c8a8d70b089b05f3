//! The generic language, which needs no dialect. Dialects are tested through `opbook opt`.

mod constants;
mod editing;
mod generic;
mod limits;
mod random;

use opbook_ir::{Context, Dialects, Error, Form, FoundDialect, Module, ParseOptions};

struct NoDialects;

impl Dialects for NoDialects {
    fn find(&self, _: &str) -> Option<FoundDialect> {
        None
    }
}

fn read(text: &str) -> Result<Module, Error> {
    let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
    let module = opbook_ir::parse(&Context::bare(), text, options)?;
    opbook_ir::verify(&Context::bare(), &module).errors.into_iter().next().map_or(Ok(module), Err)
}

fn generic(module: &Module) -> String {
    opbook_ir::print(&Context::bare(), module, Form::Generic)
}

/// Each text must read back from our own output, and print as `mlir-opt` 22 prints it, or be
/// refused by both. Returns how many were accepted.
fn agrees_with_llvm(texts: &[String]) -> usize {
    let ours: Vec<Result<String, Error>> =
        texts.iter().map(|text| read(text).map(|it| generic(&it))).collect();
    for printed in ours.iter().flatten() {
        read(printed).unwrap_or_else(|error| panic!("{error} in our own output:\n{printed}"));
    }
    if let Some(llvm) = opbook_testkit::llvm(22) {
        let mut command = llvm.command("mlir-opt");
        command.args([
            "--allow-unregistered-dialect",
            "--split-input-file",
            "--mlir-print-op-generic",
        ]);
        let output = opbook_testkit::run(&mut command, texts.join("\n// -----\n"));
        let theirs = String::from_utf8_lossy(&output.stdout);
        let theirs: Vec<&str> = theirs.split("// -----\n").collect();
        assert_eq!(theirs.len(), texts.len(), "{}", String::from_utf8_lossy(&output.stderr));
        let differ = |((text, ours), theirs): ((&String, &Result<String, Error>), &str)| {
            let shown = ours.as_ref().map_or_else(ToString::to_string, Clone::clone);
            let same = ours.as_deref().unwrap_or_default().trim_end() == theirs.trim_end();
            (!same).then(|| format!("{text}\nours: {shown}\nLLVM: {theirs}"))
        };
        let differences: Vec<String> =
            texts.iter().zip(&ours).zip(theirs).filter_map(differ).collect();
        let first = differences[..differences.len().min(12)].join("\n");
        assert!(differences.is_empty(), "{} differ:\n{first}", differences.len());
    }
    ours.iter().flatten().count()
}
