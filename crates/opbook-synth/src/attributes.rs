//! The attributes that a constraint admits, and the choice among them.

use std::slice;
use std::sync::LazyLock;

use opbook_ir::{AttrKind, Attribute, Context, Type, TypeKind};
use opbook_ods::{Constraint, ConstraintKind, Op, Slot};

use super::candidates::{Admitted, Candidates, is_named};
use super::guess::ConstraintWords;
use super::spell::{self, ParameterValues};
use super::words::{distinct, has_stem, numbers};

/// How many values are tried for one attribute.
const MOST_VALUES: usize = 48;

/// An attribute, with what makes it suit one name better than another.
#[derive(Clone)]
pub(crate) struct Value {
    pub attribute: Attribute,
    length: Option<usize>,
    fill: Fill,
}

/// What the numbers in an attribute are.
#[derive(Clone, Copy, PartialEq)]
enum Fill {
    Ones,
    Zeros,
    Counting,
    Other,
}

/// The types of an op, which are chosen before its attributes.
pub(crate) struct OpTypes<'a> {
    /// Those of the results, then those of the operands.
    pub types: &'a [Type],
    pub rank: usize,
    pub signature: &'a Type,
}

static ORDINARY: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let integers = [
        "i32", "i64", "index", "i8", "i16", "si32", "si64", "ui32", "ui64", "ui8", "ui16", "si8",
        "si16",
    ];
    let mut texts = Vec::new();
    for (number, fill) in [(1, Fill::Ones), (0, Fill::Zeros)]
        .into_iter()
        .chain([2, 4, 8, 16, 32, 3, 64].map(|it| (it, Fill::Other)))
    {
        texts.extend(integers.map(|ty| (format!("{number} : {ty}"), None, fill)));
    }
    let others = [
        "1.0 : f32",
        "1.0 : f64",
        "1.0 : f16",
        "0.0 : f32",
        "0.0 : f64",
        "false",
        "true",
        "unit",
        "{}",
        "loc(unknown)",
        "affine_set<(d0) : (d0 >= 0)>",
        "affine_set<() : (0 == 0)>",
        "affine_map<() -> (0)>",
        "affine_map<() -> (4)>",
        "affine_map<() -> ()>",
        "affine_map<()[s0] -> (s0)>",
    ];
    texts.extend(others.map(|text| (text.to_owned(), None, Fill::Other)));
    for length in [1, 2, 0, 3, 4, 5, 6] {
        texts.extend(lists(length));
    }
    parse_all(texts)
});

/// Every sort of attribute that has a length.
fn lists(length: usize) -> Vec<(String, Option<usize>, Fill)> {
    let list =
        |item: &dyn Fn(usize) -> String| (0..length).map(item).collect::<Vec<_>>().join(", ");
    let dense = |ty: &str, items: &str| {
        if length == 0 { format!("array<{ty}>") } else { format!("array<{ty}: {items}>") }
    };
    let mut texts = Vec::new();
    type Number = fn(usize) -> usize;
    let fills: [(Fill, Number); 4] = [
        (Fill::Ones, |_| 1),
        (Fill::Zeros, |_| 0),
        (Fill::Counting, |at| at),
        (Fill::Other, |_| 4),
    ];
    for (fill, number) in fills.into_iter().take(if length == 0 { 1 } else { 4 }) {
        let items = list(&|at| number(at).to_string());
        let mut forms = ["i64", "i32", "i16", "i8"].map(|ty| dense(ty, &items)).to_vec();
        forms.extend(
            ["i64", "i32", "index"]
                .map(|ty| format!("[{}]", list(&|at| format!("{} : {ty}", number(at))))),
        );
        let elements = if length == 0 { String::new() } else { format!("[{items}]") };
        forms.extend(
            ["i64", "i32", "index"].map(|ty| format!("dense<{elements}> : tensor<{length}x{ty}>")),
        );
        forms.push(format!("[[{items}]]"));
        texts.extend(forms.into_iter().map(|text| (text, Some(length), fill)));
    }
    let (dimensions, floats) = (list(&|at| format!("d{at}")), list(&|_| "1.0".into()));
    let map = format!("affine_map<({dimensions}) -> ({dimensions})>");
    let others = [
        map,
        dense("i1", &list(&|_| "false".into())),
        dense("f32", &floats),
        dense("f64", &floats),
        format!("[{}]", list(&|_| "1.0 : f32".into())),
        format!("dense<1.0> : tensor<{length}xf32>"),
    ];
    texts.extend(others.map(|text| (text, Some(length), Fill::Other)));
    texts
}

