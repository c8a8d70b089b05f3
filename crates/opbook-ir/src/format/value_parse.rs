//! Reading a type or attribute by its `assemblyFormat`.

use opbook_ods::format::{Element, ElementKind};
use opbook_ods::{Parameter, TypeOrAttr};

use super::parameter::{ParameterKind, default, may_be_absent, shape};
use super::value_print::{
    assemble, build_value, held_in_struct, is_bracketed, members, normal, parameter,
    value_directive,
};
use super::{enums, is_whitespace, unwrapped};
use crate::context::guard;
use crate::cpp::{Scope, Val};
use crate::parse::lexer::Kind;
use crate::{
    Arg, AttrKind, DialectValue, Directive, Error, ErrorKind, Param, Parser, Passed, Result,
    ValueParser,
};

/// Reads what follows the mnemonic.
pub(crate) fn parse_value<'a>(
    parser: &mut Parser<'a>,
    definition: &'a TypeOrAttr,
    elements: &'a [Element],
) -> Result<DialectValue> {
    let start = parser.token.start;
    let scope = Scope::new(parser.context, &definition.dialect);
    let params = vec![None; definition.parameters.len()];
    let mut reading = ValueReader { parser, scope, definition, params, is_interpreted: false };
    elements.iter().try_for_each(|element| reading.element(element))?;
    let ValueReader { parser, scope, params, is_interpreted, .. } = reading;
    for (parameter, param) in definition.parameters.iter().zip(&params) {
        let Some((constraint, param)) = parameter.constraint.as_ref().zip(param.as_ref()) else {
            continue;
        };
        let Some(predicate) = &constraint.predicate else { continue };
        let subject = format!("the `{}` of `{}`", parameter.name, definition.name);
        match scope.holds(predicate, Val::from(param)) {
            Some(true) => {}
            Some(false) => {
                let message = format!("{subject} must be {}", constraint.summary);
                return Err(Error::new(ErrorKind::Constraint, parser.since(start), message));
            }
            None => parser.unchecked(parser.since(start), format!("C++ checks {subject}")),
        }
    }
    Ok(assemble(&scope, definition, elements, params, is_interpreted))
}

struct ValueReader<'r, 'a> {
    parser: &'r mut Parser<'a>,
    scope: Scope<'a>,
    definition: &'a TypeOrAttr,
    params: Vec<Option<Param>>,
    /// Whether the project's C++ has read any of them.
    is_interpreted: bool,
}

