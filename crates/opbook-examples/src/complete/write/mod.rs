//! Writes a [`Part`] as a complete module, and remembers where each piece came from.

mod names;
mod supply;

use std::borrow::Cow;
use std::collections::BTreeSet;

use opbook_syntax::{Form, Kind, StatementId, TokenId, Tokens};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fragment::Fragment;
use super::frame::{ANY_TERMINATOR, Layer};
use super::part::{Binding, Part};
use super::stand_in::stand_in;

const CAST: &str = "builtin.unrealized_conversion_cast";

/// A module, with its map.
#[derive(Clone, Default)]
pub(crate) struct Written {
    pub text: String,
    /// Where each stretch of the text starts, in order.
    marks: Vec<(usize, Origin)>,
    pub(super) bindings: FxHashMap<TokenId, Binding>,
    /// The names that were changed to keep values apart, and what the author wrote.
    renamed: Vec<(String, TokenId)>,
    /// For each argument of the function, a token that uses it.
    pub arguments: Vec<TokenId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Token(TokenId),
    /// The declaration of this one of [`Part::free`].
    Free(usize),
    /// Something supplied for the sake of this statement.
    Supplied(StatementId),
    Frame,
    /// The terminator and the brackets after the last statement.
    Tail,
}

/// Results to return from the function, so that no pass deletes them.
#[derive(Clone, Default)]
pub(crate) struct Returned {
    /// For each statement, which of its results are unused, and the types of them all.
    pub results: Vec<(StatementId, Vec<bool>, Vec<String>)>,
}

impl Written {
    pub(super) fn new(
        fragment: &Fragment,
        part: &Part,
        is_program: bool,
        returned: &Returned,
    ) -> Written {
        let bindings = part.bind(fragment, is_program);
        let written = Written { bindings, ..Written::default() };
        let (spellings, taken, declared) = Default::default();
        let mut writer = Writer { fragment, part, returned, written, spellings, taken, declared };
        writer.module();
        writer.written
    }

    /// What stands at `offset`, and how far into it that is.
    pub(super) fn origin(&self, offset: usize) -> (Origin, usize) {
        let after = self.marks.partition_point(|&(start, _)| start <= offset);
        self.marks[..after].last().map_or((Origin::Frame, 0), |&(start, it)| (it, offset - start))
    }

    /// The example's token at `offset`.
    pub(crate) fn token(&self, offset: usize) -> Option<TokenId> {
        if let (Origin::Token(token), _) = self.origin(offset) { Some(token) } else { None }
    }

    /// The last of the example's tokens that stands before `offset`.
    pub(super) fn token_before(&self, offset: usize) -> Option<TokenId> {
        let before = self.marks.iter().rev().filter(|&&(start, _)| start < offset);
        before.map(|&(start, _)| self.token(start)).find_map(|token| token)
    }

    /// The byte of the example that `offset` stands for. For supplied text, that is the end of the
    /// token before it.
    pub(super) fn example_offset(&self, fragment: &Fragment, offset: usize) -> usize {
        let outline = &fragment.outline;
        match self.origin(offset) {
            (Origin::Token(token), within)
                if self.text[offset - within..].starts_with(outline.word(token)) =>
            {
                outline.tokens[token].start + within.min(outline.word(token).len())
            }
            (Origin::Token(token), _) if offset < self.text.trim_end().len() => {
                outline.tokens[token].start
            }
            _ => self.token_before(offset).map_or(0, |token| outline.tokens[token].end),
        }
    }

    /// A judge's message, with the names that the author knows.
    pub(crate) fn restore_names(&self, fragment: &Fragment, message: &str) -> String {
        self.renamed.iter().rev().fold(message.to_owned(), |message, (spelling, token)| {
            message.replace(spelling, fragment.outline.word(*token))
        })
    }
}

struct Writer<'w> {
    fragment: &'w Fragment<'w>,
    part: &'w Part,
    returned: &'w Returned,
    written: Written,
    spellings: FxHashMap<(&'w str, Binding), Cow<'w, str>>,
    taken: FxHashSet<&'w str>,
    /// The free values, each once, by the `{` after which they are declared; `None` is the frame.
    declared: FxHashMap<Option<TokenId>, Vec<usize>>,
}

