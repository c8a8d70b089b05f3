//! The regions of an op: their arguments, their ops and their terminators.

use opbook_ir::Type;
use opbook_ods::Op;

use super::{Builder, DEEPEST, OpsText, Surroundings, Value};
use crate::candidates::SCALARS;
use crate::choices::{Aspect, OpSite, Part};
use crate::related_ops::{CALL, is_function, is_terminator};
use crate::typing::{RequiredTypes, Typing};
use crate::words::distinct;

/// A region of more blocks than this is not worth showing.
const MOST_BLOCKS: usize = 16;

impl<'c> Builder<'_, 'c> {
    /// The text of each region and, for a function, its type.
    pub(super) fn regions(
        &mut self,
        site: OpSite<'c>,
        typing: &Typing,
        around: Surroundings<'_, 'c>,
        piece: &mut OpsText,
    ) -> (Vec<String>, Option<Type>) {
        let (op, mut texts, mut signature) = (site.op, Vec::new(), None);
        let place = (!around.within.is_empty()).then(|| {
            let name = |&index: &usize| op.regions[index].name.clone();
            self.chooser.choose(site, (Part::Whole, Aspect::Place), 0..op.regions.len(), name)
        });
        for (index, slot) in op.regions.iter().enumerate() {
            let part = Part::Region(index);
            let within = if place == Some(Some(index)) { around.within } else { &[] };
            let is_needed = !within.is_empty() || slot.constraint.blocks.is_some_and(|it| it > 0);
            let mut options = if is_needed { vec!["block"] } else { vec!["block", "empty"] };
            if self.depth > DEEPEST + 2 && within.is_empty() || slot.constraint.blocks == Some(0) {
                options = vec!["empty"];
            }
            if !slot.arity.is_single() && within.is_empty() {
                options.insert(0, "none");
            }
            match self.chooser.choose(site, (part, Aspect::Body), options, |it| (*it).to_owned()) {
                Some("block") => {
                    let (text, ty) =
                        self.region(site, index, typing, Surroundings { within, ..around }, piece);
                    signature = signature.or(Some(ty));
                    texts.push(text);
                }
                Some("empty") => texts.push("{\n}".to_owned()),
                _ => {}
            }
        }
        let declared = around.symbol.map(|(_, ty)| ty.clone());
        (texts, signature.or(declared).filter(|_| is_function(op)))
    }

    /// A region's text, and the types that go in and out of it.
    fn region(
        &mut self,
        site: OpSite<'c>,
        index: usize,
        typing: &Typing,
        around: Surroundings<'_, 'c>,
        outer: &mut OpsText,
    ) -> (String, Type) {
        let (op, part, candidates) = (site.op, Part::Region(index), self.candidates);
        let called_as =
            around.symbol.and_then(|(_, ty)| ty.as_function()).filter(|_| is_function(op));
        let results = typing.results.concat();
        let options = called_as
            .map(|(inputs, _)| inputs.to_vec())
            .into_iter()
            .chain(self.argument_lists(op, typing));
        let types = self
            .chooser
            .choose(site, (part, Aspect::BlockArguments), distinct(options), |it| listed(it))
            .unwrap_or_default();
        let mut arguments: Vec<Value> = types
            .iter()
            .map(|ty| Value { name: self.fresh('%', "", "item"), ty: ty.clone() })
            .collect();

        let (mut body, mut text, mut made) = (OpsText::default(), String::new(), Vec::new());
        let children = std::iter::once(None)
            .chain(std::iter::once_with(|| candidates.children(op)).flatten().map(Some));
        let child = if self.depth <= DEEPEST && Some(&op.name) != self.function.map(|it| &it.name) {
            self.choose_op(site, (part, Aspect::Child), children)
        } else {
            None
        };
        let child = child.map(|child| (site.helper(part, child), &[][..]));
        let inner = around.within.split_first().map(|(inner, within)| (*inner, within));
        let (last, inner) = if inner.is_some_and(|(it, _)| is_terminator(it.op)) {
            (inner, None)
        } else {
            (None, inner)
        };
        for (site, within) in child.into_iter().chain(inner) {
            // A call stands for the region's work, from its arguments to the op's results.
            let required =
                match site.op.name == CALL && inner.is_none_or(|(it, _)| it.op.name != CALL) {
                    true => RequiredTypes { operands: Some(&types), results: Some(&results) },
                    false => RequiredTypes::default(),
                };
            let mut piece = self
                .op(site, Surroundings { required, within, available: &arguments, symbol: None });
            text += &body.absorb(&mut piece);
            made = piece.results;
        }

        let own = candidates.terminators(op);
        let usual = self
            .choose_op(site, (part, Aspect::Terminator), own)
            .map(|it| (site.helper(part, it), &[][..]));
        let made_types: Vec<Type> = made.iter().map(|it| it.ty.clone()).collect();
        let first = match called_as {
            Some((_, results)) => Some(results.to_vec()),
            None if !is_function(op) && op.has_trait("DestinationStyleOpInterface") => {
                Some(types.last().cloned().into_iter().collect())
            }
            None if !is_function(op) => Some(results.clone()),
            None if inner.is_some() || last.is_some_and(|(it, _)| !it.op.successors.is_empty()) => {
                Some(made_types)
            }
            None => None,
        };
        let elements = results.iter().map(|it| it.element_or_self().clone()).collect();
        let flagged = [Type::int(1)].into_iter().chain(types.iter().cloned()).collect();
        let others = [
            Vec::new(),
            types.last().cloned().into_iter().collect(),
            types.clone(),
            elements,
            vec![Type::int(1)],
            flagged,
        ];
        let options = distinct([first].into_iter().chain(others.map(Some)).chain([None]));
        let label = |it: &Option<Vec<Type>>| it.as_deref().map(listed).unwrap_or_default();
        let yields = self.chooser.choose(site, (part, Aspect::Yield), options, label).flatten();
        made.extend(arguments.iter().rev().cloned());
        let mut yielded = None;
        let mut end =
            |this: &mut Self, with: Option<(OpSite<'c>, &[OpSite<'c>])>, body: &mut OpsText| {
                let Some((site, within)) = with else { return String::new() };
                let operands = yields.as_deref().filter(|_| site.op.successors.is_empty());
                let mut piece = this.op(
                    site,
                    Surroundings {
                        required: RequiredTypes { operands, results: None },
                        available: &made,
                        within,
                        symbol: None,
                    },
                );
                if site.op.successors.is_empty() {
                    yielded.get_or_insert(piece.operands.clone());
                }
                body.absorb(&mut piece)
            };
        text += &end(self, last.or(usual), &mut body);
        let mut labels = std::mem::take(&mut body.labels);
        let blocks = op.regions[index].constraint.blocks.unwrap_or(0).min(MOST_BLOCKS);
        labels.extend((labels.len() + 1..blocks).map(|_| self.fresh('^', "", "block")));
        for label in labels {
            text += &format!("{label}:\n{}", end(self, usual, &mut body));
        }

        let mut head = String::new();
        if op.has_trait("SymbolTable") {
            head = std::mem::take(&mut body.declarations);
        }
        if is_function(op) && called_as.is_none() {
            arguments.append(&mut body.needs);
        } else if op.has_trait("IsIsolatedFromAbove") {
            head += &body.define_needed_values();
        }
        outer.absorb(&mut body);
        let declared: Vec<String> =
            arguments.iter().map(|it| format!("{}: {}", it.name, it.ty)).collect();
        let label = if declared.is_empty() {
            "^bb0:".to_owned()
        } else {
            format!("^bb0({}):", declared.join(", "))
        };
        let indent =
            |line: &str| format!("{}{line}\n", if line.starts_with('^') { "" } else { "  " });
        let lines: String = head.lines().chain(text.lines()).map(indent).collect();
        let inputs: Vec<Type> = arguments.into_iter().map(|it| it.ty).collect();
        (format!("{{\n{label}\n{lines}}}"), Type::function(inputs, yielded.unwrap_or_default()))
    }

    /// What the arguments of a block tend to be.
    fn argument_lists(&self, op: &Op, typing: &Typing) -> Vec<Vec<Type>> {
        if op.has_trait("NoRegionArguments") || is_function(op) {
            return vec![Vec::new()];
        }
        let (operands, results) = (typing.operands.concat(), typing.results.concat());
        let inner = |ty: &Type| self.candidates.inner_type(ty).unwrap_or_else(|| ty.clone());
        let elements: Vec<Type> = operands.iter().map(inner).collect();
        let groups =
            op.operands.iter().zip(&typing.operands).filter(|(slot, _)| !slot.arity.is_single());
        let carried: Vec<Type> = groups.flat_map(|(_, types)| types.clone()).collect();
        let lead = operands.first().or(results.first()).unwrap_or(&SCALARS[0]).clone();
        let rank = operands.iter().chain(&results).find_map(Type::shape).map_or(1, <[i64]>::len);
        let after =
            |first: Type, rest: &[Type]| [first].into_iter().chain(rest.iter().cloned()).collect();
        let mut lists = vec![
            Vec::new(),
            vec![lead.clone()],
            vec![inner(&lead)],
            vec![Type::index(); rank],
            operands,
            carried.clone(),
            vec![inner(&lead); 2],
            elements.clone(),
            results.clone(),
            after(lead.clone(), &carried),
            after(Type::index(), &results),
            vec![lead; 2],
        ];
        let plain = self
            .candidates
            .model(op)
            .types
            .iter()
            .filter(|it| it.dialect.name == op.dialect.name && it.parameters.is_empty());
        lists.extend(
            plain.take(3).filter_map(|it| Some(vec![self.candidates.parse_type(&it.name)?])),
        );
        if op.has_trait("DestinationStyleOpInterface") {
            lists.insert(0, elements);
        }
        lists
    }
}

fn listed(types: &[Type]) -> String {
    let names = types.iter().map(Type::to_string);
    [types.len().to_string()].into_iter().chain(names).collect::<Vec<_>>().join(" ")
}
