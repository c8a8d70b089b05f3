//! Spelling paths for people: short, and relative where they can be.

use std::path::{Component, Path, PathBuf};

use opbook_source::{FileKind, FileSystem};

/// `path` without `.` parts, and `.` if nothing is left.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let tidy: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    if tidy.as_os_str().is_empty() { ".".into() } else { tidy }
}

/// The folder that holds `file`.
pub(crate) fn folder_of(file: &Path) -> PathBuf {
    tidy(file.parent().unwrap_or(file))
}

/// `folder` and the folders above it. A relative path goes on with `..`.
pub(crate) fn upwards(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::iter::successors(Some(tidy(folder)), |folder| match folder.components().next_back()? {
        Component::Normal(_) => Some(folder_of(folder)),
        Component::CurDir | Component::ParentDir => {
            (depth(folder)? > 0).then(|| tidy(&folder.join("..")))
        }
        Component::RootDir | Component::Prefix(_) => None,
    })
}

/// How many folders lie above `path`, going by its spelling.
fn depth(path: &Path) -> Option<usize> {
    let step = |depth: usize, part| match part {
        Component::Normal(_) => depth + 1,
        Component::ParentDir => depth.saturating_sub(1),
        _ => depth,
    };
    Some(std::path::absolute(path).ok()?.components().fold(0, step))
}

/// Joins a name that uses `/`, as includes and the configuration do on every platform.
pub(crate) fn join(folder: &Path, name: &str) -> PathBuf {
    tidy(&folder.join(name))
}

/// What `folder` directly holds of one kind, links to such included. Sorted; nothing if the folder
/// cannot be read.
pub(crate) fn children(fs: &dyn FileSystem, folder: &Path, kind: FileKind) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs.list(folder).unwrap_or_default() {
        let path = || tidy(&folder.join(&entry.name));
        if entry.kind == kind
            || (entry.kind == FileKind::Link && fs.kind(&path()).ok() == Some(kind))
        {
            found.push(path());
        }
    }
    found.sort();
    found
}

pub(crate) fn subfolders(fs: &dyn FileSystem, folder: &Path) -> Vec<PathBuf> {
    children(fs, folder, FileKind::Folder)
}

/// Whether `path` ends in one of `extensions`, in either case.
pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// The last part of `path`, or nothing if that is not text.
pub(crate) fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relative_path_leads_up_to_the_root() {
        let folders: Vec<_> = upwards(Path::new("./src")).collect();
        assert_eq!(folders[..3], ["src", ".", ".."].map(PathBuf::from));
        assert_eq!(folders.last().unwrap().canonicalize().unwrap().parent(), None);
    }
}
