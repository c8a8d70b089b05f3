//! `tosa-infer-shapes`: gives the results of TOSA ops the most exact types that their inputs allow.

use opbook_ir::{
    BlockId, Builder, DYNAMIC, InsertPoint, OpId, OpState, Pass, PassRun, Type, Value, ValueOwner,
};
use opbook_source::with_stack;
use rustc_hash::FxHashMap;

use crate::tosa::node::{Node, Shape, Stage, compatible, shape_of};
use crate::tosa::operator::Operator;

pub(super) const PASS: Pass = Pass {
    name: "tosa-infer-shapes",
    summary: "Make the result types of TOSA ops as exact as their inputs allow",
    options: &[],
    run: |run| {
        let mut inference = Inference { run, declared: FxHashMap::default() };
        inference.visit(inference.run.root);
        inference.cast_for_other_dialects();
        Ok(())
    },
};

struct Inference<'r, 'a> {
    run: &'r mut PassRun<'a>,
    /// The first type of each value that has been given another.
    declared: FxHashMap<Value, Type>,
}

impl Inference<'_, '_> {
    fn visit(&mut self, id: OpId) {
        let op = self.run.op(id);
        let (operands, results) = (op.operands.clone(), op.results.clone());
        match (&*op.name, op.body(0), op.regions.get(1).and_then(|_| op.body(1))) {
            ("tosa.cond_if", Some(then), Some(otherwise)) => {
                let inputs = self.shapes(&operands[1..]);
                let (a, b) = (self.graph(then, &inputs), self.graph(otherwise, &inputs));
                self.refine_all(&results, &either(&a, &b));
            }
            ("tosa.while_loop", Some(condition), Some(body)) => {
                // What the body changes cannot be known in any round; forget until nothing changes.
                let mut carried = self.shapes(&operands);
                loop {
                    let next = either(&carried, &self.graph(body, &carried));
                    if next == carried {
                        break;
                    }
                    carried = next;
                }
                self.graph(condition, &carried);
                self.refine_all(&results, &carried);
            }
            _ if op.dialect() == "tosa" => {
                let shape =
                    Operator::of(op).and_then(|own| (own.rules)(&Node::new(op, Stage::Infer)));
                // An op that breaks its rules stays as it is, for validation to refuse.
                self.refine_all(&results, &vec![shape.unwrap_or(None); results.len()]);
            }
            _ => {
                for child in self.run.ir.children(id).collect::<Vec<_>>() {
                    with_stack(|| self.visit(child));
                }
            }
        }
    }

    /// Infers a graph from the shapes of its arguments, and returns those of what it yields.
    fn graph(&mut self, block: BlockId, inputs: &[Shape]) -> Vec<Shape> {
        let arguments = self.run.ir.arguments(block).to_vec();
        self.refine_all(&arguments, inputs);
        for op in self.run.ir.ops(block).collect::<Vec<_>>() {
            with_stack(|| self.visit(op));
        }
        let last = self.run.ir.last_op(block);
        last.map(|op| self.shapes(&self.run.ir[op].operands)).unwrap_or_default()
    }

    fn shapes(&self, values: &[Value]) -> Vec<Shape> {
        values.iter().map(|&value| shape_of(self.run.ir.ty(value))).collect()
    }

    /// Adds what `shapes` say to what was declared, replacing any earlier inference.
    fn refine_all(&mut self, values: &[Value], shapes: &[Shape]) {
        for (&value, inferred) in values.iter().zip(shapes) {
            let declared = self.declared.get(&value).unwrap_or(self.run.ir.ty(value)).clone();
            let own = shape_of(&declared);
            let ty = match (declared.kind(), inferred) {
                (opbook_ir::TypeKind::Tensor { element, encoding, .. }, Some(extents))
                    if compatible(inferred, &own) =>
                {
                    let extent = |(axis, extent): (usize, &Option<i64>)| {
                        let own = own.as_ref().and_then(|own| own[axis]);
                        own.or(extent.filter(|&extent| extent > 0)).unwrap_or(DYNAMIC)
                    };
                    let shape = Some(extents.iter().enumerate().map(extent).collect());
                    let (element, encoding) = (element.clone(), encoding.clone());
                    opbook_ir::TypeKind::Tensor { shape, element, encoding }.into()
                }
                _ => declared.clone(),
            };
            self.run.ir.set_type(value, ty);
            self.declared.insert(value, declared);
        }
    }

    /// Other ops, such as a function's `return`, still get the types that they were written for.
    fn cast_for_other_dialects(self) {
        let ir = &mut *self.run.ir;
        let mut changed: Vec<_> =
            self.declared.into_iter().filter(|(value, ty)| ir.ty(*value) != ty).collect();
        changed.sort_by_key(|&(value, _)| std::cmp::Reverse(value));
        for (value, declared) in changed {
            let users = ir.users(value).iter().copied();
            let users: Vec<_> = users.filter(|&user| ir[user].dialect() != "tosa").collect();
            let Some(&first) = users.first() else { continue };
            let at = match ir.owner(value) {
                ValueOwner::Result(op, _) => InsertPoint::After(op),
                ValueOwner::Argument(block, _) => InsertPoint::Start(block),
                ValueOwner::Free => continue,
            };
            let mut builder = Builder { at, ..Builder::before(ir, first) };
            let cast = builder.value(OpState::new("tensor.cast").operands([value]), declared);
            for user in users {
                let operands =
                    ir[user].operands.iter().map(|&own| if own == value { cast } else { own });
                ir.set_operands(user, &operands.collect::<Vec<_>>());
            }
        }
    }
}

/// What is known of values that come from either list.
fn either(a: &[Shape], b: &[Shape]) -> Vec<Shape> {
    let shared = |(a, b): (&Shape, &Shape)| {
        let (a, b) = a.as_ref().zip(b.as_ref()).filter(|(a, b)| a.len() == b.len())?;
        Some(a.iter().zip(b).map(|(&a, &b)| a.filter(|_| a == b)).collect())
    };
    a.iter().zip(b).map(shared).collect()
}
