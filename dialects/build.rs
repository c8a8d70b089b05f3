//! Lists every `.td` file of this folder, so that adding a dialect needs no change in Rust.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = |name| PathBuf::from(env::var_os(name).expect("Cargo sets this"));
    let mut files = Vec::new();
    collect(&folder("CARGO_MANIFEST_DIR"), "", &mut files)?;
    files.sort();
    let rows: String =
        files.iter().map(|(name, path)| format!("({name:?}, include_str!({path:?})),\n")).collect();
    fs::write(folder("OUT_DIR").join("files.rs"), format!("&[{rows}]"))
}

fn collect(folder: &Path, prefix: &str, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = format!("{prefix}{name}");
        if path.is_dir() {
            collect(&path, &format!("{name}/"), files)?;
        } else if name.ends_with(".td") {
            files.push((name, path));
        }
    }
    Ok(())
}
