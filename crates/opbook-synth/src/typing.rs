//! Chooses how many operands and results an op gets, and their types.

use opbook_ir::{DYNAMIC, FloatKind, Type, TypeKind};
use opbook_ods::format::{self, ElementKind};
use opbook_ods::{Arity, Constraint, Op, Slot, TypeRelation};

use super::build::Builder;
use super::candidates::{Candidates, SCALARS};
use super::choices::{Aspect, OpSite, Part};
use super::preference::{Container, Size, TypePreference, Variation};
use super::words::{distinct, has_stem, words};

/// The types of each operand slot and of each result slot.
#[derive(Default)]
pub(crate) struct Typing {
    pub operands: Vec<Vec<Type>>,
    pub results: Vec<Vec<Type>>,
}

/// What the op's surroundings ask of its types. Its own constraints come first.
#[derive(Clone, Copy, Default)]
pub(crate) struct RequiredTypes<'a> {
    pub operands: Option<&'a [Type]>,
    pub results: Option<&'a [Type]>,
}

/// Operands and results in one list, with the traits that tie their types together.
struct TypeRelations<'c> {
    op: &'c Op,
    slots: Vec<&'c Slot>,
    /// For each slot, the first that must have the same type.
    leaders: Vec<usize>,
    /// A slot, one whose type follows from its type, and the C++ that says how.
    derived: Vec<(usize, usize, &'c str)>,
}

impl<'c> TypeRelations<'c> {
    fn new(op: &'c Op) -> Self {
        let slots: Vec<&Slot> = op.operands.iter().chain(&op.results).collect();
        let find = |name: &String| slots.iter().position(|slot| slot.name == *name);
        let mut leaders: Vec<usize> = (0..slots.len()).collect();
        let mut derived = Vec::new();
        for it in &op.traits {
            let same: Vec<usize> = match (&it.relation, it.name.as_str()) {
                (Some(TypeRelation::Same(names)), _) => names.iter().filter_map(find).collect(),
                (Some(TypeRelation::Derived { from, to, transformer }), _) => {
                    derived.extend(
                        find(from).zip(find(to)).map(|(from, to)| (from, to, transformer.as_str())),
                    );
                    continue;
                }
                (_, "SameOperandsAndResultType") => (0..slots.len()).collect(),
                (_, "SameTypeOperands") => (0..op.operands.len()).collect(),
                _ => continue,
            };
            let merged: Vec<usize> = same.iter().map(|&slot| leaders[slot]).collect();
            let first = merged.iter().copied().min().unwrap_or(0);
            leaders
                .iter_mut()
                .filter(|leader| merged.contains(leader))
                .for_each(|leader| *leader = first);
        }
        TypeRelations { op, slots, leaders, derived }
    }

    fn part(&self, slot: usize, value: usize) -> Part {
        match slot.checked_sub(self.op.operands.len()) {
            Some(result) => Part::Result(result, value),
            None => Part::Operand(slot, value),
        }
    }

    fn group(&self, slot: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.slots.len()).filter(move |&other| self.leaders[other] == self.leaders[slot])
    }

    fn admits(&self, candidates: &Candidates<'_>, slot: usize, ty: &Type) -> bool {
        let holds = |slot: usize, ty: &Type| {
            candidates.context.admits_type(self.op, &self.slots[slot].constraint, ty) != Some(false)
        };
        let mut followers =
            self.derived.iter().filter(|(from, ..)| self.leaders[*from] == self.leaders[slot]);
        self.group(slot).all(|member| holds(member, ty))
            && followers.all(|&(_, to, cpp)| {
                candidates
                    .context
                    .transform_type(self.op, cpp, ty)
                    .is_none_or(|all| all.iter().all(|ty| holds(to, ty)))
            })
    }

    /// Slots whose type is free come before those that follow from them.
    fn order(&self) -> Vec<usize> {
        let (mut order, mut left): (Vec<usize>, Vec<usize>) =
            (Vec::new(), (0..self.slots.len()).collect());
        while !left.is_empty() {
            let waits = |slot: usize| {
                let is_open = |from: usize| self.group(from).all(|it| left.contains(&it));
                self.derived
                    .iter()
                    .any(|&(from, to, _)| self.leaders[to] == self.leaders[slot] && is_open(from))
            };
            order.push(left.remove(left.iter().position(|&slot| !waits(slot)).unwrap_or(0)));
        }
        order
    }
}

