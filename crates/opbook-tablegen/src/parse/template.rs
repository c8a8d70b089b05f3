//! Template parameters, and the arguments given for them.

use super::value::Mode;
use super::{Name, Parser};
use crate::Value;
use crate::lex::Kind;
use crate::program::{Arguments, Expr, Needs, Node, Op, Parent, Typed};
use crate::report::{Outcome, error};
use crate::shape::Parameter;
use crate::types::Type;

impl<'a, 'p, 's: 'a + 'p> Parser<'a, 'p, 's> {
    /// Reads `<type name = default, ...>` if it is there. `allocate` gives each a variable.
    pub(super) fn parameters(
        &mut self,
        allocate: fn(&mut Self, Expr<'a>) -> Expr<'a>,
    ) -> Outcome<&'a [Parameter<'a>]> {
        let mut parameters = Vec::new();
        let mut more = self.eat(Kind::Less);
        while more {
            self.eat(Kind::Field);
            let ty = self.ty()?;
            let name = self.name("the argument's name")?;
            let (mut default, mut needs) = (None, Needs::CONTEXT);
            if self.eat(Kind::Equal) {
                let value = self.value_of(ty, "the default")?;
                needs = needs.and(value.needs);
                default =
                    Some(self.argument_for(ty, &value)?).filter(|default| !is_incomplete(default));
            }
            let expr = allocate(self, default.unwrap_or(Expr::Const(Value::Unset)));
            self.define(name, Typed { expr, ty, span: name.span, needs })?;
            parameters.push(Parameter {
                sym: name.sym,
                name: name.text,
                span: name.span,
                ty,
                default,
            });
            more = self.eat(Kind::Comma);
            if !more {
                self.expect(Kind::Greater, "`,` or `>`")?;
            }
        }
        Ok(self.arena.alloc_slice_copy(&parameters))
    }

    /// `Class<...>` as a value.
    pub(super) fn instantiation(&mut self, name: Name<'a>) -> Outcome<Typed<'a>> {
        let class = self.class(name)?;
        let (arguments, mut needs) = self.arguments(name, class.parameters.get())?;
        needs.context |= class.shape.get().is_none();
        let node = Node {
            op: Op::Instantiate(class, arguments.named),
            args: arguments.values,
            span: name.span,
        };
        let value = self.fold(node, Type::Class(class), needs)?;
        Ok(Typed { span: self.since(name.span), ..value })
    }

    /// `Class<...>` as a parent.
    pub(super) fn parent(&mut self, name: Name<'a>) -> Outcome<Parent<'a>> {
        let class = self.class(name)?;
        Ok(Parent {
            class,
            arguments: self.arguments(name, class.parameters.get())?.0,
            span: name.span,
        })
    }

    /// Reads `<value, name = value, ...>` if it is there, and checks it against `parameters`.
    pub(super) fn arguments(
        &mut self,
        owner: Name<'a>,
        parameters: &[Parameter<'a>],
    ) -> Outcome<(Arguments<'a>, Needs)> {
        let (mut operands, mut positional, mut named) = (self.begin(), 0, Vec::new());
        let mut more = self.eat(Kind::Less) && !self.eat(Kind::Greater);
        while more {
            let index = if self.at(Kind::Ident) && self.stream.next_kind() == Kind::Equal {
                let index = self.named_parameter(owner, parameters, positional, &named)?;
                named.push(index as u32);
                index
            } else if !named.is_empty() {
                return Err(self.expected("`name = value`, since a named argument came before"));
            } else if positional == parameters.len() {
                let message =
                    format!("`{}` takes only {positional} template arguments", owner.text);
                return Err(self.report.error(self.stream.span(), message));
            } else {
                positional += 1;
                positional - 1
            };
            let Parameter { name, ty, .. } = parameters[index];
            let mut value = self.value_in(Mode::Value, ty)?;
            self.require(&value, ty, format_args!("the argument `{name}` of `{}`", owner.text))?;
            value.expr = self.argument_for(ty, &value)?;
            self.push(&mut operands, &value);
            more = self.eat(Kind::Comma);
            if !more {
                self.expect(Kind::Greater, "`,` or `>`")?;
            }
        }
        let mut rest = parameters.iter().zip(0..).skip(positional);
        if let Some((missing, _)) =
            rest.find(|(parameter, index)| parameter.default.is_none() && !named.contains(index))
        {
            let message = format!(
                "`{}` needs a value for its template argument `{}`",
                owner.text, missing.name
            );
            return Err(self
                .report
                .add(error(owner.span, message).with_related(missing.span, "it has no default")));
        }
        Ok((
            Arguments { values: self.take(&operands), named: self.arena.alloc_slice_copy(&named) },
            operands.needs,
        ))
    }

    /// Reads `name =`, and gives the parameter's index.
    fn named_parameter(
        &mut self,
        owner: Name<'a>,
        parameters: &[Parameter<'a>],
        positional: usize,
        named: &[u32],
    ) -> Outcome<usize> {
        let name = self.name("an argument's name")?;
        self.stream.advance();
        match parameters.iter().position(|parameter| parameter.sym == name.sym) {
            Some(index) if index >= positional && !named.contains(&(index as u32)) => Ok(index),
            Some(_) => Err(self
                .report
                .error(name.span, format!("the argument `{}` is given twice", name.text))),
            None => {
                let known = parameters.iter().map(|parameter| parameter.name);
                Err(self.unknown(&format!("argument of `{}` called", owner.text), name, known))
            }
        }
    }

    #[inline]
    fn argument_for(&mut self, ty: Type<'a>, value: &Typed<'a>) -> Outcome<Expr<'a>> {
        match (value.expr, value.ty, ty) {
            (Expr::Var(_) | Expr::Outer(_), Type::Int, Type::Int)
            | (Expr::Var(_) | Expr::Outer(_), Type::Bit, Type::Bit) => Ok(value.expr),
            _ => self.eval.heap.converted(value.expr, ty, value.span),
        }
    }
}

/// LLVM takes a default with `?` in it for no default at all.
fn is_incomplete(default: &Expr<'_>) -> bool {
    match default {
        Expr::Const(Value::Unset) => true,
        Expr::Const(Value::Bits(list) | Value::List(list)) => list.items.contains(&Value::Unset),
        _ => false,
    }
}
