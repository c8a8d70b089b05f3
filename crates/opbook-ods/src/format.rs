//! The `assemblyFormat` language of ops, types and attributes, as a tree.
//!
//! Only the syntax is checked here: variables stay names, for the caller to look up.

use std::ops::Range;

/// Far beyond any real format, and shallow enough for callers to recurse freely.
const DEEPEST: usize = 64;

/// One element of a format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    pub kind: ElementKind,
    /// Whether a `^` follows it, or stands inside it as in `type($x^)`: it decides if its
    /// optional group is printed.
    pub is_anchor: bool,
    /// Where it stands in the format's text.
    pub range: Range<usize>,
}

/// What an [`Element`] is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ElementKind {
    /// A keyword or punctuation, without its backticks.
    Literal(String),
    /// `` `\n` ``
    Newline,
    /// `` ` ` ``
    Space,
    /// Two backticks, which suppress a space.
    NoSpace,
    /// `$name`, without the `$`.
    Variable(String),
    /// C++ in double quotes, as an argument of `custom`.
    Cpp(String),
    AttrDict,
    AttrDictWithKeyword,
    PropDict,
    Operands,
    Results,
    Regions,
    Successors,
    Params,
    Type(Box<Element>),
    Qualified(Box<Element>),
    Ref(Box<Element>),
    /// `enum($name)`: the case that an enum attribute holds, whatever its own format.
    Enum(Box<Element>),
    FunctionalType {
        inputs: Box<Element>,
        results: Box<Element>,
    },
    Custom {
        name: String,
        arguments: Vec<Element>,
    },
    Struct(Vec<Element>),
    /// Clauses in any order, with any `separator` between them. Each starts with its literal.
    OiList {
        separator: Option<String>,
        clauses: Vec<Vec<Element>>,
    },
    /// `(then)?` or `(then):(otherwise)?`. The anchor may be in either.
    Optional {
        then: Vec<Element>,
        otherwise: Vec<Element>,
    },
}

/// Why a format cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    /// The place in the format's text.
    pub offset: usize,
}

/// Reads a format.
pub fn parse(text: &str) -> Result<Vec<Element>, Error> {
    let mut parser = Parser { text, at: 0, depth: 0 };
    let elements = parser.sequence()?;
    match parser.peek() {
        None => Ok(elements),
        Some(c) => parser.fail(format!("unexpected `{c}`")),
    }
}

impl Element {
    /// Calls `visit` on itself and on every element inside it, in the order written.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Element)) {
        visit(self);
        let mut all = |elements: &'e [Element]| elements.iter().for_each(|it| it.walk(visit));
        match &self.kind {
            ElementKind::Type(inner)
            | ElementKind::Qualified(inner)
            | ElementKind::Ref(inner)
            | ElementKind::Enum(inner) => {
                inner.walk(visit);
            }
            ElementKind::FunctionalType { inputs, results } => {
                inputs.walk(visit);
                results.walk(visit);
            }
            ElementKind::Custom { arguments, .. } | ElementKind::Struct(arguments) => {
                all(arguments)
            }
            ElementKind::OiList { clauses, .. } => clauses.iter().for_each(|clause| all(clause)),
            ElementKind::Optional { then, otherwise } => {
                all(then);
                all(otherwise);
            }
            _ => {}
        }
    }
}

struct Parser<'t> {
    text: &'t str,
    at: usize,
    depth: usize,
}

impl<'t> Parser<'t> {
    fn sequence(&mut self) -> Result<Vec<Element>, Error> {
        let mut elements = Vec::new();
        while !matches!(self.peek(), None | Some(')' | '|' | ',')) {
            elements.push(self.element()?);
        }
        Ok(elements)
    }

    fn element(&mut self) -> Result<Element, Error> {
        let first = self.peek();
        let start = self.at;
        if self.depth == DEEPEST {
            return self.fail(format!("the format nests more than {DEEPEST} deep"));
        }
        self.depth += 1;
        let kind = match first {
            Some('`') => match self.quoted('`')? {
                "" => ElementKind::NoSpace,
                " " => ElementKind::Space,
                "\\n" | "\n" => ElementKind::Newline,
                literal => ElementKind::Literal(literal.to_owned()),
            },
            Some('"') => ElementKind::Cpp(self.quoted('"')?.replace("\\\"", "\"")),
            Some('$') => {
                self.at += 1;
                ElementKind::Variable(self.word("a name after `$`", false)?.to_owned())
            }
            Some('(') => self.optional_group()?,
            _ => self.directive()?,
        };
        self.depth -= 1;
        let range = start..self.at;
        let inner_anchor = matches!(
            &kind, ElementKind::Type(inner) | ElementKind::Qualified(inner) | ElementKind::Enum(inner) if inner.is_anchor
        );
        Ok(Element { is_anchor: self.eat('^') || inner_anchor, kind, range })
    }

    fn optional_group(&mut self) -> Result<ElementKind, Error> {
        let then = self.parenthesised(Self::sequence)?;
        let otherwise =
            if self.eat(':') { self.parenthesised(Self::sequence)? } else { Vec::new() };
        self.expect('?')?;
        Ok(ElementKind::Optional { then, otherwise })
    }

