//! The evaluator's main loop, and the operators that do not evaluate all their operands.

use opbook_source::{Span, with_stack};

use super::{Env, Evaluator};
use crate::bang::Bang;
use crate::print::Commas;
use crate::program::{Arguments, End, Expr, Node, Op};
use crate::report::Outcome;
use crate::{DagArg, Value};

impl<'a> Evaluator<'a> {
    #[inline]
    pub(super) fn eval(&mut self, expr: &Expr<'a>, env: Env<'a, '_>) -> Outcome<Value<'a>> {
        match *expr {
            Expr::Const(value) => Ok(value),
            Expr::Node(node) => self.node(node, env),
            Expr::Var(index) => self.variable(env.instance(), (env.frame + index) as usize),
            Expr::Field { sym, hint } => self.own_field(env.instance(), sym, hint),
            Expr::Outer(index) => self.outer_variable((env.scope + index) as usize, env),
            Expr::Bound(index) => Ok(self.bound[self.bound.len() - 1 - index as usize]),
            Expr::This => Ok(Value::Record(env.instance().record)),
            Expr::ThisName => Ok(self.heap.name_of(env.instance().record)),
        }
    }

    pub(super) fn node(&mut self, node: &Node<'a>, env: Env<'a, '_>) -> Outcome<Value<'a>> {
        self.heap.spend(1, node.span)?;
        let first = self.operands.len();
        let value = self.deeper(|this| this.apply(node, first, env));
        self.operands.truncate(first);
        value
    }

    /// Runs one level of recursion. Asking for stack costs, so only some levels do.
    #[inline]
    pub(super) fn deeper<R>(&mut self, level: impl FnOnce(&mut Self) -> R) -> R {
        self.depth += 1;
        let result =
            if self.depth.is_multiple_of(16) { with_stack(|| level(self)) } else { level(self) };
        self.depth -= 1;
        result
    }

    /// `self.operands[first..]` is this node's to use.
    fn apply(&mut self, node: &Node<'a>, first: usize, env: Env<'a, '_>) -> Outcome<Value<'a>> {
        let Node { op, args, span } = *node;
        match op {
            Op::Bang(Bang::If) => return self.choose(args, span, env),
            Op::Bang(Bang::Cond) => return self.first_true(args, span, env),
            Op::Bang(bang @ (Bang::Foreach | Bang::Filter | Bang::Foldl)) => {
                return self.iterate(bang, node, env);
            }
            Op::Gather => return self.gather(node, first, env),
            Op::Bang(Bang::Sort) => return self.sort(&args[0], &args[1], span, env),
            Op::Bang(bang @ (Bang::And | Bang::Or)) => {
                let decisive = if bang == Bang::And { 0 } else { -1 };
                for arg in args {
                    let value = self.eval(arg, env)?;
                    if value.as_int() == Some(decisive) {
                        return Ok(Value::Int(decisive));
                    }
                    self.operands.push(value);
                }
            }
            Op::InFrame(offset) => {
                return self.eval(&args[0], Env { frame: env.frame + offset, ..env });
            }
            Op::InScope(scope) => return self.eval(&args[0], Env { scope, ..env }),
            Op::Select(bits) => return self.select(&args[0], bits, span, env),
            _ => {
                for arg in args {
                    let value = self.eval(arg, env)?;
                    self.operands.push(value);
                }
            }
        }
        let operands = &self.operands[first..];
        match op {
            Op::List => self.heap.list(operands, span),
            Op::Dag(names) => {
                let arg = |(&value, &name)| DagArg { value, name };
                self.heap.dag(
                    arg((&operands[0], &names[0])),
                    operands.iter().zip(names).skip(1).map(arg),
                    span,
                )
            }
            Op::Instantiate(class, named) => {
                self.instantiate(class, Arguments { values: args, named }, first, span, env)
            }
            Op::Access { sym, hint, name } => match operands[0] {
                Value::Record(record) => self.field_of(record, sym, hint, span, env),
                other => self.heap.stuck(format_args!("{other}.{name}"), &[other], span),
            },
            Op::Extend(..) if operands[0].is_unset() => Ok(operands[1]),
            Op::Extend(end, join) => {
                if let End::Front = end {
                    self.operands.swap(first, first + 1);
                }
                self.operator(Op::Bang(join), first, span, env)
            }
            Op::Convert(ty) => self.heap.convert(operands[0], *ty, span),
            Op::Typed(bang, ty) => self.typed_operator(bang, ty, first, span, env),
            _ => self.operator(op, first, span, env),
        }
    }

    fn choose(&mut self, args: &[Expr<'a>], span: Span, env: Env<'a, '_>) -> Outcome<Value<'a>> {
        let condition = self.eval(&args[0], env)?;
        match condition.as_int() {
            Some(truth) => self.eval(&args[if truth != 0 { 1 } else { 2 }], env),
            None => {
                let operands = [condition, self.eval(&args[1], env)?, self.eval(&args[2], env)?];
                self.heap.stuck(format_args!("!if({})", Commas(operands.iter())), &operands, span)
            }
        }
    }

    fn first_true(
        &mut self,
        args: &[Expr<'a>],
        span: Span,
        env: Env<'a, '_>,
    ) -> Outcome<Value<'a>> {
        for [condition, value] in args.as_chunks().0 {
            let condition = self.eval(condition, env)?;
            match condition.as_int() {
                Some(0) => {}
                Some(_) => return self.eval(value, env),
                None => {
                    return self.heap.stuck(
                        format_args!("!cond({condition}: ...)"),
                        &[condition],
                        span,
                    );
                }
            }
        }
        Err(self.fail(span, env, "no condition of this `!cond` is true"))
    }

    /// The operands are the start value of a `!foldl`, the sequence, and the body.
    fn iterate(&mut self, bang: Bang, node: &Node<'a>, env: Env<'a, '_>) -> Outcome<Value<'a>> {
        let (Node { args: [start @ .., sequence, body], span, .. }, first) =
            (*node, self.operands.len())
        else {
            unreachable!("the parser gives these operators their operands");
        };
        let mut total = start.first().map(|start| self.eval(start, env)).transpose()?;
        let sequence = self.eval(sequence, env)?;
        let items = match sequence {
            Value::List(list) => list.items,
            Value::Dag(_) => return self.map_dag(sequence, body, span, env),
            _ => {
                return self.heap.stuck(
                    format_args!("!{}({sequence}, ...)", bang.name()),
                    &[sequence],
                    span,
                );
            }
        };
        self.heap.spend(items.len(), span)?;
        for &item in items {
            match total {
                Some(so_far) => total = Some(self.with_bound(&[so_far, item], body, env)?),
                None => {
                    let value = self.with_bound(&[item], body, env)?;
                    match (bang, value.as_int()) {
                        (Bang::Foreach, _) => self.operands.push(value),
                        (_, Some(0)) => {}
                        (_, Some(_)) => self.operands.push(item),
                        (_, None) => {
                            return self.heap.stuck(
                                format_args!("!filter({sequence}, {value})"),
                                &[value],
                                span,
                            );
                        }
                    }
                }
            }
        }
        total.map_or_else(|| self.heap.list(&self.operands[first..], span), Ok)
    }

    /// `!foldl(start, list, total, x, total # ...)`, without making each total on the way.
    fn gather(&mut self, node: &Node<'a>, first: usize, env: Env<'a, '_>) -> Outcome<Value<'a>> {
        let Node { args: [start, sequence, Expr::Node(body)], span, .. } = *node else {
            unreachable!("the parser has looked at the body");
        };
        let (start, sequence) = (self.eval(start, env)?, self.eval(sequence, env)?);
        let items = sequence.as_list().unwrap_or_default();
        self.heap.spend(items.len(), span)?;
        self.operands.push(start);
        for &item in items {
            for part in &body.args[1..] {
                let part = self.with_bound(&[Value::Unset, item], part, env)?;
                self.operands.push(part);
            }
        }
        let is_whole = |part: &Value<'_>| matches!(part, Value::Str(_) | Value::List(_));
        if !items.is_empty() && self.operands[first..].iter().all(is_whole) {
            return self.operator(body.op, first, body.span, env);
        }
        if items.is_empty() && sequence.as_list().is_some() {
            return Ok(start);
        }
        // Something is unset, and the steps show in what is left unresolved.
        self.iterate(Bang::Foldl, node, env)
    }

    /// Elements with equal keys keep their order.
    fn sort(
        &mut self,
        list: &Expr<'a>,
        key: &Expr<'a>,
        span: Span,
        env: Env<'a, '_>,
    ) -> Outcome<Value<'a>> {
        let list = self.eval(list, env)?;
        let Some(items) = list.as_list() else {
            return self.heap.stuck(format_args!("!sort({list}, ...)"), &[list], span);
        };
        self.heap.spend(items.len(), span)?;
        let mut keyed = Vec::with_capacity(items.len());
        for &item in items {
            let key = self.with_bound(&[item], key, env)?;
            match (key.as_int(), key.as_str().map(|key| key.text)) {
                (None, None) => {
                    return self.heap.stuck(format_args!("!sort({list}, {key})"), &[key], span);
                }
                key => keyed.push((key, item)),
            }
        }
        keyed.sort_by_key(|(key, _)| *key);
        let sorted: Vec<_> = keyed.into_iter().map(|(_, item)| item).collect();
        self.heap.list(&sorted, span)
    }

    /// `!foreach` over a dag maps its operator and its leaves.
    fn map_dag(
        &mut self,
        value: Value<'a>,
        body: &Expr<'a>,
        span: Span,
        env: Env<'a, '_>,
    ) -> Outcome<Value<'a>> {
        let Value::Dag(dag) = value else { return self.with_bound(&[value], body, env) };
        let head = DagArg { value: self.with_bound(&[dag.operator], body, env)?, name: dag.name };
        let mut args = dag.args.to_vec();
        for arg in &mut args {
            arg.value = self.deeper(|this| this.map_dag(arg.value, body, span, env))?;
        }
        self.heap.dag(head, args.into_iter(), span)
    }

    #[inline]
    fn with_bound(
        &mut self,
        values: &[Value<'a>],
        body: &Expr<'a>,
        env: Env<'a, '_>,
    ) -> Outcome<Value<'a>> {
        self.bound.extend_from_slice(values);
        let value = self.eval(body, env);
        self.bound.truncate(self.bound.len() - values.len());
        value
    }
}
