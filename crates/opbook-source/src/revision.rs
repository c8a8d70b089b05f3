//! A commit of a Git repository as a file system, read with the user's `git`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use crate::{Disk, FileKind, FileSystem, FolderEntry};

/// A checkout. Its errors are messages that say what to do.
pub struct Repository {
    top: PathBuf,
}

/// The machine's files as they would be with one commit checked out.
///
/// Only what differs from the working tree is read from Git. What Git does not track, such as a
/// build folder or the inside of a submodule, is as it is on the disk. A file that came after the
/// commit is in no folder's list, but can still be read by name, so that a configuration or a copy
/// of LLVM's files that was added later serves the commit too.
pub struct Revision {
    top: PathBuf,
    /// The files that have changed or gone since, with the ids of their contents.
    changed: BTreeMap<PathBuf, String>,
    added: BTreeSet<PathBuf>,
    /// `git cat-file --batch`, once a file was needed.
    reader: Mutex<Option<Child>>,
}

impl Repository {
    /// The repository that holds `folder`.
    pub fn around(folder: &Path) -> Result<Repository, String> {
        let top = git(folder, &["rev-parse", "--show-toplevel"])
            .map_err(|why| format!("cannot read a revision in {}: {why}", folder.display()))?;
        let top = Path::new(top.trim_end_matches('\n'));
        Ok(Repository { top: top.canonicalize().unwrap_or_else(|_| top.to_owned()) })
    }

    /// The id of the commit that `name` stands for.
    pub fn commit(&self, name: &str) -> Result<String, String> {
        let commit = format!("{name}^{{commit}}");
        match git(&self.top, &["rev-parse", "--verify", "--quiet", "--end-of-options", &commit]) {
            Ok(id) => Ok(id.trim().to_owned()),
            Err(_) if self.is_shallow() => Err(too_shallow(&format!("the revision `{name}`"))),
            Err(_) => Err(format!(
                "there is no revision `{name}` in {}; name a branch, a tag or a commit, and \
                 `git fetch` it if it is not here yet",
                self.top.display()
            )),
        }
    }

    /// The id of the last commit that `name` and `HEAD` have in common.
    pub fn merge_base(&self, name: &str) -> Result<String, String> {
        match git(&self.top, &["merge-base", &self.commit(name)?, "HEAD"]) {
            Ok(id) => Ok(id.trim().to_owned()),
            Err(_) if self.is_shallow() => {
                Err(too_shallow(&format!("the commit at which HEAD left `{name}`")))
            }
            Err(_) => Err(format!(
                "`{name}` and HEAD have no commit in common; name the branch that this one started from"
            )),
        }
    }

    /// The files of `commit`. Under `inputs`, files that are neither tracked nor ignored count as
    /// added since; elsewhere they are not looked for, which is slow in a large repository.
    pub fn revision(&self, commit: &str, inputs: &[PathBuf]) -> Result<Revision, String> {
        let (mut changed, mut added) = (BTreeMap::new(), BTreeSet::new());
        // Each change is `:OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS`, and then its path.
        let flags = ["diff-index", "-z", "--no-renames", "--ignore-submodules=all", commit, "--"];
        let differences = git(&self.top, &flags)?;
        let mut fields = differences.split('\0');
        while let (Some(change), Some(name)) = (fields.next(), fields.next()) {
            match change.split(' ').collect::<Vec<_>>()[..] {
                [":000000", ..] => added.extend([self.top.join(name)]),
                [":100644" | ":100755", _, id, ..] => {
                    changed.insert(self.top.join(name), id.to_owned());
                }
                _ => {}
            }
        }
        let inputs: Vec<PathBuf> = inputs.iter().map(|path| resolve(path)).collect();
        let inside = inputs.iter().filter(|path| path.starts_with(&self.top));
        let inside: Vec<&str> = inside.filter_map(|path| path.to_str()).collect();
        if !inside.is_empty() {
            let flags = ["ls-files", "-z", "--others", "--exclude-standard", "--"];
            let untracked = git(&self.top, &[&flags[..], &inside].concat())?;
            // A name that ends in a slash is another repository.
            let files = untracked.split_terminator('\0').filter(|name| !name.ends_with('/'));
            added.extend(files.map(|it| self.top.join(it)).filter(|it| !changed.contains_key(it)));
        }
        Ok(Revision { top: self.top.clone(), changed, added, reader: Mutex::default() })
    }

