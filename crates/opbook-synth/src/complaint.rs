//! What a fault says that the search can act on.
//!
//! The embedded verifier's faults are read by their fields, never by their wording. A tool gives
//! nothing but a sentence, whose words [`opbook_judge::Sentence`] interprets.

use opbook_ir::{SlotId, SlotKind, Topic};
use opbook_judge::{Aspect, Fault, FaultKind, Sentence};
use opbook_ods::Op;

use super::candidates::Candidates;
use super::documented::spans;
use super::words::{distinct, words};

#[derive(Default)]
pub(crate) struct Complaint<'c> {
    /// The op that it is about, if it says.
    pub op: Option<String>,
    pub slot: Option<SlotId>,
    /// What it calls for changing. An aspect that is listed twice is called for more strongly.
    pub aspects: Vec<Aspect>,
    /// The words of a tool's sentence, in which the names of slots and options may stand.
    pub words: Vec<String>,
    pub types: Vec<String>,
    pub ops: Vec<&'c Op>,
}

impl<'c> Complaint<'c> {
    pub(crate) fn of_tool(candidates: &Candidates<'c>, subject: &'c Op, fault: &Fault) -> Self {
        let sentence = Sentence::of(fault);
        let text = sentence.text();
        let quoted = sentence.quoted().filter(|it| candidates.parse_type(it).is_some());
        let types = spans(text).into_iter().map(|span| &text[span]).chain(quoted);
        let words = words(text);
        Complaint {
            op: fault.details.op.clone(),
            slot: None,
            aspects: distinct(&words).into_iter().flat_map(|word| Aspect::named_by(word)).collect(),
            words,
            types: distinct(types.map(str::to_owned)),
            ops: candidates.named_in(subject, text),
        }
    }

    pub(crate) fn of_embedded(candidates: &Candidates<'c>, fault: &Fault) -> Self {
        use Aspect::*;
        let details = &fault.details;
        let aspects: &[Aspect] = match (&fault.kind, details.topic, details.slot.map(|it| it.kind))
        {
            (FaultKind::Parent, ..) | (_, Some(Topic::Parent), _) => &[Parent, Place],
            (FaultKind::Terminator, ..) => &[Terminator, Body],
            (FaultKind::UndefinedSymbol, ..) => &[Declaration],
            (_, Some(Topic::Region), _) | (.., Some(SlotKind::Region)) => {
                &[BlockArguments, Yield, Body]
            }
            (_, Some(Topic::Attribute), _)
            | (.., Some(SlotKind::Attribute | SlotKind::Property)) => &[Attribute],
            (_, Some(Topic::Type), _) | (.., Some(SlotKind::Operand | SlotKind::Result)) => {
                &[Type, Element, Rank, Size]
            }
            _ => &[],
        };
        let wanted =
            details.wanted_ops.iter().filter_map(|name| candidates.context.definition(name));
        Complaint {
            op: details.op.clone(),
            slot: details.slot,
            aspects: aspects.to_vec(),
            words: Vec::new(),
            types: details.types.iter().map(ToString::to_string).collect(),
            ops: wanted.collect(),
        }
    }
}

/// Equal for two faults that differ only in the types and numbers of their instances. It compares
/// messages, and gives no meaning to any word in them.
pub(crate) fn identity(fault: &Fault) -> String {
    let is_detail = |(at, piece): &(usize, &str)| {
        at % 2 == 1
            && piece.contains(|c: char| c.is_ascii_digit() || "<!".contains(c) || *piece == "index")
    };
    let pieces = fault.message.split(['\'', '`']).enumerate().filter(|it| !is_detail(it));
    let mut identity = fault.details.op.clone().unwrap_or_default();
    let mut is_position = false;
    for c in pieces.flat_map(|(_, piece)| piece.chars()) {
        is_position = c == '#' || is_position && c.is_ascii_digit();
        identity.extend((is_position || c.is_ascii_alphabetic()).then_some(c));
    }
    identity
}
