//! `cargo xtask packages [wheel|git|crates|hook]...`: installs opbook in each way that a user can,
//! outside the checkout, and runs it.
//!
//! The builds are unoptimised, since what is tested is that the packages are complete. `git` and
//! `hook` see only what has been committed.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use opbook_testkit::repository;

/// A way to install, which works in the empty folder that it is given.
type Route = (&'static str, fn(&Path) -> Result<()>);

const ROUTES: &[Route] = &[("wheel", wheel), ("git", git), ("crates", crates), ("hook", hook)];

const DIALECT: &str = r#"include "mlir/IR/OpBase.td"
def Farm_Dialect : Dialect { let name = "farm"; }
def Farm_SowOp : Op<Farm_Dialect, "sow"> {
  let summary = "Sows a field";
  let description = [{
    ```mlir
    farm.sow %field : i32
    ```
  }];
  let arguments = (ins I32:$field);
  let assemblyFormat = "$field attr-dict `:` type($field)";
}
"#;

pub(crate) fn run(words: &[String]) -> Result<()> {
    if let Some(word) = words.iter().find(|word| ROUTES.iter().all(|(name, _)| name != word)) {
        bail!("there is no package `{word}`; choose among wheel, git, crates and hook");
    }
    for (name, route) in ROUTES {
        if words.is_empty() || words.iter().any(|word| word == name) {
            route(tempfile::tempdir()?.path()).with_context(|| format!("the {name} package"))?;
            println!("{name}: ok");
        }
    }
    Ok(())
}

fn wheel(folder: &Path) -> Result<()> {
    let bin = python_with(folder, "maturin")?;
    let wheels = folder.join("wheels");
    succeed(tool(bin.join("maturin")).args(["build", "--locked", "--out"]).arg(&wheels))?;
    let install = ["install", "--quiet", "--no-index", "opbook", "--find-links"];
    succeed(tool(bin.join("pip")).args(install).arg(&wheels))?;
    try_out(&bin, folder)
}

fn git(folder: &Path) -> Result<()> {
    let path = repository().to_string_lossy().replace('\\', "/");
    let url = format!("file:///{}", path.trim_start_matches('/'));
    let install = ["install", "--locked", "--debug", "--git", &url, "opbook", "--root"];
    succeed(tool(env!("CARGO")).current_dir(folder).args(install).arg(folder))?;
    try_out(&folder.join("bin"), folder)
}

/// Cargo builds each crate against the archives of the others, and keeps what it unpacks by version
/// and build folder. In a folder that was used before, it would build against the earlier sources.
fn crates(folder: &Path) -> Result<()> {
    let package = ["package", "--workspace", "--allow-dirty", "--target-dir"];
    let unpublished = ["--exclude", "xtask", "--exclude", "opbook-testkit"];
    succeed(tool(env!("CARGO")).args(package).arg(folder).args(unpublished))
}

fn hook(folder: &Path) -> Result<()> {
    let bin = python_with(folder, "pre-commit")?;
    let project = folder.join("project");
    fs::create_dir(&project)?;
    fs::write(project.join("opbook.toml"), "paths = [\".\"]\n")?;
    fs::write(project.join("Farm.td"), DIALECT.replace("i32\n", "f32\n"))?;
    succeed(tool("git").current_dir(&project).args(["init", "--quiet"]))?;
    succeed(tool("git").current_dir(&project).args(["add", "."]))?;
    let mut command = tool(bin.join("pre-commit"));
    command.current_dir(&project).arg("try-repo").arg(repository()).arg("opbook");
    let output = command.env("MATURIN_PEP517_ARGS", "--profile dev").output()?;
    let said = String::from_utf8_lossy(&output.stdout);
    ensure!(!output.status.success() && said.contains("broken-example"), "the hook said:\n{said}");
    Ok(())
}

/// Runs both installed programs on a dialect in `folder`.
fn try_out(bin: &Path, folder: &Path) -> Result<()> {
    fs::write(folder.join("Farm.td"), DIALECT)?;
    let opbook = |args: &[&str]| succeed(tool(bin.join("opbook")).current_dir(folder).args(args));
    opbook(&["check", "--bundled"])?;
    opbook(&["check", "Farm.td"])?;
    opbook(&["doc", "Farm.td", "-o", "site"])?;
    opbook(&["doc", "Farm.td", "-o", "pages", "--format", "markdown"])?;
    ensure!(folder.join("site/index.html").is_file(), "the site has no index");
    ensure!(fs::read_to_string(folder.join("pages/farm.md"))?.contains("Sows a field"));
    succeed(tool(bin.join(format!("opbook-tblgen{EXE_SUFFIX}"))).arg("--version"))
}

/// Makes a virtual environment that has `package`, and gives the folder of its programs.
fn python_with(folder: &Path, package: &str) -> Result<PathBuf> {
    let (python, programs) = if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
    let venv = folder.join("venv");
    succeed(tool(python).args(["-m", "venv"]).arg(&venv))?;
    succeed(tool(venv.join(programs).join("pip")).args(["install", "--quiet", package]))?;
    Ok(venv.join(programs))
}

/// The routes share one build folder where they can, so that the dependencies are compiled once.
fn tool(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(repository()).env("CARGO_TARGET_DIR", repository().join("target/packages"));
    command
}

fn succeed(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}
