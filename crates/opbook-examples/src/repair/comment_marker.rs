//! A comment in the style of another language: `#`, `;`, `--`, `/* */`, or a lone `/`.

use opbook_syntax::Kind;

use super::{Cost, Site, Step};

pub(super) fn propose(site: &Site, steps: &mut Vec<Step>) {
    if !matches!(site.outline.kind(site.token), Some(Kind::Punctuation('#' | ';' | '/' | '-'))) {
        return;
    }
    let line = site.outline.text[site.at..].lines().next().unwrap_or_default().trim_end();
    if let Some(remark) = line.strip_prefix("/*").and_then(|rest| rest.strip_suffix("*/")) {
        if !remark.contains("*/") {
            let comment = format!("//{}", remark.trim_end());
            steps.push(Step::replace(Cost::Spelling, site.at..site.at + line.len(), comment));
        }
        return;
    }
    let remark = line.trim_start_matches(['#', ';', '/', '-']);
    let marker = &line[..line.len() - remark.len()];
    // `;` may also part two statements, and the second must not become a comment.
    let is_code = remark.trim_start().starts_with(['%', '{', ':']) || remark.trim().is_empty();
    if remark.starts_with(' ') && !is_code && marker != "-" {
        steps.push(Step::replace(Cost::Slip, site.at..site.at + marker.len(), "//"));
    }
}
