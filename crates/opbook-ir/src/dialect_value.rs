//! The types and attributes of dialects: a name, canonical text, and parameters where known.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use crate::{AttrKind, Attribute, Type, TypeKind};

/// A type or attribute that a dialect defines. Two are equal when their name and text are;
/// where C++ decides the text, when their name and parameters are.
#[derive(Clone, Debug)]
pub struct DialectValue {
    name: Box<str>,
    body: String,
    params: Vec<(Box<str>, Param)>,
    /// The types and attributes within `body`, which the printer may replace with aliases.
    pub(crate) embedded: Vec<(Range<usize>, Param)>,
    pub(crate) opaque: bool,
    /// Whether `params` are all there and tell it from others, while its text may vary.
    pub(crate) by_params: bool,
    pub(crate) spelling: Spelling,
    /// While parsing, the builtin type that C++ made of this text, as of `!d.int<8>` an `i8`.
    pub(crate) builtin: Option<Type>,
}

/// How a [`DialectValue`] can be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// As its name, then its body.
    Own,
    /// With another name: the dialect's C++ reads `!d.i8` as some type `d.int`.
    Renamed(Box<str>),
    /// In no way that we know, since C++ built it. Its body only describes it.
    Lacking,
}

/// The value of one parameter of a dialect's type or attribute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Param {
    /// A type.
    Type(Type),
    /// An attribute.
    Attr(Attribute),
    /// An integer.
    Int(i128),
    /// A boolean.
    Bool(bool),
    /// A string, without its quotes.
    String(String),
    /// An enum's value, and its spelling (`nnan,ninf` for a set of bits).
    Enum { value: u64, text: String },
    /// Canonical text that has no other structure, such as a float's.
    Text(String),
    /// An array of parameters, or the fields of a C++ struct.
    List(Vec<Param>),
    /// A null type or attribute, or an empty `optional`.
    Null,
}

impl DialectValue {
    /// A value named `dialect.mnemonic`, whose canonical text after the mnemonic is `body`.
    pub fn new(name: &str, body: &str) -> Self {
        Self {
            name: name.into(),
            body: body.to_owned(),
            params: Vec::new(),
            embedded: Vec::new(),
            opaque: false,
            by_params: false,
            spelling: Spelling::Own,
            builtin: None,
        }
    }

    /// Records a parameter under its ODS name. The text does not change.
    pub fn set_param(&mut self, name: &str, value: Param) {
        self.params.retain(|(key, _)| **key != *name);
        self.params.push((name.into(), value));
    }

    /// Appends to the canonical text.
    pub fn push_text(&mut self, text: &str) {
        self.body.push_str(text);
    }

    /// Appends a type to the canonical text.
    pub fn push_type(&mut self, ty: &Type) {
        self.embed(&ty.to_string(), Param::Type(ty.clone()));
    }

    /// Appends an attribute to the canonical text.
    pub fn push_attribute(&mut self, attribute: &Attribute) {
        self.embed(&attribute.to_string(), Param::Attr(attribute.clone()));
    }

    /// Appends the text of another value, without its name.
    pub fn push_stripped(&mut self, other: &DialectValue) {
        let start = self.body.len();
        let moved = |at: usize| start + at;
        let embedded = other.embedded.iter().cloned();
        self.embedded.extend(embedded.map(|(at, param)| (moved(at.start)..moved(at.end), param)));
        self.body.push_str(&other.body);
        self.opaque |= other.opaque || other.by_params;
        if other.spelling != Spelling::Own {
            self.spelling = Spelling::Lacking;
        }
    }

    /// Forgets the text, and keeps the parameters.
    pub(crate) fn clear_text(&mut self) {
        self.body.clear();
        self.embedded.clear();
        self.spelling = Spelling::Own;
    }

    /// Gives it a text that lists its parameters, for want of the real one.
    pub(crate) fn describe(&mut self) {
        self.clear_text();
        let params: Vec<_> = self.params.iter().map(|(_, param)| param.description()).collect();
        self.body = format!("<... {}>", params.join(", "));
        self.spelling = Spelling::Lacking;
    }

    fn embed(&mut self, text: &str, param: Param) {
        self.opaque |= param.holds(&|value| value.by_params);
        if param.is_unknown() || param.holds(&|value| value.spelling == Spelling::Lacking) {
            self.spelling = Spelling::Lacking;
        }
        self.embedded.push((self.body.len()..self.body.len() + text.len(), param));
        self.body.push_str(text);
    }

    /// `dialect.mnemonic`, without `!` or `#`. Where ODS gives no mnemonic, `dialect.::Class`.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn written_name(&self) -> &str {
        if let Spelling::Renamed(name) = &self.spelling { name } else { &self.name }
    }

    /// The part of the name before the first dot.
    pub fn dialect(&self) -> &str {
        self.name.split_once('.').map_or(&self.name, |(dialect, _)| dialect)
    }

    /// The text after the mnemonic, such as `<4>`.
    pub fn body(&self) -> &str {
        &self.body
    }

    /// The parameter with that ODS name, unless it was left out or the text is opaque.
    pub fn param(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|(key, _)| **key == *name).map(|(_, value)| value)
    }

    /// The parameters that are known, with their ODS names.
    pub fn params(&self) -> impl Iterator<Item = (&str, &Param)> {
        self.params.iter().map(|(name, value)| (&**name, value))
    }

    pub(crate) fn is_exact(&self) -> bool {
        self.by_params || !self.opaque && self.embedded.iter().all(|(_, param)| param.is_exact())
    }

    fn significant_text(&self) -> impl Iterator<Item = u8> {
        let mut quoted = false;
        self.body.bytes().filter(move |&byte| {
            quoted ^= byte == b'"';
            quoted || !byte.is_ascii_whitespace()
        })
    }
}

