//! Changes to the cases of enums, the methods of interfaces and the options of passes.

use super::pairing::Pairing;
use super::{Comparison, Renames};
use crate::report::code;
use crate::summary::{Case, Enum, Interface, Method, Pass, PassOption};
use crate::{Detail, Impact, Part};

pub(super) fn enumeration(old: &Enum, new: &Enum) -> Vec<Detail> {
    let Pairing { pairs, removed, added } = Pairing::of(&old.cases, &new.cases)
        .by(|_, it| Some(it.name.clone()))
        .by_unique(|_, it| Some(it.cpp_name.clone()))
        .by_unique(|_, it| Some(it.name.to_ascii_lowercase().replace('_', "")))
        .by_unique(|_, it| Some(it.value.to_string()));
    let describe = |case: &Case| format!("{} = {}", case.name, case.value);
    let mut details: Vec<_> = removed
        .iter()
        .map(|it| Detail::removed(Part::Case, &it.name, describe(it), Impact::Breaks))
        .collect();
    for (old, new) in pairs {
        let changed = |impact, text| {
            Detail::changed(Part::Case, &new.name, [old, new].map(describe), impact, text)
        };
        let title = format!("case {}", code(&old.name));
        if old.name != new.name {
            let text = format!("{title} was renamed to {}", code(&new.name));
            details.push(Detail { was: Some(old.name.clone()), ..changed(Impact::Breaks, text) });
        } else if old.value != new.value {
            // The generic form of an integer enum holds the number.
            let text = format!("{title} now has the value {}, not {}", new.value, old.value);
            details.push(changed(Impact::Possible, text));
        }
    }
    let add = |it: &&Case| {
        Detail::added(
            Part::Case,
            &it.name,
            describe(it),
            Impact::None,
            format!("new case {}", code(&it.name)),
        )
    };
    details.extend(added.iter().map(add));
    details
}

impl Comparison<'_> {
    /// These concern C++, and no IR.
    pub(super) fn interface(&self, old: &Interface, new: &Interface) -> Vec<Detail> {
        let none = Renames::default();
        let Pairing { pairs, removed, added } = Pairing::of(&old.methods, &new.methods)
            .by(|side, it| Some(self.tokens(side, &signature(it), &none).join(" ")))
            .by(|_, it| Some(it.name.clone()));
        let mut details = self.names(Part::Interface, &old.bases, &new.bases, &none);
        details.extend(
            removed
                .iter()
                .map(|it| Detail::removed(Part::Method, &it.name, signature(it), Impact::None)),
        );
        for (old, new) in pairs {
            let states = [old, new].map(signature);
            if self.differs(&states[0], &states[1]) {
                let text = format!("method {} is now {}", code(&old.name), code(&states[1]));
                details.push(Detail::changed(Part::Method, &new.name, states, Impact::None, text));
            }
        }
        for it in added {
            let text = format!("new method {}", code(&signature(it)));
            details.push(Detail::added(Part::Method, &it.name, signature(it), Impact::None, text));
        }
        details
    }

    pub(super) fn pass(&self, old: &Pass, new: &Pass) -> Vec<Detail> {
        let Pairing { pairs, removed, added } = Pairing::of(&old.options, &new.options)
            .by(|_, it| Some(it.name.clone()))
            .by_unique(|_, it| Some(it.name.replace(['-', '_'], "").to_ascii_lowercase()))
            .by_unique(|_, it| (!it.description.is_empty()).then(|| it.description.clone()));
        let mut details: Vec<_> = removed
            .iter()
            .map(|it| Detail::removed(Part::Option, &it.name, option_type(it), Impact::Breaks))
            .collect();
        for (old, new) in pairs {
            details.extend(self.option(old, new));
            details.extend(self.default(&new.name, &old.default, &new.default));
        }
        for it in added {
            let text = format!("new option {}", code(&it.name));
            details.push(Detail::added(
                Part::Option,
                &it.name,
                option_type(it),
                Impact::None,
                text,
            ));
        }
        let anchors = [old, new].map(|it| it.anchor.clone().unwrap_or_else(|| "any op".into()));
        if self.differs(&anchors[0], &anchors[1]) {
            let show = |it: &Pass| it.anchor.as_deref().map_or_else(|| "any op".into(), code);
            let text = format!("now runs on {}, not {}", show(new), show(old));
            let impact = if new.anchor.is_none() { Impact::None } else { Impact::Possible };
            details.push(Detail::changed(Part::Anchor, "", anchors, impact, text));
        }
        details
    }

    fn option(&self, old: &PassOption, new: &PassOption) -> Option<Detail> {
        let mut clauses = Vec::new();
        let mut impact = Impact::None;
        let is_renamed = old.name != new.name;
        if is_renamed {
            clauses.push(format!("was renamed to {}", code(&new.name)));
            impact = Impact::Breaks;
        }
        let lists_values = !old.values.is_empty() && !new.values.is_empty();
        if old.is_list != new.is_list || !lists_values && self.differs(&old.cpp_type, &new.cpp_type)
        {
            clauses.push(format!(
                "is now {}, not {}",
                code(&option_type(new)),
                code(&option_type(old))
            ));
            impact = impact.max(Impact::Possible);
        }
        if lists_values {
            for (from, to, verb, effect) in [
                (old, new, "no longer takes", Impact::Breaks),
                (new, old, "now also takes", Impact::None),
            ] {
                let only: Vec<_> = from
                    .values
                    .iter()
                    .filter(|it| !to.values.contains(it))
                    .map(|it| code(it))
                    .collect();
                if !only.is_empty() {
                    clauses.push(format!("{verb} {}", only.join(", ")));
                    impact = impact.max(effect);
                }
            }
        }
        if clauses.is_empty() {
            return None;
        }
        let text = format!("option {} {}", code(&old.name), clauses.join(", and "));
        let detail =
            Detail::changed(Part::Option, &new.name, [old, new].map(option_type), impact, text);
        Some(Detail { was: is_renamed.then(|| old.name.clone()), ..detail })
    }
}

fn signature(method: &Method) -> String {
    let prefix = if method.is_static { "static " } else { "" };
    format!("{prefix}{} {}({})", method.return_type, method.name, method.argument_types.join(", "))
}

fn option_type(option: &PassOption) -> String {
    let one =
        if option.values.is_empty() { option.cpp_type.clone() } else { option.values.join("|") };
    if option.is_list { format!("list of {one}") } else { one }
}
