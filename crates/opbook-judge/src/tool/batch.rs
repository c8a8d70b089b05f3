//! Has the tool run one pipeline on many modules, in one process.

use super::process::{self, Ending};
use super::{FLAGS, MARKER, Tool, guard};
use crate::Judge;

/// If the batch fails as a whole, so many of its modules get a process each.
const MOST_RUN_ALONE: usize = 5;

impl Tool {
    /// What [`Judge::transform`] gives for each module, or `None` where it refuses. Put the modules
    /// that matter most first: after a crash, only the first few are tried again.
    pub fn transform_each(&self, modules: &[&str], pipeline: &str) -> Vec<Option<String>> {
        let is_safe = |module: &&str| {
            guard::check(pipeline, module, &self.trusted_passes).is_ok() && !module.contains(MARKER)
        };
        let are_safe: Vec<bool> = modules.iter().map(is_safe).collect();
        let safe: Vec<&str> =
            modules.iter().zip(&are_safe).filter(|it| *it.1).map(|it| *it.0).collect();
        let outputs = self.run_batch(&safe, pipeline).unwrap_or_else(|| {
            safe.iter().take(MOST_RUN_ALONE).map(|it| self.transform(it, pipeline).ok()).collect()
        });
        let mut outputs = outputs.into_iter();
        are_safe.into_iter().map(|is_safe| if is_safe { outputs.next()? } else { None }).collect()
    }

    /// `None` unless the tool answers for every module, and accepts one of them.
    fn run_batch(&self, modules: &[&str], pipeline: &str) -> Option<Vec<Option<String>>> {
        if modules.len() < 2 {
            return None;
        }
        let separator = format!("\n{MARKER}\n");
        let pipeline = self.pipeline_flag(pipeline);
        let flags = [FLAGS[0], FLAGS[1], "--split-input-file", &pipeline];
        let time = self.start_up_time() + self.timeout;
        let ending = process::run(&self.program, &flags, modules.join(&separator), time, |_| None);
        let Ok(Ending::Exited { status, output }) = ending else { return None };
        // The output of a module that fails is empty.
        let text = |part: &str| (!part.trim().is_empty()).then(|| format!("{}\n", part.trim()));
        let outputs: Vec<_> = output.split(MARKER).map(text).collect();
        let is_whole = matches!(status.code(), Some(0 | 1)) && outputs.len() == modules.len();
        (is_whole && outputs.iter().any(Option::is_some)).then_some(outputs)
    }
}
