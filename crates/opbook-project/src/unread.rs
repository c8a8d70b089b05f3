//! Definitions that the preprocessor hides from every root.

use opbook_source::{Diagnostic, FileId, Sources};
use opbook_tablegen::{Conditional, Lexeme, Lexemes};
use rustc_hash::FxHashSet;

use crate::evaluate::Evaluated;

/// A warning for each conditional in the `own` files that holds a `def` and was never entered.
pub(crate) fn hidden_definitions(
    sources: &Sources,
    evaluated: &[Evaluated],
    own: &FxHashSet<FileId>,
) -> Vec<Diagnostic> {
    let met = || {
        let all = evaluated.iter().flat_map(|it| &it.conditionals);
        all.filter(|it| own.contains(&it.opening.file))
    };
    let mut settled: FxHashSet<_> =
        met().filter(|it| it.skipped.is_none()).map(|it| it.opening).collect();
    let hidden = met().filter(|it| settled.insert(it.opening));
    hidden.filter_map(|it| warning(sources, it)).collect()
}

fn warning(sources: &Sources, conditional: &Conditional) -> Option<Diagnostic> {
    let body = sources.slice(conditional.skipped?);
    let lexemes = || Lexemes::of(body).filter(|(it, _)| *it != Lexeme::Comment);
    let what = match lexemes().filter(|(it, _)| matches!(it, Lexeme::Word("def" | "defm"))).count()
    {
        0 => return None,
        1 => "1 definition goes unread".to_owned(),
        count => format!("{count} definitions go unread"),
    };
    let opening = sources.slice(conditional.opening);
    let name = opening.split_whitespace().next_back()?;
    let is_guard = lexemes()
        .next()
        .is_some_and(|(_, first)| body[first].split_whitespace().eq(["#define", name]));
    let warn = |why: String| {
        Diagnostic::warning("unread-definitions", conditional.opening, format!("{what}: {why}"))
    };
    Some(match conditional.defined_at {
        Some(first) if is_guard => warn(format!("another file has the include guard `{name}` too"))
            .with_related(first, "it is defined here first")
            .with_help("give each file a guard of its own"),
        Some(first) => warn(format!("`{name}` is defined")).with_related(first, "here"),
        None if opening.starts_with("#ifndef") => {
            warn(format!("`{name}` is defined by `-D` or `defines`"))
        }
        None => warn(format!("`{name}` is not defined"))
            .with_help(format!("pass `-D {name}`, or list it under `defines` in opbook.toml")),
    })
}
