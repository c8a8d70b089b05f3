//! What an operand, attribute or parameter may be.

use std::borrow::Cow;

use opbook_ods::{Constraint, ConstraintKind, Definition, Enum};

use super::{Inline, Phrase, brief_cpp, joined, phrase, types};
use crate::book::Book;
use crate::subject::{Mention, Subject, mentions};

/// SPIR-V has enums of hundreds of cases, which belong on the enum's own page.
const MOST_CASES: usize = 40;

/// A constraint in words.
#[derive(Default)]
pub(crate) struct Allowed {
    /// In MLIR's spelling where that is known, and else ODS's sentence.
    pub(crate) text: Phrase,
    /// ODS's sentence, if `text` is not that.
    pub(crate) sentence: Phrase,
    /// Whether the constraint has conditions that `text` leaves out.
    pub(crate) has_more: bool,
}

impl Allowed {
    pub(super) fn by(book: &Book<'_>, constraint: &Constraint) -> Allowed {
        let predicate = match constraint.kind {
            ConstraintKind::Type => constraint.predicate.as_deref(),
            _ if constraint.cpp_type.ends_with("TypeAttr") => {
                constraint.predicate.as_deref().and_then(types::of_type_attribute)
            }
            _ => None,
        };
        let spelling = predicate.and_then(|it| {
            let address = std::ptr::from_ref(it).addr();
            book.spellings.get(&address, || types::spelling(book, it)).clone()
        });
        let sentence = sentence(book, constraint);
        match spelling {
            Some(it) => {
                let lead =
                    (constraint.kind != ConstraintKind::Type).then(|| Inline::text("a type: "));
                Allowed {
                    text: lead.into_iter().chain(it.phrase).collect(),
                    sentence,
                    has_more: !it.is_exact,
                }
            }
            None if let Some(text) = builtin_attribute(book, constraint) => {
                Allowed { text, sentence, has_more: false }
            }
            None => sentence.into(),
        }
    }

    /// For formats in which nothing unfolds: with the sentence if it adds something and is short.
    pub(crate) fn in_one_line(&self) -> Cow<'_, [Inline]> {
        const LONGEST: usize = 120;
        if !self.has_more {
            return Cow::Borrowed(&self.text);
        }
        let mut line = self.text.clone();
        if self.sentence.iter().map(|it| it.as_str().len()).sum::<usize>() < LONGEST {
            line.push(Inline::text("; in words, "));
            line.extend(self.sentence.iter().cloned());
        } else {
            line.push(Inline::text(", with further conditions"));
        }
        line.into()
    }
}

impl From<Phrase> for Allowed {
    fn from(text: Phrase) -> Allowed {
        Allowed { text, ..Allowed::default() }
    }
}

/// A number or a dense array, with what the summary says beyond that: `array<i64: …>` with exactly
/// 4 elements.
fn builtin_attribute(book: &Book<'_>, constraint: &Constraint) -> Option<Phrase> {
    let base = constraint.innermost();
    let rest = constraint.summary.strip_prefix(&base.summary)?;
    let words: Vec<&str> = base.summary.split(' ').collect();
    let number = |prefix: &str, width: &str, noun: &str| {
        let name = format!("{prefix}{}", width.strip_suffix("-bit")?);
        Some(vec![Inline::Code(name), Inline::text(noun)])
    };
    let mut text = match words[..] {
        [element, "dense", "array", "attribute"] => {
            vec![Inline::Code(format!("array<{element}: …>"))]
        }
        [width, "signless", "integer", "attribute"] => number("i", width, " integer")?,
        [width, "signed", "integer", "attribute"] => number("si", width, " integer")?,
        [width, "unsigned", "integer", "attribute"] => number("ui", width, " integer")?,
        [width, "float", "attribute"] => number("f", width, " float")?,
        _ => return None,
    };
    if !rest.trim().is_empty() {
        text.push(Inline::text(" "));
        text.extend(phrase(book, rest));
    }
    Some(text)
}

/// Its summary, then the definitions that it names.
fn sentence(book: &Book<'_>, constraint: &Constraint) -> Phrase {
    // A badge says that it is variadic, and the cases are listed apart.
    let summary = constraint.summary.trim().trim_start_matches("variadic of").trim_start();
    let is_made_up = constraint.enumeration.is_some() && summary.starts_with("allowed ");
    let mut text = phrase(book, if is_made_up { "" } else { summary });
    let mut named = Phrase::new();
    let mut add = |mention: Mention<'_>| {
        let inline = match (book.mentioned(mention), mention) {
            (Some(id), _) => book.link(id),
            (None, Mention::Subject(subject)) => Inline::Code(subject.name().into()),
            (None, Mention::CppType(_)) => return,
        };
        if !named.iter().any(|own| own.as_str() == inline.as_str()) {
            named.push(inline);
        }
    };
    mentions(constraint, &mut add);
    if let Some(it) = book.enum_returned_by(constraint) {
        add(Mention::Subject(Subject::Definition(Definition::Enum(it))));
    }
    let named = joined(named.into_iter().map(|it| vec![it]), ", ");
    match (text.is_empty(), named.is_empty()) {
        (true, true) => text.push(Inline::Code(fallback_name(constraint))),
        (true, false) => text = named,
        (false, true) => {}
        (false, false) => {
            text.push(Inline::text(" ("));
            text.extend(named);
            text.push(Inline::text(")"));
        }
    }
    text
}

fn fallback_name(constraint: &Constraint) -> String {
    match constraint.layers().find(|layer| !layer.origin.anonymous) {
        Some(layer) => layer.origin.name.clone(),
        None if !constraint.cpp_type.is_empty() => brief_cpp(&constraint.cpp_type),
        None => constraint.classes.iter().next_back().unwrap_or("any").to_owned(),
    }
}

/// The enum whose cases `constraint` holds, and whether it holds a list of them.
pub(super) fn enumeration<'c>(
    book: &'c Book<'_>,
    constraint: &'c Constraint,
) -> (Option<&'c Enum>, bool) {
    let element = constraint.layers().find_map(|layer| layer.element.as_deref());
    let one = element.unwrap_or(constraint);
    let found = one.enumeration.as_ref().or_else(|| book.enum_returned_by(one));
    (found.map(|it| &**it), found.is_some() && element.is_some())
}

pub(super) fn cases(enumeration: &Enum, is_list: bool) -> Phrase {
    let keywords = enumeration.cases.iter().map(|case| &case.keyword).filter(|it| !it.is_empty());
    let count = keywords.clone().count();
    if count == 0 {
        return Phrase::new();
    }
    let mut text = vec![Inline::text(match enumeration.bits {
        _ if is_list => "A list, each one of ",
        Some(_) => "Any of ",
        None => "One of ",
    })];
    text.extend(joined(keywords.take(MOST_CASES).map(|it| vec![Inline::Code(it.clone())]), ", "));
    if count > MOST_CASES {
        text.push(Inline::text(format!(" and {} more", count - MOST_CASES)));
    }
    text
}
