//! Runs C++ along one path, with real references. This file holds its state, its limits, and the
//! errors that the C++ emits.

mod calls;
mod convert;
mod effects;
mod expressions;
mod names;
mod overloads;
mod statements;
mod types;
mod values;

use opbook_ir::{Error, ErrorKind, Expected, Parser};

pub(crate) use self::calls::Callee;
pub(crate) use self::types::{Handle, Record, Ty};
pub(crate) use self::values::{Place, Val};
use crate::index::{File, Scope};
use crate::program::{Asker, Program};

/// The steps that one parse function may take before it has read anything.
const FREE_STEPS: usize = 100_000;
/// The steps that it earns for each byte that it reads.
const STEPS_PER_BYTE: usize = 200;
/// How many times that all the functions may take on one text, which nest.
const RUNS_PER_TEXT: usize = 10;
/// How deep statements, expressions and calls may nest, all counted together.
const DEEPEST: usize = 2_000;

/// One run of a parse function. What it reads within, such as a region, has runs of its own.
pub(crate) struct Machine<'p, 'a> {
    pub(crate) parser: &'p mut Parser<'a>,
    pub(crate) program: &'p Program,
    pub(crate) asker: Asker<'p>,
    slots: Vec<values::Slot<'p>>,
    /// The function that is running.
    pub(crate) frame: Frame<'p>,
    /// Where the text that it reads starts.
    pub(crate) start: usize,
    /// The function that generated code called.
    entry: Option<Site<'p>>,
    /// The lambdas whose effects are being worked out.
    walking: Vec<*const crate::syntax::Lambda>,
    spent: usize,
    depth: usize,
    /// The errors that have been emitted. They count only if the function then fails.
    errors: Vec<(Error, Site<'p>)>,
    /// The offset at which optional tokens were last found to be absent, and those tokens.
    absent: (usize, Vec<Expected>, Site<'p>),
    /// The first check that could not be made.
    doubt: Option<Site<'p>>,
    /// Whether a check was taken to pass whose failure the C++ might have got over.
    has_guessed: bool,
    /// Whether something unknown may have changed a region.
    pub(crate) has_lost_regions: bool,
}

/// The names that a function can see.
#[derive(Clone)]
pub(crate) struct Frame<'p> {
    pub(crate) scope: &'p Scope,
    /// Where in its file it is.
    pub(crate) offset: usize,
    pub(crate) locals: Vec<(&'p str, Place)>,
    /// The names of the locals that are parameter packs.
    packs: Vec<&'p str>,
    /// Template arguments and local aliases.
    types: Vec<(&'p str, Ty<'p>)>,
    /// The class that it is a member of.
    pub(crate) class: Option<Ty<'p>>,
    this: Option<Place>,
    returns: Ty<'p>,
    /// How far the text had been read when it was called.
    entered_at: usize,
}

/// A place in the C++.
#[derive(Clone, Copy)]
pub(crate) struct Site<'p>(&'p File, usize);

pub(crate) type Run<'p, T> = Result<T, Stop<'p>>;

/// Why evaluation does not go on.
pub(crate) enum Stop<'p> {
    /// Built-in code has no answer. The call that it stands for turns this into an unknown value.
    Unknown,
    /// The path through the C++ is lost, at the construct that the noun phrase names.
    Lost(String, Site<'p>),
    /// Like `Lost`, but no caller may go on.
    Exhausted(&'static str, Site<'p>),
    /// An error that no C++ can get over.
    Fatal(Box<Error>),
}

pub(crate) trait Known<T> {
    fn known<'p>(self) -> Run<'p, T>;
}

impl<T> Known<T> for Option<T> {
    fn known<'p>(self) -> Run<'p, T> {
        self.ok_or(Stop::Unknown)
    }
}

impl<'p> Frame<'p> {
    pub(crate) fn new(scope: &'p Scope, class: Option<Ty<'p>>) -> Self {
        Frame {
            scope,
            offset: 0,
            locals: Vec::new(),
            packs: Vec::new(),
            types: Vec::new(),
            class,
            this: None,
            returns: Ty::Auto,
            entered_at: usize::MAX,
        }
    }

    fn local(&self, name: &str) -> Option<Place> {
        self.locals.iter().rev().find(|(own, _)| *own == name).map(|(_, place)| *place)
    }
}

impl Site<'_> {
    fn place(self) -> String {
        self.0.place(self.1)
    }
}

impl<'p, 'a> Machine<'p, 'a> {
    pub(crate) fn new(
        parser: &'p mut Parser<'a>,
        program: &'p Program,
        asker: Asker<'p>,
        frame: Frame<'p>,
    ) -> Self {
        Machine {
            start: parser.range().start,
            absent: (usize::MAX, Vec::new(), Site(&frame.scope.file, 0)),
            parser,
            program,
            asker,
            slots: Vec::with_capacity(128),
            frame,
            entry: None,
            walking: Vec::new(),
            spent: 0,
            depth: 0,
            errors: Vec::new(),
            doubt: None,
            has_guessed: false,
            has_lost_regions: false,
        }
    }

