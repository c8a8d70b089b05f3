//! The pages of types, attributes, enums, interfaces and passes.

use std::sync::Arc;

use opbook_ods::format::{self, ElementKind};
use opbook_ods::{
    Definition, Enum, Interface, InterfaceKind, Parameter, Pass, PassOption, TypeOrAttr,
};

use super::constraint::cases;
use super::defaults::{Holder, default_value};
use super::op::traits;
use super::{
    Allowed, Body, Entry, Inline, Method, Page, Phrase, Syntax, brief_cpp, joined, one_line,
    phrase, prose,
};
use crate::book::Book;
use crate::subject::{Mention, Subject};

fn code(text: impl Into<String>) -> Phrase {
    vec![Inline::Code(text.into())]
}

pub(super) fn type_or_attribute(page: &mut Page, book: &Book<'_>, it: &TypeOrAttr) {
    page.syntax = Syntax::of_type_or_attribute(it);
    // A default does not let a parameter be left out where the format has it outside any group.
    let format =
        it.assembly_format.as_ref().and_then(|it| format::parse(it).ok()).unwrap_or_default();
    let is_required = |name: &str| {
        let has_own_parser = it.parameters.iter().any(|it| it.name == name && it.parser.is_some());
        !has_own_parser
            && format.iter().any(|it| matches!(&it.kind, ElementKind::Variable(own) if own == name))
    };
    let entry = |parameter: &Parameter| {
        let wrapped = it.enumeration.as_ref().filter(|_| it.parameters.len() == 1);
        let enumeration = parameter.enumeration.as_ref().or(wrapped);
        let constraint = match (&parameter.constraint, enumeration) {
            (Some(own), _) => Allowed::by(book, own),
            (None, Some(it)) => {
                vec![Inline::code(&it.name, book.find(Subject::Definition(Definition::Enum(it))))]
                    .into()
            }
            (None, None) => {
                let target = book.mentioned(Mention::CppType(&parameter.cpp_type));
                let name = target.map(|id| book.items[id].subject.name().to_owned());
                vec![Inline::code(name.unwrap_or_else(|| brief_cpp(&parameter.cpp_type)), target)]
                    .into()
            }
        };
        // ODS fills in these two, and they only repeat the constraint or the type.
        let is_made_up =
            parameter.constraint.is_some() || parameter.summary.starts_with("an enum of type");
        let default = parameter.default_value.as_deref();
        let enumeration = enumeration.map(|it| &**it);
        let holder = Holder { cpp_type: &parameter.cpp_type, enumeration, is_list: false };
        Entry {
            name: parameter.name.clone(),
            badges: Vec::from_iter(
                (default.is_some() && !is_required(&parameter.name)).then_some("optional"),
            ),
            constraint: Arc::new(constraint),
            cases: enumeration.map(|it| cases(it, false)).unwrap_or_default(),
            default: default.map(|cpp| default_value(book, cpp, holder)).unwrap_or_default(),
            description: prose(&parameter.summary).filter(|_| !is_made_up),
        }
    };
    page.add("Parameters", Body::Entries(it.parameters.iter().map(entry).collect()));
    page.add("Traits", Body::Facts(traits(book, &it.traits, None)));
}

pub(super) fn enumeration(page: &mut Page, it: &Enum) {
    let rows = it.cases.iter().map(|case| {
        let value = match it.bits {
            Some(_) => format!("{:#x}", case.value),
            None => case.value.to_string(),
        };
        vec![code(&case.keyword), vec![Inline::Text(value)], code(&case.symbol)]
    });
    page.add("Cases", Body::Table(&["Keyword", "Value", "C++ name"], rows.collect()));
}

pub(super) fn interface(page: &mut Page, book: &Book<'_>, it: &Interface) {
    let implementers = match it.kind {
        InterfaceKind::Op => "ops",
        InterfaceKind::Type => "types",
        InterfaceKind::Attribute => "attributes",
        InterfaceKind::Dialect => "dialects",
    };
    let bases = it
        .bases
        .iter()
        .map(|it| vec![Inline::code(&it.name, book.find(Subject::of_interface(it)))]);
    let facts = vec![("For", vec![Inline::text(implementers)]), ("Extends", joined(bases, ", "))];
    page.add("Overview", Body::Facts(facts));

    let declare = |cpp_type: &str, name: &str| {
        let cpp_type = one_line(cpp_type);
        format!("{cpp_type}{}{name}", if cpp_type.ends_with(['&', '*']) { "" } else { " " })
    };
    let methods = it.methods.iter().map(|method| {
        let arguments: Vec<_> =
            method.arguments.iter().map(|it| declare(&it.cpp_type, &it.name)).collect();
        let storage = if method.is_static { "static " } else { "" };
        let head = declare(&method.return_type, &method.name);
        Method {
            name: method.name.clone(),
            signature: format!("{storage}{head}({});", arguments.join(", ")),
            description: prose(&method.description),
            note: match (method.has_body, method.has_default) {
                (true, _) => "provided",
                (false, true) => "has a default",
                (false, false) => "required",
            },
        }
    });
    page.add("Methods", Body::Methods(methods.collect()));
}

pub(super) fn pass(page: &mut Page, book: &Book<'_>, it: &Pass) {
    page.syntax = Some(Syntax::of_pass(it));
    let option = |option: &PassOption| Entry {
        name: option.argument.clone(),
        badges: Vec::from_iter(option.is_list.then_some("list")),
        constraint: Arc::new(code(brief_cpp(&option.cpp_type)).into()),
        cases: option_values(option),
        default: option_default(book, option),
        description: prose(&option.description),
    };
    page.add("Options", Body::Entries(it.options.iter().map(option).collect()));
    let rows = it.statistics.iter().map(|it| vec![code(&it.name), phrase(book, &it.description)]);
    page.add("Statistics", Body::Table(&["Name", "Counts"], rows.collect()));

    let dialects = joined(it.dependent_dialects.iter().map(|class| code(brief_cpp(class))), ", ");
    let facts = vec![("Runs on", vec![runs_on(book, it)]), ("May create", dialects)];
    page.add("Scope", Body::Facts(facts));
}

/// The op or interface that a pass runs on.
pub(crate) fn runs_on(book: &Book<'_>, pass: &Pass) -> Inline {
    let Some(class) = &pass.anchor else { return Inline::text("any op") };
    book.op_of_class(class, None).unwrap_or_else(|| {
        Inline::code(brief_cpp(class), class.rsplit("::").next().and_then(|it| book.named(it)))
    })
}

fn option_default(book: &Book<'_>, option: &PassOption) -> Phrase {
    let last = |cpp: &str| cpp.trim().rsplit("::").next().unwrap_or_default().to_owned();
    let mut values = enum_values(&option.extra_flags);
    match values.find(|(value, _)| last(value) == last(&option.default_value)) {
        Some((_, name)) => code(name),
        None => {
            let holder = Holder { cpp_type: "", enumeration: None, is_list: false };
            default_value(book, &option.default_value, holder)
        }
    }
}

fn option_values(option: &PassOption) -> Phrase {
    let names = joined(enum_values(&option.extra_flags).map(|(_, name)| code(name)), ", ");
    (!names.is_empty()).then(|| Inline::text("One of ")).into_iter().chain(names).collect()
}

/// The C++ value and the name of each `clEnumValN(value, "name", …)`.
fn enum_values(flags: &str) -> impl Iterator<Item = (&str, &str)> {
    flags.split("clEnumValN(").skip(1).filter_map(|call| {
        let (value, rest) = call.split_once(',')?;
        Some((value, rest.trim_start().strip_prefix('"')?.split('"').next()?))
    })
}
