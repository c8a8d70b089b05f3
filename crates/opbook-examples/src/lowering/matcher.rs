//! Whether the ops of an `after` block are those that a pipeline made.

use opbook_syntax::{Form, StatementId};

use super::tree::{Item, Node, Value};

/// Elisions make this a search. No block written for people comes near the bound.
const MOST_STEPS: usize = 2_000_000;

pub(super) struct Matcher<'m, 't> {
    /// The block's names and what they have matched, the latest last.
    bound: Vec<(Value<'t>, Value<'t>)>,
    /// The constants among the actual ops that have been passed.
    constants: Vec<&'m Node<'t>>,
    steps: usize,
    /// The last statement of the block that the search came to.
    pub furthest: Option<StatementId>,
}

/// What an op that the block does not show is measured against.
#[derive(Clone, Copy)]
pub(super) enum Ending<'m, 't> {
    /// The terminator of the function around them, which the block need not show.
    Return(&'m Node<'t>),
    /// A module, in which declarations come and go.
    Module,
    Region,
}

impl<'m, 't> Matcher<'m, 't> {
    /// `bound` pairs the names whose meaning is known with the values that they mean.
    pub(super) fn new(bound: Vec<(Value<'t>, Value<'t>)>) -> Self {
        Matcher { bound, constants: Vec::new(), steps: 0, furthest: None }
    }

    pub(super) fn gave_up(&self) -> bool {
        self.steps > MOST_STEPS
    }

    pub(super) fn list(
        &mut self,
        shown: &[Node<'t>],
        actual: &'m [Node<'t>],
        ending: Ending,
    ) -> bool {
        let (bound, constants) = (self.bound.len(), self.constants.len());
        let is_elided = shown.first().is_some_and(Node::is_gap);
        let shown = &shown[shown.iter().take_while(|node| node.is_gap()).count()..];
        self.furthest = self.furthest.max(shown.first().map(|node| node.statement));
        for (position, candidate) in actual.iter().enumerate() {
            let rest = &actual[position + 1..];
            let (bound, constants) = (self.bound.len(), self.constants.len());
            self.steps += 1;
            if let Some((node, others)) = shown.split_first()
                && self.node(node, candidate)
            {
                self.constants.extend(candidate.is_constant().then_some(candidate));
                if opbook_source::with_stack(|| self.list(others, rest, ending)) {
                    return true;
                }
            }
            self.bound.truncate(bound);
            self.constants.truncate(constants);
            if self.gave_up() || !(is_elided || goes_without_saying(candidate, rest, ending)) {
                break;
            }
            self.constants.extend(candidate.is_constant().then_some(candidate));
            if rest.is_empty() && shown.is_empty() {
                return true;
            }
        }
        self.bound.truncate(bound);
        self.constants.truncate(constants);
        shown.is_empty() && actual.is_empty()
    }

    pub(super) fn node(&mut self, shown: &Node<'t>, actual: &'m Node<'t>) -> bool {
        let is_short_for =
            |short: &str, long: &str| long.split_once('.').is_some_and(|it| it.1 == short);
        let (one, other) = (shown.name, actual.name);
        let outer = self.bound.len();
        let is_same = shown.form == actual.form
            && (one == other || is_short_for(one, other) || is_short_for(other, one))
            && (shown.defines.is_empty() || shown.defines.len() == actual.defines.len())
            && self.items(&shown.items, &actual.items);
        // The names in an op's regions are free again after it.
        if shown.regions().next().is_some() {
            self.bound.truncate(outer);
        }
        self.bound.extend(shown.defines.iter().copied().zip(actual.defines.iter().copied()));
        is_same
    }

    pub(super) fn items(&mut self, shown: &[Item<'t>], actual: &'m [Item<'t>]) -> bool {
        for (position, item) in shown.iter().enumerate() {
            self.steps += 1;
            if let Item::Anything = item {
                let bound = self.bound.len();
                return (position..=actual.len()).any(|resumed| {
                    self.bound.truncate(bound);
                    let rest = || self.items(&shown[position + 1..], &actual[resumed..]);
                    opbook_source::with_stack(rest)
                });
            }
            if self.gave_up() || !actual.get(position).is_some_and(|it| self.item(item, it)) {
                return false;
            }
        }
        shown.len() == actual.len()
    }

    fn item(&mut self, shown: &Item<'t>, actual: &'m Item<'t>) -> bool {
        match (shown, actual) {
            (Item::Word(one), Item::Word(other)) => one == other,
            (Item::Number(one), Item::Number(other)) => is_same_number(one, other),
            (Item::Number(_), &Item::Value(value)) => {
                let number = |item: &&Item| matches!(item, Item::Number(_));
                let literal = self.constant(value).and_then(|it| it.items.iter().find(number));
                literal.is_some_and(|literal| self.item(shown, literal))
            }
            (&Item::Value(one), &Item::Value(other)) => self.bind(one, other),
            (&Item::Block(one), &Item::Block(other)) => self.bind((one, 0), (other, 0)),
            (Item::Region(one), Item::Region(other)) => self.list(one, other, Ending::Region),
            _ => false,
        }
    }

    fn bind(&mut self, shown: Value<'t>, actual: Value<'t>) -> bool {
        let Some(&(_, earlier)) = self.bound.iter().rfind(|(name, _)| *name == shown) else {
            self.bound.push((shown, actual));
            return true;
        };
        earlier == actual
            || matches!((self.constant(earlier), self.constant(actual)), (Some(one), Some(other))
                if one.name == other.name && self.items(&one.items, &other.items))
    }

    fn constant(&self, value: Value) -> Option<&'m Node<'t>> {
        self.constants.iter().rfind(|constant| constant.defines == [value]).copied()
    }
}

/// Whether a block may leave an op out without an elision: if the op only prepares a value for
/// later ones. Where the block uses that value it has a literal, or a name that it never defines.
fn goes_without_saying(op: &Node, later: &[Node], ending: Ending) -> bool {
    let is_used_by = |user: &Node| op.defines.iter().any(|&value| user.uses(value));
    match ending {
        Ending::Return(_) if later.is_empty() => true,
        Ending::Return(terminator) if is_used_by(terminator) => false,
        Ending::Module if op.defines.is_empty() => op.regions().next().is_none(),
        _ => op.form == Form::Op && (op.is_constant() || later.iter().any(is_used_by)),
    }
}

/// `1.5` is `1.500000e+00`, but `0.0` is not `-0.0`.
fn is_same_number(one: &str, other: &str) -> bool {
    let is_float = |text: &str| text.contains('.');
    let value = |text: &str| text.parse::<f64>().ok();
    one == other
        || (is_float(one) || is_float(other))
            && value(one).zip(value(other)).is_some_and(|(a, b)| a.to_bits() == b.to_bits())
}
