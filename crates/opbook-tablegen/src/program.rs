//! What the parser makes and the evaluator runs: expressions with their names resolved, and the
//! statements that wait inside a `foreach`, an `if` or a multiclass.

use opbook_source::Span;

use crate::bang::Bang;
use crate::lex::Sym;
use crate::shape::{Class, Parameter, Shape};
use crate::trail::StretchId;
use crate::types::Type;
use crate::{Str, Value};

#[derive(Clone, Copy)]
pub(crate) enum Expr<'a> {
    Const(Value<'a>),
    /// A template argument or `defvar` of a record, counted from the start of its class's frame.
    Var(u32),
    /// A variable of the statements around a record.
    Outer(u32),
    /// The variable of a bang operator, counted from the innermost.
    Bound(u32),
    /// A field of the record being made. `hint` is its slot, unless a subclass has moved it.
    Field {
        sym: Sym,
        hint: u32,
    },
    /// The record being made.
    This,
    /// Its name.
    ThisName,
    Node(&'a Node<'a>),
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub(crate) op: Op<'a>,
    pub(crate) args: &'a [Expr<'a>],
    pub(crate) span: Span,
}

#[derive(Clone, Copy)]
pub(crate) enum Op<'a> {
    Bang(Bang),
    /// An operator with a type in angle brackets.
    Typed(Bang, &'a Type<'a>),
    /// A `!foldl` whose body only appends to the total, and so needs one concatenation in all.
    Gather,
    List,
    /// From the most significant bit.
    Bits,
    /// The names of the operator and of each argument.
    Dag(&'a [Option<&'a Str<'a>>]),
    /// With the parameter of each trailing named argument.
    Instantiate(&'a Class<'a>, &'a [u32]),
    Access {
        sym: Sym,
        hint: u32,
        name: &'a str,
    },
    Element,
    Slice,
    /// `a...b`, both ends included.
    Interval,
    /// The operand in the form that a numeric type asks for.
    Convert(&'a Type<'a>),
    /// These bits of the operand, from the least significant.
    Select(&'a [u32]),
    /// The first operand with these bits set from the second.
    Splice(&'a [u32]),
    /// A field's value so far, which may be unset, and what a `let` adds to it with this operator.
    Extend(End, Bang),
    /// A `bits` field whose unset bits keep its name, as instruction encodings need.
    NameUnsetBits(&'a str),
    /// An expression of the class whose frame begins this much later.
    InFrame(u32),
    /// An expression of the statements whose variables begin at this index.
    InScope(u32),
}

/// Where `let prepend` or `let append` puts its value.
#[derive(Clone, Copy)]
pub(crate) enum End {
    Front,
    Back,
}

/// An expression with what the parser knows of it.
#[derive(Clone, Copy)]
pub(crate) struct Typed<'a> {
    pub(crate) expr: Expr<'a>,
    pub(crate) ty: Type<'a>,
    pub(crate) span: Span,
    pub(crate) needs: Needs,
}

/// What an expression needs before it can be evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Needs {
    /// A record, a statement's variable, or a `def` that is yet to come.
    pub(crate) context: bool,
    /// The `NAME` of a multiclass.
    pub(crate) name: bool,
    /// The level of the outermost bang operator's variable that it uses.
    pub(crate) bound: u16,
}

impl Needs {
    pub(crate) const NOTHING: Needs = Needs { context: false, name: false, bound: u16::MAX };
    pub(crate) const CONTEXT: Needs = Needs { context: true, ..Needs::NOTHING };

    #[inline]
    pub(crate) fn and(self, other: Needs) -> Needs {
        Needs {
            context: self.context | other.context,
            name: self.name | other.name,
            bound: self.bound.min(other.bound),
        }
    }
}

/// Template arguments as written: positional ones, then named ones.
#[derive(Clone, Copy, Default)]
pub(crate) struct Arguments<'a> {
    pub(crate) values: &'a [Expr<'a>],
    /// The parameter of each named argument.
    pub(crate) named: &'a [u32],
}

impl<'a> Arguments<'a> {
    /// The parameter that each value is for.
    #[inline]
    pub(crate) fn parameters(self) -> impl Iterator<Item = usize> + use<'a> {
        (0..self.values.len() - self.named.len())
            .chain(self.named.iter().map(|&index| index as usize))
    }
}

/// `let name{bits} = value`
#[derive(Clone, Copy)]
pub(crate) struct Let<'a> {
    pub(crate) sym: Sym,
    pub(crate) name: &'a str,
    pub(crate) span: Span,
    /// From the least significant bit of the value.
    pub(crate) bits: Option<&'a [u32]>,
    /// Set if the value is added to the field's, and does not replace it.
    pub(crate) end: Option<End>,
    pub(crate) value: Typed<'a>,
}

/// An `assert`, or a `dump`, which has no condition.
pub(crate) struct Check<'a> {
    pub(crate) condition: Option<Expr<'a>>,
    pub(crate) message: Expr<'a>,
    pub(crate) span: Span,
}

#[derive(Clone, Copy)]
pub(crate) enum Statement<'a> {
    Def(&'a Def<'a>),
    Defm(&'a Defm<'a>),
    Defvar(u32, Expr<'a>),
    Foreach { variable: u32, list: &'a Typed<'a>, body: &'a [Statement<'a>] },
    If { condition: &'a Typed<'a>, then: &'a [Statement<'a>], otherwise: &'a [Statement<'a>] },
    Check(&'a Check<'a>),
}

pub(crate) struct Def<'a> {
    pub(crate) head: Head<'a>,
    pub(crate) shape: Shape<'a, 'a>,
}

/// How a `def` is called.
#[derive(Clone, Copy)]
pub(crate) struct Head<'a> {
    pub(crate) name: Expr<'a>,
    pub(crate) anonymous: bool,
    pub(crate) span: Span,
}

/// One multiclass of a `defm`. The span of `head` is that of the multiclass's name.
pub(crate) struct Defm<'a> {
    pub(crate) head: Head<'a>,
    pub(crate) multiclass: &'a Multiclass<'a>,
    pub(crate) arguments: Arguments<'a>,
    /// The classes and `let`s that are added to every record that it makes.
    pub(crate) classes: &'a [Parent<'a>],
    pub(crate) lets: &'a [Let<'a>],
    /// False where a multiclass merely inherits from another, which leaves no trace in a record.
    pub(crate) written: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Parent<'a> {
    pub(crate) class: &'a Class<'a>,
    pub(crate) arguments: Arguments<'a>,
    pub(crate) span: Span,
}

/// Its variable 0 is `NAME`, and its parameters follow.
pub(crate) struct Multiclass<'a> {
    pub(crate) name: &'a str,
    pub(crate) span: Span,
    pub(crate) stretch: StretchId,
    pub(crate) parameters: &'a [Parameter<'a>],
    pub(crate) variables: u32,
    pub(crate) body: &'a [Statement<'a>],
}

impl<'a> Node<'a> {
    pub(crate) fn wrap(
        op: Op<'a>,
        args: &[Expr<'a>],
        span: Span,
        arena: &'a bumpalo::Bump,
    ) -> Expr<'a> {
        Expr::Node(arena.alloc(Node { op, args: arena.alloc_slice_copy(args), span }))
    }
}

impl<'a> Typed<'a> {
    /// `value` must not be a list, which does not know its type.
    #[inline]
    pub(crate) fn constant(value: Value<'a>, span: Span) -> Typed<'a> {
        Typed { expr: Expr::Const(value), ty: Type::of(value), span, needs: Needs::NOTHING }
    }
}
