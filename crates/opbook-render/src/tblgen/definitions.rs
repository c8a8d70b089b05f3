//! The sections of types, attributes, enums, passes and interfaces.

use opbook_source::Diagnostic;
use opbook_tablegen::{DagArg, Record};

use super::text::{self, push, trim};
use super::{Result, dialect_name, members, string};

pub(super) fn constraint(out: &mut String, constraint: &Record<'_>) {
    push(out, ["\n### ", string(constraint, "summary"), "\n"]);
    text::description(out, string(constraint, "description"));
    out.push('\n');
}

struct Parameter<'a> {
    name: &'a str,
    cpp_type: &'a str,
    summary: &'a str,
    syntax: &'a str,
}

impl<'a> Parameter<'a> {
    fn new(argument: &DagArg<'a>) -> Parameter<'a> {
        let field = |field| argument.value.as_record().and_then(|record| record.str(field));
        // A type constraint has a `cppClassName` up to LLVM 19.
        let declared = || field("cppType").or_else(|| field("cppClassName"));
        let cpp_type = argument.value.as_str().map(|it| it.as_str()).or_else(declared);
        let cpp_type = cpp_type.unwrap_or_default();
        Parameter {
            name: argument.name.map_or("", |name| name.as_str()),
            cpp_type,
            summary: field("summary").unwrap_or_default(),
            syntax: field("syntax").unwrap_or(cpp_type),
        }
    }
}

pub(super) fn type_or_attribute(out: &mut String, definition: &Record<'_>) -> Result<()> {
    let arguments = definition.dag("parameters").map_or(&[][..], |dag| dag.args);
    let parameters: Vec<_> = arguments.iter().map(Parameter::new).collect();
    let has_format = definition.str("assemblyFormat").is_some();
    let is_custom = definition.bit("hasCustomAssemblyFormat");
    let mnemonic = definition.str("mnemonic");
    if mnemonic.is_some() && !parameters.is_empty() && !has_format && is_custom == Some(false) {
        let message =
            format!("`{}` has a mnemonic and parameters, but no syntax", definition.name());
        let error = Diagnostic::error("ods", definition.span(), message);
        return Err(error.with_help("set `assemblyFormat` or `hasCustomAssemblyFormat`").into());
    }

    push(out, ["\n### ", string(definition, "cppClassName"), "\n"]);
    text::summary(out, string(definition, "summary"));
    if let Some(mnemonic) = mnemonic.filter(|_| is_custom != Some(true)) {
        let sigil = if definition.is_a("AttrDef") { "#" } else { "!" };
        let name = [sigil, dialect_name(definition, "dialect"), ".", mnemonic].concat();
        syntax(out, &name, &parameters);
    }
    text::description(out, string(definition, "description"));
    if parameters.is_empty() {
        out.push('\n');
    } else {
        out.push_str("\n#### Parameters:\n\n| Parameter | C++ type | Description |\n");
        out.push_str("| :-------: | :-------: | ----------- |\n");
    }
    for Parameter { name, cpp_type, summary, .. } in parameters {
        push(out, ["| ", name, " | `", cpp_type, "` | ", summary, " |\n"]);
    }
    Ok(())
}

fn syntax(out: &mut String, name: &str, parameters: &[Parameter<'_>]) {
    if parameters.is_empty() {
        return push(out, ["\nSyntax: `", name, "`\n"]);
    }
    push(out, ["\nSyntax:\n\n```\n", name, "<\n"]);
    for (index, parameter) in parameters.iter().enumerate() {
        let comma = if index + 1 < parameters.len() { "," } else { "" };
        push(out, ["  ", parameter.syntax, comma, "   # ", parameter.name, "\n"]);
    }
    out.push_str(">\n```\n");
}

pub(super) fn enumeration(out: &mut String, enumeration: &Record<'_>) {
    push(out, ["\n### ", string(enumeration, "className"), "\n"]);
    text::summary(out, string(enumeration, "summary"));
    out.push_str("\n#### Cases:\n\n| Symbol | Value | String |\n| :----: | :---: | ------ |\n");
    for case in members(enumeration, "enumerants") {
        let value = case.int("value").unwrap_or_default().to_string();
        push(out, ["| ", string(case, "symbol"), " | `", &value, "` | "]);
        push(out, [string(case, "str"), " |\n"]);
    }
}

pub(super) fn pass(out: &mut String, pass: &Record<'_>) {
    push(out, ["\n### `-", string(pass, "argument"), "`\n"]);
    text::summary(out, string(pass, "summary"));
    text::description(out, string(pass, "description"));
    for (title, list, prefix, key) in
        [("Options", "options", "-", "argument"), ("Statistics", "statistics", "", "name")]
    {
        let Some(width) = members(pass, list).map(|it| string(it, key).len()).max() else {
            continue;
        };
        push(out, ["\n#### ", title, "\n\n```\n"]);
        for entry in members(pass, list) {
            let name = string(entry, key);
            let padding = " ".repeat(width - name.len());
            push(out, [prefix, name, &padding, " : ", string(entry, "description"), "\n"]);
        }
        out.push_str("```\n");
    }
}

pub(super) fn interface(out: &mut String, interface: &Record<'_>) {
    // The field is `cppClassName` up to LLVM 14.
    let name = interface.str("cppInterfaceName").unwrap_or(string(interface, "cppClassName"));
    push(out, ["\n## ", name, " (`", interface.name(), "`)\n"]);
    text::description(out, string(interface, "description"));
    out.push_str("\n### Methods:\n");
    for method in members(interface, "methods") {
        let name = string(method, "name");
        let storage = if method.is_a("StaticInterfaceMethod") { "static " } else { "" };
        push(out, ["\n#### `", name, "`\n\n```c++\n", storage]);
        declaration(out, string(method, "returnType"), name);
        out.push('(');
        for (index, argument) in method.dag("arguments").iter().flat_map(|it| it.args).enumerate() {
            let Parameter { name, cpp_type, .. } = Parameter::new(argument);
            out.push_str(if index == 0 { "" } else { ", " });
            declaration(out, cpp_type, name);
        }
        out.push_str(");\n```\n");
        text::description(out, string(method, "description"));
        if string(method, "body").is_empty() {
            out.push_str("\nNOTE: This method *must* be implemented by the user.");
        }
        out.push('\n');
    }
}

fn declaration(out: &mut String, cpp_type: &str, name: &str) {
    let cpp_type = trim(cpp_type);
    push(out, [cpp_type, if cpp_type.ends_with(['&', '*']) { "" } else { " " }, name]);
}
