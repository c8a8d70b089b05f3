//! A typed model of MLIR dialects: ops, types, attributes, enums, interfaces and passes.
//!
//! The model owns its data, is `Send` and `Sync`, and is the same for every LLVM release: a field
//! that a release lacks has its default. Strings that ODS leaves unset are empty. Documentation is
//! [`Text`](opbook_source::Text), exactly as written, indentation included.
//!
//! This crate knows nothing of output formats. It is internal to opbook, and changes freely.

mod constraint;
mod definition;
mod dialect;
mod enums;
pub mod format;
mod interface;
mod model;
mod op;
mod pass;
mod predicate;
mod read;
mod traits;
mod type_or_attr;

pub use constraint::{Classes, Constraint, ConstraintKind};
pub use definition::{Definition, DefinitionKind, Origin, is_documentation};
pub use dialect::Dialect;
pub use enums::{BitEnum, Enum, EnumCase};
pub use interface::{Interface, InterfaceKind, Method, MethodArgument};
pub use model::Model;
pub use op::{Argument, Arity, DocGroup, Op, Slot, TypeSource};
pub use pass::{Pass, PassOption, Statistic};
pub use predicate::Predicate;
pub use read::Reader;
pub use traits::{Effect, Trait, TraitKind, TypeRelation};
pub use type_or_attr::{Builder, Parameter, TypeOrAttr};
