//! `opbook init`

use std::io::Write;
use std::path::{Path, PathBuf};

use opbook_project::config::{FILE_NAME, KEYS};
use opbook_project::{Inputs, Loaded, Project};
use opbook_source::write_atomically;

use crate::flags::Shared;
use crate::outcome::{Failure, Outcome};
use crate::terminal::{self, count};

/// Write a commented opbook.toml for the project in the working directory
///
/// It lists the folders that define dialects, and keeps what `-I` and `-D` say.
#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_: Args, shared: &Shared) -> Outcome {
    let target = Path::new(FILE_NAME);
    let exists = target.symlink_metadata().is_ok();
    let refusal =
        || Failure::Usage(format!("{FILE_NAME} exists already; edit it, or remove it first"));
    if exists && shared.include_dirs.is_empty() {
        return Err(refusal());
    }
    if let Some(missing) = shared.include_dirs.iter().find(|folder| !folder.is_dir()) {
        return Err(Failure::Usage(format!("`-I {}` is no folder", missing.display())));
    }
    let open = |paths| Project::open(shared.settings(Inputs::Paths(paths)));
    let mut project = open(vec![".".into()])?;
    let paths = project.default_paths(Path::new("."));
    if !paths.is_empty() {
        project = open(paths.iter().map(PathBuf::from).collect())?;
    }

    let includes: Vec<String> = shared.include_dirs.iter().map(|it| portable(it)).collect();
    let opt = find_opt();
    let text = |includes: &[String]| {
        let values = [
            ("paths", list(&paths)),
            ("includes", list(includes)),
            ("defines", list(&shared.defines)),
        ];
        template(&values, opt.as_deref())
    };
    // Whoever was told to come back with `-I` may do so, as long as no edit of theirs is lost.
    if exists && std::fs::read_to_string(target).ok() != Some(text(&[])) {
        return Err(refusal());
    }
    write_atomically(target, text(&includes).as_bytes())
        .map_err(|error| Failure::cannot_write(target, &error))?;

    let nothing = Loaded::default();
    let loaded = if paths.is_empty() { &nothing } else { project.load() };
    let found = &loaded.own;
    let errors = loaded.diagnostics.iter().filter(|it| it.is_error()).count();
    let llvm = project.llvm();
    shared.explain(&project);
    let mut out = terminal::stdout();
    let (dialects, ops) = (count(found.dialects.len(), "dialect"), count(found.ops.len(), "op"));
    let place = if paths.is_empty() { ".".into() } else { paths.join(", ") };
    let place = terminal::escape(&place);
    writeln!(out, "Wrote {FILE_NAME}: {dialects} and {ops} in {place}")?;
    match llvm {
        Some(llvm) => writeln!(out, "MLIR's files: {} ({})", llvm.tree.display(), llvm.provenance)?,
        None => writeln!(
            out,
            "No MLIR tree was found, so a small bundled prelude stands in. To use LLVM's, run\n\
             `opbook init -I DIR` with the folder that holds mlir/IR/OpBase.td."
        )?,
    }
    if errors > 0 {
        writeln!(
            out,
            "Reading the files gave {}, which `opbook check` shows.",
            count(errors, "error")
        )?;
    }
    writeln!(out, "\nNext:")?;
    writeln!(out, "  opbook check                    see what is wrong today")?;
    writeln!(out, "  opbook check --write-baseline   accept that, and fail only on what is new")?;
    writeln!(out, "  opbook doc -o site              build the reference")?;
    Ok(out.flush()?)
}

/// Every key with its meaning. Those without a value show their example, commented out.
fn template(values: &[(&str, Option<String>)], opt: Option<&Path>) -> String {
    let mut text = String::from("# The settings of opbook. Paths are relative to this file.\n");
    let mut table = "";
    for key in KEYS {
        text.push('\n');
        if key.table != table {
            table = key.table;
            text += &format!("[{table}]\n");
        }
        text += &comment(key.meaning);
        let value =
            values.iter().find(|(name, _)| *name == key.name).and_then(|(_, it)| it.as_ref());
        match (value, opt.filter(|_| key.name == "opt")) {
            (Some(value), _) => text += &format!("{} = {value}\n", key.name),
            // Left off, since a machine that has not built it could then check nothing.
            (_, Some(opt)) => text += &format!("# opt = {}\n", quote(&portable(opt))),
            _ => text.extend(key.example.lines().map(|line| format!("# {line}\n"))),
        }
    }
    text
}

fn comment(prose: &str) -> String {
    let mut lines = vec![String::from("#")];
    for word in prose.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < 88) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("# {word}")),
        }
    }
    lines.join("\n") + "\n"
}

fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let quoted: Vec<String> = items.into_iter().map(|item| quote(item.as_ref())).collect();
    (!quoted.is_empty()).then(|| format!("[{}]", quoted.join(", ")))
}

fn quote(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04X}", c as u32),
        _ => c.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// `path` as it is most likely to work on another machine.
fn portable(path: &Path) -> String {
    let below = |base: Option<PathBuf>| Some(path.strip_prefix(base?).ok()?.to_owned());
    let short = below(std::env::current_dir().ok())
        .map(|inside| if inside.as_os_str().is_empty() { ".".into() } else { inside })
        .or_else(|| Some(Path::new("~").join(below(std::env::home_dir())?)));
    short.as_deref().unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A `*-opt` where CMake or Bazel would have built it.
fn find_opt() -> Option<PathBuf> {
    let folders = ["build/bin", "build/tools", "bazel-bin/tools"];
    let files = folders.iter().flat_map(std::fs::read_dir).flatten().flatten().map(|it| it.path());
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let tools = files.filter(|path| stem(path).ends_with("-opt") && path.is_file());
    tools.min_by_key(|path| (stem(path) == "mlir-opt", path.clone()))
}
