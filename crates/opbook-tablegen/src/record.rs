//! A record, and reading its fields.

use std::cell::Cell;

use opbook_source::{Span, Text};

use crate::shape::Layout;
use crate::trail::StretchId;
use crate::{Dag, Value};

/// What the names of anonymous records begin with.
pub(crate) const ANONYMOUS: &str = "anonymous_";

/// A `def`, or an anonymous instance of a class.
///
/// The typed readers give `None` for a field that is missing, unset or of another type. Each
/// scans the field names.
pub struct Record<'a> {
    /// This and an anonymous record's name are set anew in each root that shares it.
    pub(crate) id: Cell<u32>,
    pub(crate) name: Cell<&'a str>,
    pub(crate) anonymous: bool,
    pub(crate) stretch: StretchId,
    pub(crate) span: Span,
    /// The `defm`s that made it, from the innermost.
    pub(crate) made_by: &'a [Span],
    /// A bit for each of those that LLVM's JSON does not list.
    pub(crate) unlisted: u16,
    pub(crate) layout: &'a Layout<'a>,
    pub(crate) slots: &'a [Cell<Slot<'a>>],
    /// The fields that the `def` itself sets, and where.
    pub(crate) lets: &'a [(u32, Span)],
}

/// A field or variable on its way to a value.
#[derive(Clone, Copy)]
pub(crate) enum Slot<'a> {
    Done(Value<'a>),
    Pending,
    /// Being evaluated: to meet it again is a cycle.
    Busy,
    /// The error has been reported.
    Failed,
}

impl<'a> Record<'a> {
    /// Distinct, and nearly dense, within one root; grows in order of creation.
    #[inline]
    pub fn id(&self) -> u32 {
        self.id.get()
    }

    /// `anonymous_N` for an anonymous record.
    #[inline]
    pub fn name(&self) -> &'a str {
        self.name.get()
    }

    /// The `N` of an anonymous record.
    pub(crate) fn number(&self) -> u32 {
        self.name()[ANONYMOUS.len()..].parse().expect("the record is anonymous")
    }

    pub fn is_anonymous(&self) -> bool {
        self.anonymous
    }

    /// The name in its `def`; for an instance, the class's name where it was first asked for.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The `defm`s that made it, from the innermost to the outermost.
    pub fn made_by(&self) -> &'a [Span] {
        self.made_by
    }

    pub fn is_a(&self, class: &str) -> bool {
        self.classes().any(|name| name == class)
    }

    /// Every class that it inherits from, each after its own parents.
    pub fn classes(&self) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
        self.layout.ancestry.all.iter().map(|class| class.name)
    }

    /// The classes named in its definition.
    pub fn direct_classes(&self) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
        self.layout.ancestry.direct.iter().map(|class| class.name)
    }

    /// Every field, in order of declaration.
    pub fn fields(&self) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        self.layout.fields.iter().enumerate().map(|(slot, field)| (field.name, self.value(slot)))
    }

    /// `None` if there is no such field; [`Value::Unset`] if it is `?`.
    #[inline]
    pub fn get(&self, field: &str) -> Option<Value<'a>> {
        self.slot(field).map(|slot| self.value(slot))
    }

    #[inline]
    pub fn str(&self, field: &str) -> Option<&'a str> {
        Some(self.get(field)?.as_str()?.as_str())
    }

    /// A string with its map to the source. Its home is [`Record::field_span`].
    pub fn text(&self, field: &str) -> Option<Text> {
        Some(self.get(field)?.as_str()?.to_text(self.field_span(field)))
    }

    pub fn int(&self, field: &str) -> Option<i64> {
        self.get(field)?.as_int()
    }

    pub fn bit(&self, field: &str) -> Option<bool> {
        self.int(field).map(|value| value != 0)
    }

    pub fn record(&self, field: &str) -> Option<&'a Record<'a>> {
        self.get(field)?.as_record()
    }

    /// Empty where the other readers give `None`.
    pub fn list(&self, field: &str) -> &'a [Value<'a>] {
        self.get(field).and_then(Value::as_list).unwrap_or_default()
    }

    pub fn dag(&self, field: &str) -> Option<&'a Dag<'a>> {
        self.get(field)?.as_dag()
    }

    /// The field's name in the `let` by which this record sets it; else [`Record::span`].
    pub fn field_span(&self, field: &str) -> Span {
        let own = self
            .lets
            .iter()
            .rev()
            .find(|(slot, _)| self.layout.fields[*slot as usize].name == field);
        own.map_or(self.span, |&(_, span)| span)
    }

    #[inline]
    fn slot(&self, field: &str) -> Option<usize> {
        self.layout.fields.iter().position(|own| own.name == field)
    }

    /// A field whose evaluation failed reads as unset.
    #[inline]
    pub(crate) fn value(&self, slot: usize) -> Value<'a> {
        if let Slot::Done(value) = self.slots[slot].get() { value } else { Value::Unset }
    }
}
