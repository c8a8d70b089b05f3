//! What code could do that is not run, because an unknown value decides whether or how it runs.

use super::{Frame, Machine, Place, Record, Run, Ty, Val};
use crate::syntax::{Expr, ExprKind, Stmt, StmtKind, Variable};

/// The parser's methods that read no token. All those that do start with `parse`.
fn reads_no_token(method: &str) -> bool {
    !method.starts_with("parse") && method != "getFullSymbolSpec"
}

/// Whether a function that is not known is taken to leave its arguments alone.
pub(super) fn keeps_arguments(name: &str) -> bool {
    let prefixes = ["is", "has", "emit", "verify", "symbolize", "stringify", "dyn_cast", "cast"];
    let is_builder =
        name.starts_with("get") && ["Attr", "Type", "Name"].iter().any(|it| name.ends_with(it));
    is_builder
        || prefixes.iter().any(|prefix| name.starts_with(prefix))
        || matches!(name, "get" | "getChecked" | "failed" | "succeeded" | "failure" | "success")
        || name.starts_with(|first: char| first.is_ascii_uppercase())
}

/// Whether a method that is not known is taken to leave its object alone.
pub(super) fn keeps_object(name: &str) -> bool {
    let prefixes =
        ["get", "is", "has", "starts_with", "ends_with", "drop_", "take_", "find", "equals"];
    let names =
        ["size", "empty", "str", "count", "contains", "lookup", "substr", "succeeded", "failed"];
    prefixes.iter().any(|prefix| name.starts_with(prefix))
        || names.contains(&name)
        || gives_part(name)
}

/// Whether a method gives a reference into its object.
fn gives_part(name: &str) -> bool {
    matches!(name, "front" | "back" | "begin" | "end" | "value" | "data" | "at")
}

#[derive(Default)]
pub(super) struct Effects {
    pub(super) reads_tokens: bool,
    /// Whether it may return, other than with a failure, or leave a loop around it.
    pub(super) leaves: bool,
    pub(super) may_fail: bool,
    changed: Vec<Place>,
    /// What is passed to a function, which may take it by reference.
    passed: Vec<Place>,
    /// The lists of attributes that it may add to.
    extended: Vec<Place>,
}

/// A statement that does nothing but fail.
pub(super) struct Failure {
    /// Whether it emits an error, and so cannot be got over.
    pub(super) emits: bool,
}

pub(super) fn only_fails(statement: &Stmt, returns: &Ty) -> Option<Failure> {
    let statements = match &statement.kind {
        StmtKind::Block(statements) => &statements[..],
        _ => std::slice::from_ref(statement),
    };
    let (last, before) = statements.split_last()?;
    let StmtKind::Return(Some(value)) = &last.kind else { return None };
    let mut emits = is_emission(value);
    for statement in before {
        match &statement.kind {
            StmtKind::Expr(expr) => emits |= is_emission(expr),
            StmtKind::Declare(variables) => {
                emits |= variables[0].initializer.exprs().iter().any(is_emission)
            }
            StmtKind::Empty => {}
            _ => return None,
        }
    }
    let is_null = match &value.kind {
        ExprKind::Braces(_, items) => items.is_empty(),
        ExprKind::Call(_, arguments) => {
            arguments.is_empty()
                && value.called_name().is_some_and(|it| {
                    it.ends_with("Type") && !it.starts_with("get") || it == "Attribute"
                })
        }
        _ => value.as_name().is_some_and(|name| &**name == "nullptr"),
    };
    let is_failure = matches!(&value.kind, ExprKind::Call(_, none) if none.is_empty())
        && value.called_name() == Some("failure");
    (emits || is_failure || is_null && returns.handle().is_some()).then_some(Failure { emits })
}

fn is_emission(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary("<<" | ",", first, _) => is_emission(first),
        _ => expr.called_name().is_some_and(|name| matches!(name, "emitError" | "emitOpError")),
    }
}

/// Where a walk is.
#[derive(Clone, Copy)]
struct Walk<'w, 'p> {
    frame: &'w Frame<'p>,
    is_in_loop: bool,
    is_in_lambda: bool,
}

