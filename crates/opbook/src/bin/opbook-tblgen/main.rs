//! `opbook-tblgen`: mlir-tblgen's documentation generators, with its command line and exit status.
//!
//! A build starts it once for each page, so it reads no configuration and starts no thread.

mod improved;
mod options;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use opbook::terminal;
use opbook_project::Provenance;
use opbook_render::tblgen;
use opbook_source::{Diagnostic, Disk, FileId, Limit, Limits, Sources};
use opbook_source::{original_bytes, write_atomically};
use opbook_tablegen::{Frontend, Records};
use options::{Action, Options, Request};

/// Why a run failed. `None` if that has been printed.
type Failure = Option<String>;

fn main() -> ExitCode {
    opbook_kernels::put_heap_in_huge_pages();
    let outcome = match options::parse(std::env::args_os().skip(1)) {
        Ok(Request::Help) => print(|out| out.write_all(options::HELP.as_bytes())),
        Ok(Request::Version) => {
            print(|out| writeln!(out, "opbook-tblgen {}", env!("CARGO_PKG_VERSION")))
        }
        Ok(Request::Run(action, options)) => run(action, &options),
        Err(message) => Err(Some(message)),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            message.into_iter().for_each(terminal::error);
            ExitCode::FAILURE
        }
    }
}

fn run(action: Action, options: &Options) -> Result<(), Failure> {
    // Never dropped: the end of the process frees memory faster than destructors do.
    let sources = &*Box::leak(Box::new(Sources::new(Disk, Limits::default().with_environment()?)));
    let root = load(sources, options.input.as_deref())?;
    let frontend = Box::leak(Box::new(Frontend::new(sources)));
    let search = opbook_tablegen::Options {
        include_dirs: options.includes.clone(),
        defines: options.macros.clone(),
        ..Default::default()
    };
    let records = &*Box::leak(Box::new(frontend.load(root, &search)));
    report(sources, records.diagnostics())?;
    if options.deny_deprecated {
        report(sources, &tblgen::deprecated_uses(records))?;
    }

    let mut tests = Vec::new();
    let page = match action {
        Action::DumpJson => None,
        Action::Generate(generator) if options.improved => Some(improved::generate(
            generator,
            sources,
            records,
            root,
            &options.settings,
            &mut tests,
        )),
        Action::Generate(generator) => {
            let mut settings = options.settings.clone();
            settings.follows_llvm_23 = generator.differs_in_llvm_23() && is_after_llvm_22(records);
            Some(tblgen::generate(generator, records, root, &settings))
        }
    };
    let page = page.transpose().map_err(|error| report(sources, [&*error]).err().flatten())?;
    let write_page = |out: &mut dyn Write| match &page {
        Some(page) => out.write_all(&original_bytes(page)),
        None => records.write_json(out),
    };
    let Some(output) = &options.output else { return print(write_page) };
    if let Some(path) = &options.depfile {
        write(path, &depfile(output, records, &tests), false)?;
    }
    let mut bytes = Vec::new();
    write_page(&mut bytes).map_err(|error| error.to_string())?;
    write(output, &bytes, options.write_if_changed)
}

/// Whether the tree that served MLIR's files is of a later release than 22.
fn is_after_llvm_22(records: &Records<'_>) -> bool {
    let mut folders = records.includes().iter().filter_map(|it| it.path.parent());
    let tree = folders.find(|it| it.ends_with("mlir/IR")).and_then(|it| it.ancestors().nth(2));
    match tree.map(|tree| Provenance::of_tree(&Disk, tree)) {
        Some(Provenance::Release(major) | Provenance::Development(major)) => major > 22,
        // Bazel's sandbox holds only the .td files. LLVM 23 took tokens out of `AnyType`.
        _ => records.get("AnyType").and_then(|it| it.str("summary")) == Some("any non-token type"),
    }
}

fn load(sources: &Sources, path: Option<&Path>) -> Result<FileId, String> {
    let Some(path) = path else {
        let mut bytes = Vec::new();
        let most = sources.limits().get(Limit::FileSize).saturating_add(1);
        let file = io::stdin().take(most).read_to_end(&mut bytes);
        let file = file.and_then(|_| sources.add_bytes("<stdin>", bytes));
        return file.map_err(|error| format!("cannot read standard input: {error}"));
    };
    sources.load(path).map_err(|error| format!("cannot read {}: {error}", path.display()))
}

/// Prints `diagnostics`, and fails if one is an error.
fn report<'d>(
    sources: &Sources,
    diagnostics: impl IntoIterator<Item = &'d Diagnostic>,
) -> Result<(), Failure> {
    let diagnostics: Vec<_> = diagnostics.into_iter().collect();
    if !diagnostics.is_empty() {
        terminal::report(sources, diagnostics.iter().copied());
    }
    if diagnostics.iter().any(|it| it.is_error()) { Err(None) } else { Ok(()) }
}

/// One line, with the included files in the order of their bytes and, as in LLVM 22, not escaped.
fn depfile(output: &Path, records: &Records<'_>, tests: &[PathBuf]) -> Vec<u8> {
    let included = records.includes().iter().map(|it| it.path.as_os_str());
    let read = included.chain(tests.iter().map(|it| it.as_os_str()));
    let mut paths: Vec<_> = read.map(|it| it.as_encoded_bytes()).collect();
    paths.sort_unstable();
    paths.dedup();
    let mut line = [output.as_os_str().as_encoded_bytes(), b":"].concat();
    for path in paths {
        line.push(b' ');
        line.extend(path);
    }
    line.push(b'\n');
    line
}

fn write(path: &Path, bytes: &[u8], if_changed: bool) -> Result<(), Failure> {
    // Reading a pipe or a terminal to compare would block.
    if if_changed && path.is_file() && std::fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    write_atomically(path, bytes)
        .map_err(|error| Some(format!("cannot write {}: {error}", path.display())))
}

fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = terminal::stdout();
    write(&mut out)
        .and_then(|()| out.flush())
        .map_err(|error| Some(format!("cannot write the output: {error}")))
}
