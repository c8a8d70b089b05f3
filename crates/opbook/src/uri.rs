//! Paths as URIs, for SARIF and the language server.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The `file:` URI of `path`, which may be relative to the working directory.
pub(crate) fn of_file(path: &Path) -> Option<String> {
    Some(valid(Url::from_file_path(std::path::absolute(path).ok()?).ok()?.as_str()))
}

/// A path with slashes, as a relative reference.
pub(crate) fn encode(path: &str) -> String {
    utf8_percent_encode(path, ESCAPED).to_string()
}

/// `uri` with what RFC 3986 does not allow in a path escaped, such as blanks and brackets.
pub(crate) fn valid(uri: &str) -> String {
    const FORBIDDEN: &AsciiSet = &percent_encoding::CONTROLS
        .add(b' ')
        .add(b'"')
        .add(b'<')
        .add(b'>')
        .add(b'[')
        .add(b'\\')
        .add(b']')
        .add(b'^')
        .add(b'`')
        .add(b'{')
        .add(b'|')
        .add(b'}');
    utf8_percent_encode(uri, FORBIDDEN).to_string()
}

/// The path of a `file:` URI.
pub(crate) fn to_file(uri: &str) -> Option<PathBuf> {
    Url::parse(uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_comes_back_from_its_uri() {
        let path = std::env::temp_dir().join("my é#%[1].td");
        let uri = of_file(&path).unwrap();
        assert!(uri.ends_with("/my%20%C3%A9%23%25%5B1%5D.td"), "{uri}");
        assert_eq!(to_file(&uri), Some(path));
        assert_eq!(to_file("untitled:1"), None);
    }
}
