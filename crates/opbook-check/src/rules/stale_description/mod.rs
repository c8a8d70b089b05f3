//! The rule `stale-description`.

mod parts;

use std::ops::Range;

use opbook_ods::Definition;
use opbook_source::{Diagnostic, Severity};

use self::parts::{CASE, Part};
use crate::items::with_single_blanks;
use crate::scope::{Doc, Subject};
use crate::words::{self, Token, TokenKind, folded, singular};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "stale-description",
    summary: "text that still speaks of what a change removed, renamed or changed",
    level: Level::Warn,
    explanation: r#"
This rule compares two revisions, so it runs only under `opbook check --since REV`.

It is a warning where an argument, result, region, parameter, enum case or pass option has gone or
has another name, and the text still has the old one, as code or as an ordinary word. So it is where
the text still gives the old default, or calls an argument optional, an attribute or a tensor when
it no longer is. A passage that the change itself wrote is taken to be meant.

It is a note where such a part changed and no text of the definition did.
"#,
    bad: "",
    good: "",
    has_fix: false,
    check: None,
};

/// Names that prose uses all the time, whatever the arguments are called.
const EVERYDAY_WORDS: [&str; 30] = [
    "all",
    "and",
    "any",
    "arg",
    "argument",
    "attribute",
    "body",
    "data",
    "default",
    "element",
    "for",
    "from",
    "input",
    "into",
    "name",
    "none",
    "not",
    "operand",
    "operation",
    "other",
    "out",
    "output",
    "region",
    "result",
    "that",
    "the",
    "then",
    "type",
    "value",
    "with",
];

/// How many tokens may stand between a name and a word that is about it.
const NEAR: usize = 2;

/// A definition before and after a change.
struct Change<'c> {
    subject: &'c Subject<'c>,
    old: Vec<Part<'c>>,
    new: Vec<Part<'c>>,
    /// All the old texts, with single blanks.
    old_text: String,
    sentences: Vec<Sentence<'c>>,
}

struct Sentence<'c> {
    doc: &'c Doc,
    tokens: Vec<Token<'c>>,
}

/// Some tokens of a sentence.
struct Mention<'c> {
    sentence: &'c Sentence<'c>,
    tokens: Range<usize>,
    /// Whether it is written as a name is: in backticks or quotes, after a `$`, or as `pad_value`.
    is_name: bool,
}

pub(crate) fn check(old: Definition<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let Some(new) = subject.definition else { return };
    let (old_parts, new_parts) = (parts::of(old), parts::of(new));
    let differences = differences(&old_parts, &new_parts);
    let has_lost_case =
        old_parts.iter().any(|it| it.noun == CASE && successor(it, &new_parts).is_none());
    if differences.is_empty() && !has_lost_case {
        return;
    }
    let mut sentences = Vec::new();
    for doc in &subject.docs {
        for run in doc.tokens() {
            sentences
                .extend(words::sentences(&run).map(|it| Sentence { doc, tokens: it.to_vec() }));
        }
    }
    let old_text = all_text(old, &old_parts);
    let is_text_unchanged = same_text(old, new, &old_parts, &new_parts);
    let change = Change { subject, old: old_parts, new: new_parts, old_text, sentences };
    let before = found.len();
    for part in &change.old {
        match successor(part, &change.new) {
            None => found.extend(change.lost_name(part)),
            Some(now) => {
                found.extend(change.old_default(part, now));
                found.extend(change.lost_quality(part, now));
            }
        }
    }
    let has_description = !subject.description().text().is_empty();
    if found.len() == before && is_text_unchanged && has_description && !differences.is_empty() {
        let names = words::listed(differences, "and");
        let message =
            format!("the change to `{}` touches {names}, but none of its text", subject.name);
        let note = Diagnostic::new(Severity::Note, RULE.name, subject.span(), message);
        found.push(
            note.with_item(&subject.name).with_help("see whether the description still holds"),
        );
    }
}

