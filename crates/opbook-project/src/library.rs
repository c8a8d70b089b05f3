//! Loading dialects by name, when an example or a command first asks for them.

use std::sync::Arc;

use opbook_ods::{Definition, Dialect, Model};
use opbook_source::{Diagnostic, FileId};
use rustc_hash::FxHashSet;

use crate::declarations::NameHash;
use crate::file_system::bundled_path;
use crate::load::only_in_faulty_roots;
use crate::search::SearchTier;
use crate::skim::Skimmed;
use crate::{Manifest, Project, Provenance, Root};

/// One dialect, merged from all the files that add to it.
#[derive(Debug)]
#[non_exhaustive]
pub struct LoadedDialect {
    pub dialect: Arc<Dialect>,
    /// Its ops, types and attributes, with all that their files include.
    pub model: Arc<Model>,
    pub provenance: Provenance,
    /// Whether an op that is missing here may well exist: some of its files had errors or were not
    /// vendored, or it can be extended at run time.
    pub is_incomplete: bool,
    /// The errors in files that were read for it alone.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that were evaluated for it alone.
    pub roots: Vec<Root>,
}

impl Project {
    /// The whole dialect, if there is one of this name.
    ///
    /// The inputs come first, then the include folders that they use or that were given. After
    /// that, [`Inputs::Paths`](crate::Inputs::Paths) prefers a discovered LLVM to the bundled
    /// dialects, and [`Inputs::Definitions`](crate::Inputs::Definitions) the other way round.
    ///
    /// The first call for a dialect that is not bundled skims every `.td` file on the include
    /// path. Where time is short, look in [`Loaded::all`](crate::Loaded::all) first.
    pub fn dialect(&self, name: &str) -> Option<Arc<LoadedDialect>> {
        let slot = self.dialects.get(name, Arc::default);
        slot.get_or_init(|| self.find_dialect(name).map(Arc::new)).clone()
    }

    /// What the roots that declare `dialect` hold. Where the inputs have several dialects of one
    /// name, this keeps them apart, at the cost of evaluating those roots again.
    pub fn model_around(&self, dialect: &Dialect) -> Model {
        let declaring = dialect.origin.span.map(|span| span.file);
        let roots =
            self.load().roots.iter().filter(|it| it.files().any(|it| Some(it) == declaring));
        let evaluated = self.evaluate(&roots.map(|root| root.file).collect::<Vec<_>>());
        Model::merge(evaluated.iter().map(|it| &it.model))
    }

    /// Every name that [`Project::dialect`] is likely to know, sorted.
    pub fn dialect_names(&self) -> Vec<String> {
        let mut names: Vec<String> =
            self.load().all.dialects.iter().map(|it| it.name.clone()).collect();
        for file in self.search_tiers().iter().flat_map(|&tier| self.files_of_tier(tier)) {
            names.extend(file.declarations.dialects.iter().map(|(name, _)| name.clone()));
        }
        let computed = self.search_tiers().iter().flat_map(|&tier| self.computed_dialects(tier));
        names.extend(computed.map(|it| it.name.clone()));
        names.sort();
        names.dedup();
        names
    }

