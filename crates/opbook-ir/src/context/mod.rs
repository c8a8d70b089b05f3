//! The dialects in use, loaded on demand, with what has been derived from them.

pub(crate) mod op_info;

use std::sync::{Arc, LazyLock};

use opbook_ods::format::Element;
use opbook_ods::{self as ods, Model, Predicate, TypeOrAttr};
use opbook_source::{Cache, Limits};

use self::op_info::OpInfo;
use crate::cpp::syntax::{self, Expr};
use crate::native::{NativeDirective, NativeValue, Releases};
use crate::suggest::Mnemonics;
use crate::{Error, Interpreter, Natives, Op, builtin};

/// Where the definitions of dialects come from.
pub trait Dialects: Send + Sync {
    /// The dialect with that prefix. Two threads may ask for the same one at once.
    fn find(&self, name: &str) -> Option<FoundDialect>;

    /// The prefixes that are cheap to list, to suggest one for a misspelling.
    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    /// The LLVM release that the project is built with, if known.
    fn release(&self) -> Option<u32> {
        None
    }
}

/// The answer of [`Dialects::find`].
#[derive(Clone, Debug)]
pub struct FoundDialect {
    /// All of its ops, types and attributes, and whatever those refer to.
    pub model: Arc<Model>,
    /// The LLVM release that it is built with, if known.
    pub release: Option<u32>,
    /// Whether it is opbook's own. Native code is trusted on it.
    pub bundled: bool,
    /// Whether it may lack some of what the real dialect has, as bundled and half-read ones do.
    pub is_partial: bool,
}

/// Dialects, native code and limits. Build one and share it: it caches what it derives.
pub struct Context {
    dialects: Option<Arc<dyn Dialects>>,
    natives: &'static Natives,
    interpreter: Option<Box<dyn Interpreter>>,
    limits: Limits,
    settings: Vec<(String, String)>,
    found: Cache<String, Option<FoundDialect>>,
    /// Positions in `infos`.
    ops: Cache<String, Option<usize>>,
    infos: boxcar::Vec<OpInfo>,
    /// Formats of types and attributes, by their text.
    formats: Cache<String, Option<Vec<Element>>>,
    snippets: Cache<String, Expr>,
    /// By dialect.
    pub(crate) mnemonics: Cache<String, Mnemonics>,
    /// By address. Holding the predicate keeps its address from being used again.
    predicates: Cache<usize, (Arc<Predicate>, Expr)>,
}

impl Context {
    /// A context that finds its dialects through `dialects`.
    pub fn new(dialects: Arc<dyn Dialects>, natives: &'static Natives, limits: Limits) -> Self {
        Self { dialects: Some(dialects), natives, limits, ..Self::bare() }
    }

    /// A context that knows only `builtin`. It reads the generic form of anything.
    pub fn bare() -> Self {
        static NONE: LazyLock<Natives> = LazyLock::new(Natives::default);
        Self {
            dialects: None,
            natives: &NONE,
            interpreter: None,
            limits: Limits::default(),
            settings: Vec::new(),
            found: Cache::default(),
            ops: Cache::default(),
            infos: boxcar::Vec::new(),
            formats: Cache::default(),
            snippets: Cache::default(),
            mnemonics: Cache::default(),
            predicates: Cache::default(),
        }
    }

    /// A context with the same limits that knows only `builtin`.
    pub(crate) fn without_dialects(&self) -> Self {
        Self { limits: self.limits.clone(), ..Self::bare() }
    }

    /// Has `interpreter` read the C++ syntax that no native code is for.
    #[must_use]
    pub fn with_interpreter(self, interpreter: impl Interpreter + 'static) -> Self {
        Self { interpreter: Some(Box::new(interpreter)), ..self }
    }

    /// What may find C++ for `dialect`. No project has any for a bundled one.
    pub(crate) fn interpreter(&self, dialect: &ods::Dialect) -> Option<&dyn Interpreter> {
        let interpreter = self.interpreter.as_deref()?;
        if self.dialect(&dialect.name)?.bundled { None } else { Some(interpreter) }
    }

    /// Sets a value for native code to read, such as `openmp-version`.
    #[must_use]
    pub fn with_setting(mut self, name: &str, value: &str) -> Self {
        self.settings.push((name.to_owned(), value.to_owned()));
        self
    }

    /// See [`Context::with_setting`].
    pub fn setting(&self, name: &str) -> Option<&str> {
        self.settings.iter().rev().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The bounds on what an input may cost.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The native code.
    pub fn natives(&self) -> &'static Natives {
        self.natives
    }

    /// The dialect with that prefix, loaded on first use.
    pub fn dialect(&self, name: &str) -> Option<&FoundDialect> {
        let load = || match name {
            "builtin" => Some(builtin::dialect()),
            _ => self.dialects.as_ref()?.find(name),
        };
        self.found.get(name, load).as_ref()
    }

    /// The definition of the op with that full name.
    pub fn definition(&self, op: &str) -> Option<&ods::Op> {
        self.op(op)?.definition.as_deref()
    }

    /// The dialect whose prefix may be left out directly within that op.
    pub fn default_dialect(&self, op: &str) -> Option<&str> {
        self.op(op)?.default_dialect.as_deref()
    }

