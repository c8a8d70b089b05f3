//! The canonical text of a type or attribute, from its parameters and its `assemblyFormat`.

use opbook_ods::format::{Element, ElementKind};
use opbook_ods::{Enum, Parameter, TypeOrAttr};

use super::parameter::{default, shape};
use super::spacing::Spacing;
use super::{is_anchor, is_qualified, unwrapped};
use crate::cpp::{Scope, Val};
use crate::quirks::Quirk;
use crate::{Arg, Context, DialectValue, NativeDirective, Param, Printer};

/// What `Class::get(arguments)` makes, if the arguments are plainly its parameters.
pub(crate) fn build_value(
    context: &Context,
    definition: &TypeOrAttr,
    arguments: &[Val<'_>],
) -> Option<DialectValue> {
    let name = definition.mnemonic.as_ref().map(|_| &definition.name[1..])?;
    let scope = Scope::new(context, &definition.dialect);
    let param = |(position, parameter): (usize, &Parameter)| match arguments.get(position) {
        Some(argument) => shape(&scope, parameter)?.constant(argument).map(Some),
        None => default(&scope, parameter),
    };
    let params: Vec<_> =
        definition.parameters.iter().enumerate().map(param).collect::<Option<_>>()?;
    match context.value_format(definition) {
        _ if arguments.len() > params.len() => None,
        Some(elements) => Some(assemble(&scope, definition, elements, params, false))
            .filter(|value| !value.opaque),
        None => params.is_empty().then(|| DialectValue::new(name, "")),
    }
}

/// See [`Context::define_value`].
pub(crate) fn define_value(
    context: &Context,
    definition: &TypeOrAttr,
    params: Vec<Param>,
) -> DialectValue {
    let scope = Scope::new(context, &definition.dialect);
    let pairs = definition.parameters.iter().zip(params);
    let params: Vec<_> = pairs.map(|(parameter, param)| normal(&scope, parameter, param)).collect();
    if let Some(elements) = context.value_format(definition) {
        let mut value = assemble(&scope, definition, elements, params, true);
        if value.opaque && value.body().is_empty() {
            value.describe();
        }
        return value;
    }
    let mut value = match definition.mnemonic {
        Some(_) => DialectValue::new(&definition.name[1..], ""),
        None => {
            DialectValue::new(&format!("{}.::{}", definition.dialect.name, definition.name), "")
        }
    };
    if !definition.parameters.is_empty() || definition.mnemonic.is_none() {
        identify(&mut value, definition, params);
        value.describe();
    }
    value
}

/// A parameter that C++ gave, as a format would have read it.
pub(super) fn normal(scope: &Scope<'_>, parameter: &Parameter, param: Param) -> Option<Param> {
    if param == Param::Null {
        return None;
    }
    let shaped = shape(scope, parameter).and_then(|shape| shape.constant(&Val::from(&param)));
    Some(shaped.unwrap_or(param))
}

/// Has a value compared by its parameters, if they are all known.
fn identify(value: &mut DialectValue, definition: &TypeOrAttr, params: Vec<Option<Param>>) {
    value.by_params = params.iter().flatten().all(Param::is_exact);
    value.opaque = !value.by_params;
    for (parameter, param) in definition.parameters.iter().zip(params) {
        value.set_param(&parameter.name, param.unwrap_or(Param::Null));
    }
}

/// A value with its text and its parameters. If it cannot be printed, it is opaque and has no text,
/// unless interpreted C++ gave the parameters: then those stand for it.
pub(super) fn assemble<'a>(
    scope: &Scope<'a>,
    definition: &'a TypeOrAttr,
    elements: &[Element],
    mut params: Vec<Option<Param>>,
    is_interpreted: bool,
) -> DialectValue {
    let name = definition.name.trim_start_matches(['!', '#']);
    let mut value = DialectValue::new(name, "");
    let mut knows_defaults = true;
    let mut shown = Vec::new();
    for (parameter, param) in definition.parameters.iter().zip(&mut params) {
        let default = default(scope, parameter);
        // Written or left out, a default must give the same text; if we cannot tell, it may not.
        value.opaque |= param.is_some() && default.is_none() && parameter.default_value.is_some();
        knows_defaults &= default.is_some() || parameter.default_value.is_none();
        shown.push(param.is_some() && default.as_ref() != Some(param));
        *param = param.take().or(default.flatten());
    }
    let mut writing = ValueWriter {
        scope,
        definition,
        params: &params,
        shown,
        value,
        spacing: Spacing::AFTER_WORD,
        failed: false,
    };
    elements.iter().for_each(|element| writing.element(element, false));
    let ValueWriter { mut value, failed, .. } = writing;
    if failed {
        value = DialectValue::new(name, "");
        value.opaque = true;
    }
    let holds_interpreted = params.iter().flatten().any(|it| it.holds(&|value| value.by_params));
    if knows_defaults && (is_interpreted && failed || holds_interpreted) {
        identify(&mut value, definition, params);
        if failed {
            value.describe();
        }
        return value;
    }
    for (parameter, param) in definition.parameters.iter().zip(params) {
        param.into_iter().for_each(|param| value.set_param(&parameter.name, param));
    }
    value
}

