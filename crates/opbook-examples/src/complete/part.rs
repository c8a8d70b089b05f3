//! Statements that are judged together, and all that has been learnt about completing them.

use std::ops::Range;

use opbook_judge::FunctionOp;
use opbook_syntax::{Form, Kind, StatementId, TokenId, Tokens};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fragment::Fragment;
use super::frame::{Frame, Home};

/// Neighbouring statements of one region, or of the example's top level.
#[derive(Clone)]
pub(super) struct Part {
    pub statements: Vec<StatementId>,
    /// The last is in use; the others are for when the judge objects to it.
    pub frames: Vec<Frame>,
    /// Statements that are left out, with all that they hold.
    pub skipped: FxHashSet<StatementId>,
    /// Statements that turned out to belong in the module.
    pub hoisted: FxHashSet<StatementId>,
    /// Names that one statement must not take from an earlier one.
    pub detached: FxHashSet<(StatementId, String)>,
    pub free: Vec<Free>,
    /// Whether the frame's terminator is left out, lest the last statement read it as its own.
    pub is_open_ended: bool,
    pub rounds: usize,
}

/// A value that the statements use but do not define.
#[derive(Clone)]
pub(super) struct Free {
    /// One of its uses.
    pub token: TokenId,
    pub ty: Option<String>,
    /// Whether the type is this judge's own word, rather than a hint.
    pub is_settled: bool,
}

/// Tells apart values that share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Binding {
    /// A result of one of the part's own statements, by its token.
    Result(TokenId),
    /// Defined within this statement, or nowhere. Authors reuse names freely between statements.
    Local(StatementId),
    /// Defined nowhere, in an example whose statements form one program.
    Shared,
}

impl Part {
    /// Divides statements so that each part can stand in one block of one op.
    pub(super) fn divide(
        fragment: &Fragment,
        statements: &[StatementId],
        function: Option<FunctionOp>,
    ) -> Vec<Part> {
        let mut groups = vec![(Home::Anywhere, Vec::new())];
        let mut symbols = FxHashSet::default();
        let mut is_ended = false;
        for &id in statements {
            let (home, own) = (Home::of(fragment, id), fragment.form(id));
            let repeats = fragment.defined_symbol(id).is_some_and(|name| !symbols.insert(name));
            let follows_end = is_ended && own == Form::Op && !fragment.is_global(id);
            let last = groups.len() - 1;
            match groups[last].0.shared_with(&home) {
                Some(shared) if !repeats && !follows_end => groups[last].0 = shared,
                _ => {
                    groups.push((home, Vec::new()));
                    symbols = fragment.defined_symbol(id).into_iter().collect();
                    is_ended = false;
                }
            }
            groups.last_mut().expect("one is there from the start").1.push(id);
            is_ended = own != Form::Label && (is_ended || fragment.is_terminator(id));
        }
        let part = |(home, statements)| {
            let parent = if let Home::In(op) = home { Some(op) } else { None };
            Part::new(statements, Frame::candidates(fragment, parent, function))
        };
        groups.into_iter().filter(|(_, statements)| !statements.is_empty()).map(part).collect()
    }

    fn new(statements: Vec<StatementId>, frames: Vec<Frame>) -> Part {
        let (skipped, hoisted, detached, free) = Default::default();
        Part {
            statements,
            frames,
            skipped,
            hoisted,
            detached,
            free,
            is_open_ended: false,
            rounds: 0,
        }
    }

    /// The same, for some of the statements.
    pub(super) fn cut(&self, fragment: &Fragment, range: Range<usize>) -> Part {
        let mut part = Part::new(self.statements[range].to_vec(), self.frames.clone());
        let inside = |id: &StatementId| {
            fragment.form(*id) == Form::Alias || part.top(fragment, *id).is_some()
        };
        let skipped = self.skipped.iter().copied().filter(inside).collect();
        let free = self.free.iter().filter(|free| inside(&fragment.outline.owners[free.token]));
        part.free = free.cloned().collect();
        Part { skipped, hoisted: self.hoisted.clone(), detached: self.detached.clone(), ..part }
    }

    pub(super) fn frame(&self) -> &Frame {
        self.frames.last().expect("the plain frame is never given up")
    }

    /// The part's own statement that is, or holds, `id`.
    pub(super) fn top(&self, fragment: &Fragment, id: StatementId) -> Option<StatementId> {
        fragment.outline.enclosing(id).find(|id| self.statements.binary_search(id).is_ok())
    }

