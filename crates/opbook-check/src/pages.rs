//! The handwritten pages around a source file, which its links may point into.

use std::path::{Path, PathBuf};

use opbook_prose::Prose;
use opbook_source::{Cache, FileKind, FileSystem};

/// Lists each folder and reads each page once. Nothing is read until a link needs it.
pub(crate) struct Pages<'f> {
    fs: &'f dyn FileSystem,
    listings: Cache<PathBuf, Vec<PathBuf>>,
    pages: Cache<PathBuf, Option<Prose>>,
    /// By folder, the lines of its files that may name pages which a build writes.
    mentions: Cache<PathBuf, Vec<String>>,
}

impl<'f> Pages<'f> {
    pub(crate) fn new(fs: &'f dyn FileSystem) -> Pages<'f> {
        Pages {
            fs,
            listings: Cache::default(),
            pages: Cache::default(),
            mentions: Cache::default(),
        }
    }

    /// The files beside `file`, and those under the nearest `docs` folder above it within its
    /// repository.
    pub(crate) fn near(&self, file: &Path) -> &[PathBuf] {
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        let folder = file.parent().unwrap_or(&file);
        self.listings
            .get(folder, || {
                let mut files = Vec::new();
                self.walk(folder, 0, &mut files);
                for above in folder.ancestors().filter(|above| above.parent().is_some()) {
                    if self.fs.is_folder(&above.join("docs")) {
                        self.walk(&above.join("docs"), 8, &mut files);
                        break;
                    } else if [".git", "opbook.toml"]
                        .iter()
                        .any(|it| self.fs.exists(&above.join(it)))
                    {
                        break;
                    }
                }
                files
            })
            .as_slice()
    }

    /// The page at `path`, if it is Markdown.
    pub(crate) fn page(&self, path: &Path) -> Option<&Prose> {
        path.extension().filter(|&extension| extension == "md")?;
        let read = || Some(Prose::markdown(&self.fs.read_text(path).ok()?.as_str().into()));
        self.pages.get(path, read).as_ref()
    }

    /// Whether the project says that its build writes the page at `link` from `file`: the site's
    /// navigation lists it, or Git is told to ignore it.
    pub(crate) fn is_written_by_build(&self, file: &Path, link: &str) -> bool {
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        let mut target = file.parent().unwrap_or(&file).to_owned();
        for part in link.split('/').filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." {
                target.pop();
            } else {
                target.push(part);
            }
        }
        for folder in target.ancestors().skip(1) {
            let inside = target.strip_prefix(folder).unwrap_or(&target).to_string_lossy();
            let inside = format!("/{}/", inside.replace('\\', "/"));
            if self.mentions(folder).iter().any(|it| names(it, &inside)) {
                return true;
            }
            if self.fs.exists(&folder.join(".git")) {
                break;
            }
        }
        false
    }

    /// The patterns of a folder's `.gitignore`, and the pages in its `mkdocs.yml`.
    fn mentions(&self, folder: &Path) -> &[String] {
        let read = |name: &str| self.fs.read_text(&folder.join(name)).unwrap_or_default();
        let list = || {
            let ignored = read(".gitignore");
            let patterns = ignored.lines().map(str::trim).filter(|it| !it.starts_with(['#', '!']));
            let site = read("mkdocs.yml") + &read("mkdocs.yaml");
            let pages = site.split([' ', '\n', '\r', '"', '\'']).filter(|it| it.ends_with(".md"));
            patterns.chain(pages).map(str::to_owned).collect()
        };
        self.mentions.get(folder, list).as_slice()
    }

    /// Links to folders are not followed, so that there is no loop.
    fn walk(&self, folder: &Path, depth: usize, files: &mut Vec<PathBuf>) {
        for entry in self.fs.list(folder).unwrap_or_default() {
            let path = folder.join(entry.name);
            match entry.kind {
                FileKind::Folder if depth > 0 => self.walk(&path, depth - 1, files),
                FileKind::File => files.push(path),
                FileKind::Link if self.fs.is_file(&path) => files.push(path),
                _ => {}
            }
        }
    }
}

/// Whether `pattern` is whole parts of `path`, which starts and ends with a slash. A pattern for all
/// the files of a folder, such as `dialects/*.md`, counts as that folder.
fn names(pattern: &str, path: &str) -> bool {
    let pattern = pattern.trim_end_matches("*.md").trim_matches(['/', '*']);
    !pattern.is_empty() && path.contains(&format!("/{pattern}/"))
}
