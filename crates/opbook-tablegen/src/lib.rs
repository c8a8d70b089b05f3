//! TableGen text to records, by the rules of LLVM 23. This crate knows nothing of MLIR. It is
//! internal to opbook, and changes freely.
//!
//! ```
//! use opbook_source::Sources;
//! use opbook_tablegen::{Frontend, Options};
//!
//! let sources = Sources::default();
//! let text = "class Box<int n> { int area = !mul(n, n); } def big : Box<9>;";
//! let file = sources.add("box.td", text.into());
//! let mut frontend = Frontend::new(&sources);
//! let records = frontend.load(file, &Options::default());
//! assert_eq!(records.get("big").and_then(|big| big.int("area")), Some(81));
//! ```
//!
//! `parse` makes one pass over the tokens. It resolves names, checks types, folds constants and
//! flattens each class into a list of fields with the expression that sets each. `eval` then makes
//! a record by evaluating every field once, on demand, which is all that late binding asks for.

#![forbid(unsafe_code)]

mod bang;
mod eval;
mod frontend;
mod json;
mod lex;
mod parse;
mod print;
mod program;
mod record;
mod records;
mod report;
mod shape;
mod string;
mod trail;
mod types;
mod value;

pub use frontend::{Frontend, Options, Session};
pub use lex::{Lexeme, Lexemes};
pub use record::Record;
pub use records::{Conditional, Include, Records, compare_names};
pub use string::Str;
pub use value::{Dag, DagArg, List, Unresolved, Value};
