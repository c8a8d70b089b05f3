//! An interpreter for MLIR. It knows no dialect: each registers what its ops mean.

mod budget;
pub mod npy;
mod tensor;

pub use budget::{Budget, Reservation};
pub use opbook_kernels::Element;
pub use tensor::{Tensor, TensorError, element_of};
