//! Whether text without a label is MLIR.

use crate::{Form, Kind, Outline};

/// A name that [`holds_mlir`] asks about, where the text's shape alone does not decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known<'n> {
    Dialect(&'n str),
    /// With its dialect.
    Op(&'n str),
}

/// Whether a fence without a language plainly holds MLIR, rather than a grammar, a formula or a
/// drawing.
pub fn holds_mlir(text: &str, is_known: &dyn Fn(Known) -> bool) -> bool {
    if !text.contains(['.', '{', '#', '!']) {
        return false;
    }
    let outline = Outline::new(text, &|_| false);
    let Some(&first) = outline.top.iter().find(|&&id| outline.statements[id].form != Form::Gap)
    else {
        return false;
    };
    let statement = &outline.statements[first];
    let has_results = statement.head > statement.tokens.start;
    let is_mlir = match (statement.form, outline.op_name(first)) {
        (Form::Alias | Form::Declaration, _) => true,
        (_, Some("module")) => outline.is(statement.head + 1, '{') || !statement.regions.is_empty(),
        (_, Some(name)) => name.split_once('.').is_some_and(|(dialect, mnemonic)| {
            let has_values =
                outline.tokens.iter().any(|it| matches!(it.kind, Kind::Value | Kind::Symbol));
            let is_op = || is_known(Known::Op(name)) && !outline.is_joined(statement.head + 1);
            !mnemonic.is_empty()
                && (has_results || has_values && is_known(Known::Dialect(dialect)) || is_op())
        }),
        _ => false,
    };
    is_mlir && !outline.is_grammar()
}
