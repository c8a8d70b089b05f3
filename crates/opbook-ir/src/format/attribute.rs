//! An op's attributes as its format spells them, and their defaults.

use opbook_ods::{self as ods, Constraint, ConstraintKind, Enum, Slot};

use super::parameter::{Shape, shape};
use super::{Spelling, enums, property};
use crate::context::{OpInfo, bare_class};
use crate::cpp::classes::array_element;
use crate::cpp::{Scope, Val};
use crate::op_ref::{OPERAND_SEGMENTS, RESULT_SEGMENTS};
use crate::parse::lexer::Kind;
use crate::{Attribute, Context, Dictionary, Param, Parser, Printer, Result, Type, ValueParser};

/// How a format writes one attribute.
enum Style<'a> {
    /// A bare case, for an enum kept in a builtin attribute.
    Keyword(&'a Enum),
    /// A bare case, for an enum that has an attribute of its own.
    Case(&'a Enum),
    /// `@name`, for a string.
    Symbol,
    /// `[1, 2]`, for an `array<…>`.
    Bracketed(Type),
    /// Without `#dialect.name`.
    Stripped(&'a str),
    /// In full, but without the `: type` if that is implied.
    Full(Option<Type>),
    /// With an implied type that only C++ can build.
    Unreadable,
}

fn style<'a>(scope: &Scope<'a>, constraint: &'a Constraint, spelling: Spelling) -> Style<'a> {
    if spelling == Spelling::Case {
        return held_enum(scope, constraint).map_or(Style::Unreadable, Style::Case);
    }
    let qualified = spelling == Spelling::Full;
    if let (Some(enumeration), None) = (&constraint.enumeration, &constraint.definition) {
        return Style::Keyword(enumeration);
    }
    if constraint.is("SymbolNameAttr") {
        return Style::Symbol;
    }
    if let Some(element) = array_element(&constraint.cpp_type).filter(|_| !qualified) {
        return Style::Bracketed(element);
    }
    let definition =
        constraint.definition.as_ref().or_else(|| scope.definition(&constraint.cpp_type));
    let has_syntax =
        |it: &&std::sync::Arc<ods::TypeOrAttr>| it.has_cpp_parser || it.assembly_format.is_some();
    if let Some(name) = definition
        .filter(has_syntax)
        .and_then(|it| it.name.strip_prefix('#'))
        .filter(|_| !qualified)
    {
        return Style::Stripped(name);
    }
    match constraint.value_type.as_ref().filter(|ty| ty.builder.is_some()) {
        Some(ty) => scope.buildable(ty).map_or(Style::Unreadable, |ty| Style::Full(Some(ty))),
        None => Style::Full(None),
    }
}

/// Whether an attribute that may be absent is there.
pub(super) fn is_next(
    parser: &Parser<'_>,
    scope: &Scope<'_>,
    slot: &Slot,
    spelling: Spelling,
) -> bool {
    let constraint = &slot.constraint;
    if constraint.kind == ConstraintKind::Property {
        return property::is_next(parser, constraint);
    }
    match (style(scope, constraint, spelling), bare_class(&constraint.cpp_type)) {
        (Style::Keyword(enumeration) | Style::Case(enumeration), _) => {
            enums::is_next(parser, enumeration)
        }
        (Style::Symbol, _) | (_, "SymbolRefAttr") => parser.token.kind == Kind::Symbol,
        (_, "StringAttr") => parser.token.kind == Kind::String,
        (_, "ArrayAttr") => parser.at("["),
        (_, "DictionaryAttr" | "Attribute") => parser.at_attribute(),
        _ => parser.at_attribute() && !parser.at("{"),
    }
}

pub(super) fn read(
    parser: &mut Parser<'_>,
    scope: &Scope<'_>,
    slot: &Slot,
    spelling: Spelling,
) -> Result<Attribute> {
    let constraint = &slot.constraint;
    if constraint.kind == ConstraintKind::Property {
        return property::read(parser, slot);
    }

    match style(scope, constraint, spelling) {
        Style::Case(enumeration) => {
            let value = Val::Int(enums::read(parser, enumeration, true)?.into());
            Ok(scope.constant(constraint, value).unwrap_or_else(Attribute::unknown))
        }
        Style::Keyword(enumeration) => {
            Ok(enums::stored(enumeration, enums::read(parser, enumeration, false)?)
                .unwrap_or_else(Attribute::unknown))
        }
        Style::Symbol => Ok(Attribute::string(&parser.symbol_name()?)),
        Style::Bracketed(_) if parser.token.kind == Kind::Hash => parser.attribute(),
        Style::Bracketed(element) => parser.bracketed_dense_array(&element),
        Style::Stripped(name) => parser.stripped_attribute(name),
        Style::Full(ty)
            if spelling == Spelling::Full
                || parser.token.kind == Kind::Hash
                || !scope.may_have_parser(&constraint.cpp_type) =>
        {
            parser.attribute_as(ty.as_ref())
        }
        // A class that ODS does not define may have a parser of its own.
        Style::Full(ty) => {
            let function = ValueParser::Class(&constraint.cpp_type);
            match parser.interpret(scope.dialect, function, ty.as_ref()).transpose()? {
                Some(Param::Attr(attribute)) => return Ok(attribute),
                Some(_) => return Ok(Attribute::unknown()),
                None => {}
            }
            let reason = format!("C++ decides how a `{}` is written", constraint.cpp_type);
            let unreadable = parser.unreadable(reason);
            parser.attribute_as(ty.as_ref()).map_err(|_| unreadable)
        }
        Style::Unreadable => {
            Err(parser.unreadable(format!("C++ builds the type of `{}`", slot.name)))
        }
    }
}

pub(super) fn can_write(scope: &Scope<'_>, slot: &Slot) -> bool {
    match slot.constraint.kind {
        ConstraintKind::Property => property::is_known(&slot.constraint),
        _ => !matches!(style(scope, &slot.constraint, Spelling::Stripped), Style::Unreadable),
    }
}

pub(super) fn write(
    printer: &mut Printer<'_>,
    scope: &Scope<'_>,
    slot: &Slot,
    value: &Attribute,
    spelling: Spelling,
) {
    if slot.constraint.kind == ConstraintKind::Property {
        return property::write(printer, &slot.constraint, value);
    }
    match style(scope, &slot.constraint, spelling) {
        Style::Case(enumeration) => {
            let stored = || enums::text(enumeration, value.as_i64()?.cast_unsigned());
            let case = value.as_enum_case().map(str::to_owned).or_else(stored).unwrap_or_default();
            match enumeration.bits {
                Some(_) => printer.text(case),
                None => printer.keyword_or_string(&case),
            }
        }
        Style::Keyword(enumeration) => {
            let case =
                value.as_i64().and_then(|value| enums::text(enumeration, value.cast_unsigned()));
            printer.keyword_or_string(case.as_deref().or(value.as_str()).unwrap_or_default());
        }
        Style::Symbol => printer.symbol_name(value.as_str().unwrap_or_default()),
        Style::Bracketed(_) | Style::Stripped(_) => printer.stripped_attribute(value),
        Style::Full(Some(_)) => printer.attribute_without_type(value),
        Style::Full(None) | Style::Unreadable => printer.attribute(value),
    }
}

/// The enum that an attribute holds, be it as an `EnumAttr` or as its only parameter.
fn held_enum<'a>(scope: &Scope<'a>, constraint: &'a Constraint) -> Option<&'a Enum> {
    constraint.enumeration.as_deref().or_else(|| {
        let definition =
            constraint.definition.as_ref().or_else(|| scope.definition(&constraint.cpp_type))?;
        let [only] = &definition.parameters[..] else { return None };
        let Shape::Enum(enumeration, _) = shape(scope, only)? else { return None };
        Some(enumeration)
    })
}

/// The value of each attribute and property that has a default which we can work out.
pub(crate) fn defaults(context: &Context, op: &ods::Op) -> Vec<(String, Attribute)> {
    let scope = Scope::new(context, &op.dialect);
    let default = |slot: &Slot| {
        let constraint = &slot.constraint;
        let code = constraint.default_value.as_ref()?;
        // An enum's default is often named without its namespace, or even without the enum.
        let case = held_enum(&scope, constraint).and_then(|enumeration| {
            if code.trim() == "{}" {
                return enumeration.cases.iter().find(|case| case.value == 0);
            }
            let symbol = code.rsplit(':').next().filter(|_| !code.contains('|'))?;
            enumeration.cases.iter().find(|case| case.symbol == symbol.trim())
        });
        let value = case.map_or_else(|| scope.run(code), |case| Val::Int(case.value.into()));
        match constraint.kind {
            ConstraintKind::Property => property::constant(constraint, &value),
            _ => scope.constant(constraint, value),
        }
    };
    let slots = op.attributes.iter().chain(&op.properties);
    slots.filter_map(|slot| Some((slot.name.clone(), default(slot)?))).collect()
}

/// Gives an op the attributes that MLIR adds on creating it.
pub(crate) fn complete(context: &Context, info: &OpInfo, attributes: &mut Dictionary) {
    let Some(op) = &info.definition else { return };

    for slot in &op.properties {
        if let Some(value) =
            attributes.get(&slot.name).and_then(|it| property::normal(&slot.constraint, it))
        {
            attributes.set(&slot.name, value);
        }
    }
    for (name, value) in info.defaults(context) {
        let stays_absent =
            op.attributes.iter().any(|slot| slot.name == *name && slot.constraint.is_optional);
        if !stays_absent && attributes.get(name).is_none() {
            attributes.set(name, value.clone());
        }
    }
    let groups = [(OPERAND_SEGMENTS, op.operands.len()), (RESULT_SEGMENTS, op.results.len())];
    for (sizes, count) in groups.iter().filter(|(sizes, _)| op.has_trait(sizes.trait_name)) {
        if attributes.get(sizes.attribute).is_none() && op.dialect.uses_properties {
            let old = attributes.remove(sizes.old_attribute);
            attributes.set(
                sizes.attribute,
                old.unwrap_or_else(|| Attribute::dense_array(32, vec![0; *count])),
            );
        }
    }
}

fn slot<'a>(op: &'a ods::Op, name: &str) -> Option<&'a Slot> {
    op.attributes.iter().chain(&op.properties).find(|slot| slot.name == name)
}

