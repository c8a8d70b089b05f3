//! Rewrites what site generators add to Markdown as the plain Markdown that says the same: Hugo's
//! shortcodes, MkDocs's admonitions and snippets, MyST's directives, and mlir.llvm.org's includes.
//!
//! The text that is kept keeps its place in the source, by which its examples have their verdicts.

use std::ops::Range;

use maud::html;
use opbook_prose::{Fence, Prose};
use opbook_source::{Diagnostic, FileId, Text};
use pulldown_cmark::{Event, Tag};

use super::{GENERATED, NOT_SHOWN};
use crate::Inputs;
use crate::book::{Book, letters};
use crate::subject::Kind;

/// Includes and admonitions can nest, and includes can multiply.
const DEEPEST: usize = 8;
const MOST_INCLUDES: usize = 1000;
/// No tag or shortcode is longer.
const LONGEST_TAG: usize = 2000;
const ADMONITIONS: &[&str] = &[
    "admonition",
    "attention",
    "caution",
    "danger",
    "error",
    "hint",
    "important",
    "note",
    "seealso",
    "tip",
    "warning",
];
/// Elements whose content is no prose.
const UNSHOWN: &[&str] = &["script", "style", "svg", "iframe", "video", "object"];

pub(super) struct Expander<'e> {
    book: &'e Book<'e>,
    inputs: &'e Inputs<'e>,
    /// The page, then the files that are being included.
    files: Vec<FileId>,
    depth: usize,
    includes: usize,
    pub(super) warnings: Vec<Diagnostic>,
}

/// Where a construct ends, and what takes its place.
type Replaced = Option<(usize, Text)>;

