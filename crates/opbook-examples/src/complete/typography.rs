//! What a word processor leaves in a text. It needs naming, since it looks just like what MLIR wants.

use std::fmt;

pub(crate) struct ForeignCharacter {
    character: char,
    name: &'static str,
    /// What to write for it.
    pub plain: &'static str,
}

/// The first character of `text`, if it is such a one.
pub(crate) fn foreign_character(text: &str) -> Option<ForeignCharacter> {
    let character = text.chars().next()?;
    let (name, plain) = match character {
        '\u{A0}' | '\u{202F}' | '\u{2007}' => ("a non-breaking space", " "),
        '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}' => ("a zero-width character", ""),
        '“' | '”' | '„' | '‘' | '’' => ("a curly quote", "\""),
        '‐'..='—' | '−' => ("a typographic dash", "-"),
        '×' => ("a multiplication sign", "x"),
        '→' => ("an arrow", "->"),
        _ if character.is_whitespace() && !character.is_ascii() => ("a typographic space", " "),
        _ => return None,
    };
    Some(ForeignCharacter { character, name, plain })
}

impl fmt::Display for ForeignCharacter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (U+{:04X}) stands where MLIR needs ", self.name, u32::from(self.character))?;
        match self.plain {
            " " => write!(f, "a plain space"),
            "" => write!(f, "nothing"),
            "\"" => write!(f, "a straight `\"`"),
            plain => write!(f, "`{plain}`"),
        }
    }
}
