//! Judges the rows of a table of types, each in an instance of the op.
//!
//! One valid instance is found, and retyped for each row. What the row leaves open, such as the type
//! of a zero point or the value of a flag, is tried in every likely way, so that a row is refused
//! only if all of them are.

use opbook_ir::{OpRef, ParseOptions, Type};
use opbook_judge::{Embedded, Fault, FaultKind, Judge, Refusal};
use opbook_ods::{Op, Slot};
use rayon::prelude::*;

use super::candidates::SCALARS;
use super::choices::{Aspect, Choices, OpSite, Part, Pick};
use super::search::Search;
use super::{SearchState, Synthesizer};

/// How many ways of filling in one row are tried. With more, the row is left undecided.
const MOST_FILLINGS: usize = 256;

/// After so many rows without one that passes, a table is given up.
const MOST_FAILURES: usize = 4;

/// How many instances of one row a tool is shown, each in a run of its own.
const MOST_TOOL_RUNS: usize = 12;

/// How many instances a tool is shown in search of the first valid one.
const BUDGET: usize = 80;

/// What a column of a table is about, as an index into one of the op's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Operand(usize),
    Result(usize),
    Attribute(usize),
}

/// For each column, the spellings that its cell may mean: element types, `true` or `false`, or the
/// keyword of an enum's case.
pub type Row = Vec<Vec<String>>;

/// Combinations that an op is said to take.
pub struct TypeTable<'c> {
    pub op: &'c Op,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// Combinations that it is not said to take. They get a short trial, which never refuses.
    pub unlisted: Vec<Row>,
    /// A pipeline that must accept each instance too, and who runs it.
    pub validation: Option<(&'c dyn Judge, &'c str)>,
}

/// What became of one row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RowVerdict {
    /// An instance passed every check.
    Accepted,
    Refused {
        /// The column at fault, if its constraint alone refuses it.
        column: Option<usize>,
        reason: String,
    },
    Undecided {
        reason: String,
    },
}

/// The verdicts on [`TypeTable::rows`], and which of [`TypeTable::unlisted`] are accepted.
pub struct TableVerdicts {
    pub rows: Vec<RowVerdict>,
    pub accepted_unlisted: Vec<usize>,
}

/// One way to settle what a row leaves open.
#[derive(Clone, PartialEq)]
enum Filling {
    /// As in the instance that was found.
    Kept,
    /// As the column with this index.
    Like(usize),
    Text(String),
}

/// The valid instance that rows are put into.
struct Template<'t, 'c> {
    synthesizer: &'t Synthesizer<'c>,
    table: &'t TypeTable<'c>,
    choices: Choices,
    /// The types of each operand slot, then of each result slot.
    types: Vec<Vec<Type>>,
    /// What no column is about, with the ways to fill it, the likeliest first.
    open: Vec<(Column, Vec<Filling>)>,
}

impl Column {
    pub fn slot(self, op: &Op) -> &Slot {
        match self {
            Column::Operand(index) => &op.operands[index],
            Column::Result(index) => &op.results[index],
            Column::Attribute(index) => &op.attributes[index],
        }
    }

    /// Its place among the operands followed by the results.
    fn position(self, op: &Op) -> Option<usize> {
        match self {
            Column::Operand(index) => Some(index),
            Column::Result(index) => Some(op.operands.len() + index),
            Column::Attribute(_) => None,
        }
    }

    /// The operands, then the results.
    pub fn values_of(op: &Op) -> impl Iterator<Item = Column> + use<> {
        (0..op.operands.len()).map(Column::Operand).chain((0..op.results.len()).map(Column::Result))
    }
}

