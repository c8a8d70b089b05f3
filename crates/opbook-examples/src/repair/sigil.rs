//! A name with the wrong sigil or none, or with characters that a name cannot have.

use opbook_ir::Expected;
use opbook_syntax::{Kind, TokenId};

use super::{Cost, Site, Step};

pub(super) fn propose(site: &Site, steps: &mut Vec<Step>) {
    let (outline, token) = (site.outline, site.token);
    let has_name = outline.is_joined(token + 1)
        && matches!(outline.kind(token + 1), Some(Kind::Word | Kind::Number));
    if outline.own_tokens(site.id).any(|it| outline.is(it, '$')) && !site.kind().follows_parsing() {
        steps.push(dollars(site));
    }
    match site.found() {
        Some(Kind::Word | Kind::Number) if !site.is_within_token() => missing(site, steps),
        Some(Kind::Value | Kind::Block | Kind::Symbol | Kind::Hash | Kind::Bang) => {
            wrong(site, &site.word()[1..], steps)
        }
        Some(Kind::Punctuation('$' | '&' | '%' | '@' | '^' | '!' | '#')) if has_name => {
            wrong(site, outline.word(token + 1), steps);
        }
        Some(Kind::Punctuation(_))
            if has_name && site.has_word(&format!("%{}", outline.word(token + 1))) =>
        {
            steps.push(Step::replace(Cost::Slip, outline.span(token), "%"));
        }
        _ => {}
    }
    malformed(site, steps);
    // As `%scf.yield`.
    let first = site.statement().tokens.start;
    if outline.kind(first) == Some(Kind::Value)
        && outline.word(first).contains('.')
        && token == first + 1
    {
        let start = outline.tokens[first].start;
        steps.push(Step::replace(Cost::Slip, start..start + 1, ""));
    }
}

/// ODS writes `$lhs` where MLIR has `%lhs`. Between angle brackets a dialect may mean the `$`.
fn dollars(site: &Site) -> Step {
    let outline = site.outline;
    let mut angles = 0_usize;
    let is_sigil = |&token: &TokenId| {
        if outline.tokens[token].starts_line
            && outline.statements[outline.owners[token]].tokens.start == token
        {
            angles = 0;
        }
        angles = (angles + usize::from(outline.is(token, '<')))
            .saturating_sub(usize::from(outline.is(token, '>')));
        angles == 0 && outline.is(token, '$') && outline.is_joined(token + 1)
    };
    let sigils = outline.tokens.ids().filter(is_sigil);
    Step::new(Cost::Spelling, sigils.map(|token| (outline.span(token), "%".to_owned())))
}

/// The sigils with which `name` would be what the parser needs, or a name that the example has.
fn fitting(site: &Site, name: &str) -> impl Iterator<Item = (char, bool)> {
    let sorts = [
        ('%', Expected::Value),
        ('^', Expected::Block),
        ('@', Expected::Symbol),
        ('!', Expected::Type),
        ('#', Expected::Attribute),
    ];
    sorts.into_iter().filter_map(move |(sigil, expected)| {
        let is_shown = site.has_word(&format!("{sigil}{name}"));
        let is_needed = site.expects(expected) && "!#".contains(sigil) == name.contains('.');
        (is_shown || is_needed).then_some((sigil, is_shown))
    })
}

fn missing(site: &Site, steps: &mut Vec<Step>) {
    let (outline, token, word) = (site.outline, site.token, site.word());
    let is_number = site.found() == Some(Kind::Number);
    let is_followed_by = |marks: &str| marks.chars().any(|mark| outline.is(token + 1, mark));
    for (sigil, is_shown) in fitting(site, word) {
        let uses = || {
            outline
                .tokens
                .ids()
                .filter(|&it| outline.word(it).strip_prefix(sigil) == Some(word))
                .count()
        };
        let cost = match (is_number, is_shown) {
            // The `0` may well be a literal, unless a `%0` waits for its first use.
            (true, true) if uses() == 1 => Cost::Slip,
            (true, true) => Cost::Guess,
            (true, false) => continue,
            (false, true) => Cost::Slip,
            (false, false) if sigil != '%' || is_followed_by("[,:)]") => Cost::Form,
            (false, false) => Cost::Guess,
        };
        steps.push(Step::insert(cost, site.at, sigil));
    }
    if token == site.statement().tokens.start && is_followed_by("=") {
        steps.push(Step::insert(Cost::Slip, site.at, "%"));
    }
}

fn wrong(site: &Site, name: &str, steps: &mut Vec<Step>) {
    let sigil = site.at..site.at + 1;
    for (right, _) in fitting(site, name).filter(|&(right, _)| !site.word().starts_with(right)) {
        steps.push(Step::replace(Cost::Slip, sigil.clone(), right));
    }
    if site.token == site.statement().tokens.start && site.found() != Some(Kind::Value) {
        steps.push(Step::replace(Cost::Slip, sigil.clone(), "%"));
    }
    if site.expects(Expected::Keyword) && site.found() != Some(Kind::Value) {
        steps.push(Step::replace(Cost::Slip, sigil, ""));
    }
}

/// `^10Dest`, `%shape'` and FileCheck's `%[[NAME]]`.
fn malformed(site: &Site, steps: &mut Vec<Step>) {
    let outline = site.outline;
    let is_name = |token| matches!(outline.kind(token), Some(Kind::Value | Kind::Block));
    let all = || outline.tokens.ids().filter(|&token| outline.is_joined(token + 1));
    if site.found().is_none() {
        return;
    }
    if site.token.previous().is_some_and(is_name) && outline.is_joined(site.token) {
        if outline.is(site.token, '\'') {
            let primes = all().filter(|&it| is_name(it) && outline.is(it + 1, '\''));
            steps.push(Step::new(
                Cost::Form,
                primes.map(|it| (outline.span(it + 1), "_prime".into())),
            ));
        } else if site.found() == Some(Kind::Word) {
            let numbered =
                all().filter(|&it| is_name(it) && outline.kind(it + 1) == Some(Kind::Word));
            let after_sigil = |token| outline.tokens[token].start + 1;
            let cost = if site.previous() == Some(Kind::Block) { Cost::Form } else { Cost::Likely };
            steps.push(Step::new(
                cost,
                numbered.map(|it| (after_sigil(it)..after_sigil(it), "_".into())),
            ));
        }
    }
    if outline.is(site.token, '%') && outline.is(site.token + 1, '[') {
        let captures =
            all().filter(|&it| outline.is(it, '%') && outline.is(it + 1, '[')).filter_map(|it| {
                let close = outline.closing(it + 1)?;
                Some((outline.bytes(it.to(close + 1)), format!("%{}", outline.word(it + 3))))
            });
        steps.push(Step::new(Cost::Spelling, captures));
    }
}
