//! The regions that the names of `linalg`'s ops imply.
//!
//! A region is given as a formula in postfix notation, so that its ops come in MLIR's order:
//!
//! | Word | Meaning |
//! |---|---|
//! | `0`, `1`, …, `out` | an element of that input, or of the output |
//! | `cast`, `ucast` | the value, taken as signed or unsigned, in the output's element type |
//! | `i32`, `f64` | the value in that type |
//! | `#3`, `#0.5`, `one` | an `i64`, an `f64`, and 1 in the type of the first input |
//! | `index0`, `index1` | the counter of that loop |
//! | `add`, `exp`, … | a case of `#linalg.elementwise_kind` |

use std::cmp::Ordering;
use std::ops::Range;

use opbook_ir::{
    Attribute, BlockId, Builder, FloatKind, InsertPoint, OpState, Parser, Type, TypeKind, Value,
};

/// The functions of one float, with the op for each.
const UNARY: [(&str, &str); 11] = [
    ("abs", "math.absf"),
    ("ceil", "math.ceil"),
    ("erf", "math.erf"),
    ("exp", "math.exp"),
    ("floor", "math.floor"),
    ("log", "math.log"),
    ("negf", "arith.negf"),
    ("round", "math.round"),
    ("rsqrt", "math.rsqrt"),
    ("sqrt", "math.sqrt"),
    ("tanh", "math.tanh"),
];

/// The functions of two values, with the op for floats, integers, booleans and complex numbers.
/// It is empty where MLIR has none.
const BINARY: [(&str, [&str; 4]); 10] = [
    ("add", ["arith.addf", "arith.addi", "arith.ori", "complex.add"]),
    ("sub", ["arith.subf", "arith.subi", "", "complex.sub"]),
    ("mul", ["arith.mulf", "arith.muli", "arith.andi", "complex.mul"]),
    ("div", ["arith.divf", "arith.divsi", "", "complex.div"]),
    ("div_unsigned", ["", "arith.divui", "", ""]),
    ("max_signed", ["arith.maximumf", "arith.maxsi", "arith.maxsi", ""]),
    ("min_signed", ["arith.minimumf", "arith.minsi", "arith.minsi", ""]),
    ("max_unsigned", ["", "arith.maxui", "", ""]),
    ("min_unsigned", ["", "arith.minui", "", ""]),
    ("powf", ["math.powf", "", "", ""]),
];

/// The formula that applies an elementwise function to the inputs; `None` if it is not known.
pub(super) fn applying(function: &str) -> Option<String> {
    Some(match function {
        "reciprocal" => "one 0 div".to_owned(),
        "square" => "0 0 mul".to_owned(),
        "select" => "0 1 2 select".to_owned(),
        _ if UNARY.iter().any(|it| it.0 == function) => format!("0 {function}"),
        _ if BINARY.iter().any(|it| it.0 == function) => format!("0 1 {function}"),
        _ => return None,
    })
}

/// How many inputs a formula reads.
pub(super) fn inputs(formula: &str) -> usize {
    formula.split(' ').filter_map(|word| word.parse::<usize>().ok()).max().map_or(0, |it| it + 1)
}

/// The one block of a region that is being built.
pub(super) struct Body<'p, 'a> {
    p: &'p mut Parser<'a>,
    block: BlockId,
    range: Range<usize>,
    /// An element of each operand.
    pub(super) arguments: Vec<Value>,
    /// Whether the op's `cast` attribute makes `cast` mean `ucast`.
    is_unsigned: bool,
}

impl<'p, 'a> Body<'p, 'a> {
    /// Gives the op a region that takes an element of each operand.
    pub(super) fn new(p: &'p mut Parser<'a>, state: &mut OpState) -> Self {
        let ir = p.ir();
        let elements: Vec<Type> =
            state.operands.iter().map(|&it| ir.ty(it).element_or_self().clone()).collect();
        let region = ir.new_region();
        let block = ir.new_block(region, &elements);
        let arguments = ir.arguments(block).to_vec();
        state.regions.push(region);
        let cast = state.attributes.get("cast").and_then(Attribute::as_enum_case);
        let is_unsigned = cast == Some("cast_unsigned");
        Body { p, block, range: state.range.clone(), arguments, is_unsigned }
    }

