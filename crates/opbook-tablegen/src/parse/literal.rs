//! Literals: numbers, strings, lists, bits and dags.

use opbook_source::{Limit, Span};

use super::Parser;
use super::value::Mode;
use crate::lex::Kind;
use crate::program::{Expr, Node, Op, Typed};
use crate::report::Outcome;
use crate::string::Origin;
use crate::types::Type;
use crate::{Str, Value};

impl<'a, 'p, 's: 'a + 'p> Parser<'a, 'p, 's> {
    pub(super) fn integer(&mut self) -> Outcome<i64> {
        if !self.at(Kind::Int) {
            return Err(self.expected("a number"));
        }
        let (text, span) = (self.stream.text(), self.stream.span());
        self.stream.advance();
        // Numbers up to 2^64 wrap round, so that masks can be written.
        let value = match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).map(u64::cast_signed),
            None => text.parse().or_else(|_| text.parse().map(u64::cast_signed)),
        };
        value.map_err(|_| self.report.error(span, "this number does not fit in 64 bits"))
    }

    pub(super) fn binary(&mut self) -> Outcome<Typed<'a>> {
        let span = self.stream.span();
        let bits: Vec<_> =
            self.stream.text()[2..].bytes().rev().map(|digit| Value::bit(digit == b'1')).collect();
        self.stream.advance();
        Ok(Typed::constant(self.eval.heap.bits(&bits, span)?, span))
    }

    /// A `[{ }]` block, or quoted strings side by side.
    #[inline]
    pub(super) fn string(&mut self) -> Outcome<Typed<'a>> {
        let start = self.stream.span();
        let code = self.at(Kind::Code);
        if code || (!self.stream.has_escapes() && self.stream.next_kind() != Kind::String) {
            let string = self.token_part(if code { (2, 2) } else { (1, 1) }, code);
            return Ok(Typed::constant(Value::Str(string), start));
        }
        let mut parts = Vec::new();
        while self.at(Kind::String) {
            let whole = self.token_part((1, 1), false);
            self.unescape(whole, &mut parts)?;
        }
        let span = self.since(start);
        Ok(Typed::constant(Value::Str(self.eval.heap.concat(parts.iter().copied(), span)?), span))
    }

    /// Takes the token, and gives its text without that many bytes at each end.
    #[inline]
    fn token_part(&mut self, (before, after): (u32, u32), code: bool) -> &'a Str<'a> {
        let (text, span) = (self.stream.text(), self.stream.span());
        self.stream.advance();
        let span = Span { start: span.start + before, end: span.end - after, ..span };
        let text = &text[before as usize..text.len() - after as usize];
        self.eval.heap.string(text, Origin::Source { span, quoted: !code }, code)
    }

    fn unescape(&self, whole: &'a Str<'a>, parts: &mut Vec<&'a Str<'a>>) -> Outcome {
        let (mut text, mut span) = (whole.text, whole.span().expect("it was cut from a token"));
        loop {
            let plain = text.find('\\').unwrap_or(text.len());
            let end = span.start + plain as u32;
            let origin = Origin::Source { span: Span { end, ..span }, quoted: true };
            parts.push(self.eval.heap.string(&text[..plain], origin, false));
            let meant = match text.as_bytes()[plain..] {
                [] => return Ok(()),
                [_, b'n', ..] => "\n",
                [_, b't', ..] => "\t",
                [_, b'\\' | b'\'' | b'"', ..] => &text[plain + 1..plain + 2],
                _ => {
                    let message = r#"unknown escape; a string has `\\`, `\'`, `\"`, `\t` and `\n`"#;
                    return Err(self
                        .report
                        .error(Span { start: end, end: end + 1, ..span }, message));
                }
            };
            parts.push(self.eval.heap.string(meant, Origin::Computed, false));
            (text, span.start) = (&text[plain + 2..], end + 2);
        }
    }

    /// Reads items, with commas between and perhaps after them, up to and including `close`.
    #[inline]
    pub(super) fn items(
        &mut self,
        close: Kind,
        wanted: &str,
        mut item: impl FnMut(&mut Self) -> Outcome,
    ) -> Outcome {
        while !self.at(close) {
            item(self)?;
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(close, wanted)
    }

    pub(super) fn list(&mut self, hint: Type<'a>) -> Outcome<Typed<'a>> {
        let start = self.stream.span();
        self.stream.advance();
        let wanted = hint.element().unwrap_or(Type::Any);
        let (mut operands, mut element) = (self.begin(), Type::Any);
        self.items(Kind::RBracket, "`,` or `]`", |this| {
            let item = this.element(wanted)?;
            element = match (wanted, element) {
                // What the records have in common is costly to find, and of no use here.
                (Type::Class(_), Type::Class(_) | Type::Record(_))
                    if element.fits(wanted) && item.ty.fits(wanted) =>
                {
                    wanted
                }
                _ => this.unify(element, &item)?,
            };
            this.push(&mut operands, &item);
            Ok(())
        })?;
        let mut ty = Type::List(self.arena.alloc(element));
        if self.at(Kind::Less) {
            let stated = self.type_argument()?;
            if !element.fits(stated) {
                return Err(self.report.error(
                    self.since(start),
                    format!("the elements are `{element}`, not `{stated}`"),
                ));
            }
            ty = Type::List(self.arena.alloc(stated));
        }
        self.finish(Op::List, operands, ty, self.since(start))
    }

    /// An element of a list or dag, where a `bits` field's unset bits are just unset.
    #[inline]
    fn element(&mut self, hint: Type<'a>) -> Outcome<Typed<'a>> {
        let mut value = self.value_in(Mode::Value, hint)?;
        if let Expr::Node(&Node { op: Op::NameUnsetBits(_), args: &[field], .. }) = value.expr {
            value.expr = field;
        }
        Ok(value)
    }

    pub(super) fn bits(&mut self) -> Outcome<Typed<'a>> {
        let start = self.stream.span();
        let (mut operands, mut width) = (self.begin(), 0);
        self.braced(|this| {
            let mut item = this.value()?;
            let own = if let Type::Bits(own) = item.ty { own } else { 1 };
            this.require(&item, Type::Bits(own), "an element of `{ }`")?;
            item.expr = this.eval.heap.converted(item.expr, Type::Bits(own), item.span)?;
            this.push(&mut operands, &item);
            width += own;
            this.eval.heap.within(Limit::ListSize, width as u64, item.span)
        })?;
        self.finish(Op::Bits, operands, Type::Bits(width), self.since(start))
    }

    /// Reads items between the braces of a value.
    pub(super) fn braced(&mut self, item: impl FnMut(&mut Self) -> Outcome) -> Outcome {
        self.stream.advance();
        self.open_braces += 1;
        self.items(Kind::RBrace, "`,` or `}`", item)?;
        self.open_braces -= 1;
        Ok(())
    }

    pub(super) fn dag(&mut self) -> Outcome<Typed<'a>> {
        let start = self.stream.span();
        self.stream.advance();
        if !matches!(self.stream.kind(), Kind::Ident | Kind::Question | Kind::Bang | Kind::LBracket)
        {
            return Err(self.expected("the dag's operator, such as `ins`"));
        }
        let mut operands = self.begin();
        let mut names = Vec::with_capacity(8);
        let mut argument = |this: &mut Self| {
            let bare = this.at(Kind::VarName);
            let value =
                if bare { Typed::constant(Value::Unset, start) } else { this.element(Type::Any)? };
            this.push(&mut operands, &value);
            let named = bare || this.eat(Kind::Colon);
            if named && !this.at(Kind::VarName) {
                return Err(this.expected("a name such as `$input`"));
            }
            names.push(named.then(|| this.token_part((1, 0), false)));
            Ok(())
        };
        argument(self)?;
        if !self.at(Kind::RParen) {
            argument(self)?;
            while self.eat(Kind::Comma) {
                argument(self)?;
            }
        }
        self.expect(Kind::RParen, "`,` or `)`")?;
        self.finish(
            Op::Dag(self.arena.alloc_slice_copy(&names)),
            operands,
            Type::Dag,
            self.since(start),
        )
    }
}
