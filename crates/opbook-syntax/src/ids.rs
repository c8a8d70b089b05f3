//! Indices of tokens and statements, each with its own type so that none is taken for a byte offset.

use std::marker::PhantomData;
use std::ops::{Add, AddAssign, Index, IndexMut, Sub};

/// An index into a [`List`].
pub trait Id: Copy + Ord + Add<usize, Output = Self> + Sub<usize, Output = Self> {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(usize);

        impl $name {
            pub const FIRST: Self = Self(0);

            /// The ids from this one up to, but without, `end`.
            pub fn to(self, end: Self) -> Ids<Self> {
                Ids { start: self, end }
            }

            pub fn previous(self) -> Option<Self> {
                self.0.checked_sub(1).map(Self)
            }
        }

        impl Id for $name {
            fn new(index: usize) -> Self {
                Self(index)
            }

            fn index(self) -> usize {
                self.0
            }
        }

        impl Add<usize> for $name {
            type Output = Self;
            fn add(self, count: usize) -> Self {
                Self(self.0 + count)
            }
        }

        impl AddAssign<usize> for $name {
            fn add_assign(&mut self, count: usize) {
                self.0 += count;
            }
        }

        impl Sub<usize> for $name {
            type Output = Self;
            fn sub(self, count: usize) -> Self {
                Self(self.0 - count)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

id!(
    /// A token of an [`Outline`](crate::Outline).
    TokenId
);
id!(
    /// A statement of an [`Outline`](crate::Outline).
    StatementId
);

/// Neighbouring ids, as a `Range` holds neighbouring numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ids<I> {
    pub start: I,
    pub end: I,
}

pub type Tokens = Ids<TokenId>;

impl<I: Id> Ids<I> {
    pub fn is_empty(&self) -> bool {
        self.start >= self.end
    }

    pub fn contains(&self, id: I) -> bool {
        self.start <= id && id < self.end
    }
}

impl<I: Id> Iterator for Ids<I> {
    type Item = I;

    fn next(&mut self) -> Option<I> {
        if self.start >= self.end {
            return None;
        }
        self.start = self.start + 1;
        Some(self.start - 1)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.end.index().saturating_sub(self.start.index());
        (count, Some(count))
    }
}

impl<I: Id> DoubleEndedIterator for Ids<I> {
    fn next_back(&mut self) -> Option<I> {
        if self.start >= self.end {
            return None;
        }
        self.end = self.end - 1;
        Some(self.end)
    }
}

impl<I: Id> ExactSizeIterator for Ids<I> {}

/// A vector that only one kind of id indexes. It reads as a slice otherwise.
#[derive(Clone, Debug)]
pub struct List<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> List<I, T> {
    pub fn get(&self, id: I) -> Option<&T> {
        self.0.get(id.index())
    }

    pub fn ids(&self) -> Ids<I> {
        Ids { start: I::new(0), end: self.end() }
    }

    /// The id after the last.
    pub fn end(&self) -> I {
        I::new(self.0.len())
    }

    /// The first id of whose item `is_before` does not hold. The items must be sorted that way.
    pub fn first_not(&self, is_before: impl FnMut(&T) -> bool) -> I {
        I::new(self.0.partition_point(is_before))
    }

    pub fn push(&mut self, item: T) {
        self.0.push(item);
    }
}

impl<I, T> Default for List<I, T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<I, T> From<Vec<T>> for List<I, T> {
    fn from(items: Vec<T>) -> Self {
        List(items, PhantomData)
    }
}

impl<I, T> std::ops::Deref for List<I, T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<I: Id, T> Index<I> for List<I, T> {
    type Output = T;
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for List<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}
