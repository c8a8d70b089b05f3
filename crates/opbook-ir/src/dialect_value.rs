//! The types and attributes of dialects: a name, canonical text, and parameters where known.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use crate::{Attribute, Type};

/// A type or attribute that a dialect defines. Two are equal when their name and text are.
#[derive(Clone, Debug)]
pub struct DialectValue {
    name: Box<str>,
    body: String,
    params: Vec<(Box<str>, Param)>,
    /// The types and attributes within `body`, which the printer may replace with aliases.
    pub(crate) embedded: Vec<(Range<usize>, Param)>,
    pub(crate) opaque: bool,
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
    /// An array of parameters.
    List(Vec<Param>),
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
        self.opaque |= other.opaque;
    }

    fn embed(&mut self, text: &str, param: Param) {
        self.embedded.push((self.body.len()..self.body.len() + text.len(), param));
        self.body.push_str(text);
    }

    /// `dialect.mnemonic`, without `!` or `#`.
    pub fn name(&self) -> &str {
        &self.name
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
        !self.opaque && self.embedded.iter().all(|(_, param)| param.is_exact())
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

    pub(crate) fn is_exact(&self) -> bool {
        match self {
            Param::Type(ty) => ty.is_exact(),
            Param::Attr(attribute) => attribute.is_exact(),
            Param::List(items) => items.iter().all(Param::is_exact),
            _ => true,
        }
    }
}

impl PartialEq for DialectValue {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.significant_text().eq(other.significant_text())
    }
}

impl Eq for DialectValue {}

impl Hash for DialectValue {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
        self.significant_text().for_each(|byte| state.write_u8(byte));
    }
}