fn successor<'p, 'm>(old: &Part<'_>, new: &'p [Part<'m>]) -> Option<&'p Part<'m>> {
    new.iter().find(|it| it.name == old.name && (it.noun == CASE) == (old.noun == CASE))
}

/// The names of the parts that were added, removed or changed, but for the cases of arguments.
fn differences<'m>(old: &[Part<'m>], new: &[Part<'m>]) -> Vec<&'m str> {
    let differs = |was: &&Part<'m>| {
        successor(was, new).is_none_or(|it| {
            (&it.default, &it.qualities, it.constraint)
                != (&was.default, &was.qualities, was.constraint)
        })
    };
    let added = new.iter().filter(|it| successor(it, old).is_none());
    old.iter()
        .filter(differs)
        .chain(added)
        .filter(|it| it.holder.is_empty())
        .map(|it| it.name)
        .collect()
}

fn all_text(definition: Definition<'_>, parts: &[Part<'_>]) -> String {
    let own = [definition.summary().as_str(), definition.description().as_str()];
    let texts: Vec<&str> = own.into_iter().chain(parts.iter().map(|it| it.text)).collect();
    with_single_blanks(&texts.join(" "))
}

/// Whether nothing was written. The text of a part that has gone does not count.
fn same_text(old: Definition<'_>, new: Definition<'_>, was: &[Part<'_>], now: &[Part<'_>]) -> bool {
    let is_as_before =
        |part: &Part<'_>| part.text.is_empty() || was.iter().any(|it| it.text == part.text);
    all_text(old, &[]) == all_text(new, &[]) && now.iter().all(is_as_before)
}