impl<'w> Writer<'w> {
    fn module(&mut self) {
        let (fragment, part) = (self.fragment, self.part);
        self.place_free_values();
        self.aliases_and_literals();
        let shown = part.statements.iter().copied().filter(|&id| part.shows(fragment, id));
        let code = |&id: &StatementId| {
            matches!(fragment.form(id), Form::Op | Form::Label | Form::Declaration)
        };
        let (globals, body): (Vec<_>, Vec<_>) =
            shown.filter(code).partition(|&id| part.is_global(fragment, id));
        let frame = part.frame();
        let layers = if body.is_empty() { &[][..] } else { &frame.layers };
        for depth in 0..=layers.len() {
            if depth == frame.symbol_depth().min(layers.len()) {
                globals.iter().for_each(|&id| self.statement(id, true));
                if depth == 0
                    && let Some([Layer::Function(function)]) =
                        part.frames.get(1).map(|it| &it.layers[..])
                {
                    self.callees(function, &globals, &body);
                }
            }
            if let Some(layer) = layers.get(depth) {
                self.push(Origin::Frame, &layer.opening());
                let is_innermost = depth + 1 == layers.len();
                if is_innermost && frame.takes_arguments() {
                    self.arguments();
                }
                let results = if is_innermost { self.result_types(&body) } else { String::new() };
                self.push(Origin::Frame, &layer.signature_end(&results));
            }
        }
        self.declarations(None);
        self.body(&body, layers.last());
        for (depth, layer) in layers.iter().enumerate().rev() {
            if depth + 1 < layers.len() {
                self.push(Origin::Frame, &format!("{}\n", layer.terminator()));
            }
            self.push(Origin::Tail, &layer.closing());
        }
        for &id in &part.statements {
            if fragment.form(id) == Form::Metadata && part.shows(fragment, id) {
                self.statement(id, true);
            }
        }
    }

    fn aliases_and_literals(&mut self) {
        let (fragment, part) = (self.fragment, self.part);
        let outline = &fragment.outline;
        let own = part.statements.iter().flat_map(|&id| outline.statements[id].tokens.clone());
        let mut pending: Vec<TokenId> =
            if fragment.aliases.is_empty() { Vec::new() } else { own.collect() };
        let mut needed = BTreeSet::new();
        while let Some(token) = pending.pop() {
            if let Some(&id) = fragment.aliases.get(&token)
                && !part.skipped.contains(&id)
                && needed.insert(id)
            {
                pending.extend(outline.statements[id].tokens.clone());
            }
        }
        // As aliases, since a dialect attribute written in place would swallow a `: type` after it.
        let users = part.statements.iter().chain(&needed);
        let tokens: BTreeSet<_> = users
            .flat_map(|&id| outline.statements[id].tokens.clone())
            .filter(|&token| fragment.is_alias(token))
            .collect();
        for token in tokens {
            let is_shown =
                needed.contains(&outline.owners[token]) || part.shows_token(fragment, token);
            if is_shown && self.alias_definition(token).is_none() {
                let name = self.spelling(token);
                self.push(
                    Origin::Token(token),
                    &format!("{name} = {}\n", stand_in(fragment, token)),
                );
            }
        }
        needed.into_iter().for_each(|id| self.statement(id, true));
        for &id in &part.statements {
            if fragment.form(id) == Form::Literal && part.shows(fragment, id) {
                self.push(Origin::Supplied(id), &format!("#opbook_literal{id} = "));
                self.statement(id, true);
            }
        }
    }

