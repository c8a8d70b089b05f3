//! Constraints and their predicates.

use std::sync::Arc;

use super::{DEEPEST, Def, Root, code, defs, flag, origin_if_named, string};
use crate::definition::qualify;
use crate::{Constraint, ConstraintKind, Predicate};

/// Sharing lets a few records stand for a tree that nobody could walk; one past this is cut off.
const MOST_NODES: usize = 200_000;

/// A predicate, measured as a tree.
struct Measured {
    predicate: Arc<Predicate>,
    nodes: usize,
    depth: usize,
}

impl<'a> Root<'_, 'a> {
    /// `None` if `record` is no constraint.
    pub(super) fn constraint(&mut self, record: Def<'a>) -> Option<Arc<Constraint>> {
        self.part(record, |root| {
            let kind = record.classes().find_map(|class| match class {
                "TypeConstraint" => Some(ConstraintKind::Type),
                "AttrConstraint" => Some(ConstraintKind::Attribute),
                "PropConstraint" | "Property" => Some(ConstraintKind::Property),
                "RegionConstraint" => Some(ConstraintKind::Region),
                "SuccessorConstraint" => Some(ConstraintKind::Successor),
                _ => None,
            })?;
            let mut constraint = Constraint {
                origin: origin_if_named(record),
                kind,
                classes: root.classes(record),
                summary: string(record, "summary").into(),
                description: string(record, "description").into(),
                predicate: root.predicate_of(record),
                ..Constraint::default()
            };
            match kind {
                ConstraintKind::Type => root.fill_type(record, &mut constraint),
                ConstraintKind::Attribute => root.fill_attribute(record, &mut constraint),
                ConstraintKind::Property => root.fill_property(record, &mut constraint),
                ConstraintKind::Region | ConstraintKind::Successor => {
                    constraint.blocks = blocks(record);
                }
            }
            root.fill_links(record, &mut constraint);
            Some(constraint)
        })
    }

    fn fill_type(&mut self, record: Def<'a>, it: &mut Constraint) {
        it.cpp_type = cpp_type(record);
        it.base = self.inner(record, "baseType");
        it.element = self.inner(record, "elementType");
        it.alternatives = self.alternatives(record, "AnyTypeOf", "allowedTypes");
        it.builder = code(record, "builderCall");
        if !record.is_a("Type") {
            it.builder = it.base.as_ref().and_then(|base| base.builder.clone());
        }
    }

    fn fill_attribute(&mut self, record: Def<'a>, it: &mut Constraint) {
        let any = || "::mlir::Attribute".to_owned();
        it.base = self.inner(record, "baseAttr");
        it.cpp_type = if record.is_a("AttrDef") {
            cpp_type(record)
        } else {
            code(record, "storageType").unwrap_or_else(any)
        };
        it.return_type = code(record, "returnType").unwrap_or_else(any);
        it.builder = code(record, "constBuilderCall").or_else(|| it.base.as_ref()?.builder.clone());
        it.default_value = code(record, "defaultValue");
        it.is_optional = flag(record, "isOptional");
        it.value_type = self.inner(record, "valueType");
        it.element = self.inner(record, "elementAttr");
        it.alternatives = self.alternatives(record, "AnyAttrOf", "allowedAttributes");
    }

    fn fill_property(&mut self, record: Def<'a>, it: &mut Constraint) {
        it.base = self.inner(record, "baseProperty");
        it.cpp_type = code(record, "storageType").unwrap_or_default();
        it.return_type = code(record, "interfaceType").unwrap_or_default();
        it.default_value = code(record, "defaultValue");
        it.is_optional = record.is_a("OptionalProp") || record.is_a("OptionalProperty");
        it.parser = code(record, "parser");
        it.keyword = code(record, "mnemonic").or_else(|| it.base.as_ref()?.keyword.clone());
    }

    /// The definitions that the constraint stands for.
    fn fill_links(&mut self, record: Def<'a>, it: &mut Constraint) {
        for class in record.classes() {
            match class {
                "AttrOrTypeDef" => it.definition = self.type_or_attr(record),
                "EnumInfo" | "EnumAttrInfo" => it.enumeration = self.enumeration(record),
                "EnumProp" => {
                    it.enumeration = record.record("enum").and_then(|it| self.enumeration(it))
                }
                "Interface" => it.interface = self.interface(record),
                _ => {}
            }
        }
        if let Some(base) = &it.base {
            it.definition = it.definition.take().or_else(|| base.definition.clone());
            it.enumeration = it.enumeration.take().or_else(|| base.enumeration.clone());
            it.interface = it.interface.take().or_else(|| base.interface.clone());
        }
        let wrapped = || it.definition.as_ref()?.enumeration.clone();
        it.enumeration = it.enumeration.take().or_else(wrapped);
    }

    fn inner(&mut self, record: Def<'a>, field: &str) -> Option<Arc<Constraint>> {
        self.constraint(record.record(field)?)
    }

    fn alternatives(&mut self, record: Def<'a>, class: &str, field: &str) -> Vec<Arc<Constraint>> {
        let listed = defs(record, field).filter(|_| record.is_a(class));
        listed.filter_map(|it| self.constraint(it)).collect()
    }

    /// The predicate of a constraint or trait, if it has one.
    pub(super) fn predicate_of(&mut self, record: Def<'a>) -> Option<Arc<Predicate>> {
        Some(self.predicate(record.record("predicate")?).predicate.clone())
    }

    fn predicate(&mut self, record: Def<'a>) -> Arc<Measured> {
        let leaf = |code: &str| Measured {
            predicate: Arc::new(Predicate::Cpp(code.into())),
            nodes: 1,
            depth: 1,
        };
        let built = self.part(record, |root| {
            if let Some(code) = record.str("predExpr") {
                return Some(leaf(code));
            }
            let parts: Vec<_> = defs(record, "children").map(|it| root.predicate(it)).collect();
            let nodes = 1 + parts.iter().map(|part| part.nodes).sum::<usize>();
            let depth = 1 + parts.iter().map(|part| part.depth).max().unwrap_or(0);
            let children = || parts.iter().map(|part| part.predicate.clone());
            let field = |name| string(record, name).to_owned();
            let predicate = match record.record("kind")?.name() {
                _ if nodes > MOST_NODES || depth > DEEPEST => return None,
                "PredCombinerAnd" => Predicate::And(children().collect()),
                "PredCombinerOr" => Predicate::Or(children().collect()),
                "PredCombinerNot" => Predicate::Not(children().next()?),
                "PredCombinerSubstLeaves" => Predicate::Subst {
                    pattern: field("pattern"),
                    replacement: field("replacement"),
                    child: children().next()?,
                },
                "PredCombinerConcat" => Predicate::Concat {
                    prefix: field("prefix"),
                    child: children().next()?,
                    suffix: field("suffix"),
                },
                _ => return None,
            };
            Some(Measured { predicate: Arc::new(predicate), nodes, depth })
        });
        // C++ that nobody knows: whoever evaluates it answers "unknown".
        built.unwrap_or_else(|| Arc::new(leaf("(a_predicate_that_cannot_be_read($_self))")))
    }
}

/// The qualified C++ class of a type constraint or of an `AttrDef`.
pub(super) fn cpp_type(record: Def<'_>) -> String {
    code(record, "cppType").unwrap_or_else(|| {
        // Older releases have only this field, and a definition leaves its namespace out of it.
        let class = string(record, "cppClassName").trim();
        match record.record("dialect").filter(|_| record.is_a("AttrOrTypeDef")) {
            Some(dialect) => qualify(string(dialect, "cppNamespace"), class),
            None => class.into(),
        }
    })
}

/// Older releases state the number only in the summary.
fn blocks(record: Def<'_>) -> Option<usize> {
    let stated = || string(record, "summary").split(' ').find_map(|word| word.parse().ok());
    let blocks = record.int("blocks").or_else(stated).filter(|_| record.is_a("SizedRegion"));
    blocks?.try_into().ok()
}
