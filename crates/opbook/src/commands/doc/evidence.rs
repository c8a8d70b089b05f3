//! Gathers what pages say beyond the definitions: verdicts, findings and further examples.

use std::path::Path;
use std::sync::Arc;

use opbook_check::{Report, Settings, supplied};
use opbook_judge::JudgeId;
use opbook_ods::{Model, Op};
use opbook_project::Project;
use opbook_prose::Prose;
use opbook_render::{Evidence, Judged};
use opbook_source::{FileId, Span, Text};
use rustc_hash::FxHashSet;

use crate::commands::example::pages::{self, Request, When};

/// With the verdicts and findings of `report`.
pub(super) fn checked(
    project: &Arc<Project>,
    documented: &Model,
    settings: &Settings,
    report: &Report,
    generate: When,
) -> Evidence {
    let mut evidence = Evidence::default();
    for example in &report.examples {
        let Some(opening) = example.span else { continue };
        let judged = Judged { verdict: example.verdict.clone(), judge: judge_name(&example.judge) };
        evidence.verdicts.insert(opening, example.item.clone(), example.index, judged);
    }
    evidence.findings = report.diagnostics.clone();
    evidence.coverage = report.coverage.clone();
    let generate = if generate == When::Never { generate } else { When::Always };
    let mut request = request(project, documented, generate);
    // A syntax with a part in C++ cannot be followed without an example that is right.
    let failing = report.coverage.iter().filter(|it| it.has_example && !it.has_passing_example);
    let failing: FxHashSet<&str> = failing.map(|it| it.name.as_str()).collect();
    let is_wanted = |op: &&Arc<Op>| failing.contains(op.name.as_str()) && has_cpp_syntax(op);
    request.despite_own = documented.ops.iter().filter(is_wanted).map(|op| &*op.name).collect();
    pages::supply(project, settings.tool.as_deref(), &request, &mut evidence);
    evidence
}

/// For plain Markdown, which shows no verdicts and so needs no check.
pub(super) fn unchecked(
    project: &Arc<Project>,
    documented: &Model,
    settings: &Settings,
    generate: When,
) -> Evidence {
    let mut evidence = Evidence::default();
    let request = request(project, documented, generate);
    pages::supply(project, settings.tool.as_deref(), &request, &mut evidence);
    evidence
}

fn request<'m>(project: &Project, documented: &'m Model, generate: When) -> Request<'m> {
    let read = |&id: &FileId| {
        let text = project.sources().file(id).text();
        let whole = || Text::verbatim(text, Span::new(id, 0..text.len()));
        supplied::may_name_test(text).then(|| Prose::markdown(&whole()))
    };
    let pages = project.load().markdown.iter().filter_map(read).collect();
    Request { pages, ..Request::new(documented.definitions(), generate) }
}

fn has_cpp_syntax(op: &Op) -> bool {
    op.has_cpp_parser || op.assembly_format.as_ref().is_some_and(|it| it.contains("custom<"))
}

/// A tool goes by its file name, since its folder means nothing to readers.
pub(crate) fn judge_name(judge: &JudgeId) -> String {
    match judge {
        JudgeId::Embedded => "opbook".into(),
        JudgeId::Tool(tool) => {
            Path::new(tool).file_name().unwrap_or_default().to_string_lossy().into_owned()
        }
    }
}
