//! Ops.

use std::sync::Arc;

use opbook_source::{Span, Text};
use opbook_tablegen::Value;

use super::traits::effects;
use super::{Def, Root, arguments, code, flag, inference, string, text};
use crate::{Argument, Arity, ConstraintKind, Dialect, DocGroup, Op, Slot};

const INFERENCE: &str = "InferTypeOpInterface";

impl<'a> Root<'_, 'a> {
    pub(super) fn op(&mut self, record: Def<'a>) -> Option<Arc<Op>> {
        // ODS adds this interface where it can infer the results, but only if it was included.
        let interface = self.records.get(INFERENCE);
        self.part_in_context(record, interface.is_some(), |root| {
            let dialect = root.dialect_of(record, "opDialect")?;
            let mnemonic = string(record, "opName");
            let traits = root.flatten(record);
            let assembly_format = record.text("assemblyFormat");
            let mut op = Op {
                origin: root.origin(record),
                name: match &*dialect.name {
                    "" => mnemonic.into(),
                    prefix => format!("{prefix}.{mnemonic}"),
                },
                cpp_class: cpp_class(record.name()).into(),
                cpp_namespace: record.str("cppNamespace").unwrap_or(&dialect.cpp_namespace).into(),
                classes: root.classes(record),
                summary: text(record, "summary"),
                description: text(record, "description"),
                doc_group: record.record("opDocGroup").and_then(|group| root.doc_group(group)),
                results: root.slots(record, "results"),
                regions: root.slots(record, "regions"),
                successors: root.slots(record, "successors"),
                traits: root.traits(&traits),
                // Up to LLVM 14 the C++ itself stands in `parser` and `verifier`.
                has_cpp_parser: assembly_format.is_none()
                    && (flag(record, "hasCustomAssemblyFormat")
                        || code(record, "parser").is_some()),
                has_cpp_verifier: flag(record, "hasVerifier") || code(record, "verifier").is_some(),
                has_cpp_region_verifier: flag(record, "hasRegionVerifier"),
                assembly_format,
                dialect,
                ..Op::default()
            };
            root.fill_arguments(record, &mut op);
            fill_from_cpp(record, &traits, &mut op);
            if !op.has_trait(INFERENCE) {
                op.inferred_results = inference::result_types(&op);
                let implied = interface.filter(|_| op.inferred_results.is_some());
                op.traits.extend(implied.and_then(|interface| root.read_trait(interface)));
            }
            Some(op)
        })
    }

    pub(super) fn dialect_of(&mut self, record: Def<'a>, field: &str) -> Option<Arc<Dialect>> {
        let declared = record.record(field);
        if declared.is_none_or(|dialect| dialect.str("name").is_none()) {
            self.complain(
                record.span(),
                format!("`{}` needs a dialect with a name", record.name()),
            );
        }
        self.dialect(declared?)
    }

    fn doc_group(&mut self, record: Def<'a>) -> Option<Arc<DocGroup>> {
        self.part(record, |root| {
            Some(DocGroup {
                origin: root.origin(record),
                summary: text(record, "summary"),
                description: text(record, "description"),
            })
        })
    }

    fn fill_arguments(&mut self, record: Def<'a>, op: &mut Op) {
        let slots = self.slots(record, "arguments");
        let count = |kind| slots.iter().filter(|slot| slot.constraint.kind == kind).count();
        op.operands.reserve_exact(count(ConstraintKind::Type));
        op.attributes.reserve_exact(count(ConstraintKind::Attribute));
        op.arguments.reserve_exact(slots.len());
        for slot in slots {
            let (list, argument): (_, fn(usize) -> Argument) = match slot.constraint.kind {
                ConstraintKind::Attribute => (&mut op.attributes, Argument::Attribute),
                ConstraintKind::Property => (&mut op.properties, Argument::Property),
                _ => (&mut op.operands, Argument::Operand),
            };
            op.arguments.push(argument(list.len()));
            list.push(slot);
        }
        for (name, value) in record.fields() {
            if value.as_record().is_some_and(|it| it.is_a("DerivedAttr")) {
                let span = Some(record.field_span(name));
                op.derived_attributes.push(self.slot(record, (value, name, span)));
            }
        }
    }

    fn slots(&mut self, record: Def<'a>, field: &str) -> Vec<Slot> {
        arguments(record, field).map(|argument| self.slot(record, argument)).collect()
    }

    fn slot(
        &mut self,
        owner: Def<'a>,
        (value, name, span): (Value<'a>, &str, Option<Span>),
    ) -> Slot {
        let variable = value.as_record().filter(|it| it.is_a("OpVariable"));
        let declared = variable.map_or(value.as_record(), |it| it.record("constraint"));
        let constraint = declared.and_then(|it| self.constraint(it)).unwrap_or_else(|| {
            // A real constraint is missing only where it is part of a cycle.
            if !declared.is_some_and(|it| it.is_a("Constraint")) {
                let message =
                    format!("`${name}` of `{}` is `{value}`, which is no constraint", owner.name());
                self.complain(span.unwrap_or(owner.span()), message);
            }
            Arc::default()
        });
        let by_class = declared.and_then(|declared| {
            declared.classes().rev().find_map(|class| match class {
                "VariadicOfVariadic" => Some(Arity::VariadicOfVariadic {
                    segment_attribute: string(declared, "segmentAttrName").into(),
                }),
                "Variadic" | "VariadicRegion" | "VariadicSuccessor" => Some(Arity::Variadic),
                "Optional" => Some(Arity::Optional),
                _ => None,
            })
        });
        let may_lack = constraint.is_optional || constraint.default_value.is_some();
        Slot {
            name: name.into(),
            span,
            description: variable.map_or_else(|| Text::at(span), |it| text(it, "summary")),
            arity: by_class.unwrap_or(if may_lack { Arity::Optional } else { Arity::Single }),
            effects: variable.map(|it| effects(it, "decorators")).unwrap_or_default(),
            constraint,
        }
    }
}

