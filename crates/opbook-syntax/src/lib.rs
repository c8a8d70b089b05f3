//! MLIR text, read without any dialect's definitions. Any text can be read: broken, elided, or in
//! syntax that only C++ knows.
//!
//! This crate is internal to opbook, and changes freely.

mod contents;
mod detect;
mod disclaimer;
mod expectation;
mod fence_mode;
pub mod highlight;
mod ids;
mod lexer;
pub mod lit;
mod outline;
mod printed;

pub use contents::{Contents, contents_comments, dense_list, looks_like_assertion};
pub use detect::{Known, holds_mlir};
pub use disclaimer::says_invalid;
pub use expectation::{Expectation, Place, expectations};
pub use fence_mode::{BadWord, FenceMode};
pub use ids::{Id, Ids, List, StatementId, TokenId, Tokens};
pub use lexer::{Kind, Token, lex};
pub use outline::{Form, Outline, Region, Statement};
pub use printed::without_module;
