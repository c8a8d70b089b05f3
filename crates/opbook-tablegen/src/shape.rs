//! Classes and defs with their inheritance flattened: a slot for each field, and the one
//! expression that is left for it after all the `let`s.

use std::cell::Cell;

use bumpalo::Bump;
use opbook_source::Span;
use rustc_hash::FxHashMap;

use crate::Value;
use crate::bang::Bang;
use crate::eval::Heap;
use crate::lex::Sym;
use crate::program::{Check, End, Expr, Let, Node, Op, Parent};
use crate::report::{Outcome, error, suggesting};
use crate::trail::StretchId;
use crate::types::{Ancestry, Type};

/// A class is made when its name is first seen, and filled in as its definition is read.
pub(crate) struct Class<'a> {
    pub(crate) name: &'a str,
    pub(crate) span: Cell<Span>,
    pub(crate) stretch: StretchId,
    pub(crate) parameters: Cell<&'a [Parameter<'a>]>,
    /// The classes of an instance, this one included.
    pub(crate) ancestry: Cell<&'a Ancestry<'a>>,
    /// Its parameters are the first variables. Absent while the definition is being read.
    pub(crate) shape: Cell<Option<&'a Shape<'a, 'a>>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Parameter<'a> {
    pub(crate) sym: Sym,
    pub(crate) name: &'a str,
    pub(crate) span: Span,
    pub(crate) ty: Type<'a>,
    pub(crate) default: Option<Expr<'a>>,
}

/// What records of one class share.
#[derive(Clone, Copy)]
pub(crate) struct Layout<'a> {
    /// The names of `fields`, apart, because they are searched.
    syms: &'a [Sym],
    /// The names in sorted order, with their slots, if there are [`MANY_FIELDS`].
    sorted: &'a [(Sym, u32)],
    pub(crate) fields: &'a [Field<'a>],
    pub(crate) ancestry: &'a Ancestry<'a>,
}

#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub(crate) name: &'a str,
    pub(crate) ty: Type<'a>,
    /// Declared with `field`, so it may stay unresolved.
    pub(crate) loose: bool,
}

/// Something written in a class, with the index at which that class's variables begin.
#[derive(Clone, Copy)]
pub(crate) struct Framed<T> {
    pub(crate) item: T,
    pub(crate) frame: u32,
}

/// All that it takes to make a record. The lists may be borrowed from a [`Builder`].
#[derive(Clone, Copy)]
pub(crate) struct Shape<'a, 'b> {
    pub(crate) layout: &'a Layout<'a>,
    pub(crate) values: &'b [Framed<Expr<'a>>],
    pub(crate) variables: &'b [Framed<Expr<'a>>],
    pub(crate) checks: &'b [Framed<&'a Check<'a>>],
    pub(crate) lets: &'a [(u32, Span)],
}

impl<'a> Shape<'a, '_> {
    pub(crate) fn keep(self, arena: &'a Bump) -> Shape<'a, 'a> {
        Shape {
            layout: self.layout,
            values: arena.alloc_slice_copy(self.values),
            variables: arena.alloc_slice_copy(self.variables),
            checks: arena.alloc_slice_copy(self.checks),
            lets: self.lets,
        }
    }
}

/// Below this, searching the names in order is quicker than any index.
const MANY_FIELDS: usize = 512;

impl Layout<'_> {
    /// The slot of the field `sym`, which is probably `hint`.
    #[inline]
    pub(crate) fn slot(&self, sym: Sym, hint: u32) -> Option<usize> {
        if self.syms.get(hint as usize) == Some(&sym) {
            Some(hint as usize)
        } else if self.sorted.is_empty() {
            search(self.syms, sym)
        } else {
            let at = self.sorted.binary_search_by_key(&sym, |&(own, _)| own).ok()?;
            Some(self.sorted[at].1 as usize)
        }
    }
}

