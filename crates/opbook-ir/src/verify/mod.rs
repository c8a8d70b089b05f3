//! Checking IR against its definitions, with "unknown" for whatever only C++ could decide.

mod constraints;
mod dominance;
mod repeats;
mod shapes;
mod structure;
mod traits;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::context::guard;
use crate::cpp::Scope;
use crate::{Context, Error, ErrorKind, Module, OpId, OpRef, Topic};

/// What [`verify`] found. The module is valid if there are no errors and no unknowns.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Every failure, in the order of the ops. Some may not be [certain](Error::certain).
    pub errors: Vec<Error>,
    /// What was left undecided, each with its reason.
    pub unknowns: Vec<Error>,
    /// What MLIR accepts, though it cannot be what was meant.
    pub warnings: Vec<Error>,
}

/// Checks every op of a module.
pub fn verify(context: &Context, module: &Module) -> Report {
    check(context, module, true)
}

/// As [`verify`], but lists no unknowns. That is quicker, and loads no dialect just to learn
/// whether it would check a discardable attribute.
pub fn verify_errors(context: &Context, module: &Module) -> Report {
    Report { unknowns: Vec::new(), ..check(context, module, false) }
}

fn check(context: &Context, module: &Module, lists_unknowns: bool) -> Report {
    let ir = &module.ir;
    let ops = ir.walk(module.root);
    let is_known =
        |id: OpId| !module.unverifiable.contains(&ir[id].range.start) || id == module.root;
    let state = || (constraints::Answers::default(), repeats::PassedOps::new(ops.len()));
    let own = each(&ops, state, |(answers, passed), id| {
        if !is_known(id) {
            return Vec::new();
        }
        let mut findings =
            Findings { op: module.op(context, id), found: Vec::new(), lists_unknowns };
        by_definition(&mut findings, answers, passed);
        structure::check(&mut findings);
        findings.found
    });
    // Native code may rely on the ODS constraints of its op, and of the ops in and around it.
    let (mut malformed, mut holds_malformed) = (FxHashSet::default(), FxHashSet::default());
    let mut dominance = dominance::Dominance::new(ir, &ops);
    let (mut own, mut found) = (own.into_iter().peekable(), Vec::new());
    for (position, &id) in ops.iter().enumerate() {
        let so_far = own.next_if(|it| it.0 == position).map(|it| it.1).unwrap_or_default();
        let mut findings = Findings { op: module.op(context, id), found: so_far, lists_unknowns };
        let breaks = |error: &Error| {
            matches!(error.kind, ErrorKind::Constraint | ErrorKind::Terminator | ErrorKind::Parent)
        };
        if findings.found.iter().any(breaks) || !is_known(id) {
            holds_malformed.insert(id);
            holds_malformed.extend(ir.ancestors(id));
        }
        let inherited = !malformed.is_empty()
            && ir.parent_op(id).is_some_and(|parent| malformed.contains(&parent));
        if inherited || findings.found.iter().any(|error| error.kind == ErrorKind::Constraint) {
            malformed.insert(id);
        }
        dominance.check(&mut findings);
        if !findings.found.is_empty() {
            found.push((position, findings.found));
        }
    }
    let is_sound = |id| !malformed.contains(&id) && !holds_malformed.contains(&id);
    found.extend(each(&ops, || (), |(), id| natives(module.op(context, id), is_sound(id))));
    found.sort_by_key(|(position, _)| *position);

    let mut report = Report {
        errors: Vec::new(),
        unknowns: module.unknowns.clone(),
        warnings: module.warnings.clone(),
    };
    for error in found.into_iter().flat_map(|(_, errors)| errors) {
        match error.kind {
            ErrorKind::Unchecked => report.unknowns.push(error),
            _ => report.errors.push(error),
        }
    }
    report
}

/// Checks the op against its ODS definition, if it has one.
fn by_definition<'a>(
    findings: &mut Findings<'a>,
    answers: &mut constraints::Answers<'a>,
    passed: &mut repeats::PassedOps,
) {
    let op = findings.op;
    let Some(info) = op.info() else { return };
    let Some(definition) = info.definition.as_deref() else { return };
    let (place, is_repeat) = passed.find(op, info);
    if constraints::check(findings, answers, definition, is_repeat) {
        traits::check(findings, info, definition, is_repeat);
    }
    if findings.found.is_empty() {
        *place = Some(op.id);
    }
}

/// Where the predicates of an op's definition are evaluated.
fn scope<'a>(op: OpRef<'a>, definition: &'a opbook_ods::Op) -> Scope<'a> {
    let mut scope = Scope::new(op.context, &definition.dialect);
    scope.op = Some(op);
    scope
}

