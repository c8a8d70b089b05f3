//! MLIR in memory, with a parser, printer and verifier that ODS definitions drive.
//!
//! Types and attributes are immutable, cheap to clone and compared by structure, so they need no
//! context. Ops, blocks, regions and values live in an [`Ir`] arena and are named by ids.

mod affine;
mod attribute;
mod builder;
mod dense;
mod dialect_value;
mod float;
mod ir;
mod print;
mod types;

pub use affine::{AffineExpr, AffineMap, AffineOp, IntegerSet};
pub use attribute::{AttrKind, Attribute, Dictionary, Location};
pub use builder::{Builder, InsertPoint, OpState};
pub use dense::DenseElements;
pub use dialect_value::{DialectValue, Param};
pub use float::FloatKind;
pub use ir::{BlockId, Ir, Op, OpId, RegionId, Value, ValueOwner};
pub use num_bigint::BigInt;
pub use types::{DYNAMIC, Signedness, Type, TypeKind};
