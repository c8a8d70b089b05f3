//! A tool reports an op's errors at the op's `loc(…)`. Without that, it reports them in our input.

use opbook_syntax::{Kind, Outline, TokenId};

/// `module` with blanks in place of the locations of its ops and arguments, if it has any.
pub(super) fn blanked(module: &str) -> Option<String> {
    if !module.contains("loc") {
        return None;
    }
    let outline = Outline::new(module, &|_| false);
    let (mut text, mut copied) = (String::new(), 0);
    for token in outline.tokens.ids() {
        if outline.tokens[token].start >= copied
            && starts_trailing_location(&outline, token)
            && let Some(close) = outline.closing(token + 1)
        {
            let bytes = outline.bytes(token.to(close + 1));
            text.push_str(&module[copied..bytes.start]);
            text.extend(
                module[bytes.clone()].bytes().map(|it| if it == b'\n' { '\n' } else { ' ' }),
            );
            copied = bytes.end;
        }
    }
    (copied > 0).then(|| text + &module[copied..])
}

/// After `=`, a comma or an opening bracket, `loc(…)` is the value of an attribute.
fn starts_trailing_location(outline: &Outline, token: TokenId) -> bool {
    let is_value = |before| "=,:([{<".chars().any(|mark| outline.is(before, mark));
    outline.word(token) == "loc"
        && outline.is(token + 1, '(')
        && matches!(outline.kind(token + 2), Some(Kind::String | Kind::Word | Kind::Hash))
        && !token.previous().is_none_or(is_value)
}
