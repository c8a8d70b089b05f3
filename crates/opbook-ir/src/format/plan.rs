//! An op's `assemblyFormat`, with its names looked up once for all the ops that use it.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use opbook_ods::format::{self, Element, ElementKind};
use opbook_ods::{self as ods, Arity, Slot, TypeRelation};

use super::attribute::Style;
use super::unwrapped;
use crate::context::bare_class;
use crate::context::op_info::lazily;
use crate::cpp::Scope;
use crate::op_ref::{OPERAND_SEGMENTS, RESULT_SEGMENTS};
use crate::{Context, NativeDirective, SlotId, SlotKind, Type};

/// A format, bound to its op's definition. Operands and then results are numbered in one sequence.
pub(crate) struct Plan {
    pub(super) op: Arc<ods::Op>,
    pub(super) elements: Vec<Element>,
    /// One for each element, however deep.
    bindings: Vec<Binding>,
    /// For each offset in the format's text at which an element starts, the position of its binding.
    positions: Vec<u32>,
    /// For the attributes, and then the properties.
    attributes: Vec<AttributePlan>,
    pub(super) values: Vec<ValuePlan>,
    pub(super) relations: Vec<Relation>,
    /// Whether the format has `operands`, `type(operands)` and `type(results)`.
    pub(super) has_all_operands: bool,
    pub(super) has_all_operand_types: bool,
    pub(super) has_all_result_types: bool,
    pub(super) has_prop_dict: bool,
    /// The attributes that the format spells out or implies, which neither dictionary shows.
    pub(super) bound: Vec<String>,
    /// Whether it can print any op, whichever of its optional parts that has.
    pub(super) prints_all: OnceLock<bool>,
}

/// The part of an op that an element of its format stands for.
#[derive(Clone, Copy)]
pub(super) enum Part<A> {
    Operands(Group),
    Results(Group),
    Regions(Group),
    Successors(Group),
    /// An attribute or a property.
    Attribute(A),
}

/// One ODS slot by its position, or all of them at once.
pub(super) type Group = Option<usize>;

struct Binding {
    part: Option<Part<usize>>,
    directive: OnceLock<Option<&'static NativeDirective>>,
}

pub(super) struct AttributePlan {
    pub(super) name: Arc<str>,
    /// Whether it has no text, only a presence.
    pub(super) is_flag: bool,
    /// By [`Spelling`](super::Spelling).
    pub(super) styles: [OnceLock<Style>; 3],
}

/// An attribute or a property. It dereferences to its slot.
#[derive(Clone, Copy)]
pub(super) struct AttributeSlot<'a> {
    pub(super) slot: &'a Slot,
    pub(super) plan: &'a AttributePlan,
}

/// What is known of the type of one operand or result slot.
#[derive(Default)]
pub(super) struct ValuePlan {
    /// Whether the format spells it out.
    pub(super) is_spelt: bool,
    syntax: OnceLock<TypeSyntax>,
    buildable: OnceLock<Option<Type>>,
}

/// How `type($slot)` is written for a single value.
pub(super) enum TypeSyntax {
    Plain,
    /// As the dialect's type of that name, without the `!dialect.name`.
    Stripped(String),
    /// Perhaps by a `parse` method that ODS does not show.
    ByClass,
}

/// A trait that gives the type of the slot `target`.
pub(super) struct Relation {
    pub(super) target: usize,
    /// The first of these whose type is known is used.
    pub(super) sources: Vec<Source>,
    pub(super) rule: Rule,
}

pub(super) enum Source {
    Value(usize),
    Attribute(String),
}

pub(super) enum Rule {
    Same,
    /// C++ over `$_self`, the type of the source.
    Transformed(String),
    /// There is a value for each element of the source.
    Elements,
}

impl Deref for AttributeSlot<'_> {
    type Target = Slot;

    fn deref(&self) -> &Slot {
        self.slot
    }
}

impl Plan {
    /// `None` if the op has no format, or none that can be read.
    pub(crate) fn new(op: &Arc<ods::Op>) -> Option<Plan> {
        let elements = format::parse(op.assembly_format.as_ref()?).ok()?;
        let attribute = |slot: &Slot| AttributePlan {
            name: slot.name.as_str().into(),
            is_flag: ["UnitAttr", "UnitProp", "UnitProperty"]
                .iter()
                .any(|name| slot.constraint.is(name)),
            styles: Default::default(),
        };
        let mut plan = Plan {
            op: op.clone(),
            elements: Vec::new(),
            bindings: Vec::new(),
            positions: vec![0; elements.last().map_or(0, |it| it.range.end)],
            attributes: op.attributes.iter().chain(&op.properties).map(attribute).collect(),
            values: op.operands.iter().chain(&op.results).map(|_| ValuePlan::default()).collect(),
            relations: op
                .traits
                .iter()
                .flat_map(|it| &it.relation)
                .flat_map(|it| relations(op, it))
                .collect(),
            has_all_operands: false,
            has_all_operand_types: false,
            has_all_result_types: false,
            has_prop_dict: false,
            bound: Vec::new(),
            prints_all: OnceLock::new(),
        };
        let mut typed = Vec::new();
        for element in &elements {
            element.walk(&mut |element| plan.bind(element, &mut typed));
        }
        plan.imply_sizes(&elements);
        Some(Plan { elements, ..plan })
    }

