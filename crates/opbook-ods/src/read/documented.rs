//! Dialects, enums, interfaces and passes.

use std::sync::Arc;

use opbook_source::Span;
use opbook_tablegen::Value;

use super::{Def, Root, arguments, code, defs, flag, span_of, string, strings, text};
use crate::definition::qualify;
use crate::{
    Arity, BitEnum, Constraint, ConstraintKind, Dialect, Enum, EnumCase, Interface, InterfaceKind,
    Method, MethodArgument, Pass, PassOption, Slot, Statistic,
};

impl<'a> Root<'_, 'a> {
    pub(super) fn dialect(&mut self, record: Def<'a>) -> Option<Arc<Dialect>> {
        self.part(record, |root| {
            let verifiers =
                ["hasOperationAttrVerify", "hasRegionArgAttrVerify", "hasRegionResultAttrVerify"];
            // The switch came with properties themselves, and a later release may drop it.
            let knows_properties = || root.records.classes().any(|(name, _)| name == "Property");
            Some(Dialect {
                origin: root.origin(record),
                name: record.str("name")?.into(),
                summary: text(record, "summary"),
                description: text(record, "description"),
                cpp_namespace: string(record, "cppNamespace").into(),

                dependent_dialects: strings(record, "dependentDialects"),
                has_default_type_parser: flag(record, "useDefaultTypePrinterParser"),
                has_default_attribute_parser: flag(record, "useDefaultAttributePrinterParser"),
                is_extensible: flag(record, "isExtensible"),
                has_strict_properties: flag(record, "useStrictPropertiesInAssemblyFormat"),
                uses_properties: (record.bit("usePropertiesForAttributes"))
                    .unwrap_or_else(knows_properties),
                has_attribute_verifier: verifiers.iter().any(|field| flag(record, field)),
                discardable_attributes: arguments(record, "discardableAttrs")
                    .map(discardable)
                    .collect(),
            })
        })
    }

    pub(super) fn enumeration(&mut self, record: Def<'a>) -> Option<Arc<Enum>> {
        self.part(record, |root| {
            let case = |case: Def<'_>| EnumCase {
                symbol: string(case, "symbol").into(),
                keyword: string(case, "str").into(),
                value: case.int("value").unwrap_or_default(),
                span: span_of(case, "str"),
            };
            let width = || record.record("valueType")?.int("bitwidth");
            let (name, namespace) = (record.str("className")?, string(record, "cppNamespace"));
            Some(Enum {
                origin: root.origin(record),
                name: name.into(),
                cpp_namespace: namespace.into(),
                summary: text(record, "summary"),
                description: text(record, "description"),
                has_generated_description: has_generated_description(record),
                cases: defs(record, "enumerants").map(case).collect(),
                bit_width: record.int("bitwidth").or_else(width).unwrap_or(32) as u32,
                bits: record.str("separator").map(|separator| BitEnum {
                    separator: separator.into(),
                    prints_groups: flag(record, "printBitEnumPrimaryGroups"),
                    prints_quoted: record.bit("printBitEnumQuoted").unwrap_or(true),
                }),
                is_string: record.is_a("StrEnumAttr"),
                specialized_attribute: (record.str("specializedAttrClassName"))
                    .filter(|_| flag(record, "genSpecializedAttr"))
                    .map(|class| qualify(namespace, class)),
            })
        })
    }

    /// The interface that `record` is, or that it copies to declare methods.
    pub(super) fn original(&self, record: Def<'a>) -> Def<'a> {
        let is_copy = record.is_anonymous() || record.is_a("DeclareInterfaceMethods");
        let found = self.interfaces.get(&interface_name(record)).filter(|_| is_copy);
        found.copied().unwrap_or(record)
    }

    pub(super) fn interface(&mut self, record: Def<'a>) -> Option<Arc<Interface>> {
        let record = self.original(record);
        self.part(record, |root| {
            let kind = record.classes().rev().find_map(|class| match class {
                "TypeInterface" => Some(InterfaceKind::Type),
                "AttrInterface" => Some(InterfaceKind::Attribute),
                "DialectInterface" => Some(InterfaceKind::Dialect),
                _ => None,
            });
            let (namespace, name) = interface_name(record);
            Some(Interface {
                extra_cpp: ["extraClassDeclaration", "extraSharedClassDeclaration"]
                    .map(|field| string(record, field))
                    .concat(),
                origin: root.origin(record),
                kind: kind.unwrap_or(InterfaceKind::Op),
                name: name.into(),
                cpp_namespace: namespace.into(),
                description: text(record, "description"),
                methods: defs(record, "methods").map(method).collect(),
                bases: defs(record, "baseInterfaces").filter_map(|it| root.interface(it)).collect(),
            })
        })
    }

    pub(super) fn pass(&mut self, record: Def<'a>) -> Option<Arc<Pass>> {
        self.part(record, |root| {
            let option = |option: Def<'_>| PassOption {
                argument: string(option, "argument").into(),
                span: span_of(option, "argument"),
                cpp_type: string(option, "type").into(),
                is_list: option.is_a("ListOption"),
                default_value: string(option, "defaultValue").into(),
                description: text(option, "description"),
                extra_flags: string(option, "additionalOptFlags").into(),
            };
            let statistic = |statistic: Def<'_>| Statistic {
                name: string(statistic, "name").into(),
                description: text(statistic, "description"),
            };
            let base = string(record, "baseClass");
            let anchor = base.split_once('<').and_then(|(_, rest)| rest.strip_suffix('>'));
            // Up to LLVM 13 a pass on functions has a base class of its own.
            let anchor = anchor.or(base.ends_with("FunctionPass").then_some("::mlir::FuncOp"));
            Some(Pass {
                origin: root.origin(record),
                argument: string(record, "argument").into(),
                anchor: anchor.map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned),
                summary: text(record, "summary"),
                description: text(record, "description"),
                options: defs(record, "options").map(option).collect(),
                statistics: defs(record, "statistics").map(statistic).collect(),
                dependent_dialects: strings(record, "dependentDialects"),
            })
        })
    }
}

