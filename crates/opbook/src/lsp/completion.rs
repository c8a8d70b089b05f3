//! Completion of op names in examples, and of argument names in prose.

use std::collections::BTreeMap;

use lsp_types::{CompletionItem, CompletionItemKind as Kind, CompletionResponse, TextEdit};
use opbook_ods::{Definition, Model};

use super::analysis::{Analysis, Surroundings};

/// By label: the kind and the detail.
type Items = BTreeMap<String, (Kind, String)>;

pub(super) fn completion(analysis: &Analysis, offset: usize) -> Option<CompletionResponse> {
    let typed = analysis.name_at(offset, true).start..offset;
    let (before, word) = (&analysis.text()[..typed.start], &analysis.text()[typed.clone()]);
    let items = match analysis.surroundings(offset) {
        Surroundings::TableGen => return None,
        Surroundings::Example if before.ends_with(['%', '@', '^', '`']) => return None,
        Surroundings::Example => names(analysis, word),
        Surroundings::Prose if word.contains('.') && before.ends_with('`') => names(analysis, word),
        // A full stop, or a backtick that closes, asks for nothing.
        Surroundings::Prose if word.contains('.') || closes_code(before) => return None,
        Surroundings::Prose => arguments(analysis, offset),
    };
    let range = analysis.range(typed);
    let item = |(label, (kind, detail)): (String, _)| CompletionItem {
        kind: Some(kind),
        text_edit: Some(TextEdit::new(range, label.clone()).into()),
        ..CompletionItem::new_simple(label, detail)
    };
    Some(CompletionResponse::Array(items.into_iter().map(item).collect()))
}

fn closes_code(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or(before);
    line.ends_with('`') && line.matches('`').count().is_multiple_of(2)
}

/// The ops, or with a sigil the types or attributes, of the dialect that `word` starts with. Before
/// its dot, those that are loaded, and the other dialects.
fn names(analysis: &Analysis, word: &str) -> Items {
    let bare = word.trim_start_matches(['!', '#']);
    let sigil = &word[..word.len() - bare.len()];
    let dialect = bare.split_once('.').map(|(dialect, _)| dialect);
    let prefix = dialect.map_or(sigil.to_owned(), |dialect| format!("{sigil}{dialect}."));
    let mut items = Items::new();
    let mut add = |model: &Model| {
        for definition in model.definitions().filter(|it| it.name().starts_with(&prefix)) {
            let kind = match definition {
                Definition::Op(_) => Kind::FUNCTION,
                Definition::Type(_) | Definition::Attribute(_) if !sigil.is_empty() => Kind::CLASS,
                _ => continue,
            };
            let summary = definition.summary().split_whitespace().collect::<Vec<_>>().join(" ");
            items.entry(definition.name().to_owned()).or_insert((kind, summary));
        }
    };
    add(&analysis.project.load().all);
    match dialect {
        Some(name) => analysis.project.dialect(name).iter().for_each(|found| add(&found.model)),
        None => {
            let dialects = analysis.project.dialect_names().into_iter();
            items.extend(
                dialects.map(|name| (format!("{sigil}{name}"), (Kind::MODULE, "dialect".into()))),
            );
        }
    }
    items
}

fn arguments(analysis: &Analysis, offset: usize) -> Items {
    let mut items = Items::new();
    let Some(statement) = analysis.statements.at(offset) else { return items };
    let mut add = |name: &str, detail: &str| {
        if !name.is_empty() {
            items.entry(name.to_owned()).or_insert((Kind::FIELD, detail.to_owned()));
        }
    };
    match analysis.made_by(statement).next() {
        Some(Definition::Op(op)) => op.slots().for_each(|it| add(&it.name, &it.constraint.summary)),
        Some(Definition::Type(it) | Definition::Attribute(it)) => {
            it.parameters.iter().for_each(|it| add(&it.name, &it.cpp_type))
        }
        Some(Definition::Pass(pass)) => {
            pass.options.iter().for_each(|it| add(&it.argument, &it.cpp_type))
        }
        _ => {}
    }
    // A class has no model, nor have the arguments that an unclosed description runs over.
    let written = &analysis.text()[statement.range.clone()];
    for rest in written.split("\ndef ").next().unwrap_or(written).split(":$").skip(1) {
        add(rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or(""), "");
    }
    items
}
