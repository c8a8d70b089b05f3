//! What the names in a project's C++ mean: its own declarations, and the classes that ODS generates.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use opbook_ir::{Builtins, Context};
use opbook_ods::{self as ods, Definition, Origin, TypeOrAttr};
use opbook_source::{Cache, Span};
use rustc_hash::FxHashMap;

use crate::index::{File, Index, Item, ItemKind, Scope, split};
use crate::syntax::{Expr, Name, Reader, Segment, TypeName};

/// How many levels of base classes are searched.
const DEEPEST_BASE: usize = 8;

/// Where a [`Program`] gets its C++ from.
pub trait Sources: Send + Sync {
    /// The project's declarations. It is not asked for until some text needs them.
    fn index(&self) -> &Index;

    /// The file and line of a definition.
    fn locate(&self, span: Span) -> (PathBuf, usize);
}

/// A project's C++, as the [`opbook_ir::Interpreter`] of one [`Context`].
pub struct Program {
    sources: Box<dyn Sources>,
    /// By the address of a model: its definitions, by the names of their classes.
    generated: Cache<usize, FxHashMap<Name, Vec<Generated>>>,
    /// By their full paths.
    classes: Cache<Vec<Name>, Arc<Class>>,
    /// By the addresses of their definitions, which these hold on to.
    classes_by_address: Cache<usize, (Arc<Class>, ClassKind)>,
    /// By the addresses of a dialect, and of the last segment of a path in a tree that we hold.
    meanings: Cache<(usize, usize), Meaning>,
    snippets: Cache<(usize, String), Snippet>,
    dialects_of_files: Cache<(usize, usize), Option<String>>,
    directives: Cache<(String, String), Vec<Vec<Arc<Item>>>>,
}

/// What a name means outside of any function.
#[derive(Clone, Default)]
pub(crate) enum Meaning {
    /// The project does not declare it.
    #[default]
    Foreign,
    /// The project declares it more than once.
    Ambiguous,
    Class(Arc<Class>),
    Enum(Arc<ods::Enum>),
    /// The integer attribute that ODS generates for an enum.
    EnumAttribute(Arc<ods::Enum>),
    /// Overloads, or one item of another kind.
    Items(Vec<Arc<Item>>),
}

/// A class of the project's, be it written or generated.
pub(crate) struct Class {
    pub(crate) path: Vec<Name>,
    pub(crate) kind: ClassKind,
    /// The members that its definition in ODS declares.
    declared: OnceLock<Index>,
    members: Cache<String, Vec<Member>>,
    bases: OnceLock<Vec<Meaning>>,
}

#[derive(Clone)]
pub(crate) enum ClassKind {
    Op(Arc<ods::Op>),
    Value(Arc<TypeOrAttr>),
    Interface(Arc<ods::Interface>),
    Dialect(Arc<ods::Dialect>),
    Written(Arc<Item>),
}

pub(crate) struct Member {
    pub(crate) item: Arc<Item>,
    /// The base class that it comes from, if it is inherited.
    pub(crate) base: Option<Arc<Class>>,
}

/// A type or an expression that ODS holds as a string.
pub(crate) struct Snippet {
    pub(crate) scope: Scope,
    pub(crate) ty: Option<TypeName>,
    pub(crate) expr: Option<Expr>,
}

/// The dialect whose text is being read. Its model holds the generated classes that come first.
#[derive(Clone, Copy)]
pub(crate) struct Asker<'a> {
    pub(crate) context: &'a Context,
    pub(crate) dialect: &'a ods::Dialect,
}

/// How likely it is that generated code sees a function, the least likely first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    /// In some other namespace, which a `using` may open.
    Elsewhere,
    /// In the dialect's namespace, or one around it.
    InSight,
    /// In a file that has so much to do with the dialect.
    BesideMembers(usize),
}

#[derive(Clone)]
struct Generated {
    namespace: Vec<Name>,
    kind: GeneratedKind,
}

#[derive(Clone)]
enum GeneratedKind {
    Class(ClassKind),
    Other(Meaning),
}

impl Class {
    pub(crate) fn name(&self) -> &str {
        self.path.last().map_or("", |name| name)
    }
}

