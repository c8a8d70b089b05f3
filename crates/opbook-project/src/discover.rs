//! Finding MLIR's own `.td` files without being told.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use opbook_source::FileSystem;

use crate::Provenance;
use crate::paths::{join, name_of, subfolders, tidy, upwards};

/// The MLIR tree that serves a project's includes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Llvm {
    /// The folder that holds `mlir/IR/OpBase.td`.
    pub tree: PathBuf,
    /// The tree, and the folders that go with it: LLVM's own, and generated files.
    pub include_dirs: Vec<PathBuf>,
    /// Why it was chosen, as a clause: "MLIR_DIR points at it".
    pub reason: String,
    pub provenance: Provenance,
}

/// Set, it stops the search for an LLVM that is installed on the system.
const NO_SYSTEM: &str = "OPBOOK_NO_SYSTEM_LLVM";

/// The places from which the search for an MLIR tree starts.
pub(crate) struct Search<'p> {
    pub(crate) fs: &'p dyn FileSystem,
    pub(crate) given: &'p [PathBuf],
    /// The folder of the first input, or else the project's.
    pub(crate) start: &'p Path,
    pub(crate) project: &'p Path,
    pub(crate) skips_working_dir: bool,
}

/// Folders of which one may be the tree, and why they were tried.
type Candidate = (Vec<PathBuf>, String);

pub(crate) fn is_tree(fs: &dyn FileSystem, folder: &Path) -> bool {
    fs.is_file(&folder.join("mlir/IR/OpBase.td"))
}

pub(crate) fn is_checkout(fs: &dyn FileSystem, folder: &Path) -> bool {
    is_tree(fs, &folder.join("mlir/include"))
}

/// The tree, or that of the checkout, in which `start` lies.
pub(crate) fn enclosing_tree(fs: &dyn FileSystem, start: &Path) -> Option<PathBuf> {
    upwards(start).flat_map(|it| [join(&it, "mlir/include"), it]).find(|it| is_tree(fs, it))
}

