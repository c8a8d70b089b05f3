//! Static types, and which convert to which.

use std::{fmt, ptr};

use bumpalo::Bump;

use crate::Value;
use crate::shape::Class;
use crate::value::descend;

/// As with [`Value`], each variant holds one whole word.
#[derive(Clone, Copy)]
pub(crate) enum Type<'a> {
    /// The type of `?`, and of the elements of `[]`: it fits anywhere.
    Any,
    Bit,
    Int,
    String,
    Dag,
    Bits(usize),
    List(&'a Type<'a>),
    Class(&'a Class<'a>),
    /// A record that has all of these classes, which may be none.
    Record(&'a Ancestry<'a>),
}

/// The classes of a record.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ancestry<'a> {
    pub(crate) direct: &'a [&'a Class<'a>],
    /// Each after its own parents. A class reached on two paths stands twice, as in LLVM 22.
    pub(crate) all: &'a [&'a Class<'a>],
}

impl<'a> Ancestry<'a> {
    #[inline]
    pub(crate) fn has(&self, class: &Class<'a>) -> bool {
        self.all.iter().any(|own| ptr::eq(*own, class))
    }
}

impl<'a> Type<'a> {
    /// The type of a value. Lists do not know theirs.
    #[inline]
    pub(crate) fn of(value: Value<'a>) -> Type<'a> {
        match value {
            Value::Bit(_) => Type::Bit,
            Value::Int(_) => Type::Int,
            Value::Str(_) => Type::String,
            Value::Dag(_) => Type::Dag,
            Value::Bits(bits) => Type::Bits(bits.items.len()),
            Value::Record(record) => Type::Record(record.layout.ancestry),
            Value::List(_) | Value::Unset | Value::Unresolved(_) => Type::Any,
        }
    }

    /// The narrowest type of a record, or of lists with nothing but records in them.
    pub(crate) fn of_records(value: Value<'a>, arena: &'a Bump) -> Option<Type<'a>> {
        match value {
            Value::Record(_) => Some(Type::of(value)),
            Value::List(list) if !list.items.is_empty() => descend(list.extent, || {
                let widen =
                    |so_far: Type<'a>, &item| Type::of_records(item, arena)?.unify(so_far, arena);
                Some(Type::List(arena.alloc(list.items.iter().try_fold(Type::Any, widen)?)))
            }),
            _ => None,
        }
    }

    /// `None` unless this is a type of records.
    #[inline]
    pub(crate) fn ancestry(self) -> Option<&'a Ancestry<'a>> {
        match self {
            Type::Class(class) => Some(class.ancestry.get()),
            Type::Record(ancestry) => Some(ancestry),
            _ => None,
        }
    }

    /// `None` unless this is, or could be, a list.
    pub(crate) fn element(self) -> Option<Type<'a>> {
        match self {
            Type::List(element) => Some(*element),
            Type::Any => Some(Type::Any),
            _ => None,
        }
    }

    /// Whether a value may have to change its form to get this type.
    #[inline]
    pub(crate) fn is_numeric(mut self) -> bool {
        while let Type::List(element) = self {
            self = *element;
        }
        matches!(self, Type::Bit | Type::Int | Type::Bits(_))
    }

    /// Whether a value of this type may be given where `wanted` is asked for.
    #[inline]
    pub(crate) fn fits(mut self, mut wanted: Type<'a>) -> bool {
        while let (Type::List(own), Type::List(other)) = (self, wanted) {
            (self, wanted) = (*own, *other);
        }
        match (self, wanted) {
            (Type::Any, _) | (_, Type::Any) => true,
            (Type::String, Type::String) | (Type::Dag, Type::Dag) => true,
            (Type::Bit | Type::Int | Type::Bits(_), Type::Int) => true,
            (Type::Bit | Type::Int | Type::Bits(1), Type::Bit) => true,
            (Type::Int, Type::Bits(_)) | (Type::Bit, Type::Bits(1)) => true,
            (Type::Bits(own), Type::Bits(other)) => own == other,
            (_, Type::Class(class)) => self.ancestry().is_some_and(|own| own.has(class)),
            (_, Type::Record(other)) => {
                self.ancestry().is_some_and(|own| other.direct.iter().all(|class| own.has(class)))
            }
            _ => false,
        }
    }

    /// The narrowest type that values of both types fit, if there is one.
    pub(crate) fn unify(self, other: Type<'a>, arena: &'a Bump) -> Option<Type<'a>> {
        match (self, other) {
            (Type::Any, known) | (known, Type::Any) => Some(known),
            (Type::List(a), Type::List(b)) if ptr::eq(a, b) => Some(self),
            (Type::List(a), Type::List(b)) => {
                Some(Type::List(arena.alloc(opbook_source::with_stack(|| a.unify(*b, arena))?)))
            }
            _ if self.fits(other) => Some(other),
            _ if other.fits(self) => Some(self),
            _ => {
                let (own, other) = (self.ancestry()?, other.ancestry()?);
                let all: Vec<_> =
                    own.all.iter().copied().filter(|class| other.has(class)).collect();
                let mut direct: Vec<&Class<'a>> = Vec::new();
                for class in all.iter().rev() {
                    if !direct.iter().any(|kept| kept.ancestry.get().has(class)) {
                        direct.push(class);
                    }
                }
                let (direct, all) = (arena.alloc_slice_copy(&direct), arena.alloc_slice_copy(&all));
                Some(Type::Record(arena.alloc(Ancestry { direct, all })))
            }
        }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Any => f.write_str("?"),
            Type::Bit => f.write_str("bit"),
            Type::Int => f.write_str("int"),
            Type::String => f.write_str("string"),
            Type::Dag => f.write_str("dag"),
            Type::Bits(width) => write!(f, "bits<{width}>"),
            Type::List(element) => opbook_source::with_stack(|| write!(f, "list<{element}>")),
            Type::Class(class) | Type::Record(Ancestry { direct: [class], .. }) => {
                f.write_str(class.name)
            }
            Type::Record(ancestry) => {
                let names: Vec<_> = ancestry.direct.iter().map(|class| class.name).collect();
                write!(f, "{{{}}}", names.join(", "))
            }
        }
    }
}
