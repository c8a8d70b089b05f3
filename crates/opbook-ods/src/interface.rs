//! Interfaces and their methods.

use std::sync::Arc;

use opbook_source::{Span, Text};

use crate::Origin;
use crate::definition::qualify;

/// An interface that ops, types, attributes or dialects can implement.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    pub origin: Origin,
    pub kind: InterfaceKind,
    /// The C++ name without its namespace.
    pub name: String,
    pub cpp_namespace: String,
    pub description: Text,
    /// Its own, without those of its bases.
    pub methods: Vec<Method>,
    pub bases: Vec<Arc<Interface>>,
    /// C++: the extra declarations of its class.
    pub extra_cpp: String,
}

/// What implements an [`Interface`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum InterfaceKind {
    #[default]
    Op,
    Type,
    Attribute,
    Dialect,
}

/// A C++ method of an [`Interface`].
#[derive(Clone, Debug, Default)]
pub struct Method {
    pub name: String,
    pub span: Option<Span>,
    pub description: Text,
    pub return_type: String,
    pub arguments: Vec<MethodArgument>,
    pub is_static: bool,
    /// Whether the interface itself implements it for all.
    pub has_body: bool,
    /// Whether it has an implementation that users may override.
    pub has_default: bool,
}

/// An argument of a [`Method`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MethodArgument {
    pub cpp_type: String,
    pub name: String,
}

impl Interface {
    /// The C++ name with its namespace as written.
    pub fn cpp_type(&self) -> String {
        qualify(&self.cpp_namespace, &self.name)
    }
}
