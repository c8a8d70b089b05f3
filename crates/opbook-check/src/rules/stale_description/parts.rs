//! The parts of a definition that its text can speak of, in one form for all kinds.

use opbook_ods::{Arity, Constraint, Definition, Enum, Op, Slot, TypeOrAttr};

use crate::words;

/// An argument, result, region, successor, parameter, option or enum case.
#[derive(Default)]
pub(super) struct Part<'m> {
    pub(super) noun: &'static str,
    pub(super) name: &'m str,
    /// The C++ name of an enum case.
    pub(super) symbol: &'m str,
    /// For an enum case, the argument or parameter that takes it, if any.
    pub(super) holder: &'m str,
    /// Its own text.
    pub(super) text: &'m str,
    /// The spellings of its default, if that is a plain value. The first is how the IR has it.
    pub(super) default: Vec<String>,
    /// Words that are true of it, such as `optional` and `attribute`.
    pub(super) qualities: Vec<&'static str>,
    /// Words for its type, such as `i32` and `tensor`.
    pub(super) types: Vec<String>,
    /// Its constraint's summary, or its C++ type.
    pub(super) constraint: &'m str,
}

pub(super) const CASE: &str = "case";

pub(super) fn of(definition: Definition<'_>) -> Vec<Part<'_>> {
    let mut parts = match definition {
        Definition::Op(op) => of_op(op),
        Definition::Type(it) | Definition::Attribute(it) => of_type_or_attribute(it),
        Definition::Enum(it) => cases(it, "").collect(),
        Definition::Pass(pass) => {
            let options = pass.options.iter().map(|it| Part {
                noun: "option",
                name: &it.argument,
                text: &it.description,
                default: spellings(&it.default_value, None),
                constraint: &it.cpp_type,
                ..Part::default()
            });
            options.collect()
        }
        Definition::Dialect(_) | Definition::Interface(_) => Vec::new(),
    };
    parts.retain(|part| !part.name.is_empty());
    parts
}

fn of_op(op: &Op) -> Vec<Part<'_>> {
    let groups = [
        ("operand", &op.operands),
        ("attribute", &op.attributes),
        ("attribute", &op.derived_attributes),
        ("property", &op.properties),
        ("result", &op.results),
        ("region", &op.regions),
        ("successor", &op.successors),
    ];
    let mut parts = Vec::new();
    for (noun, slots) in groups {
        for slot in slots {
            parts.push(of_slot(noun, slot));
            parts.extend(slot.constraint.enumeration.iter().flat_map(|it| cases(it, &slot.name)));
        }
    }
    parts
}

fn of_slot<'m>(noun: &'static str, slot: &'m Slot) -> Part<'m> {
    // Docs go on calling a property an attribute, and nobody is misled.
    let mut qualities = vec![if noun == "property" { "attribute" } else { noun }];
    match slot.arity {
        Arity::Single => qualities.push("required"),
        Arity::Optional => qualities.push("optional"),
        _ => qualities.extend(["optional", "variadic"]),
    }
    let constraint = &slot.constraint;
    let default = constraint.layers().find_map(|layer| layer.default_value.as_deref());
    Part {
        noun,
        name: &slot.name,
        text: &slot.description,
        default: spellings(default.unwrap_or(""), constraint.enumeration.as_deref()),
        qualities,
        types: type_words(constraint.innermost()),
        constraint: &constraint.summary,
        ..Part::default()
    }
}

fn of_type_or_attribute(definition: &TypeOrAttr) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    for it in &definition.parameters {
        let enumeration = it.enumeration.as_deref();
        parts.push(Part {
            noun: "parameter",
            name: &it.name,
            text: &it.summary,
            default: spellings(it.default_value.as_deref().unwrap_or(""), enumeration),
            qualities: vec![if it.default_value.is_some() { "optional" } else { "required" }],
            constraint: &it.cpp_type,
            ..Part::default()
        });
        if definition.enumeration.is_none() {
            parts.extend(
                enumeration.into_iter().flat_map(|enumeration| cases(enumeration, &it.name)),
            );
        }
    }
    parts.extend(definition.enumeration.iter().flat_map(|it| cases(it, "")));
    parts
}

fn cases<'m>(enumeration: &'m Enum, holder: &'m str) -> impl Iterator<Item = Part<'m>> {
    let cases = enumeration.cases.iter();
    cases.map(move |it| Part {
        noun: CASE,
        name: &it.keyword,
        symbol: &it.symbol,
        holder,
        ..Part::default()
    })
}

/// How prose may write the C++ value `code`, in lower case: `::mlir::Mode::Fast`, `"fast"`, `1.0f`.
fn spellings(code: &str, enumeration: Option<&Enum>) -> Vec<String> {
    let last = code.rsplit("::").next().unwrap_or(code).trim_matches(['"', '\\', ' ']);
    if last.is_empty() || !last.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c)) {
        return Vec::new();
    }
    let number = last.trim_end_matches(['f', 'F', 'u', 'U', 'l', 'L']).parse::<f64>();
    let value = number.map_or_else(|_| last.to_lowercase(), |number| number.to_string());
    let case = enumeration.and_then(|it| it.cases.iter().find(|case| case.symbol == last));
    let synonyms: &[&str] = match &*value {
        "true" => &["enabled"],
        "false" => &["disabled"],
        "0" => &["zero"],
        _ => &[],
    };
    let keyword = case.map(|case| case.keyword.to_lowercase());
    keyword.into_iter().chain([value]).chain(synonyms.iter().map(|&it| it.into())).collect()
}

fn type_words(constraint: &Constraint) -> Vec<String> {
    let summary = words::parts(&constraint.summary);
    let containers = ["tensor", "memref", "vector"].map(String::from);
    let mut found: Vec<String> = containers.into_iter().filter(|it| summary.contains(it)).collect();
    let record = constraint.origin.name.trim_end_matches("Attr").to_lowercase();
    let width = record.trim_start_matches(['i', 'u', 's', 'b', 'f']);
    if width.len() < record.len() && width.parse::<u32>().is_ok() {
        found.push(record);
    }
    found
}
