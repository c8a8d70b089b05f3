//! Makes a module of a fragment, by putting it in a function that takes its undefined values.

use std::fmt::Write;

use opbook_ir::ParseOptions;
use opbook_syntax::{Kind, StatementId, TokenId, Tokens};

use crate::cut::Cut;
use crate::module::{FUNCTION, Module, Source};
use crate::print::{Comments, Printer};

/// `None` unless the test has the fragment in a `func.func` too, and the types can be told.
pub(crate) fn in_function(fragment: &Cut, subject: StatementId) -> Option<String> {
    let (module, outline) = (fragment.module, &fragment.module.outline);
    let function = module.scope(subject).filter(|&it| module.is_named(it, FUNCTION))?;
    if fragment.kept.contains(&function) {
        return None;
    }
    let is_inside = |id: &StatementId| module.ancestors(*id).any(|it| it == function);
    let (body, globals): (Vec<_>, Vec<_>) = fragment.roots().into_iter().partition(is_inside);
    let write = |mut printer: Printer, arguments: &str, last: &str| {
        globals.iter().for_each(|&id| printer.statement(id, 0));
        printer.line(0, &format!("func.func @example({arguments}) {{"));
        body.iter().for_each(|&id| printer.statement(id, 2));
        printer.line(2, last);
        printer.line(0, "}");
        printer.finish()
    };

    let mut free = fragment.free.clone();
    free.sort_unstable();
    let mut printer = Printer::new(fragment, Comments::None);
    let mut parsed = None;
    let mut arguments: Vec<String> = Vec::new();
    for token in free {
        // One name stands for several values in `%pair#1`.
        if outline.kind(token + 1) == Some(Kind::Hash) && outline.is_joined(token + 1) {
            return None;
        }
        let name = outline.word(token);
        let ty = match written_type(module, token) {
            Some(tokens) => printer.spell(tokens),
            None => {
                let types = parsed.get_or_insert_with(|| {
                    parsed_types(fragment, |last| {
                        write(Printer::new(fragment, Comments::None), "", last)
                    })
                });
                types.iter().find(|(own, _)| own == name)?.1.clone()
            }
        };
        let argument = format!("{name}: {ty}");
        if !arguments.contains(&argument) {
            arguments.push(argument);
        }
    }
    Some(write(printer, &arguments.join(", "), "return"))
}

/// The tokens of `T`, if the value at `token` is an argument that is declared as `%name: T`.
fn written_type(module: &Module, token: TokenId) -> Option<Tokens> {
    let outline = &module.outline;
    let Source::Argument(_, declared) = module.source(token)? else { return None };
    let is_listed = outline.is(declared - 1, '(') || outline.is(declared - 1, ',');
    if !is_listed || !outline.is(declared + 1, ':') || outline.is(declared + 2, '(') {
        return None;
    }
    let name = declared + 2;
    let last = if outline.is(name + 1, '<') { outline.closing(name + 1)? } else { name };
    Some(name.to(last + 1))
}

/// The types that opbook's parser finds for the fragment's undefined values, with the test's
/// aliases. `write` gives the function, with its argument as the last statements.
fn parsed_types(fragment: &Cut, write: impl Fn(&str) -> String) -> Vec<(String, String)> {
    let (module, outline) = (fragment.module, &fragment.module.outline);
    let mut printer = Printer::new(fragment, Comments::None);
    fragment.roots().into_iter().for_each(|id| printer.statement(id, 0));
    let name_of = |id: StatementId| outline.word(outline.statements[id].tokens.start);
    let aliases: Vec<&str> =
        printer.used_aliases().into_iter().map(name_of).filter(|it| it.starts_with('!')).collect();
    // A value of each alias's type shows how the parser spells that type.
    let mut probes = String::new();
    for (index, alias) in aliases.iter().enumerate() {
        let _ = writeln!(probes, "\"opbook.probe\"(%opbook_{index}) : ({alias}) -> ()");
    }
    let text = write(&(probes + "return"));
    let options = ParseOptions { free_values: true, allow_unregistered: true };
    let Ok(parsed) = opbook_ir::parse(module.context, &text, options) else { return Vec::new() };

    let (mut types, mut spellings) = (Vec::new(), Vec::new());
    for free in &parsed.free_values {
        let rest = &text[free.offset..];
        let is_part = |c: char| c.is_ascii_alphanumeric() || "%_.$-".contains(c);
        let name = &rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())];
        let ty = parsed.ir.ty(free.value);
        match name.strip_prefix("%opbook_").and_then(|it| aliases.get(it.parse::<usize>().ok()?)) {
            _ if !ty.is_writable() => {}
            Some(alias) => spellings.push((ty.to_string(), *alias)),
            None => types.push((name.to_owned(), ty.to_string())),
        }
    }
    spellings.sort_by_key(|(spelling, _)| std::cmp::Reverse(spelling.len()));
    for (_, ty) in &mut types {
        for (spelling, alias) in &spellings {
            // Without a closing `>`, it could be the start of another type's name.
            if ty == spelling || spelling.ends_with('>') {
                *ty = ty.replace(spelling, alias);
            }
        }
    }
    types
}
