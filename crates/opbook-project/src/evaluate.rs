//! From root files to models.

use opbook_ods::Model;
use opbook_source::{Diagnostic, FileId};
use opbook_tablegen::{Conditional, Frontend, Options, Records, Session};

use crate::{Llvm, Project, Provenance, Root, parallel};

/// The includes that LLVM's build makes, and their CMake targets.
const GENERATED: [(&str, &str); 3] = [
    ("OmpCommon.td", "omp_common_td"),
    ("AccCommon.td", "acc_common_td"),
    ("LinalgNamedStructuredOps.yamlgen.td", "MLIRLinalgNamedStructuredOpsYamlIncGen"),
];

/// What one root gave.
pub(crate) struct Evaluated {
    pub(crate) root: Root,
    pub(crate) model: Model,
    pub(crate) conditionals: Vec<Conditional>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Evaluated {
    pub(crate) fn errors(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
    }

    pub(crate) fn lacks_include(&self) -> bool {
        self.diagnostics.iter().any(is_missing)
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = FileId> {
        self.root.files()
    }
}

impl Project {
    /// Reads each of `roots` by itself, in parallel.
    pub(crate) fn evaluate(&self, roots: &[FileId]) -> Vec<Evaluated> {
        self.read_records(roots, |file, records| {
            let (model, faults) = self.reader.read(records);
            let mut diagnostics: Vec<_> =
                records.diagnostics().iter().cloned().chain(faults).collect();
            self.explain_missing_includes(file, &mut diagnostics);
            let includes = records.includes().iter().map(|it| (it.file, it.span)).collect();
            let root = Root { file, includes, provenance: self.provenance(file) };
            Evaluated { root, model, conditionals: records.conditionals().to_vec(), diagnostics }
        })
    }

    /// What `read` makes of the records of each of `roots`, in order.
    pub(crate) fn read_records<R: Send>(
        &self,
        roots: &[FileId],
        read: impl Fn(FileId, &Records<'_>) -> R + Sync,
    ) -> Vec<R> {
        let one = |session: &mut Session<'_, '_>, file: FileId| loop {
            let records = session.load(file, &self.options(file));
            let missing =
                records.diagnostics().iter().find(|it| is_missing(it)).and_then(|it| it.span);
            if !missing.is_some_and(|name| self.infer_include_dir(file, name)) {
                break read(file, &records);
            }
        };
        if roots.is_empty() {
            return Vec::new();
        }
        parallel::share_out(roots, self.threads(), |queue| {
            let mut frontend = Frontend::new(&self.sources);
            loop {
                let mut session = frontend.session();
                while !session.is_full() {
                    if !queue.serve(|&file| one(&mut session, file)) {
                        return;
                    }
                }
            }
        })
    }

    /// What a TableGen front end needs to read `root` as this project does.
    pub(crate) fn options(&self, root: FileId) -> Options {
        Options {
            include_dirs: self.include_dirs(root),
            defines: if self.is_bundled(root) { Vec::new() } else { self.defines.clone() },
            skip_working_dir: self.skips_working_dir(root),
        }
    }

    fn explain_missing_includes(&self, root: FileId, diagnostics: &mut Vec<Diagnostic>) {
        if !diagnostics.iter().any(is_missing) {
            return;
        }
        // The other errors are about what the missing file would have defined.
        diagnostics.retain(|it| is_missing(it) || !it.is_error());
        for diagnostic in diagnostics.iter_mut().filter(|it| is_missing(it)) {
            let name = diagnostic.span.map_or("", |span| self.sources.slice(span));
            if let Some((_, target)) = GENERATED.iter().find(|(file, _)| name.ends_with(file)) {
                diagnostic
                    .notes
                    .push("LLVM's build makes this file; a bare checkout lacks it".into());
                diagnostic.help = Some(format!(
                    "build the target `{target}`, and add `-I BUILD/tools/mlir/include` if the \
                     build folder is not in the project"
                ));
            } else if name.starts_with("mlir/") && !self.is_bundled(root) {
                if let Some(Llvm { tree, provenance, .. }) = self.llvm() {
                    diagnostic
                        .notes
                        .push(format!("MLIR's files come from {} ({provenance})", tree.display()));
                } else {
                    diagnostic.notes.push(
                        "no MLIR tree was found, and the bundled prelude has only its core".into(),
                    );
                    diagnostic.help = Some(
                        "name the folder that holds `mlir/IR/OpBase.td` with `-I DIR`, or under \
                         `includes` in opbook.toml"
                            .into(),
                    );
                }
            }
            let holders =
                if self.is_bundled(root) { Vec::new() } else { self.folders_that_hold(name) };
            if !holders.is_empty() {
                let flags: Vec<_> =
                    holders.iter().take(3).map(|it| format!("`-I {}`", it.display())).collect();
                diagnostic.help =
                    Some(format!("the project has such a file: add {}", flags.join(" or ")));
            }
            let absent =
                self.given_dirs.iter().filter(|folder| !self.file_system().is_folder(folder));
            diagnostic
                .notes
                .extend(absent.map(|folder| format!("there is no folder `{}`", folder.display())));
        }
    }

    /// Whose definitions `file` is read with. A copy of a bundled dialect's file counts as bundled.
    pub fn provenance(&self, file: FileId) -> Provenance {
        let text = self.sources.file(file).text();
        let is_copy =
            |&(name, own): &(&str, &str)| own == text && !name.starts_with(opbook_bundled::PRELUDE);
        if self.is_bundled(file) || opbook_bundled::files().iter().any(is_copy) {
            Provenance::Bundled
        } else {
            self.llvm().map_or(Provenance::Unknown, |llvm| llvm.provenance)
        }
    }
}

fn is_missing(diagnostic: &Diagnostic) -> bool {
    diagnostic.rule == "missing-include"
}
