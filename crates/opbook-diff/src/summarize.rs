//! From the model to its summary.

use std::sync::Arc;

use opbook_ods::{
    self as ods, Definition, InterfaceKind, Model, Predicate, TraitKind, TypeRelation,
};
use opbook_prose::{Fence, Prose};
use opbook_source::{Span, Text, displayable};
use rustc_hash::FxHashMap;

use crate::summary::{
    Arity, Case, Dialect, Enum, Example, Interface, Item, Judged, Method, Op, Pass, PassOption,
    Slot, Summary, Syntax, Trait, TypeOrAttribute, VERSION,
};

/// Gives the verdict on an example, by its item's name, its index and the place of its opening fence.
type Verdicts<'v> = &'v dyn Fn(&str, usize, Option<Span>) -> Option<Judged>;

impl Summary {
    /// The definitions of `model`, with their examples not judged. `all` holds what they include.
    pub fn of(model: &Model, all: &Model) -> Summary {
        Summary::with_verdicts(model, all, &|_, _, _| None)
    }

    pub fn with_verdicts(model: &Model, all: &Model, verdicts: Verdicts<'_>) -> Summary {
        let unsummarized = all.types.iter().filter(|it| it.summary.is_empty());
        let unsummarized_types = unsummarized.map(|it| (&*it.cpp_type, &*it.name)).collect();
        let mut it =
            Summarizer { all, verdicts, unsummarized_types, predicates: FxHashMap::default() };
        Summary {
            version: VERSION,
            dialects: it.items(&model.dialects, Definition::Dialect, Summarizer::dialect),
            ops: it.items(&model.ops, Definition::Op, Summarizer::op),
            types: it.items(&model.types, Definition::Type, Summarizer::type_or_attribute),
            attributes: it.items(
                &model.attributes,
                Definition::Attribute,
                Summarizer::type_or_attribute,
            ),
            enums: it.items(&model.enums, Definition::Enum, |_, it| enumeration(it)),
            interfaces: it.items(&model.interfaces, Definition::Interface, |_, it| interface(it)),
            passes: it.items(&model.passes, Definition::Pass, |_, it| pass(it)),
            predicates: it.predicates.into_values().collect(),
        }
    }
}

struct Summarizer<'m> {
    all: &'m Model,
    verdicts: Verdicts<'m>,
    /// The names of the types that have no summary, by their C++ classes.
    unsummarized_types: FxHashMap<&'m str, &'m str>,
    /// The key and the C++ of each predicate, by its address.
    predicates: FxHashMap<*const Predicate, (String, String)>,
}

impl<'m> Summarizer<'m> {
    fn items<T, Body: Default>(
        &mut self,
        definitions: &'m [Arc<T>],
        wrap: fn(&'m Arc<T>) -> Definition<'m>,
        body: fn(&mut Self, &T) -> Body,
    ) -> Vec<Item<Body>> {
        let item = |it: &'m Arc<T>| {
            let body = body(self, it);
            self.item(wrap(it), body)
        };
        let mut items: Vec<_> = definitions.iter().map(item).collect();
        items.sort_by(|a, b| {
            (&a.name, &a.cpp_namespace, &a.record).cmp(&(&b.name, &b.cpp_namespace, &b.record))
        });
        items
    }

    fn item<Body: Default>(&self, definition: Definition<'m>, body: Body) -> Item<Body> {
        let (cpp_class, cpp_namespace): (&str, &str) = match definition {
            Definition::Dialect(it) => ("", &it.cpp_namespace),
            Definition::Op(it) => (&it.cpp_class, &it.cpp_namespace),
            Definition::Type(it) | Definition::Attribute(it) => (
                &it.cpp_class,
                it.cpp_type.rsplit_once("::").map_or("", |(namespace, _)| namespace),
            ),
            Definition::Enum(it) => (&it.name, &it.cpp_namespace),
            Definition::Interface(it) => (&it.name, &it.cpp_namespace),
            Definition::Pass(_) => ("", ""),
        };
        let is_generated =
            matches!(definition, Definition::Enum(it) if it.has_generated_description);
        let none = Text::default();
        let prose = Prose::description(if is_generated { &none } else { definition.description() });
        let example = |fence: &Fence| {
            let judged = (self.verdicts)(
                definition.name(),
                fence.index,
                prose.text().locate(fence.opening.clone()),
            );
            let judged = judged.or_else(|| fence.looks_like_mlir().then(Judged::default))?;
            let words = fence.words.iter().map(|word| match &word.value {
                Some(value) => format!("{}={value}", word.key),
                None => word.key.to_string(),
            });
            let text = displayable(&fence.content).into_owned();
            Some(Example { index: fence.index, words: words.collect(), text, judged })
        };
        Item {
            name: definition.name().into(),
            dialect: self.all.home(definition).map(|dialect| dialect.name.clone()),
            record: record(definition.origin()),
            cpp_class: cpp_class.into(),
            cpp_namespace: cpp_namespace.into(),
            summary: one_line(definition.summary()),
            description: displayable(prose.text().trim_matches('\n').trim_end()).into_owned(),
            examples: prose.fences().iter().filter_map(example).collect(),
            body,
        }
    }

