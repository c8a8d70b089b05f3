//! A misspelt name of a type, an attribute, a keyword, an enum's case or a value.

use opbook_ir::{Expected, Topic};
use opbook_judge::{Concern, FaultKind};
use opbook_syntax::{Kind, TokenId};

use super::likeness::{likeness, nearest};
use super::site::{CONTAINERS, SCALARS, is_keyword, is_scalar};
use super::{Cost, Site, Step};

const ATTRIBUTE_WORDS: [&str; 9] = [
    "affine_map",
    "affine_set",
    "array",
    "dense",
    "dense_resource",
    "false",
    "strided",
    "true",
    "unit",
];

const AFFINE_OPERATORS: [&str; 3] = ["floordiv", "ceildiv", "mod"];

pub(super) fn propose(site: &Site, steps: &mut Vec<Step>) {
    if matches!(site.found(), Some(Kind::Word | Kind::Number)) {
        keyword(site, steps);
        builtin_word(site, steps);
    }
    if site.error.fault.is_about(Concern::UnknownName) {
        dialect_name(site, steps);
    } else if *site.kind() == FaultKind::UndefinedValue
        || !site.is_stuck() && site.word().starts_with('^')
    {
        value(site, steps);
    } else if let Some(suggestion) = &site.details().suggestion
        && *site.kind() != FaultKind::UnknownOp
        && let Some(cost) = likeness(site.word(), suggestion)
    {
        steps.push(Step::replace(cost, site.range(), suggestion));
    } else if site.kind().follows_parsing() {
        attribute_key(site, steps);
    } else if !site.is_stuck()
        && site.token > site.statement().head
        && is_keyword(site.word())
        && !site.starts_type(site.token)
    {
        enum_case(site, steps);
    }
}

fn keyword(site: &Site, steps: &mut Vec<Step>) {
    let keywords = site.possible_tokens().filter(|token| is_keyword(token));
    for (cost, keyword) in nearest(site.word(), keywords.clone()) {
        steps.push(Step::replace(cost, site.range(), keyword));
    }
    // Native code does not list its optional keywords, but the op's description will show them.
    if let Some(op) = site.op().filter(|op| op.assembly_format.is_none() && site.word().len() > 3) {
        let shown = op.description.as_str().split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let near =
            nearest(site.word(), shown.filter(|it| it.len().abs_diff(site.word().len()) <= 1));
        let slips = near.into_iter().filter(|&(cost, _)| cost <= Cost::Slip);
        steps.extend(slips.map(|(cost, keyword)| Step::replace(cost, site.range(), keyword)));
    }
    // A blank may be missing, as in `tof32`.
    for keyword in keywords.filter(|it| site.word().len() > it.len() && site.word().starts_with(it))
    {
        let rest = &site.word()[keyword.len()..];
        if is_scalar(rest) || CONTAINERS.contains(&rest) {
            steps.push(Step::insert(Cost::Slip, site.at + keyword.len(), " "));
        }
    }
}

/// A word that native code refuses may be a case of one of the dialect's enums.
fn enum_case(site: &Site, steps: &mut Vec<Step>) {
    let model = site.op().and_then(|op| site.fragment.model(&op.dialect.name));
    let cases = model.iter().flat_map(|model| &model.enums).flat_map(|it| &it.cases);
    let is_near = |case: &&str| case.len().abs_diff(site.word().len()) <= 1;
    let near = nearest(site.word(), cases.map(|case| case.keyword.as_str()).filter(is_near));
    steps.extend(
        near.into_iter()
            .filter(|it| it.0 <= Cost::Slip)
            .map(|(cost, case)| site.rename(cost, site.token, case)),
    );
}

