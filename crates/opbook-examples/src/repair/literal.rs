//! A literal where a value belongs, or an integer where a float does.

use opbook_ir::Expected;
use opbook_syntax::Kind;

use super::{Cost, Site, Step};

pub(super) fn propose(site: &Site, steps: &mut Vec<Step>) {
    let (outline, word) = (site.outline, site.word());
    let is_integer = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    if !is_integer || site.is_within_token() || site.kind().follows_parsing() {
        return;
    }
    // A list of values may be empty, so the parser asks for its end.
    let opens_list = matches!(site.previous(), Some(Kind::Punctuation('[' | '(')));
    if site.found().is_some() && (site.expects(Expected::Value) || opens_list) {
        steps.push(Step::replace(Cost::Likely, site.range(), format!("%c{word}")));
    } else if !site.is_stuck() {
        // `15` may be `1.5` without its point.
        let cost = if word.len() == 1 { Cost::Form } else { Cost::Likely };
        steps.push(Step::insert(cost, outline.tokens[site.token].end, ".0"));
    }
}
