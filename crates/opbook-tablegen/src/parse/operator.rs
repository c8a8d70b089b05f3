//! Bang operators: their syntax, and the types that they take and give.

use opbook_source::Span;

use super::Parser;
use super::value::Mode;
use crate::Value;
use crate::bang::Bang;
use crate::lex::Kind;
use crate::program::{Expr, Needs, Node, Op, Typed};
use crate::report::Outcome;
use crate::types::{Ancestry, Type};

/// What an operand must be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Want {
    Anything,
    Int,
    String,
    List,
    Dag,
    Record,
    /// A dag argument's index or name; also what can be ordered.
    IntOrString,
    IntOrList,
    Comparable,
    Sized,
}

impl Want {
    fn accepts(self, ty: Type<'_>) -> bool {
        let (int, string, list) =
            (ty.fits(Type::Int), ty.fits(Type::String), ty.element().is_some());
        match self {
            Want::Anything => true,
            Want::Int => int,
            Want::String => string,
            Want::List => list,
            Want::Dag => ty.fits(Type::Dag),
            Want::Record => ty.ancestry().is_some() || matches!(ty, Type::Any),
            Want::IntOrString => int || string,
            Want::IntOrList => int || list,
            Want::Comparable => int || string || ty.ancestry().is_some(),
            Want::Sized => string || list || ty.fits(Type::Dag),
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Want::Anything => "a value",
            Want::Int => "a number",
            Want::String => "a string",
            Want::List => "a list",
            Want::Dag => "a dag",
            Want::Record => "a record",
            Want::IntOrString => "a number or a string",
            Want::IntOrList => "a number or a list",
            Want::Comparable => "a number, a string or a record",
            Want::Sized => "a string, a list or a dag",
        }
    }
}

/// The operands, how many of them must be given, and whether the last may repeat.
fn signature(bang: Bang) -> (&'static [Want], usize, bool) {
    use Bang::*;
    use Want::{Anything, Comparable, Int, IntOrList, IntOrString, List, Record, Sized, String};
    let exactly = |wants: &'static [Want]| (wants, wants.len(), false);
    match bang {
        Add | Mul | And | Or | Xor => (&[Int], 2, true),
        StrConcat => (&[String], 2, true),
        ListConcat => (&[List], 2, true),
        Con => (&[Want::Dag], 2, true),
        Substr => (&[String, Int, Int], 2, false),
        Find => (&[String, String, Int], 2, false),
        Range => (&[IntOrList, Int, Int], 1, false),
        Instances => (&[String], 0, false),
        Sub | Div | Shl | Sra | Srl => exactly(&[Int, Int]),
        Not | LogTwo => exactly(&[Int]),
        Eq | Ne => exactly(&[Comparable, Comparable]),
        Lt | Le | Gt | Ge => exactly(&[IntOrString, IntOrString]),
        If => exactly(&[Int, Anything, Anything]),
        Subst => exactly(&[Anything, Anything, Anything]),
        ToLower | ToUpper | Exists => exactly(&[String]),
        Match => exactly(&[String, String]),
        Interleave => exactly(&[List, String]),
        Size | Empty => exactly(&[Sized]),
        Head | Tail | ListFlatten => exactly(&[List]),
        ListSplat => exactly(&[Anything, Int]),
        ListRemove => exactly(&[List, List]),
        Dag => exactly(&[Anything, List, List]),
        GetDagOp | GetDagOpName => exactly(&[Want::Dag]),
        GetDagArg => exactly(&[Want::Dag, IntOrString]),
        GetDagName => exactly(&[Want::Dag, Int]),
        SetDagOp => exactly(&[Want::Dag, Record]),
        SetDagOpName => exactly(&[Want::Dag, String]),
        SetDagArg => exactly(&[Want::Dag, IntOrString, Anything]),
        SetDagName => exactly(&[Want::Dag, IntOrString, String]),
        Cast | Isa | Initialized | Repr | Cond | Switch | Foreach | Filter | Foldl | Sort => {
            exactly(&[Anything])
        }
    }
}

