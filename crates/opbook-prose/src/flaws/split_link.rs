//! Links whose text and address are parted by a line end or a blank.

use opbook_source::Safety;

use super::{Flaw, FlawKind};
use crate::{Change, Prose};

pub(super) fn find(prose: &Prose, flaws: &mut Vec<Flaw>) {
    const LONGEST: usize = 400;
    let text = prose.text().as_str();
    for close in memchr::memchr_iter(b']', text.as_bytes()) {
        let rest = &text[close + 1..text.floor_char_boundary(close + LONGEST)];
        let gap = &rest[..rest.len() - rest.trim_start().len()];
        let Some(inside) = rest[gap.len()..].strip_prefix('(') else { continue };
        let Some((address, _)) = inside.split_once(')') else { continue };
        let has_opener =
            || text[text.ceil_char_boundary(close.saturating_sub(LONGEST))..close].contains('[');
        if !gap.is_empty()
            && gap.matches('\n').count() <= 1
            && is_address(address)
            && prose.is_plain_text(close)
            && has_opener()
        {
            let open = close + 1 + gap.len();
            let changes = vec![Change::new(close + 1..open, "")];
            let range = close..open + 1;
            flaws.push(Flaw { kind: FlawKind::SplitLink, range, changes, safety: Safety::Safe });
        }
    }
}

fn is_address(text: &str) -> bool {
    let is_anchor = text.strip_prefix('#').is_some_and(|it| it.starts_with(char::is_alphabetic));
    let is_page = text.starts_with("../") || text.contains(".md") || text.contains(".html");
    !text.contains(char::is_whitespace) && (text.contains("://") || is_anchor || is_page)
}
