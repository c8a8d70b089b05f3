//! Compares an `after` block with what a pipeline made.
//!
//! Both are compared as printed, word by word. That needs no knowledge of any op, so it serves
//! dialects that only the project's tool can parse; and it is in print that `low[1, 3]` and
//! `low[%c1, %c3]` look alike.

mod bless;
mod matcher;
mod tree;

use std::collections::BTreeSet;
use std::ops::Range;

use opbook_syntax::{Form, Kind};

use crate::complete::{FUNCTION, Fragment};
use matcher::{Ending, Matcher};
use tree::{Item, Node, Value};

pub(crate) use bless::as_block;

pub(crate) enum Comparison {
    Same,
    /// With the first bytes of the block for which nothing fits.
    Different(Option<Range<usize>>),
    TooManyElisions,
}

/// The example that a pipeline starts from. A block that uses its names means its values.
pub(crate) struct Before<'b> {
    pub fragment: &'b Fragment<'b>,
    /// The author's names for the arguments of the function that was put around it.
    pub inputs: Vec<&'b str>,
}

/// A block as a judge prints it, likewise with the names of its free values.
pub(crate) type Reprint<'r> = Before<'r>;

/// A module, less what we put around the example.
struct Contents<'t> {
    /// The module's name and attributes, if the module is written out.
    header: Option<Vec<Item<'t>>>,
    globals: Vec<Node<'t>>,
    /// The ops of our function, with its terminator.
    body: Vec<Node<'t>>,
    arguments: Vec<&'t str>,
}

impl<'t> Contents<'t> {
    fn of_module(module: &Fragment<'t>) -> Contents<'t> {
        let (header, mut globals) = unwrapped(Node::list(module, &module.outline.top));
        let is_ours = |node: &Node| {
            let names = |item: &Item| matches!(item, Item::Word(it) if it.trim_matches(['@', '"']) == FUNCTION);
            node.items.iter().any(names)
        };
        let function = globals.iter().position(is_ours).map(|position| globals.remove(position));
        let body =
            function.as_ref().and_then(|it| it.regions().last().cloned()).unwrap_or_default();
        let arguments = function.iter().flat_map(Node::operands).map(|(name, _)| name).collect();
        Contents { header, globals, body, arguments }
    }

    fn of_block(block: &Fragment<'t>) -> Contents<'t> {
        let (header, nodes) = unwrapped(Node::list(block, &block.outline.top));
        let is_global = |node: &Node| block.is_global(node.statement);
        let (globals, body) = match nodes.iter().all(|node| node.is_gap() || is_global(node)) {
            true => (nodes, Vec::new()),
            false => nodes.into_iter().partition(is_global),
        };
        Contents { header, globals, body, arguments: Vec::new() }
    }

    /// The same ops in a judge's spelling, with the elisions that the author wrote.
    fn respelt(&self, block: &Fragment<'t>, reprint: &Fragment<'t>) -> Contents<'t> {
        let mut printed = Contents::of_module(reprint);
        let mut ops = self.body.iter().filter(|node| !node.is_gap());
        if !ops.next_back().is_some_and(|last| block.is_terminator(last.statement)) {
            printed.body.pop();
        }
        printed.body.retain(|node| {
            let is_cast = node.name == "builtin.unrealized_conversion_cast";
            !is_cast || node.operands().next().is_some()
        });
        printed.globals.retain(|node| !self.globals.is_empty() && node.form == Form::Op);
        tree::graft_gaps(&self.globals, &mut printed.globals);
        tree::graft_gaps(&self.body, &mut printed.body);
        if self.header.is_none() {
            printed.header = None;
        }
        printed
    }

    fn has_op(&self) -> bool {
        self.globals.iter().chain(&self.body).any(|node| node.form == Form::Op)
    }
}

/// The header of the one module among `nodes`, and its ops; or else `nodes`.
fn unwrapped(nodes: Vec<Node>) -> (Option<Vec<Item>>, Vec<Node>) {
    match &nodes[..] {
        [only] if ["module", "builtin.module"].contains(&only.name) => {
            let header = only.items.iter().filter(|item| !matches!(item, Item::Region(_)));
            (Some(header.cloned().collect()), only.regions().last().cloned().unwrap_or_default())
        }
        _ => (None, nodes),
    }
}

/// Compares `block` with the module `actual`. Given a `reprint`, it takes the spelling from that.
pub(crate) fn compare<'t>(
    block: &Fragment<'t>,
    reprint: Option<&Reprint<'t>>,
    before: &Before<'t>,
    actual: &Fragment<'t>,
) -> Comparison {
    let mut shown = Contents::of_block(block);
    // For each name that the block uses and does not define: how `shown` spells it.
    let mut free: Vec<(&str, &str)> = free_names(block).map(|name| (name, name)).collect();
    if let Some(reprint) = reprint {
        shown = shown.respelt(block, reprint.fragment);
        free = reprint.inputs.iter().copied().zip(shown.arguments.iter().copied()).collect();
    }
    let actual = Contents::of_module(actual);
    let mut matcher = Matcher::new(Vec::new());
    if let (Some(shown), Some(actual)) = (&shown.header, &actual.header)
        && !matcher.items(shown, actual)
    {
        let module = block.outline.statements.iter().find(|it| it.form == Form::Op);
        return Comparison::Different(module.map(|it| block.outline.span(it.head)));
    }
    if !shown.has_op() {
        let are_empty_modules = shown.header.is_some() && !actual.has_op();
        return if are_empty_modules { Comparison::Same } else { Comparison::Different(None) };
    }
    let globals_fit =
        shown.globals.is_empty() || matcher.list(&shown.globals, &actual.globals, Ending::Module);
    let written = Contents::of_block(before.fragment);
    let body_fits = |body: &[Node<'t>], known: Vec<(Value<'t>, Value<'t>)>| {
        let spelt = |&(name, spelling): &(&str, &'t str)| {
            let meant = known.iter().filter(move |((known, _), _)| *known == name);
            meant.map(move |&((_, index), value)| ((spelling, index), value)).collect::<Vec<_>>()
        };
        let mut inner = Matcher::new(free.iter().flat_map(spelt).collect());
        let fits =
            inner.list(&shown.body, body, body.last().map_or(Ending::Region, Ending::Return));
        let outcome = match fits {
            true => Some(Comparison::Same),
            false => inner.gave_up().then_some(Comparison::TooManyElisions),
        };
        (outcome, inner.furthest)
    };
    let mut furthest = matcher.furthest;
    let outcome = match globals_fit {
        false => matcher.gave_up().then_some(Comparison::TooManyElisions),
        true if shown.body.is_empty() => Some(Comparison::Same),
        true if !actual.body.is_empty() => {
            let known = surviving(&before.inputs, &written.body, &actual.arguments, &actual.body);
            let (outcome, reached) = body_fits(&actual.body, known);
            furthest = furthest.max(reached);
            outcome
        }
        // A block may show only the inside of the function that the example before it shows whole.
        true => actual.globals.iter().find_map(|function| {
            let body = function.regions().last()?;
            let original = written.globals.iter().find(|it| it.symbol() == function.symbol());
            let names = |node: &Node<'t>| node.operands().map(|(name, _)| name).collect::<Vec<_>>();
            let known = original.and_then(|original| {
                Some(surviving(
                    &names(original),
                    original.regions().last()?,
                    &names(function),
                    body,
                ))
            });
            let (outcome, reached) = body_fits(body, known.unwrap_or_default());
            furthest = furthest.max(reached);
            outcome
        }),
    };
    let statement = furthest.and_then(|id| block.outline.statements.get(id));
    let place = statement.map(|it| block.outline.span(it.head.min(it.tokens.end - 1)));
    outcome.unwrap_or(Comparison::Different(place))
}

