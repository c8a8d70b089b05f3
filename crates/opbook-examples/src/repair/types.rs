//! Types that are missing, surplus or wrong. Whatever supplies a type is a guess.

use std::ops::Range;

use opbook_ir::{Expected, Topic, Type};
use opbook_judge::FaultKind;
use opbook_ods::{Op, Slot};
use opbook_syntax::{Kind, TokenId, Tokens};

use super::likeness::likeness;
use super::site::{CONNECTIVES, SCALARS, is_scalar};
use super::{Cost, Site, Step};

/// So many types are tried in one place.
const MOST_TYPES: usize = 3;

/// So many of the example's own types are considered.
const MOST_WRITTEN: usize = 12;

/// For a constraint that no type of the example and no scalar satisfies.
const SHAPED: [&str; 3] = ["tensor<4xf32>", "memref<4xf32>", "vector<4xf32>"];

pub(super) fn propose(site: &Site, steps: &mut Vec<Step>) {
    if site.found().is_some() {
        misspelt(site, steps);
    }
    let wants_signature = site.expects(Expected::FunctionType)
        || site.expected_tokens().eq(["("]) && site.previous() == Some(Kind::Punctuation(':'));
    if wants_signature {
        signature(site, steps);
    } else if site.expects(Expected::Type) {
        one_type(site, steps);
    } else if site.expects(Expected::ElementsType) {
        let shaped = candidates(site, None).into_iter().filter(|ty| ty.contains('<'));
        steps.extend(shaped.take(MOST_TYPES).map(|ty| site.add(Cost::Guess, &format!(": {ty}"))));
    } else if site.is_stuck() {
        around_colon(site, steps);
    } else if matches!(site.kind(), FaultKind::TypeConflict { .. }) {
        reorder(site, steps);
        conflict(site, steps);
    } else if *site.kind() == FaultKind::Syntax {
        list_length(site, steps);
    } else if site.details().topic == Some(Topic::Type) {
        reorder(site, steps);
        unfit(site, steps);
    }
}

/// The outermost types among `tokens`.
fn types_in(site: &Site, tokens: impl Iterator<Item = TokenId>) -> Vec<Tokens> {
    let outline = site.outline;
    let mut types: Vec<Tokens> = Vec::new();
    for token in tokens {
        if types.last().is_some_and(|last| last.contains(token)) || !site.starts_type(token) {
            continue;
        }
        let has_parameters = outline.is(token + 1, '<') && outline.is_joined(token + 1);
        let last = if has_parameters { outline.closing(token + 1) } else { Some(token) };
        types.extend(last.map(|last| token.to(last + 1)));
    }
    types
}

fn text<'s>(site: &Site<'s>, tokens: &Tokens) -> &'s str {
    &site.outline.text[site.outline.bytes(tokens.clone())]
}

fn own_types(site: &Site) -> Vec<Tokens> {
    types_in(site, site.outline.own_tokens(site.id))
}

fn admits(site: &Site, op: &Op, slot: &Slot, ty: &Type) -> bool {
    let constraint = match &slot.constraint.base {
        Some(base) if !slot.arity.is_single() => base,
        _ => &slot.constraint,
    };
    site.fragment.context.admits_type(op, constraint, ty) != Some(false)
}

/// Types for `slot`, the likeliest first: the statement's own, the example's, and then plain ones.
fn candidates(site: &Site, slot: Option<&Slot>) -> Vec<String> {
    let (outline, context) = (site.outline, site.fragment.context);
    let mut others = types_in(site, outline.tokens.ids());
    others.sort_by_key(|ty| {
        (ty.start > site.token, outline.tokens[ty.start].start.abs_diff(site.at))
    });
    let written =
        own_types(site).into_iter().rev().chain(others).map(|ty| text(site, &ty).to_owned());
    let mut types: Vec<String> = Vec::new();
    let mut add = |ty: String| {
        if !types.contains(&ty) && !ty.contains('\n') {
            types.push(ty);
        }
    };
    let written: Vec<_> = written.take(MOST_WRITTEN).collect();
    let parsed = written.iter().filter_map(|ty| opbook_ir::parse_type(context, ty).ok());
    let elements: Vec<_> = parsed.filter_map(|ty| Some(ty.element()?.to_string())).collect();
    written.into_iter().chain(elements).for_each(&mut add);
    let model = site.op().and_then(|op| site.fragment.model(&op.dialect.name));
    let own = model
        .iter()
        .flat_map(|model| &model.types)
        .filter(|it| site.op().is_some_and(|op| op.dialect.name == it.dialect.name));
    let plain = own.filter(|it| it.parameters.is_empty() && it.mnemonic.is_some());
    let mut plain: Vec<_> = plain.map(|it| it.name.clone()).collect();
    // A dialect's catch-all type is most often one for any op.
    plain.sort_by_key(|name| !name.contains("op"));
    let is_open = slot.is_none_or(|slot| slot.constraint.predicate.is_none());
    let builtin = SCALARS.iter().chain(&SHAPED).map(|it| (*it).to_owned());
    match is_open {
        true => builtin.chain(plain).for_each(&mut add),
        false => plain.into_iter().chain(builtin).for_each(&mut add),
    }
    let Some((op, slot)) = site.op().zip(slot) else { return types };
    let fits = |ty: &String| {
        opbook_ir::parse_type(context, ty).is_ok_and(|ty| admits(site, op, slot, &ty))
    };
    types.into_iter().filter(fits).take(MOST_TYPES).collect()
}