fn parse_all(texts: Vec<(String, Option<usize>, Fill)>) -> Vec<Value> {
    let context = Context::bare();
    let parse = |(text, length, fill): (String, _, _)| {
        Some(Value {
            attribute: opbook_ir::parse_attribute(&context, &text, None).ok()?,
            length,
            fill,
        })
    };
    texts.into_iter().filter_map(parse).collect()
}

impl Candidates<'_> {
    /// What the attribute or property in `slot` could be, the likeliest first.
    pub(crate) fn attributes(
        &self,
        op: &Op,
        slot: &Slot,
        op_types: &OpTypes<'_>,
    ) -> Vec<Attribute> {
        // A search builds one op many times, mostly with the same types.
        let OpTypes { types, rank, signature } = *op_types;
        let key =
            (std::ptr::from_ref(slot).addr(), rank, [types, slice::from_ref(signature)].concat());
        self.attributes
            .get(&key, || self.ranked(op, &slot.constraint, &slot.name, op_types, 0))
            .clone()
    }

    /// The attribute that holds the case with this index of the constraint's enum.
    pub(crate) fn case(&self, op: &Op, constraint: &Constraint, case: usize) -> Option<String> {
        let enumeration = constraint.enumeration.as_ref()?;
        match &constraint.definition {
            Some(definition) => spell::spell(
                self.model(op),
                definition,
                ParameterValues { case, ..ParameterValues::PLAIN },
            ),
            None => Some(spell::bare_case(enumeration, enumeration.cases.get(case)?)),
        }
    }

    pub(crate) fn parse_attribute(&self, text: &str) -> Option<Attribute> {
        opbook_ir::parse_attribute(self.context, text, None).ok()
    }

    fn ranked(
        &self,
        op: &Op,
        constraint: &Constraint,
        name: &str,
        op_types: &OpTypes<'_>,
        depth: usize,
    ) -> Vec<Attribute> {
        let verdict =
            |attribute: &Attribute| self.context.admits_attribute(op, constraint, attribute);
        if let Some(enumeration) = &constraint.enumeration {
            // The cases that the description speaks of are the likeliest to be allowed.
            let said: Vec<&str> =
                op.description.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
            let mut cases: Vec<usize> = (0..enumeration.cases.len()).collect();
            cases.sort_by_cached_key(|&case| {
                !said.contains(&enumeration.cases[case].keyword.as_str())
            });
            let cases = cases
                .into_iter()
                .take(32)
                .filter_map(|case| self.parse_attribute(&self.case(op, constraint, case)?));
            return cases
                .filter(|it| {
                    constraint.kind == ConstraintKind::Property || verdict(it) != Some(false)
                })
                .collect();
        }
        if constraint.kind == ConstraintKind::Property {
            return property(constraint, name)
                .iter()
                .filter_map(|text| self.parse_attribute(text))
                .collect();
        }
        let fill = match () {
            () if has_stem(
                name,
                &["perm", "dims", "dimensions", "axes", "reassoc", "interchange", "order"],
            ) =>
            {
                Fill::Counting
            }
            () if has_stem(
                name,
                &[
                    "axis", "dim", "ind", "idx", "pos", "offset", "level", "pad", "low", "high",
                    "mask", "start",
                ],
            ) =>
            {
                Fill::Zeros
            }
            () => Fill::Ones,
        };
        let mut known = self.values(op, constraint).to_vec();
        known.sort_by_key(|Admitted { item, doubt }| {
            let is_apt = item.fill == fill
                || item.length.is_none() && (item.fill, fill) == (Fill::Zeros, Fill::Counting);
            (
                *doubt,
                usize::from(!is_apt)
                    + 2 * usize::from(item.length.is_some_and(|it| it != op_types.rank.max(1))),
            )
        });
        let mut fitted = self.fitted(op, constraint, name, op_types, depth);
        if fill != Fill::Ones {
            fitted.retain(|it| it.as_i64().is_none());
        }
        let (mut sure, mut doubted) = (Vec::new(), Vec::new());
        for attribute in fitted {
            match verdict(&attribute) {
                Some(true) => sure.push((0, attribute)),
                Some(false) => {}
                None => doubted.push((1, attribute)),
            }
            if sure.len() == MOST_VALUES {
                break;
            }
        }
        let (likely, unlikely): (Vec<_>, Vec<_>) = known
            .into_iter()
            .map(|it| (it.doubt, it.item.attribute))
            .partition(|(doubt, _)| *doubt < 20);
        let all = sure.into_iter().chain(likely).chain(doubted).chain(unlikely);
        distinct(all.map(|(_, attribute)| attribute).take(MOST_VALUES))
    }

    /// Candidates that depend on the op's types and on the attribute's name.
    fn fitted(
        &self,
        op: &Op,
        constraint: &Constraint,
        name: &str,
        op_types: &OpTypes<'_>,
        depth: usize,
    ) -> Vec<Attribute> {
        let is_anything = constraint
            .predicate
            .as_ref()
            .is_none_or(|_| constraint.cpp_type.ends_with("::Attribute"));
        let holds = |class: &str| is_anything || constraint.cpp_type.contains(class);
        let mut all = Vec::new();
        if holds("Typed") || holds("Elements") || holds("Integer") || holds("Float") {
            all.extend(
                op_types.types.iter().take(2).filter_map(|ty| self.parse_attribute(&constant(ty)?)),
            );
        }
        all.extend([Attribute::string(name), Attribute::symbol(name)]);
        if holds("StringAttr") {
            let description = op.description.as_str().split('"').skip(1).step_by(2);
            let quoted = description.filter(|it| it.len() < 24 && !it.contains(['\n', '\\']));
            all.extend(quoted.take(6).chain(["private", ""]).map(Attribute::string));
        }
        if holds("TypeAttr") {
            let elements =
                op_types.types.iter().map(|ty| self.inner_type(ty).unwrap_or_else(|| ty.clone()));
            let is_signature = has_stem(name, &["func", "signature", "callee"]);
            let mut types: Vec<Type> =
                is_signature.then(|| op_types.signature.clone()).into_iter().collect();
            types.extend(elements.chain(op_types.types.iter().cloned()));
            let of_constraint = constraint.layers().find_map(|it| it.value_type.as_ref());
            types.extend(
                of_constraint
                    .iter()
                    .flat_map(|it| self.types(op, it).admitted.clone())
                    .take(8)
                    .map(|it| it.item),
            );
            types.extend(
                self.types(op, &Constraint::default()).admitted.iter().map(|it| it.item.clone()),
            );
            if !is_anything {
                types.extend(self.documented(op).types.iter().take(24).cloned());
            }
            all.extend(distinct(types).into_iter().map(Attribute::from));
        }
        if let Some(element) =
            constraint.layers().find_map(|it| it.element.as_ref()).filter(|_| depth < 2)
        {
            let items = self.ranked(op, element, name, op_types, depth + 1);
            if items.first().is_some_and(|it| it.as_i64().is_none()) {
                let lengths = distinct([1, 0, 2, 3, op_types.rank, op_types.types.len()]);
                let repeat =
                    |item: &Attribute, length| Attribute::array(vec![item.clone(); length]);
                all.extend(
                    items
                        .iter()
                        .take(3)
                        .flat_map(|item| lengths.iter().map(|&length| repeat(item, length))),
                );
            }
        }
        all
    }

    fn values(&self, op: &Op, constraint: &Constraint) -> &[Admitted<Value>] {
        self.values.get(&self.key(op, constraint), || {
            let cpp = constraint.predicate.as_ref().map(|it| it.to_cpp()).unwrap_or_default();
            let (hints, numbers, model) =
                (ConstraintWords::new(op, constraint, &cpp), numbers(&cpp), self.model(op));
            let admit = |item: Value| match self.context.admits_attribute(
                op,
                constraint,
                &item.attribute,
            ) {
                Some(holds) => holds.then_some(Admitted { item, doubt: 0 }),
                None => Some(Admitted { doubt: doubt(&hints, constraint, &item.attribute), item }),
            };
            let plain = |attribute| Value { attribute, length: None, fill: Fill::Other };
            let is_settled = |found: &[Admitted<Value>]| found.iter().any(|it| it.doubt == 0);
            let mut found: Vec<_> = ORDINARY.iter().cloned().filter_map(admit).collect();
            if !is_settled(&found) {
                let near =
                    numbers.iter().flat_map(|&it| [it, it.saturating_add(1), -it]).chain([-1]);
                let typed = near.flat_map(|it| {
                    ["i32", "i64", "i16", "i8", "index", "ui32", "si32"]
                        .map(|ty| (format!("{it} : {ty}"), None, Fill::Other))
                });
                let long = numbers
                    .iter()
                    .filter(|it| (7..=64).contains(*it))
                    .take(3)
                    .flat_map(|&it| lists(it as usize));
                let strings = cpp
                    .split('"')
                    .skip(1)
                    .step_by(2)
                    .map(|it| (format!("\"{it}\""), None, Fill::Other));
                found.extend(
                    parse_all(typed.chain(long).chain(strings).collect())
                        .into_iter()
                        .filter_map(admit),
                );
            }
            let held =
                model.types.iter().map(|it| &**it).filter(|it| is_named(op, it, &cpp)).take(4);
            let held = self.defined_types(op, held, &cpp).into_iter().map(Attribute::from);
            found.extend(held.map(plain).filter_map(admit));
            for definition in model.attributes.iter().filter(|it| is_named(op, it, &cpp)).take(8) {
                if definition.has_cpp_parser || definition.has_cpp_verifier {
                    let is_it = |it: &&Attribute| {
                        it.as_dialect().is_some_and(|it| it.name() == &definition.name[1..])
                    };
                    found.extend(
                        self.documented(op)
                            .attributes
                            .iter()
                            .filter(is_it)
                            .take(8)
                            .cloned()
                            .map(plain)
                            .filter_map(admit),
                    );
                }
                let texts = spell::variants(model, definition, &cpp, &["i32"]);
                found.extend(
                    texts
                        .iter()
                        .filter_map(|text| self.parse_attribute(text))
                        .map(plain)
                        .filter_map(admit),
                );
            }
            if !is_settled(&found) && !found.is_empty() || constraint.definition.is_some() {
                found.extend(
                    self.documented(op).attributes.iter().cloned().map(plain).filter_map(admit),
                );
            }
            found
        })
    }
}

