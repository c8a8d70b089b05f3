//! Examples for pages: those that a fence names, and those for definitions that have none.

use std::sync::Arc;

use opbook_check::supplied::{self, Place, Supplied, Supplier, TestFiles};
use opbook_judge::Tool;
use opbook_ods::{Definition, Op};
use opbook_project::Project;
use opbook_prose::{Prose, shows_mlir};
use opbook_render::{Evidence, Example, Judged, PassRun, Rewrite};
use opbook_source::Span;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::commands::doc::evidence::judge_name;
use crate::terminal;

/// Generating an example costs several times as much as the rest of an op's Markdown. Up to so
/// many, which is more than any one of LLVM's dialects has, nobody waits for them.
const MOST_IN_MARKDOWN: usize = 500;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum When {
    /// Always, except in Markdown when more than 500 ops lack one
    #[default]
    Auto,
    Always,
    Never,
}

/// What examples are wanted for.
pub(crate) struct Request<'r> {
    pub(crate) definitions: Vec<Definition<'r>>,
    /// The project's own Markdown, whose fences may name tests too.
    pub(crate) pages: Vec<Prose>,
    /// The ops that get an example although their descriptions have one.
    pub(crate) despite_own: FxHashSet<&'r str>,
    /// For ops that no test uses. `Auto` is as in Markdown.
    pub(crate) generate: When,
}

impl<'r> Request<'r> {
    pub(crate) fn new(
        definitions: impl IntoIterator<Item = Definition<'r>>,
        generate: When,
    ) -> Self {
        let definitions = definitions.into_iter().collect();
        Request { definitions, pages: Vec::new(), despite_own: FxHashSet::default(), generate }
    }
}

/// Adds the examples, and what the passes were seen to rewrite, to `evidence`.
pub(crate) fn supply(
    project: &Arc<Project>,
    tool: Option<&Tool>,
    request: &Request,
    evidence: &mut Evidence,
) {
    let context = opbook_context::context(project);
    let is_lacking =
        |it: &Definition| !shows_mlir(it.description()) || request.despite_own.contains(it.name());
    let (files, lacking): (_, Vec<Definition>) = rayon::join(
        || TestFiles::read(project),
        || request.definitions.par_iter().copied().filter(is_lacking).collect(),
    );
    let supplier = Supplier::new(&context, &files, tool);
    let mut gatherer = Gatherer { project, supplier: &supplier, evidence };

    // Of two dialects with one name, the context knows only one. Asking it starts a search.
    let all = &project.load().all;
    let mut names = FxHashSet::default();
    let repeated = all.dialects.iter().map(|it| &*it.name).filter(|name| !names.insert(*name));
    let repeated: FxHashSet<&str> = repeated.collect();
    let is_known = |it: &Definition| {
        let known = it.dialect().and_then(|dialect| match repeated.contains(&*dialect.name) {
            true => Some(&context.dialect(&dialect.name)?.model),
            false => Some(all),
        });
        known.is_some_and(|known| match it {
            Definition::Op(op) => known.op(&op.name).is_some_and(|it| it.origin == op.origin),
            Definition::Type(_) | Definition::Attribute(_) => true,
            _ => false,
        })
    };
    let untested = gatherer.add_uses(lacking.iter().copied().filter(is_known).collect());
    if request.generate == When::Auto && untested.len() > MOST_IN_MARKDOWN {
        terminal::note(format_args!(
            "more than {MOST_IN_MARKDOWN} ops have no example; `--generate-examples always` makes them"
        ));
    } else if request.generate != When::Never {
        let ops: Vec<&Op> =
            untested.iter().filter_map(|it| context.definition(it.name())).collect();
        for (op, made) in ops.iter().zip(supplier.generated(&ops)) {
            let made = made.map(|it| vec![gatherer.example(it)]);
            gatherer.evidence.examples.extend(made.map(|it| (op.origin.clone(), it)));
        }
    }
    // Only a tool can show what a pass rewrites, and it does so for a pass with an example too.
    gatherer.add_passes(if tool.is_some() { &request.definitions } else { &lacking });
    gatherer.fill_fences(request);
}

struct Gatherer<'g, 's> {
    project: &'g Project,
    supplier: &'g Supplier<'s>,
    evidence: &'g mut Evidence,
}

impl Gatherer<'_, '_> {
    /// Returns the ops that no test uses.
    fn add_uses<'d>(&mut self, definitions: Vec<Definition<'d>>) -> Vec<Definition<'d>> {
        let names: Vec<&str> = definitions.iter().map(|it| it.name()).collect();
        let mut untested = Vec::new();
        for (definition, uses) in definitions.into_iter().zip(self.supplier.tested(&names)) {
            if !uses.is_empty() {
                let examples = uses.into_iter().map(|it| self.example(it)).collect();
                self.evidence.examples.insert(definition.origin().clone(), examples);
            } else if matches!(definition, Definition::Op(_)) {
                untested.push(definition);
            }
        }
        untested
    }

    fn add_passes(&mut self, definitions: &[Definition]) {
        let passes: Vec<_> = definitions
            .iter()
            .filter_map(|it| if let Definition::Pass(pass) = it { Some(pass) } else { None })
            .collect();
        let names: Vec<&str> = passes.iter().map(|pass| &*pass.argument).collect();
        for (pass, (example, rewrites)) in passes.iter().zip(self.supplier.passes(&names)) {
            if let Some(example) = example.filter(|_| !shows_mlir(&pass.description)) {
                let examples = vec![self.example(example)];
                self.evidence.examples.insert(pass.origin.clone(), examples);
            }
            for found in rewrites {
                let rewrite = Rewrite { pass: pass.argument.clone(), into: found.into };
                self.evidence.rewrites.entry(found.op).or_default().push(rewrite);
            }
        }
    }

    /// A fence that names what is gone stays empty. `check` reports it.
    fn fill_fences(&mut self, request: &Request) {
        let read = |definition: &Definition<'_>| {
            let pass = if let Definition::Pass(it) = definition {
                Some(it.argument.clone())
            } else {
                None
            };
            (Prose::description(definition.description()), pass)
        };
        let naming =
            request.definitions.iter().filter(|it| supplied::may_name_test(it.description()));
        let pages = request.pages.iter().map(|page| (page.clone(), None));
        let (mut starts, mut named) = (Vec::new(), Vec::new());
        for (prose, pass) in naming.map(read).chain(pages) {
            for fence in prose.fences() {
                let included =
                    supplied::included(self.project.file_system(), self.project.folder(), fence);
                if let (Some(start), Some(Ok(included))) =
                    (supplied::fence_start(&prose, fence), included)
                {
                    starts.push((start.file, start.start));
                    named.push((included, pass.clone()));
                }
            }
        }
        for (start, example) in starts.into_iter().zip(self.supplier.included(&named)) {
            let example = self.example(example);
            self.evidence.filled.insert(start, example);
        }
    }

    fn example(&self, supplied: Supplied) -> Example {
        let judge = judge_name(&supplied.judge);
        Example {
            code: supplied.code,
            judged: Judged { verdict: supplied.verdict, judge },
            test: supplied.test.and_then(|place| self.span(&place)),
            run: supplied.pipeline.map(|pipeline| PassRun { pipeline, output: supplied.output }),
        }
    }

    fn span(&self, place: &Place) -> Option<Span> {
        let sources = self.project.sources();
        let file = sources.load(&self.project.folder().join(&place.path)).ok()?;
        Some(Span::new(file, sources.file(file).line_range(place.line)))
    }
}
