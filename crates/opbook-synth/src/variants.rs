//! Makes a valid instance worth reading.
//!
//! The first instance that verifies is often the op's no-op: a concatenation of one tensor, a cast
//! to the same type, a loop with an empty body. Each function here proposes variants that do
//! something, going by the op's names. A variant is kept only if a judge verifies all of it.

use std::cell::OnceCell;

use opbook_ir::{DYNAMIC, FloatKind, Type};
use opbook_ods::{Arity, Op, Slot};
use rayon::prelude::*;

use super::choices::{Aspect, Choices, Decision, OpSite, Part, Pick};
use super::preference::with_shape;
use super::related_ops::{CALL, FUNCTION, is_function, is_terminator};
use super::search::Search;
use super::typing::Typing;
use super::words::{has_stem, words};
use super::{SearchState, Synthesizer};

/// How many instances are judged for one improvement, beyond the variants themselves.
const BUDGET: usize = 10;

/// Decisions, each with the text of its pick.
type Variant = Vec<(Decision, String)>;

/// In the order in which they are tried. Each builds on what the earlier ones have achieved.
const IMPROVEMENTS: [fn(&Subject) -> Vec<Variant>; 5] =
    [in_its_parent, with_effect, with_two_values, with_working_body, with_distinct_sizes];

/// The words in an op's name that [`with_effect`] has variants for.
const TRANSFORMING: [&str; 9] =
    ["argmax", "broadcast", "cast", "collapse", "conv", "pool", "reduce", "reshape", "transpose"];

/// An op in the instance to improve.
struct Subject<'s, 'c> {
    op: &'c Op,
    synthesizer: &'s Synthesizer<'c>,
    choices: &'s Choices,
    /// `None` if no valid instance has been found yet.
    text: Option<&'s str>,
    /// Most ops need no improvement, and their types are never worked out.
    types: OnceCell<Typing>,
}

impl<'c> Synthesizer<'c> {
    /// Replaces each verified example by a better one, where one is found. A variant may also be
    /// the first valid instance of its op, as that of a convolution is.
    pub(crate) fn improve(&self, states: &mut [SearchState<'c>]) {
        for improvement in IMPROVEMENTS {
            let propose = |(index, state): (usize, &SearchState<'c>)| {
                let base = match &state.found {
                    Some((_, example)) if example.guess.is_some() => return None,
                    Some((choices, _)) => choices.clone(),
                    None => Choices::default(),
                };
                let variants = improvement(&Subject {
                    op: state.search.op,
                    synthesizer: self,
                    choices: &base,
                    text: state.found.as_ref().map(|(_, example)| &*example.text),
                    types: OnceCell::new(),
                });
                let fixed = variants.iter().flatten().map(|(decision, _)| *decision).collect();
                let apply = |variant: Variant| {
                    let pick = |all: Choices, (decision, text): (Decision, String)| {
                        all.with(decision, Pick::Text(text.into()))
                    };
                    variant.into_iter().fold(base.clone(), pick)
                };
                let starts: Vec<Choices> = variants.into_iter().map(apply).collect();
                (!starts.is_empty()).then(|| (index, Search::among(state.search.op, starts, fixed)))
            };
            let (indices, searches): (Vec<usize>, Vec<_>) =
                states.par_iter().enumerate().filter_map(propose).unzip();
            for (index, better) in indices.into_iter().zip(self.run_searches(searches, BUDGET)) {
                if better.found.as_ref().is_some_and(|(_, example)| example.guess.is_none()) {
                    states[index].found = better.found;
                }
            }
        }
    }
}

impl<'c> Subject<'_, 'c> {
    fn types(&self) -> &Typing {
        self.types.get_or_init(|| {
            let mut builder = self.synthesizer.builder(self.op, self.choices, false);
            builder.typing(OpSite::subject(self.op), Default::default())
        })
    }

    /// The op directly around it, unless that is the module.
    fn parent(&self) -> Option<OpSite<'c>> {
        let chain = self.synthesizer.builder(self.op, self.choices, false).chain(self.op);
        chain.len().checked_sub(2).map(|index| chain[index])
    }

    fn pick(&self, part: Part, aspect: Aspect, text: impl ToString) -> (Decision, String) {
        (OpSite::subject(self.op).decision(part, aspect), text.to_string())
    }

    fn operand(&self, slot: usize, ty: &Type) -> (Decision, String) {
        self.pick(Part::Operand(slot, 0), Aspect::DocumentedType, ty)
    }

    fn result(&self, ty: &Type) -> (Decision, String) {
        self.pick(Part::Result(0, 0), Aspect::DocumentedType, ty)
    }

    /// Gives `value` to the first attribute with one of `stems` in its name.
    fn attribute(&self, stems: &[&str], value: &str) -> Option<(Decision, String)> {
        let index = self.op.attributes.iter().position(|it| has_stem(&it.name, stems))?;
        Some(self.pick(Part::Attribute(index), Aspect::Attribute, value))
    }

    fn is_called(&self, stems: &[&str]) -> bool {
        has_stem(self.op.mnemonic(), stems)
    }

    /// The types of the first operand and the first result.
    fn input_and_output(&self) -> Option<(&Type, &Type)> {
        Some((self.types().operands.first()?.first()?, self.types().results.first()?.first()?))
    }

    /// The first operand and the first result with these shapes.
    fn reshaped(&self, from: &[i64], to: &[i64]) -> Option<Variant> {
        let (input, output) = self.input_and_output()?;
        let (input, output) = (with_shape(input, from.to_vec())?, with_shape(output, to.to_vec())?);
        Some(vec![self.operand(0, &input), self.result(&output)])
    }
}

