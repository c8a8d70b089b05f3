//! The op that an unknown name was meant to be.

use crate::Context;

/// How many names on either side of a slip are compared with it, in each order.
const NEIGHBOURS: usize = 48;

/// The mnemonics of a dialect's ops. A slip leaves the start or the end of a name as it was, so it
/// sorts near that name in one of the two lists, and a large dialect need not be searched whole.
pub(crate) struct Mnemonics {
    by_start: Vec<String>,
    by_end: Vec<String>,
}

impl Context {
    /// The mnemonic of the op of `dialect` that `mnemonic` is most likely a slip for.
    pub(crate) fn nearest_op(&self, dialect: &str, mnemonic: &str) -> Option<&str> {
        let ops = &self.dialect(dialect)?.model.ops;
        let Mnemonics { by_start, by_end } = self.mnemonics.get(dialect, || {
            let own = ops.iter().filter(|op| op.dialect.name == dialect);
            let mut by_start: Vec<String> = own.map(|op| op.mnemonic().to_owned()).collect();
            let mut by_end = by_start.clone();
            by_start.sort_by(|a, b| folded(a).cmp(folded(b)));
            by_end.sort_by(|a, b| folded(a).rev().cmp(folded(b).rev()));
            Mnemonics { by_start, by_end }
        });
        let start = by_start.partition_point(|it| folded(it).lt(folded(mnemonic)));
        let end = by_end.partition_point(|it| folded(it).rev().lt(folded(mnemonic).rev()));
        let near = around(by_start, start).chain(around(by_end, end));
        // `RoundUp` for `ext.RoundUp`: the op has moved under a further prefix.
        let is_moved = |it: &&str| it.strip_suffix(mnemonic).is_some_and(|it| it.ends_with('.'));
        near.clone().find(is_moved).or_else(|| opbook_source::nearest(mnemonic, near))
    }
}

fn folded(name: &str) -> impl DoubleEndedIterator<Item = u8> {
    name.bytes().map(|byte| byte.to_ascii_lowercase())
}

fn around(names: &[String], at: usize) -> impl Iterator<Item = &str> + Clone {
    names[at.saturating_sub(NEIGHBOURS)..].iter().take(2 * NEIGHBOURS).map(String::as_str)
}