impl<'a> ValueReader<'_, 'a> {
    fn element(&mut self, element: &'a Element) -> Result<()> {
        match &unwrapped(element).kind {
            ElementKind::Literal(literal) => self.parser.expect(literal),
            ElementKind::Newline | ElementKind::Space | ElementKind::NoSpace => Ok(()),
            ElementKind::Params => self.positional(),
            ElementKind::Struct(arguments) => self.keyed(arguments),
            ElementKind::Custom { name, arguments } => self.custom(name, arguments),
            ElementKind::Optional { then, otherwise } => {
                let mut elements = then.iter().filter(|element| !is_whitespace(element));
                match elements.next() {
                    Some(first) if self.leads(first)? => {
                        elements.try_for_each(|it| self.element(it))
                    }
                    _ => otherwise.iter().try_for_each(|element| self.element(element)),
                }
            }
            _ => {
                let (position, _) = parameter(self.definition, element)
                    .ok_or_else(|| self.unreadable("a format that does not fit it"))?;
                self.parameter(position)
            }
        }
    }

    /// Reads the first element of an optional group, and returns whether the rest follows.
    fn leads(&mut self, first: &'a Element) -> Result<bool> {
        if let ElementKind::Literal(literal) = &first.kind {
            return Ok(self.parser.eat(literal));
        }
        let start = self.parser.token.start;
        let outcome = self.element(first);
        let has_moved = self.parser.token.start != start;
        let is_custom = matches!(first.kind, ElementKind::Custom { .. });
        match outcome {
            Err(error) if is_custom && !has_moved && error.kind == ErrorKind::Syntax => {
                return Ok(false);
            }
            outcome => outcome?,
        }
        // The generated parser tests the value itself, so a zero counts as absent.
        let is_zero = parameter(self.definition, first).is_some_and(|(at, parameter)| {
            !may_be_absent(parameter) && self.params[at].as_ref().and_then(Param::as_i64) == Some(0)
        });
        Ok(has_moved && !is_zero)
    }

    fn unreadable(&self, what: &str) -> Error {
        self.parser.unreadable(format!("`{}` has {what}", self.definition.name))
    }

    fn parameter(&mut self, position: usize) -> Result<()> {
        let parameter: &'a Parameter = &self.definition.parameters[position];
        let Some(shape) = shape(&self.scope, parameter) else {
            let function = ValueParser::Parameter(parameter);
            if let Some(param) = self.parser.interpret(&self.definition.dialect, function, None) {
                self.is_interpreted = true;
                self.params[position] = normal(&self.scope, parameter, param?);
                return Ok(());
            }
            return Err(
                self.unreadable(&format!("a parameter that C++ parses, `{}`", parameter.name))
            );
        };
        if !may_be_absent(parameter) || shape.is_next(self.parser) {
            self.params[position] = Some(shape.read(self.parser, &self.scope)?);
        }
        Ok(())
    }

    /// `params`: all of them in order, of which the last may be left out if they have defaults.
    fn positional(&mut self) -> Result<()> {
        let all = self.definition.parameters.iter().enumerate().filter(|(_, it)| !it.is_self_type);
        let all: Vec<_> = all.collect();
        for (count, &(position, parameter)) in all.iter().enumerate() {
            self.parameter(position)?;
            let rest = &all[count + 1..];
            // The generated parser wants no comma after a parameter that has its default.
            let is_default =
                default(&self.scope, parameter).is_some_and(|it| it == self.params[position]);
            if rest.is_empty() || is_default {
                continue;
            }
            if rest.iter().any(|(_, it)| it.default_value.is_none()) {
                self.parser.expect(",")?;
            } else if !self.parser.eat(",") {
                break;
            }
        }
        Ok(())
    }

    /// `struct(…)`: `name = value` pairs in any order.
    fn keyed(&mut self, arguments: &'a [Element]) -> Result<()> {
        let mut members = members(self.definition, arguments);
        let name = |position: usize| self.definition.parameters[position].name.as_str();
        let last = members.last().map(|&(position, _)| position);
        let has_default =
            |position: usize| self.definition.parameters[position].default_value.is_some();
        // Where every member is required, a comma after the last belongs to what follows.
        let is_counted = !members.iter().any(|&(position, _)| has_default(position));
        let mut more = self.parser.token.kind == Kind::Word;
        while more {
            let key = self.parser.peek();
            let Some(found) = members.iter().position(|&(position, _)| name(position) == key)
            else {
                let open: Vec<&str> = members.iter().map(|&(position, _)| name(position)).collect();
                let error = self.parser.expected(&format!(
                    "a parameter of `{}` (`{}`)",
                    self.definition.name,
                    open.join("`, `")
                ));
                return Err(error.expecting_tokens(open.iter().copied()).suggesting(key, open));
            };
            self.parser.bump();
            self.parser.expect("=")?;
            match members.remove(found) {
                (_, Some(custom @ Element { kind: ElementKind::Custom { .. }, .. })) => {
                    self.element(custom)?
                }
                (position, _) => self.member(position, Some(position) == last)?,
            }
            more = !(is_counted && members.is_empty()) && self.parser.eat(",");
        }
        match members
            .iter()
            .find(|&&(position, _)| self.definition.parameters[position].default_value.is_none())
        {
            Some(&(position, _)) => Err(self
                .parser
                .expected(&format!("`{} = …`", name(position)))
                .expecting_tokens([name(position)])),
            None => Ok(()),
        }
    }

    /// The value after `name =` in a `struct(…)`.
    fn member(&mut self, position: usize, is_last: bool) -> Result<()> {
        let parameter: &'a Parameter = &self.definition.parameters[position];
        if let Some((attribute, enumeration)) = held_in_struct(&self.scope, parameter)
            && matches!(self.parser.token.kind, Kind::Word | Kind::String)
        {
            let case = Val::Int(enums::read(self.parser, enumeration, true)?.into());
            let value = build_value(self.parser.context, attribute, &[case]);
            let value = value.ok_or_else(|| self.unreadable("an enum that C++ builds"))?;
            self.params[position] = Some(Param::Attr(AttrKind::Dialect(value, None).into()));
            return Ok(());
        }
        let Some(list @ ParameterKind::List(_)) =
            shape(&self.scope, parameter).filter(|_| !is_last)
        else {
            return self.parameter(position);
        };
        let has_brackets = is_bracketed(&self.scope, parameter);
        if !has_brackets.unwrap_or(self.parser.at("[") && !list.is_next(self.parser)) {
            return self.parameter(position);
        }
        self.parser.expect("[")?;
        self.parameter(position)?;
        self.parser.expect("]")
    }

    /// Has the project's C++ read `custom<name>(arguments)`.
    fn interpret(&mut self, name: &str, arguments: &'a [Element]) -> Option<Result<()>> {
        let definition = self.definition;
        let interpreter = self.parser.context.interpreter(&definition.dialect)?;
        let pass = |argument: &Element| match (&argument.kind, parameter(definition, argument)) {
            (ElementKind::Cpp(code), _) => {
                (Passed::Cpp, Arg { cpp: code.clone(), ..Arg::default() })
            }
            (_, Some((position, parameter))) => {
                let param = self.params[position].clone();
                (Passed::Parameter(parameter), Arg { param, ..Arg::default() })
            }
            _ => (Passed::Other, Arg::default()),
        };
        let (passed, mut args): (Vec<_>, Vec<_>) = arguments.iter().map(pass).unzip();
        let directive = Directive { name, dialect: &definition.dialect, op: None, passed };
        let outcome = interpreter.directive(self.parser, &directive, &mut args)?;
        self.is_interpreted = true;
        for (argument, arg) in arguments.iter().zip(args).filter(|_| outcome.is_ok()) {
            if let Some((position, parameter)) = parameter(definition, argument) {
                self.params[position] = arg.param.and_then(|it| normal(&self.scope, parameter, it));
            }
        }
        Some(outcome)
    }

    fn custom(&mut self, name: &str, arguments: &'a [Element]) -> Result<()> {
        let context = self.parser.context;
        let Some((native, mut args)) =
            value_directive(context, self.definition, name, arguments, &self.params)
        else {
            let outcome = self.interpret(name, arguments);
            return outcome
                .unwrap_or_else(|| Err(self.unreadable(&format!("C++ syntax: `custom<{name}>`"))));
        };
        let tested = context
            .dialect(&self.definition.dialect.name)
            .is_some_and(|it| it.tested(native.releases));
        (native.parse)(self.parser, &mut args).map_err(|error| guard(error, tested))?;
        for (argument, Arg { param, .. }) in arguments.iter().zip(args) {
            if let Some((position, _)) = parameter(self.definition, argument) {
                self.params[position] = param;
            }
        }
        Ok(())
    }
}
