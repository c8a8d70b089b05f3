//! Judges the rows of a table of types, each in an instance of the op.
//!
//! One use of the op, from its own examples or a generated one, is retyped for each row. What the row leaves open, such as the type
//! of a zero point or the value of a flag, is tried in every likely way, so that a row is refused
//! only if all of them are.

mod template;
mod trial;

use opbook_ir::Type;
use opbook_ods::{Op, Slot};
use rayon::prelude::*;

use self::trial::Trial;
use crate::Synthesizer;

/// After so many rows without one that passes, a table is given up.
const MOST_FAILURES: usize = 4;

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
    /// The op's own examples, which need not be complete or valid.
    pub examples: Vec<&'c str>,
    pub validation: Option<Validation<'c>>,
}

/// A pipeline that must accept each instance too, and who runs it.
#[derive(Clone, Copy, Debug)]
pub enum Validation<'c> {
    Embedded(&'c str),
    Tool(&'c str),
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
    pub fn judge_tables(&self, tables: &[&TypeTable<'c>]) -> Vec<TableVerdicts> {
        let judge_by_own_example = |&table: &&TypeTable<'c>| {
            let mut trials = table.examples.iter().filter_map(|it| Trial::new(self, table, it));
            let mut trial = trials.next()?;
            let verdicts = self.judge_table(table, Some(&mut trial));
            trial.has_passed().then_some(verdicts)
        };
        let mut verdicts: Vec<_> = tables.par_iter().map(judge_by_own_example).collect();
        let left: Vec<_> =
            tables.iter().zip(&mut verdicts).filter(|(_, it)| it.is_none()).collect();
        let generated = self.examples(&left.iter().map(|(table, _)| table.op).collect::<Vec<_>>());
        left.into_par_iter().zip(generated).for_each(|((table, verdicts), example)| {
            let mut trial = example.ok().and_then(|it| Trial::new(self, table, &it.text));
            *verdicts = Some(self.judge_table(table, trial.as_mut()));
        });
        verdicts.into_iter().flatten().collect()
    }

    /// Whether the column's constraint takes `element` in one of its usual containers.
    pub fn usually_takes(&self, op: &Op, column: Column, element: &str) -> bool {
        const USUAL: usize = 4;
        let (constraint, context) = (&column.slot(op).constraint, self.candidates.context);
        let Some(element) = self.candidates.parse_type(element) else { return false };
        let mut usual = self.candidates.types(op, constraint).admitted.iter().take(USUAL);
        usual.any(|it| {
            context.admits_type(op, constraint, &it.item.with_element(element.clone()))
                != Some(false)
        })
    }

    /// Whether the column's constraint refuses `element` in every container that it could stand in.
    fn refuses_element(&self, op: &Op, column: Column, element: &str) -> bool {
        let (constraint, context) = (&column.slot(op).constraint, self.candidates.context);
        if matches!(column, Column::Attribute(_)) {
            return false;
        }
        let Some(element) = self.candidates.parse_type(element) else { return false };
        let admitted = &self.candidates.types(op, constraint).admitted;
        // The type may be meant as a parameter of the dialect's own container.
        if admitted.is_empty() || admitted.iter().any(|it| it.item.as_dialect().is_some()) {
            return false;
        }
        let known = admitted.iter().map(|it| it.item.with_element(element.clone()));
        let containers = [Type::tensor, Type::vector, Type::memref];
        let sizes = [1, 2, 4, 8, 16, 32, 64].into_iter();
        let shapes = sizes.flat_map(|size| (1..=5).map(move |rank| vec![size; rank]));
        let others =
            shapes.flat_map(|shape| containers.map(|make| make(shape.clone(), element.clone())));
        let mut types = known.chain([element.clone()]).chain(others);
        types.all(|ty| context.admits_type(op, constraint, &ty) == Some(false))
    }

    fn judge_table(
        &self,
        table: &TypeTable<'c>,
        mut trial: Option<&mut Trial<'_, 'c>>,
    ) -> TableVerdicts {
        let mut rows: Vec<RowVerdict> = Vec::new();
        let mut failures = 0;
        for row in &table.rows {
            let verdict = match &mut trial {
                Some(trial) if trial.has_passed() || failures < MOST_FAILURES => {
                    trial.judge_row(row)
                }
                _ => {
                    RowVerdict::Undecided { reason: "no valid instance of the op was found".into() }
                }
            };
            let by_constraint = match verdict {
                RowVerdict::Accepted => None,
                _ => self.refusal_by_constraint(table, row),
            };
            failures += usize::from(by_constraint.is_none());
            rows.push(by_constraint.unwrap_or(verdict));
        }
        let trial = trial.filter(|it| it.has_passed());
        let fits_constraints =
            rows.iter().any(|it| !matches!(it, RowVerdict::Refused { column: Some(_), .. }));
        for verdict in &mut rows {
            let RowVerdict::Refused { column, reason } = verdict else { continue };
            let is_understood = if column.is_some() { fits_constraints } else { trial.is_some() };
            if !is_understood {
                *verdict = RowVerdict::Undecided { reason: format!("no row passes: {reason}") };
            }
        }
        let is_accepted =
            |&index: &usize| trial.as_ref().is_some_and(|it| it.accepts(&table.unlisted[index]));
        TableVerdicts {
            rows,
            accepted_unlisted: (0..table.unlisted.len()).filter(is_accepted).collect(),
        }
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
