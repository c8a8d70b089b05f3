//! `opbook run`

mod compare;
mod files;
mod program;
mod watch;

use std::fs;
use std::io::Write;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use opbook_exec::{Machine, Value, npy};
use opbook_ir::{Context, Module, OpRef, ParseOptions, ReadAhead, Type};
use opbook_source::{Limit, nearest};

use self::compare::Tolerance;
use self::program::Program;
use self::watch::Watch;
use crate::flags::{Definitions, Shared};
use crate::outcome::{Failure, Outcome};
use crate::terminal;

/// Validate and run a function, such as a TOSA graph
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The program; `-` is standard input
    #[arg(value_name = "FILE.mlir")]
    file: PathBuf,

    #[command(flatten)]
    definitions: Definitions,

    /// The function to run
    #[arg(long, value_name = "NAME", default_value = "main")]
    entry: String,

    /// The next argument of the function
    #[arg(long, value_name = "FILE.npy")]
    input: Vec<PathBuf>,

    /// Write result0.npy, result1.npy, … to DIR instead of printing the results
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,

    /// Use this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    threads: Option<u32>,

    /// The TOSA level, which bounds ranks, kernels and nesting
    #[arg(long, value_name = "LEVEL", default_value = "8k", value_parser = ["8k", "none"])]
    tosa_level: String,

    /// The version of TOSA; 1.0 lacks the int64 extension
    #[arg(long, value_name = "VERSION", default_value = "1.1.draft", value_parser = ["1.0", "1.1.draft"])]
    tosa_version: String,

    /// Write every tensor that an op makes to DIR
    #[arg(long, value_name = "DIR")]
    dump_intermediates: Option<PathBuf>,

    /// What the next result should be; report the first and the worst mismatch
    #[arg(long, value_name = "FILE.npy")]
    expect: Vec<PathBuf>,

    #[command(flatten)]
    tolerance: Tolerance,
}

pub(crate) fn run(args: Args, shared: &Shared) -> Outcome {
    let project = Arc::new(shared.open_definitions(&args.definitions)?);
    let sources = project.sources();
    let limit = sources.limits().get(Limit::Threads);
    let threads =
        args.threads.map_or(project.threads().min(limit as usize), |count| count as usize);
    if threads as u64 > limit {
        let help = Limit::Threads.how_to_raise();
        return Err(Failure::Usage(format!(
            "--threads {threads} exceeds the limit of {limit}; {help}"
        )));
    }
    let pool = opbook_kernels::thread_pool(threads)
        .map_err(|error| Failure::Input(format!("cannot start {threads} threads: {error}")))?;
    let context = opbook_context::context(&project)
        .with_setting("tosa-level", &args.tosa_level)
        .with_setting("tosa-version", &args.tosa_version);
    let outcome = pool.install(|| {
        let program = Program::open(sources, &args.file)?;
        let parsed = parse(&context, program.file.text());
        // The process is about to end, which frees all this sooner.
        let mut module = ManuallyDrop::new(parsed.map_err(|error| program.refuse(None, [&error]))?);
        shared.explain(&project);
        let errors = opbook_ir::verify_errors(&context, &module).errors;
        if !errors.is_empty() {
            return Err(program.refuse(Some(module.op(&context, module.root)), &errors));
        }
        module.inline_resources();
        execute(&args, &program, module.op(&context, module.root), threads, shared.verbose)
    });
    std::mem::forget((context, pool));
    outcome
}

/// Reads the weights of a TOSA graph while another thread loads the dialect.
fn parse(context: &Context, text: &str) -> opbook_ir::Result<Module> {
    if !text[..text.floor_char_boundary(1 << 16)].contains("tosa.") {
        return opbook_ir::parse(context, text, ParseOptions::default());
    }
    let rest = || {
        let ahead = ReadAhead::new(context, text);
        context.dialect("func");
        ahead
    };
    rayon::join(|| context.dialect("tosa"), rest).1.parse(ParseOptions::default())
}

