//! Which definition of an earlier revision each of today's is, even if it has moved or been renamed.

use std::path::PathBuf;

use opbook_ods::{Definition, DefinitionKind, Origin};
use opbook_project::Project;
use opbook_source::Cache;
use rustc_hash::FxHashMap;

use crate::items::with_single_blanks;

/// Descriptions shorter than this are too often alike to show that two definitions are one.
const SHORTEST_TELLING_TEXT: usize = 20;

pub(super) struct Predecessors<'p> {
    /// Each of today's definitions that has one, with it.
    pairs: FxHashMap<Identity<'p>, (Definition<'p>, Definition<'p>)>,
}

/// What tells a definition from the others of its project.
type Identity<'p> = (DefinitionKind, &'p Origin, &'p str);

/// A definition that has no partner yet, and the real path of its file.
type Single<'p> = (Definition<'p>, Option<PathBuf>);

impl<'p> Predecessors<'p> {
    pub(super) fn new(old: &'p Project, new: &'p Project) -> Predecessors<'p> {
        let (mut olds, mut news) = (singles(old), singles(new));
        let mut pairs = FxHashMap::default();
        // From the surest sign to the weakest. An empty key pairs nothing.
        let keys: [fn(&Single<'_>) -> String; 4] = [
            |(it, path)| format!("{} {path:?}", it.name()),
            |(it, _)| it.name().to_owned(),
            |(it, _)| it.origin().name.clone(),
            |(it, _)| nameless_text(*it),
        ];
        for key in keys {
            let mut by_key: FxHashMap<_, Vec<Single<'p>>> = FxHashMap::default();
            for single in olds.drain(..).rev() {
                by_key.entry((single.0.kind(), key(&single))).or_default().push(single);
            }
            news.retain(|single| {
                let (new, key) = (single.0, key(single));
                if key.is_empty() {
                    return true;
                }
                let Some((old, _)) = by_key.get_mut(&(new.kind(), key)).and_then(Vec::pop) else {
                    return true;
                };
                pairs.insert((new.kind(), new.origin(), new.name()), (old, new));
                false
            });
            olds.extend(by_key.into_values().flatten());
            olds.sort_by(|a, b| (a.0.name(), &a.1).cmp(&(b.0.name(), &b.1)));
        }
        Predecessors { pairs }
    }

    pub(super) fn of<'d>(&self, new: Definition<'d>) -> Option<Definition<'p>>
    where
        'p: 'd,
    {
        let pairs: &FxHashMap<Identity<'d>, (Definition<'p>, Definition<'p>)> = &self.pairs;
        Some(pairs.get(&(new.kind(), new.origin(), new.name()))?.0)
    }

    /// The old definition and the new one, in no stable order.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (Definition<'p>, Definition<'p>)> {
        self.pairs.values().copied()
    }
}

fn singles(project: &Project) -> Vec<Single<'_>> {
    let paths = Cache::default();
    let path = |file| {
        let real = || project.file_system().canonical(project.sources().file(file).path()).ok();
        paths.get(&file, real).clone()
    };
    let definitions = project.load().own.definitions();
    definitions.map(|it| (it, it.origin().span.and_then(|span| path(span.file)))).collect()
}

/// The summary and the description, without the definition's own name.
fn nameless_text(definition: Definition<'_>) -> String {
    let text = format!("{} {}", definition.summary().as_str(), definition.description().as_str());
    let name = definition.name();
    let mnemonic = name.split_once('.').map_or(name, |(_, mnemonic)| mnemonic);
    let text = with_single_blanks(&text.replace(name, "").replace(&format!("`{mnemonic}`"), "``"));
    if text.len() < SHORTEST_TELLING_TEXT { String::new() } else { text }
}
