//! A repair of an example as edits to the file that holds it.

use opbook_examples::Repair;
use opbook_prose::replace;
use opbook_source::Fix;

use super::Block;
use crate::scope::Context;

/// One edit for each line that changes, no wider than the change. `None` if one of them
/// cannot be made in place.
pub(super) fn fix(cx: &Context<'_>, block: &Block, repair: &Repair) -> Option<Fix> {
    let content = &block.fence.content;
    let (old, new): (Vec<_>, Vec<_>) =
        (content.split('\n').collect(), repair.text.split('\n').collect());
    let (mut edits, mut start) = (Vec::new(), 0);
    let mut edit = |start: usize, old: &str, new: &str| {
        let (before, after) = shared_ends(old, new);
        let range = start + before..start + old.len() - after;
        edits.push(replace(cx.sources, content, range, &new[before..new.len() - after]));
    };
    if old.len() == new.len() {
        for (old, new) in old.iter().zip(&new) {
            if old != new {
                edit(start, old, new);
            }
            start += old.len() + 1;
        }
    } else {
        edit(0, content.trim_end(), repair.text.trim_end());
    }
    let edits = edits.into_iter().collect::<Option<_>>()?;
    Some(Fix { title: repair.title.clone(), edits, safety: repair.safety })
}

/// The lengths of the start and of the end that two texts share.
fn shared_ends(old: &str, new: &str) -> (usize, usize) {
    let length = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(one, other)| one == other).map(|(one, _)| one.len_utf8()).sum()
    };
    let before = length(&mut old.chars().zip(new.chars()));
    let after = length(&mut old[before..].chars().rev().zip(new[before..].chars().rev()));
    (before, after)
}
