//! Makes values, within the limits.

use std::fmt::{self, Display, Write};
use std::rc::Rc;

use bumpalo::Bump;
use opbook_source::{Limit, Limits, Span};

use crate::program::{Expr, Node, Op};
use crate::record::ANONYMOUS;
use crate::report::{Outcome, Report, Stop};
use crate::string::Origin;
use crate::trail::Trail;
use crate::types::Type;
use crate::value::{Extent, UnresolvedKind, descend};
use crate::{Dag, DagArg, List, Record, Str, Unresolved, Value};

/// A step is about as much memory as one value takes, so the steps bound memory as well as time.
const BYTES_PER_STEP: usize = 16;

pub(crate) struct Heap<'a> {
    pub(crate) arena: &'a Bump,
    pub(crate) report: Rc<Report>,
    pub(crate) trail: Trail<'a>,
    pub(crate) limits: &'a Limits,
    pub(crate) steps_left: u64,
    scratch: String,
}

impl<'a> Heap<'a> {
    pub(super) fn new(arena: &'a Bump, limits: &'a Limits, report: Rc<Report>) -> Heap<'a> {
        Heap {
            arena,
            report,
            trail: Trail::default(),
            limits,
            steps_left: limits.get(Limit::EvaluationSteps),
            scratch: String::new(),
        }
    }

    #[inline]
    pub(crate) fn spend(&mut self, steps: usize, span: Span) -> Outcome {
        match self.steps_left.checked_sub(steps as u64) {
            Some(left) => self.steps_left = left,
            None => return Err(self.exceeded(Limit::EvaluationSteps, span)),
        }
        Ok(())
    }

    /// Pays for reading or writing that much text.
    #[inline]
    pub(super) fn spend_bytes(&mut self, bytes: usize, span: Span) -> Outcome {
        self.spend(bytes / BYTES_PER_STEP, span)
    }

    #[inline]
    pub(crate) fn within(&mut self, limit: Limit, amount: u64, span: Span) -> Outcome {
        if amount <= self.limits.get(limit) { Ok(()) } else { Err(self.exceeded(limit, span)) }
    }

    #[cold]
    fn exceeded(&mut self, limit: Limit, span: Span) -> Stop {
        // Whatever is still under way ends at its next step.
        self.steps_left = 0;
        self.report.halt(self.limits.exceeded(limit, span))
    }

    #[inline]
    pub(crate) fn string(&self, text: &'a str, origin: Origin<'a>, code: bool) -> &'a Str<'a> {
        self.arena.alloc(Str { text, origin, code })
    }

    /// The name of `record`, as a value.
    pub(super) fn name_of(&mut self, record: &Record<'a>) -> Value<'a> {
        if record.anonymous {
            self.trail.give_up();
        }
        Value::Str(self.string(record.name(), Origin::Computed, false))
    }

    /// A string that stands in no file.
    pub(crate) fn computed(&mut self, text: impl Display, span: Span) -> Outcome<&'a Str<'a>> {
        let text = self.print(text, span)?;
        Ok(self.string(text, Origin::Computed, false))
    }

    pub(super) fn print(&mut self, text: impl Display, span: Span) -> Outcome<&'a str> {
        self.scratch.clear();
        let mut bounded =
            Bounded { text: &mut self.scratch, limit: self.limits.get(Limit::StringSize) };
        if write!(bounded, "{text}").is_err() {
            return Err(self.exceeded(Limit::StringSize, span));
        }
        self.spend_bytes(self.scratch.len(), span)?;
        if self.trail.is_wanted && self.scratch.contains(ANONYMOUS) {
            self.trail.give_up();
        }
        Ok(self.arena.alloc_str(&self.scratch))
    }

    pub(crate) fn concat(
        &mut self,
        parts: impl Iterator<Item = &'a Str<'a>> + Clone,
        span: Span,
    ) -> Outcome<&'a Str<'a>> {
        let (mut count, mut length, mut code, mut last) = (0, 0_usize, false, None);
        for part in parts.clone() {
            code |= part.code;
            if !part.text.is_empty() {
                (count, length, last) =
                    (count + 1, length.saturating_add(part.text.len()), Some(part));
            }
        }
        match last {
            None => return Ok(self.string("", Origin::Computed, code)),
            Some(only) if count == 1 && only.code == code => return Ok(only),
            _ => {}
        }
        self.within(Limit::StringSize, length as u64, span)?;
        self.spend(length / BYTES_PER_STEP + count + 2, span)?;
        let mut text = bumpalo::collections::String::with_capacity_in(length, self.arena);
        let mut kept = bumpalo::collections::Vec::with_capacity_in(count, self.arena);
        for part in parts.filter(|part| !part.text.is_empty()) {
            text.push_str(part.text);
            kept.push(part);
        }
        Ok(self.string(text.into_bump_str(), Origin::Parts(kept.into_bump_slice()), code))
    }

    /// `range` must lie on character boundaries.
    pub(super) fn substring(
        &self,
        of: &'a Str<'a>,
        range: std::ops::Range<usize>,
        code: bool,
    ) -> &'a Str<'a> {
        self.string(&of.text[range.clone()], Origin::Slice { of, start: range.start as u32 }, code)
    }

    pub(crate) fn list(&mut self, items: &[Value<'a>], span: Span) -> Outcome<Value<'a>> {
        Ok(Value::List(self.sequence(items, span)?))
    }

    pub(crate) fn bits(&mut self, items: &[Value<'a>], span: Span) -> Outcome<Value<'a>> {
        Ok(Value::Bits(self.sequence(items, span)?))
    }

    fn sequence(&mut self, items: &[Value<'a>], span: Span) -> Outcome<&'a List<'a>> {
        let extent = Extent::of(items.iter().copied());
        self.within(Limit::ListSize, extent.size.into(), span)?;
        self.spend(items.len() + 1, span)?;
        Ok(self.arena.alloc(List { items: self.arena.alloc_slice_copy(items), extent }))
    }

    pub(super) fn dag(
        &mut self,
        head: DagArg<'a>,
        args: impl ExactSizeIterator<Item = DagArg<'a>>,
        span: Span,
    ) -> Outcome<Value<'a>> {
        self.spend(2 * args.len() + 3, span)?;
        let args = self.arena.alloc_slice_fill_iter(args);
        let extent = Extent::of(args.iter().chain([&head]).map(|arg| arg.value));
        self.within(Limit::ListSize, extent.size.into(), span)?;
        Ok(Value::Dag(self.arena.alloc(Dag {
            operator: head.value,
            name: head.name,
            args,
            extent,
        })))
    }

    pub(super) fn unresolved(&self, printed: &'a str, kind: UnresolvedKind<'a>) -> Value<'a> {
        Value::Unresolved(self.arena.alloc(Unresolved { printed, kind }))
    }

    /// An operation that cannot be done on `operands`. It is an error only if a `def` keeps it.
    #[cold]
    pub(super) fn stuck(
        &mut self,
        printed: impl Display,
        operands: &[Value<'a>],
        span: Span,
    ) -> Outcome<Value<'a>> {
        let names_field = Extent::of(operands.iter().copied()).names_field;
        let printed = self.print(printed, span)?;
        Ok(self.unresolved(printed, UnresolvedKind::Operation { names_field }))
    }

    /// `value` in the form that `ty` asks for. That the types fit has been checked.
    #[inline]
    pub(crate) fn convert(
        &mut self,
        value: Value<'a>,
        ty: Type<'a>,
        span: Span,
    ) -> Outcome<Value<'a>> {
        if is_in_form(value, ty) { Ok(value) } else { self.reform(value, ty, span) }
    }

    /// An expression whose value has the form that `ty` asks for.
    #[inline]
    pub(crate) fn converted(
        &mut self,
        expr: Expr<'a>,
        ty: Type<'a>,
        span: Span,
    ) -> Outcome<Expr<'a>> {
        Ok(match expr {
            Expr::Const(value) => Expr::Const(self.convert(value, ty, span)?),
            _ if ty.is_numeric() => {
                Node::wrap(Op::Convert(self.arena.alloc(ty)), &[expr], span, self.arena)
            }
            _ => expr,
        })
    }

    fn reform(&mut self, value: Value<'a>, ty: Type<'a>, span: Span) -> Outcome<Value<'a>> {
        let number = value.as_int();
        match (value, ty, number) {
            (Value::List(list), Type::List(element), _) => {
                self.spend(list.items.len(), span)?;
                if list.items.iter().all(|&item| is_in_form(item, *element)) {
                    return Ok(value);
                }
                let convert = |&item| self.convert(item, *element, span);
                let items: Outcome<Vec<_>> =
                    descend(list.extent, || list.items.iter().map(convert).collect());
                self.list(&items?, span)
            }
            (Value::Bits(List { items: [bit], .. }), Type::Bit, _) => Ok(match bit {
                Value::Unresolved(Unresolved { kind: UnresolvedKind::FieldBit(..), .. }) => {
                    Value::Unset
                }
                _ => *bit,
            }),
            (_, Type::Int, Some(number)) => Ok(Value::Int(number)),
            (_, Type::Bit, Some(number @ (0 | 1))) => Ok(Value::Bit(number)),
            (Value::Int(_) | Value::Bit(_), Type::Bits(width), Some(number))
                if fits_in_bits(number, width) =>
            {
                let bits: Vec<_> =
                    (0..width).map(|at| Value::bit(at < 64 && number >> at & 1 == 1)).collect();
                self.bits(&bits, span)
            }
            (Value::Unset, Type::Bits(width), _) => self.bits(&vec![Value::Unset; width], span),
            (Value::Unresolved(_), Type::Bits(1), _) => self.bits(&[value], span),
            (Value::Unresolved(_), Type::Bit | Type::Int | Type::List(_), _) => Ok(value),
            (_, _, Some(_)) => {
                Err(self.report.error(span, format!("{value} does not fit in `{ty}`")))
            }
            _ => self.stuck(format_args!("!cast<{ty}>({value})"), &[value], span),
        }
    }
}

/// True without looking inside lists; false may still mean that there is nothing to change.
#[inline]
fn is_in_form(value: Value<'_>, ty: Type<'_>) -> bool {
    match ty {
        Type::Int => matches!(value, Value::Int(_) | Value::Unset),
        Type::Bit => matches!(value, Value::Bit(_) | Value::Unset),
        Type::Bits(width) => {
            matches!(value, Value::Bits(bits) if bits.items.len() == width)
        }
        Type::List(_) => value.is_unset() || !ty.is_numeric(),
        _ => true,
    }
}

/// As an unsigned number, or in two's complement.
fn fits_in_bits(number: i64, width: usize) -> bool {
    width >= 64 || number >> width == 0 || (width > 0 && number >> (width - 1) == -1)
}

struct Bounded<'t> {
    text: &'t mut String,
    limit: u64,
}

impl Write for Bounded<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text.push_str(text);
        if self.text.len() as u64 > self.limit { Err(fmt::Error) } else { Ok(()) }
    }
}
