//! Fences that a test fills: ```` ```mlir from=test/a.mlir#name ````.

use std::path::{Component, Path};

use opbook_prose::{Fence, Prose};
use opbook_scrape::{Excerpt, Place};
use opbook_source::{FileSystem, Span};
use opbook_syntax::FenceMode;

/// The text that a fence stands for.
#[derive(Clone, Debug)]
pub struct Included {
    pub code: String,
    pub place: Place,
    pub(super) mode: FenceMode,
    excerpt: Excerpt,
}

impl Included {
    /// How its test runs `pass`.
    pub fn pipeline(&self, pass: &str) -> String {
        self.excerpt.pipeline(pass)
    }
}

/// Whether `text` could name a test. It is far quicker to see than to read the text.
pub fn may_name_test(text: &str) -> bool {
    memchr::memchr_iter(b'=', text.as_bytes())
        .any(|at| ["from", "filepath"].iter().any(|it| text[..at].ends_with(it)))
}

/// The first character of a fence, by which pages know it.
pub fn fence_start(prose: &Prose, fence: &Fence) -> Option<Span> {
    Some(prose.text().exact(fence.opening.start..fence.opening.start + 1)?.span)
}

/// `None` for a fence without `from=`. `folder` is the project's, which the path may not leave.
pub fn included(
    files: &dyn FileSystem,
    folder: &Path,
    fence: &Fence,
) -> Option<Result<Included, String>> {
    let named = fence.words.iter().find(|word| word.key == "from")?.value.as_deref();
    let named = named.filter(|it| !it.is_empty() && fence.looks_like_mlir())?;
    if !fence.content.trim().is_empty() {
        return Some(Err("a fence with `from=` must be empty, since the test fills it".into()));
    }
    let (path, name) = match named.split_once('#') {
        Some((path, name)) => (path, Some(name)),
        None => (named, None),
    };
    let words = fence.words.iter().map(|word| (&*word.key, word.value.as_deref()));
    let mode = FenceMode::parse(words).unwrap_or(FenceMode::Ignore);
    let cut = |text: String| {
        let excerpt = Excerpt::cut(&text, name)?;
        let place = Place { path: path.trim_start_matches("./").to_owned(), line: excerpt.line };
        Ok(Included { code: excerpt.text.clone(), place, mode, excerpt })
    };
    Some(
        read(files, folder, Path::new(path)).and_then(cut).map_err(|why| format!("`{path}` {why}")),
    )
}

fn read(files: &dyn FileSystem, folder: &Path, path: &Path) -> Result<String, String> {
    const OUTSIDE: &str = "is outside the project; the path starts at the project's folder";
    if !path.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir)) {
        return Err(OUTSIDE.into());
    }
    // A description must not publish just any file, such as `.env`.
    if path.extension().is_none_or(|it| it != "mlir") {
        return Err("is not a `.mlir` file".into());
    }
    let missing = |_| "does not exist; the path starts at the project's folder".to_owned();
    let real = files.canonical(&folder.join(path)).map_err(missing)?;
    if !files.canonical(folder).is_ok_and(|folder| real.starts_with(folder)) {
        return Err(OUTSIDE.into());
    }
    files.read_text(&real).map_err(|error| format!("cannot be read: {error}"))
}
