//! All that is known about one TOSA op.

use std::sync::LazyLock;

use opbook_exec::{self as exec, Execute, Tensor};
use opbook_ir::{NativeOp, OpRef, ParseOp, PrintOp, Result};
use rustc_hash::FxHashMap;

use super::node::{Node, Shape};
use super::run::Run;
use super::types::Types;
use super::{later, ops, syntax};

/// Checks an op, and returns the shape that its results must have.
pub(super) type Rules = fn(&Node<'_>) -> Result<Shape>;

#[derive(Clone, Copy)]
pub(super) struct Operator {
    pub(super) name: &'static str,
    signature: &'static str,
    pub(super) native: NativeOp,
    pub(super) is_legacy: bool,
    pub(super) types: Types,
    pub(super) rules: Rules,
    pub(super) compute: Compute,
}

/// How an op runs, once its types and rules are known to hold.
#[derive(Clone, Copy)]
pub(super) enum Compute {
    One(fn(&Run<'_>) -> exec::Result<Tensor>),
    Two(fn(&Run<'_>) -> exec::Result<[Tensor; 2]>),
    /// The first operand as it is, in the shape of the result.
    Reshape,
    /// For an op that needs more than its operands: regions, variables or scalars.
    InFrame(Execute),
}

impl Operator {
    /// `signature` is as for [`NativeOp::new`]: the operands in order, then a comma and the rest.
    pub(super) const fn new(
        name: &'static str,
        signature: &'static str,
        types: Types,
        rules: Rules,
        compute: fn(&Run<'_>) -> exec::Result<Tensor>,
    ) -> Operator {
        Operator::special(name, signature, types, rules, Compute::One(compute))
    }

    pub(super) const fn special(
        name: &'static str,
        signature: &'static str,
        types: Types,
        rules: Rules,
        compute: Compute,
    ) -> Operator {
        let native = NativeOp::new(name, signature);
        Operator { name, signature, native, is_legacy: false, types, rules, compute }
    }

    /// The form from before TOSA 1.0.
    pub(super) const fn legacy(self) -> Operator {
        Operator { is_legacy: true, native: self.native.releases(&[16, 19]), ..self }
    }

    pub(super) const fn syntax(self, parse: ParseOp, print: PrintOp) -> Operator {
        Operator { native: self.native.parse(parse).print(print), ..self }
    }

    /// The usual syntax, but for a bare word as the value of an enum attribute.
    pub(super) const fn bare_enums(self) -> Operator {
        self.syntax(syntax::parse_with_enums, syntax::print_with_enums)
    }

    pub(super) fn all() -> impl Iterator<Item = &'static Operator> {
        ops::FAMILIES.iter().copied().flatten()
    }

    /// Rules know operands by position, and LLVM has turned attributes into operands and back.
    fn fits(&self, op: OpRef<'_>) -> bool {
        let operands =
            self.signature.split(',').next().unwrap_or_default().split_ascii_whitespace();
        let defined = op.definition().into_iter().flat_map(|definition| &definition.operands);
        op.fits(self.signature)
            && operands
                .map(|name| name.trim_end_matches(['?', '*']))
                .eq(defined.map(|slot| &slot.name))
    }

    /// The operator that was written for the definition of `op`.
    pub(super) fn of(op: OpRef<'_>) -> Result<&'static Operator> {
        static BY_NAME: LazyLock<FxHashMap<&str, Vec<&Operator>>> = LazyLock::new(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            Operator::all()
                .for_each(|operator| by_name.entry(operator.name).or_default().push(operator));
            by_name
        });
        let forms = BY_NAME.get(&*op.name).ok_or_else(|| op.error(later::absence(&op.name)))?;
        let fitting = forms.iter().find(|form| form.fits(op));
        fitting.copied().ok_or_else(|| {
            op.unchecked(format_args!("opbook knows '{}' only as LLVM 22 defines it", op.name))
        })
    }
}
