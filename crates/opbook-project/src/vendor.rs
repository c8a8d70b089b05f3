//! Which of LLVM's files a project needs, and the record of a copy of them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Component, Path, PathBuf};

use opbook_source::{FileId, FileSystem};
use rustc_hash::FxHashSet;

use crate::discover::{is_checkout, is_tree};
use crate::paths::upwards;
use crate::{Project, Provenance, Root};

/// What a copy holds. Its `Display` is the text of the file [`Manifest::FILE_NAME`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Manifest {
    /// Relative to the copy, with `/` between their parts.
    pub files: BTreeSet<String>,
    /// The checksum of each file as it was written. Copies made by opbook 0.1 have none.
    checksums: BTreeMap<String, String>,
    /// The dialects that are there in full. Of others, it may hold a few files.
    pub dialects: BTreeSet<String>,
    provenance: Option<Provenance>,
}

impl Manifest {
    pub const FILE_NAME: &str = "opbook-vendor.txt";

    /// The manifest in `folder`, if it is a copy that `opbook vendor` made.
    pub fn read(fs: &dyn FileSystem, folder: &Path) -> Option<Manifest> {
        let text = fs.read_text(&folder.join(Manifest::FILE_NAME)).ok()?;
        let values = |key: &'static str| {
            text.lines().filter_map(move |line| Some(line.strip_prefix(key)?.trim().to_owned()))
        };
        Some(Manifest {
            // Files listed here get deleted, so an edited list must not lead elsewhere.
            files: values("file ")
                .filter(|name| is_inside(name) && name.ends_with(".td"))
                .collect(),
            checksums: values("checksum ")
                .filter_map(|line| {
                    line.split_once(' ').map(|(sum, name)| (name.into(), sum.into()))
                })
                .collect(),
            dialects: values("dialect ").collect(),
            provenance: None,
        })
    }

    /// Whether `text` is known to be what `opbook vendor` wrote under `name`.
    pub fn vouches_for(&self, name: &str, text: &str) -> bool {
        self.checksums.get(name) == Some(&checksum(text))
    }
}

/// 64-bit FNV-1a, which no release changes. Git may change line ends, so carriage returns do not count.
fn checksum(text: &str) -> String {
    let step = |sum: u64, byte: u8| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    format!("{:016x}", text.bytes().filter(|&byte| byte != b'\r').fold(0xCBF2_9CE4_8422_2325, step))
}

impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "# Written by `opbook vendor`. The files are unchanged copies, under their own"
        )?;
        writeln!(f, "# licence; LLVM's is Apache-2.0 WITH LLVM-exception.")?;
        match self.provenance {
            Some(Provenance::Release(major)) => writeln!(f, "LLVM_VERSION_MAJOR {major}")?,
            Some(Provenance::Development(major)) => {
                writeln!(f, "LLVM_VERSION_MAJOR {major}\nLLVM_VERSION_MINOR 0")?;
            }
            _ => {}
        }
        self.dialects.iter().try_for_each(|name| writeln!(f, "dialect {name}"))?;
        self.files.iter().try_for_each(|name| writeln!(f, "file {name}"))?;
        self.checksums.iter().try_for_each(|(name, sum)| writeln!(f, "checksum {sum} {name}"))
    }
}

impl Project {
    /// The files from outside that the inputs include, and those of the dialects that their
    /// examples mention, each by its name in a copy.
    pub fn files_to_vendor(&self) -> (BTreeMap<String, FileId>, Manifest) {
        let loaded = self.load();
        let mut manifest =
            Manifest { provenance: self.llvm().map(|it| it.provenance), ..Manifest::default() };
        let mut reached: FxHashSet<FileId> = loaded.roots.iter().flat_map(Root::files).collect();
        let descriptions = loaded.own.definitions().map(|it| it.description().as_str());
        let texts =
            descriptions.chain(loaded.markdown.iter().map(|&it| self.sources.file(it).text()));
        // An example is completed with a module and a function, whatever it mentions itself.
        let mentioned: FxHashSet<&str> =
            texts.flat_map(prefixes).chain(["builtin", "func"]).collect();
        let mut whole = Vec::new();
        for name in self.dialect_names().into_iter().filter(|name| mentioned.contains(&**name)) {
            if let Some(dialect) =
                self.dialect(&name).filter(|it| it.provenance != Provenance::Bundled)
            {
                reached.extend(dialect.roots.iter().flat_map(Root::files));
                let declaring = dialect.dialect.origin.span.filter(|_| !dialect.is_incomplete);
                whole.extend(declaring.map(|span| (name, span.file)));
            }
        }
        for file in &loaded.files {
            reached.remove(file);
        }

        let discovered = self.llvm().into_iter().flat_map(|llvm| &llvm.include_dirs);
        let folders: Vec<&PathBuf> =
            self.given_dirs.iter().chain(discovered).filter(|it| self.is_foreign(it)).collect();
        let name = |file: FileId| {
            let path = self.sources.file(file).path();
            // Of nested folders, the innermost is the one that the includes are relative to.
            let inside = folders.iter().filter_map(|folder| path.strip_prefix(folder).ok());
            let parts = inside.min_by_key(|it| it.iter().count())?.iter().map(|part| part.to_str());
            Some(parts.collect::<Option<Vec<_>>>()?.join("/")).filter(|name| is_inside(name))
        };
        let files: BTreeMap<_, _> =
            reached.into_iter().filter_map(|it| Some((name(it)?, it))).collect();
        manifest.files = files.keys().cloned().collect();
        let sum = |(name, &file): (&String, &FileId)| {
            (name.clone(), checksum(self.sources.file(file).text()))
        };
        manifest.checksums = files.iter().map(sum).collect();
        whole.retain(|(_, declaring)| files.values().any(|file| file == declaring));
        manifest.dialects = whole.into_iter().map(|(name, _)| name).collect();
        (files, manifest)
    }

    /// Whether a checkout of the project alone would lack `folder`.
    fn is_foreign(&self, folder: &Path) -> bool {
        let fs = self.file_system();
        let (Ok(real), Ok(top)) = (fs.canonical(folder), fs.canonical(&self.folder)) else {
            return false;
        };
        let is_apart = |it: PathBuf| is_checkout(fs, &it) || fs.exists(&it.join("CMakeCache.txt"));
        let mut between = upwards(&real).take_while(|it| *it != top);
        !real.starts_with(&top) || is_tree(fs, folder) || between.any(is_apart)
    }
}

fn is_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

/// What may be a dialect's name in the fenced blocks of `text`: the `a` of `a.b`, `!a.b` or `#a<b>`.
fn prefixes(text: &str) -> impl Iterator<Item = &str> {
    let code = text.find("```").or(text.find("~~~")).map_or("", |start| &text[start..]);
    let words = code.split(|c: char| !(c.is_ascii_alphanumeric() || "_.!#".contains(c)));
    words.filter_map(|word| {
        let bare = word.trim_start_matches(['!', '#']);
        match bare.split_once('.') {
            Some((prefix, rest)) => (!rest.is_empty()).then_some(prefix),
            None => (bare != word).then_some(bare),
        }
    })
}
