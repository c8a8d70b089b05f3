//! Creating ops, for parsers and lowerings.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{Attribute, BlockId, Dictionary, Ir, OpId, RegionId, Type, Value};

/// The parts of an op that does not exist yet. The fields mirror those of [`Op`](crate::Op).
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct OpState {
    pub name: Arc<str>,
    pub operands: Vec<Value>,
    pub result_types: Vec<Type>,
    pub attributes: Dictionary,
    pub properties: Option<Attribute>,
    pub regions: Vec<RegionId>,
    pub successors: Vec<BlockId>,
    pub location: Option<Attribute>,
    pub range: Range<usize>,
}

impl OpState {
    /// An op with that name and nothing else.
    pub fn new(name: &str) -> Self {
        Self::named(name.into())
    }

    pub(crate) fn named(name: Arc<str>) -> Self {
        Self {
            name,
            operands: Vec::new(),
            result_types: Vec::new(),
            attributes: Dictionary::default(),
            properties: None,
            regions: Vec::new(),
            successors: Vec::new(),
            location: None,
            range: 0..0,
        }
    }

    /// Appends operands.
    #[must_use]
    pub fn operands(mut self, values: impl IntoIterator<Item = Value>) -> Self {
        self.operands.extend(values);
        self
    }

    /// Appends results.
    #[must_use]
    pub fn results(mut self, types: impl IntoIterator<Item = Type>) -> Self {
        self.result_types.extend(types);
        self
    }

    /// Sets an attribute.
    #[must_use]
    pub fn attr(mut self, name: &str, value: impl Into<Attribute>) -> Self {
        self.attributes.set(name, value.into());
        self
    }

    /// Sets `operandSegmentSizes`.
    #[must_use]
    pub fn segments(self, sizes: impl IntoIterator<Item = usize>) -> Self {
        let sizes = Attribute::dense_array(32, sizes.into_iter().map(|size| size as i64));
        self.attr("operandSegmentSizes", sizes)
    }

    /// Appends a region.
    #[must_use]
    pub fn region(mut self, region: RegionId) -> Self {
        self.regions.push(region);
        self
    }

    /// Appends a successor.
    #[must_use]
    pub fn successor(mut self, block: BlockId) -> Self {
        self.successors.push(block);
        self
    }
}

/// A place for an op.
#[derive(Clone, Copy, Debug)]
pub enum InsertPoint {
    /// First in a block.
    Start(BlockId),
    /// Last in a block.
    End(BlockId),
    /// Just before an op.
    Before(OpId),
    /// Just after an op.
    After(OpId),
}

/// Inserts ops one after another.
pub struct Builder<'a> {
    /// The arena.
    pub ir: &'a mut Ir,
    /// Where the next op goes.
    pub at: InsertPoint,
    /// The source position that new ops inherit.
    pub range: Range<usize>,
}

impl<'a> Builder<'a> {
    /// Builds before `op`. New ops take its source position, so errors in them point there.
    pub fn before(ir: &'a mut Ir, op: OpId) -> Self {
        Self { range: ir[op].range.clone(), ir, at: InsertPoint::Before(op) }
    }

    /// A builder for the end of another block.
    pub fn at_end(&mut self, block: BlockId) -> Builder<'_> {
        Builder { ir: self.ir, at: InsertPoint::End(block), range: self.range.clone() }
    }

    /// Creates and inserts an op.
    pub fn op(&mut self, state: OpState) -> OpId {
        let op = self.ir.create(OpState { range: self.range.clone(), ..state });
        self.ir.insert(op, self.at);
        if let InsertPoint::Start(_) | InsertPoint::After(_) = self.at {
            self.at = InsertPoint::After(op);
        }
        op
    }

    /// Creates and inserts an op with one more result, of type `ty`, and returns that result.
    pub fn value(&mut self, state: OpState, ty: Type) -> Value {
        let position = state.result_types.len();
        let op = self.op(state.results([ty]));
        self.ir[op].results[position]
    }

    /// A new region with one block, which `body` fills; it is handed the block's arguments.
    pub fn region(
        &mut self,
        arguments: &[Type],
        body: impl FnOnce(&mut Builder<'_>, &[Value]),
    ) -> RegionId {
        let region = self.ir.new_region();
        let block = self.ir.new_block(region, arguments);
        let values = self.ir.arguments(block).to_vec();
        body(&mut self.at_end(block), &values);
        region
    }

    /// Inserts a deep copy of `op`. Operands go through `mapping`, which gains the new values.
    pub fn clone_op(&mut self, op: OpId, mapping: &mut FxHashMap<Value, Value>) -> OpId {
        let copy = self.copy(op, mapping, &FxHashMap::default());
        // Only now is every value known: a use may come before its definition.
        for nested in self.ir.walk(copy) {
            let mapped = |value: &Value| *mapping.get(value).unwrap_or(value);
            let operands: Vec<_> = self.ir[nested].operands.iter().map(mapped).collect();
            self.ir.set_operands(nested, &operands);
        }
        copy
    }

    fn copy(
        &mut self,
        op: OpId,
        values: &mut FxHashMap<Value, Value>,
        siblings: &FxHashMap<BlockId, BlockId>,
    ) -> OpId {
        let old = self.ir[op].clone();
        let mut state = OpState::new(&old.name).operands(old.operands);
        for region in old.regions {
            let new_region = self.ir.new_region();
            let old_blocks = self.ir.blocks(region).to_vec();
            let mut blocks = FxHashMap::default();
            for &block in &old_blocks {
                let arguments = self.ir.arguments(block).to_vec();
                let new = self.ir.new_block(new_region, &self.ir.types(&arguments));
                values.extend(arguments.into_iter().zip(self.ir.arguments(new).iter().copied()));
                blocks.insert(block, new);
            }
            for block in old_blocks {
                for nested in self.ir.ops(block).collect::<Vec<_>>() {
                    self.at_end(blocks[&block]).copy(nested, values, &blocks);
                }
            }
            state.regions.push(new_region);
        }
        let copy = self.op(OpState {
            result_types: self.ir.types(&old.results),
            attributes: old.attributes,
            properties: old.properties,
            successors: old.successors.iter().map(|to| *siblings.get(to).unwrap_or(to)).collect(),
            location: old.location,
            ..state
        });
        values.extend(old.results.into_iter().zip(self.ir[copy].results.iter().copied()));
        copy
    }
}
