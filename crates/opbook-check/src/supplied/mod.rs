//! Examples that nobody wrote in a description: cut from the project's tests, or generated.
//!
//! A use in a test comes first, then a test's use of an op that is defined alike, then a search.

mod included;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use included::{Included, fence_start, included, may_name_test};
use opbook_examples::Judges;
use opbook_ir::Context;
use opbook_judge::{Judge, JudgeId, Tool};
use opbook_ods::Op;
use opbook_project::Project;
use opbook_scrape::{PassExample, Suite, Use, Wanted};
pub use opbook_scrape::{Place, Rewrite};
use opbook_source::{Verdict, with_slashes};
use opbook_syntax::{FenceMode, without_module};
use opbook_synth::{NotFound, Synthesizer};
use rayon::prelude::*;

use crate::Report;

const VERIFIED: Verdict = Verdict::Ok { complete: true };

/// The paths and texts of a project's `.mlir` files. The paths start at the project's folder.
pub struct TestFiles(Vec<(String, String)>);

/// Finds examples for a project's definitions.
pub struct Supplier<'s> {
    context: &'s Context,
    suite: Suite<'s>,
    tool: Option<&'s Tool>,
}

/// A fragment or a module for a page.
#[derive(Clone, Debug)]
pub struct Supplied {
    pub code: String,
    pub verdict: Verdict,
    pub judge: JudgeId,
    /// Where it stands in a test. Without one, it is generated.
    pub test: Option<Place>,
    /// If it shows a pass: the pipeline that `code` is an input for, and what a tool made of it.
    pub pipeline: Option<String>,
    pub output: Option<String>,
}

impl Supplied {
    fn new(code: String, (verdict, judge): (Verdict, JudgeId), test: Option<Place>) -> Supplied {
        Supplied { code, verdict, judge, test, pipeline: None, output: None }
    }
}

/// A complete module with a use of an op.
#[derive(Clone, Debug)]
pub struct Module {
    pub text: String,
    pub origin: Origin,
    /// The use without the function around it, if that is known already.
    fragment: Option<String>,
}

/// Where a [`Module`] comes from.
#[derive(Clone, Debug)]
pub enum Origin {
    Test(Place),
    /// From the definition, or from a test's use of an op that is defined alike.
    Generated,
    /// From the definition, with a check in C++ left unrun: the one named.
    Guess(String),
}

/// Which kind of example an op's page shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExampleKind {
    Authored,
    Tested,
    Generated,
}

/// The kind of example of each op in `report` that has one, by the op's name.
pub fn example_kinds(
    project: &Arc<Project>,
    tool: Option<&Tool>,
    report: &Report,
) -> BTreeMap<String, ExampleKind> {
    let (authored, rest): (Vec<_>, Vec<_>) = report.coverage.iter().partition(|op| op.has_example);
    let context = opbook_context::context(project);
    let ops: Vec<&Op> = rest.iter().filter_map(|op| context.definition(&op.name)).collect();
    let files = TestFiles::read(project);
    let supplier = Supplier::new(&context, &files, tool);
    let names: Vec<&str> = ops.iter().map(|op| &*op.name).collect();
    let mut found: Vec<_> =
        supplier.tested(&names).into_iter().map(|all| all.into_iter().next()).collect();
    let generated = supplier.generated(&lacking(&ops, &found));
    for (gap, generated) in found.iter_mut().filter(|it| it.is_none()).zip(generated) {
        *gap = generated;
    }
    let kind = |(op, found): (&&Op, Option<Supplied>)| match found?.test {
        Some(_) => Some((op.name.clone(), ExampleKind::Tested)),
        None => Some((op.name.clone(), ExampleKind::Generated)),
    };
    let authored = authored.iter().map(|op| (op.name.clone(), ExampleKind::Authored));
    authored.chain(ops.iter().zip(found).filter_map(kind)).collect()
}

