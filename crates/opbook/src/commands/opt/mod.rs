//! `opbook opt`

mod binary;
mod expectations;
mod passes;

use std::ffi::{OsStr, OsString};
use std::io::{Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use opbook_ir::{Context, Error, ErrorKind, Form, Location, Module, OpId, ParseOptions, Pipeline};
use opbook_source::{Diagnostic, Limit, Position, Severity, SourceFile, Sources, Span};

use self::passes::Passes;
use crate::flags::{Definitions, Shared};
use crate::outcome::{Failure, Outcome};
use crate::terminal;

const SPLIT_MARKER: &str = "// -----";

/// Read, verify, transform and print MLIR, as mlir-opt does
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The program; `-` is standard input
    #[arg(value_name = "FILE.mlir", default_value = "-")]
    file: PathBuf,

    #[command(flatten)]
    definitions: Definitions,

    /// Write to FILE instead of standard output
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Print every op in generic form
    #[arg(long)]
    mlir_print_op_generic: bool,

    /// Print the location of every op and block argument
    #[arg(long)]
    mlir_print_debuginfo: bool,

    /// Treat each part between `// -----` lines as a file of its own
    #[arg(long)]
    split_input_file: bool,

    /// Succeed if the errors are those that `expected-error` comments name
    #[arg(long)]
    verify_diagnostics: bool,

    /// Accept generic ops, types and attributes of dialects that cannot be found
    #[arg(long)]
    allow_unregistered_dialect: bool,

    /// Run these passes, as in `builtin.module(func.func(canonicalize))`
    #[arg(long, value_name = "PIPELINE")]
    pass_pipeline: Option<String>,

    #[command(flatten)]
    passes: Passes,
}

pub(crate) fn run(args: Args, shared: &Shared) -> Outcome {
    let project = Arc::new(shared.open_definitions(&args.definitions)?);
    let sources = project.sources();
    let context = opbook_context::context(&project);
    let pipeline = match (&args.pass_pipeline, args.passes.pipeline()) {
        (Some(_), Some(_)) => {
            return Err(Failure::Usage("give either --pass-pipeline or single passes".into()));
        }
        (whole, single) => whole.clone().or(single).unwrap_or_default(),
    };
    let pipeline =
        Pipeline::parse(&context, &pipeline).map_err(|error| Failure::Usage(error.message))?;
    let file = read(sources, &args.file)?;
    terminal::report(sources, &file.encoding_warning());

    let (mut outputs, mut failed) = (Vec::new(), false);
    for range in parts(file.text(), args.split_input_file) {
        let part = Part { file, range };
        let (output, found) = part.process(&context, &pipeline, &args, shared.verbose);
        let found = if args.verify_diagnostics { expectations::check(&part, found) } else { found };
        terminal::report(sources, &found);
        failed |= found.iter().any(Diagnostic::is_error);
        outputs.push(output);
    }
    shared.explain(&project);

    let output = match outputs.len() {
        1 => outputs.remove(0),
        _ => outputs.join(&format!("{SPLIT_MARKER}\n")),
    };
    let bytes = opbook_source::original_bytes(&output);
    match args.output.as_deref().filter(|&path| path != Path::new("-")) {
        Some(_) if failed => {}
        Some(path) => opbook_source::write_atomically(path, &bytes)
            .map_err(|error| Failure::cannot_write(path, &error))?,
        None => {
            let mut out = terminal::stdout();
            // Only the text of an opaque type or attribute can hold a control character.
            out.write_all(terminal::escape(&output).as_bytes())?;
            out.flush()?;
        }
    }
    if failed { Err(Failure::Reported) } else { Ok(()) }
}

/// LLVM's tools take a long flag with one dash too, and `RUN:` lines are full of those.
pub(crate) fn with_double_dashes(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut words: Vec<OsString> = words.collect();
    if words.get(1).is_some_and(|command| command == "opt") {
        let flags = <Args as clap::Args>::augment_args(clap::Command::new("opt"));
        for word in &mut words {
            let name = word.to_str().and_then(|word| word.strip_prefix('-')?.split('=').next());
            if name.is_some() && flags.get_arguments().any(|flag| flag.get_long() == name) {
                *word = [OsStr::new("-"), word].into_iter().collect();
            }
        }
    }
    words
}

/// A file of MLIR, or standard input for `-`.
pub(super) fn read<'s>(sources: &'s Sources, path: &Path) -> Result<&'s SourceFile, Failure> {
    let is_stdin = path == Path::new("-");
    let id = if is_stdin {
        let (mut bytes, most) = (Vec::new(), sources.limits().get(Limit::FileSize));
        let read = std::io::stdin().take(most.saturating_add(1)).read_to_end(&mut bytes);
        read.and_then(|_| sources.add_bytes("<stdin>", bytes))
    } else {
        sources.load(path)
    };
    let file = sources.file(id.map_err(|error| {
        let message = format!("cannot read {}: {error}", path.display());
        if is_stdin || path.is_file() { Failure::Input(message) } else { Failure::Usage(message) }
    })?);
    binary::refusal(file.text(), path).map_or(Ok(file), |message| Err(Failure::Input(message)))
}

