//! The reference of the rules, from their own manuals.

use opbook_check::Rule;
use opbook_source::Severity;

use super::cell;

pub(super) fn page() -> String {
    let mut page = String::from(
        "# Rules\n\n\
         `opbook explain RULE` prints a rule's section of this page. [Checking](checking.md) says \
         how to set\nlevels and silence findings. The examples are the body of an op `farm.sow`.\n\n\
         | Rule | Finds | Default | `--fix` |\n|---|---|---|---|\n",
    );
    for rule in Rule::all() {
        let (name, level) = (rule.name, rule.severity().map_or("off", Severity::as_str));
        let fix = if rule.has_fix { "yes" } else { "" };
        page += &format!("| [`{name}`](#{name}) | {} | {level} | {fix} |\n", cell(rule.summary));
    }
    page.extend(Rule::all().map(|rule| format!("\n## {}\n\n{}", rule.name, rule.manual())));
    page
}
