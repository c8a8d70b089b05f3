//! A page as wrapped text, for `opbook show`.

use opbook_ods::{Definition, Model};
use opbook_prose::{Links, Prose};
use pulldown_cmark::{Event, Tag, TagEnd};

use crate::Evidence;
use crate::book::Book;
use crate::page::{self, Body, Entry, Inline, Page};
use crate::subject::Subject;
use opbook_syntax::highlight::{self, Class};

/// How a run of text should look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Strong,
    Faint,
    Code,
    Value,
    Type,
    Literal,
}

/// Text in runs. It holds what the definitions hold, control characters included.
pub type Runs = Vec<(Style, String)>;

/// The page of `definition`, which is one of `model`, in lines of about `width` characters.
pub fn page(definition: Definition<'_>, model: &Model, width: usize, evidence: &Evidence) -> Runs {
    let links = Links::new(model);
    let book = Book::new(model, &links, false, evidence, None);
    let subject = Subject::Definition(definition);
    let page = Page::new(&book, subject);
    let mut out = Writer { runs: Runs::new(), width, indent: 0, column: 0, wants_blank: false };
    out.words(Style::Strong, subject.name());
    out.words(Style::Faint, &format!(" ({})", subject.kind().noun()));
    out.line();
    out.indent = 2;
    out.phrase(&page.summary);
    if let Some(syntax) = &page.syntax {
        out.heading("Syntax");
        for line in &syntax.lines {
            out.start_line();
            out.indent = 6;
            for (class, text) in line {
                if text.starts_with('\n') {
                    out.line();
                }
                out.words(style_of(*class), text);
            }
            out.line();
            out.indent = 2;
        }
        out.words(Style::Faint, &syntax.note().iter().map(Inline::as_str).collect::<String>());
    }
    if let Some(description) = &page.description {
        out.heading("Description");
        out.prose(description);
    }
    let examples = book.examples(subject);
    for (index, example) in examples.iter().enumerate() {
        if index == 0 {
            out.heading(page::examples_title(examples));
        } else {
            out.blank_line();
        }
        out.code(&example.code, true);
        if let Some(run) = &example.run {
            let lead = if run.output.is_some() { "After " } else { "Input for " };
            out.phrase(&[Inline::text(lead), Inline::Code(run.pipeline.clone())]);
            run.output.iter().for_each(|output| out.code(output, true));
        }
        let (word, detail) = example.judged.wording();
        out.words(Style::Faint, &format!("{word} {detail}."));
    }
    for section in &page.sections {
        out.heading(section.title);
        out.body(&section.body);
    }
    let chapter = book.find(subject).map(|id| (id, &book.chapters[book.items[id].chapter]));
    for list in chapter.iter().filter(|(id, it)| it.dialect == Some(*id)).flat_map(|it| &it.1.lists)
    {
        out.heading(list.title.as_deref().unwrap_or(list.kind.title()));
        let rows = list.items.iter().map(|&id| book.items[id].subject);
        out.columns(rows.map(|it| (it.name(), page::listed_summary(&book, it))).collect());
    }
    out.line();
    out.runs
}

fn style_of(class: Class) -> Style {
    match class {
        Class::Plain | Class::Keyword => Style::Plain,
        Class::Value => Style::Value,
        Class::Type => Style::Type,
        Class::Op => Style::Strong,
        Class::String | Class::Number => Style::Literal,
        Class::Comment | Class::Meta => Style::Faint,
    }
}

struct Writer {
    runs: Runs,
    width: usize,
    indent: usize,
    column: usize,
    /// Whether a blank is owed before the next word. Only there may a line break.
    wants_blank: bool,
}

impl Writer {
    fn put(&mut self, style: Style, text: &str) {
        self.column += text.chars().count();
        match self.runs.last_mut() {
            Some((last, run)) if *last == style => run.push_str(text),
            _ => self.runs.push((style, text.into())),
        }
    }

