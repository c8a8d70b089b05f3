//! `opbook vendor`

use std::fs;
use std::path::{Path, PathBuf};

use opbook_project::{Inputs, Manifest, Project};
use opbook_source::write_atomically;

use crate::flags::Shared;
use crate::outcome::{Failure, Outcome};
use crate::terminal::{self, count};

/// Copy the LLVM .td files that the project needs, so that a docs job needs no LLVM
///
/// These are the files that it includes, generated ones too, and those of the dialects that its
/// examples mention. Run it again to update the copy: files that are no longer needed go. It refuses to
/// replace or remove a file that was changed by hand.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder to copy them to
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The project's .td files, Markdown files and folders [default: those in opbook.toml, or else
    /// the working directory]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub(crate) fn run(Args { folder, mut paths }: Args, shared: &Shared) -> Outcome {
    if paths.is_empty() {
        let unloaded = Project::open(shared.settings(Inputs::Definitions(Vec::new())))?;
        if unloaded.config().paths.is_empty() {
            paths.push(".".into());
        }
    }
    let project = Project::open(shared.settings(Inputs::Paths(paths)))?;
    let how = "name the include folder of a whole LLVM with `-I`";
    let Some(llvm) = project.llvm() else {
        return Err(Failure::Usage(format!("no MLIR tree was found to copy from; {how}")));
    };
    if folder.canonicalize().is_ok_and(|real| llvm.tree.canonicalize().is_ok_and(|it| it == real)) {
        return Err(Failure::Usage(format!(
            "{} cannot be copied to itself; {how}",
            folder.display()
        )));
    }
    let loaded = project.load();
    let (files, manifest) = project.files_to_vendor();
    shared.explain(&project);
    // Files that only include LLVM's are a fine way to say what to copy.
    let faults: Vec<_> = loaded.diagnostics.iter().filter(|it| it.rule != "no-input").collect();
    terminal::report(project.sources(), faults.iter().copied());
    if files.is_empty() {
        return Err(Failure::Input("the project includes no file of LLVM's".into()));
    }

    let earlier = Manifest::read(project.file_system(), &folder).unwrap_or_default();
    let contents = |file| {
        let file = project.sources().file(file);
        file.encode(file.text())
    };
    // Nothing is touched if any file that would be replaced or removed holds a person's work.
    let read = |path: PathBuf| project.file_system().read_text(&path).ok();
    let mut changed = Vec::new();
    for name in earlier.files.union(&manifest.files) {
        let Some(present) = read(folder.join(name)) else { continue };
        let is_llvms = || {
            let mut originals = llvm.include_dirs.iter().filter_map(|it| read(it.join(name)));
            originals.any(|original| original.lines().eq(present.lines()))
        };
        if earlier.vouches_for(name, &present) || manifest.vouches_for(name, &present) || is_llvms()
        {
            continue;
        }
        let path = folder.join(name).display().to_string();
        if !earlier.files.contains(name) {
            return Err(Failure::Usage(format!(
                "{path} exists, and `opbook vendor` did not write it"
            )));
        }
        changed.push(path);
    }
    if !changed.is_empty() {
        let others = changed.split_off(changed.len().min(5));
        let more =
            if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        return Err(Failure::Usage(format!(
            "nothing was copied, since it would lose what may have been changed by hand in {}{more}; \
             to take LLVM's version of a file, remove yours",
            changed.join(", ")
        )));
    }
    for (name, &file) in &files {
        write(&folder.join(name), &contents(file))?;
    }
    for path in earlier.files.difference(&manifest.files).map(|name| folder.join(name)) {
        remove(&path, &folder)?;
    }
    write(&folder.join(Manifest::FILE_NAME), manifest.to_string().as_bytes())?;

    let (copied, release) = (count(files.len(), "file"), llvm.provenance);
    terminal::note(format_args!("copied {copied} of {release} to {}", folder.display()));
    if faults.iter().any(|it| it.is_error()) {
        return Err(Failure::Input("the copy may lack what the files with errors need".into()));
    }
    Ok(())
}

fn write(path: &Path, bytes: &[u8]) -> Outcome {
    if fs::read(path).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    let written = fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| write_atomically(path, bytes));
    written.map_err(|error| Failure::cannot_write(path, &error))
}

/// Removes a file, and the folders below `top` that it leaves empty.
fn remove(path: &Path, top: &Path) -> Outcome {
    let inside = path.canonicalize().ok().zip(top.canonicalize().ok());
    if inside.is_some_and(|(path, top)| path.starts_with(top)) {
        fs::remove_file(path).map_err(|error| Failure::cannot_write(path, &error))?;
        let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != top);
        while folders.next().is_some_and(|folder| fs::remove_dir(folder).is_ok()) {}
    }
    Ok(())
}
