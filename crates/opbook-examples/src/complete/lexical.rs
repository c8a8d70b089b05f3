//! Faults that show in text which only C++ can parse.
//!
//! Whatever an op's or a type's own parser does, it gets its tokens from MLIR's lexer, and hands
//! `!dialect.name` and `#dialect.name` to that dialect.

use opbook_ir::ErrorKind;
use opbook_judge::{Fault, FaultKind};
use opbook_syntax::{Form, Kind, StatementId, TokenId};

use super::blame::is_disclaimed;
use super::{Completion, Fragment, PlacedFault};

impl Completion<'_> {
    /// Looks for them, unless the embedded engine has read and checked everything.
    pub(crate) fn inspect_tokens(&mut self) {
        let (fragment, outline, findings) =
            (self.fragment, &self.fragment.outline, &mut self.findings);
        let is_all_checked = findings.unread.is_empty() && findings.unverified.is_none();
        if is_all_checked
            || findings.errors.len() >= self.reading.most_errors
            || outline.is_grammar()
        {
            return;
        }
        let is_plain_op = |&id: &StatementId| {
            let is_reported =
                |it: &PlacedFault| outline.owners[outline.token_at(it.range.start)] == id;
            (fragment.definition(id).is_some() || fragment.form(id) == Form::Literal)
                && !fragment.has(id, Kind::Ellipsis)
                && !findings.errors.iter().any(is_reported)
        };
        let faults = outline.statements.ids().filter(is_plain_op).filter_map(|id| {
            let fault = fragment
                .definition(id)
                .and_then(|_| stray_character(fragment, id))
                .or_else(|| unknown_name(fragment, id));
            let is_excused = || self.reading.expected.is_none() && is_disclaimed(outline, id);
            if fault.is_some() && is_excused() { None } else { fault }
        });
        let placed = |(token, fault): (TokenId, Fault)| PlacedFault {
            fault,
            range: outline.span(token),
            earlier: None,
            found: Some(outline.tokens[token].start),
        };
        let room = self.reading.most_errors - findings.errors.len();
        let faults: Vec<_> = faults.map(placed).take(room).collect();
        findings.errors.extend(faults);
        findings.errors.sort_by_key(|placed| placed.range.start);
    }
}

/// Between angle brackets a dialect may read anything.
fn stray_character(fragment: &Fragment, id: StatementId) -> Option<(TokenId, Fault)> {
    let outline = &fragment.outline;
    let (mut angles, mut open) = (0usize, Vec::new());
    let fault =
        |token, message: String| Some((token, Fault::new(FaultKind::Syntax, None, message)));
    for token in outline.own_tokens(id) {
        let Kind::Punctuation(mark) = outline.tokens[token].kind else { continue };
        match mark {
            '<' => angles += 1,
            '>' => angles = angles.saturating_sub(1),
            _ if angles > 0 => {}
            '(' | '[' | '{' => open.push(mark),
            ')' | ']' | '}' if open.pop().is_none() && !is_balanced(fragment) => {
                return fault(token, format!("this `{mark}` closes nothing"));
            }
            '$' => {
                return fault(token, "MLIR has no `$`; the name of a value starts with `%`".into());
            }
            ';' => return fault(token, "MLIR has no `;`; a comment starts with `//`".into()),
            _ => {}
        }
    }
    None
}

/// If the whole is balanced, a bracket too many in one statement is our mistake in dividing them.
fn is_balanced(fragment: &Fragment) -> bool {
    let count = |marks: &str| {
        let is_one = |kind| matches!(kind, Kind::Punctuation(mark) if marks.contains(mark));
        fragment.outline.tokens.iter().filter(|token| is_one(token.kind)).count()
    };
    count("([{") >= count(")]}")
}

fn unknown_name(fragment: &Fragment, id: StatementId) -> Option<(TokenId, Fault)> {
    let outline = &fragment.outline;
    outline.own_tokens(id).filter(|&token| outline.word(token).contains('.')).find_map(|token| {
        let (context, name) = (fragment.context, outline.word(token));
        let error = match outline.tokens[token].kind {
            Kind::Bang => opbook_ir::parse_type(context, name).err()?,
            Kind::Hash => opbook_ir::parse_attribute(context, name, None).err()?,
            _ => return None,
        };
        let is_sure = error.certain && error.kind == ErrorKind::UnknownName;
        is_sure.then(|| (token, opbook_judge::fault(error, false)))
    })
}
