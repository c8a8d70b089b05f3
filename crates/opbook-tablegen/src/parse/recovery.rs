//! Going on after an error, so that one mistake hides no others and costs one definition at most.

use super::Parser;
use crate::lex::Kind;
use crate::report::Outcome;

/// Whether the token can begin a statement, and cannot stand inside a record.
pub(super) fn is_never_in_record(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Def | Defm | Class | Multiclass | Defset | Deftype | Foreach | If | End)
}

fn begins_statement(kind: Kind) -> bool {
    is_never_in_record(kind) || matches!(kind, Kind::Let | Kind::Defvar | Kind::Assert | Kind::Dump)
}

impl<'a, 'p, 's: 'a + 'p> Parser<'a, 'p, 's> {
    /// Reads a statement or an item of a body. If that fails, skips to where the next begins.
    #[inline]
    pub(super) fn or_skip(&mut self, read: impl FnOnce(&mut Self) -> Outcome) {
        let (start, locals) = (self.stream.span(), self.locals.len());
        if read(self).is_err() {
            self.locals.truncate(locals);
            self.operands.clear();
            self.bound = 0;
            self.skip(self.stream.span() == start);
        }
    }

    /// Takes the `;` after something that was read well, and so counts even without it.
    #[inline]
    pub(super) fn end_statement(&mut self) {
        if self.expect(Kind::Semicolon, "`;`").is_err() {
            self.skip(false);
        }
    }

    #[cold]
    fn skip(&mut self, mut must_move: bool) {
        let mut depth = std::mem::take(&mut self.open_braces);
        while !self.report.halted() {
            let kind = self.stream.kind();
            let surely_next =
                is_never_in_record(kind) && (kind == Kind::End || self.stream.starts_line());
            let next =
                surely_next || (depth == 0 && (begins_statement(kind) || kind == Kind::RBrace));
            if kind == Kind::End || (next && !must_move) {
                return;
            }
            must_move = false;
            self.stream.advance();
            match kind {
                Kind::Semicolon if depth == 0 => return,
                Kind::LBrace => depth += 1,
                Kind::RBrace => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
    }
}
