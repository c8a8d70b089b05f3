//! What ODS says of an op's operands, results, attributes, regions and successors.

use opbook_ods::{self as ods, Arity, Constraint, Slot};

use rustc_hash::FxHashMap;

use super::Findings;
use crate::cpp::{Scope, Val};
use crate::parse::counted;
use crate::{AttrKind, Attribute, Context, ErrorKind, SlotKind, Topic, Type, format};

/// Whether a constraint, by its address, holds of a subject. Real IR asks the same again and again.
#[derive(Default)]
pub(super) struct Answers<'a> {
    types: FxHashMap<(*const Constraint, &'a Type), Option<bool>>,
    attributes: FxHashMap<(*const Constraint, &'a Attribute), Option<bool>>,
}

/// Returns whether the op has the right number of each part. Of a [repeat](super::repeats), only
/// the regions and successors are checked.
pub(super) fn check<'a>(
    findings: &mut Findings<'a>,
    answers: &mut Answers<'a>,
    definition: &'a ods::Op,
    is_repeat: bool,
) -> bool {
    let op = findings.op;
    let has_regions =
        count(findings, Topic::Region, "region", &definition.regions, op.regions.len());
    let mut has_all = has_regions;
    has_all &=
        count(findings, Topic::Successor, "successor", &definition.successors, op.successors.len());
    if !is_repeat {
        has_all &= values(findings, answers, definition, false);
        has_all &= values(findings, answers, definition, true);
        attributes(findings, answers, &super::scope(op, definition), definition);
    }
    if has_regions {
        regions(findings, definition);
    }
    has_all
}

fn regions<'a>(findings: &mut Findings<'a>, definition: &'a ods::Op) {
    let op = findings.op;
    for (position, &region) in op.regions.iter().enumerate() {
        let index = position.min(definition.regions.len() - 1);
        let Slot { name, constraint, .. } = &definition.regions[index];
        let truth = match constraint.blocks {
            Some(blocks) => Some(op.ir.blocks(region).len() == blocks),
            None => holds(&super::scope(op, definition), constraint, Val::Region(region)),
        };
        let subject = || format!("region #{position} ('{name}')");
        findings.require(
            truth,
            |op| {
                let message =
                    format!("{} failed to verify constraint: {}", subject(), constraint.summary);
                op.error(message).in_slot(SlotKind::Region.at(index))
            },
            || format!("C++ checks {}", subject()),
        );
    }
}

/// Whether the attribute's name has the prefix of a dialect whose C++ checks it.
pub(super) fn dialect_verifies(context: &Context, name: &str) -> bool {
    let dialect =
        name.split_once('.').and_then(|(prefix, _)| context.dialect(prefix)?.model.dialect(prefix));
    dialect.is_some_and(|dialect| dialect.has_attribute_verifier)
}

fn holds<'a>(scope: &Scope<'a>, constraint: &Constraint, subject: Val<'a>) -> Option<bool> {
    constraint.predicate.as_ref().map_or(Some(true), |predicate| scope.holds(predicate, subject))
}

fn count(
    findings: &mut Findings<'_>,
    topic: Topic,
    noun: &str,
    slots: &[Slot],
    found: usize,
) -> bool {
    let fixed = slots.iter().filter(|slot| slot.arity.is_single()).count();
    let fits = found == fixed || found > fixed && fixed < slots.len();
    if !fits {
        let least = if fixed < slots.len() { "at least " } else { "" };
        findings.violate(
            topic,
            format_args!("requires {least}{}, but found {found}", counted(fixed, noun)),
        );
    }
    fits
}

