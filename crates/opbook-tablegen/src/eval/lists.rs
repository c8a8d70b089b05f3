//! Operators on lists.

use opbook_source::{Limit, Span};

use super::Heap;
use super::operator::{Applied, Refusal, int};
use crate::Value;
use crate::bang::Bang;

pub(super) fn list(value: Value<'_>) -> Result<&[Value<'_>], Refusal> {
    value.as_list().ok_or(Refusal::Stuck)
}

impl<'a> Heap<'a> {
    pub(super) fn list_operator(
        &mut self,
        bang: Bang,
        operands: &[Value<'a>],
        span: Span,
    ) -> Applied<'a> {
        let first = operands[0];
        let empty = || Refusal::Error(format!("`!{}` needs a list that is not empty", bang.name()));
        Ok(match bang {
            Bang::Size | Bang::Empty => {
                let size = match first {
                    Value::Str(string) => string.text.len(),
                    Value::Dag(dag) => dag.args.len(),
                    _ => list(first)?.len(),
                };
                Value::Int(if bang == Bang::Size { size as i64 } else { (size == 0).into() })
            }
            Bang::Head => *list(first)?.first().ok_or_else(empty)?,
            Bang::Tail => self.list(list(first)?.get(1..).ok_or_else(empty)?, span)?,
            Bang::ListConcat => self.join(operands, span)?,
            Bang::ListFlatten => self.join(list(first)?, span)?,
            Bang::ListSplat => {
                let count = int(operands[1])?;
                let count = u64::try_from(count).map_err(|_| {
                    Refusal::Error(format!("`!listsplat` cannot make {count} copies"))
                })?;
                self.within(Limit::ListSize, count, span)?;
                self.list(&vec![first; count as usize], span)?
            }
            Bang::ListRemove => {
                let (items, unwanted) = (list(first)?, list(operands[1])?);
                self.spend(items.len().saturating_mul(unwanted.len()) / 4, span)?;
                let equal = |a: Value<'a>, b: Value<'a>| match a {
                    Value::Str(_) | Value::Record(_) => a == b,
                    _ => a.as_int().is_some() && a.as_int() == b.as_int(),
                };
                let kept: Vec<_> = items
                    .iter()
                    .copied()
                    .filter(|&item| !unwanted.iter().any(|&other| equal(item, other)))
                    .collect();
                self.list(&kept, span)?
            }
            _ => {
                let (start, end, step) = match *operands {
                    [Value::List(list)] => (0, list.items.len() as i64, 1),
                    [end] => (0, int(end)?, 1),
                    [start, end] => (int(start)?, int(end)?, 1),
                    _ => (int(first)?, int(operands[1])?, int(operands[2])?),
                };
                if step == 0 {
                    return Err(Refusal::Error("`!range` cannot step by 0".into()));
                }
                self.count(start, end.into(), step, span)?
            }
        })
    }

    /// `from...to`, upwards or downwards.
    pub(super) fn interval(&mut self, from: Value<'a>, to: Value<'a>, span: Span) -> Applied<'a> {
        let (from, to) = (int(from)?, int(to)?);
        let step = if from <= to { 1 } else { -1 };
        self.count(from, i128::from(to) + i128::from(step), step, span)
    }

    /// One element, or a list of them if `index` is a list.
    ///
    /// An index out of range is no error until a `def` keeps the result, as in LLVM.
    pub(super) fn index(&mut self, of: Value<'a>, index: Value<'a>, span: Span) -> Applied<'a> {
        let items = list(of)?;
        let at = |&index| {
            usize::try_from(int(index)?)
                .ok()
                .and_then(|at| items.get(at).copied())
                .ok_or(Refusal::Stuck)
        };
        match index {
            Value::List(indices) => {
                Ok(self.list(&indices.items.iter().map(at).collect::<Result<Vec<_>, _>>()?, span)?)
            }
            _ => at(&index),
        }
    }

    fn count(&mut self, start: i64, end: i128, step: i64, span: Span) -> Applied<'a> {
        let (start, step) = (i128::from(start), i128::from(step));
        let length = ((end - start + step - step.signum()) / step).max(0);
        self.within(Limit::ListSize, u64::try_from(length).unwrap_or(u64::MAX), span)?;
        let items: Vec<_> =
            (0..length).map(|turn| Value::Int((start + turn * step) as i64)).collect();
        Ok(self.list(&items, span)?)
    }

    fn join(&mut self, lists: &[Value<'a>], span: Span) -> Applied<'a> {
        let (mut length, mut longest) = (0, (0, None));
        for &part in lists {
            let own = list(part)?.len();
            length += own;
            if own >= longest.0 {
                longest = (own, Some(part));
            }
        }
        if let (own, Some(only)) = longest
            && own == length
        {
            return Ok(only);
        }
        self.within(Limit::ListSize, length as u64, span)?;
        let mut items = Vec::with_capacity(length);
        for part in lists {
            items.extend_from_slice(part.as_list().unwrap_or_default());
        }
        Ok(self.list(&items, span)?)
    }
}
