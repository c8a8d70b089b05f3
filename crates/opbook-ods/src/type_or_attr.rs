//! Types and attributes that a dialect defines.

use std::sync::Arc;

use opbook_source::{Span, Text};

use crate::{Classes, Constraint, Dialect, Enum, Origin, Trait};

/// A `TypeDef` or an `AttrDef`.
#[derive(Clone, Debug, Default)]
pub struct TypeOrAttr {
    pub origin: Origin,
    pub is_type: bool,
    pub dialect: Arc<Dialect>,
    /// `!tosa.shape` or `#tosa.level`; without a mnemonic, the C++ class.
    pub name: String,
    pub mnemonic: Option<String>,
    /// Without its namespace: `shapeType`.
    pub cpp_class: String,
    /// With its namespace, as predicates spell it.
    pub cpp_type: String,
    /// Such as `::mlir::Type`.
    pub cpp_base_class: String,
    pub classes: Classes,
    pub summary: Text,
    pub description: Text,
    pub parameters: Vec<Parameter>,
    /// Flattened, each once, with base interfaces.
    pub traits: Vec<Arc<Trait>>,
    /// The enum that an `EnumAttr` wraps.
    pub enumeration: Option<Arc<Enum>>,
    /// What follows the mnemonic. Read it with [`format::parse`](crate::format::parse).
    pub assembly_format: Option<Text>,
    /// Whether C++ parses and prints what follows the mnemonic.
    pub has_cpp_parser: bool,
    pub has_cpp_verifier: bool,
    /// The overloads of `get` that it declares.
    pub builders: Vec<Builder>,
    /// Whether ODS generates the `get` that takes each parameter.
    pub has_default_builder: bool,
    /// C++: its extra class declaration, then its extra definition.
    pub extra_cpp: String,
}

/// A `get` function of a type or attribute.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    /// Whether a context is passed before the parameters.
    pub takes_context: bool,
    /// Each as C++ declares it: `bool isConst = false`.
    pub parameters: Vec<String>,
    /// C++, unless a source file defines it.
    pub body: Option<String>,
}

/// A parameter of a type or attribute.
#[derive(Clone, Debug, Default)]
pub struct Parameter {
    pub name: String,
    /// Its `$name`, where known.
    pub span: Option<Span>,
    /// Empty for one that is declared by its C++ type alone.
    pub classes: Classes,
    pub cpp_type: String,
    pub cpp_storage_type: String,
    pub summary: Text,
    /// How it is written, for documentation, if the definition says.
    pub syntax: Option<String>,
    /// C++ for its value when it is left out; only then may it be.
    pub default_value: Option<String>,
    /// C++ that parses it in place of its type's usual parser.
    pub parser: Option<String>,
    pub printer: Option<String>,
    /// Whether it is an attribute's own type, written after a colon.
    pub is_self_type: bool,
    /// Set if it is declared by a type or attribute constraint.
    pub constraint: Option<Arc<Constraint>>,
    /// The enum that it holds, if the root defines one of its C++ type.
    pub enumeration: Option<Arc<Enum>>,
}

impl TypeOrAttr {
    /// Whether it has a trait or interface with this [`Trait::name`].
    pub fn has_trait(&self, name: &str) -> bool {
        self.traits.iter().any(|it| it.name == name)
    }
}
