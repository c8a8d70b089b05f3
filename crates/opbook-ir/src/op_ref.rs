//! An op seen through its definition.

use std::ops::{Deref, Range};

use opbook_ods::{self as ods, Arity, Slot};

use crate::context::op_info::{CoreTrait, OpInfo};
use crate::{Attribute, BlockId, Context, Error, ErrorKind, Ir, Op, OpId, RegionId, Type, Value};

/// An op with its arena and context, so that its parts can be found by their ODS names.
///
/// It dereferences to the [`Op`].
#[derive(Clone, Copy)]
pub struct OpRef<'a> {
    /// The dialects.
    pub context: &'a Context,
    /// The arena.
    pub ir: &'a Ir,
    /// The op.
    pub id: OpId,
}

impl Deref for OpRef<'_> {
    type Target = Op;

    fn deref(&self) -> &Op {
        &self.ir[self.id]
    }
}

impl<'a> OpRef<'a> {
    /// Another op of the same arena.
    pub fn at(self, id: OpId) -> Self {
        Self { id, ..self }
    }

    /// The op whose region holds this one.
    pub fn parent(self) -> Option<Self> {
        Some(self.at(self.ir.parent_op(self.id)?))
    }

    /// The op's definition, if its dialect has one.
    pub fn definition(self) -> Option<&'a ods::Op> {
        self.info()?.definition.as_deref()
    }

    #[inline]
    pub(crate) fn info(self) -> Option<&'a OpInfo> {
        self.context.info(&self)
    }

    #[inline]
    pub(crate) fn has(self, core: CoreTrait) -> bool {
        self.info().is_some_and(|info| info.has(core))
    }

    /// Whether its definition has the trait or interface with that bare name.
    pub fn has_trait(self, name: &str) -> bool {
        self.definition().is_some_and(|definition| definition.has_trait(name))
    }

    /// Whether there is native code for its name, but all of it for another definition.
    pub fn is_unfamiliar(self) -> bool {
        self.info().is_some_and(|info| info.is_unfamiliar)
    }

    /// Whether native code that was registered for its name with this signature fits its definition.
    pub fn fits(self, signature: &str) -> bool {
        self.info().is_some_and(|info| info.signatures.contains(&signature))
    }

    /// The attribute or property with that name.
    pub fn attr(self, name: &str) -> Option<&'a Attribute> {
        self.ir[self.id].attr(name)
    }

    /// The operands or results with that ODS name; none if there is no such name.
    pub fn values(self, name: &str) -> &'a [Value] {
        let op = &self.ir[self.id];
        let find = |slots: &[Slot], values: &'a [Value], results| {
            let position = slots.iter().position(|slot| slot.name == name)?;
            Some(&values[self.segment(results, position)?])
        };
        let found = self.definition().and_then(|definition| {
            find(&definition.operands, &op.operands, false)
                .or_else(|| find(&definition.results, &op.results, true))
        });
        found.unwrap_or_default()
    }

    /// The first operand or result with that ODS name.
    pub fn value(self, name: &str) -> Option<Value> {
        self.values(name).first().copied()
    }

    /// The type of the first operand or result with that ODS name.
    pub fn type_of(self, name: &str) -> Option<&'a Type> {
        Some(self.ir.ty(self.value(name)?))
    }

    /// The type of the operand at a position, which must exist.
    pub fn operand_type(self, position: usize) -> &'a Type {
        self.ir.ty(self.operands[position])
    }

    /// The type of the result at a position, which must exist.
    pub fn result_type(self, position: usize) -> &'a Type {
        self.ir.ty(self.results[position])
    }

    /// The region with that ODS name.
    pub fn region(self, name: &str) -> Option<RegionId> {
        let position = self.definition()?.regions.iter().position(|slot| slot.name == name)?;
        self.regions.get(position).copied()
    }

    /// The entry block of the region at a position.
    pub fn body(self, region: usize) -> Option<BlockId> {
        self.ir.entry_block(self.id, region)
    }

    /// The `value` of the constant op that defines `value`, if one does.
    pub fn constant(self, value: Value) -> Option<&'a Attribute> {
        let op = self.at(self.ir.defining_op(value)?);
        op.attr("value").or_else(|| op.attr("values")).filter(|_| op.has_trait("ConstantLike"))
    }

    /// The op that a symbol reference names, seen from the nearest symbol table.
    pub fn lookup(self, path: &[String]) -> Option<Self> {
        let mut around = std::iter::once(self.id).chain(self.ir.ancestors(self.id));
        let table = around.find(|&op| self.at(op).has_trait("SymbolTable"))?;
        let found = path.iter().try_fold(table, |table, name| self.ir.symbol(table, name))?;
        Some(self.at(found))
    }

    /// A hand-written check's refusal: `'dialect.op' op ` and the message.
    pub fn error(self, message: impl std::fmt::Display) -> Error {
        Error::new(ErrorKind::Native, self.range.clone(), format!("'{}' op {message}", self.name))
            .in_op(&self.name)
    }

    /// Says that something about the op cannot be decided, and why.
    pub fn unchecked(self, reason: impl std::fmt::Display) -> Error {
        Error::new(ErrorKind::Unchecked, self.range.clone(), format!("`{}`: {reason}", self.name))
            .in_op(&self.name)
    }

    /// One of the [`OpRef::segments`], which is quicker to find alone; empty past the last slot.
    pub(crate) fn segment(self, results: bool, position: usize) -> Option<Range<usize>> {
        let info = self.info()?;
        let definition = info.definition.as_ref()?;
        let (slots, count, sized) = match results {
            false => (&definition.operands, self.operands.len(), CoreTrait::SizedOperands),
            true => (&definition.results, self.results.len(), CoreTrait::SizedResults),
        };
        if info.has(sized) {
            return Some(self.segments(results).ok()?.get(position).cloned().unwrap_or(0..0));
        }
        let each = share(slots, count)?;
        let size = |slot: &Slot| if slot.arity.is_single() { 1 } else { each };
        let start = slots.iter().take(position).map(size).sum();
        Some(start..start + slots.get(position).map_or(0, size))
    }

    /// Which operands, or which results, each ODS slot takes; or why they do not add up.
    pub(crate) fn segments(self, results: bool) -> Result<Vec<Range<usize>>, String> {
        let Some(definition) = self.definition() else { return Ok(Vec::new()) };
        let (slots, count, noun, sized) = match results {
            false => (&definition.operands, self.operands.len(), "operand", OPERAND_SEGMENTS),
            true => (&definition.results, self.results.len(), "result", RESULT_SEGMENTS),
        };
        let variable = slots.iter().filter(|slot| slot.arity != Arity::Single).count();
        let fixed = slots.len() - variable;
        let plural = if fixed == 1 { "" } else { "s" };
        let sizes: Vec<usize> = if self.has(sized.core) {
            let name = sized.attribute;
            let attribute = self.attr(name).or_else(|| self.attr(sized.old_attribute));
            let written = attribute.and_then(|attribute| {
                let dense = attribute.as_dense().filter(|dense| dense.len() == slots.len() as u64);
                attribute.as_ints().or_else(|| Some(dense?.ints()?.collect()))
            });
            let is_narrow = attribute.is_none_or(|it| {
                crate::cpp::classes::builtin_attribute(it, "DenseI32ArrayAttr") == Some(true)
                    || it.as_dense().is_some()
            });
            let written = written.unwrap_or_else(|| vec![0; slots.len()]);
            let sizes: Vec<usize> = written
                .iter()
                .filter_map(|&size| u32::try_from(size).ok())
                .map(|size| size as usize)
                .collect();
            if !is_narrow || sizes.len() != slots.len() || written.len() != slots.len() {
                return Err(format!(
                    "needs an `array<i32>` of {} sizes, none negative, in '{name}'",
                    slots.len()
                ));
            }
            let total: usize = sizes.iter().sum();
            if total != count {
                return Err(format!(
                    "{noun} count ({count}) does not match the total ({total}) in '{name}'"
                ));
            }
            sizes
        } else if let Some(each) = share(slots, count) {
            slots.iter().map(|slot| if slot.arity == Arity::Single { 1 } else { each }).collect()
        } else if variable == 0 {
            return Err(format!("expected {fixed} {noun}{plural}, but found {count}"));
        } else {
            return Err(format!("expected {fixed} or more {noun}s, but found {count}"));
        };
        let ranges = sizes.iter().scan(0, |start, size| {
            *start += size;
            Some(*start - size..*start)
        });
        Ok(ranges.collect())
    }
}

/// How many of `count` values each variadic or optional slot takes, if all take as many.
fn share(slots: &[Slot], count: usize) -> Option<usize> {
    let variable = slots.iter().filter(|slot| !slot.arity.is_single()).count();
    let spare = count.checked_sub(slots.len() - variable)?;
    spare.checked_div(variable).or((spare == 0).then_some(0))
}

/// The trait that asks for explicit group sizes, and the attribute that holds them.
pub(crate) struct Segments {
    pub(crate) core: CoreTrait,
    pub(crate) attribute: &'static str,
    /// Its name up to LLVM 16, which later releases still read.
    pub(crate) old_attribute: &'static str,
}

pub(crate) const OPERAND_SEGMENTS: Segments = Segments {
    core: CoreTrait::SizedOperands,
    attribute: "operandSegmentSizes",
    old_attribute: "operand_segment_sizes",
};

pub(crate) const RESULT_SEGMENTS: Segments = Segments {
    core: CoreTrait::SizedResults,
    attribute: "resultSegmentSizes",
    old_attribute: "result_segment_sizes",
};
