//! The parameters of types and attributes, read and printed according to their C++ types.

use opbook_ods::{Enum, Parameter, TypeOrAttr};

use super::enums;
use crate::context::bare_class;
use crate::cpp::classes::{array_element, builtin_attribute, builtin_type};
use crate::cpp::{Scope, Val};
use crate::parse::lexer::Kind;
use crate::{Attribute, DialectValue, FloatKind, Param, Parser, Result, Type, ValueParser};

/// What a parameter holds.
pub(super) enum ParameterKind<'a> {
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
    List(Box<ParameterKind<'a>>),
}

/// `None` if only C++ knows how the parameter is written.
pub(super) fn shape<'a>(scope: &Scope<'a>, parameter: &'a Parameter) -> Option<ParameterKind<'a>> {
    let is_enum = parameter.classes.contains("EnumParameter");
    match &parameter.enumeration {
        Some(enumeration)
            if is_enum || parameter.parser.is_none() && !parameter.cpp_type.contains('<') =>
        {
            Some(ParameterKind::Enum(enumeration, parameter.printer.is_none()))
        }
        _ if parameter.parser.is_some() => None,
        _ => of_class(scope, &parameter.cpp_type),
    }
}

fn of_class<'a>(scope: &Scope<'a>, class: &'a str) -> Option<ParameterKind<'a>> {
    let class = class.trim().trim_start_matches("const ").trim_end_matches(['&', ' ']);
    if let Some((outer, inner)) = class.strip_suffix('>').and_then(|class| class.split_once('<')) {
        let inner = of_class(scope, inner.split(',').next().filter(|inner| !inner.contains('<'))?)?;
        return match outer.rsplit(':').next()? {
            "optional" | "Optional" => Some(inner),
            "ArrayRef" | "SmallVector" | "vector" => Some(ParameterKind::List(Box::new(inner))),
            _ => None,
        };
    }
    if let Some(enumeration) = scope.enumeration(class) {
        return Some(ParameterKind::Enum(enumeration, true));
    }
    if let Some(definition) = scope.definition(class) {
        let has_syntax = definition.mnemonic.is_some()
            && (definition.has_cpp_parser || definition.assembly_format.is_some());
        let stripped = has_syntax.then_some(&**definition);
        return Some(if definition.is_type {
            ParameterKind::Type(class, stripped)
        } else {
            ParameterKind::Attr(class, stripped)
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
        "APInt" => ParameterKind::Int { signed: true, bits: None },
        "int" => ParameterKind::Int { signed: true, bits: Some(32) },
        "unsigned" | "unsigned int" => ParameterKind::Int { signed: false, bits: Some(32) },
        "size_t" => ParameterKind::Int { signed: false, bits: Some(64) },
        "int8_t" | "int16_t" | "int32_t" | "int64_t" | "uint8_t" | "uint16_t" | "uint32_t"
        | "uint64_t" => {
            let bits = name.trim_matches(|it: char| !it.is_ascii_digit()).parse().ok();
            ParameterKind::Int { signed: !name.starts_with('u'), bits }
        }
        "bool" => ParameterKind::Bool,
        "StringRef" | "string" => ParameterKind::Text,
        "double" | "float" => ParameterKind::Float,
        "AffineMap" => ParameterKind::Map,
        _ if builtin_type(&Type::index(), name).is_some()
            || is_interface(opbook_ods::InterfaceKind::Type) =>
        {
            ParameterKind::Type(class, None)
        }
        _ if builtin_attribute(&Attribute::unit(), name).is_some()
            || is_interface(opbook_ods::InterfaceKind::Attribute) =>
        {
            ParameterKind::Attr(class, None)
        }
        // A `using` in a C++ header may have brought an enum of an inner namespace into sight.
        _ => {
            let mut named = scope.model.enums.iter().filter(|it| it.name == name);
            ParameterKind::Enum(named.next().filter(|_| named.next().is_none())?, true)
        }
    })
}

impl<'a> ParameterKind<'a> {
    /// Whether a parameter that is a `std::optional` is there.
    pub(super) fn is_next(&self, parser: &Parser<'_>) -> bool {
        match self {
            ParameterKind::Int { .. } | ParameterKind::Float => {
                parser.at_integer() || parser.token.kind == Kind::Float
            }
            ParameterKind::Bool => parser.at("true") || parser.at("false") || parser.at_integer(),
            ParameterKind::Text => parser.token.kind == Kind::String,
            ParameterKind::Enum(..) => matches!(parser.token.kind, Kind::Word | Kind::String),
            ParameterKind::Type(_, None) => parser.at_type(),
            ParameterKind::Attr(_, None) => parser.at_attribute(),
            ParameterKind::Map => parser.at("("),
            ParameterKind::List(item) => item.is_next(parser),
            ParameterKind::Type(..) | ParameterKind::Attr(..) => {
                !matches!(parser.peek(), ">" | "," | ")" | "]" | "")
            }
        }
    }

    pub(super) fn read(&self, parser: &mut Parser<'_>, scope: &Scope<'_>) -> Result<Param> {
        let start = parser.token.start;
        let (param, class) = match *self {
            ParameterKind::Int { signed, bits } => {
                return integer(parser, signed, bits).map(Param::Int);
            }
            ParameterKind::Bool => return Ok(Param::Bool(integer(parser, false, Some(1))? != 0)),
            ParameterKind::Text => return Ok(Param::String(parser.string()?)),
            ParameterKind::Float => {
                return Ok(Param::Text(FloatKind::F64.text(parser.float()?.to_bits().into())));
            }
            ParameterKind::Map => return Ok(Param::Text(parser.affine_map()?.to_string())),
            ParameterKind::Enum(enumeration, is_streamed) => {
                let is_quoted = enumeration.bits.as_ref().is_some_and(|bits| bits.prints_quoted);
                let value = enums::read(parser, enumeration, !(is_streamed && is_quoted))?;
                return Ok(Param::Enum {
                    value,
                    text: enums::text(enumeration, value).unwrap_or_default(),
                });
            }
            ParameterKind::List(ref item) => {
                return parser.separated(|parser| item.read(parser, scope)).map(Param::List);
            }
            ParameterKind::Type(class, None) | ParameterKind::Attr(class, None)
                if !matches!(parser.token.kind, Kind::Bang | Kind::Hash)
                    && scope.may_have_parser(class) =>
            {
                let reason = format!("C++ decides how a `{}` is written", bare_class(class));
                let param = parser.interpret(scope.dialect, ValueParser::Class(class), None);
                return param.unwrap_or_else(|| Err(parser.unreadable(reason)));
            }
            ParameterKind::Type(class, Some(definition)) if parser.token.kind != Kind::Bang => {
                (Param::Type(parser.stripped_type(&definition.name[1..])?), class)
            }
            ParameterKind::Type(class, _) => (Param::Type(parser.ty()?), class),
            ParameterKind::Attr(class, Some(definition)) => {
                (Param::Attr(parser.stripped_attribute(&definition.name[1..])?), class)
            }
            ParameterKind::Attr(class, None) => {
                match array_element(class).filter(|_| parser.at("[")) {
                    Some(element) => (Param::Attr(parser.bracketed_dense_array(&element)?), class),
                    None => (Param::Attr(parser.attribute()?), class),
                }
            }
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
            (ParameterKind::List(item), Param::List(items)) => {
                for (position, param) in items.iter().enumerate() {
                    out.push_text(if position == 0 { "" } else { ", " });
                    item.write(out, param, qualified);
                }
            }
            (ParameterKind::Type(_, Some(_)), Param::Type(ty))
                if !qualified && stripped(ty.as_dialect()).is_some() =>
            {
                ty.as_dialect().into_iter().for_each(|value| out.push_stripped(value));
            }
            (ParameterKind::Attr(_, Some(_)), Param::Attr(attribute))
                if !qualified && stripped(attribute.as_dialect()).is_some() =>
            {
                attribute.as_dialect().into_iter().for_each(|value| out.push_stripped(value));
            }
            (ParameterKind::Attr(class, None), Param::Attr(attribute))
                if !qualified && array_element(class).is_some() =>
            {
                let mut writer = crate::print::writer::Writer::default();
                writer.stripped_attribute(attribute);
                out.push_text(&writer.out);
            }
            (ParameterKind::Enum(enumeration, true), Param::Enum { text, .. }) => {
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
            (ParameterKind::Int { signed, .. }, _) => {
                Param::Int(value.int().filter(|&value| *signed || value >= 0)?)
            }
            (ParameterKind::Bool, _) => Param::Bool(value.int()? != 0),
            (ParameterKind::Text, Val::Text(text)) => Param::String(text.clone()),
            (ParameterKind::Type(..), Val::Type(ty)) => Param::Type(ty.clone()),
            (ParameterKind::Attr(..), Val::Attr(attribute)) => Param::Attr(attribute.clone()),
            (ParameterKind::Enum(enumeration, _), _) => {
                let value = value.int()? as u64;
                Param::Enum { value, text: enums::text(enumeration, value)? }
            }
            (ParameterKind::List(item), Val::List(items)) => {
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
        Some(ParameterKind::Int { .. } | ParameterKind::Bool | ParameterKind::Enum(..))
            if is_empty =>
        {
            Val::Int(0)
        }
        Some(ParameterKind::Text) if is_empty => Val::Text(String::new()),
        Some(ParameterKind::List(_)) if is_empty => Val::List(Vec::new()),
        _ if is_empty => Val::Null,
        _ => scope.run(code),
    };
    match value {
        Val::Null => Some(None),
        // An enum need not have a case for zero.
        _ => shape(scope, parameter)?.constant(&value).map(Some).or(is_empty.then_some(None)),
    }
}