    /// `typed` gathers the offsets of the elements that stand in a `type(…)`.
    fn bind(&mut self, element: &Element, typed: &mut Vec<usize>) {
        let part = find_part(&self.op, element);
        self.positions[element.range.start] = self.bindings.len() as u32;
        self.bindings.push(Binding { part, directive: OnceLock::new() });
        match &element.kind {
            ElementKind::Type(inner) => typed.push(inner.range.start),
            ElementKind::FunctionalType { inputs, results } => {
                typed.extend([inputs.range.start, results.range.start])
            }
            ElementKind::Operands => self.has_all_operands |= !typed.contains(&element.range.start),
            ElementKind::PropDict => self.has_prop_dict = true,
            ElementKind::Variable(name) => self.bound.push(name.clone()),
            _ => {}
        }
        if !typed.contains(&element.range.start) {
            return;
        }
        let first_result = self.op.operands.len();
        let slots = match part {
            Some(Part::Operands(Some(at))) => at..at + 1,
            Some(Part::Results(Some(at))) => first_result + at..first_result + at + 1,
            Some(Part::Operands(None)) => {
                self.has_all_operand_types = true;
                0..first_result
            }
            Some(Part::Results(None)) => {
                self.has_all_result_types = true;
                first_result..self.values.len()
            }
            _ => 0..0,
        };
        self.values[slots].iter_mut().for_each(|value| value.is_spelt = true);
    }

    /// The sizes of groups follow from the text, unless it has all operands or results in one list.
    fn imply_sizes(&mut self, elements: &[Element]) {
        if !elements.iter().any(|element| element.kind == ElementKind::Operands) {
            self.bound.push(OPERAND_SEGMENTS.attribute.to_owned());
        }
        if !self.has_all_result_types {
            self.bound.push(RESULT_SEGMENTS.attribute.to_owned());
        }
        for slot in &self.op.operands {
            if let Arity::VariadicOfVariadic { segment_attribute } = &slot.arity {
                self.bound.push(segment_attribute.clone());
            }
        }
    }

    #[inline]
    fn binding(&self, element: &Element) -> &Binding {
        &self.bindings[self.positions[element.range.start] as usize]
    }