impl<'c> Synthesizer<'c> {
    /// The verdicts on each table. A row is refused only if another row of its table is not, which
    /// shows that the table was understood.
    pub fn judge_tables(&self, tables: &[TypeTable<'c>]) -> Vec<TableVerdicts> {
        let searches = tables.iter().map(|it| Search::new(it.op, Choices::default(), Vec::new()));
        let states = self.run_searches(searches.collect(), BUDGET);
        let judge = |(table, state): (&TypeTable<'c>, SearchState<'c>)| {
            let template = state.found.and_then(|(choices, _)| Template::new(self, table, choices));
            self.judge_table(table, template.as_ref())
        };
        tables.par_iter().zip(states).map(judge).collect()
    }

    /// Whether the column's constraint refuses `element` in every container that it could stand in.
    pub fn refuses_element(&self, op: &Op, column: Column, element: &str) -> bool {
        let (constraint, context) = (&column.slot(op).constraint, self.candidates.context);
        let Some(element) = self.candidates.parse_type(element) else { return false };
        if matches!(column, Column::Attribute(_)) {
            return false;
        }
        let admitted = &self.candidates.types(op, constraint).admitted;
        // The type may be meant as a parameter of the dialect's own container.
        if admitted.is_empty() || admitted.iter().any(|it| it.item.as_dialect().is_some()) {
            return false;
        }
        let known = admitted.iter().map(|it| it.item.with_element(element.clone()));
        let containers = [Type::tensor, Type::vector, Type::memref];
        let shapes = [1, 2, 4, 8, 16, 32, 64]
            .into_iter()
            .flat_map(|size| (1..=5).map(move |rank| vec![size; rank]));
        let others =
            shapes.flat_map(|shape| containers.map(|make| make(shape.clone(), element.clone())));
        let mut types = known.chain([element.clone()]).chain(others);
        types.all(|ty| context.admits_type(op, constraint, &ty) == Some(false))
    }

    fn judge_table(
        &self,
        table: &TypeTable<'c>,
        template: Option<&Template<'_, 'c>>,
    ) -> TableVerdicts {
        let mut proven = Vec::new();
        let mut failures = Vec::new();
        let mut judge_row = |row: &Row| {
            if let Some(refusal) = self.refusal_by_constraint(table, row) {
                return refusal;
            }
            match template {
                // The instance itself is at fault, so the other rows would fail alike.
                Some(_) if proven.is_empty() && failures.len() == MOST_FAILURES => {
                    RowVerdict::clone(&failures[0])
                }
                Some(template) => {
                    let verdict = template.judge_row(row, &mut proven);
                    if proven.is_empty() {
                        failures.push(verdict.clone());
                    }
                    verdict
                }
                None => {
                    RowVerdict::Undecided { reason: "no valid instance of the op was found".into() }
                }
            }
        };
        let mut rows: Vec<RowVerdict> = table.rows.iter().map(&mut judge_row).collect();
        let is_by_constraint =
            |it: &RowVerdict| matches!(it, RowVerdict::Refused { column: Some(_), .. });
        let fits_constraints = !rows.iter().all(is_by_constraint);
        for verdict in &mut rows {
            if let RowVerdict::Refused { column, reason } = verdict
                && !(if column.is_some() { fits_constraints } else { !proven.is_empty() })
            {
                *verdict = RowVerdict::Undecided { reason: format!("no row passes: {reason}") };
            }
        }
        let is_accepted = |row: &Row| {
            self.refusal_by_constraint(table, row).is_none()
                && template.is_some_and(|it| it.accepts(row, &proven))
        };
        let unlisted = table.unlisted.iter().enumerate().filter(|(_, row)| is_accepted(row));
        TableVerdicts { rows, accepted_unlisted: unlisted.map(|(index, _)| index).collect() }
    }

    fn refusal_by_constraint(&self, table: &TypeTable<'c>, row: &Row) -> Option<RowVerdict> {
        let is_refused = |(&column, cell): (&Column, &Vec<String>)| {
            cell.iter().all(|spelling| self.refuses_element(table.op, column, spelling))
        };
        let index = table.columns.iter().zip(row).position(is_refused)?;
        let slot = table.columns[index].slot(table.op);
        let reason = format!("`{}` must be {}", slot.name, slot.constraint.summary);
        Some(RowVerdict::Refused { column: Some(index), reason })
    }

    /// The types of each operand slot and result slot of `op` in an instance.
    fn slot_types(&self, op: &Op, instance: &str) -> Option<Vec<Vec<Type>>> {
        let context = self.candidates.context;
        let options = ParseOptions { allow_unregistered: true, ..ParseOptions::default() };
        let module = opbook_ir::parse(context, instance, options).ok()?;
        let id =
            module.ir.walk(module.root).into_iter().rfind(|&id| *module.ir[id].name == *op.name)?;
        let found = OpRef { context, ir: &module.ir, id };
        let types = |slot: &Slot| {
            found.values(&slot.name).iter().map(|&it| module.ir.ty(it).clone()).collect()
        };
        Some(op.operands.iter().chain(&op.results).map(types).collect())
    }
}

impl<'t, 'c> Template<'t, 'c> {
    fn new(
        synthesizer: &'t Synthesizer<'c>,
        table: &'t TypeTable<'c>,
        choices: Choices,
    ) -> Option<Self> {
        let op = table.op;
        let types = synthesizer.slot_types(op, &synthesizer.build(op, &choices, false).0)?;
        let mut template = Template { synthesizer, table, choices, types, open: Vec::new() };
        let mut values = table.columns.iter().filter(|it| !matches!(it, Column::Attribute(_)));
        if values.any(|&column| template.element(column).is_none()) {
            return None;
        }
        let all = Column::values_of(op).chain((0..op.attributes.len()).map(Column::Attribute));
        let open =
            all.filter(|it| !table.columns.contains(it)).map(|it| (it, template.fillings(it)));
        template.open = open.collect();
        Some(template)
    }

