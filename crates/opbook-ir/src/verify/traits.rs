//! MLIR's standard traits, ODS's predicate traits, and the C++ that is left over.

use opbook_ods::{self as ods, Trait, TraitKind, TypeSource};

use super::{Findings, shapes};
use crate::context::op_info::{CoreTrait, OpInfo};
use crate::cpp::{Scope, Val, all};
use crate::{Attribute, ErrorKind, Topic, Type};

/// Traits that demand nothing of an op, or whose demands are checked elsewhere.
const SILENT: [&str; 25] = [
    "AffineScope",
    "AlwaysSpeculatableImplTrait",
    "AttrSizedOperandSegments",
    "AttrSizedResultSegments",
    "AutomaticAllocationScope",
    "ConstantLike",
    "HasOnlyGraphRegion",
    "HasParallelRegion",
    "HasRecursiveMemoryEffects",
    "HasRecursiveSideEffects",
    "InferTypeOpAdaptor",
    "InferShapedTypeOpAdaptor",
    "IsCommutative",
    "IsIdempotent",
    "IsInvolution",
    "IsIsolatedFromAbove",
    "MemRefsNormalizable",
    "NoTerminator",
    "RecursivelySpeculatableImplTrait",
    "ReturnLike",
    "Scalarizable",
    "Tensorizable",
    "TokenConsumerTrait",
    "TokenProducerTrait",
    "Vectorizable",
];

/// For an op that has the right number of each part. Of a [repeat](super::repeats), only the traits
/// that look at its regions and its place are checked.
pub(super) fn check<'a>(
    findings: &mut Findings<'a>,
    info: &OpInfo,
    definition: &'a ods::Op,
    is_repeat: bool,
) {
    let op = findings.op;
    if is_repeat && op.regions.is_empty() && !info.has(CoreTrait::Terminator) {
        return;
    }
    let mut left = Vec::new();
    for it in &definition.traits {
        if is_repeat && !looks_around(&it.name) {
            continue;
        }
        if let Some(predicate) = &it.predicate {
            findings.require(
                super::scope(op, definition).holds(predicate, Val::Op),
                |op| {
                    let error = op.error(format_args!("failed to verify that {}", it.summary));
                    if it.relation.is_some() { error.about(Topic::Type) } else { error }
                },
                || format!("C++ checks that {}", it.summary),
            );
        } else if !standard(findings, info, definition, it)
            && findings.lists_unknowns
            && has_verifier(it)
            && !op.context.natives().traits.contains_key(it.name.as_str())
        {
            left.push(it.name.as_str());
        }
    }
    if info.has_verifier {
        return;
    }
    if definition.has_cpp_verifier || definition.has_cpp_region_verifier {
        findings.unchecked("it has a C++ verifier");
    } else if !left.is_empty() {
        findings.unchecked(format_args!("C++ checks its `{}`", left.join("`, `")));
    }
}

/// Whether a standard trait depends on the op's regions, or on where in its block it stands.
fn looks_around(name: &str) -> bool {
    matches!(
        name,
        "IsTerminator"
            | "SingleBlock"
            | "SingleBlockImplicitTerminator"
            | "NoRegionArguments"
            | "SymbolTable"
            | "SymbolOpInterface"
            | "FunctionOpInterface"
    )
}

fn has_verifier(it: &Trait) -> bool {
    match it.kind {
        TraitKind::Interface => it.has_cpp_verifier || it.name == "SymbolUserOpInterface",
        TraitKind::Native => !SILENT.contains(&it.name.as_str()),
        TraitKind::Internal | TraitKind::Predicate => false,
    }
}