/// A terminator in the op whose blocks it ends, and `a.b.c` in `a.b`, rather than in a function.
fn in_its_parent<'c>(subject: &Subject<'_, 'c>) -> Vec<Variant> {
    let op = subject.op;
    let candidates = &subject.synthesizer.candidates;
    let ends_block = is_terminator(op) && op.successors.is_empty();
    if !ends_block && (!op.operands.is_empty() || !op.results.is_empty()) {
        return Vec::new();
    }
    if subject.parent().is_some_and(|it| it.op.name != FUNCTION) {
        return Vec::new();
    }
    let is_home = |parent: &&'c Op| match ends_block {
        true => {
            matches!(candidates.terminators(parent)[..], [Some(first), ..] if first.name == op.name)
        }
        false => op.name.strip_prefix(&parent.name).is_some_and(|rest| rest.starts_with('.')),
    };
    let holders = candidates.siblings(op).filter(|it| !it.regions.is_empty());
    let variant = |parent: &Op| vec![subject.pick(Part::Whole, Aspect::Parent, &parent.name)];
    holders.filter(is_home).take(BUDGET / 2).map(variant).collect()
}

/// Types and attributes with which the op changes its input.
fn with_effect(subject: &Subject) -> Vec<Variant> {
    let is_required = |it: &Slot| it.arity.is_single() && has_stem(&it.name, &["align"]);
    if subject.op.attributes.iter().any(is_required) {
        let variant = |value| Some(vec![subject.attribute(&["align"], value)?]);
        return ["16 : i32", "16 : i64"].into_iter().filter_map(variant).collect();
    }
    if !TRANSFORMING.iter().any(|word| subject.op.mnemonic().to_lowercase().contains(word)) {
        return Vec::new();
    }
    let Some((input, output)) = subject.input_and_output() else { return Vec::new() };
    let variants = if subject.is_called(&["conv", "pool"])
        && input.shape().is_some_and(|it| it.len() > 3)
    {
        with_window(subject, input)
    } else if subject.is_called(&["argmax"]) {
        let positions = with_shape(&output.with_element(Type::int(32)), vec![8]);
        let types = with_shape(input, vec![4, 8]).zip(positions);
        vec![types.map(|(input, output)| vec![subject.operand(0, &input), subject.result(&output)])]
    } else if input != output {
        Vec::new()
    } else if subject.is_called(&["transpose"]) {
        let transposed = |order| {
            let mut variant = subject.reshaped(&[4, 8], &[8, 4])?;
            variant.extend(subject.attribute(&["perm", "transp"], order));
            Some(variant)
        };
        ["array<i32: 1, 0>", "array<i64: 1, 0>", "[1, 0]"].map(transposed).into()
    } else if subject.is_called(&["reduce"]) {
        vec![subject.reshaped(&[4, 8], &[1, 8]), subject.reshaped(&[4, 8], &[8])]
    } else if subject.is_called(&["broadcast"]) {
        vec![subject.reshaped(&[8], &[4, 8])]
    } else if subject.is_called(&["collapse", "reshape"]) || subject.op.name.ends_with("shape_cast")
    {
        let grouped = subject.reshaped(&[4, 8], &[32]).map(|mut variant| {
            variant.extend(subject.attribute(&["reassoc"], "[[0, 1]]"));
            variant
        });
        vec![grouped]
    } else if words(subject.op.mnemonic()).iter().any(|it| it.ends_with("cast") || it == "convert")
    {
        converted(input).into_iter().map(|ty| Some(vec![subject.result(&ty)])).collect()
    } else {
        Vec::new()
    };
    variants.into_iter().flatten().collect()
}

/// What a cast might make of `ty`.
fn converted(ty: &Type) -> Vec<Type> {
    let elements = match ty.element_or_self().as_float() {
        Some(_) => [Type::int(32), Type::float(FloatKind::F16)],
        None => [Type::float(FloatKind::F32), Type::int(64)],
    };
    let dynamic = ty.shape().and_then(|shape| with_shape(ty, vec![DYNAMIC; shape.len()]));
    elements.into_iter().map(|element| ty.with_element(element)).chain(dynamic).collect()
}