    /// The element type that a slot has in the instance, if it is a number.
    fn element(&self, column: Column) -> Option<&Type> {
        let element = self.types[column.position(self.table.op)?].first()?.element_or_self();
        Some(element).filter(|it| it.as_dialect().is_none())
    }

    fn fillings(&self, column: Column) -> Vec<Filling> {
        let op = self.table.op;
        let slot = column.slot(op);
        let columns = self.table.columns.iter().copied().enumerate();
        let typed: Vec<(usize, Column)> =
            columns.filter(|&(_, it)| self.element(it).is_some()).collect();
        let like_any = typed.iter().map(|&(index, _)| Filling::Like(index));
        let texts =
            |texts: &[&str]| texts.iter().map(|&it| Filling::Text(it.into())).collect::<Vec<_>>();
        let mut fillings = vec![Filling::Kept];
        if let Column::Attribute(_) = column {
            if slot.constraint.is("BoolAttr") {
                fillings = texts(&["true", "false"]);
            } else if slot.constraint.is("TypeAttrBase") {
                fillings.extend(like_any.chain(texts(&["i32", "f32", "i48", "f16"])));
            } else if let Some(cases) = slot
                .constraint
                .enumeration
                .as_ref()
                .filter(|it| it.cases.len() <= 4 && slot.arity.is_single())
            {
                fillings =
                    cases.cases.iter().map(|case| Filling::Text(case.keyword.clone())).collect();
            }
            return fillings;
        }
        let Some(element) = self.element(column).filter(|it| !it.is_index()) else {
            return fillings;
        };
        // `input_zp` goes with `input`.
        let is_owner = |&&(_, it): &&(usize, Column)| {
            slot.name.strip_prefix(&it.slot(op).name).is_some_and(|rest| rest.starts_with('_'))
        };
        let is_admitted =
            |ty: &&Type| !self.synthesizer.refuses_element(op, column, &ty.to_string());
        let admitted: Vec<&Type> = SCALARS.iter().filter(is_admitted).take(4).collect();
        if admitted.len() <= 3 {
            fillings.extend(
                admitted
                    .iter()
                    .filter(|it| **it != element)
                    .map(|it| Filling::Text(it.to_string())),
            );
        } else if let Some(&(index, _)) = typed.iter().find(is_owner) {
            fillings = vec![Filling::Like(index)];
        } else {
            fillings = like_any.chain([Filling::Kept]).chain(texts(&["i32"])).collect();
        }
        fillings
    }

