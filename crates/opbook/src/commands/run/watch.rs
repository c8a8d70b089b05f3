//! What happens after each op: `--dump-intermediates`, and showing progress.

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use opbook_exec::{Value, npy};
use opbook_ir::{OpId, OpRef, Type};
use rustc_hash::FxHashMap;

use super::program::{self, Program};
use crate::outcome::{Failure, Outcome};
use crate::terminal;

/// An op in a loop is dumped this many times, so that an endless one cannot fill the disk.
const MOST_ROUNDS: usize = 100;

/// The file beside the tensors that says which layer each belongs to.
const LAYERS: &str = "layers.tsv";

pub(super) struct Watch<'a> {
    program: &'a Program<'a>,
    folder: Option<&'a Path>,
    /// The position of each op that makes a tensor, in the order of the text.
    numbers: FxHashMap<OpId, usize>,
    on_terminal: bool,
    start: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    rounds: FxHashMap<OpId, usize>,
    last_shown: Duration,
    /// A line for each file whose op names its layer.
    layers: String,
}

impl<'a> Watch<'a> {
    pub(super) fn new(root: OpRef<'_>, program: &'a Program<'a>, folder: Option<&'a Path>) -> Self {
        let ir = root.ir;
        let makes_tensor =
            |&op: &OpId| ir[op].results.iter().any(|&value| ir.ty(value).element().is_some());
        let numbers: FxHashMap<_, _> =
            ir.walk(root.id).into_iter().filter(makes_tensor).zip(0..).collect();
        Watch {
            program,
            folder,
            numbers,
            on_terminal: std::io::stderr().is_terminal(),
            start: Instant::now(),
            state: Mutex::default(),
        }
    }

    pub(super) fn dump(&self, op: OpRef<'_>, results: &[Value]) -> opbook_exec::Result<()> {
        let (Some(folder), Some(&number)) = (self.folder, self.numbers.get(&op.id)) else {
            return Ok(());
        };
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let round = *state.rounds.entry(op.id).and_modify(|round| *round += 1).or_default();
        let line = self.program.file.line(op.range.start as u32);
        if round == MOST_ROUNDS {
            terminal::note(format_args!(
                "only the first {MOST_ROUNDS} rounds of line {line} are dumped"
            ));
        }
        for (position, result) in results.iter().enumerate().filter(|_| round < MOST_ROUNDS) {
            let Value::Tensor(tensor) = result else { continue };
            let name =
                op.name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.', "_");
            let which =
                if results.len() > 1 { format!("-result{position}") } else { String::new() };
            let again = if round > 0 { format!("-round{round}") } else { String::new() };
            let file = format!("{number:04}-line{line}-{name}{which}{again}.npy");
            if let Some(layer) = program::layer(op) {
                state.layers += &format!("{file}\t{}\n", layer.escape_debug());
            }
            let path = folder.join(file);
            let element = op.result_type(position).element().cloned().unwrap_or_else(Type::index);
            npy::write(&path, tensor, &element)
                .map_err(|error| format!("cannot be dumped to {}: {error}", path.display()))?;
        }
        Ok(())
    }

    /// A terminal gets one line that is rewritten; a log gets a new one now and then.
    pub(super) fn show_progress(&self, op: OpRef<'_>) {
        let Some(number) = self.numbers.get(&op.id) else { return };
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let elapsed = self.start.elapsed();
        if elapsed
            < state.last_shown + Duration::from_millis(if self.on_terminal { 500 } else { 10_000 })
        {
            return;
        }
        state.last_shown = elapsed;
        let (done, total, seconds) = (number + 1, self.numbers.len(), elapsed.as_secs());
        let text =
            format!("op {done} of {total}, {}, after {seconds} s", terminal::escape(&op.name));
        if self.on_terminal {
            overwrite(&text);
        } else {
            terminal::note(text);
        }
    }

    /// Takes the line of progress away, and writes the list of layers.
    pub(super) fn finish(&self) -> Outcome {
        let state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if self.on_terminal && !state.last_shown.is_zero() {
            overwrite("");
        }
        match self.folder.map(|folder| folder.join(LAYERS)) {
            Some(path) if !state.layers.is_empty() => {
                opbook_source::write_atomically(&path, state.layers.as_bytes())
                    .map_err(|error| Failure::cannot_write(&path, &error))
            }
            _ => Ok(()),
        }
    }
}

/// Whether a dump can have this file name.
pub(super) fn may_write(name: &str) -> bool {
    name.split_once("-line").is_some_and(|(number, _)| number.parse::<usize>().is_ok())
}

fn overwrite(text: &str) {
    // Progress that cannot be shown is no reason to stop.
    let _ = write!(std::io::stderr(), "\r{text:60}\r");
}
