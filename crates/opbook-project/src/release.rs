//! Which LLVM a tree of `.td` files belongs to.

use std::fmt;
use std::path::Path;

use opbook_source::FileSystem;

/// Whose definitions a root file was read with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Provenance {
    /// One of opbook's own dialects, which may have only some of the ops of its namesake in LLVM.
    Bundled,
    /// A release of LLVM, by its major number.
    Release(u32),
    /// LLVM's main branch, on its way to this major number.
    Development(u32),
    /// A tree that does not say, or the bundled prelude.
    Unknown,
}

impl Provenance {
    /// Asks the files beside `tree`, a folder that holds `mlir/IR/OpBase.td`.
    pub fn of_tree(fs: &dyn FileSystem, tree: &Path) -> Provenance {
        let witnesses = [
            crate::Manifest::FILE_NAME,
            "llvm/Config/llvm-config.h",
            "../../cmake/Modules/LLVMVersion.cmake",
            "../../llvm/CMakeLists.txt",
        ];
        let read = |name| Provenance::stated_in(&fs.read_text(&tree.join(name)).ok()?);
        witnesses.into_iter().find_map(read).unwrap_or(Provenance::Unknown)
    }

    fn stated_in(text: &str) -> Option<Provenance> {
        let number = |name: &str| {
            text.split(name).skip(1).find_map(|rest| {
                rest.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok()
            })
        };
        let major = number("LLVM_VERSION_MAJOR")?;
        // Since 18, releases are N.1 and the main branch is N.0.
        let on_main = major >= 18 && number("LLVM_VERSION_MINOR") == Some(0);
        Some(if on_main { Provenance::Development(major) } else { Provenance::Release(major) })
    }
}

impl fmt::Display for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Provenance::Bundled => f.write_str("the bundled dialects"),
            Provenance::Release(major) => write!(f, "LLVM {major}"),
            Provenance::Development(major) => write!(f, "LLVM's main branch before {major}"),
            Provenance::Unknown => f.write_str("an unknown release of LLVM"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_headers_and_cmake_files() {
        let header = "#define LLVM_VERSION_MAJOR 16\n#define LLVM_VERSION_MINOR 0\n";
        assert_eq!(Provenance::stated_in(header), Some(Provenance::Release(16)));
        let cmake = "if(NOT DEFINED LLVM_VERSION_MAJOR)\n set(LLVM_VERSION_MAJOR 23)\n\
                     if(NOT DEFINED LLVM_VERSION_MINOR)\n set(LLVM_VERSION_MINOR 0)";
        assert_eq!(Provenance::stated_in(cmake), Some(Provenance::Development(23)));
        assert_eq!(Provenance::stated_in("project(LLVM)"), None);
    }
}
