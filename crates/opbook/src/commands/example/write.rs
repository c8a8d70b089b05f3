//! `--write`: puts examples into the `.td` files.

use opbook_check::Rewrite;
use opbook_ods::Op;
use opbook_project::{Inputs, Project};
use opbook_source::Diagnostic;
use opbook_synth::Generated;

use crate::flags::{Definitions, Shared};
use crate::outcome::{Failure, Outcome};
use crate::terminal::{self, count};

pub(super) fn write(
    project: &Project,
    shared: &Shared,
    definitions: &Definitions,
    made: &[(&Op, Generated)],
) -> Outcome {
    let settings = shared.settings(Inputs::Definitions(definitions.td.clone()));
    let mut rewrite = Rewrite::new(project, settings);
    let examples: Vec<_> = made.iter().map(|(op, example)| (*op, example.text.as_str())).collect();
    let added = rewrite.add_examples(&examples)?;
    for (op, why) in &added.refused {
        let message = format!("cannot add an example to `{}`: {why}", op.name);
        let error = Diagnostic::error("no-example", op.origin.span, message);
        terminal::report(
            project.sources(),
            [&error.with_help("without `--write`, the example is printed")],
        );
    }
    if let Some((path, error)) = rewrite.write().first() {
        return Err(Failure::cannot_write(path, error));
    }
    let files: Vec<_> = rewrite.changes().map(|(file, _)| file.path().display()).collect();
    match (&added.ops[..], &files[..]) {
        ([], _) if added.refused.is_empty() => terminal::note("there was no example to add"),
        ([], _) => {}
        ([op], [file]) => {
            terminal::note(format_args!("added an example to `{}` in {file}", op.name))
        }
        (ops, _) => terminal::note(format_args!(
            "added {} to {}",
            count(ops.len(), "example"),
            count(files.len(), "file")
        )),
    }
    if added.refused.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}
