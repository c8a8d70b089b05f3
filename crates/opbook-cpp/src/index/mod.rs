//! The declarations in a project's C++, by name.

mod outline;
mod scope;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem::Finder;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::outline::{Item, ItemKind, field_parser_of};
pub(crate) use self::scope::{File, Scope, split};
use crate::syntax::Name;

/// Functions that a dialect's sources define for its generated classes.
const USUAL_MEMBERS: [&str; 11] = [
    "parse",
    "print",
    "verify",
    "build",
    "fold",
    "get",
    "initialize",
    "registerTypes",
    "registerAttributes",
    "parseType",
    "parseAttribute",
];

/// The declarations of the C++ that a project's parsers may use.
#[derive(Default)]
pub struct Index {
    items: FxHashMap<Name, Vec<Arc<Item>>>,
    /// The same, by the last name of the class or namespace that they are in.
    by_owner: FxHashMap<Name, Vec<Arc<Item>>>,
    /// Those that are [`USUAL_MEMBERS`], by the address of their file.
    by_file: FxHashMap<usize, Vec<Arc<Item>>>,
    /// Each interface that C++ attaches to a class from outside, and the last name of that class.
    external_models: Vec<(String, String)>,
}

impl Index {
    /// Outlines those of `paths` that mention `AsmParser`, the sources beside them, the headers
    /// that all these include, and the sources that are named after those headers.
    pub fn new(paths: &[PathBuf], read: &dyn Fn(&Path) -> Option<String>) -> Index {
        // Headers alone, as in an installed LLVM, hold no parsers.
        let has_sources = paths.iter().any(|path| !scope::is_header(path));
        let paths: Vec<&PathBuf> =
            paths.iter().filter(|path| has_sources && !is_built_in(path)).collect();
        let finder = Finder::new("AsmParser");
        let models = Finder::new("Model<");
        let mut index = Index::default();
        let mut pending = Vec::new();
        for &path in &paths {
            let Some(text) = read(path) else { continue };
            let models =
                models.find_iter(text.as_bytes()).filter_map(|at| external_model(&text, at));
            index.external_models.extend(models);
            if finder.find(text.as_bytes()).is_some() {
                pending.push((path, Some(text)));
            }
        }
        let mut seen: FxHashSet<&PathBuf> = pending.iter().map(|(path, _)| *path).collect();
        let folders: FxHashSet<_> = seen.iter().map(|path| path.parent()).collect();
        let mut by_stem: FxHashMap<Option<&OsStr>, Vec<&PathBuf>> = FxHashMap::default();
        for path in paths {
            by_stem.entry(path.file_stem()).or_default().push(path);
            if folders.contains(&path.parent()) && seen.insert(path) {
                pending.push((path, None));
            }
        }
        while let Some((path, text)) = pending.pop() {
            let Some(text) = text.or_else(|| read(path)) else { continue };
            let file = Arc::new(File { path: path.clone(), text, ..File::default() });
            index.add(&file, &[], false);
            for include in file.imports().includes.iter().map(Path::new) {
                let named = by_stem.get(&include.file_stem()).map_or(&[][..], Vec::as_slice);
                if named.iter().any(|path| path.ends_with(include)) {
                    pending.extend(named.iter().filter(|it| seen.insert(it)).map(|&it| (it, None)));
                }
            }
        }
        index
    }

    /// The members that a snippet declares, which is the body of the class `path`.
    pub(crate) fn of_class(file: &Arc<File>, path: &[Name]) -> Index {
        let mut index = Index::default();
        index.add(file, path, true);
        index
    }

    fn add(&mut self, file: &Arc<File>, path: &[Name], is_class: bool) {
        for item in outline::outline(file, path, is_class) {
            let items = self.items.entry(item.name.clone()).or_default();
            let is_namespace = |item: &Item| matches!(item.kind, ItemKind::Namespace);
            let is_same =
                |other: &Arc<Item>| is_namespace(other) && other.scope.path == item.scope.path;
            if is_namespace(&item) && items.iter().any(is_same) {
                continue;
            }
            if let Some(owner) = item.qualifiers.last().or(item.scope.path.last()) {
                self.by_owner.entry(owner.clone()).or_default().push(item.clone());
            }
            if USUAL_MEMBERS.contains(&&*item.name) {
                self.by_file.entry(Arc::as_ptr(file).addr()).or_default().push(item.clone());
            }
            items.push(item);
        }
    }

