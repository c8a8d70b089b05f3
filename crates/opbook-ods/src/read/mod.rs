//! From records to the model. TableGen's class and field names appear in this module alone.

mod constraint;
mod documented;
mod inference;
mod op;
mod traits;
mod type_or_attr;

use std::any::{Any, TypeId};
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, PoisonError};

use opbook_source::{Diagnostic, Span, Text, with_stack};
use opbook_tablegen::{Record, Records, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Classes, DefinitionKind, Model, Origin};

/// Reads roots into models. Roots that include one file share what is built from it, so keep one
/// reader for all roots that have the same [`Sources`](opbook_source::Sources) and macros.
#[derive(Default)]
pub struct Reader {
    built: Mutex<FxHashMap<Key, Part>>,
}

/// A named record wherever it is included: its place, a hash of its name, and what it is read as.
type Key = (Span, u64, TypeId);
type Part = Arc<dyn Any + Send + Sync>;
type Def<'a> = &'a Record<'a>;

/// Parts that refer to parts are not followed further than this, so that all may recurse on them.
const DEEPEST: usize = 500;

impl Reader {
    /// The definitions among `records`, and what makes no sense as ODS.
    pub fn read(&self, records: &Records<'_>) -> (Model, Vec<Diagnostic>) {
        // What is built from a failed evaluation must not reach other roots.
        let private = Reader::default();
        let shared = if records.has_errors() { &private } else { self };
        let definitions: Vec<_> =
            records.all().iter().filter_map(|&record| Some((kind_of(record)?, record))).collect();
        let mut root = Root::new(shared, records, &definitions);
        let mut model = Model::default();
        for (kind, record) in definitions {
            match kind {
                DefinitionKind::Dialect => model.dialects.extend(root.dialect(record)),
                DefinitionKind::Op => model.ops.extend(root.op(record)),
                DefinitionKind::Type => model.types.extend(root.type_or_attr(record)),
                DefinitionKind::Attribute => model.attributes.extend(root.type_or_attr(record)),
                DefinitionKind::Enum => model.enums.extend(root.enumeration(record)),
                DefinitionKind::Interface if root.original(record).id() != record.id() => {}
                DefinitionKind::Interface => model.interfaces.extend(root.interface(record)),
                DefinitionKind::Pass => model.passes.extend(root.pass(record)),
            }
        }
        (model, if records.has_errors() { Vec::new() } else { root.diagnostics })
    }
}

impl Model {
    /// The definitions of one root. For several roots, a [`Reader`] is quicker.
    pub fn read(records: &Records<'_>) -> Model {
        Reader::default().read(records).0
    }
}

/// Other TableGen programs use these class names too, so a telltale field must be there as well.
fn kind_of(record: Def<'_>) -> Option<DefinitionKind> {
    let (kind, telltale) = record.classes().find_map(|class| match class {
        "Dialect" => Some((DefinitionKind::Dialect, "cppNamespace")),
        "Op" => Some((DefinitionKind::Op, "opDialect")),
        "TypeDef" => Some((DefinitionKind::Type, "parameters")),
        "AttrDef" => Some((DefinitionKind::Attribute, "parameters")),
        "EnumInfo" | "EnumAttrInfo" => Some((DefinitionKind::Enum, "enumerants")),
        "Interface" => Some((DefinitionKind::Interface, "methods")),
        "PassBase" => Some((DefinitionKind::Pass, "argument")),
        _ => None,
    })?;
    let is_copy = kind == DefinitionKind::Interface && record.is_a("DeclareInterfaceMethods");
    (!is_copy && record.get(telltale).is_some()).then_some(kind)
}

/// The state of reading one root.
struct Root<'r, 'a> {
    shared: &'r Reader,
    records: &'r Records<'a>,
    /// By record. `None` while it is being built, which breaks cycles.
    built: FxHashMap<(u32, TypeId), Option<Part>>,
    classes: FxHashMap<u64, Classes>,
    /// By C++ namespace and name.
    interfaces: FxHashMap<(&'a str, &'a str), Def<'a>>,
    /// By C++ name without its namespace.
    enums: FxHashMap<&'a str, Vec<Def<'a>>>,
    /// The attribute that stands for an enum without a name.
    owners: FxHashMap<u32, Def<'a>>,
    depth: usize,
    diagnostics: Vec<Diagnostic>,
}

