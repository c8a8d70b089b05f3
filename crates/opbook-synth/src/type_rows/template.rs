//! One use of an op, taken out of its example so that it can be written again with other types.

use std::fmt::Write;

use opbook_ir::{Attribute, Context, OpRef, ParseOptions, Type, TypeKind, Value};
use opbook_ods::Op;

use super::Column;

/// An op without regions or successors: its types, its attributes and its constant operands.
#[derive(Clone)]
pub(super) struct Template<'c> {
    op: &'c Op,
    /// The values of each operand slot, then of each result slot.
    slots: Vec<Vec<TypedValue>>,
    /// Each name with its value, in generic syntax.
    attributes: Vec<(String, String)>,
    /// The attributes that hold numbers of the first slot's element type, as a clamp's bounds and a
    /// constant's data do, each with its type.
    like_elements: Vec<(String, Type)>,
}

#[derive(Clone)]
struct TypedValue {
    ty: Type,
    /// The constant op that defines it, in generic syntax and without its result.
    constant: Option<String>,
}

impl<'c> Template<'c> {
    /// The first use of `op` in `example` all of whose types are known.
    pub(super) fn find(context: &Context, op: &'c Op, example: &str) -> Option<Template<'c>> {
        if !op.regions.is_empty() || !op.successors.is_empty() {
            return None;
        }
        let options = ParseOptions { allow_unregistered: true, free_values: true };
        let module = opbook_ir::parse(context, example, options).ok()?;
        let uses =
            module.ir.walk(module.root).into_iter().filter(|&id| *module.ir[id].name == *op.name);
        uses.map(|id| OpRef { context, ir: &module.ir, id }).find_map(|it| Template::of(op, it))
    }

    fn of(op: &'c Op, found: OpRef<'_>) -> Option<Template<'c>> {
        let typed = |&value: &Value| {
            let ty = found.ir.ty(value).clone();
            let constant = found.constant(value).and(found.ir.defining_op(value)).map(|id| {
                let constant = found.at(id);
                let entries: Vec<_> =
                    constant.attributes.iter().map(|(name, it)| format!("{name} = {it}")).collect();
                format!("{:?}() {{{}}} : () -> {ty}", constant.name, entries.join(", "))
            });
            TypedValue { ty, constant }
        };
        let slots = op.operands.iter().chain(&op.results);
        let slots: Vec<Vec<TypedValue>> =
            slots.map(|it| found.values(&it.name).iter().map(typed).collect()).collect();
        let values = || slots.iter().flatten();
        if values().count() != found.operands.len() + found.results.len()
            || values().any(|it| it.ty.is_unknown())
        {
            return None;
        }
        let element = values().next()?.ty.element_or_self();
        let is_like_element = |name: &str, value: &Attribute| {
            let is_free = op
                .attributes
                .iter()
                .any(|it| it.name == name && it.constraint.value_type.is_none());
            is_free
                && value.as_bool().is_none()
                && value.ty().map(Type::element_or_self) == Some(element)
        };
        let like_elements =
            found.attributes.iter().filter(|(name, value)| is_like_element(name, value));
        Some(Template {
            op,
            like_elements: like_elements
                .filter_map(|(name, it)| Some((name.to_owned(), it.ty()?.clone())))
                .collect(),
            attributes: found
                .attributes
                .iter()
                .map(|(name, it)| (name.to_owned(), it.to_string()))
                .collect(),
            slots,
        })
    }

    /// The type of the first value of an operand or a result.
    pub(super) fn ty(&self, column: Column) -> Option<&Type> {
        Some(&self.slots[column.position(self.op)?].first()?.ty)
    }

    /// Which element types a vector may have often depends on its length, which stays as it is.
    pub(super) fn has_vectors(&self) -> bool {
        self.slots.iter().flatten().any(|it| matches!(it.ty.kind(), TypeKind::Vector { .. }))
    }

    pub(super) fn set_element(&mut self, column: Column, element: &Type) {
        let Some(position) = column.position(self.op) else { return };
        if self.ty(column).is_none_or(|ty| ty.element_or_self() == element) {
            return;
        }
        for value in &mut self.slots[position] {
            *value = TypedValue { ty: value.ty.with_element(element.clone()), constant: None };
        }
        if position == 0 {
            let zero = if element.as_float().is_some() { "0.0" } else { "0" };
            for (name, ty) in self.like_elements.clone() {
                let value =
                    if ty.element().is_some() { format!("dense<{zero}>") } else { zero.into() };
                self.set_attribute(
                    &name,
                    format!("{value} : {}", ty.with_element(element.clone())),
                );
            }
        }
    }

    pub(super) fn set_attribute(&mut self, name: &str, value: String) {
        self.attributes.retain(|(own, _)| own != name);
        self.attributes.push((name.to_owned(), value));
    }

    /// A whole module in generic syntax.
    pub(super) fn text(&self) -> String {
        let (operands, results) = self.slots.split_at(self.op.operands.len());
        let types = |slots: &[Vec<TypedValue>]| {
            slots.iter().flatten().map(|it| it.ty.clone()).collect::<Vec<_>>()
        };
        let mut text = String::new();
        let mut names = Vec::new();
        for (index, TypedValue { ty, constant }) in operands.iter().flatten().enumerate() {
            let _ = match constant {
                Some(constant) => writeln!(text, "%{index} = {constant}"),
                None => writeln!(
                    text,
                    "%{index} = \"builtin.unrealized_conversion_cast\"() : () -> ({ty})"
                ),
            };
            names.push(format!("%{index}"));
        }
        let entries = |of_properties: bool| {
            let is_property = |name: &String| self.op.properties.iter().any(|it| it.name == *name);
            let wanted =
                self.attributes.iter().filter(|(name, _)| is_property(name) == of_properties);
            wanted.map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
        };
        let _ = write!(text, "{:?}({})", self.op.name, names.join(", "));
        if !entries(true).is_empty() {
            let _ = write!(text, " <{{{}}}>", entries(true));
        }
        let _ = writeln!(
            text,
            " {{{}}} : {}",
            entries(false),
            Type::function(types(operands), types(results))
        );
        text
    }
}
