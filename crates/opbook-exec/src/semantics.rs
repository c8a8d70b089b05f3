//! The registry of what ops mean.

use opbook_ir::{Error, OpRef};
use rustc_hash::FxHashMap;

use crate::{Frame, Result};

/// Executes an op: reads its operands from the frame, and sets its results there.
pub type Execute = fn(&mut Frame<'_>, OpRef<'_>) -> Result<()>;

/// What [`Semantics::prepared`] makes of one op: [`Execute`], with the op's attributes decoded.
pub type Step = Box<dyn Fn(&mut Frame<'_>, OpRef<'_>) -> Result<()> + Send + Sync>;

/// Chooses a successor of an op, and says which of the op's operands go to it.
pub type Jump = fn(&Frame<'_>, OpRef<'_>) -> Result<(usize, std::ops::Range<usize>)>;

/// Refuses, before anything runs, what a dialect's specification forbids within the given op.
pub type Validate = fn(OpRef<'_>) -> std::result::Result<(), Error>;

/// What ops mean, by name. A terminator that is not listed hands its operands to its parent.
#[derive(Default)]
pub struct Semantics {
    pub(crate) ops: FxHashMap<String, Meaning>,
    pub(crate) validators: Vec<Validate>,
    pub(crate) pointer_types: Vec<&'static str>,
}

#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    Execute(Execute),
    Prepare(fn(OpRef<'_>) -> Result<Step>),
    Jump(Jump),
}

impl Semantics {
    /// Gives the op `name` a meaning.
    pub fn op(&mut self, name: &str, execute: Execute) {
        self.ops.insert(name.to_owned(), Meaning::Execute(execute));
    }

    /// As [`op`](Self::op), for one that runs in inner loops: `prepare` is called once for each op.
    pub fn prepared(&mut self, name: &str, prepare: fn(OpRef<'_>) -> Result<Step>) {
        self.ops.insert(name.to_owned(), Meaning::Prepare(prepare));
    }

    /// Gives a meaning to a terminator that has successors.
    pub fn jump(&mut self, name: &str, jump: Jump) {
        self.ops.insert(name.to_owned(), Meaning::Jump(jump));
    }

    /// Adds a check for [`Machine::validate`](crate::Machine::validate).
    pub fn validator(&mut self, validate: Validate) {
        self.validators.push(validate);
    }

    /// Says that values of the dialect type `name` refer to [`Memory`](crate::Memory).
    pub fn pointer_type(&mut self, name: &'static str) {
        self.pointer_types.push(name);
    }
}