fn execute(
    args: &Args,
    program: &Program<'_>,
    root: OpRef<'_>,
    threads: usize,
    verbose: bool,
) -> Outcome {
    let watch = Watch::new(root, program, args.dump_intermediates.as_deref());
    let observer = |op: OpRef<'_>, results: &[Value]| watch.dump(op, results);
    let progress = |op: OpRef<'_>| watch.show_progress(op);
    let mut machine = Machine::new(opbook_dialects::semantics(), root, program.sources.limits());
    machine.threads = threads;
    machine.observer = if args.dump_intermediates.is_some() { Some(&observer) } else { None };
    machine.progress = Some(&progress);
    let refuse = |error| program.refuse(Some(root), [&error]);
    machine.validate().map_err(refuse)?;

    let (function, inputs, outputs) = entry(root, args.entry.trim_start_matches('@'))?;
    check_counts(args, &inputs, &outputs)?;
    files::protect_expected(args, outputs.len())?;
    for folder in args.output_dir.iter().chain(&args.dump_intermediates) {
        fs::create_dir_all(folder).map_err(|error| Failure::cannot_write(folder, &error))?;
    }
    let blame = |fault| refuse(machine.blame(fault, function.id));
    let mut arguments = Vec::new();
    for (number, (path, ty)) in args.input.iter().zip(&inputs).enumerate() {
        let what = format!("argument {number} of @{}", args.entry);
        let array = files::load(path, ty, &machine, &what)?;
        if let Some(&argument) = function.body(0).and_then(|it| root.ir.arguments(it).get(number))
            && let Some(error) = files::misread_sign(root, argument, &array, path)
        {
            return Err(refuse(error));
        }
        arguments.push(machine.argument(array.tensor, ty).map_err(blame)?);
    }
    let start = Instant::now();
    let results = machine.call(function.id, arguments);
    watch.finish()?;
    if verbose {
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        terminal::note(format_args!("@{} ran in {milliseconds:.2} ms", args.entry));
    }
    let results = results.map_err(refuse)?;

    let mut all_match = true;
    for (number, (result, ty)) in results.into_iter().zip(&outputs).enumerate() {
        if args.output_dir.is_none() && args.expect.is_empty() {
            let attribute = result.to_attribute(&machine.stored(ty));
            let attribute =
                attribute.ok_or_else(|| Failure::Input(format!("cannot print a value of {ty}")))?;
            let mut out = terminal::stdout();
            writeln!(out, "{attribute}")?;
            out.flush()?;
            continue;
        }
        let result = machine.contents(result, ty).map_err(blame)?;
        if let Some(path) =
            args.output_dir.as_ref().map(|folder| folder.join(files::result_name(number)))
        {
            npy::write(&path, &result, ty.element_or_self())
                .map_err(|error| Failure::cannot_write(&path, &error))?;
        }
        if let Some(path) = args.expect.get(number) {
            let name = format!("result {number}");
            let expected = files::load(path, ty, &machine, &name)?.tensor;
            all_match &= args.tolerance.report(&name, &result, ty, path, &expected);
        }
    }
    if all_match { Ok(()) } else { Err(Failure::Reported) }
}

/// The function called `name`, with the types of its arguments and results. One in a nested module
/// counts only where the top has none, and no other has its name.
fn entry<'a>(root: OpRef<'a>, name: &str) -> Result<(OpRef<'a>, Vec<Type>, Vec<Type>), Failure> {
    let functions = root.ir.walk(root.id).into_iter().filter_map(|id| {
        let op = root.at(id);
        let (inputs, outputs) = opbook_dialects::function_signature(op)?;
        Some((op.attr("sym_name")?.as_str()?, (op, inputs, outputs)))
    });
    let (mut named, others): (Vec<_>, Vec<_>) = functions.partition(|(own, _)| *own == name);
    if let Some(top) = root.ir.symbol(root.id, name) {
        named.retain(|(_, (function, ..))| function.id == top);
    }
    let names = others.iter().map(|function| function.0);
    let message = match (named.len(), nearest(name, names.clone()).or(names.clone().next())) {
        (1, _) => return Ok(named.swap_remove(0).1),
        (0, Some(other)) => {
            format!("there is no function @{name}; did you mean `--entry {other}`?")
        }
        (0, None) => "the program has no function to run".to_owned(),
        (count, _) => format!("{count} nested modules have a @{name}, and the top one has none"),
    };
    Err(Failure::Usage(message))
}

fn check_counts(args: &Args, inputs: &[Type], outputs: &[Type]) -> Outcome {
    let (name, given) = (&args.entry, args.input.len());
    if given != inputs.len() {
        let types: Vec<_> = inputs.iter().map(Type::to_string).collect();
        let wanted =
            format!("{} ({})", terminal::count(inputs.len(), "argument"), types.join(", "));
        return Err(Failure::Usage(format!("@{name} takes {wanted}, but --input gives {given}")));
    }
    if !args.expect.is_empty() && args.expect.len() != outputs.len() {
        let (wanted, given) = (terminal::count(outputs.len(), "result"), args.expect.len());
        return Err(Failure::Usage(format!("@{name} has {wanted}, but --expect gives {given}")));
    }
    Ok(())
}