#[inline]
fn search(syms: &[Sym], sym: Sym) -> Option<usize> {
    // `contains` is vectorised, and most names are no field.
    syms.contains(&sym).then(|| syms.iter().position(|&own| own == sym)).flatten()
}

/// A shape under construction. It is reused, so that a `def` allocates next to nothing.
#[derive(Default)]
pub(crate) struct Builder<'a> {
    /// The layout whose fields these are, until one is added; `syms` and `fields` are unused.
    shared: Option<&'a Layout<'a>>,
    syms: Vec<Sym>,
    /// The slots of `syms`, once there are [`MANY_FIELDS`].
    index: FxHashMap<Sym, u32>,
    fields: Vec<Field<'a>>,
    direct: Vec<&'a Class<'a>>,
    all: Vec<&'a Class<'a>>,
    values: Vec<Framed<Expr<'a>>>,
    variables: Vec<Framed<Expr<'a>>>,
    checks: Vec<Framed<&'a Check<'a>>>,
    lets: Vec<(u32, Span)>,
}

impl<'a> Builder<'a> {
    pub(crate) fn clear(&mut self) {
        self.shared = None;
        self.syms.clear();
        self.index = FxHashMap::default();
        self.fields.clear();
        self.direct.clear();
        self.all.clear();
        self.values.clear();
        self.variables.clear();
        self.checks.clear();
        self.lets.clear();
    }

    /// Starts again from a finished `def`.
    pub(crate) fn reopen(&mut self, shape: &Shape<'a, 'a>) {
        self.clear();
        self.shared = Some(shape.layout);
        self.direct.extend(shape.layout.ancestry.direct);
        self.all.extend(shape.layout.ancestry.all);
        self.values.extend(shape.values);
        self.variables.extend(shape.variables);
        self.checks.extend(shape.checks);
        self.lets.extend(shape.lets);
    }

    #[inline]
    pub(crate) fn fields(&self) -> &[Field<'a>] {
        self.shared.map_or(&self.fields, |layout| layout.fields)
    }

    #[inline]
    pub(crate) fn slot(&self, sym: Sym) -> Option<usize> {
        match self.shared {
            Some(layout) => layout.slot(sym, 0),
            None if self.index.is_empty() => search(&self.syms, sym),
            None => self.index.get(&sym).map(|&slot| slot as usize),
        }
    }

