//! The `.td` files that ship inside opbook.
//!
//! Names are relative to this crate's folder and use `/` on every platform:
//!
//! - `NAME.td` is the root file of the dialect `NAME`. It may include files from `NAME/`.
//! - `legacy/NAME.td` is an earlier form of a dialect, loaded only on request.
//! - `prelude/` stands in for LLVM's `include` folder.

/// The folder, among [`files`], in which `mlir/IR/OpBase.td` and its like are found.
pub const PRELUDE: &str = "prelude";

static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The name and the text of every file, sorted by name.
pub fn files() -> &'static [(&'static str, &'static str)] {
    FILES
}

/// The text of the file `name`, such as `omp.td` or `prelude/mlir/IR/OpBase.td`.
pub fn file(name: &str) -> Option<&'static str> {
    let index = FILES.binary_search_by_key(&name, |file| file.0).ok()?;
    Some(FILES[index].1)
}

/// The names of the dialects in the default set, sorted. The root file of each is `NAME.td`.
pub fn dialects() -> impl Iterator<Item = &'static str> {
    FILES.iter().filter(|file| !file.0.contains('/')).filter_map(|file| file.0.strip_suffix(".td"))
}