    fn start_line(&mut self) {
        // Deep nesting must not push the text out of sight.
        let indent = self.indent.min(self.width.max(40) * 3 / 5);
        self.put(Style::Plain, &" ".repeat(indent.saturating_sub(self.column)));
        self.wants_blank = false;
    }

    fn line(&mut self) {
        if self.column > 0 {
            self.put(Style::Plain, "\n");
        }
        self.column = 0;
    }

    fn blank_line(&mut self) {
        self.line();
        if !self.runs.last().is_some_and(|(_, run)| run.ends_with("\n\n")) {
            self.put(Style::Plain, "\n");
            self.column = 0;
        }
    }

    fn words(&mut self, style: Style, text: &str) {
        for (index, word) in text.split([' ', '\n', '\t']).enumerate() {
            self.wants_blank |= index > 0;
            if word.is_empty() {
                continue;
            }
            if self.wants_blank && self.column + 1 + word.chars().count() > self.width {
                self.line();
            }
            if self.column == 0 {
                self.start_line();
            } else if std::mem::take(&mut self.wants_blank) {
                self.put(Style::Plain, " ");
            }
            self.put(style, word);
        }
    }

    fn heading(&mut self, title: &str) {
        self.blank_line();
        self.indent = 0;
        self.words(Style::Strong, title);
        self.line();
        self.indent = 2;
    }

    fn phrase(&mut self, phrase: &[Inline]) {
        for inline in phrase {
            let style = if matches!(inline, Inline::Text(_)) { Style::Plain } else { Style::Code };
            self.words(style, inline.as_str());
        }
        self.line();
    }

    fn code(&mut self, code: &str, is_mlir: bool) {
        for line in code.lines() {
            if !line.is_empty() {
                self.start_line();
            }
            for (class, piece) in highlight::pieces(line) {
                self.put(if is_mlir { style_of(class) } else { Style::Plain }, piece);
            }
            self.put(Style::Plain, "\n");
            self.column = 0;
        }
    }

    /// Labels on the left, and their texts wrapped beside them.
    fn columns(&mut self, rows: Vec<(&str, Vec<Inline>)>) {
        let widest = rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
        for (label, text) in rows {
            self.words(Style::Code, label);
            self.indent += widest + 2;
            if !text.is_empty() {
                self.put(Style::Plain, " ");
                self.start_line();
            }
            self.phrase(&text);
            self.indent -= widest + 2;
        }
    }

