//! Links between the Markdown pages of a site.

use std::sync::Arc;

use opbook_check::Settings;
use opbook_project::{Inputs, Project};
use opbook_source::{Overlay, Severity};

/// The links that are warned of in `docs/page.md`, in a project with these files.
fn dead_links(page: &str, others: &[(&str, &str)]) -> Vec<String> {
    let mut overlay = Overlay::default();
    let root = std::path::absolute("site").unwrap();
    for (name, text) in [("docs/page.md", page), ("opbook.toml", "")].iter().chain(others) {
        overlay.insert(root.join(name), text.to_string());
    }
    let inputs = Inputs::Paths(vec![root.join("docs/page.md")]);
    let config = Some(root.join("opbook.toml"));
    let settings = opbook_project::Settings { inputs, overlay, config, ..Default::default() };
    let project = Arc::new(Project::open(settings).unwrap());
    let found = opbook_check::check(&project, &Settings::default()).diagnostics.into_iter();
    let warnings = found.filter(|it| it.rule == "broken-link" && it.severity == Severity::Warning);
    warnings.map(|it| project.sources().slice(it.span.unwrap()).to_owned()).collect()
}

#[test]
fn anchors_follow_the_flavor() {
    let page = "[a](#sowing) [b](#-deep) [c](#--deep) [d](#no)\n\n## :octicons-sun-16: Sowing\n\n## `--deep`\n";
    assert_eq!(dead_links(page, &[]), ["[d](#no)"]);
    let with = |flavor: &str| {
        dead_links(page, &[("opbook.toml", &format!("[site]\nflavor = \"{flavor}\""))])
    };
    assert_eq!(with("mkdocs"), ["[c](#--deep)", "[d](#no)"]);
    assert_eq!(with("hugo"), ["[a](#sowing)", "[b](#-deep)", "[d](#no)"]);
}

#[test]
fn generated_pages_need_not_exist() {
    let page =
        "[a](ref/Sow.md) [b](built/Reap.md#x) [c](passes.md) [d](ref/Gone.md) [e](other.md#no)\n";
    let others = [
        ("mkdocs.yml", "nav:\n  - Sow: \"ref/Sow.md\"\n"),
        (".gitignore", "docs/built/*.md\n"),
        ("docs/other.md", "# Yes\n"),
    ];
    assert_eq!(dead_links(page, &others), ["[d](ref/Gone.md)", "[e](other.md#no)"]);
}