/// The parameter that a variable names, and its position.
pub(super) fn parameter<'a>(
    definition: &'a TypeOrAttr,
    element: &Element,
) -> Option<(usize, &'a Parameter)> {
    let ElementKind::Variable(name) = &unwrapped(element).kind else { return None };
    definition.parameters.iter().enumerate().find(|(_, parameter)| parameter.name == *name)
}

/// The parameters that the arguments of `struct(…)` cover, each with its element unless `params`.
pub(super) fn members<'e>(
    definition: &TypeOrAttr,
    arguments: &'e [Element],
) -> Vec<(usize, Option<&'e Element>)> {
    let mut members = Vec::new();
    for argument in arguments {
        let variables = match &argument.kind {
            ElementKind::Params => {
                let written =
                    definition.parameters.iter().enumerate().filter(|(_, it)| !it.is_self_type);
                members.extend(written.map(|(position, _)| (position, None)));
                continue;
            }
            ElementKind::Custom { arguments, .. } => arguments.as_slice(),
            _ => std::slice::from_ref(argument),
        };
        let first = variables.iter().find_map(|variable| parameter(definition, variable));
        members.extend(first.map(|(position, _)| (position, Some(argument))));
    }
    members
}

/// Whether a parameter stands in `[…]` in a `struct(…)` of which it is not the last member.
pub(super) fn is_bracketed(scope: &Scope<'_>, parameter: &Parameter) -> Option<bool> {
    let is_array = parameter.classes.iter().any(|class| class.ends_with("ArrayRefParameter"));
    if !is_array || parameter.parser.is_some() || parameter.printer.is_some() {
        return Some(false);
    }
    scope.context.has_quirk(Quirk::BracketedArrays, Some(scope.dialect))
}

/// The attribute and the enum of an `EnumAttrParameter`, which a `struct(…)` spells as a bare case.
pub(super) fn held_in_struct<'a>(
    scope: &Scope<'a>,
    parameter: &Parameter,
) -> Option<(&'a TypeOrAttr, &'a Enum)> {
    parameter.classes.iter().find(|class| class.ends_with("EnumAttrParameter"))?;
    let attribute = scope.definition(&parameter.cpp_type)?;
    Some((attribute, attribute.enumeration.as_deref()?))
}

/// The native code for `custom<name>(arguments)`, and the arguments to hand it.
pub(super) fn value_directive(
    context: &Context,
    definition: &TypeOrAttr,
    name: &str,
    arguments: &[Element],
    params: &[Option<Param>],
) -> Option<(&'static NativeDirective, Vec<Arg>)> {
    let argument = |element: &Element| match &element.kind {
        ElementKind::Cpp(code) => ('C', Arg { cpp: code.clone(), ..Arg::default() }),
        _ => (
            'P',
            Arg {
                param: parameter(definition, element).and_then(|(at, _)| params[at].clone()),
                ..Arg::default()
            },
        ),
    };
    let (shape, args): (String, Vec<Arg>) = arguments.iter().map(argument).unzip();
    Some((context.directive(&definition.dialect.name, name, &shape)?, args))
}

struct ValueWriter<'w, 'a> {
    scope: &'w Scope<'a>,
    definition: &'a TypeOrAttr,
    params: &'w [Option<Param>],
    /// Whether each parameter has a value other than its default.
    shown: Vec<bool>,
    value: DialectValue,
    spacing: Spacing,
    failed: bool,
}

