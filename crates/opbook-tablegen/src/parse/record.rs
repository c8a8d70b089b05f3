//! `class` and `def`, and their bodies.

use std::cell::Cell;

use opbook_source::Span;

use super::recovery::is_never_in_record;
use super::value::Mode;
use super::{Name, Parser};
use crate::Value;
use crate::bang::Bang;
use crate::lex::{Kind, Sym};
use crate::program::{Def, End, Expr, Head, Let, Needs, Op, Statement, Typed};
use crate::report::{Outcome, error};
use crate::shape::{Class, Field};
use crate::string::Origin;
use crate::trail::Definition;
use crate::types::{Ancestry, Type};

/// The class or `def` that is being read.
pub(super) struct OpenRecord<'a> {
    /// The name by which a `def` can refer to itself.
    pub(super) name: Option<&'a str>,
    /// Where the variables of its body begin in [`Parser::locals`].
    pub(super) body_start: usize,
}

impl<'a, 'p, 's: 'a + 'p> Parser<'a, 'p, 's> {
    pub(super) fn class_statement(&mut self) -> Outcome {
        let name = self.name("the class's name")?;
        let class = self.declare_class(name)?;
        let outcome = self.in_record(None, |this| {
            let first = this.locals.len();
            this.define_name(Expr::ThisName, Needs::CONTEXT, name.span);
            class
                .parameters
                .set(this.parameters(|this, default| this.builder.add_variable(default))?);
            this.parents()?;
            class.ancestry.set(this.builder.ancestry_of(class, this.arena));
            this.body()?;
            this.warn_of_hidden_arguments(first);
            Ok(())
        });
        class.shape.set(Some(
            self.arena
                .alloc(self.builder.finish(class.ancestry.get(), self.arena).keep(self.arena)),
        ));
        if outcome.is_err() {
            self.classes.remove(&name.sym);
            self.failed.insert(name.sym);
        }
        outcome
    }

    /// The class of that name, ready to be filled in. It may have been declared empty before.
    fn declare_class(&mut self, name: Name<'a>) -> Outcome<&'a Class<'a>> {
        if let Some(&class) = self.classes.get(&name.sym) {
            let empty = class
                .shape
                .get()
                .is_some_and(|shape| shape.values.is_empty() && shape.variables.is_empty());
            if !empty || class.ancestry.get().all.len() > 1 {
                return Err(self.already_defined(name, class.span.get()));
            }
            self.has_changed_older_class |= class.stretch != self.eval.heap.trail.stretch;
            class.span.set(name.span);
            class.shape.set(None);
            return Ok(class);
        }
        if self.aliases.contains_key(&name.sym) {
            return Err(self
                .report
                .error(name.span, format!("`{}` is already the name of a type", name.text)));
        }
        let class = &*self.arena.alloc(Class {
            name: name.text,
            span: Cell::new(name.span),
            stretch: self.eval.heap.trail.stretch,
            parameters: Cell::new(&[]),
            ancestry: Cell::new(&Ancestry { direct: &[], all: &[] }),
            shape: Cell::new(None),
        });
        let itself = &*self.arena.alloc([class]);
        class.ancestry.set(self.arena.alloc(Ancestry { direct: itself, all: itself }));
        self.add_class(name.sym, class);
        Ok(class)
    }

    pub(super) fn add_class(&mut self, sym: Sym, class: &'a Class<'a>) {
        self.classes.insert(sym, class);
        self.declared.push(class);
        self.eval.heap.trail.defines(Definition::Class(sym, class));
    }

    pub(super) fn def_statement(&mut self) -> Outcome {
        let spelt = self.at(Kind::Ident).then(|| self.stream.sym());
        let outcome = self.head(false).and_then(|head| {
            let name =
                if let Expr::Const(Value::Str(name)) = head.name { Some(name.text) } else { None };
            self.in_record(name, |this| this.parents().and_then(|()| this.body()))?;
            Ok(head)
        });
        let head = outcome.inspect_err(|_| self.failed.extend(spelt))?;
        let shape = self.builder.finish(self.builder.ancestry(self.arena), self.arena);
        if self.waiting.is_empty() {
            // An error here has been reported, and leaves nothing to skip.
            let _ = self.eval.define_now(head, shape);
        } else {
            self.emit(Statement::Def(
                self.arena.alloc(Def { head, shape: shape.keep(self.arena) }),
            ));
        }
        Ok(())
    }

