//! One file's text and its lines.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::encoding::{Encoding, stray_byte};
use crate::{Diagnostic, FileId, Span};

/// A file's decoded text: without a byte-order mark, with its line ends as they were.
#[derive(Debug)]
pub struct SourceFile {
    id: FileId,
    path: PathBuf,
    text: String,
    encoding: Encoding,
    line_starts: OnceLock<Vec<u32>>,
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl SourceFile {
    pub(crate) fn new(id: FileId, path: PathBuf, text: String, encoding: Encoding) -> SourceFile {
        SourceFile { id, path, text, encoding, line_starts: OnceLock::new() }
    }

    #[inline]
    pub fn id(&self) -> FileId {
        self.id
    }

    /// The path as it was spelt when the file was first loaded.
    pub fn path(&self) -> &Path {
        &self.path
    }

    #[inline]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// `text` stored the way that this file is. `encode(self.text())` gives the bytes as read.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        self.encoding.encode(text)
    }

    /// A warning at the first byte that is not UTF-8, if there is one.
    pub fn encoding_warning(&self) -> Option<Diagnostic> {
        if !self.encoding.has_strays() {
            return None;
        }
        let mut strays = self
            .text
            .char_indices()
            .filter_map(|(at, c)| Some((at..at + c.len_utf8(), stray_byte(c)?)));
        let (range, byte) = strays.next()?;
        let message = match strays.count() {
            0 => format!("the byte 0x{byte:02X} is not UTF-8"),
            more => format!("the byte 0x{byte:02X} is not UTF-8, like {more} more in this file"),
        };
        let warning = Diagnostic::warning("encoding", Span::new(self.id, range), message);
        Some(warning.with_help("save the file as UTF-8; until then pages show U+FFFD there"))
    }

    /// The line, from 1, that holds `offset`. The first call indexes the file.
    pub fn line(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line(offset);
        let start = self.line_starts()[line - 1] as usize;
        let end = self.text.floor_char_boundary(offset as usize);
        Position { line, column: self.text[start..end].chars().count() + 1 }
    }

    /// The bytes of a line, counted from 1, without its line end. Empty past the last line.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let start_of =
            |index: usize| self.line_starts().get(index).map_or(self.text.len(), |&at| at as usize);
        let start = start_of(line.saturating_sub(1));
        start..start + self.text[start..start_of(line)].trim_end_matches(['\r', '\n']).len()
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_newlines =
                memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32 + 1);
            [0].into_iter().chain(after_newlines).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::{Position, Sources};

    #[test]
    fn columns_count_characters_and_lines_drop_their_ends() {
        let sources = Sources::default();
        let file = sources.file(sources.add("a.td", "one\r\né x\n".into()));
        assert_eq!(file.position(8), Position { line: 2, column: 3 });
        assert_eq!(&file.text()[file.line_range(1)], "one");
        assert_eq!(&file.text()[file.line_range(9)], "");
    }

    #[test]
    fn a_stray_byte_is_located() {
        let sources = Sources::default();
        let file = sources.file(sources.add_bytes("a.td", b"a\nb\xE9".to_vec()).unwrap());
        let warning = file.encoding_warning().unwrap();
        assert_eq!(warning.message, "the byte 0xE9 is not UTF-8");
        assert_eq!(file.position(warning.span.unwrap().start), Position { line: 2, column: 2 });
    }
}
