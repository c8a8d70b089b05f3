//! Fully evaluated values. They live in the front end's arena and are cheap to copy.

use std::hash::{Hash, Hasher};

use opbook_source::with_stack;

use crate::{Record, Str};

/// The value of a field. `Display` prints it as LLVM does.
///
/// Values are equal by content, and records by identity. Each variant holds one whole word, so that
/// a value is passed in two registers.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Value<'a> {
    /// `?`
    Unset,
    /// 0 or 1.
    Bit(i64),
    Int(i64),
    Str(&'a Str<'a>),
    /// From the least significant bit.
    Bits(&'a List<'a>),
    List(&'a List<'a>),
    Dag(&'a Dag<'a>),
    Record(&'a Record<'a>),
    /// An operation on something unset. Only anonymous records, bits and `field`s keep these.
    Unresolved(&'a Unresolved<'a>),
}

/// The elements of a list, or the bits of a `bits`.
pub struct List<'a> {
    pub(crate) items: &'a [Value<'a>],
    pub(crate) extent: Extent,
}

/// `(operator:$name arg:$name, ...)`
pub struct Dag<'a> {
    pub operator: Value<'a>,
    pub name: Option<&'a Str<'a>>,
    pub args: &'a [DagArg<'a>],
    pub(crate) extent: Extent,
}

/// One argument of a [`Dag`]. Its name is without the `$`, and knows where it was written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DagArg<'a> {
    pub value: Value<'a>,
    pub name: Option<&'a Str<'a>>,
}

/// What is left of an expression that could not be computed.
#[derive(PartialEq, Eq, Hash)]
pub struct Unresolved<'a> {
    pub(crate) printed: &'a str,
    pub(crate) kind: UnresolvedKind<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum UnresolvedKind<'a> {
    /// The name of an unset field.
    Field,
    /// One unset bit of a field.
    FieldBit(&'a str, u32),
    Operation {
        names_field: bool,
    },
}

/// Facts about all that a value contains, kept so that nothing has to walk it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    /// Elements at every depth, counting shared ones each time, and a long string as several.
    pub(crate) size: u32,
    pub(crate) unresolved: bool,
    pub(crate) names_field: bool,
}

impl Extent {
    #[inline]
    pub(crate) fn of<'a>(items: impl IntoIterator<Item = Value<'a>>) -> Extent {
        items.into_iter().fold(Extent::default(), |all, item| {
            let one = item.extent();
            Extent {
                size: all.size.saturating_add(one.size).saturating_add(1),
                unresolved: all.unresolved | one.unresolved,
                names_field: all.names_field | one.names_field,
            }
        })
    }
}

impl<'a> Value<'a> {
    pub(crate) fn bit(is_set: bool) -> Value<'a> {
        Value::Bit(is_set.into())
    }

    pub(crate) fn is_unset(self) -> bool {
        matches!(self, Value::Unset)
    }

    /// An `int`, a `bit`, or `bits` that are all set and fit.
    #[inline]
    pub fn as_int(self) -> Option<i64> {
        match self {
            Value::Int(value) | Value::Bit(value) => Some(value),
            Value::Bits(bits) => {
                bits.items.iter().enumerate().try_fold(0, |sum, (at, bit)| match bit {
                    Value::Bit(0) => Some(sum),
                    Value::Bit(_) if at < 64 => Some(sum | 1 << at),
                    _ => None,
                })
            }
            _ => None,
        }
    }

    #[inline]
    pub fn as_str(self) -> Option<&'a Str<'a>> {
        if let Value::Str(string) = self { Some(string) } else { None }
    }

    #[inline]
    pub fn as_list(self) -> Option<&'a [Value<'a>]> {
        if let Value::List(list) = self { Some(list.items) } else { None }
    }

    pub fn as_dag(self) -> Option<&'a Dag<'a>> {
        if let Value::Dag(dag) = self { Some(dag) } else { None }
    }

    #[inline]
    pub fn as_record(self) -> Option<&'a Record<'a>> {
        if let Value::Record(record) = self { Some(record) } else { None }
    }

    #[inline]
    pub(crate) fn extent(self) -> Extent {
        match self {
            Value::Bits(list) | Value::List(list) => list.extent,
            Value::Dag(dag) => dag.extent,
            Value::Str(string) => {
                Extent { size: (string.text.len() / 256) as u32, ..Extent::default() }
            }
            Value::Unresolved(unresolved) => {
                let names_field =
                    unresolved.kind != UnresolvedKind::Operation { names_field: false };
                Extent { size: 0, unresolved: true, names_field }
            }
            _ => Extent::default(),
        }
    }
}

impl<'a> List<'a> {
    pub fn items(&self) -> &'a [Value<'a>] {
        self.items
    }
}

/// Walks into a container, minding the stack only where it could be deep.
#[inline]
pub(crate) fn descend<R>(extent: Extent, walk: impl FnOnce() -> R) -> R {
    if extent.size < 64 { walk() } else { with_stack(walk) }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Value::Unset, Value::Unset) => true,
            (Value::Bit(a), Value::Bit(b)) => a == b,
            (Value::Int(a), Value::Int(b)) => a == b,
            (Value::Str(a), Value::Str(b)) => a == b,
            (Value::Record(a), Value::Record(b)) => std::ptr::eq(a, b),
            (Value::Bits(a), Value::Bits(b)) | (Value::List(a), Value::List(b)) => {
                std::ptr::eq(a, b) || descend(a.extent, || a.items == b.items)
            }
            (Value::Dag(a), Value::Dag(b)) => {
                descend(a.extent, || (a.operator, a.name, a.args) == (b.operator, b.name, b.args))
            }
            (Value::Unresolved(a), Value::Unresolved(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value<'_> {}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match *self {
            Value::Unset => state.write_u8(2),
            Value::Bit(value) | Value::Int(value) => value.hash(state),
            Value::Str(string) => string.hash(state),
            Value::Record(record) => std::ptr::hash(record, state),
            Value::Bits(list) | Value::List(list) => {
                descend(list.extent, || list.items.hash(state))
            }
            Value::Dag(dag) => descend(dag.extent, || (dag.operator, dag.args).hash(state)),
            Value::Unresolved(unresolved) => unresolved.hash(state),
        }
    }
}
