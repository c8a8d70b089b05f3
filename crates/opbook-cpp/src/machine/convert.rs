//! Making values of a given type: by default, by conversion, or from arguments.

use std::rc::Rc;

use opbook_ir::{Attribute, Dictionary, Param};

use super::{Known, Machine, Place, Record, Run, Stop, Ty, Val};
use crate::library::ApInt;
use crate::program::{Class, ClassKind};

impl<'p> Machine<'p, '_> {
    /// `T{}`
    pub(crate) fn default(&mut self, ty: &Ty<'p>) -> Run<'p, Place> {
        self.construct(ty, &[], true)
    }

    /// A copy, which shares nothing with the original that C++ would not share.
    pub(crate) fn copy(&mut self, from: Place) -> Run<'p, Place> {
        let ty = self.ty(from);
        let value = match (self.get(from).clone(), &ty) {
            (Val::Some(inner), Ty::Optional(_)) => Val::Some(self.nested(|it| it.copy(inner))?),
            (Val::List(items), Ty::List(_) | Ty::Set(_) | Ty::Map(_)) => {
                let items = items.iter().map(|&item| self.nested(|it| it.copy(item)));
                Val::list(items.collect::<Run<_>>()?)
            }
            (Val::Fields(fields), _) if !matches!(ty, Ty::Named(..)) => {
                let fields = fields
                    .iter()
                    .map(|&(name, field)| Ok((name, self.nested(|it| it.copy(field))?)));
                Val::fields(fields.collect::<Run<_>>()?)
            }
            (value, _) => value,
        };
        Ok(self.place(ty, value))
    }

    /// `to = from`
    pub(crate) fn assign(&mut self, to: Place, from: Place) -> Run<'p, ()> {
        if let Ty::Named("references", _) = self.ty(to) {
            let values = self.parts(from);
            for (position, target) in self.parts(to).into_iter().enumerate() {
                let value = values.get(position).copied().unwrap_or_else(|| self.unknown());
                self.nested(|machine| machine.assign(target, value))?;
            }
            return Ok(());
        }
        let converted = self.convert(from, &self.ty(to))?;
        // The fields stay where they are, since they may be references or be referred to.
        if let (Val::Fields(old), Val::Fields(new)) =
            (self.get(to).clone(), self.get(converted).clone())
            && old.len() == new.len()
        {
            for (&(_, old), &(_, new)) in old.iter().zip(new.iter()) {
                self.set(old, self.get(new).clone());
            }
        } else {
            self.set(to, self.get(converted).clone());
        }
        Ok(())
    }

    /// `T x = from`. Where that is not understood, the value is unknown.
    pub(crate) fn convert(&mut self, from: Place, ty: &Ty<'p>) -> Run<'p, Place> {
        match self.nested(|machine| machine.converted(from, ty)) {
            Err(Stop::Unknown) => Ok(self.place(ty.clone(), Val::Unknown)),
            outcome => outcome,
        }
    }

    fn converted(&mut self, from: Place, ty: &Ty<'p>) -> Run<'p, Place> {
        let own = self.ty(from);
        if let Ty::Named("StringSwitch" | "KeywordSwitch" | "TypeSwitch", _) = own
            && !matches!(ty, Ty::Auto)
        {
            let result = self.finish_switch(from)?;
            return self.convert(result, ty);
        }
        let is_optional = matches!(own, Ty::Optional(_));
        let value = match (ty, self.get(from).clone()) {
            (Ty::Auto, _) => return self.copy(from),
            (_, Val::Braces(items)) => return self.construct(ty, &items, true),
            // An unknown value of the inner type is still a value.
            (Ty::Optional(inner), Val::Unknown)
                if !is_optional && !matches!(own, Ty::Auto | Ty::Status | Ty::Named(..)) =>
            {
                Val::Some(self.place(Ty::clone(inner), Val::Unknown))
            }
            (Ty::View(item), Val::Unknown)
                if matches!((&own, &**item), (Ty::Type(_), Ty::Type(_))) =>
            {
                Val::list(vec![from])
            }
            (_, Val::Unknown) => Val::Unknown,
            (Ty::Bool, _) => Val::Bool(self.truth(from).known()?),
            (Ty::Int { .. } | Ty::Enum(_) | Ty::WrittenEnum(_), _) => {
                Val::Int(ty.wrap(self.int(from)?))
            }
            (Ty::Float, Val::Int(value)) => Val::Float(value as f64),
            (Ty::Text, Val::Attribute(_)) => Val::Text(self.text(from)?),
            (Ty::Status, Val::Some(_) | Val::Null) => {
                Val::Status { is_failure: self.is_null(from) }
            }
            (Ty::Optional(_), Val::Null) if own.handle().is_none() => Val::Null,
            (Ty::Optional(inner), Val::Some(held)) if is_optional => {
                Val::Some(self.convert(held, inner)?)
            }
            (Ty::Optional(inner), Val::Status { .. } | Val::Diagnostic(_))
                if !matches!(**inner, Ty::Status) =>
            {
                Val::Null
            }
            (Ty::Optional(inner), _) => Val::Some(self.convert(from, inner)?),
            (Ty::View(_), Val::List(items)) => Val::List(items),
            (Ty::View(_), Val::Null) if own.handle().is_none() => Val::list(Vec::new()),
            (Ty::View(item), Val::Attribute(_)) if self.is_range_of(from, item) => {
                Val::List(self.items(from)?)
            }
            (Ty::View(_), Val::Attributes { .. }) => Val::List(self.items(from)?),
            (Ty::View(_), _) => Val::list(vec![from]),
            (Ty::List(item) | Ty::Set(item) | Ty::Map(item), _) => {
                let items = self.items(from)?;
                Val::list(items.iter().map(|&it| self.convert(it, item)).collect::<Run<_>>()?)
            }
            (Ty::Attributes, Val::List(_) | Val::Attribute(_)) => {
                Val::Attributes { entries: Rc::new(self.dictionary(from)?), is_open: false }
            }
            (Ty::Builder, _) => Val::Builder,
            (Ty::Class(class, _), _)
                if !own.class().is_some_and(|own| self.derives(own, class)) =>
            {
                return self.construct(ty, &[from], false);
            }
            (Ty::Record(Record::NamedAttribute), Val::Fields(_))
            | (Ty::Tuple(_), Val::Fields(_)) => {
                return self.construct(ty, &self.parts(from), true);
            }
            (Ty::Class(..) | Ty::Record(_) | Ty::Properties(_), Val::Fields(_)) => {
                return self.copy(from);
            }
            (Ty::Named("Delimiter" | "SignednessSemantics" | "AffineMap", _), value) => value,
            (
                Ty::Named(..),
                Val::Closure(_) | Val::Function(..) | Val::Type(_) | Val::Attribute(_) | Val::Null,
            ) => {
                return self.copy(from);
            }
            (Ty::Named(..), _) if own.name() == ty.name() || self.reads_tokens(from) => {
                return self.copy(from);
            }
            (Ty::Type(_), value @ (Val::Type(_) | Val::Null)) => value,
            (Ty::Attribute(_), value @ (Val::Attribute(_) | Val::Null)) => value,
            (Ty::Pointer(_) | Ty::Callable | Ty::Value, value) => value,
            (Ty::Text, value @ Val::Position(_)) => value,
            (_, value) if std::mem::discriminant(ty) == std::mem::discriminant(&Ty::of(&value)) => {
                value
            }
            _ => Val::Unknown,
        };
        Ok(self.place(ty.clone(), value))
    }

    /// Whether an attribute converts to a view of its items, rather than of itself.
    fn is_range_of(&self, attribute: Place, item: &Ty<'p>) -> bool {
        item.handle().is_none() || self.ty(attribute).name() == Some("ArrayAttr")
    }

    pub(crate) fn derives(&self, mut class: &'p Class, base: &Class) -> bool {
        for _ in 0..8 {
            if std::ptr::eq(class, base) {
                return true;
            }
            let Some(next) = self.program.base_classes(self.asker, class).next() else { break };
            class = next;
        }
        false
    }

    /// The entries of a list of `NamedAttribute`, or of a `DictionaryAttr`.
    pub(crate) fn dictionary(&mut self, entries: Place) -> Run<'p, Dictionary> {
        let mut dictionary = Dictionary::default();
        if self.is_null(entries) {
            return Ok(dictionary);
        }
        for &entry in self.items(entries)?.iter() {
            let [name, value] = self.parts(entry)[..] else { return Err(Stop::Unknown) };
            dictionary.set(&self.text(name)?, self.attribute(value));
        }
        Ok(dictionary)
    }

    /// `T(arguments)`, or with `has_braces`, `T{arguments}`.
    pub(crate) fn construct(
        &mut self,
        ty: &Ty<'p>,
        arguments: &[Place],
        has_braces: bool,
    ) -> Run<'p, Place> {
        match self.nested(|machine| machine.constructed(ty, arguments, has_braces)) {
            Err(Stop::Unknown) => {
                let name = ty.name().unwrap_or("a constructor");
                // One of the project's classes may keep and change what it is given.
                self.call_unknown(name, arguments, ty.class().is_none() || ty.handle().is_some())?;
                Ok(self.place(ty.clone(), Val::Unknown))
            }
            outcome => outcome,
        }
    }

    fn constructed(
        &mut self,
        ty: &Ty<'p>,
        arguments: &[Place],
        has_braces: bool,
    ) -> Run<'p, Place> {
        let value = match (ty, arguments) {
            (Ty::Class(class, _), _) => return self.construct_class(ty, class, arguments),
            (Ty::Named("StringSwitch" | "KeywordSwitch" | "TypeSwitch", _), _) => {
                return self.start_switch(ty, arguments);
            }
            (Ty::List(_) | Ty::View(_) | Ty::Set(_) | Ty::Map(_), _) => {
                return self.construct_list(ty, arguments, has_braces);
            }
            (Ty::Named("array", given), _) => {
                let [item, Ty::Constant(length)] = &given[..] else { return Err(Stop::Unknown) };
                let items = (0..*length as usize).map(|at| match arguments.get(at) {
                    Some(&argument) => self.convert(argument, item),
                    None => self.default(item),
                });
                let items = items.collect::<Run<_>>()?;
                return Ok(self.place(item.clone().list(), Val::list(items)));
            }
            (Ty::Tuple(_) | Ty::Record(_), &[only])
                if matches!(self.get(only), Val::Fields(_))
                    && self.ty(only).is_same(ty) != Some(false) =>
            {
                return self.copy(only);
            }
            (Ty::Tuple(_) | Ty::Record(_) | Ty::Properties(_), _) => {
                let mut fields = Vec::new();
                for (position, (name, ty)) in self.field_types(ty)?.into_iter().enumerate() {
                    fields.push(match arguments.get(position) {
                        Some(&argument) => (name, self.convert(argument, &ty)?),
                        None => (name, self.default(&ty)?),
                    });
                }
                Val::fields(fields)
            }
            (Ty::Auto, _) if has_braces => Val::Braces(Rc::new(arguments.to_vec())),
            (Ty::Builder, _) => Val::Builder,
            (Ty::ApInt, &[width, value, ref rest @ ..]) => {
                let is_signed =
                    rest.first().map_or(Some(false), |&flag| self.truth(flag)).known()?;
                let value = if is_signed { Ty::I64 } else { Ty::SIZE }.wrap(self.int(value)?);
                ApInt::new(value.into(), self.index(width)?).known()?.into()
            }
            (Ty::Text, &[start, length]) => match *self.get(start) {
                Val::Position(start) => {
                    let end = start.checked_add(self.index(length)?).known()?;
                    Val::text(self.parser.text().get(start..end).known()?)
                }
                _ => return Err(Stop::Unknown),
            },
            (Ty::Text, &[only]) if matches!(self.get(only), Val::Int(_)) => {
                Val::text(&self.display(only))
            }
            (Ty::Optional(inner), [_, _, ..]) => {
                Val::Some(self.construct(inner, arguments, has_braces)?)
            }
            (Ty::Attributes, [_, ..]) if has_braces => {
                let entries = self.list_of(arguments.to_vec());
                return self.convert(entries, ty);
            }
            (_, &[only]) if !matches!(ty, Ty::Named(..)) => return self.convert(only, ty),
            (_, [_, ..]) => return Err(Stop::Unknown),
            (Ty::Bool, _) => Val::Bool(false),
            (Ty::Int { .. } | Ty::Enum(_) | Ty::WrittenEnum(_), _) => Val::Int(0),
            (Ty::Float, _) => Val::Float(0.0),
            (Ty::ApInt, _) => ApInt::new(0.into(), 1).known()?.into(),
            (Ty::Text, _) => Val::text(""),
            (Ty::Status, _) => Val::SUCCESS,
            (Ty::Attributes, _) => Val::Attributes { entries: Rc::default(), is_open: false },
            (Ty::Region, _) => Val::Region(self.parser.ir().new_region()),
            (Ty::Type(_) | Ty::Attribute(_) | Ty::Optional(_) | Ty::Pointer(_), _) => Val::Null,
            (Ty::Callable | Ty::Position | Ty::Value, _) => Val::Null,
            _ => Val::Unknown,
        };
        Ok(self.place(ty.clone(), value))
    }

    fn construct_list(
        &mut self,
        ty: &Ty<'p>,
        arguments: &[Place],
        has_braces: bool,
    ) -> Run<'p, Place> {
        let mut item = ty.inner();
        let is_list = |place: Place| {
            matches!(self.ty(place), Ty::List(_) | Ty::View(_) | Ty::Set(_) | Ty::Attributes)
        };
        let holds_lists = matches!(item, Ty::List(_) | Ty::View(_) | Ty::Attributes);
        let is_count = |place: Place| matches!(self.ty(place), Ty::Int { .. });
        let items: Vec<Place> = match *arguments {
            [only] if is_list(only) && !(has_braces && holds_lists) => {
                return self.convert(only, ty);
            }
            [only] if has_braces && matches!(self.ty(only), Ty::Auto) && self.is_unknown(only) => {
                return Ok(self.place(ty.clone(), Val::Unknown));
            }
            [begin, end] if matches!(self.get(begin), Val::Iterator(..)) => {
                self.between(begin, end)?
            }
            // `SmallVector<Type>{2, type}` has two elements, as with round brackets.
            [count, value] if is_count(count) && (!has_braces || item.handle().is_some()) => {
                self.repeated(count, value)?
            }
            [count] if is_count(count) && !has_braces && matches!(ty, Ty::List(_)) => {
                let value = self.default(&item)?;
                self.repeated(count, value)?
            }
            [only] if !has_braces => return self.convert(only, ty),
            [_, _, ..] if !has_braces => return Err(Stop::Unknown),
            _ => arguments.to_vec(),
        };
        if let (Ty::Auto, Some(&first)) = (&item, items.first()) {
            item = self.ty(first);
        }
        let items = items.into_iter().map(|it| self.convert(it, &item)).collect::<Run<_>>()?;
        Ok(self.place(ty.clone(), Val::list(items)))
    }

    pub(crate) fn repeated(&mut self, count: Place, value: Place) -> Run<'p, Vec<Place>> {
        let count = self.index(count)?;
        self.spend(count)?;
        Ok(vec![value; count])
    }

    /// The fields of a struct that is built in.
    fn field_types(&mut self, ty: &Ty<'p>) -> Run<'p, Vec<(&'p str, Ty<'p>)>> {
        Ok(match ty {
            Ty::Tuple(types) => {
                let names = ["first", "second"].into_iter().chain(std::iter::repeat(""));
                names.zip(types.iter().cloned()).collect()
            }
            Ty::Record(Record::Operand) => {
                vec![
                    ("location", Ty::Position),
                    ("name", Ty::Text),
                    ("number", Ty::INT),
                    ("", Ty::Value),
                ]
            }
            Ty::Record(Record::Argument) => vec![
                ("ssaName", Ty::Record(Record::Operand)),
                ("type", Ty::TYPE),
                ("attrs", Ty::attribute("DictionaryAttr")),
                ("sourceLoc", Ty::LOCATION.optional()),
            ],
            Ty::Record(Record::NamedAttribute) => {
                vec![("name", Ty::Auto), ("value", Ty::ATTRIBUTE)]
            }
            Ty::Record(Record::OperationState) => vec![
                ("location", Ty::LOCATION),
                ("name", Ty::Text),
                ("operands", Ty::Value.list()),
                ("types", Ty::TYPE.list()),
                ("attributes", Ty::Attributes),
                ("successors", Ty::Block.pointer().list()),
                ("regions", Ty::Region.pointer().list()),
                ("propertiesAttr", Ty::ATTRIBUTE),
                ("properties", Ty::Auto.pointer()),
            ],
            Ty::Properties(op) => {
                let sizes = |count: usize| {
                    Ty::Named("array", [Ty::INT, Ty::Constant(count as i128)].into())
                };
                let mut fields = vec![
                    ("operandSegmentSizes", sizes(op.operands.len())),
                    ("resultSegmentSizes", sizes(op.results.len())),
                ];
                for slot in op.attributes.iter().chain(&op.properties) {
                    fields.push((&slot.name, self.slot_type(op, slot)?));
                }
                fields
            }
            _ => return Err(Stop::Unknown),
        })
    }

    fn construct_class(
        &mut self,
        ty: &Ty<'p>,
        class: &'p Class,
        arguments: &[Place],
    ) -> Run<'p, Place> {
        if let [only] = *arguments
            && self.ty(only).class().is_some_and(|own| self.derives(own, class))
        {
            return self.copy(only);
        }
        let mut constructors = self.member_functions(ty, class.name());
        // A constructor that is `= default` has no body.
        if arguments.is_empty() {
            constructors.retain(|it| it.item.has_body());
            constructors.retain(|it| {
                it.item.function().is_some_and(|it| {
                    it.parameters.first().is_none_or(|it| !it.initializer.exprs().is_empty())
                })
            });
        }
        if constructors.is_empty() {
            return self.aggregate(ty, arguments);
        }
        let this = self.aggregate(ty, &[])?;
        self.call_overloaded(&constructors, Some(this), &[], arguments)?;
        Ok(this)
    }

    /// An object whose fields are these, and then their defaults.
    fn aggregate(&mut self, ty: &Ty<'p>, arguments: &[Place]) -> Run<'p, Place> {
        let ClassKind::Written(item) = &ty.class().known()?.kind else { return Err(Stop::Unknown) };
        let class = item.class().known()?;
        let frame = self.frame_of(item, Some(ty.clone()))?;
        let mut arguments = arguments.iter().copied();
        let fields = self.within(frame, |machine| {
            let mut fields = Vec::new();
            for base in &class.bases {
                // Within the class, the name of its base could lead back to itself.
                let class = machine.frame.class.take();
                let base = machine.resolve_type(base);
                machine.frame.class = class;
                let base = match arguments.next() {
                    Some(argument) => machine.convert(argument, &base?)?,
                    None => machine.default(&base?)?,
                };
                let Val::Fields(inherited) = machine.get(base) else { return Err(Stop::Unknown) };
                fields.extend(inherited.iter().copied());
            }
            for field in &class.fields {
                let ty = machine.resolve_type(&field.ty)?;
                let place = match arguments.next() {
                    Some(argument) if field.ty.is_reference => argument,
                    Some(argument) => machine.convert(argument, &ty)?,
                    None if field.ty.is_reference => machine.place(Ty::named("&"), Val::Unknown),
                    None if field.initializer.exprs().is_empty() => machine.default(&ty)?,
                    None => machine.initialize(field)?,
                };
                fields.push((&*field.name, place));
            }
            Ok(fields)
        })?;
        if arguments.next().is_some() {
            return Err(Stop::Unknown);
        }
        Ok(self.place(ty.clone(), Val::fields(fields)))
    }

    /// A value as the parameter of a type or attribute.
    pub(crate) fn param(&mut self, place: Place) -> Run<'p, Param> {
        Ok(match (self.get(place).clone(), self.ty(place)) {
            (Val::Null, _) => Param::Null,
            (Val::Bool(truth), _) => Param::Bool(truth),
            (Val::Int(value), _) => Param::Int(value),
            (Val::ApInt(value), _) => {
                i128::try_from(value.signed()).map_or(Param::unknown(), Param::Int)
            }
            (Val::Text(text), _) => Param::String(text.to_string()),
            (Val::Type(ty), _) => Param::Type(ty),
            (Val::Attribute(attribute), _) => Param::Attr(attribute),
            (Val::AffineMap(map), _) => Param::Text(map.to_string()),
            (Val::Some(inner), Ty::Optional(_)) => self.nested(|it| it.param(inner))?,
            (Val::List(_), Ty::List(_) | Ty::View(_)) | (Val::Braces(_) | Val::Fields(_), _) => {
                let parts =
                    self.parts(place).into_iter().map(|part| self.nested(|it| it.param(part)));
                Param::List(parts.collect::<Run<_>>()?)
            }
            _ => Param::unknown(),
        })
    }

    /// A parameter of a type or attribute, as a value of the type `ty`.
    pub(crate) fn place_of_param(&mut self, param: &Param, ty: &Ty<'p>) -> Run<'p, Place> {
        self.spend(1)?;
        let value = match (param, ty) {
            (Param::Attr(attribute), _) if attribute.is_unknown() => Val::Unknown,
            (Param::Null, _) => Val::Null,
            (_, Ty::Optional(inner)) => Val::Some(self.place_of_param(param, inner)?),
            (Param::List(items), Ty::Class(..) | Ty::Tuple(_)) => {
                let object =
                    if ty.class().is_some() { self.aggregate(ty, &[]) } else { self.default(ty) };
                let Ok(object) = object else { return Ok(self.place(ty.clone(), Val::Unknown)) };
                for (field, item) in self.parts(object).into_iter().zip(items) {
                    let value = self.place_of_param(item, &self.ty(field))?;
                    self.set(field, self.get(value).clone());
                }
                return Ok(object);
            }
            (_, Ty::Named(..) | Ty::ApInt | Ty::Class(..)) | (Param::Text(_), _) => Val::Unknown,
            (Param::List(items), _) => {
                let items = items.iter().map(|item| self.place_of_param(item, &ty.inner()));
                Val::list(items.collect::<Run<_>>()?)
            }
            (Param::Type(ty), _) => ty.clone().into(),
            (Param::Attr(attribute), _) => Attribute::clone(attribute).into(),
            (Param::Int(value), _) => Val::Int(ty.wrap(*value)),
            (Param::Enum { value, .. }, _) => Val::Int((*value).into()),
            (Param::Bool(truth), _) => Val::Bool(*truth),
            (Param::String(text), _) => Val::text(text),
        };
        Ok(if matches!(ty, Ty::Auto) {
            self.temporary(value)
        } else {
            self.place(ty.clone(), value)
        })
    }

    /// A value as a message shows it.
    pub(crate) fn display(&self, place: Place) -> String {
        match (self.get(place), self.ty(place)) {
            (Val::Text(text), _) => text.to_string(),
            (Val::Int(code), Ty::Int { bits: 8, .. }) => char::from(*code as u8).to_string(),
            (Val::Int(value), _) => value.to_string(),
            (Val::Type(ty), _) => format!("'{ty}'"),
            (Val::Attribute(attribute), _) => attribute.to_string(),
            _ => "…".into(),
        }
    }
}
