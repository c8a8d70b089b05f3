//! The rule `unclosed-fence`.

use opbook_prose::{Change, Closing, Fence};
use opbook_source::Diagnostic;

use crate::scope::{Context, Doc, Role, Subject};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "unclosed-fence",
    summary: "a fenced block that is never properly closed",
    level: Level::Deny,
    explanation: r#"
An open fence turns the rest of the page into code, the following ops included. A closing fence
stands alone on its line, and is at least as long as the opening one. A missing one is only added
by `--fix` where nothing but code follows the opening fence.
"#,
    bad: r#"
let description = [{
  ```text
  rye, oats
}];
"#,
    good: r#"
let description = [{
  ```text
  rye, oats
  ```
}];
"#,
    has_fix: true,
    check: Some(check),
};

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let is_block =
        |doc: &&Doc| matches!(doc.role, Role::Description | Role::Method(_) | Role::Group);
    for doc in subject.docs.iter().filter(is_block) {
        for fence in doc.prose.fences() {
            let marks = &doc.text()[fence.closer.clone()];
            let finding = match fence.closing {
                Closing::Closed if fence.opens_mid_line => doc
                    .finding(
                        fence.opening.clone(),
                        "this fence does not start its line, so it opens nothing",
                    )
                    .with_label("its closing fence opens a block that is never closed")
                    .with_help("move it to a line of its own"),
                Closing::Closed => continue,
                Closing::Malformed => doc
                    .finding(fence.opening.clone(), "this fence is never properly closed")
                    .with_label("the rest of the page renders as code")
                    .with_help(format!("end the block with {marks} alone on its line")),
                Closing::Missing => {
                    let finding = doc
                        .finding(fence.opening.clone(), "this fence is never closed")
                        .with_label("the rest of the page renders as code")
                        .with_help(format!("end the block with {marks}"));
                    doc.fixable(cx, finding, "close the fence", closing(doc, fence).as_slice())
                }
            };
            found.push(finding);
        }
    }
}

/// The missing fence, unless prose may follow the code, or the fence may be a stray closing one.
fn closing(doc: &Doc, fence: &Fence) -> Option<Change> {
    let is_sentence = |line: &str| {
        let line = line.trim();
        line.starts_with(char::is_uppercase)
            && (line.ends_with([':', '.']) || line.matches(' ').count() > 3)
            || line.starts_with("# ")
            || line.starts_with("##")
    };
    if fence.content.is_empty()
        || fence.language.is_empty() && !fence.looks_like_mlir()
        || fence.content.lines().any(is_sentence)
    {
        return None;
    }
    let end = doc.text()[..fence.closer.start].rfind('\n')?;
    Some(Change::insert(end, &doc.text()[end..fence.closer.end]))
}
