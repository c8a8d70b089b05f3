//! The syntax of `gpu`'s ops.

use opbook_ir::{
    Arg, Argument, Attribute, NativeDirective, NativeValue, OpState, Parser, Printer, Result, Type,
};

use crate::syntax::{parse_flag, print_between, push, set_segments};
use crate::{Registry, function};

pub(crate) fn register(r: &mut Registry) {
    let token = NativeValue::new("!gpu.async.token", "").classes(&["gpu::AsyncTokenType"]);
    r.natives.value(token.parse(|_, _| Ok(())));
    for directive in [
        NativeDirective::new("AsyncDependencies", "TO", parse_dependencies)
            .print(print_dependencies),
        NativeDirective::new("LaunchDimType", "TOTTT", parse_size_type),
        NativeDirective::new("LaunchFuncOperands", "OT", parse_kernel_operands),
        NativeDirective::new("AllReduceOperation", "A", |p, arguments| {
            if !p.at_operand() {
                arguments[0].set(p.enum_keyword("op")?);
            }
            Ok(())
        }),
    ] {
        r.natives.directive(directive.dialects(&["gpu"]));
    }
    r.parser("gpu.func", "function_type body", parse_func);
    let launch = "asyncDependencies* gridSizeX gridSizeY gridSizeZ blockSizeX blockSizeY blockSizeZ \
                  clusterSizeX? dynamicSharedMemorySize? module function";
    r.parser("gpu.launch", launch, parse_launch);
}

fn token_type() -> Type {
    Type::dialect("gpu.async.token", "")
}

/// `async [%token, …]`; both parts may be left out.
fn parse_dependencies(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    if p.at("async") && p.named_results() == 0 {
        return Err(p.error("an op that is `async` needs a name for its token"));
    }
    arguments[0].types.extend(p.eat("async").then(token_type));
    if p.at("[") {
        arguments[1].operands = p.list("[", "]", Parser::operand)?;
    }
    Ok(())
}

fn print_dependencies(p: &mut Printer<'_>, arguments: &[Arg]) {
    let is_async = !arguments[0].types.is_empty();
    p.text(if is_async { "async" } else { "" });
    if !arguments[1].values.is_empty() {
        print_between(p, if is_async { " [" } else { "[" }, &arguments[1].values, "]");
    }
}

fn parse_size_type(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    arguments[0].types = vec![if p.eat(":") { p.ty()? } else { Type::index() }];
    if !arguments[1].operands.is_empty() {
        (2..5).for_each(|at| arguments[at].types = arguments[0].types.clone());
    }
    Ok(())
}

fn parse_kernel_operands(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    if p.eat("args") {
        let pairs = p.list("(", ")", |p| Ok((p.operand()?, p.colon_type()?)))?;
        (arguments[0].operands, arguments[1].types) = pairs.into_iter().unzip();
    }
    Ok(())
}

/// `workgroup(%a : type) private(%b : type)`: further arguments of the body.
fn parse_attributions(
    p: &mut Parser<'_>,
    state: &mut OpState,
    body: &mut Vec<Argument>,
) -> Result<()> {
    for word in ["workgroup", "private"] {
        let own =
            if p.eat(word) { p.list("(", ")", |p| p.argument(true, true))? } else { Vec::new() };
        let dictionaries = own.iter().map(|argument| argument.attributes.clone()).collect();
        function::set_dictionaries(state, &format!("{word}_attrib_attrs"), dictionaries);
        if word == "workgroup" {
            state
                .attributes
                .set("workgroup_attributions", Attribute::int(own.len(), Type::int(64)));
        }
        body.extend(own);
    }
    Ok(())
}

fn parse_func(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    function::parse_name(p, state)?;
    let start = p.range().start;
    let function::Signature { mut named, inputs, results, .. } =
        function::parse_signature(p, state, false)?;
    if named.len() != inputs.len() {
        return Err(p.error_at(p.since(start), "the arguments of a `gpu.func` need names"));
    }
    state.attributes.set("function_type", Type::function(inputs, results).into());
    parse_attributions(p, state, &mut named)?;
    parse_flag(p, state, "kernel", "gpu.kernel");
    p.optional_attr_dict_with_keyword(&mut state.attributes)?;
    state.regions.push(p.region(&named)?);
    Ok(())
}

/// `blocks(%x, %y, %z) in (%sx = %a, %sy = %b, %sz = %c)`.
#[derive(Default)]
struct Level {
    ids: Vec<Argument>,
    sizes: Vec<Argument>,
    operands: Vec<opbook_ir::Operand>,
}

impl Level {
    fn parse(p: &mut Parser<'_>, word: &str) -> Result<Level> {
        let index = |p: &mut Parser<'_>| Ok(p.argument(false, false)?.name.typed(Type::index()));
        let (start, (), ids, ()) =
            (p.range().start, p.expect(word)?, p.list("(", ")", index)?, p.expect("in")?);
        let pairs =
            p.list("(", ")", |p| Ok((index(p)?, p.expect("=").and_then(|()| p.operand())?)))?;
        if (ids.len(), pairs.len()) != (3, 3) {
            return Err(p.error_at(p.since(start), "expected three dimensions"));
        }
        let (sizes, operands) = pairs.into_iter().unzip();
        Ok(Level { ids, sizes, operands })
    }
}

fn parse_launch(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let mut dependencies = [Arg::default(), Arg::default()];
    parse_dependencies(p, &mut dependencies)?;
    state.result_types.extend((p.named_results() > 0).then(token_type));
    let mut sizes =
        vec![push(p, state, &dependencies[1].operands, &token_type())?, 1, 1, 1, 1, 1, 1];
    let clusters = if p.at("clusters") { Level::parse(p, "clusters")? } else { Level::default() };
    let (blocks, threads) = (Level::parse(p, "blocks")?, Level::parse(p, "threads")?);
    for level in [&blocks, &threads, &clusters] {
        push(p, state, &level.operands, &Type::index())?;
    }
    sizes.extend([clusters.operands.len() / 3; 3]);
    let memory = if p.eat("dynamic_shared_memory_size") { Some(p.operand()?) } else { None };
    sizes.push(push(p, state, memory.as_slice(), &Type::int(32))?);
    set_segments(state, &sizes);
    for name in ["module", "function"] {
        if p.eat(name) {
            state.attributes.set(name, p.enclosed("(", ")", Parser::attribute)?);
        }
    }
    let mut body =
        [blocks.ids, threads.ids, blocks.sizes, threads.sizes, clusters.ids, clusters.sizes]
            .concat();
    parse_attributions(p, state, &mut body)?;
    state.regions.push(p.region(&body)?);
    p.optional_attr_dict(&mut state.attributes)
}
