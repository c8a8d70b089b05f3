//! Choosing among the overloads of a function.

use std::sync::Arc;

use super::effects::{keeps_arguments, keeps_object};
use super::{Callee, Frame, Handle, Known, Machine, Place, Run, Ty, Val};
use crate::index::Item;
use crate::syntax::{Function, TemplateArgument, TypeName, Variable};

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
    pub(super) fn viable_in(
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
