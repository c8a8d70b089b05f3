//! Affine expressions, maps and sets.

use rustc_hash::FxHashMap;

use super::lexer::Kind;
use super::{Operand, Parser};
use crate::{AffineExpr, AffineMap, AffineOp, IntegerSet, Result};

/// The dimensions and symbols that an expression may name.
#[derive(Default)]
struct Inputs<'a> {
    names: FxHashMap<&'a str, AffineExpr>,
    dims: u32,
    symbols: u32,
    /// Set where values stand for the inputs: those for dimensions, and those for symbols.
    operands: Option<(Vec<Operand>, Vec<Operand>)>,
}

impl<'a> Inputs<'a> {
    fn add(&mut self, name: &'a str, is_symbol: bool) -> AffineExpr {
        let count = if is_symbol { &mut self.symbols } else { &mut self.dims };
        let input = if is_symbol { AffineExpr::Symbol(*count) } else { AffineExpr::Dim(*count) };
        *count += 1;
        self.names.insert(name, input.clone());
        input
    }
}

impl<'a> Parser<'a> {
    /// `(d0)[s0] -> (d0 + s0)`, without `affine_map<…>` around it.
    pub fn affine_map(&mut self) -> Result<AffineMap> {
        let mut inputs = self.affine_inputs()?;
        self.expect("->")?;
        let results = self.list("(", ")", |parser| parser.affine_sum(&mut inputs))?;
        Ok(AffineMap { dims: inputs.dims, symbols: inputs.symbols, results })
    }

    /// `(d0)[s0] : (d0 >= s0)`, without `affine_set<…>` around it.
    pub fn integer_set(&mut self) -> Result<IntegerSet> {
        let mut inputs = self.affine_inputs()?;
        self.expect(":")?;
        let mut constraints = self.list("(", ")", |parser| {
            let left = parser.affine_sum(&mut inputs)?;
            let relation = ["=", ">", "<"].into_iter().find(|sign| parser.eat(sign));
            if relation.is_none() || !parser.eat("=") {
                return Err(parser
                    .expected("`==`, `>=` or `<=`")
                    .expecting_tokens(["==", ">=", "<="]));
            }
            let right = parser.affine_sum(&mut inputs)?;
            let (more, less) = if relation == Some("<") { (right, left) } else { (left, right) };
            Ok((AffineExpr::binary(AffineOp::Add, more, negated(less)), relation == Some("=")))
        })?;
        if constraints.is_empty() {
            constraints.push((AffineExpr::Constant(0), true));
        }
        Ok(IntegerSet { dims: inputs.dims, symbols: inputs.symbols, constraints })
    }

    /// `[%i + 1, symbol(%n)]`, between the brackets given: a map, and its operands.
    pub fn affine_map_of_operands(
        &mut self,
        open: &str,
        close: &str,
    ) -> Result<(AffineMap, Vec<Operand>)> {
        self.over_operands(|parser, inputs| {
            parser.list(open, close, |parser| parser.affine_sum(inputs))
        })
    }

    /// `%i + symbol(%n)`: a map with one result, and its operands.
    pub fn affine_expr_of_operands(&mut self) -> Result<(AffineMap, Vec<Operand>)> {
        self.over_operands(|parser, inputs| Ok(vec![parser.affine_sum(inputs)?]))
    }

    fn over_operands(
        &mut self,
        read: impl FnOnce(&mut Self, &mut Inputs<'a>) -> Result<Vec<AffineExpr>>,
    ) -> Result<(AffineMap, Vec<Operand>)> {
        let mut inputs = Inputs { operands: Some(Default::default()), ..Inputs::default() };
        let results = read(self, &mut inputs)?;
        let (dims, symbols) = inputs.operands.unwrap_or_default();
        let map = AffineMap { dims: inputs.dims, symbols: inputs.symbols, results };
        Ok((map, [dims, symbols].concat()))
    }

    fn affine_inputs(&mut self) -> Result<Inputs<'a>> {
        let mut inputs = Inputs::default();
        let mut declare = |parser: &mut Self, is_symbol| {
            if inputs.names.contains_key(parser.peek()) {
                return Err(parser.error(format!("redefinition of identifier '{}'", parser.peek())));
            }
            let name =
                parser.optional_keyword().ok_or_else(|| parser.expected("a name such as `d0`"))?;
            Ok(inputs.add(name, is_symbol))
        };
        self.list("(", ")", |parser| declare(parser, false))?;
        if self.at("[") {
            self.list("[", "]", |parser| declare(parser, true))?;
        }
        Ok(inputs)
    }

