//! The page of a whole dialect.

use opbook_source::Diagnostic;
use opbook_tablegen::{Record, Records};
use rustc_hash::{FxHashMap, FxHashSet};

use super::text::{self, push};
use super::{Generator, Result, Settings, definitions, ops, sorted, string};

/// The position among `names` of the dialect asked for, or of the only one.
pub fn choose_dialect(names: &[&str], wanted: Option<&str>) -> Result<usize> {
    let wanted = wanted.filter(|name| !name.is_empty());
    let message = match (wanted, names) {
        (_, []) => {
            let error = Diagnostic::error("nothing-to-document", None, "no dialect was found");
            return Err(error.with_help("pass the file that defines the dialect's ops").into());
        }
        (None, [_]) => return Ok(0),
        (None, _) => "there is more than one dialect".to_owned(),
        (Some(wanted), _) => match names.iter().position(|name| *name == wanted) {
            Some(position) => return Ok(position),
            None => format!("there is no dialect `{wanted}`"),
        },
    };
    let choices: Vec<_> = names.iter().map(|name| format!("`-dialect={name}`")).collect();
    let help = format!("choose {}", choices.join(" or "));
    Err(Diagnostic::error("dialect", None, message).with_help(help).into())
}

/// The dialect that `-dialect` names, or the only one.
pub(super) fn chosen<'a>(records: &Records<'a>, settings: &Settings) -> Result<&'a Record<'a>> {
    let dialects = Generator::Dialect.records(records);
    let names: Vec<_> = dialects.iter().map(|dialect| string(dialect, "name")).collect();
    Ok(dialects[choose_dialect(&names, settings.dialect.as_deref())?])
}

/// Whether the `field` of `record` is `dialect`.
pub(super) fn owns(dialect: &Record<'_>, record: &Record<'_>, field: &str) -> bool {
    record.record(field).is_some_and(|own| own.id() == dialect.id())
}

/// The ops of the page of `dialect`.
pub(super) fn ops_in_order<'a>(
    dialect: &Record<'_>,
    records: &Records<'a>,
    settings: &Settings,
) -> Result<Vec<&'a Record<'a>>> {
    Ok(groups(dialect, records, settings)?.into_iter().flat_map(|group| group.ops).collect())
}

pub(super) fn write(out: &mut String, records: &Records<'_>, settings: &Settings) -> Result<()> {
    let dialect = chosen(records, settings)?;
    Generator::Ops.require_class(records)?;

    push(out, ["\n# '", string(dialect, "name"), "' Dialect\n"]);
    let description = string(dialect, "description");
    text::summary(out, string(dialect, "summary"));
    text::description(out, description);
    if !description.split('\n').any(|line| text::trim(line) == "[TOC]") {
        out.push_str("\n[TOC]\n");
    }

    write_ops(out, records, groups(dialect, records, settings)?, settings);

    // A record is listed in the first section that it fits.
    let mut listed = FxHashSet::default();
    for (noun, definition, constraint) in
        [("Attribute", "AttrDef", "DialectAttr"), ("Type", "TypeDef", "DialectType")]
    {
        let [definitions, constraints] = [definition, constraint].map(|class| {
            let mut found = sorted(records, class);
            found.retain(|record| owns(dialect, record, "dialect") && listed.insert(record.id()));
            found
        });
        if !constraints.is_empty() {
            push(out, ["\n## ", noun, " constraints\n"]);
        }
        constraints.into_iter().for_each(|it| definitions::constraint(out, it));
        if !definitions.is_empty() {
            push(out, ["\n## ", noun, "s\n"]);
        }
        definitions.into_iter().try_for_each(|it| definitions::type_or_attribute(out, it))?;
    }

    // LLVM 22 lists the enums of every dialect that the file includes.
    let mut enums = Generator::Enums.records(records);
    enums.retain(|it| !listed.contains(&it.id()));
    if !enums.is_empty() {
        out.push_str("\n## Enums\n");
    }
    enums.into_iter().for_each(|it| definitions::enumeration(out, it));
    Ok(())
}

/// Ops under one `OpDocGroup`, or an op without one.
struct Group<'a> {
    summary: &'a str,
    description: &'a str,
    ops: Vec<&'a Record<'a>>,
}

fn groups<'a>(
    dialect: &Record<'_>,
    records: &Records<'a>,
    settings: &Settings,
) -> Result<Vec<Group<'a>>> {
    let mut selected = ops::selected(records, settings)?;
    selected.retain(|op| owns(dialect, op, "opDialect"));
    let (mut groups, mut positions) = (Vec::new(), FxHashMap::default());
    for op in selected {
        let group = op.record("opDocGroup");
        let position = group
            .map_or(groups.len(), |group| *positions.entry(group.id()).or_insert(groups.len()));
        if position == groups.len() {
            let [summary, description] =
                ["summary", "description"].map(|field| group.map_or("", |it| string(it, field)));
            groups.push(Group { summary, description, ops: Vec::new() });
        }
        groups[position].ops.push(op);
    }
    if !settings.keep_source_order {
        groups.sort_by_cached_key(|group| {
            let by_op = string(group.ops[0], "opName");
            if group.summary.is_empty() { by_op } else { group.summary }.to_ascii_lowercase()
        });
    }
    Ok(groups)
}

fn write_ops<'a>(
    out: &mut String,
    records: &Records<'a>,
    groups: Vec<Group<'a>>,
    settings: &Settings,
) {
    if !groups.is_empty() {
        out.push_str("\n## Operations\n");
    }
    let mut writer = ops::Writer::new(records, settings);
    for group in groups {
        if group.summary.is_empty() {
            group.ops.into_iter().for_each(|op| writer.write(out, op));
        } else {
            let mut inner = String::new();
            push(&mut inner, ["\n## ", text::trim(group.summary), "\n"]);
            text::description(&mut inner, group.description);
            inner.push('\n');
            group.ops.into_iter().for_each(|op| writer.write(&mut inner, op));
            // Every line that starts like a heading moves a level down, even in a fence.
            out.push_str(&inner.replace("\n#", "\n##"));
        }
        out.push('\n');
    }
}