impl<'c> Change<'c> {
    fn lost_name(&self, part: &Part<'_>) -> Option<Diagnostic> {
        let format = self.subject.op().and_then(|op| op.assembly_format.as_ref());
        if format.is_some_and(|format| format.contains(&format!("`{}`", part.name))) {
            return None;
        }
        let renamed = self.new_name(part);
        let is_still_a_word = self.is_still_a_word(part);
        let is_stale = |mention: &Mention<'_>| {
            let written = mention.text().trim_start_matches(['$', '%']);
            let is_current = self.new.iter().any(|it| it.name == written || it.symbol == written);
            // In a sentence that the change rewrote, an ordinary word was seen and kept.
            let is_stale_word =
                || !is_still_a_word && self.old_text.contains(&mention.sentence.text());
            !is_current && (mention.is_name || is_stale_word())
        };
        let mentions = self.sentences.iter().flat_map(|sentence| sentence.mentions(part));
        let (item, noun, name) = (&self.subject.name, part.noun, part.name);
        let message = match renamed {
            Some(new) => format!(
                "the {noun} `{name}` of `{item}` is now `{new}`, but the text still speaks of it"
            ),
            None => format!(
                "`{item}` no longer has the {noun} `{name}`, but the text still speaks of it"
            ),
        };
        self.finding(mentions.filter(is_stale), message)
    }

    /// The part that has taken the place of `part`: the only one of its kind that is new, if `part`
    /// is the only one that went, and the two are alike.
    fn new_name(&self, part: &Part<'_>) -> Option<&'c str> {
        let is_peer = |it: &&Part<'_>| (it.noun, it.holder) == (part.noun, part.holder);
        let gone = self.old.iter().filter(is_peer).filter(|it| successor(it, &self.new).is_none());
        let added = self.new.iter().filter(is_peer).filter(|it| successor(it, &self.old).is_none());
        match added.collect::<Vec<_>>()[..] {
            [only] if gone.count() == 1 && only.constraint == part.constraint => Some(only.name),
            _ => None,
        }
    }

    /// Whether the name of `part`, as an ordinary word, may well be about something that is still
    /// there: "the depth" after `depth` became `depth_cm`, or "the memref" of an op that still takes
    /// one. A result is named for what the op gives, which a new name does not change.
    fn is_still_a_word(&self, part: &Part<'_>) -> bool {
        if part.noun == "result" {
            let results =
                |parts: &[Part<'_>]| parts.iter().filter(|it| it.noun == "result").count();
            let left = self.subject.op().map_or(0, |op| op.results.len());
            if left == 0 || left >= results(&self.old) {
                return left > 0;
            }
        }
        let pieces = words::parts(part.name);
        let word = folded(part.name);
        let is_in = |text: &str| {
            let own = words::parts(text);
            pieces.iter().all(|piece| own.iter().any(|it| singular(it) == singular(piece)))
        };
        // `new_shape` became `shape`.
        let is_shortened_to = |it: &Part<'_>| {
            successor(it, &self.old).is_none() && pieces.ends_with(&words::parts(it.name))
        };
        let is_covered_by = |it: &Part<'_>| {
            is_in(it.name) || is_in(it.constraint) || folded(it.name) == word || is_shortened_to(it)
        };
        word.len() < 3
            || EVERYDAY_WORDS.contains(&singular(&word))
            || is_in(&self.subject.name)
            || self.new.iter().any(is_covered_by)
    }

    fn old_default(&self, was: &Part<'_>, now: &Part<'_>) -> Option<Diagnostic> {
        if was.default.first()? == now.default.first().unwrap_or(&String::new()) {
            return None;
        }
        let is_only_default = self.old.iter().filter(|it| !it.default.is_empty()).count() == 1;
        let mut mentions = Vec::new();
        for (index, sentence) in self.sentences.iter().enumerate() {
            // "The `depth` is in centimetres. It defaults to 5."
            let with_previous = &self.sentences[index.saturating_sub(1)..=index];
            let subject =
                with_previous.iter().rfind(|it| self.new.iter().any(|part| it.speaks_of(part)));
            let is_about_it =
                sentence.belongs_to(now) || subject.map_or(is_only_default, |it| it.speaks_of(now));
            let gives_default =
                sentence.tokens.iter().any(|it| it.is_any(&["default", "defaults", "defaulting"]));
            if is_about_it && gives_default && sentence.value(&now.default).is_none() {
                mentions.extend(sentence.value(&was.default));
            }
        }
        let (item, name, old) = (&self.subject.name, was.name, &was.default[0]);
        let now = match now.default.first() {
            Some(new) => format!("now defaults to `{new}`"),
            None => format!("no longer defaults to `{old}`"),
        };
        self.finding(
            mentions.into_iter(),
            format!("`{name}` of `{item}` {now}, but the text still gives `{old}`"),
        )
    }

    fn lost_quality(&self, was: &Part<'_>, now: &Part<'_>) -> Option<Diagnostic> {
        let mut lost: Vec<&str> =
            was.qualities.iter().copied().filter(|it| !now.qualities.contains(it)).collect();
        // A constraint that names no type, such as `AnyType`, still allows the old one.
        if !now.types.is_empty() {
            lost.extend(was.types.iter().filter(|it| !now.types.contains(it)).map(String::as_str));
        }
        lost.into_iter().find_map(|word| {
            let mentions = self.sentences.iter().filter_map(|sentence| sentence.calls(now, word));
            let (item, name) = (&self.subject.name, was.name);
            self.finding(
                mentions,
                format!(
                    "the text still says \"{word}\" of `{name}`, which no longer holds for `{item}`"
                ),
            )
        })
    }

    /// A warning at the first of `mentions` that the old text had too, with a few of the others.
    fn finding<'m>(
        &self,
        mentions: impl Iterator<Item = Mention<'m>>,
        message: String,
    ) -> Option<Diagnostic> {
        let old = mentions.filter(|it| self.old_text.contains(&it.with_neighbours()));
        let mut spans = old.map(|it| it.sentence.doc.prose.text().locate(it.range()));
        let first = spans.next()?.or(self.subject.span());
        let finding = Diagnostic::warning(RULE.name, first, message).with_item(&self.subject.name);
        Some(spans.flatten().take(4).fold(finding, |it, span| it.with_related(span, "and here")))
    }
}

