//! The ops of `linalg` whose name implies their region. They print in generic form.

use std::sync::LazyLock;

use opbook_ir::{AffineMap, Attribute, OpRef, OpState, Parser, Result, Type, TypeKind};

use super::body::Body;
use super::catalog::{MNEMONICS, Named, PRODUCT};
use super::syntax::parse_operands;
use crate::Registry;
use crate::checks::ensure;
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
    static NAMES: LazyLock<Vec<String>> =
        LazyLock::new(|| MNEMONICS.split(' ').map(|it| format!("linalg.{it}")).collect());
    for name in NAMES.iter() {
        r.parser(name, super::NAMED, parse_named);
        r.verifier(name, super::NAMED, verify_named);
    }
    r.parser("linalg.elementwise", "inputs* outputs* kind indexing_maps", parse_elementwise);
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
    parse_implied(p, state, 2, PRODUCT)
}

fn verify_product(op: OpRef<'_>) -> Result<()> {
    let loops = if &*op.name == "linalg.matmul" { 3 } else { 4 };
    super::verify_nest(op, &super::maps(op)?, loops)?;
    Err(op.unchecked("C++ checks that the indexing maps describe this product"))
}

fn named(name: &str) -> Named {
    Named::new(&name["linalg.".len()..]).expect("only the catalog's ops are registered")
}

fn parse_named(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let named = named(&state.name);
    parse_implied(p, state, named.inputs, &named.formula)
}

fn verify_named(op: OpRef<'_>) -> Result<()> {
    let named = named(&op.name);
    if op.ir.children(op.id).any(|child| op.ir[child].range != op.range) {
        return Err(op.unchecked("C++ checks a region that is written out"));
    }
    let &[output] = op.values("outputs") else { return Err(op.error("needs one output")) };
    let factors = |name| -> Vec<i64> {
        let dense = op.attr(name).and_then(Attribute::as_dense);
        dense.and_then(|it| it.ints()).into_iter().flatten().collect()
    };
    let (strides, dilations) = (factors("strides"), factors("dilations"));
    if strides.iter().chain(&dilations).any(|&factor| factor < 1) {
        return Err(op.unchecked("C++ decides whether a window can move by less than 1"));
    }
    let rank = op.ir.ty(output).shape().map_or(0, <[i64]>::len);
    let maps = named.maps(rank, &strides, &dilations);
    super::verify_nest(op, &maps.iter().collect::<Vec<_>>(), maps[0].dims as usize)?;
    if &*op.name == "linalg.fill" {
        let (value, element) = (op.operand_type(0), op.ir.ty(output).element_or_self());
        ensure!(op, about Type, value == element, "cannot fill elements of {element} with {value}");
    }
    Ok(())
}

/// `kind=#linalg.elementwise_kind<add> indexing_maps = […] ins(…) outs(…) -> types`.
fn parse_elementwise(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let start = p.range().start;
    let release = p.context().dialect("linalg").and_then(|found| found.release);
    // LLVM's main branch writes `<add>`. Within 23 and 24, either spelling may be the right one.
    let is_later = release.is_none_or(|release| release >= crate::LATER_RELEASES[0]);
    let kind = if p.at("<") && is_later {
        p.enclosed("<", ">", |p| p.enum_keyword("kind"))?
    } else {
        p.expect("kind")?;
        p.expect("=")?;
        p.attribute()?
    };
    let Some(function) = kind.as_enum_case() else {
        return Err(p.error_at(p.since(start), "expected `#linalg.elementwise_kind<…>`"));
    };
    let named = Named::elementwise(function)
        .ok_or_else(|| p.unreadable(format!("C++ builds the region for `{function}`")))?;
    state.attributes.set("kind", kind);
    if release.is_some_and(|release| release >= crate::LATER_RELEASES[0]) {
        p.unchecked(p.since(start), "LLVM's main branch has changed how the kind is written");
    }
    let mut maps = None;
    if p.eat("indexing_maps") {
        p.expect("=")?;
        maps = Some(p.attribute()?);
    }
    parse_implied(p, state, named.inputs, &named.formula)?;
    let rank = p.ir().ty(state.operands[named.inputs]).shape().map_or(0, <[i64]>::len);
    let identity = Attribute::from(AffineMap::identity(rank as u32));
    let maps = maps.unwrap_or_else(|| Attribute::array(vec![identity; named.inputs + 1]));
    state.attributes.set("indexing_maps", maps);
    Ok(())
}

/// `ins(…) outs(…) -> types`, for an op with one output whose region computes `formula`.
fn parse_implied(
    p: &mut Parser<'_>,
    state: &mut OpState,
    inputs: usize,
    formula: &str,
) -> Result<()> {
    let start = p.range().start;
    let counts = parse_operands(p, state)?;
    if state.operands.len() != inputs + 1 {
        let message = format!("`{}` takes {} operands", state.name, inputs + 1);
        return Err(p.error_at(start..p.range().start, message));
    }
    set_segments(state, &counts);
    p.optional_attr_dict(&mut state.attributes)?;
    state.result_types = p.optional_arrow_types()?;
    add_body(p, state, formula)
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
    add_body(p, state, "0")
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
    let mut body = Body::new(p, state);
    let mut arguments = body.arguments.clone();
    let element = arguments.last().map(|&last| body.ty(last));
    // A reduction hands its op the accumulator first; a map keeps the output's element from it.
    let last = arguments.pop().filter(|_| reduces);
    let op = payload.operands(last.into_iter().chain(arguments)).results(element);
    let result = body.add(op);
    body.add(OpState::new("linalg.yield").operands(result));
    Ok(())
}

fn add_body(p: &mut Parser<'_>, state: &mut OpState, formula: &str) -> Result<()> {
    let built = Body::new(p, state).compute(formula);
    built.ok_or_else(|| p.unreadable("C++ builds the op's region for these operands"))
}
