//! The builtin types, and a slot for the types of dialects.

use std::sync::Arc;

use crate::{Attribute, DialectValue, FloatKind};

/// The size of a `?` dimension, stride or offset. It has the same value as in MLIR.
pub const DYNAMIC: i64 = i64::MIN;

/// A type. Cloning is a reference count; `==` compares structure.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Type(Arc<TypeKind>);

/// What a [`Type`] is made of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// `i32`, `si8`, `ui16`.
    Integer { width: u32, signedness: Signedness },
    /// `index`.
    Index,
    /// `f32`, `bf16`, `f8E5M2`.
    Float(FloatKind),
    /// `none`.
    None,
    /// `token`.
    Token,
    /// `complex<f32>`.
    Complex(Type),
    /// `tuple<i32, f32>`.
    Tuple(Vec<Type>),
    /// `(i32) -> f32`.
    Function { inputs: Vec<Type>, results: Vec<Type> },
    /// `vector<2x[4]xf32>`; `scalable` has one flag for each dimension.
    Vector { shape: Vec<i64>, scalable: Vec<bool>, element: Type },
    /// `tensor<2x?xf32>`; an unranked tensor has no shape.
    Tensor { shape: Option<Vec<i64>>, element: Type, encoding: Option<Attribute> },
    /// `memref<4xf32, strided<[2]>, 1>`; the identity layout and memory space 0 are `None`.
    MemRef {
        shape: Option<Vec<i64>>,
        element: Type,
        layout: Option<Attribute>,
        memory_space: Option<Attribute>,
    },
    /// `!dialect.name<…>`.
    Dialect(DialectValue),
    /// A type that the text does not reveal: elided, an undefined alias, or inferred by C++.
    Unknown,
}

/// Whether an integer type is written `i`, `si` or `ui`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    /// `i32`.
    Signless,
    /// `si32`.
    Signed,
    /// `ui32`.
    Unsigned,
}

impl From<TypeKind> for Type {
    fn from(kind: TypeKind) -> Self {
        Self(Arc::new(kind))
    }
}

impl Type {
    /// A signless integer type.
    pub fn int(width: u32) -> Self {
        thread_local! {
            static COMMON: [Type; 3] = [1, 32, 64].map(|width| Type::integer(width, Signedness::Signless));
        }
        match width {
            1 | 32 | 64 => COMMON.with(|types| types[width as usize / 32].clone()),
            _ => Self::integer(width, Signedness::Signless),
        }
    }

    /// An integer type.
    pub fn integer(width: u32, signedness: Signedness) -> Self {
        TypeKind::Integer { width, signedness }.into()
    }

    /// `index`.
    pub fn index() -> Self {
        thread_local! {
            static INDEX: Type = TypeKind::Index.into();
        }
        INDEX.with(Type::clone)
    }

    /// A floating-point type.
    pub fn float(kind: FloatKind) -> Self {
        TypeKind::Float(kind).into()
    }

    /// A ranked tensor without an encoding.
    pub fn tensor(shape: impl Into<Vec<i64>>, element: Type) -> Self {
        TypeKind::Tensor { shape: Some(shape.into()), element, encoding: None }.into()
    }

    /// A ranked memref with the identity layout, in the default memory space.
    pub fn memref(shape: impl Into<Vec<i64>>, element: Type) -> Self {
        TypeKind::MemRef { shape: Some(shape.into()), element, layout: None, memory_space: None }
            .into()
    }

    /// A vector of fixed length.
    pub fn vector(shape: impl Into<Vec<i64>>, element: Type) -> Self {
        let shape = shape.into();
        TypeKind::Vector { scalable: vec![false; shape.len()], shape, element }.into()
    }

    /// A function type.
    pub fn function(inputs: impl Into<Vec<Type>>, results: impl Into<Vec<Type>>) -> Self {
        TypeKind::Function { inputs: inputs.into(), results: results.into() }.into()
    }

    /// A dialect's type from its canonical text: `Type::dialect("tosa.shape", "<4>")`.
    pub fn dialect(name: &str, body: &str) -> Self {
        TypeKind::Dialect(DialectValue::new(name, body)).into()
    }

    /// The stand-in for a type that the text does not reveal.
    pub fn unknown() -> Self {
        TypeKind::Unknown.into()
    }

    /// What the type is made of.
    pub fn kind(&self) -> &TypeKind {
        &self.0
    }

    /// The same for all clones of one type. Equal types need not have the same.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The width and signedness of an integer type.
    pub fn as_integer(&self) -> Option<(u32, Signedness)> {
        match *self.kind() {
            TypeKind::Integer { width, signedness } => Some((width, signedness)),
            _ => None,
        }
    }