impl<'a, 'p, 's: 'a + 'p> Parser<'a, 'p, 's> {
    pub(super) fn operator(&mut self, hint: Type<'a>) -> Outcome<Typed<'a>> {
        use Bang::*;
        let (bang, start) = (self.stream.bang(), self.stream.span());
        self.stream.advance();
        let stated = match bang {
            GetDagOp if !self.at(Kind::Less) => {
                Some(Type::Record(self.arena.alloc(Ancestry::default())))
            }
            Cast | Isa | Exists | Instances | GetDagArg | GetDagOp => Some(self.type_argument()?),
            _ => None,
        };
        self.expect(Kind::LParen, "`(`")?;
        match bang {
            Cond => return self.cond(start, hint),
            Switch => return self.switch(start, hint),
            Foreach | Filter | Foldl | Sort => return self.iteration(bang, start),
            _ => {}
        }
        let operands = self.operands(
            bang,
            start,
            if matches!(bang, If | ListConcat) { hint } else { Type::Any },
        )?;
        let span = self.since(start);
        if let Some(stated) = stated {
            return self.typed_operator(bang, stated, &operands, span);
        }
        let ty = self.result_type(bang, &operands)?;
        match (bang, operands[0].expr) {
            (ListFlatten, _) if !matches!(operands[0].ty, Type::List(Type::List(_))) => {
                Ok(operands[0])
            }
            (If, Expr::Const(condition)) if let Some(truth) = condition.as_int() => {
                let chosen = operands[if truth != 0 { 1 } else { 2 }];
                Ok(Typed {
                    span,
                    ty: if let Type::Any | Type::List(Type::Any) = chosen.ty {
                        ty
                    } else {
                        chosen.ty
                    },
                    ..chosen
                })
            }
            _ => self.combine(Op::Bang(bang), &operands, ty, span),
        }
    }

    /// Reads the operands and the `)`, and checks each on its own.
    fn operands(&mut self, bang: Bang, start: Span, hint: Type<'a>) -> Outcome<Vec<Typed<'a>>> {
        let (wants, least, repeats) = signature(bang);
        let mut operands = Vec::with_capacity(4);
        let mut more = !self.at(Kind::RParen);
        while more {
            let value = self.value_in(Mode::Value, hint)?;
            let want = wants.get(operands.len()).or(wants.last().filter(|_| repeats));
            self.want(bang, want.copied().unwrap_or(Want::Anything), &value)?;
            operands.push(value);
            more = self.eat(Kind::Comma);
        }
        self.expect(Kind::RParen, "`,` or `)`")?;
        if operands.len() < least || (operands.len() > wants.len() && !repeats) {
            let count = match wants.len() {
                _ if repeats => format!("{least} or more"),
                most if most > least => format!("{least} to {most}"),
                _ => least.to_string(),
            };
            let message =
                format!("`!{}` takes {count} operands, but has {}", bang.name(), operands.len());
            return Err(self.report.error(self.since(start), message));
        }
        Ok(operands)
    }

    fn want(&self, bang: Bang, want: Want, value: &Typed<'a>) -> Outcome {
        if want.accepts(value.ty) {
            return Ok(());
        }
        let message = format!(
            "`!{}` needs {} here, but this is `{}`",
            bang.name(),
            want.describe(),
            value.ty
        );
        Err(self.report.error(value.span, message))
    }

    /// Also checks the operands against each other.
    fn result_type(&self, bang: Bang, operands: &[Typed<'a>]) -> Outcome<Type<'a>> {
        use Bang::*;
        let first = operands[0];
        let element = first.ty.element().unwrap_or(Type::Any);
        let common = |values: &[Typed<'a>]| {
            values.iter().try_fold(Type::Any, |ty, value| self.unify(ty, value))
        };
        Ok(match bang {
            Eq | Ne | Lt | Le | Gt | Ge
                if operands.iter().all(|operand| operand.ty.fits(Type::Int)) =>
            {
                Type::Bit
            }
            Eq | Ne | Lt | Le | Gt | Ge => common(operands).map(|_| Type::Bit)?,
            Match => Type::Bit,
            If => common(&operands[1..])?,
            ListConcat | ListRemove => common(operands)?,
            Subst => operands[2].ty,
            Head => element,
            Tail => first.ty,
            ListFlatten => element,
            ListSplat => Type::List(self.arena.alloc(first.ty)),
            Range if operands.len() > 1 => {
                self.want(bang, Want::Int, &first).map(|()| Type::List(&Type::Int))?
            }
            Range => Type::List(&Type::Int),
            Interleave if !Want::IntOrString.accepts(element) => {
                return Err(self.report.error(
                    first.span,
                    format!("`!interleave` joins strings or numbers, not `{element}`"),
                ));
            }
            Interleave | StrConcat | Substr | ToLower | ToUpper | Repr | GetDagName
            | GetDagOpName => Type::String,
            Dag => self
                .require(&operands[2], Type::List(&Type::String), "the names")
                .map(|()| Type::Dag)?,
            Con | SetDagOp | SetDagOpName | SetDagArg | SetDagName => Type::Dag,
            _ => Type::Int,
        })
    }

    fn typed_operator(
        &mut self,
        bang: Bang,
        stated: Type<'a>,
        operands: &[Typed<'a>],
        span: Span,
    ) -> Outcome<Typed<'a>> {
        let ty = match bang {
            Bang::Exists | Bang::Instances | Bang::GetDagOp if stated.ancestry().is_none() => {
                return Err(self
                    .report
                    .error(span, format!("`!{}` takes a class, not `{stated}`", bang.name())));
            }
            Bang::Isa => {
                // Only for a record that may be of a subclass does the value matter.
                let own = operands[0].ty;
                let surely = own.fits(stated);
                if !matches!(own, Type::Any)
                    && (surely || own.ancestry().is_none() || stated.ancestry().is_none())
                {
                    return Ok(Typed::constant(Value::Int(surely.into()), span));
                }
                Type::Int
            }
            Bang::Exists => Type::Bit,
            Bang::Instances => Type::List(self.arena.alloc(stated)),
            _ => stated,
        };
        self.combine(Op::Typed(bang, self.arena.alloc(stated)), operands, ty, span)
    }

    fn cond(&mut self, start: Span, hint: Type<'a>) -> Outcome<Typed<'a>> {
        if self.at(Kind::RParen) {
            return Err(self.expected("a condition"));
        }
        let (mut operands, mut ty) = (self.begin(), Type::Any);
        self.items(Kind::RParen, "`,` or `)`", |this| {
            let condition = this.value_of(Type::Int, "a condition")?;
            this.expect(Kind::Colon, "`:`")?;
            let value = this.value_in(Mode::Value, hint)?;
            ty = this.unify(ty, &value)?;
            this.push(&mut operands, &condition);
            this.push(&mut operands, &value);
            Ok(())
        })?;
        self.finish(Op::Bang(Bang::Cond), operands, ty, self.since(start))
    }

    /// `!switch(key, case: value, ..., default)`, as the `!cond` that it stands for.
    fn switch(&mut self, start: Span, hint: Type<'a>) -> Outcome<Typed<'a>> {
        let key = self.value()?;
        self.want(Bang::Switch, Want::Comparable, &key)?;
        let mut operands = Vec::new();
        let default = loop {
            self.expect(Kind::Comma, "`,` and a case, or the default value")?;
            let case = self.value_in(Mode::Value, hint)?;
            if !self.eat(Kind::Colon) {
                break case;
            }
            self.want(Bang::Switch, Want::Comparable, &case)?;
            let bit = self.result_type(Bang::Eq, &[key, case])?;
            operands.push(self.combine(Op::Bang(Bang::Eq), &[key, case], bit, case.span)?);
            operands.push(self.value_in(Mode::Value, hint)?);
        };
        self.expect(Kind::RParen, "`:` or `)`")?;
        if operands.is_empty() {
            return Err(self.report.error(self.since(start), "`!switch` needs at least one case"));
        }
        operands.extend([Typed::constant(Value::Int(1), default.span), default]);
        let mut values = operands.iter().skip(1).step_by(2);
        let ty = values.try_fold(Type::Any, |ty, value| self.unify(ty, value))?;
        self.combine(Op::Bang(Bang::Cond), &operands, ty, self.since(start))
    }

    /// `!foreach(x, list, body)`, likewise `!filter` and `!sort`, or `!foldl(start, list, total, x, body)`.
    fn iteration(&mut self, bang: Bang, start: Span) -> Outcome<Typed<'a>> {
        let variable = |this: &mut Self| {
            this.name("a variable's name")
                .and_then(|name| this.expect(Kind::Comma, "`,`").map(|()| name))
        };
        let operand = |this: &mut Self| {
            this.value().and_then(|value| this.expect(Kind::Comma, "`,`").map(|()| value))
        };
        let (mut operands, mut variables) = (self.begin(), Vec::with_capacity(2));
        let (item, sequence) = if bang == Bang::Foldl {
            let (initial, sequence) = (operand(self)?, operand(self)?);
            self.push(&mut operands, &initial);
            variables.push((variable(self)?, initial.ty));
            (variable(self)?, sequence)
        } else {
            (variable(self)?, operand(self)?)
        };
        let over_dag = bang == Bang::Foreach && matches!(sequence.ty, Type::Dag);
        self.want(bang, if over_dag { Want::Dag } else { Want::List }, &sequence)?;
        self.push(&mut operands, &sequence);
        variables.push((item, sequence.ty.element().unwrap_or(Type::Any)));

        let level = self.bound;
        let (mut body, uses_of_total) = self.scoped(|this| {
            let total = this.locals.len();
            for &(name, ty) in &variables {
                let needs = Needs { bound: this.bound, ..Needs::NOTHING };
                this.push_local(
                    name,
                    Typed { expr: Expr::Bound(this.bound.into()), ty, span: name.span, needs },
                );
                this.bound = this.bound.saturating_add(1);
            }
            this.value().map(|body| (body, this.locals[total].uses))
        })?;
        self.bound = level;
        self.expect(Kind::RParen, "`)`")?;
        if body.needs.bound >= level {
            body.needs.bound = Needs::NOTHING.bound;
        }
        self.push(&mut operands, &body);
        let ty = match bang {
            Bang::Foreach if over_dag => Type::Dag,
            Bang::Foreach => Type::List(self.arena.alloc(body.ty)),
            Bang::Sort => self.want(bang, Want::IntOrString, &body).map(|()| sequence.ty)?,
            Bang::Filter => self.want(bang, Want::Int, &body).map(|()| sequence.ty)?,
            _ if variables[0].1.is_numeric() => {
                self.require(&body, variables[0].1, "like its start value, the body of `!foldl`")?;
                variables[0].1
            }
            _ => self.unify(variables[0].1, &body)?,
        };
        let op = match body.expr {
            Expr::Node(Node {
                op: Op::Bang(Bang::StrConcat | Bang::ListConcat),
                args: [Expr::Bound(1), ..],
                ..
            }) if bang == Bang::Foldl && uses_of_total == 1 => Op::Gather,
            _ => Op::Bang(bang),
        };
        self.finish(op, operands, ty, self.since(start))
    }
}
