//! A whole program, as it was read.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{AttrKind, Attribute, Context, DenseElements, Error, Ir, OpId, OpRef, Value};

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
    /// Where the names of the ops start whose parts only C++ knows.
    pub(crate) unverifiable: FxHashSet<usize>,
    /// What MLIR accepts, though it cannot be what was meant.
    pub(crate) warnings: Vec<Error>,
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

    /// Turns each `dense_resource` attribute of an op into `dense`, if its blob is here and fits.
    pub fn inline_resources(&mut self) {
        let blobs: FxHashMap<_, _> =
            self.resources.iter().map(|(name, blob)| (name, blob)).collect();
        let mut inlined = FxHashMap::default();
        for op in if blobs.is_empty() { Vec::new() } else { self.ir.walk(self.root) } {
            for (key, attribute) in self.ir[op].attributes.clone().iter() {
                let AttrKind::DenseResource { name, ty } = attribute.kind() else { continue };
                let dense: &Option<Attribute> =
                    inlined.entry(attribute.clone()).or_insert_with(|| {
                        let bytes = blobs.get(name)?.get(4..)?.to_vec();
                        Some(DenseElements::from_bytes(ty.clone(), bytes)?.into())
                    });
                if let Some(dense) = dense {
                    self.ir.attributes_mut(op).set(key, dense.clone());
                }
            }
        }
    }
}
