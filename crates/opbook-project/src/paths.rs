//! Spelling paths for people: short, and relative where they can be.

use std::path::{Component, Path, PathBuf};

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
    let depth = |path: &Path| Some(path.canonicalize().ok()?.components().count());
    std::iter::successors(Some(tidy(folder)), move |folder| {
        match folder.components().next_back()? {
            Component::Normal(_) => Some(folder_of(folder)),
            Component::CurDir | Component::ParentDir => {
                (depth(folder)? > 1).then(|| tidy(&folder.join("..")))
            }
            Component::RootDir | Component::Prefix(_) => None,
        }
    })
}

/// Joins a name that uses `/`, as includes and the configuration do on every platform.
pub(crate) fn join(folder: &Path, name: &str) -> PathBuf {
    tidy(&folder.join(name))
}

/// The subfolders of `folder`, sorted; none if it cannot be read.
pub(crate) fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let is_folder = |entry: &std::fs::DirEntry| {
        entry.file_type().is_ok_and(|it| it.is_dir() || (it.is_symlink() && entry.path().is_dir()))
    };
    let mut found: Vec<_> = entries.filter(is_folder).map(|entry| tidy(&entry.path())).collect();
    found.sort();
    found
}

/// The last part of `path`, or nothing if that is not text.
pub(crate) fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Whether `name` matches `pattern`, in which `*` stands for any text.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    let mut parts = pattern.split('*');
    let Some(mut rest) = parts.next().and_then(|first| name.strip_prefix(first)) else {
        return false;
    };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    for part in parts {
        let Some(at) = rest.find(part) else { return false };
        rest = &rest[at + part.len()..];
    }
    rest.ends_with(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stars_match_any_text() {
        assert!(matches("*Test*.td", "MyTestOps.td"));
        assert!(matches("test", "test"));
        assert!(!matches("test", "tests"));
        assert!(!matches("a*a", "a"));
    }

    #[test]
    fn a_relative_path_leads_up_to_the_root() {
        let folders: Vec<_> = upwards(Path::new("./src")).collect();
        assert_eq!(folders[..3], ["src", ".", ".."].map(PathBuf::from));
        assert_eq!(folders.last().unwrap().canonicalize().unwrap().parent(), None);
    }
}
