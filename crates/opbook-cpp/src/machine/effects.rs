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
        || is_range(name)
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

/// Whether a function makes a range of references into its arguments.
fn is_range(name: &str) -> bool {
    name.starts_with("zip") || matches!(name, "enumerate" | "reverse")
}

/// Whether a method gives a reference into its object.
fn gives_part(name: &str) -> bool {
    matches!(name, "front" | "back" | "begin" | "end" | "value" | "data" | "at")
}

#[derive(Default)]
pub(super) struct Effects<'p> {
    pub(super) reads_tokens: bool,
    /// Whether it may return, other than with a failure, or leave a loop around it.
    pub(super) leaves: bool,
    pub(super) may_fail: bool,
    changed: Vec<Place>,
    /// What is passed to a function, which may take it by reference.
    passed: Vec<Place>,
    /// The lists of attributes that it may add to.
    extended: Vec<Place>,
    /// The references that it declares, and what each may refer to.
    references: Vec<(&'p str, Vec<Place>)>,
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
    ) -> Run<'p, Effects<'p>> {
        let frame = self.frame.clone();
        let walk = Walk { frame: &frame, is_in_loop: false, is_in_lambda: false };
        let mut effects = Effects::default();
        statements.iter().try_for_each(|it| self.walk_statement(it, walk, &mut effects))?;
        exprs.iter().try_for_each(|it| self.walk(it, walk, &mut effects))?;
        Ok(effects)
    }

    /// Makes unknown all that may have been changed.
    pub(super) fn apply(&mut self, effects: Effects<'p>) -> Run<'p, ()> {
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
                effects.passed.retain(|&it| !matches!(self.get(it), Val::Closure(_)));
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

    fn walk_closure(&mut self, place: Place, effects: &mut Effects<'p>) -> Run<'p, ()> {
        let Val::Closure(closure) = self.get(place).clone() else { return Ok(()) };
        let walk = Walk { frame: &closure.1, is_in_loop: true, is_in_lambda: true };
        if self.walking.contains(&std::ptr::from_ref(closure.0)) {
            return Ok(());
        }
        self.walking.push(closure.0);
        let outcome = closure
            .0
            .function
            .body
            .iter()
            .try_for_each(|it| self.walk_statement(it, walk, effects));
        self.walking.pop();
        outcome
    }

    fn walk_statement(
        &mut self,
        statement: &'p Stmt,
        walk: Walk<'_, 'p>,
        effects: &mut Effects<'p>,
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
                            machine.walk_initializer(variable, value, false, walk, effects)?;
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
                    machine.walk_initializer(variable, range, true, walk, effects)?;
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

    /// Notes what a variable may refer to, whose value is `value` or, in a loop, an element of it.
    fn walk_initializer(
        &mut self,
        variable: &'p Variable,
        value: &'p Expr,
        is_element: bool,
        walk: Walk<'_, 'p>,
        effects: &mut Effects<'p>,
    ) -> Run<'p, ()> {
        let targets = |expr: &'p Expr| {
            let roots = self.roots(expr, walk, effects);
            if is_element { self.elements(roots) } else { roots }
        };
        let mut references = Vec::new();
        match (&value.kind, value.called_name()) {
            (ExprKind::Call(_, ranges), Some(name)) if is_range(name) && is_element => {
                let mut columns: Vec<_> = ranges.iter().map(targets).collect();
                references.push((&*variable.name, columns.concat()));
                if name == "enumerate" {
                    columns.insert(0, Vec::new());
                }
                references.extend(variable.bindings.iter().map(|name| &**name).zip(columns));
            }
            _ if variable.ty.is_reference || variable.ty.is_pointer => {
                let names = variable.bindings.iter().chain([&variable.name]);
                references.extend(names.map(|name| (&**name, targets(value))));
            }
            _ => {}
        }
        self.spend(references.iter().map(|(_, places)| places.len()).sum())?;
        effects.references.extend(references);
        self.walk(value, walk, effects)
    }

    fn walk(
        &mut self,
        expr: &'p Expr,
        walk: Walk<'_, 'p>,
        effects: &mut Effects<'p>,
    ) -> Run<'p, ()> {
        self.nested(|machine| {
            match &expr.kind {
                ExprKind::Path(_) => {
                    let roots = machine.roots(expr, walk, effects);
                    effects.reads_tokens |=
                        roots.into_iter().any(|place| machine.reads_tokens(place));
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
                    let roots = machine.roots(target, walk, effects);
                    effects.changed.extend(roots);
                }
                ExprKind::Call(callee, arguments) => {
                    let name = expr.called_name().unwrap_or_default();
                    let mut passed = &arguments[..];
                    if name.starts_with("resolveOperand") || name.starts_with("inferReturnType") {
                        passed = &arguments[arguments.len().saturating_sub(1)..];
                    }
                    if machine.walk_callee(callee, name, walk, effects)? {
                        let roots: Vec<_> =
                            passed.iter().flat_map(|it| machine.roots(it, walk, effects)).collect();
                        effects.passed.extend(roots);
                    }
                    return arguments.iter().try_for_each(|it| machine.walk(it, walk, effects));
                }
                _ => {}
            }
            expr.children().into_iter().try_for_each(|child| machine.walk(child, walk, effects))
        })
    }

    /// Notes what a call of `name` does, but for its arguments. Returns whether it may change those.
    fn walk_callee(
        &mut self,
        callee: &'p Expr,
        name: &str,
        walk: Walk<'_, 'p>,
        effects: &mut Effects<'p>,
    ) -> Run<'p, bool> {
        let ExprKind::Member(object, ..) = &callee.kind else {
            let functions = self.roots(callee, walk, effects);
            functions.iter().try_for_each(|&function| self.walk_closure(function, effects))?;
            // It may be a method of `this`.
            if functions.is_empty() && callee.as_name().is_some() && !keeps_arguments(name) {
                effects.passed.extend(walk.frame.this);
                effects.reads_tokens |= walk.frame.this.is_some_and(|it| self.reads_tokens(it));
            }
            self.walk(callee, walk, effects)?;
            return Ok(!functions.is_empty() || !keeps_arguments(name));
        };
        let is_insertion =
            matches!(name, "push_back" | "emplace_back" | "insert" | "append" | "assign");
        let mut changes_arguments = !keeps_arguments(name) && !is_insertion;
        let mut is_parser = false;
        for place in self.roots(object, walk, effects) {
            let field = |field: &str| self.field(place, field).ok();
            match (self.ty(place), name) {
                (Ty::Parser, _) => {
                    is_parser = true;
                    effects.reads_tokens |= !reads_no_token(name);
                }
                (Ty::Record(Record::OperationState), _) => {
                    changes_arguments = false;
                    match name {
                        "addAttribute" | "addAttributes" | "getOrAddProperties" => {
                            effects.extended.extend(field("attributes"));
                        }
                        "addTypes" => effects.changed.extend(field("types")),
                        "addOperands" => effects.changed.extend(field("operands")),
                        "getContext" | "getRawProperties" => {}
                        _ => effects.changed.push(place),
                    }
                }
                (Ty::Attributes, "append" | "push_back") => effects.extended.push(place),
                _ if is_insertion => effects.changed.push(place),
                _ if keeps_object(name) => {}
                _ => effects.passed.push(place),
            }
        }
        if !is_parser {
            self.walk(object, walk, effects)?;
        }
        Ok(changes_arguments)
    }

    /// The smallest known places that between them hold what an expression refers to.
    fn roots(&self, expr: &'p Expr, walk: Walk<'_, 'p>, effects: &Effects<'p>) -> Vec<Place> {
        let roots = |inner: &'p Expr| self.roots(inner, walk, effects);
        let fields = |object: &'p Expr, name: &str| {
            roots(object).into_iter().map(|it| self.field(it, name).unwrap_or(it)).collect()
        };
        match &expr.kind {
            ExprKind::Path(path) if &*path.last().name == "this" => {
                walk.frame.this.into_iter().collect()
            }
            ExprKind::Path(path) => {
                let Some(name) = path.as_name() else { return Vec::new() };
                let references = effects.references.iter().filter(|(own, _)| *own == &**name);
                references
                    .flat_map(|(_, places)| places.clone())
                    .chain(self.variable(walk.frame, name))
                    .collect()
            }
            ExprKind::Member(object, member, _) => fields(object, &member.name),
            ExprKind::Index(list, _) => self.elements(roots(list)),
            ExprKind::Prefix("*" | "&", inner)
            | ExprKind::Cast(_, inner)
            | ExprKind::Spread(inner) => roots(inner),
            ExprKind::Choice(parts) => [roots(&parts[1]), roots(&parts[2])].concat(),
            ExprKind::Call(callee, arguments) => {
                match (&callee.kind, expr.called_name().unwrap_or_default()) {
                    (ExprKind::Member(object, ..), "getOrAddProperties") => {
                        fields(object, "properties")
                    }
                    (ExprKind::Member(object, ..), "front" | "back") => {
                        self.elements(roots(object))
                    }
                    (ExprKind::Member(object, ..), name) if gives_part(name) => roots(object),
                    (ExprKind::Path(path), name)
                        if is_range(name)
                            || path.qualifiers().iter().all(|it| &*it.name == "std")
                                && matches!(name, "get" | "move" | "forward" | "tie") =>
                    {
                        arguments.iter().flat_map(roots).collect()
                    }
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        }
    }

    /// The elements of those that are lists, and the others themselves.
    fn elements(&self, places: Vec<Place>) -> Vec<Place> {
        let elements = |place: Place| match (self.ty(place), self.get(place)) {
            (Ty::List(_) | Ty::View(_), Val::List(items)) => items.to_vec(),
            _ => vec![place],
        };
        places.into_iter().flat_map(elements).collect()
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
