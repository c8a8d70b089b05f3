//! The paths in links, and the files that they lead to.

use std::path::{Component, Path, PathBuf};

use opbook_source::FileId;
use percent_encoding::percent_decode_str;

use crate::Inputs;

/// Where site generators keep what they serve from the site's root.
const STATIC_FOLDERS: &[&str] = &["", "static", "assets", "public", "docs", "docs/static"];

/// The decoded path and anchor of a link, without a query such as `?raw=true`.
pub(crate) fn split(url: &str) -> (String, String) {
    let (rest, anchor) = url.split_once('#').unwrap_or((url, ""));
    let path = rest.split('?').next().unwrap_or_default();
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    (decode(path), decode(anchor))
}

/// `path` once each `..` has taken back the part before it, as in a URL.
pub(crate) fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            _ => normal.push(part),
        }
    }
    normal
}

impl Inputs<'_> {
    pub(crate) fn real_path(&self, file: FileId) -> PathBuf {
        let path = self.path(file);
        self.sources.file_system().canonical(path).unwrap_or_else(|_| path.to_owned())
    }

    /// The canonical path of what is at `path`, if it exists and may be published.
    pub(crate) fn public(&self, path: &Path) -> Option<PathBuf> {
        let real = self.sources.file_system().canonical(&normal(path)).ok()?;
        self.host.may_publish(&real).then_some(real)
    }

    /// The file that `path` names in `from`: beside it, or from the root of its site or repository.
    pub(crate) fn find_file(&self, from: FileId, path: &str) -> Option<PathBuf> {
        let from = self.real_path(from);
        let is_file = |real: &PathBuf| self.sources.file_system().is_file(real);
        if !path.starts_with('/')
            && let Some(beside) = self.public(&from.parent()?.join(path)).filter(is_file)
        {
            return Some(beside);
        }
        // Any folder above may have a file of a bare name, such as `README.md`.
        if !path.trim_start_matches("./").contains('/') {
            return None;
        }
        let path = path.trim_start_matches(['/', '.']);
        let roots = from.ancestors().skip(1).take_while(|folder| self.host.may_publish(folder));
        let folders = roots.flat_map(|root| STATIC_FOLDERS.iter().map(move |it| root.join(it)));
        folders.filter_map(|folder| self.public(&folder.join(path))).find(is_file)
    }
}
