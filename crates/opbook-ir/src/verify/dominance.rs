//! Whether each value's definition reaches its uses.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Findings;
use crate::context::op_info::CoreTrait;
use crate::{BlockId, ErrorKind, Ir, OpId, OpRef, RegionId, Value, ValueOwner};

pub(super) struct Dominance<'a> {
    ir: &'a Ir,
    /// Each op's place in a walk of the module, which orders the ops of a block.
    places: Vec<u32>,
    trees: FxHashMap<RegionId, Tree>,
}

/// For each reachable block, the interval that its subtree of dominated blocks takes up.
type Tree = FxHashMap<BlockId, Range<usize>>;

enum Reach {
    Yes,
    No,
    Isolated,
    /// It would in a graph region, and C++ decides whether this is one.
    IfGraph,
}

impl<'a> Dominance<'a> {
    pub(super) fn new(ir: &'a Ir, ops: &[OpId]) -> Self {
        let mut places = vec![0; ir.op_count()];
        (1..).zip(ops).for_each(|(place, op)| places[op.index()] = place);
        Self { ir, places, trees: FxHashMap::default() }
    }

    pub(super) fn check(&mut self, findings: &mut Findings<'_>) {
        let op = findings.op;
        for (position, &value) in op.operands.iter().enumerate() {
            let message = match self.reach(value, op) {
                Reach::Yes => continue,
                Reach::No => format!("operand #{position} does not dominate this use"),
                Reach::Isolated => {
                    format!("is using value defined outside the region, as operand #{position}")
                }
                Reach::IfGraph => {
                    findings
                        .unchecked("C++ decides whether it may use a value before its definition");
                    continue;
                }
            };
            let earlier = self.ir.defining_op(value).map(|definer| self.ir[definer].range.start);
            findings.found.push(crate::Error {
                earlier,
                ..op.error(message).with_kind(ErrorKind::Dominance)
            });
        }
    }

    fn reach(&mut self, value: Value, user: OpRef<'_>) -> Reach {
        let ir = self.ir;
        let (home, definer) = match ir.owner(value) {
            ValueOwner::Free => return Reach::Yes,
            ValueOwner::Argument(block, _) => (Some(block), None),
            ValueOwner::Result(op, _) => (ir[op].block(), Some(op)),
        };
        let Some((home, region)) = home.and_then(|home| Some((home, ir.block_region(home)?)))
        else {
            return Reach::No;
        };
        // Climb to the op that stands in the region of the definition.
        let (mut user, mut is_isolated, mut is_dead) = (user, false, false);
        let block = loop {
            let Some((block, own)) = user.block().and_then(|it| Some((it, ir.block_region(it)?)))
            else {
                return Reach::No;
            };
            is_dead |= ir.blocks(own).len() > 1 && !self.tree(own).contains_key(&block);
            if own == region {
                break block;
            }
            let Some(parent) = user.parent() else { return Reach::No };
            is_isolated |= parent.has(CoreTrait::Isolated);
            user = parent;
        };
        let dominates = match definer {
            _ if is_isolated => return Reach::Isolated,
            _ if is_dead => true,
            _ if block != home => {
                let tree = self.tree(region);
                tree.get(&home).is_some_and(|subtree| subtree.contains(&tree[&block].start))
            }
            Some(definer) => self.places[definer.index()] < self.places[user.id.index()],
            None => true,
        };
        if dominates {
            return Reach::Yes;
        }
        match user.parent().and_then(OpRef::definition) {
            _ if ir.blocks(region).len() > 1 => Reach::No,
            Some(holder) if !holder.has_trait("HasOnlyGraphRegion") => {
                if holder.has_trait("RegionKindInterface") { Reach::IfGraph } else { Reach::No }
            }
            _ => Reach::Yes,
        }
    }

    fn tree(&mut self, region: RegionId) -> &Tree {
        self.trees.entry(region).or_insert_with(|| tree(self.ir, region))
    }
}

/// The dominator tree of a region that has blocks, by Cooper, Harvey and Kennedy's iteration.
fn tree(ir: &Ir, region: RegionId) -> Tree {
    let successors = |block| ir.last_op(block).map_or(&[][..], |last| &ir[last].successors);
    let entry = ir.blocks(region)[0];
    let mut numbers = FxHashMap::from_iter([(entry, 0)]);
    let (mut order, mut path) = (Vec::new(), vec![(entry, successors(entry).iter())]);
    while let Some((block, rest)) = path.last_mut() {
        match rest.find(|next| !numbers.contains_key(*next)) {
            Some(&next) => {
                numbers.insert(next, 0);
                path.push((next, successors(next).iter()));
            }
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    numbers.extend(order.iter().copied().zip(0usize..));
    let mut predecessors = vec![Vec::new(); order.len()];
    for (from, &block) in order.iter().enumerate() {
        successors(block).iter().for_each(|to| predecessors[numbers[to]].push(from));
    }
    let mut parents: Vec<Option<usize>> = vec![None; order.len()];
    parents[0] = Some(0);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in 1..order.len() {
            let seen = predecessors[block].iter().copied().filter(|&from| parents[from].is_some());
            let common = seen.reduce(|mut a, mut b| {
                while a != b {
                    (a, b) = (a.min(b), parents[a.max(b)].unwrap_or(0));
                }
                a
            });
            changed |= std::mem::replace(&mut parents[block], common) != common;
        }
    }
    let parent = |block: usize| parents[block].unwrap_or(0);
    let mut sizes = vec![1; order.len()];
    (1..order.len()).rev().for_each(|block| sizes[parent(block)] += sizes[block]);
    let (mut starts, mut free) = (vec![0; order.len()], vec![1; order.len()]);
    for block in 1..order.len() {
        starts[block] = free[parent(block)];
        free[parent(block)] += sizes[block];
        free[block] = starts[block] + 1;
    }
    order
        .into_iter()
        .enumerate()
        .map(|(at, block)| (block, starts[at]..starts[at] + sizes[at]))
        .collect()
}