impl<'c> Builder<'_, 'c> {
    pub(crate) fn typing(&mut self, site: OpSite<'c>, required: RequiredTypes<'_>) -> Typing {
        let relations = TypeRelations::new(site.op);
        if relations.slots.is_empty() {
            return Typing::default();
        }
        let split = site.op.operands.len();
        let mut asked_for = share(&site.op.operands, required.operands);
        asked_for.extend(share(&site.op.results, required.results));
        let shared = match relations.leaders.iter().all(|&leader| leader == 0) {
            true => TypePreference::default(),
            false => {
                self.preference(site, Part::Whole, &relations.slots, TypePreference::default())
            }
        };
        let has_groups = relations.slots.iter().filter(|slot| !slot.arity.is_single()).count() > 1;
        let all_counts = has_groups
            .then(|| self.chooser.maybe(site, (Part::Whole, Aspect::Count), || [1, 0, 2]))
            .flatten();
        let mut types: Vec<Vec<Type>> = vec![Vec::new(); relations.slots.len()];
        let mut earlier: Vec<Type> =
            asked_for.iter().flatten().flat_map(|it| it.iter().cloned()).take(1).collect();
        for slot in relations.order() {
            let follows = relations
                .derived
                .iter()
                .filter(|(_, to, _)| relations.leaders[*to] == relations.leaders[slot])
                .find_map(|&(from, _, cpp)| {
                    let source = relations.group(from).find_map(|it| types[it].first())?;
                    self.candidates.context.transform_type(site.op, cpp, source)
                });
            let listed = follows.as_ref().map(Vec::len).filter(|&count| count != 1);
            let usual = listed.or(asked_for[slot].map(<[Type]>::len)).or(all_counts);
            let usual = usual.unwrap_or_else(|| usual_count(&relations, slot, &types));
            let counts = match relations.slots[slot].arity {
                Arity::Single => vec![1],
                Arity::Optional => distinct([usual.min(1), 1, 0]),
                _ => distinct([usual, 1, 0, 2, 3, 4]),
            };
            let about = (relations.part(slot, 0), Aspect::Count);
            let chosen = self.chooser.choose(site, about, counts, usize::to_string);
            let given = self.chooser.text(site, about).and_then(|text| text.parse().ok());
            for value in 0..given.or(chosen).unwrap_or(1) {
                let is_tied = relations.group(slot).count() > 1;
                let same = relations
                    .group(slot)
                    .find_map(|other| types[other].first())
                    .filter(|_| is_tied);
                let asked = relations.group(slot).find_map(|it| asked_for[it]?.get(value));
                let ty = same.cloned().or_else(|| {
                    follows.as_ref().and_then(|it| it.get(value).or(it.first())).cloned()
                });
                let ty = ty.or_else(|| {
                    asked.filter(|ty| relations.admits(self.candidates, slot, ty)).cloned()
                });
                let ty = ty.or_else(|| destination(&relations, slot, value, &types));
                let ty = ty.unwrap_or_else(|| {
                    self.free_type(site, &relations, (slot, value), &shared, &earlier)
                });
                earlier.push(ty.clone());
                types[slot].push(ty);
            }
        }
        for range in [0..split, split..types.len()] {
            let parts =
                range.flat_map(|slot| (0..types[slot].len()).map(move |value| (slot, value)));
            for (position, (slot, value)) in parts.enumerate() {
                self.chooser.number(site, relations.part(slot, value), position);
            }
        }
        Typing { results: types.split_off(split), operands: types }
    }

    /// The preference for the types of `slots`. It makes a decision only where their types can differ.
    fn preference(
        &mut self,
        site: OpSite<'c>,
        part: Part,
        slots: &[&Slot],
        shared: TypePreference,
    ) -> TypePreference {
        let variation =
            slots.iter().map(|slot| self.candidates.types(site.op, &slot.constraint).variation);
        let variation = variation.fold(Variation::default(), Variation::or);
        let chooser = &mut self.chooser;
        let mut preference = shared;
        if variation.container {
            preference.container = chooser
                .maybe(site, (part, Aspect::Container), || Container::ALL)
                .or(preference.container);
        }
        if variation.element {
            let candidates = self.candidates;
            let fits =
                |element: &Type| {
                    let holds = |slot: &Slot, ty: &Type| {
                        candidates.context.admits_type(
                            site.op,
                            &slot.constraint,
                            &ty.with_element(element.clone()),
                        ) != Some(false)
                    };
                    slots.iter().any(|slot| {
                        candidates.types(site.op, &slot.constraint).admitted.first().is_some_and(
                            |it| it.item.as_dialect().is_some() || holds(slot, &it.item),
                        )
                    })
                };
            preference.element = chooser
                .maybe(site, (part, Aspect::Element), || {
                    SCALARS.iter().take(24).filter(|it| fits(it)).cloned()
                })
                .or(preference.element);
        }
        if variation.shape {
            let sizes = || [1, 2, 8, 16, DYNAMIC, 3, 32, 64, 4].map(Size);
            preference.rank = chooser
                .maybe(site, (part, Aspect::Rank), || [2, 1, 3, 0, 4, 5, 6])
                .or(preference.rank);
            preference.size = chooser.maybe(site, (part, Aspect::Size), sizes).or(preference.size);
        }
        if variation.memory_space {
            preference.memory_space = chooser
                .maybe(site, (part, Aspect::MemorySpace), || [3, 1, 2])
                .or(preference.memory_space);
        }
        preference
    }

    /// A type that no trait ties to another: as preferred, and otherwise like the earlier ones.
    fn free_type(
        &mut self,
        site: OpSite<'c>,
        relations: &TypeRelations<'c>,
        (slot, value): (usize, usize),
        shared: &TypePreference,
        earlier: &[Type],
    ) -> Type {
        let (candidates, op, part) = (self.candidates, site.op, relations.part(slot, value));
        let admits = |ty: &Type| relations.admits(candidates, slot, ty);
        let constraint: &Constraint = &relations.slots[slot].constraint;
        let is_sure = |ty: &Type| candidates.context.admits_type(op, constraint, ty) == Some(true);
        if let [only] = &candidates.types(op, constraint).admitted[..]
            && only.doubt == 0
            && only.item.shape().is_none()
        {
            return only.item.clone();
        }
        let mut usual = shared.clone();
        if slot >= op.operands.len() {
            usual.element =
                earlier.first().and_then(|operand| converted(op, operand)).or(usual.element);
        }
        if op.has_trait("DestinationStyleOpInterface") && relations.slots[slot].arity.is_variadic()
        {
            usual.container.get_or_insert(Container::Tensor);
        }
        let preference = self.preference(site, part, &relations.slots[slot..=slot], usual);

        let mut options = Vec::new();
        for member in relations.group(slot) {
            options.extend(
                candidates.types(op, &relations.slots[member].constraint).admitted.iter().cloned(),
            );
            if options.iter().any(|it| admits(&it.item)) {
                break;
            }
        }
        // What goes with a buffer or a pointer is usually one of its elements.
        let lead = earlier
            .iter()
            .find(|ty| ty.element().is_some() || ty.as_dialect().is_some())
            .or(earlier.first());
        let is_reference = lead
            .is_some_and(|ty| matches!(ty.kind(), TypeKind::MemRef { .. } | TypeKind::Dialect(_)));
        let inner = lead
            .filter(|_| is_reference)
            .map(|ty| candidates.inner_type(ty).unwrap_or(SCALARS[0].clone()));
        let least = options.first().map_or(0, |it| it.doubt);
        let is_likely = |ty: &&Type| {
            is_sure(ty) || options.iter().any(|it| it.item == **ty && it.doubt <= least + 3)
        };
        // Masks and indices say nothing about the other operands.
        let is_data =
            |ty: &&Type| !ty.element_or_self().is_int(1) && !ty.element_or_self().is_index();
        let preferred: Vec<Type> = inner
            .iter()
            .chain(lead)
            .chain(earlier.iter().filter(is_data))
            .filter(is_likely)
            .cloned()
            .collect();
        let like = preferred.first().or(lead);
        options.sort_by_cached_key(|it| {
            (it.doubt, like.map_or(0, |like| super::preference::distance(&it.item, like)))
        });
        let mut options: Vec<(usize, Type)> = preferred
            .iter()
            .cloned()
            .map(|it| (least, it))
            .chain(options.into_iter().map(|it| (it.doubt, it.item)))
            .collect();
        options.sort_by_key(|(doubt, ty)| (*doubt > least + 8, preference.misses(ty)));
        let mut seen = Vec::new();
        let options = options.into_iter().map(|(_, ty)| ty).filter(admits);
        let options =
            options.map(|ty| preference.fit(candidates, ty, like, &admits)).filter(|ty| {
                !seen.contains(ty) && {
                    seen.push(ty.clone());
                    true
                }
            });
        let chosen = self.chooser.choose(site, (part, Aspect::Type), options, Type::to_string);

        // Operands of a type that only C++ checks follow the op's own description, in its order.
        let in_order = |ty: &Type| {
            let name = ty.as_dialect().filter(|_| !is_sure(ty))?.name();
            let is_alike = |it: &Type| it.as_dialect().is_some_and(|it| it.name() == name);
            let text = op.description.as_str();
            let own =
                candidates.documented(op).types_in(candidates.context, candidates.model(op), text);
            own.into_iter().filter(is_alike).nth(earlier.iter().filter(|it| is_alike(it)).count())
        };
        let is_first_option = !self.chooser.has_pick(site, (part, Aspect::Type));
        let chosen = match chosen.as_ref().filter(|_| is_first_option).and_then(in_order) {
            Some(shown) if admits(&shown) => Some(shown),
            _ => chosen,
        };

        let documented = || {
            let shown = candidates.documented(op);
            let own =
                shown.types_in(candidates.context, candidates.model(op), op.description.as_str());
            distinct(own.into_iter().chain(shown.types.iter().cloned()).filter(admits).take(16))
        };
        let about = (part, Aspect::DocumentedType);
        let shown = self.chooser.maybe(site, about, documented);
        let said = self.chooser.text(site, about).and_then(|text| candidates.parse_type(text));
        // With nothing to offer, the verifier is left to name the constraint.
        said.or(shown).or(chosen).unwrap_or(SCALARS[0].clone())
    }
}

