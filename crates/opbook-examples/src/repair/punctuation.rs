//! Punctuation that is missing, surplus, mistaken or out of order.

use opbook_ir::Expected;
use opbook_syntax::{Kind, TokenId};

use super::brackets::PAIRS;
use super::likeness::likeness;
use super::site::{CONNECTIVES, is_keyword};
use super::{Cost, Site, Step};
use crate::complete::foreign_character;

pub(super) fn propose(site: &Site, steps: &mut Vec<Step>) {
    if site.kind().follows_parsing() {
        return;
    }
    if foreign_character(&site.outline.text[site.error.range.start..]).is_some() {
        return steps.push(typography(site));
    }
    if !site.is_stuck() {
        // An op that may end early, such as `return %a i32`, fails before it reads the rest.
        return site.outline.own_tokens(site.id).for_each(|token| separator(site, token, steps));
    }
    missing(site, steps);
    if site.found().is_some() && !site.is_within_token() {
        separator(site, site.token, steps);
        mistaken(site, steps);
        swapped(site, steps);
    }
    surplus(site, steps);
}

/// Puts plain characters in place of all those from a word processor.
fn typography(site: &Site) -> Step {
    let outline = site.outline;
    let plain = |token| {
        let odd = foreign_character(outline.word(token))?;
        Some((outline.span(token), odd.plain.to_owned()))
    };
    Step::new(Cost::Spelling, outline.tokens.ids().filter_map(plain))
}

fn missing(site: &Site, steps: &mut Vec<Step>) {
    let outline = site.outline;
    let count = |mark: char| outline.own_tokens(site.id).filter(|&it| outline.is(it, mark)).count();
    // A literal at the start of a list stands for a value, and a `:` would not help it.
    let opens_list = matches!(site.previous(), Some(Kind::Punctuation('(' | '[')));
    let calls_for_more =
        site.is_at_end() || matches!(site.found(), Some(Kind::Punctuation(')' | ']' | ',')));
    for mark in site.expected_tokens().filter(|it| !is_keyword(it) || *it == "x").take(3) {
        let pair = PAIRS.iter().find(|(open, close)| mark.starts_with([*open, *close]));
        match pair {
            Some(&(open, close)) => {
                let (own, other) =
                    if mark.starts_with(open) { (open, close) } else { (close, open) };
                if count(own) < count(other) {
                    steps.push(site.add(Cost::Slip, mark));
                } else if mark == "{" && site.is_at_end() {
                    steps.push(site.add(Cost::Guess, "{}"));
                }
            }
            None if opens_list || site.is_at_end() => {}
            None => {
                steps.push(site.add(if calls_for_more { Cost::Guess } else { Cost::Slip }, mark))
            }
        }
    }
}

/// What may be missing before `token`, although the parser would also have taken an end there.
fn separator(site: &Site, token: TokenId, steps: &mut Vec<Step>) {
    let outline = site.outline;
    let Some(previous) = token.previous().filter(|&it| it > site.statement().head) else { return };
    let (before, after) = (outline.tokens[previous].kind, outline.tokens[token].kind);
    let mut add =
        |mark: &str| steps.push(Step::insert(Cost::Slip, outline.tokens[previous].end, mark));
    let ends_type = outline.is(previous, '>') || site.starts_type(previous);
    let ends_list = matches!(before, Kind::Punctuation(')' | ']' | '}'));
    if site.starts_type(token) {
        if ends_list || matches!(before, Kind::Value | Kind::Number) || outline.is(previous, '>') {
            add(" :");
        }
        if ends_type {
            add(",");
        }
        if outline.is(previous, ')') {
            add(" ->");
        }
    } else if after == Kind::Value && (before == Kind::Value || ends_type && site.is_stuck()) {
        add(",");
    } else if site.is_stuck()
        && is_key(site, previous)
        && !matches!(after, Kind::Punctuation(':' | '='))
    {
        add(" =");
    }
}

/// Whether the word at `token` is the first of an entry in braces.
fn is_key(site: &Site, token: TokenId) -> bool {
    let outline = site.outline;
    outline.kind(token) == Some(Kind::Word)
        && token.previous().is_some_and(|it| outline.is(it, '{') || outline.is(it, ','))
        && site.expected_tokens().any(|it| it == "}")
}

