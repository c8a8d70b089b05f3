//! One part of a test: its statements, and where its values, symbols and aliases are defined.
//!
//! All of it is found from the layout and the ops' traits, so it works for syntax that only C++
//! can parse.

use std::borrow::Cow;
use std::sync::OnceLock;

use opbook_ir::Context;
use opbook_ods::Op;
use opbook_syntax::{Form, Kind, Outline, Region, StatementId, TokenId, Tokens};
use rustc_hash::FxHashMap;

pub(crate) const FUNCTION: &str = "func.func";
pub(crate) const MODULE: &str = "builtin.module";

pub(crate) struct Module<'t> {
    pub outline: Outline<'t>,
    pub context: &'t Context,
    first_line: usize,
    definitions: OnceLock<Definitions<'t>>,
}

/// The places that could define each name, in order.
#[derive(Default)]
struct Definitions<'t> {
    /// Tokens of results and of blocks' arguments.
    values: FxHashMap<&'t str, Vec<TokenId>>,
    /// Every token of a symbol, by the name without its `@`.
    symbols: FxHashMap<&'t str, Vec<TokenId>>,
    aliases: FxHashMap<&'t str, StatementId>,
}

/// Where a value comes from.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Result(StatementId),
    /// An argument of a region of this op, and the token that names it.
    Argument(StatementId, TokenId),
}

