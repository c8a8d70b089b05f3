//! Turns what is wrong with an example into a finding in the file that holds it.

use opbook_examples::{Outcome, Problem, ProblemKind};
use opbook_judge::JudgeId;
use opbook_prose::replace;
use opbook_source::{Diagnostic, Severity, Verdict};
use opbook_syntax::BadWord;

use super::{Block, bless, repair};
use crate::rules::{
    broken_example, stale_lowering, unchecked_example, unknown_fence_word, unknown_pass,
    unsafe_pipeline, wrong_result,
};
use crate::scope::Context;

/// All that there is to say of one example, its first error first.
pub(super) fn of(cx: &Context<'_>, block: &Block, outcome: &Outcome) -> Vec<Diagnostic> {
    if let Err(word) = &block.mode {
        return vec![bad_word(cx, block, word)];
    }
    let problems = outcome.problems.iter().map(|it| problem(cx, block, &outcome.judge, it.clone()));
    let mut findings: Vec<_> = problems.collect();
    if let Some((first, mended)) = findings.first_mut().zip(outcome.repair.as_ref()) {
        first.fix = repair::fix(cx, block, mended);
    }
    if let Verdict::Unchecked { reason } = &outcome.verdict
        && !findings.iter().any(Diagnostic::is_error)
    {
        let message = format!("this example is unchecked: {reason}");
        let note =
            Diagnostic::new(Severity::Note, unchecked_example::RULE.name, block.opening(), message);
        findings.push(note.with_item(&block.subject.name));
    }
    findings
}

/// It has no place and no item, so that no baseline can accept it.
pub(super) fn dead_tool(failure: &str) -> Diagnostic {
    Diagnostic::error("tool", None, format!("no example was judged: {failure}"))
        .with_help("`--opt` needs a working tool that is built on `MlirOptMain`, and prints its errors to standard error")
}

fn bad_word(cx: &Context<'_>, block: &Block, bad: &BadWord) -> Diagnostic {
    let (text, word) = (block.doc.prose.text(), &block.fence.words[bad.index]);
    let finding = Diagnostic::error(
        unknown_fence_word::RULE.name,
        text.locate(word.range.clone()),
        &bad.message,
    );
    let finding = finding.with_item(&block.subject.name);
    let Some(meant) = bad.suggestion else {
        return finding.with_help("the words are `ignore`, `invalid`, `invalid under=PIPELINE`, `run`, `after=PIPELINE` and `from=PATH#NAME`");
    };
    let finding = finding.with_help(format!("did you mean `{meant}`?"));
    let key = word.range.start
        ..text[word.range.clone()].find('=').map_or(word.range.end, |it| word.range.start + it);
    match replace(cx.sources, text, key, meant) {
        Some(edit) => finding.with_fix(format!("write `{meant}`"), vec![edit]),
        None => finding,
    }
}

fn problem(cx: &Context<'_>, block: &Block, judge: &JudgeId, problem: Problem) -> Diagnostic {
    let content = &block.fence.content;
    let (rule, severity) = match problem.kind {
        ProblemKind::StaleLowering => (stale_lowering::RULE.name, Severity::Error),
        ProblemKind::WrongResult => (wrong_result::RULE.name, Severity::Error),
        ProblemKind::UnknownPass => (unknown_pass::RULE.name, Severity::Error),
        ProblemKind::UnsafePipeline => (unsafe_pipeline::RULE.name, Severity::Error),
        ProblemKind::Limit => ("limit", Severity::Error),
        ProblemKind::MalformedAssertion => (wrong_result::RULE.name, Severity::Warning),
        ProblemKind::UncheckedClaim => (unchecked_example::RULE.name, Severity::Note),
        ProblemKind::Doubtful | ProblemKind::Suspicious => {
            (broken_example::RULE.name, Severity::Warning)
        }
        ProblemKind::Broken => (broken_example::RULE.name, Severity::Error),
    };
    let span = problem.range.and_then(|range| content.locate(range)).or(block.opening());
    let mut finding =
        Diagnostic::new(severity, rule, span, problem.message).with_item(&block.subject.name);
    (finding.notes, finding.help) = (problem.notes, problem.help);
    let is_judgement = severity == Severity::Error && problem.kind != ProblemKind::UnsafePipeline;
    if *judge != JudgeId::Embedded && is_judgement {
        finding.label = Some(format!("says `{judge}`"));
    }
    if let Some(span) = problem.earlier.and_then(|range| content.locate(range)) {
        finding = finding.with_related(span, "it first appears here");
    }
    match problem.blessing {
        Some((range, truth)) => bless::offer(cx, block, finding, range, &truth),
        None => finding,
    }
}
