//! What C++ class names mean: `isa<Class>(x)`, and the definitions behind the names.

use std::sync::Arc;

use opbook_ods::{Enum, TypeOrAttr};

use super::{Scope, Val};
use crate::context::{bare_class, names_class};
use crate::{AttrKind, Attribute, DialectValue, FloatKind, Type, TypeKind};

/// Builtin classes that a dialect's type or attribute can be too.
const INTERFACES: [&str; 7] = [
    "ShapedType",
    "FloatType",
    "ElementsAttr",
    "TypedAttr",
    "LocationAttr",
    "MemRefLayoutAttrInterface",
    "PtrLikeTypeInterface",
];

impl<'a> Scope<'a> {
    /// The `TypeDef` or `AttrDef` that a class name means.
    pub(crate) fn definition(&self, class: &str) -> Option<&'a Arc<TypeOrAttr>> {
        let definitions = self.model.types.iter().chain(&self.model.attributes);
        let name = class.rsplit(':').next()?.trim();
        let named = definitions.filter(|it| it.cpp_class == name && it.dialect.name != "builtin");
        self.resolve(class, named, |it| it.cpp_type.clone())
    }

    /// The enum that a class name means.
    pub(crate) fn enumeration(&self, class: &str) -> Option<&'a Arc<Enum>> {
        let name = class.rsplit(':').next()?.trim();
        self.resolve(class, self.model.enums.iter().filter(|it| it.name == name), |it| {
            it.cpp_type()
        })
    }

    /// Whether a class may have, or inherit, a `parse` method that ODS does not show.
    pub(crate) fn may_have_parser(&self, class: &str) -> bool {
        if let Some(definition) = self.definition(class) {
            let is_derived =
                !matches!(bare_class(&definition.cpp_base_class), "Type" | "Attribute");
            return is_derived || definition.mnemonic.is_none();
        }
        let name = bare_class(class);
        let is_builtin = builtin_type(&Type::index(), name)
            .or(builtin_attribute(&Attribute::unit(), name))
            .is_some();
        let is_interface =
            || self.model.interfaces.iter().any(|it| names_class(class, &it.cpp_type()));
        !name.is_empty() && !is_builtin && !is_interface()
    }

    /// Looks a name up as C++ does, from the innermost namespace outwards.
    fn resolve<T>(
        &self,
        class: &str,
        named: impl Iterator<Item = T>,
        path: impl Fn(&T) -> String,
    ) -> Option<T> {
        let class = class.trim();
        let is_absolute = class.starts_with("::") || class.starts_with("mlir::");
        let own = format!("{}::", bare_class(self.namespace));
        let ranked = named.filter_map(|candidate| {
            let path = path(&candidate);
            let outer = bare_class(&path).strip_suffix(bare_class(class))?;
            let visible =
                outer.is_empty() || !is_absolute && outer.ends_with("::") && own.starts_with(outer);
            // `using namespace` can make any qualified name visible, but never a bare one of MLIR's.
            let guessed = !is_absolute && class.contains(':') && names_class(class, &path);
            (visible || guessed).then_some(((visible, outer.len()), candidate))
        });
        ranked.max_by_key(|(rank, _)| *rank).map(|(_, candidate)| candidate)
    }

    /// `isa<class>(subject)`.
    pub(crate) fn is_a(&self, subject: &Val<'_>, class: &str) -> Option<bool> {
        let name = bare_class(class);
        let is_type = matches!(subject, Val::Type(_));
        let (own, builtin) = match subject {
            Val::Type(ty) => (ty.as_dialect(), builtin_type(ty, name)),
            Val::Attr(attribute) => (attribute.as_dialect(), builtin_attribute(attribute, name)),
            _ => return None,
        };
        let shadowed = || !class.contains(':') && self.definition(class).is_some();
        if let Some(answer) = builtin.filter(|_| !shadowed()) {
            let Some(value) = own.filter(|_| !answer && INTERFACES.contains(&name)) else {
                return Some(answer);
            };
            let definition = self.context.value_definition(value.name(), is_type)?;
            let interface = definition.traits.iter().any(|it| it.name.starts_with(name));
            return Some(interface || bare_class(&definition.cpp_base_class) == name);
        }
        if let Some((ty, test)) =
            subject.ty().zip(self.native(&self.context.natives().type_tests, class))
        {
            return test(ty);
        }
        if own.is_some_and(|value| self.declares(value, is_type, class)) {
            return Some(true);
        }
        if let Some(definition) = self.definition(class) {
            // A dialect's own parser may spell a definition in ways that ODS does not show.
            let respelt = own.is_some_and(|value| {
                value.dialect() == definition.dialect.name
                    && self.context.value_definition(value.name(), is_type).is_none()
                    && self.context.native_value(value.name(), is_type).is_none()
            });
            return (!respelt).then_some(false);
        }
        match (subject, own) {
            (_, Some(value))
                if self
                    .context
                    .native_value(value.name(), is_type)
                    .is_some_and(|it| !it.classes.is_empty()) =>
            {
                Some(false)
            }
            (Val::Attr(attribute), _) => self.is_enum_attribute(attribute, class),
            _ => None,
        }
    }

    /// Native code registered under a C++ name, which may be relative to this namespace.
    pub(super) fn native<F: Copy>(
        &self,
        table: &rustc_hash::FxHashMap<&'static str, F>,
        path: &str,
    ) -> Option<F> {
        let path = bare_class(path);
        // Most names have no native code, and this is asked for every call in a predicate.
        table.keys().find(|key| key.ends_with(path))?;
        let within = [bare_class(self.namespace), "::", path].concat();
        table.get(within.as_str()).or_else(|| table.get(path)).copied()
    }

    fn declares(&self, value: &DialectValue, is_type: bool, class: &str) -> bool {
        let by_ods = self.context.value_definition(value.name(), is_type).is_some_and(|it| {
            let mut interfaces = it.traits.iter().filter_map(|it| it.interface.as_ref());
            names_class(class, &it.cpp_type)
                || names_class(class, &it.cpp_base_class)
                || interfaces.any(|interface| names_class(class, &interface.cpp_type()))
        });
        let native = self.context.native_value(value.name(), is_type);
        by_ods
            || native.is_some_and(|native| native.classes.iter().any(|own| names_class(class, own)))
    }

    /// For the class that ODS generates for an enum stored as an integer.
    fn is_enum_attribute(&self, attribute: &Attribute, class: &str) -> Option<bool> {
        let name = class.rsplit(':').next()?.trim();
        let named = self.model.enums.iter().filter(|it| {
            it.specialized_attribute
                .as_ref()
                .is_some_and(|own| own.rsplit(':').next() == Some(name))
        });
        let enumeration =
            self.resolve(class, named, |it| format!("{}::{name}", it.cpp_namespace))?;
        let value = attribute
            .as_i64()
            .filter(|_| attribute.ty().is_some_and(|ty| ty.is_int(enumeration.bit_width)));
        Some(value.is_some_and(|value| {
            crate::format::enums::text(enumeration, value.cast_unsigned()).is_some()
        }))
    }
}

