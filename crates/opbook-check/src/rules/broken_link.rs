//! The rule `broken-link`.

use std::path::{Component, Path};

use opbook_prose::Target;
use opbook_source::{Diagnostic, Severity};
use pulldown_cmark::{Event, LinkType, Tag};

use crate::pages::Anchors;
use crate::scope::{Context, Doc, Subject};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "broken-link",
    summary: "a link that leads nowhere",
    level: Level::Warn,
    explanation: r#"
A link may name a definition, as ``[`farm.reap`]`` does, or use the pages and anchors of
mlir.llvm.org, or a path to a file of the project. Addresses with a host are not fetched.

A description may also point into handwritten pages that opbook was not given. It looks for those
in the `docs` folders above the `.td` file. Where it cannot tell, because the link starts at the
root of a site or the file is one of LLVM's own, the finding is only a note.
"#,
    bad: r#"
let description = [{
  See [`farm.rep`].
}];
"#,
    good: r#"
let description = [{
  See [`farm.reap`].
}];
"#,
    has_fix: false,
    check: Some(check),
};

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    for doc in subject
        .docs
        .iter()
        .filter(|doc| ["](", "]:", "[`"].iter().any(|mark| doc.text().contains(mark)))
    {
        let own = Anchors::of(&doc.prose);
        for (event, range) in doc.prose.linked_events() {
            let Event::Start(
                Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
            ) = event
            else {
                continue;
            };
            let message = format!("the link to `{dest_url}` leads nowhere");
            let by_name = matches!(
                link_type,
                LinkType::ShortcutUnknown | LinkType::ReferenceUnknown | LinkType::CollapsedUnknown
            );
            found.push(match cx.links().resolve(subject.definition, &dest_url) {
                Target::Missing { suggestion: Some(near) } => {
                    doc.finding(range, message).with_help(format!("did you mean `{near}`?"))
                }
                Target::Missing { suggestion: None } => {
                    doc.finding(range, message).with_help("its dialect has nothing of that name")
                }
                Target::Unknown if link_type != LinkType::Email && !by_name => {
                    let Some(span) = doc.prose.text().locate(range.clone()) else { continue };
                    let is_index = doc.text()[..range.start]
                        .ends_with(|c: char| c.is_alphanumeric() || c == ']');
                    match look_up(cx, (doc, &own), cx.sources.file(span.file).path(), &dest_url) {
                        _ if is_index => doc
                            .finding(range, "these brackets render as a link")
                            .with_help("put the text in backticks"),
                        Some(true) => continue,
                        Some(false) => doc
                            .finding(range, message)
                            .with_help("no definition, heading or file has that name"),
                        None => {
                            let mut note = doc.finding(
                                range,
                                format!(
                                    "the link to `{dest_url}` leaves the pages that were checked"
                                ),
                            );
                            note.severity = Severity::Note;
                            note
                        }
                    }
                }
                _ => continue,
            });
        }
    }
}

/// Whether the project has the page and the anchor, or `None` if its files cannot tell.
fn look_up(
    cx: &Context<'_>,
    (doc, own): (&Doc, &Anchors),
    from: &Path,
    destination: &str,
) -> Option<bool> {
    let (path, anchor) = destination.split_once('#').unwrap_or((destination, ""));
    let path = path.replace("%20", " ");
    if destination.is_empty() {
        return Some(false);
    } else if path.is_empty() && own.has(anchor) {
        return Some(true);
    }
    let folders: Vec<_> = from.components().map(Component::as_os_str).collect();
    let is_llvm = folders.windows(2).any(|pair| pair == ["include", "mlir"]);
    let stem = |path: &Path| path.file_stem().map(|stem| stem.to_string_lossy().to_lowercase());
    let wanted = stem(Path::new(&path));
    if !path.is_empty() && !path.starts_with('/') {
        let beside = from.with_file_name(&path);
        if cx.sources.file_system().exists(&beside)
            && beside.extension().is_none_or(|extension| extension != "md")
        {
            return Some(true);
        }
    }
    let pages = cx.pages().near(from);
    let mut named = pages
        .iter()
        .filter(|page| if path.is_empty() { !doc.prose.is_file() } else { stem(page) == wanted });
    if named
        .any(|page| anchor.is_empty() || cx.pages().anchors(page).is_some_and(|it| it.has(anchor)))
    {
        return Some(true);
    }
    let is_site_path = path.starts_with('/')
        || !path.is_empty() && !path.trim_end_matches('/').contains(".md") && path.contains('/');
    (!is_llvm && !is_site_path).then_some(false)
}