    fn dialect(&mut self, dialect: &ods::Dialect) -> Dialect {
        let mut discardable_attributes = self.slots(&dialect.discardable_attributes);
        discardable_attributes.iter_mut().for_each(|slot| slot.arity = Arity::Optional);
        Dialect { discardable_attributes }
    }

    fn op(&mut self, op: &ods::Op) -> Op {
        let general =
            op.traits.iter().flat_map(|it| &it.effects).map(|it| unqualified(&it.effect).into());
        let on_slots = op.slots().flat_map(|slot| {
            slot.effects.iter().map(|it| format!("{} on ${}", unqualified(&it.effect), slot.name))
        });
        Op {
            operands: self.slots(&op.operands),
            attributes: self.slots(&op.attributes),
            properties: self.slots(&op.properties),
            results: self.slots(&op.results),
            regions: self.slots(&op.regions),
            successors: self.slots(&op.successors),
            traits: self.traits(&op.traits),
            interfaces: interfaces(&op.traits),
            effects: sorted(general.chain(on_slots)),
            syntax: syntax(op.assembly_format.as_ref(), op.has_cpp_parser),
            has_cpp_verifier: op.has_cpp_verifier || op.has_cpp_region_verifier,
        }
    }

    fn type_or_attribute(&mut self, definition: &ods::TypeOrAttr) -> TypeOrAttribute {
        let parameter = |it: &ods::Parameter| Slot {
            name: it.name.clone(),
            description: one_line(&it.summary),
            arity: if it.default_value.is_some() { Arity::Optional } else { Arity::Single },
            constraint: it
                .constraint
                .as_deref()
                .map_or_else(|| one_line(&it.cpp_type), |it| self.words(it)),
            constraint_record: it.constraint.as_ref().and_then(|it| record(&it.origin)),
            predicate: it.constraint.as_ref().and_then(|it| self.key(it.predicate.as_ref())),
            cpp_type: one_line(&it.cpp_type),
            default: it.default_value.as_deref().map(one_line),
            enumeration: it.enumeration.as_ref().map(|it| it.name.clone()),
        };
        TypeOrAttribute {
            parameters: definition.parameters.iter().map(parameter).collect(),
            traits: self.traits(&definition.traits),
            interfaces: interfaces(&definition.traits),
            syntax: syntax(definition.assembly_format.as_ref(), definition.has_cpp_parser),
            has_cpp_verifier: definition.has_cpp_verifier,
        }
    }

    fn slots(&mut self, slots: &[ods::Slot]) -> Vec<Slot> {
        let slot = |slot: &ods::Slot| {
            let declared = &*slot.constraint;
            let is_wrapper = |it: &&ods::Constraint| {
                it.classes.contains("Variadic") || it.classes.contains("Optional")
            };
            let one_value = declared.layers().find(|it| !is_wrapper(it)).unwrap_or(declared);
            Slot {
                name: slot.name.clone(),
                description: one_line(&slot.description),
                arity: match slot.arity {
                    ods::Arity::Single => Arity::Single,
                    ods::Arity::Optional => Arity::Optional,
                    ods::Arity::Variadic => Arity::Variadic,
                    ods::Arity::VariadicOfVariadic { .. } => Arity::VariadicOfVariadic,
                },
                constraint: self.words(one_value),
                constraint_record: record(&one_value.origin),
                predicate: self.key(declared.predicate.as_ref()),
                cpp_type: one_line(&one_value.cpp_type),
                default: declared.default_value.as_deref().map(one_line),
                enumeration: declared.enumeration.as_ref().map(|it| it.name.clone()),
            }
        };
        slots.iter().map(slot).collect()
    }

    fn traits(&mut self, traits: &[Arc<ods::Trait>]) -> Vec<Trait> {
        let summarize = |it: &Arc<ods::Trait>| Trait {
            name: it.name.clone(),
            parameters: match &it.relation {
                Some(TypeRelation::Same(names)) => sorted(names.iter().cloned()),
                Some(TypeRelation::Derived { from, to, .. }) => vec![from.clone(), to.clone()],
                Some(TypeRelation::Elements { shaped, elements }) => {
                    vec![shaped.clone(), elements.clone()]
                }
                None => it.parameters.iter().map(|it| one_line(it)).collect(),
            },
            summary: one_line(&it.summary),
            predicate: self.key(it.predicate.as_ref()),
        };
        sorted(traits.iter().filter(|it| it.kind != TraitKind::Interface).map(summarize))
    }

