//! `run`: the example must execute, and give what its `==` comments say.

#![allow(clippy::result_large_err, reason = "an early outcome is returned once for an example")]

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use opbook_exec::{Machine, Value};
use opbook_ir::{AttrKind, Attribute, Context, Error, ErrorKind, Module, OpId, OpRef, Type};
use opbook_judge::{Embedded, FaultKind, JudgeId};
use opbook_source::Verdict;
use opbook_syntax::{Contents, Kind, TokenId, contents_comments};
use rustc_hash::FxHashMap;

use super::{Case, our_function};
use crate::complete::{PlacedFault, Returned, Written};
use crate::{Outcome, Problem, ProblemKind, Reason};

const JUDGE: &JudgeId = &JudgeId::Embedded;

/// Libraries round `exp` and its like differently, by up to this many units in the last place.
const FLOAT_SLACK: u128 = 4;

/// Where a value of the example is in the module.
#[derive(Clone, Copy)]
enum Source {
    Argument(usize),
    Result(OpId, usize),
}

struct Program<'p> {
    case: &'p Case<'p>,
    written: Written,
    module: Module,
    function: OpId,
    /// The tokens that name the function's arguments.
    arguments: Vec<TokenId>,
}

pub(super) fn check(case: &Case, validity: Outcome) -> Outcome {
    if validity.verdict == Verdict::Broken {
        return validity;
    }
    let lines = contents_comments(case.fragment.outline.text);
    if !lines.iter().any(|line| line.is_assertion) {
        let problem =
            Problem::new(ProblemKind::Broken, None, "a `run` example must assert a result");
        return Outcome::broken(
            JUDGE,
            problem.with_help("add a comment such as `// %y == dense<[1, 2]>`"),
        );
    }
    let ours = case.validity(&case.ours);
    match (&ours.verdict, Program::new(case)) {
        (Verdict::Unchecked { .. }, _) => Outcome { problems: Vec::new(), ..ours },
        (Verdict::Broken, _) => Outcome::unchecked(JUDGE, Reason::RejectedByEmbedded),
        (_, None) => Outcome::unchecked(JUDGE, Reason::NotOneProgram),
        (_, Some(program)) => match program.run(&lines) {
            Ok(problems) if problems.is_empty() => validity,
            Ok(problems) => Outcome { problems, ..Outcome::new(JUDGE, Verdict::Broken) },
            Err(outcome) => outcome,
        },
    }
}

impl<'p> Program<'p> {
    /// An example that is nothing but functions starts at `@main`, or else at the last of them.
    fn new(case: &'p Case) -> Option<Program<'p>> {
        let outline = &case.fragment.outline;
        let written = case.ours.completion.program(&Returned::default())?;
        let module = Embedded(case.example.context).parse(&written.text).ok()?;
        if let Some(function) = our_function(&module) {
            return Some(Program {
                case,
                arguments: written.arguments.clone(),
                written,
                module,
                function,
            });
        }
        let ir = &module.ir;
        let last = || ir.children(module.root).filter(|&op| ir.entry_block(op, 0).is_some()).last();
        let function = ir.symbol(module.root, "main").or_else(last)?;
        let header = outline.own_tokens(outline.owners[written.token(ir[function].range.start)?]);
        let arguments = header.filter(|&token| outline.kind(token) == Some(Kind::Value)).collect();
        Some(Program { case, written, module, function, arguments })
    }

    /// The assertions that fail, or the outcome of a run that did not get as far as them.
    fn run(&self, lines: &[Contents]) -> Result<Vec<Problem>, Outcome> {
        let (context, ir) = (self.case.example.context, &self.module.ir);
        let assertions = lines.iter().filter(|line| line.is_assertion);
        let sources: Vec<_> =
            assertions.clone().map(|line| self.source(line)).collect::<Result<_, _>>()?;
        let seen = Mutex::new(FxHashMap::default());
        let observer = |op: OpRef<'_>, results: &[Value]| {
            if sources.iter().any(|source| matches!(source, Source::Result(id, _) if *id == op.id))
            {
                seen.lock().unwrap_or_else(PoisonError::into_inner).insert(op.id, results.to_vec());
            }
            Ok(())
        };
        let root = self.module.op(context, self.module.root);
        let mut machine = Machine::new(self.case.judges.semantics, root, context.limits());
        machine.observer = Some(&observer);
        machine.validate().map_err(|error| self.failure(error))?;
        let parameters =
            ir.entry_block(self.function, 0).map_or(&[][..], |block| ir.arguments(block));
        let arguments = self.inputs(&machine, lines, &ir.types(parameters))?;
        machine.call(self.function, arguments.clone()).map_err(|error| self.failure(error))?;

        let seen = seen.lock().unwrap_or_else(PoisonError::into_inner);
        let wrong = |(line, &source): (&Contents, &Source)| {
            let (value, ty) = match source {
                Source::Argument(index) => (arguments.get(index), ir.ty(parameters[index])),
                Source::Result(op, index) => {
                    (seen.get(&op).and_then(|it| it.get(index)), ir.ty(ir[op].results[index]))
                }
            };
            match value.and_then(|value| value.to_attribute(&machine.stored(ty))) {
                Some(actual) => compare(context, line, &actual),
                None => Some(Problem::new(
                    ProblemKind::WrongResult,
                    line.name_range.clone(),
                    match value.and_then(|value| machine.undefined_part(value)) {
                        Some(part) => {
                            format!("`{}` cannot be compared, for it holds {part}", line.name)
                        }
                        None => format!("`{}` got no contents in this run", line.name),
                    },
                )),
            }
        };
        Ok(assertions.zip(&sources).filter_map(wrong).collect())
    }