/// A word where a type or an attribute belongs.
fn builtin_word(site: &Site, steps: &mut Vec<Step>) {
    let word = site.word();
    let wants_attribute = site.expects(Expected::Attribute);
    if site.expects(Expected::Type) || site.expects(Expected::FunctionType) || wants_attribute {
        let has_parameters = site.outline.is(site.token + 1, '<');
        let names: &[&str] = if has_parameters { &CONTAINERS } else { &SCALARS };
        for (cost, name) in nearest(word, names.iter().copied()) {
            // `f8` is a float that has since been renamed, and no slip for `i8`.
            let is_other_kind = word.len() == name.len()
                && word.get(1..) == name.get(1..)
                && word.starts_with(['f', 'i']);
            // `t1` and `T2` stand for any type.
            let is_placeholder = word.len() == 2 && word.starts_with(['t', 'T']);
            if !is_other_kind && !is_placeholder {
                steps.push(Step::replace(cost, site.range(), name));
            }
        }
        if let Some(container) =
            CONTAINERS.iter().find(|it| word.starts_with(*it) && !has_parameters)
        {
            steps.push(Step::insert(Cost::Slip, site.at + container.len(), "<"));
        }
        // As `TensorDesc` for `!xegpu.tensor_desc`.
        for model in site.dialects().into_iter().filter_map(|it| site.fragment.model(it)) {
            for ty in &model.types {
                if ty
                    .mnemonic
                    .as_ref()
                    .is_some_and(|it| it == word || likeness(word, it) == Some(Cost::Spelling))
                {
                    steps.push(site.rename(Cost::Form, site.token, &ty.name));
                }
            }
        }
    }
    if wants_attribute {
        for (cost, name) in nearest(word, ATTRIBUTE_WORDS) {
            steps.push(Step::replace(cost, site.range(), name));
        }
    }
    if site.outline.own_tokens(site.id).any(|token| site.outline.word(token).starts_with("affine_"))
    {
        let operators = AFFINE_OPERATORS.iter().filter_map(|&it| {
            let cost = likeness(word, it).or(it.ends_with(word).then_some(Cost::Likely))?;
            Some(site.rename(cost, site.token, it))
        });
        steps.extend(operators);
    }
}

/// `!dialect.name` or `#dialect.name`.
fn dialect_name(site: &Site, steps: &mut Vec<Step>) {
    let outline = site.outline;
    let is_name = |&token: &TokenId| matches!(outline.kind(token), Some(Kind::Bang | Kind::Hash));
    let Some(token) = [Some(site.token), site.token.previous()].into_iter().flatten().find(is_name)
    else {
        return;
    };
    let written = outline.word(token);
    let Some((prefix, mnemonic)) = written.split_once('.') else { return };
    let Some(model) = site.fragment.model(&prefix[1..]) else { return };
    let definitions = if prefix.starts_with('!') { &model.types } else { &model.attributes };
    let own = definitions.iter().filter(|it| it.dialect.name == prefix[1..]);
    for (cost, name) in nearest(mnemonic, own.filter_map(|it| it.mnemonic.as_deref())) {
        steps.push(site.rename(cost, token, &format!("{prefix}.{name}")));
    }
    let declared = site.slot_at(token).and_then(|slot| slot.constraint.definition.as_ref());
    if let Some(declared) = declared.filter(|it| it.name.starts_with(prefix)) {
        // The format allows nothing else there, so a name that is at all like it has moved.
        let cost =
            if likeness(written, &declared.name).is_some() { Cost::Form } else { Cost::Likely };
        steps.insert(0, site.rename(cost, token, &declared.name));
    }
}

/// A value or a block that a whole function uses and does not define.
fn value(site: &Site, steps: &mut Vec<Step>) {
    let (outline, written) = (site.outline, site.word());
    let is_block = written.starts_with('^');
    let end = if is_block { outline.tokens.end() } else { site.token };
    let others = TokenId::FIRST.to(end).filter(|&it| outline.kind(it) == outline.kind(site.token));
    let mentions = |name: &str| outline.tokens.ids().filter(|&it| outline.word(it) == name).count();
    let digits = |name: &str| name.matches(char::is_numeric).collect::<String>();
    for (cost, name) in nearest(written, others.map(|token| outline.word(token))) {
        // `%c0` and `%c1`, `%lhs` and `%rhs`, or `%dimx` and `%dimy` are one key apart, and yet two
        // values. If nothing else uses the one, it is there for this use.
        let differs_at_edge = written.len() == name.len()
            && (written.get(2..) == name.get(2..)
                || written.get(..name.len() - 1) == name.get(..name.len() - 1));
        let is_other_name = digits(written) != digits(name)
            || written.len().max(name.len()) < 4
            || differs_at_edge && mentions(name) > 1;
        let cost = if is_other_name { cost.max(Cost::Likely) } else { cost };
        steps.push(site.rename(cost, site.token, name));
    }
}

/// The key of an attribute that the op needs.
fn attribute_key(site: &Site, steps: &mut Vec<Step>) {
    let outline = site.outline;
    let Some(slot) = site.slot().filter(|_| site.details().topic == Some(Topic::Attribute)) else {
        return;
    };
    let is_key =
        |&token: &TokenId| outline.kind(token) == Some(Kind::Word) && outline.is(token + 1, '=');
    for token in outline.own_tokens(site.id).filter(is_key) {
        let cost = likeness(outline.word(token), &slot.name);
        steps.extend(cost.map(|cost| Step::replace(cost, outline.span(token), &slot.name)));
    }
}
