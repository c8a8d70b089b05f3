//! The page of an op, and the arguments and traits that other pages have too.

use std::collections::BTreeMap;
use std::sync::Arc;

use opbook_ods::{Arity, Constraint, Effect, Enum, Op, Slot, Trait, TraitKind};

use super::{Body, Entry, Inline, Page, Phrase, Syntax, brief_cpp, joined, phrase, prose};
use crate::book::Book;
use crate::subject::{Mention, Subject, mentions};

/// SPIR-V has enums of hundreds of cases, which belong on the enum's own page.
const MOST_CASES: usize = 40;

pub(super) fn fill(page: &mut Page, book: &Book<'_>, op: &Op) {
    page.syntax = Some(Syntax::of_op(op));
    let mut attributes = entries(book, &op.attributes);
    let derived = entries(book, &op.derived_attributes).into_iter();
    attributes.extend(derived.map(|entry| Entry { badges: vec!["derived"], ..entry }));
    page.add("Operands", Body::Entries(entries(book, &op.operands)));
    page.add("Attributes", Body::Entries(attributes));
    for (title, slots) in [
        ("Properties", &op.properties),
        ("Results", &op.results),
        ("Regions", &op.regions),
        ("Successors", &op.successors),
    ] {
        page.add(title, Body::Entries(entries(book, slots)));
    }
    let mut facts = traits(book, &op.traits, Some(op));
    facts.push(("Effects", effects(op)));
    page.add("Traits and effects", Body::Facts(facts));
}

pub(super) fn entries(book: &Book<'_>, slots: &[Slot]) -> Vec<Entry> {
    let entry = |(index, slot): (usize, &Slot)| {
        let enumeration = slot.constraint.enumeration.as_deref();
        let default = slot.constraint.default_value.as_deref();
        Entry {
            name: if slot.name.is_empty() { format!("#{index}") } else { slot.name.clone() },
            badges: match slot.arity {
                Arity::Single => vec![],
                Arity::Optional => vec!["optional"],
                Arity::Variadic => vec!["variadic"],
                Arity::VariadicOfVariadic { .. } => vec!["variadic groups"],
            },
            constraint: constraint(book, &slot.constraint),
            cases: enumeration.map(cases).unwrap_or_default(),
            // That a flag is off unless it is written goes without saying.
            default: default
                .filter(|_| !slot.constraint.is("UnitAttr"))
                .and_then(|it| default_value(it, enumeration)),
            description: prose(&slot.description),
        }
    };
    slots.iter().enumerate().map(entry).collect()
}

/// Its summary, then the definitions that it names.
pub(super) fn constraint(book: &Book<'_>, constraint: &Constraint) -> Phrase {
    // A badge says that it is variadic, and the cases are listed apart.
    let summary = constraint.summary.trim().trim_start_matches("variadic of").trim_start();
    let is_made_up = constraint.enumeration.is_some() && summary.starts_with("allowed ");
    let mut text = phrase(book, if is_made_up { "" } else { summary });
    let mut named = Phrase::new();
    mentions(constraint, &mut |mention| {
        let inline = match (book.mentioned(mention), mention) {
            (Some(id), _) => Inline::Link(book.items[id].subject.name().into(), id),
            (None, Mention::Subject(subject)) => Inline::Code(subject.name().into()),
            (None, Mention::CppType(_)) => return,
        };
        if !named.iter().any(|own| own.as_str() == inline.as_str()) {
            named.push(inline);
        }
    });
    let named = joined(named.into_iter().map(|it| vec![it]), ", ");
    match (text.is_empty(), named.is_empty()) {
        (true, true) => text.push(Inline::Code(fallback_name(constraint))),
        (true, false) => text = named,
        (false, true) => {}
        (false, false) => {
            text.push(Inline::text(" ("));
            text.extend(named);
            text.push(Inline::text(")"));
        }
    }
    text
}

fn fallback_name(constraint: &Constraint) -> String {
    match constraint.layers().find(|layer| !layer.origin.anonymous) {
        Some(layer) => layer.origin.name.clone(),
        None if !constraint.cpp_type.is_empty() => brief_cpp(&constraint.cpp_type),
        None => constraint.classes.iter().next_back().unwrap_or("any").to_owned(),
    }
}

