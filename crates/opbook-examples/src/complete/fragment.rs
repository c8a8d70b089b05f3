//! An example as its author wrote it, beside the definitions of its ops.

use std::sync::Arc;

use opbook_ir::{Context, Conventions};
use opbook_judge::FunctionOp;
use opbook_ods::{Model, Op};
use opbook_syntax::{Form, Kind, List, Outline, Region, StatementId, TokenId, Tokens};
use rustc_hash::FxHashMap;

/// The dialect whose ops need no prefix within a function.
const FUNCTIONS: Option<&str> = Some(FunctionOp::CURRENT.dialect);

/// Names that authors give to a dialect or an op that they have made up.
const MADE_UP: [&str; 12] = [
    "bar", "baz", "custom", "dialect", "dummy", "example", "foo", "my", "op", "other", "some",
    "test",
];

pub(crate) struct Fragment<'e> {
    pub outline: Outline<'e>,
    pub context: &'e Context,
    /// The dialect whose documentation holds the example.
    pub dialect: Option<&'e str>,
    definitions: List<StatementId, Option<Arc<Op>>>,
    /// For each use of an alias that the example defines, the statement that does.
    pub aliases: FxHashMap<TokenId, StatementId>,
    pub conventions: Conventions,
}

/// Splits `text` into statements. A name without its dialect can start one if it is an op of a
/// dialect that is implied at the top, or inside one of the text's own ops.
fn outline<'e>(text: &'e str, context: &Context, dialect: Option<&str>) -> Outline<'e> {
    let split = |implied: &[Option<&str>]| {
        Outline::new(text, &|name| match name.contains('.') {
            true => find_op(context, name).is_some(),
            false => implied.iter().any(|&it| unprefixed(context, name, [it]).is_some()),
        })
    };
    let mut implied = vec![Some("builtin"), FUNCTIONS, dialect];
    let at_the_top = implied.len();
    let first = split(&implied);
    let names = first.statements.ids().filter_map(|id| first.op_name(id));
    for inner in names.filter(|name| name.contains('.')).map(|name| context.default_dialect(name)) {
        if inner.is_some() && !implied.contains(&inner) {
            implied.push(inner);
        }
    }
    if implied.len() == at_the_top { first } else { split(&implied) }
}

impl<'e> Fragment<'e> {
    pub(crate) fn new(text: &'e str, context: &'e Context, dialect: Option<&'e str>) -> Self {
        let conventions = context.natives().conventions;
        let outline = outline(text, context, dialect);
        let (definitions, aliases) = Default::default();
        let mut fragment =
            Fragment { outline, context, dialect, definitions, aliases, conventions };
        for id in fragment.outline.statements.ids() {
            let definition = fragment.resolve(id);
            fragment.definitions.push(definition);
        }
        fragment.bind_aliases();
        fragment
    }

    pub(crate) fn definition(&self, id: StatementId) -> Option<&Arc<Op>> {
        self.definitions[id].as_ref()
    }

    pub(crate) fn has_trait(&self, id: StatementId, name: &str) -> bool {
        self.definition(id).is_some_and(|op| op.has_trait(name))
    }

