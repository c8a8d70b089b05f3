//! Printed ops as trees of words, without what is only a matter of spelling.

use opbook_syntax::{Form, Kind, StatementId, Tokens};

use crate::complete::Fragment;

/// Aliases can double in size at every level.
const MOST_ITEMS: usize = 100_000;

const DEEPEST_ALIAS: usize = 16;

/// A value's name, and which of its results is meant.
pub(super) type Value<'t> = (&'t str, usize);

#[derive(Clone, Debug)]
pub(super) struct Node<'t> {
    pub statement: StatementId,
    pub form: Form,
    /// An op's results, or a label's arguments.
    pub defines: Vec<Value<'t>>,
    pub name: &'t str,
    pub items: Vec<Item<'t>>,
}

#[derive(Clone, Debug)]
pub(super) enum Item<'t> {
    Word(&'t str),
    Number(String),
    Value(Value<'t>),
    Block(&'t str),
    /// `...`
    Anything,
    Region(Vec<Node<'t>>),
}

impl<'t> Node<'t> {
    /// The ops, labels and elisions among `statements`.
    pub(super) fn list(fragment: &Fragment<'t>, statements: &[StatementId]) -> Vec<Node<'t>> {
        let counts = |id: &&StatementId| {
            matches!(fragment.form(**id), Form::Op | Form::Label | Form::Gap | Form::Declaration)
        };
        statements.iter().filter(counts).map(|&id| Node::new(fragment, id)).collect()
    }

    fn new(fragment: &Fragment<'t>, id: StatementId) -> Node<'t> {
        let outline = &fragment.outline;
        let statement = &outline.statements[id];
        let name = outline.op_name(id).unwrap_or_default();
        let mut node =
            Node { statement: id, form: statement.form, defines: vec![], name, items: vec![] };
        for token in outline.results(id) {
            let count = outline.result_count(token);
            node.defines.extend((0..count).map(|index| (outline.word(token), index)));
        }
        let mut at = statement.head + usize::from(!name.is_empty());
        for region in &statement.regions {
            push_items(fragment, at.to(region.open), &mut node.items, 0);
            node.items.push(Item::Region(Node::list(fragment, &region.statements)));
            at = region.close.map_or(statement.tokens.end, |close| close + 1);
        }
        push_items(fragment, at.to(statement.tokens.end), &mut node.items, 0);
        if statement.form == Form::Label {
            node.defines = node.operands().collect();
            node.items.retain(|item| !matches!(item, Item::Value(_)));
        }
        node
    }

    pub(super) fn operands(&self) -> impl Iterator<Item = Value<'t>> {
        self.items
            .iter()
            .filter_map(|item| if let Item::Value(it) = item { Some(*it) } else { None })
    }

    pub(super) fn regions(&self) -> impl Iterator<Item = &Vec<Node<'t>>> {
        self.items
            .iter()
            .filter_map(|item| if let Item::Region(it) = item { Some(it) } else { None })
    }

    /// The first symbol that the op names, which for a function is its own.
    pub(super) fn symbol(&self) -> Option<&'t str> {
        self.items.iter().find_map(|item| match item {
            Item::Word(word) if word.starts_with('@') => Some(*word),
            _ => None,
        })
    }

    /// Whether the op uses a value, itself or in its regions.
    pub(super) fn uses(&self, value: Value) -> bool {
        self.operands().any(|it| it == value) || self.regions().flatten().any(|it| it.uses(value))
    }

    pub(super) fn is_gap(&self) -> bool {
        matches!(self.form, Form::Gap | Form::Declaration)
    }

    /// Whether the op makes a value out of nothing but its attributes.
    pub(super) fn is_constant(&self) -> bool {
        let mnemonic = self.name.rsplit('.').next().unwrap_or_default().to_lowercase();
        self.form == Form::Op && self.operands().next().is_none() && mnemonic.starts_with("const")
    }
}

fn push_items<'t>(
    fragment: &Fragment<'t>,
    tokens: Tokens,
    items: &mut Vec<Item<'t>>,
    depth: usize,
) {
    let outline = &fragment.outline;
    let mut at = tokens.start;
    while at < tokens.end && items.len() < MOST_ITEMS {
        let word = outline.word(at);
        let is_number =
            |token| outline.kind(token) == Some(Kind::Number) && outline.is_joined(token);
        let mut end = at + 1;
        match outline.tokens[at].kind {
            _ if let Some(&alias) = fragment.aliases.get(&at)
                && depth < DEEPEST_ALIAS =>
            {
                let definition = &outline.statements[alias].tokens;
                push_items(fragment, (definition.start + 2).to(definition.end), items, depth + 1);
            }
            Kind::Value => {
                let index =
                    fragment.is_result_number(end).then(|| outline.word(end)[1..].parse().ok());
                end += usize::from(index.is_some());
                items.push(Item::Value((word, index.flatten().unwrap_or(0))));
            }
            kind if kind == Kind::Number || outline.is(at, '-') && is_number(end) => {
                end += usize::from(kind != Kind::Number);
                let has_sign = outline.is(end, '+') || outline.is(end, '-');
                if outline.word(end - 1).ends_with(['e', 'E']) && has_sign && is_number(end + 1) {
                    end += 2;
                }
                items.push(Item::Number(outline.text[outline.bytes(at.to(end))].to_owned()));
            }
            Kind::Block => items.push(Item::Block(word)),
            Kind::Ellipsis => items.push(Item::Anything),
            _ => items.push(Item::Word(word)),
        }
        at = end;
    }
}

/// Puts the elisions of `written` into `printed`, which is a judge's print of the same ops.
pub(super) fn graft_gaps<'t>(written: &[Node<'t>], printed: &mut Vec<Node<'t>>) {
    let mut position = 0;
    for node in written {
        if node.is_gap() {
            printed.insert(position.min(printed.len()), node.clone());
        } else if let Some(twin) = printed.get_mut(position) {
            if twin.form != node.form {
                // A printer leaves out the label of an entry block.
                continue;
            }
            twin.statement = node.statement;
            let twins = twin.items.iter_mut().filter_map(|item| match item {
                Item::Region(region) => Some(region),
                _ => None,
            });
            node.regions().zip(twins).for_each(|(region, twin)| graft_gaps(region, twin));
        }
        position += 1;
    }
}
