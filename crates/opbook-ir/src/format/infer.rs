//! The types that a format leaves out, from traits and buildable constraints.

use opbook_ods::format::{Element, ElementKind};
use opbook_ods::{Arity, Slot, TypeRelation};

use super::op_parse::Reading;
use super::{Part, part};
use crate::context::guard;
use crate::cpp::Val;
use crate::op_ref::{OPERAND_SEGMENTS, RESULT_SEGMENTS};
use crate::parse::counted;
use crate::{Attribute, Result, SlotKind, Type};

/// What is known of the types of one operand or result slot.
#[derive(Clone)]
enum Known {
    /// Every value has this type.
    Each(Type),
    /// One for each value.
    Listed(Vec<Type>),
}

/// Which parts a format spells out. Slots are numbered through the operands, then the results.
#[derive(Default)]
struct Spelt {
    types: Vec<usize>,
    operands: bool,
    operand_types: bool,
    result_types: bool,
}

impl<'a> Reading<'_, 'a> {
    /// Works out every type, and fills in the operands, the results and their group sizes.
    pub(super) fn resolve(mut self, elements: &[Element]) -> Result<()> {
        let (op, spelt) = (self.op, self.spelt(elements));
        self.distribute(&spelt)?;
        let read = self.operands.each.iter().chain(&self.results.each).enumerate();
        let listed = read
            .map(|(at, arg)| spelt.types.contains(&at).then(|| Known::Listed(arg.types.clone())));
        let mut known: Vec<Option<Known>> = listed.collect();
        if known.iter().any(Option::is_none) {
            self.deduce(&mut known);
        }
        let (operand_types, result_types) = known.split_at(op.operands.len());
        for (index, (slot, arg)) in op.operands.iter().zip(&self.operands.each).enumerate() {
            let values = match &operand_types[index] {
                Some(Known::Listed(types)) => {
                    self.parser.resolve_all(&arg.operands, types).map_err(|mut error| {
                        if types.len() != arg.operands.len() {
                            error.message += &format!(", for `{}`", slot.name);
                        }
                        error
                    })
                }
                Some(Known::Each(ty)) => self.parser.resolve_each(&arg.operands, ty),
                None => self.parser.resolve_each(&arg.operands, &Type::unknown()),
            };
            let values = values.map_err(|error| error.in_slot(SlotKind::Operand.at(index)))?;
            self.state.operands.extend(values);
            if let Arity::VariadicOfVariadic { segment_attribute } = &slot.arity {
                self.state.attributes.set(segment_attribute, sizes(arg.groups.iter().copied()));
            }
        }
        if op.has_trait(OPERAND_SEGMENTS.trait_name) && !spelt.operands {
            let counts = self.operands.each.iter().map(|arg| arg.operands.len());
            self.state.attributes.set(OPERAND_SEGMENTS.attribute, sizes(counts));
        }
        let counts_by_cpp = op.has_trait("InferTypeOpInterface")
            && op.results.iter().zip(result_types).any(|(slot, known)| {
                !slot.arity.is_single() && matches!(known, Some(Known::Each(_)))
            });
        let Some(results) = result_types
            .iter()
            .map(|known| known.as_ref().map(Known::types))
            .collect::<Option<Vec<_>>>()
            .filter(|_| !counts_by_cpp)
        else {
            return self.infer_results(result_types);
        };
        if op.has_trait(RESULT_SEGMENTS.trait_name) && !spelt.result_types {
            self.state
                .attributes
                .set(RESULT_SEGMENTS.attribute, sizes(results.iter().map(|types| types.len())));
        }
        self.state.result_types = results.concat();
        Ok(())
    }

    fn spelt(&self, elements: &[Element]) -> Spelt {
        let (op, mut spelt) = (self.op, Spelt::default());
        let (first_result, end) = (op.operands.len(), op.operands.len() + op.results.len());
        let mut typed: Vec<&Element> = Vec::new();
        for element in elements {
            element.walk(&mut |element| match &element.kind {
                ElementKind::Type(inner) => typed.push(inner),
                ElementKind::FunctionalType { inputs, results } => {
                    typed.extend([&**inputs, results])
                }
                ElementKind::Operands => {
                    spelt.operands |= !typed.iter().any(|it| std::ptr::eq(*it, element))
                }
                _ => {}
            });
        }
        for part in typed.into_iter().filter_map(|element| part(op, element)) {
            spelt.operand_types |= matches!(part, Part::Operands(None));
            spelt.result_types |= matches!(part, Part::Results(None));
            spelt.types.extend(match part {
                Part::Operands(group) => group.map_or(0..first_result, |at| at..at + 1),
                Part::Results(group) => {
                    group.map_or(first_result..end, |at| first_result + at..first_result + at + 1)
                }
                _ => 0..0,
            });
        }
        spelt
    }

    /// Shares out among the slots what `operands` and `results` read for all of them at once.
    fn distribute(&mut self, spelt: &Spelt) -> Result<()> {
        if spelt.operands {
            let counts =
                self.shares(&self.op.operands, self.operands.all.operands.len(), "operand")?;
            for (arg, count) in self.operands.each.iter_mut().zip(counts) {
                arg.operands = self.operands.all.operands.drain(..count).collect();
            }
        }
        if spelt.operand_types {
            let operands: Vec<_> =
                self.operands.each.iter().flat_map(|arg| arg.operands.clone()).collect();
            self.parser.resolve_all(&operands, &self.operands.all.types)?;
            for arg in &mut self.operands.each {
                arg.types = self.operands.all.types.drain(..arg.operands.len()).collect();
            }
        }
        if spelt.result_types {
            let counts = self.shares(&self.op.results, self.results.all.types.len(), "result")?;
            for (arg, count) in self.results.each.iter_mut().zip(counts) {
                arg.types = self.results.all.types.drain(..count).collect();
            }
        }
        Ok(())
    }

    /// Some way of sharing `count` values among the slots. The verifier finds the true one.
    fn shares(&self, slots: &[Slot], count: usize, noun: &str) -> Result<Vec<usize>> {
        let mut shares: Vec<usize> =
            slots.iter().map(|slot| slot.arity.is_single().into()).collect();
        let (fixed, variable) =
            (shares.iter().sum(), slots.iter().position(|slot| !slot.arity.is_single()));
        match (count.checked_sub(fixed), variable) {
            (Some(0), _) => {}
            (Some(spare), Some(position)) => shares[position] = spare,
            _ => {
                let least = if variable.is_some() { "at least " } else { "" };
                let message = format!(
                    "`{}` has {least}{}, but found {count}",
                    self.op.name,
                    counted(fixed, noun)
                );
                return Err(self.parser.error_at(self.state.range.clone(), message));
            }
        }
        Ok(shares)
    }

    fn deduce(&self, known: &mut [Option<Known>]) {
        let op = self.op;
        let slots = || op.operands.iter().chain(&op.results);
        let shared =
            match (op.has_trait("SameOperandsAndResultType"), op.has_trait("SameTypeOperands")) {
                (true, _) => known.len(),
                (_, true) => op.operands.len(),
                _ => 0,
            };
        // Each round settles a slot or ends the search. Traits come before buildable types.
        loop {
            let open = || slots().enumerate().filter(|&(at, _)| known[at].is_none());
            let related = open().find_map(|(at, slot)| {
                let common = known[..shared]
                    .iter()
                    .flatten()
                    .find_map(|it| it.types().first())
                    .filter(|_| at < shared);
                let relations = op.traits.iter().filter_map(|it| it.relation.as_ref());
                let mut derived =
                    relations.filter_map(|relation| self.related(relation, &slot.name, known));
                Some((at, common.cloned().map(Known::Each).or_else(|| derived.next())?))
            });
            let built = || {
                open().find_map(|(at, slot)| {
                    Some((at, Known::Each(self.scope.buildable(&slot.constraint)?)))
                })
            };
            let Some((at, types)) = related.or_else(built) else { return };
            known[at] = Some(types);
        }
    }

    /// What a trait says about the slot `target`.
    fn related(
        &self,
        relation: &TypeRelation,
        target: &str,
        known: &[Option<Known>],
    ) -> Option<Known> {
        let source = |name: &str| -> Option<Val<'a>> {
            let mut slots = self.op.operands.iter().chain(&self.op.results).zip(known);
            Some(match slots.find(|(slot, _)| slot.name == name) {
                Some((slot, Some(Known::Listed(types)))) if slot.arity.is_variadic() => {
                    Val::types(types)
                }
                Some((_, types)) => types.as_ref()?.types().first()?.clone().into(),
                None => self.state.attributes.get(name)?.ty()?.clone().into(),
            })
        };
        let value = match relation {
            TypeRelation::Same(names) if names.iter().any(|name| name == target) => {
                names.iter().find_map(|name| source(name))?
            }
            TypeRelation::Derived { from, to, transformer } if to == target => {
                self.scope.with("$_self", source(from)?).run(transformer)
            }
            TypeRelation::Elements { shaped, elements } if elements == target => {
                let shaped = source(shaped)?.ty()?.clone();
                let is_result = self.op.results.iter().any(|slot| slot.name == target);
                match shaped.element_count().filter(|&count| is_result && count <= u16::MAX.into())
                {
                    Some(count) => Val::types(&vec![shaped.element()?.clone(); count as usize]),
                    None => shaped.element()?.clone().into(),
                }
            }
            _ => return None,
        };
        match value {
            Val::Type(ty) => Some(Known::Each(ty)),
            _ => Some(Known::Listed(
                value.items()?.iter().map(|item| item.ty().cloned()).collect::<Option<_>>()?,
            )),
        }
    }

    /// For results that only `inferReturnTypes`, or some other C++, can give.
    fn infer_results(&mut self, known: &[Option<Known>]) -> Result<()> {
        let ir = &self.parser.ir;
        let typed = self.state.operands.iter().all(|&operand| !ir.ty(operand).is_unknown());
        if let Some(hook) = self.info.infer.filter(|_| typed) {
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
        for (slot, known) in self.op.results.iter().zip(known) {
            counts.push(if slot.arity.is_single() { 1 } else { std::mem::take(&mut spare) });
            let ty = known.as_ref().and_then(|known| known.types().first().cloned());
            self.state
                .result_types
                .extend(vec![ty.unwrap_or_else(Type::unknown); counts[counts.len() - 1]]);
        }
        if self.op.has_trait(RESULT_SEGMENTS.trait_name) {
            self.state.attributes.set(RESULT_SEGMENTS.attribute, sizes(counts.into_iter()));
        }
        self.parser.unchecked(
            self.state.range.clone(),
            format!("C++ infers the result types of `{}`", self.op.name),
        );
        Ok(())
    }
}

impl Known {
    fn types(&self) -> &[Type] {
        match self {
            Known::Each(ty) => std::slice::from_ref(ty),
            Known::Listed(types) => types,
        }
    }
}

fn sizes(counts: impl Iterator<Item = usize>) -> Attribute {
    Attribute::dense_array(32, counts.map(|count| count as i64))
}
