//! Lays out the blocks of a page anew, so that a generator reads them as CommonMark does.
//!
//! MkDocs nests by four blanks, wants an empty line before each block, and has no fence in a list.
//! Sphinx warns of a skipped heading level, of a rule beside a heading, and of a language that it
//! cannot colour. The text within a block is copied as it stands.

use std::ops::Range;

use opbook_prose::Flavor;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::text::ticks;

/// Languages that Sphinx can colour.
const PYGMENTS: &[&str] =
    &["bash", "c", "c++", "cpp", "diff", "json", "llvm", "python", "sh", "yaml"];

pub(super) fn relaid(page: &str, flavor: Flavor) -> String {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_STRIKETHROUGH;
    let mut events = Parser::new_ext(page, options).into_offset_iter();
    let mut layout = Layout {
        flavor,
        out: String::new(),
        containers: Vec::new(),
        lists: Vec::new(),
        levels: Vec::new(),
        is_tight: false,
    };
    // The text of a tight list item has no paragraph around it.
    let mut bare: Option<Range<usize>> = None;
    while let Some((event, range)) = events.next() {
        if is_inline(&event) {
            let start = range.start - usize::from(page[..range.start].ends_with('\\'));
            bare = Some(bare.map_or(start..range.end, |it| it.start..it.end.max(range.end)));
            continue;
        }
        if let Some(text) = bare.take() {
            layout.paragraph(&page[text]);
            layout.is_tight = true;
        }
        let source = &page[range];
        let mut inside = |end: TagEnd| {
            let inner = events.by_ref().map(|it| it.0).take_while(|it| *it != Event::End(end));
            inner
                .filter_map(|it| {
                    if let Event::Text(text) | Event::Html(text) = it {
                        Some(text.into_string())
                    } else {
                        None
                    }
                })
                .collect::<String>()
        };
        match event {
            Event::Start(Tag::List(number)) => layout.lists.push(number),
            Event::End(TagEnd::List(_)) => {
                layout.lists.pop();
                layout.is_tight &= !layout.lists.is_empty();
            }
            Event::Start(Tag::Item) => layout.item(),
            Event::Start(Tag::BlockQuote(_)) => layout.open("> ".into(), "> ".into(), false),
            Event::Start(Tag::FootnoteDefinition(label)) => {
                layout.open(format!("[^{label}]: "), "    ".into(), false)
            }
            Event::End(TagEnd::Item | TagEnd::BlockQuote(_) | TagEnd::FootnoteDefinition) => {
                layout.close()
            }
            Event::Start(tag) => {
                let text = inside(tag.to_end());
                match tag {
                    Tag::Heading { level, .. } => layout.heading(level as usize, source),
                    Tag::CodeBlock(CodeBlockKind::Fenced(info)) => layout.code(&info, &text),
                    Tag::CodeBlock(CodeBlockKind::Indented) => layout.code("", &text),
                    // What is left of an author's comment, at which Hugo would warn.
                    Tag::HtmlBlock if text.trim() == "<!-- -->" => {}
                    Tag::HtmlBlock => layout.block(text.lines()),
                    Tag::Table(_) => layout.table(source),
                    _ if source.trim() == "[TOC]" && flavor != Flavor::Mkdocs => {}
                    _ => layout.paragraph(source),
                }
            }
            Event::Rule if flavor != Flavor::Sphinx => layout.block(["***"]),
            _ => {}
        }
    }
    layout.out
}

fn is_inline(event: &Event<'_>) -> bool {
    let tag = match event {
        Event::Start(tag) => tag.to_end(),
        Event::End(tag) => *tag,
        other => return *other != Event::Rule,
    };
    matches!(
        tag,
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image
    )
}

struct Layout {
    flavor: Flavor,
    out: String,
    containers: Vec<Container>,
    /// The next number of each list that is open.
    lists: Vec<Option<u64>>,
    /// The levels, as written, of the headings that the text at hand is under.
    levels: Vec<usize>,
    /// Whether a list item may follow without an empty line.
    is_tight: bool,
}

/// A list item, quote or footnote.
struct Container {
    /// What its first line starts with, until that is written.
    marker: Option<String>,
    margin: String,
    is_item: bool,
}

impl Layout {
    fn item(&mut self) {
        let number = self.lists.last_mut().and_then(|it| it.replace((*it)? + 1));
        let marker = format!("{:4}", number.map_or("- ".into(), |it| format!("{it}. ")));
        let margin = " ".repeat(marker.len());
        self.open(marker, margin, true);
    }

    fn open(&mut self, marker: String, margin: String, is_item: bool) {
        self.containers.push(Container { marker: Some(marker), margin, is_item });
    }

    fn close(&mut self) {
        if self.containers.last().is_some_and(|it| it.marker.is_some()) {
            self.block([""]);
        }
        self.containers.pop();
    }

