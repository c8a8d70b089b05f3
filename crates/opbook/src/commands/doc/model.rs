//! `opbook doc --format json`

use std::path::Path;

use opbook_check::Report;
use opbook_diff::Summary;
use opbook_diff::summary::Judged;
use opbook_ods::Model;
use opbook_project::Project;
use opbook_source::{Disk, FileSystem, Verdict, write_atomically};
use rustc_hash::FxHashMap;

use crate::outcome::{Failure, Outcome};

/// Writes `documented` to `file`, with the verdicts of `report`.
pub(super) fn write(
    project: &Project,
    documented: &Model,
    report: &Report,
    file: &Path,
) -> Outcome {
    if Disk.read_text(file).is_ok_and(|present| Summary::from_json(&present).is_err()) {
        let message = format!(
            "{} exists, and is no model that this opbook wrote; remove it first",
            file.display()
        );
        return Err(Failure::Input(message));
    }
    // A reason may name one of the project's files.
    let folder = super::site::real_path(project.folder()).join("").display().to_string();
    let examples: FxHashMap<_, _> =
        report.examples.iter().map(|it| ((it.item.clone(), it.index, it.span), it)).collect();
    let summary = Summary::with_verdicts(documented, &project.load().all, &|item, index, span| {
        let example = examples.get(&(item.to_owned(), index, span))?;
        let reason = match &example.verdict {
            Verdict::Unchecked { reason } => Some(reason),
            _ => example.unverified.as_ref(),
        };
        Some(Judged {
            verdict: Some(example.verdict.as_str().into()),
            complete: example.verdict == Verdict::Ok { complete: true },
            reason: reason.map(|it| it.replace(&folder, "")),
        })
    });
    let written = std::fs::create_dir_all(file.parent().unwrap_or(file))
        .and_then(|()| write_atomically(file, summary.to_json().as_bytes()));
    written.map_err(|error| Failure::cannot_write(file, &error))
}