impl Program {
    pub fn new(sources: impl Sources + 'static) -> Program {
        Program {
            sources: Box::new(sources),
            generated: Cache::default(),
            classes: Cache::default(),
            classes_by_address: Cache::default(),
            meanings: Cache::default(),
            snippets: Cache::default(),
            dialects_of_files: Cache::default(),
            directives: Cache::default(),
        }
    }

    pub(crate) fn index(&self) -> &Index {
        self.sources.index()
    }

    /// What a path means in `scope`. It must be part of a tree that lives as long as we do.
    pub(crate) fn meaning(
        &self,
        asker: Asker,
        scope: &Scope,
        is_global: bool,
        path: &[Segment],
    ) -> &Meaning {
        let key = (std::ptr::from_ref(asker.dialect).addr(), path.as_ptr_range().end.addr());
        self.meanings.get(&key, || {
            let written: Vec<Name> = path.iter().map(|segment| segment.name.clone()).collect();
            match is_global {
                true => self.look_up(asker, &scope.within(&[]), &written),
                false => self.look_up(asker, scope, &written),
            }
        })
    }

    pub(crate) fn look_up(&self, asker: Asker, scope: &Scope, written: &[Name]) -> Meaning {
        let Some((name, qualifiers)) = written.split_last() else { return Meaning::Foreign };
        let items: Vec<_> = self.index().visible(scope, written).collect();
        let best_item = items.iter().map(|(rank, _)| *rank).max();
        let mut generated = self.best_generated(asker.context, &asker.dialect.name, scope, written);
        let is_builtin = Builtins::is_type(name) || Builtins::is_attribute(name);
        let builtin = scope.rank(written, &split("mlir")).filter(|_| is_builtin);
        if generated.is_none() && best_item.is_none() && builtin.is_none() {
            let dialects = self.dialects_in_sight(scope, qualifiers, name);
            let mut found =
                dialects.iter().map(|it| self.best_generated(asker.context, it, scope, written));
            generated = found.find_map(|found| found);
        }
        let best_generated = generated.as_ref().map(|(rank, _)| *rank);
        if builtin > best_item.max(best_generated) {
            return Meaning::Foreign;
        }
        if let Some((_, meaning)) = generated.filter(|_| best_generated >= best_item) {
            return meaning;
        }
        // Functions are also found through the types of their arguments, so none hides another.
        let is_function = |item: &Item| matches!(item.kind, ItemKind::Function { .. });
        let best: Vec<_> = items.iter().filter(|(rank, _)| Some(*rank) == best_item).collect();
        if best.iter().any(|(_, item)| is_function(item)) {
            let mut functions: Vec<_> =
                items.into_iter().filter(|(_, it)| is_function(it)).collect();
            functions.sort_by_key(|(rank, _)| std::cmp::Reverse(*rank));
            return Meaning::Items(functions.into_iter().map(|(_, item)| item.clone()).collect());
        }
        self.single(best.into_iter().map(|(_, item)| *item).collect(), scope)
    }

    /// The meaning of items of one name that are no functions.
    fn single(&self, mut items: Vec<&Arc<Item>>, scope: &Scope) -> Meaning {
        if let Some(detector) = items.iter().find(|it| matches!(it.kind, ItemKind::Detector(_))) {
            return Meaning::Items(vec![Arc::clone(detector)]);
        }
        if items.iter().any(|item| Arc::ptr_eq(&item.scope.file, &scope.file)) {
            items.retain(|item| Arc::ptr_eq(&item.scope.file, &scope.file));
        }
        match items[..] {
            [] => Meaning::Foreign,
            [item] if matches!(item.kind, ItemKind::Class { .. }) => {
                Meaning::Class(self.written_class(item).clone())
            }
            [item] => Meaning::Items(vec![item.clone()]),
            _ => Meaning::Ambiguous,
        }
    }