/// The parser needed a type, and found none or a placeholder such as `T`.
fn one_type(site: &Site, steps: &mut Vec<Step>) {
    let (outline, word) = (site.outline, site.word());
    let is_word = matches!(site.found(), Some(Kind::Word | Kind::Number));
    if !is_word || CONNECTIVES.contains(&word) {
        let types = candidates(site, site.slot()).into_iter().take(MOST_TYPES);
        return steps.extend(types.map(|ty| site.add(Cost::Guess, &ty)));
    }
    if outline.is(site.token + 1, '<') || outline.is(site.token + 1, '(') {
        return;
    }
    let is_placeholder = |token: &TokenId| {
        outline
            .word(*token)
            .strip_suffix(word)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('x'))
    };
    let scalars = if word.starts_with(['i', 'I']) { ["i32", "f32"] } else { ["f32", "i32"] };
    for scalar in scalars {
        let uses =
            outline.tokens.ids().filter(is_placeholder).map(|token| outline.tokens[token].end);
        steps.push(Step::new(
            Cost::Guess,
            uses.map(|end| (end - word.len()..end, scalar.to_owned())),
        ));
    }
}

/// The parser needed `(operand types) -> result types`. A type that stands there is the result's.
fn signature(site: &Site, steps: &mut Vec<Step>) {
    let (outline, statement) = (site.outline, site.statement());
    let rest = site.token.to(statement.tokens.end);
    if rest.clone().any(|token| outline.kind(token) == Some(Kind::Arrow) || outline.is(token, '{'))
    {
        return;
    }
    let is_operand =
        |&token: &TokenId| token > statement.head && outline.kind(token) == Some(Kind::Value);
    let operands = outline.own_tokens(site.id).filter(is_operand).count();
    let results: usize = outline.results(site.id).map(|token| outline.result_count(token)).sum();
    let choices = |slots: Option<&Vec<Slot>>, count: usize| -> Vec<Vec<String>> {
        let slot = |index: usize| slots.and_then(|slots| slots.get(index).or(slots.last()));
        (0..count).map(|index| candidates(site, slot(index))).collect()
    };
    let inputs = choices(site.op().map(|op| &op.operands), operands);
    let outputs = choices(site.op().map(|op| &op.results), results);
    let list = |choices: &[Vec<String>], rank: usize| {
        let each =
            choices.iter().map(|types| types.get(rank).or(types.first()).map(String::as_str));
        each.collect::<Option<Vec<_>>>().map(|types| types.join(", "))
    };
    for rank in 0..MOST_TYPES {
        let Some(inputs) = list(&inputs, rank) else { return };
        if !site.is_at_end() && results == 1 {
            steps.push(Step::insert(Cost::Guess, site.at, format!("({inputs}) -> ")));
        } else if let Some(outputs) = list(&outputs, 0).filter(|_| site.is_at_end()) {
            let outputs = if results == 1 { outputs } else { format!("({outputs})") };
            steps.push(site.add(Cost::Guess, &format!("({inputs}) -> {outputs}")));
        }
    }
}