    /// What a variable, or a directive such as `operands`, stands for.
    #[inline]
    pub(super) fn part(&self, element: &Element) -> Option<Part<AttributeSlot<'_>>> {
        Some(match self.binding(element).part? {
            Part::Operands(group) => Part::Operands(group),
            Part::Results(group) => Part::Results(group),
            Part::Regions(group) => Part::Regions(group),
            Part::Successors(group) => Part::Successors(group),
            Part::Attribute(at) => Part::Attribute(self.attribute(at)),
        })
    }

    fn attribute(&self, at: usize) -> AttributeSlot<'_> {
        let ods::Op { attributes, properties, .. } = &*self.op;
        let slot = attributes.get(at).unwrap_or_else(|| &properties[at - attributes.len()]);
        AttributeSlot { slot, plan: &self.attributes[at] }
    }

    /// The attributes and properties that the format has no place for but a dictionary.
    pub(super) fn unbound(&self) -> impl Iterator<Item = AttributeSlot<'_>> {
        let all = (0..self.attributes.len()).map(|at| self.attribute(at));
        all.filter(|slot| !self.bound.contains(&slot.name))
    }

    /// The flag that an element stands for, if it is one.
    pub(super) fn flag(&self, element: &Element) -> Option<AttributeSlot<'_>> {
        let Part::Attribute(slot) = self.part(element)? else { return None };
        slot.plan.is_flag.then_some(slot)
    }

    /// The slot that an element reads, or whose types it reads.
    pub(super) fn slot_id(&self, element: &Element) -> Option<SlotId> {
        if let ElementKind::Type(inner) = &unwrapped(element).kind {
            return self.slot_id(inner);
        }
        Some(match self.binding(element).part? {
            Part::Operands(group) => SlotKind::Operand.at(group?),
            Part::Results(group) => SlotKind::Result.at(group?),
            Part::Regions(group) => SlotKind::Region.at(group?),
            Part::Successors(group) => SlotKind::Successor.at(group?),
            Part::Attribute(at) => match at.checked_sub(self.op.attributes.len()) {
                None => SlotKind::Attribute.at(at),
                Some(at) => SlotKind::Property.at(at),
            },
        })
    }

    /// The native code for an element that is a `custom<…>` directive.
    pub(super) fn directive(
        &self,
        context: &Context,
        element: &Element,
    ) -> Option<&'static NativeDirective> {
        let ElementKind::Custom { name, arguments } = &unwrapped(element).kind else { return None };
        let letter = |argument: &Element| match (&unwrapped(argument).kind, self.part(argument)) {
            (ElementKind::Type(_), _) => 'T',
            (ElementKind::AttrDict | ElementKind::PropDict, _) => 'D',
            (_, Some(Part::Operands(_))) => 'O',
            (_, Some(Part::Regions(_))) => 'R',
            (_, Some(Part::Successors(_))) => 'S',
            (_, Some(Part::Attribute(_))) => 'A',
            _ => 'C',
        };
        *lazily(&self.binding(element).directive, || {
            let shape: String = arguments.iter().map(letter).collect();
            context.directive(&self.op.dialect.name, name, &shape)
        })
    }

    /// The operand or result slot with that number.
    pub(super) fn value_slot(&self, at: usize) -> &Slot {
        self.op.operands.get(at).unwrap_or_else(|| &self.op.results[at - self.op.operands.len()])
    }

    /// Where the C++ of the op's definition is evaluated.
    pub(super) fn scope<'a>(&'a self, context: &'a Context) -> Scope<'a> {
        Scope::new(context, &self.op.dialect)
    }

    pub(super) fn type_syntax(&self, context: &Context, at: usize) -> &TypeSyntax {
        lazily(&self.values[at].syntax, || {
            let (scope, constraint) = (self.scope(context), &self.value_slot(at).constraint);
            let own = constraint.definition.as_ref();
            let own = own.filter(|it| bare_class(&it.cpp_type) == bare_class(&constraint.cpp_type));
            let definition = own.or_else(|| scope.definition(&constraint.cpp_type));
            let with_syntax =
                definition.filter(|it| it.has_cpp_parser || it.assembly_format.is_some());
            match with_syntax.and_then(|it| it.name.strip_prefix('!')) {
                Some(name) => TypeSyntax::Stripped(name.to_owned()),
                None if scope.may_have_parser(&constraint.cpp_type) => TypeSyntax::ByClass,
                None => TypeSyntax::Plain,
            }
        })
    }

    /// The only type that a slot allows, if ODS can build it.
    pub(super) fn buildable(&self, context: &Context, at: usize) -> Option<&Type> {
        let build = || self.scope(context).buildable(&self.value_slot(at).constraint);
        lazily(&self.values[at].buildable, build).as_ref()
    }
}

fn find_part(op: &ods::Op, element: &Element) -> Option<Part<usize>> {
    let name = match &unwrapped(element).kind {
        ElementKind::Operands => return Some(Part::Operands(None)),
        ElementKind::Results => return Some(Part::Results(None)),
        ElementKind::Regions => return Some(Part::Regions(None)),
        ElementKind::Successors => return Some(Part::Successors(None)),
        ElementKind::Variable(name) => name,
        _ => return None,
    };
    let find = |slots: &[Slot]| slots.iter().position(|slot| slot.name == *name).map(Some);
    let attribute = op.attributes.iter().chain(&op.properties).position(|slot| slot.name == *name);
    (attribute.map(Part::Attribute))
        .or_else(|| find(&op.operands).map(Part::Operands))
        .or_else(|| find(&op.results).map(Part::Results))
        .or_else(|| find(&op.regions).map(Part::Regions))
        .or_else(|| find(&op.successors).map(Part::Successors))
}

/// What one trait says, for each operand or result whose type it gives.
fn relations(op: &ods::Op, relation: &TypeRelation) -> Vec<Relation> {
    let position =
        |name: &str| op.operands.iter().chain(&op.results).position(|it| it.name == name);
    let source = |name: &String| {
        position(name).map_or_else(|| Source::Attribute(name.clone()), Source::Value)
    };
    let relate = |target: &str, sources: &[String], rule| {
        Some(Relation {
            target: position(target)?,
            sources: sources.iter().map(source).collect(),
            rule,
        })
    };
    match relation {
        TypeRelation::Same(names) => {
            names.iter().filter_map(|name| relate(name, names, Rule::Same)).collect()
        }
        TypeRelation::Derived { from, to, transformer } => Vec::from_iter(relate(
            to,
            std::slice::from_ref(from),
            Rule::Transformed(transformer.clone()),
        )),
        TypeRelation::Elements { shaped, elements } => {
            Vec::from_iter(relate(elements, std::slice::from_ref(shaped), Rule::Elements))
        }
    }
}
