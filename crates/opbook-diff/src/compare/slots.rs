//! Changes to operands, attributes, results and their like.

use super::constraints::Difference;
use super::pairing::Pairing;
use super::{Comparison, Renames};
use crate::report::code;
use crate::summary::{Arity, Slot};
use crate::{Detail, Impact, Part};

/// A slot, with the list that it stands in.
#[derive(Clone, Copy)]
pub(super) struct Place<'s> {
    part: Part,
    index: usize,
    /// The length of the list.
    of: usize,
    pub(super) slot: &'s Slot,
}

impl<'s> Place<'s> {
    pub(super) fn all(part: Part, slots: &'s [Slot]) -> impl Iterator<Item = Place<'s>> {
        slots.iter().enumerate().map(move |(index, slot)| Place {
            part,
            index,
            of: slots.len(),
            slot,
        })
    }

    fn name(self) -> String {
        if self.slot.name.is_empty() { format!("#{}", self.index) } else { self.slot.name.clone() }
    }

    /// Such as "operand `input`".
    fn title(self) -> String {
        format!("{} {}", self.part.as_str(), code(&self.name()))
    }

    /// Such as "optional 32-bit float".
    fn describe(self) -> String {
        match self.slot.arity {
            Arity::Single => self.slot.constraint.clone(),
            arity => format!("{} {}", adjective(arity), self.slot.constraint),
        }
    }

    fn is_argument(self) -> bool {
        matches!(self.part, Part::Operand | Part::Attribute | Part::Property)
    }

    /// Whether IR finds it by its name, and not by its position.
    fn is_named(self, named_parameters: bool) -> bool {
        matches!(self.part, Part::Attribute | Part::Property) || named_parameters
    }
}

impl Comparison<'_> {
    /// The differences, and the slots that were renamed. `named_parameters` says whether IR spells
    /// out the names of parameters.
    pub(super) fn slots<'s>(
        &self,
        old: Vec<Place<'s>>,
        new: Vec<Place<'s>>,
        named_parameters: bool,
    ) -> (Vec<Detail>, Renames<'s>) {
        let is_positional = |it: Place<'_>| !it.is_named(named_parameters);
        let Pairing { mut pairs, removed, added } = Pairing::of(old, new)
            .by(|_, it| {
                (!it.slot.name.is_empty()).then(|| format!("{:?} {}", it.part, it.slot.name))
            })
            .by(|_, it| {
                (it.is_argument() && !it.slot.name.is_empty()).then(|| it.slot.name.clone())
            })
            .by(|_, it| {
                is_positional(it).then(|| format!("{:?} {} of {}", it.part, it.index, it.of))
            })
            .by(|_, it| {
                is_positional(it).then(|| format!("{:?} {} {}", it.part, it.index, it.describe()))
            })
            .by_unique(|_, it| Some(format!("{:?} {}", it.part, it.describe())));
        pairs.sort_by_key(|(_, new)| (new.part as usize, new.index));

        let mut details: Vec<Detail> = removed
            .iter()
            .map(|it| Detail::removed(it.part, &it.name(), it.describe(), Impact::Breaks))
            .collect();
        let mut renames = Renames::default();
        for &(old, new) in &pairs {
            details.extend(self.slot(old, new, named_parameters));
            if old.slot.name != new.slot.name {
                renames.insert(&old.slot.name, &new.slot.name);
            }
            // A slot that has become required has no default to speak of.
            if old.part == new.part && new.slot.arity != Arity::Single {
                details.extend(self.default(&new.name(), &old.slot.default, &new.slot.default));
            }
        }
        details.extend(added.iter().map(|it| {
            let (adjective, impact) = match it.slot.arity {
                Arity::Single => ("required", Impact::Breaks),
                arity => (adjective(arity), Impact::None),
            };
            let text = format!("new {adjective} {}: {}", it.title(), phrase(it.slot));
            Detail::added(it.part, &it.name(), it.describe(), impact, text)
        }));
        pairs.retain(|&(old, new)| old.part == new.part && is_positional(new));
        details.extend(pairs.chunk_by(|(_, a), (_, b)| a.part == b.part).filter_map(order));
        (details, renames)
    }

    fn slot(&self, old: Place<'_>, new: Place<'_>, named_parameters: bool) -> Option<Detail> {
        let (before, after) = (old.slot, new.slot);
        let mut clauses = Vec::new();
        let mut impact = Impact::None;
        let is_renamed =
            before.name != after.name && !before.name.is_empty() && !after.name.is_empty();
        if is_renamed {
            clauses.push(format!("was renamed to {}", code(&after.name)));
            if old.is_named(named_parameters) {
                impact = Impact::Breaks;
            }
        }
        let mut states = [old, new].map(Place::describe);
        if old.part != new.part {
            let article = if new.part == Part::Property { "a" } else { "an" };
            clauses.push(format!("is now {article} {}: {}", new.part.as_str(), phrase(after)));
            states[0] = format!("{}: {}", old.part.as_str(), states[0]);
            let moves_value = old.part == Part::Operand || new.part == Part::Operand;
            impact = impact.max(if moves_value { Impact::Breaks } else { Impact::Possible });
        } else {
            if before.arity != after.arity {
                clauses
                    .push(format!("is now {}", required_or_adjective(before.arity, after.arity)));
                let is_looser = matches!(
                    (before.arity, after.arity),
                    (Arity::Single, Arity::Optional | Arity::Variadic)
                        | (Arity::Optional, Arity::Variadic)
                );
                impact = impact.max(if is_looser { Impact::None } else { Impact::Breaks });
            }
            if let Some(difference) = self.constraint(new.part, before, after) {
                clauses.push(constraint_clause(before, after, &difference));
                impact = impact.max(difference.impact);
            }
        }
        if clauses.is_empty() {
            return None;
        }
        let text = format!("{} {}", old.title(), clauses.join(", and "));
        let detail = Detail::changed(new.part, &new.name(), states, impact, text);
        Some(Detail { was: is_renamed.then(|| before.name.clone()), ..detail })
    }

    /// IR that leaves the value out stays valid, though it now means something else.
    pub(super) fn default(
        &self,
        name: &str,
        old: &Option<String>,
        new: &Option<String>,
    ) -> Option<Detail> {
        let title = code(name);
        let text = match (old, new) {
            (Some(old), Some(new)) if self.differs(old, new) => {
                format!("the default of {title} is now {}, not {}", code(new), code(old))
            }
            (None, Some(new)) => format!("{title} now has the default {}", code(new)),
            (Some(old), None) => format!("{title} no longer has the default {}", code(old)),
            _ => return None,
        };
        let (old, new) = (old.clone(), new.clone());
        Some(Detail {
            part: Part::Default,
            name: name.into(),
            was: None,
            old,
            new,
            impact: Impact::None,
            text,
        })
    }
}

