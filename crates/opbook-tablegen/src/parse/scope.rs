//! What an identifier means, and the types that names stand for.

use opbook_source::{Diagnostic, Limit};

use super::{Name, Parser};
use crate::Value;
use crate::lex::{Kind, Sym};
use crate::program::{Expr, Needs, Node, Op, Typed};
use crate::report::{Outcome, Stop, error, suggesting};
use crate::shape::Class;
use crate::trail::Definition;
use crate::types::Type;

pub(super) struct Local<'a> {
    sym: Sym,
    /// For a bang operator's variable, `Expr::Bound` holds its level.
    value: Typed<'a>,
    pub(super) uses: u32,
    /// Where a field of the same name was first read in its stead.
    hidden_at: Option<opbook_source::Span>,
}

impl<'a, 'p, 's: 'a + 'p> Parser<'a, 'p, 's> {
    /// Reads something with a scope of its own.
    #[inline]
    pub(super) fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.locals.len();
        let outer = self.scope_start.replace(start);
        let result = read(self);
        self.locals.truncate(start);
        self.scope_start = outer;
        result
    }

    pub(super) fn push_local(&mut self, name: Name<'a>, value: Typed<'a>) {
        self.locals.push(Local {
            sym: name.sym,
            value: Typed { span: name.span, ..value },
            uses: 0,
            hidden_at: None,
        });
    }

    pub(super) fn has_local(&self, sym: Sym, first: usize) -> bool {
        self.locals[first..].iter().any(|local| local.sym == sym)
    }

    /// Defines a variable in the innermost scope, which must not have one of that name.
    pub(super) fn define(&mut self, name: Name<'a>, value: Typed<'a>) -> Outcome {
        let earlier = match self.scope_start {
            Some(start) => self.locals[start..]
                .iter()
                .find(|local| local.sym == name.sym)
                .map(|local| local.value.span),
            None => {
                let record = self.eval.by_name.get(name.text).map(|record| record.span);
                record.or(self.globals.get(&name.sym).map(|(global, _)| global.span))
            }
        };
        if let Some(earlier) = earlier {
            return Err(self.already_defined(name, earlier));
        }
        match self.scope_start {
            Some(_) => self.push_local(name, value),
            None => {
                let value = &*self.arena.alloc(Typed { span: name.span, ..value });
                let trail = &mut self.eval.heap.trail;
                trail.misses(name.text);
                trail.defines(Definition::Global(name.sym, value));
                self.globals.insert(name.sym, (value, trail.stretch));
            }
        }
        Ok(())
    }

    #[cold]
    pub(super) fn already_defined(&self, name: Name<'a>, earlier: opbook_source::Span) -> Stop {
        let second = error(name.span, format!("`{}` is already defined", name.text));
        self.report.add(second.with_related(earlier, "the first definition is here"))
    }

    /// A variable or field. A record's fields rank below its `defvar`s and above its arguments.
    #[inline]
    pub(super) fn local(&mut self, name: Name<'a>) -> Option<Typed<'a>> {
        let found = self.locals.iter().rposition(|local| local.sym == name.sym);
        if let Some(record) = &self.record
            && found.is_none_or(|index| index < record.body_start)
            && let Some(slot) = self.builder.slot(name.sym)
        {
            if let Some(hidden) = found {
                self.locals[hidden].hidden_at.get_or_insert(name.span);
            }
            let ty = self.builder.fields()[slot].ty;
            let mut expr = Expr::Field { sym: name.sym, hint: slot as u32 };
            if let Type::Bits(_) = ty {
                expr = Node::wrap(Op::NameUnsetBits(name.text), &[expr], name.span, self.arena);
            }
            return Some(Typed { expr, ty, span: name.span, needs: Needs::CONTEXT });
        }
        let local = &mut self.locals[found?];
        local.uses = local.uses.saturating_add(1);
        let mut value = Typed { span: name.span, ..local.value };
        if let Expr::Bound(level) = &mut value.expr {
            *level = u32::from(self.bound) - 1 - *level;
        }
        Some(value)
    }

    /// A `def`, a global variable, or the `def` that is being read.
    #[inline]
    pub(super) fn global(&mut self, name: Name<'a>) -> Outcome<Typed<'a>> {
        if let Some(&record) = self.eval.by_name.get(name.text) {
            self.eval.heap.trail.uses(record.stretch);
            return Ok(Typed::constant(Value::Record(record), name.span));
        }
        self.eval.heap.trail.misses(name.text);
        if let Some(&(global, stretch)) = self.globals.get(&name.sym) {
            self.eval.heap.trail.uses(stretch);
            return Ok(Typed { span: name.span, ..*global });
        }
        if self.record.as_ref().is_some_and(|record| record.name == Some(name.text)) {
            let ty = Type::Record(self.builder.ancestry(self.arena));
            return Ok(Typed { expr: Expr::This, ty, span: name.span, needs: Needs::CONTEXT });
        }
        if self.classes.contains_key(&name.sym) {
            let class = error(name.span, format!("`{}` is a class, not a value", name.text));
            return Err(self
                .report
                .add(class.with_help(format!("write `{}<>` for an instance", name.text))));
        }
        let variables =
            self.locals.iter().map(|local| local.sym).chain(self.globals.keys().copied());
        let fields =
            self.builder.fields().iter().map(|field| field.name).filter(|_| self.record.is_some());
        let known = variables
            .map(|sym| self.stream.name(sym))
            .chain(fields)
            .chain(self.eval.by_name.keys().copied());
        Err(self.unknown("record or variable", name, known))
    }

    #[inline]
    pub(super) fn class(&mut self, name: Name<'a>) -> Outcome<&'a Class<'a>> {
        let Some(&class) = self.classes.get(&name.sym) else {
            return Err(self.unknown("class", name, self.declared.iter().map(|class| class.name)));
        };
        self.eval.heap.trail.uses(class.stretch);
        Ok(class)
    }

    #[cold]
    pub(super) fn unknown(
        &self,
        kind: &str,
        name: Name<'a>,
        known: impl Iterator<Item = &'a str>,
    ) -> Stop {
        if self.failed.contains(&name.sym) {
            return Stop;
        }
        self.report.add(suggesting(
            error(name.span, format!("there is no {kind} `{}`", name.text)),
            name.text,
            known,
        ))
    }

    /// Warns of each argument of the class at hand that a field hid wherever it was meant.
    pub(super) fn warn_of_hidden_arguments(&self, first: usize) {
        for local in self.locals[first..].iter().filter(|local| local.uses == 0) {
            if let Some(span) = local.hidden_at {
                let name = self.stream.name(local.sym);
                let message = format!(
                    "this is the field `{name}`, which hides the template argument of that name"
                );
                let warning = Diagnostic::warning("hidden-argument", span, message)
                    .with_related(local.value.span, "this argument is never read")
                    .with_help("rename the argument");
                self.report.add(warning);
            }
        }
    }

    pub(super) fn ty(&mut self) -> Outcome<Type<'a>> {
        let kind = self.stream.kind();
        if kind == Kind::Ident {
            let name = self.name("a type")?;
            let Some(&(alias, stretch)) = self.aliases.get(&name.sym) else {
                return self.class(name).map(Type::Class);
            };
            self.eval.heap.trail.uses(stretch);
            return Ok(alias);
        }
        let simple = match kind {
            Kind::Bit => Some(Type::Bit),
            Kind::IntType => Some(Type::Int),
            Kind::StringType | Kind::CodeType => Some(Type::String),
            Kind::Dag => Some(Type::Dag),
            Kind::Bits | Kind::List => None,
            _ => return Err(self.expected("a type")),
        };
        self.stream.advance();
        if let Some(simple) = simple {
            return Ok(simple);
        }
        if kind == Kind::List {
            return Ok(Type::List(self.arena.alloc(self.type_argument()?)));
        }
        self.expect(Kind::Less, "`<`")?;
        let span = self.stream.span();
        let width = u64::try_from(self.integer()?)
            .map_err(|_| self.report.error(span, "a width cannot be negative"))?;
        self.eval.heap.within(Limit::ListSize, width, span)?;
        self.expect(Kind::Greater, "`>`")?;
        Ok(Type::Bits(width as usize))
    }

    /// `<type>`
    pub(super) fn type_argument(&mut self) -> Outcome<Type<'a>> {
        self.expect(Kind::Less, "`<` and a type")?;
        let ty = self.nested(Self::ty)?;
        self.expect(Kind::Greater, "`>`")?;
        Ok(ty)
    }
}
