//! An op's attributes as its format spells them, and their defaults.

use std::sync::Arc;

use opbook_ods::{self as ods, Constraint, ConstraintKind, Enum, Slot};

use super::parameter::{ParameterKind, shape};
use super::plan::{AttributeSlot, Plan};
use super::{Spelling, enums, property};
use crate::context::bare_class;
use crate::context::op_info::{DefaultValue, OpInfo, lazily};
use crate::cpp::classes::array_element;
use crate::cpp::{Scope, Val};
use crate::op_ref::{OPERAND_SEGMENTS, RESULT_SEGMENTS};
use crate::parse::lexer::Kind;
use crate::{Attribute, Context, Dictionary, Param, Parser, Printer, Result, Type, ValueParser};

/// How a format writes one attribute.
pub(super) enum Style {
    /// A bare case, for an enum kept in a builtin attribute.
    Keyword(Arc<Enum>),
    /// A bare case, for an enum that has an attribute of its own.
    Case(Box<Enum>),
    /// `@name`, for a string.
    Symbol,
    /// `[1, 2]`, for an `array<…>`.
    Bracketed(Type),
    /// Without `#dialect.name`. An enum between `<` and `>` `is_enclosed`.
    Stripped { name: String, is_enclosed: bool },
    /// In full, but without the `: type` if that is `implied`. A class that ODS does not define
    /// may have a parser of its own.
    Full { implied: Option<Type>, may_have_parser: bool },
    /// With an implied type that only C++ can build.
    Unreadable,
}

impl Plan {
    fn style<'a>(
        &self,
        context: &Context,
        slot: AttributeSlot<'a>,
        spelling: Spelling,
    ) -> &'a Style {
        let find = || style(&self.scope(context), &slot.constraint, spelling);
        lazily(&slot.plan.styles[spelling as usize], find)
    }

    /// Whether an attribute that may be absent is there.
    pub(super) fn is_next(
        &self,
        parser: &Parser<'_>,
        slot: AttributeSlot<'_>,
        spelling: Spelling,
    ) -> bool {
        let constraint = &slot.constraint;
        if constraint.kind == ConstraintKind::Property {
            return property::is_next(parser, constraint);
        }
        match (self.style(parser.context, slot, spelling), bare_class(&constraint.cpp_type)) {
            (Style::Keyword(enumeration), _) => enums::is_next(parser, enumeration),
            (Style::Case(enumeration), _) => enums::is_next(parser, enumeration),
            (Style::Symbol, _) | (_, "SymbolRefAttr") => parser.token.kind == Kind::Symbol,
            (_, "StringAttr") => parser.token.kind == Kind::String,
            (_, "ArrayAttr") => parser.at("["),
            (_, "DictionaryAttr" | "Attribute") => parser.at_attribute(),
            _ => parser.at_attribute() && !parser.at("{"),
        }
    }

    pub(super) fn read(
        &self,
        parser: &mut Parser<'_>,
        slot: AttributeSlot<'_>,
        spelling: Spelling,
    ) -> Result<Attribute> {
        let constraint = &slot.constraint;
        if constraint.kind == ConstraintKind::Property {
            return property::read(parser, &slot);
        }
        let style = self.style(parser.context, slot, spelling);
        let reader = std::ptr::from_ref(style).addr();
        match style {
            Style::Case(enumeration) => {
                let value = Val::Int(enums::read(parser, enumeration, true)?.into());
                let case = self.scope(parser.context).constant(constraint, value);
                Ok(case.unwrap_or_else(Attribute::unknown))
            }
            Style::Keyword(enumeration) => parser.recall_attribute(reader, |parser| {
                let case = enums::stored(enumeration, enums::read(parser, enumeration, false)?);
                Ok(case.unwrap_or_else(Attribute::unknown))
            }),
            Style::Symbol => Ok(Attribute::string(&parser.symbol_name()?)),
            Style::Bracketed(_) if parser.token.kind == Kind::Hash => parser.attribute(),
            Style::Bracketed(element) => parser.bracketed_dense_array(element),
            Style::Stripped { name, is_enclosed: true } if parser.at("<") => {
                parser.recall_attribute(reader, |parser| parser.stripped_attribute(name))
            }
            Style::Stripped { name, .. } => parser.stripped_attribute(name),
            Style::Full { implied, may_have_parser }
                if !may_have_parser || parser.token.kind == Kind::Hash =>
            {
                parser.attribute_as(implied.as_ref())
            }
            Style::Full { implied, .. } => {
                let function = ValueParser::Class(&constraint.cpp_type);
                match parser.interpret(&self.op.dialect, function, implied.as_ref()).transpose()? {
                    Some(Param::Attr(attribute)) => return Ok(attribute),
                    Some(_) => return Ok(Attribute::unknown()),
                    None => {}
                }
                let reason = format!("C++ decides how a `{}` is written", constraint.cpp_type);
                let unreadable = parser.unreadable(reason);
                parser.attribute_as(implied.as_ref()).map_err(|_| unreadable)
            }
            Style::Unreadable => {
                Err(parser.unreadable(format!("C++ builds the type of `{}`", slot.name)))
            }
        }
    }

    pub(super) fn can_write(&self, context: &Context, slot: AttributeSlot<'_>) -> bool {
        match slot.constraint.kind {
            ConstraintKind::Property => property::is_known(&slot.constraint),
            _ => !matches!(self.style(context, slot, Spelling::Stripped), Style::Unreadable),
        }
    }

    pub(super) fn write(
        &self,
        printer: &mut Printer<'_>,
        slot: AttributeSlot<'_>,
        value: &Attribute,
        spelling: Spelling,
    ) {
        if slot.constraint.kind == ConstraintKind::Property {
            return property::write(printer, &slot.constraint, value);
        }
        let stored = |enumeration: &Enum| enums::text(enumeration, value.as_i64()?.cast_unsigned());
        match self.style(printer.context, slot, spelling) {
            Style::Case(enumeration) => {
                let case = value.as_enum_case().map(str::to_owned).or_else(|| stored(enumeration));
                match enumeration.bits {
                    Some(_) => printer.text(case.unwrap_or_default()),
                    None => printer.keyword_or_string(&case.unwrap_or_default()),
                }
            }
            Style::Keyword(enumeration) => {
                let case = stored(enumeration);
                printer.keyword_or_string(case.as_deref().or(value.as_str()).unwrap_or_default());
            }
            Style::Symbol => printer.symbol_name(value.as_str().unwrap_or_default()),
            Style::Bracketed(_) | Style::Stripped { .. } => printer.stripped_attribute(value),
            Style::Full { implied: Some(_), .. } => printer.attribute_without_type(value),
            Style::Full { .. } | Style::Unreadable => printer.attribute(value),
        }
    }
}

