//! What a name means within a function.

use std::rc::Rc;
use std::sync::Arc;

use super::{Callee, Frame, Handle, Known, Machine, Place, Run, Ty, Val};
use crate::index::{Item, ItemKind};
use crate::program::{Class, ClassKind, Meaning};
use crate::syntax::{Segment, TemplateArgument, TemplateParameter, TypeName};

pub(super) enum Named<'p> {
    Value(Place),
    Type(Ty<'p>),
    Functions(Vec<Callee<'p>>),
    /// What the project does not declare, with the class that it is a member of.
    Foreign(Option<Ty<'p>>),
}

impl<'p> Machine<'p, '_> {
    pub(crate) fn resolve_type(&mut self, written: &'p TypeName) -> Run<'p, Ty<'p>> {
        let last = written.path.last();
        let ty = match self.named(written.path.is_global, &written.path.segments)? {
            Named::Type(ty) => ty,
            Named::Value(place) => self.int(place).map_or(Ty::Auto, Ty::Constant),
            _ => Ty::foreign(&last.name, self.template_arguments(last)?.into()),
        };
        Ok(match ty {
            Ty::Int { bits: 8, .. }
                if &*last.name == "char" && (written.is_pointer || written.is_array) =>
            {
                Ty::Text
            }
            Ty::Auto | Ty::Context | Ty::Parser | Ty::Callable if !written.is_array => ty,
            _ if written.is_pointer => ty.pointer(),
            _ if written.is_array => ty.list(),
            _ => ty,
        })
    }

    pub(super) fn template_arguments(&mut self, segment: &'p Segment) -> Run<'p, Vec<Ty<'p>>> {
        let mut types = Vec::new();
        for argument in &segment.arguments {
            match self.template_argument(argument)? {
                Ty::Pack(pack) => types.extend(pack.iter().cloned()),
                ty => types.push(ty),
            }
            self.spend(types.len())?;
        }
        Ok(types)
    }

    fn template_argument(&mut self, argument: &'p TemplateArgument) -> Run<'p, Ty<'p>> {
        match argument {
            TemplateArgument::Type(ty) => self.nested(|machine| machine.resolve_type(ty)),
            TemplateArgument::Value(value) => {
                let value = self.evaluate(value)?;
                Ok(self.int(value).map_or(Ty::Auto, Ty::Constant))
            }
        }
    }

    /// Gives the running function's template parameters the types that are `given`.
    pub(super) fn bind_templates(
        &mut self,
        parameters: &'p [TemplateParameter],
        given: &[Ty<'p>],
    ) -> Run<'p, ()> {
        for (position, parameter) in parameters.iter().enumerate() {
            let ty = match (given.get(position), &parameter.default) {
                (Some(_), _) if parameter.is_pack => Ty::Pack(given[position..].into()),
                (Some(ty), _) => ty.clone(),
                (None, Some(default)) => self.template_argument(default)?,
                (None, None) => Ty::Auto,
            };
            self.frame.types.push((&parameter.name, ty));
        }
        Ok(())
    }

    /// A local, or a field of `this`.
    pub(super) fn variable(&self, frame: &Frame<'p>, name: &str) -> Option<Place> {
        frame.local(name).or_else(|| self.field(frame.this?, name).ok())
    }

    pub(super) fn named(&mut self, is_global: bool, path: &'p [Segment]) -> Run<'p, Named<'p>> {
        let (last, qualifiers) = (&path[path.len() - 1], &path[..path.len() - 1]);
        let name = &*last.name;
        if !qualifiers.is_empty() {
            if let Named::Type(owner) =
                self.nested(|machine| machine.named(is_global, qualifiers))?
            {
                // A name such as `LLVM` may be that of a namespace which only generated code opens.
                let is_guess = matches!(owner, Ty::Named(..));
                if !is_guess
                    || matches!(
                        self.program.meaning(self.asker, self.frame.scope, is_global, path),
                        Meaning::Foreign
                    )
                {
                    return self.member(owner, last);
                }
            }
        } else if !is_global {
            if let Some(place) = self.variable(&self.frame, name) {
                return Ok(Named::Value(place));
            }
            match self.frame.types.iter().rev().find(|(own, _)| *own == name).cloned() {
                Some((_, Ty::Constant(value))) => {
                    return Ok(Named::Value(self.temporary(Val::Int(value))));
                }
                Some((_, ty)) => return Ok(Named::Type(ty)),
                None => {}
            }
            if let Some(class) = self.frame.class.clone() {
                if class.name() == Some(name) {
                    return Ok(Named::Type(class));
                }
                match self.member(class, last)? {
                    Named::Foreign(_) => {}
                    member => return Ok(member),
                }
            }
        }
        match self.program.meaning(self.asker, self.frame.scope, is_global, path) {
            Meaning::Foreign => Ok(match self.foreign(None, last)? {
                // Some dialect's `a::IntegerAttr` is not MLIR's.
                Named::Type(ty)
                    if ty.handle().is_some()
                        && qualifiers.last().is_some_and(|it| &*it.name != "mlir") =>
                {
                    Named::Type(Ty::foreign(name, Rc::default()))
                }
                named => named,
            }),
            meaning => self.meant(meaning, None, last),
        }
    }

    /// A name that the project does not declare.
    fn foreign(&mut self, owner: Option<Ty<'p>>, segment: &'p Segment) -> Run<'p, Named<'p>> {
        let name = &*segment.name;
        let arguments = self.template_arguments(segment)?;
        if let Some(value) = self.builtin_constant(owner.as_ref(), name, &arguments) {
            return Ok(Named::Value(value));
        }
        if let Some(ty) = Ty::builtin(name, &arguments) {
            return Ok(Named::Type(ty));
        }
        let is_class =
            name.starts_with(|first: char| first.is_ascii_uppercase()) && !name.contains('_');
        Ok(match is_class || name == "is_same" {
            true => Named::Type(Ty::foreign(name, arguments.into())),
            false => Named::Foreign(owner),
        })
    }

    /// `owner::segment`
    pub(super) fn member(&mut self, owner: Ty<'p>, segment: &'p Segment) -> Run<'p, Named<'p>> {
        let name = &*segment.name;
        let case = match &owner {
            Ty::Enum(enumeration) => enumeration
                .cases
                .iter()
                .find(|case| case.symbol == name)
                .map(|case| case.value.into()),
            Ty::WrittenEnum(item) => self.enumerator(item, name).ok(),
            _ => None,
        };
        if let Some(value) = case {
            return Ok(Named::Value(self.place(owner, Val::Int(value))));
        }
        let Some(class) = owner.class() else {
            return match (&owner, name) {
                (Ty::List(item) | Ty::View(item), "value_type") => Ok(Named::Type(Ty::clone(item))),
                _ => self.foreign(Some(owner), segment),
            };
        };
        let members = self.program.members(self.asker, class, name);
        match (members.first().map(|member| &member.item), &class.kind, name) {
            (None, ClassKind::Op(op), "Properties") => Ok(Named::Type(Ty::Properties(op))),
            (None, _, "Base") => Ok(Named::Type(Ty::Named("Base", [owner].into()))),
            (None, ..) => Ok(Named::Foreign(Some(owner))),
            (Some(item), ..) if matches!(item.kind, ItemKind::Function { .. }) => {
                Ok(Named::Functions(self.member_functions(&owner, name)))
            }
            (Some(item), ..) if matches!(item.kind, ItemKind::Class { .. }) => {
                let class = self.program.written_class(item);
                let arguments = self.template_arguments(segment)?;
                Ok(Named::Type(self.class_type(class, arguments.into())))
            }
            (Some(item), ..) => self.item(item, Some(owner), segment),
        }
    }

    pub(crate) fn member_functions(&mut self, owner: &Ty<'p>, name: &str) -> Vec<Callee<'p>> {
        let Some(class) = owner.class() else { return Vec::new() };
        let members = self.program.members(self.asker, class, name).iter();
        let functions = members.filter(|it| matches!(it.item.kind, ItemKind::Function { .. }));
        let callee = |member: &'p crate::program::Member| {
            let base = member.base.as_deref().map(|base| self.class_type(base, Rc::default()));
            Callee { item: &member.item, class: Some(base.unwrap_or_else(|| owner.clone())) }
        };
        functions.map(callee).collect()
    }

    fn meant(
        &mut self,
        meaning: &'p Meaning,
        owner: Option<Ty<'p>>,
        segment: &'p Segment,
    ) -> Run<'p, Named<'p>> {
        Ok(match meaning {
            Meaning::Foreign => Named::Foreign(owner),
            Meaning::Ambiguous => Named::Type(Ty::foreign(&segment.name, Rc::default())),
            Meaning::Enum(enumeration) => Named::Type(Ty::Enum(enumeration)),
            Meaning::EnumAttribute(enumeration) => {
                Named::Type(Ty::Attribute(Handle::Enum(enumeration)))
            }
            Meaning::Class(class) => {
                let arguments = self.template_arguments(segment)?;
                Named::Type(self.class_type(class, arguments.into()))
            }
            Meaning::Items(items) if matches!(items[0].kind, ItemKind::Function { .. }) => {
                Named::Functions(Callee::free(items))
            }
            Meaning::Items(items) => return self.item(&items[0], owner, segment),
        })
    }

    /// What an item that is neither a function nor a class stands for.
    fn item(
        &mut self,
        item: &'p Arc<Item>,
        owner: Option<Ty<'p>>,
        segment: &'p Segment,
    ) -> Run<'p, Named<'p>> {
        let arguments = self.template_arguments(segment)?;
        let frame = self.frame_of(item, owner)?;
        let named = self.within(frame, |machine| {
            machine.nested(|machine| {
                Ok(Some(match &item.kind {
                    ItemKind::Enum(_) => Named::Type(Ty::WrittenEnum(item)),
                    ItemKind::Enumerator(enumeration) => {
                        let value = machine
                            .enumerator(enumeration, &item.name)
                            .map_or(Val::Unknown, Val::Int);
                        Named::Value(machine.place(Ty::WrittenEnum(enumeration), value))
                    }
                    ItemKind::Detector(member) => {
                        let Some(Ty::Properties(op)) = arguments.first() else { return Ok(None) };
                        let has = op
                            .attributes
                            .iter()
                            .chain(&op.properties)
                            .any(|it| *it.name == **member);
                        Named::Type(Ty::Named("bool_constant", [Ty::Constant(has.into())].into()))
                    }
                    _ => {
                        if let Some((templates, ty)) = item.alias() {
                            machine.bind_templates(templates, &arguments)?;
                            // `using Base::Name` only repeats a name.
                            if ty.path.as_name() == Some(&item.name) {
                                return Ok(None);
                            }
                            Named::Type(machine.resolve_type(ty)?)
                        } else if let Some(constant) = item.constant() {
                            Named::Value(machine.initialize(constant)?)
                        } else if let Some(value) = item.replacement() {
                            Named::Value(machine.evaluate(value)?)
                        } else {
                            return Ok(None);
                        }
                    }
                }))
            })
        });
        Ok(named?.unwrap_or(Named::Foreign(None)))
    }

    /// The frame in which the text of an item is read, where `class` is what it is a member of.
    pub(super) fn frame_of(&mut self, item: &'p Item, class: Option<Ty<'p>>) -> Run<'p, Frame<'p>> {
        let own = class.as_ref().and_then(Ty::class);
        let owner =
            || own.map(|class| class.path.clone()).or_else(|| self.program.index().owner(item));
        let frame = Frame::new(item.inner_scope(owner), class.clone());
        let (Some(Ty::Class(_, arguments)), Some(ClassKind::Written(written))) =
            (&class, own.map(|it| &it.kind))
        else {
            return Ok(frame);
        };
        let templates = written.class().map_or(&[][..], |class| &class.templates);
        self.within(frame, |machine| {
            machine.bind_templates(templates, arguments)?;
            Ok(machine.frame.clone())
        })
    }

    fn enumerator(&mut self, enumeration: &'p Item, name: &str) -> Run<'p, i128> {
        let cases = enumeration.enumerators();
        let position = cases.iter().position(|(own, _)| **own == *name).known()?;
        let Some(given) = cases[..=position].iter().rposition(|(_, value)| value.is_some()) else {
            return Ok(position as i128);
        };
        let value = cases[given].1.as_ref().known()?;
        let frame = Frame::new(&enumeration.scope, Some(Ty::WrittenEnum(enumeration)));
        let value = self.within(frame, |machine| machine.evaluate(value))?;
        Ok(self.int(value)? + (position - given) as i128)
    }

    /// The type that a class of the project's is.
    pub(crate) fn class_type(&self, class: &'p Class, arguments: Rc<[Ty<'p>]>) -> Ty<'p> {
        match self.program.is_type_or_attribute(self.asker, class) {
            // What a template such as `OneOf<A, B>` takes depends on its arguments.
            Some(true) if !arguments.is_empty() => Ty::Type(Handle::Unknown(class.name())),
            Some(true) => Ty::Type(Handle::Project(class)),
            Some(false) => Ty::Attribute(Handle::Project(class)),
            None => Ty::Class(class, arguments),
        }
    }
}
