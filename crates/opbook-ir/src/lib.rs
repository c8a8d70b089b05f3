//! MLIR in memory, with a parser, printer and verifier that ODS definitions drive.
//!
//! Types and attributes are immutable, cheap to clone and compared by structure. Ops, blocks,
//! regions and values live in an [`Ir`] arena and are named by ids. A [`Context`] supplies the
//! dialects to [`parse`], [`verify`] and [`print`].
//!
//! Whatever C++ decides and no [native code](Natives) stands in for is *unknown*: never an error,
//! and never counted as verified. This crate knows no dialect but `builtin`.
//!
//! The crate is internal to opbook, and changes freely.

mod admits;
mod affine;
mod attribute;
mod builder;
mod builtin;
mod context;
mod conventions;
mod cpp;
mod dense;
mod dialect_value;
mod error;
mod float;
mod format;
mod hex;
mod interpreter;
mod ir;
mod module;
mod native;
mod op_ref;
mod parse;
mod pass;
mod print;
mod quirks;
mod suggest;
mod types;
mod verify;

pub use affine::{AffineExpr, AffineMap, AffineOp, IntegerSet};
pub use attribute::{AttrKind, Attribute, Dictionary, Location};
pub use builder::{Builder, InsertPoint, OpState};
pub use context::{Context, Dialects, FoundDialect};
pub use conventions::Conventions;
pub use dense::DenseElements;
pub use dialect_value::{DialectValue, Param};
pub use error::{Details, Error, ErrorKind, Expected, Result, SlotId, SlotKind, Topic};
pub use float::FloatKind;
pub use interpreter::{Builtins, Directive, Interpreter, Passed, ValueParser};
pub use ir::{BlockId, Ids, Ir, Op, OpId, RegionId, Value, ValueOwner};
pub use module::{FreeValue, Module};
pub use native::{
    Arg, InferTypes, NativeDirective, NativeOp, NativeValue, Natives, ParseDirective, ParseOp,
    ParseValue, PrintDirective, PrintOp, TryParseOp, VerifyOp, VerifyValue,
};
pub use num_bigint::BigInt;
pub use op_ref::OpRef;
pub use parse::{
    Argument, Operand, ParseOptions, Parser, ReadAhead, parse, parse_attribute, parse_type,
};
pub use pass::{Pass, PassRun, Pipeline, PipelineError};
pub use print::{Form, Printer, print, print_with_locations, print_with_names};
pub use types::{DYNAMIC, Signedness, Type, TypeKind};
pub use verify::{Report, verify, verify_errors};