    fn table(&mut self, rows: &[Vec<String>]) {
        let width =
            |at: usize| rows.iter().filter_map(|row| Some(row.get(at)?.chars().count())).max();
        let widths: Vec<_> = (0..).map_while(width).collect();
        for (index, row) in rows.iter().enumerate() {
            let cells =
                row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:0$}  ", width.min(60)));
            self.start_line();
            self.put(
                if index == 0 { Style::Faint } else { Style::Plain },
                cells.collect::<String>().trim_end(),
            );
            self.line();
        }
    }

    fn body(&mut self, body: &Body) {
        match body {
            Body::Entries(entries) => entries.iter().for_each(|entry| self.entry(entry)),
            Body::Facts(facts) => self.columns(facts.clone()),
            Body::Table(head, rows) => {
                let plain = |cell: &Vec<Inline>| cell.iter().map(Inline::as_str).collect();
                let mut all = vec![head.iter().map(|it| (*it).to_owned()).collect()];
                all.extend(rows.iter().map(|row| row.iter().map(plain).collect()));
                self.table(&all);
            }
            Body::Methods(methods) => {
                for method in methods {
                    self.words(Style::Code, &method.signature);
                    self.words(Style::Faint, &format!(" ({})", method.note));
                    self.line();
                    self.indent += 4;
                    method.description.iter().for_each(|it| self.prose(it));
                    self.indent -= 4;
                }
            }
        }
    }

    fn entry(&mut self, entry: &Entry) {
        self.words(Style::Value, &entry.name);
        entry.badges.iter().for_each(|badge| self.words(Style::Faint, &format!(" ({badge})")));
        self.indent += 4;
        self.words(Style::Plain, ": ");
        self.phrase(&entry.constraint.in_one_line());
        self.phrase(&entry.cases);
        if !entry.default.is_empty() {
            self.words(Style::Plain, "Default: ");
            self.phrase(&entry.default);
        }
        entry.description.iter().for_each(|it| self.prose(it));
        self.indent -= 4;
    }

    fn prose(&mut self, prose: &Prose) {
        let (mut style, mut lists) = (Style::Plain, Vec::new());
        let mut events = prose.linked_events();
        // Whether a block here needs no blank line above it.
        let mut is_first = true;
        while let Some((event, range)) = events.next() {
            let is_block = matches!(
                &event,
                Event::Start(
                    Tag::Paragraph
                        | Tag::Heading { .. }
                        | Tag::CodeBlock(_)
                        | Tag::Table(_)
                        | Tag::HtmlBlock
                )
            ) || matches!(event, Event::Start(Tag::List(_))) && lists.is_empty();
            if is_block && !is_first {
                self.blank_line();
            }
            is_first = matches!(event, Event::Start(Tag::Item | Tag::FootnoteDefinition(_)));
            match event {
                Event::Start(Tag::Heading { .. } | Tag::Strong) => style = Style::Strong,
                Event::End(TagEnd::Heading(_) | TagEnd::Strong) => style = Style::Plain,
                Event::Start(Tag::List(number)) => lists.push(number),
                Event::End(TagEnd::List(_)) => drop(lists.pop()),
                Event::Start(Tag::Item) => {
                    self.line();
                    let number = lists.last_mut().and_then(|it| it.replace((*it)? + 1));
                    self.words(Style::Faint, &number.map_or("•".into(), |it| format!("{it}.")));
                    self.words(Style::Plain, " ");
                    self.indent += 2;
                }
                Event::Start(Tag::BlockQuote(_)) => self.indent += 2,
                Event::End(TagEnd::Item | TagEnd::BlockQuote(_)) => self.indent -= 2,
                Event::Start(Tag::CodeBlock(_)) => {
                    let fence = prose.fence_at(range.start);
                    let texts = events.by_ref().map_while(|(event, _)| match event {
                        Event::Text(text) => Some(text.into_string()),
                        _ => None,
                    });
                    let code: String = texts.collect();
                    self.line();
                    self.indent += 2;
                    for word in fence.iter().flat_map(|fence| &fence.words) {
                        self.words(
                            Style::Faint,
                            &format!("[{}] ", &prose.text()[word.range.clone()]),
                        );
                    }
                    self.line();
                    self.code(&code, fence.is_some_and(|it| it.looks_like_mlir()));
                    self.indent -= 2;
                }
                Event::Start(Tag::Table(_)) => self.table(&cells(events.by_ref().map(|it| it.0))),
                Event::Start(Tag::FootnoteDefinition(label)) => {
                    self.blank_line();
                    self.words(Style::Faint, &format!("[{label}] "));
                }
                Event::FootnoteReference(label) => self.words(Style::Faint, &format!("[{label}]")),
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                    self.words(style, &text)
                }
                Event::Code(code) => self.words(Style::Code, &format!("`{code}`")),
                Event::SoftBreak => self.wants_blank = true,
                Event::HardBreak | Event::Rule => self.line(),
                _ => {}
            }
        }
        self.line();
    }
}

/// The text of each cell, up to the end of the table.
fn cells<'t>(events: impl Iterator<Item = Event<'t>>) -> Vec<Vec<String>> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for event in events.take_while(|event| *event != Event::End(TagEnd::Table)) {
        match (event, rows.last_mut()) {
            (Event::Start(Tag::TableHead | Tag::TableRow), _) => rows.push(Vec::new()),
            (Event::Start(Tag::TableCell), Some(row)) => row.push(String::new()),
            (Event::Text(text) | Event::Code(text) | Event::InlineHtml(text), Some(row)) => {
                row.last_mut().into_iter().for_each(|cell| cell.push_str(&text));
            }
            _ => {}
        }
    }
    rows
}