impl<'e> Expander<'e> {
    pub(super) fn new(book: &'e Book<'e>, inputs: &'e Inputs<'e>, page: FileId) -> Expander<'e> {
        Expander { book, inputs, files: vec![page], depth: 0, includes: 0, warnings: Vec::new() }
    }

    pub(super) fn expand(&mut self, text: &Text) -> Text {
        if self.depth == DEEPEST {
            self.warn(text, 0..0, "this is nested too deep for its directives to be read");
            return text.clone();
        }
        self.depth += 1;
        let prose = Prose::markdown(text);
        let text = prose.text();
        let is_code =
            |it: &Event<'_>| matches!(it, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
        let code: Vec<_> = prose.events().filter(|(it, _)| is_code(it)).map(|it| it.1).collect();
        let (mut out, mut done, mut at) = (Text::at(text.home()), 0, 0);
        while let Some(offset) =
            text[at..].find(['<', '{', '[', '!', '?', ':', '-', '`', '~', '\\'])
        {
            let start = at + offset;
            let around =
                code.get(code.partition_point(|it| it.end <= start)).filter(|it| it.start <= start);
            let replaced = match prose.fence_at(start) {
                Some(fence) if fence.opening.start == start => self.fenced_directive(text, fence),
                _ if around.is_some() => escaped_shortcode(text, start),
                _ => self.construct(text, start),
            };
            at = start + 1;
            if let Some((end, new)) = replaced {
                out.push_slice(text, done..start);
                push_indented(&mut out, &new, line_before(text, start));
                (done, at) = (end, end);
            }
        }
        out.push_slice(text, done..text.len());
        self.depth -= 1;
        out
    }

    fn construct(&mut self, text: &Text, start: usize) -> Replaced {
        let rest = &text[start..text.floor_char_boundary(start + LONGEST_TAG)];
        if rest.starts_with("<!--") {
            let end = text[start..].find("-->").map_or(text.len(), |length| start + length + 3);
            return Some((end, text.slice(start..end)));
        } else if rest.starts_with('<') {
            return self.element(text, start);
        } else if rest.starts_with("{{<") || rest.starts_with("{{%") {
            return escaped_shortcode(text, start).or_else(|| self.shortcode(text, start));
        }
        if rest.starts_with("[!") || rest.starts_with("\\[!") {
            return alert_marker(text, start);
        }
        let openers = ["[include \"", "--8<-- \"", "{% include", "!!! ", "??? ", "???+ ", ":::"];
        let opener = openers.into_iter().find(|opener| rest.starts_with(opener))?;
        if !line_before(text, start).trim().is_empty() {
            return None;
        }
        let line = rest.lines().next()?;
        let end = start + line.len();
        match opener {
            ":::" => self.colon_directive(text, start, line),
            "!!! " | "??? " | "???+ " => self.admonition(text, start, &line[opener.len()..]),
            _ => {
                let name = line.split('"').nth(1).or_else(|| line.split(' ').nth(2))?;
                Some((end, self.include(text, start..end, name, None)))
            }
        }
    }

    /// Leaves out `<style>…</style>` and its like.
    fn element(&mut self, text: &Text, start: usize) -> Replaced {
        let opens = |name: &&&str| {
            text[start + 1..]
                .strip_prefix(**name)
                .is_some_and(|it| it.starts_with(['>', ' ', '\n']))
        };
        let name = UNSHOWN.iter().find(opens)?;
        let closer = format!("</{name}>");
        let end = start + text[start..].find(&closer)? + closer.len();
        // What is hidden from screen readers is decoration.
        if !text[start..end].split('>').next()?.contains("aria-hidden=\"true\"") {
            self.warn(text, start..start + 1 + name.len(), &format!("this `<{name}>` is left out"));
        }
        Some((end, "<!-- -->".into()))
    }

    fn shortcode(&mut self, text: &Text, start: usize) -> Replaced {
        let (end, inside) = shortcode_at(text, start)?;
        let (name, arguments) = inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
        let argument = |key: &str| {
            let (_, rest) = arguments.split_once(&format!("{key}=\""))?;
            rest.split('"').next()
        };
        let first = || arguments.split('"').nth(1).or_else(|| arguments.split_whitespace().next());
        let new: Text = match name {
            "ref" | "relref" => first()?.into(),
            "figure" => {
                let caption = argument("caption").or_else(|| argument("title"));
                let image = html! {
                    img src=[argument("src")] alt=[argument("alt").or(caption)] width=[argument("width")];
                    @if let Some(caption) = caption { br; em { (caption) } }
                };
                let mut new = text.slice(start..start);
                new.push_str(&image.0);
                new
            }
            "include" | "readfile" => self.include(text, start..end, first()?, argument("lang")),
            "highlight" => {
                let (body, end) = shortcode_body(text, end, name)?;
                let mut new = Text::from("\n\n");
                push(&mut new, &fenced(&text.slice(body), first().unwrap_or_default()));
                new.push_str("\n\n");
                return Some((end, new));
            }
            "alert" | "pageinfo" | "hint" | "notice" | "callout"
                if let Some((body, end)) = shortcode_body(text, end, name) =>
            {
                let kind = argument("color").or_else(|| argument("type")).unwrap_or("note");
                let mut new = Text::from("\n\n");
                push(
                    &mut new,
                    &self.alert(kind, argument("title").unwrap_or_default(), &text.slice(body)),
                );
                return Some((end, new));
            }
            _ if name.starts_with('/') => Text::default(),
            _ => {
                let message =
                    format!("the shortcode `{name}` is left out; any text inside it is shown");
                self.warn(text, start..end, &message);
                argument("title").map(|it| html! { strong { (it) } }.0).unwrap_or_default().into()
            }
        };
        Some((end, new))
    }

    /// MkDocs's `!!! note "Title"`, whose body is indented.
    fn admonition(&mut self, text: &Text, start: usize, head: &str) -> Replaced {
        let margin = line_before(text, start).len() + 4;
        let mut at = start + text[start..].find('\n')? + 1;
        let mut body = Text::at(text.home());
        for line in text[at..].split_inclusive('\n') {
            let blanks = line.len() - line.trim_start_matches(' ').len();
            if blanks < margin && !line.trim().is_empty() {
                break;
            }
            body.push_slice(text, at + blanks.min(margin)..at + line.len());
            at += line.len();
        }
        let kind = head.split_whitespace().next()?;
        Some((at - 1, self.alert(kind, head.split('"').nth(1).unwrap_or_default(), &body)))
    }

    /// MyST's `:::{note}`.
    fn colon_directive(&mut self, text: &Text, start: usize, line: &str) -> Replaced {
        let info = line.trim_start_matches(':');
        let colons = &line[..line.len() - info.len()];
        let body = start + line.len() + 1;
        let mut end = body;
        let mut lines = text.get(body..)?.split_inclusive('\n');
        let closer = lines.find(|own| {
            end += own.len();
            own.trim() == colons
        })?;
        let content = text.slice(body..end - closer.len());
        Some((end - 1, self.directive(text, start..body - 1, info.trim(), &content)?))
    }

    /// MyST's directive in a fence: `{note}`, `{include} path`.
    fn fenced_directive(&mut self, text: &Text, fence: &Fence) -> Replaced {
        let info = text[fence.opening.clone()].trim_start_matches(['`', '~']).trim();
        Some((fence.range.end, self.directive(text, fence.opening.clone(), info, &fence.content)?))
    }

    /// `None` for code, which stays as it is.
    fn directive(
        &mut self,
        text: &Text,
        at: Range<usize>,
        info: &str,
        content: &Text,
    ) -> Option<Text> {
        let (name, argument) = info.strip_prefix('{')?.split_once('}')?;
        let argument = argument.trim();
        let options = content.split_inclusive('\n').take_while(|line| line.starts_with(':'));
        let body = content.slice(options.map(str::len).sum()..content.len());
        let option = |key: &str| content.lines().find_map(|it| it.strip_prefix(key)).map(str::trim);
        Some(match name {
            "code" | "code-block" | "sourcecode" => return None,
            _ if name.starts_with(['.', '#']) || name.contains(['=', ' ']) => return None,
            "math" => fenced(&body, "math"),
            "include" => self.include(text, at, argument, None),
            "literalinclude" => {
                self.include(text, at, argument, Some(option(":language:").unwrap_or("")))
            }
            "image" | "figure" => {
                let image =
                    html! { img src=(argument) alt=[option(":alt:")] width=[option(":width:")]; };
                let mut new = Text::from(image.0 + "\n\n");
                push(&mut new, &self.expand(&body));
                new
            }
            // The site lists a folder's pages itself.
            "toctree" => Text::default(),
            "contents" => "[TOC]".into(),
            _ if ADMONITIONS.contains(&name) => self.alert(name, argument, &body),
            _ => {
                self.warn(text, at, &format!("the directive `{name}` is shown as it is written"));
                return None;
            }
        })
    }

    /// In the form that GitHub has.
    fn alert(&mut self, kind: &str, title: &str, body: &Text) -> Text {
        let body = self.expand(body);
        let mut new = Text::from(format!("> [!{}] {title}\n>\n", letters(kind).to_uppercase()));
        let mut at = 0;
        for line in body.split_inclusive('\n') {
            new.push_str("> ");
            new.push_slice(&body, at..at + line.len());
            at += line.len();
        }
        new
    }

    /// The file called `name`: as Markdown, or as code if it is none or has a `language`.
    fn include(
        &mut self,
        text: &Text,
        at: Range<usize>,
        name: &str,
        language: Option<&str>,
    ) -> Text {
        let from = self.files[self.files.len() - 1];
        let found = self
            .inputs
            .find_file(from, name)
            .or_else(|| self.inputs.find_file(from, &format!("/{name}")));
        let file = found.and_then(|real| self.inputs.sources.load(&real).ok());
        // A page that includes its namesake means what a build generates under that name.
        let Some(file) = file.filter(|file| !self.files.contains(file)) else {
            return self.reference(name).unwrap_or_else(|| {
                self.warn(text, at, &format!("`{name}` cannot be included: the project has no such file, or it includes itself"));
                Text::default()
            });
        };
        self.includes += 1;
        if self.includes > MOST_INCLUDES {
            self.warn(text, at, &format!("a page can include at most {MOST_INCLUDES} files"));
            return Text::default();
        }
        if language.is_some() || !name.contains(".md") {
            let language = language.filter(|it| !it.is_empty()).or(name.rsplit('.').next());
            return fenced(
                &self.inputs.sources.file(file).text().into(),
                language.unwrap_or_default(),
            );
        }
        self.files.push(file);
        let new = self.expand(&super::whole(self.inputs, file).1);
        self.files.pop();
        new
    }

    /// A link in place of a page that mlir-tblgen would write, such as `Dialects/HWTypes.md`.
    fn reference(&self, name: &str) -> Option<Text> {
        let stem = name.rsplit('/').next()?.strip_suffix(".md")?;
        let dialect = self.book.dialect_in(stem);
        let is_passes = stem.ends_with("Passes");
        let wanted = if is_passes { Kind::Pass.title() } else { dialect? };
        let chapter = self.book.chapters.iter().find(|it| it.title == wanted)?;
        let has_group =
            |title: &&str| chapter.lists.iter().any(|it| it.title.as_deref() == Some(title));
        let kinds = [
            ("Ops", Kind::Op),
            ("Types", Kind::Type),
            ("Attributes", Kind::Attribute),
            ("Enums", Kind::Enum),
            ("Interfaces", Kind::Interface),
        ];
        let kind = kinds.into_iter().find(|(end, kind)| {
            stem.ends_with(end) && chapter.lists.iter().any(|it| it.kind == *kind)
        });
        let section = match kind {
            _ if is_passes && stem.contains("Conversion") => Some("Conversions").filter(has_group),
            _ if is_passes => dialect.filter(has_group),
            kind => kind.map(|(_, kind)| kind.title()),
        };
        let words = match (is_passes, section) {
            (true, Some(group)) => format!("Passes: {group}"),
            (false, Some(kind)) => format!("{wanted}: {kind}"),
            (true, None) => wanted.to_owned(),
            (false, None) => format!("The {wanted} dialect"),
        };
        let anchor = section.map(|it| format!("#{}", opbook_prose::slug(it))).unwrap_or_default();
        let link =
            html! { a href={ (GENERATED) (chapter.stem) "/index.html" (anchor) } { (words) } };
        Some(format!("\nIn the reference: {}\n", link.0).into())
    }

    fn warn(&mut self, text: &Text, at: Range<usize>, message: &str) {
        self.warnings.push(Diagnostic::warning(NOT_SHOWN, text.locate(at), message));
    }
}

