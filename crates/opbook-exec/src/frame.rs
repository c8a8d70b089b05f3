//! The interpreter's loop, and the values of the function that it is in.

use std::sync::atomic::Ordering::Relaxed;

use opbook_ir::{self as ir, BlockId, OpId, OpRef, RegionId};
use opbook_source::{Limit, with_stack};

use crate::plan::Action;
use crate::semantics::Meaning;
use crate::team::Team;
use crate::{Budget, Fault, Machine, Result, Scalar, Tensor, Value};

/// A thread takes steps from the shared count this many at a time.
const BATCH: u64 = 1024;
/// Making a tensor costs a step for this many bytes, so that a loop over large ones ends too.
const BYTES_PER_STEP: usize = 256;
/// Progress is reported after the making of tensors has cost this many steps.
const STEPS_PER_REPORT: u64 = 256;

/// Earlier releases of LLVM store the same ops differently, as with -1 for an unknown extent.
const OLDEST_RELEASE: u32 = 16;

/// One thread's view of a running function.
pub struct Frame<'a> {
    /// What the threads share.
    pub machine: &'a Machine<'a>,
    /// The counters of the innermost loop nest whose body can ask for them.
    pub counters: Vec<i64>,
    pub(crate) values: Vec<Value>,
    pub(crate) team: Option<&'a Team>,
    pub(crate) depth: u64,
    steps_in_hand: u64,
    unreported_steps: u64,
    /// The last op whose work the current one has done too.
    done_through: Option<OpId>,
}

impl<'a> Frame<'a> {
    pub(crate) fn new(machine: &'a Machine<'a>) -> Self {
        let (counters, values) = (Vec::new(), Vec::new());
        Frame {
            machine,
            counters,
            values,
            team: None,
            depth: 0,
            steps_in_hand: 0,
            unreported_steps: 0,
            done_through: None,
        }
    }

