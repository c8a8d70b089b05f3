//! The nesting of a pipeline in `mlir-opt`'s notation, and the ops of a module that it reaches.

use opbook_syntax::{Form, Outline, StatementId};

/// Real pipelines nest three or four deep. Deeper ones are left to the judge.
const DEEPEST: usize = 16;

/// The parts of a pipeline that commas outside all brackets divide.
pub(crate) fn steps(pipeline: &str) -> Vec<&str> {
    let mut depth = 0;
    let divides = |c| {
        depth += i32::from("({".contains(c)) - i32::from(")}".contains(c));
        c == ',' && depth == 0
    };
    pipeline.split(divides).map(str::trim).collect()
}

/// The op and the inner pipeline of a step such as `func.func(cse)`.
fn nested(step: &str) -> Option<(&str, &str)> {
    let (anchor, inner) = step.strip_suffix(')')?.split_once('(')?;
    (!anchor.contains('{')).then_some((anchor.trim(), inner))
}

/// What stands within a pipeline's outer `builtin.module(…)` or `any(…)`, if it has one.
pub(crate) fn within_anchor(pipeline: &str) -> Option<&str> {
    let [step] = steps(pipeline)[..] else { return None };
    let (anchor, inner) = nested(step)?;
    ["builtin.module", "any"].contains(&anchor).then_some(inner)
}

/// Whether any pass of `pipeline`, which has no outer anchor, would run on an op of `module`.
///
/// Until a pass has run the module is unchanged, so its text decides.
pub(crate) fn reaches_an_op(pipeline: &str, module: &str) -> bool {
    if steps(pipeline).iter().any(|step| nested(step).is_none()) {
        return true;
    }
    let outline = Outline::new(module, &|_| true);
    reaches(&outline, pipeline, &top_ops(&outline), 0)
}

/// How many ops with regions stand around the innermost op that defines a symbol.
pub(crate) fn symbol_depth(module: &str) -> usize {
    let outline = Outline::new(module, &|_| true);
    let is_container = |&id: &StatementId| {
        let statement = &outline.statements[id];
        let has_symbol = outline
            .own_tokens(id)
            .any(|token| outline.word(token).starts_with('@') || outline.word(token) == "sym_name");
        !statement.regions.is_empty() && (has_symbol || is_named(&outline, id, "builtin.module"))
    };
    let (mut level, mut depth) = (top_ops(&outline), 0);
    loop {
        let inner = level.into_iter().filter(is_container).flat_map(|id| children(&outline, id));
        level = inner.filter(is_container).collect();
        if level.is_empty() {
            return depth;
        }
        depth += 1;
    }
}

fn reaches(outline: &Outline, pipeline: &str, ops: &[StatementId], depth: usize) -> bool {
    steps(pipeline).into_iter().any(|step| {
        let Some((anchor, inner)) = nested(step).filter(|_| depth < DEEPEST) else { return true };
        let is_anchor = |&&id: &&StatementId| match anchor {
            "any" => !outline.statements[id].regions.is_empty(),
            _ => is_named(outline, id, anchor),
        };
        let mut anchors = ops.iter().filter(is_anchor);
        anchors.any(|&id| reaches(outline, inner, &children(outline, id), depth + 1))
    })
}

/// The ops in the outermost module, whether that is written or implied.
fn top_ops(outline: &Outline) -> Vec<StatementId> {
    let is_op = |&id: &StatementId| outline.statements[id].form == Form::Op;
    let ops: Vec<_> = outline.top.iter().copied().filter(is_op).collect();
    match ops[..] {
        [only] if is_named(outline, only, "builtin.module") => children(outline, only),
        _ => ops,
    }
}

fn children(outline: &Outline, id: StatementId) -> Vec<StatementId> {
    outline.statements[id].regions.iter().flat_map(|it| it.statements.iter().copied()).collect()
}

/// An op may be written without its dialect.
fn is_named(outline: &Outline, id: StatementId, name: &str) -> bool {
    let mnemonic = name.split_once('.').map(|(_, mnemonic)| mnemonic);
    outline.op_name(id).is_some_and(|written| written == name || Some(written) == mnemonic)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_pass_needs_its_op_at_that_depth() {
        let module = "module {\n  module @in {\n    func.func @f() {\n      return\n    }\n  }\n}";
        for (pipeline, expected) in [
            ("cse", true),
            ("a{p=func.func(b)}", true),
            ("func.func(cse)", false),
            ("gpu.module(cse), builtin.module(func.func(cse))", true),
            ("any(any(any(cse)))", false),
        ] {
            assert_eq!(reaches_an_op(pipeline, module), expected, "{pipeline}");
        }
        assert_eq!(symbol_depth(module), 1);
    }
}
