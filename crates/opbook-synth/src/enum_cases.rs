//! Finds the cases of an enum attribute that an op's verifier never takes.

use opbook_ir::SlotKind;
use opbook_judge::{Answer, Embedded, Fault, FaultKind, Judge, JudgeId, Sentence};
use opbook_ods::{Op, TraitKind};

use super::choices::{Aspect, Choices, Decision, OpSite, Part, Pick};
use super::search::Search;
use super::words::{mentions, words};
use super::{SearchState, Synthesizer};

/// How many instances a tool is shown in search of a valid one, and again of one that takes a case.
const BUDGET: usize = 80;

/// How many cases beyond the claimed ones are tried, to show that the instance can pass at all.
const CONTROLS: usize = 4;

/// That an enum attribute of an op can have certain cases.
#[derive(Clone, Debug)]
pub struct Claim<'c> {
    pub op: &'c Op,
    /// An index into the op's attributes.
    pub attribute: usize,
    /// Indices into the cases of its enum.
    pub cases: Vec<usize>,
}

/// A case of a [`Claim`] that the verifier refuses in every instance tried.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RefusedCase {
    /// An index into the claims.
    pub claim: usize,
    pub case: usize,
    pub judge: JudgeId,
    pub message: String,
    /// The cases that were tried in the same instance, and passed.
    pub accepted: Vec<usize>,
}

/// One case in an otherwise valid instance.
struct Probe {
    claim: usize,
    case: usize,
    choices: Choices,
    text: String,
}

