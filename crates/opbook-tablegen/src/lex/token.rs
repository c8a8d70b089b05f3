//! Tokens and interned names.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u32)] // A token without padding is copied in one move.
#[rustfmt::skip]
pub(crate) enum Kind {
    Ident, Int, Binary, String, Code, VarName, Bang,
    Minus, Plus, LBracket, RBracket, LBrace, RBrace, LParen, RParen, Less, Greater,
    Colon, Semicolon, Comma, Dot, Ellipsis, Equal, Question, Paste,
    Assert, Bit, Bits, Class, CodeType, Dag, Def, Defm, Defset, Deftype, Defvar, Dump, Else, False,
    Field, Foreach, If, In, IntType, Let, List, Multiclass, StringType, Then, True,
    /// Only for [`Lexemes`](super::Lexemes).
    Comment,
    /// Text that is no token; [`Token::data`] is the index of its [`Flaw`].
    Flawed,
    // The preprocessor keeps everything from here on to itself, but for the last `End`.
    Pause, Include, Ifdef, Ifndef, Otherwise, Endif, Define, End,
}

#[rustfmt::skip]
const KEYWORDS: [(&str, Kind); 27] = [
    ("NAME", Kind::Ident), ("assert", Kind::Assert), ("bit", Kind::Bit), ("bits", Kind::Bits),
    ("class", Kind::Class), ("code", Kind::CodeType), ("dag", Kind::Dag), ("def", Kind::Def),
    ("defm", Kind::Defm), ("defset", Kind::Defset), ("deftype", Kind::Deftype),
    ("defvar", Kind::Defvar), ("dump", Kind::Dump), ("else", Kind::Else), ("false", Kind::False),
    ("field", Kind::Field), ("foreach", Kind::Foreach), ("if", Kind::If), ("in", Kind::In),
    ("include", Kind::Include), ("int", Kind::IntType), ("let", Kind::Let), ("list", Kind::List),
    ("multiclass", Kind::Multiclass), ("string", Kind::StringType), ("then", Kind::Then),
    ("true", Kind::True),
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    /// A name's [`Sym`], an operator's index, or whether a string has escapes.
    pub(crate) data: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

/// Why text is no token.
#[derive(Clone, Copy)]
pub(crate) enum Flaw {
    Character,
    Operator,
    OpenString,
    OpenCode,
    OpenComment,
    Directive,
}

impl Flaw {
    pub(crate) fn message(index: u32, text: &str) -> String {
        use Flaw::*;
        match [Character, Operator, OpenString, OpenCode, OpenComment, Directive][index as usize] {
            Character => match text.chars().next().unwrap_or_default() {
                '\u{A0}' => "a non-breaking space (U+00A0) stands where a plain space is needed".into(),
                c @ ('“' | '”') => format!("the curly quote {c} cannot delimit a string; write `\"`"),
                c if c.is_ascii_graphic() => format!("unexpected character `{c}`"),
                c => format!("unexpected character U+{:04X}", c as u32),
            },
            Operator => {
                let known = crate::bang::Bang::ALL.iter().map(|bang| bang.name());
                match opbook_source::nearest(&text[1..], known) {
                    Some(near) => format!("there is no operator `{text}`; did you mean `!{near}`?"),
                    None => format!("there is no operator `{text}`"),
                }
            }
            OpenString => "this string is not closed on its line; use `[{ }]` for several lines".into(),
            OpenCode => "this `[{` has no `}]`".into(),
            OpenComment => "this `/*` has no `*/`".into(),
            Directive => "a directive takes one macro name (`#else` and `#endif` none), and then ends its line".into(),
        }
    }
}

/// An interned name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Sym(pub(super) u32);

impl Sym {
    pub(crate) const NAME: Sym = Sym(0);

    pub(super) fn kind(self) -> Kind {
        KEYWORDS.get(self.0 as usize).map_or(Kind::Ident, |&(_, kind)| kind)
    }
}

/// Most names are told apart by this alone, without a look at their text.
#[derive(Clone, Copy)]
struct Entry {
    /// The first sixteen bytes, with zeros after a shorter name.
    head: [u8; 16],
    length: u32,
    sym: Sym,
}

pub(super) struct Interner<'s> {
    names: Vec<&'s str>,
    table: HashTable<Entry>,
}

impl<'s> Interner<'s> {
    pub(super) fn new() -> Interner<'s> {
        const USUAL: usize = 3500;
        let mut interner =
            Interner { names: Vec::with_capacity(USUAL), table: HashTable::with_capacity(USUAL) };
        for (keyword, _) in KEYWORDS {
            interner.intern(keyword, keyword.len());
        }
        interner
    }

    /// `text` starts with the name, which is not empty.
    #[inline(always)]
    pub(super) fn intern(&mut self, text: &'s str, length: usize) -> Sym {
        let first_sixteen = match text.as_bytes().first_chunk() {
            Some(&bytes) => u128::from_le_bytes(bytes),
            None => text.bytes().rfold(0, |bytes, byte| bytes << 8 | u128::from(byte)),
        };
        let head = first_sixteen & u128::MAX >> (8 * (16 - length.min(16)));
        let (head, name) = (head.to_le_bytes(), &text[..length]);
        let hash = |head: [u8; 16], name: &str| match name.len() {
            ..=16 => FxBuildHasher.hash_one(head),
            _ => FxBuildHasher.hash_one(name),
        };
        let (names, wanted) = (&mut self.names, hash(head, name));
        let is_same = |it: &Entry| {
            (it.head, it.length as usize) == (head, length)
                && (length <= 16 || names[it.sym.0 as usize] == name)
        };
        if let Some(entry) = self.table.find(wanted, is_same) {
            return entry.sym;
        }
        let sym = Sym(names.len() as u32);
        names.push(name);
        let entry = Entry { head, length: length as u32, sym };
        self.table.insert_unique(wanted, entry, |it| hash(it.head, names[it.sym.0 as usize]));
        sym
    }

    #[inline]
    pub(super) fn name(&self, sym: Sym) -> &'s str {
        self.names[sym.0 as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_known_by_all_its_bytes_and_by_nothing_after_it() {
        let names: Vec<String> =
            (0..40).flat_map(|n| ["a", "b"].map(|it| "x".repeat(n) + it)).collect();
        let followed: Vec<String> =
            names.iter().map(|it| format!("{it} and what comes after")).collect();
        let mut interner = Interner::new();
        for (name, text) in names.iter().zip(&followed) {
            let sym = interner.intern(name, name.len());
            assert_eq!((interner.name(sym), interner.intern(text, name.len())), (&**name, sym));
        }
    }
}
