//! Brackets that are missing, surplus, unpaired or of the wrong kind.

use opbook_ir::Expected;
use opbook_syntax::{Kind, Outline, TokenId};

use super::{Cost, Site, Step};

pub(super) const PAIRS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('<', '>'), ('{', '}')];

/// A bracket is tried at so many places.
const MOST_PLACES: usize = 5;

pub(super) fn propose(site: &Site, steps: &mut Vec<Step>) {
    if !site.outline.is_balanced(site.outline.tokens.ids()) {
        region_brace(site.outline, steps);
    }
    if site.kind().follows_parsing() {
        return;
    }
    let (unclosed, unopened) = unpaired(site);
    match (unclosed, unopened) {
        (None, None) if site.found().is_some() => {
            parameter_list(site, steps);
            add_pair(site, steps);
            change_pair(site, steps);
        }
        (None, None) => {}
        _ => pair_up(site, unclosed, unopened, steps),
    }
}

fn mark(outline: &Outline, token: TokenId) -> Option<char> {
    if let Some(Kind::Punctuation(mark)) = outline.kind(token) { Some(mark) } else { None }
}

fn closer_of(open: char) -> Option<char> {
    PAIRS.iter().find(|pair| pair.0 == open).map(|pair| pair.1)
}

fn opener_of(close: char) -> Option<char> {
    PAIRS.iter().find(|pair| pair.1 == close).map(|pair| pair.0)
}

/// The statement's first bracket that is never closed, and its first that closes nothing.
fn unpaired(site: &Site) -> (Option<TokenId>, Option<TokenId>) {
    let outline = site.outline;
    let (mut open, mut unclosed, mut unopened) = (Vec::new(), None, None);
    for token in outline.own_tokens(site.id) {
        let Some(own) = mark(outline, token) else { continue };
        let is_comparison =
            "<>".contains(own) && outline.is(token + 1, '=') && outline.is_joined(token + 1);
        if is_comparison {
            continue;
        } else if closer_of(own).is_some() {
            open.push(token);
        } else if let Some(opener) = opener_of(own) {
            match open.iter().rposition(|&it| outline.is(it, opener)) {
                Some(position) => {
                    unclosed = unclosed.or(open.get(position + 1).copied());
                    open.truncate(position);
                }
                None => unopened = unopened.or(Some(token)),
            }
        }
    }
    (unclosed.or(open.first().copied()), unopened)
}

fn pair_up(
    site: &Site,
    unclosed: Option<TokenId>,
    unopened: Option<TokenId>,
    steps: &mut Vec<Step>,
) {
    let outline = site.outline;
    for token in unclosed.into_iter().chain(unopened) {
        steps.push(Step::replace(Cost::Slip, outline.span(token), ""));
    }
    if let Some(open) = unclosed {
        let closer = mark(outline, open).and_then(closer_of).unwrap_or(')');
        for end in item_ends(site, open + 1).take(MOST_PLACES) {
            // The bracket may have slipped into a string: `<"func.func>"`.
            let last = outline.tokens[end].end;
            if outline.word(end).ends_with(&format!("{closer}\"")) {
                steps.push(Step::replace(Cost::Spelling, last - 2..last, format!("\"{closer}")));
            }
            steps.push(Step::insert(Cost::Slip, outline.tokens[end].end, closer));
        }
        if let Some(close) = unopened {
            let opener = mark(outline, close).and_then(opener_of).unwrap_or('(');
            steps.push(Step::replace(Cost::Slip, outline.span(close), closer));
            steps.push(Step::replace(Cost::Slip, outline.span(open), opener));
        }
    } else if let Some(close) = unopened {
        let opener = mark(outline, close).and_then(opener_of).unwrap_or('(');
        let earlier =
            (site.statement().head + 1).to(close).rev().filter(|&it| outline.owners[it] == site.id);
        let mut depth = 0;
        let is_start = |&token: &TokenId| {
            let own = mark(outline, token);
            depth += i32::from(own.and_then(opener_of).is_some())
                - i32::from(own.and_then(closer_of).is_some());
            let follows_comma = outline.is(token - 1, ',');
            let is_parameter = outline.is(token, '<') || outline.is(token - 1, '-');
            depth == 0 && !follows_comma && !is_parameter && !matches!(own, Some(',' | ':' | '='))
        };
        for start in earlier.filter(is_start).take(MOST_PLACES) {
            steps.push(Step::insert(Cost::Slip, outline.tokens[start].start, opener));
        }
    }
}

/// The tokens from `first` on after which a list could end, up to the bracket around it.
fn item_ends<'s>(site: &Site<'s>, first: TokenId) -> impl Iterator<Item = TokenId> + use<'s> {
    let (outline, end) = (site.outline, site.statement().tokens.end);
    let mut depth = 0;
    let within = first.to(end).map_while(move |token| {
        let own = mark(outline, token);
        depth += i32::from(own.and_then(closer_of).is_some())
            - i32::from(own.and_then(opener_of).is_some());
        (depth >= 0).then_some((token, depth))
    });
    let is_end = move |&(token, depth): &(TokenId, i32)| {
        let is_open = matches!(mark(outline, token), Some(',' | ':' | '='))
            || outline.kind(token) == Some(Kind::Arrow);
        let stops = match outline.kind(token + 1) {
            Some(Kind::Punctuation(next)) if ",:)]>}".contains(next) => true,
            _ => !outline.is_joined(token + 1),
        };
        depth == 0 && !is_open && (stops || token + 1 == end)
    };
    within.filter(is_end).map(|(token, _)| token)
}

