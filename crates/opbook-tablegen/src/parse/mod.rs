//! Tokens to statements, in one pass. A top-level statement runs as soon as it has been read.

mod literal;
mod operator;
mod record;
mod recovery;
mod scope;
mod sharing;
mod statement;
mod suffix;
mod template;
mod value;

use std::rc::Rc;

use bumpalo::Bump;
use opbook_source::{FileId, Limit, Sources, Span, with_stack};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::Evaluator;
use crate::lex::{Kind, Lexer, Stream, Sym};
use crate::program::{Expr, Let, Multiclass, Statement, Typed};
use crate::report::{Outcome, Report, Stop};
use crate::shape::{Builder, Class};
use crate::trail::StretchId;
use crate::types::Type;
use crate::{Options, Records};
use record::OpenRecord;
use scope::Local;
pub(crate) use sharing::Shared;

pub(crate) fn run<'a, 's: 'a>(
    sources: &'s Sources,
    lexer: &mut Lexer<'s>,
    arena: &'a Bump,
    shared: Option<&mut Shared<'a>>,
    root: FileId,
    options: &Options,
) -> Records<'a> {
    let report = Rc::new(Report::default());
    let mut parser = Parser {
        stream: Stream::new(sources, lexer, options, Rc::clone(&report), root),
        eval: Evaluator::new(arena, sources.limits(), Rc::clone(&report)),
        arena,
        report,
        classes: FxHashMap::with_capacity_and_hasher(800, Default::default()),
        multiclasses: FxHashMap::default(),
        aliases: FxHashMap::default(),
        globals: FxHashMap::default(),
        failed: FxHashSet::default(),
        declared: Vec::new(),
        declared_multiclasses: Vec::new(),
        locals: Vec::new(),
        scope_start: None,
        bound: 0,
        variables: 0,
        lets: Vec::new(),
        waiting: Vec::new(),
        in_multiclass: false,
        record: None,
        builder: Builder::default(),
        operands: Vec::new(),
        nesting: 0,
        open_braces: 0,
        has_changed_older_class: false,
    };
    parser.stretches(shared);
    Records {
        sources,
        all: parser.eval.all,
        by_name: parser.eval.by_name,
        classes: parser.declared,
        multiclasses: parser.declared_multiclasses,
        includes: parser.stream.includes,
        conditionals: parser.stream.conditionals,
        diagnostics: parser.report.take(),
    }
}

struct Parser<'a, 'p, 's> {
    stream: Stream<'p, 's>,
    eval: Evaluator<'a>,
    arena: &'a Bump,
    report: Rc<Report>,
    classes: FxHashMap<Sym, &'a Class<'a>>,
    multiclasses: FxHashMap<Sym, &'a Multiclass<'a>>,
    aliases: FxHashMap<Sym, (Type<'a>, StretchId)>,
    /// Top-level `defvar`s and `defset`s.
    globals: FxHashMap<Sym, (&'a Typed<'a>, StretchId)>,
    /// Names whose definition had an error. Their uses fail without another message.
    failed: FxHashSet<Sym>,
    declared: Vec<&'a Class<'a>>,
    declared_multiclasses: Vec<(&'a str, Span)>,
    /// Every variable in scope but the globals, from the outermost.
    locals: Vec<Local<'a>>,
    /// Where the innermost scope begins in `locals`; `None` at the top level.
    scope_start: Option<usize>,
    /// How many variables of bang operators are in scope.
    bound: u16,
    /// How many variables the multiclass or top-level statement at hand has so far.
    variables: u32,
    /// The `let ... in` statements around us.
    lets: Vec<Let<'a>>,
    /// The statements read so far of each `foreach`, `if` and multiclass around us.
    waiting: Vec<Vec<Statement<'a>>>,
    in_multiclass: bool,
    /// The class or `def` that `builder` is building.
    record: Option<OpenRecord<'a>>,
    builder: Builder<'a>,
    /// The operands read so far, of every construct under way.
    operands: Vec<Expr<'a>>,
    nesting: u32,
    /// The braces that the value at hand has opened, which recovery has to see closed.
    open_braces: u32,
    /// Whether a class has been defined that an earlier stretch declared.
    has_changed_older_class: bool,
}

/// An identifier.
#[derive(Clone, Copy)]
struct Name<'a> {
    sym: Sym,
    text: &'a str,
    span: Span,
}

impl<'a, 'p, 's: 'a + 'p> Parser<'a, 'p, 's> {
    #[inline]
    fn at(&self, kind: Kind) -> bool {
        self.stream.kind() == kind
    }

    #[inline]
    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        if found {
            self.stream.advance();
        }
        found
    }

    #[inline]
    fn expect(&mut self, kind: Kind, wanted: &str) -> Outcome {
        if self.eat(kind) { Ok(()) } else { Err(self.expected(wanted)) }
    }

    #[inline]
    fn name(&mut self, wanted: &str) -> Outcome<Name<'a>> {
        if !self.at(Kind::Ident) {
            return Err(self.expected(wanted));
        }
        let sym = self.stream.sym();
        let name = Name { sym, text: self.stream.name(sym), span: self.stream.span() };
        self.stream.advance();
        Ok(name)
    }

    #[cold]
    fn expected(&self, wanted: &str) -> Stop {
        let found = match self.stream.kind() {
            Kind::End => "the end of the file".into(),
            Kind::String | Kind::Code => "a string".into(),
            _ => format!("`{}`", self.stream.text()),
        };
        let message =
            self.stream.flaw().unwrap_or_else(|| format!("expected {wanted}, found {found}"));
        self.report.error(self.stream.span(), message)
    }

    /// From `start` to the end of the last token read.
    #[inline]
    fn since(&self, start: Span) -> Span {
        start.to(self.stream.previous())
    }

    /// Reads something that may contain its own kind.
    #[inline]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.nesting += 1;
        let outcome = if self.nesting < 4 {
            read(self)
        } else {
            self.eval
                .heap
                .within(Limit::Nesting, self.nesting.into(), self.stream.span())
                .and_then(|()| with_stack(|| read(self)))
        };
        self.nesting -= 1;
        outcome
    }
}
