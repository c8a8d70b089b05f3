//! The search index: a row for each page, and for each word of the descriptions the rows with it.

use std::collections::BTreeMap;

use opbook_ods::Definition;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::{Site, asset};
use crate::File;
use crate::page::{self, Inline};

impl Site<'_, '_> {
    pub(super) fn search_index(&self) -> File {
        let mut words = Words::default();
        let mut rows = Vec::new();
        for (item, path) in self.book.items.iter().zip(&self.paths) {
            let subject = item.subject;
            let summary: String =
                page::listed_summary(&self.book, subject).iter().map(Inline::as_str).collect();
            subject.definition().iter().for_each(|it| words.add(rows.len(), it.description()));
            if let Some(Definition::Enum(it)) = subject.definition() {
                it.cases.iter().for_each(|case| words.add(rows.len(), &case.keyword));
            }
            rows.push((subject.name(), subject.kind().noun(), path, summary));
        }
        for guide in &self.guides {
            words.add(rows.len(), guide.prose.text());
            rows.push((&guide.title, "page", &guide.path, String::new()));
        }
        let words: BTreeMap<_, _> =
            words.rows.into_iter().map(|(word, (_, gaps))| (word, gaps)).collect();
        let script = format!("opbookIndex({},{});\n", json!(rows), json!(Vec::from_iter(words)));
        asset("assets/search-index.js", &script)
    }
}

#[derive(Default)]
struct Words {
    /// By word: the last row that has it, and the gaps between all such rows in base 36.
    rows: FxHashMap<String, (usize, String)>,
}

impl Words {
    fn add(&mut self, row: usize, text: &str) {
        let text = text.to_lowercase();
        for word in
            text.split(|c: char| !c.is_alphanumeric()).filter(|it| (3..=40).contains(&it.len()))
        {
            match self.rows.get_mut(word) {
                Some((last, _)) if *last == row => {}
                Some((last, gaps)) => {
                    gaps.push(' ');
                    push_base_36(gaps, row - std::mem::replace(last, row));
                }
                None => {
                    let mut gaps = String::new();
                    push_base_36(&mut gaps, row);
                    self.rows.insert(word.into(), (row, gaps));
                }
            }
        }
    }
}

fn push_base_36(out: &mut String, number: usize) {
    if number >= 36 {
        push_base_36(out, number / 36);
    }
    out.extend(char::from_digit((number % 36) as u32, 36));
}