    /// `proven` are the fillings that have worked for other rows, and gains the one that works here.
    fn judge_row(&self, row: &Row, proven: &mut Vec<Vec<usize>>) -> RowVerdict {
        let counts: Vec<usize> = self.open.iter().map(|(_, fillings)| fillings.len()).collect();
        let mut all: Vec<Vec<usize>> = combinations(&counts).take(MOST_FILLINGS + 1).collect();
        let mut doubt =
            (all.len() > MOST_FILLINGS).then(|| "the row leaves too much open".to_owned());
        all.retain(|it| !proven.contains(it));
        let mut faults: Vec<String> = Vec::new();
        let mut tool_runs = 0;
        for filling in proven.clone().into_iter().chain(all) {
            for spellings in spellings(row) {
                match self.try_instance(&spellings, &filling, &mut tool_runs) {
                    Ok(unchecked) => {
                        if !proven.contains(&filling) {
                            proven.push(filling);
                        }
                        return unchecked.map_or(RowVerdict::Accepted, |reason| {
                            RowVerdict::Undecided { reason }
                        });
                    }
                    Err(Failure::Refused(reason)) => faults.push(reason),
                    Err(Failure::Unjudged(reason)) => doubt = doubt.or(Some(reason)),
                }
            }
        }
        match doubt {
            Some(reason) => RowVerdict::Undecided { reason },
            None => RowVerdict::Refused {
                column: None,
                reason: faults.into_iter().next().unwrap_or_default(),
            },
        }
    }

    fn accepts(&self, row: &Row, proven: &[Vec<usize>]) -> bool {
        let first: Vec<&str> =
            row.iter().filter_map(|cell| cell.first().map(String::as_str)).collect();
        proven.iter().any(|filling| matches!(self.try_instance(&first, filling, &mut 0), Ok(None)))
    }

    /// If the instance passes, the first check that was left unrun.
    fn try_instance(
        &self,
        cells: &[&str],
        filling: &[usize],
        tool_runs: &mut usize,
    ) -> Result<Option<String>, Failure> {
        let (synthesizer, op) = (self.synthesizer, self.table.op);
        let unbuilt = || Failure::Unjudged("no instance with these types could be built".into());
        let mut choices = self.choices.clone();
        for (&column, text) in self.table.columns.iter().zip(cells) {
            choices = self.with(&choices, column, Some(text)).ok_or_else(unbuilt)?;
        }
        for ((column, fillings), &index) in self.open.iter().zip(filling) {
            let text = match &fillings[index] {
                Filling::Kept => None,
                Filling::Like(index) => Some(cells[*index]),
                Filling::Text(text) => Some(text.as_str()),
            };
            choices = self.with(&choices, *column, text).ok_or_else(unbuilt)?;
        }
        let generic = synthesizer.build(op, &choices, false).0;
        let instance =
            synthesizer.verify_and_print(op, generic, true).map_err(|it| Failure::of(&it))?;
        let mut unchecked = instance.guess;
        if let Some((judge, pipeline)) =
            self.table.validation.filter(|(it, _)| it.name() == Embedded::NAME)
        {
            validate(judge, &instance.text, pipeline)?;
        }
        self.ensure_types(cells, &instance.text)?;
        if let Some(tool) = synthesizer.tool_for(op) {
            *tool_runs += 1;
            if *tool_runs > MOST_TOOL_RUNS {
                return Err(Failure::Unjudged("the row leaves too much open".into()));
            }
            let own = self.table.validation.filter(|(it, _)| it.name() != Embedded::NAME);
            validate(tool, &instance.text, own.map_or("", |(_, pipeline)| pipeline))?;
            unchecked = None;
        }
        Ok(unchecked)
    }

