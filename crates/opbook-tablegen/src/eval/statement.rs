//! Runs statements: `def`, `defm`, `foreach` and `if`.

use opbook_source::Limit;

use super::instance::Instance;
use super::{Env, Evaluator};
use crate::program::{Arguments, Def, Defm, Expr, Head, Let, Node, Op, Parent, Statement, Typed};
use crate::report::{Outcome, Stop, error};
use crate::shape::{Builder, Shape};
use crate::trail::Definition;
use crate::value::UnresolvedKind;
use crate::{Record, Value};

/// A variable of the statements. It waits until it is read, as it may name a later record.
#[derive(Clone, Copy)]
pub(super) struct Variable<'a> {
    expr: Expr<'a>,
    scope: u32,
    /// The outermost of the `defm`s being run whose arguments it is known to depend on.
    caller: u32,
}

const NO_CALLER: u32 = u32::MAX;

/// A `defm` that is being run, and the scope that it stands in.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub(super) defm: &'a Defm<'a>,
    scope: u32,
}

impl<'a> Evaluator<'a> {
    /// Runs a top-level statement, which has that many variables.
    pub(crate) fn run(&mut self, statement: Statement<'a>, variables: u32) -> Outcome {
        self.outer.clear();
        self.open_scope(variables);
        self.statement(statement, 0)
    }

    /// Makes the record of a top-level `def`.
    pub(crate) fn define_now(&mut self, head: Head<'a>, shape: Shape<'a, '_>) -> Outcome {
        self.define(head, shape, 0)
    }