/// The values that `block` uses and never defines, as a result or as an argument.
fn free_names<'t>(block: &Fragment<'t>) -> impl Iterator<Item = &'t str> {
    let outline = &block.outline;
    let values = outline.tokens.ids().filter(|&token| outline.kind(token) == Some(Kind::Value));
    let (defined, used): (Vec<_>, Vec<_>) = values.partition(|&token| {
        let statement = &outline.statements[outline.owners[token]];
        token < statement.head || statement.form == Form::Label || outline.is(token + 1, '=')
    });
    let defined: BTreeSet<_> = defined.into_iter().map(|token| outline.word(token)).collect();
    let used: BTreeSet<_> = used.into_iter().map(|token| outline.word(token)).collect();
    used.into_iter().filter(move |name| !defined.contains(name))
}

/// Pairs the values of the example with those of the pipeline's output: its inputs by position, and
/// the results of each op that the pipeline left as it was.
fn surviving<'t>(
    inputs: &[&'t str],
    written: &[Node<'t>],
    arguments: &[&'t str],
    actual: &[Node<'t>],
) -> Vec<(Value<'t>, Value<'t>)> {
    if inputs.len() != arguments.len() {
        return Vec::new();
    }
    let is_single = |name: &&str| inputs.iter().filter(|it| *it == name).count() == 1;
    let pairs = inputs.iter().zip(arguments).filter(|(input, _)| is_single(input));
    let mut known: Vec<_> = pairs.map(|(&input, &argument)| ((input, 0), (argument, 0))).collect();
    for node in written.iter().filter(|node| node.form == Form::Op && !node.defines.is_empty()) {
        let is_known = |value| known.iter().any(|&(name, _)| name == value);
        let mut twins = actual
            .iter()
            .filter(|it| it.name == node.name && Matcher::new(known.clone()).node(node, it));
        // Of several equal ops, nothing says which is meant.
        if node.operands().all(is_known)
            && let (Some(twin), None) = (twins.next(), twins.next())
        {
            known.extend(node.defines.iter().copied().zip(twin.defines.iter().copied()));
        }
    }
    known
}
