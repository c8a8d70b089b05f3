//! The rule `unknown-fence-word`. The step over all examples finds the bad words after `mlir`.

use opbook_prose::Change;
use opbook_source::Diagnostic;

use crate::scope::{Context, Subject};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "unknown-fence-word",
    summary: "a word after `mlir` that opbook does not know, or that contradicts another",
    level: Level::Deny,
    explanation: r#"
A misspelt word would quietly ask for less than its author meant. Options for site generators, in
braces or such as `title="…"`, are left alone. A misspelt language, such as `milr`, is reported too,
since its example would not be checked at all.
"#,
    bad: r#"
let description = [{
  ```mlir ingore
  farm.sow <your field>
  ```
}];
"#,
    good: r#"
let description = [{
  ```mlir ignore
  farm.sow <your field>
  ```
}];
"#,
    has_fix: true,
    check: Some(check),
};

/// Real languages whose names are one letter off: LLVM's machine IR, and LLVM IR.
const OTHER_LANGUAGES: [&str; 2] = ["mir", "llir"];

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let doc = subject.description();
    for fence in doc.prose.fences() {
        let language = fence.language.as_str();
        let is_slip = (3..=5).contains(&language.len())
            && strsim::osa_distance(language, "mlir") == 1
            && !OTHER_LANGUAGES.contains(&language);
        if !is_slip || !fence.holds_mlir() {
            continue;
        }
        let opening = doc.text()[fence.opening.clone()].to_ascii_lowercase();
        let Some(start) = opening.find(language).map(|at| fence.opening.start + at) else {
            continue;
        };
        let range = start..start + language.len();
        let message = format!("the language `{language}` keeps this example from being checked");
        let finding = doc.finding(range.clone(), message).with_help("did you mean `mlir`?");
        found.push(doc.fixable(cx, finding, "write `mlir`", &[Change::new(range, "mlir")]));
    }
}