    #[inline]
    pub(super) fn outer_variable(&mut self, index: usize, env: Env<'a, '_>) -> Outcome<Value<'a>> {
        let Variable { expr, scope, caller } = self.outer[index];
        let reader = std::mem::replace(&mut self.caller, caller);
        let value = self.deeper(|this| this.eval(&expr, Env { scope, ..env }))?;
        self.outer[index] = Variable { expr: Expr::Const(value), scope, caller: self.caller };
        self.caller = self.caller.min(reader);
        Ok(value)
    }

    fn open_scope(&mut self, variables: u32) -> u32 {
        let scope = self.outer.len();
        self.outer.resize(
            scope + variables as usize,
            Variable { expr: Expr::Const(Value::Unset), scope: 0, caller: NO_CALLER },
        );
        scope as u32
    }

    /// Runs all the statements, also after one has failed.
    fn block(&mut self, statements: &[Statement<'a>], scope: u32) -> Outcome {
        let mut outcome = Ok(());
        for &statement in statements {
            outcome = outcome.and(self.deeper(|this| this.statement(statement, scope)));
            if self.heap.report.halted() {
                return Err(Stop);
            }
        }
        outcome
    }

    fn statement(&mut self, statement: Statement<'a>, scope: u32) -> Outcome {
        let env = Env::outside(scope);
        match statement {
            Statement::Def(def) => self.def(def, scope),
            Statement::Defm(defm) => self.defm(defm, scope),
            Statement::Check(check) => self.check(check, env),
            Statement::Defvar(index, expr) => {
                self.outer[(scope + index) as usize] = Variable { expr, scope, caller: NO_CALLER };
                Ok(())
            }
            Statement::If { condition, then, otherwise } => {
                let truth = self.decide(condition, env, Value::as_int, "a number")?;
                self.controlled(self.caller, if truth != 0 { then } else { otherwise }, scope)
            }
            Statement::Foreach { variable, list, body } => {
                let items = self.decide(list, env, Value::as_list, "a list")?;
                let caller = self.caller;
                let is_literal = matches!(list.expr, Expr::Node(Node { op: Op::List, .. }));
                for &item in items {
                    self.heap.spend(body.len() + 1, list.span)?;
                    self.outer[(scope + variable) as usize] =
                        Variable { expr: Expr::Const(item), scope, caller };
                    // The next turn would most likely fail in the same way.
                    self.controlled(if is_literal { NO_CALLER } else { caller }, body, scope)?;
                }
                Ok(())
            }
        }
    }

    /// Runs the body of an `if` or `foreach` whose course depends on the arguments of `caller`.
    ///
    /// LLVM 22 leaves that `defm`, and those within it so far, out of the records' `!locs`.
    fn controlled(&mut self, caller: u32, body: &[Statement<'a>], scope: u32) -> Outcome {
        let before = self.unlisted;
        for call in caller..self.calls.len().min(u16::BITS as usize) as u32 {
            self.unlisted |= 1 << call;
        }
        let outcome = self.block(body, scope);
        self.unlisted = before;
        outcome
    }

    fn decide<T>(
        &mut self,
        typed: &Typed<'a>,
        env: Env<'a, '_>,
        read: fn(Value<'a>) -> Option<T>,
        wanted: &str,
    ) -> Outcome<T> {
        self.caller = NO_CALLER;
        let value = self.eval(&typed.expr, env)?;
        read(value).ok_or_else(|| {
            self.fail(typed.span, env, format!("this is `{value}`, but {wanted} is needed"))
        })
    }

    fn defm(&mut self, defm: &'a Defm<'a>, scope: u32) -> Outcome {
        let Defm { head, multiclass, arguments, .. } = *defm;
        self.heap.spend(multiclass.variables as usize + multiclass.body.len(), head.span)?;
        self.heap.within(Limit::InstantiationDepth, self.calls.len() as u64, head.span)?;
        let inner = self.open_scope(multiclass.variables);
        let (variables, caller) = (&mut self.outer[inner as usize..], self.calls.len() as u32);
        variables[0] = Variable { expr: head.name, scope, caller };
        for (variable, parameter) in variables[1..].iter_mut().zip(multiclass.parameters) {
            *variable =
                Variable { expr: parameter.default.unwrap_or(variable.expr), scope: inner, caller };
        }
        for (parameter, &expr) in arguments.parameters().zip(arguments.values) {
            variables[1 + parameter] = Variable { expr, scope, caller };
        }
        self.calls.push(Call { defm, scope });
        let outcome = self.block(multiclass.body, inner);
        self.calls.pop();
        self.outer.truncate(inner as usize);
        outcome
    }

    fn def(&mut self, def: &'a Def<'a>, scope: u32) -> Outcome {
        if self.calls.iter().all(|call| call.defm.classes.is_empty() && call.defm.lets.is_empty()) {
            return self.define(def.head, def.shape, scope);
        }
        let (mut builder, arena) = (std::mem::take(&mut self.builder), self.heap.arena);
        builder.reopen(&def.shape);
        let outcome = self.amend(&mut builder).and_then(|()| {
            self.define(def.head, builder.finish(builder.ancestry(arena), arena), scope)
        });
        self.builder = builder;
        outcome
    }

    /// Adds the classes and `let`s of the `defm`s around a `def`, from the innermost.
    fn amend(&mut self, builder: &mut Builder<'a>) -> Outcome {
        let arena = self.heap.arena;
        for &Call { defm, scope } in self.calls.iter().rev() {
            let scoped = |expr: Expr<'a>| match expr {
                Expr::Const(_) => expr,
                _ => Node::wrap(Op::InScope(scope), &[expr], defm.head.span, arena),
            };
            for parent in defm.classes {
                let values = arena
                    .alloc_slice_fill_iter(parent.arguments.values.iter().copied().map(scoped));
                builder.inherit(
                    Parent { arguments: Arguments { values, ..parent.arguments }, ..*parent },
                    &mut self.heap,
                )?;
            }
            for assignment in defm.lets {
                let value = Typed { expr: scoped(assignment.value.expr), ..assignment.value };
                builder.assign(&Let { value, ..*assignment }, &mut self.heap)?;
            }
        }
        Ok(())
    }

    fn define(&mut self, head: Head<'a>, shape: Shape<'a, '_>, scope: u32) -> Outcome {
        let name = self.record_name(head, scope)?;
        if head.anonymous {
            self.heap.trail.give_up();
        }
        let (mut made_by, mut unlisted) = (Vec::new(), 0_u16);
        for (depth, call) in self.calls.iter().enumerate().filter(|(_, call)| call.defm.written) {
            made_by.insert(0, call.defm.head.span);
            unlisted = unlisted << 1 | self.unlisted.unbounded_shr(depth as u32) & 1;
        }
        self.heap.spend(self.calls.len(), head.span)?;
        let (base, arena) = (self.variables.len(), self.heap.arena);
        let record = &*arena.alloc(Record {
            anonymous: head.anonymous,
            made_by: arena.alloc_slice_copy(&made_by),
            unlisted,
            lets: shape.lets,
            ..self.begin(name, head.span, &shape)?
        });
        let outcome =
            self.complete(&Instance { record, shape, base, scope, outer: None, depth: 0 });
        self.add_def(record);
        outcome.and_then(|()| self.require_resolved(record))
    }

    pub(crate) fn add_def(&mut self, record: &'a Record<'a>) {
        self.all.push(record);
        self.defs.push(record);
        self.by_name.insert(record.name(), record);
        self.heap.trail.defines(Definition::Def(record));
    }

    fn record_name(&mut self, head: Head<'a>, scope: u32) -> Outcome<&'a str> {
        let env = Env::outside(scope);
        let name = self.eval(&head.name, env)?;
        let Value::Str(name) = name else {
            return Err(self.fail(
                head.span,
                env,
                format!("a record's name must be a string, but this is `{name}`"),
            ));
        };
        match self.by_name.get(name.text) {
            None => Ok(name.text),
            Some(_) if head.anonymous => Ok(self.anonymous_name()),
            Some(first) => {
                let place = self.calls.first().map_or(head.span, |call| call.defm.head.span);
                let second = error(place, format!("`{}` is already defined", name.text));
                Err(self
                    .heap
                    .report
                    .add(second.with_related(first.span, "the first definition is here")))
            }
        }
    }

    fn require_resolved(&self, record: &Record<'a>) -> Outcome {
        let is_name = |bit: &Value<'_>| !matches!(bit, Value::Unresolved(bit) if matches!(bit.kind, UnresolvedKind::Operation { .. }));
        for (slot, field) in record.layout.fields.iter().enumerate() {
            let value = record.value(slot);
            if value.extent().unresolved
                && !field.loose
                && !matches!(value, Value::Bits(bits) if bits.items.iter().all(is_name))
            {
                let printed = value.to_string();
                let printed = &printed[..printed.floor_char_boundary(200)];
                let message = format!(
                    "the field `{}` of `{}` cannot be computed: it is `{printed}`",
                    field.name,
                    record.name()
                );
                let stuck = error(record.field_span(field.name), message);
                let cause =
                    "it uses something that is unset (`?`), or an index that is out of range";
                return Err(self.heap.report.add(stuck.with_note(cause)));
            }
        }
        Ok(())
    }
}
