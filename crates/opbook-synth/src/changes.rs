//! Ranks the changes of an instance by how likely each is to meet a complaint.

use opbook_ir::SlotKind;

use super::choices::{Aspect, Decision, OpenDecision, Part, Pick};
use super::complaint::Complaint;
use super::related_ops::FUNCTION;
use super::words::{mentions, words};

/// A change of one decision. The less it costs, the likelier it is to help.
pub(crate) struct Change {
    pub cost: i32,
    pub decision: Decision,
    pub pick: Pick,
}

/// The changes that `decisions` allow, the cheapest first.
pub(crate) fn changes(decisions: &[OpenDecision], complaint: &Complaint) -> Vec<Change> {
    let mut changes = Vec::new();
    // The function around an example only passes values through.
    for open in decisions.iter().filter(|it| it.op.name != FUNCTION || it.decision.is_of_subject())
    {
        let (decision, base) = (open.decision, complaint.cost(open));
        for (nth, label) in open.options.iter().enumerate() {
            let cost = base + (nth.max(1) as i32 - 1).min(6) + nth as i32 / 8
                - complaint.support(decision.aspect, label);
            changes.push(Change { cost, decision, pick: Pick::Nth(nth) });
        }
        let (cost, said): (i32, Vec<&str>) = match decision.aspect {
            Aspect::DocumentedType => {
                (base - 5, complaint.types.iter().map(String::as_str).take(4).collect())
            }
            Aspect::Parent
            | Aspect::Child
            | Aspect::Source
            | Aspect::Declaration
            | Aspect::Terminator => {
                (base - 6, complaint.ops.iter().map(|it| it.name.as_str()).collect())
            }
            _ => continue,
        };
        changes.extend(said.into_iter().map(|text| Change {
            cost,
            decision,
            pick: Pick::Text(text.into()),
        }));
    }
    changes.sort_by_key(|it| it.cost);
    changes
}

/// What the first change of an aspect costs. The lower, the more often it mends a fault.
fn usual_cost(aspect: Aspect) -> i32 {
    use Aspect::*;
    match aspect {
        Count | Element => 9,
        Rank | DocumentedType | Attribute | BlockArguments => 10,
        Container | Size | Type | Declaration | Body | Yield | Place => 11,
        Terminator | Parent => 12,
        Source | Child => 14,
        MemorySpace => 18,
        Syntax => 40,
    }
}

impl Complaint<'_> {
    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|it| it == word)
    }

    /// Whether it names the slot of `part`, in an op that has so many `attributes`.
    fn is_at(&self, part: Part, attributes: usize) -> bool {
        let slot = match part {
            Part::Whole => return false,
            Part::Operand(index, _) => SlotKind::Operand.at(index),
            Part::Result(index, _) => SlotKind::Result.at(index),
            Part::Attribute(index) if index < attributes => SlotKind::Attribute.at(index),
            Part::Attribute(index) => SlotKind::Property.at(index - attributes),
            Part::Region(index) => SlotKind::Region.at(index),
            Part::Successor(index) => SlotKind::Successor.at(index),
        };
        self.slot == Some(slot)
    }

    fn cost(&self, open: &OpenDecision<'_>) -> i32 {
        let (Decision { part, aspect, .. }, op) = (open.decision, open.op);
        let mut cost = usual_cost(aspect);
        cost -= match self.aspects.iter().filter(|&&it| it == aspect).count() {
            0 => 0,
            1 => 4,
            _ => 5,
        };
        let (noun, slot) = match part {
            Part::Whole => ("", None),
            Part::Operand(slot, _) => ("operand", op.operands.get(slot)),
            Part::Result(slot, _) => ("result", op.results.get(slot)),
            Part::Attribute(slot) => {
                ("attribute", op.attributes.iter().chain(&op.properties).nth(slot))
            }
            Part::Region(slot) => ("region", op.regions.get(slot)),
            Part::Successor(slot) => ("successor", op.successors.get(slot)),
        };
        if let Some(slot) = slot {
            let is_numbered =
                open.position.is_some_and(|at| mentions(&self.words, &format!("{noun} {at}")));
            let is_hinted = || {
                words(&slot.name).iter().any(|word| {
                    word.len() > 2
                        && self.words.iter().any(|it| {
                            it.len() > 2
                                && (it.starts_with(word.as_str()) || word.starts_with(it.as_str()))
                        })
                })
            };
            cost -= match () {
                () if self.is_at(part, op.attributes.len())
                    || is_numbered
                    || mentions(&self.words, &slot.name) =>
                {
                    4
                }
                () if is_hinted() => 2,
                () if self.has(noun) => 1,
                () => -1,
            };
            // Most of what may be left out has no bearing on the complaint.
            cost += i32::from(
                !slot.arity.is_single() && matches!(aspect, Aspect::Attribute | Aspect::Count),
            );
        }
        match &self.op {
            Some(blamed) if *blamed == op.name => cost,
            None if open.decision.is_of_subject() => cost,
            _ if open.decision.is_of_subject() => cost + 3,
            _ => cost + 5,
        }
    }

    /// How strongly the message asks for the option with this label.
    fn support(&self, aspect: Aspect, label: &str) -> i32 {
        let label = words(label);
        let is_said = match aspect {
            Aspect::Attribute
            | Aspect::Parent
            | Aspect::Child
            | Aspect::Source
            | Aspect::Terminator
            | Aspect::Declaration => {
                let is_type = |word: &&String| {
                    word.len() <= 4 && word.starts_with('i') && word[1..].parse::<u8>().is_ok()
                };
                label.iter().rfind(|word| !is_type(word)).is_some_and(|word| self.has(word))
            }
            Aspect::Rank => {
                label.iter().any(|rank| self.has(rank) || self.has(&format!("{rank}d")))
            }
            Aspect::Element => label.iter().any(|name| {
                self.has(name)
                    || name == "i32" && (self.has("integer") || self.has("int"))
                    || name == "i1" && (self.has("bool") || self.has("boolean"))
            }),
            Aspect::Count | Aspect::BlockArguments | Aspect::Yield => {
                let spelled = |count: &String| {
                    ["zero", "one", "two", "three"].get(count.parse::<usize>().ok()?).copied()
                };
                label.first().is_some_and(|count| {
                    self.has(count) || spelled(count).is_some_and(|it| self.has(it))
                })
            }
            _ => !label.is_empty() && label.iter().all(|word| self.has(word)),
        };
        if is_said { 3 } else { 0 }
    }
}