    pub(crate) fn add_variable(&mut self, expr: Expr<'a>) -> Expr<'a> {
        self.variables.push(Framed { item: expr, frame: 0 });
        Expr::Var(self.variables.len() as u32 - 1)
    }

    pub(crate) fn add_check(&mut self, check: &'a Check<'a>) {
        self.checks.push(Framed { item: check, frame: 0 });
    }

    pub(crate) fn inherit(&mut self, parent: Parent<'a>, heap: &mut Heap<'a>) -> Outcome {
        let Parent { class, arguments, span } = parent;
        let Some(shape) = class.shape.get() else {
            return Err(heap
                .report
                .error(span, format!("`{}` cannot inherit from itself", class.name)));
        };
        if self.all.iter().any(|own| std::ptr::eq(*own, class)) {
            return Err(heap
                .report
                .error(span, format!("`{}` is already inherited here", class.name)));
        }
        heap.spend(
            shape.variables.len() + shape.values.len() + shape.layout.ancestry.all.len(),
            span,
        )?;
        let frame = self.variables.len() as u32;
        let moved =
            |framed: &Framed<Expr<'a>>| Framed { item: framed.item, frame: framed.frame + frame };
        self.variables.extend(shape.variables.iter().map(moved));
        for (parameter, &value) in arguments.parameters().zip(arguments.values) {
            self.variables[frame as usize + parameter] = Framed { item: value, frame: 0 };
        }
        self.checks.extend(
            shape.checks.iter().map(|check| Framed { frame: check.frame + frame, ..*check }),
        );
        self.direct.push(class);
        self.all.extend(shape.layout.ancestry.all);
        if self.values.is_empty() {
            self.shared = Some(shape.layout);
            self.values.extend(shape.values.iter().map(moved));
            return Ok(());
        }
        for ((&sym, &field), value) in
            shape.layout.syms.iter().zip(shape.layout.fields).zip(shape.values)
        {
            let slot = self.declare(sym, field, span, heap)?;
            self.store(slot, moved(value), span, heap)?;
        }
        Ok(())
    }

    /// Adds an unset field. One that is there already keeps its type, and is unset again.
    pub(crate) fn declare(
        &mut self,
        sym: Sym,
        field: Field<'a>,
        span: Span,
        heap: &mut Heap<'a>,
    ) -> Outcome<usize> {
        let unset = Framed { item: Expr::Const(Value::Unset), frame: 0 };
        let slot = self.slot(sym).unwrap_or_else(|| {
            if let Some(layout) = self.shared.take() {
                self.syms.extend(layout.syms);
                self.fields.extend(layout.fields);
            }
            self.syms.push(sym);
            if self.syms.len() >= MANY_FIELDS {
                let known = self.index.len();
                self.index.extend(self.syms[known..].iter().copied().zip(known as u32..));
            }
            self.fields.push(field);
            self.values.push(unset);
            self.values.len() - 1
        });
        let old = self.fields()[slot].ty;
        if !field.ty.fits(old) && !old.fits(field.ty) {
            let message = format!(
                "the field `{}` has the type `{old}`, and cannot become `{}`",
                field.name, field.ty
            );
            return Err(heap.report.error(span, message));
        }
        self.store(slot, unset, span, heap)?;
        Ok(slot)
    }

    pub(crate) fn assign(&mut self, assignment: &Let<'a>, heap: &mut Heap<'a>) -> Outcome {
        let Let { sym, name, span, bits, end, value } = *assignment;
        let Some(slot) = self.slot(sym) else {
            let unknown = error(span, format!("there is no field `{name}` to set"));
            return Err(heap.report.add(suggesting(
                unknown,
                name,
                self.fields().iter().map(|field| field.name),
            )));
        };
        let declared = self.fields()[slot].ty;
        let wanted = bits.map_or(declared, |bits| Type::Bits(bits.len()));
        if !value.ty.fits(wanted) {
            let message =
                format!("the field `{name}` takes `{wanted}` here, but this is `{}`", value.ty);
            return Err(heap.report.error(value.span, message));
        }
        let expr = match bits {
            _ if let Some(end) = end => self.extend(slot, end, assignment, heap)?,
            Some(bits) => self.splice(slot, bits, assignment, heap)?,
            None if matches!(value.expr, Expr::Field { sym: read, .. } if read == sym) => {
                let endless = error(value.span, format!("the field `{name}` is set to itself"));
                return Err(heap
                    .report
                    .add(endless.with_note("a field hides a template argument of the same name")));
            }
            None => value.expr,
        };
        self.lets.push((slot as u32, span));
        self.store(slot, Framed { item: expr, frame: 0 }, value.span, heap)
    }

    /// The expression for a `let append` or `let prepend`.
    fn extend(
        &self,
        slot: usize,
        end: End,
        assignment: &Let<'a>,
        heap: &mut Heap<'a>,
    ) -> Outcome<Expr<'a>> {
        let Let { name, span, bits, value, .. } = *assignment;
        let declared = self.fields()[slot].ty;
        let Framed { item, frame } = self.values[slot];
        let join = match (declared, item) {
            (Type::String, _) => Bang::StrConcat,
            (Type::List(_), _) => Bang::ListConcat,
            (Type::Dag, _) => Bang::Con,
            (_, Expr::Const(Value::Unset)) if bits.is_none() => return Ok(value.expr),
            _ => {
                let message = format!(
                    "the field `{name}` is `{declared}`, but only a string, a list or a dag can be added to"
                );
                return Err(heap.report.error(span, message));
            }
        };
        let before = Node::wrap(Op::InFrame(frame), &[item], span, heap.arena);
        Ok(Node::wrap(Op::Extend(end, join), &[before, value.expr], span, heap.arena))
    }