    fn inputs(
        &self,
        machine: &Machine,
        lines: &[Contents],
        types: &[Type],
    ) -> Result<Vec<Value>, Outcome> {
        let outline = &self.case.fragment.outline;
        let given = || lines.iter().filter(|line| !line.is_assertion);
        let is_input =
            |line: &&Contents| self.arguments.iter().any(|&it| outline.word(it) == line.name);
        let input = |(&token, ty): (&TokenId, &Type)| {
            let name = outline.word(token);
            let Some(line) = given().rfind(|line| line.name == name) else {
                let stray = given().filter(|line| !is_input(line)).map(|line| line.name);
                let help = match opbook_source::nearest(name, stray) {
                    Some(near) => format!("the comment on `{near}` may mean it"),
                    None => format!("add a comment such as `// {name} = dense<0>`"),
                };
                let message = format!("`{name}` needs contents for the example to run");
                return Err(Outcome::broken(
                    JUDGE,
                    Problem::new(ProblemKind::Broken, outline.span(token), message).with_help(help),
                ));
            };
            let unfit = |message: String| {
                broken(
                    line.range.clone(),
                    format!("this does not fit `{name}`, a `{ty}`: {message}"),
                )
            };
            let contents = contents(self.case.example.context, &line.value, ty)
                .map_err(|it| unfit(it.message))?;
            machine.argument_from(&contents, ty).map_err(|fault| {
                match machine.blame(fault, self.function) {
                    error if matches!(error.kind, ErrorKind::Unchecked | ErrorKind::Limit) => {
                        self.failure(error)
                    }
                    error => unfit(error.message),
                }
            })
        };
        self.arguments.iter().zip(types).map(input).collect()
    }

    /// The value that a comment names: the last such result before it, else the first after it.
    fn source(&self, line: &Contents) -> Result<Source, Outcome> {
        let (outline, ir) = (&self.case.fragment.outline, &self.module.ir);
        let (name, number) = line.name.split_once('#').unwrap_or((line.name, "0"));
        let number: usize = number.parse().unwrap_or(usize::MAX);
        let defines = |op: OpId| {
            let statement = outline.owners[self.written.token(ir[op].range.start)?];
            let mut index = 0;
            for token in outline.results(statement) {
                let count = outline.result_count(token);
                if outline.word(token) == name
                    && number < count
                    && index + number < ir[op].results.len()
                {
                    return Some((outline.tokens[token].start, Source::Result(op, index + number)));
                }
                index += count;
            }
            None
        };
        let results: Vec<_> = ir.walk(self.module.root).into_iter().filter_map(defines).collect();
        let before = results.iter().rfind(|(at, _)| *at < line.range.start);
        let argument = self.arguments.iter().position(|&token| outline.word(token) == line.name);
        let source = before
            .map(|it| it.1)
            .or(argument.map(Source::Argument))
            .or(results.first().map(|it| it.1));
        source.ok_or_else(|| {
            broken(line.name_range.clone(), format!("the example has no value `{}`", line.name))
        })
    }