impl Sentence<'_> {
    /// With single blanks.
    fn text(&self) -> String {
        with_single_blanks(
            Mention { sentence: self, tokens: 0..self.tokens.len(), is_name: false }.text(),
        )
    }

    /// Whether it is in the text of `part` itself.
    fn belongs_to(&self, part: &Part<'_>) -> bool {
        self.doc.text().split_whitespace().eq(part.text.split_whitespace())
    }

    fn speaks_of(&self, part: &Part<'_>) -> bool {
        part.noun != CASE && !self.mentions(part).is_empty()
    }

    fn mentions(&self, part: &Part<'_>) -> Vec<Mention<'_>> {
        let names = [part.name, part.symbol].map(folded);
        let is_it = |text: &str| !text.is_empty() && names.iter().any(|name| name == text);
        let mut mentions = Vec::new();
        for (start, token) in self.tokens.iter().enumerate() {
            if token.kind == TokenKind::Code {
                let is_name_part = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
                let mut pieces =
                    token.text.split(|c| !is_name_part(c)).map(|it| it.trim_matches(['-', '.']));
                // A letter in a formula is the formula's own variable.
                let is_inside = part.name.len() > 1 && pieces.any(|it| it == part.name);
                if is_inside || is_it(&folded(token.text)) {
                    mentions.push(Mention {
                        sentence: self,
                        tokens: start..start + 1,
                        is_name: true,
                    });
                }
            } else if let Some(end) = self.words_that_spell(start, is_it) {
                let follows_mark =
                    start > 0 && self.tokens[start - 1].is_any(&["$", "%", "'", "\""]);
                let is_name = follows_mark || words::is_compound(token.text);
                mentions.push(Mention { sentence: self, tokens: start..end, is_name });
            }
        }
        mentions
    }

    /// The end of the words from `start` on that together are a name, as "pad value" is `pad_value`.
    fn words_that_spell(&self, start: usize, is_it: impl Fn(&str) -> bool) -> Option<usize> {
        const MOST_TOKENS: usize = 9;
        let mut joined = String::new();
        for (end, token) in self.tokens.iter().enumerate().skip(start).take(MOST_TOKENS) {
            if token.is("-") && end > start {
                continue;
            }
            if token.kind != TokenKind::Word {
                break;
            }
            joined += &folded(token.text);
            if is_it(&joined) {
                return Some(end + 1);
            }
        }
        None
    }

    /// Where the sentence has one of `spellings`, which are in lower case.
    fn value(&self, spellings: &[String]) -> Option<Mention<'_>> {
        let is_it = |text: &str| {
            let text =
                text.parse::<f64>().map_or_else(|_| text.to_lowercase(), |it| it.to_string());
            spellings.contains(&text)
        };
        let has_it = |&index: &usize| {
            let token = &self.tokens[index];
            let is_negative = self.doc.text()[..token.range.start].ends_with(" -");
            let text = if is_negative { format!("-{}", token.text) } else { token.text.to_owned() };
            text.split(|c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c)).any(is_it)
        };
        let index = (0..self.tokens.len()).find(has_it)?;
        Some(Mention { sentence: self, tokens: index..index + 1, is_name: false })
    }

    /// Where the sentence says `word` of `part`: beside its name, or first thing in its own text.
    fn calls(&self, part: &Part<'_>, word: &str) -> Option<Mention<'_>> {
        let mentions = self.mentions(part).into_iter();
        let mut places: Vec<Range<usize>> = mentions.map(|it| it.tokens).collect();
        if self.belongs_to(part) {
            places.push(0..1);
        }
        let is_in_phrase = |&index: &usize| {
            self.tokens.get(index).is_some_and(|it| {
                it.kind != TokenKind::Sign
                    && !it.is_any(&["and", "or", "of", "to", "by", "with", "in", "from", "not"])
            })
        };
        let beside = |place: &Range<usize>| {
            let before = (0..place.start).rev().take(NEAR + 1).take_while(is_in_phrase);
            let after = (place.end..).take(NEAR + 1).take_while(is_in_phrase);
            let own = place.clone().filter(|_| folded(part.name) != word);
            before
                .chain(own)
                .chain(after)
                .find(|&index| self.tokens[index].text.eq_ignore_ascii_case(word))
        };
        let index = places.iter().find_map(beside)?;
        Some(Mention { sentence: self, tokens: index..index + 1, is_name: false })
    }
}

impl Mention<'_> {
    fn range(&self) -> Range<usize> {
        let tokens = &self.sentence.tokens;
        tokens[self.tokens.start].range.start..tokens[self.tokens.end - 1].range.end
    }

    fn text(&self) -> &str {
        &self.sentence.doc.text()[self.range()]
    }

    /// With two tokens on either side, and single blanks.
    fn with_neighbours(&self) -> String {
        let end = self.sentence.tokens.len().min(self.tokens.end + 2);
        let wider = Mention { tokens: self.tokens.start.saturating_sub(2)..end, ..*self };
        with_single_blanks(wider.text())
    }
}
