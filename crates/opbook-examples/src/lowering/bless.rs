//! Writes what a pipeline made as an `after` block.

use opbook_syntax::{Form, Outline, StatementId, TokenId};
use rustc_hash::FxHashMap;

use super::Contents;
use super::tree::Node;
use crate::complete::Fragment;

/// The module `actual` in place of the block `old`. `inputs` name the arguments of our function.
pub(crate) fn as_block(actual: &Fragment, inputs: &[&str], old: &Fragment) -> String {
    let outline = &actual.outline;
    let mut contents = Contents::of_module(actual);
    // The terminator is ours, and says nothing, unless no op is left to show.
    let is_ours = |last: &Node| last.name.ends_with("return");
    if contents.body.len() > 1 && contents.body.last().is_some_and(is_ours) {
        contents.body.pop();
    }
    // The printer's names for the arguments are all replaced, so only its other names can clash.
    let is_unused = |name: &&&str| {
        contents.arguments.contains(name)
            || outline.tokens.ids().all(|it| outline.word(it) != **name)
    };
    let is_same_list = contents.arguments.len() == inputs.len();
    let is_distinct = |name: &&str| inputs.iter().filter(|it| *it == name).count() == 1;
    let mut names = FxHashMap::default();
    if is_same_list {
        for (position, (&printed, written)) in contents.arguments.iter().zip(inputs).enumerate() {
            let name = match is_distinct(written) && is_unused(&written) {
                true => (*written).to_owned(),
                false => format!("%input{position}"),
            };
            names.insert(printed, name);
        }
    }

    let aliases = outline.top.iter().copied().filter(|&id| actual.form(id) == Form::Alias);
    let mut text = String::new();
    let none = FxHashMap::default();
    aliases.for_each(|id| push_statements(&mut text, actual, &[id], &none));
    let ids = |nodes: &[Node]| nodes.iter().map(|node| node.statement).collect::<Vec<_>>();
    let has_header = contents.header.as_ref().is_some_and(|header| !header.is_empty());
    let shows_module = has_header || !contents.has_op() || Contents::of_block(old).header.is_some();
    if shows_module && contents.body.is_empty() {
        push_statements(&mut text, actual, &ids(&Node::list(actual, &outline.top)), &none);
    } else {
        push_statements(&mut text, actual, &ids(&contents.globals), &none);
        push_statements(&mut text, actual, &ids(&contents.body), &names);
    }
    with_comments(text, old)
}

fn push_statements(
    text: &mut String,
    module: &Fragment,
    statements: &[StatementId],
    names: &FxHashMap<&str, String>,
) {
    let outline = &module.outline;
    let indent = |&id: &StatementId| outline.tokens[outline.statements[id].tokens.start].indent;
    let margin = statements.first().map_or(0, indent);
    for &id in statements {
        let tokens = outline.statements[id].tokens.clone();
        for at in tokens.clone() {
            let token = &outline.tokens[at];
            if at > tokens.start && token.starts_line {
                text.push('\n');
                text.push_str(&" ".repeat(token.indent.saturating_sub(margin)));
            } else if at > tokens.start && !outline.is_joined(at) {
                text.push(' ');
            }
            let word = outline.word(at);
            text.push_str(names.get(word).map_or(word, String::as_str));
        }
        text.push('\n');
    }
}

/// `text` with the comments of the block that it replaces. Each goes to the op of the same name as
/// the one that it stood by; if there is none, it stays next to the comment before it.
fn with_comments(text: String, old: &Fragment) -> String {
    let (old, new) = (&old.outline, Outline::new(&text, &|_| true));
    let lines: Vec<&str> = text.lines().collect();
    let line_of = |id: StatementId| {
        text[..new.tokens[new.statements[id].tokens.start].start].matches('\n').count()
    };
    let twin = |id: StatementId| {
        let name = old.op_name(id)?;
        let earlier = StatementId::FIRST.to(id).filter(|&it| old.op_name(it) == Some(name)).count();
        new.statements.ids().filter(|&it| new.op_name(it) == Some(name)).take(earlier + 1).last()
    };
    let (mut above, mut beside) = (vec![Vec::new(); lines.len() + 1], vec![None; lines.len() + 1]);
    let mut line = 0;
    for comment in &old.comments {
        let next = old.tokens.first_not(|token| token.start < comment.start);
        let is_on_its_line =
            |&token: &TokenId| !old.text[old.tokens[token].end..comment.start].contains('\n');
        let trailed = next.previous().filter(is_on_its_line);
        let owner = old.owners.get(trailed.unwrap_or(next));
        let target = owner.and_then(|&id| twin(id)).map(line_of);
        let is_last = owner.is_none() && !old.tokens.is_empty();
        line = target.unwrap_or(if is_last { lines.len() } else { line });
        let comment = old.text[comment.clone()].trim_end();
        match trailed.and(target) {
            Some(line) if beside[line].is_none() => beside[line] = Some(comment),
            _ => above[line].push(comment),
        }
    }
    let mut block = String::new();
    for (number, comments) in above.iter().enumerate() {
        let code = lines.get(number).copied().unwrap_or_default();
        let margin = &code[..code.len() - code.trim_start().len()];
        comments.iter().for_each(|comment| block.extend([margin, comment, "\n"]));
        match beside[number] {
            Some(comment) => block.extend([code, " ", comment, "\n"]),
            None if number < lines.len() => block.extend([code, "\n"]),
            None => {}
        }
    }
    block
}
