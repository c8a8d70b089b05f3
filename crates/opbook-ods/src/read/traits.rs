//! Traits: flattening their lists, and reading each.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Def, Root, code, defs, origin_if_named, string, strings};
use crate::{Effect, Trait, TraitKind, TypeRelation};

impl<'a> Root<'_, 'a> {
    /// The traits of an op, type or attribute, as records.
    pub(super) fn flatten(&self, record: Def<'a>) -> Vec<Def<'a>> {
        let mut pending: Vec<Def<'a>> = defs(record, "traits").collect();
        pending.reverse();
        let mut seen = FxHashSet::default();
        let mut flat = Vec::new();
        while let Some(next) = pending.pop() {
            if !seen.insert(next.id()) {
                continue;
            }
            let first = pending.len();
            if next.classes().any(|class| matches!(class, "TraitList" | "OpTraitList")) {
                pending.extend(defs(next, "traits"));
            } else {
                flat.push(next);
                pending.extend(defs(next, "baseInterfaces"));
            }
            pending[first..].reverse();
        }
        flat
    }

    pub(super) fn traits(&mut self, records: &[Def<'a>]) -> Vec<Arc<Trait>> {
        let mut traits: Vec<Arc<Trait>> = Vec::with_capacity(records.len());
        for new in records.iter().filter_map(|&record| self.read_trait(record)) {
            let repeats = |old: &&mut Arc<Trait>| {
                new.kind != TraitKind::Predicate
                    && (&old.cpp_trait, &old.cpp_namespace) == (&new.cpp_trait, &new.cpp_namespace)
                    && (&old.effect_base, &old.effects) == (&new.effect_base, &new.effects)
            };
            match traits.iter_mut().find(repeats) {
                Some(old) if old.declared_methods.len() < new.declared_methods.len() => *old = new,
                Some(_) => {}
                None => traits.push(new),
            }
        }
        traits
    }

    pub(super) fn read_trait(&mut self, record: Def<'a>) -> Option<Arc<Trait>> {
        self.part(record, |root| {
            let mut it = Trait {
                origin: origin_if_named(record),
                classes: root.classes(record),
                ..Trait::default()
            };
            let Some(cpp_trait) = record.str("trait") else {
                it.kind = TraitKind::Predicate;
                it.name = record.direct_classes().next().unwrap_or_default().into();
                it.summary = string(record, "summary").into();
                it.predicate = root.predicate_of(record);
                it.relation = relation(record);
                return Some(it);
            };
            (it.name, it.parameters) = split_cpp_trait(cpp_trait);
            it.cpp_trait = cpp_trait.into();
            it.cpp_namespace = string(record, "cppNamespace").into();
            if record.is_a("InterfaceTrait") {
                it.kind = TraitKind::Interface;
                let original = if record.is_a("Interface") {
                    Some(root.original(record))
                } else {
                    let name = cpp_trait.trim_end_matches("::Trait");
                    root.interfaces.get(&(string(record, "cppNamespace"), name)).copied()
                };
                it.interface = original.and_then(|original| root.interface(original));
                let verifies = |record| code(record, "verify").is_some();
                it.has_cpp_verifier = verifies(record) || original.is_some_and(verifies);
                it.declared_methods = strings(record, "alwaysOverriddenMethods");
            } else if record.is_a("GenInternalTrait") {
                it.kind = TraitKind::Internal;
            }
            if record.is_a("SideEffectsTraitBase") {
                it.effect_base = code(record, "baseEffectName");
                it.effects = effects(record, "effects");
            }
            Some(it)
        })
    }
}

/// The side effects in a list that may hold other things too.
pub(super) fn effects(record: Def<'_>, field: &str) -> Vec<Effect> {
    let effect = |it: Def<'_>| {
        Some(Effect { effect: it.str("effect")?.into(), resource: it.str("resource")?.into() })
    };
    defs(record, field).filter_map(effect).collect()
}

fn relation(record: Def<'_>) -> Option<TypeRelation> {
    let field = |name| string(record, name).to_owned();
    record.classes().find_map(|class| match class {
        "AllTypesMatch" => Some(TypeRelation::Same(strings(record, "values"))),
        "TypesMatchWith" => Some(TypeRelation::Derived {
            from: field("lhs"),
            to: field("rhs"),
            transformer: field("transformer"),
        }),
        "ShapedTypeMatchesElementCountAndTypes" => {
            Some(TypeRelation::Elements { shaped: field("shaped"), elements: field("elements") })
        }
        _ => None,
    })
}

/// The bare name and the template arguments of, say, `ns::HasParent<A, B<C, D>>::Impl`.
fn split_cpp_trait(cpp: &str) -> (String, Vec<String>) {
    let cpp = cpp.strip_suffix("::Trait").or(cpp.strip_suffix("::Impl")).unwrap_or(cpp);
    let (path, inside) = cpp.split_once('<').unwrap_or((cpp, ""));
    let inside = inside.rsplit_once('>').map_or(inside, |(inside, _)| inside);
    let mut depth = 0;
    let parameters = inside.split(|c| {
        depth += i32::from(matches!(c, '<' | '(')) - i32::from(matches!(c, '>' | ')'));
        c == ',' && depth == 0
    });
    let parameters = parameters.map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned);
    (path.rsplit("::").next().unwrap_or(path).trim().to_owned(), parameters.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn template_arguments_split_at_the_top_only() {
        let (name, parameters) = split_cpp_trait("ns::HasParent<a::A, B<C, D>>::Impl");
        assert_eq!(name, "HasParent");
        assert_eq!(parameters, ["a::A", "B<C, D>"]);
        assert_eq!(split_cpp_trait("CallOpInterface::Trait"), ("CallOpInterface".into(), vec![]));
    }
}
