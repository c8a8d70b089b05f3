//! Text to tokens: the scanner and the preprocessor.

mod lexemes;
mod lexer;
mod scanner;
mod stream;
mod token;

pub use lexemes::{Lexeme, Lexemes};
pub(crate) use lexer::Lexer;
pub(crate) use stream::Stream;
pub(crate) use token::{Kind, Sym};
