//! Where the links and images of a description or a guide lead on the site.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::PoisonError;

use opbook_prose::{Prose, slug};
use opbook_source::{FileId, Limit};

use super::Site;
use super::layout::Draft;
use crate::File;
use crate::book::{Destination, letters};
use crate::guide::{GENERATED, Guide, Ids};
use crate::paths;

const IMAGES: &[&str] = &["avif", "gif", "jpeg", "jpg", "png", "svg", "webp"];
/// What a browser shows or saves without running it.
const DOWNLOADS: &[&str] = &["gz", "npy", "onnx", "pdf", "zip"];

impl Site<'_, '_> {
    /// The address for `url`, which stands in `prose` and in the file `from`. `None` unless it is
    /// safe and leads somewhere. `ids` keeps those of `prose` from one link to the next.
    pub(super) fn address(
        &self,
        draft: &Draft<'_>,
        prose: &Prose,
        ids: &OnceCell<Ids>,
        from: Option<FileId>,
        url: &str,
    ) -> Option<String> {
        if let Some(page) = url.strip_prefix(GENERATED) {
            let is_chapter =
                self.book.chapters.iter().any(|it| page.split('/').next() == Some(&it.stem));
            return is_chapter.then(|| [draft.root, page].concat());
        }
        let (path, anchor) = paths::split(url);
        let guide_here = draft.guide.map(|index| &self.guides.all[index]);
        let own = || match guide_here {
            Some(guide) => guide_anchor(guide, &anchor),
            None => ids.get_or_init(|| Ids::of(prose)).find(&anchor),
        };
        if let Some(id) = url.starts_with('#').then(own).flatten() {
            return Some(format!("#{id}"));
        }
        let in_book = match self.book.resolve(draft.item.map(|id| self.book.items[id].subject), url)
        {
            Destination::External if url.starts_with("//") => return Some(format!("https:{url}")),
            Destination::External => return Some(url.into()),
            Destination::Nowhere => return None,
            Destination::Item(id, None) => Some(self.href(draft, id)),
            Destination::Item(id, Some(anchor)) => {
                Some(format!("{}#{anchor}", self.href(draft, id)))
            }
            Destination::Other => None,
        };
        let Some(from) = from.filter(|_| !path.is_empty()) else { return in_book };
        let Some(guide) = self.guide_at(from, &path, guide_here.is_some()) else {
            return self.file_address(draft, from, &path, &anchor).or(in_book);
        };
        let page = [draft.root, &guide.path].concat();
        match guide_anchor(guide, &anchor) {
            Some(id) => Some(format!("{page}#{id}")),
            // The page may include the generated reference, to which the anchor then belongs.
            None if !anchor.is_empty() && in_book.is_some() => in_book,
            None => Some(page),
        }
    }

    fn guide_at(&self, from: FileId, path: &str, is_in_guide: bool) -> Option<&Guide> {
        if self.guides.all.is_empty() {
            return None;
        }
        let from = self.inputs.real_path(from);
        if !path.starts_with('/') {
            let beside = paths::normal(&from.parent()?.join(path));
            let file_system = self.inputs.sources.file_system();
            if file_system.is_file(&beside) {
                return self.guides.of_file(&file_system.canonical(&beside).ok()?);
            }
            // Where a page is served as a folder, `../x/` is its sibling.
            let served = || self.guides.at(&from.with_extension("").join(path));
            let inside = || self.guides.all.iter().find(|it| it.real.starts_with(&beside));
            if let Some(guide) = self.guides.at(&beside).or_else(served).or_else(inside) {
                return Some(guide);
            }
        }
        if !is_in_guide {
            // A description is spliced into a page elsewhere, so only the end of its path counts.
            return self.guides.ending_in(path);
        }
        // Any folder above may be the root of the site, but any may have a `README.md` too.
        if !path.trim_start_matches("./").contains('/') {
            return None;
        }
        let roots: Vec<_> = from.ancestors().skip(1).collect();
        let path = path.trim_start_matches(['/', '.']);
        roots.iter().rev().find_map(|root| self.guides.at(&root.join(path)))
    }

    /// The address of a file or folder of the project that is no guide.
    fn file_address(
        &self,
        draft: &Draft<'_>,
        from: FileId,
        path: &str,
        anchor: &str,
    ) -> Option<String> {
        let Some(real) = self.inputs.find_file(from, path) else {
            let folder = self.inputs.public(&self.inputs.real_path(from).parent()?.join(path))?;
            return self.inputs.host.url(&folder, None);
        };
        if let Some(guide) = self.guides.of_file(&real) {
            return Some([draft.root, &guide.path].concat());
        }
        let line = anchor.strip_prefix('L').and_then(|it| it.split('-').next()?.parse().ok());
        let copy = match extension(&real) {
            extension if IMAGES.contains(&&*extension) => self.copy(&real, "image", &extension)?,
            extension if DOWNLOADS.contains(&&*extension) => {
                self.copy(&real, "file", &extension)?
            }
            _ if let Some(url) = self.inputs.host.url(&real, line) => return Some(url),
            _ => self.linked_source(&real, line)?,
        };
        Some([draft.root, &copy].concat())
    }

    /// The address of a copy of the image that `url` names in the file `from`.
    pub(super) fn image_address(
        &self,
        draft: &Draft<'_>,
        from: FileId,
        url: &str,
    ) -> Option<String> {
        let (path, _) = paths::split(url);
        // A project often names its own images by their address on its site.
        let path = match path.split_once("//") {
            Some((_, remote)) => &remote[remote.find('/')?..],
            None => &path,
        };
        if url.contains("//") && path.matches('/').count() < 2 {
            return None;
        }
        let real = self.inputs.find_file(from, path)?;
        let extension = Some(extension(&real)).filter(|it| IMAGES.contains(&it.as_str()))?;
        Some([draft.root, &self.copy(&real, "image", &extension)?].concat())
    }

    fn copy(&self, real: &Path, kind: &str, extension: &str) -> Option<String> {
        let limit = self.inputs.sources.limits().get(Limit::FileSize);
        let bytes = self.inputs.sources.file_system().read(real, limit.saturating_add(1)).ok()?;
        if bytes.len() as u64 > limit {
            return None;
        }
        Some(self.attach(File::copy(kind, extension, bytes)))
    }

    /// Adds a file that a page leads to, and gives its path.
    pub(super) fn attach(&self, file: File) -> String {
        let path = file.path.clone();
        self.attached.lock().unwrap_or_else(PoisonError::into_inner).insert(path.clone(), file);
        path
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn guide_anchor(guide: &Guide, wanted: &str) -> Option<String> {
    let is_title = || !wanted.is_empty() && letters(wanted) == letters(&guide.title);
    let ids = guide.ids.get_or_init(|| Ids::of(&guide.body));
    ids.find(wanted).or_else(|| is_title().then(|| slug(&guide.title)))
}
