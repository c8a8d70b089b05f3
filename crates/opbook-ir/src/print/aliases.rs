//! The `#map`, `#set` and `#loc` names that stand for attributes in printed IR.

use rustc_hash::FxHashMap;

use crate::{AttrKind, Attribute, Type, TypeKind};

/// The attributes and types that get a name at the top of the output.
///
/// A first pass over the IR collects them; [`Aliases::assign`] names them for the second.
#[derive(Default)]
pub(crate) struct Aliases {
    entries: Vec<Entry>,
    positions: FxHashMap<Attribute, usize>,
    pub(super) assigned: bool,
}

struct Entry {
    /// A type is held as a type attribute.
    value: Attribute,
    prefix: &'static str,
    /// How many aliases deep the definition is. Definitions are printed shallowest first.
    depth: usize,
    name: String,
}

pub(super) fn attribute_prefix(attribute: &Attribute) -> Option<&'static str> {
    match attribute.kind() {
        AttrKind::AffineMap(_) => Some("#map"),
        AttrKind::IntegerSet(_) => Some("#set"),
        AttrKind::Location(_) => Some("#loc"),
        AttrKind::Distinct { referenced, .. } if *referenced.kind() != AttrKind::Unit => {
            Some("#distinct")
        }
        _ => None,
    }
}

pub(super) fn type_prefix(ty: &Type) -> Option<&'static str> {
    matches!(ty.kind(), TypeKind::Tuple(types) if types.len() > 16).then_some("!tuple")
}

impl Aliases {
    /// The name and depth of a value that has been collected.
    pub(super) fn get(&self, value: &Attribute) -> Option<(&str, usize)> {
        let entry = &self.entries[*self.positions.get(value)?];
        Some((&entry.name, entry.depth))
    }

    /// Collects a value, and returns its position for [`Self::set_depth`].
    pub(super) fn add(&mut self, value: &Attribute, prefix: &'static str) -> usize {
        self.positions.insert(value.clone(), self.entries.len());
        self.entries.push(Entry { value: value.clone(), prefix, depth: 0, name: String::new() });
        self.entries.len() - 1
    }

    pub(super) fn set_depth(&mut self, position: usize, depth: usize) {
        self.entries[position].depth = depth;
    }

    /// Names what was collected, and returns the definitions in the order to print them.
    pub(super) fn assign(&mut self) -> Vec<(String, Attribute)> {
        self.assigned = true;
        let mut order: Vec<&mut Entry> = self.entries.iter_mut().collect();
        order.sort_by_key(|entry| (entry.depth, entry.prefix));
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        let named = order.into_iter().map(|entry| {
            let count = counts.entry(entry.prefix).or_default();
            entry.name = match *count {
                0 => entry.prefix.to_owned(),
                count => format!("{}{count}", entry.prefix),
            };
            *count += 1;
            (entry.name.clone(), entry.value.clone())
        });
        named.collect()
    }
}