    /// Whether a statement is written into the module, given that those around it are.
    pub(super) fn shows(&self, fragment: &Fragment, id: StatementId) -> bool {
        !self.skipped.contains(&id)
            && match fragment.form(id) {
                Form::Gap => false,
                Form::Declaration => fragment.declared_types(id).is_some(),
                _ => true,
            }
    }

    /// Whether a token is written into the module.
    pub(super) fn shows_token(&self, fragment: &Fragment, token: TokenId) -> bool {
        let owner = fragment.outline.owners[token];
        self.top(fragment, owner).is_some_and(|top| {
            let mut within = fragment.outline.enclosing(owner).take_while(|&id| id >= top);
            within.all(|id| self.shows(fragment, id))
        })
    }

    pub(super) fn is_global(&self, fragment: &Fragment, id: StatementId) -> bool {
        let has_home = || matches!(Home::of(fragment, id), Home::In(_));
        self.hoisted.contains(&id) || fragment.is_global(id) && !has_home()
    }

    /// The innermost op around a token, within this part, whose regions see nothing outside them.
    pub(super) fn barrier(&self, fragment: &Fragment, token: TokenId) -> Option<StatementId> {
        let owner = fragment.outline.owners[token];
        let top = self.top(fragment, owner)?;
        let mut around = fragment.outline.enclosing(owner).skip(1).take_while(|&id| id >= top);
        around.find(|&id| fragment.is_isolated(id) || id == top && self.is_global(fragment, id))
    }

    /// The results of the nested statements that are left out, by name: where each can be used, and
    /// the statement. Once its definition is gone, a judge would take `%0` in one function for the
    /// `%0` of the next.
    fn orphans<'f>(
        &self,
        fragment: &Fragment<'f>,
    ) -> FxHashMap<&'f str, Vec<(Tokens, StatementId)>> {
        let outline = &fragment.outline;
        let mut skipped: Vec<_> = self.skipped.iter().copied().collect();
        skipped.retain(|id| self.statements.binary_search(id).is_err());
        skipped.sort();
        let mut orphans = FxHashMap::<_, Vec<_>>::default();
        for id in skipped {
            let Some(region) = fragment.region_of(id) else { continue };
            let end = region.close.unwrap_or(outline.tokens.end());
            for token in outline.results(id) {
                let scope = outline.statements[id].tokens.end.to(end);
                orphans.entry(outline.word(token)).or_default().push((scope, id));
            }
        }
        orphans
    }

    /// What each value's token means: the latest earlier result of that name, if there is one.
    pub(super) fn bind(
        &self,
        fragment: &Fragment,
        is_program: bool,
    ) -> FxHashMap<TokenId, Binding> {
        let outline = &fragment.outline;
        let mut bindings = FxHashMap::default();
        let mut results: FxHashMap<&str, TokenId> = FxHashMap::default();
        let orphans = self.orphans(fragment);
        for &id in &self.statements {
            let statement = &outline.statements[id];
            let body = match statement.form {
                Form::Label => statement.tokens.end,
                _ => statement.head,
            };
            let values =
                |tokens: Tokens| tokens.filter(|&token| outline.tokens[token].kind == Kind::Value);
            let is_closed = self.is_global(fragment, id);
            for token in values(body.to(statement.tokens.end)) {
                let name = outline.word(token);
                let is_detached =
                    !self.detached.is_empty() && self.detached.contains(&(id, name.to_owned()));
                let mut scopes = orphans.get(name).into_iter().flatten();
                if let Some(&(_, definer)) = scopes.rfind(|(scope, _)| scope.contains(token)) {
                    bindings.insert(token, Binding::Local(definer));
                    continue;
                }
                let binding = match results.get(name) {
                    _ if is_closed || is_detached => Binding::Local(id),
                    Some(&result) if self.barrier(fragment, token).is_none() => {
                        Binding::Result(result)
                    }
                    _ if is_program => Binding::Shared,
                    _ => Binding::Local(id),
                };
                bindings.insert(token, binding);
            }
            for token in values(statement.tokens.start.to(body)) {
                let name = outline.word(token);
                // A name given twice in one list stays an error.
                let twin = results.get(name).filter(|&&twin| twin >= statement.tokens.start);
                bindings.insert(token, Binding::Result(*twin.unwrap_or(&token)));
                match self.shows(fragment, id) {
                    true => results.insert(name, token),
                    false => results.remove(name),
                };
            }
        }
        bindings
    }
}
