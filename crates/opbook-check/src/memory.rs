//! Answers that an editor need not wait for again at each keystroke.

use std::fmt;
use std::sync::OnceLock;

use opbook_ods::Op;
use opbook_source::Cache;
use opbook_synth::TableVerdicts;

/// What checks have found out about ops by trial. It holds as long as nothing but documentation
/// changes; an op whose own description has changed is tried again.
#[derive(Default)]
pub struct Memory {
    pub(crate) tables: Answers<TableVerdicts>,
    /// A valid use of the op, if one was found.
    pub(crate) uses: Answers<Option<String>>,
}

pub(crate) struct Answers<A>(Cache<Key, Vec<OnceLock<A>>>);

/// An op's name and description, and how many questions there are about it.
type Key = (String, String, usize);

impl<A> Answers<A> {
    /// The answers to all `questions`, among which those about one op stand together. `find` gets
    /// the new ones as one batch.
    pub(crate) fn to<'q, Q>(
        &self,
        questions: &'q [Q],
        op_of: impl Fn(&Q) -> &Op,
        find: impl FnOnce(&[&'q Q]) -> Vec<A>,
    ) -> Vec<&A> {
        let mut slots = Vec::new();
        for group in questions.chunk_by(|a, b| op_of(a).name == op_of(b).name) {
            let op = op_of(&group[0]);
            let key = (op.name.clone(), op.description.to_string(), group.len());
            slots.extend(self.0.get(&key, || group.iter().map(|_| OnceLock::new()).collect()));
        }
        let (new, empty): (Vec<&Q>, Vec<&&OnceLock<A>>) =
            questions.iter().zip(&slots).filter(|(_, slot)| slot.get().is_none()).unzip();
        for (slot, answer) in empty.into_iter().zip(find(&new)) {
            slot.get_or_init(|| answer);
        }
        slots.iter().map(|slot| slot.get().expect("`find` answers every question")).collect()
    }
}

impl<A> Default for Answers<A> {
    fn default() -> Self {
        Answers(Cache::default())
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memory").finish_non_exhaustive()
    }
}
