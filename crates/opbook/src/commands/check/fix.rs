//! `--fix`, `--bless` and `--diff`: which fixes are made, and what becomes of the result.

use std::io::{self, IsTerminal, Write};

use opbook_check::{Rewrite, RewriteError};
use opbook_source::{Diagnostic, Fix, Safety, SourceFile, original_bytes};

use super::format::from_here;
use crate::outcome::Failure;
use crate::terminal::{self, Stream, count};

#[derive(clap::Args)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("rewrite").multiple(true))]
pub(super) struct Fixes {
    /// Mend what can safely be mended, and report the rest
    #[arg(long, group = "rewrite")]
    fix: bool,

    /// With --fix: also make the fixes that supply something or choose among readings
    #[arg(long, requires = "fix")]
    unsafe_fixes: bool,

    /// Rewrite stale `after` blocks and `==` comments to say what really happens
    #[arg(long, group = "rewrite")]
    pub(super) bless: bool,

    /// With --fix or --bless: print the changes as a diff, and write nothing
    #[arg(long, requires = "rewrite", conflicts_with_all = ["format", "write_baseline"])]
    pub(super) diff: bool,
}

impl Fixes {
    pub(super) fn are_wanted(&self) -> bool {
        self.fix || self.bless
    }

    pub(super) fn include(&self, finding: &Diagnostic, fix: &Fix) -> bool {
        if self.bless && ["stale-lowering", "wrong-result"].contains(&finding.rule) {
            return true;
        }
        self.fix && (fix.safety == Safety::Safe || self.unsafe_fixes)
    }
}

impl From<RewriteError> for Failure {
    fn from(error: RewriteError) -> Failure {
        match error {
            RewriteError::Project(error) => Failure::Project(error),
            RewriteError::Refused(message) => Failure::Input(message),
        }
    }
}

/// Writes the files, and prints what went wrong. Gives whether all were written.
pub(super) fn write(rewrite: &Rewrite<'_>, fixes: usize) -> bool {
    let failures = rewrite.write();
    for (path, error) in &failures {
        terminal::error(format_args!("cannot write {}: {error}", path.display()));
    }
    if failures.is_empty() && fixes > 0 {
        terminal::note(format_args!("mended {}", extent(rewrite, fixes)));
    }
    failures.is_empty()
}

/// Prints a unified diff that `git apply` or `patch -p1` takes.
pub(super) fn print(rewrite: &Rewrite<'_>, fixes: usize, out: &mut Stream) -> io::Result<()> {
    // Control characters can do no harm in a file, and bytes that are not UTF-8 none in a pipe.
    let goes_to_file = std::fs::metadata("/dev/stdout").is_ok_and(|it| it.is_file());
    let goes_to_terminal = io::stdout().is_terminal();
    for (file, text) in rewrite.changes() {
        let mut is_altered = false;
        for line in patch(file, text).split_inclusive('\n') {
            // A patch needs its CRs, which do no harm before a line feed.
            let body = line.trim_end_matches('\n');
            let body = body.strip_suffix('\r').unwrap_or(body);
            let (on, off) = match body.as_bytes().first() {
                Some(b'+') if out.has_color() => ("\x1B[32m", "\x1B[0m"),
                Some(b'-') if out.has_color() => ("\x1B[31m", "\x1B[0m"),
                _ => ("", ""),
            };
            let escaped = terminal::escape(body);
            let is_harmless = escaped == opbook_source::displayable(body);
            out.write_all(on.as_bytes())?;
            if goes_to_file || is_harmless && !goes_to_terminal {
                out.write_all(&original_bytes(body))?;
            } else {
                is_altered |= !is_harmless;
                out.write_all(escaped.as_bytes())?;
            }
            write!(out, "{off}{}", &line[body.len()..])?;
        }
        out.flush()?;
        let path = file.path().display();
        if file.encode("a").contains(&0) {
            terminal::warning(format_args!("{path} is in UTF-16, to which no patch applies"));
        } else if is_altered {
            terminal::warning(format_args!(
                "control characters of {path} were made visible; for a patch that applies, send the output to a file"
            ));
        }
    }
    terminal::note(format_args!("would mend {}", extent(rewrite, fixes)));
    Ok(())
}

fn patch(file: &SourceFile, text: &str) -> String {
    let name = from_here(file.path());
    let name = name.trim_start_matches('/');
    // Without a tab after it, `patch` takes a name to end at its first blank.
    let end = if name.contains(' ') { "\t" } else { "" };
    let mark = String::from_utf8(file.encode("")).unwrap_or_default();
    let [old, new] = [file.text(), text].map(|text| format!("{mark}{text}"));
    let [old, new] = [&old, &new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let diff = similar::TextDiff::configure().newline_terminated(true).diff_slices(&old, &new);
    diff.unified_diff().header(&format!("a/{name}{end}"), &format!("b/{name}{end}")).to_string()
}

fn extent(rewrite: &Rewrite<'_>, fixes: usize) -> String {
    format!("{} in {}", count(fixes, "finding"), count(rewrite.changes().len(), "file"))
}
