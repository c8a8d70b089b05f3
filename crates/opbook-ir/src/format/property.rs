//! ODS's own kinds of property. Each is held as the attribute that its generic form shows.

use opbook_ods::{Constraint, Enum, Slot};

use super::enums;
use crate::cpp::Val;
use crate::parse::lexer::Kind;
use crate::{AttrKind, Attribute, Param, Parser, Printer, Result, Type};

enum PropertyKind<'a> {
    Unit,
    Bool,
    Int(u32),
    Text,
    /// With the keyword that it is wrapped in, if any.
    Enum(&'a Enum, Option<&'a str>),
    /// Held as an array of at most one.
    Optional(Box<PropertyKind<'a>>),
    IntArray(u32),
    Array(Box<PropertyKind<'a>>),
}

fn shape(constraint: &Constraint) -> Option<PropertyKind<'_>> {
    let is = |class: &str| {
        let names = [class.to_owned(), format!("{class}erty")];
        names
            .iter()
            .any(|name| constraint.classes.contains(name) || constraint.origin.name == *name)
    };
    // ODS keeps only the C++ type of what an optional or an array holds.
    let item = || plain(constraint.cpp_type.split_once('<')?.1.strip_suffix('>')?).map(Box::new);
    Some(match &constraint.enumeration {
        _ if is("DefaultValuedProp") || is("ConfinedProp") => shape(constraint.base.as_ref()?)?,
        _ if is("OptionalProp") => PropertyKind::Optional(item()?),
        _ if is("ArrayProp") => match *item()? {
            PropertyKind::Int(width) if is("IntArrayProp") => PropertyKind::IntArray(width),
            item => PropertyKind::Array(Box::new(item)),
        },
        Some(enumeration) => PropertyKind::Enum(enumeration, constraint.keyword.as_deref()),
        None if is("UnitProp") => PropertyKind::Unit,
        None if is("IntProp") || is("StringProp") => plain(&constraint.cpp_type)?,
        None => return None,
    })
}

fn plain(cpp_type: &str) -> Option<PropertyKind<'static>> {
    Some(match cpp_type {
        "bool" => PropertyKind::Bool,
        "std::string" => PropertyKind::Text,
        _ => PropertyKind::Int(
            cpp_type
                .trim_start_matches('u')
                .strip_prefix("int")?
                .strip_suffix("_t")?
                .parse()
                .ok()?,
        ),
    })
}

pub(super) fn is_known(constraint: &Constraint) -> bool {
    shape(constraint).is_some()
}

/// Whether an attribute is known to convert to the property and to satisfy it.
pub(crate) fn accepts(constraint: &Constraint, value: &Attribute) -> bool {
    !constraint.is("ConfinedProp") && shape(constraint).is_some_and(|shape| shape.accepts(value))
}

/// The integer for an enum that was given as its attribute.
pub(super) fn normal(constraint: &Constraint, value: &Attribute) -> Option<Attribute> {
    let PropertyKind::Enum(enumeration, _) = shape(constraint)? else { return None };
    enums::stored(
        enumeration,
        value.as_dialect()?.param("value").and_then(Param::as_i64)?.cast_unsigned(),
    )
}

/// The attribute for a value that C++ gives.
pub(crate) fn constant(constraint: &Constraint, value: &Val<'_>) -> Option<Attribute> {
    Some(match (shape(constraint)?, value) {
        (PropertyKind::Unit, Val::Bool(true)) => Attribute::unit(),
        (PropertyKind::Unit | PropertyKind::Bool, _) => Attribute::bool(value.truth()?),
        (PropertyKind::Int(width), _) => Attribute::int(value.int()?, Type::int(width)),
        (PropertyKind::Text, Val::Text(text)) => Attribute::string(text),
        (PropertyKind::Enum(enumeration, _), _) => enums::stored(enumeration, value.int()? as u64)?,
        (PropertyKind::Optional(_), Val::Null) => Attribute::array([]),
        (PropertyKind::Array(_), Val::List(items)) if items.is_empty() => Attribute::array([]),
        (PropertyKind::IntArray(width), Val::List(items)) if items.is_empty() => {
            Attribute::dense_array(width, [])
        }
        _ => return None,
    })
}

/// A property that we cannot read counts as present, so that reading it says so.
pub(super) fn is_next(parser: &Parser<'_>, constraint: &Constraint) -> bool {
    shape(constraint).is_none_or(|shape| shape.is_next(parser))
}

pub(super) fn read(parser: &mut Parser<'_>, slot: &Slot) -> Result<Attribute> {
    match shape(&slot.constraint) {
        Some(shape) => shape.read(parser),
        None => Err(parser.unreadable(format!("the property `{}` has a C++ parser", slot.name))),
    }
}

