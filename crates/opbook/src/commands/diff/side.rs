//! Reading one of the two states that are compared.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use opbook_diff::Summary;
use opbook_project::{Inputs, Project, Settings};
use opbook_source::{Diagnostic, Disk, FileSystem, Overlay, Repository};

use crate::flags::Shared;
use crate::outcome::Failure;
use crate::terminal::{self, count};

/// What OLD or NEW stands for.
pub(super) enum Source {
    /// A folder or a `.td` file.
    Disk(PathBuf),
    /// A `model.json`.
    Stored(PathBuf),
    /// A commit, by its id.
    Revision(Repository, String),
}

pub(super) struct Side {
    /// Absent for a stored model, and for a state that has none of the paths.
    pub(super) project: Option<Arc<Project>>,
    pub(super) summary: Summary,
}

impl Source {
    /// A file or folder in `folder` wins over a revision of the same name.
    pub(super) fn named(name: &str, folder: &Path) -> Result<Source, Failure> {
        let path = if folder == "." { PathBuf::from(name) } else { folder.join(name) };
        if Disk.exists(&path) {
            let is_json = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
            return Ok(if is_json { Source::Stored(path) } else { Source::Disk(path) });
        }
        let revision = Repository::around(folder).and_then(|it| Ok((it.commit(name)?, it)));
        let neither = |why| Failure::Usage(format!("`{name}` is no file or folder, and {why}"));
        revision.map(|(commit, repository)| Source::Revision(repository, commit)).map_err(neither)
    }

    /// The project of `paths` in this state, not yet loaded. `None` if it has none of them.
    fn project(
        &self,
        paths: &[PathBuf],
        mut settings: Settings,
    ) -> Result<Option<Project>, Failure> {
        let open =
            |settings: &Settings, inputs| Project::open(Settings { inputs, ..settings.clone() });
        let inputs: Vec<PathBuf> = match self {
            Source::Stored(_) => return Ok(None),
            Source::Disk(place) => {
                settings.is_self_contained = true;
                if !Disk.is_folder(place) {
                    vec![place.clone()]
                } else if paths.is_empty() {
                    own_paths(&open(&settings, Inputs::Paths(vec![place.clone()]))?, place)
                } else {
                    paths
                        .iter()
                        .map(|it| place.join(it))
                        .filter(|it| is_glob(it) || Disk.exists(it))
                        .collect()
                }
            }
            Source::Revision(repository, commit) => {
                let today = open(&settings, Inputs::Definitions(Vec::new()))?;
                let watched = if paths.is_empty() {
                    own_paths(&today, today.folder())
                } else {
                    paths.to_vec()
                };
                let files =
                    Arc::new(repository.revision(commit, &watched).map_err(Failure::Usage)?);
                settings.overlay = Overlay::over(files.clone());
                let mut inputs = paths.to_vec();
                if paths.is_empty() {
                    let then = open(&settings, Inputs::Definitions(Vec::new()))?;
                    inputs = own_paths(&then, then.folder());
                }
                inputs.retain(|it| is_glob(it) || files.has(it));
                inputs
            }
        };
        if inputs.is_empty() { Ok(None) } else { Ok(Some(open(&settings, Inputs::Paths(inputs))?)) }
    }
}

fn is_glob(path: &Path) -> bool {
    path.to_string_lossy().contains(['*', '?', '[', '{'])
}

/// What `opbook check` would read in `folder`, which `project` was opened on.
fn own_paths(project: &Project, folder: &Path) -> Vec<PathBuf> {
    let real = |path| project.file_system().canonical(path).ok();
    if real(project.folder()) == real(folder) && !project.config().paths.is_empty() {
        return project.config().paths.clone();
    }
    project.default_paths(folder).iter().map(|name| folder.join(name)).collect()
}

