//! What is documented, in which chapter, and what names what.

mod passes;

use std::collections::BTreeMap;
use std::sync::Arc;

use opbook_ods::{Constraint, Definition, Enum, Model, Op};
use opbook_prose::{Links, Target};
use opbook_source::{Cache, Diagnostic, FileId, Severity, Span, Text};
pub(crate) use passes::letters;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::names::Names;
use crate::page::{Allowed, Inline, Spelling, one_line};
use crate::sanitise::is_safe_url;
use crate::subject::{Identity, Kind, Mention, Subject};
use crate::{Change, Evidence, Example, Inputs};

/// What the top folder of a site holds besides the chapters.
const SITE_NAMES: &[&str] = &["assets", "changes.html", "guide", "index.html", "src"];

/// A position in [`Book::items`].
pub(crate) type ItemId = usize;

/// The things that get a page or a section, arranged for reading.
pub(crate) struct Book<'m> {
    pub(crate) items: Vec<Item<'m>>,
    pub(crate) chapters: Vec<Chapter<'m>>,
    by_identity: FxHashMap<Identity<'m>, ItemId>,
    by_name: FxHashMap<&'m str, ItemId>,
    by_cpp_type: FxHashMap<String, ItemId>,
    pub(crate) evidence: &'m Evidence,
    /// Of type constraints, by the address of the predicate.
    pub(crate) spellings: Cache<usize, Option<Spelling>>,
    /// For the slots of ops, by the address of the constraint.
    pub(crate) allowed: Cache<usize, Arc<Allowed>>,
    /// These three also know what has no page.
    ops_by_class: FxHashMap<&'m str, Vec<&'m Op>>,
    types_by_class: FxHashMap<&'m str, &'m str>,
    enums_by_name: FxHashMap<&'m str, Vec<&'m Arc<Enum>>>,
    /// Errors and warnings, by place.
    findings: Vec<&'m Diagnostic>,
    /// By noun and name.
    changes: FxHashMap<(&'m str, &'m str), &'m Change>,
    groups: passes::Groups<'m>,
    links: &'m Links<'m>,
}

pub(crate) struct Item<'m> {
    pub(crate) subject: Subject<'m>,
    pub(crate) chapter: usize,
    /// Whether it stands under the title of a group.
    pub(crate) is_grouped: bool,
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

