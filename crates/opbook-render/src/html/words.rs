//! The plain words among Markdown's events.

use std::ops::Range;

use opbook_prose::Prose;
use pulldown_cmark::{Event, TagEnd};

pub(super) type Events<'t> = std::vec::IntoIter<(Event<'t>, Range<usize>)>;

pub(super) fn is_address(word: &str) -> bool {
    word.strip_prefix("https://").or(word.strip_prefix("http://")).is_some_and(|it| !it.is_empty())
}

/// The name, path or web address that `text` starts with, without the punctuation after it.
pub(super) fn first_word(text: &str) -> &str {
    let is_web = is_address(text);
    let is_part = |c: char| {
        c.is_ascii_alphanumeric() || "._/".contains(c) || is_web && "-~:?#@!$&'*+,;=%()".contains(c)
    };
    let word = &text[..text.find(|c| !is_part(c)).unwrap_or(text.len())];
    let is_after = |c: char| ".,:;!?'".contains(c) || c == ')' && !word.contains('(');
    // A run of dots alone is skipped whole.
    Some(word.trim_end_matches(is_after)).filter(|it| !it.is_empty()).unwrap_or(word)
}

/// The events of `prose`. The parser cuts text at each `_` or `&`, and names must be whole.
pub(super) fn joined_events(prose: &Prose) -> Vec<(Event<'_>, Range<usize>)> {
    let mut events: Vec<(Event<'_>, Range<usize>)> = Vec::new();
    for (event, range) in prose.linked_events() {
        let is_verbatim = |text: &str, range: &Range<usize>| text.len() == range.len();
        match (events.last_mut(), &event) {
            (Some((Event::Text(last), own)), Event::Text(text))
                if own.end == range.start
                    && is_verbatim(last, own)
                    && is_verbatim(text, &range) =>
            {
                own.end = range.end;
                *last = prose.text()[own.clone()].into();
            }
            _ => events.push((event, range)),
        }
    }
    events
}

/// The text up to `end`, which is taken too.
pub(super) fn words_until(events: &mut Events<'_>, end: TagEnd) -> String {
    let (mut words, mut depth) = (String::new(), 0_usize);
    for (event, _) in events {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) => words.push_str(&text),
            Event::Start(tag) if tag.to_end() == end => depth += 1,
            Event::End(own) if own == end && depth == 0 => break,
            Event::End(own) if own == end => depth -= 1,
            _ => {}
        }
    }
    words
}
