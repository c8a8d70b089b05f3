//! An op's syntax on one line, for error messages.

use opbook_ods::format::{Element, ElementKind};
use opbook_ods::{self as ods, Arity};

use super::plan::{Part, Plan};
use super::spacing::Spacing;
use super::unwrapped;

/// For example `arith.addi %lhs, %rhs (overflow overflowFlags)? {attributes}? : type(result)`.
pub(crate) fn synopsis(plan: &Plan) -> String {
    format!("{} {}", plan.op.name, sequence(plan, &plan.elements, false))
}

fn sequence(plan: &Plan, elements: &[Element], in_group: bool) -> String {
    let (mut text, mut spacing) = (String::new(), Spacing::AFTER_BLANK);
    for element in elements.iter().filter(|&element| !in_group || plan.flag(element).is_none()) {
        let word = word(plan, element);
        match &element.kind {
            ElementKind::Literal(literal) => text += spacing.literal(literal),
            _ if word.is_empty() => {}
            _ => text += spacing.value(),
        }
        text += &word;
    }
    text
}

fn word(plan: &Plan, element: &Element) -> String {
    let name = |element: &Element| match &unwrapped(element).kind {
        ElementKind::Variable(name) => name.clone(),
        ElementKind::Results => "results".to_owned(),
        ElementKind::Operands => "operands".to_owned(),
        ElementKind::Regions => "regions".to_owned(),
        _ => "successors".to_owned(),
    };
    let more = |slots: &[ods::Slot], group: Option<usize>| match group.map(|at| &slots[at].arity) {
        Some(Arity::Single | Arity::Optional) => "",
        _ => ", …",
    };
    let group = |elements| sequence(plan, elements, true);
    match (&unwrapped(element).kind, plan.part(element)) {
        (_, Some(Part::Operands(at))) => {
            format!("%{}{}", name(element), more(&plan.op.operands, at))
        }
        (_, Some(Part::Regions(at))) => {
            format!("{{ {} }}{}", name(element), more(&plan.op.regions, at))
        }
        (_, Some(Part::Successors(at))) => {
            format!("^{}{}", name(element), more(&plan.op.successors, at))
        }
        (_, Some(_)) => name(element),
        (ElementKind::Literal(literal), _) => literal.clone(),
        (ElementKind::AttrDict, _) => "{attributes}?".to_owned(),
        (ElementKind::AttrDictWithKeyword, _) => "(attributes {…})?".to_owned(),
        (ElementKind::PropDict, _) => "<{properties}>?".to_owned(),
        (ElementKind::Type(inner), _) => format!("type({})", name(inner)),
        (ElementKind::FunctionalType { inputs, results }, _) => {
            format!("(type({})) -> type({})", name(inputs), name(results))
        }
        (ElementKind::Custom { arguments, .. }, _) => placeholder(arguments),
        (ElementKind::Optional { then, otherwise }, _) if otherwise.is_empty() => {
            format!("({})?", group(then))
        }
        (ElementKind::Optional { then, otherwise }, _) => {
            format!("({} | {})", group(then), group(otherwise))
        }
        (ElementKind::OiList { separator, clauses }, _) => {
            let clauses: Vec<String> = clauses.iter().map(|clause| group(clause)).collect();
            match separator {
                Some(separator) => format!("({}){separator} …", clauses.join(" | ")),
                None => format!("({})*", clauses.join(" | ")),
            }
        }
        _ => String::new(),
    }
}

/// What C++ reads is named after the first thing that it fills: `‹offsets›`.
fn placeholder(arguments: &[Element]) -> String {
    let name = |argument: &Element| match &argument.kind {
        ElementKind::Variable(name) => Some(format!("‹{name}›")),
        ElementKind::Type(_) => Some("‹types›".to_owned()),
        ElementKind::AttrDict => Some("‹attributes›".to_owned()),
        _ => None,
    };
    arguments.iter().find_map(name).unwrap_or_else(|| "…".to_owned())
}
