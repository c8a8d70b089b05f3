//! Statements, other than `class` and `def`.

use super::{Name, Parser};
use crate::Value;
use crate::lex::{Kind, Sym};
use crate::program::{Check, Defm, Expr, Head, Multiclass, Needs, Statement, Typed};
use crate::report::{Outcome, error};
use crate::trail::Definition;
use crate::types::Type;

impl<'a, 'p, 's: 'a + 'p> Parser<'a, 'p, 's> {
    pub(super) fn statement_or_skip(&mut self) {
        self.or_skip(|this| this.nested(Self::statement));
    }

    fn statement(&mut self) -> Outcome {
        let (kind, span, keyword) = (self.stream.kind(), self.stream.span(), self.stream.text());
        let read = match kind {
            Kind::Def => Self::def_statement,
            Kind::Class => Self::class_statement,
            Kind::Defm => Self::defm_statement,
            Kind::Multiclass => Self::multiclass_statement,
            Kind::Let => Self::let_statement,
            Kind::Foreach => Self::foreach_statement,
            Kind::If => Self::if_statement,
            Kind::Defvar => Self::defvar_statement,
            Kind::Defset => Self::defset_statement,
            Kind::Deftype => Self::deftype_statement,
            Kind::Assert | Kind::Dump => {
                let check = self.check()?;
                self.emit(Statement::Check(check));
                self.end_statement();
                return Ok(());
            }
            _ => return Err(self.expected("a statement such as `def` or `class`")),
        };
        self.stream.advance();
        let top_level_only = matches!(kind, Kind::Class | Kind::Multiclass)
            || (self.in_multiclass && matches!(kind, Kind::Defset | Kind::Deftype));
        if top_level_only && !self.waiting.is_empty() {
            return Err(self.report.error(
                span,
                format!("a `{keyword}` cannot stand in a multiclass, `foreach` or `if`"),
            ));
        }
        if self.waiting.is_empty() {
            self.variables = 0;
        }
        read(self)
    }

    /// Runs a statement, or keeps it for when the statement around it runs.
    pub(super) fn emit(&mut self, statement: Statement<'a>) {
        match self.waiting.last_mut() {
            Some(block) => block.push(statement),
            // An error here has been reported, and leaves nothing to skip.
            None => drop(self.eval.run(statement, self.variables)),
        }
    }

    fn new_variable(&mut self) -> u32 {
        self.variables += 1;
        self.variables - 1
    }

    /// One statement, or several in braces, in a scope of their own.
    fn block(&mut self) -> Outcome {
        self.scoped(|this| {
            if this.at(Kind::LBrace) {
                this.braced_statements()
            } else {
                this.nested(Self::statement)
            }
        })
    }

    fn braced_statements(&mut self) -> Outcome {
        let opening = self.stream.span();
        self.expect(Kind::LBrace, "`{`")?;
        while !self.eat(Kind::RBrace) {
            if self.at(Kind::End) || self.report.halted() {
                return Err(self.report.error(opening, "this `{` has no `}`"));
            }
            self.statement_or_skip();
        }
        Ok(())
    }

    /// The statements that `read` reads, not run.
    fn held_back(
        &mut self,
        read: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome<&'a [Statement<'a>]> {
        self.waiting.push(Vec::new());
        let outcome = read(self);
        let statements = self.waiting.pop().unwrap_or_default();
        outcome.map(|()| &*self.arena.alloc_slice_copy(&statements))
    }

    fn let_statement(&mut self) -> Outcome {
        let outer = self.lets.len();
        let mut read = || loop {
            let assignment = self.assignment()?;
            self.lets.push(assignment);
            if !self.eat(Kind::Comma) {
                self.expect(Kind::In, "`,` or `in`")?;
                return self.block();
            }
        };
        let outcome = read();
        self.lets.truncate(outer);
        outcome
    }

