//! The builtin attributes, and a slot for the attributes of dialects.

use std::sync::Arc;

use num_bigint::BigInt;

use crate::{AffineMap, DenseElements, DialectValue, IntegerSet, Param, Signedness, Type};

/// An attribute. Cloning is a reference count; `==` compares structure.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Attribute(Arc<AttrKind>);

/// What an [`Attribute`] is made of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AttrKind {
    /// `unit`.
    Unit,
    /// `1 : i32` or `true`. The value is signed, except for unsigned types and `i1`.
    Integer { value: BigInt, ty: Type },
    /// `1.0 : f32`, as the bits of its format.
    Float { bits: u128, ty: Type },
    /// `"text"`, which need not be UTF-8.
    String { bytes: Vec<u8>, ty: Option<Type> },
    /// A type used as an attribute.
    Type(Type),
    /// `[a, b]`.
    Array(Vec<Attribute>),
    /// `{name = a}`.
    Dictionary(Dictionary),
    /// `@a::@b`, outermost first; never empty.
    SymbolRef(Vec<String>),
    /// `array<i32: 1, 2>`, held as a one-dimensional tensor.
    DenseArray(DenseElements),
    /// `dense<[1, 2]> : tensor<2xi32>`.
    Dense(DenseElements),
    /// `dense<["a", "b"]> : tensor<2x!x.string>`; a splat holds one string.
    DenseStrings { strings: Vec<Vec<u8>>, ty: Type },
    /// `dense_resource<name> : tensor<2xi32>`.
    DenseResource { name: String, ty: Type },
    /// `sparse<[[0, 1]], [5]> : tensor<2x2xi32>`.
    Sparse { indices: DenseElements, values: Attribute, ty: Type },
    /// `affine_map<(d0) -> (d0)>`.
    AffineMap(AffineMap),
    /// `affine_set<(d0) : (d0 >= 0)>`.
    IntegerSet(IntegerSet),
    /// `strided<[4, 1], offset: ?>`; `?` is [`DYNAMIC`](crate::DYNAMIC).
    Strided { strides: Vec<i64>, offset: i64 },
    /// `loc(…)`.
    Location(Location),
    /// `distinct[0]<a>`.
    Distinct { id: u64, referenced: Attribute },
    /// `#dialect.name<…>`, with the type after its colon, if any.
    Dialect(DialectValue, Option<Type>),
    /// An attribute that the text does not reveal: elided, or an undefined alias.
    Unknown,
}

/// What stands in `loc(…)`. Nested locations are attributes, so that they can have aliases.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// `unknown`.
    Unknown,
    /// `"file":1:2 to 3:4`; `position` is the text after the file's name.
    File { file: Vec<u8>, position: String },
    /// `"name"(child)`.
    Name { name: Vec<u8>, child: Option<Attribute> },
    /// `callsite(callee at caller)`.
    CallSite { callee: Attribute, caller: Attribute },
    /// `fused<metadata>[a, b]`.
    Fused { metadata: Option<Attribute>, locations: Vec<Attribute> },
}

impl From<AttrKind> for Attribute {
    fn from(kind: AttrKind) -> Self {
        Self(Arc::new(kind))
    }
}

impl From<Type> for Attribute {
    fn from(ty: Type) -> Self {
        AttrKind::Type(ty).into()
    }
}

impl From<DenseElements> for Attribute {
    fn from(elements: DenseElements) -> Self {
        AttrKind::Dense(elements.compacted()).into()
    }
}

impl From<AffineMap> for Attribute {
    fn from(map: AffineMap) -> Self {
        AttrKind::AffineMap(map).into()
    }
}

impl Attribute {
    /// `unit`.
    pub fn unit() -> Self {
        AttrKind::Unit.into()
    }

    /// `true` or `false`.
    pub fn bool(value: bool) -> Self {
        Self::int(u8::from(value), Type::int(1))
    }

    /// An integer or index, wrapped to the width of `ty`.
    pub fn int(value: impl Into<BigInt>, ty: Type) -> Self {
        AttrKind::Integer { value: wrap(value.into(), &ty), ty }.into()
    }

    /// A float, rounded to `ty`. Any other type holds the bits of an `f64`.
    pub fn float(value: f64, ty: Type) -> Self {
        let bits = ty.as_float().map_or(value.to_bits().into(), |kind| kind.from_f64(value));
        AttrKind::Float { bits, ty }.into()
    }

