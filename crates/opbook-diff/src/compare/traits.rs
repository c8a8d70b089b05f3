//! Changes to traits, interfaces and effects.

use super::pairing::{Pairing, Side};
use super::{Comparison, Renames, cpp};
use crate::report::code;
use crate::summary::Trait;
use crate::{Detail, Impact, Part};

/// How the names of MLIR's native traits that refuse some IR begin.
const VERIFYING: [&str; 11] = [
    "AttrSized",
    "Elementwise",
    "HasParent",
    "IsIsolatedFromAbove",
    "IsTerminator",
    "NoRegionArguments",
    "Operands",
    "Results",
    "Same",
    "SingleBlock",
    "SymbolTable",
];

/// The native traits that some IR relies on.
const RELIED_ON: [&str; 5] = [
    "HasOnlyGraphRegion",
    "IsTerminator",
    "NoTerminator",
    "SingleBlockImplicitTerminator",
    "SymbolTable",
];

impl Comparison<'_> {
    pub(super) fn traits(&self, old: &[Trait], new: &[Trait], slots: &Renames<'_>) -> Vec<Detail> {
        let parameters = |side, it: &Trait| {
            let mut tokens: Vec<_> = it
                .parameters
                .iter()
                .flat_map(|it| self.tokens(side, it, slots))
                .map(str::to_owned)
                .collect();
            tokens.sort_unstable();
            tokens
        };
        let tests = |side, it: &Trait| {
            let tokens =
                self.tokens(side, self.predicate(side, Some(it.predicate.as_ref()?)), slots);
            Some(format!("{:?}", cpp::tests(&tokens)))
        };
        let is_told_by_name = |it: &Trait| it.predicate.is_none() || !it.parameters.is_empty();
        let Pairing { removed, added, .. } = Pairing::of(old, new)
            .by(|side, it| {
                is_told_by_name(it).then(|| format!("{} {:?}", it.name, parameters(side, it)))
            })
            .by(|_, it| it.predicate.as_ref().map(|_| it.summary.clone()))
            .by(tests);
        let Pairing { pairs, removed, added } = Pairing::of(removed, added)
            .by_unique(|_, it| (!it.parameters.is_empty()).then(|| it.name.clone()));

        let mut details = Vec::new();
        for it in removed {
            let impact =
                if RELIED_ON.contains(&&*it.name) { Impact::Possible } else { Impact::None };
            let text = format!("no longer {}", clause(it));
            details.push(Detail {
                text,
                ..Detail::removed(Part::Trait, &it.name, describe(it), impact)
            });
        }
        for (old, new) in pairs {
            let [before, after] = [parameters(Side::Old, old), parameters(Side::New, new)];
            let holds = |all: &[String], some: &[String]| some.iter().all(|it| all.contains(it));
            let is_looser = match &*new.name {
                "HasParent" => holds(&after, &before),
                "AllTypesMatch" => holds(&before, &after),
                _ => false,
            };
            let impact = if is_looser { Impact::None } else { impact_of_adding(new) };
            let states = [old, new].map(describe);
            let text = format!("the trait {} is now {}", code(&states[0]), code(&states[1]));
            details.push(Detail::changed(Part::Trait, &new.name, states, impact, text));
        }
        for it in added {
            let text = format!("now {}", clause(it));
            details.push(Detail::added(
                Part::Trait,
                &it.name,
                describe(it),
                impact_of_adding(it),
                text,
            ));
        }
        details
    }

    /// Changes to a list of interfaces or effects, which alone refuse no IR.
    pub(super) fn names(
        &self,
        part: Part,
        old: &[String],
        new: &[String],
        slots: &Renames<'_>,
    ) -> Vec<Detail> {
        let Pairing { removed, added, .. } = Pairing::of(old, new)
            .by(|_, it| Some(it.clone()))
            .by(|side, it| Some(self.tokens(side, it, slots).join(" ")));
        let verb = if part == Part::Effect { "has the effect" } else { "implements" };
        let removed = removed.into_iter().map(|it| Detail {
            text: format!("no longer {verb} {}", code(it)),
            ..Detail::removed(part, it, it.clone(), Impact::None)
        });
        let add = |it: &String| {
            Detail::added(part, it, it.clone(), Impact::None, format!("now {verb} {}", code(it)))
        };
        removed.chain(added.into_iter().map(add)).collect()
    }
}

/// A verifier in C++ that has come or gone.
pub(super) fn verifier(had: bool, has: bool) -> Option<Detail> {
    let state = || "a C++ verifier".to_owned();
    match (had, has) {
        (false, true) => Some(Detail::added(
            Part::Verifier,
            "",
            state(),
            Impact::Possible,
            "now has a C++ verifier".into(),
        )),
        (true, false) => Some(Detail {
            text: "no longer has a C++ verifier".into(),
            ..Detail::removed(Part::Verifier, "", state(), Impact::None)
        }),
        _ => None,
    }
}

fn impact_of_adding(added: &Trait) -> Impact {
    let verifies =
        added.predicate.is_some() || VERIFYING.iter().any(|it| added.name.starts_with(it));
    if verifies { Impact::Possible } else { Impact::None }
}

fn describe(it: &Trait) -> String {
    match &it.parameters[..] {
        [] if it.predicate.is_some() && !it.summary.is_empty() => it.summary.clone(),
        [] => it.name.clone(),
        parameters => format!("{}<{}>", it.name, parameters.join(", ")),
    }
}

fn clause(it: &Trait) -> String {
    if it.predicate.is_some() && !it.summary.is_empty() {
        format!("requires “{}”", it.summary)
    } else {
        format!("has the trait {}", code(&describe(it)))
    }
}