/// The type whose class takes no parameters: `IndexType`, `Float32Type`.
pub(super) fn simple_type(class: &str) -> Option<Type> {
    let name = class.strip_suffix("Type")?;
    Some(match name {
        "Index" => Type::index(),
        "None" => TypeKind::None.into(),
        "Token" => TypeKind::Token.into(),
        "BFloat16" | "BF16" => Type::float(FloatKind::BF16),
        "FloatTF32" | "TF32" => Type::float(FloatKind::TF32),
        _ => {
            let format = name.strip_prefix("Float").or_else(|| name.strip_prefix('F'))?;
            Type::float(FloatKind::from_name(&format!("f{format}"))?)
        }
    })
}

/// `None` if the class is not builtin.
pub(crate) fn builtin_type(ty: &Type, class: &str) -> Option<bool> {
    use TypeKind::{Complex, Float, Function, Integer, MemRef, Tensor, Tuple, Vector};
    let kind = ty.kind();
    Some(match class {
        "Type" => true,
        "IntegerType" => matches!(kind, Integer { .. }),
        "FloatType" => matches!(kind, Float(_)),
        "ComplexType" => matches!(kind, Complex(_)),
        "TupleType" => matches!(kind, Tuple(_)),
        "FunctionType" => matches!(kind, Function { .. }),
        "ShapedType" => ty.element().is_some(),
        "VectorType" => matches!(kind, Vector { .. }),
        "FixedVectorType" => matches!(kind, Vector { scalable, .. } if !scalable.contains(&true)),
        "ScalableVectorType" => matches!(kind, Vector { scalable, .. } if scalable.contains(&true)),
        "TensorType" => matches!(kind, Tensor { .. }),
        "RankedTensorType" => matches!(kind, Tensor { shape: Some(_), .. }),
        "UnrankedTensorType" => matches!(kind, Tensor { shape: None, .. }),
        "BaseMemRefType" | "PtrLikeTypeInterface" => matches!(kind, MemRef { .. }),
        "MemRefType" => matches!(kind, MemRef { shape: Some(_), .. }),
        "UnrankedMemRefType" => matches!(kind, MemRef { shape: None, .. }),
        _ => simple_type(class)? == *ty,
    })
}