fn values<'a>(
    findings: &mut Findings<'a>,
    answers: &mut Answers<'a>,
    definition: &'a ods::Op,
    results: bool,
) -> bool {
    let op = findings.op;
    let (kind, noun, slots, all) = match results {
        false => (SlotKind::Operand, "operand", &definition.operands, &op.operands),
        true => (SlotKind::Result, "result", &definition.results, &op.results),
    };
    let segments = match op.segments(results) {
        Ok(segments) => segments,
        Err(message) => {
            findings.fail(ErrorKind::Constraint, message);
            return false;
        }
    };
    for (index, (slot, range)) in slots.iter().zip(segments).enumerate() {
        let name = std::fmt::from_fn(|f| match slot.name.as_str() {
            "" => Ok(()),
            name => write!(f, " (`{name}`)"),
        });
        let miscounted = match &slot.arity {
            Arity::Single => range.len() != 1,
            Arity::Optional => range.len() > 1,
            Arity::Variadic => false,
            Arity::VariadicOfVariadic { segment_attribute } => {
                let sizes = op.attr(segment_attribute).and_then(Attribute::as_ints);
                let sum = |sizes: Vec<i64>| {
                    sizes
                        .iter()
                        .try_fold(0usize, |sum, &size| sum.checked_add(size.try_into().ok()?))
                };
                sizes.is_some_and(|sizes| sum(sizes) != Some(range.len()))
            }
        };
        if miscounted {
            let message = format!(
                "{noun} group starting at #{}{name} cannot have {}",
                range.start,
                counted(range.len(), "value")
            );
            let mut error = op.error(message).with_kind(ErrorKind::Constraint);
            error.details.slot = Some(kind.at(index));
            findings.found.push(error);
            return false;
        }
        for position in range {
            let (ty, summary) = (op.ir.ty(all[position]), &slot.constraint.summary);
            // Without the op in scope, the answer cannot depend on it.
            let ask = || {
                holds(
                    &Scope::new(op.context, &definition.dialect),
                    &slot.constraint,
                    ty.clone().into(),
                )
            };
            findings.require(
                *answers.types.entry((&raw const *slot.constraint, ty)).or_insert_with(ask),
                |op| {
                    let message =
                        format!("{noun} #{position} must be {summary}, but got '{ty}'{name}");
                    op.error(message).in_slot(kind.at(index)).with_types([ty.clone()])
                },
                || match ty.is_unknown() {
                    true => format!("C++ decides the type of {noun} #{position}{name}"),
                    false => format!("C++ decides whether '{ty}' is {summary}"),
                },
            );
        }
    }
    true
}

fn attributes<'a>(
    findings: &mut Findings<'a>,
    answers: &mut Answers<'a>,
    scope: &Scope<'a>,
    definition: &'a ods::Op,
) {
    let op = findings.op;
    let mut answer = |constraint: &Constraint, value: &'a Attribute| {
        let ask = |scope: &Scope<'a>| holds(scope, constraint, value.clone().into());
        // What is decided without the op in scope holds for every op. Others may be slow to hash.
        let is_small = matches!(value.kind(), AttrKind::Integer { .. } | AttrKind::DenseArray(_));
        let alone = || ask(&Scope::new(op.context, &definition.dialect));
        let key = (std::ptr::from_ref(constraint), value);
        let known = is_small.then(|| *answers.attributes.entry(key).or_insert_with(alone));
        known.flatten().or_else(|| ask(scope))
    };
    for (index, slot) in definition.attributes.iter().enumerate() {
        let id = SlotKind::Attribute.at(index);
        let (name, summary) = (&slot.name, &slot.constraint.summary);
        match op.attr(name) {
            Some(value) => findings.require(
                answer(&slot.constraint, value),
                |op| {
                    op.error(format_args!(
                        "attribute '{name}' failed to satisfy constraint: {summary}"
                    ))
                    .in_slot(id)
                },
                || format!("C++ checks the attribute `{name}`"),
            ),
            None if slot.arity.is_single() => {
                let error = op
                    .error(format_args!("requires attribute '{name}'"))
                    .with_kind(ErrorKind::Constraint)
                    .in_slot(id);
                let strangers = op
                    .attributes
                    .iter()
                    .map(|(own, _)| own)
                    .filter(|own| definition.find_argument(own).is_none());
                findings.found.push(match opbook_source::nearest(name, strangers) {
                    Some(near) => error.with_help(format!("did you mean `{name}` for `{near}`?")),
                    None => error,
                });
            }
            None => {}
        }
    }
    for (slot, value) in
        definition.properties.iter().filter_map(|slot| Some((slot, op.attr(&slot.name)?)))
    {
        // Written in `attr-dict`, the same name is a discardable attribute that may hold anything.
        if !format::property_accepts(&slot.constraint, value) {
            findings.unchecked(format_args!("C++ converts the property `{}`", slot.name));
        }
    }
    for (name, _) in op.attributes.iter() {
        if findings.lists_unknowns && dialect_verifies(op.context, name) {
            findings.unchecked(format_args!("C++ checks the attribute `{name}`"));
        }
    }
}
