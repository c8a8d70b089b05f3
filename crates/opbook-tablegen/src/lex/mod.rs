//! Text to tokens: the scanner, the cache that spares it, and the preprocessor.

mod cache;
mod lexemes;
mod scanner;
mod stream;
mod token;

pub(crate) use cache::TokenCache;
pub use lexemes::{Lexeme, Lexemes};
pub(crate) use stream::Stream;
pub(crate) use token::{Kind, Sym};