    /// The dialects that the project's namespaces in sight of `scope` may be named after.
    fn dialects_in_sight(&self, scope: &Scope, qualifiers: &[Name], name: &str) -> Vec<String> {
        if !["Type", "Attr", "Op"]
            .iter()
            .any(|ending| name.len() > ending.len() && name.ends_with(ending))
        {
            return Vec::new();
        }
        let used = scope.file.imports().namespaces.iter().filter_map(|(_, path)| path.last());
        let namespaces: Vec<&Name> = match qualifiers.last() {
            Some(last) => vec![last],
            None => scope.path.iter().skip(1).chain(used).collect(),
        };
        let is_inner = |namespace: &&Name| {
            let mut declared = self.index().named(namespace).iter();
            declared.any(|it| matches!(it.kind, ItemKind::Namespace) && !it.scope.path.is_empty())
        };
        namespaces.into_iter().filter(is_inner).map(|name| name.to_lowercase()).collect()
    }

    fn best_generated(
        &self,
        context: &Context,
        dialect: &str,
        scope: &Scope,
        written: &[Name],
    ) -> Option<(usize, Meaning)> {
        let name = written.last()?;
        let named = self.generated(context, dialect).get(name)?.iter();
        let ranked: Vec<_> =
            named.filter_map(|it| Some((scope.rank(written, &it.namespace)?, it))).collect();
        let &(rank, best) = ranked.iter().max_by_key(|(rank, _)| *rank)?;
        if ranked.iter().any(|(other, it)| *other == rank && it.namespace != best.namespace) {
            return Some((rank, Meaning::Ambiguous));
        }
        Some(match &best.kind {
            GeneratedKind::Class(kind) => (rank, Meaning::Class(self.class(kind.clone()).clone())),
            GeneratedKind::Other(meaning) => (rank, meaning.clone()),
        })
    }

    fn generated(&self, context: &Context, dialect: &str) -> &FxHashMap<Name, Vec<Generated>> {
        let model = context.dialect(dialect).map(|found| &found.model);
        self.generated.get(&model.map_or(0, |model| Arc::as_ptr(model).addr()), || {
            let mut table = FxHashMap::<Name, Vec<Generated>>::default();
            let mut add = |mut namespace: Vec<Name>, kind| {
                if let Some(name) = namespace.pop() {
                    table.entry(name).or_default().push(Generated { namespace, kind });
                }
            };
            let definitions = model.into_iter().flat_map(|model| model.definitions());
            for definition in
                definitions.filter(|it| it.dialect().is_none_or(|it| it.name != "builtin"))
            {
                let kind = match definition {
                    Definition::Op(op) => ClassKind::Op(op.clone()),
                    Definition::Type(it) | Definition::Attribute(it) => {
                        ClassKind::Value(it.clone())
                    }
                    Definition::Dialect(it) => ClassKind::Dialect(it.clone()),
                    Definition::Interface(it) if split(&it.cpp_namespace) != split("mlir") => {
                        ClassKind::Interface(it.clone())
                    }
                    Definition::Enum(it) => {
                        add(split(&it.cpp_type()), GeneratedKind::Other(Meaning::Enum(it.clone())));
                        if it.specialized_attribute.is_some() {
                            let meaning = Meaning::EnumAttribute(it.clone());
                            add(
                                split(&format!("{}Attr", it.cpp_type())),
                                GeneratedKind::Other(meaning),
                            );
                        }
                        continue;
                    }
                    _ => continue,
                };
                add(kind.path(), GeneratedKind::Class(kind));
            }
            table
        })
    }

    /// The class that ODS generates for a definition.
    pub(crate) fn class(&self, kind: ClassKind) -> &Arc<Class> {
        let address = match &kind {
            ClassKind::Op(it) => Arc::as_ptr(it).addr(),
            ClassKind::Value(it) => Arc::as_ptr(it).addr(),
            ClassKind::Interface(it) => Arc::as_ptr(it).addr(),
            ClassKind::Dialect(it) => Arc::as_ptr(it).addr(),
            ClassKind::Written(it) => Arc::as_ptr(it).addr(),
        };
        &self
            .classes_by_address
            .get(&address, || {
                let new = || new_class(kind.path(), kind.clone());
                // Two models may each hold a definition, and two files may each have a class so named.
                let class = match kind {
                    ClassKind::Written(_) => new(),
                    _ => self.classes.get(&kind.path(), new).clone(),
                };
                (class, kind)
            })
            .0
    }

