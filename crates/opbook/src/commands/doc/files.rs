//! The project's files, as pages may show them.

use std::path::{Component, Path, PathBuf};

use opbook_project::Project;
use opbook_render::Host;
use opbook_source::{Cache, with_slashes};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashSet;

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(super) struct Files<'p> {
    project: &'p Project,
    /// All paths here are canonical.
    folder: PathBuf,
    /// The folders that are the project's: its own, and those given as paths or pages.
    own: Vec<PathBuf>,
    /// LLVM's files, unless they are what is documented.
    llvm: Option<PathBuf>,
    bundled: FxHashSet<&'p Path>,
    real: Cache<PathBuf, PathBuf>,
}

impl<'p> Files<'p> {
    pub(super) fn new(project: &'p Project) -> Files<'p> {
        let file_system = project.file_system();
        let real = |path: &Path| file_system.canonical(path).ok();
        let folder_of = |path: &PathBuf| match real(path)? {
            real if file_system.is_folder(&real) => Some(real),
            real => Some(real.parent()?.to_owned()),
        };
        let folder = real(project.folder()).unwrap_or_default();
        let given = project.paths().iter().chain(&project.config().site.pages);
        let mut own: Vec<PathBuf> = given.filter_map(folder_of).collect();
        let tree = project.llvm().and_then(|llvm| real(&llvm.tree));
        let llvm = tree.filter(|tree| !own.iter().any(|it| it.starts_with(tree)));
        // A configuration in `docs` stands for the repository around it, if its paths lead there.
        let repository = folder.ancestors().find(|it| file_system.exists(&it.join(".git")));
        if let Some(repository) = repository.filter(|_| project.config().file.is_some())
            && own.iter().any(|it| !it.starts_with(&folder) && it.starts_with(repository))
        {
            own.push(repository.to_owned());
        }
        own.insert(0, folder.clone());
        own.dedup();
        let bundled = project.sources().files().filter(|file| project.is_bundled(file.id()));
        let bundled = bundled.map(|file| file.path()).collect();
        Files { project, folder, own, llvm, bundled, real: Cache::default() }
    }

    fn real(&self, path: &Path) -> &Path {
        self.real.get(path, || {
            self.project.file_system().canonical(path).unwrap_or_else(|_| path.to_owned())
        })
    }

    /// The path from the project's folder, if the file is the project's own.
    fn relative(&self, path: &Path) -> Option<String> {
        let real = self.real(path);
        let is_llvm = self.llvm.as_ref().is_some_and(|tree| {
            real.starts_with(tree.join("mlir")) || real.starts_with(tree.join("llvm"))
        });
        if is_llvm || self.bundled.contains(path) || !self.own.iter().any(|it| real.starts_with(it))
        {
            return None;
        }
        let (steps, common) =
            self.folder.ancestors().enumerate().find(|(_, it)| real.starts_with(it))?;
        Some("../".repeat(steps) + &with_slashes(real.strip_prefix(common).ok()?))
    }
}

impl Host for Files<'_> {
    fn name(&self, path: &Path) -> String {
        let real = self.real(path);
        let tree = self.project.llvm().map(|llvm| self.real(&llvm.tree));
        let in_project =
            real.strip_prefix(&self.folder).ok().filter(|_| !self.bundled.contains(path));
        // Of the folders around it, the outermost that is not this machine's own business.
        let outside = || {
            let given = self.own.iter().rev().filter_map(|it| real.strip_prefix(it).ok());
            given.max_by_key(|it| it.components().count())
        };
        let shown = in_project.or_else(|| real.strip_prefix(tree?).ok()).or_else(outside);
        with_slashes(shown.or(real.file_name().map(Path::new)).unwrap_or(real))
    }

    fn url(&self, path: &Path, line: Option<usize>) -> Option<String> {
        let template = self.project.config().site.source_url.as_ref()?;
        let relative = self.relative(path)?;
        let (before, after) = template.split_once("{path}")?;
        // A path above the configuration takes back folders that the address names.
        let (mut before, mut rest) = (before, relative.as_str());
        while let Some(inner) = rest.strip_prefix("../") {
            let (outer, _) = before.strip_suffix('/')?.rsplit_once('/')?;
            if outer.ends_with('/') {
                return None;
            }
            (before, rest) = (&before[..=outer.len()], inner);
        }
        let after = match line {
            None => after.split('#').next().unwrap_or_default(),
            Some(_) => after,
        };
        let url = format!("{before}{}{after}", utf8_percent_encode(rest, IN_PATH));
        Some(url.replace("{line}", &line.unwrap_or(1).to_string()))
    }

    /// A description must not publish a hidden file, or one from elsewhere on this machine.
    fn may_publish(&self, real: &Path) -> bool {
        let is_visible =
            |part: Component<'_>| !part.as_os_str().as_encoded_bytes().starts_with(b".");
        let mut inside = self.own.iter().filter_map(|it| real.strip_prefix(it).ok());
        inside.any(|path| path.components().all(is_visible))
    }
}
