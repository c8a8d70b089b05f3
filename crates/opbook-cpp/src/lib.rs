//! Finds a project's C++ parse functions, and interprets them against [`opbook_ir::Parser`].
//!
//! No compiler, headers or build folder are needed. An [`Index`] outlines the project's files by
//! their brackets, and a function's body is read when it is first called. MLIR's and LLVM's own
//! classes are built in.
//!
//! One path is followed through the C++. A value that cannot be worked out is *unknown*; where such
//! a value would decide which tokens are read, the text is unreadable, which is neither a pass nor
//! a failure. The C++ can do nothing but parse, within limits on steps and depth.
//!
//! The crate is internal to opbook, and changes freely.

mod hooks;
mod index;
mod library;
mod machine;
mod program;
mod syntax;

pub use index::Index;
pub use program::{Program, Sources};
