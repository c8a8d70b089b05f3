//! The ops of `linalg` whose name implies their region. They print in generic form.

use std::cmp::Ordering;

use opbook_ir::{
    Attribute, Builder, InsertPoint, OpRef, OpState, Parser, Result, Type, TypeKind, Value,
};

use super::syntax::parse_operands;
use crate::Registry;
use crate::syntax::set_segments;

/// The products, each with the indexing maps that it has unless it states others.
const PRODUCTS: [(&str, &str, [&str; 3]); 3] = [
    ("linalg.matmul", "m, n, k", ["m, k", "k, n", "m, n"]),
    ("linalg.batch_matmul", "b, m, n, k", ["b, m, k", "b, k, n", "b, m, n"]),
    ("linalg.batch_reduce_matmul", "b, m, n, k", ["b, m, k", "b, k, n", "m, n"]),
];

pub(super) fn register(r: &mut Registry) {
    for (name, ..) in PRODUCTS {
        r.parser(name, "inputs* outputs* indexing_maps", parse_product);
        r.verifier(name, "inputs* outputs* indexing_maps", verify_product);
    }
    r.parser("linalg.contract", "inputs* outputs* indexing_maps", parse_product);
    r.parser("linalg.map", "inputs* init mapper", parse_with_region);
    r.parser("linalg.reduce", "inputs* inits* dimensions combiner", parse_with_region);
    for name in ["linalg.fill", "linalg.copy", "linalg.add", "linalg.sub", "linalg.mul"] {
        r.parser(name, "inputs* outputs*", parse_named);
    }
    r.parser("linalg.transpose", "input init permutation", |p, state| {
        parse_rearrangement(p, state, "permutation")
    });
    r.parser("linalg.broadcast", "input init dimensions", |p, state| {
        parse_rearrangement(p, state, "dimensions")
    });
}

fn parse_product(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let maps = match PRODUCTS.iter().find(|product| *product.0 == *state.name) {
        Some((_, loops, indices)) if !p.at("indexing_maps") => {
            let maps = indices.map(|indices| format!("affine_map<({loops}) -> ({indices})>"));
            opbook_ir::parse_attribute(p.context(), &format!("[{}]", maps.join(", ")), None)?
        }
        _ => p.expect("indexing_maps").and_then(|()| p.expect("=")).and_then(|()| p.attribute())?,
    };
    state.attributes.set("indexing_maps", maps);
    parse_named(p, state)
}

fn verify_product(op: OpRef<'_>) -> Result<()> {
    let loops = if &*op.name == "linalg.matmul" { 3 } else { 4 };
    super::verify_nest(op, &super::maps(op)?, loops)?;
    Err(op.unchecked("C++ checks that the indexing maps describe this product"))
}

fn parse_named(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let start = p.range().start;
    let counts = parse_operands(p, state)?;
    let wanted = if matches!(&*state.name, "linalg.fill" | "linalg.copy") { 2 } else { 3 };
    if state.operands.len() != wanted {
        return Err(p.error_at(
            start..p.range().start,
            format!("`{}` takes {wanted} operands", state.name),
        ));
    }
    set_segments(state, &counts);
    p.optional_attr_dict(&mut state.attributes)?;
    state.result_types = p.optional_arrow_types()?;
    add_body(p, state)
}

/// `ins(…) outs(…) name = [1, 0]`, where each output that is a tensor implies a result.
fn parse_destinations(p: &mut Parser<'_>, state: &mut OpState, name: Option<&str>) -> Result<()> {
    let [inputs, _] = parse_operands(p, state)?;
    let outputs = p.ir().types(&state.operands[inputs..]).into_iter();
    state.result_types.extend(outputs.filter(|ty| !matches!(ty.kind(), TypeKind::MemRef { .. })));
    if let Some(name) = name {
        p.expect(name)?;
        p.expect("=")?;
        state.attributes.set(name, p.bracketed_dense_array(&Type::int(64))?);
    }
    p.optional_attr_dict(&mut state.attributes)
}

fn parse_rearrangement(p: &mut Parser<'_>, state: &mut OpState, name: &str) -> Result<()> {
    parse_destinations(p, state, Some(name))?;
    add_body(p, state)
}

