//! The dialects in use, loaded on demand, with what has been derived from them.

use std::sync::{Arc, LazyLock, OnceLock};

use opbook_ods::format::Element;
use opbook_ods::{self as ods, Model, Predicate, TypeOrAttr};
use opbook_source::{Cache, Limits};

use crate::cpp::syntax::{self, Expr};
use crate::native::{NativeDirective, NativeOp, NativeValue, Releases};
use crate::op_ref::{OPERAND_SEGMENTS, RESULT_SEGMENTS};
use crate::suggest::Mnemonics;
use crate::{
    Attribute, Error, InferTypes, Interpreter, Natives, OpRef, ParseOp, PrintOp, VerifyOp, builtin,
};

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
    ops: Cache<String, Option<OpInfo>>,
    /// Formats of types and attributes, by their text.
    formats: Cache<String, Option<Vec<Element>>>,
    snippets: Cache<String, Expr>,
    /// By dialect.
    pub(crate) mnemonics: Cache<String, Mnemonics>,
    /// By address. Holding the predicate keeps its address from being used again.
    predicates: Cache<usize, (Arc<Predicate>, Expr)>,
}

/// Everything known about one op name.
pub(crate) struct OpInfo {
    /// Absent for an op that only C++ defines.
    pub(crate) definition: Option<Arc<ods::Op>>,
    pub(crate) dialect: FoundDialect,
    pub(crate) parse: Option<Hook<ParseOp>>,
    pub(crate) later_syntax: Option<crate::TryParseOp>,
    pub(crate) print: Option<PrintOp>,
    pub(crate) verify: Option<Hook<VerifyOp>>,
    pub(crate) infer: Option<Hook<InferTypes>>,
    pub(crate) result_name: Option<fn(OpRef<'_>) -> Option<String>>,
    pub(crate) default_dialect: Option<String>,
    /// Whether there is native code for the name, but for another definition.
    pub(crate) stood_down: bool,
    /// Those of the native code that fits the definition.
    pub(crate) signatures: Vec<&'static str>,
    format: OnceLock<Option<Vec<Element>>>,
    defaults: OnceLock<Vec<(String, Attribute)>>,
}

/// A piece of native code, and how far its refusals can be believed.
#[derive(Clone, Copy)]
pub(crate) struct Hook<F> {
    pub(crate) run: F,
    pub(crate) tested: bool,
    pub(crate) handles_opaque: bool,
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
        self.ops.get(name, || self.describe(name)).as_ref()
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

    fn describe(&self, name: &str) -> Option<OpInfo> {
        let prefix = name.split_once('.')?.0;
        let dialect = self.dialect(prefix)?.clone();
        let later = self.natives.later_syntaxes.iter().find(|it| dialect.bundled && it.0 == prefix);
        let definition = dialect.model.op(name).cloned();
        let candidates = self.natives.ops.get(name).map_or(builtin::native(name), Vec::as_slice);
        let mut natives: Vec<&NativeOp> =
            candidates.iter().filter(|native| native.fits(definition.as_deref())).collect();
        natives.sort_by_key(|native| !dialect.tested(native.releases));
        if definition.is_none() && natives.is_empty() {
            return None;
        }
        fn hook<F>(
            natives: &[&NativeOp],
            dialect: &FoundDialect,
            pick: fn(&NativeOp) -> Option<F>,
        ) -> Option<Hook<F>> {
            natives.iter().find_map(|native| {
                let tested = dialect.tested(native.releases);
                Some(Hook { run: pick(native)?, tested, handles_opaque: native.handles_opaque })
            })
        }
        let declared = definition.as_ref().and_then(|op| {
            // C++ that we cannot see nearly always names the op's own dialect.
            let own = op.declares_default_dialect.then(|| op.dialect.name.clone());
            op.default_dialect.clone().or(own)
        });
        let native_default = natives.iter().find_map(|native| native.default_dialect);
        Some(OpInfo {
            parse: hook(&natives, &dialect, |native| native.parse),
            later_syntax: later.map(|it| it.1),
            print: natives.iter().find_map(|native| native.print),
            verify: hook(&natives, &dialect, |native| native.verify),
            infer: hook(&natives, &dialect, |native| native.infer),
            result_name: natives.iter().find_map(|native| native.result_name),
            default_dialect: native_default.map(str::to_owned).or(declared),
            signatures: natives.iter().map(|native| native.signature).collect(),
            stood_down: natives.is_empty() && !candidates.is_empty(),
            format: OnceLock::new(),
            defaults: OnceLock::new(),
            definition,
            dialect,
        })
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

impl OpInfo {
    /// The `assemblyFormat`, if there is one and it can be read.
    pub(crate) fn format(&self) -> Option<&[Element]> {
        let text = self.definition.as_ref()?.assembly_format.as_ref()?;
        self.format.get_or_init(|| ods::format::parse(text.as_str()).ok()).as_deref()
    }

    pub(crate) fn defaults(&self, context: &Context) -> &[(String, Attribute)] {
        if self.defaults.get().is_none() {
            // Not within the cell: working them out may load a dialect, and so wait for a thread.
            let defaults = self.definition.as_ref().map(|op| crate::format::defaults(context, op));
            self.defaults.get_or_init(|| defaults.unwrap_or_default());
        }
        self.defaults.get().map_or(&[], Vec::as_slice)
    }

    /// Whether ODS declares the attribute, as opposed to a user's attaching it.
    pub(crate) fn is_inherent(&self, name: &str) -> bool {
        self.definition.as_ref().is_some_and(|op| {
            op.attributes.iter().chain(&op.properties).any(|slot| slot.name == name)
                || [OPERAND_SEGMENTS, RESULT_SEGMENTS]
                    .iter()
                    .any(|sizes| sizes.attribute == name && op.has_trait(sizes.trait_name))
        })
    }
}
