//! Whether a constraint takes more or less than it did.
//!
//! Its C++ is tried on a range of builtin types or attributes. Where that shows no difference, the
//! tests in the C++ are compared.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use opbook_ir::{Attribute, Context, Type, parse_attribute, parse_type};
use opbook_ods::{Constraint, Op, Predicate};
use opbook_source::Cache;

use super::pairing::Side;
use super::{Comparison, Renames, cpp};
use crate::summary::Slot;
use crate::{Impact, Part};

const ELEMENTS: &str = "i32 f32 i64 i8 i1 i16 f16 bf16 f64 index i4 i48 i128 si8 si32 si64 ui8 ui16 ui32 \
                        ui64 tf32 f8E4M3FN f8E5M2 f8E4M3 f4E2M1FN complex<f32>";
const COMMON_ELEMENTS: [&str; 5] = ["i32", "f32", "i64", "i8", "i1"];
const SHAPES: &str = "tensor<@> tensor<1x@> tensor<4x4x@> tensor<4x4x4x@> tensor<4x4x4x4x@> \
                      tensor<4x4x4x4x4x@> tensor<?x@> tensor<*x@> tensor<0x@> vector<@> vector<2x@> \
                      vector<4x4x@> vector<[4]x@> memref<@> memref<?x@> memref<4x4x@> memref<*x@>";
const OTHER_TYPES: [&str; 3] = ["none", "tuple<i32>", "() -> ()"];
const ATTRIBUTES: &str = r#"1 : i64; 0 : i64; -1 : i64; 1 : i32; 0 : i32; -1 : i32; 1 : i8; 1 : i16; 1 : index;
    1 : ui32; 1 : si32; 1 : ui64; 1 : si64; true; 1.0 : f32; 1.0 : f64; "a"; ""; unit; i32; @a; @a::@b; {}; []; [1];
    [1, 2]; [1 : i32]; ["a"]; [@a]; [i32]; array<i64>; array<i64: 1>; array<i64: -1>; array<i64: 1, 2>;
    array<i64: 1, 2, 3>; array<i64: 1, 2, 3, 4>; array<i32: 1>; array<i8: 1>; array<i1: true>; array<f32: 1.0>;
    dense<1> : tensor<1xi32>; dense<1> : tensor<1xi64>; dense<1.0> : tensor<1xf32>; affine_map<(d0) -> (d0)>"#;

/// How a constraint has changed.
#[derive(Clone)]
pub(super) struct Difference {
    pub(super) impact: Impact,
    /// A type or attribute that only the old one takes.
    pub(super) lost: Option<String>,
    /// One that only the new one takes.
    pub(super) gained: Option<String>,
}

/// What has been found out about constraints. Most ops share theirs with others.
#[derive(Default)]
pub(super) struct Constraints {
    samples: OnceLock<Samples>,
    /// By both keys and both summaries.
    differences: Cache<String, Option<Difference>>,
}

struct Samples {
    context: Context,
    types: Vec<(String, Type)>,
    attributes: Vec<(String, Attribute)>,
}

/// A sample, and whether the old and the new constraint take it.
type Trial = (String, [Option<bool>; 2]);

