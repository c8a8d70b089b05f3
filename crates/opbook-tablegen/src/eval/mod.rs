//! Evaluates expressions, and makes records of shapes.

mod bits;
mod dags;
mod expr;
mod heap;
mod instance;
mod lists;
mod lookup;
mod operator;
mod statement;
mod strings;

use std::rc::Rc;

use bumpalo::Bump;
use hashbrown::HashTable;
use opbook_source::{Limits, Span};
use rustc_hash::FxHashMap;

pub(crate) use heap::Heap;
use instance::Instance;
pub(crate) use instance::Instantiation;
use statement::{Call, Variable};

use crate::program::Node;
use crate::record::Slot;
use crate::report::{Outcome, Report, Stop};
use crate::shape::Builder;
use crate::{Record, Value};

pub(crate) struct Evaluator<'a> {
    pub(crate) heap: Heap<'a>,
    pub(crate) all: Vec<&'a Record<'a>>,
    /// The records that a `def` made, in order.
    pub(crate) defs: Vec<&'a Record<'a>>,
    pub(crate) by_name: FxHashMap<&'a str, &'a Record<'a>>,
    /// Equal instantiations share a record.
    instantiations: HashTable<Instantiation<'a>>,
    pub(crate) next_id: u32,
    pub(crate) next_anonymous: u32,
    /// The template arguments and `defvar`s of the records being made.
    variables: Vec<Slot<'a>>,
    /// The variables of the statements being run.
    outer: Vec<Variable<'a>>,
    /// The variables of the bang operators being evaluated.
    bound: Vec<Value<'a>>,
    /// The operands evaluated so far, of every operator under way.
    operands: Vec<Value<'a>>,
    /// The `defm`s being run, from the outermost.
    calls: Vec<Call<'a>>,
    /// The outermost of those whose arguments the expression at hand has read.
    caller: u32,
    /// A bit for each of those that the records made now do not list as a location.
    unlisted: u16,
    builder: Builder<'a>,
    depth: u32,
    folding: Option<Folding>,
    patterns: FxHashMap<&'a str, regex_lite::Regex>,
}

/// An attempt to evaluate an expression while it is parsed.
#[derive(Clone, Copy)]
struct Folding {
    in_record: bool,
    /// It asked about a record that may be yet to come.
    too_early: bool,
}

/// Where an expression's variables are found.
#[derive(Clone, Copy)]
struct Env<'a, 'e> {
    instance: Option<&'e Instance<'a, 'e>>,
    /// The index of the first variable of its class, among those of `instance`.
    frame: u32,
    /// The index of the first variable of its statements.
    scope: u32,
}

impl Env<'_, '_> {
    fn outside(scope: u32) -> Self {
        Env { instance: None, frame: 0, scope }
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(arena: &'a Bump, limits: &'a Limits, report: Rc<Report>) -> Evaluator<'a> {
        // Enough for a usual dialect, so that the tables seldom grow.
        const USUAL: usize = 1700;
        Evaluator {
            heap: Heap::new(arena, limits, report),
            all: Vec::with_capacity(4 * USUAL),
            defs: Vec::with_capacity(USUAL),
            by_name: FxHashMap::with_capacity_and_hasher(USUAL, Default::default()),
            instantiations: HashTable::with_capacity(USUAL),
            next_id: 0,
            next_anonymous: 0,
            variables: Vec::new(),
            outer: Vec::new(),
            bound: Vec::new(),
            operands: Vec::new(),
            calls: Vec::new(),
            caller: 0,
            unlisted: 0,
            builder: Builder::default(),
            depth: 0,
            folding: None,
            patterns: FxHashMap::default(),
        }
    }

    /// The value of a node that needs no context, or `None` if it is too early to tell.
    #[inline]
    pub(crate) fn fold(&mut self, node: &Node<'a>, in_record: bool) -> Outcome<Option<Value<'a>>> {
        self.folding = Some(Folding { in_record, too_early: false });
        let value = self.node(node, Env::outside(0));
        if self.folding.take().is_some_and(|folding| folding.too_early) {
            Ok(None)
        } else {
            value.map(Some)
        }
    }

    /// Reports an error in an expression, with the `def` for which it was evaluated.
    #[cold]
    fn fail(&self, span: Span, env: Env<'a, '_>, message: impl Into<String>) -> Stop {
        let mut diagnostic = crate::report::error(span, message);
        if let Some(Instance { record, .. }) = env.instances().last() {
            let what = if record.anonymous {
                "this record".into()
            } else {
                format!("`{}`", record.name())
            };
            diagnostic = diagnostic.with_related(record.span, format!("while making {what}"));
        }
        if let Some(call) = self.calls.first() {
            diagnostic = diagnostic.with_related(call.defm.head.span, "in this `defm`");
        }
        self.heap.report.add(diagnostic)
    }
}
