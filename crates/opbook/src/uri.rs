//! Paths as URIs, for SARIF and the language server.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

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

/// The path of a `file:` URI.
pub(crate) fn to_file(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let rest = ["//localhost", "//"]
        .iter()
        .find_map(|host| rest.strip_prefix(host).filter(|it| it.starts_with('/')))
        .unwrap_or(rest);
    let mut parts = rest.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (digits, plain) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(plain.bytes());
    }
    let path = String::from_utf8(bytes).ok()?;
    let has_drive = cfg!(windows) && path.as_bytes().get(2) == Some(&b':');
    Some(path[usize::from(has_drive)..].into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_comes_back_from_its_uri() {
        let path = std::env::temp_dir().join("my é#%.td");
        assert!(of_file(&path).ends_with("/my%20%C3%A9%23%25.td"));
        assert_eq!(to_file(&of_file(&path)), Some(path));
        assert_eq!(to_file("untitled:1"), None);
    }
}
