//! Has the tool run a pipeline.

use super::messages::{self, Complaint, Message};
use super::process::{self, Ending};
use super::{FLAGS, MOST_MESSAGES, Tool, locations};
use crate::judge::{Judge, Refusal};
use crate::{FunctionOp, pipeline};

/// Why a run gave no module.
enum Failed {
    /// A pass cannot run on the module, but on these ops within it.
    NeedsAnchor {
        anchor: String,
        text: String,
    },
    Refused(Refusal),
}

impl From<Failed> for Refusal {
    fn from(failed: Failed) -> Refusal {
        match failed {
            Failed::NeedsAnchor { text, .. } => Refusal::BadPipeline(text),
            Failed::Refused(refusal) => refusal,
        }
    }
}

impl Tool {
    pub(super) fn run_pipeline(&self, module: &str, pipeline: &str) -> Result<String, Refusal> {
        let outcome = self.run_nested(module, pipeline);
        if let Err(Refusal::Module(_)) = &outcome
            && let Some(blanked) = locations::blanked(module)
            && let Err(Refusal::Module(placed)) = self.run_nested(&blanked, pipeline)
            && placed.kind.follows_parsing()
        {
            return Err(Refusal::Module(placed));
        }
        outcome
    }

    /// The module in generic form, which can be read without knowing its dialects.
    pub fn print_generic(&self, module: &str) -> Option<String> {
        let generic = self.run_with(module, "--mlir-print-op-generic").ok()?;
        // Up to LLVM 14 a function was an op of `builtin`, where our parser would not find it.
        Some(generic.replace("\"builtin.func\"", &format!("\"{}\"", FunctionOp::CURRENT.name)))
    }

    /// The flag that runs `passes` on a module.
    pub(super) fn pipeline_flag(&self, passes: &str) -> String {
        // Before LLVM 16 the flag named no anchor, so a tool of that age takes this for a pass.
        let probe = || {
            let answer = self.run_with("", "--pass-pipeline=opbook-probe");
            !matches!(answer, Err(Failed::Refused(Refusal::UnknownPass(_))))
        };
        if passes.is_empty() || *self.wants_anchor.get_or_init(probe) {
            format!("--pass-pipeline=builtin.module({passes})")
        } else {
            format!("--pass-pipeline={passes}")
        }
    }

    /// `passes`, with each one that cannot run on a module nested in the ops that it is for, down
    /// to `depth` ops within the module. It starts the tool once for each pass.
    pub(super) fn nest(&self, passes: &str, depth: usize) -> String {
        let nest = |step: &str| match self.run_with("", &self.pipeline_flag(step)) {
            Err(Failed::NeedsAnchor { anchor, .. }) => self.nest_in(&anchor, step, depth),
            _ => step.to_owned(),
        };
        pipeline::steps(passes).into_iter().map(nest).collect::<Vec<_>>().join(",")
    }

    fn nest_in(&self, anchor: &str, step: &str, depth: usize) -> String {
        // `any` came with LLVM 15.
        let outer = if self.knows(FunctionOp::OLD.dialect) { "builtin.module" } else { "any" };
        let deeper = |inner: &String| Some(format!("{outer}({inner})"));
        let levels = std::iter::successors(Some(format!("{anchor}({step})")), deeper);
        levels.take(depth + 1).collect::<Vec<_>>().join(",")
    }

    fn run_nested(&self, module: &str, pipeline: &str) -> Result<String, Refusal> {
        if let Some(passes) = pipeline::within_anchor(pipeline) {
            return Ok(self.run_passes(module, passes)?);
        }
        let anchor = match self.run_passes(module, pipeline) {
            Err(Failed::NeedsAnchor { anchor, .. }) => anchor,
            outcome => return Ok(outcome?),
        };
        let depth = pipeline::symbol_depth(module);
        let nested = match pipeline::steps(pipeline)[..] {
            [step] => self.nest_in(&anchor, step, depth),
            // An earlier pass may move functions into a module of their own.
            _ => self.nest(pipeline, depth + 1),
        };
        Ok(self.run_passes(module, &nested)?)
    }

    fn run_passes(&self, module: &str, passes: &str) -> Result<String, Failed> {
        let output = self.run_with(module, &self.pipeline_flag(passes))?;
        if !pipeline::reaches_an_op(passes, module) {
            return Err(Failed::Refused(Refusal::RanOnNothing));
        }
        Ok(output)
    }

    fn run_with(&self, module: &str, flag: &str) -> Result<String, Failed> {
        let mut lines = Vec::new();
        let on_line = |line: &str| {
            if lines.len() < MOST_MESSAGES {
                lines.push(line.to_owned());
            }
            None
        };
        let no_answer =
            |what: &str| Failed::Refused(Refusal::NoAnswer(format!("`{}` {what}", self.name)));
        let flags = [FLAGS[0], FLAGS[1], flag];
        let time = self.start_up_time() + self.timeout;
        match process::run(&self.program, &flags, module.into(), time, on_line) {
            Ok(Ending::Exited { status, output }) if status.success() => {
                let printed = printed_module(&output).map(str::to_owned);
                return printed.ok_or_else(|| no_answer("printed no module"));
            }
            Ok(Ending::Exited { status, .. }) if status.code() == Some(1) => {}
            ending => return Err(Failed::Refused(Refusal::Module(self.failure(ending).into()))),
        }
        if let Some(complaint) = lines.iter().find_map(|line| Complaint::parse(line)) {
            return Err(match complaint {
                Complaint::NeedsAnchor { anchor, text } => Failed::NeedsAnchor { anchor, text },
                Complaint::Malformed(text) => Failed::Refused(Refusal::BadPipeline(text)),
                Complaint::UnknownPass(name) => {
                    let message = format!("`{}` has no pass `{name}`", self.name);
                    Failed::Refused(Refusal::UnknownPass(message))
                }
            });
        }
        let messages: Vec<_> = lines.iter().filter_map(|line| Message::parse(line)).collect();
        let fault = messages::answer(&messages, module, 1).faults.into_iter().next();
        Err(match (fault, lines.first()) {
            (Some(fault), _) => Failed::Refused(Refusal::Module(fault.into())),
            (None, Some(line)) => no_answer(&format!("failed: {line}")),
            (None, None) => no_answer("failed without a message"),
        })
    }
}

/// A tool's output from its first alias or its module on. A wrapper script or a pass may have
/// printed other lines before.
fn printed_module(output: &str) -> Option<&str> {
    let is_module = |line: &str| {
        ["module", "builtin.module", "\"builtin.module\"", "\"module\""]
            .iter()
            .any(|name| line.strip_prefix(name).is_some_and(|rest| rest.starts_with([' ', '('])))
    };
    let is_alias = |line: &str| line.starts_with(['#', '!']) && line.contains(" = ");
    let before = output.split_inclusive('\n').take_while(|it| !is_module(it) && !is_alias(it));
    let rest = &output[before.map(str::len).sum()..];
    rest.lines().any(is_module).then_some(rest)
}
