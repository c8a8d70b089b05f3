//! Running statements.

use super::effects::only_fails;
use super::expressions::Assumption;
use super::{Machine, Place, Run, Stop, Ty, Val};
use crate::syntax::{Expr, ExprKind, Initializer, Stmt, StmtKind, Variable};

/// How a statement ends.
#[derive(Clone, Copy)]
pub(super) enum Flow {
    Next,
    Break,
    Continue,
    Return(Place),
}

impl<'p> Machine<'p, '_> {
    /// Runs the body of a function. Where the path is lost but no token is left for the function to
    /// read, what it returns and whatever it might yet change are unknown.
    pub(super) fn run_body(&mut self, body: &'p Stmt) -> Run<'p, Place> {
        let statements = match &body.kind {
            StmtKind::Block(statements) => &statements[..],
            _ => std::slice::from_ref(body),
        };
        for (position, statement) in statements.iter().enumerate() {
            match self.execute(statement) {
                Ok(Flow::Return(value)) => return Ok(value),
                Ok(_) => {}
                Err(lost @ Stop::Lost(..)) => {
                    let effects = self.effects_of(&statements[position..], &[])?;
                    if effects.reads_tokens {
                        return Err(lost);
                    }
                    self.apply(effects)?;
                    break;
                }
                Err(stop) => return Err(stop),
            }
        }
        Ok(self.unknown())
    }

    fn execute(&mut self, statement: &'p Stmt) -> Run<'p, Flow> {
        self.frame.offset = statement.offset;
        self.nested(|machine| machine.execute_kind(statement))
    }

    /// Runs statements whose names are forgotten afterwards.
    fn scoped(&mut self, run: impl FnOnce(&mut Self) -> Run<'p, Flow>) -> Run<'p, Flow> {
        let (locals, types) = (self.frame.locals.len(), self.frame.types.len());
        // After a stop the names stay, since they may be references to what is then changed.
        let flow = run(self)?;
        self.frame.locals.truncate(locals);
        self.frame.types.truncate(types);
        Ok(flow)
    }

    fn execute_all(&mut self, statements: &'p [Stmt]) -> Run<'p, Flow> {
        self.scoped(|machine| {
            for statement in statements {
                match machine.execute(statement)? {
                    Flow::Next => {}
                    flow => return Ok(flow),
                }
            }
            Ok(Flow::Next)
        })
    }

    fn execute_kind(&mut self, statement: &'p Stmt) -> Run<'p, Flow> {
        match &statement.kind {
            StmtKind::Empty | StmtKind::Label(_) => {}
            StmtKind::Unreadable(what) => return Err(self.lost(what)),
            StmtKind::Block(statements) => return self.execute_all(statements),
            StmtKind::Expr(expr) => _ = self.evaluate(expr)?,
            StmtKind::Declare(variables) => {
                for variable in variables {
                    // A lambda in a `std::function` may call itself.
                    let own = matches!(
                        variable.initializer.exprs(),
                        [Expr { kind: ExprKind::Lambda(_), .. }]
                    );
                    let own = own.then(|| self.place(Ty::Callable, Val::Null));
                    self.frame.locals.extend(own.map(|own| (&*variable.name, own)));
                    let place = self.initialize(variable)?;
                    own.inspect(|&own| self.set(own, self.get(place).clone()));
                    self.declare(variable, place);
                }
            }
            StmtKind::Alias(name, ty) => {
                let ty = self.resolve_type(ty)?;
                self.frame.types.push((name, ty));
            }
            StmtKind::If { condition, then, otherwise } => {
                return self.execute_if(condition, then, otherwise.as_deref());
            }
            StmtKind::Loop { condition, step, body, tests_first } => {
                let mut tests = *tests_first;
                loop {
                    match condition
                        .as_ref()
                        .filter(|_| tests)
                        .map(|it| self.test(it, None))
                        .transpose()?
                    {
                        Some(Some(false)) => break,
                        Some(None) => return self.skip(statement, "a loop's condition"),
                        _ => tests = true,
                    }
                    match self.execute(body)? {
                        Flow::Break => break,
                        flow @ Flow::Return(_) => return Ok(flow),
                        _ => {}
                    }
                    step.as_ref().map(|step| self.evaluate(step)).transpose()?;
                }
            }
            StmtKind::Each { variable, range, body } => {
                let range = self.evaluate(range)?;
                let items = match self.items(range) {
                    Err(Stop::Unknown) => {
                        return self.skip(statement, "a loop over an unknown range");
                    }
                    items => items?,
                };
                for &item in items.iter() {
                    let flow = self.scoped(|machine| {
                        let ty = machine.resolve_type(&variable.ty)?;
                        let place = machine.bind(&variable.ty, &ty, item)?;
                        machine.declare(variable, place);
                        machine.execute(body)
                    });
                    match flow? {
                        Flow::Break => break,
                        flow @ Flow::Return(_) => return Ok(flow),
                        _ => {}
                    }
                }
            }
            StmtKind::Switch { value, body } => return self.execute_switch(statement, value, body),
            StmtKind::Return(None) => return Ok(Flow::Return(self.unknown())),
            StmtKind::Return(Some(value)) => {
                let value = self.evaluate_returned(value)?;
                self.frame.offset = statement.offset;
                self.note_return(value);
                return Ok(Flow::Return(value));
            }
            StmtKind::Break => return Ok(Flow::Break),
            StmtKind::Continue => return Ok(Flow::Continue),
        }
        Ok(Flow::Next)
    }

    fn execute_if(
        &mut self,
        condition: &'p Expr,
        then: &'p Stmt,
        otherwise: Option<&'p Stmt>,
    ) -> Run<'p, Flow> {
        // If an arm only fails, then either the text is wrong, or the other arm is taken.
        let arms = [(Some(then), false), (otherwise, true)];
        let assumption = arms.into_iter().find_map(|(arm, truth)| {
            let failure = only_fails(arm?, &self.frame.returns)?;
            Some(Assumption { truth, emits: failure.emits })
        });
        let truth = self.test(condition, assumption);
        match (truth?, otherwise) {
            (Some(true), _) => self.execute_all(std::slice::from_ref(then)),
            (Some(false), Some(otherwise)) => self.execute_all(std::slice::from_ref(otherwise)),
            (Some(false), None) => Ok(Flow::Next),
            (None, _) => {
                self.frame.offset = condition.offset;
                for arm in std::iter::once(then).chain(otherwise) {
                    self.skip(arm, "a condition")?;
                }
                Ok(Flow::Next)
            }
        }
    }

    fn execute_switch(
        &mut self,
        statement: &'p Stmt,
        value: &'p Expr,
        body: &'p [Stmt],
    ) -> Run<'p, Flow> {
        let value = self.evaluate(value)?;
        let mut start = body.iter().position(|it| matches!(it.kind, StmtKind::Label(None)));
        for (position, label) in body.iter().enumerate() {
            let StmtKind::Label(Some(case)) = &label.kind else { continue };
            let case = self.evaluate(case)?;
            match self.equals(value, case) {
                Some(false) => {}
                Some(true) => {
                    start = Some(position);
                    break;
                }
                None => return self.skip(statement, "a `switch`"),
            }
        }
        Ok(match self.execute_all(&body[start.unwrap_or(body.len())..])? {
            Flow::Break => Flow::Next,
            flow => flow,
        })
    }

    /// Passes over a statement that may or may not be run, if the path goes on after it either way.
    fn skip(&mut self, statement: &'p Stmt, what: &str) -> Run<'p, Flow> {
        let effects = self.effects_of(std::slice::from_ref(statement), &[])?;
        if effects.reads_tokens || effects.leaves || effects.may_fail && !self.can_read_tokens() {
            return Err(self.lost(what));
        }
        self.apply(effects)?;
        Ok(Flow::Next)
    }

    /// The place that a declaration makes, or refers to.
    pub(super) fn initialize(&mut self, variable: &'p Variable) -> Run<'p, Place> {
        let ty = self.resolve_type(&variable.ty)?;
        match &variable.initializer {
            Initializer::None if ty.is_number() => Ok(self.place(ty, Val::Unknown)),
            Initializer::None => self.construct(&ty, &[], false),
            Initializer::Value(value) => {
                let value = self.evaluate(value)?;
                self.bind(&variable.ty, &ty, value)
            }
            Initializer::Arguments(arguments) => match self.evaluate_all(arguments)?[..] {
                [only] if variable.ty.is_reference || matches!(ty, Ty::Auto) => {
                    self.bind(&variable.ty, &ty, only)
                }
                ref arguments => self.construct(&ty, arguments, false),
            },
        }
    }

    fn declare(&mut self, variable: &'p Variable, place: Place) {
        self.frame.locals.push((&variable.name, place));
        let parts = self.parts(place);
        for (position, name) in variable.bindings.iter().enumerate() {
            let part = parts.get(position).copied().unwrap_or_else(|| self.unknown());
            self.frame.locals.push((name, part));
        }
    }
}
