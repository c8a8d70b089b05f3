//! The things that get a page, and what each of them names.

use std::sync::{Arc, LazyLock};

use opbook_ods::{
    Constraint, Definition, DefinitionKind, DocGroup, Interface, Op, Trait, TraitKind,
};
use opbook_source::Span;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy)]
pub(crate) enum Subject<'m> {
    Definition(Definition<'m>),
    Trait(&'m Trait),
    /// A dialect's constraint that has a description, but no definition of its own.
    Constraint(&'m Constraint),
}

/// In the order of a chapter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    Dialect,
    Op,
    Type,
    Attribute,
    Constraint,
    Enum,
    Pass,
    Interface,
    Trait,
}

/// Each root has its own copy of a definition, so an address cannot identify it.
pub(crate) type Identity<'m> = (Kind, &'m str, &'m str, Option<Span>);

impl Kind {
    pub(crate) fn noun(self) -> &'static str {
        self.words().0
    }

    pub(crate) fn title(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Kind::Dialect => ("dialect", "Dialects"),
            Kind::Op => ("op", "Operations"),
            Kind::Type => ("type", "Types"),
            Kind::Attribute => ("attribute", "Attributes"),
            Kind::Constraint => ("constraint", "Constraints"),
            Kind::Enum => ("enum", "Enums"),
            Kind::Pass => ("pass", "Passes"),
            Kind::Interface => ("interface", "Interfaces"),
            Kind::Trait => ("trait", "Traits"),
        }
    }
}

impl<'m> Subject<'m> {
    pub(crate) fn kind(self) -> Kind {
        match self {
            Subject::Trait(_) => Kind::Trait,
            Subject::Constraint(_) => Kind::Constraint,
            Subject::Definition(definition) => match definition.kind() {
                DefinitionKind::Dialect => Kind::Dialect,
                DefinitionKind::Op => Kind::Op,
                DefinitionKind::Type => Kind::Type,
                DefinitionKind::Attribute => Kind::Attribute,
                DefinitionKind::Enum => Kind::Enum,
                DefinitionKind::Interface => Kind::Interface,
                DefinitionKind::Pass => Kind::Pass,
            },
        }
    }

    pub(crate) fn name(self) -> &'m str {
        match self {
            Subject::Definition(definition) => definition.name(),
            Subject::Trait(it) => &it.name,
            Subject::Constraint(it) => &it.origin.name,
        }
    }

    pub(crate) fn definition(self) -> Option<Definition<'m>> {
        if let Subject::Definition(definition) = self { Some(definition) } else { None }
    }

    /// Where it is defined. A trait stands for all its instances, so it has no one place.
    pub(crate) fn span(self) -> Option<Span> {
        match self {
            Subject::Definition(definition) => definition.origin().span,
            Subject::Constraint(it) => it.origin.span,
            Subject::Trait(_) => None,
        }
    }

    /// What has a page for this trait, if anything does.
    pub(crate) fn of_trait(it: &'m Trait) -> Option<Subject<'m>> {
        match (&it.interface, it.kind) {
            (Some(interface), _) => Some(Subject::of_interface(interface)),
            (None, TraitKind::Native | TraitKind::Internal) => Some(Subject::Trait(it)),
            _ => None,
        }
    }

    pub(crate) fn of_interface(interface: &'m Arc<Interface>) -> Subject<'m> {
        Subject::Definition(Definition::Interface(interface))
    }

    pub(crate) fn identity(self) -> Identity<'m> {
        match self {
            Subject::Definition(Definition::Dialect(it)) => (Kind::Dialect, &it.name, "", None),
            Subject::Definition(Definition::Interface(it)) => {
                (Kind::Interface, &it.name, &it.cpp_namespace, None)
            }
            _ => (self.kind(), self.name(), "", self.span()),
        }
    }

    pub(crate) fn group(self) -> Option<&'m DocGroup> {
        let Subject::Definition(Definition::Op(op)) = self else { return None };
        op.doc_group.as_deref().filter(|group| !group.summary.trim().is_empty())
    }

    /// Calls `visit` on all that it takes, gives or implements.
    pub(crate) fn mentions(self, visit: &mut dyn FnMut(Mention<'m>)) {
        let mut traits: &[Arc<Trait>] = &[];
        match self.definition() {
            Some(Definition::Op(op)) => {
                op.slots().for_each(|slot| mentions(&slot.constraint, visit));
                pure(op).into_iter().for_each(|it| visit(Mention::Subject(Subject::Trait(it))));
                traits = &op.traits;
            }
            Some(Definition::Type(it) | Definition::Attribute(it)) => {
                for parameter in &it.parameters {
                    parameter.constraint.iter().for_each(|it| mentions(it, visit));
                    visit(Mention::CppType(&parameter.cpp_type));
                }
                let enums = it.parameters.iter().map(|it| &it.enumeration).chain([&it.enumeration]);
                for enumeration in enums.flatten() {
                    visit(Mention::Subject(Subject::Definition(Definition::Enum(enumeration))));
                }
                traits = &it.traits;
            }
            Some(Definition::Interface(it)) => {
                it.bases.iter().for_each(|it| visit(Mention::Subject(Subject::of_interface(it))));
            }
            _ => {}
        }
        traits.iter().filter_map(|it| Subject::of_trait(it)).map(Mention::Subject).for_each(visit);
    }
}

/// `Pure`, if `op` is. ODS takes that list apart into its two members, but it is the name that
/// people know.
pub(crate) fn pure(op: &Op) -> Option<&'static Trait> {
    static PURE: LazyLock<Trait> =
        LazyLock::new(|| Trait { name: "Pure".into(), ..Trait::default() });
    let has_no_effect = op.traits.iter().any(|it| it.effect_base.is_some())
        && op.traits.iter().all(|it| it.effects.is_empty())
        && op.slots().all(|slot| slot.effects.is_empty());
    (has_no_effect && op.has_trait("AlwaysSpeculatableImplTrait")).then_some(&PURE)
}

/// Something that a constraint or definition names.
#[derive(Clone, Copy)]
pub(crate) enum Mention<'m> {
    Subject(Subject<'m>),
    /// A class that may be some type's or attribute's.
    CppType(&'m str),
}

/// Calls `visit` on all that `constraint` names, through its wrappers and alternatives.
pub(crate) fn mentions<'m>(constraint: &'m Constraint, visit: &mut dyn FnMut(Mention<'m>)) {
    let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
    let mut first = Some(constraint);
    while let Some(it) = first.take().or_else(|| pending.pop()) {
        let definition = it.definition.as_ref().map(|own| match own.is_type {
            true => Definition::Type(own),
            false => Definition::Attribute(own),
        });
        let named = [
            definition,
            it.enumeration.as_ref().map(Definition::Enum),
            it.interface.as_ref().map(Definition::Interface),
        ];
        named.into_iter().flatten().for_each(|it| visit(Mention::Subject(Subject::Definition(it))));
        if named.iter().all(Option::is_none) {
            let is_described = !it.description.trim().is_empty() && !it.origin.anonymous;
            if is_described && it.classes.iter().any(|class| class.starts_with("Dialect")) {
                visit(Mention::Subject(Subject::Constraint(it)));
            }
            visit(Mention::CppType(&it.cpp_type));
        }
        let inner = it.alternatives.iter().rev().chain(&it.element).chain(&it.base);
        pending.extend(inner.filter(|it| seen.insert(Arc::as_ptr(it))).map(|it| &**it));
    }
}