/// The parser is stuck at types that the syntax has no place for, or before a place that lacks one.
fn around_colon(site: &Site, steps: &mut Vec<Step>) {
    let (outline, statement) = (site.outline, site.statement());
    if site.found().is_none() {
        return;
    }
    // As in `lower_bound(%c1)`.
    if site.expected_tokens().eq([":"])
        && site.previous() == Some(Kind::Value)
        && outline.is(site.token, ')')
    {
        let before =
            statement.head.to(site.token).filter(|&it| outline.kind(it) == Some(Kind::Value));
        let slot = site.op().and_then(|op| op.operands.get(before.count().checked_sub(1)?));
        let fitting = slot.and_then(|slot| candidates(site, Some(slot)).into_iter().next());
        steps.extend(fitting.map(|ty| site.add(Cost::Likely, &format!(": {ty}"))));
    }
    let rest = site.token.to(statement.tokens.end);
    let is_only_types = || {
        let types = types_in(site, rest.clone());
        let mut others = rest.clone().filter(|&token| !types.iter().any(|ty| ty.contains(token)));
        !types.is_empty()
            && others.all(|it| ["->", "to", "into", ",", ":", "(", ")"].contains(&outline.word(it)))
    };
    if site.expects(Expected::Op) || *site.kind() == FaultKind::UnknownOp {
        if site.token > statement.head && is_only_types() {
            steps.push(removal(site, site.read_end()..site.statement_end(), ""));
        }
    } else if site.starts_type(site.token + 1)
        && let Some(ty) = types_in(site, rest.clone()).first()
    {
        steps.push(removal(site, site.read_end()..outline.tokens[ty.end - 1].end, ""));
    }
}

/// The step that writes `kept` for `bytes`, whose types the op's syntax does not state.
fn removal(site: &Site, bytes: Range<usize>, kept: &str) -> Step {
    let op = site.op().map(|op| op.name.clone()).unwrap_or_default();
    let within = own_types(site)
        .into_iter()
        .filter(|ty| bytes.contains(&site.outline.tokens[ty.start].start));
    let dropped = within.map(|ty| (op.clone(), text(site, &ty).to_owned())).collect();
    Step { dropped, ..Step::replace(Cost::Form, bytes, kept) }
}

/// The parser is stuck in what is no type, but one key away from a type of the example.
fn misspelt(site: &Site, steps: &mut Vec<Step>) {
    let (outline, source) = (site.outline, site.outline.text);
    let is_type = |text: &str| opbook_ir::parse_type(site.fragment.context, text).is_ok();
    let mut known: Vec<_> =
        types_in(site, outline.tokens.ids()).iter().map(|ty| text(site, ty)).collect();
    known.sort_unstable();
    known.dedup();
    let starts = outline
        .own_tokens(site.id)
        .filter(|&it| matches!(outline.kind(it), Some(Kind::Word | Kind::Bang)));
    for start in starts.map(|token| outline.tokens[token].start).filter(|&start| start <= site.at) {
        for &ty in known
            .iter()
            .filter(|ty| ty.contains('<') && site.at <= start + ty.len())
            .take(MOST_WRITTEN)
        {
            let is_slip = |&end: &usize| {
                source.get(start..end).is_some_and(|it| {
                    strsim::osa_distance(it, ty) == 1 && !is_type(it) && !it.ends_with([' ', '\n'])
                })
            };
            if !source[start..].starts_with(ty) && is_type(ty) {
                let ends = (start + ty.len() - 1..=start + ty.len() + 1).filter(is_slip);
                steps.extend(ends.map(|end| Step::replace(Cost::Slip, start..end, ty)));
            }
        }
    }
}

/// One value has two types.
fn conflict(site: &Site, steps: &mut Vec<Step>) {
    let [later, earlier] = &site.details().types[..] else { return };
    let (later, earlier) = (later.to_string(), earlier.to_string());
    // A width that nobody uses, one key away from the other type, is a slip.
    let is_slip = |wrong: &str, right: &str| {
        let scalar = wrong.trim_end_matches('>').rsplit(['x', '<']).next().unwrap_or(wrong);
        let is_odd =
            is_scalar(scalar) && scalar[1..].parse::<u16>().is_ok_and(|it| !it.is_power_of_two());
        is_odd && likeness(wrong, right) == Some(Cost::Slip)
    };
    let definer =
        site.error.earlier.as_ref().map(|it| site.outline.owners[site.outline.token_at(it.start)]);
    for (id, wrong, right) in [(Some(site.id), &later, &earlier), (definer, &earlier, &later)] {
        let types = id.map(|id| types_in(site, site.outline.own_tokens(id))).unwrap_or_default();
        let cost = if is_slip(wrong, right) { Cost::Slip } else { Cost::Guess };
        for ty in types.iter().filter(|ty| is_spelling_of(text(site, ty), wrong)).take(MOST_TYPES) {
            steps.push(Step::replace(cost, site.outline.bytes(ty.clone()), right));
        }
    }
}