/// Formatters escape the `[!NOTE]` of an alert, and join its text to it. It gets its line back.
fn alert_marker(text: &str, start: usize) -> Replaced {
    if line_before(text, start).trim() != ">" {
        return None;
    }
    let mut lines = text[start..].lines();
    let (marker, after) = lines.next()?.split_once(']')?;
    let kind = marker.trim_matches(['\\', '[', '!']);
    if kind.is_empty() || !kind.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    // Words that an empty line follows are its title.
    let is_text = !after.trim().is_empty() && lines.next().is_none_or(|next| next.trim() != ">");
    let end = start + marker.len() + 1;
    Some((end, format!("[!{kind}]{}", if is_text { "\n " } else { "" }).into()))
}

/// Where the shortcode at `start` ends, and what stands inside its marks.
fn shortcode_at(text: &str, start: usize) -> Option<(usize, &str)> {
    let rest = &text[start..text.floor_char_boundary(start + LONGEST_TAG)];
    let closer = match rest.get(..3)? {
        "{{<" => ">}}",
        "{{%" => "%}}",
        _ => return None,
    };
    let (inside, _) = rest[3..].split_once(closer)?;
    Some((start + inside.len() + 6, inside.trim()))
}

/// What stands between `from` and the shortcode that closes `name`, and where that ends.
fn shortcode_body(text: &str, from: usize, name: &str) -> Option<(Range<usize>, usize)> {
    text[from..].match_indices("{{").find_map(|(offset, _)| {
        let (end, inside) = shortcode_at(text, from + offset)?;
        (inside.strip_prefix('/')?.trim() == name).then_some((from..from + offset, end))
    })
}

