//! Puts the rows of one table into an instance of its op, and has each judged.

use opbook_ir::{Error, ParseOptions, Pipeline, SlotKind, Type};
use opbook_judge::{Fault, FaultKind, Refusal, Sentence, fault};
use opbook_ods::Op;

use super::template::Template;
use super::{Column, Row, RowVerdict, TypeTable, Validation, combinations};
use crate::Synthesizer;
use crate::candidates::SCALARS;

/// How many ways of filling in one row are tried. With more, the row is left undecided.
const MOST_FILLINGS: usize = 256;

/// How many instances of one row a tool is shown, each in a run of its own.
const MOST_TOOL_RUNS: usize = 12;

const TOO_OPEN: &str = "the row leaves too much open";

pub(super) struct Trial<'t, 'c> {
    synthesizer: &'t Synthesizer<'c>,
    table: &'t TypeTable<'c>,
    template: Template<'c>,
    pipeline: Option<Pipeline>,
    /// What no column is about, with the ways to fill it, the likeliest first.
    open: Vec<(Column, Vec<Filling>)>,
    /// The choices among those fillings with which a row has passed.
    proven: Vec<Vec<usize>>,
}

/// One way to settle what a row leaves open.
enum Filling {
    /// As in the template.
    Kept,
    /// As the column with this index.
    Like(usize),
    Text(String),
}

/// Why an instance did not pass.
enum Failure {
    /// The row's types are refused.
    Refused(String),
    Unjudged(String),
}

impl<'t, 'c> Trial<'t, 'c> {
    /// `None` unless `example` has a use of the op with a value for each column.
    pub(super) fn new(
        synthesizer: &'t Synthesizer<'c>,
        table: &'t TypeTable<'c>,
        example: &str,
    ) -> Option<Self> {
        let (op, context) = (table.op, synthesizer.candidates.context);
        let pipeline = match table.validation {
            Some(Validation::Embedded(pipeline)) => Some(Pipeline::parse(context, pipeline).ok()?),
            _ => None,
        };
        let template = Template::find(context, op, example)?;
        let mut trial =
            Trial { synthesizer, table, template, pipeline, open: Vec::new(), proven: Vec::new() };
        let mut values = table.columns.iter().filter(|it| !matches!(it, Column::Attribute(_)));
        if values.any(|&column| trial.element(column).is_none()) {
            return None;
        }
        let all = Column::values_of(op).chain((0..op.attributes.len()).map(Column::Attribute));
        trial.open = all
            .filter(|it| !table.columns.contains(it))
            .map(|it| (it, trial.fillings(it)))
            .collect();
        Some(trial)
    }

    /// Whether any row has passed so far.
    pub(super) fn has_passed(&self) -> bool {
        !self.proven.is_empty()
    }

    pub(super) fn judge_row(&mut self, row: &Row) -> RowVerdict {
        let counts: Vec<usize> = self.open.iter().map(|(_, fillings)| fillings.len()).collect();
        let proven = self.proven.clone();
        let others = combinations(&counts).filter(|it| !proven.contains(it));
        let mut doubt = None;
        let mut refusal = None;
        let mut tool_runs = 0;
        for (tried, filling) in proven.iter().cloned().chain(others).enumerate() {
            if tried == MOST_FILLINGS {
                doubt = Some(TOO_OPEN.to_owned());
                break;
            }
            for cells in spellings(row) {
                match self.try_instance(&cells, &filling, &mut tool_runs) {
                    Ok(unchecked) => {
                        if tried >= proven.len() {
                            self.proven.push(filling);
                        }
                        return unchecked.map_or(RowVerdict::Accepted, |reason| {
                            RowVerdict::Undecided { reason }
                        });
                    }
                    Err(Failure::Refused(reason)) => refusal = refusal.or(Some(reason)),
                    Err(Failure::Unjudged(reason)) => doubt = doubt.or(Some(reason)),
                }
            }
        }
        match doubt {
            Some(reason) => RowVerdict::Undecided { reason },
            None => RowVerdict::Refused { column: None, reason: refusal.unwrap_or_default() },
        }
    }

