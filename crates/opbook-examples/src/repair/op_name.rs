//! An op's name that is misspelt, has moved, or lacks its dialect.

use std::hash::BuildHasher;
use std::sync::Arc;

use opbook_judge::FaultKind;
use opbook_ods::{Model, Op};
use opbook_source::Cache;
use opbook_syntax::Kind;
use rustc_hash::FxBuildHasher;

use super::likeness::{letters, likeness, nearest, words};
use super::{Cost, Site, Step};
use crate::complete::{Fragment, PlacedFault};

/// Finds the ops whose names may be like a given one, without going through all of a dialect's.
#[derive(Default)]
pub(super) struct OpIndex(Cache<(usize, u64), OpsByKey>);

/// The hash of each key of each op of one dialect, with the op's position in the model; sorted.
type OpsByKey = Vec<(u64, usize)>;

/// A key that more ops share says little about any of them.
const MOST_OPS_PER_KEY: usize = 12;

impl OpIndex {
    fn alike<'m>(&self, model: &'m Model, dialect: &str, mnemonic: &str) -> Vec<&'m str> {
        let build = || {
            let own = model.ops.iter().enumerate().filter(|(_, op)| op.dialect.name == dialect);
            let keyed = |(position, op): (usize, &Arc<Op>)| {
                keys(op.mnemonic()).into_iter().map(move |key| (key, position))
            };
            let mut index: OpsByKey = own.flat_map(keyed).collect();
            index.sort_unstable();
            index
        };
        let place = (std::ptr::from_ref(model).addr(), FxBuildHasher.hash_one(dialect));
        let index = self.0.get(&place, build);
        let with_key = |key: u64| {
            let from = &index[index.partition_point(|it| it.0 < key)..];
            from.iter().take_while(move |it| it.0 == key).take(MOST_OPS_PER_KEY)
        };
        let ops = keys(mnemonic).into_iter().flat_map(with_key);
        ops.map(|&(_, position)| model.ops[position].mnemonic()).collect()
    }
}

/// The hashes of the name as it is, without each letter, and in sorted words without each word. Two
/// names that differ by a slip or by a word share one of these.
fn keys(name: &str) -> Vec<u64> {
    let (letters, mut words) = (letters(name), words(name));
    words.sort();
    let mut text = String::new();
    let mut key = |parts: &mut dyn Iterator<Item = &str>| {
        text.clear();
        text.extend(parts);
        FxBuildHasher.hash_one(&text)
    };
    let mut keys = vec![key(&mut [&*letters].into_iter())];
    for at in 0..letters.len() {
        keys.push(key(&mut [&letters[..at], &letters[at + 1..]].into_iter()));
    }
    if words.len() > 1 {
        for left_out in 0..=words.len() {
            let kept = words.iter().enumerate().filter(|&(at, _)| at != left_out);
            keys.push(key(&mut kept.map(|(_, word)| word.as_str())));
        }
    }
    keys.sort_unstable();
    keys.dedup();
    keys
}

pub(super) fn propose(site: &Site, steps: &mut Vec<Step>) {
    let quote = if site.found() == Some(Kind::String) { "\"" } else { "" };
    for (cost, name) in candidates(site) {
        // Without its dialect, a name may be right in one region and wrong in another.
        steps.push(match site.word().contains('.') {
            true => site.rename(cost, site.token, &format!("{quote}{name}{quote}")),
            false => Step::replace(cost, site.range(), format!("{quote}{name}{quote}")),
        });
    }
    // A type or an attribute on its own, without its sigil.
    if *site.kind() == FaultKind::UnknownOp && site.token == site.statement().tokens.start {
        let (name, model) =
            (site.word(), site.word().split('.').next().and_then(|it| site.fragment.model(it)));
        if model.is_some_and(|model| model.find_type(name).is_some()) {
            steps.push(site.rename(Cost::Slip, site.token, &format!("!{name}")));
        } else if model.is_some_and(|model| model.find_attribute(name).is_some()) {
            steps.push(site.rename(Cost::Slip, site.token, &format!("#{name}")));
        }
    }
    let is_nameless = site.expects(opbook_ir::Expected::Op) && site.token == site.statement().head;
    if is_nameless
        && site.token > site.statement().tokens.start
        && let Some(documented) = site.documented
    {
        steps.push(site.add(Cost::Guess, documented));
    }
}