    pub(crate) fn model(&self, dialect: &str) -> Option<&'e Model> {
        find_model(self.context, dialect)
    }

    pub(crate) fn form(&self, id: StatementId) -> Form {
        self.outline.statements[id].form
    }

    pub(crate) fn is_terminator(&self, id: StatementId) -> bool {
        match self.definition(id) {
            Some(op) => op.has_trait("IsTerminator"),
            None => self.form(id) == Form::Op && self.has(id, Kind::Block),
        }
    }

    pub(crate) fn is_isolated(&self, id: StatementId) -> bool {
        self.has_trait(id, "IsIsolatedFromAbove")
    }

    /// Whether the statement has such a token outside its regions.
    pub(crate) fn has(&self, id: StatementId, kind: Kind) -> bool {
        self.outline.own_tokens(id).any(|token| self.outline.tokens[token].kind == kind)
    }

    /// Whether the op belongs in a module, rather than among a function's statements.
    pub(crate) fn is_global(&self, id: StatementId) -> bool {
        let outline = &self.outline;
        let statement = &outline.statements[id];
        statement.form == Form::Op
            && statement.head == statement.tokens.start
            && match self.definition(id) {
                Some(op) => is_symbol(op) || op.has_trait("SymbolTable") && op.operands.is_empty(),
                None => outline.kind(statement.head + 1) == Some(Kind::Symbol),
            }
    }

    /// The symbol that a statement defines, with its `@`.
    pub(crate) fn defined_symbol(&self, id: StatementId) -> Option<&'e str> {
        let outline = &self.outline;
        let defines = self.definition(id).map_or_else(|| self.is_global(id), |op| is_symbol(op));
        if !defines {
            return None;
        }
        outline
            .own_tokens(id)
            .find(|&token| outline.kind(token) == Some(Kind::Symbol))
            .map(|it| outline.word(it))
    }

    /// The type in `%name = ... : type`.
    pub(crate) fn declared_types(&self, id: StatementId) -> Option<Tokens> {
        let statement = &self.outline.statements[id];
        let types = (statement.head + 2).to(statement.tokens.end);
        let plain = statement.form == Form::Declaration && self.outline.is(statement.head + 1, ':');
        (plain && !types.is_empty()).then_some(types)
    }

    /// Whether a token uses an alias: `#name` or `!name`, with no dialect and no parameters.
    pub(crate) fn is_alias(&self, token: TokenId) -> bool {
        let outline = &self.outline;
        let has_parameters = outline.is(token + 1, '<') && outline.is_joined(token + 1);
        matches!(outline.kind(token), Some(Kind::Hash | Kind::Bang))
            && !outline.word(token).contains('.')
            && !has_parameters
            && !self.is_result_number(token)
    }

    /// The `#1` of `%pair#1`.
    pub(crate) fn is_result_number(&self, token: TokenId) -> bool {
        let outline = &self.outline;
        outline.kind(token) == Some(Kind::Hash)
            && outline.word(token)[1..].starts_with(|c: char| c.is_ascii_digit())
            && token > TokenId::FIRST
            && outline.kind(token - 1) == Some(Kind::Value)
    }

    /// The dialect that a token names, as an op, a type or an attribute.
    pub(crate) fn dialect_at(&self, token: TokenId) -> Option<&'e str> {
        let outline = &self.outline;
        let owner = outline.owners[token];
        let name = match outline.tokens[token].kind {
            Kind::Hash | Kind::Bang if self.is_alias(token) || self.is_result_number(token) => None,
            Kind::Hash | Kind::Bang => Some(&outline.word(token)[1..]),
            _ if outline.statements[owner].head != token => None,
            Kind::String => outline.op_name(owner),
            _ => outline.op_name(owner).filter(|name| name.contains('.')),
        };
        name?.split('.').next()
    }

    /// Whether a name such as `some_op` or `my.thing` plainly stands for no real one.
    pub(crate) fn is_made_up(&self, name: &str) -> bool {
        let is_real =
            || name.split('.').next().is_some_and(|dialect| self.model(dialect).is_some());
        let first = name.split(['.', '_']).next().unwrap_or(name);
        MADE_UP.contains(&first.trim_end_matches(|c: char| c.is_ascii_digit())) && !is_real()
    }

    /// Whether a comment in the region stands for statements: it is last, or has an ellipsis.
    pub(crate) fn is_abridged(&self, region: &Region) -> bool {
        let outline = &self.outline;
        let Some(close) = region.close else { return true };
        let end = outline.tokens[close].start;
        let last = &outline.tokens[close - 1];
        let tail = &outline.text[last.end..end];
        // A remark at the end of the last statement's line is about that statement.
        let own_line = tail.find('\n').filter(|_| close - 1 != region.open).unwrap_or(0);
        let mut all = outline.comments_in(outline.tokens[region.open].end..end);
        outline.comments_in(last.end + own_line..end).next().is_some()
            || all.any(|comment| comment.contains("...") || comment.contains('…'))
    }

    /// The region that holds a statement.
    pub(crate) fn region_of(&self, id: StatementId) -> Option<&Region> {
        let statement = &self.outline.statements[id];
        let regions = &self.outline.statements[statement.parent?].regions;
        regions.iter().rfind(|region| region.open < statement.tokens.start)
    }

    /// A name without its dialect means what the op around it says. At the top no op is around
    /// it, so it means whatever it can in a module, a function, or an op of the example's dialect.
    fn resolve(&self, id: StatementId) -> Option<Arc<Op>> {
        let statement = &self.outline.statements[id];
        let name = self.outline.op_name(id)?;
        if name.contains('.') || self.outline.kind(statement.head) == Some(Kind::String) {
            return find_op(self.context, name);
        }
        match statement.parent.and_then(|parent| self.definition(parent)) {
            Some(parent) if parent.default_dialect.is_some() => {
                unprefixed(self.context, name, [parent.default_dialect.as_deref()])
            }
            Some(parent) if parent.declares_default_dialect => {
                unprefixed(self.context, name, [Some(&*parent.dialect.name), FUNCTIONS])
            }
            Some(_) => None,
            None => {
                let is_default = |dialect: &&str| {
                    let names = |op: &Arc<Op>| match &op.default_dialect {
                        Some(named) => named == dialect,
                        None => op.declares_default_dialect && op.dialect.name == *dialect,
                    };
                    self.model(dialect).is_some_and(|model| model.ops.iter().any(names))
                };
                let own = self.dialect.filter(is_default);
                unprefixed(self.context, name, [own, Some("builtin"), FUNCTIONS])
            }
        }
    }

    /// A use means the latest definition before it; failing that, the first after it.
    fn bind_aliases(&mut self) {
        let outline = &self.outline;
        let defined = |id: StatementId| outline.word(outline.statements[id].tokens.start);
        let definitions = outline.statements.ids().filter(|&id| self.form(id) == Form::Alias);
        let mut latest: FxHashMap<_, _> = definitions.rev().map(|id| (defined(id), id)).collect();
        let mut aliases = FxHashMap::default();
        for token in outline.tokens.ids().filter(|&token| self.is_alias(token)) {
            let owner = outline.owners[token];
            if self.form(owner) == Form::Alias && outline.statements[owner].tokens.start == token {
                latest.insert(defined(owner), owner);
            }
            aliases.extend(latest.get(outline.word(token)).map(|&id| (token, id)));
        }
        self.aliases = aliases;
    }
}

pub(crate) fn is_symbol(op: &Op) -> bool {
    op.has_trait("SymbolOpInterface") || op.has_trait("Symbol")
}

fn find_model<'c>(context: &'c Context, dialect: &str) -> Option<&'c Model> {
    Some(&context.dialect(dialect)?.model)
}

pub(crate) fn find_op(context: &Context, name: &str) -> Option<Arc<Op>> {
    find_model(context, name.split_once('.')?.0)?.op(name).cloned()
}

fn unprefixed<const N: usize>(
    context: &Context,
    name: &str,
    dialects: [Option<&str>; N],
) -> Option<Arc<Op>> {
    dialects.into_iter().flatten().find_map(|it| find_op(context, &format!("{it}.{name}")))
}