fn constraint_clause(old: &Slot, new: &Slot, difference: &Difference) -> String {
    let sample = match (&difference.lost, &difference.gained) {
        (Some(lost), _) => Some(format!("no longer takes {}", code(lost))),
        (None, gained) => gained.as_ref().map(|it| format!("now also takes {}", code(it))),
    };
    let [before, after] = [old, new].map(phrase);
    match sample {
        Some(sample) if before == after => sample,
        Some(sample) => format!("is now {after}, not {before}: it {sample}"),
        None if old.constraint == new.constraint => "has another C++ condition".into(),
        None if before == after => format!("is now “{}”, not “{}”", new.constraint, old.constraint),
        None => format!("is now {after}, not {before}"),
    }
}

/// A constraint's words, or its name where ODS has glued together more words than anyone reads.
fn phrase(slot: &Slot) -> String {
    const LONGEST: usize = 60;
    match &slot.constraint_record {
        Some(name) if slot.constraint.len() > LONGEST => code(name),
        _ => format!("“{}”", slot.constraint),
    }
}

/// A change in the order of the `pairs`, which are of one list and in its new order.
fn order(pairs: &[(Place<'_>, Place<'_>)]) -> Option<Detail> {
    if pairs.is_sorted_by_key(|(old, _)| old.index) {
        return None;
    }
    let mut before = pairs.to_vec();
    before.sort_by_key(|(old, _)| old.index);
    let orders = [&before[..], pairs]
        .map(|it| it.iter().map(|(_, new)| new.name()).collect::<Vec<_>>().join(", "));
    let noun = format!("{}s", pairs[0].1.part.as_str());
    let text = format!("the {noun} are now in the order {}", code(&orders[1]));
    Some(Detail::changed(Part::Order, &noun, orders, Impact::Possible, text))
}

fn adjective(arity: Arity) -> &'static str {
    match arity {
        Arity::Single => "single",
        Arity::Optional => "optional",
        Arity::Variadic => "variadic",
        Arity::VariadicOfVariadic => "doubly variadic",
    }
}

fn required_or_adjective(old: Arity, new: Arity) -> &'static str {
    if (old, new) == (Arity::Optional, Arity::Single) { "required" } else { adjective(new) }
}
