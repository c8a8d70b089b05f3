//! Where LLVM's releases differ in what MLIR itself reads, apart from any dialect.

use std::ops::RangeInclusive;

use opbook_ods::Dialect;

use crate::{Context, Parser, builtin};

/// Something that only some releases do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quirk {
    /// `memref<4xf32, offset: 0, strides: [1]>`, `opaque<…>` and `[:i32 1, 2]`.
    OldBuiltinSyntax,
    /// `prop-dict` refuses a name that the op lacks, or that its format spells elsewhere.
    CheckedPropertyNames,
    /// The type `token`.
    TokenType,
    /// The type `f8E5M3FNU`.
    ScaleFloat,
    /// `dense<tensor<2xi32> : [1 : i32, 2 : i32]>`.
    TypeFirstElements,
    /// In `struct(…)`, an array that is not the last member stands in `[…]`.
    BracketedArrays,
    /// `prop-dict` reads `<name = value, flag>`.
    KeyedProperties,
    /// `builtin.module` has a `prop-dict`, and strict properties.
    StrictModule,
}

impl Quirk {
    pub(crate) fn releases(self) -> RangeInclusive<u32> {
        match self {
            Quirk::OldBuiltinSyntax => 0..=15,
            Quirk::CheckedPropertyNames => 21..=u32::MAX,
            Quirk::TokenType
            | Quirk::ScaleFloat
            | Quirk::TypeFirstElements
            | Quirk::BracketedArrays => 23..=u32::MAX,
            Quirk::KeyedProperties | Quirk::StrictModule => 24..=u32::MAX,
        }
    }
}

impl Context {
    /// Whether the release that `dialect` is built with has the quirk; `None` if it is not known,
    /// as for a bundled dialect. Finding out may search the disk, so ask only where it matters.
    pub(crate) fn has_quirk(&self, quirk: Quirk, dialect: Option<&Dialect>) -> Option<bool> {
        let release = match dialect.filter(|it| it.name != builtin::NAME) {
            Some(dialect) => self.dialect(&dialect.name)?.release,
            None => self.release(),
        };
        Some(quirk.releases().contains(&release?))
    }
}

impl Parser<'_> {
    /// As [`Context::has_quirk`], for the op that is being read.
    pub(crate) fn has_quirk(&self, quirk: Quirk) -> Option<bool> {
        let op = self.current.info.and_then(|info| info.definition.as_deref());
        self.context.has_quirk(quirk, op.map(|op| &*op.dialect))
    }

    /// Whether to read the syntax of a quirk: where the release is not known, it may be meant.
    pub(crate) fn allows(&self, quirk: Quirk) -> bool {
        self.has_quirk(quirk) != Some(false)
    }
}
