//! Passes, and pipelines of them in `mlir-opt`'s notation.

use opbook_source::nearest;

use crate::{Context, Error, Ir, Module, OpId, OpRef, Result, verify_errors};

/// Pipelines nest no deeper than this; real ones reach three or four.
const DEEPEST: usize = 64;

/// A transformation or check, under the name that pipelines use.
#[derive(Clone, Copy)]
pub struct Pass {
    /// Its name in a pipeline.
    pub name: &'static str,
    /// One line for `--help`.
    pub summary: &'static str,
    /// The options that it takes; any other is refused.
    pub options: &'static [&'static str],
    /// Transforms [`PassRun::root`] and everything within it.
    pub run: fn(&mut PassRun<'_>) -> Result<()>,
}

/// What a running [`Pass`] works with.
pub struct PassRun<'a> {
    /// The dialects.
    pub context: &'a Context,
    /// The arena.
    pub ir: &'a mut Ir,
    /// The op that the pass runs on: the module, or an op that the pipeline names.
    pub root: OpId,
    /// Failures that need not stop the pass. Any of them fails the pipeline.
    pub errors: Vec<Error>,
    options: &'a [(String, String)],
}

impl PassRun<'_> {
    /// The value of an option; `true` for one given without a value.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().rev().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// An op, seen through its definition.
    pub fn op(&self, id: OpId) -> OpRef<'_> {
        OpRef { context: self.context, ir: self.ir, id }
    }
}

/// Passes to run in order, each on the module or on the ops of a given name within it.
#[derive(Clone, Default)]
pub struct Pipeline(Vec<Step>);

#[derive(Clone)]
enum Step {
    Run(Pass, Vec<(String, String)>),
    Nested(String, Pipeline),
}

/// Why a pipeline cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PipelineError {
    /// What is wrong, with a suggestion where there is one.
    pub message: String,
    /// The name, if the fault is a pass that does not exist.
    pub unknown_pass: Option<String>,
}

impl From<String> for PipelineError {
    fn from(message: String) -> Self {
        Self { message, unknown_pass: None }
    }
}

impl Pipeline {
    /// Reads `builtin.module(func.func(a,b{x=1}),c)`. The outer `builtin.module` may be left out.
    pub fn parse(context: &Context, text: &str) -> std::result::Result<Self, PipelineError> {
        let mut rest = text;
        let pipeline = Self::steps(context, &mut rest, 0)?;
        if !rest.is_empty() {
            return Err(format!("unexpected `{rest}` in the pipeline").into());
        }
        Ok(match &pipeline.0[..] {
            [Step::Nested(name, inner)] if name == "builtin.module" || name == "any" => {
                inner.clone()
            }
            _ => pipeline,
        })
    }

    /// Runs the passes, and verifies the module after each.
    pub fn run(
        &self,
        context: &Context,
        module: &mut Module,
    ) -> std::result::Result<(), Vec<Error>> {
        self.run_on(context, module, &[module.root])
    }

    fn run_on(
        &self,
        context: &Context,
        module: &mut Module,
        roots: &[OpId],
    ) -> std::result::Result<(), Vec<Error>> {
        for step in &self.0 {
            match step {
                Step::Run(pass, options) => {
                    let mut errors = Vec::new();
                    for &root in roots {
                        let mut run =
                            PassRun { context, ir: &mut module.ir, root, errors, options };
                        let outcome = (pass.run)(&mut run);
                        errors = run.errors;
                        errors.extend(outcome.err());
                    }
                    if errors.is_empty() {
                        complete(context, module);
                        let note = format!("the pass `{}` produced this op", pass.name);
                        let found = verify_errors(context, module)
                            .errors
                            .into_iter()
                            .filter(|it| it.certain);
                        errors.extend(found.map(|error| error.with_note(&note)));
                    }
                    if !errors.is_empty() {
                        return Err(errors);
                    }
                }
                Step::Nested(name, inner) => {
                    let ir = &module.ir;
                    let chosen = |&id: &OpId| match name.as_str() {
                        "any" => OpRef { context, ir, id }.has_trait("IsIsolatedFromAbove"),
                        name => *ir[id].name == *name,
                    };
                    let children = roots.iter().flat_map(|&root| ir.children(root));
                    let children: Vec<OpId> = children.filter(chosen).collect();
                    inner.run_on(context, module, &children)?;
                }
            }
        }
        Ok(())
    }