impl Search<'_> {
    pub(crate) fn run(&self) -> Option<Llvm> {
        let sources: [fn(&Self) -> Vec<Candidate>; 8] = [
            Self::given,
            Self::around,
            Self::compile_commands,
            Self::mlir_dir,
            Self::in_project,
            Self::llvm_config,
            Self::conda,
            Self::system,
        ];
        sources.into_iter().flat_map(|source| source(self)).find_map(
            |(mut include_dirs, reason)| {
                let tree = include_dirs.iter().find(|folder| is_tree(self.fs, folder))?.clone();
                include_dirs.extend(self.folders_beside(&tree));
                Some(Llvm {
                    provenance: Provenance::of_tree(self.fs, &tree),
                    tree,
                    include_dirs,
                    reason,
                })
            },
        )
    }

    fn given(&self) -> Vec<Candidate> {
        let here = (vec![".".into()], "it is the working directory".into());
        let given =
            self.given.iter().map(|it| (vec![it.clone()], "it is an include folder".into()));
        (!self.skips_working_dir).then_some(here).into_iter().chain(given).collect()
    }

    fn around(&self) -> Vec<Candidate> {
        let tree = enclosing_tree(self.fs, self.start);
        Vec::from_iter(tree.map(|tree| (vec![tree], "the files to read lie in it".to_owned())))
    }

    /// The folders that most files of the build share; the rest are those files' own.
    fn compile_commands(&self) -> Vec<Candidate> {
        let candidate = |build: PathBuf| {
            let file = join(&build, "tablegen_compile_commands.yml");
            let text = self.fs.read_text(&file).ok()?;
            let lists: Vec<Vec<&str>> = (text.lines())
                .filter_map(|line| line.trim().strip_prefix("includes:"))
                .map(|list| list.trim().trim_matches('"').split(';').collect())
                .collect();
            let mut uses: Vec<(&str, usize)> = Vec::new();
            for &folder in lists.iter().flatten().filter(|folder| !folder.is_empty()) {
                match uses.iter_mut().find(|(known, _)| *known == folder) {
                    Some((_, count)) => *count += 1,
                    None => uses.push((folder, 1)),
                }
            }
            let shared = uses.into_iter().filter(|(_, count)| count * 2 >= lists.len());
            let folders = shared.map(|(folder, _)| join(&build, folder)).collect();
            Some((folders, format!("{} lists it", file.display())))
        };
        self.build_folders().into_iter().filter_map(candidate).collect()
    }

    fn mlir_dir(&self) -> Vec<Candidate> {
        let variable = env::var_os("MLIR_DIR").map(|it| (it.into(), "the environment".to_owned()));
        let cached = self.build_folders().into_iter().filter_map(|build| {
            let file = join(&build, "CMakeCache.txt");
            let text = self.fs.read_text(&file).ok()?;
            let setting = text.lines().find_map(|line| line.strip_prefix("MLIR_DIR:"))?;
            Some((PathBuf::from(setting.split_once('=')?.1.trim()), file.display().to_string()))
        });
        let candidate = |(folder, place): (PathBuf, String)| {
            // A build that is not installed names its source and build folders in this file.
            let package = self.fs.read_text(&folder.join("MLIRConfig.cmake")).unwrap_or_default();
            let listed = package.split("set(MLIR_INCLUDE_DIRS \"").nth(1).unwrap_or_default();
            let listed = listed.split('"').next().unwrap_or_default().split(';').map(PathBuf::from);
            let installed = upwards(&folder).nth(3).map(|prefix| join(&prefix, "include"));
            let folders =
                listed.chain(installed).filter(|folder| self.fs.is_folder(folder)).collect();
            (folders, format!("MLIR_DIR in {place} leads to it"))
        };
        variable.into_iter().chain(cached).map(candidate).collect()
    }

    /// A submodule, a vendored copy or a Bazel repository, not far below the project's folder.
    fn in_project(&self) -> Vec<Candidate> {
        // Without a bound, a project that is really a home folder would be slow.
        const MOST_FOLDERS: usize = 2000;
        let mut level = vec![self.project.to_owned()];
        for _ in 0..3 {
            level = (level.iter().flat_map(|folder| subfolders(self.fs, folder)))
                .filter(|folder| !name_of(folder).starts_with('.'))
                .take(MOST_FOLDERS)
                .collect();
            for folder in &level {
                if is_checkout(self.fs, folder) {
                    let reason = "it is an LLVM checkout in the project".into();
                    return vec![(vec![join(folder, "mlir/include")], reason)];
                } else if is_tree(self.fs, folder) {
                    return vec![(vec![folder.clone()], "it is a copy in the project".into())];
                }
            }
        }
        Vec::new()
    }

    fn llvm_config(&self) -> Vec<Candidate> {
        if env::var_os(NO_SYSTEM).is_some() {
            return Vec::new();
        }
        let mut command = Command::new("llvm-config");
        let output = command.arg("--includedir").stdin(Stdio::null()).output();
        let printed = output.ok().and_then(|output| String::from_utf8(output.stdout).ok());
        let folder = printed.as_deref().map(str::trim).filter(|folder| !folder.is_empty());
        Vec::from_iter(folder.map(|it| (vec![it.into()], "`llvm-config` names it".into())))
    }

    fn conda(&self) -> Vec<Candidate> {
        let Some(prefix) = env::var_os("CONDA_PREFIX") else { return Vec::new() };
        let candidate =
            |name| (vec![join(prefix.as_ref(), name)], "it is in the conda environment".into());
        ["include", "Library/include"].map(candidate).into()
    }

    /// The newest release first.
    fn system(&self) -> Vec<Candidate> {
        if env::var_os(NO_SYSTEM).is_some() {
            return Vec::new();
        }
        let parents =
            ["/usr/lib", "/usr/lib64", "/usr/local", "/opt/homebrew/opt", "/usr/local/opt"];
        let mut prefixes: Vec<PathBuf> =
            (parents.iter().flat_map(|it| subfolders(self.fs, Path::new(it))))
                .filter(|folder| name_of(folder).starts_with("llvm"))
                .collect();
        prefixes.sort_by_key(|folder| {
            let digits = name_of(folder).trim_start_matches(|c: char| !c.is_ascii_digit());
            std::cmp::Reverse(digits.parse().unwrap_or(u32::MAX))
        });
        prefixes.extend(["/usr/local", "/usr"].map(PathBuf::from));
        let candidate =
            |it: PathBuf| (vec![it.join("include")], "it is installed on this system".into());
        prefixes.into_iter().map(candidate).collect()
    }

    /// What a source checkout keeps outside `mlir/include`.
    fn folders_beside(&self, tree: &Path) -> Vec<PathBuf> {
        let Some(checkout) = upwards(tree).nth(2).filter(|it| is_checkout(self.fs, it)) else {
            return Vec::new();
        };
        let builds = build_folders(self.fs, &checkout).into_iter().chain(self.build_folders());
        let by_cmake = builds.map(|build| join(&build, "tools/mlir/include"));
        let by_bazel =
            join(self.project, &format!("bazel-bin/external/{}/mlir/include", name_of(&checkout)));
        let generated = by_cmake.chain([by_bazel]).find(|it| self.fs.is_folder(it));
        let llvm = Some(join(&checkout, "llvm/include")).filter(|it| self.fs.is_folder(it));
        llvm.into_iter().chain(generated).collect()
    }

    fn build_folders(&self) -> Vec<PathBuf> {
        build_folders(self.fs, self.project)
    }
}

/// `project` itself, and the CMake build folders in it or in one such as `build` or `out`.
fn build_folders(fs: &dyn FileSystem, project: &Path) -> Vec<PathBuf> {
    let is_build = |folder: &PathBuf| {
        ["CMakeCache.txt", "tablegen_compile_commands.yml"]
            .iter()
            .any(|it| fs.exists(&folder.join(it)))
    };
    let near = subfolders(fs, project);
    let holds_builds = |it: &&PathBuf| name_of(it).contains("build") || name_of(it) == "out";
    let nested: Vec<_> =
        near.iter().filter(holds_builds).flat_map(|it| subfolders(fs, it)).collect();
    [tidy(project)].into_iter().chain(near).chain(nested).filter(is_build).collect()
}
