//! `--write`: puts examples into the `.td` files.

use opbook_check::Rewrite;
use opbook_check::supplied::{Module, Origin, Supplier};
use opbook_ods::Op;
use opbook_project::{Inputs, Project};
use opbook_source::Diagnostic;

use crate::flags::{Definitions, Shared};
use crate::outcome::{Failure, Outcome};
use crate::terminal::{self, count};

pub(super) fn write(
    project: &Project,
    shared: &Shared,
    definitions: &Definitions,
    supplier: &Supplier,
    made: &[(&Op, Module)],
) -> Outcome {
    let settings = shared.settings(Inputs::Definitions(definitions.td.clone()));
    let mut rewrite = Rewrite::new(project, settings);
    let (mut texts, mut guesses) = (Vec::new(), Vec::new());
    for (op, module) in made {
        texts.extend(supplier.to_save(op, module).map(|text| (*op, text)));
        if let Origin::Guess(why) = &module.origin {
            let message =
                format!("the only example of `{}` is a guess, so it was not saved", op.name);
            let error = Diagnostic::error("no-example", op.origin.span, message).with_note(why);
            guesses.push(error.with_help("`--opt TOOL` has the real verifier judge it"));
        }
    }
    terminal::report(project.sources(), &guesses);
    let examples: Vec<_> = texts.iter().map(|(op, text)| (*op, text.as_str())).collect();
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
    let is_whole = added.refused.is_empty() && guesses.is_empty();
    let files: Vec<_> = rewrite.changes().map(|(file, _)| file.path().display()).collect();
    match (&added.ops[..], &files[..]) {
        ([], _) if is_whole => terminal::note("there was no example to add"),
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
    if is_whole { Ok(()) } else { Err(Failure::Reported) }
}
