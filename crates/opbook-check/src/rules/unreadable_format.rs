//! The rule `unreadable-format`.

use opbook_ods::Definition;
use opbook_source::Diagnostic;

use crate::scope::{Context, Subject, finding};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "unreadable-format",
    summary: "an `assemblyFormat` that opbook cannot read",
    level: Level::Warn,
    explanation: r#"
Examples that use the op, type or attribute are then left unchecked, and its page shows only the
generic form. If `mlir-tblgen` accepts the format, your LLVM is newer than this release of opbook.
"#,
    bad: r#"
let assemblyFormat = "attr-dictionary";
"#,
    good: r#"
let assemblyFormat = "attr-dict";
"#,
    has_fix: false,
    check: Some(check),
};

fn check(_: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let format = match subject.definition {
        Some(Definition::Op(op)) => &op.assembly_format,
        Some(Definition::Type(it) | Definition::Attribute(it)) => &it.assembly_format,
        _ => return,
    };
    let Some(format) = format else { return };
    let Err(error) = opbook_ods::format::parse(format) else { return };
    let end = format.ceil_char_boundary(error.offset + 1);
    let place = format.locate(error.offset..end).or(subject.span());
    let message = format!("cannot read the format of `{}`: {}", subject.name, error.message);
    let mut diagnostic = finding(place, message);
    diagnostic.notes.push("examples that use this syntax are left unchecked".to_owned());
    found.push(
        diagnostic.with_help("if mlir-tblgen accepts it, your LLVM may be newer than this opbook"),
    );
}
