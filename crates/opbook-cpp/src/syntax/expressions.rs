//! Expressions.

use std::sync::Arc;

use super::lexer::{Kind, unquote};
use super::{Expr, ExprKind, Function, Lambda, Name, Path, Reader};

/// From the loosest binding to the tightest.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

const ADDITIVE: usize = 8;

const ASSIGNMENTS: [&str; 11] = ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

impl<'t> Reader<'t> {
    pub(super) fn expression(&mut self) -> Option<Expr> {
        self.nested(|reader| {
            let mut left = reader.assignment()?;
            while reader.peek_second() != "..." && reader.eat(",") {
                reader.deepen()?;
                left = binary(",", left, reader.assignment()?);
            }
            Some(left)
        })
    }

    pub(super) fn assignment(&mut self) -> Option<Expr> {
        self.nested(|reader| {
            let left = reader.operations(0)?;
            let offset = left.offset;
            if reader.eat("?") {
                let then = reader.expression()?;
                reader.expect(":")?;
                let kind = ExprKind::Choice(Box::new([left, then, reader.assignment()?]));
                return Some(Expr { offset, kind });
            }
            let Some(sign) = reader.eat_operator(&ASSIGNMENTS) else { return Some(left) };
            let right = reader.assignment()?;
            let kind = ExprKind::Assign(&sign[..sign.len() - 1], left.into(), right.into());
            Some(Expr { offset, kind })
        })
    }

    /// A constant among template arguments, where `>` is no operator.
    pub(super) fn template_value(&mut self) -> Option<Expr> {
        self.nested(|reader| reader.operations(ADDITIVE))
    }

    pub(super) fn arguments(&mut self, close: &str) -> Option<Vec<Expr>> {
        self.list(close, |reader| {
            let argument = reader.assignment()?;
            Some(match reader.eat("...") {
                true => Expr { offset: argument.offset, kind: ExprKind::Spread(argument.into()) },
                false => argument,
            })
        })
    }

