//! An op's lines of traits, interfaces and effects.

use opbook_tablegen::{Record, Records};
use rustc_hash::FxHashMap;

use super::text::push;
use super::{members, string};

type Slot<'a> = (&'a str, &'a Record<'a>);

/// Reads each trait once: most ops of a dialect share theirs.
pub(super) struct Traits<'a> {
    knows_inference: bool,
    entries: Vec<Entry<'a>>,
    /// By record.
    positions: FxHashMap<u32, usize>,
    /// How many ops have been written.
    ops: usize,
}

#[derive(Default)]
struct Entry<'a> {
    /// What stands on the lines of traits, of interfaces and of effects.
    lines: [Option<String>; 3],
    /// The members of a list, or the bases of an interface.
    implied: Vec<&'a Record<'a>>,
    is_same_type: bool,
    /// Pairs of names, of which the first decides the type of the second.
    relations: Vec<(&'a str, &'a str)>,
    /// The number of the last op that had it.
    last_op: usize,
}

impl<'a> Traits<'a> {
    pub(super) fn new(records: &Records<'_>) -> Traits<'a> {
        let knows_inference = records.get("InferTypeOpInterface").is_some();
        Traits { knows_inference, entries: Vec::new(), positions: FxHashMap::default(), ops: 0 }
    }

    pub(super) fn write(
        &mut self,
        out: &mut String,
        op: &Record<'a>,
        arguments: &[Slot<'a>],
        results: &[Slot<'a>],
    ) {
        let traits: Vec<_> = self.flattened(op).into_iter().map(|at| &self.entries[at]).collect();
        let inferred = self.knows_inference && infers_results(&traits, arguments, results);
        let mut names = Vec::new();
        for (line, title) in ["Traits", "Interfaces", "Effects"].into_iter().enumerate() {
            names.extend(traits.iter().filter_map(|it| it.lines[line].as_deref()));
            names.extend((inferred && title == "Interfaces").then_some("`InferTypeOpInterface`"));
            names.sort_unstable();
            names.dedup();
            if !names.is_empty() {
                push(out, ["\n", title, ": ", &names.join(", "), "\n"]);
            }
            names.clear();
        }
    }

    /// The entries of the op's traits and of all that those imply, each once.
    fn flattened(&mut self, op: &Record<'a>) -> Vec<usize> {
        self.ops += 1;
        let (mut found, mut pending) = (Vec::new(), Vec::from_iter(members(op, "traits")));
        while let Some(record) = pending.pop() {
            let at = *self.positions.entry(record.id()).or_insert_with(|| {
                self.entries.push(Entry::new(record));
                self.entries.len() - 1
            });
            let entry = &mut self.entries[at];
            if std::mem::replace(&mut entry.last_op, self.ops) != self.ops {
                pending.extend(&entry.implied);
                found.push(at);
            }
        }
        found
    }
}

impl<'a> Entry<'a> {
    fn new(record: &Record<'a>) -> Entry<'a> {
        if record.is_a("TraitList") || record.is_a("OpTraitList") {
            return Entry { implied: members(record, "traits").collect(), ..Entry::default() };
        }
        if record.is_a("PredTrait") {
            return Entry { relations: relations(record), ..Entry::default() };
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
        let implied = members(record, "baseInterfaces").collect();
        let is_same_type = cpp_name == "SameOperandsAndResultType";
        Entry { lines, implied, is_same_type, ..Entry::default() }
    }
}

fn short(cpp_name: &str) -> &str {
    let cpp_name = cpp_name.strip_prefix("::").unwrap_or(cpp_name);
    cpp_name.strip_prefix("mlir::").unwrap_or(cpp_name)
}

fn relations<'a>(predicate: &Record<'a>) -> Vec<(&'a str, &'a str)> {
    if predicate.is_a("TypesMatchWith") {
        return vec![(string(predicate, "lhs"), string(predicate, "rhs"))];
    }
    let values = if predicate.is_a("AllTypesMatch") { predicate.list("values") } else { &[] };
    let names = || values.iter().filter_map(|it| Some(it.as_str()?.as_str()));
    names().flat_map(|from| names().map(move |to| (from, to))).collect()
}

/// Whether every result's type follows from the definition, in which case ODS adds the interface.
fn infers_results(traits: &[&Entry<'_>], arguments: &[Slot<'_>], results: &[Slot<'_>]) -> bool {
    let varies = |(_, it): &Slot<'_>| it.is_a("Variadic") || it.is_a("Optional");
    if results.is_empty() || results.iter().any(varies) {
        return false;
    }
    if traits.iter().any(|it| it.is_same_type) {
        return arguments.iter().any(|slot| slot.1.is_a("TypeConstraint") && !varies(slot));
    }

    // An edge leads from a name to the result whose type it decides.
    let position = |name: &str| results.iter().position(|(own, _)| *own == name);
    let relations = traits.iter().flat_map(|it| &it.relations);
    let edges: Vec<_> = relations.filter_map(|&(from, to)| Some((from, position(to)?))).collect();
    let mut known: Vec<_> =
        results.iter().map(|(_, it)| !string(it, "builderCall").is_empty()).collect();
    while let Some(&(_, to)) =
        edges.iter().find(|&&(from, to)| !known[to] && position(from).is_none_or(|at| known[at]))
    {
        known[to] = true;
    }
    known.into_iter().all(|known| known)
}
