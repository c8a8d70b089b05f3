//! Types and attributes: testing their classes, taking them apart, and building them.

use std::sync::Arc;

use opbook_ir::{
    AttrKind, Attribute, Builtins, DialectValue, Location, Param, Signedness, Type, TypeKind,
};
use opbook_ods::TypeOrAttr;

use super::ApInt;
use super::functions::is_cast;
use crate::machine::{Handle, Known, Machine, Place, Run, Stop, Ty, Val};
use crate::program::{Class, ClassKind};

/// Whether `getFooBar` is the getter that ODS generates for `foo_bar` or `fooBar`.
pub(super) fn is_accessor(method: &str, verb: &str, name: &str) -> bool {
    let letters = |text: &'_ str| {
        text.bytes().filter(|&it| it != b'_').map(|it| it.to_ascii_lowercase()).collect::<Vec<_>>()
    };
    method
        .strip_prefix(verb)
        .is_some_and(|rest| rest.len() <= name.len() && letters(rest) == letters(name))
}

/// Stands for a location in the text that is being read, which is all that parsers ask of one.
pub(super) fn some_location() -> Attribute {
    AttrKind::Location(Location::File { file: b"-".to_vec(), position: ":0:0".into() }).into()
}

/// The number of types and attributes in a value, and of bytes in those of dialects.
fn size(value: &Param) -> usize {
    fn of_type(ty: &Type) -> usize {
        1 + match ty.kind() {
            TypeKind::Tuple(types) => types.iter().map(of_type).sum(),
            TypeKind::Function { inputs, results } => {
                inputs.iter().chain(results).map(of_type).sum()
            }
            TypeKind::Complex(part) => of_type(part),
            TypeKind::Dialect(value) => value.body().len() / 8,
            _ => ty.element().map_or(0, of_type),
        }
    }
    fn of_attribute(attribute: &Attribute) -> usize {
        1 + match attribute.kind() {
            AttrKind::Array(items) => items.iter().map(of_attribute).sum(),
            AttrKind::Dictionary(entries) => entries.iter().map(|(_, it)| of_attribute(it)).sum(),
            AttrKind::Type(ty) => of_type(ty),
            AttrKind::Dialect(value, _) => value.body().len() / 8,
            _ => 0,
        }
    }
    match value {
        Param::Type(ty) => of_type(ty),
        Param::Attr(attribute) => of_attribute(attribute),
        _ => 0,
    }
}

