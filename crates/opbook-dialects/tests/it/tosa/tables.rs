//! The tables of legal types and modes in the descriptions, against validation.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use opbook_exec::Machine;
use opbook_ir::{Context, Module, OpId, ParseOptions, parse, parse_type};

use super::{CURRENT, HALVE, LEGACY, Rescale, transformed};

pub(super) const TYPES: [&str; 13] = [
    "i1", "i4", "i8", "i16", "i32", "i48", "i64", "f8E4M3FN", "f8E5M2", "f16", "bf16", "f32", "f64",
];

fn description(context: &Context, op: &str) -> String {
    context.definition(op).unwrap().description.as_str().to_owned()
}

fn words(cell: &str) -> Vec<String> {
    cell.split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

pub(super) fn combinations(cells: &[Vec<String>]) -> Vec<Vec<String>> {
    cells.iter().fold(vec![Vec::new()], |rows, cell| {
        let longer = rows.iter().flat_map(|row| {
            cell.iter().map(|word| [&row[..], std::slice::from_ref(word)].concat())
        });
        longer.collect()
    })
}

/// The names of the columns of the last table, and every combination that its rows allow.
fn table(description: &str) -> Option<(Vec<String>, BTreeSet<Vec<String>>)> {
    let block = description.rsplit("\n\n").find(|block| block.trim_start().starts_with('|'))?;
    let cells =
        |line: &str| line.trim().trim_matches('|').split('|').map(words).collect::<Vec<_>>();
    let mut lines = block.trim().lines();
    let columns = words(lines.next()?);
    Some((columns, lines.skip(1).flat_map(|line| combinations(&cells(line))).collect()))
}

#[test]
fn the_modes_of_rescale_are_those_that_validate() {
    let (mut current, mut legacy) = (BTreeSet::new(), BTreeSet::new());
    let integers = ["i4", "i8", "i16", "i32", "i48", "i64"];
    for types in integers.iter().flat_map(|&from| integers.map(|to| [from, to])) {
        for flags in 0..8 {
            let [from, to, scale32] = [1, 2, 4].map(|bit| flags & bit != 0);
            let rescale =
                Rescale { types, unsigned: [from, to], scale32, multipliers: &[1], ..HALVE };
            if transformed(&CURRENT, &rescale.current(), "tosa-validate").is_ok() {
                current.insert(vec![
                    types[0].into(),
                    from.to_string(),
                    types[1].into(),
                    to.to_string(),
                    scale32.to_string(),
                ]);
            }
            if transformed(&LEGACY, &rescale.legacy(), "tosa-validate").is_ok() {
                let sign = |unsigned, ty| format!("{}{ty}", if unsigned { "u" } else { "" });
                legacy.insert(vec![sign(from, types[0]), sign(to, types[1]), scale32.to_string()]);
            }
        }
    }
    assert_eq!(current.iter().map(|row| &row[..4]).collect::<BTreeSet<_>>().len(), 20);
    assert_eq!(table(&description(&CURRENT, "tosa.rescale")).unwrap().1, current);
    assert_eq!(table(&description(&LEGACY, "tosa.rescale")).unwrap().1, legacy);
}

/// An op's example, and the element types that its description lists.
pub(super) struct Documented {
    pub(super) name: &'static str,
    example: String,
    pub(super) columns: Vec<String>,
    pub(super) rows: BTreeSet<Vec<String>>,
}

/// Every op but `tosa.rescale` that has a list or a table of types.
pub(super) fn documented() -> Vec<Documented> {
    let without_types = "add_shape apply_scale cond_if const_shape custom rescale while_loop yield";
    let ops = CURRENT.dialect("tosa").unwrap().model.ops.iter();
    let ops = ops.filter(|op| op.name.starts_with("tosa."));
    let ops = ops.filter(|op| !without_types.split(' ').any(|it| it == op.mnemonic()));
    let read = |name: &'static str| {
        let description = description(&CURRENT, name);
        let listed =
            description.lines().find_map(|line| line.trim().strip_prefix("Element types:"));
        let (columns, rows) = match listed {
            Some(list) => (Vec::new(), combinations(&[words(list)]).into_iter().collect()),
            None => table(&description).unwrap_or_else(|| panic!("{name} lists no types")),
        };
        let example = description.split("```mlir run").nth(1).unwrap().split("```").next().unwrap();
        Documented { name, example: example.to_owned(), columns, rows }
    };
    ops.map(|op| read(&op.name)).collect()
}

/// Takes each op from its own example, and gives it every combination of element types.
#[test]
fn the_types_of_every_op_are_those_that_validate() {
    let mut checked = 0;
    for op in documented() {
        let Documented { name, columns, rows: documented, .. } = &op;
        let all = vec![TYPES.map(str::to_owned).to_vec(); columns.len().max(1)];
        // Past two columns, only what is at most one type away from a documented row is tried.
        let is_near = |row: &Vec<String>| {
            row.len() <= 2
                || documented
                    .iter()
                    .any(|own| own.iter().zip(row).filter(|(a, b)| a != b).count() <= 1)
        };
        let rows = combinations(&all).into_iter().filter(is_near);
        let valid: BTreeSet<_> = rows.filter(|row| validates(&op, row)).collect();
        assert_eq!(*documented, valid, "{name}");
        checked += 1;
    }
    assert!(checked >= 70, "only {checked} ops");
}

/// Whether validation lets the types through; the example's other parts need not suit them.
fn validates(op: &Documented, row: &[String]) -> bool {
    static STRICT: LazyLock<Context> =
        LazyLock::new(|| super::context(&[]).with_setting("tosa-version", "1.0"));
    let (module, id) = retyped(op, row);
    let verdict =
        Machine::new(opbook_dialects::semantics(), module.op(&STRICT, id), STRICT.limits())
            .validate();
    !verdict.is_err_and(|error| error.message.contains("TOSA 1.0 does not allow"))
}

/// The op of the example, with the element types of `row`.
pub(super) fn retyped(op: &Documented, row: &[String]) -> (Module, OpId) {
    let &Documented { name, ref example, ref columns, .. } = op;
    let mut module =
        parse(&CURRENT, example, ParseOptions { free_values: true, ..Default::default() }).unwrap();
    let id =
        module.ir.walk(module.root).into_iter().find(|&op| *module.ir[op].name == *name).unwrap();
    let is_comparison = ["tosa.equal", "tosa.greater", "tosa.greater_equal"].contains(&name);
    for slot in CURRENT.definition(name).unwrap().slots() {
        let leader = match (slot.name.as_str(), name) {
            ("indices" | "shift", _) | ("input1", "tosa.select") => continue,
            ("output", _) if is_comparison => continue,
            ("bias", _) => "output",
            (own, _) => own.trim_end_matches("_zp"),
        };
        let element =
            parse_type(&CURRENT, &row[columns.iter().position(|own| own == leader).unwrap_or(0)])
                .unwrap();
        for value in module.op(&CURRENT, id).values(&slot.name).to_vec() {
            if module.ir.ty(value).element().is_some() {
                module.ir.set_type(value, module.ir.ty(value).with_element(element.clone()));
            }
        }
        if ["type", "acc_type"].contains(&slot.name.as_str()) {
            module.ir.attributes_mut(id).set(&slot.name, element.into());
        }
    }
    (module, id)
}