/// Deals `types` out to `slots`: one to each single slot, and the rest to the first of the others.
fn share<'t>(slots: &[Slot], types: Option<&'t [Type]>) -> Vec<Option<&'t [Type]>> {
    let Some(mut types) = types else { return vec![None; slots.len()] };
    let singles = slots.iter().filter(|slot| slot.arity.is_single()).count();
    let mut spare = types.len().saturating_sub(singles);
    let deal = |slot: &Slot| {
        let count =
            if slot.arity.is_single() { types.len().min(1) } else { std::mem::take(&mut spare) };
        types.split_off(..count)
    };
    slots.iter().map(deal).collect()
}

/// The element that an op makes of `operand`, if its name says that it changes the width.
fn converted(op: &Op, operand: &Type) -> Option<Type> {
    let name = words(op.mnemonic());
    let widens = |word: &String| {
        word.starts_with("extend")
            || word.len() <= 5
                && word.contains("ext")
                && !word.contains("next")
                && !word.contains("text")
            || word == "convert"
    };
    let is_wider = name.iter().any(widens);
    let is_cast =
        op.operands.len() == 1 && (is_wider || name.iter().any(|word| word.contains("trunc")));
    let is_float = operand.element_or_self().as_float().is_some();
    is_cast.then(|| match (is_float, is_wider) {
        (true, true) => Type::float(FloatKind::F64),
        (true, false) => Type::float(FloatKind::F16),
        (false, _) => Type::int(if is_wider { 64 } else { 16 }),
    })
}

