//! ODS's own kinds of property. Each is held as the attribute that its generic form shows.

use opbook_ods::{Constraint, Enum, Slot};

use super::enums;
use crate::cpp::{Val, all};
use crate::parse::lexer::Kind;
use crate::{AttrKind, Attribute, Param, Parser, Printer, Result, Type};

enum Shape<'a> {
    Unit,
    Bool,
    Int(u32),
    Text,
    /// With the keyword that it is wrapped in, if any.
    Enum(&'a Enum, Option<&'a str>),
    /// Held as an array of at most one.
    Optional(&'a Constraint),
    IntArray(u32),
    Array(&'a Constraint),
}

fn shape(constraint: &Constraint) -> Option<Shape<'_>> {
    let is = |class: &str| constraint.classes.contains(class) || constraint.origin.name == class;
    let base = constraint.base.as_deref();
    let width = |cpp: &str| {
        cpp.rsplit_once("int")?.1.trim_end_matches('>').strip_suffix("_t")?.parse().ok()
    };
    Some(match &constraint.enumeration {
        _ if is("OptionalProp") => Shape::Optional(base?),
        _ if is("IntArrayProp") => Shape::IntArray(width(&constraint.cpp_type)?),
        _ if is("ArrayProp") => Shape::Array(base?),
        _ if is("DefaultValuedProp") || is("ConfinedProp") => shape(base?)?,
        Some(enumeration) => Shape::Enum(enumeration, constraint.keyword.as_deref()),
        None if is("UnitProp") || is("UnitProperty") => Shape::Unit,
        None if is("BoolProp") || is("BoolProperty") => Shape::Bool,
        None if is("StringProp") || is("StringProperty") => Shape::Text,
        None if is("IntProp") || is("IntProperty") => Shape::Int(width(&constraint.cpp_type)?),
        None => return None,
    })
}

pub(super) fn is_known(constraint: &Constraint) -> bool {
    match shape(constraint) {
        Some(Shape::Optional(inner) | Shape::Array(inner)) => is_known(inner),
        shape => shape.is_some(),
    }
}

/// Whether an attribute converts to the property; `None` if C++ decides.
pub(crate) fn accepts(constraint: &Constraint, value: &Attribute) -> Option<bool> {
    let items = |inner| {
        value.as_array().map_or(Some(false), |items| all(items.iter().map(|it| accepts(inner, it))))
    };
    let converts = match shape(constraint).filter(|_| !value.is_unknown())? {
        Shape::Unit => *value.kind() == AttrKind::Unit || value.as_bool().is_some(),
        Shape::Bool => value.as_bool().is_some(),
        Shape::Int(_) => value.as_i64().is_some(),
        Shape::Text => matches!(value.kind(), AttrKind::String { .. }),
        Shape::Enum(enumeration, _) => {
            enums::text(enumeration, value.as_i64()?.cast_unsigned()).is_some()
        }
        Shape::IntArray(_) => matches!(value.kind(), AttrKind::DenseArray(_)),
        Shape::Optional(inner) | Shape::Array(inner) => items(inner)?,
    };
    let is_confined = constraint.is("ConfinedProp");
    (!converts || !is_confined).then_some(converts)
}

/// The integer for an enum that was given as its attribute.
pub(super) fn normal(constraint: &Constraint, value: &Attribute) -> Option<Attribute> {
    let Shape::Enum(enumeration, _) = shape(constraint)? else { return None };
    enums::stored(
        enumeration,
        value.as_dialect()?.param("value").and_then(Param::as_i64)?.cast_unsigned(),
    )
}

/// The attribute for a value that C++ gives.
pub(super) fn constant(constraint: &Constraint, value: &Val<'_>) -> Option<Attribute> {
    Some(match (shape(constraint)?, value) {
        (Shape::Unit, Val::Bool(true)) => Attribute::unit(),
        (Shape::Unit | Shape::Bool, _) => Attribute::bool(value.truth()?),
        (Shape::Int(width), _) => Attribute::int(value.int()?, Type::int(width)),
        (Shape::Text, Val::Text(text)) => Attribute::string(text),
        (Shape::Enum(enumeration, _), _) => enums::stored(enumeration, value.int()? as u64)?,
        (Shape::Optional(_), Val::Null) => Attribute::array([]),
        (Shape::Array(_), Val::List(items)) if items.is_empty() => Attribute::array([]),
        (Shape::IntArray(width), Val::List(items)) if items.is_empty() => {
            Attribute::dense_array(width, [])
        }
        _ => return None,
    })
}

