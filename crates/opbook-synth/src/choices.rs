//! The decisions that make one instance of an op differ from another.
//!
//! The builder asks a [`Chooser`] wherever it has a choice, and lists the options with the likeliest
//! first. So an instance is named by the few places where it departs from the first option.

use std::fmt::Display;
use std::hash::BuildHasher;
use std::sync::Arc;

pub(crate) use opbook_judge::Aspect;
use opbook_ods::Op;
use rustc_hash::FxBuildHasher;

/// Options beyond these are never tried.
const MOST_OPTIONS: usize = 32;

/// A part of an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Part {
    Whole,
    /// A slot, and a value within it.
    Operand(usize, usize),
    Result(usize, usize),
    /// Properties count on after the attributes.
    Attribute(usize),
    Region(usize),
    Successor(usize),
}

/// One op of the module that is being built.
#[derive(Clone, Copy)]
pub(crate) struct OpSite<'c> {
    pub op: &'c Op,
    id: u64,
}

/// Names a decision, alike in all instances that have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Decision {
    site: u64,
    pub part: Part,
    pub aspect: Aspect,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pick {
    Nth(usize),
    /// A type, attribute or op that need not be among the options.
    Text(Arc<str>),
}

/// Sorted by decision.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Choices(Vec<(Decision, Pick)>);

/// A decision that was met in building, with what else could have been chosen.
pub(crate) struct OpenDecision<'c> {
    pub decision: Decision,
    pub op: &'c Op,
    /// The number by which a verifier would call the operand or result.
    pub position: Option<usize>,
    pub options: Vec<String>,
}

pub(crate) struct Chooser<'a, 'c> {
    choices: &'a Choices,
    /// Listing the options costs far more than taking one, so it is done only on request.
    pub decisions: Option<Vec<OpenDecision<'c>>>,
}

impl<'c> OpSite<'c> {
    /// The op that the example is about.
    pub(crate) fn subject(op: &'c Op) -> Self {
        OpSite { op, id: 0 }
    }

    /// Another op, which is there for the sake of `part` of this one.
    pub(crate) fn helper(self, part: Part, op: &'c Op) -> Self {
        OpSite { op, id: FxBuildHasher.hash_one((self.id, part, &op.name)) | 1 }
    }

    pub(crate) fn decision(self, part: Part, aspect: Aspect) -> Decision {
        Decision { site: self.id, part, aspect }
    }
}

impl Decision {
    pub(crate) fn is_of_subject(self) -> bool {
        self.site == 0
    }
}

impl Choices {
    pub(crate) fn get(&self, decision: Decision) -> Option<&Pick> {
        self.0.iter().find(|(own, _)| *own == decision).map(|(_, pick)| pick)
    }

    pub(crate) fn with(&self, decision: Decision, pick: Pick) -> Choices {
        let mut all = self.0.clone();
        all.retain(|(own, _)| *own != decision);
        all.insert(all.partition_point(|(own, _)| *own < decision), (decision, pick));
        Choices(all)
    }
}

impl<'a, 'c> Chooser<'a, 'c> {
    pub(crate) fn new(choices: &'a Choices, lists_options: bool) -> Self {
        Chooser { choices, decisions: lists_options.then(Vec::new) }
    }

    /// One of `options`, which are computed only as far as needed. `None` if there is none.
    pub(crate) fn choose<T>(
        &mut self,
        site: OpSite<'c>,
        (part, aspect): (Part, Aspect),
        options: impl IntoIterator<Item = T>,
        label: impl Fn(&T) -> String,
    ) -> Option<T> {
        let decision = site.decision(part, aspect);
        let wanted = if let Some(&Pick::Nth(nth)) = self.choices.get(decision) { nth } else { 0 };
        let Some(decisions) = &mut self.decisions else {
            return options.into_iter().take(wanted + 1).last();
        };
        let options: Vec<T> = options.into_iter().take(MOST_OPTIONS).collect();
        let labels = options.iter().map(label).collect();
        decisions.push(OpenDecision { decision, op: site.op, position: None, options: labels });
        options.into_iter().take(wanted + 1).last()
    }

    /// Nothing at first, and otherwise one of the options that `rest` makes.
    pub(crate) fn maybe<T: Display, I: IntoIterator<Item = T>>(
        &mut self,
        site: OpSite<'c>,
        about: (Part, Aspect),
        rest: impl FnOnce() -> I,
    ) -> Option<T> {
        let options = std::iter::once(None).chain(std::iter::once_with(rest).flatten().map(Some));
        let label = |it: &Option<T>| it.as_ref().map(T::to_string).unwrap_or_default();
        self.choose(site, about, options, label).flatten()
    }

    /// Whether the search has departed from the first option here.
    pub(crate) fn has_pick(&self, site: OpSite<'c>, (part, aspect): (Part, Aspect)) -> bool {
        self.choices.get(site.decision(part, aspect)).is_some()
    }

    /// The text that was put in place of the options, if any.
    pub(crate) fn text(&self, site: OpSite<'c>, (part, aspect): (Part, Aspect)) -> Option<&'a str> {
        match self.choices.get(site.decision(part, aspect))? {
            Pick::Text(text) => Some(text),
            Pick::Nth(_) => None,
        }
    }

    /// Tells the decisions about `part` what verifiers call it.
    pub(crate) fn number(&mut self, site: OpSite<'c>, part: Part, position: usize) {
        let decisions = self.decisions.iter_mut().flatten();
        for open in decisions.filter(|it| it.decision.site == site.id && it.decision.part == part) {
            open.position = Some(position);
        }
    }
}