impl<'c> Synthesizer<'c> {
    /// The claimed cases that are refused while others pass, and that no other instance takes.
    ///
    /// A refusal that hints at a condition is left out, since an instance that meets it may exist.
    pub fn refused_cases(&self, claims: &[Claim<'c>]) -> Vec<RefusedCase> {
        let open: Vec<usize> =
            (0..claims.len()).filter(|&at| self.could_refuse(&claims[at])).collect();
        let searches =
            open.iter().map(|&at| Search::new(claims[at].op, Choices::default(), Vec::new()));
        let (mut probes, mut guesses) = (Vec::new(), vec![None; claims.len()]);
        for (&at, SearchState { found, .. }) in
            open.iter().zip(self.run_searches(searches.collect(), BUDGET))
        {
            let Some((valid, example)) = found else { continue };
            probes.extend(self.probes(at, &claims[at], &valid));
            guesses[at] = example.guess;
        }
        let answers = self.answers(claims, &probes);
        let judged = || probes.iter().zip(&answers);

        let (mut suspects, mut searches) = (Vec::new(), Vec::new());
        for (probe, answer) in judged().filter(|(it, _)| claims[it.claim].cases.contains(&it.case))
        {
            let claim = &claims[probe.claim];
            let Some(fault) = answer.faults.first().filter(|it| it.is_certain) else { continue };
            let passing =
                judged().filter(|(it, answer)| it.claim == probe.claim && answer.is_accepted());
            let accepted: Vec<usize> = passing.map(|(it, _)| it.case).collect();
            let is_verdict = matches!(fault.kind, FaultKind::Verifier | FaultKind::Constraint);
            let is_outright = match self.tool_for(claim.op) {
                Some(_) => blames_attribute_alone(claim, fault),
                None => fault.details.slot == Some(SlotKind::Attribute.at(claim.attribute)),
            };
            if is_verdict && !accepted.is_empty() && is_outright {
                let judge = self.tool_for(claim.op).map_or(JudgeId::Embedded, Judge::id);
                suspects.push(RefusedCase {
                    claim: probe.claim,
                    case: probe.case,
                    judge,
                    message: fault.message.clone(),
                    accepted,
                });
                searches.push(Search::new(claim.op, probe.choices.clone(), vec![claim.decision()]));
            }
        }
        // An instance that passes only because of a new guess about C++ does not clear the case.
        let stands = |(suspect, state): &(RefusedCase, SearchState<'c>)| {
            let guess = state.found.as_ref().map(|(_, example)| &example.guess);
            guess.is_none_or(|guess| guess.is_some() && *guess != guesses[suspect.claim])
        };
        suspects
            .into_iter()
            .zip(self.run_searches(searches, BUDGET))
            .filter(stands)
            .map(|(it, _)| it)
            .collect()
    }

    /// Whether the judge has any check that could tell the cases apart.
    fn could_refuse(&self, Claim { op, attribute, .. }: &Claim<'c>) -> bool {
        let has_predicate =
            op.traits.iter().any(|it| it.kind == TraitKind::Predicate && it.relation.is_none());
        let is_confined = op.attributes[*attribute].constraint.is("ConfinedAttr");
        let has_code = match self.tool_for(op) {
            Some(_) => {
                op.has_cpp_verifier
                    || op.has_cpp_region_verifier
                    || op.traits.iter().any(|it| it.has_cpp_verifier)
            }
            None => self.candidates.context.has_native_verifier(&op.name),
        };
        has_code || has_predicate || is_confined
    }

    fn probes(&self, at: usize, claim: &Claim<'c>, valid: &Choices) -> Vec<Probe> {
        let constraint = &claim.op.attributes[claim.attribute].constraint;
        let count = constraint.enumeration.as_ref().map_or(0, |it| it.cases.len());
        let controls = (0..count).filter(|case| !claim.cases.contains(case)).take(CONTROLS);
        let probe = |case| {
            let value = self.candidates.case(claim.op, constraint, case)?;
            // The builder drops an attribute that does not parse, and the instance would then pass.
            self.candidates.parse_attribute(&value)?;
            let choices = valid.with(claim.decision(), Pick::Text(value.into()));
            let text = super::text::for_release(
                self.build(claim.op, &choices, false).0,
                self.release(claim.op),
            );
            Some(Probe { claim: at, case, choices, text })
        };
        claim.cases.iter().copied().chain(controls).filter_map(probe).collect()
    }

    /// From the tool wherever it knows the dialect, even if native code would refuse.
    fn answers(&self, claims: &[Claim<'c>], probes: &[Probe]) -> Vec<Answer> {
        let is_for_tool = |probe: &Probe| self.tool_for(claims[probe.claim].op).is_some();
        let texts = |for_tool| {
            probes
                .iter()
                .filter(|it| is_for_tool(it) == for_tool)
                .map(|it| it.text.as_str())
                .collect::<Vec<_>>()
        };
        let mut own = Embedded(self.candidates.context).judge(&texts(false)).into_iter();
        let mut tools =
            self.tool.map(|tool| tool.judge(&texts(true))).unwrap_or_default().into_iter();
        probes
            .iter()
            .filter_map(|probe| if is_for_tool(probe) { tools.next() } else { own.next() })
            .collect()
    }
}

impl Claim<'_> {
    fn decision(&self) -> Decision {
        OpSite::subject(self.op).decision(Part::Attribute(self.attribute), Aspect::Attribute)
    }
}

/// Whether a tool's fault blames the attribute, and nothing else about the op.
fn blames_attribute_alone(claim: &Claim<'_>, fault: &Fault) -> bool {
    let sentence = Sentence::of(fault);
    let slot = &claim.op.attributes[claim.attribute];
    let enumeration = slot.constraint.enumeration.iter();
    let mut own = words(&format!("{} {}", slot.name, claim.op.name));
    own.extend(enumeration.flat_map(|it| &it.cases).flat_map(|case| words(&case.keyword)));
    let mut said = words(sentence.text());
    said.retain(|word| !own.contains(word));
    let names_other =
        claim.op.slots().any(|other| other.name.len() > 1 && mentions(&said, &other.name));
    sentence.is_constraint_of(&slot.name)
        || !names_other && !said.iter().any(|word| Sentence::is_condition(word))
}
