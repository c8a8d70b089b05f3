//! Judging MLIR that stands in none of the project's files.

use std::sync::Arc;

use opbook_project::Project;
use opbook_source::{Diagnostic, FileId, Verdict, apply_edits};
use rustc_hash::FxHashMap;

use crate::scope::{Context, Scope, Subject};
use crate::{Settings, examples};

/// Longer than any fence that an example holds.
const OPENING: &str = "``````````mlir\n";
const CLOSING: &str = "\n``````````\n";

/// What became of one text.
#[derive(Clone, Debug)]
pub struct Snippet {
    pub verdict: Verdict,
    /// If it is broken: the offset of its first fault, and the message.
    pub error: Option<(usize, String)>,
    /// The text with that fault mended, if a repair was found.
    pub repair: Option<String>,
}

/// Judges each of `texts` as an example on a page of `project`, with the embedded engine.
pub fn judge_snippets<'t>(
    project: &Arc<Project>,
    texts: impl Iterator<Item = &'t str>,
) -> Vec<Snippet> {
    let sources = project.sources();
    let page =
        |text: &str| sources.add("example.md", format!("{OPENING}{}{CLOSING}", text.trim_end()));
    let pages: Vec<FileId> = texts.map(page).collect();
    if pages.is_empty() {
        return Vec::new();
    }
    let subjects = pages.iter().map(|&page| Subject::page(sources, page)).collect();
    let scope = Scope { project, sources, known: &project.load().all, subjects };
    let (judged, found) = examples::check(project, &Context::new(&scope, &Settings::default()));

    let mut verdicts: FxHashMap<FileId, Verdict> =
        judged.into_iter().filter_map(|it| Some((it.span?.file, it.verdict))).collect();
    let broken = found.iter().rev().filter(|it| it.rule == "broken-example" && it.is_error());
    let faults: FxHashMap<FileId, &Diagnostic> =
        broken.filter_map(|it| Some((it.span?.file, it))).collect();
    let snippet = |page: &FileId| {
        let verdict = verdicts.remove(page).unwrap_or(Verdict::Ignored);
        let fault = faults.get(page).filter(|_| verdict == Verdict::Broken);
        let error = fault.and_then(|it| {
            Some((it.span?.range().start.saturating_sub(OPENING.len()), it.message.clone()))
        });
        let repair = fault.and_then(|it| {
            let mended = apply_edits(sources.file(*page).text(), &it.fix.as_ref()?.edits)?;
            Some(mended.strip_prefix(OPENING)?.strip_suffix(CLOSING)?.to_owned() + "\n")
        });
        Snippet { verdict, error, repair }
    };
    pages.iter().map(snippet).collect()
}