/// The parser needed an opening bracket, and both are missing.
fn add_pair(site: &Site, steps: &mut Vec<Step>) {
    let outline = site.outline;
    let needed =
        site.expected_tokens().filter_map(|it| it.chars().next()).find(|&it| "([<".contains(it));
    let Some(opener) = needed.or(site.expects(Expected::FunctionType).then_some('(')) else {
        return;
    };
    let closer = closer_of(opener).unwrap_or(')');
    let mut wrap = |first: TokenId, last: TokenId| {
        let (start, end) = (outline.tokens[first].start, outline.tokens[last].end);
        steps.push(Step::new(
            Cost::Form,
            [(start..start, opener.into()), (end..end, closer.into())],
        ));
    };
    let is_list_end = |&last: &TokenId| !outline.is(last + 1, ',');
    if mark(outline, site.token).is_none_or(|it| it == '{') && site.found() != Some(Kind::Arrow) {
        item_ends(site, site.token)
            .filter(is_list_end)
            .take(2)
            .for_each(|last| wrap(site.token, last));
    }
}

/// `!struct<f32, i32>` for `!struct<(f32, i32)>`, where the parser takes `f32` for a name.
fn parameter_list(site: &Site, steps: &mut Vec<Step>) {
    let outline = site.outline;
    let is_around = |&open: &TokenId| {
        outline.is(open, '<')
            && outline.kind(open - 1) == Some(Kind::Bang)
            && outline.closing(open) > Some(site.token)
    };
    if site.expected_tokens().any(|it| it == "(" || it == ",")
        && let Some(open) = (site.statement().head + 1).to(site.token).rev().find(is_around)
        && let Some(close) = outline.closing(open)
        && site.starts_type(open + 1)
    {
        let (start, end) = (outline.tokens[open + 1].start, outline.tokens[close - 1].end);
        steps.push(Step::new(Cost::Slip, [(start..start, "(".into()), (end..end, ")".into())]));
    }
}

/// The parser is stuck at a pair of brackets that should be of another kind, or should not be there.
fn change_pair(site: &Site, steps: &mut Vec<Step>) {
    let (outline, open) = (site.outline, site.token);
    if !matches!(mark(outline, open), Some('(' | '[' | '<' | '{')) {
        return;
    }
    let Some(close) = outline.closing(open).filter(|&it| outline.owners[it] == site.id) else {
        return;
    };
    let mut write = |cost, opener: String, closer: String| {
        steps.push(Step::new(cost, [(outline.span(open), opener), (outline.span(close), closer)]));
    };
    for opener in site.expected_tokens().filter_map(|it| it.chars().next()) {
        if let Some(closer) = closer_of(opener) {
            write(Cost::Form, opener.into(), closer.into());
        }
    }
    if outline.is(open, '(') {
        let blank = if outline.is_joined(open) && close > open + 1 { " " } else { "" };
        write(Cost::Form, blank.into(), String::new());
    } else if outline.is(open, '<') && outline.is(open + 1, '{') {
        write(Cost::Form, String::new(), String::new());
    }
}

/// A region's brace is missing. The indentation tells where.
fn region_brace(outline: &Outline, steps: &mut Vec<Step>) {
    let starts: Vec<_> =
        outline.tokens.ids().filter(|&it| outline.tokens[it].starts_line).collect();
    let indent = |token: TokenId| outline.tokens[token].indent;
    for (position, &start) in starts.iter().enumerate() {
        let later = &starts[position + 1..];
        let last = later.first().map_or(outline.tokens.end(), |&next| next) - 1;
        let opens_region = outline.is(last, '{');
        if !opens_region && later.first().is_none_or(|&next| indent(next) <= indent(start)) {
            continue;
        }
        // A line that continues a statement is indented deeper than the region's own brace.
        let first = outline.statements[outline.owners[last]].tokens.start;
        let margin = indent(start).min(indent(first));
        let is_outside =
            |&&it: &&TokenId| indent(it) <= margin && outline.kind(it) != Some(Kind::Block);
        let next = later.iter().find(is_outside).copied();
        let is_closed = next.is_some_and(|it| outline.is(it, '}') && indent(it) == margin);
        if opens_region && !is_closed {
            let end = outline.tokens[next.unwrap_or(outline.tokens.end()) - 1].end;
            let line_end = outline.text[end..].find('\n').map_or(outline.text.len(), |it| end + it);
            return steps.push(Step::insert(
                Cost::Slip,
                line_end,
                format!("\n{}}}", " ".repeat(margin)),
            ));
        } else if !opens_region && is_closed && outline.kind(start) != Some(Kind::Block) {
            return steps.push(Step::insert(Cost::Slip, outline.tokens[last].end, " {"));
        }
    }
}
