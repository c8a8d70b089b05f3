//! The arena of ops, regions, blocks and values.

use std::ops::{Index, Range};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Attribute, Dictionary, InsertPoint, OpState, Type};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// A small number, unique within the arena, for indexing side tables.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id!(
    /// An op in an [`Ir`]; `ir[id]` is its [`Op`].
    OpId
);
id!(
    /// A region in an [`Ir`].
    RegionId
);
id!(
    /// A block in an [`Ir`].
    BlockId
);
id!(
    /// An op's result, a block's argument or a free value in an [`Ir`].
    Value
);

/// A list that is mostly short, and then lies in its owner: a pass over a long program otherwise
/// spends its time waiting for memory.
pub type Ids<T> = SmallVec<[T; 4]>;

/// Owns ops, regions, blocks and values. Ids stay valid for ever, also after an erasure.
#[derive(Clone, Debug, Default)]
pub struct Ir {
    ops: Vec<Op>,
    regions: Vec<RegionData>,
    blocks: Vec<BlockData>,
    values: Vec<ValueData>,
    /// The named ops within each op. Built on demand, and dropped by any change that could stale it.
    symbols: OnceLock<FxHashMap<OpId, FxHashMap<String, OpId>>>,
}

/// An op. The fields are there to be read; changes go through [`Ir`], which tracks uses.
#[derive(Clone, Debug)]
pub struct Op {
    /// `dialect.mnemonic`.
    pub name: Arc<str>,
    /// All operands, with variadic groups flattened.
    pub operands: Ids<Value>,
    /// All results.
    pub results: Ids<Value>,
    /// Inherent attributes, properties and discardable attributes alike; ODS tells them apart.
    pub attributes: Dictionary,
    /// The `<…>` of an op that has no definition.
    pub properties: Option<Attribute>,
    /// The regions.
    pub regions: Ids<RegionId>,
    /// The blocks that the op may branch to.
    pub successors: Vec<BlockId>,
    /// The trailing `loc(…)`, if one was written.
    pub location: Option<Attribute>,
    /// The bytes of the op's name in the text that it was read, or lowered, from.
    pub range: Range<usize>,
    /// Where its context probably keeps what it knows of the name.
    pub(crate) info: u32,
    parent: Option<BlockId>,
    previous: Option<OpId>,
    next: Option<OpId>,
}

/// What defines a [`Value`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueOwner {
    /// The result at that position.
    Result(OpId, usize),
    /// The argument at that position.
    Argument(BlockId, usize),
    /// Nothing does: a fragment uses the value without defining it.
    Free,
}

#[derive(Clone, Debug, Default)]
struct RegionData {
    blocks: Ids<BlockId>,
    parent: Option<OpId>,
}

#[derive(Clone, Debug, Default)]
struct BlockData {
    arguments: Ids<Value>,
    first: Option<OpId>,
    last: Option<OpId>,
    parent: Option<RegionId>,
}

#[derive(Clone, Debug)]
struct ValueData {
    ty: Type,
    owner: ValueOwner,
    users: Ids<OpId>,
    /// For a block argument that was parsed: the offset of its name, and its `loc(…)`.
    site: (Option<usize>, Option<Attribute>),
}

impl Op {
    /// The attribute or property with that name.
    pub fn attr(&self, name: &str) -> Option<&Attribute> {
        self.attributes.get(name)
    }

    /// The part of the name before the first dot.
    pub fn dialect(&self) -> &str {
        self.name.split_once('.').map_or(&self.name, |(dialect, _)| dialect)
    }

    /// The block that holds the op; `None` for the root and for erased ops.
    pub fn block(&self) -> Option<BlockId> {
        self.parent
    }
}

impl Index<OpId> for Ir {
    type Output = Op;

    fn index(&self, op: OpId) -> &Op {
        &self.ops[op.index()]
    }
}

/// Reading.
impl Ir {
    /// A value's type.
    pub fn ty(&self, value: Value) -> &Type {
        &self.values[value.index()].ty
    }

