//! Compares an `after` block with what a pipeline made, and writes the block anew.
//!
//! Both are compared as printed, word by word. That needs no knowledge of any op, so it serves
//! dialects that only the project's tool can parse; and it is in print that `low[1, 3]` and
//! `low[%c1, %c3]` look alike.

mod matcher;
mod tree;

use std::ops::Range;

use opbook_syntax::{Form, Kind, StatementId};
use rustc_hash::FxHashMap;

use crate::complete::{FUNCTION, Fragment};
use matcher::{Ending, Matcher};
use tree::{Item, Node};

pub(crate) enum Comparison {
    Same,
    /// With the first bytes of the block for which nothing fits.
    Different(Option<Range<usize>>),
    TooManyElisions,
}

/// A module, less what we put around the example.
struct Contents<'t> {
    globals: Vec<Node<'t>>,
    /// The ops of our function, with its terminator.
    body: Vec<Node<'t>>,
    arguments: Vec<&'t str>,
}

impl<'t> Contents<'t> {
    fn of_module(module: &Fragment<'t>) -> Contents<'t> {
        let mut globals = unwrapped(Node::list(module, &module.outline.top));
        let is_ours = |node: &Node| {
            let names = |item: &Item| matches!(item, Item::Word(it) if it.trim_matches(['@', '"']) == FUNCTION);
            node.items.iter().any(names)
        };
        let function = globals.iter().position(is_ours).map(|position| globals.remove(position));
        let body =
            function.as_ref().and_then(|it| it.regions().last().cloned()).unwrap_or_default();
        let arguments = function.iter().flat_map(Node::operands).map(|(name, _)| name).collect();
        Contents { globals, body, arguments }
    }

    fn of_block(block: &Fragment<'t>) -> Contents<'t> {
        let nodes = unwrapped(Node::list(block, &block.outline.top));
        let is_global = |node: &Node| block.is_global(node.statement);
        let (globals, body) = match nodes.iter().all(|node| node.is_gap() || is_global(node)) {
            true => (nodes, Vec::new()),
            false => nodes.into_iter().partition(is_global),
        };
        Contents { globals, body, arguments: Vec::new() }
    }
}

fn unwrapped(nodes: Vec<Node>) -> Vec<Node> {
    match &nodes[..] {
        [only] if ["module", "builtin.module"].contains(&only.name) => {
            only.regions().last().cloned().unwrap_or_default()
        }
        _ => nodes,
    }
}

/// Compares `block` with the module `actual`. Given `reprinted`, a judge's print of the block, it
/// takes the spelling from that.
pub(crate) fn compare<'t>(
    block: &Fragment<'t>,
    reprinted: Option<&Fragment<'t>>,
    actual: &Fragment<'t>,
) -> Comparison {
    let mut shown = Contents::of_block(block);
    if let Some(reprinted) = reprinted {
        let mut printed = Contents::of_module(reprinted);
        printed.body.pop();
        printed.body.retain(|node| {
            let is_cast = node.name == "builtin.unrealized_conversion_cast";
            !is_cast || node.operands().next().is_some()
        });
        printed.globals.retain(|node| !shown.globals.is_empty() && node.form == Form::Op);
        tree::graft_gaps(&shown.globals, &mut printed.globals);
        tree::graft_gaps(&shown.body, &mut printed.body);
        shown = printed;
    }
    let actual = Contents::of_module(actual);
    let mut matcher = Matcher::new();
    let globals_fit =
        shown.globals.is_empty() || matcher.list(&shown.globals, &actual.globals, Ending::Module);
    // A block may show only the inside of the function that the example before it shows whole.
    let others = actual.globals.iter().filter(|_| actual.body.is_empty());
    let mut bodies = others.filter_map(|it| it.regions().last()).chain([&actual.body]);
    let body_fits = |body: &Vec<Node<'t>>| {
        let mut inner = Matcher::new();
        let fits =
            inner.list(&shown.body, body, body.last().map_or(Ending::Region, Ending::Return));
        matcher.furthest = matcher.furthest.max(inner.furthest);
        fits.then_some(Comparison::Same).or(inner.gave_up().then_some(Comparison::TooManyElisions))
    };
    let outcome = match globals_fit {
        true if shown.body.is_empty() => Some(Comparison::Same),
        true => bodies.find_map(body_fits),
        false => matcher.gave_up().then_some(Comparison::TooManyElisions),
    };
    let statement = matcher.furthest.and_then(|id| block.outline.statements.get(id));
    let place = statement.map(|it| block.outline.span(it.head));
    outcome.unwrap_or(Comparison::Different(place))
}

/// The module `actual` as an `after` block. `inputs` name the arguments of our function.
pub(crate) fn as_block(actual: &Fragment, inputs: &[&str]) -> String {
    let outline = &actual.outline;
    let mut contents = Contents::of_module(actual);
    // The terminator is ours, and says nothing, unless no op is left to show.
    let is_ours = |last: &Node| last.name.ends_with("return");
    if contents.body.len() > 1 && contents.body.last().is_some_and(is_ours) {
        contents.body.pop();
    }
    let is_unused = |name: &&&str| outline.tokens.ids().all(|it| outline.word(it) != **name);
    let is_same_list = contents.arguments.len() == inputs.len();
    let names =
        contents.arguments.iter().zip(inputs).filter(|(_, name)| is_same_list && is_unused(name));
    let names: FxHashMap<_, _> = names.map(|(&printed, &written)| (printed, written)).collect();

    let aliases = outline.top.iter().copied().filter(|&id| actual.form(id) == Form::Alias);
    let mut text = String::new();
    let none = FxHashMap::default();
    aliases.for_each(|id| push_statements(&mut text, actual, &[id], &none));
    let ids = |nodes: &[Node]| nodes.iter().map(|node| node.statement).collect::<Vec<_>>();
    push_statements(&mut text, actual, &ids(&contents.globals), &none);
    push_statements(&mut text, actual, &ids(&contents.body), &names);
    text
}

fn push_statements(
    text: &mut String,
    module: &Fragment,
    statements: &[StatementId],
    names: &FxHashMap<&str, &str>,
) {
    let outline = &module.outline;
    let indent = |&id: &StatementId| outline.tokens[outline.statements[id].tokens.start].indent;
    let margin = statements.first().map_or(0, indent);
    for &id in statements {
        let tokens = outline.statements[id].tokens.clone();
        for at in tokens.clone() {
            let token = &outline.tokens[at];
            if at > tokens.start && token.starts_line {
                text.push('\n');
                text.push_str(&" ".repeat(token.indent.saturating_sub(margin)));
            } else if at > tokens.start && !outline.is_joined(at) {
                text.push(' ');
            }
            let word = outline.word(at);
            text.push_str(names.get(word).filter(|_| token.kind == Kind::Value).unwrap_or(&word));
        }
        text.push('\n');
    }
}
