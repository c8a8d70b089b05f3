use opbook_ods::{Argument, Op, Slot};
use opbook_prose::{Coverage, OpCoverage, Prose};
use opbook_source::Verdict;

#[test]
fn an_argument_is_documented_by_its_name_in_prose() {
    let names = ["seed_kind", "rowCount", "depth", "pad", "a"];
    let op = Op {
        description: "Sows a seed kind in `row_count` rows with padding.\n```\n%depth = x\n```"
            .into(),
        operands: names.map(|name| Slot { name: name.into(), ..Slot::default() }).into(),
        arguments: (0..names.len()).map(Argument::Operand).collect(),
        ..Op::default()
    };
    let verdicts = [Verdict::Broken, Verdict::Ok { complete: false }];
    let it = OpCoverage::new(&op, &Prose::description(&op.description), &verdicts);
    assert_eq!(it.undocumented, ["depth", "pad", "a"]);
    assert!(it.has_passing_example && !it.has_complete_example);
    assert_eq!(Coverage::of([&it]).percent(), 50.0);
}

#[test]
fn an_a_in_a_formula_is_no_article() {
    let op = Op {
        summary: "Computes `dst = a + b`".into(),
        operands: vec![Slot { name: "a".into(), ..Slot::default() }],
        arguments: vec![Argument::Operand(0)],
        ..Op::default()
    };
    let it = OpCoverage::new(&op, &Prose::description(&op.description), &[]);
    assert_eq!(it.undocumented, [""; 0]);
}