    pub(crate) fn named(&self, name: &str) -> &[Arc<Item>] {
        self.items.get(name).map_or(&[], Vec::as_slice)
    }

    /// The namespace or class that an item is a member of. `None` for a class that no C++ declares.
    pub(crate) fn owner(&self, item: &Item) -> Option<Vec<Name>> {
        let Some(last) = item.qualifiers.last() else { return Some(item.scope.path.to_vec()) };
        let owners = self.named(last).iter().filter(|owner| {
            matches!(owner.kind, ItemKind::Namespace | ItemKind::Class { .. })
                && item.scope.can_define_in(&item.qualifiers, &owner.path())
        });
        let nearest = owners.max_by_key(|it| item.scope.rank(&item.qualifiers, &it.scope.path));
        nearest.map(|owner| owner.path())
    }

    /// The classes that C++ attaches an interface to. A name may be that of a template's parameter.
    pub(crate) fn attached_to<'i>(&'i self, interface: &'i str) -> impl Iterator<Item = &'i str> {
        self.external_models
            .iter()
            .filter(move |(own, _)| own == interface)
            .map(|(_, class)| class.as_str())
    }

    pub(crate) fn is_class(&self, path: &[Name]) -> bool {
        let mut named = path.last().into_iter().flat_map(|name| self.named(name));
        named.any(|it| matches!(it.kind, ItemKind::Class { .. }) && it.path() == path)
    }

    /// The items that `written` can mean in `scope`, each with its rank.
    pub(crate) fn visible<'i>(
        &'i self,
        scope: &'i Scope,
        written: &'i [Name],
    ) -> impl Iterator<Item = (usize, &'i Arc<Item>)> {
        let named = self.named(&written[written.len() - 1]).iter();
        named.filter_map(|item| {
            if item.is_local && !Arc::ptr_eq(&item.scope.file, &scope.file) {
                return None;
            }
            let rank = match item.qualifiers.is_empty() {
                true => scope.rank(written, &item.scope.path),
                false => scope.rank(written, &self.owner(item)?),
            };
            Some((rank?, item))
        })
    }

    /// The members of the class `path` that have that name, be they defined in it or outside it.
    pub(crate) fn members<'i>(
        &'i self,
        path: &'i [Name],
        name: &'i str,
    ) -> impl Iterator<Item = &'i Arc<Item>> {
        let owned = path.last().and_then(|last| self.by_owner.get(last)).into_iter().flatten();
        owned.filter(move |item| *item.name == *name).filter(move |item| {
            match item.qualifiers.is_empty() {
                true => *item.scope.path == *path,
                false => item.scope.can_define_in(&item.qualifiers, path),
            }
        })
    }

    /// How many functions `file` defines for the classes that `is_wanted` accepts.
    pub(crate) fn count_members(
        &self,
        file: &Arc<File>,
        is_wanted: impl Fn(&Item) -> bool,
    ) -> usize {
        let items = self.by_file.get(&Arc::as_ptr(file).addr()).into_iter().flatten();
        items.filter(|item| is_wanted(item)).count()
    }
}

/// Whether a file is part of the core of LLVM or MLIR, whose classes the interpreter has built in.
fn is_built_in(path: &Path) -> bool {
    const CORE: [&str; 11] = [
        "include/llvm",
        "llvm/lib",
        "mlir/IR",
        "mlir/Support",
        "mlir/Interfaces",
        "mlir/AsmParser",
        "mlir/Bytecode",
        "mlir/lib/IR",
        "mlir/lib/Support",
        "mlir/lib/Interfaces",
        "mlir/lib/AsmParser",
    ];
    path.ancestors().skip(1).any(|folder| CORE.iter().any(|core| folder.ends_with(core)))
}

/// The interface and the class of `Interface::ExternalModel<Self, Class>`, given where `Model<` is.
/// A `FallbackModel` has no class.
fn external_model(text: &str, model: usize) -> Option<(String, String)> {
    let last_name = |path: &str| {
        let name = path.trim_end().rsplit(|it: char| !it.is_alphanumeric() && it != '_').next();
        name.unwrap_or_default().to_owned()
    };
    let before =
        text[..model].strip_suffix("External").or(text[..model].strip_suffix("Fallback"))?;
    let interface = last_name(before.trim_end().strip_suffix("::")?);
    let arguments = text[model..].split(['{', ';']).next()?.trim_end().strip_suffix('>');
    let class = arguments.and_then(|it| it.rsplit_once(',')).map(|(_, class)| last_name(class));
    Some((interface, class.unwrap_or_default()))
}