/// The op that the unknown name at `error` most likely means.
pub(super) fn hint(
    fragment: &Fragment,
    error: &PlacedFault,
    documented: Option<&str>,
    ops: &OpIndex,
) -> Option<String> {
    let best =
        candidates(&Site::new(fragment, error, documented, ops)).into_iter().min_by_key(|it| it.0);
    best.filter(|&(cost, _)| cost <= Cost::Likely).map(|(_, name)| name)
}

fn candidates(site: &Site) -> Vec<(Cost, String)> {
    let (fragment, statement) = (site.fragment, site.statement());
    let starts_line = site.outline.tokens.get(site.token).is_some_and(|it| it.starts_line);
    if *site.kind() != FaultKind::UnknownOp || site.token != statement.head && !starts_line {
        return Vec::new();
    }
    let written = site.word().trim_matches('"');
    let exists = |name: &str| fragment.context.definition(name).is_some();
    let mut found = Vec::new();
    let mut near_in = |dialect: &str, mnemonic: &str, least: Cost| {
        let Some(model) = fragment.model(dialect) else { return };
        let near = nearest(mnemonic, site.ops.alike(model, dialect, mnemonic));
        found.extend(
            near.into_iter().map(|(cost, it)| (cost.max(least), format!("{dialect}.{it}"))),
        );
    };
    let (dialect, mnemonic) = written.split_once('.').unwrap_or(("", written));
    let is_known = !dialect.is_empty() && fragment.model(dialect).is_some();
    let others = site.dialects();
    if is_known {
        near_in(dialect, mnemonic, Cost::Spelling);
    } else if dialect.is_empty() {
        // As `retrun` in a function.
        let parent = statement.parent.and_then(|parent| fragment.definition(parent));
        if let Some(implied) = parent.and_then(|op| fragment.context.default_dialect(&op.name)) {
            near_in(implied, written, Cost::Spelling);
            found.iter_mut().for_each(|(_, name)| *name = name[implied.len() + 1..].to_owned());
        }
    }

    let mut offer = |cost: Cost, name: String| {
        if exists(&name) {
            found.push((cost, name));
        }
    };
    let home = (fragment.conventions.former_home)(mnemonic);
    if let Some(home) = home {
        offer(if is_known { Cost::Likely } else { Cost::Slip }, format!("{home}.{mnemonic}"));
    }
    for other in &others {
        let is_doubtful = is_known || dialect.is_empty() && home.is_some();
        offer(if is_doubtful { Cost::Likely } else { Cost::Slip }, format!("{other}.{written}"));
        if is_known {
            offer(Cost::Guess, format!("{other}.{mnemonic}"));
        }
    }
    for other in others.iter().chain(fragment.conventions.core_dialects) {
        if !is_known
            && !dialect.is_empty()
            && likeness(dialect, other).is_some_and(|it| it <= Cost::Slip)
        {
            offer(Cost::Slip, format!("{other}.{mnemonic}"));
        } else if let Some(rest) = written.strip_prefix(other).filter(|_| dialect.is_empty()) {
            offer(Cost::Slip, format!("{other}.{}", rest.trim_start_matches(['_', '$'])));
        }
    }

    // An example is there to show its op, so a name that is at all like it means it.
    if let Some(documented) = site.documented
        && let Some((own_dialect, own)) = documented.split_once('.')
        && (own_dialect == dialect || dialect.is_empty())
    {
        let is_shown = site
            .outline
            .statements
            .ids()
            .filter_map(|id| fragment.definition(id))
            .any(|it| it.name == documented);
        let cost = match likeness(mnemonic, own) {
            _ if mnemonic == own => Some(Cost::Spelling),
            Some(cost) if is_shown => Some(cost),
            Some(cost) if cost <= Cost::Likely => Some(Cost::Spelling),
            Some(_) => Some(Cost::Likely),
            None => (!is_shown && is_known).then_some(Cost::Remote),
        };
        found.splice(0..0, cost.map(|cost| (cost, documented.to_owned())));
    }
    found
}
