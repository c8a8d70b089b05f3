//! An op's lines of traits, interfaces and effects.

use std::collections::BTreeSet;

use opbook_tablegen::{Record, Records};
use rustc_hash::FxHashMap;

use super::text::push;
use super::{members, string};

type Slot<'a> = (&'a str, &'a Record<'a>);

/// Words traits, and remembers each by its record: most ops of a dialect share theirs.
pub(super) struct Traits {
    knows_inference: bool,
    entries: FxHashMap<u32, Entry>,
}

#[derive(Default)]
struct Entry {
    /// What stands on the lines of traits, of interfaces and of effects.
    lines: [Option<String>; 3],
}

const INFERENCE: &str = "InferTypeOpInterface";

impl Traits {
    pub(super) fn new(records: &Records<'_>) -> Traits {
        Traits { knows_inference: records.get(INFERENCE).is_some(), entries: FxHashMap::default() }
    }

    pub(super) fn write<'a>(
        &mut self,
        out: &mut String,
        op: &Record<'a>,
        arguments: &[Slot<'a>],
        results: &[Slot<'a>],
    ) {
        let traits = flattened(op);
        for it in &traits {
            self.entries.entry(it.id()).or_insert_with(|| Entry::new(it));
        }
        let inferred = self.knows_inference && infers_results(&traits, arguments, results);
        for (line, title) in ["Traits", "Interfaces", "Effects"].into_iter().enumerate() {
            let names =
                traits.iter().filter_map(|it| self.entries[&it.id()].lines[line].as_deref());
            let implied = (inferred && title == "Interfaces").then_some("`InferTypeOpInterface`");
            let names = Vec::from_iter(BTreeSet::from_iter(names.chain(implied)));
            if !names.is_empty() {
                push(out, ["\n", title, ": ", &names.join(", "), "\n"]);
            }
        }
    }
}

impl Entry {
    fn new(record: &Record<'_>) -> Entry {
        if record.is_a("PredTrait") {
            return Entry::default();
        }
        let cpp_name = string(record, "trait");
        let cpp_name = cpp_name.strip_suffix("::Trait").unwrap_or(cpp_name);
        let cpp_name = cpp_name.strip_suffix("::Impl").unwrap_or(cpp_name);
        let name = if record.name().starts_with("anonymous_") { cpp_name } else { record.name() };
        let lines = if record.is_a("SideEffectsTraitBase") {
            let effects: Vec<_> = members(record, "effects")
                .map(|it| format!("{} on {}", short(string(it, "effect")), string(it, "resource")))
                .collect();
            let effects =
                format!("`{}{{{}}}`", short(string(record, "baseEffectName")), effects.join(", "));
            [None, Some(format!("`{name} ({cpp_name})`")), Some(effects)]
        } else if record.is_a("InterfaceTrait") {
            [None, Some(format!("`{name}`")), None]
        } else {
            [Some(format!("`{name}`")), None, None]
        };
        Entry { lines }
    }
}

fn short(cpp_name: &str) -> &str {
    let cpp_name = cpp_name.strip_prefix("::").unwrap_or(cpp_name);
    cpp_name.strip_prefix("mlir::").unwrap_or(cpp_name)
}

/// The op's traits without the lists around them, and with the bases of its interfaces.
fn flattened<'a>(op: &Record<'a>) -> Vec<&'a Record<'a>> {
    let mut seen = rustc_hash::FxHashSet::default();
    let (mut found, mut pending): (Vec<_>, Vec<_>) = (Vec::new(), members(op, "traits").collect());
    while let Some(next) = pending.pop() {
        if !seen.insert(next.id()) {
            continue;
        }
        if next.is_a("TraitList") || next.is_a("OpTraitList") {
            pending.extend(members(next, "traits"));
        } else {
            pending.extend(members(next, "baseInterfaces"));
            found.push(next);
        }
    }
    found
}

/// Whether every result's type follows from the definition, in which case ODS adds the interface.
fn infers_results(traits: &[&Record<'_>], arguments: &[Slot<'_>], results: &[Slot<'_>]) -> bool {
    let varies = |(_, it): &Slot<'_>| it.is_a("Variadic") || it.is_a("Optional");
    if results.is_empty() || results.iter().any(varies) {
        return false;
    }
    if traits.iter().any(|it| it.str("trait") == Some("SameOperandsAndResultType")) {
        return arguments.iter().any(|slot| slot.1.is_a("TypeConstraint") && !varies(slot));
    }

    // An edge leads from a name to the result whose type it decides.
    let position = |name: &str| results.iter().position(|(own, _)| *own == name);
    let mut edges = Vec::new();
    for it in traits {
        if it.is_a("TypesMatchWith") {
            edges.extend(position(string(it, "rhs")).map(|to| (string(it, "lhs"), to)));
        } else if it.is_a("AllTypesMatch") {
            let names = it.list("values").iter().filter_map(|it| Some(it.as_str()?.as_str()));
            for to in names.clone().filter_map(position) {
                edges.extend(names.clone().map(|from| (from, to)));
            }
        }
    }
    let mut known: Vec<_> =
        results.iter().map(|(_, it)| !string(it, "builderCall").is_empty()).collect();
    while let Some(&(_, to)) =
        edges.iter().find(|&&(from, to)| !known[to] && position(from).is_none_or(|at| known[at]))
    {
        known[to] = true;
    }
    known.into_iter().all(|known| known)
}
