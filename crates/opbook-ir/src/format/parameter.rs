//! The parameters of types and attributes, read and printed according to their C++ types.

use opbook_ods::{Enum, Parameter, TypeOrAttr};

use super::enums;
use crate::context::bare_class;
use crate::cpp::classes::{array_element, builtin_attribute, builtin_type};
use crate::cpp::{Scope, Val};
use crate::parse::lexer::Kind;
use crate::{Attribute, DialectValue, FloatKind, Param, Parser, Result, Type, ValueParser};

/// What a parameter holds.
pub(super) enum Shape<'a> {
    /// With its width, unless that is an `APInt`'s.
    Int {
        signed: bool,
        bits: Option<u32>,
    },
    Bool,
    Text,
    Float,
    /// With whether C++ streams it, and so puts odd spellings in quotes. If not, it is an
    /// `EnumParameter`, whose bits may always stand one after the other.
    Enum(&'a Enum, bool),
    /// With its C++ class, and its definition if it is written without its name.
    Type(&'a str, Option<&'a TypeOrAttr>),
    Attr(&'a str, Option<&'a TypeOrAttr>),
    Map,
    List(Box<Shape<'a>>),
}

/// `None` if only C++ knows how the parameter is written.
pub(super) fn shape<'a>(scope: &Scope<'a>, parameter: &'a Parameter) -> Option<Shape<'a>> {
    let is_enum = parameter.classes.contains("EnumParameter");
    match &parameter.enumeration {
        Some(enumeration)
            if is_enum || parameter.parser.is_none() && !parameter.cpp_type.contains('<') =>
        {
            Some(Shape::Enum(enumeration, parameter.printer.is_none()))
        }
        _ if parameter.parser.is_some() => None,
        _ => of_class(scope, &parameter.cpp_type),
    }
}

fn of_class<'a>(scope: &Scope<'a>, class: &'a str) -> Option<Shape<'a>> {
    let class = class.trim().trim_start_matches("const ").trim_end_matches(['&', ' ']);
    if let Some((outer, inner)) = class.strip_suffix('>').and_then(|class| class.split_once('<')) {
        let inner = of_class(scope, inner.split(',').next().filter(|inner| !inner.contains('<'))?)?;
        return match outer.rsplit(':').next()? {
            "optional" | "Optional" => Some(inner),
            "ArrayRef" | "SmallVector" | "vector" => Some(Shape::List(Box::new(inner))),
            _ => None,
        };
    }
    if let Some(enumeration) = scope.enumeration(class) {
        return Some(Shape::Enum(enumeration, true));
    }
    if let Some(definition) = scope.definition(class) {
        let has_syntax = definition.mnemonic.is_some()
            && (definition.has_cpp_parser || definition.assembly_format.is_some());
        let stripped = has_syntax.then_some(&**definition);
        return Some(if definition.is_type {
            Shape::Type(class, stripped)
        } else {
            Shape::Attr(class, stripped)
        });
    }
    let name = bare_class(class).trim_start_matches("llvm::").trim_start_matches("std::");
    let is_interface = |kind| {
        scope
            .model
            .interfaces
            .iter()
            .any(|it| it.kind == kind && name.rsplit(':').next() == Some(&it.name))
    };
    Some(match name {
        "APInt" => Shape::Int { signed: true, bits: None },
        "int" => Shape::Int { signed: true, bits: Some(32) },
        "unsigned" | "unsigned int" => Shape::Int { signed: false, bits: Some(32) },
        "size_t" => Shape::Int { signed: false, bits: Some(64) },
        "int8_t" | "int16_t" | "int32_t" | "int64_t" | "uint8_t" | "uint16_t" | "uint32_t"
        | "uint64_t" => {
            let bits = name.trim_matches(|it: char| !it.is_ascii_digit()).parse().ok();
            Shape::Int { signed: !name.starts_with('u'), bits }
        }
        "bool" => Shape::Bool,
        "StringRef" | "string" => Shape::Text,
        "double" | "float" => Shape::Float,
        "AffineMap" => Shape::Map,
        _ if builtin_type(&Type::index(), name).is_some()
            || is_interface(opbook_ods::InterfaceKind::Type) =>
        {
            Shape::Type(class, None)
        }
        _ if builtin_attribute(&Attribute::unit(), name).is_some()
            || is_interface(opbook_ods::InterfaceKind::Attribute) =>
        {
            Shape::Attr(class, None)
        }
        // A `using` in a C++ header may have brought an enum of an inner namespace into sight.
        _ => {
            let mut named = scope.model.enums.iter().filter(|it| it.name == name);
            Shape::Enum(named.next().filter(|_| named.next().is_none())?, true)
        }
    })
}

impl<'a> Shape<'a> {
    /// Whether a parameter that is a `std::optional` is there.
    pub(super) fn is_next(&self, parser: &Parser<'_>) -> bool {
        match self {
            Shape::Int { .. } | Shape::Float => {
                parser.at_integer() || parser.token.kind == Kind::Float
            }
            Shape::Bool => parser.at("true") || parser.at("false") || parser.at_integer(),
            Shape::Text => parser.token.kind == Kind::String,
            Shape::Enum(..) => matches!(parser.token.kind, Kind::Word | Kind::String),
            Shape::Type(_, None) => parser.at_type(),
            Shape::Attr(_, None) => parser.at_attribute(),
            Shape::Map => parser.at("("),
            Shape::List(item) => item.is_next(parser),
            Shape::Type(..) | Shape::Attr(..) => {
                !matches!(parser.peek(), ">" | "," | ")" | "]" | "")
            }
        }
    }

    pub(super) fn read(&self, parser: &mut Parser<'_>, scope: &Scope<'_>) -> Result<Param> {
        let start = parser.token.start;
        let (param, class) = match *self {
            Shape::Int { signed, bits } => return integer(parser, signed, bits).map(Param::Int),
            Shape::Bool => return Ok(Param::Bool(integer(parser, false, Some(1))? != 0)),
            Shape::Text => return Ok(Param::String(parser.string()?)),
            Shape::Float => {
                return Ok(Param::Text(FloatKind::F64.text(parser.float()?.to_bits().into())));
            }
            Shape::Map => return Ok(Param::Text(parser.affine_map()?.to_string())),
            Shape::Enum(enumeration, is_streamed) => {
                let is_quoted = enumeration.bits.as_ref().is_some_and(|bits| bits.prints_quoted);
                let value = enums::read(parser, enumeration, !(is_streamed && is_quoted))?;
                return Ok(Param::Enum {
                    value,
                    text: enums::text(enumeration, value).unwrap_or_default(),
                });
            }
            Shape::List(ref item) => {
                return parser.separated(|parser| item.read(parser, scope)).map(Param::List);
            }
            Shape::Type(class, None) | Shape::Attr(class, None)
                if !matches!(parser.token.kind, Kind::Bang | Kind::Hash)
                    && scope.may_have_parser(class) =>
            {
                let reason = format!("C++ decides how a `{}` is written", bare_class(class));
                let param = parser.interpret(scope.dialect, ValueParser::Class(class), None);
                return param.unwrap_or_else(|| Err(parser.unreadable(reason)));
            }
            Shape::Type(class, Some(definition)) if parser.token.kind != Kind::Bang => {
                (Param::Type(parser.stripped_type(&definition.name[1..])?), class)
            }
            Shape::Type(class, _) => (Param::Type(parser.ty()?), class),
            Shape::Attr(class, Some(definition)) => {
                (Param::Attr(parser.stripped_attribute(&definition.name[1..])?), class)
            }
            Shape::Attr(class, None) => match array_element(class).filter(|_| parser.at("[")) {
                Some(element) => (Param::Attr(parser.bracketed_dense_array(&element)?), class),
                None => (Param::Attr(parser.attribute()?), class),
            },
        };
        match scope.is_a(&Val::from(&param), class) {
            Some(false) => Err(parser
                .error_at(parser.since(start), format!("expected a `{}` here", bare_class(class)))),
            Some(true) => Ok(param),
            None => {
                parser.unchecked(
                    parser.since(start),
                    format!("C++ decides whether this is a `{}`", bare_class(class)),
                );
                Ok(param)
            }
        }
    }

    pub(super) fn write(&self, out: &mut DialectValue, param: &Param, qualified: bool) {
        fn stripped(value: Option<&DialectValue>) -> Option<&DialectValue> {
            value.filter(|value| !value.body().is_empty())
        }
        match (self, param) {
            (Shape::List(item), Param::List(items)) => {
                for (position, param) in items.iter().enumerate() {
                    out.push_text(if position == 0 { "" } else { ", " });
                    item.write(out, param, qualified);
                }
            }
            (Shape::Type(_, Some(_)), Param::Type(ty))
                if !qualified && stripped(ty.as_dialect()).is_some() =>
            {
                ty.as_dialect().into_iter().for_each(|value| out.push_stripped(value));
            }
            (Shape::Attr(_, Some(_)), Param::Attr(attribute))
                if !qualified && stripped(attribute.as_dialect()).is_some() =>
            {
                attribute.as_dialect().into_iter().for_each(|value| out.push_stripped(value));
            }
            (Shape::Attr(class, None), Param::Attr(attribute))
                if !qualified && array_element(class).is_some() =>
            {
                let mut writer = crate::print::writer::Writer::default();
                writer.stripped_attribute(attribute);
                out.push_text(&writer.out);
            }
            (Shape::Enum(enumeration, true), Param::Enum { text, .. }) => {
                out.push_text(&enums::bare_or_quoted(enumeration, text))
            }
            (_, Param::Type(ty)) => out.push_type(ty),
            (_, Param::Attr(attribute)) => out.push_attribute(attribute),
            (_, Param::Int(value)) => out.push_text(&value.to_string()),
            (_, Param::Bool(value)) => out.push_text(&value.to_string()),
            (_, Param::String(text)) => out.push_text(&Attribute::string(text).to_string()),
            (_, Param::Enum { text, .. } | Param::Text(text)) => out.push_text(text),
            (_, Param::List(_) | Param::Null) => out.opaque = true,
        }
    }

    /// The parameter for a value that C++ gives.
    pub(super) fn constant(&self, value: &Val<'_>) -> Option<Param> {
        Some(match (self, value) {
            (Shape::Int { signed, .. }, _) => {
                Param::Int(value.int().filter(|&value| *signed || value >= 0)?)
            }
            (Shape::Bool, _) => Param::Bool(value.int()? != 0),
            (Shape::Text, Val::Text(text)) => Param::String(text.clone()),
            (Shape::Type(..), Val::Type(ty)) => Param::Type(ty.clone()),
            (Shape::Attr(..), Val::Attr(attribute)) => Param::Attr(attribute.clone()),
            (Shape::Enum(enumeration, _), _) => {
                let value = value.int()? as u64;
                Param::Enum { value, text: enums::text(enumeration, value)? }
            }
            (Shape::List(item), Val::List(items)) => {
                Param::List(items.iter().map(|it| item.constant(it)).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }
}

/// A number that fits the C++ type. A negative one wraps if the type is unsigned.
fn integer(parser: &mut Parser<'_>, signed: bool, bits: Option<u32>) -> Result<i128> {
    let start = parser.token.start;
    let value = i128::try_from(parser.wide_integer()?);
    let Some(bits) = bits else {
        return value.map_err(|_| parser.unreadable("this integer is too wide for opbook"));
    };
    let range = -(1 << (bits - 1))..1 << (bits - u32::from(signed));
    match value {
        Ok(value) if range.contains(&value) => {
            Ok(if signed { value } else { value.rem_euclid(1 << bits) })
        }
        _ => {
            Err(parser.error_at(parser.since(start), "this integer is too large for its parameter"))
        }
    }
}

/// Whether the parameter's parser can do without any text. A default is not enough for that: it
/// only lets a group or a list leave the parameter out.
pub(super) fn may_be_absent(parameter: &Parameter) -> bool {
    let outer = parameter.cpp_storage_type.split('<').next().unwrap_or_default();
    outer.trim_end().ends_with("ptional")
}

/// What a parameter is when it is left out: `Some(None)` for nothing, `None` if we cannot tell.
pub(super) fn default(scope: &Scope<'_>, parameter: &Parameter) -> Option<Option<Param>> {
    let code = parameter.default_value.as_ref()?.trim();
    let is_empty = code == "{}"
        || code
            .strip_suffix("()")
            .is_some_and(|class| class.trim() == parameter.cpp_storage_type.trim());
    let value = match shape(scope, parameter) {
        _ if is_empty && parameter.cpp_type.contains("ptional<") => return Some(None),
        Some(Shape::Int { .. } | Shape::Bool | Shape::Enum(..)) if is_empty => Val::Int(0),
        Some(Shape::Text) if is_empty => Val::Text(String::new()),
        Some(Shape::List(_)) if is_empty => Val::List(Vec::new()),
        _ if is_empty => Val::Null,
        _ => scope.run(code),
    };
    match value {
        Val::Null => Some(None),
        // An enum need not have a case for zero.
        _ => shape(scope, parameter)?.constant(&value).map(Some).or(is_empty.then_some(None)),
    }
}