    fn find_dialect(&self, name: &str) -> Option<LoadedDialect> {
        let loaded = self.load();
        let file_of = |dialect: &Dialect| Some(dialect.origin.span?.file);
        // A dialect that the inputs define or add to is theirs, whatever else has its name.
        let own =
            loaded.own.definitions().filter_map(Definition::dialect).find(|it| it.name == name);
        // Each bundled dialect has a root of its name, which spares skimming them all.
        let root = format!("{name}.td");
        let has_root = loaded.all.dialect(name).is_none() && opbook_bundled::file(&root).is_some();
        let is_searched = |&&tier: &&SearchTier| !(has_root && tier == SearchTier::Bundled);
        let declaration = self.search_tiers().iter().take_while(is_searched).find_map(|&tier| {
            let declared = |skimmed: &Skimmed| {
                let (_, record) =
                    skimmed.declarations.dialects.iter().find(|(own, _)| own == name)?;
                let file = self.load_skimmed(skimmed)?;
                own.is_none_or(|own| file_of(own) == Some(file)).then_some((tier, file, *record))
            };
            // Spares a search for LLVM when the answer is known.
            let ruled_out = own
                .and_then(|own| file_of(own))
                .is_some_and(|file| self.is_bundled(file) != (tier == SearchTier::Bundled));
            if ruled_out {
                return None;
            }
            self.files_of_tier(tier).iter().find_map(declared).or_else(|| {
                let mut named = self.computed_dialects(tier).iter().filter(|it| it.name == name);
                let found = named.find(|it| own.is_none_or(|own| file_of(own) == Some(it.file)))?;
                Some((tier, found.file, found.record))
            })
        });
        let files = match declaration {
            Some((tier, file, record)) => self.contributors(file, record, tier),
            None if has_root => vec![self.sources.load(&bundled_path(&root)).ok()?],
            None => Vec::new(),
        };

        let read: FxHashSet<FileId> = loaded.roots.iter().flat_map(Root::files).collect();
        let unread: Vec<FileId> = files.iter().copied().filter(|it| !read.contains(it)).collect();
        let evaluated = self.evaluate_covering(&unread);
        let declaring = own.and_then(|own| file_of(own)).or(declaration.map(|(_, file, _)| file));
        let is_it = |dialect: &Dialect| {
            dialect.name == name && (declaring.is_none() || file_of(dialect) == declaring)
        };
        let is_namesake = |dialect: &Arc<Dialect>| dialect.name == name && !is_it(dialect);
        let model = if evaluated.is_empty() && !loaded.all.dialects.iter().any(is_namesake) {
            loaded.all.clone()
        } else {
            let models = [&*loaded.all].into_iter().chain(evaluated.iter().map(|it| &it.model));
            let merged =
                Model::merge(models.filter(|model| model.dialects.iter().any(|it| is_it(it))));
            Arc::new(merged.filter(|it| !it.dialect().is_some_and(is_namesake)))
        };
        let dialect = model.dialect(name)?.clone();

        let only_in_faulty_roots = only_in_faulty_roots(&evaluated);
        let mut parts = files.iter().chain(&declaring);
        let errors = evaluated.iter().flat_map(|it| &it.diagnostics).filter(|it| it.is_error());
        Some(LoadedDialect {
            provenance: file_of(&dialect).map_or(Provenance::Unknown, |it| self.provenance(it)),
            is_incomplete: dialect.is_extensible
                || declaring.is_some_and(|file| self.is_cut_short(name, file))
                || parts.any(|it| {
                    only_in_faulty_roots.contains(it) || loaded.only_in_faulty_roots.contains(it)
                }),
            diagnostics: errors.cloned().collect(),
            roots: evaluated.into_iter().map(|it| it.root).collect(),
            dialect,
            model,
        })
    }

    /// Whether `declaring` lies in a vendored copy that has only a part of the dialect.
    fn is_cut_short(&self, name: &str, declaring: FileId) -> bool {
        let llvm = if self.is_bundled(declaring) { None } else { self.llvm() };
        let copy = llvm.filter(|llvm| self.sources.file(declaring).path().starts_with(&llvm.tree));
        copy.and_then(|llvm| Manifest::read(self.file_system(), &llvm.tree))
            .is_some_and(|it| !it.dialects.contains(name))
    }

    /// The files that seem to add to the dialect `record`, which `declaring` declares.
    fn contributors(&self, declaring: FileId, record: NameHash, tier: SearchTier) -> Vec<FileId> {
        // A project may extend one of LLVM's dialects, as many do `transform`.
        let also = if tier == SearchTier::Discovered {
            self.files_of_tier(SearchTier::Project)
        } else {
            &[]
        };
        let files = || self.files_of_tier(tier).iter().chain(also);
        let mut marks = FxHashSet::from_iter([record]);
        let mut known = 0;
        while known < marks.len() {
            known = marks.len();
            for (own, parent) in files().flat_map(|file| &file.declarations.derivations) {
                if marks.contains(parent) {
                    marks.insert(*own);
                }
            }
        }
        let adding =
            files().filter(|file| file.declarations.uses.iter().any(|it| marks.contains(it)));
        let found: Vec<FileId> =
            adding.filter_map(|it| self.load_skimmed(it)).chain([declaring]).collect();
        // A file that only gathers several others is cheaper to read than each of them.
        let gathers = |file: &&Skimmed| {
            let is_empty =
                file.declarations.uses.is_empty() && file.declarations.derivations.is_empty();
            is_empty
                && file.declarations.includes.len() > 1
                && found.iter().filter(|&&it| self.seems_to_include(file, it)).count() > 1
        };
        let umbrellas = files().filter(gathers).filter_map(|it| self.load_skimmed(it));
        let mut seen = FxHashSet::default();
        found.iter().copied().chain(umbrellas).filter(|&file| seen.insert(file)).collect()
    }
}