/// The bytes of each part. A marker with more dashes, or other text after it, is only a comment.
fn parts(text: &str, split: bool) -> Vec<Range<usize>> {
    let searched = if split { text } else { "" };
    let markers = searched.match_indices(SPLIT_MARKER).map(|(at, _)| at).filter(|&at| {
        text[at + SPLIT_MARKER.len()..].lines().next().is_none_or(|rest| rest.trim().is_empty())
    });
    let starts: Vec<usize> = [0].into_iter().chain(markers).chain([text.len()]).collect();
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// What is read as one module.
struct Part<'a> {
    file: &'a SourceFile,
    range: Range<usize>,
}

impl Part<'_> {
    fn text(&self) -> &str {
        &self.file.text()[self.range.clone()]
    }

    /// The place in the file of some bytes of this part.
    fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.file.id(), self.range.start + range.start..self.range.start + range.end)
    }

    fn location(&self, offset: usize) -> Location {
        let Position { line, column } = self.file.position((self.range.start + offset) as u32);
        let file = self.file.path().to_string_lossy().as_bytes().to_vec();
        Location::File { file, position: format!(":{line}:{column}") }
    }

    fn diagnostic(&self, error: &Error, severity: Severity) -> Diagnostic {
        let mut diagnostic = error.to_diagnostic("", |range| Some(self.span(range)));
        diagnostic.severity = severity;
        diagnostic
    }

    /// The output, which is empty after an error, and what there is to report.
    fn process(
        &self,
        context: &Context,
        pipeline: &Pipeline,
        args: &Args,
        verbose: bool,
    ) -> (String, Vec<Diagnostic>) {
        let options = ParseOptions {
            allow_unregistered: args.allow_unregistered_dialect,
            ..ParseOptions::default()
        };
        let parsed = opbook_ir::parse(context, self.text(), options);
        let unprintable = parsed.as_ref().ok().and_then(Module::first_unprintable);
        let is_rewritten = args.pass_pipeline.is_some()
            || args.passes.pipeline().is_some()
            || args.mlir_print_op_generic
            || args.mlir_print_debuginfo;
        let parsed = match &unprintable {
            Some(range) if is_rewritten => {
                let message =
                    format!("only C++ can print all of `{}`", &self.text()[range.clone()]);
                let error = Error::new(ErrorKind::Unreadable, range.clone(), message);
                Err(error.with_help(
                    "without passes and printing flags, the text is checked and passed on as it is",
                ))
            }
            Some(_) => parsed,
            None => parsed.and_then(typed),
        };
        let mut module = match parsed {
            Ok(module) => module,
            Err(error) => {
                return (String::new(), vec![self.diagnostic(&advised(error), Severity::Error)]);
            }
        };
        let verify = if verbose { opbook_ir::verify } else { opbook_ir::verify_errors };
        let report = verify(context, &module);
        let severity =
            |error: &Error| if error.certain { Severity::Error } else { Severity::Warning };
        let mut found: Vec<_> =
            report.errors.iter().map(|error| self.diagnostic(error, severity(error))).collect();
        found.extend(report.warnings.iter().map(|it| self.diagnostic(it, Severity::Warning)));
        found.extend(report.unknowns.iter().map(|it| self.diagnostic(it, Severity::Note)));
        if !found.iter().any(Diagnostic::is_error) {
            let errors = pipeline.run(context, &mut module).err().unwrap_or_default();
            found.extend(errors.iter().map(|error| self.diagnostic(error, Severity::Error)));
        }
        if found.iter().any(Diagnostic::is_error) {
            return (String::new(), found);
        }
        if unprintable.is_some() {
            let text = self.text().strip_prefix(SPLIT_MARKER).unwrap_or(self.text());
            return (format!("{}\n", text.trim()), found);
        }
        let is_generic = args.mlir_print_op_generic || !report.errors.is_empty();
        let form = if is_generic { Form::Generic } else { Form::Custom };
        let text = match args.mlir_print_debuginfo {
            true => {
                opbook_ir::print_with_locations(context, &module, form, &|at| self.location(at))
            }
            false => opbook_ir::print(context, &module, form),
        };
        if !args.split_input_file {
            // The process is about to end, and freeing a large module op by op is slow.
            std::mem::forget(module);
        }
        (text + "\n", found)
    }
}

/// Refuses a module that could not be printed, since only C++ knows some of its types.
fn typed(module: Module) -> Result<Module, Error> {
    let ir = &module.ir;
    if !ir.has_unknown_types() {
        return Ok(module);
    }
    let is_untyped = |&op: &OpId| ir[op].results.iter().any(|&result| ir.ty(result).is_unknown());
    let Some(op) = ir.walk(module.root).into_iter().find(is_untyped) else { return Ok(module) };
    let message = format!("C++ infers the result types of `{}`", ir[op].name);
    Err(Error::new(ErrorKind::Unreadable, ir[op].range.clone(), message))
}

/// Adds the way out of an error that is opbook's ignorance rather than the input's fault.
fn advised(error: Error) -> Error {
    match error.kind {
        _ if error.help.is_some() => error,
        ErrorKind::UnknownDialect => {
            error.with_help("give its definition with --td or -I; for generic form, --allow-unregistered-dialect will do")
        }
        ErrorKind::Unreadable => error.with_help("write it in generic form, which needs no C++"),
        _ => error,
    }
}