    fn is_shallow(&self) -> bool {
        git(&self.top, &["rev-parse", "--is-shallow-repository"])
            .is_ok_and(|it| it.trim() == "true")
    }
}

impl Revision {
    /// Whether the commit has this file or folder, or Git does not track it.
    pub fn has(&self, path: &Path) -> bool {
        self.exists(path) && !self.added.contains(&resolve(path))
    }

    /// The commit's files that may differ from those of the working tree, or are gone from it.
    pub fn changed_files(&self) -> impl Iterator<Item = &Path> {
        self.changed.keys().map(PathBuf::as_path)
    }

    fn changed_under<'r>(&'r self, folder: &'r Path) -> impl Iterator<Item = &'r Path> {
        let after = self.changed.range(folder.to_owned()..);
        after.map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }

    fn blob(&self, id: &str) -> io::Result<Vec<u8>> {
        let mut reader = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        if reader.is_none() {
            let mut command = command(&self.top, &["cat-file", "--batch"]);
            *reader = Some(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?);
        }
        let Some(Child { stdin: Some(requests), stdout: Some(answers), .. }) = &mut *reader else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        requests.write_all(format!("{id}\n").as_bytes())?;
        // The answer is `ID blob SIZE`, the contents and a line feed, and nothing follows unasked.
        let mut answer = BufReader::new(answers);
        let mut header = String::new();
        answer.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<usize>().ok());
        let size =
            size.ok_or_else(|| io::Error::other(format!("Git does not have the object {id}")))?;
        let mut bytes = vec![0; size + 1];
        answer.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(bytes)
    }
}

impl FileSystem for Revision {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let Some(id) = self.changed.get(&resolve(path)) else { return Disk.read(path, limit) };
        let mut bytes = self.blob(id)?;
        bytes.truncate(limit.try_into().unwrap_or(usize::MAX));
        Ok(bytes)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.canonical(path).or_else(|_| self.kind(path).map(|_| resolve(path)))
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        Disk.kind(path).or_else(|error| {
            let real = resolve(path);
            let rest = self.changed_under(&real).next().ok_or(error)?;
            Ok(if rest.as_os_str().is_empty() { FileKind::File } else { FileKind::Folder })
        })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<FolderEntry>> {
        let real = resolve(folder);
        let mut kinds = BTreeMap::new();
        for rest in self.changed_under(&real) {
            let mut parts = rest.iter();
            let Some(name) = parts.next() else { continue };
            let kind = if parts.next().is_some() { FileKind::Folder } else { FileKind::File };
            kinds.insert(name.to_owned(), kind);
        }
        let on_disk = match Disk.list(folder) {
            Err(_) if !kinds.is_empty() => Vec::new(),
            listed => listed?,
        };
        for entry in on_disk.into_iter().filter(|it| !self.added.contains(&real.join(&it.name))) {
            kinds.entry(entry.name).or_insert(entry.kind);
        }
        Ok(kinds.into_iter().map(|(name, kind)| FolderEntry { name, kind }).collect())
    }
}

impl Drop for Revision {
    fn drop(&mut self) {
        let reader = self.reader.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(child) = reader {
            // Waiting closes its input, which ends it.
            let _ = child.wait();
        }
    }
}

/// The absolute path without links, even if its last parts are no longer on the disk.
fn resolve(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let on_disk = path.ancestors().find_map(|above| Some((above, above.canonicalize().ok()?)));
    let Some((above, mut real)) = on_disk else { return path };
    for part in path.components().skip(above.components().count()) {
        match part {
            Component::ParentDir => {
                real.pop();
            }
            _ => real.push(part),
        }
    }
    real
}

fn command(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.args(["--no-optional-locks", "--literal-pathspecs", "-C"]).arg(folder).args(args);
    command
}

/// What `git` prints, or else its complaint.
fn git(folder: &Path, args: &[&str]) -> Result<String, String> {
    let output =
        command(folder, args).output().map_err(|error| format!("cannot run `git`: {error}"))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    Err(String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: ").to_owned())
}

fn too_shallow(what: &str) -> String {
    format!(
        "this shallow clone does not have {what}; run `git fetch --unshallow`, or give GitHub's \
         checkout `fetch-depth: 0`"
    )
}