    /// The constraint's summary, or the best name that it has.
    fn words(&self, constraint: &ods::Constraint) -> String {
        let summary =
            self.with_gaps_filled(constraint).unwrap_or_else(|| constraint.summary.clone());
        let defined = constraint.definition.as_ref().map_or("", |it| &it.name);
        let names = [&summary, defined, &constraint.origin.name, &constraint.cpp_type];
        names.into_iter().map(one_line).find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// Types without a summary leave a gap in one that ODS glues together: "tensor of  values".
    fn with_gaps_filled(&self, constraint: &ods::Constraint) -> Option<String> {
        let mut summary = format!(" {} ", constraint.summary);
        if constraint.summary.is_empty() || !summary.contains("  ") {
            return None;
        }
        let cpp = constraint.predicate.as_ref()?.to_cpp();
        let classes = cpp.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == ':'));
        let names = sorted(classes.filter_map(|it| self.unsummarized_types.get(it).copied()));
        while summary.contains("  or  ") {
            summary = summary.replace("  or  ", "  ");
        }
        (!names.is_empty()).then(|| summary.replace("  ", &format!(" {} ", names.join(" or "))))
    }

    /// The key of `predicate` in [`Summary::predicates`]: the 64-bit FNV-1a hash of its C++.
    fn key(&mut self, predicate: Option<&Arc<Predicate>>) -> Option<String> {
        let predicate = predicate?;
        let (key, _) = self.predicates.entry(Arc::as_ptr(predicate)).or_insert_with(|| {
            let cpp = displayable(predicate.to_cpp().replace('\r', "").trim()).into_owned();
            let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
            (format!("{:016x}", cpp.bytes().fold(0xCBF2_9CE4_8422_2325, step)), cpp)
        });
        Some(key.clone())
    }
}

fn enumeration(enumeration: &ods::Enum) -> Enum {
    let case = |it: &ods::EnumCase| Case {
        name: it.keyword.clone(),
        cpp_name: it.symbol.clone(),
        value: it.value,
    };
    Enum {
        is_bit_enum: enumeration.bits.is_some(),
        cases: enumeration.cases.iter().map(case).collect(),
    }
}

fn interface(interface: &ods::Interface) -> Interface {
    let method = |it: &ods::Method| Method {
        name: it.name.clone(),
        description: displayable(Prose::description(&it.description).text().trim()).into_owned(),
        return_type: one_line(&it.return_type),
        argument_types: it.arguments.iter().map(|it| one_line(&it.cpp_type)).collect(),
        is_static: it.is_static,
        has_default: it.has_body || it.has_default,
    };
    let applies_to = match interface.kind {
        InterfaceKind::Op => "op",
        InterfaceKind::Type => "type",
        InterfaceKind::Attribute => "attribute",
        InterfaceKind::Dialect => "dialect",
    };
    Interface {
        applies_to: applies_to.into(),
        bases: sorted(interface.bases.iter().map(|it| it.name.clone())),
        methods: interface.methods.iter().map(method).collect(),
    }
}

fn pass(pass: &ods::Pass) -> Pass {
    let option = |it: &ods::PassOption| {
        // Each is `clEnumValN(Value, "word", "help")`.
        let values =
            it.extra_flags.split("clEnumValN").skip(1).filter_map(|it| it.split('"').nth(1));
        PassOption {
            name: it.argument.clone(),
            description: one_line(&it.description),
            cpp_type: one_line(&it.cpp_type),
            is_list: it.is_list,
            default: Some(one_line(&it.default_value)).filter(|it| !it.is_empty()),
            values: values.map(str::to_owned).collect(),
        }
    };
    Pass { anchor: pass.anchor.clone(), options: pass.options.iter().map(option).collect() }
}

fn interfaces(traits: &[Arc<ods::Trait>]) -> Vec<String> {
    sorted(traits.iter().filter(|it| it.kind == TraitKind::Interface).map(|it| it.name.clone()))
}

fn syntax(format: Option<&Text>, has_cpp_parser: bool) -> Syntax {
    Syntax { assembly_format: format.map(|it| one_line(it)), has_cpp_parser }
}

fn record(origin: &ods::Origin) -> Option<String> {
    (!origin.anonymous).then(|| origin.name.clone())
}

fn unqualified(class: &str) -> &str {
    class.rsplit("::").next().unwrap_or(class)
}

fn one_line(text: &str) -> String {
    displayable(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort();
    items.dedup();
    items
}
