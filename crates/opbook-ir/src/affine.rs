//! Affine expressions, maps and sets, kept in the normal form that MLIR prints.

use std::fmt;
use std::sync::Arc;

/// An expression over dimensions and symbols. Build compound ones with [`AffineExpr::binary`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AffineExpr {
    /// `d0`.
    Dim(u32),
    /// `s0`.
    Symbol(u32),
    /// A number.
    Constant(i64),
    /// Two expressions combined. Subtraction is addition of a product with -1.
    Binary(AffineOp, Arc<AffineExpr>, Arc<AffineExpr>),
}

/// The operator of an [`AffineExpr::Binary`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum AffineOp {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

/// `(d0, d1)[s0] -> (d0 + s0, d1)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineMap {
    /// The number of dimensions.
    pub dims: u32,
    /// The number of symbols.
    pub symbols: u32,
    /// The expressions after the arrow.
    pub results: Vec<AffineExpr>,
}

/// `(d0)[s0] : (d0 - s0 >= 0, d0 == 0)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    /// The number of dimensions.
    pub dims: u32,
    /// The number of symbols.
    pub symbols: u32,
    /// Each expression, and whether it is `== 0` rather than `>= 0`.
    pub constraints: Vec<(AffineExpr, bool)>,
}

impl AffineMap {
    /// `(d0, …) -> (d0, …)`.
    pub fn identity(dims: u32) -> Self {
        Self { dims, symbols: 0, results: (0..dims).map(AffineExpr::Dim).collect() }
    }

    /// Whether the results are exactly the dimensions, in order.
    pub(crate) fn is_identity(&self) -> bool {
        self.results.iter().cloned().eq((0..self.dims).map(AffineExpr::Dim))
    }
}

use AffineExpr::{Binary, Constant, Dim, Symbol};
use AffineOp::{Add, CeilDiv, FloorDiv, Mod, Mul};

impl AffineExpr {
    /// Combines two expressions, with the simplifications that MLIR makes on construction.
    pub fn binary(op: AffineOp, left: Self, right: Self) -> Self {
        if let (&Constant(left), &Constant(right)) = (&left, &right)
            && let Some(value) = apply(op, left, right)
        {
            return Constant(value);
        }
        let simpler = match op {
            _ if left.constant().is_some() && right.constant().is_some() => None,
            Add => sum(&left, &right),
            Mul => product(&left, &right),
            Mod | FloorDiv | CeilDiv => division(op, &left, &right),
        };
        simpler.unwrap_or_else(|| Binary(op, left.into(), right.into()))
    }

    /// The value for those inputs; `None` on overflow, division by zero or a missing input.
    pub fn evaluate(&self, dims: &[i64], symbols: &[i64]) -> Option<i64> {
        match self {
            Dim(index) => dims.get(*index as usize).copied(),
            Symbol(index) => symbols.get(*index as usize).copied(),
            Constant(value) => Some(*value),
            Binary(op, left, right) => {
                apply(*op, left.evaluate(dims, symbols)?, right.evaluate(dims, symbols)?)
            }
        }
    }

    /// Whether no dimension occurs.
    pub(crate) fn is_symbolic(&self) -> bool {
        match self {
            Dim(_) => false,
            Symbol(_) | Constant(_) => true,
            Binary(_, left, right) => left.is_symbolic() && right.is_symbolic(),
        }
    }

    /// The text, with `name` spelling each dimension and symbol.
    pub(crate) fn text_with(&self, name: &dyn Fn(&AffineExpr) -> String) -> String {
        let tight = |expr: &Self| match expr {
            Binary(..) => format!("({})", expr.text_with(name)),
            _ => expr.text_with(name),
        };
        let (op, left, right) = match self {
            Dim(_) | Symbol(_) => return name(self),
            Constant(value) => return value.to_string(),
            Binary(op, left, right) => (*op, &**left, &**right),
        };
        let word = match op {
            Mul if right.constant() == Some(-1) => return format!("-{}", tight(left)),
            Mul => "*",
            Mod => "mod",
            FloorDiv => "floordiv",
            CeilDiv => "ceildiv",
            Add => {
                let left = left.text_with(name);
                return match (right.with_constant(Mul), right.constant()) {
                    (Some((term @ Binary(Add, ..), -1)), _) => format!("{left} - {}", tight(term)),
                    (Some((term, -1)), _) => format!("{left} - {}", term.text_with(name)),
                    (Some((term, factor @ ..-1)), _) => {
                        format!("{left} - {} * {}", tight(term), factor.unsigned_abs())
                    }
                    (_, Some(value @ ..0)) => format!("{left} - {}", value.unsigned_abs()),
                    _ => format!("{left} + {}", right.text_with(name)),
                };
            }
        };
        format!("{} {word} {}", tight(left), tight(right))
    }

    fn constant(&self) -> Option<i64> {
        if let Constant(value) = *self { Some(value) } else { None }
    }

    /// The parts of `term op constant`.
    fn with_constant(&self, wanted: AffineOp) -> Option<(&Self, i64)> {
        match self {
            Binary(op, term, right) if *op == wanted => Some((term, right.constant()?)),
            _ => None,
        }
    }

    fn and(&self, op: AffineOp, right: &Self) -> Self {
        Self::binary(op, self.clone(), right.clone())
    }

