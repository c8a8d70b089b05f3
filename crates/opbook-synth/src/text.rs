//! The final text of an instance.

use opbook_ir::{Context, Ir, Module, OpId, Value};

use super::documented::spans;

/// The module in custom syntax, with the names that `generic`, its source, gives the values.
pub(crate) fn custom(context: &Context, module: &Module, generic: &str) -> String {
    let mut values = Vec::new();
    definitions(&module.ir, module.root, &mut values);
    let names: Vec<(Value, &str)> =
        values.into_iter().zip(generic.lines().flat_map(defined)).collect();
    unwrapped(&opbook_ir::print_with_names(context, module, &names))
}

/// A printed module without the `module { }` that every parser supplies.
pub(crate) fn unwrapped(printed: &str) -> String {
    let (mut text, mut is_inside) = (String::new(), false);
    for line in printed.trim_end().lines() {
        match line {
            "module {" if !is_inside => is_inside = true,
            "}" if is_inside => is_inside = false,
            _ => text.extend([line.strip_prefix("  ").filter(|_| is_inside).unwrap_or(line), "\n"]),
        }
    }
    text
}

pub(crate) fn has_generic_op(text: &str) -> bool {
    text.contains("\"(")
}

/// `printed` with the names that the function's arguments have in `original`, in place of `%arg0`….
pub(crate) fn with_arguments_of(original: &str, printed: &str) -> String {
    let heads: Vec<&str> = original.lines().filter(|line| line.starts_with("func.func")).collect();
    let [head] = heads[..] else { return printed.to_owned() };
    let names: Vec<&str> =
        head.split('%').skip(1).filter_map(|rest| rest.split(':').next()).collect();
    let mut pieces = printed.split("%arg");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        match piece[..piece.len() - rest.len()].parse().ok().and_then(|at: usize| names.get(at)) {
            Some(name) => text.extend(["%", name, rest]),
            None => text.extend(["%arg", piece]),
        }
    }
    text
}

/// Spells the sizes of operand groups, and `#dialect<name …>`, as that LLVM release does.
pub(crate) fn for_release(mut text: String, release: u32) -> String {
    for kind in ["operand", "result"].iter().filter(|_| release < 17) {
        let new = format!("{kind}SegmentSizes = array<i32: ");
        while let Some(start) = text.find(&new) {
            let Some((sizes, _)) = text[start + new.len()..].split_once('>') else { break };
            let old = match release {
                16 => format!("{kind}_segment_sizes = array<i32: {sizes}>"),
                _ => format!(
                    "{kind}_segment_sizes = dense<[{sizes}]> : vector<{}xi32>",
                    sizes.split(',').count()
                ),
            };
            text.replace_range(start..=start + new.len() + sizes.len(), &old);
        }
    }
    for span in spans(&text).into_iter().rev().filter(|_| release < 15) {
        let Some((name, body)) = text[span.start..span.end - 1].split_once('<') else { continue };
        if name.starts_with(['#', '!']) && !name.contains('.') && !body.starts_with('"') {
            text.replace_range(span, &format!("{name}<{body:?}>"));
        }
    }
    text
}

/// The names that one line of the builder's text defines, without their `%`.
fn defined(line: &str) -> impl Iterator<Item = &str> {
    let line = line.trim_start();
    let count = if line.starts_with('^') { usize::MAX } else { usize::from(line.starts_with('%')) };
    line.split('%').skip(1).take(count).filter_map(|rest| rest.split([':', ' ']).next())
}

/// Each block argument and each op's first result, in the order of the text.
fn definitions(ir: &Ir, op: OpId, values: &mut Vec<Value>) {
    values.extend(ir[op].results.first());
    for &block in ir[op].regions.iter().flat_map(|&region| ir.blocks(region)) {
        values.extend(ir.arguments(block));
        ir.ops(block).for_each(|op| definitions(ir, op, values));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_releases_get_their_own_spellings() {
        let text = "{a = #omp<kind x>, b = #omp.c<1>, operandSegmentSizes = array<i32: 1, 0>}";
        assert_eq!(for_release(text.into(), 17), text);
        assert_eq!(
            for_release(text.into(), 14),
            r#"{a = #omp<"kind x">, b = #omp.c<1>, operand_segment_sizes = dense<[1, 0]> : vector<2xi32>}"#
        );
    }
}
