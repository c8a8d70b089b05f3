//! Files, and which names can be seen from a place in one.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::syntax::Name;

/// A file of C++, or a snippet from a `.td` file.
#[derive(Default)]
pub(crate) struct File {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
    /// For a snippet, the line of its definition.
    pub(crate) line: Option<usize>,
    /// Set once the whole file has been outlined.
    pub(crate) imports: OnceLock<Imports>,
}

/// What a file's directives bring into sight. They are taken to hold throughout the file.
#[derive(Default)]
pub(crate) struct Imports {
    /// `using namespace a::b`: how many namespaces it stands in, and the path as written.
    pub(crate) namespaces: Vec<(usize, Vec<Name>)>,
    /// `using a::b` and `namespace b = a`: the name, and what it stands for.
    pub(crate) renamings: Vec<(Name, Vec<Name>)>,
    /// What each `#include` names.
    pub(crate) includes: Vec<String>,
}

/// A place in a file.
#[derive(Clone)]
pub(crate) struct Scope {
    pub(crate) file: Arc<File>,
    /// The namespaces and classes around it, the outermost first.
    pub(crate) path: Arc<[Name]>,
}

impl File {
    /// `path:line`.
    pub(crate) fn place(&self, offset: usize) -> String {
        let before = &self.text.as_bytes()[..offset.min(self.text.len())];
        let line = self.line.unwrap_or_else(|| memchr::memchr_iter(b'\n', before).count() + 1);
        format!("{}:{line}", self.path.display())
    }

    pub(crate) fn imports(&self) -> &Imports {
        self.imports.get_or_init(Imports::default)
    }

    pub(crate) fn is_header(&self) -> bool {
        is_header(&self.path)
    }
}

pub(super) fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.as_encoded_bytes().starts_with(b"h"))
}

impl Scope {
    /// Whether `written` can mean the `name` in `namespace` here. Of several things that it can
    /// mean, those with the highest rank hide the others.
    pub(crate) fn rank(&self, written: &[Name], namespace: &[Name]) -> Option<usize> {
        let imports = self.file.imports();
        let renamed = imports.renamings.iter().filter(|(name, _)| *name == written[0]);
        let renamed = renamed.map(|(_, meaning)| [&meaning[..], &written[1..]].concat());
        let rank = |written: &[Name]| {
            let outer = namespace.strip_suffix(&written[..written.len() - 1])?;
            if self.path.starts_with(outer) {
                return Some(2 * outer.len());
            }
            // A directive puts names into the innermost namespace that holds both it and them.
            let shared = outer.iter().zip(&*self.path).take_while(|(a, b)| a == b).count();
            let directives = imports.namespaces.iter().filter(|(_, used)| outer.ends_with(used));
            directives.map(|(depth, _)| 2 * shared.min(*depth)).max()
        };
        renamed.filter_map(|written| rank(&written).map(|rank| rank + 1)).max().or(rank(written))
    }

    /// Whether `qualifiers`, before the name of a function that is defined here, can mean `owner`.
    pub(crate) fn can_define_in(&self, qualifiers: &[Name], owner: &[Name]) -> bool {
        let Some((last, namespace)) = owner.split_last() else { return false };
        qualifiers.last() == Some(last)
            && owner.starts_with(&self.path)
            && self.rank(qualifiers, namespace).is_some()
    }

    pub(crate) fn within(&self, path: &[Name]) -> Scope {
        Scope { file: self.file.clone(), path: path.into() }
    }
}

/// The names in `::a::b`.
pub(crate) fn split(path: &str) -> Vec<Name> {
    path.split("::").map(str::trim).filter(|name| !name.is_empty()).map(Name::from).collect()
}
