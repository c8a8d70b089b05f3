//! The page of an op, and the arguments and traits that other pages have too.

use std::collections::BTreeMap;
use std::sync::Arc;

use opbook_ods::{Arity, Effect, Op, Slot, Trait, TraitKind};

use super::constraint::{cases, enumeration};
use super::defaults::{Holder, default_value};
use super::{
    Allowed, Body, Entry, Inline, Page, Phrase, Syntax, brief_cpp, examples, joined, phrase, prose,
};
use crate::Rewrite;
use crate::book::Book;
use crate::subject::{Subject, pure};

pub(super) fn fill(page: &mut Page, book: &Book<'_>, op: &Op) {
    let syntax = Syntax::of_op(op);
    if let Some(description) = page.description.as_ref().filter(|_| syntax.has_cpp_part()) {
        page.instance = examples::instance(book, op, description);
    }
    page.syntax = Some(syntax);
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

    let row = |it: &Rewrite| {
        let into = joined(it.into.iter().map(|name| vec![book.code(name)]), ", ");
        let into = if into.is_empty() { vec![Inline::text("other ops")] } else { into };
        vec![vec![Inline::code(&it.pass, book.named(&format!("-{}", it.pass)))], into]
    };
    let rewrites = book.evidence.rewrites.get(&op.name).into_iter().flatten();
    page.add("Rewritten by", Body::Table(&["Pass", "Into"], rewrites.map(row).collect()));
}

pub(super) fn entries(book: &Book<'_>, slots: &[Slot]) -> Vec<Entry> {
    let entry = |(index, slot): (usize, &Slot)| {
        let (enumeration, is_list) = enumeration(book, &slot.constraint);
        let holder = Holder { cpp_type: &slot.constraint.cpp_type, enumeration, is_list };
        let default = slot.constraint.default_value.as_deref();
        let allowed = || Allowed::by(book, &slot.constraint).into();
        Entry {
            name: if slot.name.is_empty() { format!("#{index}") } else { slot.name.clone() },
            badges: match slot.arity {
                Arity::Single => vec![],
                Arity::Optional => vec!["optional"],
                Arity::Variadic => vec!["variadic"],
                Arity::VariadicOfVariadic { .. } => vec!["variadic groups"],
            },
            constraint: Arc::clone(
                book.allowed.get(&Arc::as_ptr(&slot.constraint).addr(), allowed),
            ),
            cases: enumeration.map(|it| cases(it, is_list)).unwrap_or_default(),
            // That a flag is off unless it is written goes without saying.
            default: default
                .filter(|_| !["UnitAttr", "UnitProp"].iter().any(|it| slot.constraint.is(it)))
                .map(|it| default_value(book, it, holder))
                .unwrap_or_default(),
            description: prose(&slot.description),
        }
    };
    slots.iter().enumerate().map(entry).collect()
}

pub(super) fn traits(
    book: &Book<'_>,
    traits: &[Arc<Trait>],
    op: Option<&Op>,
) -> Vec<(&'static str, Phrase)> {
    let mut lists: [BTreeMap<String, Phrase>; 3] = Default::default();
    for it in traits.iter().map(|it| &**it).chain(op.and_then(pure)) {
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
        let parameter = |class: &String| {
            vec![book.op_of_class(class, op).unwrap_or_else(|| Inline::Code(brief_cpp(class)))]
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
    // The interface without a list of effects leaves them to the op's `getEffects`.
    let is_left_to_cpp =
        |it: &Arc<Trait>| it.name == "MemoryEffectOpInterface" && it.effect_base.is_none();
    if op.traits.iter().any(is_left_to_cpp) {
        all.push(vec![Inline::text(if all.is_empty() {
            "declared in C++"
        } else {
            "more that C++ declares"
        })]);
    } else if all.is_empty() && op.traits.iter().any(|it| it.effect_base.is_some()) {
        all.push(vec![Inline::text("none")]);
    }
    joined(all, "; ")
}
