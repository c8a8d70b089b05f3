//! The project's own `*-opt` as a judge.

mod batch;
mod guard;
mod locations;
mod messages;
mod passes;
mod process;

use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::OnceLock;
use std::time::Duration;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::FunctionOp;
use crate::judge::{Answer, Fault, FaultKind, Judge, Refusal};
use messages::Message;
pub use messages::Sentence;
use process::Ending;

const FLAGS: [&str; 2] = ["--allow-unregistered-dialect", "--mlir-disable-threading"];

const MARKER: &str = "// -----";

/// Text that fails to parse at once. Its error tells us that the module before it is done with,
/// which a valid module never says itself: so a crash or a hang has one suspect.
const SENTINEL: &str = "`";

/// Starting a tool costs about as much as judging this many modules.
const SMALLEST_BATCH: usize = 40;
const LARGEST_BATCH: usize = 500;

/// More than this from one module is noise.
const MOST_MESSAGES: usize = 10_000;

/// An `mlir-opt`, or a tool built on `MlirOptMain`.
///
/// It runs in an empty temporary folder, with flags of our choosing only, and ends when we do.
#[derive(Debug)]
pub struct Tool {
    program: PathBuf,
    name: String,
    timeout: Duration,
    dialects: FxHashSet<String>,
    trusted_passes: Vec<String>,
    /// Whether a pipeline starts with the op that it runs on, as it does since LLVM 16.
    wants_anchor: OnceLock<bool>,
}

impl Tool {
    /// Checks that `program`, a path or a name on `PATH`, behaves like `mlir-opt`.
    ///
    /// `timeout` is the time allowed for one module.
    pub fn start(program: &Path, timeout: Duration) -> Result<Tool, String> {
        let shown = program.display().to_string();
        let name = program.file_name().map_or(shown.clone(), |it| it.to_string_lossy().into());
        let program = match program.components().count() {
            1 if !program.is_file() => program.to_owned(),
            _ => std::path::absolute(program).map_err(|error| format!("`{shown}`: {error}"))?,
        };
        let (dialects, trusted_passes, wants_anchor) = Default::default();
        let mut tool = Tool { program, name, timeout, dialects, trusted_passes, wants_anchor };
        let mut complaint = String::new();
        let on_line = |line: &str| {
            if complaint.is_empty() {
                complaint = format!(": {line}");
            }
            None
        };
        let patience = tool.start_up_time();
        match process::run(&tool.program, &["--show-dialects"], String::new(), patience, on_line) {
            Err(error) => Err(format!("cannot start `{shown}`: {error}")),
            Ok(Ending::TimedOut) => Err(format!("`{shown} --show-dialects` does not end")),
            Ok(Ending::Exited { output, .. }) => {
                let Some(names) = messages::dialects(&output) else {
                    return Err(format!(
                        "`{shown}` does not answer `--show-dialects` as mlir-opt does{complaint}"
                    ));
                };
                tool.dialects = names.map(str::to_owned).collect();
                Ok(tool)
            }
        }
    }

    /// Lets examples give these passes options that could be paths.
    pub fn trusting(self, passes: Vec<String>) -> Tool {
        Tool { trusted_passes: passes, ..self }
    }

    /// A debug build can take long to load, whatever the module.
    fn start_up_time(&self) -> Duration {
        self.timeout * 3
    }

    fn judge_in_batches(&self, modules: &[&str]) -> Vec<Answer> {
        let share = modules.len().div_ceil(rayon::current_num_threads());
        let batches = modules.par_chunks(share.clamp(SMALLEST_BATCH, LARGEST_BATCH));
        let judge_all = |batch: &[&str]| {
            let mut answers = Vec::with_capacity(batch.len());
            while answers.len() < batch.len() {
                answers.extend(self.judge_some(&batch[answers.len()..]));
            }
            answers
        };
        batches.flat_map_iter(judge_all).collect()
    }