pub(super) fn is_next(parser: &Parser<'_>, constraint: &Constraint) -> bool {
    match shape(constraint) {
        Some(Shape::Unit) => parser.at("unit") || parser.at("unit_absent"),
        Some(Shape::Bool | Shape::Int(_)) => {
            parser.at_integer() || parser.at("true") || parser.at("false")
        }
        Some(Shape::Text) => parser.token.kind == Kind::String,
        Some(Shape::Enum(_, Some(keyword))) => parser.at(keyword),
        Some(Shape::Enum(enumeration, None)) => enums::is_next(parser, enumeration),
        Some(Shape::Optional(inner)) => {
            parser.at("none") || parser.at("some") || is_next(parser, inner)
        }
        Some(Shape::IntArray(_) | Shape::Array(_)) => parser.at("["),
        // Reading it will say that it cannot be read.
        None => true,
    }
}

pub(super) fn read(parser: &mut Parser<'_>, slot: &Slot) -> Result<Attribute> {
    read_as(parser, &slot.name, &slot.constraint)
}

fn read_as(parser: &mut Parser<'_>, name: &str, constraint: &Constraint) -> Result<Attribute> {
    let Some(shape) = shape(constraint) else {
        return Err(parser.unreadable(format!("the property `{name}` has a C++ parser")));
    };
    Ok(match shape {
        Shape::Unit if parser.one_of(&["unit", "unit_absent"])? == 0 => Attribute::unit(),
        Shape::Unit => Attribute::bool(false),
        Shape::Bool => Attribute::bool(parser.integer()? != 0),
        Shape::Int(width) => Attribute::int(parser.integer()?, Type::int(width)),
        Shape::Text => Attribute::string(&parser.string()?),
        Shape::Enum(enumeration, keyword) => {
            let case = |parser: &mut Parser<'_>| enums::read(parser, enumeration, true);
            let value = match keyword {
                Some(keyword) => {
                    parser.expect(keyword).and_then(|()| parser.enclosed("<", ">", case))?
                }
                None => case(parser)?,
            };
            Attribute::int(value, Type::int(enumeration.bit_width))
        }
        Shape::Optional(_) if parser.eat("none") => Attribute::array([]),
        Shape::Optional(inner) if parser.eat("some") => {
            Attribute::array([parser.enclosed("<", ">", |parser| read_as(parser, name, inner))?])
        }
        Shape::Optional(inner) => Attribute::array([read_as(parser, name, inner)?]),
        Shape::IntArray(width) => parser.bracketed_dense_array(&Type::int(width))?,
        Shape::Array(inner) => {
            Attribute::array(parser.list("[", "]", |parser| read_as(parser, name, inner))?)
        }
    })
}

pub(super) fn write(printer: &mut Printer<'_>, constraint: &Constraint, value: &Attribute) {
    let items = value.as_array().unwrap_or_default();
    match shape(constraint) {
        Some(Shape::Unit) => {
            printer.text(if value.as_bool() == Some(false) { "unit_absent" } else { "unit" })
        }
        Some(Shape::Enum(enumeration, keyword)) => {
            let case =
                value.as_i64().and_then(|value| enums::text(enumeration, value.cast_unsigned()));
            let case = enums::bare_or_quoted(enumeration, &case.unwrap_or_default());
            printer.text(keyword.map_or(case.clone(), |keyword| format!("{keyword}<{case}>")));
        }
        Some(Shape::Optional(inner)) => match items {
            [only] => write(printer, inner, only),
            _ => printer.text("none"),
        },
        Some(Shape::IntArray(_)) => printer.stripped_attribute(value),
        Some(Shape::Array(inner)) => {
            printer.text("[");
            printer.commas(items, |printer, item| write(printer, inner, item));
            printer.text("]");
        }
        _ => printer.attribute_without_type(value),
    }
}
