//! The C++ that makes types and attributes: `$_builder.get…` and `Class::get`.

use opbook_ods::Constraint;

use super::classes::{array_element, simple_type};
use super::syntax::Name;
use super::{Scope, Val};
use crate::context::{bare_class, names_class};
use crate::{AttrKind, Attribute, DialectValue, FloatKind, Signedness, Type, TypeKind, format};

impl<'a> Scope<'a> {
    /// The only type that a constraint allows, if it says how to build it and we can follow.
    pub(crate) fn buildable(&self, constraint: &Constraint) -> Option<Type> {
        self.run(constraint.builder.as_ref()?).ty().cloned()
    }

    /// The attribute that a constraint builds from a C++ value.
    pub(crate) fn constant(&self, constraint: &Constraint, value: Val<'a>) -> Option<Attribute> {
        if let (Some(enumeration), None, Val::Int(value)) =
            (&constraint.enumeration, &constraint.definition, &value)
        {
            return format::enums::stored(enumeration, *value as u64);
        }
        let built = match (&constraint.builder, &constraint.definition) {
            (Some(builder), _) => self.with("$0", value).run(builder),
            (None, definition) => self.construct(&definition.as_ref()?.cpp_type, &[value])?,
        };
        match built {
            Val::Attr(attribute) => Some(attribute),
            _ => None,
        }
    }

    /// `$_builder.name(arguments)`.
    pub(super) fn build(&self, name: &Name, arguments: &[Val<'a>]) -> Option<Val<'a>> {
        let what = name.path.strip_prefix("get")?;
        let int = |width: &str| width.parse().ok().map(Type::int);
        let scalar = |prefix: &str| match prefix {
            "Bool" => Some(Type::int(1)),
            _ => prefix
                .strip_prefix('I')
                .and_then(int)
                .or_else(|| simple_type(&format!("{prefix}Type"))),
        };
        match (what, arguments) {
            ("Type" | "Attr", _) => self.construct(name.arguments.first()?, arguments),
            ("IntegerType", [width, Val::Bool(signed)]) => {
                let signedness = if *signed { Signedness::Signed } else { Signedness::Unsigned };
                Some(Type::integer(width.int()?.try_into().ok()?, signedness).into())
            }
            (_, []) if what.ends_with("Type") => scalar(what.strip_suffix("Type")?).map(Val::from),
            (_, [list]) if what.ends_with("ArrayAttr") && !what.starts_with("Dense") => {
                let item = |item: &Val<'a>| match (&what[..what.len() - "ArrayAttr".len()], item) {
                    ("", Val::Attr(attribute)) => Some(attribute.clone()),
                    ("Str", Val::Text(text)) => Some(Attribute::string(text)),
                    (prefix, _) => number(&scalar(prefix)?, item),
                };
                Some(
                    Attribute::array(list.items()?.iter().map(item).collect::<Option<Vec<_>>>()?)
                        .into(),
                )
            }
            (_, [value]) if what.ends_with("Attr") => {
                let prefix = what.trim_end_matches("Attr").trim_end_matches("Integer");
                let plain = scalar(prefix).and_then(|ty| number(&ty, value)).map(Val::from);
                plain.or_else(|| builtin(what, arguments))
            }
            _ => builtin(what, arguments),
        }
    }

    /// `class::get(arguments)`.
    pub(super) fn construct(&self, class: &str, arguments: &[Val<'a>]) -> Option<Val<'a>> {
        let arguments = match arguments {
            [Val::Context, rest @ ..] => rest,
            _ => arguments,
        };
        if let Some(definition) = self.definition(class) {
            let value = format::build_value(self.context, definition, arguments)?;
            return Some(dialect_value(value, definition.is_type));
        }
        builtin(bare_class(class), arguments).or_else(|| {
            let natives = self.context.natives().values.iter().filter(|_| arguments.is_empty());
            let mut named = natives.filter(|(_, native)| {
                native.classes.first().is_some_and(|own| names_class(class, own))
            });
            let (name, _) = named.next().filter(|_| named.next().is_none())?;
            Some(dialect_value(DialectValue::new(&name[1..], ""), name.starts_with('!')))
        })
    }
}

fn dialect_value<'a>(value: DialectValue, is_type: bool) -> Val<'a> {
    match is_type {
        true => Val::Type(TypeKind::Dialect(value).into()),
        false => Val::Attr(AttrKind::Dialect(value, None).into()),
    }
}

fn number(ty: &Type, value: &Val<'_>) -> Option<Attribute> {
    Some(match (ty.as_float(), value) {
        (Some(FloatKind::F32 | FloatKind::F64), Val::Float(value)) => {
            Attribute::float(*value, ty.clone())
        }
        (Some(_), _) => Attribute::float(value.int()? as f64, ty.clone()),
        (None, _) => Attribute::int(value.int()?, ty.clone()),
    })
}

fn builtin<'a>(class: &str, arguments: &[Val<'a>]) -> Option<Val<'a>> {
    let ints = |list: &Val<'a>| -> Option<Vec<i64>> {
        let items = list.items().unwrap_or_else(|| vec![list.clone()]);
        items.iter().map(|item| item.int()?.try_into().ok()).collect()
    };
    Some(match (class, arguments) {
        ("IntegerType", [width]) => Type::int(width.int()?.try_into().ok()?).into(),
        ("ComplexType", [Val::Type(part)]) => Val::Type(TypeKind::Complex(part.clone()).into()),
        ("RankedTensorType", [shape, Val::Type(element)]) => {
            Type::tensor(ints(shape)?, element.clone()).into()
        }
        ("MemRefType", [shape, Val::Type(element)]) => {
            Type::memref(ints(shape)?, element.clone()).into()
        }
        ("VectorType", [shape, Val::Type(element)]) => {
            Type::vector(ints(shape)?, element.clone()).into()
        }
        ("VectorType", [shape, Val::Type(element), flags]) => {
            let (shape, flags) = (ints(shape)?, ints(flags)?);
            let scalable = (0..shape.len()).map(|at| flags.get(at) == Some(&1)).collect();
            Val::Type(TypeKind::Vector { shape, scalable, element: element.clone() }.into())
        }
        ("UnitAttr", []) => Attribute::unit().into(),
        ("BoolAttr", [value]) => Attribute::bool(value.truth()?).into(),
        ("StringAttr", [Val::Text(text)]) => Attribute::string(text).into(),
        ("TypeAttr", [Val::Type(ty)]) => Val::Attr(ty.clone().into()),
        ("IntegerAttr" | "FloatAttr", [Val::Type(ty), value]) => number(ty, value)?.into(),
        ("DictionaryAttr", [Val::List(entries)]) if entries.is_empty() => {
            Val::Attr(AttrKind::Dictionary(Default::default()).into())
        }
        (_, []) => simple_type(class)?.into(),
        (_, [values]) => {
            Attribute::dense_array(array_element(class)?.as_integer()?.0, ints(values)?).into()
        }
        _ => return None,
    })
}