    /// The name of a `def` or `defm`. In a multiclass, `NAME` goes before one that lacks it.
    pub(super) fn head(&mut self, is_defm: bool) -> Outcome<Head<'a>> {
        let anonymous = matches!(self.stream.kind(), Kind::Colon | Kind::Semicolon | Kind::LBrace);
        let mut name = if anonymous {
            self.eval.heap.trail.give_up();
            let name = self.eval.anonymous_name();
            Typed::constant(
                Value::Str(self.eval.heap.string(name, Origin::Computed, false)),
                self.stream.span(),
            )
        } else {
            self.value_in(Mode::Name, Type::String)?
        };
        self.require(&name, Type::String, "a record's name")?;
        if self.in_multiclass && !name.needs.name && (is_defm || !anonymous) {
            let prefix = Typed { expr: Expr::Outer(0), needs: Needs::CONTEXT, ..name };
            name =
                self.combine(Op::Bang(Bang::StrConcat), &[prefix, name], Type::String, name.span)?;
        }
        Ok(Head { name: name.expr, anonymous, span: name.span })
    }

    pub(super) fn define_name(&mut self, expr: Expr<'a>, needs: Needs, span: Span) {
        self.push_local(
            Name { sym: Sym::NAME, text: "NAME", span },
            Typed { expr, ty: Type::String, span, needs },
        );
    }

    fn in_record(
        &mut self,
        name: Option<&'a str>,
        read: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        self.builder.clear();
        self.record = Some(OpenRecord { name, body_start: self.locals.len() });
        let outcome = self.scoped(read);
        self.record = None;
        outcome
    }

    fn parents(&mut self) -> Outcome {
        if let Some(record) = &mut self.record {
            record.body_start = self.locals.len();
        }
        let mut more = self.eat(Kind::Colon);
        while more {
            let name = self.name("a class's name")?;
            let parent = self.parent(name)?;
            self.builder.inherit(parent, &mut self.eval.heap)?;
            more = self.eat(Kind::Comma);
        }
        Ok(())
    }

    fn body(&mut self) -> Outcome {
        let opening = self.stream.span();
        let is_empty = self.eat(Kind::Semicolon);
        if !is_empty {
            self.expect(
                Kind::LBrace,
                if self.builder.fields().is_empty() {
                    "`:`, `{` or `;`"
                } else {
                    "`,`, `{` or `;`"
                },
            )?;
        }
        for assignment in &self.lets {
            // The error has been reported, and the record is still of use.
            let _ = self.builder.assign(assignment, &mut self.eval.heap);
        }
        if is_empty {
            return Ok(());
        }
        self.scoped(|this| {
            while !this.at(Kind::RBrace)
                && !is_never_in_record(this.stream.kind())
                && !this.report.halted()
            {
                this.or_skip(Self::body_item);
            }
        });
        if !self.eat(Kind::RBrace) {
            let unclosed = error(self.stream.span(), "expected `}` to end the record before this");
            self.report.add(unclosed.with_related(opening, "its body begins here"));
        } else if self.eat(Kind::Semicolon) {
            self.report.error(self.stream.previous(), "no `;` follows the `}` of a record");
        }
        Ok(())
    }

    fn body_item(&mut self) -> Outcome {
        match self.stream.kind() {
            Kind::Let => {
                self.stream.advance();
                let assignment = self.assignment()?;
                self.builder.assign(&assignment, &mut self.eval.heap)?;
            }
            Kind::Defvar => {
                self.stream.advance();
                let (name, mut value) = self.defvar()?;
                if self.builder.slot(name.sym).is_some() {
                    return Err(self
                        .report
                        .error(name.span, format!("`{}` is already a field", name.text)));
                }
                if let Expr::Node(_) = value.expr {
                    value.expr = self.builder.add_variable(value.expr);
                }
                self.define(name, value)?;
            }
            Kind::Assert | Kind::Dump => {
                let check = self.check()?;
                self.builder.add_check(check);
            }
            _ => self.declaration()?,
        }
        self.end_statement();
        Ok(())
    }

    /// `name{bits} = value`, `append name = value` or `prepend name = value`, after `let`.
    pub(super) fn assignment(&mut self) -> Outcome<Let<'a>> {
        let mut name = self.name("a field's name")?;
        // These are no keywords: `let append = 1` sets a field.
        let end = match name.text {
            "prepend" if self.at(Kind::Ident) => Some(End::Front),
            "append" if self.at(Kind::Ident) => Some(End::Back),
            _ => None,
        };
        if end.is_some() {
            name = self.name("a field's name")?;
        }
        let bits = if self.at(Kind::LBrace) || self.at(Kind::Less) {
            Some(self.bit_positions()?)
        } else {
            None
        };
        self.expect(Kind::Equal, "`=`")?;
        let slot = self.record.as_ref().and_then(|_| self.builder.slot(name.sym));
        let value = self
            .value_in(Mode::Value, slot.map_or(Type::Any, |slot| self.builder.fields()[slot].ty))?;
        Ok(Let { sym: name.sym, name: name.text, span: name.span, bits, end, value })
    }

    fn declaration(&mut self) -> Outcome {
        let loose = self.eat(Kind::Field);
        if self.at(Kind::Ident) && self.stream.next_kind() == Kind::Equal {
            let bare = error(self.stream.span(), "expected `let` or a type before this name");
            return Err(self.report.add(bare.with_help(format!(
                "to set the field, write `let {} = ...`",
                self.stream.text()
            ))));
        }
        let ty = self.ty()?;
        let name = self.name("the field's name")?;
        let body_start = self.record.as_ref().map_or(0, |record| record.body_start);
        if name.sym == Sym::NAME || self.has_local(name.sym, body_start) {
            return Err(self
                .report
                .error(name.span, format!("`{}` is already a variable", name.text)));
        }
        self.builder.declare(
            name.sym,
            Field { name: name.text, ty, loose },
            name.span,
            &mut self.eval.heap,
        )?;
        if self.eat(Kind::Equal) {
            let value = self.value_in(Mode::Value, ty)?;
            let assignment = Let {
                sym: name.sym,
                name: name.text,
                span: name.span,
                bits: None,
                end: None,
                value,
            };
            self.builder.assign(&assignment, &mut self.eval.heap)?;
        }
        Ok(())
    }
}
