//! Native code, held against LLVM's and Arm's tools and against the bundled docs.

mod cpp;
mod engine;
mod errors;
mod execution;
mod formats;
mod linalg;
mod main_branch;
mod namesakes;
mod omp;
mod omp_lowering;
mod omp_tables;
mod syntax;
mod tosa;
