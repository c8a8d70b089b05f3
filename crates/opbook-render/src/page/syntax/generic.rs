//! Attributes by name: in the generic form, and in the dictionary of a format.

use opbook_ods::format::{Element, ElementKind};
use opbook_ods::{Arity, Op, Slot};

use super::writer::{Owner, Writer};
use opbook_syntax::highlight::Class;

impl<'m> Writer<'m> {
    /// A line that says which of its own attributes an op takes in a dictionary.
    pub(super) fn dictionary(&mut self, op: &'m Op, format: &[Element]) {
        let (mut written, mut has_properties) = (Vec::new(), false);
        for element in format {
            element.walk(&mut |it| match &it.kind {
                ElementKind::Variable(name) => written.push(name.as_str()),
                kind => has_properties |= *kind == ElementKind::PropDict,
            });
        }
        // The parser counts the groups of such an operand itself.
        written.extend(op.operands.iter().filter_map(|slot| match &slot.arity {
            Arity::VariadicOfVariadic { segment_attribute } => Some(segment_attribute.as_str()),
            _ => None,
        }));
        let properties = if has_properties { &op.properties[..] } else { &[] };
        let mut rest: Vec<&Slot> = op.attributes.iter().chain(properties).collect();
        rest.retain(|slot| !written.contains(&slot.name.as_str()));
        if rest.is_empty() || op.dialect.has_strict_properties && !has_properties {
            return;
        }
        let [name, open, close] =
            if has_properties { ["prop-dict", "<{", "}>"] } else { ["attr-dict", "{", "}"] };
        let mut rule = Writer::new(Owner::Op(op));
        rule.line = vec![(Class::Meta, format!("{name} ::= ").into()), (Class::Plain, open.into())];
        rule.list(rest, |writer, _, slot| writer.pair(slot));
        rule.line.push((Class::Plain, close.into()));
        self.rules.push(rule.line);
    }

    fn pair(&mut self, slot: &Slot) {
        let pair = |writer: &mut Self| {
            writer.literal(&slot.name);
            if !slot.constraint.is("UnitAttr") {
                writer.literal("=");
                writer.word(Class::Meta, "…");
            }
        };
        match slot.arity {
            Arity::Optional => self.group("(", pair, ")?"),
            _ => pair(self),
        }
    }

    pub(super) fn generic(&mut self, op: &'m Op) {
        self.word(Class::Op, &format!("\"{}\"", op.name));
        self.literal("(");
        self.list(&op.operands, |writer, at, slot| writer.values(slot, "operand", at));
        self.literal(")");
        if !op.successors.is_empty() {
            self.literal("[");
            self.list(&op.successors, |writer, _, slot| writer.successor(slot));
            self.literal("]");
        }
        let inherent = |writer: &mut Self, [open, close]: [&str; 2]| {
            let segments = segments(op);
            if op.attributes.is_empty() && op.properties.is_empty() && segments.is_empty() {
                return;
            }
            writer.breaks.push(writer.line.len());
            writer.depth += 1;
            writer.word(Class::Plain, open);
            writer.is_glued = true;
            writer.list(op.attributes.iter().chain(&op.properties), |writer, _, slot| {
                writer.pair(slot)
            });
            for (index, (name, slots)) in segments.into_iter().enumerate() {
                if index + op.attributes.len() + op.properties.len() > 0 {
                    writer.literal(",");
                }
                writer.literal(name);
                writer.literal("=");
                writer.word(Class::Plain, "array<i32:");
                writer.list(slots, |writer, _, slot| match slot.arity {
                    Arity::Single => writer.word(Class::Number, "1"),
                    _ => writer.word(Class::Meta, &format!("count(%{})", slot.name)),
                });
                writer.literal(">");
            }
            writer.line.push((Class::Plain, close.to_owned().into()));
            writer.depth -= 1;
            writer.takes_bracket = false;
        };
        if op.dialect.uses_properties {
            inherent(self, ["<{", "}>"]);
        }
        if !op.regions.is_empty() {
            self.literal("(");
            self.list(&op.regions, |writer, _, slot| writer.region(slot));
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

/// The attributes that say how many values each operand or result has, with those slots.
fn segments(op: &Op) -> Vec<(&'static str, &[Slot])> {
    // Their names changed when they became properties.
    let [operands, results] = match op.dialect.uses_properties {
        true => ["operandSegmentSizes", "resultSegmentSizes"],
        false => ["operand_segment_sizes", "result_segment_sizes"],
    };
    let both = [
        ("AttrSizedOperandSegments", operands, &op.operands[..]),
        ("AttrSizedResultSegments", results, &op.results[..]),
    ];
    let declared = both.into_iter().filter(|(name, ..)| op.has_trait(name));
    declared.map(|(_, attribute, slots)| (attribute, slots)).collect()
}
