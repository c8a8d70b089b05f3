//! A run as a baseline sees it: which entries its findings have, and which it could have met.

use std::path::{Component, Path, PathBuf};

use opbook_project::Project;
use opbook_source::{Diagnostic, FileId, Verdict};
use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::{Entry, Key, item_word};
use crate::items::{self, Item, ItemExample, Items, pointed_text, with_single_blanks};
use crate::{Level, Rule, Settings};

pub(super) struct Run<'r> {
    project: &'r Project,
    items: Items<'r>,
    /// By the word that an entry has for their name.
    by_word: FxHashMap<String, Vec<&'r Item>>,
    inputs: FxHashSet<FileId>,
    /// The baseline's.
    folder: &'r Path,
}

/// A finding, for one of its items.
pub(super) struct Occurrence<'r> {
    pub(super) key: Key,
    file: Option<FileId>,
    /// Whether the item is a definition, which can move from one file to another.
    is_definition: bool,
    example: Option<&'r ItemExample>,
}

/// How an entry agrees with an occurrence that has its key. The best comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Agreement {
    Exact,
    /// The entry names no file, or the item has moved.
    Elsewhere,
    /// The example has been edited, and may have further faults behind the accepted one.
    ExampleChanged,
}

impl<'r> Run<'r> {
    pub(super) fn new(project: &'r Project, items: &'r [Item], baseline: &'r Path) -> Run<'r> {
        let mut by_word: FxHashMap<String, Vec<&Item>> = FxHashMap::default();
        for item in items {
            by_word.entry(item_word(&item.name)).or_default().push(item);
        }
        let loaded = project.load();
        Run {
            project,
            items: Items::new(items),
            by_word,
            inputs: loaded.files.iter().chain(&loaded.markdown).copied().collect(),
            folder: baseline.parent().unwrap_or(Path::new("")),
        }
    }

    pub(super) fn occurrences(&self, finding: &Diagnostic) -> Vec<Occurrence<'r>> {
        let keys = keys(self.project, finding);
        let names = finding.items.iter().map(Some).chain([None]);
        let occurrence = |(key, name): (Key, Option<&String>)| {
            let item = name.and_then(|name| self.items.owner(name, finding));
            Occurrence {
                key,
                file: item.and_then(|item| item.file).or(finding.span.map(|span| span.file)),
                is_definition: item.is_some_and(|item| !item.is_page),
                example: item.and_then(|item| item.example_of(finding)),
            }
        };
        keys.into_iter().zip(names).map(occurrence).collect()
    }

    pub(super) fn entry(&self, occurrence: Occurrence<'_>, settings: &Settings) -> Entry {
        let by_tool = match occurrence.example {
            Some(example) => example.is_judged_by_tool(),
            None => occurrence.key.rule == "rejected-value" && settings.tool.is_some(),
        };
        Entry {
            key: occurrence.key,
            file: occurrence.file.map(|file| self.name_of(file)),
            example: occurrence.example.map(ItemExample::fingerprint),
            by_tool,
        }
    }

    /// `None` if the entry is for a namesake in another file.
    pub(super) fn agreement(&self, entry: &Entry, found: &Occurrence<'_>) -> Option<Agreement> {
        let agreement = match self.file_of(entry) {
            Some(file) if Some(file) == found.file => Agreement::Exact,
            Some(file) if !found.is_definition || self.defines(file, &entry.key.item) => {
                return None;
            }
            _ => Agreement::Elsewhere,
        };
        let fingerprint = found.example.map(ItemExample::fingerprint);
        if entry.example.is_some() && entry.example != fingerprint {
            return Some(Agreement::ExampleChanged);
        }
        Some(agreement)
    }

    /// Whether this run would have met the entry's finding, were it still there.
    pub(super) fn covers(&self, entry: &Entry, settings: &Settings) -> bool {
        let level = Rule::named(&entry.key.rule).map(|rule| settings.level(rule));
        if matches!(level, Ok(Level::Allow | Level::Note)) {
            return false;
        }
        let file = self.file_of(entry);
        let namesakes = self.named(&entry.key.item);
        let item = match file {
            Some(file) => namesakes.iter().find(|item| item.file == Some(file)),
            // Without a file, the entry of a page may be for any page of that name.
            None => namesakes.iter().find(|item| !item.is_page || self.is_whole()),
        };
        if let Some(item) = item {
            return confirms(item, entry, settings);
        }
        let is_named_after = |&file: &FileId| file_word(self.project, file) == entry.key.item;
        match file {
            Some(file) if is_named_after(&file) && self.inputs.contains(&file) => return true,
            Some(file) if !is_named_after(&file) && !self.inputs.contains(&file) => return false,
            Some(file) if self.is_page(file) => return false,
            None if self.project.load().files.iter().any(is_named_after) => return true,
            _ => {}
        }
        // The item is not where it was. Those of a root that has errors are unread, not removed.
        if self.project.load().has_errors() {
            return false;
        }
        if let Some(moved) = namesakes.iter().find(|item| !item.is_page) {
            return confirms(moved, entry, settings);
        }
        let dialect = entry.key.item.trim_start_matches(['!', '#']).split('.').next().unwrap_or("");
        let files = self.project.file_system();
        let has_folders = self.project.paths().iter().all(|path| files.is_folder(path));
        self.is_whole() || has_folders && !self.named(dialect).is_empty()
    }

