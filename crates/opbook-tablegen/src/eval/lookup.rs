//! The operators that take a type, most of which look records up.

use opbook_source::Span;

use super::dags::{argument_index, dag};
use super::operator::{Applied, Refusal, int};
use super::strings::string;
use super::{Env, Evaluator};
use crate::bang::Bang;
use crate::program::Op;
use crate::record::ANONYMOUS;
use crate::report::Outcome;
use crate::types::Type;
use crate::{Record, Value, compare_names};

impl<'a> Evaluator<'a> {
    pub(super) fn typed_operator(
        &mut self,
        bang: Bang,
        ty: &'a Type<'a>,
        first: usize,
        span: Span,
        env: Env<'a, '_>,
    ) -> Outcome<Value<'a>> {
        let applied = self.apply_typed(bang, *ty, first, span, env);
        self.settle(applied, Op::Typed(bang, ty), first, span, env)
    }

    fn apply_typed(
        &mut self,
        bang: Bang,
        ty: Type<'a>,
        first: usize,
        span: Span,
        env: Env<'a, '_>,
    ) -> Applied<'a> {
        let operand = self.operands.get(first).copied().unwrap_or(Value::Unset);
        match bang {
            Bang::Cast => self.cast(operand, ty, span, env),
            Bang::Isa => Ok(Value::Int(
                has_type(Value::Record(operand.as_record().ok_or(Refusal::Stuck)?), ty).into(),
            )),
            Bang::Exists => {
                let found = self.find(string(operand)?.text, env)?;
                Ok(Value::Int(
                    found.is_some_and(|record| has_type(Value::Record(record), ty)).into(),
                ))
            }
            Bang::Instances => self.instances(self.operands.get(first).copied(), ty, span, env),
            Bang::GetDagOp => match dag(operand)?.operator {
                operator if has_type(operator, ty) => Ok(operator),
                operator => Err(Refusal::Error(format!("the operator `{operator}` is no `{ty}`"))),
            },
            _ => {
                let dag = dag(operand)?;
                let value = dag.args[argument_index(dag, self.operands[first + 1])?].value;
                Ok(if has_type(value, ty) { value } else { Value::Unset })
            }
        }
    }

    fn cast(
        &mut self,
        value: Value<'a>,
        ty: Type<'a>,
        span: Span,
        env: Env<'a, '_>,
    ) -> Applied<'a> {
        match (value, ty) {
            (Value::Str(_) | Value::Unset, Type::String) => Ok(value),
            (Value::Record(record), Type::String) => Ok(self.heap.name_of(record)),
            (_, Type::String) => Ok(Value::Str(self.heap.computed(int(value)?, span)?)),
            (Value::Str(name), Type::Class(_)) => match self.find(name.text, env)? {
                Some(record) if has_type(Value::Record(record), ty) => Ok(Value::Record(record)),
                Some(_) => Err(Refusal::Error(format!("the record `{}` is no `{ty}`", name.text))),
                None => Err(Refusal::Error(
                    match opbook_source::nearest(name.text, self.by_name.keys().copied()) {
                        Some(near) => {
                            format!("there is no record `{}`; did you mean `{near}`?", name.text)
                        }
                        None => format!("there is no record `{}`", name.text),
                    },
                )),
            },
            (Value::Unresolved(_), _) => Err(Refusal::Stuck),
            _ if has_type(value, ty) => Ok(self.heap.convert(value, ty, span)?),
            _ => Err(Refusal::Stuck),
        }
    }

    /// The record of that name, which may be one that is being made.
    fn find(&mut self, name: &'a str, env: Env<'a, '_>) -> Result<Option<&'a Record<'a>>, Refusal> {
        let unlisted = || {
            let anonymous = if name.starts_with(ANONYMOUS) { &self.all[..] } else { &[] };
            let being_made = env.instances().map(|instance| instance.record);
            being_made.chain(anonymous.iter().rev().copied()).find(|record| record.name() == name)
        };
        let found = self.by_name.get(name).copied().or_else(unlisted);
        match found {
            _ if name.starts_with(ANONYMOUS) => self.heap.trail.give_up(),
            Some(record) => self.heap.trail.uses(record.stretch),
            None => self.heap.trail.misses(name),
        }
        self.wait_if(found.is_none(), env)?;
        Ok(found)
    }

    fn instances(
        &mut self,
        pattern: Option<Value<'a>>,
        ty: Type<'a>,
        span: Span,
        env: Env<'a, '_>,
    ) -> Applied<'a> {
        self.wait_if(self.folding.is_some_and(|folding| folding.in_record), env)?;
        self.heap.spend(self.all.len(), span)?;
        self.heap.trail.give_up();
        let mut records: Vec<_> = self
            .all
            .iter()
            .copied()
            .filter(|&record| has_type(Value::Record(record), ty))
            .collect();
        records.sort_by(|a, b| compare_names(a.name(), b.name()));
        let mut found = Vec::new();
        for record in records {
            let name = self.heap.name_of(record);
            if pattern.map_or(Ok(Value::bit(true)), |pattern| self.matches(name, pattern, span))?
                == Value::bit(true)
            {
                found.push(Value::Record(record));
            }
        }
        Ok(self.heap.list(&found, span)?)
    }

    /// Gives up folding a constant whose answer a later record could change.
    fn wait_if(&mut self, could_change: bool, env: Env<'a, '_>) -> Result<(), Refusal> {
        match &mut self.folding {
            Some(folding) if could_change && env.instance.is_none() => {
                folding.too_early = true;
                Err(Refusal::Stopped)
            }
            _ => Ok(()),
        }
    }
}

fn has_type<'a>(value: Value<'a>, ty: Type<'a>) -> bool {
    match (value, ty) {
        (Value::List(list), Type::List(element)) => crate::value::descend(list.extent, || {
            list.items.iter().all(|&item| has_type(item, *element))
        }),
        (Value::List(_), _) => false,
        _ => Type::of(value).fits(ty),
    }
}
