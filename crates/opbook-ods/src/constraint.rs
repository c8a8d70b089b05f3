//! Constraints on types, attributes, properties, regions and successors.

use std::sync::Arc;

use crate::{Enum, Interface, Origin, Predicate, TypeOrAttr};

/// What may stand in one place of an op, type or attribute.
#[derive(Clone, Debug, Default)]
pub struct Constraint {
    pub origin: Origin,
    pub kind: ConstraintKind,
    pub classes: Classes,
    pub summary: String,
    pub description: String,
    /// `None` if it accepts everything.
    pub predicate: Option<Arc<Predicate>>,
    /// The C++ class of a type; the storage type of an attribute or property. Trimmed.
    pub cpp_type: String,
    /// The C++ type that an attribute's or property's accessor returns. Trimmed.
    pub return_type: String,
    /// C++ over `$_builder` that makes the only type allowed, or an attribute from the value `$0`.
    pub builder: Option<String>,
    /// C++ for the value of an attribute or property that is left out.
    pub default_value: Option<String>,
    /// Whether an attribute or property may be absent, with or without a default.
    pub is_optional: bool,
    /// The type of a typed attribute, such as `I32` for `I32Attr`.
    pub value_type: Option<Arc<Constraint>>,
    /// What it wraps, if it is variadic, optional, defaulted or confined.
    pub base: Option<Arc<Constraint>>,
    /// The elements of a typed array attribute or a complex type.
    pub element: Option<Arc<Constraint>>,
    /// The choices of an `AnyTypeOf` or `AnyAttrOf`.
    pub alternatives: Vec<Arc<Constraint>>,
    /// The enum that it holds, be it directly, in an `EnumAttr` or through `base`.
    pub enumeration: Option<Arc<Enum>>,
    /// The `TypeDef` or `AttrDef` that it is, directly or through `base`.
    pub definition: Option<Arc<TypeOrAttr>>,
    /// The type or attribute interface that it is, directly or through `base`.
    pub interface: Option<Arc<Interface>>,
    /// The number of blocks of a `SizedRegion`.
    pub blocks: Option<usize>,
    /// C++ that parses a property.
    pub parser: Option<String>,
    /// The keyword of a `NamedEnumProp`, which is written `keyword<case>`.
    pub keyword: Option<String>,
}

/// What a [`Constraint`] constrains.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ConstraintKind {
    #[default]
    Type,
    Attribute,
    Property,
    Region,
    Successor,
}

/// The TableGen classes that a record derives from, the most general first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Classes(pub(crate) Arc<[Box<str>]>);

impl Classes {
    pub fn contains(&self, class: &str) -> bool {
        self.iter().any(|own| own == class)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().map(|class| &**class)
    }
}

impl Constraint {
    /// Itself, then what it wraps, and so on.
    pub fn layers(&self) -> impl Iterator<Item = &Constraint> {
        std::iter::successors(Some(self), |layer| layer.base.as_deref())
    }

    /// What is left when all wrappers are taken off.
    pub fn innermost(&self) -> &Constraint {
        self.layers().last().unwrap_or(self)
    }

    /// Whether it, or something that it wraps, is the record or derives from the class `name`:
    /// `UnitAttr`, say, or `TypeAttrBase`.
    pub fn is(&self, name: &str) -> bool {
        self.layers().any(|layer| layer.origin.name == name || layer.classes.contains(name))
    }
}
