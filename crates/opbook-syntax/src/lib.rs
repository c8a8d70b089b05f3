//! MLIR text, read without any dialect's definitions. Any text can be read: broken, elided, or in
//! syntax that only C++ knows.
//!
//! This crate is internal to opbook, and changes freely.

mod contents;
mod demand;
mod detect;
mod expectation;
pub mod highlight;
mod lexer;
mod outline;

pub use contents::{Contents, contents_comments};
pub use demand::{BadWord, Demand};
pub use detect::{Known, holds_mlir};
pub use expectation::{Expectation, Place, expectations};
pub use lexer::{Kind, Token, lex};
pub use outline::{Form, Outline, Region, Statement, StatementId};
