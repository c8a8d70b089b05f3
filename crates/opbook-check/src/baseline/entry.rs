//! One line of a baseline.

use std::fmt;

use opbook_source::displayable;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// Stands between the text and the place.
const AT: &str = " @ ";
/// In place of a file, where the line was first written without one.
const ANY_FILE: &str = "*";
const ESCAPED_IN_FILES: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'*').add(b'@');

/// An accepted finding. It has no line number, so that code may move.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    pub(super) key: Key,
    /// The item's file, from the baseline's folder. Version 1 has none.
    pub(super) file: Option<String>,
    /// The fingerprint of the example that was judged.
    pub(super) example: Option<u32>,
    /// Whether the finding came from the project's own tool.
    pub(super) by_tool: bool,
}

/// What an entry and its finding must have in common.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key {
    /// The item's name as one word. A finding without items goes by the name of its file.
    pub(super) item: String,
    pub(super) rule: String,
    pub(super) text: String,
}

impl Entry {
    /// Reads a line with single blanks. Version 1 has no places, and its text may hold an `@`.
    pub(super) fn parse(line: &str, has_places: bool) -> Result<Entry, &'static str> {
        let split = if has_places { line.rsplit_once(AT) } else { None };
        let (key, place) = split.unwrap_or((line, ANY_FILE));
        let (item, rest) =
            key.split_once(' ').ok_or("expected an item, a rule and the text pointed at")?;
        let (rule, text) = rest.split_once(' ').unwrap_or((rest, ""));
        let key = Key { item: item.into(), rule: rule.into(), text: text.into() };
        let mut words = place.split(' ');
        let file = words.next().filter(|&file| file != ANY_FILE);
        let file = file.map(|file| percent_decode_str(file).decode_utf8_lossy().into_owned());
        let mut entry = Entry { key, file, example: None, by_tool: false };
        for word in words {
            const WRONG_WORD: &str = "after the file, expected `example=HASH` or `judge=tool`";
            match word.split_once('=') {
                Some(("judge", "tool")) => entry.by_tool = true,
                Some(("example", hash)) => {
                    entry.example = Some(u32::from_str_radix(hash, 16).map_err(|_| WRONG_WORD)?);
                }
                _ => return Err(WRONG_WORD),
            }
        }
        Ok(entry)
    }
}

/// An item's name as one word.
pub(super) fn item_word(item: &str) -> String {
    match item {
        "" | "#" => "-".to_owned(),
        _ => displayable(item).replace(|c: char| c.is_whitespace() || c.is_control(), "_"),
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {} {}", self.item, self.rule, self.text).trim_end())
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(file) => {
                write!(f, "{}{AT}{}", self.key, utf8_percent_encode(file, ESCAPED_IN_FILES))?
            }
            None => write!(f, "{}{AT}{ANY_FILE}", self.key)?,
        }
        if let Some(hash) = self.example {
            write!(f, " example={hash:08x}")?;
        }
        if self.by_tool { f.write_str(" judge=tool") } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_comes_back_as_it_was() {
        for line in [
            "farm.sow misspelling seperate @ include/Farm.td",
            "a.md broken-example %a @ b @ my%20docs/a.md example=00c0ffee judge=tool",
            "farm.sow stale-name @ *",
        ] {
            assert_eq!(Entry::parse(line, true).unwrap().to_string(), line);
        }
        assert_eq!(Entry::parse("x phrase a @ b", false).unwrap().key.text, "a @ b");
    }
}