fn is_spelling_of(written: &str, printed: &str) -> bool {
    let marks = |text: &str| text.split_whitespace().collect::<String>();
    marks(written) == marks(printed)
}

/// A list has more or fewer types than there are values.
fn list_length(site: &Site, steps: &mut Vec<Step>) {
    let (outline, statement, types) = (site.outline, site.statement(), own_types(site));
    let end = site.statement_end();
    if site.token < statement.head {
        let results = candidates(site, site.op().and_then(|op| op.results.first()));
        return steps
            .extend(results.first().map(|ty| Step::insert(Cost::Guess, end, format!(" -> {ty}"))));
    }
    if site.details().topic != Some(Topic::Type) {
        return;
    }
    if types.is_empty() {
        let operands = candidates(site, site.slot()).into_iter().take(MOST_TYPES);
        return steps.extend(operands.map(|ty| Step::insert(Cost::Guess, end, format!(" : {ty}"))));
    }
    let ends_list = |ty: &&Tokens| !outline.is(ty.end, ',');
    for last in types.iter().filter(ends_list).take(2) {
        let bytes = outline.bytes(last.clone());
        let fitting = site.slot().and_then(|slot| candidates(site, Some(slot)).into_iter().next());
        let added = fitting.unwrap_or_else(|| text(site, last).to_owned());
        steps.push(Step::insert(Cost::Guess, bytes.end, format!(", {added}")));
        if last.start.previous().is_some_and(|it| outline.is(it, ',')) {
            steps.push(Step::replace(
                Cost::Guess,
                outline.tokens[last.start - 1].start..bytes.end,
                "",
            ));
        }
    }
}

/// The types of a list may stand in the order of the operands where the format has another.
fn reorder(site: &Site, steps: &mut Vec<Step>) {
    const LONGEST_LIST: usize = 4;
    let (outline, types) = (site.outline, own_types(site));
    let Some(wrong) = site.details().types.first().map(Type::to_string) else { return };
    let lists = types.chunk_by(|one, next| outline.is(one.end, ',') && one.end + 1 == next.start);
    for list in lists.filter(|list| list.len() <= LONGEST_LIST) {
        let Some(from) = list.iter().position(|ty| is_spelling_of(text(site, ty), &wrong)) else {
            continue;
        };
        let moved = |to: usize| {
            let mut order: Vec<_> = list.iter().collect();
            let ty = order.remove(from);
            order.insert(to, ty);
            order
        };
        let reversed = list.iter().rev().collect();
        for order in (0..list.len()).filter(|&to| to != from).map(moved).chain([reversed]) {
            let edits = list
                .iter()
                .zip(order)
                .map(|(at, ty)| (outline.bytes(at.clone()), text(site, ty).to_owned()));
            steps.push(Step::new(Cost::Form, edits));
        }
    }
}

/// A type does not satisfy its constraint.
fn unfit(site: &Site, steps: &mut Vec<Step>) {
    let (outline, types) = (site.outline, own_types(site));
    let (Some(op), Some(slot), Some(wrong)) =
        (site.op(), site.slot(), site.details().types.first())
    else {
        return;
    };
    // A function type where the syntax has the operand's type alone.
    if let Some(([input], _)) = wrong.as_function()
        && let Some(signature) =
            outline.after_colon(site.statement().head.to(site.statement().tokens.end))
    {
        return steps.push(removal(site, outline.bytes(signature), &input.to_string()));
    }
    let printed = wrong.to_string();
    let places: Vec<_> =
        types.iter().filter(|ty| is_spelling_of(text(site, ty), &printed)).collect();
    // Keeps the width if it can: `f32` for `i32`.
    let width = printed
        .trim_end_matches('>')
        .rsplit(|c: char| !c.is_ascii_digit())
        .next()
        .unwrap_or_default();
    let mut scalars = SCALARS;
    scalars.sort_by_key(|it| it[1..] != *width);
    let parse = |text: &str| opbook_ir::parse_type(site.fragment.context, text).ok();
    let others = scalars.iter().filter_map(|it| parse(it)).map(|it| wrong.with_element(it));
    let deeper =
        printed.split_once('<').and_then(|(name, rest)| parse(&format!("{name}<1x{rest}")));
    for ty in others.chain(deeper).filter(|ty| admits(site, op, slot, ty)).take(2) {
        let edits = places.iter().map(|&it| (outline.bytes(it.clone()), ty.to_string()));
        steps.push(Step::new(Cost::Guess, edits.clone()));
        steps.push(Step::new(Cost::Guess, edits.take(1)));
    }
}