impl ValueWriter<'_, '_> {
    fn is_present(&self, element: &Element) -> bool {
        let mut present = false;
        element.walk(&mut |element| {
            present |= parameter(self.definition, element).is_some_and(|(at, _)| self.shown[at])
                || element.kind == ElementKind::Params && self.shown.contains(&true);
        });
        present
    }

    /// The anchor of a group that is present is printed even if it has its default.
    fn element(&mut self, element: &Element, in_group: bool) {
        match &unwrapped(element).kind {
            ElementKind::Literal(literal) => {
                self.value.push_text(self.spacing.literal(literal));
                self.value.push_text(literal);
            }
            ElementKind::Newline | ElementKind::Space | ElementKind::NoSpace => {
                self.value.push_text(if element.kind == ElementKind::NoSpace { "" } else { " " });
                self.spacing = Spacing::AFTER_BLANK;
            }
            ElementKind::Params => self.list(std::slice::from_ref(element), false),
            ElementKind::Struct(arguments) => self.list(arguments, true),
            ElementKind::Custom { name, arguments } => {
                self.value.push_text(self.spacing.value());
                match value_directive(
                    self.scope.context,
                    self.definition,
                    name,
                    arguments,
                    self.params,
                ) {
                    Some((NativeDirective { print: Some(print), .. }, args)) => {
                        self.value.push_text(&Printer::detached(self.scope.context, |printer| {
                            print(printer, &args)
                        }));
                        self.value.opaque |=
                            !args.iter().flat_map(|arg| &arg.param).all(Param::is_exact);
                    }
                    _ => self.failed = true,
                }
            }
            ElementKind::Optional { then, otherwise } => {
                let anchored = |elements: &[Element]| {
                    elements.iter().find(|it| is_anchor(it)).map(|it| self.is_present(it))
                };
                let present =
                    anchored(then).or(anchored(otherwise).map(|present| !present)).unwrap_or(true);
                let before = self.spacing;
                if present { then } else { otherwise }
                    .iter()
                    .for_each(|element| self.element(element, true));
                if otherwise.is_empty() {
                    self.spacing = before;
                }
            }
            _ => {
                let blank = self.spacing.value();
                if let Some((position, _)) = parameter(self.definition, element)
                    .filter(|&(at, _)| self.shown[at] || in_group && is_anchor(element))
                {
                    self.value.push_text(blank);
                    self.parameter(position, is_qualified(element));
                }
            }
        }
    }

    fn parameter(&mut self, position: usize, qualified: bool) {
        match shape(self.scope, &self.definition.parameters[position])
            .zip(self.params[position].as_ref())
        {
            Some((shape, param)) => shape.write(&mut self.value, param, qualified),
            None => self.failed = true,
        }
    }

    fn list(&mut self, arguments: &[Element], keyed: bool) {
        let mut separator = self.spacing.value();
        let members = members(self.definition, arguments);
        for (count, &(position, element)) in members.iter().enumerate() {
            let parameter = &self.definition.parameters[position];
            if !self.shown[position] {
                continue;
            }
            self.value.push_text(std::mem::replace(&mut separator, ", "));
            if keyed {
                self.value.push_text(&format!("{} = ", parameter.name));
            }
            match element {
                Some(custom @ Element { kind: ElementKind::Custom { .. }, .. }) => {
                    self.spacing = Spacing::AFTER_BLANK;
                    self.element(custom, false);
                }
                _ if keyed && held_in_struct(self.scope, parameter).is_some() => {
                    match &self.params[position] {
                        Some(Param::Attr(held)) if let Some(case) = held.as_enum_case() => {
                            self.value.push_text(case)
                        }
                        _ => self.failed = true,
                    }
                }
                _ => {
                    let is_inner = keyed && count + 1 < members.len();
                    // Where the release is not known, only the brackets can be read back.
                    let has_brackets =
                        is_inner && is_bracketed(self.scope, parameter) != Some(false);
                    self.value.push_text(if has_brackets { "[" } else { "" });
                    self.parameter(position, element.is_some_and(is_qualified));
                    self.value.push_text(if has_brackets { "]" } else { "" });
                }
            }
        }
    }
}
