//! The operators that evaluate all their operands, and the arithmetic ones among them.

use opbook_source::Span;

use super::{Env, Evaluator, Heap};
use crate::Value;
use crate::bang::Bang;
use crate::print::Commas;
use crate::program::Op;
use crate::report::{Outcome, Stop};

/// Why an operator gave no value.
pub(super) enum Refusal {
    /// An operand is unset, or unresolved.
    Stuck,
    Error(String),
    Stopped,
}

pub(super) type Applied<'a> = Result<Value<'a>, Refusal>;

impl From<Stop> for Refusal {
    fn from(Stop: Stop) -> Refusal {
        Refusal::Stopped
    }
}

pub(super) fn int(value: Value<'_>) -> Result<i64, Refusal> {
    value.as_int().ok_or(Refusal::Stuck)
}

impl<'a> Evaluator<'a> {
    pub(super) fn operator(
        &mut self,
        op: Op<'a>,
        first: usize,
        span: Span,
        env: Env<'a, '_>,
    ) -> Outcome<Value<'a>> {
        use Bang::*;
        let (operands, heap) = (&self.operands[first..], &mut self.heap);
        let applied = match op {
            Op::Bang(bang) => match bang {
                Add | Sub | Mul | Div | And | Or | Xor | Shl | Sra | Srl | Not | LogTwo => {
                    arithmetic(bang, operands)
                }
                Eq | Ne | Lt | Le | Gt | Ge => compare(bang, operands[0], operands[1]),
                StrConcat | Interleave | Subst | Substr | Find | ToLower | ToUpper | Repr => {
                    heap.string_operator(bang, operands, span)
                }
                ListConcat | ListSplat | ListRemove | ListFlatten | Range | Head | Tail | Size
                | Empty => heap.list_operator(bang, operands, span),
                Initialized => match operands[0] {
                    value if value.extent().unresolved => Err(Refusal::Stuck),
                    value => Ok(Value::Int((!value.is_unset()).into())),
                },
                Match => self.matches(operands[0], operands[1], span),
                _ => heap.dag_operator(bang, operands, span),
            },
            Op::Element | Op::Slice => heap.index(operands[0], operands[1], span),
            Op::Interval => heap.interval(operands[0], operands[1], span),
            _ => heap.bits_operator(op, operands, span),
        };
        self.settle(applied, op, first, span, env)
    }

    #[inline]
    pub(super) fn settle(
        &mut self,
        applied: Applied<'a>,
        op: Op<'a>,
        first: usize,
        span: Span,
        env: Env<'a, '_>,
    ) -> Outcome<Value<'a>> {
        match applied {
            Ok(value) => Ok(value),
            Err(Refusal::Stopped) => Err(Stop),
            Err(Refusal::Error(message)) => Err(self.fail(span, env, message)),
            Err(Refusal::Stuck) => self.heap.leave_unresolved(op, &self.operands[first..], span),
        }
    }
}

impl<'a> Heap<'a> {
    #[cold]
    fn leave_unresolved(
        &mut self,
        op: Op<'a>,
        operands: &[Value<'a>],
        span: Span,
    ) -> Outcome<Value<'a>> {
        let all = Commas(operands.iter());
        match (op, operands) {
            // LLVM nests these to the right, and computes what it can of that.
            (Op::Bang(Bang::StrConcat), [first, rest @ ..]) if rest.len() > 1 => {
                let mut joined = rest[rest.len() - 1];
                for &part in rest[..rest.len() - 1].iter().rev().chain([first]) {
                    joined = match (part, joined) {
                        (Value::Str(a), Value::Str(b)) => {
                            Value::Str(self.concat([a, b].into_iter(), span)?)
                        }
                        _ => self.leave_unresolved(op, &[part, joined], span)?,
                    };
                }
                Ok(joined)
            }
            (Op::Bang(bang), _) => {
                self.stuck(format_args!("!{}({all})", bang.name()), operands, span)
            }
            (Op::Typed(bang, ty), _) => {
                self.stuck(format_args!("!{}<{ty}>({all})", bang.name()), operands, span)
            }
            (Op::Element | Op::Slice, [list, index]) => {
                self.stuck(format_args!("{list}[{index}]"), operands, span)
            }
            _ => self.stuck(all, operands, span),
        }
    }
}

fn arithmetic<'a>(bang: Bang, operands: &[Value<'a>]) -> Applied<'a> {
    let refuse = |message: String| Err(Refusal::Error(message));
    let mut total = int(operands[0])?;
    match bang {
        Bang::Not => return Ok(Value::Int((total == 0).into())),
        Bang::LogTwo if total > 0 => return Ok(Value::Int(total.ilog2().into())),
        Bang::LogTwo => {
            return refuse(format!("`!logtwo` needs a positive number, but got {total}"));
        }
        _ => {}
    }
    for &operand in &operands[1..] {
        let next = int(operand)?;
        total = match bang {
            Bang::Add => total.wrapping_add(next),
            Bang::Sub => total.wrapping_sub(next),
            Bang::Mul => total.wrapping_mul(next),
            Bang::And => total & next,
            Bang::Or => total | next,
            Bang::Xor => total ^ next,
            Bang::Div if next == 0 => return refuse("division by zero".into()),
            Bang::Div => total
                .checked_div(next)
                .ok_or_else(|| Refusal::Error(format!("{total} / {next} overflows")))?,
            _ if !(0..64).contains(&next) => {
                return refuse(format!("a shift is by 0 to 63 bits, not by {next}"));
            }
            Bang::Shl => total << next,
            Bang::Sra => total >> next,
            _ => (total.cast_unsigned() >> next).cast_signed(),
        };
    }
    Ok(Value::Int(total))
}

fn compare<'a>(bang: Bang, left: Value<'a>, right: Value<'a>) -> Applied<'a> {
    let order = match (left, right) {
        (Value::Str(left), Value::Str(right)) => left.text.cmp(right.text),
        (Value::Record(left), Value::Record(right)) => left.id().cmp(&right.id()),
        _ => int(left)?.cmp(&int(right)?),
    };
    Ok(Value::bit(match bang {
        Bang::Eq => order.is_eq(),
        Bang::Ne => order.is_ne(),
        Bang::Lt => order.is_lt(),
        Bang::Le => order.is_le(),
        Bang::Gt => order.is_gt(),
        _ => order.is_ge(),
    }))
}