impl Parser<'_> {
    /// A bare case of the enum in the attribute `name` of the op being read.
    pub fn enum_keyword(&mut self, name: &str) -> Result<Attribute> {
        let op = self.current.info.and_then(|info| info.definition.as_deref());
        let cases = op.and_then(|op| slot(op, name)?.constraint.enumeration.as_ref());
        let value = op.zip(cases).map(|(op, cases)| {
            let words: Vec<&str> = cases.cases.iter().map(|case| &*case.keyword).collect();
            Ok(self.context.enum_attribute(&op.name, name, words[self.one_of(&words)?]))
        });
        value.transpose()?.flatten().ok_or_else(|| self.unreadable(format!("`{name}` is no enum")))
    }
}

impl Context {
    /// The value that the enum attribute or property `name` of the op `op` has for a case, such as
    /// `slt` or `nsw, nuw`, however the op stores it.
    pub fn enum_attribute(&self, op: &str, name: &str, case: &str) -> Option<Attribute> {
        let op = self.definition(op)?;
        let constraint = &slot(op, name)?.constraint;
        let scope = Scope::new(self, &op.dialect);
        scope.constant(
            constraint,
            Val::Int(enums::value(held_enum(&scope, constraint)?, case)?.into()),
        )
    }

    /// The value that the attribute or property `name` of the op `op` has when it is left out.
    pub fn default_attribute(&self, op: &str, name: &str) -> Option<&Attribute> {
        self.op(op)?.defaults(self).iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }
}
