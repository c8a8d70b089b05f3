//! The handwritten pages around a source file, which its links may point into.

use std::path::{Path, PathBuf};

use opbook_prose::Prose;
use opbook_source::{Cache, FileKind, FileSystem};
use rustc_hash::FxHashSet;

/// Lists each folder and reads each page once. Nothing is read until a link needs it.
pub(crate) struct Pages<'f> {
    fs: &'f dyn FileSystem,
    listings: Cache<PathBuf, Vec<PathBuf>>,
    anchors: Cache<PathBuf, Option<Anchors>>,
}

/// The places in one text that a link can name.
pub(crate) struct Anchors(FxHashSet<String>);

impl Anchors {
    pub(crate) fn of(prose: &Prose) -> Anchors {
        let mut anchors: FxHashSet<String> = prose.anchors().into_iter().collect();
        for (open, close) in [("id=\"", '"'), ("name=\"", '"'), ("{#", '}')] {
            let named = prose.text().split(open).skip(1).filter_map(|rest| rest.split_once(close));
            anchors.extend(named.map(|(name, _)| name.to_lowercase()));
        }
        Anchors(anchors)
    }

    pub(crate) fn has(&self, anchor: &str) -> bool {
        // Repeated headings are numbered.
        let first = anchor.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('-');
        anchor.is_empty() || [anchor, first].iter().any(|it| self.0.contains(&it.to_lowercase()))
    }
}

impl<'f> Pages<'f> {
    pub(crate) fn new(fs: &'f dyn FileSystem) -> Pages<'f> {
        Pages { fs, listings: Cache::default(), anchors: Cache::default() }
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

    /// Those of the page at `path`, if it is Markdown.
    pub(crate) fn anchors(&self, path: &Path) -> Option<&Anchors> {
        path.extension().filter(|&extension| extension == "md")?;
        let read = || {
            let text = self.fs.read_text(path).ok()?;
            Some(Anchors::of(&Prose::markdown(&text.as_str().into())))
        };
        self.anchors.get(path, read).as_ref()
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
