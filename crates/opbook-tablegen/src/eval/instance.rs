//! Makes one record: each field is evaluated once, when it is first read.

use std::cell::Cell;
use std::hash::BuildHasher;

use opbook_source::{Diagnostic, Limit, Severity, Span};
use rustc_hash::FxBuildHasher;

use super::{Env, Evaluator};
use crate::lex::Sym;
use crate::print::Commas;
use crate::program::{Arguments, Check, Expr};
use crate::record::{ANONYMOUS, Slot};
use crate::report::{Outcome, Stop};
use crate::shape::{Class, Shape};
use crate::trail::Definition;
use crate::value::{Extent, UnresolvedKind};
use crate::{Record, Value};

/// A record that is being made.
pub(super) struct Instance<'a, 'e> {
    pub(super) record: &'a Record<'a>,
    pub(super) shape: Shape<'a, 'e>,
    /// The index of its first variable in [`Evaluator::variables`].
    pub(super) base: usize,
    pub(super) scope: u32,
    /// The record that asked for this one.
    pub(super) outer: Option<&'e Instance<'a, 'e>>,
    pub(super) depth: u32,
}

/// An anonymous record, with the class and the arguments that give it.
#[derive(Clone, Copy)]
pub(crate) struct Instantiation<'a> {
    hash: u64,
    key: &'a Key<'a>,
}

struct Key<'a> {
    class: &'a Class<'a>,
    values: &'a [Value<'a>],
    named: &'a [u32],
    record: &'a Record<'a>,
}

impl<'a> Instantiation<'a> {
    pub(crate) fn record(self) -> &'a Record<'a> {
        self.key.record
    }

    fn is_of(self, hash: u64, class: &Class<'a>, values: &[Value<'a>], named: &[u32]) -> bool {
        self.hash == hash
            && std::ptr::eq(self.key.class, class)
            && self.key.values == values
            && self.key.named.iter().eq(named)
    }
}

impl<'a, 'e> Env<'a, 'e> {
    #[inline]
    pub(super) fn instance(self) -> &'e Instance<'a, 'e> {
        self.instance.expect("the parser resolves a record's names only inside that record")
    }

    /// The records being made, from the innermost.
    pub(super) fn instances(self) -> impl Iterator<Item = &'e Instance<'a, 'e>> {
        std::iter::successors(self.instance, |instance| instance.outer)
    }
}

impl<'a, 'e> Instance<'a, 'e> {
    #[inline]
    fn env(&'e self, frame: u32) -> Env<'a, 'e> {
        Env { instance: Some(self), frame, scope: self.scope }
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn anonymous_name(&mut self) -> &'a str {
        self.next_anonymous += 1;
        self.name_for(self.next_anonymous - 1)
    }