    fn body(&mut self, body: &[StatementId], layer: Option<&Layer>) {
        let fragment = self.fragment;
        let mut is_ended = false;
        for &id in body {
            if fragment.form(id) == Form::Label && !is_ended {
                self.push(Origin::Supplied(id), &format!("{ANY_TERMINATOR}\n"));
            }
            if let Some((.., types)) = self.returned.results.iter().find(|it| it.0 == id)
                && fragment.outline.results(id).next().is_none()
            {
                self.push(Origin::Supplied(id), &format!("%opbook_result{id}:{} = ", types.len()));
            }
            self.statement(id, true);
            is_ended = fragment.is_terminator(id);
        }
        if let Some(layer) = layer
            && !is_ended
            && !self.part.is_open_ended
        {
            let (values, types): (Vec<_>, Vec<_>) = self.returned().into_iter().unzip();
            self.push(Origin::Tail, layer.terminator());
            if !values.is_empty() {
                self.push(Origin::Tail, &format!(" {} : {}", values.join(", "), types.join(", ")));
            }
            self.push(Origin::Tail, "\n");
        }
        self.missing_blocks(body);
    }

    fn returned(&mut self) -> Vec<(String, &'w str)> {
        let outline = &self.fragment.outline;
        let mut returned = Vec::new();
        for (id, unused, types) in &self.returned.results {
            let mut names = Vec::new();
            for token in outline.results(*id) {
                let name = self.value(token);
                names.extend((0..outline.result_count(token)).map(|n| format!("{name}#{n}")));
            }
            names.extend((names.len()..types.len()).map(|n| format!("%opbook_result{id}#{n}")));
            let all = names.into_iter().zip(types.iter().map(String::as_str)).zip(unused);
            returned.extend(all.filter(|(_, unused)| **unused).map(|(value, _)| value));
        }
        returned
    }

    /// What the function returns: what the example's own `return` says, or its unused results.
    fn result_types(&mut self, body: &[StatementId]) -> String {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let returns =
            |&&id: &&StatementId| fragment.is_terminator(id) && !fragment.has(id, Kind::Block);
        let Some(&id) = body.iter().find(returns) else {
            return self.returned().into_iter().map(|(_, ty)| ty).collect::<Vec<_>>().join(", ");
        };
        let statement = &outline.statements[id];
        let types = outline.after_colon(statement.head.to(statement.tokens.end));
        match types.filter(|_| fragment.has_trait(id, "HasParent") && statement.regions.is_empty())
        {
            Some(types) if outline.kind(statement.head) == Some(Kind::String) => {
                let close = outline.closing(types.start).unwrap_or(types.start);
                self.spelt((types.start + 1).to(close))
            }
            Some(types) => self.spelt(types),
            _ => String::new(),
        }
    }

    fn statement(&mut self, id: StatementId, is_top: bool) {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let statement = &outline.statements[id];
        let mut at = statement.tokens.start;
        let is_unprefixed = outline.op_name(id).is_some_and(|name| !name.contains('.'));
        let head = match fragment.definition(id) {
            Some(op) if is_top && is_unprefixed => Some((op.name.clone(), 1)),
            _ => fragment.declared_types(id).map(|_| (format!("{CAST} to"), 2)),
        };
        if let Some((head, length)) = head {
            self.tokens(at.to(statement.head));
            self.written.text.push(' ');
            self.push(Origin::Token(statement.head), &head);
            at = statement.head + length;
        }
        for region in &statement.regions {
            self.tokens(at.to(region.open + 1));
            let shown = |&&child: &&StatementId| {
                self.part.shows(fragment, child) && fragment.form(child) != Form::Alias
            };
            let children: Vec<_> = region.statements.iter().filter(shown).copied().collect();
            children.iter().for_each(|&child| self.statement(child, false));
            if children.len() < region.statements.len() || fragment.is_abridged(region) {
                self.missing_blocks(&children);
            }
            at = region.close.unwrap_or(statement.tokens.end);
        }
        self.tokens(at.to(statement.tokens.end));
        self.written.text.push('\n');
    }

    fn tokens(&mut self, tokens: Tokens) {
        let outline = &self.fragment.outline;
        for token in tokens {
            if outline.tokens[token].starts_line {
                self.written.text.push('\n');
            } else if !outline.is_joined(token) {
                self.written.text.push(' ');
            }
            let spelling = self.spelling(token);
            self.push(Origin::Token(token), &spelling);
            if !self.declared.is_empty() {
                self.declarations(Some(token));
            }
        }
    }

    fn push(&mut self, origin: Origin, text: &str) {
        self.written.marks.push((self.written.text.len(), origin));
        self.written.text.push_str(text);
    }
}