/// What `check` finds, with the position of each op for which it finds something. A long program is
/// shared among threads, each with a `state`.
fn each<S>(
    ops: &[OpId],
    state: impl Fn() -> S + Sync,
    check: impl Fn(&mut S, OpId) -> Vec<Error> + Sync,
) -> Vec<(usize, Vec<Error>)> {
    const OPS_WORTH_A_THREAD: usize = 200;
    let part = |first: usize, ops: &[OpId]| {
        let mut state = state();
        let found = (first..).zip(ops).map(|(position, &id)| (position, check(&mut state, id)));
        found.filter(|(_, errors)| !errors.is_empty()).collect::<Vec<_>>()
    };
    if ops.len() < 2 * OPS_WORTH_A_THREAD {
        return part(0, ops);
    }
    let length = ops.len().div_ceil(rayon::current_num_threads()).max(OPS_WORTH_A_THREAD);
    ops.par_chunks(length).enumerate().flat_map_iter(|(at, ops)| part(at * length, ops)).collect()
}

/// What has been found about one op: failures, and things left unchecked.
struct Findings<'a> {
    op: OpRef<'a>,
    found: Vec<Error>,
    /// Whether what is left unchecked is wanted.
    lists_unknowns: bool,
}

impl Findings<'_> {
    fn fail(&mut self, kind: ErrorKind, message: impl std::fmt::Display) {
        self.found.push(self.op.error(message).with_kind(kind));
    }

    /// As [`Findings::fail`], for a constraint.
    fn violate(&mut self, topic: Topic, message: impl std::fmt::Display) {
        self.found.push(self.op.error(message).with_kind(ErrorKind::Constraint).about(topic));
    }

    /// As [`Findings::fail`], where one of the ops `wanted` is missing.
    fn want(&mut self, kind: ErrorKind, wanted: &[&str], message: impl std::fmt::Display) {
        let mut error = self.op.error(message).with_kind(kind);
        error.details.wanted_ops = wanted.iter().map(|&name| name.to_owned()).collect();
        self.found.push(error);
    }

    fn unchecked(&mut self, reason: impl std::fmt::Display) {
        if self.lists_unknowns {
            self.found.push(self.op.unchecked(reason));
        }
    }

    /// Records a three-valued answer. Both texts are made only when needed.
    fn require(
        &mut self,
        truth: Option<bool>,
        failure: impl FnOnce(OpRef<'_>) -> Error,
        doubt: impl FnOnce() -> String,
    ) {
        match truth {
            Some(true) => {}
            Some(false) => self.found.push(failure(self.op).with_kind(ErrorKind::Constraint)),
            None if self.lists_unknowns => self.unchecked(doubt()),
            None => {}
        }
    }
}

/// Runs the hand-written verifiers of an op's traits and of the op itself, up to the first failure.
fn natives(op: OpRef<'_>, is_sound: bool) -> Vec<Error> {
    let Some(info) = op.info().filter(|info| !info.verifiers.is_empty()) else { return Vec::new() };
    let types = || op.operands.iter().chain(&op.results).map(|&value| op.ir.ty(value));
    if !is_sound
        || types().any(|ty| ty.is_unknown())
        || op.attributes.iter().any(|(_, value)| value.is_unknown())
    {
        return vec![op.unchecked("its verifier needs well-formed ops of known types")];
    }
    let mut found = Vec::new();
    for hook in &info.verifiers {
        match (hook.run)(op) {
            Ok(()) if hook.tested => {}
            Ok(()) => {
                found.push(op.unchecked("opbook's verifier is untested on this LLVM release"))
            }
            Err(error) if !error.certain => found.push(error.with_kind(ErrorKind::Unchecked)),
            Err(error)
                if !hook.handles_opaque && error.kind == ErrorKind::Native && !is_exact(op) =>
            {
                found.push(op.unchecked(format_args!(
                    "it has a type or attribute that only C++ can read; perhaps {error}"
                )));
            }
            Err(error) => {
                found.push(guard(error, hook.tested));
                break;
            }
        }
    }
    found
}

/// Whether the op, and what its regions take and yield, hold nothing opaque.
fn is_exact(op: OpRef<'_>) -> bool {
    let ir = op.ir;
    let own = |id: OpId| {
        ir[id].operands.iter().chain(&ir[id].results).all(|&value| ir.ty(value).is_exact())
            && ir[id].attributes.iter().all(|(_, value)| value.is_exact())
    };
    let mut blocks = op.regions.iter().flat_map(|&region| ir.blocks(region));
    own(op.id)
        && blocks.all(|&block| {
            ir.arguments(block).iter().all(|&it| ir.ty(it).is_exact())
                && ir.last_op(block).is_none_or(own)
        })
}