    /// Answers for as many of `modules` as one process gets through, and at least one.
    fn judge_some(&self, modules: &[&str]) -> Vec<Answer> {
        let mut input = format!("{SENTINEL}\n");
        let (mut firsts, mut sentinels) = (Vec::new(), vec![1]);
        for module in modules {
            let module = module.strip_suffix('\n').unwrap_or(module).replace(MARKER, "//      ");
            let first = sentinels[sentinels.len() - 1] + 2;
            firsts.push(first);
            sentinels.push(first + module.split('\n').count() + 1);
            input.extend([MARKER, "\n", &module, "\n", MARKER, "\n", SENTINEL, "\n"]);
        }
        let (mut answers, mut messages, mut passed) = (Vec::new(), Vec::new(), 0);
        let mut last_line = String::new();
        let on_line = |line: &str| {
            let Some(message) = Message::parse(line) else {
                if passed == 0 && last_line.is_empty() {
                    last_line = format!(": {line}");
                }
                return None;
            };
            let sentinel = *sentinels.get(passed)?;
            let is_there = message.place.is_some_and(|(line, _)| line == sentinel);
            if !is_there || !message.is_about_stray_character() {
                if messages.len() < MOST_MESSAGES {
                    messages.push(message);
                }
                return None;
            }
            if let Some(done) = passed.checked_sub(1) {
                answers.push(messages::answer(&messages, modules[done], firsts[done]));
            }
            messages.clear();
            passed += 1;
            Some(self.timeout)
        };
        let flags = [FLAGS[0], FLAGS[1], "--split-input-file"];
        let ending = process::run(&self.program, &flags, input, self.start_up_time(), on_line);
        if answers.len() < modules.len() {
            let failure = self.failure(ending);
            match passed {
                0 => {
                    let message =
                        format!("{} before it read any example{last_line}", failure.message);
                    answers.resize(modules.len(), Fault { message, ..failure }.into());
                }
                _ => answers.push(failure.into()),
            }
        }
        answers
    }

    fn failure(&self, ending: std::io::Result<Ending>) -> Fault {
        let what = match ending {
            Ok(Ending::Exited { status, .. }) => crash(status),
            Ok(Ending::TimedOut) => format!("hung for {} s", self.timeout.as_secs_f32()),
            Err(error) => format!("could not be run ({error})"),
        };
        Fault::new(FaultKind::Failure, None, format!("`{}` {what}", self.name))
    }
}

fn crash(status: ExitStatus) -> String {
    if let Some(code @ (0 | 1)) = status.code() {
        return format!("ended with status {code} and no answer");
    }
    format!("crashed ({})", status.to_string().trim_end_matches(" (core dumped)"))
}

impl Judge for Tool {
    fn name(&self) -> &str {
        &self.name
    }

    fn function(&self) -> Option<FunctionOp> {
        [FunctionOp::CURRENT, FunctionOp::OLD].into_iter().find(|it| self.knows(it.dialect))
    }

    fn knows(&self, dialect: &str) -> bool {
        self.dialects.contains(dialect)
    }

    fn judge(&self, modules: &[&str]) -> Vec<Answer> {
        let blanked: Vec<_> = modules.iter().map(|module| locations::blanked(module)).collect();
        let all = modules.iter().copied().chain(blanked.iter().flatten().map(String::as_str));
        let mut answers = self.judge_in_batches(&all.collect::<Vec<_>>());
        let mut placed = answers.split_off(modules.len()).into_iter();
        let is_parsed = |it: &Answer| it.faults.iter().all(|fault| fault.kind.follows_parsing());
        for (answer, _) in answers.iter_mut().zip(&blanked).filter(|(_, it)| it.is_some()) {
            if let Some(placed) = placed.next().filter(is_parsed)
                && is_parsed(answer)
            {
                *answer = placed;
            }
        }
        answers
    }

    fn transform(&self, module: &str, pipeline: &str) -> Result<String, Refusal> {
        guard::check(pipeline, module, &self.trusted_passes).map_err(Refusal::Unsafe)?;
        self.run_pipeline(module, pipeline)
    }
}