impl Param {
    /// The type, if it is one.
    pub fn as_type(&self) -> Option<&Type> {
        if let Param::Type(ty) = self { Some(ty) } else { None }
    }

    /// The value of an integer, a boolean or an enum.
    pub fn as_i64(&self) -> Option<i64> {
        match *self {
            Param::Int(value) => value.try_into().ok(),
            Param::Bool(value) => Some(value.into()),
            Param::Enum { value, .. } => Some(value.cast_signed()),
            _ => None,
        }
    }

    /// The items of an array.
    pub fn as_list(&self) -> Option<&[Param]> {
        if let Param::List(items) = self { Some(items) } else { None }
    }

    /// The stand-in for a value that only C++ knows.
    pub fn unknown() -> Param {
        Param::Attr(Attribute::unknown())
    }

    fn is_unknown(&self) -> bool {
        matches!(self, Param::Attr(it) if it.is_unknown())
            || self.as_type().is_some_and(Type::is_unknown)
    }

    fn description(&self) -> String {
        match self {
            Param::Type(ty) => ty.to_string(),
            Param::Attr(attribute) => attribute.to_string(),
            Param::Int(value) => value.to_string(),
            Param::Bool(value) => value.to_string(),
            Param::String(text) | Param::Enum { text, .. } | Param::Text(text) => text.clone(),
            Param::List(items) => {
                format!("[{}]", items.iter().map(Param::description).collect::<Vec<_>>().join(", "))
            }
            Param::Null => "none".into(),
        }
    }

    /// Whether `test` holds of a dialect's value that is in it, and not within another such.
    pub(crate) fn holds(&self, test: &dyn Fn(&DialectValue) -> bool) -> bool {
        match self {
            Param::Type(ty) => ty.holds(test),
            Param::Attr(attribute) => attribute.holds(test),
            Param::List(items) => items.iter().any(|item| item.holds(test)),
            _ => false,
        }
    }

    pub(crate) fn is_exact(&self) -> bool {
        match self {
            Param::Type(ty) => ty.is_exact(),
            Param::Attr(attribute) => attribute.is_exact(),
            Param::List(items) => items.iter().all(Param::is_exact),
            _ => true,
        }
    }
}

impl Type {
    /// Whether its printed text reads back as it. That of one which C++ built may not.
    pub fn is_writable(&self) -> bool {
        !self.is_unknown() && !self.holds(&|value| value.spelling == Spelling::Lacking)
    }

    fn holds(&self, test: &dyn Fn(&DialectValue) -> bool) -> bool {
        match self.kind() {
            TypeKind::Dialect(value) => test(value),
            TypeKind::Tuple(types) => types.iter().any(|ty| ty.holds(test)),
            TypeKind::Function { inputs, results } => {
                inputs.iter().chain(results).any(|ty| ty.holds(test))
            }
            TypeKind::Tensor { encoding: Some(attribute), .. }
            | TypeKind::MemRef { memory_space: Some(attribute), .. }
                if attribute.holds(test) =>
            {
                true
            }
            _ => self.element().is_some_and(|element| element.holds(test)),
        }
    }
}

impl Attribute {
    /// See [`Type::is_writable`].
    pub fn is_writable(&self) -> bool {
        match self.kind() {
            AttrKind::Unknown => false,
            AttrKind::Type(ty) => ty.is_writable(),
            AttrKind::Array(items) => items.iter().all(Attribute::is_writable),
            _ => !self.holds(&|value| value.spelling == Spelling::Lacking),
        }
    }

    fn holds(&self, test: &dyn Fn(&DialectValue) -> bool) -> bool {
        let holds = match self.kind() {
            AttrKind::Dialect(value, _) => test(value),
            AttrKind::Type(ty) => ty.holds(test),
            AttrKind::Array(items) => items.iter().any(|item| item.holds(test)),
            AttrKind::Dictionary(entries) => entries.iter().any(|(_, value)| value.holds(test)),
            _ => false,
        };
        holds || self.ty().is_some_and(|ty| ty.holds(test))
    }
}

impl PartialEq for DialectValue {
    fn eq(&self, other: &Self) -> bool {
        if self.name != other.name || self.by_params != other.by_params {
            return false;
        }
        match self.by_params {
            true => self.params == other.params,
            false => self.significant_text().eq(other.significant_text()),
        }
    }
}

impl Eq for DialectValue {}

impl Hash for DialectValue {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
        match self.by_params {
            true => self.params.hash(state),
            false => self.significant_text().for_each(|byte| state.write_u8(byte)),
        }
    }
}