    /// The op that has a C++ class, named as the definition of the op `from` names it.
    pub fn op_of_class<'a>(&'a self, from: &ods::Op, class: &str) -> Option<&'a ods::Op> {
        let class = class.trim().trim_start_matches(':');
        let (namespace, name) = class.rsplit_once("::").unwrap_or(("", class));
        let search = |dialect: &str| {
            let ops = self.dialect(dialect)?.model.ops.iter();
            let mut named = ops.filter(|op| op.cpp_class == name);
            named.find(|op| match namespace {
                "" => op.cpp_namespace == from.cpp_namespace || dialect == "builtin",
                _ => names_class(class, &op.qualified_cpp_class()),
            })
        };
        let guess = namespace.rsplit(':').next().unwrap_or_default().to_lowercase();
        let found = search(&from.dialect.name).or_else(|| search("builtin"));
        found.or_else(|| search(Some(&guess).filter(|guess| !guess.is_empty())?)).map(|op| &**op)
    }

    /// The terminator that the custom form of `op` may leave out of its regions.
    pub fn implicit_terminator(&self, op: &ods::Op) -> Option<&ods::Op> {
        self.op_of_class(op, op.find_trait("SingleBlockImplicitTerminator")?.parameters.first()?)
    }

    pub(crate) fn release(&self) -> Option<u32> {
        self.dialects.as_ref()?.release()
    }

    pub(crate) fn dialect_names(&self) -> Vec<String> {
        self.dialects.as_ref().map(|dialects| dialects.names()).unwrap_or_default()
    }

    pub(crate) fn op(&self, name: &str) -> Option<&OpInfo> {
        let describe = || {
            let info = OpInfo::new(self, name)?;
            Some(self.infos.push_with(|position| OpInfo { position: position as u32, ..info }))
        };
        self.infos.get((*self.ops.get(name, describe))?)
    }

    /// As [`Context::op`], but without hashing the name of an op that this context has read.
    #[inline]
    pub(crate) fn info(&self, op: &Op) -> Option<&OpInfo> {
        match self.infos.get(op.info as usize) {
            Some(info) if Arc::ptr_eq(&info.name, &op.name) => Some(info),
            _ => self.op(&op.name),
        }
    }

    /// The definition of a dialect's type or attribute, by its [`DialectValue::name`].
    ///
    /// [`DialectValue::name`]: crate::DialectValue::name
    pub fn value_definition(&self, name: &str, is_type: bool) -> Option<&Arc<TypeOrAttr>> {
        let prefix = name.split('.').next()?;
        let model = &self.dialect(prefix)?.model;
        let Some(class) = name[prefix.len()..].strip_prefix(".::") else {
            return if is_type { model.find_type(name) } else { model.find_attribute(name) };
        };
        let definitions = if is_type { &model.types } else { &model.attributes };
        definitions.iter().find(|it| it.cpp_class == class && it.dialect.name == prefix)
    }

    /// The native code for a type or attribute, unless it stands down.
    pub(crate) fn native_value(&self, name: &str, is_type: bool) -> Option<&'static NativeValue> {
        let sigil = if is_type { '!' } else { '#' };
        let find = |name: &str| self.natives.values.get(format!("{sigil}{name}").as_str());
        let any_other = || {
            let undefined = self.value_definition(name, is_type).is_none();
            find(&format!("{}.*", name.split('.').next()?)).filter(|_| undefined)
        };
        let native = find(name).or_else(any_other)?;
        let fits = self.value_definition(name, is_type).is_none_or(|definition| {
            let has = |wanted| definition.parameters.iter().any(|it| it.name == wanted);
            native.parameters.split_whitespace().all(has)
        });
        fits.then_some(native)
    }

    pub(crate) fn directive(
        &self,
        dialect: &str,
        name: &str,
        shape: &str,
    ) -> Option<&'static NativeDirective> {
        let fitting = self.natives.directives.get(name)?.iter().filter(|directive| {
            (directive.shape == shape || directive.shape == "*")
                && (directive.dialects.is_empty() || directive.dialects.contains(&dialect))
        });
        let tested = |releases| self.dialect(dialect).is_some_and(|found| found.tested(releases));
        fitting.min_by_key(|directive| (directive.dialects.is_empty(), !tested(directive.releases)))
    }

    pub(crate) fn value_format(&self, definition: &TypeOrAttr) -> Option<&[Element]> {
        let text = definition.assembly_format.as_ref()?.as_str();
        self.formats.get(text, || ods::format::parse(text).ok()).as_deref()
    }

    pub(crate) fn snippet(&self, code: &str) -> &Expr {
        self.snippets.get(code, || syntax::parse(code))
    }

    pub(crate) fn predicate(&self, predicate: &Arc<Predicate>) -> &Expr {
        let compile = || (predicate.clone(), syntax::parse(&predicate.to_cpp()));
        &self.predicates.get(&Arc::as_ptr(predicate).addr(), compile).1
    }
}

/// Whether the C++ name `written`, which may leave out leading namespaces, can mean `class`.
pub(crate) fn names_class(written: &str, class: &str) -> bool {
    let (written, class) = (bare_class(written), bare_class(class));
    class.strip_suffix(written).is_some_and(|rest| rest.is_empty() || rest.ends_with("::"))
}

/// A C++ name without the `::mlir::` that authors may or may not write.
pub(crate) fn bare_class(name: &str) -> &str {
    let name = name.trim().trim_start_matches(':');
    name.strip_prefix("mlir::").unwrap_or(name)
}

impl FoundDialect {
    pub(crate) fn tested(&self, releases: Releases) -> bool {
        self.bundled || self.release.is_some_and(|release| releases.contains(release))
    }
}

/// What native code refuses is only certain on a release that it was tested against.
pub(crate) fn guard(error: Error, tested: bool) -> Error {
    match tested {
        true => error,
        false => error.doubted("opbook's own code says so, and is untested on this LLVM release"),
    }
}