/// In destination-passing style, the results are the tensors of the last operand.
fn destination(
    relations: &TypeRelations<'_>,
    slot: usize,
    value: usize,
    types: &[Vec<Type>],
) -> Option<Type> {
    let outputs = relations
        .op
        .operands
        .len()
        .checked_sub(1)
        .filter(|&last| slot > last && relations.slots[last].arity.is_variadic())?;
    types[outputs]
        .get(value)
        .filter(|_| relations.op.has_trait("DestinationStyleOpInterface"))
        .cloned()
}

/// Whether C++ prints `slot` together with an optional attribute. Such code tends to take for
/// granted that the attribute has an entry for each value, as that of `omp.taskwait` does.
fn has_optional_companion(op: &Op, slot: &Slot) -> bool {
    let text = op.assembly_format.as_ref().filter(|it| it.contains("custom<"));
    let elements = text.and_then(|it| format::parse(it.as_str()).ok()).unwrap_or_default();
    let mut has_one = false;
    for element in &elements {
        element.walk(&mut |it| {
            let ElementKind::Custom { arguments, .. } = &it.kind else { return };
            let takes = |slot: &Slot| {
                arguments
                    .iter()
                    .any(|it| matches!(&it.kind, ElementKind::Variable(name) if *name == slot.name))
            };
            has_one |=
                takes(slot) && op.attributes.iter().any(|it| !it.arity.is_single() && takes(it));
        });
    }
    has_one
}