    fn failure(&self, error: Error) -> Outcome {
        if !error.certain && error.kind != ErrorKind::Limit {
            return Outcome::unchecked(JUDGE, Reason::Undecided(error.message));
        }
        let (fragment, token) = (self.case.fragment, self.written.token(error.range.start));
        let at = token.unwrap_or(TokenId::FIRST);
        let fault = opbook_judge::fault(error, true);
        let placed = PlacedFault::new(fragment, &self.written, fault, fragment.outline.span(at));
        match placed.fault.kind {
            FaultKind::Limit => Outcome::past_limit(JUDGE, &placed),
            _ => Outcome::broken(JUDGE, Problem::placed(ProblemKind::Broken, &placed)),
        }
    }
}

fn broken(range: Range<usize>, message: String) -> Outcome {
    Outcome::broken(JUDGE, Problem::new(ProblemKind::Broken, range, message))
}

/// Reads `text` as the contents of a `ty`, or as whatever type it states.
fn contents(context: &Context, text: &str, ty: &Type) -> Result<Attribute, Error> {
    let is_dense = text.starts_with("dense");
    let shape = ty.shape().unwrap_or_default();
    let (shaped, scalar) =
        (Type::tensor(shape, ty.element_or_self().clone()), ty.element_or_self());
    if text.contains(':')
        && let Ok(typed) = opbook_ir::parse_attribute(context, text, None)
    {
        return Ok(typed);
    }
    opbook_ir::parse_attribute(context, text, Some(if is_dense { &shaped } else { scalar }))
}

fn compare(context: &Context, line: &Contents, actual: &Attribute) -> Option<Problem> {
    let ty = match actual.kind() {
        AttrKind::Dense(elements) => elements.ty(),
        AttrKind::Integer { ty, .. } | AttrKind::Float { ty, .. } => ty,
        _ => return None,
    };
    let printed = actual.to_string();
    let bare = printed.strip_suffix(&format!(" : {ty}")).unwrap_or(&printed);
    let shown = if line.value.contains(':') { &printed } else { bare };
    let difference = match contents(context, &line.value, ty) {
        Ok(expected) => first_difference(&expected, actual)?,
        Err(error) => format!("the comment does not describe a `{ty}`: {}", error.message),
    };
    let brief =
        if shown.len() <= 80 { format!("is `{shown}`") } else { "has other contents".into() };
    let problem = Problem::new(
        ProblemKind::WrongResult,
        line.range.clone(),
        format!("`{}` {brief}", line.name),
    );
    let notes = Vec::from_iter((!difference.is_empty()).then_some(difference));
    Some(Problem { notes, blessing: Some((line.range.clone(), shown.to_owned())), ..problem })
}

/// In words, which are empty for scalars; `None` if the two agree.
fn first_difference(expected: &Attribute, actual: &Attribute) -> Option<String> {
    let parts = |it: &Attribute| match it.kind() {
        AttrKind::Dense(elements) => {
            (elements.len(), elements.ty().shape().unwrap_or_default().to_vec())
        }
        _ => (1, Vec::new()),
    };
    let element = |it: &Attribute, index| match it.kind() {
        AttrKind::Dense(elements) => elements.element(index),
        _ => it.clone(),
    };
    let ((count, shape), (_, expected_shape)) = (parts(actual), parts(expected));
    if shape != expected_shape && matches!(expected.kind(), AttrKind::Dense(_)) {
        return Some(format!("its shape is {shape:?}, not {expected_shape:?}"));
    }
    let index =
        (0..count).find(|&index| !is_close(&element(expected, index), &element(actual, index)))?;
    let (wanted, found) = (element(expected, index), element(actual, index));
    Some(if count > 1 {
        format!("element {index}, in row-major order, is `{found}` rather than `{wanted}`")
    } else {
        String::new()
    })
}

fn is_close(expected: &Attribute, actual: &Attribute) -> bool {
    match (expected.kind(), actual.kind()) {
        (AttrKind::Float { bits: one, ty }, AttrKind::Float { bits: other, ty: other_ty })
            if ty == other_ty =>
        {
            let Some(kind) = ty.as_float() else { return false };
            let (a, b) = (kind.to_f64(*one), kind.to_f64(*other));
            let has_slack = ty.bit_width() >= Some(32) && a.is_normal() && b.is_normal();
            a.is_nan() && b.is_nan()
                || one.abs_diff(*other) <= if has_slack { FLOAT_SLACK } else { 0 }
        }
        _ => expected == actual,
    }
}