    pub(crate) fn site(&self) -> Site<'p> {
        self.entry
            .filter(|_| self.depth == 0)
            .unwrap_or(Site(&self.frame.scope.file, self.frame.offset))
    }

    pub(crate) fn lost(&self, what: impl Into<String>) -> Stop<'p> {
        Stop::Lost(what.into(), self.site())
    }

    pub(crate) fn spend(&mut self, steps: usize) -> Run<'p, ()> {
        self.spent = self.spent.saturating_add(steps);
        let offset = self.parser.range().start;
        let is_within = self.spent
            <= FREE_STEPS + STEPS_PER_BYTE * offset.saturating_sub(self.start)
            && self.parser.count_steps(steps)
                <= RUNS_PER_TEXT * (FREE_STEPS + STEPS_PER_BYTE * offset);
        if is_within { Ok(()) } else { Err(Stop::Exhausted("so many steps", self.site())) }
    }

    /// Runs one level of a recursion, which counts as a step.
    pub(crate) fn nested<T>(&mut self, level: impl FnOnce(&mut Self) -> Run<'p, T>) -> Run<'p, T> {
        self.spend(1)?;
        if self.depth == DEEPEST {
            return Err(Stop::Exhausted("such deep calls", self.site()));
        }
        self.depth += 1;
        let outcome = opbook_source::with_stack(|| level(self));
        self.depth -= 1;
        outcome
    }

    pub(crate) fn within<T>(&mut self, frame: Frame<'p>, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let outcome = run(self);
        self.frame = outer;
        outcome
    }

    /// Notes that a check here is taken to pass.
    pub(crate) fn doubt(&mut self) {
        self.doubt = self.doubt.or(Some(self.site()));
    }

    /// Emits an error. Returns the diagnostic, which is a failure.
    pub(crate) fn emit(&mut self, error: Error) -> Run<'p, Place> {
        if !error.certain || error.kind == ErrorKind::Limit {
            return Err(Stop::Fatal(error.into()));
        }
        self.errors.push((error, self.site()));
        Ok(self.temporary(Val::Diagnostic(self.errors.len() - 1)))
    }

    pub(crate) fn extend_message(&mut self, diagnostic: usize, text: &str) -> Run<'p, ()> {
        self.errors[diagnostic].0.message.push_str(text);
        self.spend(text.len() / 8)
    }

    /// Notes that something optional is not next.
    pub(crate) fn note_absent(&mut self, expected: Expected) {
        let offset = self.parser.range().start;
        if self.absent.0 != offset {
            self.absent.1.clear();
        }
        (self.absent.0, self.absent.2) = (offset, self.site());
        if !self.absent.1.contains(&expected) && self.absent.1.len() < 32 {
            self.absent.1.push(expected);
        }
    }

    /// The error for a next token that is not `needed`, nor any of the optional ones before it.
    pub(crate) fn missing(&self, needed: Option<Expected>) -> Error {
        let is_here = self.absent.0 == self.parser.range().start;
        let absent = if is_here { &self.absent.1[..] } else { &[] };
        let tokens = absent.iter().filter_map(|expected| match expected {
            Expected::Token(token) if Some(expected) != needed.as_ref() => Some(token.clone()),
            _ => None,
        });
        let mut optional: Vec<String> = tokens.collect();
        let mut error = match (needed, &optional[..], absent.last()) {
            (Some(Expected::Token(last)), [_, ..], _) => {
                let what = format!("`{}` or `{last}`", optional.join("`, `"));
                self.parser.expected(&what).expecting_tokens([last.as_str()])
            }
            (Some(needed), ..) => self.parser.missing(needed),
            (None, [_, _, ..], _) => {
                let error = self.parser.expected(&format!("one of `{}`", optional.join("`, `")));
                error.expecting(optional.drain(..).map(Expected::Token))
            }
            (None, _, Some(last)) => self.parser.missing(last.clone()),
            (None, ..) => {
                self.parser.error_at(self.parser.since(self.start), "the parser refuses this")
            }
        };
        let wanted = error.details.expected.iter().filter_map(|expected| match expected {
            Expected::Token(token) => Some(token.clone()),
            _ => None,
        });
        let words: Vec<String> = wanted.chain(optional.clone()).filter(|it| it.len() > 3).collect();
        error.details.optional.extend(optional);
        error.suggesting(self.parser.peek(), words.iter().map(String::as_str))
    }

    /// The verdict on a run of the parser of `subject`. It gave `Some(value)`, or failed.
    pub(crate) fn conclude<T>(
        mut self,
        subject: &dyn Fn() -> String,
        outcome: Run<'p, Option<T>>,
    ) -> opbook_ir::Result<T> {
        let (what, site) = match outcome {
            Ok(Some(value)) => {
                let ignored = self.errors.first().map(|(_, site)| *site);
                if let Some(site) = self.doubt.or(ignored) {
                    let reason = format!("C++ checks {} at {}", subject(), site.place());
                    self.parser.unchecked(self.parser.token_at(self.start), reason);
                }
                return Ok(value);
            }
            Ok(None) if self.has_guessed => ("a check".into(), self.doubt.unwrap_or(self.site())),
            Ok(None) => {
                let (mut error, site) = match self.errors.is_empty() {
                    true => (self.missing(None), self.absent.2),
                    false => self.errors.swap_remove(0),
                };
                let note = || format!("the C++ parser of {} stops at {}", subject(), site.place());
                error.note.get_or_insert_with(note);
                return Err(error);
            }
            Err(Stop::Fatal(error)) => return Err(*error),
            Err(Stop::Lost(what, site)) => (what, site),
            Err(Stop::Exhausted(what, site)) => (what.into(), site),
            Err(Stop::Unknown) => ("what it gives".into(), self.site()),
        };
        let (subject, place) = (subject(), site.place());
        let reason =
            format!("{subject} has a C++ parser, and opbook cannot follow {what} at {place}");
        Err(Error::new(ErrorKind::Unreadable, self.parser.token_at(self.start), reason))
    }

    /// Notes a `return` that may be the cause of a failure which comes without an error.
    fn note_return(&mut self, value: Place) {
        let is_first = self.absent.0 != self.parser.range().start;
        if is_first
            && (self.is_null(value) || matches!(self.get(value), Val::Status { is_failure: true }))
        {
            self.absent = (self.parser.range().start, Vec::new(), self.site());
        }
    }
}
