//! What a page says, apart from how any format shows it.

mod changes;
mod constraint;
mod defaults;
mod definitions;
pub(crate) mod examples;
mod glossary;
mod op;
mod syntax;
mod types;

use std::sync::Arc;

pub(crate) use changes::sections as changes;
pub(crate) use constraint::Allowed;
pub(crate) use definitions::runs_on;
use opbook_ods::Definition;
use opbook_prose::Prose;
use opbook_source::Text;
pub(crate) use syntax::Syntax;
pub(crate) use types::{Spelling, builtin_spelling};

use crate::book::{Book, ItemId};
use crate::subject::Subject;

/// The documentation of one subject.
#[derive(Default)]
pub(crate) struct Page {
    pub(crate) summary: Phrase,
    /// How it differs from the earlier model, if there is one.
    pub(crate) change: Phrase,
    pub(crate) syntax: Option<Syntax>,
    /// A statement from its examples, where the syntax has a part that only C++ knows.
    pub(crate) instance: Option<String>,
    pub(crate) description: Option<Prose>,
    pub(crate) sections: Vec<Section>,
}

pub(crate) struct Section {
    pub(crate) title: &'static str,
    pub(crate) body: Body,
}

pub(crate) enum Body {
    Entries(Vec<Entry>),
    /// The first cell of a row heads it.
    Table(&'static [&'static str], Vec<Vec<Phrase>>),
    Facts(Vec<(&'static str, Phrase)>),
    Methods(Vec<Method>),
}

/// An argument, result, region, parameter or option.
#[derive(Default)]
pub(crate) struct Entry {
    pub(crate) name: String,
    /// Such as `optional`.
    pub(crate) badges: Vec<&'static str>,
    pub(crate) constraint: Arc<Allowed>,
    /// The keywords that it takes.
    pub(crate) cases: Phrase,
    pub(crate) default: Phrase,
    pub(crate) description: Option<Prose>,
}

pub(crate) struct Method {
    pub(crate) name: String,
    /// In C++.
    pub(crate) signature: String,
    pub(crate) description: Option<Prose>,
    /// Who implements it.
    pub(crate) note: &'static str,
}

/// Part of a line.
pub(crate) type Phrase = Vec<Inline>;

#[derive(Clone, PartialEq)]
pub(crate) enum Inline {
    Text(String),
    Code(String),
    /// Code that names something with a page.
    Link(String, ItemId),
}

impl Inline {
    pub(crate) fn text(text: impl Into<String>) -> Inline {
        Inline::Text(text.into())
    }

    fn code(code: impl Into<String>, target: Option<ItemId>) -> Inline {
        match target {
            Some(target) => Inline::Link(code.into(), target),
            None => Inline::Code(code.into()),
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        let (Inline::Text(text) | Inline::Code(text) | Inline::Link(text, _)) = self;
        text
    }
}

impl Page {
    pub(crate) fn new(book: &Book<'_>, subject: Subject<'_>) -> Page {
        let mut page = Page { summary: summary(book, subject), ..Page::default() };
        page.change = changes::remark(book, subject);
        let definition = match subject {
            Subject::Definition(definition) => definition,
            Subject::Constraint(it) => {
                return Page { description: prose(&it.description.as_str().into()), ..page };
            }
            Subject::Trait(_) => return page,
        };
        if !has_generated_description(definition) {
            page.description = prose(definition.description());
        }
        match definition {
            Definition::Dialect(it) => {
                let attributes = op::entries(book, &it.discardable_attributes);
                page.add("Attributes for any op", Body::Entries(attributes));
            }
            Definition::Op(it) => op::fill(&mut page, book, it),
            Definition::Type(it) | Definition::Attribute(it) => {
                definitions::type_or_attribute(&mut page, book, it);
            }
            Definition::Enum(it) => definitions::enumeration(&mut page, it),
            Definition::Interface(it) => definitions::interface(&mut page, book, it),
            Definition::Pass(it) => definitions::pass(&mut page, book, it),
        }
        page
    }

    /// Whether the examples from outside the description stand right below the syntax, which
    /// cannot be followed without one.
    pub(crate) fn leads_with_examples(&self) -> bool {
        self.instance.is_none() && self.syntax.as_ref().is_some_and(Syntax::has_cpp_part)
    }

    /// Adds a section, unless it would be empty.
    fn add(&mut self, title: &'static str, mut body: Body) {
        let rows = match &mut body {
            Body::Entries(entries) => entries.len(),
            Body::Table(_, rows) => rows.len(),
            Body::Methods(methods) => methods.len(),
            Body::Facts(facts) => {
                facts.retain(|(_, phrase)| !phrase.is_empty());
                facts.len()
            }
        };
        if rows > 0 {
            self.sections.push(Section { title, body });
        }
    }
}

/// The heading of examples that no description holds.
pub(crate) fn examples_title(examples: &[crate::Example]) -> &'static str {
    match examples {
        [only] if only.test.is_none() => "Generated example",
        [_] => "Example from the tests",
        _ => "Examples from the tests",
    }
}

/// The summary for a list. Where there is none, as for every interface, the first sentence
/// stands in.
pub(crate) fn listed_summary(book: &Book<'_>, subject: Subject<'_>) -> Phrase {
    const LONGEST: usize = 160;
    let own = summary(book, subject);
    let Some(definition) =
        subject.definition().filter(|it| own.is_empty() && !has_generated_description(*it))
    else {
        return own;
    };
    let lines = definition.description().trim_start().lines().map(str::trim);
    let is_prose = |line: &&str| {
        line.starts_with(|c: char| c.is_alphanumeric() || c == '(' || c == '`')
            && !line.starts_with("```")
    };
    let paragraph = lines.take_while(is_prose).take(4).collect::<Vec<_>>().join(" ");
    // After `i.e. ` the sentence goes on.
    let ends = |&(at, _): &(usize, &str)| {
        !paragraph[..at].ends_with("e.g") && !paragraph[..at].ends_with("i.e")
    };
    let end = paragraph.match_indices(". ").find(ends).map_or(paragraph.len(), |(at, _)| at);
    let sentence = paragraph[..end].trim_end_matches(['.', ':']);
    let cut = (sentence.len() > LONGEST)
        .then(|| sentence[..sentence.floor_char_boundary(LONGEST)].rsplit_once(' '));
    match cut.flatten() {
        _ if sentence.contains("](") => own,
        Some((start, _)) => phrase(book, &format!("{start} …")),
        None => phrase(book, sentence),
    }
}

fn summary(book: &Book<'_>, subject: Subject<'_>) -> Phrase {
    let text = match subject {
        // ODS makes one up from the values of the cases.
        Subject::Definition(it)
            if it.summary().starts_with("allowed ") && it.summary().contains(" cases:") =>
        {
            ""
        }
        Subject::Definition(definition) => definition.summary(),
        Subject::Constraint(it) => &it.summary,
        Subject::Trait(it) => glossary::meaning(&it.name),
    };
    let mut summary = phrase(book, text);
    // A name such as `i32` or `memref.dim` keeps its spelling.
    if let Some(Inline::Text(first)) = summary.first_mut()
        && first.split(' ').next().is_some_and(|word| {
            word.bytes().all(|it| it.is_ascii_lowercase() || b"-,/".contains(&it))
        })
        && let Some(letter) = first.get_mut(..1)
    {
        letter.make_ascii_uppercase();
    }
    summary
}

/// Whether the description is only ODS's list of an enum's cases, which pages show better.
fn has_generated_description(definition: Definition<'_>) -> bool {
    let enumeration = match definition {
        Definition::Enum(it) => Some(it),
        Definition::Attribute(it) => it.enumeration.as_ref(),
        _ => None,
    };
    enumeration.is_some_and(|it| {
        it.has_generated_description && it.description.as_str() == definition.description().as_str()
    })
}

/// A description with its markup mended, unless it is blank.
pub(crate) fn prose(description: &Text) -> Option<Prose> {
    let prose = (!description.trim().is_empty()).then(|| Prose::description(description))?;
    let is_sound = is_plain(prose.text().trim_end()) || prose.flaws().is_empty();
    Some(if is_sound { prose } else { prose.repaired() })
}

/// Whether `text` is one line of words without any markup, as most arguments' descriptions are.
pub(crate) fn is_plain(text: &str) -> bool {
    let is_plain = |byte: u8| {
        byte.is_ascii_alphanumeric()
            || matches!(byte, b' ' | b'\''..=b')' | b','..=b'/' | b':' | b';')
    };
    text.bytes().all(is_plain)
}

/// `text` on one line. Backticks mark code; all else is plain, since `<`, `*` and `_` in summaries
/// are far more often meant as they stand.
pub(crate) fn phrase(book: &Book<'_>, text: &str) -> Phrase {
    let line = one_line(text);
    if line.matches('`').count() % 2 == 1 {
        return vec![Inline::Text(line)];
    }
    let parts = line.split('`').enumerate().filter(|(_, part)| !part.is_empty());
    let inline = |(index, part): (usize, &str)| match index % 2 {
        0 => Inline::text(part),
        _ => Inline::code(part, book.named(part)),
    };
    parts.map(inline).collect()
}

pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_ascii_whitespace() {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
    }
    line
}

pub(crate) fn joined(phrases: impl IntoIterator<Item = Phrase>, separator: &str) -> Phrase {
    let mut all = Phrase::new();
    for phrase in phrases {
        all.extend((!all.is_empty()).then(|| Inline::text(separator)));
        all.extend(phrase);
    }
    all
}

/// C++ without the namespaces that every reader takes for granted.
fn brief_cpp(cpp: &str) -> String {
    let line = one_line(cpp);
    if !line.contains("::") {
        return line;
    }
    ["::mlir::", "mlir::", "::llvm::"].iter().fold(line, |line, prefix| line.replace(prefix, ""))
}
