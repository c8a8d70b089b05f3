//! A whole program, as it was read.

use crate::{Context, Error, Ir, OpId, OpRef, Value};

/// A `builtin.module`, with the arena that holds it.
#[derive(Clone, Debug)]
pub struct Module {
    /// The arena.
    pub ir: Ir,
    /// The outermost module, be it written or implied.
    pub root: OpId,
    /// The values used but never defined, in the order of their first use.
    pub free_values: Vec<FreeValue>,
    /// What the parser had to take on trust. [`verify`](crate::verify) reports these too.
    pub(crate) unknowns: Vec<Error>,
    /// The blobs that `dense_resource` names, each with its four bytes of alignment first.
    pub(crate) resources: Vec<(String, Vec<u8>)>,
}

/// A value that a fragment uses without defining it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FreeValue {
    /// With its `%`, and with `#1` if it is a later result of a group.
    pub name: String,
    /// Where it is first used.
    pub offset: usize,
    /// Its type is that of its uses; [unknown](crate::Type::is_unknown) if none of them says.
    pub value: Value,
}

impl Module {
    /// An op of this module, seen through its definition.
    pub fn op<'a>(&'a self, context: &'a Context, id: OpId) -> OpRef<'a> {
        OpRef { context, ir: &self.ir, id }
    }
}
