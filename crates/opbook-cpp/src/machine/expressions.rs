//! Evaluating expressions. Each gives a place, so that references need no case of their own.

use std::rc::Rc;

use super::names::Named;
use super::{Known, Machine, Place, Run, Stop, Ty, Val};
use crate::syntax::{Expr, ExprKind, Lambda, Segment};

/// What a condition is taken to be if it is unknown, since the text is wrong otherwise.
#[derive(Clone, Copy)]
pub(super) struct Assumption {
    pub(super) truth: bool,
    /// Whether the other way emits an error.
    pub(super) emits: bool,
}

impl<'p> Machine<'p, '_> {
    pub(crate) fn evaluate(&mut self, expr: &'p Expr) -> Run<'p, Place> {
        match self.nested(|machine| machine.evaluate_kind(expr)) {
            Err(Stop::Unknown) => Ok(self.unknown()),
            outcome => outcome,
        }
    }

    pub(super) fn evaluate_all(&mut self, exprs: &'p [Expr]) -> Run<'p, Vec<Place>> {
        let mut places = Vec::with_capacity(exprs.len());
        for expr in exprs {
            match &expr.kind {
                ExprKind::Spread(pattern) => self.for_each_in_pack(pattern, |machine| {
                    places.push(machine.evaluate(pattern)?);
                    Ok(true)
                })?,
                _ => places.push(self.evaluate(expr)?),
            }
        }
        Ok(places)
    }

    /// In `return failure(a || b)`, an unknown `a` is a check like any other.
    pub(super) fn evaluate_returned(&mut self, expr: &'p Expr) -> Run<'p, Place> {
        if let ExprKind::Call(_, arguments) = &expr.kind
            && let ([condition], Some(name @ ("failure" | "success"))) =
                (&arguments[..], expr.called_name())
        {
            let passes = name == "success";
            let truth = self.test(condition, Some(Assumption { truth: passes, emits: false }))?;
            let value =
                truth.map_or(Val::Unknown, |truth| Val::Status { is_failure: truth != passes });
            return Ok(self.place(Ty::Status, value));
        }
        self.evaluate(expr)
    }

    /// Whether a condition holds; `None` if that is unknown and nothing may be assumed.
    pub(super) fn test(
        &mut self,
        expr: &'p Expr,
        assumed: Option<Assumption>,
    ) -> Run<'p, Option<bool>> {
        let truth = self.nested(|machine| match &expr.kind {
            ExprKind::Prefix("!", inner) => {
                let assumed = assumed.map(|it| Assumption { truth: !it.truth, ..it });
                Ok(machine.test(inner, assumed)?.map(|truth| !truth))
            }
            ExprKind::Binary(sign @ ("&&" | "||"), left, right) => {
                let decisive = *sign == "||";
                // If the whole is taken not to be decisive, then so is each side.
                let assumed = assumed.filter(|it| it.truth != decisive);
                let left = machine.test(left, assumed)?;
                if left == Some(decisive) {
                    return Ok(left);
                }
                if left.is_some() {
                    return machine.test(right, assumed);
                }
                machine.frame.offset = expr.offset;
                machine.pass_over(&[right])?;
                Ok(None)
            }
            _ => machine.evaluate(expr).map(|value| machine.truth(value)),
        })?;
        let Some(assumed) = assumed.filter(|_| truth.is_none()) else { return Ok(truth) };
        if !assumed.emits {
            if !self.can_read_tokens() {
                return Ok(None);
            }
            // Before it has read anything, a function may fail to say that something is absent.
            self.has_guessed |= self.parser.range().start == self.frame.entered_at;
        }
        self.frame.offset = expr.offset;
        self.doubt();
        Ok(Some(assumed.truth))
    }

    /// Passes over operands that may or may not be evaluated.
    fn pass_over(&mut self, exprs: &[&'p Expr]) -> Run<'p, ()> {
        let effects = self.effects_of(&[], exprs)?;
        if effects.reads_tokens { Err(self.lost("a condition")) } else { self.apply(effects) }
    }

    fn evaluate_kind(&mut self, expr: &'p Expr) -> Run<'p, Place> {
        Ok(match &expr.kind {
            ExprKind::Unknown => self.unknown(),
            ExprKind::Int(value) => {
                let ty = if i32::try_from(*value).is_ok() { Ty::INT } else { Ty::I64 };
                self.place(ty, Val::Int(*value))
            }
            ExprKind::Character(code) => self.place(Ty::CHAR, Val::Int((*code).into())),
            ExprKind::Float(value) => self.temporary(Val::Float(*value)),
            ExprKind::Text(text) => self.temporary(Val::text(text)),
            ExprKind::Path(path) => match self.named(path.is_global, &path.segments)? {
                Named::Value(place) => place,
                _ if &*path.last().name == "this" => self.pointer_to(self.frame.this.known()?),
                Named::Functions(_) => {
                    self.temporary(Val::Function(path, Rc::new(self.frame.clone())))
                }
                _ => self.unknown(),
            },
            ExprKind::Member(object, member, is_arrow) => {
                let object = self.object(object, *is_arrow)?;
                self.field_of(object, member)?
            }
            ExprKind::Call(callee, arguments) => self.evaluate_call(callee, arguments)?,
            ExprKind::Index(object, index) => {
                let (object, index) = (self.evaluate(object)?, self.evaluate(index)?);
                match self.element(object, index) {
                    // The element may be assigned to.
                    Err(Stop::Unknown) if matches!(self.ty(object), Ty::List(_) | Ty::Map(_)) => {
                        self.forget(object)?;
                        self.place(self.ty(object).inner(), Val::Unknown)
                    }
                    element => element?,
                }
            }
            ExprKind::Braces(path, items) => {
                let items = self.evaluate_all(items)?;
                let Some(path) = path else { return self.construct(&Ty::Auto, &items, true) };
                let ty = match self.named(path.is_global, &path.segments)? {
                    Named::Type(ty) => ty,
                    _ => Ty::named(&path.last().name),
                };
                self.construct(&ty, &items, true)?
            }
            ExprKind::Prefix("!", _) | ExprKind::Binary("&&" | "||", ..) => {
                let truth = self.test(expr, None)?;
                self.place(Ty::Bool, Val::truth_of(truth))
            }
            ExprKind::Prefix(sign @ ("++" | "--"), operand) | ExprKind::Postfix(sign, operand) => {
                let target = self.evaluate(operand)?;
                let (before, one) = (self.copy(target)?, self.place(Ty::INT, Val::Int(1)));
                self.update(&sign[..1], target, one)?;
                if matches!(expr.kind, ExprKind::Postfix(..)) { before } else { target }
            }
            ExprKind::Prefix(sign, operand) => {
                let operand = self.evaluate(operand)?;
                self.prefix(sign, operand)?
            }
            ExprKind::Binary(sign, left, right) => {
                let (left, right) = (self.evaluate(left)?, self.evaluate(right)?);
                self.operate(sign, left, right)?
            }
            ExprKind::Assign(sign, target, value) => {
                let (value, target) = (self.evaluate(value)?, self.evaluate(target)?);
                if sign.is_empty() {
                    self.assign(target, value)?
                } else {
                    self.update(sign, target, value)?
                }
                target
            }
            ExprKind::Choice(parts) => match self.test(&parts[0], None)? {
                Some(truth) => self.evaluate(&parts[if truth { 1 } else { 2 }])?,
                None => {
                    self.pass_over(&[&parts[1], &parts[2]])?;
                    // `(c ? a : b).push_back(x)` changes one of the two.
                    for name in parts[1..].iter().filter_map(Expr::as_name) {
                        let list =
                            self.frame.local(name).filter(|&it| matches!(self.ty(it), Ty::List(_)));
                        list.into_iter().try_for_each(|list| self.forget(list))?;
                    }
                    self.unknown()
                }
            },
            ExprKind::Lambda(lambda) => self.close_over(lambda)?,
            ExprKind::Cast(written, value) => {
                let (ty, value) = (self.resolve_type(written)?, self.evaluate(value)?);
                if written.is_reference { value } else { self.convert(value, &ty)? }
            }
            ExprKind::New(ty, arguments) => {
                let (ty, arguments) = (self.resolve_type(ty)?, self.evaluate_all(arguments)?);
                let object = self.construct(&ty, &arguments, false)?;
                self.pointer_to(object)
            }
            ExprKind::Spread(_) => return Err(self.lost("a parameter pack")),
            ExprKind::Fold(sign, pattern) => {
                let decisive = *sign == "||";
                let mut is_decided = false;
                self.for_each_in_pack(pattern, |machine| {
                    let truth = machine.test(pattern, None)?;
                    if *sign != "," {
                        is_decided = truth.ok_or_else(|| machine.lost("a fold"))? == decisive;
                    }
                    Ok(!is_decided)
                })?;
                self.temporary(is_decided == decisive)
            }
            ExprKind::PackSize(name) => {
                let length = match self.frame.types.iter().find(|(own, _)| *own == &**name) {
                    Some((_, Ty::Pack(types))) => types.len(),
                    _ => self.items(self.frame.local(name).known()?)?.len(),
                };
                self.size(length)
            }
        })
    }

    /// What stands before a `.` or, with `is_arrow`, a `->`.
    pub(super) fn object(&mut self, expr: &'p Expr, is_arrow: bool) -> Run<'p, Place> {
        let object = self.evaluate(expr)?;
        if is_arrow { self.dereference(object) } else { Ok(object) }
    }

    fn field_of(&mut self, object: Place, member: &'p Segment) -> Run<'p, Place> {
        self.field(object, &member.name).or_else(|_| {
            // What is assigned to an unknown field must not pass for unchanged.
            if matches!(self.ty(object), Ty::Properties(_)) {
                self.forget(object)?;
            }
            Err(Stop::Unknown)
        })
    }

    pub(crate) fn dereference(&mut self, pointer: Place) -> Run<'p, Place> {
        match self.get(pointer).clone() {
            Val::Some(target) => Ok(target),
            Val::Null => Err(self.lost("the use of an empty value")),
            Val::Parser | Val::Context => Ok(pointer),
            Val::Iterator(list, position) => {
                let item = self.items(list).ok().and_then(|items| items.get(position).copied());
                Ok(item.unwrap_or_else(|| self.unknown()))
            }
            Val::Position(offset) => {
                let byte = self.parser.text().as_bytes().get(offset).copied().unwrap_or(0);
                Ok(self.place(Ty::CHAR, Val::Int(byte.cast_signed().into())))
            }
            _ => Ok(self.place(self.ty(pointer).inner(), Val::Unknown)),
        }
    }

    /// Runs `run` with each element of the packs that `pattern` names, until it gives false.
    fn for_each_in_pack(
        &mut self,
        pattern: &'p Expr,
        mut run: impl FnMut(&mut Self) -> Run<'p, bool>,
    ) -> Run<'p, ()> {
        let mut packs = Vec::new();
        let mut pending = vec![pattern];
        while let Some(expr) = pending.pop() {
            if let Some(name) = expr.as_name().filter(|name| self.frame.packs.contains(&&***name)) {
                packs.push((&**name, self.items(self.frame.local(name).known()?)?));
            }
            pending.extend(expr.children());
        }
        let Some(length) = packs.iter().map(|(_, items)| items.len()).min() else {
            return Err(self.lost("a pack of types"));
        };
        for position in 0..length {
            let outer = self.frame.locals.len();
            self.frame.locals.extend(packs.iter().map(|(name, items)| (*name, items[position])));
            let goes_on = run(self)?;
            self.frame.locals.truncate(outer);
            if !goes_on {
                break;
            }
        }
        Ok(())
    }

    fn close_over(&mut self, lambda: &'p Lambda) -> Run<'p, Place> {
        let mut frame = self.frame.clone();
        self.spend(frame.locals.len())?;
        for (_, place) in frame.locals.iter_mut().filter(|_| lambda.copies_all) {
            *place = self.copy(*place)?;
        }
        for (name, is_reference, value) in &lambda.captures {
            let value = self.evaluate(value)?;
            frame.locals.push((name, if *is_reference { value } else { self.copy(value)? }));
        }
        Ok(self.temporary(Val::Closure(Rc::new((lambda, frame)))))
    }

    fn prefix(&mut self, sign: &str, operand: Place) -> Run<'p, Place> {
        let value = match (sign, self.get(operand)) {
            ("*", _) => return self.dereference(operand),
            ("&", Val::Parser | Val::Function(..)) | ("+", _) => return Ok(operand),
            ("&", _) => return Ok(self.pointer_to(operand)),
            ("-", Val::Float(value)) => return Ok(self.temporary(Val::Float(-value))),
            ("-", _) => -self.int(operand)?,
            _ => !self.int(operand)?,
        };
        let ty = common_type(&self.ty(operand), &Ty::INT);
        Ok(self.place(ty.clone(), Val::Int(ty.wrap(value))))
    }

    /// `target sign= value`
    fn update(&mut self, sign: &str, target: Place, value: Place) -> Run<'p, ()> {
        let result = match self.operate(sign, target, value) {
            Err(Stop::Unknown) => self.unknown(),
            result => result?,
        };
        self.assign(target, result)
    }

    pub(crate) fn operate(&mut self, sign: &str, left: Place, right: Place) -> Run<'p, Place> {
        let step = |machine: &Self, from: usize| {
            let by = machine.int(right)?;
            usize::try_from(from as i128 + if sign == "+" { by } else { -by }).ok().known()
        };
        let value = match (sign, self.get(left).clone(), self.get(right).clone()) {
            (",", ..) => return Ok(right),
            (_, Val::Int(_) | Val::Bool(_), Val::Int(_) | Val::Bool(_)) => {
                return self.calculate(sign, left, right);
            }
            ("==" | "!=", ..) => Val::Bool(self.equals(left, right).known()? == (sign == "==")),
            ("<<", Val::Diagnostic(diagnostic), _) => {
                self.extend_message(diagnostic, &self.display(right))?;
                return Ok(left);
            }
            ("-", Val::Position(end), Val::Position(start))
            | ("-", Val::Iterator(_, end), Val::Iterator(_, start)) => {
                Val::Int(end as i128 - start as i128)
            }
            ("+" | "-", Val::Position(from), _) => Val::Position(step(self, from)?),
            ("+" | "-", Val::Iterator(list, from), _) => Val::Iterator(list, step(self, from)?),
            ("+" | "-", Val::ApInt(own), _) => {
                let other = self.wide(right)?;
                own.with(if sign == "+" { own.unsigned() + other } else { own.unsigned() - other })
                    .into()
            }
            ("+", Val::Text(_), _) | ("+", _, Val::Text(_)) => {
                let piece = |place: Place| match self.get(place) {
                    Val::Int(_) => Ok(self.display(place)),
                    _ => self.text(place).map(|text| text.to_string()),
                };
                let joined = piece(left)? + &piece(right)?;
                self.spend(joined.len() / 8)?;
                Val::text(&joined)
            }
            _ => return Err(Stop::Unknown),
        };
        Ok(self.temporary(value))
    }

    fn calculate(&mut self, sign: &str, left: Place, right: Place) -> Run<'p, Place> {
        let is_shift = matches!(sign, "<<" | ">>");
        let ty = common_type(&self.ty(left), &if is_shift { Ty::INT } else { self.ty(right) });
        let (a, b) = (ty.wrap(self.int(left)?), ty.wrap(self.int(right)?));
        let truth = match sign {
            "==" => Some(a == b),
            "!=" => Some(a != b),
            "<" => Some(a < b),
            "<=" => Some(a <= b),
            ">" => Some(a > b),
            ">=" => Some(a >= b),
            _ => None,
        };
        if let Some(truth) = truth {
            return Ok(self.temporary(truth));
        }
        let shift = u32::try_from(b).ok().filter(|&by| by < 64);
        let value = match sign {
            "+" => a + b,
            "-" => a - b,
            "*" => a.wrapping_mul(b),
            "/" => a.checked_div(b).known()?,
            "%" => a.checked_rem(b).known()?,
            "&" => a & b,
            "|" => a | b,
            "^" => a ^ b,
            "<<" => a << shift.known()?,
            _ => a >> shift.known()?,
        };
        // A literal's suffix is not kept, so `1ULL << 40` must not be cut to 32 bits.
        let ty = if sign == "<<" && matches!(ty, Ty::Int { bits: 32, is_signed: true }) {
            Ty::I64
        } else {
            ty
        };
        let value = Val::Int(ty.wrap(value));
        let is_enum =
            matches!(self.ty(left), Ty::Enum(_) | Ty::WrittenEnum(_)) && "&|^".contains(sign);
        Ok(self.place(if is_enum { self.ty(left) } else { ty }, value))
    }
}

/// C++'s usual arithmetic conversions.
fn common_type<'p>(left: &Ty<'p>, right: &Ty<'p>) -> Ty<'p> {
    let promoted = |ty: &Ty| match *ty {
        Ty::Int { bits: bits @ 32.., is_signed } => (bits, !is_signed),
        Ty::Int { .. } | Ty::Bool => (32, false),
        _ => (64, false),
    };
    let (bits, is_unsigned) = promoted(left).max(promoted(right));
    Ty::Int { bits, is_signed: !is_unsigned }
}
