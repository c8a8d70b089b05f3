//! The names of values and blocks, as `mlir-opt` assigns them.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Form;
use crate::{BlockId, Context, Ir, Module, OpRef, RegionId, Value};

/// A name for each value, without its `%`. The results of one op share theirs.
pub(super) struct Names {
    values: Vec<Name>,
    blocks: rustc_hash::FxHashMap<BlockId, usize>,
}

#[derive(Clone)]
pub(super) enum Name {
    Number(u32),
    Argument(u32),
    Text(Rc<str>),
    /// A value from outside the module, which only a faulty pass leaves behind.
    Missing,
}

#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

struct Numbering<'a> {
    names: Names,
    context: &'a Context,
    ir: &'a Ir,
    form: Form,
    taken: FxHashSet<Rc<str>>,
}

impl Names {
    pub(super) fn new(context: &Context, module: &Module, form: Form) -> Self {
        let ir = &module.ir;
        let names =
            Self { values: vec![Name::Missing; ir.value_count()], blocks: Default::default() };
        let mut numbering = Numbering { names, context, ir, form, taken: FxHashSet::default() };
        for (position, free) in module.free_values.iter().enumerate() {
            numbering.names.values[free.value.index()] =
                Name::Text(format!("free{position}").into());
        }
        for &region in &ir[module.root].regions {
            numbering.region(region, Counters::default());
        }
        numbering.names
    }

    pub(super) fn rename(&mut self, ir: &Ir, value: Value, name: &str) {
        let group =
            ir.defining_op(value).map_or(std::slice::from_ref(&value), |op| &ir[op].results);
        group.iter().for_each(|value| self.values[value.index()] = Name::Text(name.into()));
    }

    pub(super) fn value(&self, value: Value) -> &Name {
        &self.values[value.index()]
    }

    pub(super) fn block(&self, block: BlockId) -> usize {
        self.blocks.get(&block).copied().unwrap_or(usize::MAX)
    }
}

impl Numbering<'_> {
    /// Names a region's own values, then those of the regions within it, the last first.
    fn region(&mut self, region: RegionId, mut next: Counters) -> Counters {
        let ir = self.ir;
        let (mut nested, mut own) = (Vec::new(), Vec::new());
        let take = |counter: &mut u32| std::mem::replace(counter, *counter + 1);
        for (position, &block) in ir.blocks(region).iter().enumerate() {
            self.names.blocks.insert(block, position);
            for argument in ir.arguments(block) {
                self.names.values[argument.index()] = match position {
                    0 => Name::Argument(take(&mut next.argument)),
                    _ => Name::Number(take(&mut next.value)),
                };
            }
            for id in ir.ops(block) {
                nested.extend(&ir[id].regions);
                if ir[id].results.is_empty() {
                    continue;
                }
                let name = match self.suggested(OpRef { context: self.context, ir, id }) {
                    Some(base) => {
                        let mut name: Rc<str> = base.as_str().into();
                        while !self.taken.insert(name.clone()) {
                            name = format!("{base}_{}", take(&mut next.conflict)).into();
                        }
                        own.push(name.clone());
                        Name::Text(name)
                    }
                    None => Name::Number(take(&mut next.value)),
                };
                for result in &ir[id].results {
                    self.names.values[result.index()] = name.clone();
                }
            }
        }
        for &inner in nested.iter().rev() {
            let after = opbook_source::with_stack(|| self.region(inner, next));
            // In generic form no name is used twice; otherwise siblings count from the same place.
            if self.form == Form::Generic {
                next = after;
            }
        }
        for name in &own {
            self.taken.remove(name);
        }
        next
    }

    fn suggested(&self, op: OpRef<'_>) -> Option<String> {
        if self.form == Form::Generic {
            return None;
        }
        let name = op.info()?.result_name?(op)?;
        let allowed = |c: char| c.is_ascii_alphanumeric() || "_$.-".contains(c);
        let reserved = name.starts_with("arg") || name.starts_with("free");
        let usable = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && !reserved;
        if !usable {
            return None;
        }
        Some(if name.chars().all(allowed) { name } else { name.replace(|c| !allowed(c), "_") })
    }
}