    /// A string.
    pub fn string(text: &str) -> Self {
        AttrKind::String { bytes: text.as_bytes().to_vec(), ty: None }.into()
    }

    /// `@name`.
    pub fn symbol(name: &str) -> Self {
        AttrKind::SymbolRef(vec![name.to_owned()]).into()
    }

    /// `[a, b]`.
    pub fn array(items: impl IntoIterator<Item = Attribute>) -> Self {
        AttrKind::Array(items.into_iter().collect()).into()
    }

    /// `array<iN: …>`.
    pub fn dense_array(width: u32, values: impl IntoIterator<Item = i64>) -> Self {
        let values: Vec<i64> = values.into_iter().collect();
        let ty = Type::tensor([values.len() as i64], Type::int(width));
        AttrKind::DenseArray(DenseElements::from_ints(ty, values)).into()
    }

    /// A dialect's attribute from its canonical text: `dialect("arith.overflow", "<nsw>")`.
    pub fn dialect(name: &str, body: &str) -> Self {
        AttrKind::Dialect(DialectValue::new(name, body), None).into()
    }

    /// The stand-in for an attribute that the text does not reveal.
    pub fn unknown() -> Self {
        AttrKind::Unknown.into()
    }

    /// What the attribute is made of.
    pub fn kind(&self) -> &AttrKind {
        &self.0
    }

    /// Whether this is the stand-in for an attribute that the text does not reveal.
    pub fn is_unknown(&self) -> bool {
        matches!(self.kind(), AttrKind::Unknown)
    }

    /// The type of a typed attribute: a number, elements, or one with a trailing type.
    pub fn ty(&self) -> Option<&Type> {
        match self.kind() {
            AttrKind::Integer { ty, .. }
            | AttrKind::Float { ty, .. }
            | AttrKind::DenseStrings { ty, .. }
            | AttrKind::DenseResource { ty, .. }
            | AttrKind::Sparse { ty, .. } => Some(ty),
            AttrKind::Dense(elements) => Some(elements.ty()),
            AttrKind::String { ty, .. } | AttrKind::Dialect(_, ty) => ty.as_ref(),
            _ => None,
        }
    }

    /// The value of an integer attribute that fits in 64 bits. A `ui64` wraps; `true` is 1.
    pub fn as_i64(&self) -> Option<i64> {
        let AttrKind::Integer { value, .. } = self.kind() else { return None };
        i64::try_from(value).ok().or_else(|| u64::try_from(value).ok().map(u64::cast_signed))
    }

    /// The value of an `i1` attribute.
    pub fn as_bool(&self) -> Option<bool> {
        self.ty().filter(|ty| ty.is_int(1)).and(self.as_i64()).map(|value| value != 0)
    }

    /// The value of a float attribute, rounded to `f64`.
    pub fn as_f64(&self) -> Option<f64> {
        let AttrKind::Float { bits, ty } = self.kind() else { return None };
        Some(ty.as_float()?.to_f64(*bits))
    }

    /// The text of a string attribute that is UTF-8.
    pub fn as_str(&self) -> Option<&str> {
        let AttrKind::String { bytes, .. } = self.kind() else { return None };
        std::str::from_utf8(bytes).ok()
    }

    /// The type that a type attribute holds.
    pub fn as_type(&self) -> Option<&Type> {
        if let AttrKind::Type(ty) = self.kind() { Some(ty) } else { None }
    }

    /// The items of `[…]`.
    pub fn as_array(&self) -> Option<&[Attribute]> {
        if let AttrKind::Array(items) = self.kind() { Some(items) } else { None }
    }

    /// The entries of `{…}`.
    pub fn as_dictionary(&self) -> Option<&Dictionary> {
        if let AttrKind::Dictionary(entries) = self.kind() { Some(entries) } else { None }
    }

    /// The path of a symbol reference, outermost first.
    pub fn as_symbol(&self) -> Option<&[String]> {
        if let AttrKind::SymbolRef(path) = self.kind() { Some(path) } else { None }
    }

    /// The elements of `dense<…>`.
    pub fn as_dense(&self) -> Option<&DenseElements> {
        if let AttrKind::Dense(elements) = self.kind() { Some(elements) } else { None }
    }

    /// The map of `affine_map<…>`.
    pub fn as_affine_map(&self) -> Option<&AffineMap> {
        if let AttrKind::AffineMap(map) = self.kind() { Some(map) } else { None }
    }

