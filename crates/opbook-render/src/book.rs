//! What is documented, in which chapter, and what names what.

use std::collections::BTreeMap;

use opbook_ods::{Definition, DocGroup, Model, Op};
use opbook_prose::{Links, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::names::Names;
use crate::sanitise::is_safe_url;
use crate::subject::{Identity, Kind, Mention, Subject};

/// What the top folder of a site holds besides the chapters.
const SITE_NAMES: &[&str] = &["assets", "guide", "index.html", "src"];

/// A position in [`Book::items`].
pub(crate) type ItemId = usize;

/// The things that get a page or a section, arranged for reading.
pub(crate) struct Book<'m> {
    pub(crate) items: Vec<Item<'m>>,
    pub(crate) chapters: Vec<Chapter<'m>>,
    by_identity: FxHashMap<Identity<'m>, ItemId>,
    by_name: FxHashMap<&'m str, ItemId>,
    by_cpp_type: FxHashMap<String, ItemId>,
    /// With their namespaces.
    ops_by_class: FxHashMap<&'m str, Vec<(&'m str, ItemId)>>,
    links: Links<'m>,
}

pub(crate) struct Item<'m> {
    pub(crate) subject: Subject<'m>,
    pub(crate) chapter: usize,
    /// What takes or implements it, in the order of the book.
    pub(crate) users: Vec<ItemId>,
}

/// A dialect, or all that is of one kind and belongs to no dialect.
pub(crate) struct Chapter<'m> {
    pub(crate) title: &'m str,
    /// Its file or folder, unique even where case is ignored.
    pub(crate) stem: String,
    pub(crate) dialect: Option<ItemId>,
    pub(crate) lists: Vec<ItemList<'m>>,
}

/// The items of one kind in a chapter; ops have a list for each group too.
pub(crate) struct ItemList<'m> {
    pub(crate) kind: Kind,
    pub(crate) group: Option<&'m DocGroup>,
    pub(crate) items: Vec<ItemId>,
}

/// Where a link in a description leads.
pub(crate) enum Destination {
    /// With the anchor of a heading in its description.
    Item(ItemId, Option<String>),
    External,
    /// A relative path or an anchor that is not ours.
    Other,
    /// It is unsafe, or names what has no page.
    Nowhere,
}