/// The C++ namespace and name. The second field had its other name up to LLVM 14.
pub(super) fn interface_name(record: Def<'_>) -> (&str, &str) {
    let name = record.str("cppInterfaceName").unwrap_or_else(|| string(record, "cppClassName"));
    (string(record, "cppNamespace"), name)
}

/// Whether the description is the list of cases that recent releases make up for an enum.
pub(super) fn has_generated_description(record: Def<'_>) -> bool {
    string(record, "description").starts_with("Enum cases:\n")
}

/// ODS gives such an attribute only a C++ class.
fn discardable((value, name, span): (Value<'_>, &str, Option<Span>)) -> Slot {
    let cpp_type = value.as_str().map_or("", |it| it.as_str()).to_owned();
    let constraint = Constraint {
        kind: ConstraintKind::Attribute,
        summary: cpp_type.clone(),
        cpp_type,
        is_optional: true,
        ..Constraint::default()
    };
    Slot {
        name: name.into(),
        span,
        constraint: constraint.into(),
        arity: Arity::Optional,
        ..Slot::default()
    }
}

fn method(record: Def<'_>) -> Method {
    let argument = |(value, name, _): (Value<'_>, &str, _)| MethodArgument {
        cpp_type: value.as_str().map_or("", |it| it.as_str()).into(),
        name: name.into(),
    };
    Method {
        name: string(record, "name").into(),
        span: span_of(record, "name"),
        description: text(record, "description"),
        return_type: string(record, "returnType").into(),
        arguments: arguments(record, "arguments").map(argument).collect(),
        is_static: record.is_a("StaticInterfaceMethod"),
        has_body: code(record, "body").is_some(),
        has_default: code(record, "defaultBody").is_some(),
    }
}
