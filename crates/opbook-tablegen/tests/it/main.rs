//! Tests of the TableGen front end.

mod errors;
mod generated;
mod limits;
mod llvm_23;
mod oracle;
mod provenance;
mod same_records;
mod sharing;

use opbook_source::{Diagnostic, Sources};
use opbook_tablegen::{Frontend, Options, Records};

/// Loads `text` as `test.td`, and hands over its records.
fn load<R>(text: &str, read: impl FnOnce(&Records<'_>, &Sources) -> R) -> R {
    let sources = Sources::default();
    let file = sources.add("test.td", text.into());
    read(&Frontend::new(&sources).load(file, &Options::default()), &sources)
}

/// `line:column: message`
fn located(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let span = diagnostic.span.expect("every diagnostic has a place");
    let position = sources.file(span.file).position(span.start);
    format!("{}:{}: {}", position.line, position.column, diagnostic.message)
}

fn messages(text: &str) -> Vec<String> {
    load(text, |records, sources| {
        records.diagnostics().iter().map(|one| located(one, sources)).collect()
    })
}