/// Few enough to keep the example small, and enough to show what the op does.
fn usual_count(relations: &TypeRelations<'_>, slot: usize, types: &[Vec<Type>]) -> usize {
    let (op, own) = (relations.op, relations.slots[slot]);
    let is_result = slot >= op.operands.len();
    let peers = if is_result { &op.results } else { &op.operands };
    let is_plain = |it: &Slot| it.arity == Arity::Variadic;
    if is_plain(own) {
        let elements = op.traits.iter().find_map(|it| match &it.relation {
            Some(TypeRelation::Elements { elements, .. }) => Some(elements),
            _ => None,
        });
        if elements == Some(&own.name) {
            return 4;
        }
        if op.has_trait("DestinationStyleOpInterface") && op.operands.iter().all(is_plain) {
            let is_binary =
                op.has_trait("ConvolutionOpInterface") || op.has_trait("ContractionOpInterface");
            return if is_binary && slot == 0 { 2 } else { 1 };
        }
        let indexed = || {
            types[..slot]
                .iter()
                .rev()
                .flatten()
                .chain(types[slot..].iter().flatten())
                .find(|it| it.shape().is_some())
        };
        if has_stem(&own.name, &["indices"]) && !is_result {
            let buffer = types
                .iter()
                .flatten()
                .filter(|it| !matches!(it.kind(), TypeKind::Vector { .. }))
                .find_map(Type::shape);
            return buffer.or(indexed().and_then(Type::shape)).map_or(1, <[i64]>::len);
        }
    }
    if has_optional_companion(op, own) {
        return 0;
    }
    let same_sizes = op.traits.iter().any(|it| it.name.starts_with("SameVariadic"));
    let is_alone = peers.len() == 1 && op.regions.is_empty() && op.successors.is_empty();
    let is_token = has_stem(&own.name, &["async", "token", "retval"])
        || own.arity == Arity::Optional && !is_result;
    usize::from(
        same_sizes && is_plain(own)
            || is_alone && !is_token && !matches!(own.arity, Arity::VariadicOfVariadic { .. }),
    )
}