fn style(scope: &Scope<'_>, constraint: &Constraint, spelling: Spelling) -> Style {
    if spelling == Spelling::Case {
        let held = held_enum(scope, constraint);
        return held.map_or(Style::Unreadable, |it| Style::Case(Box::new(it.clone())));
    }
    if let (Some(enumeration), None) = (&constraint.enumeration, &constraint.definition) {
        return Style::Keyword(enumeration.clone());
    }
    if constraint.is("SymbolNameAttr") {
        return Style::Symbol;
    }
    if spelling == Spelling::Stripped {
        if let Some(element) = array_element(&constraint.cpp_type) {
            return Style::Bracketed(element);
        }
        let definition =
            constraint.definition.as_ref().or_else(|| scope.definition(&constraint.cpp_type));
        if let Some(definition) = definition
            && (definition.has_cpp_parser || definition.assembly_format.is_some())
            && let Some(name) = definition.name.strip_prefix('#')
        {
            let is_closed = definition
                .assembly_format
                .as_ref()
                .is_some_and(|it| it.trim_end().ends_with("`>`"));
            let is_enclosed = is_closed && definition.enumeration.is_some();
            return Style::Stripped { name: name.to_owned(), is_enclosed };
        }
    }
    let implied = match constraint.value_type.as_ref().filter(|ty| ty.builder.is_some()) {
        Some(ty) if let Some(built) = scope.buildable(ty) => Some(built),
        Some(_) => return Style::Unreadable,
        None => None,
    };
    let may_have_parser =
        spelling == Spelling::Stripped && scope.may_have_parser(&constraint.cpp_type);
    Style::Full { implied, may_have_parser }
}

/// The enum that an attribute holds, be it as an `EnumAttr` or as its only parameter.
fn held_enum<'a>(scope: &Scope<'a>, constraint: &'a Constraint) -> Option<&'a Enum> {
    constraint.enumeration.as_deref().or_else(|| {
        let definition =
            constraint.definition.as_ref().or_else(|| scope.definition(&constraint.cpp_type))?;
        let [only] = &definition.parameters[..] else { return None };
        let ParameterKind::Enum(enumeration, _) = shape(scope, only)? else { return None };
        Some(enumeration)
    })
}

/// The value of each attribute and property that has a default which we can work out.
pub(crate) fn defaults(context: &Context, op: &ods::Op) -> Vec<DefaultValue> {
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
    let described = slots.filter_map(|slot| {
        let is_stored =
            slot.constraint.kind == ConstraintKind::Property || !slot.constraint.is_optional;
        Some(DefaultValue { name: slot.name.as_str().into(), value: default(slot)?, is_stored })
    });
    described.collect()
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
    for DefaultValue { name, value, is_stored } in info.defaults(context) {
        if *is_stored && attributes.get(name).is_none() {
            attributes.set_shared(name.clone(), value.clone());
        }
    }
    let groups = [(OPERAND_SEGMENTS, op.operands.len()), (RESULT_SEGMENTS, op.results.len())];
    for (sizes, count) in groups.iter().filter(|(sizes, _)| info.has(sizes.core)) {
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
        self.op(op)?.default_value(self, name)
    }
}