    fn block<'l>(&mut self, lines: impl IntoIterator<Item = &'l str>) {
        let begun = self.containers.iter().take_while(|it| it.marker.is_none());
        let starts_item = self.containers.iter().any(|it| it.marker.is_some() && it.is_item);
        if !(std::mem::take(&mut self.is_tight) && starts_item) {
            let margin: String = begun.map(|it| it.margin.as_str()).collect();
            self.out.extend([margin.trim_end(), "\n"]);
        }
        for line in lines {
            for container in &mut self.containers {
                self.out.push_str(container.marker.take().as_ref().unwrap_or(&container.margin));
            }
            if line.is_empty() {
                self.out.truncate(self.out.trim_end_matches(' ').len());
            }
            self.out.extend([line, "\n"]);
        }
    }

    /// The lines of `source`, without the marks of the containers that they stood in.
    fn lines<'s>(&self, source: &'s str) -> impl Iterator<Item = &'s str> + use<'s> {
        let is_quoted = self.containers.iter().any(|it| it.margin.starts_with('>'));
        let is_margin = move |c: char| c == ' ' || c == '\t' || is_quoted && c == '>';
        source.trim_end().lines().map(move |line| line.trim_start_matches(is_margin))
    }

    fn paragraph(&mut self, source: &str) {
        let mut text = String::new();
        for line in self.lines(source) {
            // Without its indentation such a line would start a block; in MyST, `%` starts a comment.
            let could_start = line.starts_with(['-', '+', '*', '#', '>', '=', '%', '~', '<'])
                || line.starts_with("```")
                || line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['.', ')']);
            match (text.is_empty(), could_start) {
                (true, _) if line.starts_with('%') && self.flavor == Flavor::Sphinx => {
                    text.push('\\')
                }
                (true, _) => {}
                (false, true) => text.push(' '),
                (false, false) => text.push('\n'),
            }
            text.push_str(line);
        }
        self.block(self.inline(&text, false).lines());
    }

    fn heading(&mut self, level: usize, source: &str) {
        let mut shown = level;
        if self.containers.is_empty() {
            self.levels.retain(|&above| above < level);
            self.levels.push(level);
            shown = self.levels.len() + usize::from(self.flavor == Flavor::Hugo);
        }
        let words = self.lines(source.trim_start_matches('#')).collect::<Vec<_>>().join(" ");
        self.block([&*format!("{} {}", "#".repeat(shown.min(6)), self.inline(&words, false))]);
    }

    fn table(&mut self, source: &str) {
        let lines: Vec<_> = self.lines(source).map(|line| self.inline(line, true)).collect();
        self.block(lines.iter().map(String::as_str));
    }

    fn code(&mut self, info: &str, code: &str) {
        let is_name = |c: char| c.is_ascii_alphanumeric() || "+_-".contains(c);
        let language = info.split(|c| !is_name(c)).next().unwrap_or_default();
        let fence = ticks(code, 3);
        let opening = match self.flavor {
            Flavor::Mkdocs if !self.containers.is_empty() => {
                let lines: Vec<_> = code.lines().map(|line| format!("    {line}")).collect();
                return self.block(lines.iter().map(|line| line.trim_end()));
            }
            Flavor::Sphinx if language == "math" => format!("{fence}{{math}}"),
            // Without `force`, a word that the lexer does not know is a warning.
            Flavor::Sphinx if PYGMENTS.contains(&language) => {
                format!("{fence}{{code-block}} {language}\n:force:\n\n")
            }
            Flavor::Sphinx => format!("{fence}text"),
            _ => format!("{fence}{language}"),
        };
        self.block(opening.lines().chain(code.lines()).chain([&*fence]));
    }

    /// MkDocs knows fewer escapes than CommonMark, and none for a `|` in code in a table.
    fn inline(&self, text: &str, is_row: bool) -> String {
        if self.flavor != Flavor::Mkdocs || !text.contains('\\') {
            return text.to_owned();
        }
        let (mut out, mut done) = (String::new(), 0);
        let code = Parser::new(text).into_offset_iter().filter(|it| matches!(it.0, Event::Code(_)));
        for code in code.map(|it| it.1).chain(std::iter::once(text.len()..text.len())) {
            let mut chars = text[done..code.start].chars().peekable();
            while let Some(c) = chars.next() {
                match chars.next_if(|next| c == '\\' && next.is_ascii_punctuation()) {
                    Some(next) if "\\`*_{}[]()>#+-.!|".contains(next) => out.extend([c, next]),
                    Some(next) => out.push_str(&format!("&#{};", u32::from(next))),
                    None => out.push(c),
                }
            }
            let span = &text[code.clone()];
            out.push_str(&if is_row { span.replace("\\|", "|") } else { span.to_owned() });
            done = code.end;
        }
        out
    }
}