    /// The builder gives a slot another type than asked for where a trait ties it to another slot.
    fn ensure_types(&self, cells: &[&str], instance: &str) -> Result<(), Failure> {
        let op = self.table.op;
        let types = self.synthesizer.slot_types(op, instance);
        let types =
            types.ok_or_else(|| Failure::Unjudged("the instance could not be read".into()))?;
        for (column, cell) in self.table.columns.iter().zip(cells) {
            let built = column.position(op).and_then(|at| types[at].first());
            if let Some(built) =
                built.map(Type::element_or_self).filter(|it| it.to_string() != *cell)
            {
                let name = &column.slot(op).name;
                return Err(Failure::Refused(format!(
                    "the other types make `{name}` have `{built}`"
                )));
            }
        }
        Ok(())
    }

    /// `choices` with `text` for one slot, or with what the instance has there.
    fn with(&self, choices: &Choices, column: Column, text: Option<&str>) -> Option<Choices> {
        let (op, candidates) = (self.table.op, &self.synthesizer.candidates);
        let site = OpSite::subject(op);
        let (index, part): (usize, fn(usize, usize) -> Part) = match column {
            Column::Operand(index) => (index, Part::Operand),
            Column::Result(index) => (index, Part::Result),
            Column::Attribute(index) => {
                let Some(text) = text else { return Some(choices.clone()) };
                let constraint = &op.attributes[index].constraint;
                let text = match &constraint.enumeration {
                    Some(it) => candidates.case(
                        op,
                        constraint,
                        it.cases.iter().position(|case| case.keyword == text)?,
                    )?,
                    None => text.to_owned(),
                };
                candidates.parse_attribute(&text)?;
                let decision = site.decision(Part::Attribute(index), Aspect::Attribute);
                return Some(choices.with(decision, Pick::Text(text.into())));
            }
        };
        let element = match text {
            Some(text) => Some(candidates.parse_type(text)?),
            None => None,
        };
        let mut choices = choices.clone();
        for (value, ty) in self.types[column.position(op)?].iter().enumerate() {
            let ty = element.clone().map_or(ty.clone(), |element| ty.with_element(element));
            let decision = site.decision(part(index, value), Aspect::DocumentedType);
            choices = choices.with(decision, Pick::Text(ty.to_string().into()));
        }
        Some(choices)
    }
}

/// Why an instance did not pass.
enum Failure {
    Refused(String),
    Unjudged(String),
}

impl Failure {
    fn of(fault: &Fault) -> Failure {
        match fault.kind {
            FaultKind::Constraint | FaultKind::Verifier if fault.is_certain => {
                Failure::Refused(fault.message.clone())
            }
            _ => Failure::Unjudged(fault.message.clone()),
        }
    }
}

fn validate(judge: &dyn Judge, instance: &str, pipeline: &str) -> Result<(), Failure> {
    match judge.transform(instance, pipeline) {
        Ok(_) => Ok(()),
        Err(Refusal::Module(fault)) => Err(Failure::of(&fault)),
        Err(_) => Err(Failure::Unjudged(format!("`{}` could not run `{pipeline}`", judge.name()))),
    }
}

/// Each way to pick one spelling for every cell.
fn spellings(row: &Row) -> impl Iterator<Item = Vec<&str>> {
    let counts: Vec<usize> = row.iter().map(Vec::len).collect();
    combinations(&counts)
        .map(|picks| row.iter().zip(picks).map(|(cell, at)| cell[at].as_str()).collect())
}

/// Each list of indices below `counts`, starting with all zeros.
pub fn combinations(counts: &[usize]) -> impl Iterator<Item = Vec<usize>> + use<> {
    let counts = counts.to_vec();
    let first = (!counts.contains(&0)).then(|| vec![0; counts.len()]);
    std::iter::successors(first, move |previous| {
        let at = (0..counts.len()).rfind(|&at| previous[at] + 1 < counts[at])?;
        let mut next = previous.clone();
        next[at] += 1;
        next[at + 1..].fill(0);
        Some(next)
    })
}
