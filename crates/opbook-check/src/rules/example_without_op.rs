//! The rule `example-without-op`.

use std::sync::Arc;

use opbook_ods::Op;
use opbook_prose::Fence;
use opbook_source::Diagnostic;

use crate::scope::{Context, Subject, finding};
use crate::words::code_names;
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "example-without-op",
    summary: "examples that never show the op that they document",
    level: Level::Warn,
    explanation: r#"
Such an example was usually copied from a sibling, or kept an old name. An op that acts on other
IR, as those of the transform dialect do, may show that IR alone, and is only reported if its
examples have a name close to its own.
"#,
    bad: r#"
let description = [{
  ```mlir ignore
  farm.reap %field
  ```
}];
"#,
    good: r#"
let description = [{
  ```mlir ignore
  farm.sow %field
  ```
}];
"#,
    has_fix: false,
    check: Some(check),
};

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let Some(op) = subject.op() else { return };
    let doc = subject.description();
    let fences = doc.prose.fences();
    // What a fence takes from a test is not in the text.
    let is_filled = |fence: &Fence| fence.words.iter().any(|word| word.key == "from");
    if fences.iter().any(|fence| is_filled(fence) || shows(op, &fence.content)) {
        return;
    }
    let examples = || fences.iter().filter(|fence| fence.looks_like_mlir());
    let names = examples()
        .flat_map(|fence| code_names(&fence.content).map(move |(at, name)| (fence, at, name)));
    let ops = names.filter(|&(fence, at, name)| {
        let is_op = !fence.content[..at].ends_with(['!', '#', '%', '@', '^']);
        is_op && name.len() < 200 && name.contains('.') && name.starts_with(char::is_alphabetic)
    });
    let scored = ops
        .map(|(fence, at, name)| (strsim::normalized_levenshtein(name, &op.name), fence, at, name));
    let Some((likeness, fence, at, name)) =
        scored.reduce(|best, next| if next.0 > best.0 { next } else { best })
    else {
        return;
    };
    // A class may give a whole family one example.
    let place = fence.content.locate(at..at + name.len());
    let has_it_too = |other: &Arc<Op>| {
        other
            .description
            .pieces()
            .iter()
            .any(|piece| place.is_some_and(|place| piece.span.contains(place)))
    };
    let is_family =
        code_names(&fence.content).filter_map(|(_, name)| cx.known.op(name)).any(has_it_too);
    if is_family || acts_on_ir(op) && likeness < 0.85 {
        return;
    }
    let message = format!("the examples of `{}` never show it", op.name);
    let is_sibling = name.split('.').next() == op.name.split('.').next();
    found.push(if is_sibling || likeness > 0.5 {
        finding(place, message).with_label(format!("this is `{name}`"))
    } else {
        doc.finding(fence.opening.clone(), message)
    });
}

/// With or without its dialect, which a region may supply.
fn shows(op: &Op, code: &str) -> bool {
    // Only the generic form can spell a name such as `farm.muck-out`.
    code_names(code).any(|(_, name)| name == op.name || name == op.mnemonic())
        || code.contains(&format!("\"{}\"", op.name))
        || op.name.contains('-') && code.contains(&op.name)
}

fn acts_on_ir(op: &Op) -> bool {
    op.dialect.name == "transform" || op.has_trait("TransformOpInterface")
}
