//! The types and attributes that a text shows.
//!
//! Where C++ parses a type, the dialect's documentation is the only place that says how it is
//! written.

use std::ops::Range;

use opbook_ir::{Attribute, Context, Type};
use opbook_ods::{Definition, Model};
use rustc_hash::{FxHashMap, FxHashSet};

/// Longer ones would not make a readable example.
const LONGEST: usize = 240;

const CONTAINERS: [&str; 5] = ["tensor", "memref", "vector", "complex", "tuple"];

/// What the descriptions of one dialect show, the commonest first.
#[derive(Default)]
pub(crate) struct Documented {
    pub types: Vec<Type>,
    pub attributes: Vec<Attribute>,
    aliases: FxHashMap<String, String>,
}

impl Documented {
    pub(crate) fn read(context: &Context, model: &Model, dialect: &str) -> Documented {
        let is_own = |it: &Definition<'_>| it.dialect().is_some_and(|own| own.name == dialect);
        let texts: Vec<&str> =
            model.definitions().filter(is_own).map(|it| it.description().as_str()).collect();
        let mut shown = Documented::default();
        for text in &texts {
            for pair in spans(text).windows(2) {
                let (name, value) = (&text[pair[0].clone()], &text[pair[1].clone()]);
                if text[pair[0].end..pair[1].start].trim() == "="
                    && is_alias(name)
                    && !value.contains("..")
                {
                    shown.aliases.entry(name.to_owned()).or_insert_with(|| one_line(value));
                }
            }
        }
        let (mut counts, mut order) = (FxHashMap::default(), Vec::new());
        for text in texts.iter().flat_map(|text| spans(text).into_iter().map(|span| &text[span])) {
            let count = counts.entry(text).or_insert(0_usize);
            order.extend((*count == 0).then_some(text));
            *count += 1;
        }
        order.sort_by_key(|text| std::cmp::Reverse(counts[text]));
        // A plain `tensor<4xf32>` teaches nothing.
        order.retain(|text| text.contains(['!', '#', ',']));
        // Prose says `!gpu.mma_matrix` of a type that is always written with parameters.
        let with_body: FxHashSet<&str> =
            order.iter().filter_map(|text| Some(text.split_once('<')?.0)).collect();
        order.retain(|text| !with_body.contains(text));
        for text in
            order.into_iter().filter_map(|text| shown.usable(text, model)).collect::<Vec<_>>()
        {
            if text.starts_with('#') {
                shown.attributes.extend(opbook_ir::parse_attribute(context, &text, None).ok());
            } else {
                shown.types.extend(opbook_ir::parse_type(context, &text).ok());
            }
        }
        shown
    }

    /// Whether a type or attribute stands like this in the descriptions, alone or within another.
    pub(crate) fn has(&self, text: &str) -> bool {
        let all = self
            .types
            .iter()
            .map(Type::to_string)
            .chain(self.attributes.iter().map(Attribute::to_string));
        all.into_iter().any(|own| {
            own.match_indices(text).any(|(at, _)| !own[at + text.len()..].starts_with('<'))
        })
    }

    /// The types in `text`, each once.
    pub(crate) fn types_in(&self, context: &Context, model: &Model, text: &str) -> Vec<Type> {
        let mut seen = FxHashSet::default();
        let texts = spans(text).into_iter().map(|span| &text[span]).filter(|it| seen.insert(*it));
        let is_whole = |text: &&str| text.contains('<') || self.has(text);
        let texts = texts.filter(is_whole).filter_map(|text| self.usable(text, model));
        texts.filter_map(|text| opbook_ir::parse_type(context, &text).ok()).collect()
    }

    /// `text` with its aliases expanded, unless it is a sketch or needs a dialect that may be absent.
    fn usable(&self, text: &str, model: &Model) -> Option<String> {
        let (text, mut expanded, mut copied) = (one_line(text), String::new(), 0);
        for (start, _) in text.match_indices(['#', '!']) {
            let end = name_end(&text, start + 1);
            let name = &text[start..end];
            if is_alias(name) && !text[end..].starts_with('<') {
                expanded.extend([&text[copied..start], self.aliases.get(name)?]);
                copied = end;
            } else {
                model.dialect(name[1..].split('.').next()?)?;
            }
        }
        expanded.push_str(&text[copied..]);
        let is_outdated = expanded.split_once("<\"").is_some_and(|(name, _)| is_alias(name));
        let is_sketch =
            is_outdated || ["..", "`", "$", "//", "%"].iter().any(|sign| expanded.contains(sign));
        (expanded.len() <= LONGEST && !is_sketch).then_some(expanded)
    }
}

/// The places of whatever looks like a container, or like a dialect's type or attribute.
pub(crate) fn spans(text: &str) -> Vec<Range<usize>> {
    let (mut spans, mut at) = (Vec::new(), 0);
    while let Some(skipped) =
        text[at..].find(|c: char| c.is_ascii_alphabetic() || c == '!' || c == '#')
    {
        let start = at + skipped;
        at = name_end(text, start + 1);
        let has_sigil = text[start..].starts_with(['!', '#']) && at > start + 1;
        if text[at..].starts_with('<') && (has_sigil || CONTAINERS.contains(&&text[start..at])) {
            if let Some(end) = closing(text, at) {
                at = end;
                spans.push(start..end);
            }
        } else if has_sigil {
            spans.push(start..at);
        }
    }
    spans
}

fn name_end(text: &str, start: usize) -> usize {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.';
    let rest = &text[start..];
    start + rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())].trim_end_matches('.').len()
}

fn closing(text: &str, open: usize) -> Option<usize> {
    let (bytes, mut depth) = (text.as_bytes(), 0);
    (open..bytes.len().min(open + 2 * LONGEST)).find_map(|at| {
        depth +=
            i32::from(bytes[at] == b'<') - i32::from(bytes[at] == b'>' && bytes[at - 1] != b'-');
        (depth == 0).then_some(at + 1)
    })
}

fn is_alias(name: &str) -> bool {
    name.starts_with(['#', '!']) && !name.contains(['.', '<'])
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_are_found_in_prose() {
        let text = "Use !a.b<(i1) -> i2>, a `tensor<4x!a.c>` or !a.token. Wow! No vector<, é #";
        let found: Vec<&str> = spans(text).into_iter().map(|span| &text[span]).collect();
        assert_eq!(found, ["!a.b<(i1) -> i2>", "tensor<4x!a.c>", "!a.token"]);
    }
}
