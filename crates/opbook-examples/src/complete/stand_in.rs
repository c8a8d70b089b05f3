//! What is written for an alias that an example uses but does not define.
//!
//! These are guesses, so no fault that one could have caused is held against the example.

use opbook_syntax::{Kind, Outline, TokenId};

use super::fragment::Fragment;

pub(super) fn stand_in(fragment: &Fragment, token: TokenId) -> String {
    let outline = &fragment.outline;
    let (sigil, name) = outline.word(token).split_at(1);
    let opaque = format!("{sigil}opbook.{}", name.replace('-', "_"));
    if sigil == "!" {
        return opaque;
    }
    let encoding = |rank| (fragment.conventions.tensor_encoding)(outline.text, rank);
    match enclosing_type(outline, token) {
        Some(Parameter { of: "memref", rank, position: 1 }) => identity_map(rank),
        Some(Parameter { of: "memref", .. }) => "1".into(),
        Some(Parameter { of: "tensor", rank, .. }) => encoding(rank).unwrap_or(opaque),
        Some(Parameter { of: "loc", .. }) => "loc(unknown)".into(),
        _ if outline.is(token + 1, '(') => applied(outline, token),
        _ if name.contains("map") => identity_map(1),
        _ => encoding(2).unwrap_or(opaque),
    }
}

struct Parameter<'t> {
    of: &'t str,
    rank: usize,
    position: usize,
}

/// The `tensor<…>` or the like of which `token` is a parameter.
fn enclosing_type<'t>(outline: &Outline<'t>, token: TokenId) -> Option<Parameter<'t>> {
    const FARTHEST: usize = 200;
    let mut depth = 0;
    let open = (TokenId::FIRST + 1).to(token).rev().take(FARTHEST).find(|&at| {
        match outline.tokens[at].kind {
            Kind::Punctuation('>' | ')' | ']' | '}') => depth += 1,
            Kind::Punctuation('<' | '(' | '[' | '{') => depth -= 1,
            _ => {}
        }
        depth < 0
    })?;
    let parameters = outline.items((open + 1).to(token + 1));
    let shape = &outline.text[outline.bytes(parameters.first()?.clone())];
    let is_extent = |it: &&str| it.trim() == "?" || it.trim().parse::<u64>().is_ok();
    let rank = shape.split('x').take_while(is_extent).count();
    Some(Parameter { of: outline.word(open - 1), rank, position: parameters.len() - 1 })
}

/// A map or a set that takes the operands in `#name(%a, %b)[%c]`.
fn applied(outline: &Outline, token: TokenId) -> String {
    let count = |open: TokenId| {
        outline.closing(open).map_or(0, |end| outline.items((open + 1).to(end)).len())
    };
    let symbols = outline.closing(token + 1).filter(|&close| outline.is(close + 1, '['));
    let symbols = list(symbols.map_or(0, |close| count(close + 1)), |n| format!("s{n}"));
    let inputs = format!("({})[{symbols}]", dimensions(count(token + 1)));
    match token.previous().is_some_and(|before| outline.word(before).ends_with("if")) {
        true => format!("affine_set<{inputs} : (0 == 0)>"),
        false => format!("affine_map<{inputs} -> (0)>"),
    }
}

fn identity_map(rank: usize) -> String {
    format!("affine_map<({0}) -> ({0})>", dimensions(rank))
}

fn dimensions(count: usize) -> String {
    list(count, |n| format!("d{n}"))
}

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}