impl<'r, 'a> Root<'r, 'a> {
    fn new(
        shared: &'r Reader,
        records: &'r Records<'a>,
        definitions: &[(DefinitionKind, Def<'a>)],
    ) -> Root<'r, 'a> {
        let mut root = Root {
            shared,
            records,
            built: FxHashMap::default(),
            classes: FxHashMap::default(),
            interfaces: FxHashMap::default(),
            enums: FxHashMap::default(),
            owners: FxHashMap::default(),
            depth: 0,
            diagnostics: Vec::new(),
        };
        for &(kind, record) in definitions {
            match kind {
                DefinitionKind::Interface => {
                    root.interfaces.entry(documented::interface_name(record)).or_insert(record);
                }
                DefinitionKind::Enum => {
                    root.enums.entry(string(record, "className")).or_default().push(record);
                }
                DefinitionKind::Attribute if !record.is_anonymous() => {
                    if let Some(inner) = record.record("enum").filter(|it| it.is_anonymous()) {
                        root.owners.entry(inner.id()).or_insert(record);
                    }
                }
                _ => {}
            }
        }
        root
    }

    /// `record` as a `T`, built once for this root, and once for all roots if it has a name.
    fn part<T: Any + Send + Sync>(
        &mut self,
        record: Def<'a>,
        build: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<Arc<T>> {
        self.part_in_context(record, false, build)
    }

    /// For a part that also depends on one fact about the root.
    fn part_in_context<T: Any + Send + Sync>(
        &mut self,
        record: Def<'a>,
        context: bool,
        build: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<Arc<T>> {
        let local = (record.id(), TypeId::of::<T>());
        if let Some(known) = self.built.get(&local) {
            return known.clone()?.downcast().ok();
        }
        let named =
            if record.is_anonymous() { self.owners.get(&record.id()) } else { Some(&record) };
        let key = named.map(|named| {
            let name = FxBuildHasher.hash_one((named.name(), record.is_anonymous(), context));
            (place(named), name, local.1)
        });
        let reader = self.shared;
        let shared = || reader.built.lock().unwrap_or_else(PoisonError::into_inner);
        let mut part = key.and_then(|key| shared().get(&key).cloned());
        if part.is_none() && self.depth < DEEPEST {
            self.built.insert(local, None);
            self.depth += 1;
            part = with_stack(|| build(self)).map(|built| Arc::new(built) as Part);
            self.depth -= 1;
            if let Some((key, built)) = key.zip(part.as_mut()) {
                *built = shared().entry(key).or_insert_with(|| built.clone()).clone();
            }
        }
        self.built.insert(local, part.clone());
        part?.downcast().ok()
    }

    /// The origin of a definition.
    fn origin(&self, record: Def<'a>) -> Origin {
        let span = place(self.owners.get(&record.id()).unwrap_or(&record));
        Origin { span: Some(span), ..origin_if_named(record) }
    }

    fn classes(&mut self, record: Def<'a>) -> Classes {
        // A class's name is one string in memory, so its address identifies it.
        let key = (record.direct_classes())
            .fold(0, |key, class| FxBuildHasher.hash_one((key, class.as_ptr() as usize)));
        let build = || Classes(record.classes().map(Box::from).collect());
        self.classes.entry(key).or_insert_with(build).clone()
    }

    fn complain(&mut self, span: Span, message: String) {
        self.diagnostics.push(Diagnostic::error("ods", span, message));
    }
}

/// An anonymous record's number and place depend on the root, so the model leaves them out.
fn origin_if_named(record: Def<'_>) -> Origin {
    if record.is_anonymous() {
        Origin { anonymous: true, ..Origin::default() }
    } else {
        Origin { name: record.name().into(), anonymous: false, span: Some(place(record)) }
    }
}

fn place(record: Def<'_>) -> Span {
    record.made_by().last().copied().unwrap_or(record.span())
}

fn string<'a>(record: Def<'a>, field: &str) -> &'a str {
    record.str(field).unwrap_or_default()
}

/// C++, unless the field is missing, unset or blank.
fn code(record: Def<'_>, field: &str) -> Option<String> {
    Some(record.str(field)?.trim()).filter(|code| !code.is_empty()).map(str::to_owned)
}

fn text(record: Def<'_>, field: &str) -> Text {
    record.text(field).unwrap_or_else(|| Text::at(record.span()))
}

fn flag(record: Def<'_>, field: &str) -> bool {
    record.bit(field).unwrap_or(false)
}

fn strings(record: Def<'_>, field: &str) -> Vec<String> {
    record.list(field).iter().filter_map(|item| Some(item.as_str()?.as_str().to_owned())).collect()
}

fn defs<'a>(record: Def<'a>, field: &str) -> impl Iterator<Item = Def<'a>> + use<'a> {
    record.list(field).iter().copied().filter_map(Value::as_record)
}

/// The arguments of a dag: each one's value, its name or nothing, and the place of the name.
fn arguments<'a>(
    record: Def<'a>,
    field: &str,
) -> impl Iterator<Item = (Value<'a>, &'a str, Option<Span>)> + use<'a> {
    let arguments = record.dag(field).map_or(&[][..], |dag| dag.args);
    arguments.iter().map(|argument| {
        let name = argument.name.map_or("", |name| name.as_str());
        (argument.value, name, argument.name.and_then(|name| name.span()))
    })
}

/// Where a string field was written, or else its record.
fn span_of(record: Def<'_>, field: &str) -> Option<Span> {
    let written = record.get(field).and_then(Value::as_str).and_then(|string| string.span());
    written.or(Some(record.span()))
}
