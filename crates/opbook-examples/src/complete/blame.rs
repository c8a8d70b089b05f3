//! Whose fault a fault is: the example's, or that of what was left out of it or put around it.
//!
//! What a fault speaks of excuses it only where the example does lack that thing.

use opbook_judge::{Concern, Fault, FaultKind, Judge, JudgeId};
use opbook_syntax::{Form, Kind, Outline, Region, StatementId, TokenId, says_invalid};

use super::fragment::{Fragment, find_op};
use super::part::{Binding, Part};
use super::write::Written;
use crate::Reason;

/// Who is to answer for a fault.
pub(super) enum Blame {
    Example,
    /// The statement could not be read, for this reason.
    Unread(Reason),
    /// It was read, but its surroundings would have to be known to verify it.
    Unverified(Reason),
}

/// A fault, with all that is around it.
pub(super) struct FaultSite<'c> {
    pub fragment: &'c Fragment<'c>,
    pub part: &'c Part,
    pub written: &'c Written,
    pub judge: &'c dyn Judge,
    pub fault: &'c Fault,
    /// Where the fault is.
    pub token: TokenId,
    /// Whether the fault is rather at whatever follows `token`.
    pub is_after: bool,
}

impl FaultSite<'_> {
    pub(super) fn blame(&self) -> Blame {
        let id = self.fragment.outline.owners[self.token];
        let excuse = match self.fault.kind {
            _ if let Some(reason) = self.stale_tool() => Some(reason),
            FaultKind::UnknownOp | FaultKind::UnknownDialect => self.excuse_name(id),
            FaultKind::Unreadable | FaultKind::Failure => {
                Some(Reason::without_judgement(self.fault))
            }
            _ if let Some(reason) = self.name_of_unknown_dialect(id) => Some(reason),
            _ if self.fault.kind.follows_parsing() => match self.excuse_verification(id) {
                Some(reason) => return Blame::Unverified(reason),
                None => self.ambiguous_alias(id),
            },
            _ => self.excuse_syntax(id),
        };
        excuse.map_or(Blame::Example, Blame::Unread)
    }

    /// A name without its dialect, taken out of an op that has no definition here. The judge has read
    /// `return` as `func.return`, where that op may imply another dialect.
    fn name_of_unknown_dialect(&self, id: StatementId) -> Option<Reason> {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let statement = &outline.statements[id];
        let name = outline.op_name(id)?;
        let is_bare = !name.contains('.') && outline.kind(statement.head) != Some(Kind::String);
        let is_taken_out = self.part.statements.binary_search(&id).is_ok();
        let is_in_unknown_op = fragment.definition(statement.parent?).is_none();
        (is_bare && is_taken_out && is_in_unknown_op).then(|| Reason::UnprefixedOp(name.into()))
    }

    /// Whether the place that the fault speaks of lies beyond what the example shows.
    fn is_about_unseen_place(&self, id: StatementId) -> bool {
        let statement = &self.fragment.outline.statements[id];
        let is_about_inside = !statement.regions.is_empty() && self.says(Concern::Region);
        let has_parent = self.part.statements.binary_search(&id).is_err();
        let is_in_function = self.part.barrier(self.fragment, statement.head).is_some();
        self.says(Concern::Place)
            && !is_about_inside
            && !(has_parent && self.says(Concern::DirectParent))
            && (!is_in_function || self.says(Concern::Module))
    }

    fn says(&self, concern: Concern) -> bool {
        self.fault.is_about(concern)
    }

    /// The op, type or attribute at the fault, if the `.td` files define it and the tool does not.
    fn stale_tool(&self) -> Option<Reason> {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let JudgeId::Tool(tool) = self.judge.id() else { return None };
        let (id, word) = (outline.owners[self.token], outline.word(self.token));
        let name = match outline.tokens[self.token].kind {
            Kind::Bang | Kind::Hash if self.says(Concern::UnknownName) => word,
            _ if self.fault.kind == FaultKind::UnknownOp
                && outline.statements[id].head == self.token =>
            {
                &fragment.definition(id)?.name
            }
            _ => return None,
        };
        let bare = name.trim_start_matches(['!', '#']);
        let dialect = fragment.context.dialect(bare.split('.').next()?)?;
        let is_defined = match &name[..1] {
            "!" => dialect.model.find_type(bare).is_some(),
            "#" => dialect.model.find_attribute(bare).is_some(),
            _ => true,
        };
        (is_defined && !dialect.bundled).then(|| Reason::StaleTool { tool, name: name.into() })
    }

    fn excuse_name(&self, id: StatementId) -> Option<Reason> {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let name = outline.word(self.token).trim_matches('"');
        let statement = &outline.statements[id];
        if let Some((dialect, _)) = name.split_once('.')
            && self.fault.kind == FaultKind::UnknownDialect
        {
            let missing = || Reason::DialectNotFound(dialect.into());
            return (!self.is_slip_for_op(name)).then(missing);
        }
        if fragment.is_made_up(name) {
            return Some(Reason::MadeUpOp(name.into()));
        }
        if name.contains('.') {
            return None;
        }
        let is_mid_statement =
            statement.head != self.token && !outline.tokens[self.token].starts_line;
        if is_mid_statement {
            return self.excuse_syntax(id);
        }
        let line = (self.token + 1)
            .to(outline.tokens.end())
            .take_while(|&it| !outline.tokens[it].starts_line);
        let has_names = line
            .into_iter()
            .any(|it| matches!(outline.tokens[it].kind, Kind::Value | Kind::Symbol));
        let is_capital = name.starts_with(char::is_uppercase);
        if outline.tokens[self.token].starts_line
            && !has_names
            && (is_capital || statement.parent.is_none() && self.token == statement.head)
        {
            return Some(Reason::Prose);
        }
        if self.judge.may_lack_unprefixed_ops() {
            return Some(Reason::UnprefixedOp(name.into()));
        }
        // Once a region is taken out of its op, no judge knows what dialect the op implied.
        let is_taken_out = self.part.statements.binary_search(&id).is_ok();
        if !is_taken_out {
            return None;
        }
        let parent = statement.parent?;
        let is_decided = |op: &std::sync::Arc<opbook_ods::Op>| {
            op.default_dialect.is_some() || !op.declares_default_dialect
        };
        let has_values = statement.head > statement.tokens.start
            || outline.kind(self.token + 1) == Some(Kind::Value);
        let is_sure = fragment.definition(parent).is_some_and(is_decided) && has_values;
        (!is_sure).then(|| Reason::UnprefixedOp(name.into()))
    }

    /// Whether `name`, whose dialect does not exist, must be a slip for an op that does.
    fn is_slip_for_op(&self, name: &str) -> bool {
        let fragment = self.fragment;
        let Some((dialect, mnemonic)) = name.split_once('.') else { return false };
        let has = |other: &str, op: &str| {
            self.judge.knows(other) && find_op(fragment.context, &format!("{other}.{op}")).is_some()
        };
        let is_own = |own: &str| {
            has(own, name)
                || dialect.len() > 3
                    && opbook_source::nearest(dialect, [own]).is_some()
                    && has(own, mnemonic)
        };
        // A project may well name its own dialect `vectorx` or `kfunc`.
        let is_core = |core: &&str| {
            dialect.len() > 3
                && !dialect.contains(core)
                && strsim::osa_distance(dialect, core) == 1
                && has(core, mnemonic)
        };
        fragment.dialect.is_some_and(is_own)
            || fragment.conventions.core_dialects.iter().any(is_core)
    }

    fn excuse_syntax(&self, id: StatementId) -> Option<Reason> {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let statement = &outline.statements[id];
        let next = self.token + usize::from(self.is_after);
        let is_expectation = self.says(Concern::Expectation);
        // A judge may point at the bracket before an elision, or at the end of the line before it.
        let is_bracket = "([<{".chars().any(|bracket| outline.is(next, bracket));
        let slack =
            |elision: TokenId| usize::from(is_bracket || outline.tokens[elision].starts_line);
        let is_elision = |&token: &TokenId| outline.tokens[token].kind == Kind::Ellipsis;
        if let Some(elision) = outline.own_tokens(id).find(is_elision)
            && !(is_expectation && statement.head < next && next + slack(elision) < elision)
        {
            return Some(Reason::Elided);
        }
        if statement.form == Form::Literal
            && !matches!(outline.kind(statement.head), Some(Kind::Hash | Kind::Bang | Kind::Word))
        {
            return Some(Reason::Data);
        }
        if statement.form == Form::Literal && self.says(Concern::TrailingType) {
            return Some(Reason::UntypedAttribute);
        }
        let lacks = |region: &Region| {
            let is_cut = region.statements.iter().any(|&it| !self.part.shows(fragment, it));
            let near = [region.open, region.close.unwrap_or(region.open)].contains(&next);
            let is_about_op = next <= statement.head && !is_expectation;
            let is_about_body =
                self.says(Concern::Body) && (next <= statement.head || next > region.open);
            (is_cut || fragment.is_abridged(region)) && (near || is_about_op || is_about_body)
        };
        if statement.regions.iter().any(lacks) {
            return Some(Reason::Elided);
        }
        let guess = self.guesses(id).find(|&token| {
            [self.token, next].contains(&token) || self.names(token) || self.fits_a_guess(token)
        });
        guess.map(|token| self.describe_guess(token))
    }

    /// Whether a wrong guess for `token` could have led to this message about a whole type or op.
    fn fits_a_guess(&self, token: TokenId) -> bool {
        let is_spelt_out = self.says(Concern::Grammar);
        let is_conflict = matches!(self.fault.kind, FaultKind::TypeConflict { .. });
        !is_spelt_out && self.says(Concern::Type) && (!is_conflict || self.fragment.is_alias(token))
    }

    fn excuse_verification(&self, id: StatementId) -> Option<Reason> {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let statement = &outline.statements[id];
        let kind = &self.fault.kind;
        let is_top = self.part.statements.binary_search(&id).is_ok();
        let is_code = *kind == FaultKind::Verifier;
        let elided = || Some(Reason::Elided);
        let outside = || Some(Reason::Surroundings(self.fault.message.clone()));

        let siblings = fragment.region_of(id);
        let cut =
            |region: &Region| region.statements.iter().any(|&it| !self.part.shows(fragment, it));
        let lacks = |region| cut(region) || fragment.is_abridged(region);
        let is_among_gaps = siblings.is_some_and(lacks);
        let has_gaps = statement.regions.iter().any(lacks);
        let holds_gaps = outline.subtree(id).any(|it| !self.part.shows(fragment, it));
        let is_hollow = statement.regions.iter().any(|region| region.statements.is_empty());
        let may_be_attributes =
            statement.regions.iter().any(|it| it.statements.len() == 1 && cut(it));
        // An op that is not written, and yet is at fault, is a terminator that the parser supplied.
        let culprit = self.fault.details.op.as_deref();
        let is_about_implied_op =
            culprit.zip(fragment.definition(id)).is_some_and(|(name, own)| name != own.name);
        match kind {
            _ if has_gaps && is_about_implied_op => return elided(),
            FaultKind::Terminator if is_top && statement.regions.is_empty() => return outside(),
            FaultKind::Terminator if is_among_gaps || has_gaps || is_hollow => return elided(),
            FaultKind::Parent if is_top => return outside(),
            _ if is_code && holds_gaps => return elided(),
            _ if (has_gaps || is_hollow && is_code) && self.says(Concern::Body) => return elided(),
            _ if is_code && is_among_gaps && self.says(Concern::Body) => return elided(),
            _ if may_be_attributes && self.says(Concern::Attribute) => return elided(),
            _ => {}
        }
        if let Some(symbol) = self.undefined_symbol(id)
            && (*kind == FaultKind::UndefinedSymbol
                || self.says(Concern::Symbol)
                || self.names(symbol))
            && (*kind != FaultKind::Constraint)
        {
            return Some(Reason::Undefined(outline.word(symbol).into()));
        }
        if is_code && self.names_a_symbol_left_out() {
            return outside();
        }
        let is_branch = fragment.has(id, Kind::Block) && statement.form == Form::Op;
        let is_exposed = is_top || is_among_gaps;
        if is_code
            && (self.is_about_unseen_place(id)
                || is_top
                    && (fragment.is_terminator(id) && !is_branch || self.says(Concern::Successor))
                || self.says(Concern::Producer) && self.uses_unknown_values(id)
                || self.says(Concern::Users) && is_exposed)
        {
            return outside();
        }
        let guess = self.guesses(id).find(|&token| {
            is_code && self.could_mislead_verifier(id, token)
                || fragment.is_alias(token) && self.says(Concern::Type)
                || self.names(token)
        });
        guess.map(|token| self.describe_guess(token))
    }

    /// Whether a verifier of `id` might accept the real thing that `token` stands for. An unknown
    /// type could upset any check. A placeholder op in a region upsets only those of what the region
    /// holds and how its values are used, or of how it ends if the placeholder is last.
    fn could_mislead_verifier(&self, id: StatementId, token: TokenId) -> bool {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let owner = outline.owners[token];
        if owner == id || outline.statements[owner].head != token {
            return true;
        }
        let is_last =
            fragment.region_of(owner).is_some_and(|it| it.statements.last() == Some(&owner));
        match self.says(Concern::Terminator) {
            true => {
                is_last || outline.results(owner).next().is_some() && self.says(Concern::Producer)
            }
            false => [Concern::Body, Concern::Producer, Concern::Users]
                .into_iter()
                .any(|it| self.says(it)),
        }
    }

    /// Whether the fault names a symbol that the example defines in a statement that the judge was
    /// not shown. The op may refer to it in a string or a type.
    fn names_a_symbol_left_out(&self) -> bool {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        outline.statements.ids().any(|id| {
            fragment.defined_symbol(id).is_some_and(|symbol| self.has_name(symbol))
                && !self.part.shows_token(fragment, outline.statements[id].head)
        })
    }

    /// An alias that is defined anew for each of several statements need not be meant for a later
    /// statement that has no definition of its own.
    fn ambiguous_alias(&self, id: StatementId) -> Option<Reason> {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let token = outline.own_tokens(id).find(|token| {
            let Some(&alias) = fragment.aliases.get(token) else { return false };
            let is_twin = |&other: &StatementId| {
                other != alias
                    && fragment.form(other) == Form::Alias
                    && outline.word(outline.statements[other].head) == outline.word(*token)
            };
            let is_earlier_op = |&other: &StatementId| {
                alias < other
                    && outline.subtree(other).end <= id
                    && fragment.form(other) == Form::Op
            };
            outline.top.iter().any(is_twin) && outline.top.iter().any(is_earlier_op)
        })?;
        Some(Reason::AmbiguousAlias(outline.word(token).into()))
    }

    /// The aliases and the types and attributes of unknown dialects that bear on a statement.
    fn guesses(&self, id: StatementId) -> impl Iterator<Item = TokenId> {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let mut pending: Vec<_> = outline.statements[id].tokens.clone().rev().collect();
        let mut seen = rustc_hash::FxHashSet::default();
        std::iter::from_fn(move || {
            while let Some(token) = pending.pop() {
                match fragment.aliases.get(&token).filter(|it| !self.part.skipped.contains(it)) {
                    Some(&alias) if seen.insert(alias) => {
                        pending.extend(outline.statements[alias].tokens.clone());
                    }
                    Some(_) => {}
                    None if fragment.is_alias(token) => return Some(token),
                    None => {
                        let foreign = |it: &str| !self.judge.knows(it) || fragment.is_made_up(it);
                        if fragment.dialect_at(token).is_some_and(foreign) {
                            return Some(token);
                        }
                    }
                }
            }
            None
        })
    }

    fn describe_guess(&self, token: TokenId) -> Reason {
        match self.fragment.dialect_at(token) {
            Some(dialect) => Reason::DialectNotFound(dialect.into()),
            None => Reason::Undefined(self.fragment.outline.word(token).into()),
        }
    }

    /// Whether the message has the name at `token`.
    fn names(&self, token: TokenId) -> bool {
        self.has_name(self.fragment.outline.word(token))
    }

    fn has_name(&self, written: &str) -> bool {
        let name = written.trim_start_matches(['#', '!', '@']).trim_matches('"');
        self.fault.names.iter().any(|it| it == name || it.strip_prefix("opbook.") == Some(name))
    }

    fn undefined_symbol(&self, id: StatementId) -> Option<TokenId> {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let all = self.part.statements.iter().flat_map(|&top| outline.subtree(top));
        let shown =
            |&it: &StatementId| self.part.shows_token(fragment, outline.statements[it].head);
        let mut symbols = outline.statements[id].tokens.clone();
        symbols.find(|&token| {
            let defines =
                |it: &StatementId| fragment.defined_symbol(*it) == Some(outline.word(token));
            outline.tokens[token].kind == Kind::Symbol
                && !all.clone().filter(defines).any(|it| shown(&it))
        })
    }

    /// Whether an operand, here or in the regions, was supplied by us rather than by a real op.
    fn uses_unknown_values(&self, id: StatementId) -> bool {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let declares = |token: TokenId| fragment.form(outline.owners[token]) == Form::Declaration;
        let top = self.part.top(fragment, id).unwrap_or(id);
        let is_free = |token: TokenId| {
            let same = |other: TokenId| outline.word(other) == outline.word(token);
            match self.written.bindings.get(&token) {
                Some(&Binding::Result(result)) => declares(result),
                Some(_) => {
                    self.part.free.iter().any(|free| same(free.token))
                        || outline.statements[top].tokens.clone().any(|it| same(it) && declares(it))
                }
                None => false,
            }
        };
        outline.statements[id].tokens.clone().any(is_free)
    }
}

/// Whether a comment says that the statement, or one around it, is not meant to be valid.
pub(super) fn is_disclaimed(outline: &Outline, id: StatementId) -> bool {
    let around = outline.enclosing(id).flat_map(|id| outline.comments_on(id));
    let is_sketch = |comment: &&str| comment.to_lowercase().contains("pseudo");
    around.chain(outline.comments_on(StatementId::FIRST).filter(is_sketch)).any(says_invalid)
}
