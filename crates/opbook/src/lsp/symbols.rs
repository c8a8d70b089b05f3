//! The outline of a document, and the search for definitions.

// The protocol's symbols have a deprecated field, which must be filled in.
#![expect(deprecated)]

use std::collections::{BTreeMap, HashMap};

use lsp_types::{
    DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation, SymbolKind,
    WorkspaceSymbolResponse,
};
use opbook_ods::DefinitionKind;
use opbook_project::Statement;

use super::analysis::Analysis;

/// `is_flat`: for an editor that knows only the older form, which has no details.
pub(super) fn of_document(analysis: &Analysis, is_flat: bool) -> DocumentSymbolResponse {
    let own = analysis.project.load().own.definitions();
    let made: HashMap<&str, _> = own.map(|it| (it.origin().name.as_str(), it)).collect();
    let symbol = |statement: &Statement| {
        let name = &analysis.text()[statement.name.clone()];
        let (kind, detail) = match (statement.keyword, made.get(name)) {
            ("def", Some(definition)) => (kind(definition.kind()), definition.name()),
            ("class" | "multiclass" | "deftype", _) => (SymbolKind::CLASS, statement.keyword),
            ("defvar", _) => (SymbolKind::VARIABLE, statement.keyword),
            _ => (SymbolKind::OBJECT, statement.keyword),
        };
        DocumentSymbol {
            name: name.into(),
            detail: Some(detail.into()),
            kind,
            range: analysis.range(statement.range.clone()),
            selection_range: analysis.range(statement.name.clone()),
            tags: None,
            deprecated: None,
            children: None,
        }
    };
    let symbols =
        analysis.statements.definitions.iter().filter(|it| !it.name.is_empty()).map(symbol);
    if !is_flat {
        return DocumentSymbolResponse::Nested(symbols.collect());
    }
    let located = |it: DocumentSymbol| {
        information(&it.name, it.kind, Location::new(analysis.uri.clone(), it.range), None)
    };
    DocumentSymbolResponse::Flat(symbols.map(located).collect())
}

/// The definitions that the open documents have or include, by their names in the IR or TableGen.
pub(super) fn of_workspace<'a>(
    analyses: impl Iterator<Item = &'a Analysis>,
    query: &str,
) -> WorkspaceSymbolResponse {
    let query = query.to_lowercase();
    let mut found = BTreeMap::new();
    for analysis in analyses {
        for definition in analysis.project.load().all.definitions() {
            let (name, origin) = (definition.name(), definition.origin());
            if [name, &origin.name].iter().any(|it| it.to_lowercase().contains(&query))
                && let Some(location) = origin.span.and_then(|span| analysis.location(span))
            {
                let record = Some(origin.name.clone());
                let symbol = information(name, kind(definition.kind()), location, record);
                found.insert((name, &origin.name), symbol);
            }
        }
    }
    WorkspaceSymbolResponse::Flat(found.into_values().collect())
}

fn information(
    name: &str,
    kind: SymbolKind,
    location: Location,
    container_name: Option<String>,
) -> SymbolInformation {
    SymbolInformation {
        name: name.into(),
        kind,
        location,
        container_name,
        tags: None,
        deprecated: None,
    }
}

fn kind(kind: DefinitionKind) -> SymbolKind {
    match kind {
        DefinitionKind::Dialect => SymbolKind::NAMESPACE,
        DefinitionKind::Op | DefinitionKind::Pass => SymbolKind::FUNCTION,
        DefinitionKind::Type | DefinitionKind::Attribute => SymbolKind::STRUCT,
        DefinitionKind::Enum => SymbolKind::ENUM,
        DefinitionKind::Interface => SymbolKind::INTERFACE,
    }
}
