//! Whose fault a fault is: the example's, or that of what was left out of it or put around it.
//!
//! A verifier written in C++ gives nothing but a sentence, so its words have to decide. They are
//! consulted only where the example does lack the thing that they speak of.

use super::fragment::{Fragment, find_op};
use super::part::{Binding, Part};
use super::write::Written;
use crate::judge::{Fault, FaultKind, Judge};
use crate::outline::{Form, Kind, Outline, Region, StatementId};

const OF_PLACE: &str = "parent|nested|inside|within|enclos|appear|outside|module|top-level|top level|\
    wrap|surround|child of|ancestor|scope|contained|only allowed in|only be used in|must be in a";
const OF_PRODUCERS: &str = "defin|constant|produce|result of|come from|block argument|symbol|\
    dimension id|originate|generat|must be a result";
const OF_USERS: &str =
    "user| uses|single use|one use|a use|be used|unused|consum|bind|connected|driven";
const OF_BODIES: &str = "region|block|terminat|body|yield|empty|contain";
const OF_SYMBOLS: &str = "symbol|refer|defined|find|found|resolve|exist|unknown|look";
const OF_GRAMMAR: &str = "expected '|expected `|expected attribute value|expected non-function type|\
    expected a type|expected an attribute,";
const OF_TYPES: &str = "invalid kind|type|encoding|attribute|layout|map|memory space";

/// What authors write beside a statement that is wrong on purpose, or only a sketch.
const DISCLAIMERS: &str = "invalid|illegal|not allowed|disallowed|not valid|not legal|not ok|\
    incorrect|wrong|error:|an error|expected-error|not supported|unsupported|pseudo|hypothetical";

pub(super) enum Blame {
    Example,
    /// The statement could not be read, for this reason.
    Unread(String),
    /// It was read, but its surroundings would have to be known to verify it.
    Unverified(String),
}

pub(super) struct Case<'c> {
    pub fragment: &'c Fragment<'c>,
    pub part: &'c Part,
    pub written: &'c Written,
    pub judge: &'c dyn Judge,
    pub fault: &'c Fault,
    /// Where the fault is.
    pub token: usize,
    /// Whether the fault is rather at whatever follows `token`.
    pub is_after: bool,
}

