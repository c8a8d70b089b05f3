//! `TypeDef`s and `AttrDef`s.

use std::sync::Arc;

use opbook_source::{Span, Text};
use opbook_tablegen::Value;

use super::constraint::cpp_type;
use super::documented::has_generated_description;

use super::{Def, Root, arguments, code, defs, flag, string, text};
use crate::definition::qualify;
use crate::{Builder, Dialect, Enum, Parameter, TypeOrAttr};

impl<'a> Root<'_, 'a> {
    pub(super) fn type_or_attr(&mut self, record: Def<'a>) -> Option<Arc<TypeOrAttr>> {
        self.part(record, |root| {
            let dialect = root.dialect_of(record, "dialect")?;
            let is_type = record.is_a("TypeDef");
            let mnemonic = code(record, "mnemonic");
            let cpp_class = string(record, "cppClassName").to_owned();
            let parameters: Vec<Parameter> = arguments(record, "parameters")
                .map(|it| root.parameter(record, &dialect, it))
                .collect();
            let enumeration = match record.record("enum") {
                Some(inner) => root.enumeration(inner),
                None if record.is_a("EnumAttr") => {
                    parameters.first().and_then(|it| it.enumeration.clone())
                }
                None => None,
            };
            let assembly_format = record.text("assemblyFormat");
            // Up to LLVM 14, whatever has parameters and no format is parsed by hand.
            let by_hand = || !parameters.is_empty() || code(record, "parser").is_some();
            let has_cpp_parser = (record.bit("hasCustomAssemblyFormat"))
                .unwrap_or_else(|| mnemonic.is_some() && assembly_format.is_none() && by_hand());
            Some(TypeOrAttr {
                origin: root.origin(record),
                name: match &mnemonic {
                    Some(it) => format!("{}{}.{it}", if is_type { '!' } else { '#' }, dialect.name),
                    None => cpp_class.clone(),
                },
                cpp_type: cpp_type(record),
                cpp_base_class: string(record, "cppBaseClassName").into(),
                classes: root.classes(record),
                summary: text(record, "summary"),
                description: if has_generated_description(record) {
                    Text::at(record.span())
                } else {
                    text(record, "description")
                },
                traits: root.traits(&root.flatten(record)),
                has_cpp_verifier: flag(record, "genVerifyDecl"),
                builders: defs(record, "builders").map(builder).collect(),
                has_default_builder: !flag(record, "skipDefaultBuilders"),
                extra_cpp: ["extraClassDeclaration", "extraClassDefinition"]
                    .map(|field| string(record, field))
                    .concat(),
                is_type,
                dialect,
                mnemonic,
                cpp_class,
                parameters,
                enumeration,
                assembly_format,
                has_cpp_parser,
            })
        })
    }

    fn parameter(
        &mut self,
        owner: Def<'a>,
        dialect: &Dialect,
        (value, name, span): (Value<'a>, &str, Option<Span>),
    ) -> Parameter {
        let mut it = Parameter { name: name.into(), span, ..Parameter::default() };
        match value {
            Value::Str(cpp_type) => it.cpp_type = cpp_type.as_str().trim().into(),
            // Its own constraint would lead back to the definition that is being built.
            Value::Record(record) if record.id() == owner.id() => it.cpp_type = cpp_type(record),
            Value::Record(record) => {
                it.classes = self.classes(record);
                it.constraint = self.constraint(record);
                it.summary = text(record, "summary");
                it.default_value = code(record, "defaultValue");
                if let Some(constraint) = &it.constraint {
                    it.cpp_type = constraint.cpp_type.clone();
                    it.enumeration = constraint.enumeration.clone();
                } else {
                    it.cpp_type = code(record, "cppType").unwrap_or_default();
                    it.cpp_storage_type = code(record, "cppStorageType").unwrap_or_default();
                    it.syntax = code(record, "syntax");
                    it.parser = code(record, "parser");
                    it.printer = code(record, "printer");
                    it.is_self_type = record.is_a("AttributeSelfTypeParameter");
                }
                // LLVM 15 has a switch where later releases have a default.
                if it.default_value.is_none()
                    && it.constraint.is_none()
                    && flag(record, "isOptional")
                {
                    it.default_value = Some(format!("{}()", it.cpp_storage_type));
                }
                // An enum that stands for itself is held as the C++ enum, not as an attribute.
                if let Some(cpp_type) = code(record, "cppType") {
                    it.cpp_type = cpp_type;
                }
            }
            _ => {}
        }
        if it.cpp_storage_type.is_empty() {
            it.cpp_storage_type = it.cpp_type.clone();
        }
        if it.enumeration.is_none() {
            it.enumeration = self.enum_named(&it.cpp_type, &dialect.cpp_namespace, owner);
        }
        it
    }

    /// The enum that the C++ type means inside `namespace`, with or without `optional` around it.
    fn enum_named(&mut self, cpp: &str, namespace: &str, user: Def<'a>) -> Option<Arc<Enum>> {
        let inside = cpp.split_once("ptional<").and_then(|(_, rest)| rest.strip_suffix('>'));
        let path = inside.unwrap_or(cpp).trim().trim_start_matches("::");
        let (scope, name) = path.rsplit_once("::").unwrap_or(("", path));
        let fits = |candidate: &&Def<'a>| {
            let own = string(candidate, "cppNamespace").trim_start_matches("::");
            let visible = match scope {
                "" => qualify(namespace.trim_start_matches("::"), "").starts_with(own),
                _ => own.ends_with(scope) || scope.ends_with(own),
            };
            // One that comes later would be found under some roots and not under others.
            let wrapped = user.record("enum").is_some_and(|it| it.id() == candidate.id());
            visible && (candidate.id() < user.id() || candidate.is_anonymous() || wrapped)
        };
        let found = *self.enums.get(name)?.iter().find(fits)?;
        self.enumeration(found)
    }
}

fn builder(record: Def<'_>) -> Builder {
    let parameters = arguments(record, "dagParams").map(|(value, name, _)| match value {
        Value::Str(cpp_type) => format!("{} {name}", cpp_type.as_str()),
        Value::Record(argument) => match code(argument, "defaultValue") {
            Some(default) => format!("{} {name} = {default}", string(argument, "type")),
            None => format!("{} {name}", string(argument, "type")),
        },
        _ => format!("auto {name}"),
    });
    Builder {
        takes_context: !flag(record, "hasInferredContextParam"),
        parameters: parameters.collect(),
        body: code(record, "body"),
    }
}