    /// Whether `row` passes every check when it is filled in as some other row was.
    pub(super) fn accepts(&self, row: &Row) -> bool {
        let cells: Vec<&str> =
            row.iter().filter_map(|cell| cell.first().map(String::as_str)).collect();
        self.proven
            .iter()
            .any(|filling| matches!(self.try_instance(&cells, filling, &mut 0), Ok(None)))
    }

    /// A refusal may be due to something that the template fixes, such as a width in an attribute.
    /// `concerns` says whether it may be about the attribute with that index.
    fn failure(&self, fault: &Fault, concerns: impl Fn(usize) -> bool) -> Failure {
        let is_in_the_way = |(column, fillings): &(Column, Vec<Filling>)| matches!((column, &fillings[..]), (&Column::Attribute(it), [Filling::Kept]) if concerns(it));
        let is_refusal =
            fault.is_certain && matches!(fault.kind, FaultKind::Constraint | FaultKind::Verifier);
        if is_refusal && !self.template.has_vectors() && !self.open.iter().any(is_in_the_way) {
            return Failure::Refused(fault.message.clone());
        }
        Failure::Unjudged(fault.message.clone())
    }

    fn embedded_failure(&self, error: Error) -> Failure {
        let slot = error.details.slot;
        self.failure(&fault(error, true), |attribute| match slot {
            Some(slot) => slot == SlotKind::Attribute.at(attribute),
            None => may_depend_on_types(self.table.op, attribute),
        })
    }

    fn tool_failure(&self, fault: &Fault) -> Failure {
        let sentence = Sentence::of(fault);
        let words: Vec<&str> =
            sentence.text().split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        self.failure(fault, |attribute| words.contains(&&*self.table.op.attributes[attribute].name))
    }

    /// The element type that a slot has in the template, unless it is a dialect's.
    fn element(&self, column: Column) -> Option<&Type> {
        Some(self.template.ty(column)?.element_or_self()).filter(|it| it.as_dialect().is_none())
    }

    fn fillings(&self, column: Column) -> Vec<Filling> {
        let op = self.table.op;
        let slot = column.slot(op);
        let columns = self.table.columns.iter().copied().enumerate();
        let typed: Vec<(usize, Column)> =
            columns.filter(|&(_, it)| self.element(it).is_some()).collect();
        let like_any = typed.iter().map(|&(index, _)| Filling::Like(index));
        let texts = |texts: &'static [&str]| texts.iter().map(|&it| Filling::Text(it.into()));
        if let Column::Attribute(_) = column {
            return match &slot.constraint.enumeration {
                _ if !slot.arity.is_single() => vec![Filling::Kept],
                Some(it) if it.cases.len() <= 4 => {
                    it.cases.iter().map(|it| Filling::Text(it.keyword.clone())).collect()
                }
                _ if slot.constraint.is("BoolAttr") => texts(&["false", "true"]).collect(),
                _ if slot.constraint.is("TypeAttrBase") => {
                    like_any.chain(texts(&["i32", "f32", "i48", "f16"])).collect()
                }
                _ => vec![Filling::Kept],
            };
        }
        let Some((ty, element)) = self.template.ty(column).zip(self.element(column)) else {
            return vec![Filling::Kept];
        };
        // `input_zp` goes with `input`.
        let is_owner = |&&(_, it): &&(usize, Column)| {
            slot.name.strip_prefix(&it.slot(op).name).is_some_and(|rest| rest.starts_with('_'))
        };
        if let Some(&(index, _)) = typed.iter().find(is_owner) {
            return vec![Filling::Like(index), Filling::Kept];
        }
        let context = self.synthesizer.candidates.context;
        let is_admitted = |other: &&Type| {
            *other != element
                && context.admits_type(op, &slot.constraint, &ty.with_element((*other).clone()))
                    != Some(false)
        };
        let admitted: Vec<&Type> = SCALARS.iter().filter(is_admitted).take(3).collect();
        match admitted.len() {
            0..3 => [Filling::Kept]
                .into_iter()
                .chain(admitted.iter().map(|it| Filling::Text(it.to_string())))
                .collect(),
            _ => like_any.chain([Filling::Kept]).chain(texts(&["i32"])).collect(),
        }
    }

