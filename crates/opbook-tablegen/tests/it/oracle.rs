//! Our records equal those of `llvm-tblgen` 22, and we reject what it rejects.

use std::path::{Path, PathBuf};

use opbook_source::Sources;
use opbook_tablegen::{Frontend, Options};
use opbook_testkit::{Llvm, files, llvm};

use crate::located;
use crate::same_records::difference;

/// Compares each file but for the `skipped` keys, and gives the number that both accept.
pub(crate) fn agree(oracle: &Llvm, paths: &[PathBuf], include: &Path, skipped: &[&str]) -> usize {
    let sources = Sources::default();
    let mut frontend = Frontend::new(&sources);
    let mut accepted = 0;
    for path in paths {
        let include_dirs = vec![include.to_owned(), path.parent().unwrap().to_owned()];
        let mut command = oracle.command("llvm-tblgen");
        command.args(["--dump-json", "--no-warn-on-unused-template-args"]).arg(path);
        for folder in &include_dirs {
            command.arg("-I").arg(folder);
        }
        let expected = command.output().unwrap();
        let records = frontend
            .load(sources.load(path).unwrap(), &Options { include_dirs, ..Options::default() });
        let ours: Vec<_> = records.diagnostics().iter().map(|one| located(one, &sources)).collect();
        let (path, theirs) = (path.display(), String::from_utf8_lossy(&expected.stderr));
        assert_eq!(
            !records.has_errors(),
            expected.status.success(),
            "{path}\nours: {ours:?}\ntheirs: {theirs}"
        );
        if expected.status.success() {
            let mut actual = Vec::new();
            records.write_json(&mut actual).unwrap();
            assert_eq!(difference(&expected.stdout, &actual, skipped), None, "{path}");
            accepted += 1;
        }
    }
    accepted
}

/// Compares the files that define ops, or every file if `OPBOOK_EXHAUSTIVE` is set.
fn agree_on_release(release: u32) {
    let (Some(oracle), Some(tree)) = (llvm(22), llvm(release)) else { return };
    let mut paths = files(&tree.include().join("mlir"), "td");
    if std::env::var_os("OPBOOK_EXHAUSTIVE").is_none() {
        paths.retain(|path| path.to_string_lossy().ends_with("Ops.td"));
    }
    assert!(agree(&oracle, &paths, &tree.include(), &[]) > 15);
}

#[test]
fn mlir_13_to_19() {
    [13, 14, 15, 16, 19].into_iter().for_each(agree_on_release);
}

#[test]
fn mlir_22() {
    agree_on_release(22);
}

#[test]
fn llvm_itself() {
    let Some(oracle) = llvm(22) else { return };
    // `Target.td` includes the intrinsics.
    let paths = ["llvm/Target/Target.td", "llvm/Frontend/OpenMP/OMP.td"]
        .map(|name| oracle.include().join(name));
    assert_eq!(agree(&oracle, &paths, &oracle.include(), &[]), 2);
}

#[test]
fn corners_of_the_language() {
    let Some(oracle) = llvm(22) else { return };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/language");
    let paths = files(&folder, "td");
    assert_eq!(agree(&oracle, &paths, &folder, &[]), paths.len());
}
