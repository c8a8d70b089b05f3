//! Has the tool run a pipeline.

use super::messages::{self, Message};
use super::process::{self, Ending};
use super::{FLAGS, MOST_MESSAGES, Tool};
use crate::judge::Refusal;

/// A failed run, with the op that a pass asked to be run on instead, if that was the trouble.
type Failed = (Refusal, Option<String>);

impl Tool {
    pub(super) fn run_pipeline(&self, module: &str, pipeline: &str) -> Result<String, Refusal> {
        let steps = steps(pipeline);
        let is_anchored =
            |step: &str| ["builtin.module(", "any("].iter().any(|it| step.starts_with(it));
        if matches!(steps[..], [step] if is_anchored(step)) {
            return self.run_once(module, steps[0]).map_err(|(refusal, _)| refusal);
        }
        match self.run_once(module, &format!("builtin.module({pipeline})")) {
            Err((_, Some(anchor))) => {
                let nest = |step: &&str| {
                    let anchor = match steps.len() {
                        1 => Some(anchor.clone()),
                        _ => self
                            .run_once("", &format!("builtin.module({step})"))
                            .err()
                            .and_then(|it| it.1),
                    };
                    anchor.map_or(step.to_string(), |anchor| format!("{anchor}({step})"))
                };
                let nested = steps.iter().map(nest).collect::<Vec<_>>().join(",");
                self.run_once(module, &format!("builtin.module({nested})"))
            }
            outcome => outcome,
        }
        .map_err(|(refusal, _)| refusal)
    }

    /// The module in generic form, which can be read without knowing its dialects.
    pub fn print_generic(&self, module: &str) -> Option<String> {
        self.run_with(module, "--mlir-print-op-generic").ok()
    }

    fn run_once(&self, module: &str, pipeline: &str) -> Result<String, Failed> {
        self.run_with(module, &format!("--pass-pipeline={pipeline}"))
    }

    fn run_with(&self, module: &str, flag: &str) -> Result<String, Failed> {
        let mut lines = Vec::new();
        let on_line = |line: &str| {
            lines.extend((lines.len() < MOST_MESSAGES).then(|| line.to_owned()));
            None
        };
        let flags = [FLAGS[0], FLAGS[1], flag];
        let time = self.start_up_time() + self.timeout;
        let status = match process::run(&self.program, &flags, module.into(), time, on_line) {
            Ok(Ending::Exited { status, output }) if status.success() => return Ok(output),
            Ok(Ending::Exited { status, .. }) if status.code() == Some(1) => status,
            ending => return Err((Refusal::Module(self.failure(ending).into()), None)),
        };
        if let Some(failed) = lines.iter().find_map(|line| self.pipeline_fault(line)) {
            return Err(failed);
        }
        let messages: Vec<_> = lines.iter().filter_map(|line| Message::parse(line)).collect();
        let fault = messages::answer(&messages, module, 1).faults.into_iter().next();
        let fault = fault.unwrap_or_else(|| {
            let message = format!("the pipeline failed without a message ({status})");
            crate::Fault::new(crate::FaultKind::Verifier, None, message)
        });
        Err((Refusal::Module(fault.into()), None))
    }

    fn pipeline_fault(&self, line: &str) -> Option<Failed> {
        let text = line.rsplit_once("error: ").map_or(line, |(_, text)| text).trim();
        let quoted_after =
            |mark: &str| Some(text.split_once(mark)?.1.split('\'').next()?.to_owned());
        let bad = || Refusal::BadPipeline(text.to_owned());
        if text.contains("does not refer to a registered pass") {
            let name = quoted_after("'").unwrap_or_default();
            Some((Refusal::UnknownPass(format!("`{}` has no pass `{name}`", self.name)), None))
        } else if let Some(anchor) = quoted_after("restricted to '") {
            Some((bad(), Some(anchor)))
        } else if text.contains("unable to schedule pass") || text.contains("trying to schedule") {
            Some((bad(), Some("func.func".into())))
        } else {
            let marks =
                ["<Pass-Options-Parser>", "MLIR Textual PassPipeline Parser", "failed to add `"];
            let is_option = line.contains(": for the --");
            (is_option || marks.iter().any(|mark| line.contains(mark))).then(|| (bad(), None))
        }
    }
}

/// The parts of a pipeline that commas outside all brackets divide.
fn steps(pipeline: &str) -> Vec<&str> {
    let mut depth = 0;
    let divides = |c| {
        depth += i32::from("({".contains(c)) - i32::from(")}".contains(c));
        c == ',' && depth == 0
    };
    pipeline.split(divides).map(str::trim).collect()
}
