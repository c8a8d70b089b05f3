//! Reads a verifier's complaint for what to change next.

use opbook_ods::Op;

use super::candidates::Candidates;
use super::choices::{Aspect, Decision, OpenDecision, Part, Pick};
use super::documented::spans;
use super::related_ops::FUNCTION;
use super::words::{distinct, mentions, words};

/// A change of one decision. The less it costs, the likelier it is to help.
pub(crate) struct Change {
    pub cost: i32,
    pub decision: Decision,
    pub pick: Pick,
}

struct Complaint<'c> {
    /// The op that it is about, if it says.
    op: Option<String>,
    words: Vec<String>,
    types: Vec<String>,
    ops: Vec<&'c Op>,
}

/// The changes that `decisions` allow, the cheapest first.
pub(crate) fn changes<'c>(
    candidates: &Candidates<'c>,
    subject: &'c Op,
    decisions: &[OpenDecision<'c>],
    message: &str,
) -> Vec<Change> {
    let (op, text) = split(message);
    let quoted =
        text.split(['\'', '`']).skip(1).step_by(2).filter(|it| candidates.parse_type(it).is_some());
    let types =
        distinct(spans(text).into_iter().map(|span| &text[span]).chain(quoted).map(str::to_owned));
    let complaint = Complaint {
        op: op.map(str::to_owned),
        words: words(text),
        types,
        ops: candidates.named_in(subject, text),
    };
    let mut changes = Vec::new();
    // The function around an example only passes values through.
    for open in decisions.iter().filter(|it| it.op.name != FUNCTION || it.decision.is_of_subject())
    {
        let (decision, base) = (open.decision, complaint.cost(open));
        let (_, step, _) = costs_and_words(decision.aspect);
        for (nth, label) in open.options.iter().enumerate() {
            let cost = base + step * (nth.max(1) as i32 - 1).min(6) + nth as i32 / 8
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

/// What is left of a message when the types and numbers of one instance are taken out.
pub(crate) fn identity(message: &str) -> String {
    let (op, text) = split(message);
    let mut identity = op.unwrap_or_default().to_owned();
    let is_detail = |(at, piece): &(usize, &str)| {
        at % 2 == 1
            && piece.contains(|c: char| c.is_ascii_digit() || "<!".contains(c) || *piece == "index")
    };
    let mut is_position = false;
    for c in text
        .split(['\'', '`'])
        .enumerate()
        .filter(|it| !is_detail(it))
        .flat_map(|(_, piece)| piece.chars())
    {
        is_position = c == '#' || is_position && c.is_ascii_digit();
        identity.extend((is_position || c.is_ascii_alphabetic()).then_some(c));
    }
    identity
}

/// The op that a message starts with, and the rest.
pub(crate) fn split(message: &str) -> (Option<&str>, &str) {
    let named = message.strip_prefix('\'').and_then(|rest| rest.split_once("' op "));
    named.map_or((None, message), |(op, text)| (Some(op), text))
}

/// What a first change costs, what each further option adds, and the words that call for it.
fn costs_and_words(aspect: Aspect) -> (i32, i32, &'static str) {
    match aspect {
        Aspect::Count => (
            9,
            1,
            "number count many least one two empty operands results indices missing present \
             without specified required provided size values arguments",
        ),
        Aspect::Container => (11, 1, "tensor vector memref scalar pointer shaped buffer"),
        Aspect::Element => (
            9,
            1,
            "element elemental type types bit bits width bitwidth wider shorter integer \
             float cast",
        ),
        Aspect::Rank => {
            (10, 1, "rank ranks dimension dimensions dims dimensional 1d 2d 3d d shape")
        }
        Aspect::Size => {
            (11, 1, "size sizes shape length elements dimension dim dynamic multiple divisible")
        }
        Aspect::MemorySpace => (18, 1, "space shared workgroup global lds"),
        Aspect::Type => (11, 1, "type types must invalid"),
        Aspect::DocumentedType => (10, 1, "type types inferred shape expected"),
        Aspect::Source => {
            (14, 1, "constant defined defining produced definition from compile created")
        }
        Aspect::Attribute => (10, 1, "attribute attr attributes value modifier specified set"),
        Aspect::Declaration => {
            (11, 1, "symbol reference references refer find function global undefined declaration")
        }
        Aspect::Body => (11, 1, "region empty body regions block"),
        Aspect::BlockArguments => (10, 1, "argument arguments args arg induction region block"),
        Aspect::Terminator => (12, 1, "terminator terminate terminated end yield"),
        Aspect::Yield => (11, 1, "yield yielded yields return returned returns terminator"),
        Aspect::Child => (14, 1, "contain nested wrapper body empty operations ops least"),
        Aspect::Parent => {
            (12, 1, "parent inside within nested enclosing appear ancestor scope child level")
        }
        Aspect::Place => (11, 1, "region parent terminator"),
        Aspect::Syntax => (40, 0, ""),
    }
}

impl Complaint<'_> {
    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|it| it == word)
    }

    fn cost(&self, open: &OpenDecision<'_>) -> i32 {
        let (Decision { part, aspect, .. }, op) = (open.decision, open.op);
        let (mut cost, _, calls) = costs_and_words(aspect);
        cost -= match calls.split(' ').filter(|word| self.has(word)).count() {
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
                () if is_numbered || mentions(&self.words, &slot.name) => 4,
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