pub(super) fn write(printer: &mut Printer<'_>, constraint: &Constraint, value: &Attribute) {
    if let Some(shape) = shape(constraint) {
        shape.write(printer, value);
    }
}

impl PropertyKind<'_> {
    fn accepts(&self, value: &Attribute) -> bool {
        let items = |item: &Self, most| {
            value
                .as_array()
                .is_some_and(|all| all.len() <= most && all.iter().all(|it| item.accepts(it)))
        };
        match self {
            PropertyKind::Unit => *value.kind() == AttrKind::Unit || value.as_bool().is_some(),
            PropertyKind::Bool => value.as_bool().is_some(),
            PropertyKind::Int(_) => value.as_i64().is_some(),
            PropertyKind::Text => matches!(value.kind(), AttrKind::String { .. }),
            PropertyKind::Enum(enumeration, _) => case(enumeration, value).is_some(),
            PropertyKind::IntArray(_) => matches!(value.kind(), AttrKind::DenseArray(_)),
            PropertyKind::Optional(item) => items(item, 1),
            PropertyKind::Array(item) => items(item, usize::MAX),
        }
    }

    fn is_next(&self, parser: &Parser<'_>) -> bool {
        match self {
            PropertyKind::Unit => parser.at("unit") || parser.at("unit_absent"),
            PropertyKind::Bool | PropertyKind::Int(_) => {
                parser.at_integer() || parser.at("true") || parser.at("false")
            }
            PropertyKind::Text => parser.token.kind == Kind::String,
            PropertyKind::Enum(_, Some(keyword)) => parser.at(keyword),
            PropertyKind::Enum(enumeration, None) => enums::is_next(parser, enumeration),
            PropertyKind::Optional(item) => {
                parser.at("none") || parser.at("some") || item.is_next(parser)
            }
            PropertyKind::IntArray(_) | PropertyKind::Array(_) => parser.at("["),
        }
    }

    fn read(&self, parser: &mut Parser<'_>) -> Result<Attribute> {
        Ok(match self {
            PropertyKind::Unit if parser.one_of(&["unit", "unit_absent"])? == 0 => {
                Attribute::unit()
            }
            PropertyKind::Unit => Attribute::bool(false),
            PropertyKind::Bool => Attribute::bool(parser.integer()? != 0),
            PropertyKind::Int(width) => Attribute::int(parser.integer()?, Type::int(*width)),
            PropertyKind::Text => Attribute::string(&parser.string()?),
            PropertyKind::Enum(enumeration, keyword) => {
                let case = |parser: &mut Parser<'_>| enums::read(parser, enumeration, true);
                let value = match keyword {
                    Some(keyword) => {
                        parser.expect(keyword).and_then(|()| parser.enclosed("<", ">", case))?
                    }
                    None => case(parser)?,
                };
                Attribute::int(value, Type::int(enumeration.bit_width))
            }
            PropertyKind::Optional(_) if parser.eat("none") => Attribute::array([]),
            PropertyKind::Optional(item) if parser.eat("some") => {
                Attribute::array([parser.enclosed("<", ">", |parser| item.read(parser))?])
            }
            PropertyKind::Optional(item) => Attribute::array([item.read(parser)?]),
            PropertyKind::IntArray(width) => parser.bracketed_dense_array(&Type::int(*width))?,
            PropertyKind::Array(item) => {
                Attribute::array(parser.list("[", "]", |parser| item.read(parser))?)
            }
        })
    }

    fn write(&self, printer: &mut Printer<'_>, value: &Attribute) {
        match (self, value.as_array().unwrap_or_default()) {
            (PropertyKind::Unit, _) => {
                printer.text(if value.as_bool() == Some(false) { "unit_absent" } else { "unit" })
            }
            (PropertyKind::Enum(enumeration, keyword), _) => {
                let case = enums::bare_or_quoted(
                    enumeration,
                    &case(enumeration, value).unwrap_or_default(),
                );
                printer.text(keyword.map_or(case.clone(), |keyword| format!("{keyword}<{case}>")));
            }
            (PropertyKind::Optional(item), [only]) => item.write(printer, only),
            (PropertyKind::Optional(_), _) => printer.text("none"),
            (PropertyKind::IntArray(_), _) => printer.stripped_attribute(value),
            (PropertyKind::Array(item), items) => {
                printer.text("[");
                printer.commas(items, |printer, value| item.write(printer, value));
                printer.text("]");
            }
            _ => printer.attribute_without_type(value),
        }
    }
}

fn case(enumeration: &Enum, value: &Attribute) -> Option<String> {
    enums::text(enumeration, value.as_i64()?.cast_unsigned())
}
