//! Evaluating what many roots include only once.
//!
//! The unit is a *stretch*: the top-level statements between two directives or includes. A root
//! takes over an earlier reading of a stretch if it has taken over all that this reading used, and
//! has none of what it made or found missing. Its records are then numbered as if they were new.

use opbook_source::{Diagnostic, Limit, Span};
use rustc_hash::FxHashMap;

use super::Parser;
use crate::lex::Kind;
use crate::trail::{Definition, StretchId, Trail};

/// How many readings of one stretch are kept. They differ in what was included before.
const MOST_READINGS: usize = 8;

/// The readings that the roots of one session have made.
#[derive(Default)]
pub(crate) struct Shared<'a> {
    /// By the first token.
    readings: FxHashMap<Span, Vec<Reading<'a>>>,
    /// By [`StretchId`]. For a reading that is kept, the number of the last root that has it.
    last_roots: Vec<Option<u32>>,
    root: u32,
    /// Whether the root at hand has taken any over.
    pub(crate) is_used: bool,
}

struct Reading<'a> {
    id: StretchId,
    /// The offset after its last token.
    end: u32,
    uses: Vec<StretchId>,
    missing: Vec<&'a str>,
    /// A record comes with its id, and an anonymous one with its number, from the stretch's start.
    definitions: Vec<(Definition<'a>, Counts)>,
    warnings: Vec<Diagnostic>,
    made: Counts,
    steps: u64,
}

/// Of records.
#[derive(Clone, Copy, Default)]
struct Counts {
    all: u32,
    anonymous: u32,
}

impl Shared<'_> {
    pub(crate) fn begin_root(&mut self) {
        self.root += 1;
        self.is_used = false;
    }

    fn has(&self, stretch: StretchId) -> bool {
        self.last_roots[stretch.0 as usize] == Some(self.root)
    }
}

impl<'a, 'p, 's: 'a + 'p> Parser<'a, 'p, 's> {
    /// Reads the whole root.
    pub(super) fn stretches(&mut self, mut shared: Option<&mut Shared<'a>>) {
        while !self.at(Kind::End) && !self.report.halted() {
            match shared.as_deref_mut() {
                Some(shared) if !self.report.has_errors() => {
                    if !self.take_over(shared) {
                        self.read_stretch(shared);
                    }
                }
                _ => self.statement_or_skip(),
            }
            if self.has_changed_older_class
                && let Some(shared) = shared.take()
            {
                shared.readings.clear();
            }
        }
    }

    fn counts(&self) -> Counts {
        Counts { all: self.eval.next_id, anonymous: self.eval.next_anonymous }
    }

    /// Reads the stretch that begins here, and keeps it if another root could take it over.
    fn read_stretch(&mut self, shared: &mut Shared<'a>) {
        let (start, id) = (self.stream.span(), StretchId(shared.last_roots.len() as u32));
        let (before, steps, reported) =
            (self.counts(), self.eval.heap.steps_left, self.report.len());
        let is_wanted = self.stream.is_in_include()
            && shared.readings.get(&start).is_none_or(|it| it.len() < MOST_READINGS);
        self.eval.heap.trail = Trail { stretch: id, is_wanted, ..Trail::default() };
        self.stream.before_directive = None;
        while self.stream.before_directive.is_none() && !self.report.halted() {
            self.statement_or_skip();
        }

        let trail = &mut self.eval.heap.trail;
        let is_kept = std::mem::take(&mut trail.is_wanted)
            && !self.report.has_errors()
            && self.stream.before_directive == Some(self.stream.previous())
            && trail.uses.iter().all(|&used| shared.has(used));
        shared.last_roots.push(is_kept.then_some(shared.root));
        if !is_kept {
            return;
        }
        let Trail { definitions, uses, missing, .. } = std::mem::take(trail);
        let numbered = |definition| {
            let counts = match definition {
                Definition::Def(record) => Counts { all: record.id() - before.all, anonymous: 0 },
                Definition::Instance(instance) => Counts {
                    all: instance.record().id() - before.all,
                    anonymous: instance.record().number() - before.anonymous,
                },
                _ => Counts::default(),
            };
            (definition, counts)
        };
        let after = self.counts();
        shared.readings.entry(start).or_default().push(Reading {
            id,
            end: self.stream.previous().end,
            uses,
            missing,
            definitions: definitions.into_iter().map(numbered).collect(),
            warnings: self.report.since(reported),
            made: Counts {
                all: after.all - before.all,
                anonymous: after.anonymous - before.anonymous,
            },
            steps: steps - self.eval.heap.steps_left,
        });
    }

    /// Takes over an earlier reading of the stretch that begins here, if one fits.
    fn take_over(&mut self, shared: &mut Shared<'a>) -> bool {
        let readings = shared.readings.get(&self.stream.span()).map_or(&[][..], Vec::as_slice);
        let Some(reading) = readings.iter().find(|reading| self.fits(reading, shared)) else {
            return false;
        };
        let first = self.counts();
        for &(definition, Counts { all, anonymous }) in &reading.definitions {
            match definition {
                Definition::Class(sym, class) => self.add_class(sym, class),
                Definition::Multiclass(sym, multiclass) => self.add_multiclass(sym, multiclass),
                Definition::Alias(sym, ty) => _ = self.aliases.insert(sym, (ty, reading.id)),
                Definition::Global(sym, value) => _ = self.globals.insert(sym, (value, reading.id)),
                Definition::Def(record) => {
                    record.id.set(first.all + all);
                    self.eval.add_def(record);
                }
                Definition::Instance(instance) => {
                    instance.record().id.set(first.all + all);
                    instance.record().name.set(self.eval.name_for(first.anonymous + anonymous));
                    self.eval.add_instance(instance);
                }
            }
        }
        self.eval.next_id += reading.made.all;
        self.eval.next_anonymous += reading.made.anonymous;
        self.eval.heap.steps_left -= reading.steps;
        for warning in &reading.warnings {
            self.report.add(warning.clone());
        }
        self.stream.skip_to(reading.end);
        shared.last_roots[reading.id.0 as usize] = Some(shared.root);
        shared.is_used = true;
        true
    }

    /// Whether reading the stretch now would give just what `reading` has.
    fn fits(&self, reading: &Reading<'a>, shared: &Shared<'a>) -> bool {
        let records = u64::from(self.eval.next_id) + u64::from(reading.made.all);
        let is_new = |&(definition, _): &(Definition<'a>, Counts)| match definition {
            Definition::Class(sym, _) | Definition::Alias(sym, _) => {
                !self.classes.contains_key(&sym) && !self.aliases.contains_key(&sym)
            }
            Definition::Multiclass(sym, _) => !self.multiclasses.contains_key(&sym),
            Definition::Global(sym, _) => !self.globals.contains_key(&sym),
            Definition::Def(record) => !self.eval.by_name.contains_key(record.name()),
            Definition::Instance(instance) => !self.eval.has_instance(instance),
        };
        reading.uses.iter().all(|&used| shared.has(used))
            && reading.steps <= self.eval.heap.steps_left
            && records <= self.eval.heap.limits.get(Limit::Records)
            && reading.missing.iter().all(|name| !self.eval.by_name.contains_key(name))
            && reading.definitions.iter().all(is_new)
    }
}