    fn affine_sum(&mut self, inputs: &mut Inputs<'a>) -> Result<AffineExpr> {
        let depth = self.depth;
        let sum = self.nested(|parser| {
            let mut sum = parser.affine_product(inputs)?;
            while parser.at("+") || parser.at("-") {
                parser.lengthen()?;
                let subtract = parser.bump() == "-";
                let term = parser.affine_product(inputs)?;
                sum = AffineExpr::binary(
                    AffineOp::Add,
                    sum,
                    if subtract { negated(term) } else { term },
                );
            }
            Ok(sum)
        });
        self.depth = depth;
        sum
    }

    fn affine_product(&mut self, inputs: &mut Inputs<'a>) -> Result<AffineExpr> {
        let mut product = self.affine_factor(inputs)?;
        loop {
            let op = match self.peek() {
                "*" => AffineOp::Mul,
                "mod" => AffineOp::Mod,
                "floordiv" => AffineOp::FloorDiv,
                "ceildiv" => AffineOp::CeilDiv,
                _ => return Ok(product),
            };
            self.lengthen()?;
            let range = self.range();
            let word = self.bump();
            let factor = self.affine_factor(inputs)?;
            if !(factor.is_symbolic() || op == AffineOp::Mul && product.is_symbolic()) {
                let side = if op == AffineOp::Mul { "one side" } else { "the right side" };
                let message =
                    format!("non-affine expression: {side} of `{word}` must be free of dimensions");
                return Err(self.error_at(range, message));
            }
            product = AffineExpr::binary(op, product, factor);
        }
    }

    /// Each operator makes the tree a level deeper, so it counts as nesting.
    fn lengthen(&mut self) -> Result<()> {
        self.depth += 1;
        self.reach(0)
    }

    fn affine_factor(&mut self, inputs: &mut Inputs<'a>) -> Result<AffineExpr> {
        if self.eat("-") {
            return self.nested(|parser| parser.affine_factor(inputs)).map(negated);
        }
        if self.at("(") {
            return self.enclosed("(", ")", |parser| parser.affine_sum(inputs));
        }
        if self.token.kind == Kind::Integer {
            let range = self.range();
            let value = Some(self.integer()?).filter(|&value| value >= 0);
            return value
                .map(AffineExpr::Constant)
                .ok_or_else(|| self.error_at(range, "this integer is too large"));
        }
        if inputs.operands.is_some() {
            return match self.eat("symbol") {
                true => self.enclosed("(", ")", |parser| parser.affine_operand(inputs, true)),
                false => self.affine_operand(inputs, false),
            };
        }
        match inputs.names.get(self.peek()) {
            Some(input) => {
                self.bump();
                Ok(input.clone())
            }
            None if self.token.kind == Kind::Word => {
                Err(self.error(format!("use of undeclared identifier `{}`", self.peek())))
            }
            None => Err(self.expected("an affine expression")),
        }
    }

    fn affine_operand(&mut self, inputs: &mut Inputs<'a>, is_symbol: bool) -> Result<AffineExpr> {
        let operand = self.operand()?;
        let name = &self.text[self.since(operand.range().start)];
        if let Some(input) = inputs.names.get(name) {
            return Ok(input.clone());
        }
        if let Some((dims, symbols)) = &mut inputs.operands {
            if is_symbol { symbols } else { dims }.push(operand);
        }
        Ok(inputs.add(name, is_symbol))
    }
}

fn negated(expr: AffineExpr) -> AffineExpr {
    AffineExpr::binary(AffineOp::Mul, expr, AffineExpr::Constant(-1))
}