impl ExampleKind {
    /// The word for it in reports.
    pub fn as_str(self) -> &'static str {
        match self {
            ExampleKind::Authored => "authored",
            ExampleKind::Tested => "test",
            ExampleKind::Generated => "generated",
        }
    }
}

impl TestFiles {
    /// A file that cannot be read is left out, since it only costs an example.
    pub fn read(project: &Project) -> TestFiles {
        let folder = project.file_system().canonical(project.folder()).unwrap_or_default();
        let read = |path: &std::path::PathBuf| {
            let text = project.file_system().read_text(path).ok()?;
            let real = project.file_system().canonical(path).ok()?;
            Some((with_slashes(real.strip_prefix(&folder).unwrap_or(path)), text))
        };
        TestFiles(project.test_files().par_iter().filter_map(read).collect())
    }
}

impl<'s> Supplier<'s> {
    pub fn new(context: &'s Context, files: &'s TestFiles, tool: Option<&'s Tool>) -> Self {
        let files: Vec<(&str, &str)> =
            files.0.iter().map(|(path, text)| (&**path, &**text)).collect();
        Supplier { context, suite: Suite::new(context, &files), tool }
    }

    /// One or two uses in tests for each of `names`, which may be of ops, types and attributes.
    pub fn tested(&self, names: &[&str]) -> Vec<Vec<Supplied>> {
        let supplied = |it: Use| Supplied::new(it.fragment, (it.verdict, it.judge), Some(it.place));
        let uses = self.suite.uses(names, Wanted::Fragments, self.judges());
        uses.into_iter().map(|all| all.into_iter().map(supplied).collect()).collect()
    }

