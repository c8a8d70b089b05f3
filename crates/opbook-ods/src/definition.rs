//! What all definitions have in common.

use std::sync::{Arc, LazyLock};

use opbook_source::{Span, Text};

use crate::{Dialect, Enum, Interface, Op, Pass, TypeOrAttr};

/// The TableGen record that a part of the model was read from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The record's name, such as `Tosa_PadOp`; empty if it is anonymous.
    pub name: String,
    pub anonymous: bool,
    /// The name in its `def`; for a record that a multiclass made, in the outermost `defm`.
    pub span: Option<Span>,
}

/// Any definition that carries documentation.
#[derive(Clone, Copy, Debug)]
pub enum Definition<'m> {
    Dialect(&'m Arc<Dialect>),
    Op(&'m Arc<Op>),
    Type(&'m Arc<TypeOrAttr>),
    Attribute(&'m Arc<TypeOrAttr>),
    Enum(&'m Arc<Enum>),
    Interface(&'m Arc<Interface>),
    Pass(&'m Arc<Pass>),
}

/// The variants of [`Definition`], without their data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum DefinitionKind {
    Dialect,
    Op,
    Type,
    Attribute,
    Enum,
    Interface,
    Pass,
}

impl DefinitionKind {
    /// The noun for messages.
    pub fn as_str(self) -> &'static str {
        ["dialect", "op", "type", "attribute", "enum", "interface", "pass"][self as usize]
    }
}

impl<'m> Definition<'m> {
    pub fn kind(self) -> DefinitionKind {
        match self {
            Definition::Dialect(_) => DefinitionKind::Dialect,
            Definition::Op(_) => DefinitionKind::Op,
            Definition::Type(_) => DefinitionKind::Type,
            Definition::Attribute(_) => DefinitionKind::Attribute,
            Definition::Enum(_) => DefinitionKind::Enum,
            Definition::Interface(_) => DefinitionKind::Interface,
            Definition::Pass(_) => DefinitionKind::Pass,
        }
    }

    /// The name that users know: `tosa`, `tosa.pad`, `!tosa.shape`, `#tosa.level`, an enum's or
    /// interface's C++ name, or a pass's argument.
    pub fn name(self) -> &'m str {
        match self {
            Definition::Dialect(dialect) => &dialect.name,
            Definition::Op(op) => &op.name,
            Definition::Type(it) | Definition::Attribute(it) => &it.name,
            Definition::Enum(it) => &it.name,
            Definition::Interface(interface) => &interface.name,
            Definition::Pass(pass) => &pass.argument,
        }
    }

    pub fn origin(self) -> &'m Origin {
        match self {
            Definition::Dialect(dialect) => &dialect.origin,
            Definition::Op(op) => &op.origin,
            Definition::Type(it) | Definition::Attribute(it) => &it.origin,
            Definition::Enum(it) => &it.origin,
            Definition::Interface(interface) => &interface.origin,
            Definition::Pass(pass) => &pass.origin,
        }
    }

    /// Empty for an interface, to which ODS gives none.
    pub fn summary(self) -> &'m Text {
        static NONE: LazyLock<Text> = LazyLock::new(Text::default);
        match self {
            Definition::Dialect(dialect) => &dialect.summary,
            Definition::Op(op) => &op.summary,
            Definition::Type(it) | Definition::Attribute(it) => &it.summary,
            Definition::Enum(it) => &it.summary,
            Definition::Interface(_) => &NONE,
            Definition::Pass(pass) => &pass.summary,
        }
    }

    pub fn description(self) -> &'m Text {
        match self {
            Definition::Dialect(dialect) => &dialect.description,
            Definition::Op(op) => &op.description,
            Definition::Type(it) | Definition::Attribute(it) => &it.description,
            Definition::Enum(it) => &it.description,
            Definition::Interface(interface) => &interface.description,
            Definition::Pass(pass) => &pass.description,
        }
    }

    /// The dialect that ODS ties it to. Enums, interfaces and passes have none; for those see
    /// [`Model::home`](crate::Model::home).
    pub fn dialect(self) -> Option<&'m Arc<Dialect>> {
        match self {
            Definition::Dialect(dialect) => Some(dialect),
            Definition::Op(op) => Some(&op.dialect),
            Definition::Type(it) | Definition::Attribute(it) => Some(&it.dialect),
            Definition::Enum(_) | Definition::Interface(_) | Definition::Pass(_) => None,
        }
    }
}

/// Whether a TableGen field holds documentation: `summary`, `description`, or one that a dialect
/// builds those from, such as `clausesDescription` or `extraDoc`.
pub fn is_documentation(field: &str) -> bool {
    let field = field.to_ascii_lowercase();
    ["summary", "description"].iter().any(|word| field.contains(word))
        || ["desc", "doc", "docs", "example", "examples"].iter().any(|word| field.ends_with(word))
}

/// `name` inside `namespace`, which may be empty.
pub(crate) fn qualify(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.to_owned() } else { [namespace, "::", name].concat() }
}
