//! The search index: a row for each page, method and option, with the other names that it has, and
//! for each word of the descriptions the rows with it.

use std::collections::BTreeMap;

use opbook_ods::Definition;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::item::entry_anchor;
use super::{Site, asset};
use crate::File;
use crate::page::{self, Inline, builtin_spelling, one_line};
use crate::subject::Subject;

impl Site<'_, '_> {
    pub(super) fn search_index(&self) -> File {
        let mut words = Words::default();
        let mut rows = Vec::new();
        for (item, path) in self.book.items.iter().zip(&self.paths) {
            let subject = item.subject;
            let summary: String =
                page::listed_summary(&self.book, subject).iter().map(Inline::as_str).collect();
            subject.definition().iter().for_each(|it| words.add(rows.len(), it.description()));
            if let Some(Definition::Enum(it)) = subject.definition() {
                it.cases.iter().for_each(|case| words.add(rows.len(), &case.keyword));
            }
            rows.push((
                subject.name().to_owned(),
                subject.kind().noun(),
                path.clone(),
                summary,
                aliases(subject),
            ));
            match subject.definition() {
                Some(Definition::Interface(it)) => rows.extend(it.methods.iter().map(|method| {
                    let path = format!("{path}#{}", opbook_prose::slug(&method.name));
                    let qualified = format!("{}::{}", it.name, method.name);
                    (method.name.clone(), "method", path, format!("Of {}", it.name), qualified)
                })),
                Some(Definition::Pass(it)) => rows.extend(it.options.iter().map(|option| {
                    let path = format!("{path}#{}", entry_anchor(&option.argument));
                    let text = one_line(&option.description);
                    let summary =
                        format!("Of {}: {}", it.argument, &text[..text.floor_char_boundary(100)]);
                    (option.argument.clone(), "option", path, summary, String::new())
                })),
                _ => {}
            }
        }
        for guide in &self.guides.all {
            words.add(rows.len(), guide.body.text());
            rows.push((
                guide.title.clone(),
                "page",
                guide.path.clone(),
                String::new(),
                String::new(),
            ));
        }
        let words: BTreeMap<_, _> =
            words.rows.into_iter().map(|(word, (_, gaps))| (word, gaps)).collect();
        let script = format!("opbookIndex({},{});\n", json!(rows), json!(Vec::from_iter(words)));
        asset("assets/search-index.js", &script)
    }
}

/// What else people call it, with blanks between: its record, its C++ class and its spelling in IR.
fn aliases(subject: Subject<'_>) -> String {
    let mut names: Vec<String> = Vec::new();
    match subject {
        Subject::Definition(it) => names.push(it.origin().name.clone()),
        Subject::Trait(it) => names.push(it.origin.name.clone()),
        Subject::Constraint(_) => {}
    }
    match subject.definition() {
        Some(Definition::Op(op)) => names.push(format!("{}::{}", op.dialect.name, op.cpp_class)),
        Some(Definition::Type(it) | Definition::Attribute(it)) => {
            names.push(format!("{}::{}", it.dialect.name, it.cpp_class));
            if it.dialect.name == "builtin" {
                names.extend(builtin_spelling(&it.cpp_class));
                names.push(builtin_keywords(&it.cpp_class).into());
            }
        }
        Some(Definition::Interface(it)) if it.name == "MemoryEffectOpInterface" => {
            names.push("NoMemoryEffect MemoryEffects MemRead MemWrite MemAlloc MemFree".into());
        }
        _ => {}
    }
    names.retain(|name| !name.is_empty() && name != subject.name());
    names.join(" ")
}

/// The words by which the IR writes a builtin type or attribute that has parameters.
fn builtin_keywords(class: &str) -> &'static str {
    match class {
        "RankedTensorType" | "UnrankedTensorType" => "tensor",
        "MemRefType" | "UnrankedMemRefType" => "memref",
        "VectorType" => "vector",
        "ComplexType" => "complex",
        "TupleType" => "tuple",
        "IntegerType" => "iN",
        "AffineMapAttr" => "affine_map",
        "IntegerSetAttr" => "affine_set",
        "DenseArrayAttr" => "array",
        "DenseIntOrFPElementsAttr" | "DenseTypedElementsAttr" | "DenseStringElementsAttr" => {
            "dense"
        }
        "DenseResourceElementsAttr" => "dense_resource",
        "SparseElementsAttr" => "sparse",
        "StridedLayoutAttr" => "strided",
        "UnitAttr" => "unit",
        "CallSiteLoc" => "loc callsite",
        "FusedLoc" => "loc fused",
        "FileLineColLoc" | "FileLineColRange" | "NameLoc" | "UnknownLoc" => "loc",
        _ => "",
    }
}

#[derive(Default)]
struct Words {
    /// By word: the last row that has it, and the gaps between all such rows in base 36.
    rows: FxHashMap<String, (usize, String)>,
}

impl Words {
    fn add(&mut self, row: usize, text: &str) {
        let text = text.to_lowercase();
        for word in
            text.split(|c: char| !c.is_alphanumeric()).filter(|it| (3..=40).contains(&it.len()))
        {
            match self.rows.get_mut(word) {
                Some((last, _)) if *last == row => {}
                Some((last, gaps)) => {
                    gaps.push(' ');
                    push_base_36(gaps, row - std::mem::replace(last, row));
                }
                None => {
                    let mut gaps = String::new();
                    push_base_36(&mut gaps, row);
                    self.rows.insert(word.into(), (row, gaps));
                }
            }
        }
    }
}

fn push_base_36(out: &mut String, number: usize) {
    if number >= 36 {
        push_base_36(out, number / 36);
    }
    out.extend(char::from_digit((number % 36) as u32, 36));
}