    /// For each op, an example that rests on no guess, if one is quickly made.
    pub fn generated(&self, ops: &[&'s Op]) -> Vec<Option<Supplied>> {
        let adapted = self.suite.adapted_uses(ops, Wanted::Fragments, self.judges());
        let rest = lacking(ops, &adapted);
        let mut made = self.synthesizer().proven_examples(&rest).into_iter();
        let one = |adapted: Option<Use>| match adapted {
            Some(Use { fragment, verdict, judge, .. }) => {
                Some(Supplied::new(fragment, (verdict, judge), None))
            }
            None => made.next()?.map(|made| Supplied::new(made.text, (VERIFIED, made.judge), None)),
        };
        adapted.into_iter().map(one).collect()
    }

    /// For each pass, an example and the ops that it rewrites. Without a tool there is only an input.
    pub fn passes(&self, passes: &[&str]) -> Vec<(Option<Supplied>, Vec<Rewrite>)> {
        let findings = self.suite.passes(passes, self.tool);
        let unrun =
            findings.iter().filter_map(|it| it.example.as_ref()).filter(|it| it.output.is_none());
        let mut verdicts =
            self.verdicts(unrun.map(|it| (&*it.input, FenceMode::Valid))).into_iter();
        let mut supplied = |example: PassExample| {
            let judged = match self.tool.filter(|_| example.output.is_some()) {
                Some(tool) => (VERIFIED, tool.id()),
                None => verdicts.next().filter(|(verdict, _)| *verdict != Verdict::Broken)?,
            };
            let input = Supplied::new(example.input, judged, Some(example.place));
            Some(Supplied { pipeline: Some(example.pipeline), output: example.output, ..input })
        };
        findings.into_iter().map(|it| (it.example.and_then(&mut supplied), it.rewrites)).collect()
    }

    /// The examples that fences name, each with the pass in whose description it stands, if any.
    pub fn included(&self, named: &[(Included, Option<String>)]) -> Vec<Supplied> {
        let verdicts = self.verdicts(named.iter().map(|(it, _)| (&*it.code, it.mode.clone())));
        let supplied = |((included, pass), judged): (&(Included, Option<String>), _)| {
            let pipeline = pass.as_deref().map(|pass| included.pipeline(pass));
            let run = |(tool, pipeline): (&Tool, &String)| {
                let output = tool.transform(&included.code, pipeline).ok()?;
                // Printed alike, the two differ only by what the pipeline did.
                let input = tool.transform(&included.code, "").ok()?;
                Some(without_module(&input).zip(without_module(&output)).unwrap_or((input, output)))
            };
            let (code, output) = self.tool.zip(pipeline.as_ref()).and_then(run).unzip();
            let code = code.unwrap_or_else(|| included.code.clone());
            let input = Supplied::new(code, judged, Some(included.place.clone()));
            Supplied { pipeline, output, ..input }
        };
        named.par_iter().zip(verdicts).map(supplied).collect()
    }

    fn verdicts<'t>(
        &self,
        texts: impl Iterator<Item = (&'t str, FenceMode)>,
    ) -> Vec<(Verdict, JudgeId)> {
        let texts: Vec<_> = texts.map(|(text, mode)| (text, mode, None)).collect();
        opbook_scrape::verdicts(self.context, &texts, self.judges())
    }

    /// A module for each op. A search may show the tool `budget` instances. With `reprints`, the
    /// tool prints what was generated in the syntax that only its C++ knows.
    pub fn modules(
        &self,
        ops: &[&'s Op],
        budget: usize,
        reprints: bool,
    ) -> Vec<Result<Module, NotFound>> {
        let names: Vec<&str> = ops.iter().map(|op| &*op.name).collect();
        let of_use = |found: Use, origin| Module {
            text: found.module,
            origin,
            fragment: Some(found.fragment),
        };
        let first = |all: Vec<Use>| {
            let found = all.into_iter().next()?;
            let origin = Origin::Test(found.place.clone());
            Some(of_use(found, origin))
        };
        let mut found: Vec<Option<Module>> =
            self.suite.uses(&names, Wanted::Module, self.judges()).into_iter().map(first).collect();
        let adapted = self.suite.adapted_uses(&lacking(ops, &found), Wanted::Module, self.judges());
        for (gap, adapted) in found.iter_mut().filter(|it| it.is_none()).zip(adapted) {
            *gap = adapted.map(|it| of_use(it, Origin::Generated));
        }

        let synthesizer = self.synthesizer().with_budget(budget);
        let rest = lacking(ops, &found);
        let mut made = rest.iter().zip(synthesizer.examples(&rest)).map(|(op, made)| {
            let made = if reprints { synthesizer.reprinted(op, made?) } else { made? };
            let origin = made.guess.map_or(Origin::Generated, Origin::Guess);
            Ok(Module { text: made.text, origin, fragment: None })
        });
        found.into_iter().filter_map(|it| it.map(Ok).or_else(|| made.next())).collect()
    }

    /// What to save in the description of `op`: the bare statement with what it needs, or the whole
    /// module if less could not be verified. `None` for a guess.
    pub fn to_save(&self, op: &Op, module: &Module) -> Option<String> {
        if matches!(module.origin, Origin::Guess(_)) {
            return None;
        }
        let cut =
            || opbook_scrape::statement_of(self.context, &module.text, &op.name, self.judges());
        Some(module.fragment.clone().or_else(cut).unwrap_or_else(|| module.text.clone()))
    }

    fn synthesizer(&self) -> Synthesizer<'s> {
        Synthesizer::new(self.context, self.tool.map(|tool| tool as &dyn Judge))
    }

    fn judges(&self) -> Judges<'_> {
        Judges {
            tool: self.tool,
            embedded_passes: false,
            semantics: opbook_dialects::semantics(),
            progress: &|_, _| (),
        }
    }
}

/// Those of `ops` for which nothing has been `found`.
fn lacking<'o, T>(ops: &[&'o Op], found: &[Option<T>]) -> Vec<&'o Op> {
    ops.iter().zip(found).filter(|(_, found)| found.is_none()).map(|(op, _)| *op).collect()
}