    fn steps(
        context: &Context,
        rest: &mut &str,
        depth: usize,
    ) -> std::result::Result<Self, PipelineError> {
        if depth > DEEPEST {
            return Err(format!("the pipeline nests more than {DEEPEST} deep").into());
        }
        let mut steps = Vec::new();
        loop {
            let (name, after) =
                rest.split_at(rest.find(['(', ')', '{', ',']).unwrap_or(rest.len()));
            let name = name.trim();
            *rest = after;
            if eat(rest, '(') {
                steps.push(Step::Nested(name.to_owned(), Self::steps(context, rest, depth + 1)?));
                if !eat(rest, ')') {
                    return Err(format!("the `(` after `{name}` is never closed").into());
                }
            } else if !name.is_empty() {
                let pass = find(context, name)?;
                let options = if eat(rest, '{') { options(&pass, rest)? } else { Vec::new() };
                steps.push(Step::Run(pass, options));
            }
            if !eat(rest, ',') {
                return Ok(Self(steps));
            }
        }
    }
}

/// Gives the ops that a pass created the defaults that the parser would have.
fn complete(context: &Context, module: &mut Module) {
    for op in module.ir.walk(module.root) {
        if let Some(info) = context.op(&module.ir[op].name) {
            crate::format::complete(context, info, module.ir.attributes_mut(op));
        }
    }
}

fn eat(rest: &mut &str, mark: char) -> bool {
    *rest = rest.trim_start();
    rest.strip_prefix(mark).inspect(|after| *rest = after).is_some()
}

fn suggestion<'c>(name: &str, known: impl IntoIterator<Item = &'c str>) -> String {
    nearest(name, known).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default()
}

fn find(context: &Context, name: &str) -> std::result::Result<Pass, PipelineError> {
    let passes = context.natives().passes();
    passes.iter().copied().find(|pass| pass.name == name).ok_or_else(|| {
        let near = suggestion(name, passes.iter().map(|pass| pass.name));
        let message = format!("there is no pass `{name}`{near}");
        PipelineError { message, unknown_pass: Some(name.to_owned()) }
    })
}

/// Reads `a=1 b={x y}` up to and including the closing brace.
fn options(pass: &Pass, rest: &mut &str) -> std::result::Result<Vec<(String, String)>, String> {
    let mut options = Vec::new();
    while !eat(rest, '}') {
        let (mut depth, mut quote) = (0usize, None);
        let end = rest.find(|c: char| {
            match (c, quote) {
                (_, Some(open)) => quote = (c != open).then_some(open),
                ('"' | '\'', None) => quote = Some(c),
                ('{', None) => depth += 1,
                ('}', None) if depth > 0 => depth -= 1,
                _ => return depth == 0 && (c == '}' || c.is_whitespace()),
            }
            false
        });
        let end = end.ok_or_else(|| format!("the `{{` after `{}` is never closed", pass.name))?;
        let (option, after) = rest.split_at(end);
        *rest = after;
        let (key, value) = option.split_once('=').unwrap_or((option, "true"));
        if !pass.options.contains(&key) {
            let near = suggestion(key, pass.options.iter().copied());
            return Err(format!("the pass `{}` has no option `{key}`{near}", pass.name));
        }
        options.push((key.to_owned(), value.trim_matches(['"', '\'', '{', '}']).to_owned()));
    }
    Ok(options)
}