impl<'p> Machine<'p, '_> {
    pub(super) fn params(&mut self, places: &[Place]) -> Run<'p, Vec<Param>> {
        let given: Vec<Place> =
            places.iter().copied().filter(|&it| !matches!(self.get(it), Val::Context)).collect();
        given.into_iter().map(|place| self.param(place)).collect()
    }

    fn builtins(&self) -> Builtins<'p> {
        self.asker.context.builtins(self.asker.dialect)
    }

    fn dialect_value(&self, place: Place) -> Option<(&DialectValue, bool)> {
        match self.get(place) {
            Val::Type(ty) => Some((ty.as_dialect()?, true)),
            Val::Attribute(attribute) => Some((attribute.as_dialect()?, false)),
            _ => None,
        }
    }

    fn definition_of(&self, place: Place) -> Option<&'p Arc<TypeOrAttr>> {
        let (value, is_type) = self.dialect_value(place)?;
        self.asker.context.value_definition(value.name(), is_type)
    }

    /// The class that a dialect's type or attribute was made as.
    pub(crate) fn dynamic_class(&self, place: Place) -> Option<Ty<'p>> {
        let class = self.program.class(ClassKind::Value(self.definition_of(place)?.clone()));
        Some(self.class_type(class, Default::default()))
    }

    /// `isa<class>(subject)`; `None` if that is unknown.
    pub(crate) fn is_a(&mut self, subject: Place, class: &Ty<'p>) -> Run<'p, Option<bool>> {
        let param = match (self.get(subject), class.class().map(|it| &it.kind)) {
            (Val::Dialect(prefix), Some(ClassKind::Dialect(dialect))) => {
                return Ok(Some(**prefix == dialect.name));
            }
            (Val::Type(ty), _) => Param::Type(ty.clone()),
            (Val::Attribute(attribute), _) => Param::Attr(attribute.clone()),
            _ => return Ok(None),
        };
        Ok(match class.handle() {
            Some(Handle::Builtin("Type" | "Attribute")) => Some(true),
            _ if param == Param::unknown() || param.as_type().is_some_and(Type::is_unknown) => None,
            // The type of a dialect that was not found may stand in for any other.
            _ if self
                .dialect_value(subject)
                .is_some_and(|(it, _)| self.asker.context.dialect(it.dialect()).is_none()) =>
            {
                None
            }
            Some(Handle::Builtin(name)) => self.builtins().is_a(&param, &format!("::mlir::{name}")),
            Some(Handle::Enum(enumeration)) => {
                self.builtins().is_a(&param, &format!("{}Attr", enumeration.cpp_type()))
            }
            Some(Handle::Project(own)) => return self.is_of_project_class(subject, class, own),
            _ => None,
        })
    }

    fn is_of_project_class(
        &mut self,
        subject: Place,
        ty: &Ty<'p>,
        class: &'p Class,
    ) -> Run<'p, Option<bool>> {
        let dynamic = self.dynamic_class(subject).and_then(|it| it.class());
        if dynamic.is_some_and(|dynamic| self.derives(dynamic, class)) {
            return Ok(Some(true));
        }
        let tests = self.program.members(self.asker, class, "classof");
        if tests.first().is_some_and(|test| test.base.is_none()) {
            let functions = self.member_functions(ty, "classof");
            let answer = self.try_overloads(&functions, None, &[], &[subject])?;
            return Ok(answer.and_then(|answer| self.truth(answer)));
        }
        let value = self.dialect_value(subject).map(|(value, _)| value);
        Ok(match &class.kind {
            ClassKind::Interface(interface) => match self.definition_of(subject) {
                Some(definition) if definition.has_trait(&interface.name) => Some(true),
                None if value.is_some() => None,
                _ => self.lacks_external_model(subject, &interface.name)?.then_some(false),
            },
            ClassKind::Value(definition) => {
                let is_other = dynamic.is_some()
                    || value.is_none_or(|it| it.dialect() != definition.dialect.name);
                is_other.then_some(false)
            }
            _ => (value.is_none() && tests.is_empty()).then_some(false),
        })
    }

    /// Whether no C++ attaches an interface to the class of `subject`.
    fn lacks_external_model(&mut self, subject: Place, interface: &'p str) -> Run<'p, bool> {
        let own = self.definition_of(subject).map(|definition| definition.cpp_class.as_str());
        let context = self.asker.context;
        let model = &context.dialect(&self.asker.dialect.name).known()?.model;
        for class in self.program.index().attached_to(interface) {
            let is_other = match Ty::builtin(class, &[]) {
                _ if own == Some(class) => false,
                Some(builtin) => self.is_a(subject, &builtin)? == Some(false),
                None => model.types.iter().chain(&model.attributes).any(|it| it.cpp_class == class),
            };
            if !is_other {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The C++ type of a parameter, or of its storage.
    pub(crate) fn parameter_type(
        &mut self,
        definition: &'p Arc<TypeOrAttr>,
        text: &str,
    ) -> Run<'p, Ty<'p>> {
        let class = self.program.class(ClassKind::Value(definition.clone()));
        let owner = self.class_type(class, Default::default());
        self.type_in(&definition.origin, &class.path, Some(owner), text)
    }

    /// `object.getName()`, where `name` is a parameter of a dialect's type or attribute.
    pub(crate) fn parameter_of(&mut self, object: Place, method: &str) -> Run<'p, Place> {
        let definition = self.definition_of(object).known()?;
        let mut parameters = definition.parameters.iter();
        let parameter = parameters
            .find(|it| it.name == method || is_accessor(method, "get", &it.name))
            .known()?;
        let ty = self.parameter_type(definition, &parameter.cpp_type)?;
        let mut param = self.dialect_value(object).known()?.0.param(&parameter.name).cloned();
        if let (true, None, Val::Attribute(attribute)) =
            (parameter.is_self_type, &param, self.get(object))
        {
            param = attribute.ty().cloned().map(Param::Type);
        }
        match param {
            Some(Param::Null) if ty.handle().is_none() && !matches!(ty, Ty::Optional(_)) => {}
            Some(param) => return self.place_of_param(&param, &ty),
            None => {}
        }
        Ok(self.place(ty, Val::Unknown))
    }

    pub(super) fn handle_method(
        &mut self,
        object: Place,
        name: &str,
        templates: &[Ty<'p>],
        arguments: &[Place],
    ) -> Run<'p, Place> {
        if is_cast(name) {
            return self.cast(name, templates, object);
        }
        let param = self.param(object)?;
        if param == Param::unknown() || param.as_type().is_some_and(Type::is_unknown) {
            return Err(Stop::Unknown);
        }
        if name == "getImpl" {
            let mut fields = Vec::new();
            for parameter in &self.definition_of(object).known()?.parameters {
                fields.push((&*parameter.name, self.parameter_of(object, &parameter.name)?));
            }
            let storage = self.temporary(Val::fields(fields));
            return Ok(self.pointer_to(storage));
        }
        if name == "getDialect" {
            let prefix = self.dialect_value(object).map_or("builtin", |(value, _)| value.dialect());
            self.asker.context.dialect(prefix).known()?;
            return Ok(self.temporary(Val::Dialect(prefix.into())));
        }
        if let Param::Attr(attribute) = &param {
            match self.attribute_method(object, attribute, name, arguments) {
                Err(Stop::Unknown) => {}
                outcome => return outcome,
            }
        }
        if let ("getInput" | "getResult" | "getType", &[index]) = (name, arguments) {
            let all = self.handle_method(object, &format!("{name}s"), &[], &[])?;
            return self.element(all, index);
        }
        if let (Param::Type(ty), "size") = (&param, name)
            && let TypeKind::Tuple(types) = ty.kind()
        {
            return Ok(self.size(types.len()));
        }
        let arguments = self.params(arguments)?;
        let answer = self.builtins().method(&param, name, &arguments).known()?;
        self.place_of_param(&answer, &Ty::Auto)
    }

    fn attribute_method(
        &mut self,
        object: Place,
        attribute: &Attribute,
        name: &str,
        arguments: &[Place],
    ) -> Run<'p, Place> {
        let string = |machine: &mut Self, text: &str| {
            machine.place(Ty::attribute("StringAttr"), Attribute::string(text).into())
        };
        let value = match (attribute.kind(), name) {
            (AttrKind::Integer { value, ty }, "getValue") => {
                match self.ty(object).handle().known()? {
                    Handle::Enum(enumeration) => {
                        return Ok(self.place(
                            Ty::Enum(enumeration),
                            Val::Int(attribute.as_i64().known()?.into()),
                        ));
                    }
                    Handle::Builtin("BoolAttr") => attribute.as_bool().known()?.into(),
                    Handle::Builtin(_) => {
                        ApInt::new(value.clone(), ty.bit_width().unwrap_or(64) as usize)
                            .known()?
                            .into()
                    }
                    _ => Val::Unknown,
                }
            }
            (AttrKind::Float { .. }, "getValueAsDouble") => Val::Float(attribute.as_f64().known()?),
            (AttrKind::String { ty: None, .. }, "getType") => Type::from(TypeKind::None).into(),
            (AttrKind::String { .. }, _) => {
                let text = self.text(object)?;
                let copy = self.temporary(Val::Text(text.clone()));
                return self.text_method(copy, &text, name, arguments);
            }
            (AttrKind::SymbolRef(path), "getValue") if path.len() == 1 => Val::text(&path[0]),
            (AttrKind::SymbolRef(path), "getAttr" | "getRootReference") => {
                return Ok(string(self, &path[0]));
            }
            (AttrKind::SymbolRef(path), "getLeafReference") => {
                return Ok(string(self, &path[path.len() - 1]));
            }
            (AttrKind::SymbolRef(path), "getNestedReferences") => {
                return Ok(self.new_list(path[1..].iter().map(|name| Attribute::symbol(name))));
            }
            (AttrKind::AffineMap(map), "getValue" | "getAffineMap") => {
                Val::AffineMap(map.clone().into())
            }
            (AttrKind::Dictionary(entries), _) => {
                let list = self
                    .temporary(Val::Attributes { entries: entries.clone().into(), is_open: false });
                return self.attributes_method(list, name, arguments);
            }
            (AttrKind::Array(_) | AttrKind::DenseArray(_), _) => {
                let items = self.items(object)?.to_vec();
                let list = self.list_of(items);
                return self.container_method(list, name, arguments);
            }
            _ => return Err(Stop::Unknown),
        };
        Ok(self.temporary(value))
    }

    /// `builder.name<templates>(arguments)`
    pub(super) fn builder_method(
        &mut self,
        name: &'p str,
        templates: &[Ty<'p>],
        arguments: &[Place],
    ) -> Run<'p, Place> {
        let class = name.strip_prefix("get").known()?;
        match (class, templates, arguments) {
            ("Type" | "Attr", [class], _) => {
                let context = self.temporary(Val::Context);
                return self.call_static(class, "get", &[&[context], arguments].concat());
            }
            ("UnknownLoc", ..) => {
                return Ok(self.place(
                    Ty::LOCATION,
                    Attribute::from(AttrKind::Location(Location::Unknown)).into(),
                ));
            }
            ("NamedAttr", _, &[name, value]) => {
                let (name, value) = (self.text(name)?, self.attribute(value));
                return Ok(self.named_attribute(&name, &value));
            }
            ("TypeArrayAttr", _, &[types]) => {
                let types = self.mlir_types(types)?;
                return self.built(
                    &Ty::ATTRIBUTE,
                    Ok(Param::Attr(Attribute::array(types.into_iter().map(Attribute::from)))),
                );
            }
            _ => {}
        }
        let ty = Ty::builtin(class, &[]).filter(|ty| ty.handle().is_some());
        let ty = ty.unwrap_or(match class.ends_with("Type") {
            true => Ty::TYPE,
            false if class.ends_with("Attr") => Ty::ATTRIBUTE,
            false => return Err(Stop::Unknown),
        });
        let built = self.build(class, arguments).or_else(|_| {
            let arguments = self.params(arguments)?;
            self.builtins().build(name, &arguments).known()
        });
        self.built(&ty, built)
    }

    /// What a `get` gives, which is not null even if it is not known.
    pub(super) fn built(&mut self, class: &Ty<'p>, value: Run<'p, Param>) -> Run<'p, Place> {
        // A loop could double the size of a value in each round, or nest it ever deeper.
        if let Ok(value) = &value {
            self.spend(size(value))?;
        }
        let value = match (value, class) {
            (Ok(Param::Type(ty)), Ty::Type(_)) => ty.into(),
            (Ok(Param::Attr(attribute)), Ty::Attribute(_)) => attribute.into(),
            (Ok(_) | Err(Stop::Unknown), Ty::Type(_)) => Type::unknown().into(),
            (Ok(_) | Err(Stop::Unknown), _) => Attribute::unknown().into(),
            (Err(stop), _) => return Err(stop),
        };
        Ok(self.place(class.clone(), value))
    }

    /// `class::get(arguments)`, where the project's C++ has no such function.
    pub(super) fn builtin_get(&mut self, class: &Ty<'p>, arguments: &[Place]) -> Run<'p, Place> {
        let value = match (class.handle().known()?, arguments) {
            (Handle::Enum(enumeration), &[_, case]) => {
                self.enum_attribute(enumeration, case).map(Param::Attr)
            }
            (Handle::Builtin(name), _) => self.build(name, arguments).or_else(|_| {
                let arguments = self.params(arguments)?;
                self.builtins().function(&format!("::mlir::{name}::get"), &arguments).known()
            }),
            _ => self.call_unknown("get", arguments, true).and(Err(Stop::Unknown)),
        };
        self.built(class, value)
    }

    /// Builds the builtin types and attributes that the predicates of ODS have no need of.
    fn build(&mut self, class: &str, arguments: &[Place]) -> Run<'p, Param> {
        let given: Vec<Place> =
            arguments.iter().copied().filter(|&it| !matches!(self.get(it), Val::Context)).collect();
        let attribute = match (class, &given[..]) {
            ("IntegerType", &[width, sign]) => {
                let signedness = match (self.text(sign).ok().as_deref(), self.truth(sign)) {
                    (Some("Signless"), _) => Signedness::Signless,
                    (Some("Signed"), _) | (_, Some(true)) => Signedness::Signed,
                    (Some("Unsigned"), _) | (_, Some(false)) => Signedness::Unsigned,
                    _ => return Err(Stop::Unknown),
                };
                return Ok(Param::Type(Type::integer(
                    self.int(width)?.try_into().ok().known()?,
                    signedness,
                )));
            }
            ("FunctionType", &[inputs, results]) => {
                return Ok(Param::Type(Type::function(
                    self.mlir_types(inputs)?,
                    self.mlir_types(results)?,
                )));
            }
            ("TupleType", &[types]) => {
                return Ok(Param::Type(TypeKind::Tuple(self.mlir_types(types)?).into()));
            }
            ("UnrankedTensorType", &[element]) => {
                let kind = TypeKind::Tensor {
                    shape: None,
                    element: self.mlir_type(element)?,
                    encoding: None,
                };
                return Ok(Param::Type(kind.into()));
            }
            ("StringAttr", []) => Attribute::string(""),
            ("StringAttr", &[text]) => Attribute::string(&self.text(text)?),
            ("IntegerAttr", &[ty, value]) => {
                let ty = self.mlir_type(ty)?;
                let is_narrow =
                    ty.as_integer().map_or(ty.is_index(), |(width, _)| width <= 1 << 16);
                is_narrow.then_some(()).known()?;
                Attribute::int(self.wide(value)?, ty)
            }
            ("ArrayAttr", &[items]) => {
                let items = self.convert(items, &Ty::View(Ty::ATTRIBUTE.into()))?;
                Attribute::array(self.items(items)?.iter().map(|&item| self.attribute(item)))
            }
            ("DictionaryAttr", []) => AttrKind::Dictionary(Default::default()).into(),
            ("DictionaryAttr", &[entries]) => {
                AttrKind::Dictionary(self.dictionary(entries)?).into()
            }
            ("FlatSymbolRefAttr" | "SymbolRefAttr", &[root, ref nested @ ..]) => {
                let mut path = vec![self.text(root)?.to_string()];
                for &nested in nested {
                    for &name in self.items(nested)?.iter() {
                        path.extend_from_slice(self.attribute(name).as_symbol().known()?);
                    }
                }
                AttrKind::SymbolRef(path).into()
            }
            ("AffineMapAttr", &[map]) => match self.get(map) {
                Val::AffineMap(map) => opbook_ir::AffineMap::clone(map).into(),
                _ => return Err(Stop::Unknown),
            },
            _ => return Err(Stop::Unknown),
        };
        Ok(Param::Attr(attribute))
    }

    /// `Base::get(context, parameters…)`, which makes a value of a class that ODS defines.
    pub(super) fn define(&mut self, class: &Ty<'p>, arguments: &[Place]) -> Run<'p, Place> {
        let definition = match class.class().map(|it| &it.kind) {
            Some(ClassKind::Value(it)) if arguments.len() == it.parameters.len() + 1 => it,
            _ => return self.built(class, Err(Stop::Unknown)),
        };
        let mut params = Vec::new();
        for (parameter, &argument) in definition.parameters.iter().zip(&arguments[1..]) {
            let ty = self.parameter_type(definition, &parameter.cpp_type)?;
            let converted = self.convert(argument, &ty)?;
            params.push(self.param(converted)?);
        }
        let value = self.asker.context.define_value(definition, params);

        let value = match definition.is_type {
            true => Param::Type(TypeKind::Dialect(value).into()),
            false => Param::Attr(self.parser.attribute_of(value, None)),
        };
        self.built(class, Ok(value))
    }

    /// `class::getChecked(emitter, arguments…)`: null if the class's `verify` refuses them.
    pub(super) fn get_checked(&mut self, class: &Ty<'p>, arguments: &[Place]) -> Run<'p, Place> {
        let (&first, arguments) = arguments.split_first().known()?;
        let value = self.call_static(class, "get", arguments)?;
        if self.is_null(value) {
            return Ok(value);
        }
        let Some(definition) = self.definition_of(value) else {
            self.doubt();
            return Ok(value);
        };
        if !definition.has_cpp_verifier {
            return Ok(value);
        }
        let is_callable = matches!(self.ty(first), Ty::Callable);
        let mut given = vec![if is_callable { first } else { self.temporary(Val::Emitter) }];
        for parameter in &definition.parameters {
            given.push(self.parameter_of(value, &parameter.name)?);
        }
        let functions = self.member_functions(class, "verify");
        match self.try_overloads(&functions, None, &[], &given)?.and_then(|it| self.has_failed(it))
        {
            Some(true) => self.set(value, Val::Null),
            Some(false) => {}
            None => self.doubt(),
        }
        Ok(value)
    }
}
