//! An enum's case in the wrong one of its spellings: `Device`, `"Device"`, `<Device>` or
//! `#spirv.scope<Device>`.

use opbook_ir::Expected;
use opbook_syntax::Kind;

use super::site::is_keyword;
use super::{Cost, Site, Step};

pub(super) fn propose(site: &Site, steps: &mut Vec<Step>) {
    let (outline, token) = (site.outline, site.token);
    let in_angles = |open| outline.is(open, '<') && outline.is(open + 2, '>');
    let (case, end) = match site.found() {
        _ if site.is_within_token() => return,
        Some(Kind::String) => (site.word().trim_matches('"'), token + 1),
        Some(Kind::Word) if !site.starts_type(token) => (site.word(), token + 1),
        Some(Kind::Punctuation('<')) if in_angles(token) => (outline.word(token + 1), token + 3),
        Some(Kind::Hash) if in_angles(token + 1) => (outline.word(token + 2), token + 4),
        _ => return,
    };
    if !is_keyword(case) || case.contains(' ') {
        return;
    }
    let mut write = |cost, spelling: String| {
        steps.push(Step::replace(cost, outline.bytes(token.to(end)), spelling))
    };
    if site.possible_tokens().any(|it| it == case) || site.expects(Expected::Keyword) {
        write(Cost::Spelling, case.into());
    }
    if site.expected_tokens().any(|it| it == "<") && !outline.is(end, '>') {
        write(Cost::Spelling, format!("<{case}>"));
    }
    if site.expects(Expected::String) {
        write(Cost::Form, format!("\"{case}\""));
    }
    if site.expects(Expected::Attribute) && site.found() != Some(Kind::String) {
        match site.slot_at(token).and_then(|slot| slot.constraint.definition.as_ref()) {
            Some(definition) => write(Cost::Form, format!("{}<{case}>", definition.name)),
            None => write(Cost::Guess, format!("\"{case}\"")),
        }
    }
}
