//! The outline of a document, and the search for definitions.

use std::collections::{BTreeMap, HashMap};

use opbook_ods::DefinitionKind;
use opbook_project::Statement;
use serde_json::{Value, json};

use super::analysis::Analysis;

// The protocol's kinds of symbol.
const NAMESPACE: u8 = 3;
const CLASS: u8 = 5;
const ENUM: u8 = 10;
const INTERFACE: u8 = 11;
const FUNCTION: u8 = 12;
const VARIABLE: u8 = 13;
const OBJECT: u8 = 19;
const STRUCT: u8 = 23;

pub(super) fn of_document(analysis: &Analysis, _: &Value) -> Option<Value> {
    let own = analysis.project.load().own.definitions();
    let made: HashMap<&str, _> = own.map(|it| (it.origin().name.as_str(), it)).collect();
    let symbol = |statement: &Statement| {
        let name = &analysis.text()[statement.name.clone()];
        let (kind, detail) = match (statement.keyword, made.get(name)) {
            ("def", Some(definition)) => (kind(definition.kind()), definition.name()),
            ("class" | "multiclass" | "deftype", _) => (CLASS, statement.keyword),
            ("defvar", _) => (VARIABLE, statement.keyword),
            _ => (OBJECT, statement.keyword),
        };
        let (range, selection) =
            (analysis.range(statement.range.clone()), analysis.range(statement.name.clone()));
        json!({"name": name, "detail": detail, "kind": kind, "range": range, "selectionRange": selection})
    };
    Some(
        analysis
            .statements
            .definitions
            .iter()
            .filter(|it| !it.name.is_empty())
            .map(symbol)
            .collect(),
    )
}

/// The definitions that the open documents have or include, by their names in the IR or TableGen.
pub(super) fn of_workspace<'a>(analyses: impl Iterator<Item = &'a Analysis>, query: &str) -> Value {
    let query = query.to_lowercase();
    let mut found = BTreeMap::new();
    for analysis in analyses {
        for definition in analysis.project.load().all.definitions() {
            let (name, origin) = (definition.name(), definition.origin());
            if [name, &origin.name].iter().any(|it| it.to_lowercase().contains(&query))
                && let Some(location) = origin.span.and_then(|span| analysis.location(span))
            {
                let symbol = json!({"name": name, "containerName": origin.name, "kind": kind(definition.kind()), "location": location});
                found.insert((name, &origin.name), symbol);
            }
        }
    }
    found.into_values().collect()
}

fn kind(kind: DefinitionKind) -> u8 {
    match kind {
        DefinitionKind::Dialect => NAMESPACE,
        DefinitionKind::Op | DefinitionKind::Pass => FUNCTION,
        DefinitionKind::Type | DefinitionKind::Attribute => STRUCT,
        DefinitionKind::Enum => ENUM,
        DefinitionKind::Interface => INTERFACE,
    }
}