impl<'p> Machine<'p, '_> {
    pub(super) fn effects_of(
        &mut self,
        statements: &'p [Stmt],
        exprs: &[&'p Expr],
    ) -> Run<'p, Effects> {
        let frame = self.frame.clone();
        let walk = Walk { frame: &frame, is_in_loop: false, is_in_lambda: false };
        let mut effects = Effects::default();
        statements.iter().try_for_each(|it| self.walk_statement(it, walk, &mut effects))?;
        exprs.iter().try_for_each(|it| self.walk(it, walk, &mut effects))?;
        Ok(effects)
    }

    /// Makes unknown all that may have been changed.
    pub(super) fn apply(&mut self, effects: Effects) -> Run<'p, ()> {
        if effects.may_fail {
            self.doubt();
        }
        for place in effects.extended {
            if let Val::Attributes { is_open, .. } = self.get_mut(place) {
                *is_open = true;
            }
        }
        effects.passed.into_iter().try_for_each(|place| self.forget_argument(place))?;
        effects.changed.into_iter().try_for_each(|place| self.forget(place))
    }

    /// Makes unknown what a function may have put in an argument. A type or an attribute that is
    /// already set is taken to be an input.
    pub(super) fn forget_argument(&mut self, place: Place) -> Run<'p, ()> {
        let is_input =
            matches!(self.get(place), Val::Type(_) | Val::Attribute(_) | Val::Position(_))
                || matches!(self.ty(place), Ty::Record(Record::Operand));
        if is_input { Ok(()) } else { self.forget(place) }
    }

    /// Makes a place unknown, with all that can be reached from it.
    pub(crate) fn forget(&mut self, place: Place) -> Run<'p, ()> {
        let parts = self.parts(place);
        match (self.get(place).clone(), self.ty(place)) {
            (Val::Parser | Val::Builder | Val::Context | Val::Function(..) | Val::Emitter, _) => {}
            (Val::Closure(_), _) => {
                let mut effects = Effects::default();
                self.walk_closure(place, &mut effects)?;
                self.nested(|machine| machine.apply(effects))?;
            }
            (Val::Region(_) | Val::Block(_), _) | (_, Ty::Block) => self.has_lost_regions = true,
            (Val::Fields(_), _) => {
                parts.into_iter().try_for_each(|part| self.nested(|it| it.forget(part)))?;
            }
            (_, Ty::View(_)) => self.set(place, Val::Unknown),
            (Val::Some(target), Ty::Pointer(_)) => self.nested(|it| it.forget(target))?,
            _ => {
                self.set(place, Val::Unknown);
                parts.into_iter().try_for_each(|part| self.nested(|it| it.forget(part)))?;
            }
        }
        Ok(())
    }

    /// Whether whoever is given this value can read tokens with it.
    pub(super) fn reads_tokens(&mut self, place: Place) -> bool {
        let reads = |machine: &mut Self| match machine.get(place) {
            Val::Parser => Ok(true),
            Val::Closure(_) => {
                let mut effects = Effects::default();
                machine.walk_closure(place, &mut effects)?;
                Ok(effects.reads_tokens)
            }
            Val::List(items) => {
                Ok(items.first().copied().is_some_and(|it| machine.reads_tokens(it)))
            }
            _ => Ok(machine.parts(place).into_iter().any(|part| machine.reads_tokens(part))),
        };
        self.nested(reads).unwrap_or(true)
    }

    /// Whether the running function has the parser at hand.
    pub(super) fn can_read_tokens(&mut self) -> bool {
        let places: Vec<_> =
            self.frame.locals.iter().map(|(_, place)| *place).chain(self.frame.this).collect();
        places.into_iter().any(|place| self.reads_tokens(place))
    }

    fn walk_closure(&mut self, place: Place, effects: &mut Effects) -> Run<'p, ()> {
        let Val::Closure(closure) = self.get(place).clone() else { return Ok(()) };
        let walk = Walk { frame: &closure.1, is_in_loop: true, is_in_lambda: true };
        closure.0.function.body.iter().try_for_each(|body| self.walk_statement(body, walk, effects))
    }

    fn walk_statement(
        &mut self,
        statement: &'p Stmt,
        walk: Walk<'_, 'p>,
        effects: &mut Effects,
    ) -> Run<'p, ()> {
        self.nested(|machine| {
            if !walk.is_in_lambda && only_fails(statement, &walk.frame.returns).is_some() {
                effects.may_fail = true;
                return Ok(());
            }
            let in_loop = Walk { is_in_loop: true, ..walk };
            let (exprs, statements, inner): (Vec<&Expr>, Vec<&Stmt>, _) = match &statement.kind {
                StmtKind::Empty | StmtKind::Alias(..) | StmtKind::Label(_) => return Ok(()),
                StmtKind::Unreadable(_) => {
                    effects.leaves |= !walk.is_in_lambda;
                    for place in
                        walk.frame.locals.iter().map(|(_, place)| *place).chain(walk.frame.this)
                    {
                        effects.reads_tokens |= machine.reads_tokens(place);
                        effects.changed.push(place);
                    }
                    return Ok(());
                }
                StmtKind::Break | StmtKind::Continue => {
                    effects.leaves |= !walk.is_in_loop;
                    return Ok(());
                }
                StmtKind::Declare(variables) => {
                    for variable in variables {
                        for value in variable.initializer.exprs() {
                            machine.walk_initializer(variable, value, walk, effects)?;
                        }
                    }
                    return Ok(());
                }
                StmtKind::Return(value) => {
                    effects.leaves |= !walk.is_in_lambda;
                    (value.iter().collect(), Vec::new(), walk)
                }
                StmtKind::Block(statements) => (Vec::new(), statements.iter().collect(), walk),
                StmtKind::Expr(expr) => (vec![expr], Vec::new(), walk),
                StmtKind::If { condition, then, otherwise } => (
                    vec![condition],
                    std::iter::once(then).chain(otherwise).map(|it| &**it).collect(),
                    walk,
                ),
                StmtKind::Loop { condition, step, body, .. } => {
                    (condition.iter().chain(step).collect(), vec![body], in_loop)
                }
                StmtKind::Each { variable, range, body } => {
                    machine.walk_initializer(variable, range, walk, effects)?;
                    (Vec::new(), vec![body], in_loop)
                }
                // A `continue` in a `switch` belongs to the loop around it.
                StmtKind::Switch { value, body } => {
                    effects.leaves |= !walk.is_in_loop && body.iter().any(has_continue);
                    (vec![value], body.iter().collect(), in_loop)
                }
            };
            exprs.into_iter().try_for_each(|expr| machine.walk(expr, walk, effects))?;
            statements.into_iter().try_for_each(|it| machine.walk_statement(it, inner, effects))
        })
    }

    fn walk_initializer(
        &mut self,
        variable: &'p Variable,
        value: &'p Expr,
        walk: Walk<'_, 'p>,
        effects: &mut Effects,
    ) -> Run<'p, ()> {
        if (variable.ty.is_reference || variable.ty.is_pointer) && !variable.ty.is_const {
            effects.passed.extend(self.root(value, walk));
        }
        self.walk(value, walk, effects)
    }

    fn walk(&mut self, expr: &'p Expr, walk: Walk<'_, 'p>, effects: &mut Effects) -> Run<'p, ()> {
        self.nested(|machine| {
            match &expr.kind {
                ExprKind::Path(_) => {
                    let place = machine.root(expr, walk);
                    effects.reads_tokens |= place.is_some_and(|place| machine.reads_tokens(place));
                }
                ExprKind::Lambda(lambda) => {
                    let walk = Walk { is_in_loop: true, is_in_lambda: true, ..walk };
                    lambda
                        .function
                        .body
                        .iter()
                        .try_for_each(|it| machine.walk_statement(it, walk, effects))?;
                }
                ExprKind::Assign(_, target, _)
                | ExprKind::Prefix("++" | "--" | "&", target)
                | ExprKind::Postfix(_, target) => {
                    effects.changed.extend(machine.root(target, walk))
                }
                ExprKind::Call(callee, arguments) => {
                    machine.walk_call(expr, callee, arguments, walk, effects)?;
                    return arguments.iter().try_for_each(|it| machine.walk(it, walk, effects));
                }
                _ => {}
            }
            expr.children().into_iter().try_for_each(|child| machine.walk(child, walk, effects))
        })
    }

    fn walk_call(
        &mut self,
        call: &'p Expr,
        callee: &'p Expr,
        arguments: &'p [Expr],
        walk: Walk<'_, 'p>,
        effects: &mut Effects,
    ) -> Run<'p, ()> {
        let name = call.called_name().unwrap_or_default();
        let mut passed = if keeps_arguments(name) { &[] } else { arguments };
        if name.starts_with("resolveOperand") || name.starts_with("inferReturnType") {
            passed = &arguments[arguments.len().saturating_sub(1)..];
        }
        let ExprKind::Member(object, ..) = &callee.kind else {
            match self.root(callee, walk) {
                Some(function) => self.walk_closure(function, effects)?,
                // It may be a method of `this`.
                None if callee.as_name().is_some() && !keeps_arguments(name) => {
                    effects.passed.extend(walk.frame.this);
                    effects.reads_tokens |= walk.frame.this.is_some_and(|it| self.reads_tokens(it));
                }
                None => {}
            }
            effects.passed.extend(passed.iter().filter_map(|it| self.root(it, walk)));
            return self.walk(callee, walk, effects);
        };
        let place = self.root(object, walk);
        let field = |field: &str| self.field(place?, field).ok();
        match (place.map(|place| self.ty(place)), name) {
            (Some(Ty::Parser), _) => effects.reads_tokens |= !reads_no_token(name),
            (Some(Ty::Record(Record::OperationState)), _) => {
                passed = &[];
                match name {
                    "addAttribute" | "addAttributes" => {
                        effects.extended.extend(field("attributes"))
                    }
                    "addTypes" => effects.changed.extend(field("types")),
                    "addOperands" => effects.changed.extend(field("operands")),
                    "getContext" | "getRawProperties" => {}
                    "getOrAddProperties" => effects.extended.extend(field("attributes")),
                    _ => effects.changed.extend(place),
                }
            }
            (Some(Ty::Attributes), "append" | "push_back") => {
                passed = &[];
                effects.extended.extend(place);
            }
            (_, "push_back" | "emplace_back" | "insert" | "append" | "assign") => {
                passed = &[];
                effects.changed.extend(place);
            }
            _ if keeps_object(name) => {}
            _ => effects.passed.extend(place),
        }
        effects.passed.extend(passed.iter().filter_map(|it| self.root(it, walk)));
        let is_parser = place.is_some_and(|place| matches!(self.get(place), Val::Parser));
        if is_parser { Ok(()) } else { self.walk(object, walk, effects) }
    }

    /// The smallest known place that holds what an expression refers to.
    fn root(&self, expr: &'p Expr, walk: Walk<'_, 'p>) -> Option<Place> {
        match &expr.kind {
            ExprKind::Path(path) if &*path.last().name == "this" => walk.frame.this,
            ExprKind::Path(path) => self.variable(walk.frame, path.as_name()?),
            ExprKind::Member(object, member, _) => {
                let object = self.root(object, walk)?;
                Some(self.field(object, &member.name).unwrap_or(object))
            }
            ExprKind::Index(inner, _)
            | ExprKind::Prefix("*" | "&", inner)
            | ExprKind::Cast(_, inner)
            | ExprKind::Spread(inner) => self.root(inner, walk),
            ExprKind::Call(callee, arguments) => match (&callee.kind, expr.called_name()?) {
                (ExprKind::Member(object, ..), "getOrAddProperties") => {
                    self.field(self.root(object, walk)?, "properties").ok()
                }
                (ExprKind::Member(object, ..), name) if gives_part(name) => self.root(object, walk),
                (ExprKind::Path(_), "get" | "move" | "forward") if arguments.len() == 1 => {
                    self.root(&arguments[0], walk)
                }
                _ => None,
            },
            _ => None,
        }
    }
}

fn has_continue(statement: &Stmt) -> bool {
    match &statement.kind {
        StmtKind::Continue => true,
        StmtKind::Block(statements) | StmtKind::Switch { body: statements, .. } => {
            statements.iter().any(has_continue)
        }
        StmtKind::If { then, otherwise, .. } => {
            has_continue(then) || otherwise.as_deref().is_some_and(has_continue)
        }
        _ => false,
    }
}
