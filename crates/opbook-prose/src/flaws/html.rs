//! Angle brackets that Markdown takes for HTML.

use std::ops::Range;

use opbook_source::Safety;
use rustc_hash::FxHashSet;

use super::{Flaw, FlawKind};
use crate::{Change, InlineKind, Prose};

/// Elements that are complete without an end tag.
const STANDALONE: &[&str] =
    &["br", "hr", "wbr", "p", "li", "tr", "td", "th", "dd", "dt", "thead", "tbody"];

pub(super) fn find(prose: &Prose, flaws: &mut Vec<Flaw>) {
    let text = prose.text().as_str();
    let mut tags = Vec::new();
    for run in prose.runs().iter().filter(|run| !text[run.range.clone()].starts_with("$$")) {
        for inline in &run.inlines {
            let range = inline.range.clone();
            match inline.kind {
                InlineKind::Html => tags.push((range, true)),
                InlineKind::Autolink
                    if is_attached(text, range.start) && !text[range.clone()].contains("://") =>
                {
                    flaws.push(swallowed(text, range, FlawKind::AccidentalLink, true));
                }
                _ => {}
            }
        }
    }
    for block in &prose.outline().html_blocks {
        tags_of_block(text, block.clone(), &mut tags, flaws);
    }
    let closed: FxHashSet<String> = tags
        .iter()
        .filter_map(|(range, _)| text[range.clone()].strip_prefix("</").map(name))
        .collect();
    let shortcodes = shortcodes(text);
    let has_layout = ["table", "ul", "ol", "dl"].iter().any(|name| closed.contains(*name));
    for (range, inline) in tags {
        let after = shortcodes.partition_point(|inside| inside.start <= range.start);
        if shortcodes[..after].last().is_some_and(|inside| range.start < inside.end) {
            continue;
        }
        let tag = &text[range.clone()];
        let name = name(&tag[1..]);
        let deliberate = tag.starts_with("</")
            || tag.starts_with("<!--")
            || tag.ends_with("/>")
            || tag.contains("=\"") && !is_attached(text, range.start)
            || text[..range.start].ends_with("{{")
            || closed.contains(&name);
        if deliberate {
            continue;
        }
        if !STANDALONE.contains(&name.as_str()) {
            flaws.push(swallowed(text, range, FlawKind::SwallowedTag, inline));
        } else if inline && !has_layout && is_parameter(text, &range, &name) {
            flaws.push(swallowed(text, range, FlawKind::ParameterTag, inline));
        }
    }
}

/// Whether an element that needs no end tag stands as in "a ptr<p> value", inside a sentence.
fn is_parameter(text: &str, tag: &Range<usize>, name: &str) -> bool {
    let ends_word = text[tag.end..].starts_with([' ', ',', '.', ';', ')']);
    is_attached(text, tag.start) && ends_word && !matches!(name, "br" | "hr" | "wbr")
}

/// What stands inside Hugo's paired shortcodes, such as `{{< highlight >}}`, and is no Markdown.
fn shortcodes(text: &str) -> Vec<Range<usize>> {
    let marks: Vec<usize> = text.match_indices("{{<").map(|(at, _)| at).collect();
    let is_pair = |pair: &&[usize]| text[pair[1] + 3..].trim_start().starts_with('/');
    marks.windows(2).filter(is_pair).map(|pair| pair[0]..pair[1]).collect()
}

fn name(tag: &str) -> String {
    let length =
        tag.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'-').count();
    tag[..length].to_ascii_lowercase()
}

fn is_attached(text: &str, offset: usize) -> bool {
    text[..offset].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
}

fn tags_of_block(
    text: &str,
    block: Range<usize>,
    tags: &mut Vec<(Range<usize>, bool)>,
    flaws: &mut Vec<Flaw>,
) {
    let mut at = block.start;
    while let Some(start) = text[at..block.end].find('<').map(|found| at + found) {
        let rest = &text[start..block.end];
        let is_comment = rest.starts_with("<!--");
        at = start + 1;
        if is_comment {
            let Some(length) = rest.find("-->") else {
                let changes = vec![Change::insert(start, "\\")];
                let kind = FlawKind::UnclosedComment;
                let range = start..start + 4;
                return flaws.push(Flaw { kind, range, changes, safety: Safety::Unsafe });
            };
            at = start + length;
        } else if rest[1..].starts_with(|c: char| c.is_ascii_alphabetic() || "/?!".contains(c)) {
            let length = rest[1..].find(['>', '<']).map_or(rest.trim_end().len(), |end| end + 1);
            at = start + length + usize::from(rest[length..].starts_with('>'));
            tags.push((start..at, false));
        }
    }
}

fn swallowed(text: &str, range: Range<usize>, kind: FlawKind, inline: bool) -> Flaw {
    let changes = match whole_type(text, range.clone()) {
        // Inside an HTML block, neither backticks nor a backslash have any effect.
        _ if !inline => vec![Change::new(range.start..range.start + 1, "&lt;")],
        Some(whole) => vec![Change::new(whole.clone(), format!("`{}`", &text[whole]))],
        None => vec![Change::insert(range.start, "\\")],
    };
    Flaw { kind, range, changes, safety: Safety::Safe }
}

/// The word that a tag is part of, such as `!llvm.ptr<f32>`, if it can be set as code.
fn whole_type(text: &str, tag: Range<usize>) -> Option<Range<usize>> {
    const LONGEST: usize = 200;
    let is_part = |c: char| c.is_ascii_alphanumeric() || "_.:!#<?".contains(c);
    let before = &text[text.ceil_char_boundary(tag.start.saturating_sub(LONGEST))..tag.start];
    let start = tag.start - (before.len() - before.trim_end_matches(is_part).len());
    let open = text[start..tag.start].matches('<').count();
    let end = tag.end + open;
    let whole = text.get(start..end)?;
    let apart =
        text[..start].chars().next_back().is_none_or(|c| c.is_whitespace() || "(\"'".contains(c));
    (start < tag.start
        && apart
        && text[tag.end..end].chars().all(|c| c == '>')
        && !whole.contains(['\n', '`'])
        && !text[end..].starts_with(|c: char| c.is_alphanumeric() || ":`<>".contains(c)))
    .then_some(start..end)
}
