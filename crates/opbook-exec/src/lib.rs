//! An interpreter for MLIR. It knows no dialect: each registers what its ops mean.
//!
//! This crate is internal to opbook, and changes freely.

mod budget;
mod fault;
mod frame;
mod machine;
mod memory;
pub mod npy;
mod plan;
mod poison;
mod semantics;
mod team;
mod tensor;
mod value;

pub use budget::{Budget, Reservation};
pub use fault::{Fault, Result};
pub use frame::Frame;
pub use machine::{Machine, Observer};
pub use memory::{Cell, Memory};
pub use opbook_kernels::Element;
pub use poison::{Poison, PoisonCause, Scalar};
pub use semantics::{Execute, Jump, Prepare, Semantics, Step, Validate};
pub use tensor::{Tensor, TensorError, element_of};
pub use value::{Value, scalar_width};
