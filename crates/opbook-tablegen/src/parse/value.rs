//! Values: the forms that one begins with, pasting, and folding constants.

use opbook_source::Span;

use super::{Name, Parser};
use crate::Value;
use crate::bang::Bang;
use crate::lex::Kind;
use crate::program::{Expr, Needs, Node, Op, Typed};
use crate::report::Outcome;
use crate::string::Origin;
use crate::types::Type;

/// How to read an identifier that is no variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// As a record or a global variable.
    Value,
    /// As its own spelling: in a record's name, and right of `#`.
    Name,
}

/// The operands of one construct, on [`Parser::operands`].
pub(super) struct Operands {
    first: usize,
    pub(super) needs: Needs,
}

impl<'a, 'p, 's: 'a + 'p> Parser<'a, 'p, 's> {
    #[inline]
    pub(super) fn value(&mut self) -> Outcome<Typed<'a>> {
        self.value_in(Mode::Value, Type::Any)
    }

    /// A value that must fit `wanted`; `role` says what it is for.
    pub(super) fn value_of(&mut self, wanted: Type<'a>, role: &str) -> Outcome<Typed<'a>> {
        let value = self.value_in(Mode::Value, wanted)?;
        self.require(&value, wanted, role)?;
        Ok(value)
    }

    #[inline]
    pub(super) fn require(
        &self,
        value: &Typed<'a>,
        wanted: Type<'a>,
        role: impl std::fmt::Display,
    ) -> Outcome {
        if value.ty.fits(wanted) {
            return Ok(());
        }
        Err(self
            .report
            .error(value.span, format!("{role} must be `{wanted}`, but this is `{}`", value.ty)))
    }

    /// `hint` is the type that the caller will ask for. It only saves work.
    #[inline]
    pub(super) fn value_in(&mut self, mode: Mode, hint: Type<'a>) -> Outcome<Typed<'a>> {
        let first = self.operand(mode, hint)?;
        if self.at(Kind::Paste) { self.paste(first, hint) } else { Ok(first) }
    }

    /// A value without `#`.
    fn operand(&mut self, mode: Mode, hint: Type<'a>) -> Outcome<Typed<'a>> {
        let span = self.stream.span();
        let mut value = match self.stream.kind() {
            Kind::Ident => {
                let name = self.name("a value")?;
                if self.at(Kind::Less) {
                    self.nested(|this| this.instantiation(name))?
                } else {
                    match self.local(name) {
                        Some(local) => local,
                        None if mode == Mode::Name => self.spelling(name),
                        None => self.global(name)?,
                    }
                }
            }
            Kind::String | Kind::Code => self.string()?,
            Kind::Int => Typed::constant(Value::Int(self.integer()?), span),
            Kind::Binary => self.binary()?,
            kind @ (Kind::True | Kind::False | Kind::Question) => {
                self.stream.advance();
                Typed::constant(
                    if kind == Kind::Question {
                        Value::Unset
                    } else {
                        Value::Int((kind == Kind::True).into())
                    },
                    span,
                )
            }
            Kind::LBracket => self.nested(|this| this.list(hint))?,
            Kind::LBrace => self.nested(Self::bits)?,
            Kind::LParen => self.nested(Self::dag)?,
            Kind::Bang => self.nested(|this| this.operator(hint))?,
            _ => return Err(self.expected("a value")),
        };
        loop {
            value = match self.stream.kind() {
                Kind::Dot => self.access(value)?,
                Kind::LBracket => self.nested(|this| this.slice(value))?,
                Kind::LBrace if mode == Mode::Value => self.nested(|this| this.select(value))?,
                _ => return Ok(value),
            };
        }
    }

    fn spelling(&self, name: Name<'a>) -> Typed<'a> {
        let origin = Origin::Source { span: name.span, quoted: true };
        Typed::constant(Value::Str(self.eval.heap.string(name.text, origin, false)), name.span)
    }

    fn paste(&mut self, first: Typed<'a>, hint: Type<'a>) -> Outcome<Typed<'a>> {
        let is_list = matches!(first.ty, Type::List(_));
        let (mut operands, mut part) = (self.begin(), first);
        let mut ty = if is_list { first.ty } else { Type::String };
        loop {
            if is_list {
                ty = self.unify(ty, &part)?;
            } else if !matches!(part.ty, Type::String) {
                if let Expr::Const(Value::Unset) = part.expr {
                    return Err(self.report.error(part.span, "`?` cannot be pasted"));
                }
                part = self.unary(
                    Op::Typed(Bang::Cast, self.arena.alloc(Type::String)),
                    part,
                    Type::String,
                    part.span,
                )?;
            }
            self.push(&mut operands, &part);
            // A `#` may trail.
            if !self.eat(Kind::Paste)
                || matches!(self.stream.kind(), Kind::Colon | Kind::Semicolon | Kind::LBrace)
            {
                break;
            }
            part = self.operand(if is_list { Mode::Value } else { Mode::Name }, hint)?;
        }
        let bang = if is_list { Bang::ListConcat } else { Bang::StrConcat };
        self.finish(Op::Bang(bang), operands, ty, self.since(first.span))
    }

    /// The type that both `so_far` and `next` fit.
    #[inline]
    pub(super) fn unify(&self, so_far: Type<'a>, next: &Typed<'a>) -> Outcome<Type<'a>> {
        so_far.unify(next.ty, self.arena).ok_or_else(|| {
            self.report.error(
                next.span,
                format!("this is `{}`, which does not go with `{so_far}` before it", next.ty),
            )
        })
    }

    #[inline]
    pub(super) fn begin(&self) -> Operands {
        Operands { first: self.operands.len(), needs: Needs::NOTHING }
    }

    #[inline]
    pub(super) fn push(&mut self, operands: &mut Operands, value: &Typed<'a>) {
        operands.needs = operands.needs.and(value.needs);
        self.operands.push(value.expr);
    }

    #[inline]
    pub(super) fn take(&mut self, operands: &Operands) -> &'a [Expr<'a>] {
        let taken = self.arena.alloc_slice_copy(&self.operands[operands.first..]);
        self.operands.truncate(operands.first);
        taken
    }

    #[inline]
    pub(super) fn finish(
        &mut self,
        op: Op<'a>,
        operands: Operands,
        ty: Type<'a>,
        span: Span,
    ) -> Outcome<Typed<'a>> {
        let node = Node { op, args: self.take(&operands), span };
        self.fold(node, ty, operands.needs)
    }

    pub(super) fn unary(
        &mut self,
        op: Op<'a>,
        operand: Typed<'a>,
        ty: Type<'a>,
        span: Span,
    ) -> Outcome<Typed<'a>> {
        self.combine(op, &[operand], ty, span)
    }

    pub(super) fn combine(
        &mut self,
        op: Op<'a>,
        values: &[Typed<'a>],
        ty: Type<'a>,
        span: Span,
    ) -> Outcome<Typed<'a>> {
        let mut operands = self.begin();
        for value in values {
            self.push(&mut operands, value);
        }
        self.finish(op, operands, ty, span)
    }

    /// The node's value if it can be had now, so that no record computes it again; else the node.
    #[inline]
    pub(super) fn fold(
        &mut self,
        node: Node<'a>,
        ty: Type<'a>,
        mut needs: Needs,
    ) -> Outcome<Typed<'a>> {
        if needs == Needs::NOTHING {
            match self.eval.fold(&node, self.record.is_some())? {
                // A record has the fields of its own classes, which may be more than `ty` promises.
                Some(record @ Value::Record(_)) => return Ok(Typed::constant(record, node.span)),
                Some(value) => {
                    // So has a list in a field, which may be declared with a parent class.
                    let own = if let Op::Access { .. } = node.op {
                        Type::of_records(value, self.arena)
                    } else {
                        None
                    };
                    return Ok(Typed {
                        expr: Expr::Const(value),
                        ty: own.unwrap_or(ty),
                        span: node.span,
                        needs,
                    });
                }
                None => needs = Needs::CONTEXT,
            }
        }
        Ok(Typed { expr: Expr::Node(self.arena.alloc(node)), ty, span: node.span, needs })
    }
}
