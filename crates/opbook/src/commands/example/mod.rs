//! `opbook example`

pub(crate) mod pages;
mod write;

use std::io::Write;
use std::sync::Arc;

use opbook_check::supplied::{Module, Origin, Supplier, TestFiles};
use opbook_ir::Context;
use opbook_judge::Judge;
use opbook_ods::Op;
use opbook_project::Project;
use opbook_source::{Diagnostic, nearest};
use opbook_synth::{NotFound, Synthesizer};

use super::check::judge;
use crate::flags::{Definitions, Shared};
use crate::outcome::{Failure, Outcome};
use crate::terminal::{self, count};

/// Print a valid use of an op, from the project's tests or from its definition
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Such as tosa.pad. A dialect stands for all of its ops
    #[arg(value_name = "OP", required = true)]
    names: Vec<String>,

    #[command(flatten)]
    definitions: Definitions,

    #[command(flatten)]
    judge: judge::Choice,

    /// How many instances of an op the judge may be shown
    #[arg(long, value_name = "N", default_value_t = Synthesizer::BUDGET as u32, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    budget: u32,

    /// Put the example into the op's description. Of a dialect, only ops without one get one
    #[arg(long)]
    write: bool,
}

pub(crate) fn run(args: Args, shared: &Shared) -> Outcome {
    // Never dropped: the end of the process frees memory faster than destructors do.
    let project = &*Box::leak(Box::new(Arc::new(shared.open_definitions(&args.definitions)?)));
    // Only the first call in a process has a say.
    let _ = rayon::ThreadPoolBuilder::new().num_threads(project.threads()).build_global();
    let context = &*Box::leak(Box::new(opbook_context::context(project)));
    let mut ops = Vec::new();
    for name in &args.names {
        let found = find(project, context, name)?;
        let is_wanted = |op: &&Op| {
            !args.write || op.name == *name || !opbook_prose::shows_mlir(&op.description)
        };
        ops.extend(found.into_iter().filter(is_wanted));
    }

    let tool = args.judge.tool(project)?;
    let tool = tool.as_ref();
    if let Some((tool, op)) =
        tool.and_then(|tool| Some((tool, ops.iter().find(|op| !tool.knows(&op.dialect.name))?)))
    {
        terminal::note(format_args!(
            "`{}` lacks the dialect `{}`, so opbook judges its ops",
            tool.name(),
            op.dialect.name
        ));
    }
    let files = TestFiles::read(project);
    shared.explain(project);
    let supplier = Supplier::new(context, &files, tool);
    let is_single = matches!(&ops[..], [op] if args.names == [op.name.as_str()]);
    let (mut made, mut errors) = (Vec::new(), Vec::new());
    for (&op, outcome) in
        ops.iter().zip(supplier.modules(&ops, args.budget as usize, is_single || args.write))
    {
        match outcome {
            Ok(example) => made.push((op, example)),
            Err(not_found) => errors.push(failure(op, &not_found, tool.is_some())),
        }
    }

    let mut outcome = Ok(());
    if args.write {
        outcome = write::write(project, shared, &args.definitions, &supplier, &made);
    } else {
        let mut out = terminal::stdout();
        for (index, (op, example)) in made.iter().enumerate() {
            if !is_single {
                let separator = if index == 0 { "" } else { "\n// -----\n\n" };
                let title = match &example.origin {
                    Origin::Test(place) => {
                        format!("{} (from {}:{})", op.name, place.path, place.line)
                    }
                    Origin::Generated => op.name.clone(),
                    Origin::Guess(_) => format!("{} (a guess)", op.name),
                };
                writeln!(out, "{separator}// {}", terminal::escape(&title))?;
            }
            out.write_all(terminal::escape(&example.text).as_bytes())?;
        }
        out.flush()?;
        mention_origins(&made);
    }
    terminal::report(project.sources(), &errors);
    if errors.is_empty() { outcome } else { Err(Failure::Reported) }
}

/// The op of that name, or the ops of the dialect.
fn find<'c>(project: &Project, context: &'c Context, name: &str) -> Result<Vec<&'c Op>, Failure> {
    let prefix = name.split('.').next().unwrap_or(name);
    let Some(dialect) = context.dialect(prefix) else {
        let known = project.dialect_names();
        let help = match nearest(prefix, known.iter().map(String::as_str)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`--td FILE` or `-I DIR` makes more definitions known".into(),
        };
        return Err(Failure::Input(format!("there is no dialect `{prefix}`; {help}")));
    };
    let ops = dialect.model.ops.iter().map(|op| &**op).filter(|op| op.dialect.name == prefix);
    let found: Vec<&Op> = ops.clone().filter(|op| name == prefix || op.name == name).collect();
    if !found.is_empty() || name == prefix {
        return Ok(found);
    }
    let help = match nearest(name, ops.map(|op| op.name.as_str())) {
        Some(near) => format!("; did you mean `{near}`?"),
        None if dialect.bundled => format!(
            " in the bundled part of `{prefix}`; give its definitions with `--td FILE` or `-I DIR`"
        ),
        None => String::new(),
    };
    Err(Failure::Input(format!("there is no op `{name}`{help}")))
}

fn failure(op: &Op, not_found: &NotFound, has_tool: bool) -> Diagnostic {
    let message = format!("found no example of `{}`: {}", op.name, not_found.obstacle);
    let mut error = Diagnostic::error("no-example", op.origin.span, message);
    error.notes.push(format!(
        "this stopped the most of the {} that were tried",
        count(not_found.tries, "instance")
    ));
    if has_tool { error.with_help("a larger `--budget` searches further") } else { error }
}

fn mention_origins(made: &[(&Op, Module)]) {
    if let [(_, Module { origin: Origin::Test(place), .. })] = made {
        terminal::note(format_args!("this example is cut from {}:{}", place.path, place.line));
    }
    let guesses: Vec<&String> = made
        .iter()
        .filter_map(|(_, it)| if let Origin::Guess(why) = &it.origin { Some(why) } else { None })
        .collect();
    let help = "`--opt TOOL` has the real verifier judge";
    match (made.len(), &guesses[..]) {
        (_, []) => {}
        (1, [why]) => terminal::note(format_args!("this example is a guess ({why}); {help} it")),
        (all, _) => terminal::note(format_args!(
            "{} of the {all} examples rest on a guess about C++; {help} them",
            guesses.len()
        )),
    }
}