    /// Appends an op, and returns its first result.
    pub(super) fn add(&mut self, mut state: OpState) -> Option<Value> {
        self.p.complete(&mut state);
        let (at, range) = (InsertPoint::End(self.block), self.range.clone());
        let op = Builder { ir: self.p.ir(), at, range }.op(state);
        self.p.ir()[op].results.first().copied()
    }

    pub(super) fn ty(&mut self, value: Value) -> Type {
        self.p.ir().ty(value).clone()
    }

    /// Appends the ops of a formula and yields its value; `None` if the types have no such ops.
    pub(super) fn compute(&mut self, formula: &str) -> Option<()> {
        let mut stack = Vec::new();
        for word in formula.split(' ') {
            let value = self.step(word, &mut stack)?;
            stack.push(value);
        }
        self.add(OpState::new("linalg.yield").operands(stack));
        Some(())
    }

    fn step(&mut self, word: &str, stack: &mut Vec<Value>) -> Option<Value> {
        let output = *self.arguments.last()?;
        if let Ok(position) = word.parse::<usize>() {
            return self.arguments.get(position).copied();
        }
        if let Some(number) = word.strip_prefix('#') {
            return self.constant(match number.parse::<i64>() {
                Ok(integer) => Attribute::int(integer, Type::int(64)),
                Err(_) => Attribute::float(number.parse().ok()?, Type::float(FloatKind::F64)),
            });
        }
        if let Some(counter) = word.strip_prefix("index") {
            let dim = Attribute::int(counter.parse::<i64>().ok()?, Type::int(64));
            return self
                .add(OpState::new("linalg.index").attr("dim", dim).results([Type::index()]));
        }
        match word {
            "out" => Some(output),
            "one" => {
                let ty = self.ty(self.arguments[0]);
                ty.as_float()?;
                self.constant(Attribute::float(1.0, ty))
            }
            "cast" | "ucast" => {
                let to = self.ty(output);
                self.cast(stack.pop()?, to, word == "ucast" || self.is_unsigned)
            }
            "i32" => self.cast(stack.pop()?, Type::int(32), false),
            "f64" => self.cast(stack.pop()?, Type::float(FloatKind::F64), false),
            function => self.apply(function, stack),
        }
    }

    fn constant(&mut self, value: Attribute) -> Option<Value> {
        let ty = value.ty().cloned();
        self.add(OpState::new("arith.constant").attr("value", value).results(ty))
    }

    fn apply(&mut self, function: &str, stack: &mut Vec<Value>) -> Option<Value> {
        let ty = self.ty(*stack.last()?);
        let (name, count) = if function == "select" {
            ("arith.select", 3)
        } else if let Some((_, name)) = UNARY.iter().find(|it| it.0 == function) {
            (*name, 1)
        } else {
            let kind = match ty.kind() {
                TypeKind::Float(_) => 0,
                TypeKind::Integer { width: 1, .. } => 2,
                TypeKind::Integer { .. } => 1,
                TypeKind::Complex(_) => 3,
                _ => return None,
            };
            (BINARY.iter().find(|it| it.0 == function)?.1[kind], 2)
        };
        if name.is_empty() {
            return None;
        }
        let operands = stack.split_off(stack.len().checked_sub(count)?);
        self.add(OpState::new(name).operands(operands).results([ty]))
    }

    fn cast(&mut self, value: Value, to: Type, is_unsigned: bool) -> Option<Value> {
        let from = self.ty(value);
        if from == to {
            return Some(value);
        }
        let to_bits = arith_width(&to)?;
        let sign = if is_unsigned { "ui" } else { "si" };
        let mnemonic = if from.is_index() && to.as_float().is_none() {
            "index_cast".to_owned()
        } else {
            match (from.as_float(), to.as_float(), to_bits.cmp(&arith_width(&from)?)) {
                (None, None, Ordering::Greater) => format!("ext{sign}"),
                (None, None, _) => "trunci".into(),
                (None, Some(_), _) => format!("{sign}tofp"),
                (Some(_), None, _) => format!("fpto{sign}"),
                (.., Ordering::Greater) => "extf".into(),
                (.., Ordering::Less) => "truncf".into(),
                (.., Ordering::Equal) => return None,
            }
        };
        self.add(OpState::new(&format!("arith.{mnemonic}")).operands([value]).results([to]))
    }
}

/// The width of a float or a signless integer.
fn arith_width(ty: &Type) -> Option<u32> {
    ty.bit_width().filter(|&bits| ty.is_int(bits) || ty.as_float().is_some())
}
