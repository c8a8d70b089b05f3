//! Declares what the statements use but do not define: values, blocks and functions.

use opbook_judge::FunctionOp;
use opbook_syntax::{Form, Kind, StatementId, TokenId, Tokens};
use rustc_hash::FxHashSet;

use super::{CAST, Origin, Writer};
use crate::complete::frame::ANY_TERMINATOR;
use crate::complete::part::Binding;

/// The type of a free value until a judge has said what it should be.
const UNKNOWN_TYPE: &str = "!opbook.unknown";

impl<'w> Writer<'w> {
    /// Declares the functions that are called but not defined, as their calls describe them.
    pub(super) fn callees(
        &mut self,
        function: &FunctionOp,
        globals: &[StatementId],
        body: &[StatementId],
    ) {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let all = globals.iter().chain(body).flat_map(|&id| outline.subtree(id));
        let mut known: FxHashSet<_> =
            all.clone().filter_map(|id| fragment.defined_symbol(id)).collect();
        for id in all {
            let statement = &outline.statements[id];
            let callee = outline.word(statement.head + 1);
            let names =
                |op: &std::sync::Arc<opbook_ods::Op>| function.references.contains(&&*op.name);
            if fragment.definition(id).is_some_and(names)
                && callee.starts_with('@')
                && self.part.shows_token(fragment, statement.head)
                && let Some(signature) =
                    outline.after_colon(statement.head.to(statement.tokens.end))
                && outline.is(signature.start, '(')
                && known.insert(callee)
            {
                self.push(Origin::Supplied(id), &format!("{} private {callee}", function.name));
                self.tokens(signature);
                self.push(Origin::Supplied(id), "\n");
            }
        }
    }

    /// Supplies the blocks that `statements` branch to but do not define.
    pub(super) fn missing_blocks(&mut self, statements: &[StatementId]) {
        let (fragment, outline) = (self.fragment, &self.fragment.outline);
        let labels = statements.iter().filter(|&&id| fragment.form(id) == Form::Label);
        let mut known: FxHashSet<_> =
            labels.map(|&id| outline.word(outline.statements[id].head)).collect();
        for &id in statements.iter().filter(|&&id| self.part.shows(fragment, id)) {
            for token in outline.own_tokens(id) {
                if outline.tokens[token].kind != Kind::Block || !known.insert(outline.word(token)) {
                    continue;
                }
                let close =
                    outline.is(token + 1, '(').then(|| outline.closing(token + 1)).flatten();
                let types = close.and_then(|close| outline.after_colon((token + 2).to(close)));
                let types = types.map(|types| outline.items(types)).unwrap_or_default();
                let argument =
                    |ty: Tokens| format!("%opbook_{}: {}", ty.start, self.spelt(ty.clone()));
                let arguments = types.into_iter().map(argument).collect::<Vec<_>>().join(", ");
                let block = format!("{}({arguments}):\n{ANY_TERMINATOR}\n", outline.word(token));
                self.push(Origin::Supplied(id), &block);
            }
        }
    }

    pub(super) fn place_free_values(&mut self) {
        let (fragment, part) = (self.fragment, self.part);
        let outline = &fragment.outline;
        let mut seen = FxHashSet::default();
        for (index, free) in part.free.iter().enumerate() {
            let region = part.barrier(fragment, free.token).and_then(|id| {
                outline.statements[id].regions.iter().rfind(|region| region.open < free.token)
            });
            let place = region.map(|region| match region.statements.first() {
                Some(&first) if fragment.form(first) == Form::Label => {
                    outline.statements[first].tokens.end - 1
                }
                _ => region.open,
            });
            if part.shows_token(fragment, free.token)
                && let Some(&binding) = self.written.bindings.get(&free.token)
                && !matches!(binding, Binding::Result(_))
                && seen.insert((outline.word(free.token), binding, self.number(free.token), place))
            {
                self.declared.entry(place).or_default().push(index);
            }
        }
    }

    /// The `#1` after a value's token.
    pub(super) fn number(&self, token: TokenId) -> Option<&'w str> {
        self.fragment.is_result_number(token + 1).then(|| self.fragment.outline.word(token + 1))
    }

    pub(super) fn arguments(&mut self) {
        for (position, index) in self.declared.remove(&None).into_iter().flatten().enumerate() {
            let (name, ty) = self.free(index);
            self.written.arguments.push(self.part.free[index].token);
            let comma = if position == 0 { "" } else { ", " };
            self.push(Origin::Free(index), &format!("{comma}{name}: {ty}"));
        }
    }

    pub(super) fn declarations(&mut self, place: Option<TokenId>) {
        for index in self.declared.remove(&place).into_iter().flatten() {
            let (name, ty) = self.free(index);
            self.push(Origin::Free(index), &format!("\n{name} = {CAST} to {ty}\n"));
        }
    }

    fn free(&mut self, index: usize) -> (String, &'w str) {
        let free = &self.part.free[index];
        (self.value(free.token), free.ty.as_deref().unwrap_or(UNKNOWN_TYPE))
    }
}