    pub(crate) fn written_class(&self, item: &Arc<Item>) -> &Arc<Class> {
        self.class(ClassKind::Written(item.clone()))
    }

    /// Whether a class derives from `Type`, rather than from `Attribute`; `None` if from neither.
    pub(crate) fn is_type_or_attribute(&self, asker: Asker, mut class: &Class) -> Option<bool> {
        for _ in 0..DEEPEST_BASE {
            let item = match &class.kind {
                ClassKind::Value(definition) => return Some(definition.is_type),
                ClassKind::Interface(it) if it.kind == ods::InterfaceKind::Type => {
                    return Some(true);
                }
                ClassKind::Interface(it) if it.kind == ods::InterfaceKind::Attribute => {
                    return Some(false);
                }
                ClassKind::Written(item) => item,
                _ => return None,
            };
            match &*item.class()?.bases.first()?.path.last().name {
                name if name == "TypeBase" || Builtins::is_type(name) => return Some(true),
                name if name == "AttrBase" || Builtins::is_attribute(name) => return Some(false),
                _ => class = self.base_classes(asker, class).next()?,
            }
        }
        None
    }

    /// The members of that name that a class has, or else those of its nearest base that has any.
    pub(crate) fn members<'c>(&self, asker: Asker, class: &'c Class, name: &str) -> &'c [Member] {
        class.members.get(name, || {
            let mut level: Vec<Option<Arc<Class>>> = vec![None];
            for _ in 0..DEEPEST_BASE {
                let mut next = Vec::new();
                for base in level.into_iter().take(DEEPEST_BASE) {
                    let owner = base.as_deref().unwrap_or(class);
                    let items = self.own_members(owner, name);
                    if !items.is_empty() {
                        return items
                            .into_iter()
                            .map(|item| Member { item, base: base.clone() })
                            .collect();
                    }
                    next.extend(self.base_classes(asker, owner).cloned().map(Some));
                }
                level = next;
            }
            Vec::new()
        })
    }

    fn own_members(&self, class: &Class, name: &str) -> Vec<Arc<Item>> {
        let declared = class.declared.get_or_init(|| match class.kind.declarations() {
            Some((origin, text)) => Index::of_class(&self.snippet_file(origin, text), &class.path),
            None => match &class.kind {
                // A class within a snippet is in no other index.
                ClassKind::Written(item) if item.scope.file.line.is_some() => {
                    Index::of_class(&item.scope.file, &item.scope.path)
                }
                _ => Index::default(),
            },
        });
        let is_own = |item: &&Arc<Item>| match &class.kind {
            ClassKind::Written(own) if own.is_local || item.qualifiers.is_empty() => {
                Arc::ptr_eq(&own.scope.file, &item.scope.file)
            }
            _ => true,
        };
        let written = self.index().members(&class.path, name).filter(is_own);
        declared.members(&class.path, name).chain(written).cloned().collect()
    }

    pub(crate) fn base_classes<'c>(
        &self,
        asker: Asker,
        class: &'c Class,
    ) -> impl Iterator<Item = &'c Arc<Class>> + use<'c> {
        if class.bases.get().is_none() {
            // Not within the cell: a look-up may load a dialect, and so wait for a thread.
            let bases = self.look_up_bases(asker, class);
            class.bases.get_or_init(|| bases);
        }
        let bases = class.bases.get().into_iter().flatten();
        bases.filter_map(|base| if let Meaning::Class(base) = base { Some(base) } else { None })
    }

    fn look_up_bases(&self, asker: Asker, class: &Class) -> Vec<Meaning> {
        match &class.kind {
            ClassKind::Value(definition) => {
                let scope = &self.snippet(&definition.origin, &class.path, "").scope;
                vec![self.look_up(asker, scope, &split(&definition.cpp_base_class))]
            }
            ClassKind::Written(item) => {
                let bases = item.class().into_iter().flat_map(|class| &class.bases);
                let look_up = |base: &TypeName| {
                    // `A::TypeBase<Self, B, …>` derives from `B`.
                    let last = base.path.last();
                    let is_wrapper = matches!(&*last.name, "TypeBase" | "AttrBase");
                    let path = match last.arguments.get(1) {
                        Some(crate::syntax::TemplateArgument::Type(base)) if is_wrapper => {
                            &base.path
                        }
                        _ => &base.path,
                    };
                    self.meaning(asker, &item.scope, path.is_global, &path.segments).clone()
                };
                bases.map(look_up).collect()
            }
            _ => Vec::new(),
        }
    }

    /// `text` from the definition at `origin`, as it reads within the class or namespace `path`.
    pub(crate) fn snippet(&self, origin: &Origin, path: &[Name], text: &str) -> &Snippet {
        self.snippets.get(&(std::ptr::from_ref(origin).addr(), text.to_owned()), || {
            let file = self.snippet_file(origin, text.to_owned());
            Index::of_class(&file, &[]);
            let reader = || Reader::new(&file.text, 0..file.text.len());
            let (ty, expr) = (reader().whole_type(), reader().whole_expression());
            Snippet { scope: Scope { file, path: path.into() }, ty, expr }
        })
    }

    fn snippet_file(&self, origin: &Origin, text: String) -> Arc<File> {
        let (path, line) = origin.span.map(|span| self.sources.locate(span)).unwrap_or_default();
        Arc::new(File { path, text, line: Some(line), ..File::default() })
    }

    /// The functions of that name which a dialect's generated code may see, the likeliest first.
    ///
    /// That code is included into some source file, which is taken to be the one that defines the
    /// most members of the dialect's classes.
    pub(crate) fn free_functions(&self, asker: Asker, name: &str) -> &[Vec<Arc<Item>>] {
        self.directives.get(&(asker.dialect.name.clone(), name.to_owned()), || {
            let index = self.index();
            let namespace = split(&asker.dialect.cpp_namespace);
            let mut ranked = Vec::new();
            for item in
                index.named(name).iter().filter(|it| matches!(it.kind, ItemKind::Function { .. }))
            {
                let Some(owner) = index.owner(item).filter(|owner| !index.is_class(owner)) else {
                    continue;
                };
                let file = &item.scope.file;
                let members = if file.is_header() {
                    0
                } else {
                    self.count_members(asker, asker.dialect, file)
                };
                let is_in_sight = !item.is_local && namespace.starts_with(&owner);
                let tier = if is_in_sight && !owner.is_empty() {
                    Tier::InSight
                } else if members > 0 || includes_generated_code(file, asker.dialect) {
                    Tier::BesideMembers(members)
                } else if !item.is_local {
                    Tier::Elsewhere
                } else {
                    continue;
                };
                ranked.push((std::cmp::Reverse(tier), item.clone()));
            }
            // The likeliest file's functions overload those that the namespace makes visible.
            let likeliest = ranked.iter().map(|(tier, _)| *tier).min();
            for (tier, _) in ranked.iter_mut().filter(|(tier, _)| tier.0 == Tier::InSight) {
                *tier = likeliest.unwrap_or(*tier);
            }
            ranked.sort_by_key(|(tier, _)| *tier);
            let tiers = ranked.chunk_by(|left, right| left.0 == right.0);
            tiers.map(|tier| tier.iter().map(|(_, item)| item.clone()).collect()).collect()
        })
    }

    /// How many functions `file` defines for the classes of `dialect`. Code that it includes from
    /// the folder of the dialect's `.td` counts as one.
    fn count_members(&self, asker: Asker, dialect: &ods::Dialect, file: &Arc<File>) -> usize {
        let namespace = split(&dialect.cpp_namespace);
        let generated = self.generated(asker.context, &asker.dialect.name);
        let home = self.home(dialect);
        let is_generated = |include: &String| {
            let folder = Path::new(include).parent().filter(|it| !it.as_os_str().is_empty());
            let folder = folder.or(file.path.parent());
            include.ends_with(".cpp.inc")
                && folder.zip(home.parent()).is_some_and(|(it, home)| home.ends_with(it))
        };
        let includes = usize::from(file.imports().includes.iter().any(is_generated));
        includes
            + self.index().count_members(file, |item| {
                let Some(class) = item.qualifiers.last() else { return false };
                let path = [&namespace[..], std::slice::from_ref(class)].concat();
                generated
                    .get(class)
                    .is_some_and(|named| named.iter().any(|it| it.namespace == namespace))
                    && item.scope.can_define_in(&item.qualifiers, &path)
            })
    }

    /// The dialect whose generated code a file includes, if that can be told.
    pub(crate) fn dialect_of(&self, asker: Asker, file: &Arc<File>) -> Option<&str> {
        let key = (std::ptr::from_ref(asker.dialect).addr(), Arc::as_ptr(file).addr());
        let find = || {
            if file.line.is_some() {
                return Some(asker.dialect.name.clone());
            }
            let dialects = asker.context.dialect(&asker.dialect.name)?.model.dialects.iter();
            let counts = dialects
                .map(|it| (self.count_members(asker, it, file), it.name == asker.dialect.name, it));
            let (count, _, dialect) = counts.max_by_key(|&(count, is_own, _)| (count, is_own))?;
            (count > 0).then(|| dialect.name.clone())
        };
        self.dialects_of_files.get(&key, find).as_deref()
    }

    /// The `.td` file of a dialect.
    pub(crate) fn home(&self, dialect: &ods::Dialect) -> PathBuf {
        dialect.origin.span.map(|span| self.sources.locate(span).0).unwrap_or_default()
    }
}