    /// The next operator, with any `>` or `=` that is joined to a `>`.
    fn peek_operator(&self) -> &'t str {
        let rest = &self.text[self.token.start..];
        [">>=", ">>", ">="].into_iter().find(|sign| rest.starts_with(sign)).unwrap_or(self.peek())
    }

    fn eat_operator(&mut self, signs: &[&'static str]) -> Option<&'static str> {
        let next = self.peek_operator();
        let sign = *signs.iter().find(|sign| **sign == next)?;
        self.token.end = self.token.start + sign.len();
        self.bump();
        Some(sign)
    }

    /// Operands joined by the operators of `loosest` and of all tighter levels.
    fn operations(&mut self, loosest: usize) -> Option<Expr> {
        let depth = self.depth;
        let mut left = self.prefixed()?;
        while self.token.kind == Kind::Punctuation {
            let next = self.peek_operator();
            let level = OPERATORS.iter().position(|signs| signs.contains(&next));
            let Some(level) = level.filter(|&level| level >= loosest) else { break };
            if self.peek_second() == "..." {
                break;
            }
            let sign = self.eat_operator(OPERATORS[level])?;
            self.deepen()?;
            left = binary(sign, left, self.operations(level + 1)?);
        }
        self.depth = depth;
        Some(left)
    }

    fn prefixed(&mut self) -> Option<Expr> {
        let offset = self.token.start;
        let kind =
            if let Some(sign) = self.eat_operator(&["!", "-", "+", "~", "*", "&", "++", "--"]) {
                ExprKind::Prefix(sign, self.nested(Self::prefixed)?.into())
            } else if let Some(ty) = self.attempt(Self::cast_head) {
                ExprKind::Cast(ty, self.nested(Self::prefixed)?.into())
            } else if self.eat("new") {
                let ty = self.base_type()?;
                ExprKind::New(ty, if self.eat("(") { self.arguments(")")? } else { Vec::new() })
            } else {
                return self.nested(Self::postfixed);
            };
        Some(Expr { offset, kind })
    }

    /// The `(T)` of `(T)x`. With a name in the brackets, `(a) - b` and `(f)(x)` are no casts.
    fn cast_head(&mut self) -> Option<super::TypeName> {
        self.expect("(")?;
        let ty = self.type_name()?;
        self.expect(")")?;
        let name = &*ty.path.last().name;
        let is_surely_type = ty.is_pointer || name == "void" || name.ends_with("_t");
        let is_operand = matches!(self.token.kind, Kind::Word | Kind::Number | Kind::String);
        (is_surely_type || is_operand).then_some(ty)
    }

    fn postfixed(&mut self) -> Option<Expr> {
        let mut expr = self.primary()?;
        loop {
            let mut offset = expr.offset;
            let kind = if self.eat("(") {
                ExprKind::Call(expr.into(), self.arguments(")")?)
            } else if self.eat("[") {
                let index = self.expression()?;
                self.expect("]")?;
                ExprKind::Index(expr.into(), index.into())
            } else if let Some(sign) = self.eat_operator(&[".", "->"]) {
                offset = self.token.start;
                ExprKind::Member(expr.into(), self.segment(false)?, sign == "->")
            } else if let Some(sign) = self.eat_operator(&["++", "--"]) {
                ExprKind::Postfix(sign, expr.into())
            } else {
                return Some(expr);
            };
            self.deepen()?;
            expr = Expr { offset, kind };
        }
    }

    fn primary(&mut self) -> Option<Expr> {
        let offset = self.token.start;
        let token = self.token;
        let kind = match token.kind {
            Kind::Number => number(self.bump()).unwrap_or(ExprKind::Unknown),
            Kind::Character => match unquote(self.bump()).as_deref().map(str::as_bytes) {
                Some(&[byte]) => ExprKind::Character(byte),
                _ => ExprKind::Unknown,
            },
            Kind::String | Kind::RawString => self.text_literal(),
            _ if self.eat("(") => return self.parenthesized(),
            _ if self.eat("{") => ExprKind::Braces(None, self.arguments("}")?),
            _ if self.eat("[") => ExprKind::Lambda(Arc::new(self.lambda(offset)?)),
            _ if self.eat("sizeof") => match self.eat("...") {
                true => {
                    self.expect("(")?;
                    ExprKind::PackSize(self.list(")", Self::name)?.pop()?)
                }
                false => self.skip_brackets().map(|()| ExprKind::Unknown)?,
            },
            _ if ["static_cast", "const_cast"].iter().any(|word| self.eat(word)) => {
                self.expect("<")?;
                let ty = self.type_name()?;
                self.expect(">")?;
                self.expect("(")?;
                ExprKind::Cast(ty, self.parenthesized()?.into())
            }
            _ => {
                self.eat("typename");
                let path = match self.integer_words() {
                    Some(name) => Path::plain(name.into()),
                    None => self.path(false)?,
                };
                match self.eat("{") {
                    true => ExprKind::Braces(Some(path), self.arguments("}")?),
                    false => ExprKind::Path(path),
                }
            }
        };
        Some(Expr { offset, kind })
    }

    fn text_literal(&mut self) -> ExprKind {
        let mut joined = Some(String::new());
        while matches!(self.token.kind, Kind::String | Kind::RawString) {
            let is_raw = self.token.kind == Kind::RawString;
            let token = self.bump();
            let piece = if is_raw { None } else { unquote(token) };
            joined = joined.zip(piece).map(|(joined, piece)| joined + &piece);
        }
        joined.map_or(ExprKind::Unknown, |text| ExprKind::Text(text.into()))
    }

    /// What follows a `(`, which may be a fold: `(f(pack) || ...)` or `(... || f(pack))`.
    fn parenthesized(&mut self) -> Option<Expr> {
        const FOLDS: [&str; 3] = ["||", "&&", ","];
        let mut fold = if self.eat("...") { Some(self.eat_operator(&FOLDS)?) } else { None };
        let inner = self.expression()?;
        if let Some(sign) = self.eat_operator(&FOLDS) {
            self.expect("...")?;
            fold = Some(sign);
        }
        self.expect(")")?;
        Some(match fold {
            Some(sign) => Expr { offset: inner.offset, kind: ExprKind::Fold(sign, inner.into()) },
            None => inner,
        })
    }

    fn lambda(&mut self, offset: usize) -> Option<Lambda> {
        let copies_all = self.peek() == "=";
        let captures = self.list("]", Self::capture)?.into_iter().flatten().collect();
        let mut function = Function { offset, ..Function::default() };
        self.rest_of_function(&mut function)?;
        function.body.is_some().then_some(Lambda { copies_all, captures, function })
    }

    /// `&`, `=` and `this` name nothing.
    fn capture(&mut self) -> Option<Option<(Name, bool, Expr)>> {
        let is_reference = self.eat("&");
        if self.eat("=") || self.eat("this") || is_reference && self.token.kind != Kind::Word {
            return Some(None);
        }
        let offset = self.token.start;
        let name = self.name()?;
        let value = match self.eat("=") {
            true => self.assignment()?,
            false => Expr { offset, kind: ExprKind::Path(Path::plain(name.clone())) },
        };
        Some(Some((name, is_reference, value)))
    }
}

fn binary(sign: &'static str, left: Expr, right: Expr) -> Expr {
    Expr { offset: left.offset, kind: ExprKind::Binary(sign, left.into(), right.into()) }
}

fn number(token: &str) -> Option<ExprKind> {
    let token = token.replace('\'', "").to_ascii_lowercase();
    let digits = token.trim_end_matches(['u', 'l']);
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x', ..] => (&digits[2..], 16),
        [b'0', b'b', ..] => (&digits[2..], 2),
        _ if digits.contains(['.', 'e']) => {
            return digits.trim_end_matches('f').parse().ok().map(ExprKind::Float);
        }
        [b'0', ..] => (digits, 8),
        _ => (digits, 10),
    };
    u64::from_str_radix(digits, radix).ok().map(|value| ExprKind::Int(value.into()))
}
