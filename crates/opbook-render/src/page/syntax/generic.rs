//! The generic form, for an op without a format.

use opbook_ods::format::{Element, ElementKind};
use opbook_ods::{Arity, Op};

use super::writer::Writer;
use crate::highlight::Class;

impl<'m> Writer<'m> {
    pub(super) fn generic(&mut self, op: &'m Op) {
        self.word(Class::Op, &format!("\"{}\"", op.name));
        self.literal("(");
        self.list(&op.operands, |writer, at, slot| writer.values(slot, "operand", at));
        self.literal(")");
        if !op.successors.is_empty() {
            self.literal("[");
            self.list(&op.successors, |writer, _, it| {
                writer.word(Class::Value, &format!("^{}", it.name))
            });
            self.literal("]");
        }
        let inherent = |writer: &mut Self, [open, close]: [&str; 2]| {
            if op.attributes.is_empty() && op.properties.is_empty() {
                return;
            }
            writer.breaks.push(writer.line.len());
            writer.depth += 1;
            writer.word(Class::Plain, open);
            writer.is_glued = true;
            writer.list(op.attributes.iter().chain(&op.properties), |writer, _, slot| {
                let pair = |writer: &mut Self| {
                    writer.literal(&slot.name);
                    if !slot.constraint.is("UnitAttr") {
                        writer.literal("=");
                        writer.word(Class::Meta, "…");
                    }
                };
                match slot.arity {
                    Arity::Optional => writer.group("(", pair, ")?"),
                    _ => pair(writer),
                }
            });
            writer.line.push((Class::Plain, close.into()));
            writer.depth -= 1;
            writer.takes_bracket = false;
        };
        if op.dialect.uses_properties {
            inherent(self, ["<{", "}>"]);
        }
        if !op.regions.is_empty() {
            self.literal("(");
            self.list(&op.regions, |writer, _, slot| writer.region(&slot.name));
            self.literal(")");
        }
        if !op.dialect.uses_properties {
            inherent(self, ["{", "}"]);
        }
        let [inputs, results] = [ElementKind::Operands, ElementKind::Results].map(|kind| Element {
            kind,
            is_anchor: false,
            range: 0..0,
        });
        self.breaks.push(self.line.len());
        self.literal(":");
        for (element, slots) in [(inputs, &op.operands), (results, &op.results)] {
            self.literal("(");
            if !slots.is_empty() {
                self.type_of(&element);
            }
            self.literal(")");
            if element.kind == ElementKind::Operands {
                self.literal("->");
            }
        }
    }
}
