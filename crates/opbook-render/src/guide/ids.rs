//! The places in one text that a link can lead to.

use opbook_prose::{Prose, slug};
use pulldown_cmark::{Event, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

use super::heading_at;
use crate::book::letters;
use crate::names::Names;

/// The ids of a text's headings and elements. Building it parses the text, so keep one.
#[derive(Default)]
pub(crate) struct Ids {
    all: FxHashSet<String>,
    /// The first heading with these letters.
    by_letters: FxHashMap<String, String>,
}

impl Ids {
    pub(crate) fn of(prose: &Prose) -> Ids {
        let mut names = Names::default();
        let mut ids = Ids::default();
        for (event, range) in prose.events() {
            match event {
                Event::Start(Tag::Heading { .. }) => {
                    let (words, own) = heading_at(prose, range);
                    let id = names.unique(own.unwrap_or_else(|| slug(&words)));
                    ids.by_letters.entry(letters(&id)).or_insert_with(|| id.clone());
                    ids.all.insert(id);
                }
                Event::Html(html) | Event::InlineHtml(html) => {
                    let values = [" id=\"", " name=\""].map(|key| html.split(key).skip(1));
                    let values = values.into_iter().flatten().filter_map(|it| it.split_once('"'));
                    ids.all.extend(values.map(|(id, _)| id.to_owned()));
                }
                _ => {}
            }
        }
        ids
    }

    /// The id that `wanted` names. Generators differ in what they make of a heading's punctuation,
    /// and of a repeated heading's number; its letters decide.
    pub(crate) fn find(&self, wanted: &str) -> Option<String> {
        if wanted.is_empty() {
            return None;
        }
        self.all.get(wanted).or_else(|| self.by_letters.get(&letters(wanted))).cloned()
    }
}
