//! Writes a cut as text: the test's own words and line breaks, indented anew.

use std::collections::BTreeSet;

use opbook_syntax::{Form, Kind, StatementId, TokenId, Tokens, lit};

use crate::cut::Cut;

/// An alias of a type or attribute that is no longer than this is spelt out where it is used.
const LONGEST_INLINED: usize = 28;

/// Which comments are printed. Those for lit and FileCheck never are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comments {
    None,
    /// Those beside a statement and directly above it, and the empty lines between statements.
    Remarks,
}

pub(crate) struct Printer<'c, 'm, 't> {
    cut: &'c Cut<'m, 't>,
    comments: Comments,
    out: String,
    /// The aliases that the text so far uses.
    aliases: BTreeSet<StatementId>,
}

impl Cut<'_, '_> {
    /// The kept statements after the aliases that they use, ending in a line break.
    pub(crate) fn text(&self, comments: Comments) -> String {
        let mut printer = Printer::new(self, comments);
        self.roots().into_iter().for_each(|id| printer.statement(id, 0));
        printer.finish()
    }
}

impl<'c, 'm, 't> Printer<'c, 'm, 't> {
    pub(crate) fn new(cut: &'c Cut<'m, 't>, comments: Comments) -> Self {
        Printer { cut, comments, out: String::new(), aliases: BTreeSet::new() }
    }

    pub(crate) fn finish(mut self) -> String {
        let body = std::mem::take(&mut self.out);
        for id in self.used_aliases() {
            self.statement(id, 0);
        }
        if self.comments == Comments::Remarks && !self.out.is_empty() {
            self.out.push('\n');
        }
        self.new_line(0);
        self.out + &body + "\n"
    }

    /// The aliases that the text so far needs, directly or through others, in the test's order.
    pub(crate) fn used_aliases(&self) -> BTreeSet<StatementId> {
        let module = self.cut.module;
        let mut all = self.aliases.clone();
        let mut pending: Vec<StatementId> = all.iter().copied().collect();
        while let Some(id) = pending.pop() {
            let used = module.own_tokens(id).filter_map(|token| module.alias(token));
            pending.extend(used.filter(|&it| self.inlined(it).is_none() && all.insert(it)));
        }
        all
    }

    pub(crate) fn line(&mut self, indent: usize, text: &str) {
        self.new_line(indent);
        self.out.push_str(text);
    }

    /// Some tokens on one line, which is returned and not printed. Their aliases will be.
    pub(crate) fn spell(&mut self, tokens: Tokens) -> String {
        let module = self.cut.module;
        let mut text = String::new();
        for token in tokens.clone() {
            if token > tokens.start && !module.outline.is_joined(token) {
                text.push(' ');
            }
            text.push_str(self.word(token));
        }
        text
    }

    pub(crate) fn statement(&mut self, id: StatementId, indent: usize) {
        let (cut, outline) = (self.cut, &self.cut.module.outline);
        let statement = &outline.statements[id];
        let first = statement.tokens.start;
        let is_inline = !outline.tokens[first].starts_line && self.out.ends_with('{');
        if is_inline {
            self.out.push(' ');
        } else {
            let indent =
                if statement.form == Form::Label { indent.saturating_sub(2) } else { indent };
            self.remarks_above(first, indent);
            self.new_line(indent);
        }
        if cut.narrowed.as_ref().is_some_and(|it| it.bare_terminator == Some(id)) {
            let name = outline.op_name(id).unwrap_or_default();
            return self.out.push_str(name);
        }
        for (index, mut range) in cut.module.own_ranges(id).into_iter().enumerate() {
            if let Some(narrowed) =
                cut.narrowed.as_ref().filter(|it| it.function == id && index == 0)
            {
                self.tokens(id, range.start.to(narrowed.replaced.start), indent);
                let arguments: Vec<_> =
                    narrowed.arguments.iter().map(|it| self.spell(it.clone())).collect();
                self.out.extend(["(", &arguments.join(", "), ")"]);
                if outline.is_joined(narrowed.replaced.end) {
                    self.out.push(' ');
                }
                range.start = narrowed.replaced.end;
            }
            self.tokens(id, range, indent);
            let children = statement.regions.get(index).map_or(&[][..], |it| &it.statements);
            for &child in children.iter().filter(|it| cut.kept.contains(it)) {
                self.statement(child, indent + 2);
            }
        }
    }