    /// Whether this is the signless integer type of that width.
    pub fn is_int(&self, width: u32) -> bool {
        self.as_integer() == Some((width, Signedness::Signless))
    }

    /// Whether this is `index`.
    pub fn is_index(&self) -> bool {
        matches!(self.kind(), TypeKind::Index)
    }

    /// Whether this is the stand-in for a type that the text does not reveal.
    pub fn is_unknown(&self) -> bool {
        matches!(self.kind(), TypeKind::Unknown)
    }

    /// The format of a floating-point type.
    pub fn as_float(&self) -> Option<FloatKind> {
        match *self.kind() {
            TypeKind::Float(kind) => Some(kind),
            _ => None,
        }
    }

    /// The inputs and results of a function type.
    pub fn as_function(&self) -> Option<(&[Type], &[Type])> {
        match self.kind() {
            TypeKind::Function { inputs, results } => Some((inputs, results)),
            _ => None,
        }
    }

    /// The name and parameters of a dialect's type.
    pub fn as_dialect(&self) -> Option<&DialectValue> {
        match self.kind() {
            TypeKind::Dialect(value) => Some(value),
            _ => None,
        }
    }

    /// The bits in an integer or a float. `index` has none.
    pub fn bit_width(&self) -> Option<u32> {
        match *self.kind() {
            TypeKind::Integer { width, .. } => Some(width),
            TypeKind::Float(kind) => Some(kind.width()),
            _ => None,
        }
    }

    /// The dimensions of a ranked vector, tensor or memref; `?` is [`DYNAMIC`].
    pub fn shape(&self) -> Option<&[i64]> {
        match self.kind() {
            TypeKind::Vector { shape, .. } => Some(shape),
            TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => shape.as_deref(),
            _ => None,
        }
    }

    /// The number of elements, if the shape is static and the product fits.
    pub fn element_count(&self) -> Option<u64> {
        self.shape()?.iter().try_fold(1u64, |count, &size| count.checked_mul(size.try_into().ok()?))
    }

    /// The element type of a vector, tensor or memref.
    pub fn element(&self) -> Option<&Type> {
        match self.kind() {
            TypeKind::Vector { element, .. }
            | TypeKind::Tensor { element, .. }
            | TypeKind::MemRef { element, .. } => Some(element),
            _ => None,
        }
    }

    /// The element type of a shaped type, and any other type itself.
    pub fn element_or_self(&self) -> &Type {
        self.element().unwrap_or(self)
    }

    /// The same container with another element type; a scalar becomes `new` itself.
    pub fn with_element(&self, new: Type) -> Type {
        let mut kind = self.kind().clone();
        match &mut kind {
            TypeKind::Vector { element, .. }
            | TypeKind::Tensor { element, .. }
            | TypeKind::MemRef { element, .. } => *element = new,
            _ => return new,
        }
        kind.into()
    }

    /// Whether every part of the type was understood, so that `!=` can be trusted.
    pub fn is_exact(&self) -> bool {
        let exact = |attribute: &Option<Attribute>| attribute.iter().all(Attribute::is_exact);
        match self.kind() {
            TypeKind::Integer { .. }
            | TypeKind::Index
            | TypeKind::Float(_)
            | TypeKind::None
            | TypeKind::Token => true,
            TypeKind::Complex(element) | TypeKind::Vector { element, .. } => element.is_exact(),
            TypeKind::Tuple(types) => types.iter().all(Type::is_exact),
            TypeKind::Function { inputs, results } => {
                inputs.iter().chain(results).all(Type::is_exact)
            }
            TypeKind::Tensor { element, encoding, .. } => element.is_exact() && exact(encoding),
            TypeKind::MemRef { element, layout, memory_space, .. } => {
                element.is_exact() && exact(layout) && exact(memory_space)
            }
            TypeKind::Dialect(value) => value.is_exact(),
            TypeKind::Unknown => false,
        }
    }

    /// Equality with three answers: `None` when opaque or unknown parts leave it open.
    pub fn same_as(&self, other: &Type) -> Option<bool> {
        if self.is_unknown() || other.is_unknown() {
            return None;
        }
        if self == other {
            return Some(true);
        }
        let differs = match (self.kind(), other.kind()) {
            _ if self.is_exact() && other.is_exact() => true,
            (TypeKind::Dialect(left), TypeKind::Dialect(right)) => left.name() != right.name(),
            (left, right) if std::mem::discriminant(left) != std::mem::discriminant(right) => true,
            _ => {
                self.shape() != other.shape()
                    || (self.element().zip(other.element()))
                        .is_some_and(|(left, right)| left.same_as(right) == Some(false))
            }
        };
        differs.then_some(false)
    }
}