impl Case<'_> {
    pub(super) fn blame(&self) -> Blame {
        let id = self.fragment.outline.owners[self.token];
        let excuse = match self.fault.kind {
            FaultKind::UnknownOp | FaultKind::UnknownDialect => self.excuse_name(id),
            FaultKind::Unreadable | FaultKind::Failure => Some(self.fault.message.clone()),
            _ if self.fault.kind.follows_parsing() => {
                return self.excuse_verification(id).map_or(Blame::Example, Blame::Unverified);
            }
            _ => self.excuse_syntax(id),
        };
        excuse.map_or(Blame::Example, Blame::Unread)
    }

    pub(super) fn is_about_place(&self) -> bool {
        self.fault.kind == FaultKind::Parent || self.says(OF_PLACE)
    }

    /// The op's own name, which messages begin with, says nothing about the fault.
    fn says(&self, phrases: &str) -> bool {
        let message = &self.fault.message;
        mentions(message.split_once("' op ").map_or(message, |(_, rest)| rest), phrases)
    }

    fn excuse_name(&self, id: StatementId) -> Option<String> {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let name = outline.word(self.token).trim_matches('"');
        let statement = &outline.statements[id];
        if let Some((dialect, _)) = name.split_once('.')
            && self.fault.kind == FaultKind::UnknownDialect
        {
            let missing = || format!("dialect `{dialect}` not found");
            return self.intended_op(name).is_none().then(missing);
        }
        if fragment.is_made_up(name) {
            return Some(format!("`{name}` is a made-up op"));
        }
        if name.contains('.') {
            return None;
        }
        let is_mid_statement =
            statement.head != self.token && !outline.tokens[self.token].starts_line;
        if is_mid_statement {
            return self.excuse_syntax(id);
        }
        let line = (self.token + 1..outline.tokens.len())
            .take_while(|&it| !outline.tokens[it].starts_line);
        let has_names = line
            .into_iter()
            .any(|it| matches!(outline.tokens[it].kind, Kind::Value | Kind::Symbol));
        let is_capital = name.starts_with(char::is_uppercase);
        if outline.tokens[self.token].starts_line
            && !has_names
            && (is_capital || statement.parent.is_none() && self.token == statement.head)
        {
            return Some("it holds text that is no MLIR".into());
        }
        // Once a region is taken out of its op, no judge knows what dialect the op implied.
        let is_taken_out = self.part.statements.binary_search(&id).is_ok();
        let parent = statement.parent.filter(|_| is_taken_out)?;
        let is_decided = |op: &std::sync::Arc<opbook_ods::Op>| {
            op.default_dialect.is_some() || !op.declares_default_dialect
        };
        let has_values = statement.head > statement.tokens.start
            || outline.kind(self.token + 1) == Some(Kind::Value);
        let is_sure = fragment.definition(parent).is_some_and(is_decided) && has_values;
        (!is_sure).then(|| format!("only the op around `{name}` knows what it means"))
    }

    /// The op that `name` must be a slip for, though its dialect does not exist.
    pub(super) fn intended_op(&self, name: &str) -> Option<String> {
        let own = self.fragment.dialect.filter(|own| self.judge.knows(own))?;
        let (dialect, mnemonic) = name.split_once('.')?;
        let is_slip = opbook_source::nearest(dialect, [own]).is_some() && dialect.len() > 3;
        let candidates = [Some(name), is_slip.then_some(mnemonic)].into_iter().flatten();
        let mut names = candidates.map(|rest| format!("{own}.{rest}"));
        names.find(|name| find_op(self.fragment.context, name).is_some())
    }

    fn excuse_syntax(&self, id: StatementId) -> Option<String> {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let statement = &outline.statements[id];
        let next = self.token + usize::from(self.is_after);
        let is_expectation = self.fault.message.contains("expected");
        let opens = |token| usize::from("([<{".chars().any(|bracket| outline.is(token, bracket)));
        let is_elision = |&token: &usize| outline.tokens[token].kind == Kind::Ellipsis;
        if let Some(elision) = outline.own_tokens(id).find(is_elision)
            && !(is_expectation && statement.head < next && next + opens(next) < elision)
        {
            return Some("elided".into());
        }
        if statement.form == Form::Literal
            && !matches!(outline.kind(statement.head), Some(Kind::Hash | Kind::Bang | Kind::Word))
        {
            return Some("it holds data that is no MLIR".into());
        }
        if statement.form == Form::Literal && self.says("trailing type") {
            return Some("the attribute takes its type from an op".into());
        }
        let lacks = |region: &Region| {
            let is_cut = region.statements.iter().any(|&it| !self.part.shows(fragment, it));
            let near = [region.open, region.close.unwrap_or(region.open)].contains(&next);
            let is_about_op = next <= statement.head && !is_expectation;
            let is_about_body =
                self.says(OF_BODIES) && (next <= statement.head || next > region.open);
            (is_cut || fragment.is_abridged(region)) && (near || is_about_op || is_about_body)
        };
        if statement.regions.iter().any(lacks) {
            return Some("elided".into());
        }
        let guess = self.guesses(id).find(|&token| {
            [self.token, next].contains(&token) || self.names(token) || self.fits_a_guess(token)
        });
        guess.map(|token| self.describe_guess(token))
    }

    /// Whether a wrong guess for `token` could have led to this message about a whole type or op.
    fn fits_a_guess(&self, token: usize) -> bool {
        let is_spelt_out = self.says(OF_GRAMMAR);
        let is_conflict = matches!(self.fault.kind, FaultKind::TypeConflict { .. });
        !is_spelt_out && self.says(OF_TYPES) && (!is_conflict || self.fragment.is_alias(token))
    }

    fn excuse_verification(&self, id: StatementId) -> Option<String> {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let statement = &outline.statements[id];
        let kind = &self.fault.kind;
        let is_top = self.part.statements.binary_search(&id).is_ok();
        let is_code = *kind == FaultKind::Verifier;
        let elided = || Some("elided".to_owned());
        let outside = || Some(format!("it depends on its surroundings: {}", self.fault.message));

        let siblings = fragment.region_of(id);
        let cut =
            |region: &Region| region.statements.iter().any(|&it| !self.part.shows(fragment, it));
        let lacks = |region| cut(region) || fragment.is_abridged(region);
        let is_among_gaps = siblings.is_some_and(lacks);
        let has_gaps = statement.regions.iter().any(lacks);
        let holds_gaps = outline.family(id).any(|it| !self.part.shows(fragment, it));
        let is_hollow = statement.regions.iter().any(|region| region.statements.is_empty());
        let may_be_attributes =
            statement.regions.iter().any(|it| it.statements.len() == 1 && cut(it));
        match kind {
            FaultKind::Terminator if is_top && statement.regions.is_empty() => return outside(),
            FaultKind::Terminator if is_among_gaps || has_gaps || is_hollow => return elided(),
            FaultKind::Parent if is_top => return outside(),
            _ if is_code && holds_gaps => return elided(),
            _ if (has_gaps || is_hollow && is_code) && self.says(OF_BODIES) => return elided(),
            _ if is_code && is_among_gaps && self.says(OF_BODIES) => return elided(),
            _ if may_be_attributes && self.says("attribute") => return elided(),
            _ => {}
        }
        if let Some(symbol) = self.undefined_symbol(id)
            && (*kind == FaultKind::UndefinedSymbol || self.says(OF_SYMBOLS) || self.names(symbol))
            && (*kind != FaultKind::Constraint)
        {
            return Some(format!("`{}` is not defined", outline.word(symbol)));
        }
        let is_branch = fragment.has(id, Kind::Block) && statement.form == Form::Op;
        let is_exposed = is_top || is_among_gaps;
        if is_code
            && (self.says(OF_PLACE) && (statement.regions.is_empty() || !self.says("region|body"))
                || is_top && (fragment.is_terminator(id) && !is_branch || self.says("successor"))
                || self.says(OF_PRODUCERS) && self.uses_unknown_values(id)
                || self.says(OF_USERS) && is_exposed)
        {
            return outside();
        }
        let guess = self.guesses(id).find(|&token| {
            is_code || fragment.is_alias(token) && self.says(OF_TYPES) || self.names(token)
        });
        guess.map(|token| self.describe_guess(token))
    }

    /// The aliases and the types and attributes of unknown dialects that bear on a statement.
    fn guesses(&self, id: StatementId) -> impl Iterator<Item = usize> {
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

    fn describe_guess(&self, token: usize) -> String {
        match self.fragment.dialect_at(token) {
            Some(dialect) => format!("dialect `{dialect}` not found"),
            None => format!("`{}` is not defined", self.fragment.outline.word(token)),
        }
    }

    /// Whether the message has the name at `token`.
    fn names(&self, token: usize) -> bool {
        let name = self.fragment.outline.word(token).trim_start_matches(['#', '!', '@']);
        self.fault
            .message
            .split(|c: char| !c.is_alphanumeric() && !"_.$".contains(c))
            .any(|word| word == name || word.strip_prefix("opbook.") == Some(name))
    }

    fn undefined_symbol(&self, id: StatementId) -> Option<usize> {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let all = self.part.statements.iter().flat_map(|&top| outline.family(top));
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
        let declares = |token: usize| fragment.form(outline.owners[token]) == Form::Declaration;
        let top = self.part.top(fragment, id).unwrap_or(id);
        let is_free = |token: usize| {
            let same = |other: usize| outline.word(other) == outline.word(token);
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
    let around = outline.lineage(id).flat_map(|id| outline.remarks(id));
    let mut remarks = around.chain(outline.remarks(0).filter(|it| it.contains("pseudo")));
    remarks.any(|remark| mentions(remark, DISCLAIMERS))
}

/// `phrases` are divided by `|`.
fn mentions(text: &str, phrases: &str) -> bool {
    let text = text.to_lowercase();
    phrases.split('|').any(|phrase| text.contains(phrase))
}