    /// What new tensors count against.
    pub fn budget(&self) -> &'a Budget {
        &self.machine.budget
    }

    /// The contents of a value.
    #[inline]
    pub fn get(&self, value: ir::Value) -> &Value {
        static UNSET: Value = Value::Unset;
        let slot = self.slot(value);
        self.values.get(slot).or_else(|| self.machine.plan.constant(slot)?.get()).unwrap_or(&UNSET)
    }

    /// Whether a value has the same contents for the whole run.
    pub fn is_constant(&self, value: ir::Value) -> bool {
        self.machine.plan.constant(self.slot(value)).is_some()
    }

    /// Notes that the work of `op`, which comes later in the block, has been done on its operand.
    pub fn mark_done_early(&mut self, op: OpRef<'_>) {
        self.set(op.results[0], Value::DoneEarly);
    }

    /// See [`mark_done_early`](Self::mark_done_early).
    #[inline]
    pub fn is_done_early(&self, op: OpRef<'_>) -> bool {
        op.results.first().is_some_and(|&result| matches!(self.get(result), Value::DoneEarly))
    }

    /// Runs the ops after the current `op` up to and including `last`, none of which may branch.
    pub fn run_through(&mut self, op: OpRef<'_>, last: OpId) -> Result<()> {
        let (machine, root, mut done) = (self.machine, self.machine.root, op.id);
        while done != last {
            let id = root.ir.next_op(done).expect("the last op comes later");
            match self.step(root.at(id)).map_err(|fault| machine.blame(fault, id))? {
                Flow::After(id) => done = id,
                Flow::Jump(_) | Flow::Leave => unreachable!("none of them branches"),
            }
        }
        self.skip_through(last);
        Ok(())
    }

    /// Has the block go on after `last`, since the current op has done all the work up to there.
    pub fn skip_through(&mut self, last: OpId) {
        self.done_through = Some(last);
    }

    /// The bits of a scalar value. Poison is a fault.
    #[inline]
    pub fn scalar(&self, value: ir::Value) -> Result<u64> {
        self.get(value).scalar()
    }

    /// A scalar value, for an op that passes poison on.
    #[inline]
    pub fn scalar_or_poison(&self, value: ir::Value) -> Result<Scalar> {
        self.get(value).scalar_or_poison()
    }

    /// The contents of a tensor value, for an op that passes poison on.
    pub fn tensor_with_poison(&self, value: ir::Value) -> Result<&Tensor> {
        self.get(value).tensor_with_poison()
    }

    /// The contents of a tensor value. Poison in any element is a fault.
    pub fn tensor(&self, value: ir::Value) -> Result<&Tensor> {
        self.get(value).tensor()
    }

    /// The contents of an operand of `op`. If this is its last use it moves, and so can be
    /// overwritten without a copy; do not read it again.
    #[inline]
    pub fn take(&mut self, op: OpRef<'_>, value: ir::Value) -> Value {
        if self.machine.plan.ops[op.id.index()].movable.contains(&value) {
            let slot = self.slot(value);
            return std::mem::take(&mut self.values[slot]);
        }
        self.get(value).clone()
    }

    /// [`take`](Self::take) for several operands.
    pub fn take_all(&mut self, op: OpRef<'_>, values: &[ir::Value]) -> Vec<Value> {
        values.iter().map(|&value| self.take(op, value)).collect()
    }

    /// Gives a result or a block's argument its contents.
    #[inline]
    pub fn set(&mut self, value: ir::Value, contents: impl Into<Value>) {
        let (slot, contents) = (self.slot(value), contents.into());
        match self.values.get_mut(slot) {
            Some(place) => *place = contents,
            None => {
                let constant = self.machine.plan.constant(slot);
                constant.expect("a value is in its frame, or a constant").get_or_init(|| contents);
            }
        }
    }

    /// [`set`](Self::set) for several values.
    pub fn set_all(&mut self, values: &[ir::Value], contents: impl IntoIterator<Item = Value>) {
        for (&value, contents) in values.iter().zip(contents) {
            self.set(value, contents);
        }
    }

    /// Runs a region of the current op, and returns the operands of the terminator that leaves it.
    pub fn run(
        &mut self,
        region: RegionId,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Result<Vec<Value>> {
        let terminator = self.enter(region, arguments)?;
        Ok(self.take_all(terminator, &terminator.operands))
    }

    /// As [`run`](Self::run), but returns the terminator itself, and so allocates nothing.
    pub fn enter(
        &mut self,
        region: RegionId,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Result<OpRef<'a>> {
        let ir = self.machine.root.ir;
        let &entry = ir.blocks(region).first().ok_or("has no body to run")?;
        self.set_all(ir.arguments(entry), arguments);
        with_stack(|| self.run_from(entry))
    }

    /// Runs a function in a frame of its own.
    pub fn call(&mut self, function: OpId, arguments: Vec<Value>) -> Result<Vec<Value>> {
        let (machine, ir) = (self.machine, self.machine.root.ir);
        let Some(entry) = ir.entry_block(function, 0) else {
            return Err(Fault::unsupported("a function without a body"));
        };
        if !machine.root.at(function).has_trait("IsIsolatedFromAbove") {
            return Err(Fault::unsupported("calling an op that is no function"));
        }
        let (wanted, given) = (ir.arguments(entry).len(), arguments.len());
        if wanted != given {
            return Err(format!("needs {wanted} arguments, but got {given}").into());
        }
        if self.depth >= machine.limits.get(Limit::CallDepth) {
            return Err(Fault::limit(Limit::CallDepth));
        }
        let size = machine.plan.ops[function.index()].frame_size;
        self.spend(size as u64 / 8)?;
        let _room = machine.budget.reserve((size * size_of::<Value>()) as u64)?;
        let callers = std::mem::replace(&mut self.values, vec![Value::Unset; size]);
        self.depth += 1;
        let results = self.run(ir[function].regions[0], arguments);
        self.depth -= 1;
        self.values = callers;
        results
    }

    /// Counts work that is not an op against the limit on steps.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<()> {
        match self.steps_in_hand.checked_sub(steps) {
            Some(left) => self.steps_in_hand = left,
            None => self.fetch_steps(steps)?,
        }
        Ok(())
    }

    #[cold]
    fn fetch_steps(&mut self, needed: u64) -> Result<()> {
        let limit = self.machine.limits.get(Limit::InterpreterSteps);
        let (needed, spare) = (needed - self.steps_in_hand, BATCH.min(limit / BATCH));
        let before = self.machine.steps.fetch_add(needed.min(limit) + spare, Relaxed);
        if before.saturating_add(needed) > limit {
            return Err(Fault::limit(Limit::InterpreterSteps));
        }
        self.steps_in_hand = spare;
        if self.team.is_some() {
            if self.machine.first_failure.get().is_some() {
                return Err("stopped, because another thread failed".into());
            }
            // A thread that spins must not use up the steps while the one it waits for has no core.
            std::thread::yield_now();
        }
        Ok(())
    }

    #[inline]
    fn slot(&self, value: ir::Value) -> usize {
        self.machine.plan.slots[value.index()] as usize
    }

    fn run_from(&mut self, entry: BlockId) -> Result<OpRef<'a>> {
        let (machine, root) = (self.machine, self.machine.root);
        let mut next = root.ir.ops(entry).next();
        while let Some(id) = next {
            let op = root.at(id);
            next = match self.step(op).map_err(|fault| machine.blame(fault, id))? {
                Flow::After(done) => root.ir.next_op(done),
                Flow::Jump(block) => root.ir.ops(block).next(),
                Flow::Leave => return Ok(op),
            };
        }
        Err("has a block without a terminator".into())
    }

    #[inline]
    fn step(&mut self, op: OpRef<'a>) -> Result<Flow> {
        self.spend(1)?;
        let planned = &self.machine.plan.ops[op.id.index()];
        if let Some(last) = planned.last_constant
            && self.machine.observer.is_none()
            && !matches!(self.get(op.ir[last].results[0]), Value::Unset)
        {
            return Ok(Flow::After(last));
        }
        let action = match planned.action.get() {
            Some(action) => action,
            None => {
                let action = self.prepare(op)?;
                planned.action.get_or_init(|| action)
            }
        };
        match action {
            Action::Execute(execute) => execute(self, op)?,
            Action::Step(step) => step(self, op)?,
            Action::Leave => return Ok(Flow::Leave),
            Action::Jump(jump) => {
                let (successor, passed) = jump(self, op)?;
                let (block, passed) = (op.successors[successor], &op.operands[passed]);
                let arguments = self.take_all(op, passed);
                self.set_all(op.ir.arguments(block), arguments);
                return Ok(Flow::Jump(block));
            }
        }
        let op = self.done_through.take().map_or(op, |last| op.at(last));
        if let Some(&first) = op.results.first()
            && let Value::Tensor(tensor) = self.get(first)
        {
            let steps = 8 + (tensor.bytes().len() / BYTES_PER_STEP) as u64;
            self.spend(steps)?;
            self.unreported_steps += steps;
            if self.unreported_steps >= STEPS_PER_REPORT
                && let Some(progress) = self.machine.progress
            {
                self.unreported_steps = 0;
                progress(op);
            }
        }
        if let Some(observer) = self.machine.observer {
            observer(op, &op.results.iter().map(|&v| self.get(v).clone()).collect::<Vec<_>>())?;
        }
        for &dead in &planned.dead {
            self.set(dead, Value::Unset);
        }
        Ok(Flow::After(op.id))
    }

    #[cold]
    fn prepare(&self, op: OpRef<'_>) -> Result<Action> {
        let release = op.context.dialect(op.dialect()).and_then(|dialect| dialect.release);
        if let Some(release) = release.filter(|&release| release < OLDEST_RELEASE) {
            return Err(Fault::unsupported(format_args!("its form in LLVM {release}")));
        }
        Ok(match self.machine.semantics.meaning(op)? {
            Some(Meaning::Execute(execute)) => Action::Execute(execute),
            Some(Meaning::Prepare(prepare)) => Action::Step(prepare(op)?),
            Some(Meaning::Jump(jump)) => Action::Jump(jump),
            None if op.has_trait("IsTerminator") && op.successors.is_empty() => Action::Leave,
            None => return Err(Fault::unsupported("this op")),
        })
    }
}

enum Flow {
    After(OpId),
    Jump(BlockId),
    Leave,
}
