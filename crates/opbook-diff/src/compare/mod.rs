//! Compares two summaries. Wording, the order of definitions and TableGen's structure do not count.

mod constraints;
mod cpp;
mod members;
mod pairing;
mod slots;
mod syntax;
mod traits;

use opbook_ods::DefinitionKind;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::constraints::Constraints;
use self::pairing::{Pairing, Side};
use self::slots::Place;
use crate::summary::{Enum, Item, Op, Summary, TypeOrAttribute};
use crate::{Change, ChangeKind, Detail, Impact, Part};

/// New names by old ones.
type Renames<'s> = FxHashMap<&'s str, &'s str>;

/// What the comparison of one definition needs to know of the whole.
struct Comparison<'s> {
    old: &'s Summary,
    new: &'s Summary,
    /// C++ classes.
    classes: Renames<'s>,
    constraints: Constraints,
}

/// The changes from `old` to `new`, by dialect, kind and name.
pub fn compare(old: &Summary, new: &Summary) -> Vec<Change> {
    let moved = renamed_dialects(old, new);
    let dialects = pair_items(&moved, &old.dialects, &new.dialects, |_| String::new());
    let ops =
        pair_items(&moved, &old.ops, &new.ops, |op| names(op_slots(op).map(|it| &it.slot.name)));
    let parameters = |it: &TypeOrAttribute| names(it.parameters.iter().map(|it| &it.name));
    let types = pair_items(&moved, &old.types, &new.types, parameters);
    let attributes = pair_items(&moved, &old.attributes, &new.attributes, parameters);
    let cases = |it: &Enum| names(it.cases.iter().map(|it| &it.name));
    let enums = pair_items(&moved, &old.enums, &new.enums, cases)
        .by_unique(|_, it| Some(format!("{:?} {}", it.dialect, cases(&it.body))));
    let interfaces = pair_items(&moved, &old.interfaces, &new.interfaces, |it| {
        names(it.methods.iter().map(|it| &it.name))
    });
    let passes = pair_items(&moved, &old.passes, &new.passes, |it| {
        names(it.options.iter().map(|it| &it.name))
    });

    let classes = renamed_classes(&ops)
        .chain(renamed_classes(&types))
        .chain(renamed_classes(&attributes))
        .chain(renamed_classes(&enums))
        .chain(renamed_classes(&interfaces));
    let cx =
        Comparison { old, new, classes: classes.collect(), constraints: Constraints::default() };

    let mut changes = Vec::new();
    changes.extend(list(DefinitionKind::Dialect, dialects, |old, new| {
        let [old, new] =
            [old, new].map(|it| Place::all(Part::Attribute, &it.discardable_attributes));
        cx.slots(old.collect(), new.collect(), false).0
    }));
    changes.extend(list(DefinitionKind::Op, ops, |old, new| cx.op(old, new)));
    changes.extend(list(DefinitionKind::Type, types, |old, new| cx.type_or_attribute(old, new)));
    changes.extend(list(DefinitionKind::Attribute, attributes, |old, new| {
        cx.type_or_attribute(old, new)
    }));
    changes.extend(list(DefinitionKind::Enum, enums, members::enumeration));
    changes.extend(list(DefinitionKind::Interface, interfaces, |old, new| cx.interface(old, new)));
    changes.extend(list(DefinitionKind::Pass, passes, |old, new| cx.pass(old, new)));
    changes.sort_by_cached_key(|it| {
        (it.dialect.is_none(), it.dialect.clone(), it.kind, it.item.clone(), it.change)
    });
    changes
}

/// Each dialect that is gone, with a new one that has most of its ops and few others.
fn renamed_dialects<'s>(old: &'s Summary, new: &'s Summary) -> Renames<'s> {
    let ops_of_own_dialects = |own: &'s Summary, other: &'s Summary| {
        let shared: FxHashSet<&str> = other.dialects.iter().map(|it| &*it.name).collect();
        let mut ops: FxHashMap<&str, FxHashSet<&str>> = FxHashMap::default();
        for op in &own.ops {
            let Some(dialect) = op.dialect.as_deref().filter(|it| !shared.contains(it)) else {
                continue;
            };
            ops.entry(dialect)
                .or_default()
                .insert(op.name.strip_prefix(dialect).unwrap_or(&op.name));
        }
        ops
    };
    let (gone, come) = (ops_of_own_dialects(old, new), ops_of_own_dialects(new, old));
    let successor = |(&name, before): (&&'s str, &FxHashSet<&str>)| {
        let is_alike = |after: &FxHashSet<&str>| {
            2 * before.intersection(after).count() > before.len().max(after.len())
        };
        let alike = come.iter().filter(|(_, after)| is_alike(after));
        Some((name, *alike.map(|(name, _)| name).min()?))
    };
    gone.iter().filter_map(successor).collect()
}

