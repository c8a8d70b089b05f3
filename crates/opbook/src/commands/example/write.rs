//! `--write`: puts examples into the `.td` files.

use std::collections::BTreeMap;

use opbook_ods::Op;
use opbook_project::{Inputs, Project, Settings};
use opbook_prose::Prose;
use opbook_source::{Diagnostic, Edit, FileId, Overlay, rewrite};
use opbook_synth::Generated;

use super::insert::insertion;
use crate::flags::{Definitions, Shared};
use crate::outcome::{Failure, Outcome};
use crate::terminal::{self, count};

pub(super) fn write(
    project: &Project,
    shared: &Shared,
    definitions: &Definitions,
    made: &[(&Op, Generated)],
) -> Outcome {
    let (mut edits, mut added, mut errors) =
        (BTreeMap::<FileId, Vec<Edit>>::new(), Vec::new(), Vec::new());
    for (op, example) in made.iter().filter(|(op, example)| !shows(op, example)) {
        match edit(project, op, example) {
            Ok(edit) => {
                edits.entry(edit.span.file).or_default().push(edit);
                added.push((*op, example));
            }
            Err(why) => {
                let error = Diagnostic::error(
                    "no-example",
                    op.origin.span,
                    format!("cannot add an example to `{}`: {why}", op.name),
                );
                errors.push(error.with_help("without `--write`, the example is printed"));
            }
        }
    }
    terminal::report(project.sources(), &errors);

    let (mut overlay, mut texts) = (Overlay::default(), Vec::new());
    for (id, mut edits) in edits {
        let file = project.sources().file(id);
        let mut text = file.text().to_owned();
        edits.sort();
        for Edit { span, replacement } in edits.iter().rev() {
            text.replace_range(span.start as usize..span.end as usize, replacement);
        }
        overlay.insert(file.path(), text.clone());
        texts.push((file, text));
    }
    // Only reading the new text proves that each example went where it was meant to.
    let after = Project::open(Settings {
        overlay,
        ..shared.settings(Inputs::Definitions(definitions.td.clone()))
    })?;
    for (op, example) in &added {
        let dialect = after.dialect(&op.dialect.name).filter(|_| !after.load().has_errors());
        if !dialect.is_some_and(|it| it.model.op(&op.name).is_some_and(|op| shows(op, example))) {
            return Err(Failure::Input(format!(
                "an example added to the `def` of `{}` would not show as one, so nothing was written",
                op.name
            )));
        }
    }
    for (file, text) in &texts {
        let path = file.path();
        rewrite(path, &file.encode(file.text()), &file.encode(text))
            .map_err(|error| Failure::cannot_write(path, &error))?;
    }
    match (&added[..], &texts[..]) {
        ([], _) if errors.is_empty() => terminal::note("there was no example to add"),
        ([], _) => {}
        ([(op, _)], [(file, _)]) => terminal::note(format_args!(
            "added an example to `{}` in {}",
            op.name,
            file.path().display()
        )),
        _ => terminal::note(format_args!(
            "added {} to {}",
            count(added.len(), "example"),
            count(texts.len(), "file")
        )),
    }
    if errors.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

/// The edit for one op, unless it would touch what is not the op's or not the user's.
fn edit(project: &Project, op: &Op, example: &Generated) -> Result<Edit, &'static str> {
    let edit = insertion(project.sources(), op, &example.text)?;
    let real = |path: &std::path::Path| path.canonicalize().ok();
    let path = real(project.sources().file(edit.span.file).path());
    let mut own = project
        .paths()
        .iter()
        .chain(&project.config().paths)
        .map(|it| it.as_path())
        .chain([project.folder()])
        .filter_map(real);
    let is_twin =
        |other: &std::sync::Arc<Op>| other.origin.span == op.origin.span && other.name != op.name;
    match () {
        () if project.is_bundled(edit.span.file) => {
            Err("it is bundled with opbook; give your own definition with `--td`")
        }
        () if !own.any(|own| path.as_ref().is_some_and(|path| path.starts_with(own))) => {
            Err("its file is outside the project; name it with `--td`")
        }
        () if project
            .dialect(&op.dialect.name)
            .is_some_and(|it| it.model.ops.iter().any(is_twin)) =>
        {
            Err("its `def` makes other ops too")
        }
        () => Ok(edit),
    }
}

fn shows(op: &Op, example: &Generated) -> bool {
    let is_it = |fence: &opbook_prose::Fence| {
        fence.content.split_whitespace().eq(example.text.split_whitespace())
    };
    Prose::description(&op.description).fences().iter().any(is_it)
}