impl<'t> Module<'t> {
    pub(crate) fn new(context: &'t Context, text: &'t str, first_line: usize) -> Module<'t> {
        let is_op = |name: &str| match name {
            "call" | "module" | "return" | "yield" => true,
            _ => context.definition(name).is_some(),
        };
        let outline = Outline::new(text, &is_op);
        Module { outline, context, first_line, definitions: OnceLock::new() }
    }

    pub(crate) fn line(&self, token: TokenId) -> usize {
        let start = self.outline.tokens.get(token).map_or(0, |it| it.start);
        self.first_line + self.outline.text[..start].matches('\n').count()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = StatementId> + use<> {
        self.outline.statements.ids()
    }

    pub(crate) fn parent(&self, id: StatementId) -> Option<StatementId> {
        self.outline.statements[id].parent
    }

    pub(crate) fn ancestors(&self, id: StatementId) -> impl Iterator<Item = StatementId> {
        self.outline.enclosing(id).skip(1)
    }

    /// The op's name with its dialect, which the text may leave to the op around it.
    pub(crate) fn name(&self, id: StatementId) -> Option<Cow<'t, str>> {
        let written = self.outline.op_name(id)?;
        if written.contains('.') {
            return Some(written.into());
        }
        let default = self.parent(id).and_then(|it| self.context.default_dialect(&self.name(it)?));
        let dialect = if written == "module" { "builtin" } else { default.unwrap_or("func") };
        Some(format!("{dialect}.{written}").into())
    }

    pub(crate) fn is_named(&self, id: StatementId, name: &str) -> bool {
        self.name(id).is_some_and(|own| own == name)
    }

    pub(crate) fn op(&self, id: StatementId) -> Option<&'t Op> {
        self.context.definition(&self.name(id)?)
    }

    pub(crate) fn has_trait(&self, id: StatementId, name: &str) -> bool {
        self.op(id).is_some_and(|op| op.has_trait(name))
    }

    pub(crate) fn is_terminator(&self, id: StatementId) -> bool {
        match self.op(id) {
            Some(op) => op.has_trait("IsTerminator"),
            None => self.name(id).is_some_and(|it| it.ends_with("yield") || it.ends_with("return")),
        }
    }

    pub(crate) fn is_generic(&self, id: StatementId) -> bool {
        self.outline.kind(self.outline.statements[id].head) == Some(Kind::String)
    }

    /// The stretches of a statement's tokens before, between and after what its regions hold.
    pub(crate) fn own_ranges(&self, id: StatementId) -> Vec<Tokens> {
        let statement = &self.outline.statements[id];
        let (mut ranges, mut start) = (Vec::new(), statement.tokens.start);
        for region in &statement.regions {
            ranges.push(start.to(region.open + 1));
            start = region.close.unwrap_or(statement.tokens.end);
        }
        ranges.push(start.to(statement.tokens.end));
        ranges
    }

    /// A statement's tokens from its name on, without what its regions hold.
    pub(crate) fn own_tokens(&self, id: StatementId) -> impl Iterator<Item = TokenId> + use<> {
        let head = self.outline.statements[id].head;
        self.own_ranges(id).into_iter().flatten().filter(move |&token| token >= head)
    }

    pub(crate) fn own_of_kind(&self, id: StatementId, kind: Kind) -> impl Iterator<Item = TokenId> {
        self.own_tokens(id).filter(move |&token| self.outline.tokens[token].kind == kind)
    }

    /// The first braces of a statement that hold no region.
    pub(crate) fn dictionary(&self, id: StatementId) -> Option<(TokenId, TokenId)> {
        let regions = &self.outline.statements[id].regions;
        let opens_region = |token: TokenId| regions.iter().any(|it| it.open == token);
        let mut angles = 0;
        let open = self.own_tokens(id).find(|&token| {
            angles +=
                i32::from(self.outline.is(token, '<')) - i32::from(self.outline.is(token, '>'));
            angles == 0 && self.outline.is(token, '{') && !opens_region(token)
        })?;
        Some((open, self.outline.closing(open)?))
    }

    pub(crate) fn children(&self, id: StatementId) -> impl Iterator<Item = StatementId> {
        self.outline.statements[id].regions.iter().flat_map(|it| it.statements.iter().copied())
    }

    /// The token of the symbol that a statement defines.
    pub(crate) fn defined_symbol(&self, id: StatementId) -> Option<TokenId> {
        let token = self.own_of_kind(id, Kind::Symbol).next()?;
        self.defines_symbol(token).then_some(token)
    }

    /// The op whose regions see no value from outside, around a statement.
    pub(crate) fn scope(&self, id: StatementId) -> Option<StatementId> {
        self.ancestors(id).find(|&it| match self.op(it) {
            Some(op) => op.has_trait("IsIsolatedFromAbove"),
            None => self.defined_symbol(it).is_some(),
        })
    }

    /// What the value at `token` is. `None` where the token itself names a region's argument.
    pub(crate) fn source(&self, token: TokenId) -> Option<Source> {
        let outline = &self.outline;
        let (user, name) = (outline.owners[token], outline.word(token));
        let scope = self.scope(user);
        let within = scope.map_or(outline.tokens.ids(), |it| outline.statements[it].tokens.clone());
        let all = self.definitions().values.get(name).map_or(&[][..], Vec::as_slice);
        let before = |end: TokenId| all.partition_point(|&it| it < end);
        let reaches = |definition: &&TokenId| {
            let definer = outline.owners[**definition];
            let region = self.region_of(definer);
            definer != user
                && region.is_none_or(|it| it.open < token && it.close.is_none_or(|end| token < end))
        };
        let source = |&definition: &TokenId| {
            let definer = outline.owners[definition];
            match self.parent(definer).filter(|_| outline.statements[definer].form == Form::Label) {
                Some(op) => Source::Argument(op, definition),
                None => Source::Result(definer),
            }
        };
        let in_header = |op: StatementId| {
            let mut values = self.own_of_kind(op, Kind::Value);
            Some(Source::Argument(op, values.find(|&it| outline.word(it) == name)?))
        };
        let earlier = all[before(within.start)..before(token)].iter().rev().find(reaches);
        if let Some(source) =
            earlier.map(source).or_else(|| self.ancestors(user).find_map(in_header))
        {
            return Some(source);
        }
        // In a graph region, as in `hw.module`, a use may come before its definition. In a
        // function, the `%i` of `scf.for %i` has nothing to do with a later `%i`.
        let is_function = scope.is_some_and(|it| self.has_trait(it, "FunctionOpInterface"));
        if is_function && !outline.statements[user].regions.is_empty() {
            return None;
        }
        all[before(token)..before(within.end)].iter().find(reaches).map(source)
    }

    /// The statement that defines the symbol which `token` names, as `@name` or as `"name"`.
    pub(crate) fn symbol(&self, token: TokenId) -> Option<StatementId> {
        let outline = &self.outline;
        let name = outline.word(token).trim_start_matches('@').trim_matches('"');
        let all = self.definitions().symbols.get(name)?;
        let first_in = |tokens: Tokens| {
            let inside = &all[all.partition_point(|&it| it < tokens.start)..];
            let mut inside = inside.iter().take_while(|&&it| it < tokens.end);
            inside.find(|&&it| self.defines_symbol(it)).map(|&it| outline.owners[it])
        };
        let tokens_of = |id: StatementId| outline.statements[id].tokens.clone();
        if outline.kind(token) == Some(Kind::String) {
            return first_in(tokens_of(outline.owners[token]));
        }
        // The `@inner` of `@outer::@inner`.
        if token >= TokenId::FIRST + 3 && outline.is(token - 1, ':') && outline.is(token - 2, ':') {
            return first_in(tokens_of(self.symbol(token - 3)?));
        }
        let around = self.ancestors(outline.owners[token]).map(tokens_of);
        around.chain(std::iter::once(outline.tokens.ids())).find_map(first_in)
    }

    /// The statement that defines the alias at `token`.
    pub(crate) fn alias(&self, token: TokenId) -> Option<StatementId> {
        let outline = &self.outline;
        let has_body = outline.is(token + 1, '<') && outline.is_joined(token + 1);
        if !matches!(outline.kind(token), Some(Kind::Hash | Kind::Bang)) || has_body {
            return None;
        }
        self.definitions().aliases.get(outline.word(token)).copied()
    }

    pub(crate) fn defines_symbol(&self, token: TokenId) -> bool {
        let outline = &self.outline;
        let id = outline.owners[token];
        if token.previous().is_some_and(|it| outline.word(it) == "sym") {
            return true;
        }
        let is_definer = match self.op(id) {
            Some(op) => {
                let names = ["sym_name", "inner_sym"];
                let is_own = |name: &&str| {
                    op.attributes.iter().any(|it| it.name == *name && it.arity.is_single())
                };
                op.has_trait("SymbolOpInterface")
                    || op.has_trait("Symbol")
                    || names.iter().any(is_own)
            }
            // Unlike `call @f()`, a declaration stands in nothing that is named by a symbol.
            None => {
                let is_named =
                    |it: StatementId| self.own_of_kind(it, Kind::Symbol).next().is_some();
                let statement = &outline.statements[id];
                !statement.regions.is_empty()
                    || statement.head == statement.tokens.start && !self.ancestors(id).any(is_named)
            }
        };
        is_definer && self.own_of_kind(id, Kind::Symbol).next() == Some(token)
    }

    fn region_of(&self, id: StatementId) -> Option<&Region> {
        let start = self.outline.statements[id].tokens.start;
        self.outline.statements[self.parent(id)?].regions.iter().rfind(|it| it.open < start)
    }

    fn definitions(&self) -> &Definitions<'t> {
        self.definitions.get_or_init(|| {
            let outline = &self.outline;
            let mut all = Definitions::default();
            for token in outline.tokens.ids() {
                let owner = outline.owners[token];
                let statement = &outline.statements[owner];
                let word = outline.word(token);
                match outline.tokens[token].kind {
                    Kind::Value if token < statement.head || statement.form == Form::Label => {
                        all.values.entry(word).or_default().push(token);
                    }
                    Kind::Symbol => {
                        all.symbols.entry(word[1..].trim_matches('"')).or_default().push(token);
                    }
                    _ if statement.form == Form::Alias && token == statement.tokens.start => {
                        all.aliases.insert(word, owner);
                    }
                    _ => {}
                }
            }
            all
        })
    }
}
