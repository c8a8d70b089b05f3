//! Operators on dags.

use opbook_source::Span;

use super::Heap;
use super::lists::list;
use super::operator::{Applied, Refusal, int};
use super::strings::string;
use crate::bang::Bang;
use crate::{Dag, DagArg, Str, Value};

pub(super) fn dag(value: Value<'_>) -> Result<&Dag<'_>, Refusal> {
    value.as_dag().ok_or(Refusal::Stuck)
}

/// The index of the argument that `key` names or counts.
pub(super) fn argument_index(dag: &Dag<'_>, key: Value<'_>) -> Result<usize, Refusal> {
    let index = match key {
        Value::Str(key) => {
            dag.args.iter().position(|arg| arg.name.is_some_and(|name| name.text == key.text))
        }
        _ => usize::try_from(int(key)?).ok().filter(|&index| index < dag.args.len()),
    };
    index.ok_or_else(|| {
        Refusal::Error(format!("this dag of {} arguments has no argument {key}", dag.args.len()))
    })
}

fn name(value: Value<'_>) -> Result<Option<&Str<'_>>, Refusal> {
    if value.is_unset() { Ok(None) } else { string(value).map(Some) }
}

impl<'a> Heap<'a> {
    pub(super) fn dag_operator(
        &mut self,
        bang: Bang,
        operands: &[Value<'a>],
        span: Span,
    ) -> Applied<'a> {
        if bang == Bang::Dag {
            return self.assemble(operands, span);
        }
        let first = dag(operands[0])?;
        let mut head = DagArg { value: first.operator, name: first.name };
        let argument = || argument_index(first, operands[1]);
        match bang {
            Bang::GetDagOpName => return Ok(first.name.map_or(Value::Unset, Value::Str)),
            Bang::GetDagName => {
                return Ok(first.args[argument()?].name.map_or(Value::Unset, Value::Str));
            }
            _ => {}
        }
        let mut args = first.args.to_vec();
        match bang {
            Bang::SetDagArg => args[argument()?].value = operands[2],
            Bang::SetDagName => args[argument()?].name = name(operands[2])?,
            Bang::SetDagOpName => head.name = name(operands[1])?,
            // LLVM 22 drops the operator's name here.
            Bang::SetDagOp => {
                head = DagArg {
                    value: Value::Record(operands[1].as_record().ok_or(Refusal::Stuck)?),
                    name: None,
                }
            }
            _ => {
                for &next in &operands[1..] {
                    let next = dag(next)?;
                    match (head.value, next.operator) {
                        (Value::Unset, operator) => head.value = operator,
                        (own, other) if other.is_unset() || own == other => {}
                        (own, other) => {
                            return Err(Refusal::Error(format!(
                                "`!con` cannot join the operators `{own}` and `{other}`"
                            )));
                        }
                    }
                    head.name = head.name.or(next.name);
                    self.spend(next.args.len(), span)?;
                    args.extend(next.args);
                }
            }
        }
        Ok(self.dag(head, args.into_iter(), span)?)
    }

    /// `!dag(operator, values, names)`, where one of the lists may be unset.
    fn assemble(&mut self, operands: &[Value<'a>], span: Span) -> Applied<'a> {
        let optional =
            |value: Value<'a>| if value.is_unset() { Ok(None) } else { list(value).map(Some) };
        let (values, names) = (optional(operands[1])?, optional(operands[2])?);
        let length = values.or(names).ok_or(Refusal::Stuck)?.len();
        if names.is_some_and(|names| names.len() != length) {
            return Err(Refusal::Stuck);
        }
        let item = |items: Option<&[Value<'a>]>, index: usize| {
            items.map_or(Value::Unset, |items| items[index])
        };
        let args = (0..length).map(|index| {
            Ok(DagArg { value: item(values, index), name: name(item(names, index))? })
        });
        let args = args.collect::<Result<Vec<_>, Refusal>>()?;
        Ok(self.dag(DagArg { value: operands[0], name: None }, args.into_iter(), span)?)
    }
}