/// The items of one kind in a chapter; ops and passes have a list for each group too.
pub(crate) struct ItemList<'m> {
    pub(crate) kind: Kind,
    pub(crate) title: Option<String>,
    pub(crate) description: Option<&'m Text>,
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
    /// Arranges `documented`, which is part of the model of `links`. For a site, the traits,
    /// interfaces and enums that it uses get pages too, wherever they are defined. Passes are
    /// grouped if there are `inputs`, which tell where they are defined.
    pub(crate) fn new(
        documented: &'m Model,
        links: &'m Links<'m>,
        is_site: bool,
        evidence: &'m Evidence,
        inputs: Option<&Inputs<'_>>,
    ) -> Book<'m> {
        let all = links.model();
        let findings = evidence.findings.iter().filter(|it| it.severity > Severity::Note);
        let changes = evidence.changes.iter().flat_map(|it| &it.items);
        let types =
            all.types.iter().filter(|it| it.mnemonic.is_some() && it.dialect.name != "builtin");
        let mut book = Book {
            items: Vec::new(),
            chapters: Vec::new(),
            by_identity: FxHashMap::default(),
            by_name: FxHashMap::default(),
            by_cpp_type: FxHashMap::default(),
            evidence,
            spellings: Cache::default(),
            allowed: Cache::default(),
            ops_by_class: FxHashMap::default(),
            types_by_class: types.map(|it| (outside_mlir(&it.cpp_type), &*it.name)).collect(),
            enums_by_name: FxHashMap::default(),
            findings: findings.collect(),
            changes: changes.map(|it| ((&*it.noun, &*it.name), it)).collect(),
            groups: passes::Groups::new(all),
            links,
        };
        book.findings.sort_by_key(|it| it.span);
        book.ops_by_class.reserve(all.ops.len());
        for op in &all.ops {
            book.ops_by_class.entry(&op.cpp_class).or_default().push(op);
        }
        for it in &all.enums {
            book.enums_by_name.entry(&it.name).or_default().push(it);
        }
        let reserved = if is_site { SITE_NAMES } else { &[] };
        book.arrange(gather(documented, all, is_site), reserved, inputs);
        book.by_identity.reserve(book.items.len());
        book.by_name.reserve(book.items.len());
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
                _ => {}
            }
        }
        if is_site {
            book.find_users();
        }
        book
    }

    fn arrange(
        &mut self,
        subjects: Vec<(Subject<'m>, Option<&'m str>)>,
        reserved: &[&str],
        inputs: Option<&Inputs<'_>>,
    ) {
        // Dialects come first, by name; then a chapter for each kind of what belongs to none.
        let mut chapters: BTreeMap<(Kind, &str), Vec<Subject<'m>>> = BTreeMap::new();
        for (subject, home) in subjects {
            let kind = subject.kind();
            let key = home.map_or((kind, kind.title()), |home| (Kind::Dialect, home));
            chapters.entry(key).or_default().push(subject);
        }
        let mut stems = Names::without(reserved);
        for ((kind, title), subjects) in chapters {
            let mut subjects = self.grouped(subjects, inputs);
            subjects.sort_by_cached_key(|(it, group)| {
                let group = group.as_ref().map(|(rank, title)| (*rank, title.to_lowercase()));
                (it.kind(), group, it.name().to_lowercase(), it.name())
            });
            let stem = stems.take(&if kind == Kind::Dialect {
                title.into()
            } else {
                title.to_lowercase()
            });
            let mut chapter = Chapter { title, stem, dialect: None, lists: Vec::new() };
            for (subject, group) in subjects {
                let (id, kind) = (self.items.len(), subject.kind());
                let title = group.map(|(_, title)| title);
                let is_grouped = title.is_some();
                let users = Vec::new();
                self.items.push(Item { subject, chapter: self.chapters.len(), is_grouped, users });
                let description = subject.group().map(|group| &group.description);
                match chapter.lists.last_mut() {
                    _ if kind == Kind::Dialect => chapter.dialect = Some(id),
                    Some(last) if last.kind == kind && last.title == title => last.items.push(id),
                    _ => chapter.lists.push(ItemList { kind, title, description, items: vec![id] }),
                }
            }
            self.chapters.push(chapter);
        }
    }

    /// Each subject with the rank and title of its group.
    fn grouped(
        &self,
        subjects: Vec<Subject<'m>>,
        inputs: Option<&Inputs<'_>>,
    ) -> Vec<(Subject<'m>, Option<(u8, String)>)> {
        /// A list of so many passes is taken in at a glance.
        const FEW: usize = 12;
        let inputs = inputs.filter(|_| subjects.len() > FEW);
        let group = |subject: Subject<'m>| match (subject.definition()?, inputs) {
            (Definition::Pass(pass), Some(inputs)) => {
                let path = subject.span().map(|span| inputs.name(span.file)).unwrap_or_default();
                let (rank, title) = self.groups.of(pass, &path);
                Some((rank, title.to_owned()))
            }
            _ => Some((0, one_line(&subject.group()?.summary))),
        };
        subjects.into_iter().map(|it| (it, group(it))).collect()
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

    pub(crate) fn link(&self, id: ItemId) -> Inline {
        Inline::Link(self.items[id].subject.name().into(), id)
    }

    /// `name` as code, and as a link if it has a page.
    pub(crate) fn code(&self, name: &str) -> Inline {
        self.exactly(name).map_or_else(|| Inline::Code(name.into()), |id| self.link(id))
    }

    /// The op with this C++ class. As in C++, a bare name is sought in `near`'s namespace first.
    pub(crate) fn op_of_class(&self, class: &str, near: Option<&Op>) -> Option<Inline> {
        let (namespace, name) = class.trim().rsplit_once("::").unwrap_or(("", class.trim()));
        let within = |namespace: &str| {
            let mut ops = self.ops_by_class.get(name)?.iter();
            Some(&*ops.find(|op| op.cpp_namespace.ends_with(unrooted(namespace)))?.name)
        };
        let found = match namespace {
            "" => near.and_then(|op| within(&op.cpp_namespace)).or_else(|| within("mlir")),
            _ => within(namespace),
        };
        // Few files of passes include these two, on which most passes run.
        let usual = match outside_mlir(class.trim()) {
            "ModuleOp" => Some("builtin.module"),
            "func::FuncOp" => Some("func.func"),
            _ => None,
        };
        Some(self.code(found.or(usual)?))
    }

    /// The dialect's type with this C++ class.
    pub(crate) fn type_of_class(&self, class: &str) -> Option<Inline> {
        Some(self.code(self.types_by_class.get(outside_mlir(class))?))
    }

    /// The enum that the accessor of an attribute returns, where ODS does not tie the two.
    pub(crate) fn enum_returned_by(&self, constraint: &Constraint) -> Option<&'m Arc<Enum>> {
        let (namespace, name) = constraint.innermost().return_type.rsplit_once("::")?;
        let mut named = self.enums_by_name.get(name)?.iter();
        let namespace = outside_mlir(namespace);
        named.find(|it| outside_mlir(&it.cpp_namespace).starts_with(namespace)).copied()
    }

    /// The only enum of this name, without its namespace.
    pub(crate) fn enum_named(&self, name: &str) -> Option<&'m Enum> {
        match self.enums_by_name.get(name)?[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// The dialect whose name `word` starts with, as `HWTypes` does.
    pub(crate) fn dialect_in(&self, word: &str) -> Option<&'m str> {
        self.groups.dialect_in(word)
    }

    /// The errors and warnings that start within `span`.
    pub(crate) fn findings_in(&self, span: Span) -> impl Iterator<Item = &'m Diagnostic> {
        let place = |it: &Diagnostic| it.span.map(|own| (own.file, own.start));
        let first = self.findings.partition_point(|it| place(it) < Some((span.file, span.start)));
        let rest = self.findings[first..].iter().copied();
        rest.take_while(move |it| place(it) <= Some((span.file, span.end)))
    }

    /// Those from tests, or generated.
    pub(crate) fn examples(&self, subject: Subject<'_>) -> &'m [Example] {
        let found = subject.definition().and_then(|it| self.evidence.examples.get(it.origin()));
        found.map_or(&[], Vec::as_slice)
    }

    /// The files that hold its definitions, its findings and the tests that it quotes.
    pub(crate) fn files(&self) -> impl Iterator<Item = FileId> {
        let examples =
            self.evidence.examples.values().flatten().chain(self.evidence.filled.values());
        let spans = (self.items.iter().map(|item| item.subject.span()))
            .chain(self.findings.iter().map(|it| it.span))
            .chain(examples.map(|it| it.test));
        spans.flatten().map(|span| span.file)
    }

    pub(crate) fn change(&self, subject: Subject<'_>) -> Option<&'m Change> {
        self.changes.get(&(subject.kind().noun(), subject.name())).copied()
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

fn outside_mlir(cpp_name: &str) -> &str {
    let name = unrooted(cpp_name);
    name.strip_prefix("mlir::").unwrap_or(name)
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
    seen.reserve(documented.definitions().count());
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
