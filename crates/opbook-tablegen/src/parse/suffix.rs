//! What may follow a value: `.field`, `[slice]` and `{bits}`; and the ranges that they take.

use super::{Name, Parser};
use crate::Value;
use crate::bang::Bang;
use crate::lex::Kind;
use crate::program::{Expr, Op, Typed};
use crate::report::{Outcome, error, suggesting};
use crate::shape::Field;
use crate::types::Type;

impl<'a, 'p, 's: 'a + 'p> Parser<'a, 'p, 's> {
    pub(super) fn access(&mut self, of: Typed<'a>) -> Outcome<Typed<'a>> {
        self.stream.advance();
        let name = self.name("a field's name after `.`")?;
        let (hint, ty) = self.find_field(&of, name)?;
        let op = Op::Access { sym: name.sym, hint: hint as u32, name: name.text };
        self.unary(op, of, ty, self.since(of.span))
    }

    fn find_field(&self, of: &Typed<'a>, name: Name<'a>) -> Outcome<(usize, Type<'a>)> {
        let classes = of.ty.ancestry().map_or(&[][..], |ancestry| ancestry.direct);
        let own = if let Expr::Const(Value::Record(record)) = of.expr {
            Some(Some(record.layout))
        } else {
            None
        };
        // A class without a shape is the one being read.
        let layouts = own
            .into_iter()
            .chain(classes.iter().map(|class| class.shape.get().map(|shape| shape.layout)));
        let mut searched: Vec<&[Field<'a>]> = Vec::new();
        for layout in layouts {
            let (slot, fields) = match layout {
                Some(layout) => (layout.slot(name.sym, 0), layout.fields),
                None => (self.builder.slot(name.sym), self.builder.fields()),
            };
            match slot {
                Some(slot) => return Ok((slot, fields[slot].ty)),
                None => searched.push(fields),
            }
        }
        let missing = error(
            name.span,
            format!("a value of the type `{}` has no field `{}`", of.ty, name.text),
        );
        Err(self.report.add(suggesting(
            missing,
            name.text,
            searched.into_iter().flatten().map(|field| field.name),
        )))
    }

    pub(super) fn slice(&mut self, of: Typed<'a>) -> Outcome<Typed<'a>> {
        let Type::List(&element) = of.ty else {
            return Err(self
                .report
                .error(of.span, format!("only a list can be indexed, but this is `{}`", of.ty)));
        };
        self.stream.advance();
        let first = self.range_piece()?;
        let indices = if self.eat(Kind::Comma) {
            let mut pieces = vec![self.as_list(first)?];
            self.items(Kind::RBracket, "`,` or `]`", |this| this.add_piece(&mut pieces))?;
            self.combine(Op::Bang(Bang::ListConcat), &pieces, pieces[0].ty, first.span)?
        } else {
            self.expect(Kind::RBracket, "`,` or `]`")?;
            first
        };
        let (op, ty) = if let Type::List(_) = indices.ty {
            (Op::Slice, of.ty)
        } else {
            (Op::Element, element)
        };
        self.combine(op, &[of, indices], ty, self.since(of.span))
    }

    pub(super) fn select(&mut self, of: Typed<'a>) -> Outcome<Typed<'a>> {
        let width = match of.ty {
            Type::Bits(width) => width,
            Type::Int => 64,
            other => {
                return Err(self.report.error(
                    self.stream.span(),
                    format!("`{{` would take bits of a `{other}`, which has none"),
                ));
            }
        };
        let bits = self.bit_positions()?;
        let span = self.since(of.span);
        if let Some(bit) = bits.iter().find(|&&bit| bit as usize >= width) {
            return Err(self
                .report
                .error(span, format!("this has {width} bits, and no bit {bit}")));
        }
        self.unary(Op::Select(bits), of, Type::Bits(bits.len()), span)
    }

    /// `{7...4, 0}`, or the same in `< >`; given from the least significant bit, so backwards.
    pub(super) fn bit_positions(&mut self) -> Outcome<&'a [u32]> {
        let list = self.range_list()?;
        let items = if let Expr::Const(Value::List(list)) = list.expr { list.items } else { &[] };
        let positions: Option<Vec<u32>> =
            items.iter().rev().map(|item| item.as_int()?.try_into().ok()).collect();
        match positions.filter(|positions| !positions.is_empty()) {
            Some(positions) => Ok(self.arena.alloc_slice_copy(&positions)),
            None => Err(self
                .report
                .error(list.span, "bits are chosen by constants that are not negative")),
        }
    }

    /// Ranges between `{ }` or `< >`, as one list.
    pub(super) fn range_list(&mut self) -> Outcome<Typed<'a>> {
        let (start, mut pieces) = (self.stream.span(), Vec::new());
        if self.eat(Kind::Less) {
            self.items(Kind::Greater, "`,` or `>`", |this| this.add_piece(&mut pieces))?;
        } else {
            self.braced(|this| this.add_piece(&mut pieces))?;
        }
        if pieces.is_empty() {
            return Err(self
                .report
                .error(self.since(start), "expected at least one number or range"));
        }
        self.combine(Op::Bang(Bang::ListConcat), &pieces, Type::List(&Type::Int), self.since(start))
    }

    fn add_piece(&mut self, pieces: &mut Vec<Typed<'a>>) -> Outcome {
        let piece = self.range_piece()?;
        pieces.push(self.as_list(piece)?);
        Ok(())
    }

    /// An integer, or a list of them, which may be written `a...b` or `a-b`.
    fn range_piece(&mut self) -> Outcome<Typed<'a>> {
        let from = self.value()?;
        let piece = self.rest_of_range(from)?;
        let wanted = if let Type::List(_) = piece.ty { Type::List(&Type::Int) } else { Type::Int };
        self.require(&piece, wanted, "an index")?;
        Ok(piece)
    }

    /// The range that begins with `from`, or just `from` if none follows.
    pub(super) fn rest_of_range(&mut self, from: Typed<'a>) -> Outcome<Typed<'a>> {
        let to = if self.eat(Kind::Ellipsis) || self.eat(Kind::Minus) {
            self.value_of(Type::Int, "the end of a range")?
        } else if self.at(Kind::Int) && self.stream.text().starts_with('-') {
            // `1-3` is scanned as 1 and -3.
            let span = self.stream.span();
            Typed::constant(Value::Int(self.integer()?.wrapping_neg()), span)
        } else {
            return Ok(from);
        };
        self.require(&from, Type::Int, "the start of a range")?;
        if let Some(end) =
            [from, to].iter().find(|end| matches!(end.expr, Expr::Const(Value::Int(..0))))
        {
            return Err(self.report.error(end.span, "a range cannot have a negative end"));
        }
        self.combine(Op::Interval, &[from, to], Type::List(&Type::Int), self.since(from.span))
    }

    pub(super) fn as_list(&mut self, piece: Typed<'a>) -> Outcome<Typed<'a>> {
        if let Type::List(_) = piece.ty {
            Ok(piece)
        } else {
            self.unary(Op::List, piece, Type::List(&Type::Int), piece.span)
        }
    }
}
