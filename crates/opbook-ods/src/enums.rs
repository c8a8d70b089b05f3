//! Enums and bit enums.

use opbook_source::{Span, Text};

use crate::Origin;
use crate::definition::qualify;

/// An enum, however attributes and properties store it.
#[derive(Clone, Debug, Default)]
pub struct Enum {
    pub origin: Origin,
    /// The C++ name without its namespace.
    pub name: String,
    pub cpp_namespace: String,
    pub summary: Text,
    /// Recent releases fill this with a list of the cases unless the author wrote one.
    pub description: Text,
    /// Whether `description` is that list.
    pub has_generated_description: bool,
    pub cases: Vec<EnumCase>,
    pub bit_width: u32,
    /// Set if cases combine.
    pub bits: Option<BitEnum>,
    /// Whether it is stored as a string, as `StrEnumAttr` is up to LLVM 14.
    pub is_string: bool,
    /// The C++ class of the integer attribute that ODS generates for it, if it does.
    pub specialized_attribute: Option<String>,
}

/// One value of an [`Enum`].
#[derive(Clone, Debug, Default)]
pub struct EnumCase {
    /// The C++ name.
    pub symbol: String,
    /// How the IR spells it.
    pub keyword: String,
    pub value: i64,
    pub span: Option<Span>,
}

/// How the cases of a bit enum are written together.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BitEnum {
    /// Holds `|` or `,`, and maybe blanks.
    pub separator: String,
    /// Whether a group's name is printed in place of its members.
    pub prints_groups: bool,
    /// Whether a combination is printed in quotes.
    pub prints_quoted: bool,
}

impl Enum {
    /// The C++ name with its namespace as written.
    pub fn cpp_type(&self) -> String {
        qualify(&self.cpp_namespace, &self.name)
    }

    /// The case that the IR spells as `keyword`.
    pub fn case(&self, keyword: &str) -> Option<&EnumCase> {
        self.cases.iter().find(|case| case.keyword == keyword)
    }
}
