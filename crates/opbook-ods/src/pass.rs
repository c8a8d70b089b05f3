//! Passes.

use opbook_source::{Span, Text};

use crate::Origin;

/// A pass's declaration.
#[derive(Clone, Debug, Default)]
pub struct Pass {
    pub origin: Origin,
    /// Its name in a pipeline: `tosa-to-linalg`.
    pub argument: String,
    /// The C++ class of the op or interface that it runs on; `None` if it runs on any op.
    pub anchor: Option<String>,
    pub summary: Text,
    pub description: Text,
    pub options: Vec<PassOption>,
    pub statistics: Vec<Statistic>,
    /// C++ class names, as written.
    pub dependent_dialects: Vec<String>,
}

/// An option of a [`Pass`].
#[derive(Clone, Debug, Default)]
pub struct PassOption {
    /// Its name in a pipeline.
    pub argument: String,
    pub span: Option<Span>,
    /// For a list, that of its elements.
    pub cpp_type: String,
    pub is_list: bool,
    /// C++; may be empty.
    pub default_value: String,
    pub description: Text,
    /// C++ for `llvm::cl`, which often lists the values allowed.
    pub extra_flags: String,
}

/// A counter that a [`Pass`] reports.
#[derive(Clone, Debug, Default)]
pub struct Statistic {
    pub name: String,
    pub description: Text,
}