/// Checks a trait of MLIR's own; returns whether that was all there is to check.
fn standard<'a>(
    findings: &mut Findings<'a>,
    info: &OpInfo,
    definition: &'a ods::Op,
    it: &Trait,
) -> bool {
    let op = findings.op;
    let namespace = it.cpp_namespace.as_str();
    let is_usual = matches!(namespace, "::mlir" | "::mlir::OpTrait");
    if !is_usual && !matches!(crate::context::bare_class(namespace), "" | "mlir" | "OpTrait") {
        return false;
    }
    match it.name.as_str() {
        "IsTerminator" => {
            if op.block().is_some_and(|block| op.ir.last_op(block) != Some(op.id)) {
                findings
                    .fail(ErrorKind::Terminator, "must be the last operation in the parent block");
            }
        }
        "HasParent" => parent(findings, definition, &it.parameters),
        "SingleBlock" => single_block(findings),
        "SingleBlockImplicitTerminator" => {
            if !info.has(CoreTrait::SingleBlock) {
                single_block(findings);
            }
            return terminators(findings, info);
        }
        "NoRegionArguments" => {
            if (0..op.regions.len())
                .filter_map(|at| op.body(at))
                .any(|entry| !op.ir.arguments(entry).is_empty())
            {
                findings.violate(Topic::Region, "region should have no arguments");
            }
        }
        "SymbolTable" => symbol_table(findings),
        "SymbolOpInterface" => return symbol(findings, definition),
        "FunctionOpInterface" => return function(findings),
        "InferTypeOpInterface" => {
            return inferred(findings, &super::scope(op, definition), definition);
        }
        name => return shapes::check(findings, definition, name),
    }
    true
}

fn parent(findings: &mut Findings<'_>, definition: &ods::Op, classes: &[String]) {
    let op = findings.op;
    let actual = op.parent().and_then(|parent| parent.definition());
    let is_actual = |class: &String| {
        actual.is_some_and(|it| crate::context::names_class(class, &it.qualified_cpp_class()))
    };
    if classes.iter().any(is_actual) {
        return;
    }
    let allowed: Option<Vec<&str>> = classes
        .iter()
        .map(|class| Some(op.context.op_of_class(definition, class)?.name.as_str()))
        .collect();
    match allowed {
        Some(allowed) if op.parent().is_none_or(|parent| !allowed.contains(&&*parent.name)) => {
            let several = if allowed.len() > 1 { "to be one of " } else { "" };
            findings.want(
                ErrorKind::Parent,
                &allowed,
                format_args!("expects parent op {several}'{}'", allowed.join(", ")),
            );
        }
        Some(_) => {}
        None => findings
            .unchecked(format_args!("C++ decides which ops are a `{}`", classes.join("` or `"))),
    }
}

fn single_block(findings: &mut Findings<'_>) {
    let op = findings.op;
    if let Some(position) = op.regions.iter().position(|&region| op.ir.blocks(region).len() > 1) {
        findings.violate(
            Topic::Region,
            format_args!("expects region #{position} to have 0 or 1 blocks"),
        );
    }
}

fn terminators(findings: &mut Findings<'_>, info: &OpInfo) -> bool {
    let op = findings.op;
    let Some(wanted) = info.implicit_terminator(op.context) else { return false };
    let mut lasts = (0..op.regions.len()).filter_map(|at| op.ir.last_op(op.body(at)?));
    if let Some(last) = lasts.find(|&last| *op.ir[last].name != *wanted) {
        let message =
            format!("expects regions to end with '{wanted}', found '{}'", op.ir[last].name);
        findings.want(ErrorKind::Terminator, &[wanted], message);
    }
    true
}

fn symbol_table(findings: &mut Findings<'_>) {
    let op = findings.op;
    for child in op.ir.children(op.id).map(|child| op.at(child)) {
        let Some(name) = child.attr("sym_name").and_then(Attribute::as_str) else { continue };
        if let Some(first) = op.ir.symbol(op.id, name).filter(|&first| first != child.id) {
            let message = format!("redefinition of symbol named '{name}'");
            let error =
                crate::Error::new(ErrorKind::SymbolRedefinition, child.range.clone(), message);
            findings.found.push(error.after(op.ir[first].range.start).in_op(&child.name));
        }
    }
}

