//! Text to IR. This file holds the token-level methods of [`Parser`]; its siblings add the rest.

mod affine;
mod ahead;
mod attributes;
mod dialect;
mod elements;
mod file;
pub(crate) mod lexer;
mod ops;
mod seen;
mod types;
mod values;

use std::ops::Range;

use num_bigint::BigInt;
use opbook_source::{Limit, with_stack};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::ahead::ReadAhead;
pub use self::file::{ParseOptions, parse, parse_attribute, parse_type};
use self::lexer::{Kind, Token, lex, lookalike, unquote};
pub(crate) use self::values::counted;
pub use self::values::{Argument, Operand};
use crate::{Context, DialectValue, Error, ErrorKind, Expected, Ir, Result};

/// Longer number literals take quadratic time to convert, and no real type needs them.
const LONGEST_NUMBER: usize = 20_000;

/// Reads MLIR text. Native parsers call its methods to read their own syntax.
///
/// A method named `optional_…`, `eat` or `at…` consumes nothing when the text does not match.
pub struct Parser<'a> {
    pub(crate) context: &'a Context,
    pub(crate) text: &'a str,
    pub(crate) token: Token,
    /// The end of the last token consumed.
    pub(crate) previous_end: usize,
    pub(crate) ir: Ir,
    options: ParseOptions,
    depth: u64,
    ahead: ahead::Known,
    pub(crate) seen: seen::Seen<'a>,
    /// Memory that ops which were read by their formats have left, for the next to use.
    pub(crate) spare_reads: Vec<Vec<crate::format::Read>>,
    aliases: file::Aliases<'a>,
    scopes: values::Scopes<'a>,
    pub(crate) current: ops::Current<'a>,
    pub(crate) unknowns: Vec<Error>,
    pub(crate) unverifiable: FxHashSet<usize>,
    /// See [`Module::first_unprintable`](crate::Module::first_unprintable).
    pub(crate) unprintable: Option<Range<usize>>,
    /// See [`Parser::dialect_text`].
    pub(crate) dialect_text: Option<Range<usize>>,
    /// The types that took an interpreter to read, by their text.
    interpreted_types: FxHashMap<&'a str, DialectValue>,
    /// See [`Parser::count_steps`].
    pub(crate) steps: usize,
    warnings: Vec<Error>,
    /// The offset of the last token at which optional parts of a format were left out, and the
    /// literals that would have started them.
    left_out: (usize, Vec<&'a str>),
}

