//! What a stretch of statements defines and relies on, so that another root can take it over.

use crate::Record;
use crate::eval::Instantiation;
use crate::lex::Sym;
use crate::program::{Multiclass, Typed};
use crate::shape::Class;
use crate::types::Type;

/// One reading of a *stretch*: the top-level statements between two directives or includes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct StretchId(pub(crate) u32);

/// Something that later statements can find.
#[derive(Clone, Copy)]
pub(crate) enum Definition<'a> {
    Class(Sym, &'a Class<'a>),
    Multiclass(Sym, &'a Multiclass<'a>),
    Alias(Sym, Type<'a>),
    Global(Sym, &'a Typed<'a>),
    Def(&'a Record<'a>),
    Instance(Instantiation<'a>),
}

/// The trail of the stretch at hand.
#[derive(Default)]
pub(crate) struct Trail<'a> {
    pub(crate) stretch: StretchId,
    /// While this is false, nothing is noted.
    pub(crate) is_wanted: bool,
    /// In order.
    pub(crate) definitions: Vec<Definition<'a>>,
    /// The other stretches whose definitions it has found.
    pub(crate) uses: Vec<StretchId>,
    /// The names under which it has found no record.
    pub(crate) missing: Vec<&'a str>,
}

impl<'a> Trail<'a> {
    #[inline]
    pub(crate) fn defines(&mut self, definition: Definition<'a>) {
        if self.is_wanted {
            self.definitions.push(definition);
        }
    }

    #[inline]
    pub(crate) fn uses(&mut self, owner: StretchId) {
        if self.is_wanted && owner != self.stretch && !self.uses.contains(&owner) {
            self.uses.push(owner);
        }
    }

    pub(crate) fn misses(&mut self, name: &'a str) {
        if self.is_wanted && self.missing.last() != Some(&name) {
            self.missing.push(name);
        }
    }

    /// The stretch has seen something that differs from root to root and is not noted, such as the
    /// number of an anonymous record.
    pub(crate) fn give_up(&mut self) {
        self.is_wanted = false;
    }
}
