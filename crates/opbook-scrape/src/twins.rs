//! Gives an op that no test uses the example of its twin: an op that ODS defines alike.
//!
//! If `cggi.and` and `cggi.nor` differ only in name, whatever verifies as one verifies as the other.

use opbook_examples::Judges;
use opbook_ods::{Op, Slot, Trait, TraitKind};
use opbook_source::Verdict;
use opbook_syntax::{Kind, lex};
use rustc_hash::FxHashMap;

use crate::suite::Suite;
use crate::uses::{Use, Wanted, verdicts_by_name};

/// How many twins of one op are looked for in the tests.
const MOST_TWINS: usize = 24;

/// Native traits that have no verifier, so that twins may differ in them.
const UNVERIFIED_TRAITS: [&str; 3] =
    ["IsCommutative", "AlwaysSpeculatableImplTrait", "RecursivelySpeculatableImplTrait"];

impl Suite<'_> {
    /// For each op, the use of a twin under the op's name. Its place is that of the twin's use.
    pub fn adapted_uses(&self, ops: &[&Op], wanted: Wanted, judges: Judges) -> Vec<Option<Use>> {
        if self.files.is_empty() {
            return vec![None; ops.len()];
        }
        let twins_of = |op: &Op| -> Vec<&Op> {
            let all = self.context.dialect(&op.dialect.name).map_or(&[][..], |it| &it.model.ops);
            all.iter().map(|it| &**it).filter(|it| can_stand_for(it, op)).take(MOST_TWINS).collect()
        };
        let twins: Vec<Vec<&Op>> = ops.iter().map(|op| twins_of(op)).collect();
        let mut names: Vec<&str> = twins.iter().flatten().map(|it| &*it.name).collect();
        names.sort_unstable();
        names.dedup();
        let uses: FxHashMap<&str, Vec<Use>> =
            names.iter().copied().zip(self.uses(&names, wanted, judges)).collect();

        let adapt = |(op, twins): (&&Op, &Vec<&Op>)| {
            let used = twins.iter().filter_map(|twin| Some((twin, uses[&*twin.name].first()?)));
            let (twin, found) = used.min_by_key(|(_, it)| it.fragment.lines().count())?;
            let [fragment, module] =
                [&found.fragment, &found.module].map(|it| renamed(it, twin, op));
            fragment.contains(&op.name).then(|| Use { fragment, module, ..found.clone() })
        };
        let adapted: Vec<Option<Use>> = ops.iter().zip(&twins).map(adapt).collect();
        let texts: Vec<(&str, &str)> = adapted
            .iter()
            .zip(ops)
            .filter_map(|(found, op)| Some((&*found.as_ref()?.fragment, &*op.name)))
            .collect();
        let mut verdicts = verdicts_by_name(self.context, &texts, judges).into_iter();
        let mut confirm = |found: Use| {
            let (verdict, judge) = verdicts.next()?;
            matches!(verdict, Verdict::Ok { .. }).then_some(Use { verdict, judge, ..found })
        };
        adapted.into_iter().map(|found| confirm(found?)).collect()
    }
}

/// Whether every valid use of `twin` is, under the other name, a valid use of `op`.
fn can_stand_for(twin: &Op, op: &Op) -> bool {
    let has_own_cpp = op.has_cpp_parser || op.has_cpp_verifier || op.has_cpp_region_verifier;
    let same_slot = |(a, b): (&Slot, &Slot)| {
        (&a.name, &a.arity, &a.constraint.predicate) == (&b.name, &b.arity, &b.constraint.predicate)
    };
    let is_met = |wanted: &Trait| {
        let is_unverified = match wanted.kind {
            TraitKind::Interface => !wanted.has_cpp_verifier && !wanted.name.starts_with("Infer"),
            _ => UNVERIFIED_TRAITS.contains(&&*wanted.name),
        };
        let is_same = |it: &Trait| {
            (&it.name, &it.parameters, &it.predicate)
                == (&wanted.name, &wanted.parameters, &wanted.predicate)
        };
        is_unverified || twin.traits.iter().any(|it| is_same(it))
    };
    // Each op has its own C++ for result types that ODS cannot infer.
    let infers_by_cpp = op.has_trait("InferTypeOpInterface") && op.inferred_results.is_none();
    let format =
        |op: &Op| op.assembly_format.as_ref().map(|it| it.split_whitespace().collect::<String>());
    twin.name != op.name
        && twin.dialect.name == op.dialect.name
        && !has_own_cpp
        && !infers_by_cpp
        && !twin.has_cpp_parser
        && op.regions.is_empty()
        && (twin.operands.len(), twin.results.len()) == (op.operands.len(), op.results.len())
        && twin.slots().count() == op.slots().count()
        && twin.slots().zip(op.slots()).all(same_slot)
        && format(twin) == format(op)
        && op.traits.iter().all(|it| is_met(it))
}

/// `text` with `op` for `twin`, also where a value or a symbol is named after the twin.
fn renamed(text: &str, twin: &Op, op: &Op) -> String {
    let last = |op: &Op| op.name.rsplit(['.', '_']).next().unwrap_or_default().to_owned();
    let (old, new) = (last(twin), last(op));
    let (mut out, mut copied) = (String::new(), 0);
    for token in lex(text).0 {
        let word = &text[token.start..token.end];
        let replacement = match token.kind {
            Kind::Word | Kind::String if word.trim_matches('"') == twin.name => {
                word.replace(&twin.name, &op.name)
            }
            Kind::Value | Kind::Symbol => {
                let parts = word[1..].split_inclusive(['_', '.']);
                let part = |it: &str| match it.trim_end_matches(['_', '.']) == old {
                    true => it.replacen(&old, &new, 1),
                    false => it.to_owned(),
                };
                let name = format!("{}{}", &word[..1], parts.map(part).collect::<String>());
                if text.contains(&name) { word.to_owned() } else { name }
            }
            _ => continue,
        };
        out.extend([&text[copied..token.start], &replacement]);
        copied = token.end;
    }
    out + &text[copied..]
}