impl<'a> Parser<'a> {
    /// The dialects.
    pub fn context(&self) -> &'a Context {
        self.context
    }

    /// The arena that ops are read into.
    pub fn ir(&mut self) -> &mut Ir {
        &mut self.ir
    }

    /// The text of the next token; empty at the end.
    #[inline]
    pub fn peek(&self) -> &'a str {
        &self.text[self.range()]
    }

    /// The bytes of the next token.
    pub fn range(&self) -> Range<usize> {
        self.token.start..self.token.end
    }

    /// The bytes from `start` to the end of the last token consumed.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.previous_end.max(start)
    }

    /// Whether the next token is this punctuation or keyword.
    #[inline]
    pub fn at(&self, token: &str) -> bool {
        self.text.as_bytes()[self.range()] == *token.as_bytes()
    }

    /// Consumes this punctuation or keyword, if it is next.
    #[inline]
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.at(token);
        if found {
            self.seek(self.token.end);
        }
        found
    }

    /// Consumes this punctuation or keyword.
    #[inline]
    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected_token(token)) }
    }

    /// A bare identifier, if one is next.
    pub fn optional_keyword(&mut self) -> Option<&'a str> {
        self.take(Kind::Word)
    }

    /// A bare identifier.
    pub fn keyword(&mut self) -> Result<&'a str> {
        self.optional_keyword().ok_or_else(|| self.missing(Expected::Keyword))
    }

    /// One of these keywords; returns its position among them.
    pub fn one_of(&mut self, keywords: &[&str]) -> Result<usize> {
        let position = keywords.iter().position(|keyword| self.eat(keyword));
        position.ok_or_else(|| self.expected_one_of(keywords))
    }

    pub(crate) fn expected_one_of(&self, keywords: &[&str]) -> Error {
        let error = match keywords {
            [] => self.expected("nothing more"),
            _ => self.expected(&format!("one of `{}`", keywords.join("`, `"))),
        };
        let keywords = keywords.iter().copied();
        error.expecting_tokens(keywords.clone()).suggesting(self.peek(), keywords)
    }

    /// The contents of a string, if one is next.
    pub fn optional_string(&mut self) -> Option<String> {
        self.take(Kind::String).map(lossy)
    }

    /// The contents of a string.
    pub fn string(&mut self) -> Result<String> {
        self.optional_string().ok_or_else(|| self.missing(Expected::String))
    }

    /// A bare identifier, or the contents of a string.
    pub fn keyword_or_string(&mut self) -> Result<String> {
        let found = self.optional_keyword().map(str::to_owned).or_else(|| self.optional_string());
        found
            .ok_or_else(|| self.expected("a name").expecting([Expected::Keyword, Expected::String]))
    }

    /// The name of `@name`, if that is next.
    pub(crate) fn optional_symbol_name(&mut self) -> Option<String> {
        let name = &self.take(Kind::Symbol)?[1..];
        Some(if name.starts_with('"') { lossy(name) } else { name.to_owned() })
    }

    /// The name of `@name`.
    pub fn symbol_name(&mut self) -> Result<String> {
        self.optional_symbol_name().ok_or_else(|| self.missing(Expected::Symbol))
    }

    /// Whether an integer, or its minus sign, is next.
    pub fn at_integer(&self) -> bool {
        self.token.kind == Kind::Integer || self.at("-")
    }

    /// An integer that fits in 64 bits, signed or not. `true` and `false` count, as in MLIR.
    pub fn integer(&mut self) -> Result<i64> {
        let start = self.token.start;
        let value = self.wide_integer()?;
        let fitting =
            i64::try_from(&value).or_else(|_| u64::try_from(&value).map(u64::cast_signed));
        fitting.map_err(|_| self.error_at(self.since(start), "this integer is too large"))
    }

    /// A float, which needs a decimal point unless it is the bits of an `f64` in hex.
    pub fn float(&mut self) -> Result<f64> {
        let number = self.number()?;
        Ok(f64::from_bits(self.float_bits(&number, crate::FloatKind::F64)? as u64))
    }

    /// One or more items, separated by commas.
    pub fn separated<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.extend_separated(&mut items, item).map(|()| items)
    }

    pub(crate) fn extend_separated<T>(
        &mut self,
        items: &mut Vec<T>,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<()> {
        loop {
            items.push(item(self)?);
            if !self.eat(",") {
                return Ok(());
            }
        }
    }

    /// Any number of items between two brackets, separated by commas.
    pub fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.expect(open)?;
        let items = if self.at(close) { Vec::new() } else { self.separated(item)? };
        if !self.eat(close) {
            return Err(self.expected(&format!("`,` or `{close}`")).expecting_tokens([",", close]));
        }
        Ok(items)
    }

    /// A syntax error at the next token.
    pub fn error(&self, message: impl Into<String>) -> Error {
        self.error_at(self.range(), message)
    }

    /// A syntax error at those bytes.
    pub fn error_at(&self, range: Range<usize>, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Syntax, range, message)
    }

    /// Says that C++ which we lack decides what comes next: neither a pass nor a failure.
    pub fn unreadable(&self, reason: impl Into<String>) -> Error {
        Error::new(ErrorKind::Unreadable, self.range(), reason)
    }

    /// Records that something was accepted without being checked.
    pub fn unchecked(&mut self, range: Range<usize>, reason: impl Into<String>) {
        self.unknowns.push(Error::new(ErrorKind::Unchecked, range, reason));
    }

    /// The error "expected a type, found …" and its like, for the next token.
    pub fn missing(&self, expected: Expected) -> Error {
        let what = match &expected {
            Expected::Token(token) => &format!("`{token}`"),
            Expected::Op => "an op",
            Expected::Value => "a value such as `%x`",
            Expected::Block => "a block such as `^bb1`",
            Expected::Symbol => "a symbol such as `@name`",
            Expected::Type => "a type",
            Expected::FunctionType => "a function type such as `(i32) -> i32`",
            Expected::ElementsType => "`:`",
            Expected::Attribute => "an attribute",
            Expected::Keyword => "a keyword",
            Expected::String => "a string",
            Expected::Integer => "an integer",
            Expected::Number => "a number",
            Expected::Other => "something else",
        };
        self.expected(what).expecting([expected])
    }

    pub(crate) fn expected_token(&self, token: &str) -> Error {
        self.missing(Expected::Token(token.to_owned()))
    }

    /// The error "expected `what`, found …" for the next token. Prefer [`Parser::missing`], or say
    /// what `what` is with [`Error::expecting`].
    pub fn expected(&self, what: &str) -> Error {
        self.stopped_at(self.range(), self.describe_mismatch(what)).expecting([Expected::Other])
    }

    /// Records that the parser could not go past `token`.
    pub(crate) fn stopped_at(&self, token: Range<usize>, mut error: Error) -> Error {
        let (offset, literals) = &self.left_out;
        if *offset == token.start {
            error.details.optional = literals.iter().map(|&it| it.to_owned()).collect();
        }
        error.details.found = Some(token);
        error
    }

    /// Records that an optional part of a format, which starts with `literal`, is not next.
    pub(crate) fn leave_out(&mut self, literal: &'a str) {
        let (offset, literals) = &mut self.left_out;
        if std::mem::replace(offset, self.token.start) != self.token.start {
            literals.clear();
        }
        literals.push(literal);
    }

    fn describe_mismatch(&self, what: &str) -> Error {
        let next = self.peek();
        let odd = next.chars().find_map(|character| Some((character, lookalike(character)?)));
        match (self.token.kind, odd) {
            (Kind::Stray | Kind::BadString, Some((character, (name, plain)))) => {
                let code = u32::from(character);
                let start = self.token.start + next.find(character).unwrap_or(0);
                let message = format!("expected {what}, found {name} (U+{code:04X})");
                let error = self.error_at(start..start + character.len_utf8(), message);
                return error.with_help(format!("replace it with {plain}"));
            }
            (Kind::BadString, _) if self.text[self.token.end..].starts_with('\\') => {
                let error = self.error("this string has an unknown escape");
                return error.with_help(r#"the escapes are \", \\, \n, \t and two hex digits"#);
            }
            (Kind::BadString, _) => return self.error("this string is not closed on its line"),
            (Kind::Stray, _) if next == "$" => {
                let error = self.error(format!("expected {what}, found `$`"));
                return error.with_help("a value's name starts with `%`");
            }
            _ => {}
        }
        // What is missing belongs after the last token, not on some later line.
        let gap = &self.text[self.previous_end.min(self.token.start)..self.token.start];
        let ended = self.token.kind == Kind::End || gap.contains('\n');
        if ended && self.previous_end > 0 && self.token.kind != Kind::Stray {
            let last = self.text.floor_char_boundary(self.previous_end - 1)..self.previous_end;
            return self.error_at(last, format!("expected {what} after this"));
        }
        match &next[..next.floor_char_boundary(40)] {
            "" => self.error(format!("expected {what}")),
            shown => self.error(format!("expected {what}, found `{shown}`")),
        }
    }

    pub(crate) fn bump(&mut self) -> &'a str {
        let text = self.peek();
        self.seek(self.token.end);
        text
    }

    /// Goes on from any offset, as if everything before it had been consumed.
    pub(crate) fn seek(&mut self, offset: usize) {
        self.previous_end = offset;
        self.token = lex(self.text, offset);
    }

    pub(crate) fn take(&mut self, kind: Kind) -> Option<&'a str> {
        (self.token.kind == kind).then(|| self.bump())
    }

    /// Runs one level of a recursion, within the limit on nesting.
    pub(crate) fn nested<T>(&mut self, level: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.reach(1)?;
        self.depth += 1;
        let result = with_stack(|| level(self));
        self.depth -= 1;
        result
    }

    /// Notes that what is being read goes `levels` deeper than here.
    fn reach(&mut self, levels: u64) -> Result<()> {
        self.aliases.deepest = self.aliases.deepest.max(self.depth + levels);
        self.within(Limit::Nesting, self.depth + levels, self.range())
    }

    fn within(&self, limit: Limit, amount: u64, range: Range<usize>) -> Result<()> {
        let limits = self.context.limits();
        if amount > limits.get(limit) { Err(Error::limit(limits, limit, range)) } else { Ok(()) }
    }

    /// An integer of any size. `true` and `false` count, as in MLIR.
    pub fn wide_integer(&mut self) -> Result<BigInt> {
        if self.at("true") || self.at("false") {
            return Ok(u8::from(self.bump() == "true").into());
        }
        let negative = self.eat("-");
        if self.token.kind != Kind::Integer {
            return Err(self.missing(Expected::Integer));
        }
        let value = self.magnitude(self.range())?;
        self.bump();
        Ok(if negative { -value } else { value })
    }

    /// The value of the integer token at `range`.
    fn magnitude(&self, range: Range<usize>) -> Result<BigInt> {
        let text = &self.text[range.clone()];
        let (digits, radix) = text.strip_prefix("0x").map_or((text, 10), |digits| (digits, 16));
        if let Ok(small) = u64::from_str_radix(digits, radix) {
            return Ok(small.into());
        }
        let value =
            (digits.len() <= LONGEST_NUMBER).then(|| BigInt::parse_bytes(digits.as_bytes(), radix));
        let message = || format!("opbook reads integers of up to {LONGEST_NUMBER} digits");
        value.flatten().ok_or_else(|| Error::new(ErrorKind::Unreadable, range, message()))
    }
}

fn lossy(token: &str) -> String {
    String::from_utf8_lossy(&unquote(token)).into_owned()
}