impl<'m> Book<'m> {
    /// Arranges `documented`, which is part of `all`. For a site, the traits, interfaces and
    /// enums that it uses get pages too, wherever they are defined.
    pub(crate) fn new(documented: &'m Model, all: &'m Model, is_site: bool) -> Book<'m> {
        let mut book = Book {
            items: Vec::new(),
            chapters: Vec::new(),
            by_identity: FxHashMap::default(),
            by_name: FxHashMap::default(),
            by_cpp_type: FxHashMap::default(),
            ops_by_class: FxHashMap::default(),
            links: Links::new(all),
        };
        book.arrange(gather(documented, all, is_site), if is_site { SITE_NAMES } else { &[] });
        for (id, item) in book.items.iter().enumerate() {
            book.by_identity.insert(item.subject.identity(), id);
            book.by_name.entry(item.subject.name()).or_insert(id);
            match item.subject.definition() {
                Some(Definition::Type(it) | Definition::Attribute(it)) => {
                    book.by_cpp_type.entry(unrooted(&it.cpp_type).into()).or_insert(id);
                }
                Some(Definition::Interface(it)) => {
                    book.by_cpp_type.entry(unrooted(&it.cpp_type()).into()).or_insert(id);
                }
                Some(Definition::Op(op)) => {
                    book.ops_by_class
                        .entry(&op.cpp_class)
                        .or_default()
                        .push((&op.cpp_namespace, id));
                }
                _ => {}
            }
        }
        if is_site {
            book.find_users();
        }
        book
    }

    fn arrange(&mut self, subjects: Vec<(Subject<'m>, Option<&'m str>)>, reserved: &[&str]) {
        // Dialects come first, by name; then a chapter for each kind of what belongs to none.
        let mut chapters: BTreeMap<(Kind, &str), Vec<Subject<'m>>> = BTreeMap::new();
        for (subject, home) in subjects {
            let kind = subject.kind();
            let key = home.map_or((kind, kind.title()), |home| (Kind::Dialect, home));
            chapters.entry(key).or_default().push(subject);
        }
        let mut stems = Names::without(reserved);
        for ((kind, title), mut subjects) in chapters {
            subjects.sort_by_cached_key(|it| {
                let group = it.group().map(|group| group.summary.trim().to_lowercase());
                (it.kind(), group, it.name().to_lowercase(), it.name())
            });
            let stem = stems.take(&if kind == Kind::Dialect {
                title.into()
            } else {
                title.to_lowercase()
            });
            let mut chapter = Chapter { title, stem, dialect: None, lists: Vec::new() };
            for subject in subjects {
                let (id, kind, group) = (self.items.len(), subject.kind(), subject.group());
                self.items.push(Item { subject, chapter: self.chapters.len(), users: Vec::new() });
                let title = |group: Option<&'m DocGroup>| group.map(|it| it.summary.trim());
                match chapter.lists.last_mut() {
                    _ if kind == Kind::Dialect => chapter.dialect = Some(id),
                    Some(last) if last.kind == kind && title(last.group) == title(group) => {
                        last.items.push(id);
                    }
                    _ => chapter.lists.push(ItemList { kind, group, items: vec![id] }),
                }
            }
            self.chapters.push(chapter);
        }
    }

    fn find_users(&mut self) {
        let mut users = vec![Vec::new(); self.items.len()];
        for (user, item) in self.items.iter().enumerate() {
            item.subject.mentions(&mut |mention| {
                if let Some(used) = self.mentioned(mention)
                    && used != user
                    && users[used].last() != Some(&user)
                {
                    users[used].push(user);
                }
            });
        }
        self.items.iter_mut().zip(users).for_each(|(item, users)| item.users = users);
    }

    pub(crate) fn find(&self, subject: Subject<'_>) -> Option<ItemId> {
        self.by_identity.get(&subject.identity()).copied()
    }

    /// An item's name without the dialect of its chapter: `pad`, for `tosa.pad`.
    pub(crate) fn local_name(&self, id: ItemId) -> &'m str {
        let (name, chapter) =
            (self.items[id].subject.name(), &self.chapters[self.items[id].chapter]);
        let rest = name.trim_start_matches(['!', '#']).strip_prefix(chapter.title);
        rest.and_then(|rest| rest.strip_prefix('.')).filter(|it| !it.is_empty()).unwrap_or(name)
    }

    pub(crate) fn mentioned(&self, mention: Mention<'_>) -> Option<ItemId> {
        match mention {
            Mention::Subject(subject) => self.find(subject),
            // A dialect inside `mlir` may name the builtin classes bare.
            Mention::CppType(name) if !name.is_empty() && !name.contains(':') => {
                let find = |name: &str| self.by_cpp_type.get(name).copied();
                find(name).or_else(|| find(&format!("mlir::{name}")))
            }
            Mention::CppType(name) => self.by_cpp_type.get(unrooted(name)).copied(),
        }
    }

    pub(crate) fn exactly(&self, name: &str) -> Option<ItemId> {
        self.by_name.get(name).copied()
    }

    /// What a piece of code in prose plainly names: `tosa.pad`, `!tosa.shape<4>`, `--cse`,
    /// `CallOpInterface`. A word such as `index` or `Mode` may mean anything, and names nothing.
    pub(crate) fn named(&self, code: &str) -> Option<ItemId> {
        let name = code.split('<').next()?.trim_start_matches('-');
        let id = self.exactly(name)?;
        let humps = || name.bytes().filter(u8::is_ascii_uppercase).count();
        match self.items[id].subject.kind() {
            Kind::Dialect => false,
            Kind::Pass => code.contains('-'),
            _ => name.contains('.') || humps() > 1 && name.len() > 8,
        }
        .then_some(id)
    }

    /// The op with this C++ class. As in C++, a bare name is sought in `near`'s namespace first.
    pub(crate) fn op_of_class(&self, class: &str, near: Option<&Op>) -> Option<ItemId> {
        let (namespace, class) = class.trim().rsplit_once("::").unwrap_or(("", class.trim()));
        let within = |namespace: &str| {
            let mut ops = self.ops_by_class.get(class)?.iter();
            ops.find(|(own, _)| own.ends_with(unrooted(namespace))).map(|it| it.1)
        };
        match namespace {
            "" => near.and_then(|op| within(&op.cpp_namespace)).or_else(|| within("mlir")),
            _ => within(namespace),
        }
    }

    /// Where the link `url` in the description of `from` leads.
    pub(crate) fn resolve(&self, from: Option<Subject<'m>>, url: &str) -> Destination {
        let item = |definition, anchor| match self.find(Subject::Definition(definition)) {
            Some(id) => Destination::Item(id, anchor),
            None if url.contains(['/', '#']) => Destination::Other,
            None => Destination::Nowhere,
        };
        match self.links.resolve(from.and_then(Subject::definition), url) {
            _ if !is_safe_url(url) => Destination::Nowhere,
            Target::External => Destination::External,
            Target::Definition(definition) => item(definition, None),
            Target::Heading(definition, anchor) => item(definition, Some(anchor)),
            Target::Unknown => Destination::Other,
            Target::Missing { .. } => Destination::Nowhere,
        }
    }
}

fn unrooted(cpp_name: &str) -> &str {
    cpp_name.trim_start_matches("::")
}

/// Each subject once, with the name of the dialect in whose chapter it stands.
fn gather<'m>(
    documented: &'m Model,
    all: &'m Model,
    is_site: bool,
) -> Vec<(Subject<'m>, Option<&'m str>)> {
    let dialects: FxHashSet<&str> = documented.dialects.iter().map(|it| &*it.name).collect();
    let home = |subject: Subject<'m>| {
        let home = all.home(subject.definition()?)?;
        dialects.get(home.name.as_str()).copied()
    };
    let mut seen = FxHashSet::default();
    let subjects = documented.definitions().map(Subject::Definition);
    let mut found: Vec<_> =
        subjects.filter(|it| seen.insert(it.identity())).map(|it| (it, home(it))).collect();
    let mut next = 0;
    while let Some(&(user, users_home)) = found.get(next) {
        user.mentions(&mut |mention| {
            let Mention::Subject(used) = mention else { return };
            match used.kind() {
                Kind::Constraint if users_home.is_some() && seen.insert(used.identity()) => {
                    found.push((used, users_home));
                }
                Kind::Enum | Kind::Interface | Kind::Trait
                    if is_site && seen.insert(used.identity()) =>
                {
                    found.push((used, home(used)));
                }
                _ => {}
            }
        });
        next += 1;
    }
    found
}