fn mistaken(site: &Site, steps: &mut Vec<Step>) {
    let (outline, token, word) = (site.outline, site.token, site.word());
    let arrow = outline.text[site.at..].bytes().take_while(|it| b"-=>".contains(it)).count();
    if arrow > 0 && !["->", "="].contains(&&outline.text[site.at..site.at + arrow]) {
        steps.push(Step::replace(Cost::Slip, site.at..site.at + arrow, "->"));
    }
    let is_mark =
        matches!(site.found(), Some(Kind::Punctuation(':' | ';' | ',' | '.' | '=') | Kind::Arrow));
    let is_connective = CONNECTIVES.contains(&word);
    let is_bracket = |mark: &str| "()[]{}<>".contains(mark);
    let is_only = site.expected_tokens().count() == 1;
    let follows_key = word == ":" && token.previous().is_some_and(|key| is_key(site, key));
    if follows_key {
        return steps.push(Step::replace(Cost::Slip, site.read_end()..site.at + 1, " ="));
    }
    for right in site.expected_tokens().filter(|it| !is_bracket(it)).take(3) {
        if is_mark && !is_keyword(right) {
            steps.push(Step::replace(Cost::Slip, site.range(), right));
        } else if is_only && (is_connective || site.found() == Some(Kind::Arrow)) {
            steps.push(Step::replace(Cost::Form, site.range(), right));
        } else if is_only
            && is_keyword(right)
            && site.found() == Some(Kind::Word)
            && !site.starts_type(token)
        {
            let cost = if likeness(word, right).is_some() { Cost::Form } else { Cost::Guess };
            steps.push(Step::replace(cost, site.range(), right));
        }
    }
    if word == "." || word == ";" {
        steps.extend([",", ":"].map(|right| Step::replace(Cost::Slip, site.range(), right)));
    }
}

fn surplus(site: &Site, steps: &mut Vec<Step>) {
    let outline = site.outline;
    let mut remove = |token: TokenId| {
        let Some(Kind::Punctuation(mark)) = outline.kind(token) else { return };
        // These belong to a number, a size or a name, which would change without them.
        if "-+*?'".contains(mark)
            || "()[]{}<>".contains(mark)
            || !site.statement().tokens.contains(token)
        {
            return;
        }
        // In `[1, , 3]` and `[1, 2, ]` a number may be missing instead.
        let is_number =
            |it: Option<TokenId>| it.and_then(|it| outline.kind(it)) == Some(Kind::Number);
        let is_double = outline.is(token + 1, ',') && outline.is_joined(token + 1)
            || outline.is_joined(token) && outline.is(token - 1, ',');
        let near =
            [token.previous(), token.previous().and_then(TokenId::previous), Some(token + 1)];
        let is_gap = mark == ',' && !is_double && near.into_iter().any(is_number);
        let is_spaced = !outline.is_joined(token)
            && !outline.is_joined(token + 1)
            && !outline.tokens[token].starts_line;
        let start =
            if is_spaced { outline.tokens[token - 1].end } else { outline.tokens[token].start };
        let cost = if is_gap { Cost::Likely } else { Cost::Slip };
        steps.push(Step::replace(cost, start..outline.tokens[token].end, ""));
    };
    if !site.is_within_token() {
        remove(site.token);
        if let Some(previous) = site.token.previous().filter(|&it| outline.is(it, ',')) {
            remove(previous);
        }
    }
    // `0.5f`, as in C.
    if site.is_within_token() && site.word() == "f" && !site.expects(Expected::Type) {
        steps.push(Step::replace(Cost::Spelling, site.range(), ""));
    }
    // A blank within a name.
    let gap = site.read_end()..site.at;
    let is_sigil = matches!(site.found(), Some(Kind::Punctuation('%' | '^' | '@' | '!' | '#')));
    if is_sigil && outline.text[site.at + 1..].starts_with(' ') {
        steps.push(Step::replace(Cost::Slip, site.at + 1..site.at + 2, ""));
    } else if &outline.text[gap.clone()] == " " && site.found() == Some(Kind::Punctuation('.')) {
        steps.push(Step::replace(Cost::Slip, gap, ""));
    }
}

/// A sigil that was typed after the first letter of its name, as in `s%um`.
fn swapped(site: &Site, steps: &mut Vec<Step>) {
    let rest = &site.outline.text.as_bytes()[site.at..];
    if let [first, sigil @ (b'%' | b'@' | b'^' | b'!' | b'#'), ..] = *rest
        && first.is_ascii_alphanumeric()
    {
        let swapped = String::from_iter([char::from(sigil), char::from(first)]);
        steps.push(Step::replace(Cost::Slip, site.at..site.at + 2, swapped));
    }
}