    /// The name of the anonymous record with that number.
    pub(crate) fn name_for(&self, number: u32) -> &'a str {
        // By hand, because `format!` would cost as much as a small record does.
        let digits = number.checked_ilog10().unwrap_or(0) + 1;
        let mut name = bumpalo::collections::String::with_capacity_in(
            ANONYMOUS.len() + digits as usize,
            self.heap.arena,
        );
        name.push_str(ANONYMOUS);
        for place in (0..digits).rev() {
            name.push(char::from(b'0' + (number / 10_u32.pow(place) % 10) as u8));
        }
        name.into_bump_str()
    }

    /// A record whose constant fields are set, and whose variables are pushed.
    #[inline]
    pub(super) fn begin(
        &mut self,
        name: &'a str,
        span: Span,
        shape: &Shape<'a, '_>,
    ) -> Outcome<Record<'a>> {
        self.next_id += 1;
        self.heap.within(Limit::Records, self.next_id.into(), span)?;
        self.heap.spend(
            shape.values.len() + shape.variables.len() / 4 + size_of::<Record<'_>>() / 16,
            span,
        )?;
        self.variables.resize(self.variables.len() + shape.variables.len(), Slot::Pending);
        let slots =
            self.heap.arena.alloc_slice_fill_iter(shape.values.iter().map(
                |value| match value.item {
                    Expr::Const(value) => Cell::new(Slot::Done(value)),
                    _ => Cell::new(Slot::Pending),
                },
            ));
        Ok(Record {
            id: Cell::new(self.next_id - 1),
            name: Cell::new(name),
            anonymous: true,
            stretch: self.heap.trail.stretch,
            span,
            made_by: &[],
            unlisted: 0,
            layout: shape.layout,
            slots,
            lets: &[],
        })
    }

    /// Evaluates every field and check, also after one has failed, and pops the variables.
    pub(super) fn complete(&mut self, instance: &Instance<'a, '_>) -> Outcome {
        let mut outcome = Ok(());
        for (index, slot) in instance.record.slots.iter().enumerate() {
            if !matches!(slot.get(), Slot::Done(_)) {
                outcome = outcome.and(self.field(instance, index).map(drop));
            }
        }
        for check in instance.shape.checks {
            outcome = outcome.and(self.check(check.item, instance.env(check.frame)));
        }
        self.variables.truncate(instance.base);
        outcome
    }

    /// The record for `class` with the arguments in `self.operands[first..]`.
    pub(super) fn instantiate(
        &mut self,
        class: &'a Class<'a>,
        arguments: Arguments<'a>,
        first: usize,
        span: Span,
        env: Env<'a, '_>,
    ) -> Outcome<Value<'a>> {
        let values = &self.operands[first..];
        let extent = Extent::of(values.iter().copied());
        if extent.names_field {
            return self.heap.stuck(
                format_args!("{}<{}>", class.name, Commas(values.iter())),
                values,
                span,
            );
        }
        let text: usize =
            values.iter().filter_map(|value| value.as_str()).map(|string| string.text.len()).sum();
        self.heap.spend(extent.size as usize + text / 64, span)?;
        let hash = FxBuildHasher.hash_one((std::ptr::from_ref(class), values));
        let same = |known: &Instantiation<'a>| known.is_of(hash, class, values, arguments.named);
        if let Some(known) = self.instantiations.find(hash, same) {
            self.heap.trail.uses(known.record().stretch);
            return Ok(Value::Record(known.record()));
        }
        let Some(&shape) = class.shape.get() else {
            return Err(self.fail(
                span,
                env,
                format!("the class `{}` is not complete yet", class.name),
            ));
        };
        let values = &*self.heap.arena.alloc_slice_copy(values);
        let depth = env.instance.map_or(0, |outer| outer.depth + 1);
        self.heap.within(Limit::InstantiationDepth, depth.into(), span)?;
        let (base, name) = (self.variables.len(), self.anonymous_name());
        let record = &*self.heap.arena.alloc(self.begin(name, span, &shape)?);
        for (parameter, &value) in arguments.parameters().zip(values) {
            self.variables[base + parameter] = Slot::Done(value);
        }
        let outcome =
            self.complete(&Instance { record, shape, base, scope: 0, outer: env.instance, depth });
        // A failed record is kept too, so that asking again does not repeat its errors.
        let key = self.heap.arena.alloc(Key { class, values, named: arguments.named, record });
        self.add_instance(Instantiation { hash, key });
        outcome.map(|()| Value::Record(record))
    }

    pub(crate) fn add_instance(&mut self, instance: Instantiation<'a>) {
        self.instantiations.insert_unique(instance.hash, instance, |known| known.hash);
        self.all.push(instance.record());
        self.heap.trail.defines(Definition::Instance(instance));
    }

    /// Whether there is a record of the same class with the same arguments.
    pub(crate) fn has_instance(&self, Instantiation { hash, key }: Instantiation<'a>) -> bool {
        let same = |known: &Instantiation<'a>| known.is_of(hash, key.class, key.values, key.named);
        self.instantiations.find(hash, same).is_some()
    }

    #[inline]
    pub(super) fn variable(
        &mut self,
        instance: &Instance<'a, '_>,
        index: usize,
    ) -> Outcome<Value<'a>> {
        match self.variables[instance.base + index] {
            Slot::Done(value) => Ok(value),
            Slot::Failed => Err(Stop),
            // A variable names only earlier ones, so any cycle runs through a field, which notices.
            Slot::Pending | Slot::Busy => self.force_variable(instance, index),
        }
    }

    fn force_variable(&mut self, instance: &Instance<'a, '_>, index: usize) -> Outcome<Value<'a>> {
        let bound = &instance.shape.variables[index];
        let value = self.deeper(|this| this.eval(&bound.item, instance.env(bound.frame)));
        self.variables[instance.base + index] = value.map_or(Slot::Failed, Slot::Done);
        value
    }

    /// A field by its bare name. An unset one stays a name, as in LLVM.
    pub(super) fn own_field(
        &mut self,
        instance: &Instance<'a, '_>,
        sym: Sym,
        hint: u32,
    ) -> Outcome<Value<'a>> {
        let layout = instance.record.layout;
        let slot = layout.slot(sym, hint).expect("a record has the fields of its classes");
        Ok(match self.field(instance, slot)? {
            Value::Unset => self.heap.unresolved(layout.fields[slot].name, UnresolvedKind::Field),
            value => value,
        })
    }

    /// `record.field`, where the record may be one that is still being made.
    pub(super) fn field_of(
        &mut self,
        record: &'a Record<'a>,
        sym: Sym,
        hint: u32,
        span: Span,
        env: Env<'a, '_>,
    ) -> Outcome<Value<'a>> {
        let Some(slot) = record.layout.slot(sym, hint) else {
            return Err(self.fail(
                span,
                env,
                format!("`{}` does not have this field", record.name()),
            ));
        };
        if let Slot::Done(value) = record.slots[slot].get() {
            return Ok(value);
        }
        let instance = env.instances().find(|instance| std::ptr::eq(instance.record, record));
        self.field(instance.ok_or(Stop)?, slot)
    }

    #[inline]
    fn field(&mut self, instance: &Instance<'a, '_>, slot: usize) -> Outcome<Value<'a>> {
        let record = instance.record;
        match record.slots[slot].get() {
            Slot::Done(value) => Ok(value),
            Slot::Failed => Err(Stop),
            Slot::Busy => {
                let message =
                    format!("the field `{}` depends on itself", record.layout.fields[slot].name);
                Err(self.fail(
                    record.field_span(record.layout.fields[slot].name),
                    instance.env(0),
                    message,
                ))
            }
            Slot::Pending => {
                record.slots[slot].set(Slot::Busy);
                let written = &instance.shape.values[slot];
                let value = self
                    .deeper(|this| this.eval(&written.item, instance.env(written.frame)))
                    .and_then(|value| {
                        self.heap.convert(value, record.layout.fields[slot].ty, record.span)
                    });
                record.slots[slot].set(value.map_or(Slot::Failed, Slot::Done));
                value
            }
        }
    }

    /// A failed assertion is reported, and spoils no value.
    pub(super) fn check(&mut self, check: &Check<'a>, env: Env<'a, '_>) -> Outcome {
        let condition = check.condition.map(|condition| self.eval(&condition, env)).transpose()?;
        if condition.and_then(Value::as_int).is_some_and(|truth| truth != 0) {
            return Ok(());
        }
        let message = match self.eval(&check.message, env)? {
            Value::Str(message) => message.text,
            Value::Record(record) => self.heap.print(record, check.span)?,
            other => self.heap.print(other, check.span)?,
        };
        self.heap.spend_bytes(message.len() + size_of::<Diagnostic>(), check.span)?;
        match condition.map(|condition| (condition, condition.as_int())) {
            None => {
                self.heap.report.add(Diagnostic::new(Severity::Note, "dump", check.span, message))
            }
            Some((_, Some(_))) => {
                self.fail(check.span, env, format!("assertion failed: {message}"))
            }
            Some((other, None)) => {
                self.fail(check.span, env, format!("the condition is `{other}`, not a number"))
            }
        };
        Ok(())
    }
}
