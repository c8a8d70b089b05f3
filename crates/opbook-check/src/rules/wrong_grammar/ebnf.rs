//! The grammars that authors write by hand, read leniently and matched against MLIR.

use std::collections::BTreeSet;
use std::ops::Range;

use opbook_syntax::{Kind, lex};

/// Deeper than any real grammar nests, in brackets or through its own productions.
const DEEPEST: usize = 24;

/// `name ::= …`
pub(super) struct Production<'t> {
    pub name: &'t str,
    pub body: Term<'t>,
}

pub(super) enum Term<'t> {
    /// One token of the text between backticks or quotes, with its place in the block.
    Literal(&'t str, Range<usize>),
    /// Another production, which the block need not define.
    Name(&'t str),
    Sequence(Vec<Term<'t>>),
    Choice(Vec<Term<'t>>),
    Optional(Box<Term<'t>>),
    /// Any number of times, none included.
    Repeated(Box<Term<'t>>),
}

/// The productions of a block. One that cannot be read is left out.
pub(super) fn parse(text: &str) -> Vec<Production<'_>> {
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |end| end + 1);
    let signs: Vec<usize> = text.match_indices("::=").map(|(at, _)| at).collect();
    let ends = signs.iter().skip(1).map(|&next| line_start(next)).chain([text.len()]);
    let read = |(&sign, end): (&usize, usize)| {
        // Two productions on one line cannot be told apart.
        if end <= sign {
            return None;
        }
        let mut reader = Reader { text: &text[..end], at: sign + 3 };
        let body = reader.choice(0)?;
        reader
            .peek()
            .is_none()
            .then(|| Production { name: text[line_start(sign)..sign].trim(), body })
    };
    signs.iter().zip(ends).filter_map(read).collect()
}

impl<'t> Term<'t> {
    /// Calls `visit` on each literal and name, in the order written.
    pub(super) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Term<'t>)) {
        match self {
            Term::Literal(..) | Term::Name(_) => visit(self),
            Term::Sequence(terms) | Term::Choice(terms) => {
                terms.iter().for_each(|it| it.walk(visit))
            }
            Term::Optional(term) | Term::Repeated(term) => term.walk(visit),
        }
    }

    pub(super) fn literals(&self) -> Vec<(&'t str, Range<usize>)> {
        let mut literals = Vec::new();
        self.walk(&mut |term| {
            if let Term::Literal(text, range) = term {
                literals.push((*text, range.clone()));
            }
        });
        literals
    }
}

struct Reader<'t> {
    text: &'t str,
    at: usize,
}

impl<'t> Reader<'t> {
    /// Skips blanks and comments.
    fn peek(&mut self) -> Option<char> {
        loop {
            let rest = self.text[self.at..].trim_start();
            self.at = self.text.len() - rest.len();
            let closer = match rest.get(..2) {
                Some("//") => "\n",
                Some("/*") => "*/",
                _ => return rest.chars().next(),
            };
            self.at += rest.find(closer).map_or(rest.len(), |end| end + closer.len());
        }
    }

    fn choice(&mut self, depth: usize) -> Option<Term<'t>> {
        let mut choices = Vec::new();
        loop {
            let mut terms = Vec::new();
            while !matches!(self.peek(), None | Some('|' | ')')) {
                terms.push(self.term(depth)?);
            }
            choices.push(Term::Sequence(terms));
            if self.peek() != Some('|') {
                return Some(Term::Choice(choices));
            }
            self.at += 1;
        }
    }

    fn term(&mut self, depth: usize) -> Option<Term<'t>> {
        let (first, start) = (self.peek()?, self.at);
        self.at += first.len_utf8();
        let term = match first {
            '`' | '\'' => {
                let inside = self.at;
                let (quoted, _) = self.text[inside..].split_once(first)?;
                self.at += quoted.len() + 1;
                let literal = |it: &opbook_syntax::Token| {
                    Term::Literal(&quoted[it.start..it.end], inside + it.start..inside + it.end)
                };
                Term::Sequence(lex(quoted).0.iter().map(literal).collect())
            }
            '(' if depth < DEEPEST => {
                let inner = self.choice(depth + 1)?;
                self.peek().filter(|&next| next == ')')?;
                self.at += 1;
                inner
            }
            ',' => Term::Literal(",", start..self.at),
            _ if first.is_ascii_alphanumeric() => {
                let is_part = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
                self.at = self.text.len() - self.text[self.at..].trim_start_matches(is_part).len();
                Term::Name(&self.text[start..self.at])
            }
            _ => return None,
        };
        let suffix = self.peek().filter(|sign| "?*+".contains(*sign));
        self.at += usize::from(suffix.is_some());
        Some(match suffix {
            Some('?') => Term::Optional(term.into()),
            Some(_) => Term::Repeated(term.into()),
            None => term,
        })
    }
}

