//! ODS's own kinds of property. Each is held as the attribute that its generic form shows.

use opbook_ods::{Constraint, Enum, Slot};

use super::enums;
use crate::cpp::Val;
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
    Optional(Box<Shape<'a>>),
    IntArray(u32),
    Array(Box<Shape<'a>>),
}

fn shape(constraint: &Constraint) -> Option<Shape<'_>> {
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
        _ if is("OptionalProp") => Shape::Optional(item()?),
        _ if is("ArrayProp") => match *item()? {
            Shape::Int(width) if is("IntArrayProp") => Shape::IntArray(width),
            item => Shape::Array(Box::new(item)),
        },
        Some(enumeration) => Shape::Enum(enumeration, constraint.keyword.as_deref()),
        None if is("UnitProp") => Shape::Unit,
        None if is("IntProp") || is("StringProp") => plain(&constraint.cpp_type)?,
        None => return None,
    })
}

fn plain(cpp_type: &str) -> Option<Shape<'static>> {
    Some(match cpp_type {
        "bool" => Shape::Bool,
        "std::string" => Shape::Text,
        _ => Shape::Int(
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
    let Shape::Enum(enumeration, _) = shape(constraint)? else { return None };
    enums::stored(
        enumeration,
        value.as_dialect()?.param("value").and_then(Param::as_i64)?.cast_unsigned(),
    )
}

/// The attribute for a value that C++ gives.
pub(crate) fn constant(constraint: &Constraint, value: &Val<'_>) -> Option<Attribute> {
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

impl Shape<'_> {
    fn accepts(&self, value: &Attribute) -> bool {
        let items = |item: &Self, most| {
            value
                .as_array()
                .is_some_and(|all| all.len() <= most && all.iter().all(|it| item.accepts(it)))
        };
        match self {
            Shape::Unit => *value.kind() == AttrKind::Unit || value.as_bool().is_some(),
            Shape::Bool => value.as_bool().is_some(),
            Shape::Int(_) => value.as_i64().is_some(),
            Shape::Text => matches!(value.kind(), AttrKind::String { .. }),
            Shape::Enum(enumeration, _) => case(enumeration, value).is_some(),
            Shape::IntArray(_) => matches!(value.kind(), AttrKind::DenseArray(_)),
            Shape::Optional(item) => items(item, 1),
            Shape::Array(item) => items(item, usize::MAX),
        }
    }

    fn is_next(&self, parser: &Parser<'_>) -> bool {
        match self {
            Shape::Unit => parser.at("unit") || parser.at("unit_absent"),
            Shape::Bool | Shape::Int(_) => {
                parser.at_integer() || parser.at("true") || parser.at("false")
            }
            Shape::Text => parser.token.kind == Kind::String,
            Shape::Enum(_, Some(keyword)) => parser.at(keyword),
            Shape::Enum(enumeration, None) => enums::is_next(parser, enumeration),
            Shape::Optional(item) => parser.at("none") || parser.at("some") || item.is_next(parser),
            Shape::IntArray(_) | Shape::Array(_) => parser.at("["),
        }
    }

    fn read(&self, parser: &mut Parser<'_>) -> Result<Attribute> {
        Ok(match self {
            Shape::Unit if parser.one_of(&["unit", "unit_absent"])? == 0 => Attribute::unit(),
            Shape::Unit => Attribute::bool(false),
            Shape::Bool => Attribute::bool(parser.integer()? != 0),
            Shape::Int(width) => Attribute::int(parser.integer()?, Type::int(*width)),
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
            Shape::Optional(item) if parser.eat("some") => {
                Attribute::array([parser.enclosed("<", ">", |parser| item.read(parser))?])
            }
            Shape::Optional(item) => Attribute::array([item.read(parser)?]),
            Shape::IntArray(width) => parser.bracketed_dense_array(&Type::int(*width))?,
            Shape::Array(item) => {
                Attribute::array(parser.list("[", "]", |parser| item.read(parser))?)
            }
        })
    }

    fn write(&self, printer: &mut Printer<'_>, value: &Attribute) {
        match (self, value.as_array().unwrap_or_default()) {
            (Shape::Unit, _) => {
                printer.text(if value.as_bool() == Some(false) { "unit_absent" } else { "unit" })
            }
            (Shape::Enum(enumeration, keyword), _) => {
                let case = enums::bare_or_quoted(
                    enumeration,
                    &case(enumeration, value).unwrap_or_default(),
                );
                printer.text(keyword.map_or(case.clone(), |keyword| format!("{keyword}<{case}>")));
            }
            (Shape::Optional(item), [only]) => item.write(printer, only),
            (Shape::Optional(_), _) => printer.text("none"),
            (Shape::IntArray(_), _) => printer.stripped_attribute(value),
            (Shape::Array(item), items) => {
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