/// A convolution or a pooling over an image of 8 by 8 with 4 channels, the channels last.
fn with_window(subject: &Subject, input: &Type) -> Vec<Option<Variant>> {
    let rank = input.shape().map_or(0, <[i64]>::len);
    let image = |first: i64, size: i64| [vec![first], vec![size; rank - 2], vec![4]].concat();
    let is_filter = |it: &Slot| has_stem(&it.name, &["weight", "filter"]);
    let Some(filter) = subject.op.operands.iter().position(is_filter) else {
        let twos = format!("array<i64: {}>", vec!["2"; rank - 2].join(", "));
        let pooled = subject.reshaped(&image(1, 8), &image(1, 4)).and_then(|mut variant| {
            variant.push(subject.attribute(&["kernel"], &twos)?);
            variant.push(subject.attribute(&["stride"], &twos)?);
            Some(variant)
        });
        return vec![pooled];
    };
    let weights = match subject.is_called(&["depthwise"]) {
        true => [vec![3; rank - 2], vec![4, 1]].concat(),
        false => image(4, 3),
    };
    let size = if subject.is_called(&["transpose"]) { 10 } else { 6 };
    let convolved = subject.reshaped(&image(1, 8), &image(1, size)).and_then(|mut variant| {
        variant.push(
            subject
                .operand(filter, &with_shape(subject.types().operands[filter].first()?, weights)?),
        );
        Some(variant)
    });
    vec![convolved]
}

/// Two values where an op's only operand is a list.
fn with_two_values(subject: &Subject) -> Vec<Variant> {
    let [slot] = &subject.op.operands[..] else { return Vec::new() };
    let is_sizes = has_stem(&slot.name, &["indices", "size", "dynamic"]);
    if slot.arity != Arity::Variadic || is_terminator(subject.op) || is_sizes {
        return Vec::new();
    }
    let [value] = &subject.types().operands[0][..] else { return Vec::new() };
    let mut variant = vec![subject.pick(Part::Operand(0, 0), Aspect::Count, 2)];
    if let Some([first, rest @ ..]) = value.shape().filter(|_| subject.is_called(&["concat"])) {
        let joined = with_shape(value, [&[2 * first], rest].concat());
        variant.extend(joined.map(|ty| subject.result(&ty)));
    }
    vec![variant]
}

/// A call in each region of the op, or of a terminator's parent, and a result where it may have one.
fn with_working_body(subject: &Subject) -> Vec<Variant> {
    let parent = if is_terminator(subject.op) { subject.parent() } else { None };
    let holder = parent.unwrap_or(OpSite::subject(subject.op));
    let op = holder.op;
    let holds_statements =
        !is_function(op) && !op.has_trait("SymbolTable") && !op.has_trait("IsIsolatedFromAbove");
    if op.regions.is_empty() || !holds_statements || subject.synthesizer.function(op).is_none() {
        return Vec::new();
    }
    let call = |region| (holder.decision(Part::Region(region), Aspect::Child), CALL.to_owned());
    let calls: Variant = (0..op.regions.len()).map(call).collect();
    let may_yield = matches!(&op.results[..], [only] if only.arity == Arity::Variadic);
    let result =
        |aspect, text: &str| (holder.decision(Part::Result(0, 0), aspect), text.to_owned());
    let yielding = |ty| {
        [calls.clone(), vec![result(Aspect::Count, "1"), result(Aspect::DocumentedType, ty)]]
            .concat()
    };
    let mut variants =
        if may_yield { ["f32", "tensor<4xf32>"].map(yielding).into() } else { Vec::new() };
    variants.push(calls);
    variants
}

/// `4x8` for `4x4`, so that a reader can tell the dimensions apart.
fn with_distinct_sizes(subject: &Subject) -> Vec<Variant> {
    if !subject.text.is_some_and(|text| text.contains("4x4")) {
        return Vec::new();
    }
    let distinct = |ty: &Type| {
        let shape =
            ty.shape().filter(|shape| shape.len() > 1 && shape.iter().all(|&it| it == 4))?;
        with_shape(
            ty,
            if shape.len() == 2 { vec![4, 8] } else { (2..).take(shape.len()).collect() },
        )
    };
    let mut variant = Vec::new();
    type PartOf = fn(usize, usize) -> Part;
    let sides: [(PartOf, _); 2] =
        [(Part::Operand, &subject.types().operands), (Part::Result, &subject.types().results)];
    let mut is_changed = false;
    for (part, slots) in sides {
        for (slot, types) in slots.iter().enumerate() {
            for (nth, ty) in types.iter().enumerate() {
                let changed = distinct(ty);
                is_changed |= changed.is_some();
                let ty = changed.as_ref().unwrap_or(ty);
                variant.push(subject.pick(part(slot, nth), Aspect::DocumentedType, ty));
            }
        }
    }
    if !is_changed {
        return Vec::new();
    }
    let mut variants = vec![variant];
    if let (true, Some((left, _)), Some([right, ..])) = (
        subject.is_called(&["matmul"]),
        subject.input_and_output(),
        subject.types().operands.get(1).map(Vec::as_slice),
    ) {
        let batch = vec![1; left.shape().map_or(0, <[i64]>::len).saturating_sub(2)];
        let matrix = |rows, columns| [&batch[..], &[rows, columns]].concat();
        let product = subject.reshaped(&matrix(2, 3), &matrix(2, 4)).and_then(|mut variant| {
            variant.push(subject.operand(1, &with_shape(right, matrix(3, 4))?));
            Some(variant)
        });
        variants.splice(0..0, product);
    }
    variants
}
