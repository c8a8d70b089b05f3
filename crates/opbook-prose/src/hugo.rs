//! Text that stops Hugo's build. What is accepted here is what Hugo 0.168 was seen to build.

use std::ops::Range;

use opbook_source::Safety;

use crate::{Change, Fence, Prose, lines};

/// A place at which Hugo gives up on the whole site.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HugoObstacle {
    pub kind: HugoObstacleKind,
    pub range: Range<usize>,
    /// What lets Hugo go on. It may be empty.
    pub changes: Vec<Change>,
    pub safety: Safety,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HugoObstacleKind {
    /// Braces on a fence's first line that are no list of attributes. The changes keep the meaning
    /// of its words.
    FenceAttributes,
    /// `{{%` or `{{<` that starts no shortcode, in code or outside.
    Shortcode,
}

impl Prose {
    /// What would stop Hugo, fences first.
    pub fn hugo_obstacles(&self) -> Vec<HugoObstacle> {
        let fences = self.fences().iter().filter_map(|fence| self.bad_attributes(fence));
        fences.chain(self.text().match_indices("{{").filter_map(|(at, _)| self.stray(at))).collect()
    }

    /// Hugo reads what stands between the line's first `{` and its first `}`.
    fn bad_attributes(&self, fence: &Fence) -> Option<HugoObstacle> {
        let line = &self.text()[fence.opening.clone()];
        let (open, close) = (line.find('{')?, line.find('}')?);
        let inside = line.get(open + 1..close)?;
        let flags = bare_flags(inside);
        if flags.as_ref().is_some_and(Vec::is_empty) {
            return None;
        }
        let start = fence.opening.start;
        let word = fence.words.iter().find(|word| word.range.contains(&(start + open)));
        // Braces that open the line are Pandoc's or MyST's, so the text is not meant for Hugo.
        let word = word?;
        let changes = match flags {
            Some(ends) => ends
                .into_iter()
                .map(|end| Change::insert(start + open + 1 + end, "=true"))
                .collect(),
            // Empty attributes come first, and Hugo reads no further.
            None if !word.key.starts_with('{') => vec![Change::insert(word.range.start, "{} ")],
            None => Vec::new(),
        };
        let range = start + open..start + close + 1;
        Some(HugoObstacle {
            kind: HugoObstacleKind::FenceAttributes,
            range,
            changes,
            safety: Safety::Safe,
        })
    }

    /// The `{{` at `at`, if Hugo takes it for the start of a shortcode and it is none.
    fn stray(&self, at: usize) -> Option<HugoObstacle> {
        const LONGEST_SHORTCODE: usize = 2000;
        let rest = &self.text()[at + 2..];
        let closer = match rest.bytes().next()? {
            b'%' => "%}}",
            b'<' => ">}}",
            _ => return None,
        };
        let inside = &rest[1..rest.floor_char_boundary(LONGEST_SHORTCODE)];
        let name = inside.trim_start().trim_start_matches(['/', ' ']);
        let is_closed = inside.find("}}").is_some_and(|end| inside[..end + 2].ends_with(closer));
        let is_escaped = inside.starts_with("/*");
        if is_escaped || is_closed && name.starts_with(char::is_alphabetic) {
            return None;
        }
        let is_comment = self.text()[lines::start_of(self.text(), at)..at].contains("//");
        let (change, safety) = if self.is_plain_text(at) {
            (Change::insert(at + 1, "\\"), Safety::Safe)
        } else if !is_comment && self.fence_at(at).is_some_and(Fence::looks_like_mlir) {
            (Change::insert(at + 1, " "), Safety::Safe)
        } else {
            // In a FileCheck pattern, which is what this nearly always is, `[%]` matches the same.
            (Change::new(at + 2..at + 3, format!("[{}]", &rest[..1])), Safety::Unsafe)
        };
        let kind = HugoObstacleKind::Shortcode;
        Some(HugoObstacle { kind, range: at..at + 3, changes: vec![change], safety })
    }
}

/// Where each name without a value ends in `a=1 b, c="x"`. `None` if something else is wrong.
fn bare_flags(attributes: &str) -> Option<Vec<usize>> {
    let mut ends = Vec::new();
    let mut rest = attributes.trim_start();
    while !rest.is_empty() {
        rest = match rest.strip_prefix(['.', '#']) {
            Some(class) => after_name(class)?,
            None => {
                let after = after_name(rest)?;
                match after.trim_start().strip_prefix('=') {
                    Some(value) => after_value(value.trim_start())?,
                    // In a pipeline, `a=x,y` is a list, and `y` no flag.
                    None if attributes[..attributes.len() - rest.len()].ends_with(',') => {
                        return None;
                    }
                    None => {
                        ends.push(attributes.len() - after.len());
                        after
                    }
                }
            }
        };
        rest = rest.trim_start();
        rest = rest.strip_prefix(',').unwrap_or(rest).trim_start();
    }
    Some(ends)
}

fn after_name(text: &str) -> Option<&str> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || "_:.-".contains(c);
    let starts_name = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_' || c == ':');
    starts_name.then(|| text.trim_start_matches(is_part))
}

fn after_value(text: &str) -> Option<&str> {
    if let Some(string) = text.strip_prefix('"') {
        return Some(string.split_once('"')?.1);
    }
    if let Some(list) = text.strip_prefix('[') {
        return Some(list.split_once(']')?.1);
    }
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    if digits.starts_with(|c: char| c.is_ascii_digit()) {
        let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        return Some(rest).filter(|rest| !rest.starts_with(char::is_alphabetic));
    }
    after_name(text)
}