    /// The name and parameters of a dialect's attribute.
    pub fn as_dialect(&self) -> Option<&DialectValue> {
        if let AttrKind::Dialect(value, _) = self.kind() { Some(value) } else { None }
    }

    /// The integers of `array<i…: …>` or of `[1, 2]`.
    pub fn as_ints(&self) -> Option<Vec<i64>> {
        match self.kind() {
            AttrKind::DenseArray(elements) => Some(elements.ints()?.collect()),
            AttrKind::Array(items) => items.iter().map(Attribute::as_i64).collect(),
            _ => None,
        }
    }

    /// The case that an enum attribute names: `nsw` for `#arith.overflow<nsw>`.
    pub fn as_enum_case(&self) -> Option<&str> {
        let value = self.as_dialect()?;
        Some(match value.param("value") {
            Some(Param::Enum { text, .. }) => text,
            _ => value.body().trim_matches(['<', '>', '(', ')', ' ']),
        })
    }

    /// Whether every part of the attribute was understood, so that `!=` can be trusted.
    pub fn is_exact(&self) -> bool {
        self.ty().is_none_or(Type::is_exact)
            && match self.kind() {
                AttrKind::Type(ty) => ty.is_exact(),
                AttrKind::Array(items) => items.iter().all(Attribute::is_exact),
                AttrKind::Dictionary(entries) => entries.iter().all(|(_, value)| value.is_exact()),
                AttrKind::Dialect(value, _) => value.is_exact(),
                AttrKind::Unknown => false,
                _ => true,
            }
    }
}

/// Reduces `value` to the range in which attributes of type `ty` are held.
pub(crate) fn wrap(value: BigInt, ty: &Type) -> BigInt {
    let (width, signedness) = ty.as_integer().unwrap_or((64, Signedness::Signed));
    let unsigned = signedness == Signedness::Unsigned || ty.is_int(1);
    if value.bits() < width.into() && !(unsigned && value < BigInt::ZERO) {
        return value;
    }
    let modulus = BigInt::from(1) << width;
    let value: BigInt = value & (&modulus - 1);
    if !unsigned && width > 0 && value.bit((width - 1).into()) { value - modulus } else { value }
}

/// Named attributes, sorted by name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dictionary(Vec<(Arc<str>, Attribute)>);

impl Dictionary {
    /// The attribute with that name.
    pub fn get(&self, name: &str) -> Option<&Attribute> {
        // Most keys differ in length, which is quicker to see than their order.
        if self.0.len() <= 16 {
            return self.0.iter().find(|(key, _)| **key == *name).map(|(_, value)| value);
        }
        self.position(name).ok().map(|index| &self.0[index].1)
    }

    /// Sets an attribute, and returns the one that it replaces.
    pub fn set(&mut self, name: &str, value: Attribute) -> Option<Attribute> {
        self.set_shared(name, value)
    }

    /// As [`Dictionary::set`]. A name that is an `Arc` is not copied.
    pub(crate) fn set_shared(
        &mut self,
        name: impl AsRef<str> + Into<Arc<str>>,
        value: Attribute,
    ) -> Option<Attribute> {
        match self.position(name.as_ref()) {
            Ok(index) => Some(std::mem::replace(&mut self.0[index].1, value)),
            Err(index) => {
                // Most ops have one attribute or two, and a first `insert` would make room for four.
                self.0.reserve_exact(if self.0.is_empty() { 2 } else { 0 });
                self.0.insert(index, (name.into(), value));
                None
            }
        }
    }

    /// Removes an attribute, and returns it.
    pub fn remove(&mut self, name: &str) -> Option<Attribute> {
        self.position(name).ok().map(|index| self.0.remove(index).1)
    }

    /// The entries, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Attribute)> + Clone {
        self.0.iter().map(|(name, value)| (&**name, value))
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(key, _)| (**key).cmp(name))
    }
}

impl<S: AsRef<str>> FromIterator<(S, Attribute)> for Dictionary {
    /// Of two entries with the same name, the first stays.
    fn from_iter<I: IntoIterator<Item = (S, Attribute)>>(entries: I) -> Self {
        let mut entries: Vec<(Arc<str>, Attribute)> =
            entries.into_iter().map(|(name, value)| (name.as_ref().into(), value)).collect();
        entries.sort_by(|left, right| left.0.cmp(&right.0));
        entries.dedup_by(|right, left| left.0 == right.0);
        Self(entries)
    }
}
