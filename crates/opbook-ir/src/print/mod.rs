//! IR to text, as `mlir-opt` 22 prints it.

mod aliases;
mod writer;