/// What follows the first underscore, unless that would leave nothing on one side.
fn cpp_class(record: &str) -> &str {
    match record.split_once('_') {
        Some(("", _)) | None => record,
        Some((prefix, "")) => prefix,
        Some((_, class)) => class,
    }
}

/// Reads the few facts that ODS leaves to snippets of C++.
fn fill_from_cpp(record: Def<'_>, traits: &[Def<'_>], op: &mut Op) {
    op.extra_cpp =
        ["extraClassDeclaration", "extraClassDefinition"].map(|it| string(record, it)).concat();
    let from_traits = traits.iter().map(|it| string(it, "extraConcreteClassDeclaration"));
    let snippets: Vec<&str> = [&*op.extra_cpp].into_iter().chain(from_traits).collect();
    let declares = |method: &str| {
        snippets.iter().any(|cpp| cpp.contains(method))
            || op.traits.iter().any(|it| it.declared_methods.iter().any(|own| own == method))
    };
    op.declares_compatible_results = declares("isCompatibleReturnTypes");
    op.declares_default_dialect = declares("getDefaultDialect");
    if op.declares_default_dialect {
        let bodies = snippets.iter().flat_map(|cpp| cpp.split("getDefaultDialect").skip(1));
        op.default_dialect = bodies.into_iter().find_map(returned_literal).map(str::to_owned);
    }
}

/// The `x` of `() { return "x"; }`.
fn returned_literal(function: &str) -> Option<&str> {
    let (head, body) = function.split_once('{').filter(|(head, _)| !head.contains(';'))?;
    let literal = body.trim_start().strip_prefix("return")?.trim_start().strip_prefix('"')?;
    Some(literal.split_once('"')?.0).filter(|_| head.trim_start().starts_with('('))
}