    /// Whether the run is on all of the project, rather than on paths that were given.
    fn is_whole(&self) -> bool {
        self.project.default_inputs().is_some() && !self.project.paths().is_empty()
    }

    fn is_page(&self, file: FileId) -> bool {
        let extension = self.project.sources().file(file).path().extension();
        extension.is_some_and(|it| it.eq_ignore_ascii_case("md") || it == "markdown")
    }

    fn named(&self, word: &str) -> &[&'r Item] {
        self.by_word.get(word).map_or(&[], Vec::as_slice)
    }

    /// `None` if the entry names no file, or one that is gone.
    fn file_of(&self, entry: &Entry) -> Option<FileId> {
        self.project.sources().load(&self.folder.join(entry.file.as_ref()?)).ok()
    }

    /// A file that this run did not evaluate counts if it has the name in quotes, as in
    /// `Farm_Op<"sow">`.
    fn defines(&self, file: FileId, word: &str) -> bool {
        if self.inputs.contains(&file) {
            return self.named(word).iter().any(|item| item.file == Some(file));
        }
        let mnemonic = word.split_once('.').map_or(word, |(_, mnemonic)| mnemonic);
        self.project.sources().file(file).text().contains(&format!("\"{mnemonic}\""))
    }

    /// The way from the baseline's folder to `file`, with slashes.
    fn name_of(&self, file: FileId) -> String {
        let path = self.project.sources().file(file).path();
        let mut way = path.to_owned();
        if !self.project.is_bundled(file) {
            // A file that is a link keeps its own name.
            let parent = self.resolved(path.parent().unwrap_or(Path::new("")));
            way = way_between(&self.resolved(self.folder), &parent);
            way.extend(path.file_name());
        }
        way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    fn resolved(&self, folder: &Path) -> PathBuf {
        let folder = Path::new(".").join(folder);
        self.project.file_system().canonical(&folder).unwrap_or(folder)
    }
}

/// A key for each item of `finding`, or one for its file if it has none.
pub(super) fn keys(project: &Project, finding: &Diagnostic) -> Vec<Key> {
    let text = pointed_text(project.sources(), finding);
    let key = |item| Key { item, rule: finding.rule.to_owned(), text: text.clone() };
    if finding.items.is_empty() {
        return vec![key(finding.span.map_or(item_word(""), |it| file_word(project, it.file)))];
    }
    finding.items.iter().map(|item| key(item_word(item))).collect()
}

fn file_word(project: &Project, file: FileId) -> String {
    let name = project.sources().file(file).path().file_name();
    item_word(&name.unwrap_or_default().to_string_lossy())
}

/// Whether checking `item` has shown that the entry's finding is gone. An example that the tool
/// rejects is not mended just because a run without the tool finds nothing in it.
fn confirms(item: &Item, entry: &Entry, settings: &Settings) -> bool {
    if !items::is_judging(&entry.key.rule) {
        return !entry.by_tool || settings.tool.is_some();
    }
    let may_be_meant = |example: &&ItemExample| match entry.example {
        Some(fingerprint) => example.fingerprint() == fingerprint,
        None => {
            let text = &entry.key.text;
            text.starts_with(['`', '~']) || with_single_blanks(&example.code).contains(text)
        }
    };
    item.examples.iter().filter(may_be_meant).all(|example| {
        // Version 1 does not say who judged, so only the stricter judge can tell.
        let by_tool = entry.by_tool || entry.example.is_none();
        let has_same_judge = example.is_judged_by_tool() == by_tool;
        match example.judged.verdict {
            Verdict::Ignored => true,
            Verdict::Unchecked { .. } => false,
            Verdict::Ok { complete: true } if entry.key.rule != "unchecked-example" => true,
            _ => has_same_judge,
        }
    })
}

fn way_between(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(to.components().skip(shared)).collect()
}