    /// If the instance passes, the first check that was left unrun.
    fn try_instance(
        &self,
        cells: &[&str],
        filling: &[usize],
        tool_runs: &mut usize,
    ) -> Result<Option<String>, Failure> {
        let text = self.instance(cells, filling);
        let text = text.ok_or_else(|| {
            Failure::Unjudged("no instance with these types could be written".into())
        })?;
        let (context, tool) =
            (self.synthesizer.candidates.context, self.synthesizer.tool_for(self.table.op));
        let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
        let mut module = opbook_ir::parse(context, &text, options)
            .map_err(|it| Failure::Unjudged(it.message))?;
        let report = opbook_ir::verify(context, &module);
        if let Some(error) = report.errors.into_iter().find(|it| it.certain || tool.is_none()) {
            return Err(self.embedded_failure(error));
        }
        if let Some(pipeline) = &self.pipeline {
            pipeline
                .run(context, &mut module)
                .map_err(|mut it| self.embedded_failure(it.swap_remove(0)))?;
        }
        let Some(tool) = tool else {
            return Ok(report.unknowns.into_iter().next().map(|it| it.message));
        };
        *tool_runs += 1;
        if *tool_runs > MOST_TOOL_RUNS {
            return Err(Failure::Unjudged(TOO_OPEN.into()));
        }
        let pipeline = match self.table.validation {
            Some(Validation::Tool(pipeline)) => pipeline,
            _ => "",
        };
        match tool.transform(&text, pipeline) {
            Ok(_) => Ok(None),
            Err(Refusal::Module(fault)) => Err(self.tool_failure(&fault)),
            Err(_) => {
                Err(Failure::Unjudged(format!("`{}` could not run `{pipeline}`", tool.name())))
            }
        }
    }

    fn instance(&self, cells: &[&str], filling: &[usize]) -> Option<String> {
        let (op, candidates) = (self.table.op, &self.synthesizer.candidates);
        let filled = self.open.iter().zip(filling).filter_map(|((column, fillings), &at)| {
            match &fillings[at] {
                Filling::Kept => None,
                Filling::Like(index) => Some((*column, cells[*index])),
                Filling::Text(text) => Some((*column, text.as_str())),
            }
        });
        let mut template = self.template.clone();
        for (column, text) in
            self.table.columns.iter().copied().zip(cells.iter().copied()).chain(filled)
        {
            let slot = column.slot(op);
            match (column, &slot.constraint.enumeration) {
                (Column::Attribute(_), Some(it)) => {
                    let case = it.cases.iter().position(|case| case.keyword == text)?;
                    template
                        .set_attribute(&slot.name, candidates.case(op, &slot.constraint, case)?);
                }
                (Column::Attribute(_), None) => template.set_attribute(&slot.name, text.to_owned()),
                _ => template.set_element(column, &candidates.parse_type(text)?),
            }
        }
        Some(template.text())
    }
}

/// Whether the right value of an attribute may change with the op's types: it has a type of its own
/// choice, as a clamp's bound does, or a trait's predicate names it.
fn may_depend_on_types(op: &Op, attribute: usize) -> bool {
    const TYPED: [&str; 5] =
        ["::Attribute", "TypedAttr", "ElementsAttr", "IntegerAttr", "FloatAttr"];
    let slot = &op.attributes[attribute];
    let constraint = slot.constraint.innermost();
    let has_free_type = constraint.value_type.is_none()
        && TYPED.iter().any(|class| constraint.cpp_type.ends_with(class));
    let mut predicates = op.traits.iter().filter_map(|it| it.predicate.as_ref());
    has_free_type || predicates.any(|it| it.to_cpp().contains(&format!("${}", slot.name)))
}

/// Each way to pick one spelling for every cell.
fn spellings(row: &Row) -> impl Iterator<Item = Vec<&str>> {
    let counts: Vec<usize> = row.iter().map(Vec::len).collect();
    combinations(&counts)
        .map(|picks| row.iter().zip(picks).map(|(cell, at)| cell[at].as_str()).collect())
}