/// The element type of `DenseI64ArrayAttr` and its like.
pub(crate) fn array_element(class: &str) -> Option<Type> {
    match bare_class(class).strip_prefix("Dense")?.strip_suffix("ArrayAttr")? {
        "Bool" => Some(Type::int(1)),
        "F32" => Some(Type::float(FloatKind::F32)),
        "F64" => Some(Type::float(FloatKind::F64)),
        other => other.strip_prefix('I')?.parse().ok().map(Type::int),
    }
}

/// `None` if the class is not builtin.
pub(crate) fn builtin_attribute(attribute: &Attribute, class: &str) -> Option<bool> {
    use AttrKind as Kind;
    let kind = attribute.kind();
    let element = attribute.as_dense().map(|dense| dense.ty().element_or_self());
    Some(match class {
        "Attribute" => true,
        "UnitAttr" => matches!(kind, Kind::Unit),
        "IntegerAttr" => matches!(kind, Kind::Integer { .. }),
        "BoolAttr" => attribute.as_bool().is_some(),
        "FloatAttr" => matches!(kind, Kind::Float { .. }),
        "StringAttr" => matches!(kind, Kind::String { .. }),
        "TypeAttr" => matches!(kind, Kind::Type(_)),
        "ArrayAttr" => matches!(kind, Kind::Array(_)),
        "DictionaryAttr" => matches!(kind, Kind::Dictionary(_)),
        "SymbolRefAttr" => matches!(kind, Kind::SymbolRef(_)),
        "FlatSymbolRefAttr" => matches!(kind, Kind::SymbolRef(path) if path.len() == 1),
        "AffineMapAttr" => matches!(kind, Kind::AffineMap(_)),
        "IntegerSetAttr" => matches!(kind, Kind::IntegerSet(_)),
        "StridedLayoutAttr" => matches!(kind, Kind::Strided { .. }),
        "MemRefLayoutAttrInterface" => matches!(kind, Kind::AffineMap(_) | Kind::Strided { .. }),
        "LocationAttr" => matches!(kind, Kind::Location(_)),
        "DistinctAttr" => matches!(kind, Kind::Distinct { .. }),
        "DenseArrayAttr" => matches!(kind, Kind::DenseArray(_)),
        "DenseElementsAttr" => matches!(kind, Kind::Dense(_) | Kind::DenseStrings { .. }),
        "DenseIntOrFPElementsAttr" => element.is_some(),
        "DenseIntElementsAttr" => {
            element.is_some_and(|ty| ty.is_index() || ty.as_integer().is_some())
        }
        "DenseFPElementsAttr" => element.is_some_and(|ty| ty.as_float().is_some()),
        "DenseStringElementsAttr" => matches!(kind, Kind::DenseStrings { .. }),
        "DenseResourceElementsAttr" => matches!(kind, Kind::DenseResource { .. }),
        "SparseElementsAttr" => matches!(kind, Kind::Sparse { .. }),
        "ElementsAttr" => {
            matches!(
                kind,
                Kind::Dense(_)
                    | Kind::DenseStrings { .. }
                    | Kind::DenseResource { .. }
                    | Kind::Sparse { .. }
            )
        }
        "TypedAttr" => match kind {
            Kind::String { .. } => true,
            Kind::Dialect(..) => false,
            _ => attribute.ty().is_some(),
        },
        _ => {
            let wanted = array_element(class)?;
            matches!(kind, Kind::DenseArray(elements) if *elements.ty().element_or_self() == wanted)
        }
    })
}