    /// The types of several values.
    pub fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.ty(value).clone()).collect()
    }

    /// What defines a value.
    pub fn owner(&self, value: Value) -> ValueOwner {
        self.values[value.index()].owner
    }

    /// The op whose result this is.
    pub fn defining_op(&self, value: Value) -> Option<OpId> {
        if let ValueOwner::Result(op, _) = self.owner(value) { Some(op) } else { None }
    }

    /// The ops that use a value, once for each use, in no particular order.
    pub fn users(&self, value: Value) -> &[OpId] {
        &self.values[value.index()].users
    }

    /// One more than the largest [`Value::index`].
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// Whether any value, erased or not, has a type that the text does not reveal.
    pub fn has_unknown_types(&self) -> bool {
        self.values.iter().any(|value| value.ty.is_unknown())
    }

    /// A region's blocks; the first is its entry.
    pub fn blocks(&self, region: RegionId) -> &[BlockId] {
        &self.regions[region.index()].blocks
    }

    /// The entry block of an op's region at that position.
    pub fn entry_block(&self, op: OpId, region: usize) -> Option<BlockId> {
        self.blocks(*self[op].regions.get(region)?).first().copied()
    }

    /// A block's arguments.
    pub fn arguments(&self, block: BlockId) -> &[Value] {
        &self.blocks[block.index()].arguments
    }

    /// A block's ops, in order.
    pub fn ops(&self, block: BlockId) -> impl Iterator<Item = OpId> + Clone + '_ {
        std::iter::successors(self.blocks[block.index()].first, |&op| self[op].next)
    }

    /// The op after this one in its block.
    pub fn next_op(&self, op: OpId) -> Option<OpId> {
        self[op].next
    }

    /// A block's last op.
    pub fn last_op(&self, block: BlockId) -> Option<OpId> {
        self.blocks[block.index()].last
    }

    /// The region that holds a block.
    pub fn block_region(&self, block: BlockId) -> Option<RegionId> {
        self.blocks[block.index()].parent
    }

    /// The op that holds a region.
    pub fn region_op(&self, region: RegionId) -> Option<OpId> {
        self.regions[region.index()].parent
    }

    /// The op whose region holds this op.
    pub fn parent_op(&self, op: OpId) -> Option<OpId> {
        self.region_op(self.block_region(self[op].parent?)?)
    }

    /// The ops around this one, innermost first.
    pub fn ancestors(&self, op: OpId) -> impl Iterator<Item = OpId> + '_ {
        std::iter::successors(self.parent_op(op), |&op| self.parent_op(op))
    }

    /// The ops directly in an op's regions.
    pub fn children(&self, op: OpId) -> impl Iterator<Item = OpId> + '_ {
        let blocks = self[op].regions.iter().flat_map(|&region| self.blocks(region));
        blocks.flat_map(|&block| self.ops(block))
    }

    /// `root` and every op within it, each before its children. The IR may change meanwhile.
    pub fn walk(&self, root: OpId) -> Vec<OpId> {
        let (mut order, mut pending) = (Vec::new(), vec![root]);
        while let Some(op) = pending.pop() {
            order.push(op);
            let start = pending.len();
            pending.extend(self.children(op));
            pending[start..].reverse();
        }
        order
    }

    /// The first op directly within `table` whose `sym_name` is `name`.
    ///
    /// The first call after a change indexes the whole arena.
    pub fn symbol(&self, table: OpId, name: &str) -> Option<OpId> {
        let index = self.symbols.get_or_init(|| {
            let mut index: FxHashMap<OpId, FxHashMap<String, OpId>> = FxHashMap::default();
            for table in (0..self.ops.len() as u32).map(OpId) {
                for op in self.children(table) {
                    if let Some(name) = self[op].attr("sym_name").and_then(Attribute::as_str) {
                        index.entry(table).or_default().entry(name.to_owned()).or_insert(op);
                    }
                }
            }
            index
        });
        index.get(&table)?.get(name).copied()
    }
}

/// Changing.
impl Ir {
    /// Creates an op that is in no block yet.
    pub fn create(&mut self, state: OpState) -> OpId {
        if !state.regions.is_empty() {
            self.symbols.take();
        }
        let op = OpId(self.ops.len() as u32);
        let results = (state.result_types.into_iter().enumerate())
            .map(|(position, ty)| self.new_value(ty, ValueOwner::Result(op, position)))
            .collect();
        for region in &state.regions {
            self.regions[region.index()].parent = Some(op);
        }
        self.ops.push(Op {
            name: state.name,
            operands: Ids::new(),
            results,
            attributes: state.attributes,
            properties: state.properties,
            regions: Ids::from_slice(&state.regions),
            successors: state.successors,
            location: state.location,
            range: state.range,
            info: u32::MAX / 2,
            parent: None,
            previous: None,
            next: None,
        });
        self.set_operands(op, &state.operands);
        op
    }

    /// Creates an empty region, to be given to an [`OpState`].
    pub fn new_region(&mut self) -> RegionId {
        self.regions.push(RegionData::default());
        RegionId(self.regions.len() as u32 - 1)
    }

    /// Appends a block to a region.
    pub fn new_block(&mut self, region: RegionId, arguments: &[Type]) -> BlockId {
        let block = self.detached_block();
        self.append_block(region, block);
        for ty in arguments {
            self.add_argument(block, ty.clone());
        }
        block
    }

    /// Moves a block to the end of a region.
    pub(crate) fn append_block(&mut self, region: RegionId, block: BlockId) {
        if let Some(old) = self.blocks[block.index()].parent.replace(region) {
            self.symbols.take();
            self.regions[old.index()].blocks.retain(|other| *other != block);
        }
        self.regions[region.index()].blocks.push(block);
    }

    /// Moves `op` and the ops after it to a new block, which follows theirs.
    pub fn split_block(&mut self, op: OpId) -> BlockId {
        let new = self.detached_block();
        if let Some(old) = self[op].parent
            && let Some(region) = self.block_region(old)
        {
            self.blocks[new.index()].parent = Some(region);
            let blocks = &mut self.regions[region.index()].blocks;
            let position = blocks.iter().rposition(|&block| block == old).map_or(0, |at| at + 1);
            blocks.insert(position, new);
        }
        let moved: Vec<OpId> = std::iter::successors(Some(op), |&op| self[op].next).collect();
        for op in moved {
            self.insert(op, InsertPoint::End(new));
        }
        new
    }

