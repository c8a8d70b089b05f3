//! A set of definitions, and ways to find one.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Definition, Dialect, Enum, Interface, Op, Pass, TypeOrAttr};

/// The definitions of one root file in source order, or those of several roots, each once.
///
/// The first look-up by name builds an index, so fill the lists before it.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub dialects: Vec<Arc<Dialect>>,
    pub ops: Vec<Arc<Op>>,
    pub types: Vec<Arc<TypeOrAttr>>,
    pub attributes: Vec<Arc<TypeOrAttr>>,
    pub enums: Vec<Arc<Enum>>,
    /// Without the copies that `DeclareOpInterfaceMethods` and its like make.
    pub interfaces: Vec<Arc<Interface>>,
    pub passes: Vec<Arc<Pass>>,
    index: OnceLock<Index>,
}

/// Positions in the lists. Where two definitions share a name, the first has it.
#[derive(Clone, Debug, Default)]
struct Index {
    ops: FxHashMap<String, usize>,
    types: FxHashMap<String, usize>,
    attributes: FxHashMap<String, usize>,
}

impl Model {
    /// Dialects, ops, types, attributes, enums, interfaces and passes, in that order.
    pub fn definitions(&self) -> impl Iterator<Item = Definition<'_>> {
        (self.dialects.iter().map(Definition::Dialect))
            .chain(self.ops.iter().map(Definition::Op))
            .chain(self.types.iter().map(Definition::Type))
            .chain(self.attributes.iter().map(Definition::Attribute))
            .chain(self.enums.iter().map(Definition::Enum))
            .chain(self.interfaces.iter().map(Definition::Interface))
            .chain(self.passes.iter().map(Definition::Pass))
    }

    /// The definitions of all `models` in order. One that several roots include comes once.
    pub fn merge<'m>(models: impl IntoIterator<Item = &'m Model>) -> Model {
        let mut seen = FxHashSet::default();
        // Most repeats are one object, which an address shows sooner than names do.
        let mut addresses = FxHashSet::default();
        let mut merged = Model::default();
        for definition in models.into_iter().flat_map(Model::definitions) {
            if addresses.insert(std::ptr::from_ref(definition.origin()))
                && seen.insert((definition.kind(), definition.origin(), definition.name()))
            {
                merged.push(definition);
            }
        }
        merged
    }

    /// The definitions that `keep` accepts.
    pub fn filter<'m>(&'m self, mut keep: impl FnMut(Definition<'m>) -> bool) -> Model {
        let mut kept = Model::default();
        self.definitions().filter(|&it| keep(it)).for_each(|it| kept.push(it));
        kept
    }

    fn push(&mut self, definition: Definition<'_>) {
        match definition {
            Definition::Dialect(it) => self.dialects.push(it.clone()),
            Definition::Op(it) => self.ops.push(it.clone()),
            Definition::Type(it) => self.types.push(it.clone()),
            Definition::Attribute(it) => self.attributes.push(it.clone()),
            Definition::Enum(it) => self.enums.push(it.clone()),
            Definition::Interface(it) => self.interfaces.push(it.clone()),
            Definition::Pass(it) => self.passes.push(it.clone()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.definitions().next().is_none()
    }

    pub fn dialect(&self, name: &str) -> Option<&Arc<Dialect>> {
        self.dialects.iter().find(|dialect| dialect.name == name)
    }

    /// By its full name: `tosa.pad`.
    pub fn op(&self, name: &str) -> Option<&Arc<Op>> {
        Some(&self.ops[*self.index().ops.get(name)?])
    }

    /// By its name, with or without the `!`: `tosa.shape`.
    pub fn find_type(&self, name: &str) -> Option<&Arc<TypeOrAttr>> {
        Some(&self.types[*self.index().types.get(name.trim_start_matches('!'))?])
    }

    /// By its name, with or without the `#`.
    pub fn find_attribute(&self, name: &str) -> Option<&Arc<TypeOrAttr>> {
        Some(&self.attributes[*self.index().attributes.get(name.trim_start_matches('#'))?])
    }

    /// The dialect on whose page a definition belongs, if any.
    ///
    /// An enum or interface belongs to the dialect with its C++ namespace; failing that, an enum
    /// belongs to the dialect of an attribute that wraps it. Passes belong to none.
    pub fn home<'m>(&'m self, definition: Definition<'m>) -> Option<&'m Arc<Dialect>> {
        let owner = |namespace: &str| {
            let namespace = bare_namespace(namespace);
            let owns =
                |dialect: &&Arc<Dialect>| bare_namespace(&dialect.cpp_namespace) == namespace;
            self.dialects.iter().find(owns).filter(|_| !namespace.is_empty())
        };
        match definition {
            Definition::Enum(it) => owner(&it.cpp_namespace).or_else(|| {
                let wraps = |attribute: &&Arc<TypeOrAttr>| {
                    attribute.enumeration.as_ref().is_some_and(|own| own.origin == it.origin)
                };
                Some(&self.attributes.iter().find(wraps)?.dialect)
            }),
            Definition::Interface(it) => owner(&it.cpp_namespace),
            _ => definition.dialect(),
        }
    }

    fn index(&self) -> &Index {
        fn positions<'n>(names: impl Iterator<Item = &'n String>) -> FxHashMap<String, usize> {
            let mut positions = FxHashMap::default();
            for (position, name) in names.enumerate() {
                positions.entry(name.trim_start_matches(['!', '#']).to_owned()).or_insert(position);
            }
            positions
        }
        self.index.get_or_init(|| Index {
            ops: positions(self.ops.iter().map(|op| &op.name)),
            types: positions(self.types.iter().map(|it| &it.name)),
            attributes: positions(self.attributes.iter().map(|it| &it.name)),
        })
    }
}

/// Authors write `::mlir::tosa`, `mlir::tosa` and `tosa` for one namespace. `mlir` itself is nobody's.
fn bare_namespace(namespace: &str) -> &str {
    let namespace = namespace.trim_start_matches("::");
    namespace.strip_prefix("mlir::").unwrap_or(if namespace == "mlir" { "" } else { namespace })
}