    fn directive(&mut self) -> Result<ElementKind, Error> {
        let start = self.at;
        let single = |parser: &mut Self| parser.parenthesised(Self::element).map(Box::new);
        Ok(match self.word("a literal, variable, directive or optional group", true)? {
            "attr-dict" => ElementKind::AttrDict,
            "attr-dict-with-keyword" => ElementKind::AttrDictWithKeyword,
            "prop-dict" => ElementKind::PropDict,
            "operands" => ElementKind::Operands,
            "results" => ElementKind::Results,
            "regions" => ElementKind::Regions,
            "successors" => ElementKind::Successors,
            "params" => ElementKind::Params,
            "type" => ElementKind::Type(single(self)?),
            "qualified" => ElementKind::Qualified(single(self)?),
            "ref" => ElementKind::Ref(single(self)?),
            "struct" => ElementKind::Struct(self.list(',', Self::element)?),
            "enum" => ElementKind::Enum(single(self)?),
            "oilist" => ElementKind::OiList {
                separator: self.separator()?,
                clauses: self.list('|', Self::sequence)?,
            },
            "functional-type" => self.parenthesised(|parser| {
                let inputs = Box::new(parser.element()?);
                parser.expect(',')?;
                Ok(ElementKind::FunctionalType { inputs, results: Box::new(parser.element()?) })
            })?,
            "custom" => {
                self.expect('<')?;
                self.peek();
                let name = self.word("the directive's name", false)?.to_owned();
                self.expect('>')?;
                ElementKind::Custom { name, arguments: self.list(',', Self::element)? }
            }
            unknown => {
                let message = format!("there is no directive `{unknown}`");
                return Err(Error { message, offset: start });
            }
        })
    }

    /// ``<`,`>``, if that is next.
    fn separator(&mut self) -> Result<Option<String>, Error> {
        if !self.eat('<') {
            return Ok(None);
        }
        if self.peek() != Some('`') {
            return self.fail("expected a literal".to_owned());
        }
        let literal = self.quoted('`')?.to_owned();
        self.expect('>')?;
        Ok(Some(literal))
    }

    fn list<T>(
        &mut self,
        separator: char,
        item: fn(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        self.parenthesised(|parser| {
            let mut items = Vec::new();
            while parser.peek() != Some(')') && (items.is_empty() || parser.eat(separator)) {
                items.push(item(parser)?);
            }
            Ok(items)
        })
    }

    fn parenthesised<T>(
        &mut self,
        inside: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.expect('(')?;
        let result = inside(self)?;
        self.expect(')')?;
        Ok(result)
    }

    fn quoted(&mut self, quote: char) -> Result<&'t str, Error> {
        let rest = &self.text[self.at + 1..];
        let escaped = |end: usize| quote == '"' && rest[..end].ends_with('\\');
        let Some((end, _)) = rest.match_indices(quote).find(|&(end, _)| !escaped(end)) else {
            return self.fail(format!("this {quote} is never closed"));
        };
        self.at += end + 2;
        Ok(&rest[..end])
    }

    fn word(&mut self, expected: &str, dashes: bool) -> Result<&'t str, Error> {
        let rest = &self.text[self.at..];
        let inside = |c: char| c.is_ascii_alphanumeric() || c == '_' || (dashes && c == '-');
        let word = &rest[..rest.find(|c| !inside(c)).unwrap_or(rest.len())];
        if word.is_empty() {
            return self.fail(format!("expected {expected}"));
        }
        self.at += word.len();
        Ok(word)
    }

    /// Skips blanks.
    fn peek(&mut self) -> Option<char> {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest.chars().next()
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, wanted: char) -> Result<(), Error> {
        if self.eat(wanted) { Ok(()) } else { self.fail(format!("expected `{wanted}`")) }
    }

    fn fail<T>(&self, message: String) -> Result<T, Error> {
        Err(Error { message, offset: self.at })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_groups_directives_and_anchors() {
        let text =
            "(`to` type($x^)):(`none`)? oilist(`a` $a | `b`) custom<List>($y, \"a\\\"b\") ``";
        let mut seen = Vec::new();
        for element in &parse(text).unwrap() {
            element.walk(&mut |it| seen.push((&text[it.range.clone()], it.is_anchor)));
        }
        let anchors: Vec<_> = seen.iter().filter(|it| it.1).map(|it| it.0).collect();
        assert_eq!(anchors, ["type($x^)", "$x"]);
        assert_eq!(seen[5].0, "oilist(`a` $a | `b`)");
        assert_eq!(seen.len(), 13);
    }

    #[test]
    fn errors_say_what_and_where() {
        let error = |text| parse(text).map(drop).map_err(|error| (error.message, error.offset));
        assert_eq!(error("$a attr-dic"), Err(("there is no directive `attr-dic`".into(), 3)));
        assert_eq!(error("($a^)"), Err(("expected `?`".into(), 5)));
        assert_eq!(error("$a `x"), Err(("this ` is never closed".into(), 3)));
        assert_eq!(error("$a )"), Err(("unexpected `)`".into(), 3)));
        assert!(parse(&"(".repeat(10_000)).unwrap_err().message.contains("nests"));
    }
}