/// Matches definitions by name, and the rest by what shows that one was renamed. `signature` names
/// the parts of a definition.
fn pair_items<'s, Body: Default>(
    dialects: &Renames<'_>,
    old: &'s [Item<Body>],
    new: &'s [Item<Body>],
    signature: impl Fn(&Body) -> String,
) -> Pairing<&'s Item<Body>> {
    /// A shorter text may be that of two different things by chance.
    const TELLING_LENGTH: usize = 60;
    let mnemonic =
        |item: &'s Item<Body>| item.name.split_once('.').map_or(&*item.name, |(_, rest)| rest);
    let letters = |name: &str| name.to_ascii_lowercase().replace(['_', '-', '.', ' ', '\n'], "");
    let text_and_signature = |text: &str, item: &'s Item<Body>| {
        let text = letters(&text.replace(mnemonic(item), ""));
        (!text.is_empty()).then(|| format!("{text}\n{}", signature(&item.body)))
    };
    Pairing::of(old, new)
        .by(|_, it| Some(format!("{} {}", it.name, it.cpp_namespace)))
        .by(|_, it| Some(it.name.clone()))
        .by_unique(|side, it| {
            match it.dialect.as_deref().and_then(|old| dialects.get_key_value(old)) {
                Some((old, new)) if side == Side::Old => {
                    Some(letters(&it.name.replacen(old, new, 1)))
                }
                _ => Some(letters(&it.name)),
            }
        })
        .by_unique(|_, it| Some(format!("{} {:?}", it.record.as_ref()?, it.dialect)))
        .by_unique(|_, it| {
            (!it.cpp_class.is_empty()).then(|| format!("{} {}", it.cpp_class, it.cpp_namespace))
        })
        .by_unique(|_, it| text_and_signature(&it.description, it))
        .by_unique(|_, it| {
            (it.description.len() >= TELLING_LENGTH)
                .then(|| it.description.replace(mnemonic(it), ""))
        })
        .by_unique(|_, it| text_and_signature(&it.summary, it))
        // The definition moved to another dialect.
        .by_unique(|_, it| Some(format!("{} {}", it.record.as_ref()?, signature(&it.body))))
}

fn names<'s>(names: impl Iterator<Item = &'s String>) -> String {
    names.map(String::as_str).collect::<Vec<_>>().join(" ")
}

fn renamed_classes<'s, Body: Default>(
    pairing: &Pairing<&'s Item<Body>>,
) -> impl Iterator<Item = (&'s str, &'s str)> {
    let classes = pairing.pairs.iter().map(|(old, new)| (&*old.cpp_class, &*new.cpp_class));
    classes.filter(|(old, new)| old != new)
}

