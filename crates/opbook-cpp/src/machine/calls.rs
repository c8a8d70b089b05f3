//! Calls: choosing among overloads, and passing arguments.

use std::rc::Rc;
use std::sync::Arc;

use super::effects::{keeps_arguments, keeps_object};
use super::names::Named;
use super::{Frame, Handle, Known, Machine, Place, Run, Site, Stop, Ty, Val};
use crate::index::Item;
use crate::syntax::{Expr, ExprKind, Function, Path, TemplateArgument, TypeName, Variable};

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

/// An overload that can take the arguments.
struct Viable<'p> {
    item: &'p Item,
    function: &'p Function,
    /// The declaration that gives the default arguments.
    defaults: &'p Function,
    frame: Frame<'p>,
    types: Vec<Ty<'p>>,
    /// How well the arguments fit.
    score: usize,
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

    pub(crate) fn call_overloaded(
        &mut self,
        functions: &[Callee<'p>],
        this: Option<Place>,
        templates: &[Ty<'p>],
        arguments: &[Place],
    ) -> Run<'p, Place> {
        self.try_overloads(functions, this, templates, arguments)?.known()
    }

    /// Calls the overload that fits best. `None` if none fits.
    pub(crate) fn try_overloads(
        &mut self,
        functions: &[Callee<'p>],
        this: Option<Place>,
        templates: &[Ty<'p>],
        arguments: &[Place],
    ) -> Run<'p, Option<Place>> {
        let mut viable = Vec::new();
        for callee in functions {
            let Some(function) = callee.item.function() else {
                // It may be the one that fits.
                return self.call_unknown(&callee.item.name, arguments, false).map(Some);
            };
            let mut twins = functions
                .iter()
                .filter_map(|it| it.item.function())
                .filter(|it| same_parameters(it, function));
            if function.body.is_none() && twins.clone().any(|twin| twin.body.is_some()) {
                continue;
            }
            let has_defaults =
                |it: &&Function| it.parameters.iter().any(|it| !it.initializer.exprs().is_empty());
            let defaults = twins.find(has_defaults).unwrap_or(function);
            let frame = Frame { this, ..self.frame_of(callee.item, callee.class.clone())? };
            if let Some((frame, types, score)) =
                self.viable_in(frame, function, defaults, templates, arguments)?
            {
                viable.push(Viable { item: callee.item, function, defaults, frame, types, score });
            }
        }
        let Some(name) = viable.first().map(|it| &*it.item.name) else { return Ok(None) };
        let Some(best) = self.best(viable) else {
            if arguments.iter().any(|&argument| self.reads_tokens(argument)) {
                return Err(self.lost(format!("which overload of `{name}` is called")));
            }
            return self.call_unknown(name, arguments, keeps_arguments(name)).map(Some);
        };
        if best.function.body.is_some() {
            return self
                .enter(best.frame, best.function, best.defaults, &best.types, arguments)
                .map(Some);
        }
        self.call_unknown(name, arguments, true)?;
        for (parameter, &argument) in best.function.parameters.iter().zip(arguments) {
            if is_writable(&parameter.ty) {
                self.forget(argument)?;
            }
        }
        if let Some(this) = this.filter(|_| !keeps_object(name)) {
            self.call_unknown(name, &[this], false)?;
        }
        let returns = best.function.returns.as_ref();
        let returns =
            self.within(best.frame, |it| returns.map(|ty| it.resolve_type(ty)).transpose())?;
        Ok(Some(self.place(returns.unwrap_or_default(), Val::Unknown)))
    }

    fn best(&self, mut viable: Vec<Viable<'p>>) -> Option<Viable<'p>> {
        let keep_best = |viable: &mut Vec<Viable<'p>>, rank: &dyn Fn(&Viable<'p>) -> usize| {
            let best = viable.iter().map(rank).max();
            viable.retain(|it| Some(rank(it)) == best);
        };
        keep_best(&mut viable, &|it| it.score);
        keep_best(&mut viable, &|it| usize::from(it.function.templates.is_empty()));
        keep_best(&mut viable, &|it| usize::from(it.function.body.is_some()));
        if viable.len() > 1
            && viable.iter().all(|it| same_parameters(it.function, viable[0].function))
        {
            keep_best(&mut viable, &|it| {
                usize::from(Arc::ptr_eq(&it.item.scope.file, &self.frame.scope.file))
            });
            keep_best(&mut viable, &|it| {
                usize::from(self.frame.scope.path.starts_with(&it.frame.scope.path))
                    * (1 + it.frame.scope.path.len())
            });
            // Copies of one function belong to different programs, such as a tutorial's chapters.
            let home = self.program.home(self.asker.dialect);
            let shared = |it: &Viable| {
                it.item.scope.file.path.iter().zip(&home).take_while(|(a, b)| a == b).count()
            };
            if viable.iter().all(|it| it.frame.scope.path == viable[0].frame.scope.path) {
                keep_best(&mut viable, &shared);
            }
            // A method may be there both with and without `const`.
            if viable.iter().all(|it| {
                it.function.body.is_none()
                    || it.frame.class.is_some() && keeps_object(&it.item.name)
            }) {
                viable.truncate(1);
            }
        }
        viable.pop().filter(|_| viable.is_empty())
    }

    /// If a function can take the arguments: its frame with the template parameters bound, the
    /// types of its parameters, and how well they fit.
    fn viable_in(
        &mut self,
        frame: Frame<'p>,
        function: &'p Function,
        defaults: &'p Function,
        templates: &[Ty<'p>],
        arguments: &[Place],
    ) -> Run<'p, Option<(Frame<'p>, Vec<Ty<'p>>, usize)>> {
        let is_needed = |it: &&Variable| it.initializer.exprs().is_empty() && !it.ty.is_pack;
        let is_variadic = function.parameters.iter().any(|it| it.ty.is_pack);
        let most = if is_variadic { usize::MAX } else { function.parameters.len() };
        if !(defaults.parameters.iter().filter(is_needed).count()..=most).contains(&arguments.len())
        {
            return Ok(None);
        }
        let outer = std::mem::replace(&mut self.frame, frame);
        let fitted = self.nested(|machine| machine.fit_all(function, templates, arguments));
        let frame = std::mem::replace(&mut self.frame, outer);
        Ok(fitted?.map(|(types, score)| (frame, types, score)))
    }

    fn fit_all(
        &mut self,
        function: &'p Function,
        templates: &[Ty<'p>],
        arguments: &[Place],
    ) -> Run<'p, Option<(Vec<Ty<'p>>, usize)>> {
        self.bind_templates(&function.templates, templates)?;
        let deduced = function.templates.get(templates.len()..).unwrap_or_default();
        let (mut types, mut score) = (Vec::new(), 0);
        for (position, parameter) in function.parameters.iter().enumerate() {
            let given = arguments.get(position).map(|&argument| self.ty(argument));
            let wrapped = match parameter.ty.path.last().arguments.first() {
                Some(TemplateArgument::Type(inner)) => inner.path.as_name(),
                _ => None,
            };
            let is_deduced = |name: &&Arc<str>| deduced.iter().any(|it| it.name == **name);
            let own = parameter.ty.path.as_name().filter(is_deduced);
            match (own, wrapped.filter(is_deduced), given) {
                (Some(name), ..) if parameter.ty.is_pack => {
                    let rest = arguments.iter().skip(position).map(|&it| self.ty(it));
                    self.frame.types.push((name, Ty::Pack(rest.collect())));
                }
                (Some(name), _, Some(ty)) => {
                    self.frame
                        .types
                        .push((name, if parameter.ty.is_pointer { ty.inner() } else { ty }));
                }
                (_, Some(name), Some(ty)) if !matches!(ty.inner(), Ty::Auto) => {
                    self.frame.types.push((name, ty.inner()));
                }
                _ => {}
            }
            let ty =
                if parameter.ty.is_pack { Ty::Auto } else { self.resolve_type(&parameter.ty)? };
            if let Some(&argument) = arguments.get(position) {
                let Some(fit) = self.fit(&ty, argument, is_writable(&parameter.ty))? else {
                    return Ok(None);
                };
                score += fit;
            }
            types.push(ty);
        }
        Ok(Some((types, score)))
    }

    /// How well an argument fits a parameter of the type `ty`; `None` if it does not.
    fn fit(&mut self, ty: &Ty<'p>, argument: Place, is_writable: bool) -> Run<'p, Option<usize>> {
        const EXACT: Option<usize> = Some(4);
        const CLOSE: Option<usize> = Some(3);
        const CONVERTED: Option<usize> = Some(2);
        const POSSIBLE: Option<usize> = Some(1);
        let own = self.ty(argument);
        let is_same_kind = std::mem::discriminant(ty) == std::mem::discriminant(&own);
        Ok(match (ty, &own) {
            (Ty::Auto | Ty::Named(..), _) | (_, Ty::Named(..)) => POSSIBLE,
            (_, Ty::Auto) => match self.get(argument) {
                Val::Unknown => POSSIBLE,
                Val::Null if ty.is_number() || matches!(ty, Ty::Text) => None,
                Val::Braces(items)
                    if items.len() > 1 && (ty.is_number() || ty.handle().is_some()) =>
                {
                    None
                }
                _ => POSSIBLE,
            },
            (Ty::Type(wanted), Ty::Type(_)) | (Ty::Attribute(wanted), Ty::Attribute(_)) => {
                match wanted {
                    _ if ty.is_same(&own) == Some(true) => EXACT,
                    Handle::Builtin("Type" | "Attribute") => CLOSE,
                    _ if is_writable
                        && matches!(own.handle(), Some(Handle::Builtin("Type" | "Attribute"))) =>
                    {
                        None
                    }
                    _ if matches!(self.get(argument), Val::Null | Val::Unknown) => POSSIBLE,
                    _ => self.is_a(argument, ty)?.map_or(POSSIBLE, |is| CONVERTED.filter(|_| is)),
                }
            }
            _ if ty.is_number() && own.is_number() => match ty.is_same(&own) {
                Some(true) => EXACT,
                _ if is_writable || matches!(ty, Ty::Enum(_) | Ty::WrittenEnum(_)) => POSSIBLE,
                _ if is_same_kind => CLOSE,
                _ => CONVERTED,
            },
            (Ty::List(_) | Ty::View(_), Ty::List(_) | Ty::View(_))
            | (Ty::Optional(_), Ty::Optional(_))
            | (Ty::Pointer(_), Ty::Pointer(_)) => {
                let item = self.place(own.inner(), Val::Unknown);
                self.nested(|machine| machine.fit(&ty.inner(), item, false))?
            }
            (Ty::Record(_), Ty::Record(_)) => EXACT.filter(|_| ty.is_same(&own) == Some(true)),
            (Ty::Class(class, _), _) => match own.class() {
                Some(own) if self.derives(own, class) => EXACT,
                _ if is_writable => None,
                _ => POSSIBLE.filter(|_| !self.member_functions(ty, class.name()).is_empty()),
            },
            _ if is_same_kind => EXACT,
            (_, Ty::Class(..)) => POSSIBLE,
            _ if is_writable => None,
            (Ty::Optional(inner), _) => {
                self.nested(|it| it.fit(inner, argument, false))?.and(POSSIBLE)
            }
            (
                Ty::View(_) | Ty::Attributes,
                Ty::Attributes | Ty::Attribute(_) | Ty::List(_) | Ty::View(_),
            ) => POSSIBLE,
            (Ty::View(inner), _) => self.nested(|it| it.fit(inner, argument, false))?.and(POSSIBLE),
            (Ty::Text, Ty::Attribute(_)) => POSSIBLE
                .filter(|_| self.attribute(argument).is_unknown() || self.text(argument).is_ok()),
            (Ty::Text, Ty::Position)
            | (Ty::Status, Ty::Optional(_))
            | (Ty::Builder, Ty::Context) => POSSIBLE,
            _ => None,
        })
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

    fn enter(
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

fn is_writable(ty: &TypeName) -> bool {
    (ty.is_reference || ty.is_pointer) && !ty.is_const
}

/// Whether two functions are written with the same types of parameters, namespaces aside.
fn same_parameters(left: &Function, right: &Function) -> bool {
    fn same(left: &TypeName, right: &TypeName) -> bool {
        let (a, b) = (left.path.last(), right.path.last());
        a.name == b.name
            && match (a.arguments.first(), b.arguments.first()) {
                (Some(TemplateArgument::Type(a)), Some(TemplateArgument::Type(b))) => same(a, b),
                _ => true,
            }
    }
    left.parameters.len() == right.parameters.len()
        && left.parameters.iter().zip(&right.parameters).all(|(a, b)| same(&a.ty, &b.ty))
}