    fn splice(
        &self,
        slot: usize,
        bits: &'a [u32],
        assignment: &Let<'a>,
        heap: &mut Heap<'a>,
    ) -> Outcome<Expr<'a>> {
        let Let { name, span, value, .. } = *assignment;
        let declared = self.fields()[slot].ty;
        let Type::Bits(width) = declared else {
            return Err(heap.report.error(
                span,
                format!("the field `{name}` is `{declared}`, which has no bits to set"),
            ));
        };
        let mut taken = vec![false; width];
        for &bit in bits {
            match taken.get_mut(bit as usize) {
                Some(taken @ false) => *taken = true,
                Some(_) => {
                    return Err(heap
                        .report
                        .error(span, format!("bit {bit} of `{name}` is set twice")));
                }
                None => {
                    return Err(heap
                        .report
                        .error(span, format!("`{name}` is `{declared}`, and has no bit {bit}")));
                }
            }
        }
        let Framed { item, frame } = self.values[slot];
        let before = heap.converted(
            Node::wrap(Op::InFrame(frame), &[item], span, heap.arena),
            declared,
            span,
        )?;
        let part = heap.converted(value.expr, Type::Bits(bits.len()), value.span)?;
        Ok(Node::wrap(Op::Splice(bits), &[before, part], span, heap.arena))
    }

    /// Constants are converted here, once, and everything else when it is evaluated.
    #[inline]
    fn store(
        &mut self,
        slot: usize,
        mut value: Framed<Expr<'a>>,
        span: Span,
        heap: &mut Heap<'a>,
    ) -> Outcome {
        if let Expr::Const(constant) = &mut value.item {
            *constant = heap.convert(*constant, self.fields()[slot].ty, span)?;
        }
        self.values[slot] = value;
        Ok(())
    }

    /// The classes of a `def` so far.
    pub(crate) fn ancestry(&self, arena: &'a Bump) -> &'a Ancestry<'a> {
        match self.direct[..] {
            [only] => only.ancestry.get(),
            _ => arena.alloc(Ancestry {
                direct: arena.alloc_slice_copy(&self.direct),
                all: arena.alloc_slice_copy(&self.all),
            }),
        }
    }

    /// The classes of an instance of `class`, which this builds.
    pub(crate) fn ancestry_of(&self, class: &'a Class<'a>, arena: &'a Bump) -> &'a Ancestry<'a> {
        let all = &*arena.alloc_slice_fill_with(self.all.len() + 1, |index| {
            self.all.get(index).copied().unwrap_or(class)
        });
        arena.alloc(Ancestry { direct: &all[self.all.len()..], all })
    }

    pub(crate) fn finish(&self, ancestry: &'a Ancestry<'a>, arena: &'a Bump) -> Shape<'a, '_> {
        let layout = match self.shared {
            Some(layout) if std::ptr::eq(layout.ancestry, ancestry) => layout,
            Some(layout) => arena.alloc(Layout { ancestry, ..*layout }),
            None => arena.alloc(Layout {
                syms: arena.alloc_slice_copy(&self.syms),
                sorted: {
                    let pairs = self.index.iter().map(|(&sym, &slot)| (sym, slot));
                    let pairs = arena.alloc_slice_fill_iter(pairs);
                    pairs.sort_unstable();
                    pairs
                },
                fields: arena.alloc_slice_copy(&self.fields),
                ancestry,
            }),
        };
        let lets = arena.alloc_slice_copy(&self.lets);
        Shape {
            layout,
            values: &self.values,
            variables: &self.variables,
            checks: &self.checks,
            lets,
        }
    }
}
