//! Turns what is wrong with an example into a finding in the file that holds it.

use opbook_examples::{Problem, ProblemKind};
use opbook_judge::Embedded;
use opbook_prose::replace;
use opbook_source::{Diagnostic, Severity};
use opbook_syntax::BadWord;

use super::Block;
use crate::rules::{
    broken_example, stale_lowering, unknown_fence_word, unknown_pass, unsafe_pipeline, wrong_result,
};
use crate::scope::Context;

pub(super) fn bad_word(cx: &Context<'_>, block: &Block, bad: &BadWord) -> Diagnostic {
    let (text, word) = (block.doc.prose.text(), &block.fence.words[bad.index]);
    let finding = Diagnostic::error(
        unknown_fence_word::RULE.name,
        text.locate(word.range.clone()),
        &bad.message,
    );
    let finding = finding.with_item(&block.subject.name);
    let Some(meant) = bad.suggestion else {
        return finding.with_help("the words are `ignore`, `invalid`, `invalid under=PIPELINE`, `run` and `after=PIPELINE`");
    };
    let finding = finding.with_help(format!("did you mean `{meant}`?"));
    let key = word.range.start
        ..text[word.range.clone()].find('=').map_or(word.range.end, |it| word.range.start + it);
    match replace(cx.sources, text, key, meant) {
        Some(edit) => finding.with_fix(format!("write `{meant}`"), vec![edit]),
        None => finding,
    }
}

pub(super) fn problem(
    cx: &Context<'_>,
    block: &Block,
    judge: &str,
    problem: Problem,
) -> Diagnostic {
    let content = &block.fence.content;
    let (rule, severity) = match problem.kind {
        ProblemKind::StaleLowering => (stale_lowering::RULE.name, Severity::Error),
        ProblemKind::WrongResult => (wrong_result::RULE.name, Severity::Error),
        ProblemKind::UnknownPass => (unknown_pass::RULE.name, Severity::Error),
        ProblemKind::UnsafePipeline => (unsafe_pipeline::RULE.name, Severity::Error),
        ProblemKind::Limit => ("limit", Severity::Error),
        ProblemKind::Doubtful => (broken_example::RULE.name, Severity::Warning),
        _ => (broken_example::RULE.name, Severity::Error),
    };
    let span = problem.range.and_then(|range| content.locate(range)).or(block.opening());
    let mut finding =
        Diagnostic::new(severity, rule, span, problem.message).with_item(&block.subject.name);
    (finding.notes, finding.help) = (problem.notes, problem.help);
    if judge != Embedded::NAME && problem.kind != ProblemKind::UnsafePipeline {
        finding.label = Some(format!("says `{judge}`"));
    }
    if let Some(span) = problem.earlier.and_then(|range| content.locate(range)) {
        finding = finding.with_related(span, "it first appears here");
    }
    let Some((range, truth)) = problem.blessing else { return finding };
    if problem.kind == ProblemKind::StaleLowering {
        finding.notes.push(difference(&content[range.clone()], &truth));
    }
    // The last line end stays, since the closing fence's margin follows it.
    let range = range.start..range.start + content[range].trim_end().len();
    let truth = if range.is_empty() { &truth } else { truth.trim_end() };
    match replace(cx.sources, content, range, truth) {
        Some(edit) if cx.settings.bless => {
            finding.with_fix("write what really happens", vec![edit])
        }
        Some(_) => finding
            .with_help("if that is as it should be, `opbook check --bless` updates the example"),
        None => finding.with_help("`--bless` cannot rewrite this text in place; update it by hand"),
    }
}

fn difference(written: &str, actual: &str) -> String {
    let diff = similar::TextDiff::configure()
        .timeout(std::time::Duration::from_secs(1))
        .diff_lines(written, actual);
    let hunks = diff.unified_diff().context_radius(3).missing_newline_hint(false).to_string();
    let lines: Vec<_> = hunks.lines().filter(|line| !line.starts_with("@@")).collect();
    format!("from the block (-) to the pipeline's output (+):\n{}", lines.join("\n"))
}
