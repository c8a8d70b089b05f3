//! The rule `broken-link`.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use opbook_prose::{Prose, Target};
use opbook_source::{Diagnostic, Severity};
use pulldown_cmark::{Event, LinkType, Tag};

use crate::scope::{Context, Doc, Subject};
use crate::words::folded;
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

Anchors are those of the generator that `flavor` under `[site]` names; without it, those of GitHub,
Hugo, MkDocs and Sphinx all pass. A page need not exist if it is generated: it is named after a
dialect or its passes, `opbook doc` writes it, `mkdocs.yml` lists it, or Git ignores it.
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
    let may_link = |doc: &&Doc| ["](", "]:", "[`"].iter().any(|mark| doc.text().contains(mark));
    for doc in subject.docs.iter().filter(may_link) {
        for (event, range) in doc.prose.linked_events() {
            let Event::Start(
                Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
            ) = event
            else {
                continue;
            };
            let is_address = !matches!(
                link_type,
                LinkType::ShortcutUnknown
                    | LinkType::ReferenceUnknown
                    | LinkType::CollapsedUnknown
                    | LinkType::Email
            );
            found.extend(match cx.links().resolve(subject.definition, &dest_url) {
                Target::Missing { suggestion } => {
                    let help = match suggestion {
                        Some(near) => format!("did you mean `{near}`?"),
                        None => "its dialect has nothing of that name".into(),
                    };
                    Some(leads_nowhere(doc, range, &dest_url).with_help(help))
                }
                Target::Unknown if is_address => check_address(cx, doc, range, &dest_url),
                _ => None,
            });
        }
    }
}

fn leads_nowhere(doc: &Doc, range: Range<usize>, address: &str) -> Diagnostic {
    doc.finding(range, format!("the link to `{address}` leads nowhere"))
}

/// A link that names no definition, and so must lead to one of the project's own pages.
fn check_address(
    cx: &Context<'_>,
    doc: &Doc,
    range: Range<usize>,
    address: &str,
) -> Option<Diagnostic> {
    // `a[i](x)` is an index and a call.
    if doc.text()[..range.start].ends_with(|c: char| c.is_alphanumeric() || c == ']') {
        let finding = doc.finding(range, "these brackets render as a link");
        return Some(finding.with_help("put the text in backticks"));
    }
    let file = cx.sources.file(doc.prose.text().locate(range.clone())?.file);
    match look_up(cx, doc, file.path(), address) {
        Destination::Found => None,
        Destination::Missing => Some(
            leads_nowhere(doc, range, address)
                .with_help("no definition, heading or file has that name"),
        ),
        Destination::OutOfSight => {
            let message = format!("the link to `{address}` leaves the pages that were checked");
            let mut note = doc.finding(range, message);
            note.severity = Severity::Note;
            Some(note)
        }
    }
}

enum Destination {
    Found,
    Missing,
    /// The project's files cannot tell.
    OutOfSight,
}

fn look_up(cx: &Context<'_>, doc: &Doc, from: &Path, address: &str) -> Destination {
    if address.is_empty() {
        return Destination::Missing;
    } else if address.contains("{{") {
        // The site's generator fills it in.
        return Destination::OutOfSight;
    }
    let (path, anchor) = address.split_once('#').unwrap_or((address, ""));
    let path = path.split('?').next().unwrap_or(path).replace("%20", " ");
    let has_anchor = |page: &Prose| {
        let is_named = !path.is_empty() || doc.prose.is_file();
        anchor.is_empty()
            || page.has_anchor(anchor, cx.flavor())
            || is_named && includes_other_text(page)
    };
    if path.is_empty() && has_anchor(&doc.prose) {
        return Destination::Found;
    }
    let beside = from.with_file_name(&path);
    if !path.is_empty() && !path.starts_with('/') && cx.sources.file_system().exists(&beside) {
        let is_found = cx.pages().page(&beside).is_none_or(has_anchor);
        return if is_found { Destination::Found } else { Destination::Missing };
    }
    let stem = |path: &Path| path.file_stem().map(|stem| stem.to_string_lossy().to_lowercase());
    let wanted = stem(Path::new(&path));
    // A description may be published as a part of any page, and a site may move its pages.
    let may_be_meant = |page: &&PathBuf| {
        if path.is_empty() { !doc.prose.is_file() } else { stem(page) == wanted }
    };
    let is_it = |page: &PathBuf| anchor.is_empty() || cx.pages().page(page).is_some_and(has_anchor);
    let pages = if path.is_empty() && doc.prose.is_file() { &[] } else { cx.pages().near(from) };
    if pages.iter().filter(may_be_meant).any(is_it) {
        return Destination::Found;
    }
    let is_generated = !path.is_empty()
        && (wanted.is_some_and(|stem| is_generated_name(cx, &stem))
            || cx.pages().is_written_by_build(from, &path));
    let folders: Vec<_> = from.components().map(Component::as_os_str).collect();
    let is_llvm = folders.windows(2).any(|pair| pair == ["include", "mlir"]);
    let is_site_path = path.starts_with('/') || path.contains('/') && !path.contains(".md");
    match (is_generated, anchor.is_empty()) {
        (true, true) => Destination::Found,
        (true, false) => Destination::OutOfSight,
        _ if is_llvm || is_site_path => Destination::OutOfSight,
        _ => Destination::Missing,
    }
}

/// Whether the site's generator puts other files or generated text into the page, whose headings are not in sight.
fn includes_other_text(page: &Prose) -> bool {
    const INCLUDES: [&str; 7] =
        ["--8<--", "\n::: ", "{include}", "{% include", "[include ", "{{% include", "{{< include"];
    INCLUDES.iter().any(|it| page.text().contains(it))
}

/// Whether `opbook doc` or mlir-tblgen's usual rules write a page of this name, in lower case:
/// `passes`, `farm`, `farmtypes`, `farm_passes`.
fn is_generated_name(cx: &Context<'_>, stem: &str) -> bool {
    const KINDS: [&str; 8] =
        ["passes", "interfaces", "enums", "ops", "types", "attributes", "attrs", "dialect"];
    let name = folded(stem);
    let owner = KINDS.iter().find_map(|kind| name.strip_suffix(kind)).unwrap_or(&name);
    KINDS[..3].contains(&name.as_str())
        || cx.known.dialects.iter().any(|it| folded(&it.name) == owner)
}