fn doubt(hints: &ConstraintWords, constraint: &Constraint, attribute: &Attribute) -> usize {
    let class = match attribute.kind() {
        AttrKind::Dialect(value, _) => return hints.doubt_of_name(value.name(), value.body()),
        AttrKind::Integer { .. } => "IntegerAttr",
        AttrKind::Float { .. } => "FloatAttr",
        AttrKind::Array(_) => "::ArrayAttr",
        AttrKind::DenseArray(_) => "Dense",
        AttrKind::Dense(_) => "Elements",
        AttrKind::AffineMap(_) => "AffineMap",
        _ => return 30,
    };
    if constraint.cpp_type.contains(class) { 18 } else { 28 }
}

/// A value of a builtin type.
pub(crate) fn constant(ty: &Type) -> Option<String> {
    let scalar = match ty.element_or_self().kind() {
        TypeKind::Integer { width: 1, .. } if ty.element().is_none() => return Some("true".into()),
        TypeKind::Integer { .. } | TypeKind::Index => "1",
        TypeKind::Float(_) => "1.0",
        _ => return None,
    };
    match ty.kind() {
        TypeKind::MemRef { .. } => None,
        TypeKind::Tensor { .. } | TypeKind::Vector { .. } => {
            Some(format!("dense<{scalar}> : {ty}"))
        }
        _ => Some(format!("{scalar} : {ty}")),
    }
}

/// The attributes that stand for a property in generic syntax, by its C++ type.
fn property(constraint: &Constraint, name: &str) -> Vec<String> {
    let cpp = &constraint.innermost().cpp_type;
    let width = if cpp.contains("64") { "i64" } else { "i32" };
    match () {
        () if constraint.is("UnitProp") => vec!["unit".into()],
        () if cpp.contains("Vector") && cpp.contains("int") => {
            vec![format!("array<{width}: 1>"), format!("array<{width}>"), "[]".into()]
        }
        () if cpp.contains("Vector") || cpp.contains("optional") => vec!["[]".into()],
        () if cpp == "bool" => vec!["false".into(), "true".into()],
        () if cpp.contains("string") => vec![format!("{name:?}")],
        () => [1, 0, 4].map(|number| format!("{number} : {width}")).to_vec(),
    }
}
