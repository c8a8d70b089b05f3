//! Building, reading and setting bits.

use opbook_source::Span;

use super::operator::{Applied, Refusal};
use super::{Env, Evaluator, Heap};
use crate::Value;
use crate::program::{Expr, Node, Op};
use crate::record::Slot;
use crate::report::Outcome;
use crate::value::UnresolvedKind;

impl<'a> Heap<'a> {
    pub(super) fn bits_operator(
        &mut self,
        op: Op<'a>,
        operands: &[Value<'a>],
        span: Span,
    ) -> Applied<'a> {
        let mut bits = Vec::new();
        match (op, operands) {
            (Op::Bits, _) => {
                for operand in operands.iter().rev() {
                    let part = if let Value::Bits(part) = operand {
                        part.items
                    } else {
                        std::slice::from_ref(operand)
                    };
                    self.spend(part.len(), span)?;
                    bits.extend(part);
                }
            }
            (Op::Splice(positions), [Value::Bits(before), Value::Bits(part)]) => {
                bits.extend(before.items);
                for (&position, &bit) in positions.iter().zip(part.items) {
                    bits[position as usize] = bit;
                }
            }
            (Op::NameUnsetBits(field), [Value::Bits(own)]) if own.items.contains(&Value::Unset) => {
                bits.extend(own.items);
                for (index, bit) in bits.iter_mut().enumerate().filter(|(_, bit)| bit.is_unset()) {
                    let printed = self.print(format_args!("{field}{{{index}}}"), span)?;
                    *bit = self.unresolved(printed, UnresolvedKind::FieldBit(field, index as u32));
                }
            }
            (Op::NameUnsetBits(_), &[value]) => return Ok(value),
            _ => return Err(Refusal::Stuck),
        }
        Ok(self.bits(&bits, span)?)
    }
}

impl<'a> Evaluator<'a> {
    /// `of{positions}`
    pub(super) fn select(
        &mut self,
        of: &Expr<'a>,
        positions: &[u32],
        span: Span,
        env: Env<'a, '_>,
    ) -> Outcome<Value<'a>> {
        let bits = positions.iter().map(|&position| self.bit(of, position, span, env));
        let bits = bits.collect::<Outcome<Vec<_>>>()?;
        self.heap.bits(&bits, span)
    }

    /// One bit of an expression, without the others, so that a field can be set from its own bits.
    fn bit(
        &mut self,
        of: &Expr<'a>,
        position: u32,
        span: Span,
        env: Env<'a, '_>,
    ) -> Outcome<Value<'a>> {
        self.heap.spend(1, span)?;
        if let Expr::Node(Node {
            op: Op::NameUnsetBits(_), args: [Expr::Field { sym, hint }], ..
        }) = of
            && let instance = env.instance()
            && let Some(slot) = instance.record.layout.slot(*sym, *hint)
            && let Slot::Busy = instance.record.slots[slot].get()
            && let written = instance.shape.values[slot]
            && let Some((part, index, frame)) = setter(&written.item, position, written.frame)
        {
            self.heap.within(opbook_source::Limit::InstantiationDepth, self.depth.into(), span)?;
            return self.deeper(|this| {
                this.bit(&part, index, span, Env { frame, scope: instance.scope, ..env })
            });
        }
        let value = self.eval(of, env)?;
        match value {
            Value::Bits(bits) if let Some(&bit) = bits.items.get(position as usize) => Ok(bit),
            Value::Int(_) | Value::Bit(_) => {
                Ok(Value::bit(position < 64 && value.as_int().unwrap_or(0) >> position & 1 == 1))
            }
            Value::Unset => Ok(value),
            _ => self.heap.stuck(format_args!("{value}{{{position}}}"), &[value], span),
        }
    }
}

/// The expression, its bit and its frame that a chain of partial `let`s gives `position`.
fn setter<'a>(written: &Expr<'a>, position: u32, mut frame: u32) -> Option<(Expr<'a>, u32, u32)> {
    let mut expr = *written;
    matches!(expr, Expr::Node(Node { op: Op::Splice(_), .. })).then_some(())?;
    while let Expr::Node(Node { op, args, .. }) = expr {
        match op {
            Op::Splice(positions)
                if let Some(index) = positions.iter().position(|&own| own == position) =>
            {
                return Some((args[1], index as u32, frame));
            }
            Op::InFrame(offset) => frame += offset,
            Op::Splice(_) | Op::Convert(_) => {}
            _ => break,
        }
        expr = args[0];
    }
    Some((expr, position, frame))
}