/// The changes to the definitions of one `kind`.
fn list<Body: Default + PartialEq + Sync>(
    kind: DefinitionKind,
    pairing: Pairing<&Item<Body>>,
    details: impl Fn(&Body, &Body) -> Vec<Detail> + Sync,
) -> Vec<Change> {
    let change = |item: &Item<Body>, change, was, mut details: Vec<Detail>| {
        details.sort_by_key(|it| std::cmp::Reverse(it.impact));
        // IR and pipelines never name an enum or an interface, or a type that has no mnemonic.
        let is_spelt = match kind {
            DefinitionKind::Enum | DefinitionKind::Interface => false,
            DefinitionKind::Type | DefinitionKind::Attribute => {
                item.name.starts_with(['!', '#'])
                    || item.dialect.as_deref() == Some("builtin") && change == ChangeKind::Removed
            }
            _ => true,
        };
        let loses_name = is_spelt && matches!(change, ChangeKind::Removed | ChangeKind::Renamed);
        let own = if loses_name { Impact::Breaks } else { Impact::None };
        let impact = details.iter().map(|it| it.impact).fold(own, Impact::max);
        let (item, dialect) = (item.name.clone(), item.dialect.clone());
        Change {
            item,
            kind,
            dialect,
            change,
            was,
            breaking: impact != Impact::None,
            impact,
            details,
            proof: None,
        }
    };
    let compare = |&(old, new): &(&Item<Body>, &Item<Body>)| {
        let details = if old.body == new.body { Vec::new() } else { details(&old.body, &new.body) };
        if old.name != new.name {
            Some(change(new, ChangeKind::Renamed, Some(old.name.clone()), details))
        } else if details.is_empty() {
            None
        } else {
            Some(change(new, ChangeKind::Changed, None, details))
        }
    };
    let mut changes: Vec<Change> = pairing.pairs.par_iter().filter_map(compare).collect();
    changes
        .extend(pairing.removed.iter().map(|it| change(it, ChangeKind::Removed, None, Vec::new())));
    changes.extend(pairing.added.iter().map(|it| change(it, ChangeKind::Added, None, Vec::new())));
    changes
}

fn op_slots(op: &Op) -> impl Iterator<Item = Place<'_>> {
    let lists = [
        (Part::Operand, &op.operands),
        (Part::Attribute, &op.attributes),
        (Part::Property, &op.properties),
        (Part::Result, &op.results),
        (Part::Region, &op.regions),
        (Part::Successor, &op.successors),
    ];
    lists.into_iter().flat_map(|(part, slots)| Place::all(part, slots))
}

impl Comparison<'_> {
    fn op(&self, old: &Op, new: &Op) -> Vec<Detail> {
        let (mut details, slots) =
            self.slots(op_slots(old).collect(), op_slots(new).collect(), false);
        details.extend(syntax::compare(&old.syntax, &new.syntax, &slots, true));
        details.extend(self.traits(&old.traits, &new.traits, &slots));
        details.extend(self.names(Part::Interface, &old.interfaces, &new.interfaces, &slots));
        details.extend(self.names(Part::Effect, &old.effects, &new.effects, &slots));
        details.extend(traits::verifier(old.has_cpp_verifier, new.has_cpp_verifier));
        details
    }

    fn type_or_attribute(&self, old: &TypeOrAttribute, new: &TypeOrAttribute) -> Vec<Detail> {
        // `struct(...)` spells out the names of its parameters.
        let is_named = old.syntax.assembly_format.as_ref().is_some_and(|it| it.contains("struct("));
        let [before, after] =
            [old, new].map(|it| Place::all(Part::Parameter, &it.parameters).collect());
        let (mut details, slots) = self.slots(before, after, is_named);
        details.extend(syntax::compare(&old.syntax, &new.syntax, &slots, false));
        details.extend(self.traits(&old.traits, &new.traits, &slots));
        details.extend(self.names(Part::Interface, &old.interfaces, &new.interfaces, &slots));
        details.extend(traits::verifier(old.has_cpp_verifier, new.has_cpp_verifier));
        details
    }

    /// The C++ that a slot or trait of one `side` has under `key`.
    fn predicate(&self, side: Side, key: Option<&String>) -> &str {
        let summary = if side == Side::Old { self.old } else { self.new };
        key.and_then(|key| summary.predicates.get(key)).map_or("true", String::as_str)
    }

    /// The tokens of some `cpp`, with the names that classes and `slots` have in the new summary.
    fn tokens<'t>(&'t self, side: Side, cpp: &'t str, slots: &'t Renames<'t>) -> Vec<&'t str> {
        let mut tokens = cpp::tokens(cpp);
        if side == Side::Old {
            for token in &mut tokens {
                *token = slots.get(*token).or(self.classes.get(*token)).copied().unwrap_or(*token);
            }
        }
        tokens
    }

    /// Whether two snippets of C++ differ in more than spacing, namespaces and renamed classes.
    fn differs(&self, old: &str, new: &str) -> bool {
        let none = Renames::default();
        cpp::tokens(old) != cpp::tokens(new)
            && self.tokens(Side::Old, old, &none) != cpp::tokens(new)
    }
}
