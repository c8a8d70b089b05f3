//! `--fix`: mends in memory until nothing is left to mend, and only then touches a file.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::PathBuf;

use opbook_project::Project;
use opbook_source::{Diagnostic, Edit, FileId, Fix, Overlay, SourceFile, apply_edits, rewrite};

use super::{Checked, count};
use crate::outcome::Failure;
use crate::terminal::{self, Stream};

/// Each fix can uncover another finding, but never many times over.
const MOST_ROUNDS: usize = 10;

/// The files that would change, as they were read, and with their new text.
pub(super) struct Changes<'p> {
    files: BTreeMap<PathBuf, (&'p SourceFile, String)>,
    fixes: usize,
}

/// Applies the fixes of the findings that `wanted` picks, and checks again with `reopen`. Also
/// gives the outcome of the last check, if there was any change.
pub(super) fn settle<'p>(
    first: &'p Checked,
    wanted: impl Fn(&Diagnostic) -> bool,
    reopen: impl Fn(Overlay) -> Result<Checked, Failure>,
) -> Result<(Changes<'p>, Option<Checked>), Failure> {
    let mut changes = Changes { files: BTreeMap::new(), fixes: 0 };
    let mut latest: Option<Checked> = None;
    for _ in 0..MOST_ROUNDS {
        let Checked { project, report } = latest.as_ref().unwrap_or(first);
        let findings = report.diagnostics.iter().filter(|finding| wanted(finding));
        let fixes: Vec<&Fix> = findings.filter_map(|finding| finding.fix.as_ref()).collect();
        let files: BTreeSet<FileId> =
            fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span.file).collect();
        let files: Vec<FileId> =
            files.into_iter().filter(|&file| is_within_paths(project, file)).collect();
        let substance = project.substance(&files);
        let is_allowed = |edit: &Edit| {
            files.binary_search(&edit.span.file).is_ok() && !substance.is_touched_by(edit.span)
        };
        let (fixes, edits) =
            choose(fixes.into_iter().filter(|fix| fix.edits.iter().all(is_allowed)));
        if fixes == 0 {
            break;
        }
        for (id, edits) in edits {
            let file = project.sources().file(id);
            let original = first.project.sources().load(file.path())?;
            let text = apply_edits(file.text(), edits).expect("the chosen edits do not overlap");
            changes
                .files
                .insert(file.path().to_owned(), (first.project.sources().file(original), text));
        }
        changes.fixes += fixes;
        let next = reopen(overlay(changes.files.iter().map(|(path, (_, text))| (path, text))))?;
        let same_files =
            files.iter().map(|&id| next.project.sources().load(project.sources().file(id).path()));
        let after = next.project.substance(&same_files.collect::<Result<Vec<_>, _>>()?);
        if errors(&next.project) > errors(project) || !after.equals(&substance) {
            let message = "the fixes would change more than documentation, so none was made; mend the findings by hand";
            return Err(Failure::Input(message.into()));
        }
        latest = Some(next);
    }
    Ok((changes, latest))
}

fn errors(project: &Project) -> usize {
    project.load().diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
}

fn overlay<'a>(files: impl Iterator<Item = (&'a PathBuf, &'a String)>) -> Overlay {
    let mut overlay = Overlay::default();
    files.for_each(|(path, text)| overlay.insert(path, text.clone()));
    overlay
}

/// As many of `fixes` as do not touch each other: their number, and their edits.
fn choose<'f>(
    fixes: impl Iterator<Item = &'f Fix>,
) -> (usize, BTreeMap<FileId, BTreeSet<&'f Edit>>) {
    let mut chosen: BTreeMap<FileId, BTreeSet<&Edit>> = BTreeMap::new();
    let mut number = 0;
    for fix in fixes {
        let is_free = |edit: &Edit| {
            let Some(taken) = chosen.get(&edit.span.file) else { return true };
            taken
                .range::<&Edit, _>(..edit)
                .next_back()
                .is_none_or(|before| before.span.end < edit.span.start)
                && taken
                    .range::<&Edit, _>(edit..)
                    .next()
                    .is_none_or(|after| edit.span.end < after.span.start)
        };
        if fix.edits.iter().all(is_free) {
            for edit in &fix.edits {
                chosen.entry(edit.span.file).or_default().insert(edit);
            }
            number += 1;
        }
    }
    (number, chosen)
}

/// Whether the file really lies under a path given, and is not merely included or linked there.
fn is_within_paths(project: &Project, file: FileId) -> bool {
    let loaded = project.load();
    let Ok(real) = project.sources().file(file).path().canonicalize() else { return false };
    let holds = |path: &PathBuf| path.canonicalize().is_ok_and(|path| real.starts_with(path));
    (loaded.files.contains(&file) || loaded.markdown.contains(&file))
        && project.paths().iter().any(holds)
}

impl Changes<'_> {
    /// Prints a unified diff that `git apply` or `patch -p1` takes.
    pub(super) fn print(&self, out: &mut Stream) -> io::Result<()> {
        for (path, (file, text)) in &self.files {
            let name = super::format::with_slashes(path);
            let name = name.trim_start_matches('/');
            let diff = similar::TextDiff::from_lines(file.text(), text);
            let diff =
                diff.unified_diff().header(&format!("a/{name}"), &format!("b/{name}")).to_string();
            for line in diff.split_inclusive('\n') {
                // A patch needs its CRs, which do no harm before a line feed.
                let body = line.trim_end_matches('\n');
                let body = body.strip_suffix('\r').unwrap_or(body);
                let (on, off) = match body.as_bytes().first() {
                    Some(b'+') if out.has_color() => ("\x1B[32m", "\x1B[0m"),
                    Some(b'-') if out.has_color() => ("\x1B[31m", "\x1B[0m"),
                    _ => ("", ""),
                };
                write!(out, "{on}{}{off}{}", terminal::escape(body), &line[body.len()..])?;
            }
        }
        out.flush()?;
        terminal::note(format_args!(
            "would mend {} in {}",
            count(self.fixes, "finding"),
            count(self.files.len(), "file")
        ));
        Ok(())
    }

    /// Writes the files, and prints what went wrong. Gives whether all were written, and those
    /// that were.
    pub(super) fn write(&self) -> (bool, Overlay) {
        let mut written = Vec::new();
        for (path, (file, text)) in &self.files {
            match rewrite(path, &file.encode(file.text()), &file.encode(text)) {
                Ok(()) => written.push((path, text)),
                Err(error) => {
                    terminal::error(format_args!("cannot write {}: {error}", path.display()))
                }
            }
        }
        let is_all = written.len() == self.files.len();
        if is_all && self.fixes > 0 {
            terminal::note(format_args!(
                "mended {} in {}",
                count(self.fixes, "finding"),
                count(written.len(), "file")
            ));
        }
        (is_all, overlay(written.into_iter()))
    }
}
