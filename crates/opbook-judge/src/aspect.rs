//! What can be changed about a use of an op.

/// A respect in which two uses of one op can differ, and which a fault may call for changing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Aspect {
    Count,
    Container,
    Element,
    Rank,
    Size,
    MemorySpace,
    Type,
    /// A type that the documentation or a message shows.
    DocumentedType,
    /// What defines an operand.
    Source,
    Attribute,
    /// The op that defines a symbol.
    Declaration,
    Body,
    BlockArguments,
    Terminator,
    Yield,
    /// An op within a region.
    Child,
    Parent,
    /// Which of the parent's regions holds the op.
    Place,
    Syntax,
}