/// Matches a grammar against one statement, so leniently that a mismatch is a contradiction.
///
/// A name stands for any text with balanced brackets, since grammars leave most of them undefined
/// and define the others loosely. Attributes in braces may stand anywhere, and the statement may
/// go on after the grammar has ended.
pub(super) struct Matcher<'a> {
    pub tokens: &'a [(Kind, &'a str)],
}

impl Matcher<'_> {
    /// Whether `body` has a match whose literal `op` is the statement's first token.
    pub(super) fn matches(&self, body: &Term<'_>, op: &str) -> bool {
        // `None` stands for any place before the op's name, where the results are.
        let ends = self.advance(body, op, BTreeSet::from([None]));
        ends.iter().any(Option::is_some)
    }

    fn advance(
        &self,
        term: &Term<'_>,
        op: &str,
        from: BTreeSet<Option<usize>>,
    ) -> BTreeSet<Option<usize>> {
        match term {
            Term::Sequence(terms) => terms.iter().fold(from, |at, term| self.advance(term, op, at)),
            Term::Choice(terms) => {
                terms.iter().flat_map(|it| self.advance(it, op, from.clone())).collect()
            }
            Term::Optional(term) => &self.advance(term, op, from.clone()) | &from,
            Term::Repeated(term) => {
                let mut reached = from.clone();
                let mut frontier = from;
                while !frontier.is_empty() {
                    frontier = &self.advance(term, op, frontier) - &reached;
                    reached.extend(&frontier);
                }
                reached
            }
            Term::Literal(..) | Term::Name(_) => {
                let step = |at: Option<usize>| match (at, term) {
                    (None, Term::Literal(text, _)) if *text == op => vec![Some(1)],
                    (None, _) => vec![None],
                    (Some(at), _) => self.step(term, at).into_iter().map(Some).collect(),
                };
                from.into_iter().flat_map(step).collect()
            }
        }
    }

    /// The places after one literal or name that starts at `at`, or after attributes there.
    fn step(&self, term: &Term<'_>, at: usize) -> Vec<usize> {
        let word = |at: usize| self.tokens.get(at).map_or("", |(_, text)| text);
        let mut starts = vec![at];
        if word(at) == "{" {
            starts.extend(self.balanced_ends(at).first());
        }
        let ends = |at: usize| match term {
            Term::Literal(text, _) if word(at) == *text => vec![at + 1],
            Term::Name("ssa-use" | "ssa-id" | "ssa_use") => match self.tokens.get(at) {
                Some((Kind::Value, _)) if word(at + 1).starts_with('#') => vec![at + 2],
                Some((Kind::Value, _)) => vec![at + 1],
                _ => Vec::new(),
            },
            Term::Name(_) if word(at) == "," => vec![at],
            Term::Name(_) => [vec![at], self.balanced_ends(at)].concat(),
            _ => Vec::new(),
        };
        starts.into_iter().flat_map(ends).collect()
    }

    /// Each place after `start` at which all the brackets opened since are closed.
    fn balanced_ends(&self, start: usize) -> Vec<usize> {
        let mut ends = Vec::new();
        let mut depth = 0usize;
        for (at, (_, text)) in self.tokens.iter().enumerate().skip(start) {
            match *text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" if depth == 0 => break,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                ends.push(at + 1);
            }
        }
        ends
    }
}
