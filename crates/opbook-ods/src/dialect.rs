//! Dialects.

use opbook_source::Text;

use crate::{Origin, Slot};

/// A dialect itself. Its ops, types and attributes are in the [`Model`](crate::Model).
#[derive(Clone, Debug, Default)]
pub struct Dialect {
    pub origin: Origin,
    /// The prefix of its ops, such as `tosa`.
    pub name: String,
    pub summary: Text,
    pub description: Text,
    /// As written, such as `::mlir::tosa`.
    pub cpp_namespace: String,

    /// C++ class names, as written.
    pub dependent_dialects: Vec<String>,
    /// Attributes that may stand on any op, named without the dialect's prefix.
    pub discardable_attributes: Vec<Slot>,
    /// Whether ODS alone decides which types parse; if not, C++ may accept others.
    pub has_default_type_parser: bool,
    /// Whether ODS alone decides which attributes parse.
    pub has_default_attribute_parser: bool,
    /// Whether ops, types and attributes can be added at run time.
    pub is_extensible: bool,
    /// Whether its ops store inherent attributes as properties, written `<{…}>`.
    pub uses_properties: bool,
    /// Whether a format's `attr-dict` refuses the attributes that its op defines.
    pub has_strict_properties: bool,
    /// Whether C++ verifies the attributes with its prefix on ops, arguments or results.
    pub has_attribute_verifier: bool,
}