impl Comparison<'_> {
    /// `None` if both slots take the same values.
    pub(super) fn constraint(&self, part: Part, old: &Slot, new: &Slot) -> Option<Difference> {
        let unknown = Difference { impact: Impact::Possible, lost: None, gained: None };
        if let (Some(before), Some(after)) = (&old.enumeration, &new.enumeration)
            && !self.differs(before, after)
            && !self.differs(&old.cpp_type.replace(before, ""), &new.cpp_type.replace(after, ""))
        {
            // A change to its cases is listed with the enum.
            return None;
        }
        if matches!(part, Part::Property | Part::Parameter)
            && self.differs(&old.cpp_type, &new.cpp_type)
        {
            return Some(unknown);
        }
        if old.predicate == new.predicate {
            return None;
        }
        let key = format!("{part:?} {:?}", [old, new].map(|it| (&it.predicate, &it.constraint)));
        self.constraints.differences.get(&key, || self.difference(part, old, new)).clone()
    }

    fn difference(&self, part: Part, old: &Slot, new: &Slot) -> Option<Difference> {
        let before = self.predicate(Side::Old, old.predicate.as_ref());
        let after = self.predicate(Side::New, new.predicate.as_ref());
        let (none, new_tokens) = (Renames::default(), cpp::tokens(after));
        let new_tests = cpp::tests(&new_tokens);
        let same_tests = cpp::tests(&cpp::tokens(before)) == new_tests
            || cpp::tests(&self.tokens(Side::Old, before, &none)) == new_tests;
        let same_words = old.constraint == new.constraint;
        if same_tests && same_words {
            return None;
        }

        let trials =
            self.constraints.samples.get_or_init(Samples::new).trials(part, [before, after]);
        let find = |wanted: [bool; 2]| {
            trials
                .iter()
                .find(|(_, takes)| *takes == wanted.map(Some))
                .map(|(sample, _)| sample.clone())
        };
        let (lost, gained) = (find([true, false]), find([false, true]));
        let [old_names, new_names] = [before, after].map(cpp::dialect_names);
        let keeps_samples = trials.iter().all(|(_, [old, new])| old == new || *new == Some(true));
        let is_tried = keeps_samples && trials.iter().any(|(_, [old, _])| *old == Some(true));
        if lost.is_none() && gained.is_none() {
            // Two dialects may each have a class of one name.
            let moved = old_names
                .iter()
                .any(|old| new_names.iter().any(|new| old.1 == new.1) && !new_names.contains(old));
            if same_tests && !moved || same_words && is_tried && old_names == new_names {
                return None;
            }
        }
        let gains_values = gained.is_some() || is_tried && old_names != new_names;
        let impact = if lost.is_some() {
            Impact::Breaks
        } else if new_tests.is_empty()
            || adds_alternatives(&old.constraint, &new.constraint)
            || keeps_samples && gains_values && old_names.is_subset(&new_names)
        {
            Impact::None
        } else {
            Impact::Possible
        };
        Some(Difference { impact, lost, gained })
    }
}

/// Whether ODS's words for a choice of constraints, `a or b`, have only gained some.
fn adds_alternatives(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|words| words.split(" or ").collect::<BTreeSet<_>>());
    old.len() < new.len() && old.is_subset(&new)
}

impl Samples {
    fn new() -> Samples {
        let context = Context::bare();
        let elements = || ELEMENTS.split_whitespace();
        let within = |shape: &'static str| move |element: &str| shape.replace('@', element);
        let usual = ["@", "tensor<4x@>", "vector<4x@>", "memref<4x@>"];
        let types = (usual.into_iter().flat_map(|shape| elements().map(within(shape))))
            .chain(SHAPES.split_whitespace().flat_map(|shape| COMMON_ELEMENTS.map(within(shape))))
            .chain(OTHER_TYPES.map(str::to_owned));
        Samples {
            types: read_types(&context, types),
            attributes: read_attributes(&context, ATTRIBUTES.split(';').map(|it| it.trim().into())),
            context,
        }
    }

    /// Tries both `predicates` on the samples, and on some around the numbers that they mention.
    fn trials(&self, part: Part, predicates: [&str; 2]) -> Vec<Trial> {
        let tokens = predicates.iter().flat_map(|it| cpp::tokens(it));
        let numbers: BTreeSet<i64> =
            tokens.filter_map(|it| it.parse::<i32>().ok()).map(i64::from).collect();
        let constraints = predicates.map(|cpp| Constraint {
            predicate: Some(Arc::new(Predicate::Cpp(format!("({cpp})")))),
            ..Constraint::default()
        });
        let (context, op) = (&self.context, &Op::default());
        match part {
            Part::Operand | Part::Result => {
                let near =
                    numbers.iter().flat_map(|it| [format!("i{it}"), format!("vector<{it}xi32>")]);
                let near = read_types(context, near);
                let trial = |(text, ty): &(String, Type)| {
                    (text.clone(), constraints.each_ref().map(|it| context.admits_type(op, it, ty)))
                };
                self.types.iter().chain(&near).map(trial).collect()
            }
            Part::Attribute => {
                let near = numbers.iter().flat_map(|&it| it - 1..=it + 1);
                let near = near.flat_map(|it| [format!("{it} : i64"), format!("{it} : i32")]);
                let near = read_attributes(context, near);
                let trial = |(text, value): &(String, Attribute)| {
                    (
                        text.clone(),
                        constraints.each_ref().map(|it| context.admits_attribute(op, it, value)),
                    )
                };
                self.attributes.iter().chain(&near).map(trial).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Those of `texts` that are types; `vector<4xcomplex<f32>>` is none.
fn read_types(context: &Context, texts: impl Iterator<Item = String>) -> Vec<(String, Type)> {
    texts.filter_map(|text| parse_type(context, &text).ok().map(|it| (text, it))).collect()
}

fn read_attributes(
    context: &Context,
    texts: impl Iterator<Item = String>,
) -> Vec<(String, Attribute)> {
    texts
        .filter_map(|text| parse_attribute(context, &text, None).ok().map(|it| (text, it)))
        .collect()
}