/// Hugo shows `{{</* name */>}}` as `{{< name >}}`, in code too.
fn escaped_shortcode(text: &str, start: usize) -> Replaced {
    if !text[start..].starts_with("{{") {
        return None;
    }
    let (end, inside) = shortcode_at(text, start)?;
    let inside = inside.strip_prefix("/*")?.strip_suffix("*/")?;
    Some((end, [&text[start..start + 3], inside, &text[end - 3..end]].concat().into()))
}

fn fenced(code: &Text, language: &str) -> Text {
    let fence = "`".repeat(code.split(|c| c != '`').map(|run| run.len() + 1).fold(3, usize::max));
    let mut new = Text::from(format!("{fence}{language}\n"));
    let start = code.len() - code.trim_start_matches(['\n', '\r']).len();
    new.push_slice(code, start..code.trim_end().len().max(start));
    new.push_str(&format!("\n{fence}"));
    new
}

fn line_before(text: &str, at: usize) -> &str {
    let near = &text[text.floor_char_boundary(at.saturating_sub(LONGEST_TAG))..at];
    near.rsplit('\n').next().unwrap_or_default()
}

fn push(out: &mut Text, text: &Text) {
    out.push_slice(text, 0..text.len());
}

/// Appends `text`, whose later lines stay in the list item or quote that `before` belongs to.
fn push_indented(out: &mut Text, text: &Text, before: &str) {
    let is_margin = before.bytes().all(|byte| b" >".contains(&byte));
    let mut at = 0;
    for line in text.split_inclusive('\n') {
        if at > 0 && is_margin {
            out.push_str(before);
        }
        out.push_slice(text, at..at + line.len());
        at += line.len();
    }
}
