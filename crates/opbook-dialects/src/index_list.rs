//! Lists that mix numbers and values, such as `[0, %i, 4]`.

use opbook_ir::{
    Arg, Attribute, DYNAMIC, NativeDirective, OpRef, Operand, Parser, Printer, Result, Value,
};

use crate::checks::{ensure, integers};
use crate::{RECENT, Registry};

pub(crate) fn register(r: &mut Registry) {
    macro_rules! shapes {
        ($($shape:literal)*) => {[$(
            NativeDirective::new("DynamicIndexList", $shape, |p, a| parse_directive(p, $shape, a))
                .print(|p, arguments| print_directive(p, $shape, arguments))
        ),*]};
    }
    for directive in shapes!("OA" "OAA" "OAT" "OAC" "OACC" "OATC" "OAACC" "OAATC") {
        r.natives.directive(directive.releases(RECENT));
    }
    let optional = NativeDirective::new("OptionalDynamicIndexList", "OA", |p, arguments| {
        if p.at("[") { parse_directive(p, "OA", arguments) } else { Ok(()) }
    });
    r.natives.directive(optional.dialects(&["xegpu"]));
    let packed = NativeDirective::new("PackedOrDynamicIndexList", "OOA", |p, arguments| {
        if !p.eat("*") {
            return parse_directive(p, "OA", &mut arguments[1..]);
        }
        arguments[0].operands.push(p.enclosed("(", ")", Parser::operand)?);
        arguments[2].set(Attribute::dense_array(64, []));
        Ok(())
    });
    r.natives.directive(packed.dialects(&["transform"]));
    let shape =
        NativeDirective::new("DimensionList", "A", parse_dimensions).print(print_dimensions);
    r.natives.directive(shape.releases(RECENT));
}

/// Reads a list; each value leaves [`DYNAMIC`] among the numbers.
pub(crate) fn parse(
    p: &mut Parser<'_>,
    open: &str,
    close: &str,
) -> Result<(Vec<Operand>, Vec<i64>)> {
    let mut operands = Vec::new();
    let numbers = p.list(open, close, |p| parse_item(p, &mut operands))?;
    Ok((operands, numbers))
}

fn parse_item(p: &mut Parser<'_>, operands: &mut Vec<Operand>) -> Result<i64> {
    if p.at_operand() {
        operands.push(p.operand()?);
        Ok(DYNAMIC)
    } else {
        p.integer().map_err(|_| p.expected("a value or an integer"))
    }
}

pub(crate) fn print(p: &mut Printer<'_>, values: &[Value], numbers: &[i64]) {
    let mut values = values.iter();
    p.commas(numbers, |p, &number| match values.as_slice() {
        [value, ..] if number == DYNAMIC => {
            p.value(*value);
            values.next();
        }
        _ => p.text(number),
    });
}

/// The numbers in the attribute `fixed`, once it is known that `dynamic` fills its gaps.
pub(crate) fn verified(op: OpRef<'_>, dynamic: &str, fixed: &str) -> Result<Vec<i64>> {
    let numbers = integers(op, fixed)?;
    let (gaps, given) =
        (numbers.iter().filter(|&&n| n == DYNAMIC).count(), op.values(dynamic).len());
    ensure!(op, gaps == given, "has {given} values in '{dynamic}', but '{fixed}' needs {gaps}");
    Ok(numbers)
}

/// The list's entries at run time.
pub(crate) fn evaluate(
    frame: &opbook_exec::Frame<'_>,
    numbers: &[i64],
    values: &[Value],
) -> opbook_exec::Result<Vec<i64>> {
    let mut values = values.iter();
    let entry = |&number: &i64| match number {
        DYNAMIC => Ok(frame.scalar(*values.next().ok_or("lacks a dynamic value")?)? as i64),
        fixed => Ok(fixed),
    };
    numbers.iter().map(entry).collect()
}

/// After the values and the numbers come, optionally: flags for scalable entries, the values'
/// types, and the brackets.
struct Extras {
    brackets: (&'static str, &'static str),
    scalable: Option<usize>,
    types: Option<usize>,
}

impl Extras {
    fn of(shape: &str, arguments: &[Arg]) -> Extras {
        let brackets = match arguments.last().and_then(|last| last.cpp.rsplit("::").next()) {
            Some("Paren") => ("(", ")"),
            Some("Braces") => ("{", "}"),
            Some("LessGreater") => ("<", ">"),
            _ => ("[", "]"),
        };
        Extras { brackets, scalable: shape.rfind('A').filter(|&at| at > 1), types: shape.find('T') }
    }
}

fn parse_directive(p: &mut Parser<'_>, shape: &str, arguments: &mut [Arg]) -> Result<()> {
    let extras = Extras::of(shape, arguments);
    let (mut operands, mut flags, mut types) = (Vec::new(), Vec::new(), Vec::new());
    let numbers = p.list(extras.brackets.0, extras.brackets.1, |p| {
        let is_scalable = p.eat("[");
        let number = parse_item(p, &mut operands)?;
        if number == DYNAMIC && extras.types.is_some() {
            types.push(p.colon_type()?);
        }
        flags.push(i64::from(is_scalable));
        if is_scalable { p.expect("]").map(|()| number) } else { Ok(number) }
    })?;
    arguments[0].operands = operands;
    arguments[1].set(Attribute::dense_array(64, numbers));
    extras.scalable.inspect(|&at| arguments[at].set(Attribute::dense_array(1, flags)));
    extras.types.inspect(|&at| arguments[at].types = types);
    Ok(())
}

fn print_directive(p: &mut Printer<'_>, shape: &str, arguments: &[Arg]) {
    let extras = Extras::of(shape, arguments);
    let ints = |at: usize| arguments[at].attr.as_ref().and_then(Attribute::as_ints);
    let flags = extras.scalable.and_then(ints).unwrap_or_default();
    let mut values = arguments[0].values.iter();
    p.text(extras.brackets.0);
    p.commas(ints(1).unwrap_or_default().into_iter().enumerate(), |p, (at, number)| {
        let is_scalable = flags.get(at).is_some_and(|&flag| flag != 0);
        p.text(if is_scalable { "[" } else { "" });
        match if number == DYNAMIC { values.next() } else { None } {
            Some(&value) if extras.types.is_some() => crate::syntax::print_typed(p, &[value]),
            Some(&value) => p.value(value),
            None => p.text(number),
        }
        p.text(if is_scalable { "]" } else { "" });
    });
    p.text(extras.brackets.1);
}

/// `2x?x4`, or `[]` for none.
fn parse_dimensions(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let is_bracketed = p.eat("[");
    let extents = p.dimensions(false)?;
    if extents.is_empty() != is_bracketed {
        return Err(p.expected("extents such as `2x?x4`, or `[]` for none"));
    }
    arguments[0].set(Attribute::dense_array(64, extents));
    if is_bracketed { p.expect("]") } else { Ok(()) }
}

fn print_dimensions(p: &mut Printer<'_>, arguments: &[Arg]) {
    let extents = arguments[0].attr.as_ref().and_then(Attribute::as_ints).unwrap_or_default();
    let spell = |&extent: &i64| if extent == DYNAMIC { "?".into() } else { extent.to_string() };
    let text = extents.iter().map(spell).collect::<Vec<String>>().join("x");
    p.text(if extents.is_empty() { "[]" } else { &text });
}