fn symbol(findings: &mut Findings<'_>, definition: &ods::Op) -> bool {
    let op = findings.op;
    let is_module = definition.name == crate::builtin::MODULE;
    let overrides = |method| {
        definition.extra_cpp.contains(method)
            || definition
                .traits
                .iter()
                .any(|it| it.declared_methods.iter().any(|own| own == method))
    };
    if op.attr("sym_name").is_none() {
        return is_module;
    }
    let visibility = op.attr("sym_visibility").map_or(Some("public"), Attribute::as_str);
    if !matches!(visibility, Some("public" | "private" | "nested")) {
        findings.violate(
            Topic::Attribute,
            "visibility expected to be one of [\"public\", \"private\", \"nested\"]",
        );
    }
    if op
        .parent()
        .is_some_and(|parent| parent.definition().is_some() && !parent.has_trait("SymbolTable"))
    {
        findings.fail(ErrorKind::Parent, "symbol's parent must have the SymbolTable trait");
    }

    is_module || visibility != Some("public") || op.body(0).is_some() || !overrides("isDeclaration")
}

fn function(findings: &mut Findings<'_>) -> bool {
    let op = findings.op;
    let signature =
        op.attr("function_type").and_then(Attribute::as_type).and_then(Type::as_function);
    let overrides = op.definition().is_some_and(|it| it.extra_cpp.contains("verifyBody"));
    let Some((inputs, results)) = signature.filter(|_| !overrides) else { return false };

    for (name, noun, count) in
        [("arg_attrs", "argument", inputs.len()), ("res_attrs", "result", results.len())]
    {
        let Some(lists) = op.attr(name).and_then(Attribute::as_array) else { continue };
        let names = || lists.iter().filter_map(Attribute::as_dictionary).flat_map(|it| it.iter());
        if lists.len() != count {
            findings.violate(
                Topic::Attribute,
                format_args!("expects one dictionary in '{name}' for each {noun}"),
            );
        } else if let Some((stray, _)) = names().find(|(name, _)| !name.contains('.')) {
            findings.violate(
                Topic::Attribute,
                format_args!("{noun}s may only have dialect attributes, not '{stray}'"),
            );
        }
        let verifies =
            |(name, _): (&str, _)| super::constraints::dialect_verifies(op.context, name);
        if findings.lists_unknowns
            && let Some((name, _)) = names().find(|&entry| verifies(entry))
        {
            findings.unchecked(format_args!("C++ checks the attribute `{name}`"));
        }
    }
    if let Some(entry) = op.body(0) {
        let arguments = op.ir.types(op.ir.arguments(entry));
        findings.require(
            same_types(&arguments, inputs),
            |op| {
                op.error("entry block arguments must match the function signature")
                    .about(Topic::Region)
            },
            || "C++ compares its arguments with its signature".to_owned(),
        );
    }
    true
}

fn same_types(left: &[Type], right: &[Type]) -> Option<bool> {
    if left.len() == right.len() {
        all(left.iter().zip(right).map(|(a, b)| a.same_as(b)))
    } else {
        Some(false)
    }
}

/// The results must be those that ODS infers. Whatever C++ infers is left to native code.
fn inferred<'a>(findings: &mut Findings<'a>, scope: &Scope<'a>, definition: &ods::Op) -> bool {
    let op = findings.op;
    let Some(sources) = &definition.inferred_results else { return false };
    if definition.declares_compatible_results
        || findings.found.iter().any(|it| it.kind == ErrorKind::Constraint)
    {
        return !definition.declares_compatible_results;
    }
    for ((slot, source), &result) in definition.results.iter().zip(sources).zip(&op.results) {
        // The other sources repeat a constraint or a trait, which is checked in its own right.
        if let TypeSource::Argument { argument, transformer } = source
            && definition.has_trait("SameOperandsAndResultType")
            && let Some(from) = op.type_of(&definition.argument(*argument).name)
            && let Some(wanted) = scope.with("$_self", from.clone().into()).run(transformer).ty()
            && wanted.same_as(op.ir.ty(result)) == Some(false)
        {
            let message = format!(
                "inferred type '{wanted}' is incompatible with '{}' (`{}`)",
                op.ir.ty(result),
                slot.name
            );
            findings.violate(Topic::Type, message);
        }
    }
    true
}