fn new_class(path: Vec<Name>, kind: ClassKind) -> Arc<Class> {
    Arc::new(Class {
        path,
        kind,
        declared: OnceLock::new(),
        members: Cache::default(),
        bases: OnceLock::new(),
    })
}

impl ClassKind {
    fn path(&self) -> Vec<Name> {
        match self {
            ClassKind::Op(op) => split(&op.qualified_cpp_class()),
            ClassKind::Value(it) => {
                split(&format!("{}::{}", it.dialect.cpp_namespace, it.cpp_class))
            }
            ClassKind::Interface(it) => split(&it.cpp_type()),
            ClassKind::Dialect(it) => {
                split(&format!("{}::{}", it.cpp_namespace, it.origin.name.replace('_', "")))
            }
            ClassKind::Written(item) => item.path(),
        }
    }

    /// The body of a generated class, as far as its definition gives that.
    fn declarations(&self) -> Option<(&Origin, String)> {
        let definition = match self {
            ClassKind::Op(op) => return Some((&op.origin, op.extra_cpp.clone())),
            ClassKind::Interface(it) => return Some((&it.origin, it.extra_cpp.clone())),
            ClassKind::Value(definition) => definition,
            _ => return None,
        };
        let class = &definition.cpp_class;
        let mut text = String::new();
        let mut add = |takes_context: bool, parameters: &[String], body: Option<&str>| {
            let context = takes_context.then(|| "::mlir::MLIRContext *context".to_owned());
            let parameters: Vec<_> = context.iter().chain(parameters).map(String::as_str).collect();
            let body = body.map_or(";".to_owned(), |body| format!("{{\n{body}\n}}"));
            text += &format!("static {class} get({}) {body}\n", parameters.join(", "));
        };
        if definition.has_default_builder {
            let own = definition.parameters.iter().enumerate();
            let (parameters, names): (Vec<_>, String) =
                own.map(|(at, it)| (format!("{} p{at}", it.cpp_type), format!(", p{at}"))).unzip();
            add(true, &parameters, Some(&format!("return $_get(context{names});")));
        }
        for builder in &definition.builders {
            add(builder.takes_context, &builder.parameters, builder.body.as_deref());
        }
        Some((&definition.origin, text + &definition.extra_cpp))
    }
}

/// Whether a file includes something like `FarmOps.cpp.inc`, which calls the file's directives.
fn includes_generated_code(file: &File, dialect: &ods::Dialect) -> bool {
    let words = |text: &str| text.replace('_', "").to_lowercase();
    let name = words(&dialect.name);
    let generated = file.imports().includes.iter().filter(|path| path.ends_with(".cpp.inc"));
    generated.filter_map(|path| path.rsplit('/').next()).any(|it| words(it).starts_with(&name))
}
