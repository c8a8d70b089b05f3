//! The registry of what ops mean.

use opbook_ir::{Error, OpRef, Type};
use rustc_hash::FxHashMap;

use crate::{Fault, Frame, Result};

/// Executes an op: reads its operands from the frame, and sets its results there.
pub type Execute = fn(&mut Frame<'_>, OpRef<'_>) -> Result<()>;

/// What [`Semantics::prepared`] makes of one op: [`Execute`], with the op's attributes decoded.
pub type Step = Box<dyn Fn(&mut Frame<'_>, OpRef<'_>) -> Result<()> + Send + Sync>;

/// Decodes an op once, before it first runs.
pub type Prepare = fn(OpRef<'_>) -> Result<Step>;

/// Chooses a successor of an op, and says which of the op's operands go to it.
pub type Jump = fn(&Frame<'_>, OpRef<'_>) -> Result<(usize, std::ops::Range<usize>)>;

/// Refuses, before anything runs, what a dialect's specification forbids within the given op.
pub type Validate = fn(OpRef<'_>) -> std::result::Result<(), Error>;

/// What ops mean, by name. A terminator that is not listed hands its operands to its parent.
///
/// A project may define another op under a known name, so each meaning states the `parts` that it
/// was written for: an `O` for each operand, `T` for each result, `R` for each region and `S` for
/// each successor. A letter before `*` stands for any number, as in `OO*T`.
#[derive(Default)]
pub struct Semantics {
    ops: FxHashMap<String, (&'static str, Meaning)>,
    pub(crate) validators: Vec<Validate>,
    pub(crate) pointer_types: Vec<&'static str>,
    pub(crate) stored_types: Vec<fn(&Type) -> Option<Type>>,
    constants: FxHashMap<&'static str, fn(OpRef<'_>) -> bool>,
}

#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    Execute(Execute),
    Prepare(Prepare),
    Jump(Jump),
}

impl Semantics {
    /// Gives the op `name` a meaning.
    pub fn op(&mut self, name: &str, parts: &'static str, execute: Execute) {
        self.ops.insert(name.to_owned(), (parts, Meaning::Execute(execute)));
    }

    /// As [`op`](Self::op), for one that runs in inner loops: `prepare` is called once for each op.
    pub fn prepared(&mut self, name: &str, parts: &'static str, prepare: Prepare) {
        self.ops.insert(name.to_owned(), (parts, Meaning::Prepare(prepare)));
    }

    /// Gives a meaning to a terminator that has successors.
    pub fn jump(&mut self, name: &str, parts: &'static str, jump: Jump) {
        self.ops.insert(name.to_owned(), (parts, Meaning::Jump(jump)));
    }

    /// Adds a check for [`Machine::validate`](crate::Machine::validate).
    pub fn validator(&mut self, validate: Validate) {
        self.validators.push(validate);
    }

    /// Says that values of the dialect type `name` refer to [`Memory`](crate::Memory).
    pub fn pointer_type(&mut self, name: &'static str) {
        self.pointer_types.push(name);
    }

    /// Says which builtin type, if any, tensors hold in place of a dialect's type.
    pub fn stored_type(&mut self, stored: fn(&Type) -> Option<Type>) {
        self.stored_types.push(stored);
    }

    /// Says that the one result of the op `name` depends on nothing but its operands. If those are
    /// constant, and `is_worth_keeping`, it is computed once for the whole run.
    pub fn constant(&mut self, name: &'static str, is_worth_keeping: fn(OpRef<'_>) -> bool) {
        self.constants.insert(name, is_worth_keeping);
    }

    pub(crate) fn may_be_constant(&self, op: OpRef<'_>) -> bool {
        op.results.len() == 1 && self.constants.get(&*op.name).is_some_and(|test| test(op))
    }

    /// The names of the ops that have a meaning, in no order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.ops.keys().map(String::as_str)
    }

    /// Whether `op` is the one that the meaning of its name was written for.
    pub fn covers(&self, op: OpRef<'_>) -> bool {
        matches!(self.meaning(op), Ok(Some(_)))
    }

    pub(crate) fn meaning(&self, op: OpRef<'_>) -> Result<Option<Meaning>> {
        // Without a definition nothing has verified the op, so its operands cannot be trusted.
        let Some(&(parts, meaning)) = op.definition().and(self.ops.get(&*op.name)) else {
            return Ok(None);
        };
        if op.is_unfamiliar() || !has_parts(op, parts) {
            return Err(Fault::unsupported("this definition of the op"));
        }
        Ok(Some(meaning))
    }
}

fn has_parts(op: OpRef<'_>, parts: &str) -> bool {
    let counts = [op.operands.len(), op.results.len(), op.regions.len(), op.successors.len()];
    counts.into_iter().zip(["O*", "T*", "R*", "S*"]).all(|(count, any)| {
        let listed = parts.matches(&any[..1]).count();
        if parts.contains(any) { count + 1 >= listed } else { count == listed }
    })
}
