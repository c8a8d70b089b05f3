//! A quick look at a `.td` file, to plan which files to evaluate.
//!
//! It ignores the preprocessor and may be wrong. That costs time, never results: what was really
//! included and defined is taken from the evaluator.

use std::hash::BuildHasher;

use opbook_tablegen::{Lexeme, Lexemes};
use rustc_hash::FxBuildHasher;

/// An identifier, by its hash.
pub(crate) type NameHash = u64;

#[derive(Debug, Default)]
pub(crate) struct Declarations {
    pub(crate) includes: Vec<String>,
    /// Each dialect whose name is written out, with that of its record.
    pub(crate) dialects: Vec<(String, NameHash)>,
    /// Whether it has a dialect whose name only the evaluator can tell.
    pub(crate) has_computed_dialect: bool,
    /// Its classes that derive from `Dialect`.
    pub(crate) dialect_classes: Vec<NameHash>,
    has_statements: bool,
    /// A class, multiclass or variable, and one of its parents or their direct arguments.
    pub(crate) derivations: Vec<(NameHash, NameHash)>,
    /// The parents of all its records, and their direct arguments.
    pub(crate) uses: Vec<NameHash>,
}

pub(crate) fn hash_of(text: &str) -> NameHash {
    FxBuildHasher.hash_one(text)
}

/// [`Declarations::includes`], without reading on past the last of them.
pub(crate) fn includes(text: &str) -> Vec<String> {
    let after_keyword = |at: usize| text[at + "include".len()..].trim_start();
    let mut rests = memchr::memmem::rfind_iter(text.as_bytes(), "include").map(after_keyword);
    let Some(last) = rests.find(|rest| rest.starts_with('"')) else { return Vec::new() };
    let unread = last.split_once('\n').map_or(0, |(_, unread)| unread.len());
    Declarations::of(&text[..text.len() - unread]).includes
}

impl Declarations {
    /// Whether the file declares nothing itself.
    pub(crate) fn only_includes(&self) -> bool {
        !self.has_statements
    }

    pub(crate) fn of(text: &str) -> Declarations {
        let mut declarations = Declarations::default();
        let mut tokens = Lexemes::of(text).map(|(it, _)| it).filter(|it| *it != Lexeme::Comment);
        let mut depth = 0usize;
        // The multiclass that is open, and the depth outside it.
        let mut multiclass = None;
        while let Some(token) = tokens.next() {
            match token {
                Lexeme::Word("include") => {
                    if let Some(Lexeme::String(name)) = tokens.next() {
                        declarations.includes.push(name.to_owned());
                    }
                }
                Lexeme::Word(keyword @ ("class" | "multiclass" | "defvar" | "def" | "defm")) => {
                    let header = header(&mut tokens);
                    declarations.has_statements = true;
                    let is_record = matches!(keyword, "def" | "defm");
                    match if is_record { multiclass.map(|(it, _)| it) } else { Some(header.name) } {
                        Some(own) => {
                            declarations.derivations.extend(header.uses.iter().map(|&it| (own, it)))
                        }
                        None => declarations.uses.extend(&header.uses),
                    }
                    if is_record && header.is_dialect {
                        let named = header.has_body.then(|| name_in_body(tokens.clone())).flatten();
                        match named {
                            Some(name) => {
                                declarations.dialects.push((name.to_owned(), header.name))
                            }
                            None => declarations.has_computed_dialect = true,
                        }
                    } else if header.is_dialect {
                        declarations.dialect_classes.push(header.name);
                    }
                    if keyword == "multiclass" && header.has_body {
                        multiclass = Some((header.name, depth));
                    }
                    depth += usize::from(header.has_body);
                }
                Lexeme::Mark(b'{') => depth += 1,
                Lexeme::Mark(b'}') => {
                    depth = depth.saturating_sub(1);
                    multiclass.take_if(|(_, outside)| *outside == depth);
                }
                _ => {}
            }
        }
        declarations.uses.sort_unstable();
        declarations.uses.dedup();
        declarations
    }
}

/// What stands between a keyword and its body or semicolon.
#[derive(Default)]
struct Header {
    name: NameHash,
    uses: Vec<NameHash>,
    is_dialect: bool,
    has_body: bool,
}

fn header<'t>(tokens: impl Iterator<Item = Lexeme<'t>>) -> Header {
    let mut header = Header::default();
    let (mut depth, mut past_name) = (0usize, false);
    for token in tokens {
        match token {
            Lexeme::Word(name) if !past_name => header.name = hash_of(name),
            Lexeme::Word(name) if depth <= 1 => {
                header.uses.push(hash_of(name));
                header.is_dialect |= depth == 0 && name.ends_with("Dialect");
            }
            Lexeme::Mark(b'{') if depth == 0 => return Header { has_body: true, ..header },
            Lexeme::Mark(b';') => break,
            Lexeme::Mark(b'<' | b'[' | b'(' | b'{') => depth += 1,
            Lexeme::Mark(b'>' | b']' | b')' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        past_name = true;
    }
    header
}

fn name_in_body<'t>(tokens: impl Iterator<Item = Lexeme<'t>>) -> Option<&'t str> {
    let mut before = [Lexeme::Other; 3];
    for token in tokens.take_while(|token| *token != Lexeme::Mark(b'}')) {
        if let [Lexeme::Word("name"), Lexeme::Mark(b'='), Lexeme::String(name)] = before
            && token == Lexeme::Mark(b';')
        {
            return Some(name);
        }
        before = [before[1], before[2], token];
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn includes_are_found_after_definitions_but_not_in_code() {
        let text = "include \"a.td\"\ndef A;\ninclude\n  \"b.td\"\ndef B { code c = [{\n#include \"c.h\"\n}]; }";
        assert_eq!(includes(text), ["a.td", "b.td"]);
        assert!(includes("def A; // nothing to include").is_empty());
    }

    #[test]
    fn sees_declarations_but_not_comments_or_code() {
        let declarations = Declarations::of(
            r#"include "a.td" // include "b.td"
            def D : Dialect { let description = [{ } include "c.td" }]; let name = "farm"; }
            class Base<string m> : Op<D, m, [Pure]>;
            multiclass Pair { def _a : Base<"a">; }
            defm X : Pair;"#,
        );
        assert_eq!(declarations.includes, ["a.td"]);
        assert_eq!(declarations.dialects, [("farm".to_owned(), hash_of("D"))]);
        let derives =
            |own, parent| declarations.derivations.contains(&(hash_of(own), hash_of(parent)));
        assert!(derives("Base", "D") && derives("Pair", "Base") && !derives("Base", "Pure"));
        assert!(
            declarations.uses.contains(&hash_of("Pair"))
                && !declarations.uses.contains(&hash_of("Base"))
        );
    }
}