pub(super) fn cases(enumeration: &Enum) -> Phrase {
    if enumeration.cases.is_empty() {
        return Phrase::new();
    }
    let shown = enumeration.cases.iter().take(MOST_CASES);
    let mut text =
        vec![Inline::text(if enumeration.bits.is_some() { "Any of " } else { "One of " })];
    text.extend(joined(shown.map(|case| vec![Inline::Code(case.keyword.clone())]), ", "));
    if let Some(more @ 1..) = enumeration.cases.len().checked_sub(MOST_CASES) {
        text.push(Inline::text(format!(" and {more} more")));
    }
    text
}

/// A default as the IR would spell it, as far as the C++ tells.
pub(super) fn default_value(cpp: &str, enumeration: Option<&Enum>) -> Option<String> {
    let symbol = cpp.trim_end_matches([')', ' ']).rsplit("::").next()?;
    let case = enumeration.and_then(|it| it.cases.iter().find(|case| case.symbol == symbol));
    match case.filter(|_| !cpp.contains('|')) {
        Some(case) => Some(case.keyword.clone()),
        None => Some(brief_cpp(cpp)).filter(|it| !it.is_empty()),
    }
}

pub(super) fn traits(
    book: &Book<'_>,
    traits: &[Arc<Trait>],
    op: Option<&Op>,
) -> Vec<(&'static str, Phrase)> {
    let mut lists: [BTreeMap<String, Phrase>; 3] = Default::default();
    for it in traits {
        let (list, text) = match it.kind {
            TraitKind::Predicate => (2, phrase(book, &it.summary)),
            kind => (usize::from(kind == TraitKind::Interface), named_trait(book, it, op)),
        };
        if !text.is_empty() {
            lists[list].insert(text.iter().map(Inline::as_str).collect(), text);
        }
    }
    let titles = [("Traits", ", "), ("Interfaces", ", "), ("Requires", "; ")];
    let facts = titles.into_iter().zip(lists);
    facts.map(|((title, separator), list)| (title, joined(list.into_values(), separator))).collect()
}

/// Its name, then its parameters, with ops by their own names.
fn named_trait(book: &Book<'_>, it: &Trait, op: Option<&Op>) -> Phrase {
    let target =
        Subject::of_trait(it).and_then(|it| book.find(it)).or_else(|| book.named(&it.name));
    let mut text = vec![Inline::code(&it.name, target)];
    if !it.parameters.is_empty() {
        let parameter = |class: &String| match book.op_of_class(class, op) {
            Some(id) => vec![Inline::Link(book.items[id].subject.name().into(), id)],
            None => vec![Inline::Code(brief_cpp(class))],
        };
        text.push(Inline::text(" ("));
        text.extend(joined(it.parameters.iter().map(parameter), ", "));
        text.push(Inline::text(")"));
    }
    text
}

fn effects(op: &Op) -> Phrase {
    let last = |cpp: &str| cpp.rsplit("::").next().unwrap_or(cpp).to_owned();
    let describe = |effect: &Effect, slot: Option<&Slot>| {
        let mut text = vec![match last(&effect.effect).as_str() {
            "Read" => Inline::text("reads"),
            "Write" => Inline::text("writes"),
            "Allocate" => Inline::text("allocates"),
            "Free" => Inline::text("frees"),
            other => Inline::Code(other.into()),
        }];
        let resource =
            Some(last(&effect.resource)).filter(|it| !it.is_empty() && it != "DefaultResource");
        match slot.filter(|slot| !slot.name.is_empty()) {
            Some(slot) => text.extend([Inline::text(" "), Inline::Code(slot.name.clone())]),
            None => text.push(Inline::text(" memory")),
        }
        text.extend(resource.into_iter().flat_map(|it| [Inline::text(" in "), Inline::Code(it)]));
        text
    };
    let own = op.traits.iter().flat_map(|it| &it.effects).map(|effect| describe(effect, None));
    let on_slots =
        op.slots().flat_map(|slot| slot.effects.iter().map(|it| describe(it, Some(slot))));
    let mut all: Vec<Phrase> = own.chain(on_slots).collect();
    all.dedup();
    if op.has_trait("HasRecursiveMemoryEffects") || op.has_trait("HasRecursiveSideEffects") {
        all.push(vec![Inline::text("those of the ops in its regions")]);
    }
    if all.is_empty() && op.traits.iter().any(|it| it.effect_base.is_some()) {
        all.push(vec![Inline::text("none")]);
    }
    joined(all, "; ")
}
