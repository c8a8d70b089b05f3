//! Choosing the few root files through which a set of files is read.

use std::sync::Arc;

use opbook_source::{Cache, FileId};
use rustc_hash::FxHashSet;

use crate::declarations::{self, Declarations};
use crate::evaluate::Evaluated;
use crate::paths::{folder_of, name_of};
use crate::skim::SkimmedFolder;
use crate::{Project, parallel};

#[derive(Default)]
pub(crate) struct DeclarationCache {
    declarations: Cache<FileId, Arc<Declarations>>,
    includes: Cache<FileId, Arc<[FileId]>>,
}

impl DeclarationCache {
    pub(crate) fn without(&self, changed: FileId) -> DeclarationCache {
        DeclarationCache {
            declarations: self.declarations.keeping(|&file, _| file != changed),
            includes: self.includes.keeping(|&file, _| file != changed),
        }
    }
}

/// How many files that include a partial file are tried before its errors count.
const MOST_HOSTS: usize = 4;

impl Project {
    /// Evaluates roots until each of `files` has been read, by itself or as an include.
    pub(crate) fn evaluate_covering(&self, files: &[FileId]) -> Vec<Evaluated> {
        let mut evaluated: Vec<Evaluated> = Vec::new();
        let mut pending = files.to_vec();
        while !pending.is_empty() {
            let roots = self.outermost(&pending);
            let mut reached = FxHashSet::default();
            let (sound, faulty): (Vec<_>, Vec<_>) =
                self.evaluate(&roots).into_iter().partition(|it| it.errors() == 0);
            reached.extend(sound.iter().flat_map(Evaluated::files));
            evaluated.extend(sound);
            for alone in faulty {
                // A partial file that another root has just read needs no second reading.
                if reached.insert(alone.root.file) {
                    let best = self.through_host(alone);
                    reached.extend(best.files());
                    evaluated.push(best);
                }
            }
            pending.retain(|file| !reached.contains(file));
        }
        evaluated.sort_by_key(|it| self.sources.file(it.root.file).path());
        evaluated
    }

    /// Those of `files` that no other of them seems to include.
    fn outermost(&self, files: &[FileId]) -> Vec<FileId> {
        if files.len() == 1 {
            return files.to_vec();
        }
        let direct = parallel::map(files, self.threads(), |&it| self.includes_of(it));
        let mut included = FxHashSet::default();
        self.mark_included(
            direct.iter().flat_map(|it| it.iter().copied()).collect(),
            &mut included,
        );
        let roots: Vec<_> = files.iter().copied().filter(|it| !included.contains(it)).collect();
        if !roots.is_empty() {
            return roots;
        }
        // In a cycle every file is included, and any will do.
        let mut reached = FxHashSet::default();
        let is_new = |&file: &FileId| {
            let is_new = !reached.contains(&file);
            self.mark_included(vec![file], &mut reached);
            is_new
        };
        files.iter().copied().filter(is_new).collect()
    }

    /// Adds `pending`, and all that those files seem to include, to `marked`.
    pub(crate) fn mark_included(&self, mut pending: Vec<FileId>, marked: &mut FxHashSet<FileId>) {
        while let Some(file) = pending.pop() {
            if marked.insert(file) {
                pending.extend(self.includes_of(file).iter());
            }
        }
    }

    /// A file with errors may be partial: one that makes sense only where it is included.
    fn through_host(&self, alone: Evaluated) -> Evaluated {
        let partial = alone.root.file;
        if alone.diagnostics.iter().any(|it| it.rule == "limit") {
            // A host would only take as long again to be refused.
            return alone;
        }
        let mut hosts =
            self.hosts(partial, &[self.files_in(&folder_of(self.sources.file(partial).path()))]);
        if hosts.is_empty() {
            hosts = self.hosts(partial, &self.neighbours(&alone));
        }
        let mut best = alone;
        for host in hosts.into_iter().take(MOST_HOSTS) {
            let is_better = |it: &Evaluated| {
                // A host that stopped at a missing include tells why the partial file cannot be read.
                let explains = it.lacks_include() && !best.lacks_include();
                explains || (it.errors() < best.errors() && it.files().any(|file| file == partial))
            };
            if let Some(found) = self.evaluate(&[host]).into_iter().find(is_better) {
                best = found;
            }
            if best.errors() == 0 {
                break;
            }
        }
        if best.root.file != partial {
            let name = |file| self.sources.file(file).path().display();
            self.note_decision(format!(
                "{} is read through {}",
                name(partial),
                name(best.root.file)
            ));
        }
        best
    }

    /// Those of `candidates` that include `partial file`, the most direct first.
    fn hosts(&self, partial: FileId, candidates: &[Arc<SkimmedFolder>]) -> Vec<FileId> {
        let mut found = vec![partial];
        let mut next = 0;
        while let Some(&inner) = found.get(next).filter(|_| found.len() <= MOST_HOSTS) {
            let name = name_of(self.sources.file(inner).path());
            let named = candidates.iter().flat_map(|folder| folder.includers_of(name));
            for candidate in named.filter(|it| self.seems_to_include(it, inner)) {
                let host = self.load_skimmed(candidate).filter(|host| !found.contains(host));
                found.extend(host);
                if found.len() > MOST_HOSTS {
                    break;
                }
            }
            next += 1;
        }
        found.split_off(1)
    }

    /// The files that `file` seems to include directly, were it a root.
    fn includes_of(&self, file: FileId) -> &[FileId] {
        let resolve = |name: &String| self.resolve_include(file, name);
        let text = self.sources.file(file).text();
        let find = || declarations::includes(text).iter().filter_map(resolve).collect();
        self.skims.includes.get(&file, find).as_ref()
    }

    pub(crate) fn declarations(&self, file: FileId) -> Arc<Declarations> {
        let skim = || Declarations::of(self.sources.file(file).text()).into();
        self.skims.declarations.get(&file, skim).clone()
    }
}
