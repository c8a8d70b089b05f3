//! Paths as URIs, for SARIF and the language server.

use std::path::{MAIN_SEPARATOR, Path};

/// The `file:` URI of `path`, which may be relative to the working directory.
pub(crate) fn of_file(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let path = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    // Windows has `C:/x`, `//host/x`, and `//?/C:/x` for a resolved path.
    let path = path.strip_prefix("//?/").unwrap_or(&path);
    let encoded = encode(path).replacen("%3A", ":", usize::from(!path.starts_with('/')));
    let slashes = if path.starts_with("//") {
        ""
    } else if path.starts_with('/') {
        "//"
    } else {
        "///"
    };
    format!("file:{slashes}{encoded}")
}

/// A path with slashes, as a relative reference.
pub(crate) fn encode(path: &str) -> String {
    let mut encoded = String::with_capacity(path.len());
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            encoded.push(char::from(byte));
        } else {
            encoded += &format!("%{byte:02X}");
        }
    }
    encoded
}