    fn foreach_statement(&mut self) -> Outcome {
        let name = self.name("the variable's name")?;
        let list = self.foreach_list().inspect_err(|_| self.failed.extend([name.sym]))?;
        let variable = self.new_variable();
        let body = self.scoped(|this| {
            let ty = list.ty.element().unwrap_or(Type::Any);
            this.push_local(
                name,
                Typed { expr: Expr::Outer(variable), ty, span: name.span, needs: Needs::CONTEXT },
            );
            this.held_back(Self::block)
        })?;
        self.emit(Statement::Foreach { variable, list: self.arena.alloc(list), body });
        Ok(())
    }

    fn foreach_list(&mut self) -> Outcome<Typed<'a>> {
        self.expect(Kind::Equal, "`=`")?;
        let mut list = if self.at(Kind::LBrace) { self.range_list()? } else { self.value()? };
        if !matches!(list.ty, Type::List(_)) {
            self.require(&list, Type::Int, "if it is no list, what `foreach` goes through")?;
            list = self.rest_of_range(list).and_then(|range| self.as_list(range))?;
        }
        self.expect(Kind::In, "`in`")?;
        Ok(list)
    }

    fn if_statement(&mut self) -> Outcome {
        let condition = self.value_of(Type::Int, "a condition")?;
        self.expect(Kind::Then, "`then`")?;
        let then = self.held_back(Self::block)?;
        let otherwise = if self.eat(Kind::Else) { self.held_back(Self::block)? } else { &[] };
        self.emit(Statement::If { condition: self.arena.alloc(condition), then, otherwise });
        Ok(())
    }

    /// `name = value`, after `defvar`.
    pub(super) fn defvar(&mut self) -> Outcome<(Name<'a>, Typed<'a>)> {
        let name = self.name("the variable's name")?;
        let value = self.expect(Kind::Equal, "`=`").and_then(|()| self.value());
        Ok((name, value.inspect_err(|_| self.failed.extend([name.sym]))?))
    }

    fn defvar_statement(&mut self) -> Outcome {
        let (name, mut value) = self.defvar()?;
        if matches!(value.expr, Expr::Node(_)) && !self.waiting.is_empty() {
            let variable = self.new_variable();
            self.emit(Statement::Defvar(variable, value.expr));
            value.expr = Expr::Outer(variable);
        }
        self.define(name, value)?;
        self.end_statement();
        Ok(())
    }

    fn defset_statement(&mut self) -> Outcome {
        let span = self.stream.span();
        let ty = self.ty()?;
        let Type::List(&element) = ty else {
            return Err(self.report.error(self.since(span), "a `defset` has a list type"));
        };
        let name = self.name("the set's name")?;
        self.expect(Kind::Equal, "`=`")?;
        let first = self.eval.defs.len();
        self.braced_statements()?;
        let mut members = Vec::new();
        for &record in &self.eval.defs[first..] {
            if Type::Record(record.layout.ancestry).fits(element) {
                members.push(Value::Record(record));
            } else {
                let misfit = error(record.span, format!("`{}` is no `{element}`", record.name()));
                self.report.add(misfit.with_related(name.span, "so it cannot be in this `defset`"));
            }
        }
        let expr = Expr::Const(self.eval.heap.list(&members, name.span)?);
        // The set is global wherever it is written. A clash is reported, and leaves nothing to skip.
        let scope = self.scope_start.take();
        let _ = self.define(name, Typed { expr, ty, span: name.span, needs: Needs::NOTHING });
        self.scope_start = scope;
        Ok(())
    }

    fn deftype_statement(&mut self) -> Outcome {
        let name = self.name("the type's name")?;
        if self.aliases.contains_key(&name.sym) || self.classes.contains_key(&name.sym) {
            return Err(self
                .report
                .error(name.span, format!("`{}` is already the name of a type", name.text)));
        }
        self.expect(Kind::Equal, "`=`")?;
        let ty = self.ty()?;
        if let Type::Class(_) = ty {
            return Err(self
                .report
                .error(self.stream.previous(), "a `deftype` cannot name a class"));
        }
        self.aliases.insert(name.sym, (ty, self.eval.heap.trail.stretch));
        self.eval.heap.trail.defines(Definition::Alias(name.sym, ty));
        self.end_statement();
        Ok(())
    }

    /// `assert condition, message` or `dump message`.
    pub(super) fn check(&mut self) -> Outcome<&'a Check<'a>> {
        let (mut span, mut condition) = (self.stream.span(), None);
        let is_assert = self.at(Kind::Assert);
        self.stream.advance();
        if is_assert {
            let value = self.value_of(Type::Int, "a condition")?;
            (span, condition) = (value.span, Some(value.expr));
            self.expect(Kind::Comma, "`,` and a message")?;
        }
        Ok(self.arena.alloc(Check { condition, message: self.value()?.expr, span }))
    }

    fn multiclass_statement(&mut self) -> Outcome {
        let name = self.name("the multiclass's name")?;
        if let Some(earlier) = self.multiclasses.get(&name.sym) {
            return Err(self.already_defined(name, earlier.span));
        }
        let mut parameters = &[][..];
        self.in_multiclass = true;
        let body = self.scoped(|this| {
            let own_name = Expr::Outer(this.new_variable());
            this.define_name(own_name, Needs { name: true, ..Needs::CONTEXT }, name.span);
            parameters = this.parameters(|this, _| Expr::Outer(this.new_variable()))?;
            this.held_back(|this| {
                if this.at(Kind::Colon) {
                    this.defm(Head { name: own_name, anonymous: false, span: name.span }, false)?;
                    if this.eat(Kind::Semicolon) {
                        return Ok(());
                    }
                }
                this.scoped(Self::braced_statements)
            })
        });
        self.in_multiclass = false;
        let body = body.inspect_err(|_| self.failed.extend([name.sym]))?;
        let multiclass = Multiclass {
            name: name.text,
            span: name.span,
            stretch: self.eval.heap.trail.stretch,
            parameters,
            variables: self.variables,
            body,
        };
        self.add_multiclass(name.sym, self.arena.alloc(multiclass));
        Ok(())
    }

    pub(super) fn add_multiclass(&mut self, sym: Sym, multiclass: &'a Multiclass<'a>) {
        self.multiclasses.insert(sym, multiclass);
        self.declared_multiclasses.push((multiclass.name, multiclass.span));
        self.eval.heap.trail.defines(Definition::Multiclass(sym, multiclass));
    }

    fn defm_statement(&mut self) -> Outcome {
        let head = self.head(true)?;
        self.defm(head, true)?;
        self.end_statement();
        Ok(())
    }

    /// `: Multiclass<...>, ..., Class<...>, ...` of a `defm`, or the parents of a multiclass.
    fn defm(&mut self, mut head: Head<'a>, written: bool) -> Outcome {
        self.expect(Kind::Colon, "`:` and a multiclass")?;
        let (mut multiclasses, mut classes) = (Vec::new(), Vec::new());
        loop {
            let name = self.name("a multiclass's name")?;
            if written
                && !multiclasses.is_empty()
                && (!classes.is_empty() || self.classes.contains_key(&name.sym))
            {
                classes.push(self.parent(name)?);
            } else {
                let known = self.multiclasses.values().map(|multiclass| multiclass.name);
                let multiclass = *self
                    .multiclasses
                    .get(&name.sym)
                    .ok_or_else(|| self.unknown("multiclass", name, known))?;
                self.eval.heap.trail.uses(multiclass.stretch);
                if !multiclasses.is_empty() {
                    // In another root, a class may have this name.
                    self.eval.heap.trail.give_up();
                }
                multiclasses.push((
                    multiclass,
                    self.arguments(name, multiclass.parameters)?.0,
                    name.span,
                ));
            }
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        let classes = &*self.arena.alloc_slice_copy(&classes);
        let lets = &*self.arena.alloc_slice_copy(if written { &self.lets } else { &[] });
        for (multiclass, arguments, span) in multiclasses {
            head.span = span;
            self.emit(Statement::Defm(self.arena.alloc(Defm {
                head,
                multiclass,
                arguments,
                classes,
                lets,
                written,
            })));
        }
        Ok(())
    }
}