    /// The largest number that is known to divide every value.
    fn divisor(&self) -> u64 {
        match self {
            Dim(_) | Symbol(_) => 1,
            Constant(value) => value.unsigned_abs(),
            Binary(Mul, left, right) => left.divisor().checked_mul(right.divisor()).unwrap_or(1),
            Binary(Add | Mod, left, right) => {
                let (mut left, mut right) = (left.divisor(), right.divisor());
                while right != 0 {
                    (left, right) = (right, left % right);
                }
                left
            }
            Binary(_, left, right) => match right.constant().map(i64::unsigned_abs) {
                Some(by @ 1..) if left.divisor().is_multiple_of(by) => left.divisor() / by,
                _ => 1,
            },
        }
    }
}

fn apply(op: AffineOp, left: i64, right: i64) -> Option<i64> {
    let inexact = || left % right != 0;
    match op {
        Add => left.checked_add(right),
        Mul => left.checked_mul(right),
        Mod => (right > 0).then(|| left.rem_euclid(right)),
        FloorDiv => Some(left.checked_div(right)? - i64::from(inexact() && (left ^ right) < 0)),
        CeilDiv => Some(left.checked_div(right)? + i64::from(inexact() && (left ^ right) >= 0)),
    }
}

/// Whether the operands of a commutative operator belong the other way round.
fn out_of_order(left: &AffineExpr, right: &AffineExpr) -> bool {
    match (left, right) {
        (Dim(left), Dim(right)) | (Symbol(left), Symbol(right)) => left > right,
        _ => left.constant().is_some() || left.is_symbolic() && !right.is_symbolic(),
    }
}

fn sum(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    if out_of_order(left, right) {
        return Some(right.and(Add, left));
    }
    match (left.with_constant(Add), right.constant()) {
        (_, Some(0)) => return Some(left.clone()),
        (Some((term, a)), Some(b)) => return Some(term.and(Add, &Constant(a.checked_add(b)?))),
        _ => {}
    }
    let (first, a) = left.with_constant(Mul).unwrap_or((left, 1));
    let (second, b) = right.with_constant(Mul).unwrap_or((right, 1));
    if first == second {
        return Some(first.and(Mul, &Constant(a.checked_add(b)?)));
    }
    if let Some((term, constant)) = left.with_constant(Add) {
        return Some(term.and(Add, right).and(Add, &Constant(constant)));
    }
    // `x - (x floordiv q) * q` is `x mod q`.
    match second {
        Binary(Mul, quotient, by) if b == -1 => match &**quotient {
            Binary(FloorDiv, x, q) if **x == *left && q == by => Some(left.and(Mod, q)),
            _ => None,
        },
        Binary(FloorDiv, x, q) if **x == *left && b < 0 && q.constant() == b.checked_neg() => {
            Some(left.and(Mod, q))
        }
        // LLVM 22 also tries a multiple of a quotient against the last term of a sum.
        Binary(FloorDiv, ..) if right.with_constant(Mul).is_some() => match left {
            Binary(Add, others, last) => Some(others.and(Add, &sum(last, right)?)),
            _ => None,
        },
        _ => None,
    }
}

fn product(left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    if !left.is_symbolic() && !right.is_symbolic() {
        return None;
    }
    if out_of_order(left, right) {
        return Some(right.and(Mul, left));
    }
    match (left.with_constant(Mul), right.constant()) {
        (_, Some(1)) => Some(left.clone()),
        (_, Some(0)) => Some(Constant(0)),
        (Some((term, a)), Some(b)) => Some(term.and(Mul, &Constant(a.checked_mul(b)?))),
        (Some((term, a)), None) => Some(term.and(Mul, right).and(Mul, &Constant(a))),
        _ => None,
    }
}

fn division(op: AffineOp, left: &AffineExpr, right: &AffineExpr) -> Option<AffineExpr> {
    let by = right.constant().filter(|&by| by > 0 || by < 0 && op != Mod)?;
    let divides = |expr: &AffineExpr| expr.divisor().is_multiple_of(by.unsigned_abs());
    if op == Mod {
        return match left {
            _ if divides(left) => Some(Constant(0)),
            Binary(Add, a, b) if divides(a) => Some(b.and(Mod, right)),
            Binary(Add, a, b) if divides(b) => Some(a.and(Mod, right)),
            _ => (left.with_constant(Mod).filter(|&(_, inner)| inner > 0 && inner % by == 0))
                .map(|(term, _)| term.and(Mod, right)),
        };
    }
    match (left, left.with_constant(Mul)) {
        _ if by == 1 => Some(left.clone()),
        (_, Some((term, factor))) if factor.checked_rem(by) == Some(0) => {
            Some(term.and(Mul, &Constant(factor / by)))
        }
        (Binary(Add, a, b), _) if op == FloorDiv && (divides(a) || divides(b)) => {
            Some(a.and(op, right).and(Add, &b.and(op, right)))
        }
        _ => None,
    }
}

impl fmt::Display for AffineExpr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text_with(&|leaf| match leaf {
            Symbol(index) => format!("s{index}"),
            Dim(index) => format!("d{index}"),
            _ => String::new(),
        }))
    }
}

fn joined(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn inputs(dims: u32, symbols: u32) -> String {
    let dims = joined((0..dims).map(Dim));
    match symbols {
        0 => format!("({dims})"),
        _ => format!("({dims})[{}]", joined((0..symbols).map(Symbol))),
    }
}

impl fmt::Display for AffineMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} -> ({})", inputs(self.dims, self.symbols), joined(self.results.iter()))
    }
}

impl fmt::Display for IntegerSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let constraints = (self.constraints.iter())
            .map(|(expr, equality)| format!("{expr} {} 0", if *equality { "==" } else { ">=" }));
        write!(f, "{} : ({})", inputs(self.dims, self.symbols), joined(constraints))
    }
}