/// The region is either named by its one op, `{ arith.addf }`, or written after its arguments.
fn parse_with_region(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let reduces = &*state.name == "linalg.reduce";
    let mut payload = None;
    if p.eat("{") {
        let op = payload.insert(OpState::new(p.keyword()?));
        p.optional_attr_dict(&mut op.attributes)?;
        p.expect("}")?;
    }
    parse_destinations(p, state, reduces.then_some("dimensions"))?;
    let Some(payload) = payload else {
        let arguments = p.list("(", ")", |p| p.argument(true, true))?;
        state.regions.push(p.region(&arguments)?);
        return Ok(());
    };
    if p.context().definition(&payload.name).is_none() {
        return Err(p.unreadable(format!("the op `{}` is not known", payload.name)));
    }
    let (mut body, mut arguments, elements) = Body::new(p, state);
    // A reduction hands its op the accumulator first; a map keeps the output's element from it.
    let last = arguments.pop().filter(|_| reduces);
    let op = payload.operands(last.into_iter().chain(arguments)).results(elements.last().cloned());
    let result = body.add(op);
    body.add(OpState::new("linalg.yield").operands(result));
    Ok(())
}

/// Builds the scalar computation that the op's name stands for.
fn add_body(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (mut body, arguments, elements) = Body::new(p, state);
    let result = match (&state.name["linalg.".len()..], &arguments[..]) {
        ("transpose" | "broadcast", &[input, _]) => Some(input),
        ("fill" | "copy", &[input, _]) => body.cast(input, &elements[1]),
        (name @ ("add" | "sub" | "mul"), &[a, b, _]) => body.combine(name, a, b),
        (_, &[a, b, sum]) => (body.cast(a, &elements[2]).zip(body.cast(b, &elements[2])))
            .and_then(|(a, b)| body.combine("mul", a, b))
            .and_then(|product| body.combine("add", sum, product)),
        _ => None,
    };
    let result =
        result.ok_or_else(|| body.p.unreadable("C++ builds the op's region for these operands"))?;
    body.add(OpState::new("linalg.yield").operands([result]));
    Ok(())
}

struct Body<'p, 'a> {
    p: &'p mut Parser<'a>,
    block: opbook_ir::BlockId,
    range: std::ops::Range<usize>,
    is_unsigned: bool,
}

impl<'p, 'a> Body<'p, 'a> {
    /// Gives the op a region that takes an element of each operand. Returns those, and their types.
    fn new(p: &'p mut Parser<'a>, state: &mut OpState) -> (Self, Vec<Value>, Vec<Type>) {
        let ir = p.ir();
        let elements: Vec<Type> =
            state.operands.iter().map(|&it| ir.ty(it).element_or_self().clone()).collect();
        let region = ir.new_region();
        let block = ir.new_block(region, &elements);
        let arguments = ir.arguments(block).to_vec();
        state.regions.push(region);
        let is_unsigned =
            state.attributes.get("cast").and_then(Attribute::as_enum_case) == Some("cast_unsigned");
        (Body { p, block, range: state.range.clone(), is_unsigned }, arguments, elements)
    }

    fn add(&mut self, mut state: OpState) -> Option<Value> {
        self.p.complete(&mut state);
        let (ir, at, range) = (self.p.ir(), InsertPoint::End(self.block), self.range.clone());
        let op = Builder { ir, at, range }.op(state);
        self.p.ir()[op].results.first().copied()
    }

    fn cast(&mut self, value: Value, to: &Type) -> Option<Value> {
        let from = self.p.ir().ty(value).clone();
        if from == *to {
            return Some(value);
        }
        let (from_bits, to_bits) = (arith_width(&from)?, arith_width(to)?);
        let sign = if self.is_unsigned { "ui" } else { "si" };
        let mnemonic = match (from.as_float(), to.as_float(), to_bits.cmp(&from_bits)) {
            (None, None, Ordering::Greater) => format!("ext{sign}"),
            (None, None, _) => "trunci".into(),
            (None, Some(_), _) => format!("{sign}tofp"),
            (Some(_), None, _) => format!("fpto{sign}"),
            (.., Ordering::Greater) => "extf".into(),
            (.., Ordering::Less) => "truncf".into(),
            (.., Ordering::Equal) => return None,
        };
        self.add(OpState::new(&format!("arith.{mnemonic}")).operands([value]).results([to.clone()]))
    }

    fn combine(&mut self, operator: &str, a: Value, b: Value) -> Option<Value> {
        let ty = self.p.ir().ty(a).clone();
        arith_width(&ty).filter(|&bits| bits > 1 && *self.p.ir().ty(b) == ty)?;
        let kind = if ty.as_float().is_some() { 'f' } else { 'i' };
        self.add(OpState::new(&format!("arith.{operator}{kind}")).operands([a, b]).results([ty]))
    }
}

/// The width of a float or a signless integer.
fn arith_width(ty: &Type) -> Option<u32> {
    ty.bit_width().filter(|&bits| ty.is_int(bits) || ty.as_float().is_some())
}