    fn tokens(&mut self, id: StatementId, tokens: Tokens, indent: usize) {
        let (module, outline) = (self.cut.module, &self.cut.module.outline);
        let statement = &outline.statements[id];
        let margin = outline.tokens[statement.tokens.start].indent;
        let is_omitted = |at: TokenId| self.cut.omitted.as_ref().is_some_and(|it| it.contains(at));
        for at in tokens.filter(|&at| !is_omitted(at)).collect::<Vec<_>>() {
            let token = outline.tokens[at];
            let closes_region = statement.regions.iter().any(|it| it.close == Some(at));
            let opens_region = statement.regions.iter().any(|it| it.open == at);
            if at == statement.tokens.start {
                // `statement` has started the line.
            } else if token.starts_line && closes_region {
                self.new_line(indent);
            } else if token.starts_line && !opens_region {
                self.remarks_above(at, indent + 2);
                self.new_line(indent + token.indent.saturating_sub(margin));
            } else if !outline.is_joined(at) {
                self.out.push(' ');
            }
            let is_root = statement.parent.is_some_and(|it| !self.cut.kept.contains(&it));
            let lacks_prefix = token.kind == Kind::Word && !outline.word(at).contains('.');
            match module.name(id).filter(|_| is_root && at == statement.head && lacks_prefix) {
                // The op that let it leave out its dialect is gone.
                Some(name) => self.out.push_str(&name),
                None if at == statement.tokens.start => self.out.push_str(outline.word(at)),
                None => {
                    let word = self.word(at);
                    self.out.push_str(word);
                }
            }
            self.remark_beside(at);
        }
    }

    /// What to print for a token. An alias is either spelt out, or noted for [`Printer::finish`].
    fn word(&mut self, token: TokenId) -> &'t str {
        let module = self.cut.module;
        let alias = module.alias(token);
        alias.and_then(|it| self.inlined(it)).unwrap_or_else(|| {
            self.aliases.extend(alias);
            module.outline.word(token)
        })
    }

    /// The value of an alias, if that is hardly longer than its name would be.
    fn inlined(&self, alias: StatementId) -> Option<&'t str> {
        let (module, outline) = (self.cut.module, &self.cut.module.outline);
        let tokens = &outline.statements[alias].tokens;
        let value = (tokens.start + 2).to(tokens.end);
        if self.comments == Comments::Remarks || value.is_empty() {
            return None;
        }
        let text = &outline.text[outline.bytes(value.clone())];
        // `#q = 7 : i64` may stand where its value could not, as in a list with a type after it.
        let is_closed = outline.kind(tokens.start) == Some(Kind::Bang) && !text.starts_with('(')
            || text.starts_with('#') && text.ends_with('>');
        let is_simple = !text.contains('\n') && value.clone().all(|it| module.alias(it).is_none());
        (is_closed && is_simple && text.len() <= LONGEST_INLINED).then_some(text)
    }

    fn new_line(&mut self, indent: usize) {
        if !self.out.is_empty() {
            self.out.push('\n');
        }
        self.out.extend(std::iter::repeat_n(' ', indent));
    }

    fn remarks_above(&mut self, token: TokenId, indent: usize) {
        if self.comments == Comments::None {
            return;
        }
        let outline = &self.cut.module.outline;
        let start = token.previous().map_or(0, |it| outline.tokens[it].end);
        let mut lines: Vec<&str> =
            outline.text[start..outline.tokens[token].start].split('\n').map(str::trim).collect();
        // The last is the token's own line, and the first is that of the token before.
        lines.pop();
        let lines = lines.get(usize::from(token > TokenId::FIRST)..).unwrap_or_default();
        let gap = lines.iter().rposition(|line| line.is_empty());
        if gap.is_some() && !self.out.ends_with('{') {
            self.new_line(0);
        }
        for line in &lines[gap.map_or(0, |it| it + 1)..] {
            if !lit::is_directive(line) && *line != "//" {
                self.line(indent, line);
            }
        }
    }

    fn remark_beside(&mut self, token: TokenId) {
        if self.comments == Comments::None {
            return;
        }
        let outline = &self.cut.module.outline;
        let rest = outline.text[outline.tokens[token].end..].trim_start_matches([' ', '\t']);
        if rest.starts_with("//") {
            let comment = rest.lines().next().unwrap_or(rest).trim_end();
            if !lit::is_directive(comment) {
                self.out.extend([" ", comment]);
            }
        }
    }
}
