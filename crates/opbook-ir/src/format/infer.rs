//! The types that a format leaves out, from traits and buildable constraints.

use opbook_ods::{Arity, Slot};

use super::op_parse::{OpReader, Typing};
use super::plan::{Relation, Rule, Source};
use crate::context::guard;
use crate::context::op_info::CoreTrait;
use crate::cpp::Val;
use crate::op_ref::{OPERAND_SEGMENTS, RESULT_SEGMENTS};
use crate::parse::counted;
use crate::{Attribute, Result, SlotKind, Type};

impl<'a> OpReader<'_, 'a> {
    /// Works out every type, and fills in the operands, the results and their group sizes.
    pub(super) fn resolve(mut self) -> Result<()> {
        self.distribute()?;
        let mut is_all_spelt = true;
        for (read, value) in self.reads.iter_mut().zip(&self.plan.values) {
            read.typing = if value.is_spelt { Typing::Listed } else { Typing::Unknown };
            is_all_spelt &= value.is_spelt;
        }
        if !is_all_spelt {
            self.deduce();
        }
        self.resolve_operands()?;
        let results = &self.reads[self.op.operands.len()..self.plan.values.len()];
        // One type for a variadic result says nothing of how many values it has.
        let needs_cpp = self.op.results.iter().zip(results).any(|(slot, read)| match read.typing {
            Typing::Unknown => true,
            Typing::Shared => !slot.arity.is_single() && self.info.has(CoreTrait::InfersTypes),
            Typing::Listed => false,
        });
        if needs_cpp {
            return self.infer_results();
        }
        if self.info.has(CoreTrait::SizedResults) && !self.plan.has_all_result_types {
            let counts = results.iter().map(|read| read.types.len());
            self.state.attributes.set(RESULT_SEGMENTS.attribute, sizes(counts));
        }
        self.state.result_types.reserve_exact(results.iter().map(|read| read.types.len()).sum());
        results.iter().for_each(|read| self.state.result_types.extend_from_slice(&read.types));
        Ok(())
    }

    fn resolve_operands(&mut self) -> Result<()> {
        let reads = &self.reads[..self.op.operands.len()];
        self.state.operands.reserve_exact(reads.iter().map(|read| read.operands.len()).sum());
        for (index, (slot, read)) in self.op.operands.iter().zip(reads).enumerate() {
            let in_slot = |error: crate::Error| error.in_slot(SlotKind::Operand.at(index));
            if read.typing == Typing::Listed && read.types.len() != read.operands.len() {
                let mut error = self.parser.miscounted(&read.operands, &read.types);
                error.message += &format!(", for `{}`", slot.name);
                return Err(in_slot(error));
            }
            for (at, &operand) in read.operands.iter().enumerate() {
                let ty = match read.typing {
                    Typing::Listed => &read.types[at],
                    Typing::Shared => &read.types[0],
                    Typing::Unknown => &Type::unknown(),
                };
                self.state.operands.push(self.parser.resolve(operand, ty).map_err(in_slot)?);
            }
            if let Arity::VariadicOfVariadic { segment_attribute } = &slot.arity {
                self.state.attributes.set(segment_attribute, sizes(read.groups.iter().copied()));
            }
        }
        if self.info.has(CoreTrait::SizedOperands) && !self.plan.has_all_operands {
            let counts = reads.iter().map(|read| read.operands.len());
            self.state.attributes.set(OPERAND_SEGMENTS.attribute, sizes(counts));
        }
        Ok(())
    }

    /// Shares out among the slots what `operands` and `results` read for all of them at once.
    fn distribute(&mut self) -> Result<()> {
        let (first_result, all) = (self.op.operands.len(), self.plan.values.len());
        if self.plan.has_all_operands {
            let counts =
                self.shares(&self.op.operands, self.reads[all].operands.len(), "operand")?;
            let (slots, whole) = self.reads.split_at_mut(all);
            for (read, count) in slots.iter_mut().zip(counts) {
                read.operands.extend(whole[0].operands.drain(..count));
            }
        }
        if self.plan.has_all_operand_types {
            let (slots, whole) = self.reads.split_at_mut(all);
            let (slots, types) = (&mut slots[..first_result], &mut whole[0].types);
            let operands: Vec<_> = slots.iter().flat_map(|read| &read.operands).copied().collect();
            self.parser.resolve_all(&operands, types)?;
            for read in slots {
                read.types.clear();
                read.types.extend(types.drain(..read.operands.len()));
            }
        }
        if self.plan.has_all_result_types {
            let counts =
                self.shares(&self.op.results, self.reads[all + 1].types.len(), "result")?;
            let (slots, whole) = self.reads.split_at_mut(all);
            for (read, count) in slots[first_result..].iter_mut().zip(counts) {
                read.types.clear();
                read.types.extend(whole[1].types.drain(..count));
            }
        }
        Ok(())
    }

    /// Some way of sharing `count` values among the slots. The verifier finds the true one.
    fn shares(
        &self,
        slots: &'a [Slot],
        count: usize,
        noun: &str,
    ) -> Result<impl Iterator<Item = usize> + use<'a>> {
        let fixed = slots.iter().filter(|slot| slot.arity.is_single()).count();
        let is_variable = fixed < slots.len();
        let Some(mut spare) = count.checked_sub(fixed).filter(|&spare| spare == 0 || is_variable)
        else {
            let least = if is_variable { "at least " } else { "" };
            let message = format!(
                "`{}` has {least}{}, but found {count}",
                self.op.name,
                counted(fixed, noun)
            );
            return Err(self.parser.error_at(self.state.range.clone(), message));
        };
        Ok(slots
            .iter()
            .map(move |slot| if slot.arity.is_single() { 1 } else { std::mem::take(&mut spare) }))
    }

    /// Each round settles a slot or ends the search. Traits come before buildable types.
    fn deduce(&mut self) {
        let count = self.plan.values.len();
        while (0..count).any(|at| self.relate(at)) || (0..count).any(|at| self.build(at)) {}
    }

    fn share(&mut self, at: usize, ty: Type) {
        let read = &mut self.reads[at];
        read.types.clear();
        read.types.push(ty);
        read.typing = Typing::Shared;
    }

    /// Gives a slot of unknown type the only one that it allows; returns whether there is one.
    fn build(&mut self, at: usize) -> bool {
        if self.reads[at].typing != Typing::Unknown {
            return false;
        }
        let Some(ty) = self.plan.buildable(self.parser.context, at) else { return false };
        self.share(at, ty.clone());
        true
    }

    /// Gives a slot of unknown type what a trait says of it; returns whether one says anything.
    fn relate(&mut self, at: usize) -> bool {
        if self.reads[at].typing != Typing::Unknown {
            return false;
        }
        if let Some(ty) = self.common_type(at) {
            self.share(at, ty);
            return true;
        }
        for relation in self.plan.relations.iter().filter(|relation| relation.target == at) {
            match self.apply(relation) {
                Some(Val::Type(ty)) => self.share(at, ty),
                Some(range) if let Some(types) = listed(&range) => {
                    (self.reads[at].types, self.reads[at].typing) = (types, Typing::Listed);
                }
                _ => continue,
            }
            return true;
        }
        false
    }

    /// The type of a slot under `SameOperandsAndResultType` or `SameTypeOperands`.
    fn common_type(&self, at: usize) -> Option<Type> {
        let alike = if self.info.has(CoreTrait::SameTypes) {
            self.plan.values.len()
        } else if self.info.has(CoreTrait::SameOperandTypes) {
            self.op.operands.len()
        } else {
            0
        };
        if at >= alike {
            return None;
        }
        let mut known = self.reads[..alike].iter().filter(|read| read.typing != Typing::Unknown);
        known.find_map(|read| read.types.first()).cloned()
    }

    fn source(&self, source: &Source) -> Option<Val<'a>> {
        let at = match source {
            Source::Attribute(name) => {
                return Some(self.state.attributes.get(name)?.ty()?.clone().into());
            }
            Source::Value(at) => *at,
        };
        let read = &self.reads[at];
        match read.typing {
            Typing::Unknown => None,
            Typing::Listed if self.plan.value_slot(at).arity.is_variadic() => {
                Some(Val::types(&read.types))
            }
            _ => Some(read.types.first()?.clone().into()),
        }
    }

    /// The type, or the range of types, that a relation gives its target.
    fn apply(&mut self, relation: &'a Relation) -> Option<Val<'a>> {
        let source = relation.sources.iter().find_map(|source| self.source(source))?;
        Some(match &relation.rule {
            Rule::Same => source,
            Rule::Transformed(transformer) => self.transform(transformer, source),
            Rule::Elements => {
                let shaped = source.ty()?;
                let is_result = relation.target >= self.op.operands.len();
                match shaped.element_count().filter(|&count| is_result && count <= u16::MAX.into())
                {
                    Some(count) => Val::types(&vec![shaped.element()?.clone(); count as usize]),
                    None => shaped.element()?.clone().into(),
                }
            }
        })
    }

    fn transform(&mut self, transformer: &'a str, source: Val<'a>) -> Val<'a> {
        let key = source.ty().map(|ty| (transformer.as_ptr().addr(), ty.clone()));
        if let Some(known) = key.as_ref().and_then(|key| self.parser.seen.transformed.get(key)) {
            return Val::Type(known.clone());
        }
        let result = self.plan.scope(self.parser.context).with("$_self", source).run(transformer);
        self.parser.seen.transformed.extend(key.zip(result.ty().cloned()));
        result
    }

    /// For results that only `inferReturnTypes`, or some other C++, can give.
    fn infer_results(&mut self) -> Result<()> {
        let ir = &self.parser.ir;
        let is_typed = self.state.operands.iter().all(|&operand| !ir.ty(operand).is_unknown());
        if is_typed && let Some(hook) = self.info.infer {
            match (hook.run)(ir, self.state) {
                Ok(types) => {
                    self.state.result_types = types;
                    return Ok(());
                }
                Err(error) if error.certain => return Err(guard(error, hook.tested)),
                Err(_) => {}
            }
        }
        let singles = self.op.results.iter().filter(|slot| slot.arity.is_single()).count();
        let mut spare = self.parser.named_results().saturating_sub(singles);
        let mut counts = Vec::new();
        for (slot, read) in self.op.results.iter().zip(&self.reads[self.op.operands.len()..]) {
            let count = if slot.arity.is_single() { 1 } else { std::mem::take(&mut spare) };
            let ty = read.types.first().cloned().unwrap_or_else(Type::unknown);
            self.state.result_types.extend(std::iter::repeat_n(ty, count));
            counts.push(count);
        }
        if self.info.has(CoreTrait::SizedResults) {
            self.state.attributes.set(RESULT_SEGMENTS.attribute, sizes(counts.into_iter()));
        }
        let reason = format!("C++ infers the result types of `{}`", self.op.name);
        self.parser.unchecked(self.state.range.clone(), reason);
        Ok(())
    }
}

fn listed(range: &Val<'_>) -> Option<Vec<Type>> {
    range.items()?.iter().map(|item| item.ty().cloned()).collect()
}

fn sizes(counts: impl Iterator<Item = usize>) -> Attribute {
    Attribute::dense_array(32, counts.map(|count| count as i64))
}
