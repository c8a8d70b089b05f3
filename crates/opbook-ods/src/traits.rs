//! Traits, and the effects that some of them declare.

use std::sync::Arc;

use crate::{Classes, Interface, Origin, Predicate};

/// A trait or interface of an op, type or attribute.
#[derive(Clone, Debug, Default)]
pub struct Trait {
    pub origin: Origin,
    pub kind: TraitKind,
    pub classes: Classes,
    /// The bare C++ name, the same in every release: `IsTerminator`, `HasParent`,
    /// `InferTypeOpInterface`. For a predicate it is the TableGen class, such as `AllTypesMatch`.
    pub name: String,
    /// The C++ name as ODS has it: `HasParent<FuncOp>::Impl`, `CallOpInterface::Trait`.
    pub cpp_trait: String,
    pub cpp_namespace: String,
    /// The C++ template arguments, such as the classes of `HasParent`.
    pub parameters: Vec<String>,
    /// What a predicate demands, in words.
    pub summary: String,
    /// A condition over `$_op` and the `$name`s of arguments and results.
    pub predicate: Option<Arc<Predicate>>,
    pub relation: Option<TypeRelation>,
    pub interface: Option<Arc<Interface>>,
    /// The methods named in `DeclareOpInterfaceMethods` and its like.
    pub declared_methods: Vec<String>,
    /// Whether an interface brings C++ that verifies its users.
    pub has_cpp_verifier: bool,
    /// For a trait that lists effects, their base class: `::mlir::MemoryEffects::Effect`.
    pub effect_base: Option<String>,
    pub effects: Vec<Effect>,
}

/// How a [`Trait`] is implemented.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TraitKind {
    /// By a C++ class.
    #[default]
    Native,
    /// By ODS's code generator, as `SameVariadicOperandSize` is.
    Internal,
    Predicate,
    Interface,
}

/// What a predicate trait says about types, in a form that inference can use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeRelation {
    /// `AllTypesMatch`: these arguments and results have one type.
    Same(Vec<String>),
    /// `TypesMatchWith`: the type of `to` is the C++ `transformer`, with `from`'s as `$_self`.
    Derived { from: String, to: String, transformer: String },
    /// `ShapedTypeMatchesElementCountAndTypes`: `elements` has a value per element of `shaped`.
    Elements { shaped: String, elements: String },
}

/// A side effect of an op, or on one of its operands or results.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effect {
    /// A C++ class: `::mlir::MemoryEffects::Read`.
    pub effect: String,
    /// A C++ class: `::mlir::SideEffects::DefaultResource`.
    pub resource: String,
}