impl Side {
    /// Reads the two states side by side.
    pub(super) fn open_both(
        sources: &[Source; 2],
        paths: &[PathBuf],
        shared: &Shared,
    ) -> Result<[Side; 2], Failure> {
        let open = |index: usize, include_dirs: &[PathBuf]| {
            let mut settings = shared.settings(Inputs::Bundled);
            settings.include_dirs.extend_from_slice(include_dirs);
            // In `opbook diff main include/farm`, the revision is read at that same place.
            let same_place = match (&sources[index], &sources[1 - index]) {
                (Source::Revision(..), Source::Disk(place))
                    if is_within_project(place, &settings) =>
                {
                    let inside = paths.iter().map(|it| place.join(it));
                    Some(if paths.is_empty() { vec![place.clone()] } else { inside.collect() })
                }
                _ => None,
            };
            sources[index].project(same_place.as_deref().unwrap_or(paths), settings)
        };
        let mut projects = [open(0, &[])?, open(1, &[])?];
        if !paths.is_empty() && projects.iter().all(Option::is_none) {
            return Err(Failure::Usage(format!("neither state has {}", paths[0].display())));
        }
        // A bare copy of the sources has no build folder to find LLVM by.
        for index in [0, 1] {
            let lacks = projects[index].as_ref().is_some_and(|it| it.llvm().is_none());
            let other = projects[1 - index].as_ref().and_then(Project::llvm);
            if lacks && let Some(folders) = other.map(|llvm| llvm.include_dirs.clone()) {
                projects[index] = open(index, &folders)?;
            }
        }
        let [old, new] = projects;
        let (old, new) = std::thread::scope(|scope| {
            let old = scope.spawn(|| Side::read(&sources[0], old));
            let new = Side::read(&sources[1], new);
            (old.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), new)
        });
        Ok([old?, new?])
    }

    /// Reads an earlier state of `current`, with the LLVM of that.
    pub(super) fn open_beside(
        source: &Source,
        paths: &[PathBuf],
        current: &Project,
        shared: &Shared,
    ) -> Result<Side, Failure> {
        let mut settings = shared.settings(Inputs::Bundled);
        if let Source::Disk(_) = source {
            settings
                .include_dirs
                .extend(current.llvm().iter().flat_map(|it| it.include_dirs.clone()));
        } else {
            settings.config = current.config().file.clone();
        }
        Side::read(source, source.project(paths, settings)?)
    }

    fn read(source: &Source, project: Option<Project>) -> Result<Side, Failure> {
        let summary = match (source, &project) {
            (Source::Stored(path), _) => (Disk.read_text(path).map_err(|error| error.to_string()))
                .and_then(|text| Summary::from_json(&text))
                .map_err(|why| Failure::Usage(format!("cannot read {}: {why}", path.display())))?,
            (_, Some(project)) => Summary::of(&project.documented(), &project.load().all),
            (_, None) => Summary::default(),
        };
        Ok(Side { project: project.map(Arc::new), summary })
    }
}

/// Whether `place` is a part of the project in the working directory, and not all of it.
fn is_within_project(place: &Path, settings: &Settings) -> bool {
    let inputs = Inputs::Definitions(Vec::new());
    let Ok(project) = Project::open(Settings { inputs, ..settings.clone() }) else { return false };
    let (Ok(place), Ok(top)) = (Disk.canonical(place), Disk.canonical(project.folder())) else {
        return false;
    };
    place != top && place.starts_with(top)
}

/// Refuses states of which one has errors that the other has not: what could not be read there
/// would be listed as removed or added. Errors that both have are a warning.
pub(super) fn require_comparable(
    old: Option<&Project>,
    new: Option<&Project>,
) -> Result<(), Failure> {
    fn errors(project: Option<&Project>) -> Vec<&Diagnostic> {
        let all = project.into_iter().flat_map(|it| &it.load().diagnostics);
        all.filter(|it| it.is_error() && it.rule != "no-input").collect()
    }
    let messages =
        |project| errors(project).into_iter().map(|it| &it.message).collect::<BTreeSet<_>>();
    let mut is_comparable = true;
    for (project, other) in [(old, new), (new, old)] {
        let (Some(sources), known) = (project.map(Project::sources), messages(other)) else {
            continue;
        };
        let own: Vec<_> =
            errors(project).into_iter().filter(|it| !known.contains(&it.message)).collect();
        is_comparable &= own.is_empty();
        terminal::report(sources, own);
    }
    if !is_comparable {
        let message = "the two cannot be compared, since only one has these errors; name the paths that both can read";
        return Err(Failure::Input(message.into()));
    }
    if let shared @ 1.. = errors(new).len() {
        let errors = count(shared, "error");
        terminal::warning(format_args!(
            "both states have {errors}, which `opbook check` shows; what cannot be read is not compared"
        ));
    }
    Ok(())
}
