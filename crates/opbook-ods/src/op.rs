//! Ops and their parts.

use std::sync::Arc;

use opbook_source::{Span, Text};

use crate::definition::qualify;
use crate::{Classes, Constraint, Dialect, Effect, Origin, Trait};

/// An op's definition.
#[derive(Clone, Debug, Default)]
pub struct Op {
    pub origin: Origin,
    pub dialect: Arc<Dialect>,
    /// With the dialect's prefix: `tosa.pad`.
    pub name: String,
    /// Without its namespace: `PadOp`.
    pub cpp_class: String,
    pub cpp_namespace: String,
    pub classes: Classes,
    pub summary: Text,
    pub description: Text,
    pub doc_group: Option<Arc<DocGroup>>,
    pub operands: Vec<Slot>,
    pub attributes: Vec<Slot>,
    pub properties: Vec<Slot>,
    /// The order in which operands, attributes and properties were declared.
    pub arguments: Vec<Argument>,
    /// Computed by C++, and never written in the IR.
    pub derived_attributes: Vec<Slot>,
    pub results: Vec<Slot>,
    pub regions: Vec<Slot>,
    pub successors: Vec<Slot>,
    /// Flattened, each once, with base interfaces and the traits that ODS implies.
    pub traits: Vec<Arc<Trait>>,
    /// Where each result's type comes from, if ODS alone can infer them all.
    pub inferred_results: Option<Vec<TypeSource>>,
    /// Read it with [`format::parse`](crate::format::parse).
    pub assembly_format: Option<Text>,
    /// Whether C++ parses and prints it.
    pub has_cpp_parser: bool,
    pub has_cpp_verifier: bool,
    pub has_cpp_region_verifier: bool,
    /// The dialect whose prefix may be left out in its regions, if C++ in the definition names one.
    pub default_dialect: Option<String>,
    /// Whether it declares `getDefaultDialect`, be the answer in `default_dialect` or elsewhere.
    pub declares_default_dialect: bool,
    /// Whether it declares `isCompatibleReturnTypes`, so that results may differ from the inferred.
    pub declares_compatible_results: bool,
    /// C++: its extra class declaration, then its extra definition.
    pub extra_cpp: String,
}

/// A heading under which related ops are documented together.
#[derive(Clone, Debug, Default)]
pub struct DocGroup {
    pub origin: Origin,
    pub summary: Text,
    pub description: Text,
}

/// An operand, attribute, property, result, region or successor.
#[derive(Clone, Debug, Default)]
pub struct Slot {
    /// Without the `$`; empty if it has none.
    pub name: String,
    /// Its `$name`, where known.
    pub span: Option<Span>,
    /// The text of its `Arg<>` or `Res<>`.
    pub description: Text,
    /// As declared, with any `Variadic`, `Optional` or `OptionalAttr` around it. Such a wrapper
    /// repeats the predicate and builder of what it wraps.
    pub constraint: Arc<Constraint>,
    /// An attribute or property is `Optional` if it may be left out, as one with a default may.
    pub arity: Arity,
    pub effects: Vec<Effect>,
}

/// How many values, regions or successors one [`Slot`] takes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Arity {
    #[default]
    Single,
    Optional,
    Variadic,
    /// Groups of values, whose sizes are in the attribute named.
    VariadicOfVariadic {
        segment_attribute: String,
    },
}

/// An index into one of an op's lists of arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Operand(usize),
    Attribute(usize),
    Property(usize),
}

/// How ODS infers the type of one result. Transformers are C++ over `$_self`, the source's type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeSource {
    /// The result's constraint has a builder.
    Buildable,
    Argument {
        argument: Argument,
        transformer: String,
    },
    Result {
        index: usize,
        transformer: String,
    },
}

impl Arity {
    pub fn is_single(&self) -> bool {
        *self == Arity::Single
    }

    pub fn is_variadic(&self) -> bool {
        matches!(self, Arity::Variadic | Arity::VariadicOfVariadic { .. })
    }
}

impl Op {
    /// The name without the dialect's prefix.
    pub fn mnemonic(&self) -> &str {
        let rest = self.name.strip_prefix(&self.dialect.name);
        rest.and_then(|rest| rest.strip_prefix('.')).unwrap_or(&self.name)
    }

    /// The C++ class with its namespace as written: `::mlir::tosa::PadOp`.
    pub fn qualified_cpp_class(&self) -> String {
        qualify(&self.cpp_namespace, &self.cpp_class)
    }

    pub fn argument(&self, argument: Argument) -> &Slot {
        match argument {
            Argument::Operand(index) => &self.operands[index],
            Argument::Attribute(index) => &self.attributes[index],
            Argument::Property(index) => &self.properties[index],
        }
    }

    /// The operand, attribute or property with this name.
    pub fn find_argument(&self, name: &str) -> Option<Argument> {
        self.arguments.iter().copied().find(|&argument| self.argument(argument).name == name)
    }

    /// Arguments in their declared order, then results, regions and successors.
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        let arguments = self.arguments.iter().map(|&argument| self.argument(argument));
        arguments.chain(&self.results).chain(&self.regions).chain(&self.successors)
    }

    /// The first trait or interface with this [`Trait::name`], such as `IsTerminator`.
    pub fn find_trait(&self, name: &str) -> Option<&Arc<Trait>> {
        self.traits.iter().find(|it| it.name == name)
    }

    /// See [`Op::find_trait`].
    pub fn has_trait(&self, name: &str) -> bool {
        self.find_trait(name).is_some()
    }
}
