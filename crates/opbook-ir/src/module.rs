//! A whole program, as it was read.

use std::ops::Range;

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
    /// The name of the first op that C++ may have given more than we know of.
    pub(crate) unprintable: Option<Range<usize>>,
    /// Whether a project's C++ has read any of it.
    pub(crate) is_interpreted: bool,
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

    /// The name of an op that a project's C++ has read, and that only C++ could print.
    pub fn first_unprintable(&self) -> Option<Range<usize>> {
        if !self.is_interpreted {
            return None;
        }
        let ir = &self.ir;
        let is_printable = |&op: &OpId| {
            let blocks = ir[op].regions.iter().flat_map(|&region| ir.blocks(region));
            let mut values = blocks.flat_map(|&block| ir.arguments(block)).chain(&ir[op].results);
            values.all(|&value| ir.ty(value).is_writable())
                && ir[op].attributes.iter().all(|(_, value)| value.is_writable())
        };
        let first = || ir.walk(self.root).into_iter().find(|op| !is_printable(op));
        self.unprintable.clone().or_else(|| Some(ir[first()?].range.clone()))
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
