//! Calls: finding what is called, and passing arguments.

use std::rc::Rc;
use std::sync::Arc;

use super::effects::{keeps_arguments, keeps_object};
use super::names::Named;
use super::{Frame, Known, Machine, Place, Run, Site, Stop, Ty, Val};
use crate::index::Item;
use crate::syntax::{Expr, ExprKind, Function, Path, TypeName, Variable};

/// One overload.
#[derive(Clone)]
pub(crate) struct Callee<'p> {
    pub(crate) item: &'p Item,
    /// The class that it is a member of.
    pub(crate) class: Option<Ty<'p>>,
}

impl<'p> Callee<'p> {
    pub(crate) fn lost(&self, what: &str) -> Stop<'p> {
        Stop::Lost(
            what.into(),
            Site(&self.item.scope.file, self.item.function().map_or(0, |it| it.offset)),
        )
    }

    pub(crate) fn free(items: &'p [Arc<Item>]) -> Vec<Self> {
        items.iter().map(|item| Callee { item, class: None }).collect()
    }
}

impl<'p> Machine<'p, '_> {
    pub(super) fn evaluate_call(
        &mut self,
        callee: &'p Expr,
        arguments: &'p [Expr],
    ) -> Run<'p, Place> {
        if let ExprKind::Member(object, member, is_arrow) = &callee.kind {
            let object = self.object(object, *is_arrow)?;
            let (templates, arguments) =
                (self.template_arguments(member)?, self.evaluate_all(arguments)?);
            self.frame.offset = callee.offset;
            return self.call_method(object, &member.name, &templates, &arguments);
        }
        let arguments = self.evaluate_all(arguments)?;
        self.frame.offset = callee.offset;
        match &callee.kind {
            ExprKind::Path(path) => self.call_path(path, &arguments),
            _ => {
                let function = self.evaluate(callee)?;
                self.call_value(function, &arguments)
            }
        }
    }

    fn call_path(&mut self, path: &'p Path, arguments: &[Place]) -> Run<'p, Place> {
        let name = &*path.last().name;
        let (functions, owner) = match self.named(path.is_global, &path.segments)? {
            Named::Value(function) => return self.call_value(function, arguments),
            Named::Type(ty) => return self.construct(&ty, arguments, false),
            Named::Functions(functions) => {
                let owner = functions.first().and_then(|it| it.class.clone());
                (functions, owner)
            }
            Named::Foreign(owner) => (Vec::new(), owner),
        };
        let templates = self.template_arguments(path.last())?;
        let is_bare = path.as_name().is_some();
        if let Some(this) = self.frame.this.filter(|_| is_bare && arguments.is_empty()) {
            match self.parameter_of(this, name) {
                Err(Stop::Unknown) => {}
                outcome => return outcome,
            }
        }
        let this =
            self.frame.this.filter(|_| is_bare || functions.iter().any(|it| it.class.is_some()));
        if let Some(result) = self.try_overloads(&functions, this, &templates, arguments)? {
            return Ok(result);
        }
        let mut outcome = Err(Stop::Unknown);
        if let Some(owner) =
            owner.as_ref().or(self.frame.class.as_ref().filter(|_| is_bare)).cloned()
        {
            outcome = self.builtin_static(&owner, name, arguments);
        }
        if let (Err(Stop::Unknown), Some(this), true) = (&outcome, this, is_bare) {
            outcome = self.builtin_method(this, name, &templates, arguments);
        }
        if matches!(outcome, Err(Stop::Unknown)) && (owner.is_none() || is_bare) {
            outcome = self.builtin_function(name, &templates, arguments);
        }
        let Err(Stop::Unknown) = outcome else { return outcome };
        // The function is there, since the C++ compiles: through a header's `using`, perhaps.
        let is_snippet = self.frame.scope.file.line.is_some();
        if owner.is_none()
            && functions.is_empty()
            && (is_snippet || arguments.iter().any(|&it| matches!(self.get(it), Val::Parser)))
        {
            for tier in self.program.free_functions(self.asker, name) {
                let mut functions = Callee::free(tier);
                functions.retain(|it| is_snippet || !it.item.is_local);
                let qualifier = path.qualifiers().last().map(|it| &it.name);
                functions.retain(|it| {
                    qualifier.is_none()
                        || self
                            .program
                            .index()
                            .owner(it.item)
                            .is_some_and(|it| it.last() == qualifier)
                });
                if let Some(result) = self.try_overloads(&functions, None, &templates, arguments)? {
                    return Ok(result);
                }
            }
        }
        let written = match name.starts_with("inferReturnType") {
            true => &arguments[arguments.len().saturating_sub(1)..],
            false => arguments,
        };
        self.call_unknown(name, written, keeps_arguments(name))
    }

    pub(crate) fn call_method(
        &mut self,
        object: Place,
        name: &'p str,
        templates: &[Ty<'p>],
        arguments: &[Place],
    ) -> Run<'p, Place> {
        if let Ok(function) = self.field(object, name)
            && matches!(self.ty(function), Ty::Callable)
        {
            return self.call_value(function, arguments);
        }
        // The getter of a parameter comes first, since a written one reads storage that we lack.
        match self.parameter_of(object, name) {
            Err(Stop::Unknown) => {}
            outcome => return outcome,
        }
        for class in [Some(self.ty(object)), self.dynamic_class(object)].into_iter().flatten() {
            let functions = self.member_functions(&class, name);
            if let Some(result) =
                self.try_overloads(&functions, Some(object), templates, arguments)?
            {
                return Ok(result);
            }
        }
        match self.builtin_method(object, name, templates, arguments) {
            Err(Stop::Unknown) => {}
            outcome => return outcome,
        }
        let is_parser = matches!(self.get(object), Val::Parser);
        if is_parser && name.starts_with("parse") || !is_parser && self.reads_tokens(object) {
            return Err(self.lost(format!("the call of `{name}`")));
        }
        if !keeps_object(name) {
            self.forget_argument(object)?;
        }
        let is_insertion = matches!(name, "push_back" | "emplace_back" | "insert" | "append");
        let result = self.call_unknown(name, arguments, is_insertion || keeps_arguments(name))?;
        if matches!(name, "front" | "back" | "emplace_back" | "value") {
            return Ok(self.place(self.ty(object).inner(), Val::Unknown));
        }
        Ok(result)
    }

    /// Calls a lambda or a function that is held in a variable.
    pub(crate) fn call_value(&mut self, function: Place, arguments: &[Place]) -> Run<'p, Place> {
        match self.get(function).clone() {
            Val::Closure(closure) => {
                let function = &closure.0.function;
                let frame = Frame { returns: Ty::Auto, ..closure.1.clone() };
                self.spend(frame.locals.len() / 4)?;
                match self.viable_in(frame, function, function, &[], arguments)? {
                    Some((frame, types, _)) => {
                        self.enter(frame, function, function, &types, arguments)
                    }
                    None => Err(self.lost("the call of a lambda")),
                }
            }
            Val::Function(path, frame) => self
                .within(Frame::clone(&frame), |it| it.nested(|it| it.call_path(path, arguments))),
            Val::Emitter => self.emit_error(None, ""),
            // It may be a lambda that has captured the parser.
            _ if self.can_read_tokens() => Err(self.lost("the call of an unknown function")),
            _ => self.call_unknown("an unknown function", arguments, false),
        }
    }

    /// The type of the first parameter of a lambda.
    pub(crate) fn first_parameter_type(&mut self, lambda: Place) -> Run<'p, Ty<'p>> {
        let Val::Closure(closure) = self.get(lambda).clone() else { return Err(Stop::Unknown) };
        let written = &closure.0.function.parameters.first().known()?.ty;
        self.within(closure.1.clone(), |machine| machine.resolve_type(written))
    }

    /// A call of which nothing is known. Unless it `keeps` its arguments, it may have changed them.
    pub(crate) fn call_unknown(
        &mut self,
        name: &str,
        arguments: &[Place],
        keeps: bool,
    ) -> Run<'p, Place> {
        if arguments.iter().any(|&argument| self.reads_tokens(argument))
            || name == "llvm_unreachable"
        {
            let name = if name.contains(' ') { name.to_owned() } else { format!("`{name}`") };
            return Err(self.lost(format!("the call of {name}")));
        }
        for &argument in arguments {
            // Even a test such as `isConstant(x, value)` may fill in what is still empty.
            let is_empty = self.is_null(argument)
                || matches!(self.get(argument), Val::List(items) if items.is_empty());
            if !keeps || is_empty && (name.starts_with("is") || name.starts_with("has")) {
                self.forget_argument(argument)?;
            }
        }
        Ok(self.unknown())
    }

    /// The place of a variable or parameter that is initialised with `value`.
    pub(super) fn bind(&mut self, written: &TypeName, ty: &Ty<'p>, value: Place) -> Run<'p, Place> {
        let own = self.ty(value);
        let is_same_kind = std::mem::discriminant(ty) == std::mem::discriminant(&own);
        let is_value = !matches!(self.get(value), Val::Braces(_))
            && !matches!(ty, Ty::Type(_) | Ty::Attribute(_));
        let is_alike = matches!(ty, Ty::Auto) || is_same_kind && is_value;
        if written.is_reference && (is_alike || !written.is_const && !matches!(own, Ty::Auto)) {
            return Ok(value);
        }
        if written.is_reference && !written.is_const && self.is_unknown(value) {
            return Ok(self.place(ty.clone(), Val::Unknown));
        }
        self.convert(value, ty)
    }

    pub(super) fn enter(
        &mut self,
        frame: Frame<'p>,
        function: &'p Function,
        defaults: &'p Function,
        types: &[Ty<'p>],
        arguments: &[Place],
    ) -> Run<'p, Place> {
        let frame =
            Frame { offset: function.offset, entered_at: self.parser.range().start, ..frame };
        self.entry = self
            .entry
            .or(Some(Site(&frame.scope.file, function.offset)).filter(|_| self.depth == 0));
        self.within(frame, |machine| {
            let returns =
                function.returns.as_ref().map(|ty| machine.resolve_type(ty)).transpose()?;
            machine.frame.returns = returns.unwrap_or_default();
            let mut bound = Vec::new();
            let mut written_back = Vec::new();
            for (position, (parameter, ty)) in function.parameters.iter().zip(types).enumerate() {
                let place = if parameter.ty.is_pack {
                    machine.frame.packs.push(&parameter.name);
                    let rest = arguments
                        .iter()
                        .skip(position)
                        .map(|&it| machine.bind(&parameter.ty, ty, it));
                    let rest = rest.collect::<Run<_>>()?;
                    machine.list_of(rest)
                } else if let Some(&argument) = arguments.get(position) {
                    match machine.as_declared(parameter, ty, argument) {
                        Some(view) => {
                            written_back.push((argument, view));
                            view
                        }
                        None => machine.bind(&parameter.ty, ty, argument)?,
                    }
                } else {
                    machine.initialize(&defaults.parameters[position])?
                };
                bound.push((&*parameter.name, place));
            }
            machine.frame.locals.extend(bound);
            machine.initialize_fields(function)?;
            let result = machine.run_body(function.body.as_ref().known()?)?;
            for (argument, view) in written_back {
                machine.set(argument, machine.get(view).clone());
            }
            match &function.returns {
                Some(written) if written.is_reference => Ok(result),
                None if matches!(machine.get(result), Val::Braces(_)) => Ok(result),
                _ => machine.convert(result, &machine.frame.returns.clone()),
            }
        })
    }

    /// For an `ArrayAttr` that is passed as an `Attribute &`, a place of the latter type: that is
    /// the one which decides how the text is read.
    fn as_declared(&mut self, parameter: &Variable, ty: &Ty<'p>, argument: Place) -> Option<Place> {
        let differs = ty.handle().is_some() && ty.is_same(&self.ty(argument)) != Some(true);
        (differs && parameter.ty.is_reference)
            .then(|| self.place(ty.clone(), self.get(argument).clone()))
    }

    /// Runs the `: field(arguments), …` of a constructor.
    fn initialize_fields(&mut self, function: &'p Function) -> Run<'p, ()> {
        for (name, arguments) in &function.initializers {
            let arguments = self.evaluate_all(arguments)?;
            let this = self.frame.this.known()?;
            let Ok(field) = self.field(this, name) else {
                // A base class, or another constructor.
                self.call_unknown(name, &arguments, true)?;
                self.forget(this)?;
                continue;
            };
            match (self.ty(field), &arguments[..]) {
                (Ty::Named("&", _), &[target]) => {
                    if let Val::Fields(fields) = self.get_mut(this) {
                        Rc::make_mut(fields)
                            .iter_mut()
                            .filter(|it| it.1 == field)
                            .for_each(|it| it.1 = target);
                    }
                }
                (ty, _) => {
                    let value = self.construct(&ty, &arguments, false)?;
                    self.set(field, self.get(value).clone());
                }
            }
        }
        Ok(())
    }
}
