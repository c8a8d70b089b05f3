//! The section of an op.

use opbook_source::Diagnostic;
use opbook_tablegen::{Record, Records};
use regex_lite::Regex;

use super::text::{self, push, trim};
use super::traits::Traits;
use super::{Result, Settings, dialect_name, slots, string};

/// What `-op-include-regex` and `-op-exclude-regex` let through.
pub struct OpFilter {
    include: Option<Regex>,
    exclude: Option<Regex>,
}

impl OpFilter {
    /// Refuses a malformed expression, which mlir-tblgen silently takes to match nothing.
    pub fn new(settings: &Settings) -> Result<OpFilter> {
        let compile = |pattern: &str| {
            (!pattern.is_empty()).then(|| Regex::new(pattern)).transpose().map_err(|error| {
                let message = format!("`{pattern}` is no regular expression: {error}");
                Box::new(Diagnostic::error("regex", None, message))
            })
        };
        let (include, exclude) = (compile(&settings.include_ops)?, compile(&settings.exclude_ops)?);
        Ok(OpFilter { include, exclude })
    }

    /// Whether the op with this full name is documented.
    pub fn admits(&self, name: &str) -> bool {
        self.include.as_ref().is_none_or(|regex| regex.is_match(name))
            && !self.exclude.as_ref().is_some_and(|regex| regex.is_match(name))
    }
}

/// The ops to document, by the bytes of their records' names.
pub(super) fn selected<'a>(
    records: &Records<'a>,
    settings: &Settings,
) -> Result<Vec<&'a Record<'a>>> {
    let filter = OpFilter::new(settings)?;
    let mut ops: Vec<_> = records.derived("Op").filter(|op| filter.admits(&name(op))).collect();
    if !settings.keep_source_order {
        ops.sort_unstable_by_key(|op| op.name());
    }
    Ok(ops)
}

fn name(op: &Record<'_>) -> String {
    match dialect_name(op, "opDialect") {
        "" => string(op, "opName").to_owned(),
        dialect => [dialect, ".", string(op, "opName")].concat(),
    }
}

pub(super) struct Writer<'s, 'a> {
    settings: &'s Settings,
    traits: Traits<'a>,
}

impl<'s, 'a> Writer<'s, 'a> {
    pub(super) fn new(records: &Records<'_>, settings: &'s Settings) -> Writer<'s, 'a> {
        Writer { settings, traits: Traits::new(records) }
    }

    pub(super) fn write(&mut self, out: &mut String, op: &Record<'a>) {
        let (name, class) = (name(op), cpp_class(op));
        let class = class.strip_prefix(&self.settings.strip_prefix).unwrap_or(&class);
        push(out, ["\n### `", &name, "` (", class, ")\n"]);
        text::summary(out, trim(string(op, "summary")));
        syntax(out, &name, trim(string(op, "assemblyFormat")));
        let description = string(op, "description");
        if !trim(description).is_empty() {
            text::description(out, description);
        }

        let (arguments, results) = (slots(op, "arguments"), slots(op, "results"));
        self.traits.write(out, op, &arguments, &results);
        let of_class = |class| arguments.iter().copied().filter(move |(_, it)| it.is_a(class));
        let derived = op.fields().filter_map(|(name, value)| {
            Some((name, value.as_record().filter(|it| it.is_a("DerivedAttr"))?))
        });
        self.attributes(out, of_class("Attr").chain(derived));
        table(out, OPERANDS, of_class("TypeConstraint"));
        table(out, RESULTS, results.into_iter());
        table(out, SUCCESSORS, slots(op, "successors").into_iter());
        out.push('\n');
    }

    fn attributes(
        &self,
        out: &mut String,
        attributes: impl Iterator<Item = (&'a str, &'a Record<'a>)>,
    ) {
        let mut attributes = attributes.peekable();
        if attributes.peek().is_none() {
            return;
        }
        out.push_str("\n#### Attributes:\n\n<table>\n");
        out.push_str("<tr><th>Attribute</th><th>MLIR Type</th><th>Description</th></tr>\n");
        for (name, attribute) in attributes {
            let storage = trim(string(attribute, "storageType"));
            let storage = if storage.is_empty() { "::mlir::Attribute" } else { storage };
            push(out, ["<tr><td><code>", name, "</code></td><td>", storage, "</td><td>"]);
            let summary = string(attribute, "summary");
            // LLVM 22 looks at the outermost and the innermost layer, and at none between them.
            let innermost =
                std::iter::successors(Some(attribute), |it| it.record("baseAttr")).last();
            let mut layers = [attribute].into_iter().chain(innermost);
            let described = |layer| Some(string(layer, "description")).filter(|it| !it.is_empty());
            match layers.find_map(described).filter(|_| self.settings.hugo) {
                Some(description) => {
                    push(out, ["<details><summary>", summary, "</summary>{{% markdown %}}"]);
                    push(out, [description, "{{% /markdown %}}</details>"]);
                }
                None => out.push_str(summary),
            }
            out.push_str("</td></tr>\n");
        }
        out.push_str("</table>\n");
    }
}

/// The namespace, and the record's name without a prefix such as `Tosa_`.
fn cpp_class(op: &Record<'_>) -> String {
    let class = match op.name().split_once('_') {
        None | Some(("", _)) => op.name(),
        Some((only, "")) => only,
        Some((_, class)) => class,
    };
    // Up to LLVM 13, only the dialect has a namespace.
    let namespace = op.str("cppNamespace").or_else(|| op.record("opDialect")?.str("cppNamespace"));
    match namespace.unwrap_or_default() {
        "" => class.to_owned(),
        namespace => [namespace, "::", class].concat(),
    }
}

fn syntax(out: &mut String, name: &str, format: &str) {
    if format.is_empty() {
        return;
    }
    push(out, ["\nSyntax:\n\n```\noperation ::= `", name, "` "]);
    for (index, line) in format.split('\n').map(trim).filter(|line| !line.is_empty()).enumerate() {
        push(out, [if index == 0 { "" } else { "              " }, line, "\n"]);
    }
    out.push_str("```\n");
}

const OPERANDS: &str = "\n#### Operands:\n\n| Operand | Description |\n| :-----: | ----------- |\n";
const RESULTS: &str = "\n#### Results:\n\n| Result | Description |\n| :----: | ----------- |\n";
const SUCCESSORS: &str =
    "\n#### Successors:\n\n| Successor | Description |\n| :-------: | ----------- |\n";

fn table<'a>(out: &mut String, head: &str, rows: impl Iterator<Item = (&'a str, &'a Record<'a>)>) {
    for (index, (name, constraint)) in rows.enumerate() {
        if index == 0 {
            out.push_str(head);
        }
        match name {
            "" => out.push_str("| &laquo;unnamed&raquo; | "),
            _ => push(out, ["| `", name, "` | "]),
        }
        push(out, [constraint.str("summary").unwrap_or(constraint.name()), " |\n"]);
    }
}