    /// Appends an argument to a block.
    pub fn add_argument(&mut self, block: BlockId, ty: Type) -> Value {
        let value = self.new_value(ty, ValueOwner::Argument(block, self.arguments(block).len()));
        self.blocks[block.index()].arguments.push(value);
        value
    }

    /// Puts an op at a place, taking it from where it was.
    pub fn insert(&mut self, op: OpId, at: InsertPoint) {
        self.detach(op);
        let (block, previous, next) = match at {
            InsertPoint::Start(block) => (Some(block), None, self.blocks[block.index()].first),
            InsertPoint::End(block) => (Some(block), self.last_op(block), None),
            InsertPoint::Before(next) => (self[next].parent, self[next].previous, Some(next)),
            InsertPoint::After(other) => (self[other].parent, Some(other), self[other].next),
        };
        let Some(block) = block else { return };
        self.ops[op.index()].parent = Some(block);
        self.link(block, previous, Some(op));
        self.link(block, Some(op), next);
    }

    /// Removes an op from its block, and drops the uses of it and of everything within it.
    pub fn erase(&mut self, op: OpId) {
        for nested in self.walk(op) {
            self.set_operands(nested, &[]);
        }
        self.detach(op);
    }

    /// Replaces an op's results with `values`, and erases it.
    pub fn replace_op(&mut self, op: OpId, values: &[Value]) {
        for (old, &new) in self[op].results.clone().into_iter().zip(values) {
            self.replace_uses(old, new);
        }
        self.erase(op);
    }

    /// Makes every user of `old` use `new`.
    pub fn replace_uses(&mut self, old: Value, new: Value) {
        let users = std::mem::take(&mut self.values[old.index()].users);
        for user in &users {
            for operand in &mut self.ops[user.index()].operands {
                if *operand == old {
                    *operand = new;
                }
            }
        }
        self.values[new.index()].users.extend(users);
    }

    /// Replaces all of an op's operands.
    pub fn set_operands(&mut self, op: OpId, operands: &[Value]) {
        for new in operands {
            self.values[new.index()].users.push(op);
        }
        for old in std::mem::replace(&mut self.ops[op.index()].operands, Ids::from_slice(operands))
        {
            let users = &mut self.values[old.index()].users;
            if let Some(position) = users.iter().rposition(|&user| user == op) {
                users.swap_remove(position);
            }
        }
    }

    /// Changes a value's type.
    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.values[value.index()].ty = ty;
    }

    /// An op's attributes, to change.
    pub fn attributes_mut(&mut self, op: OpId) -> &mut Dictionary {
        self.symbols.take();
        &mut self.ops[op.index()].attributes
    }

    /// Makes room for about so many ops, which spares copying them as the arena grows.
    pub(crate) fn reserve(&mut self, ops: usize) {
        self.ops.reserve(ops);
        self.values.reserve(ops + ops / 2);
    }

    pub(crate) fn set_info(&mut self, op: OpId, position: u32) {
        self.ops[op.index()].info = position;
    }

    /// One more than the largest [`OpId::index`].
    pub(crate) fn op_count(&self) -> usize {
        self.ops.len()
    }

    pub(crate) fn site(&self, argument: Value) -> &(Option<usize>, Option<Attribute>) {
        &self.values[argument.index()].site
    }

    pub(crate) fn set_site(&mut self, argument: Value, offset: usize, location: Option<Attribute>) {
        self.values[argument.index()].site = (Some(offset), location);
    }

    /// The locations of all ops and block arguments that have one.
    pub(crate) fn locations_mut(&mut self) -> impl Iterator<Item = &mut Attribute> {
        let of_arguments = self.values.iter_mut().map(|value| &mut value.site.1);
        self.ops.iter_mut().map(|op| &mut op.location).chain(of_arguments).flatten()
    }

    pub(crate) fn detached_block(&mut self) -> BlockId {
        self.blocks.push(BlockData::default());
        BlockId(self.blocks.len() as u32 - 1)
    }

    pub(crate) fn new_value(&mut self, ty: Type, owner: ValueOwner) -> Value {
        self.values.push(ValueData { ty, owner, users: Ids::new(), site: (None, None) });
        Value(self.values.len() as u32 - 1)
    }

    pub(crate) fn detach(&mut self, op: OpId) {
        if self.symbols.get().is_some() && self[op].attr("sym_name").is_some() {
            self.symbols.take();
        }
        let data = &mut self.ops[op.index()];
        let (previous, next) = (data.previous.take(), data.next.take());
        if let Some(block) = data.parent.take() {
            self.link(block, previous, next);
        }
    }

    fn link(&mut self, block: BlockId, previous: Option<OpId>, next: Option<OpId>) {
        match previous {
            Some(previous) => self.ops[previous.index()].next = next,
            None => self.blocks[block.index()].first = next,
        }
        match next {
            Some(next) => self.ops[next.index()].previous = previous,
            None => self.blocks[block.index()].last = previous,
        }
    }
}
