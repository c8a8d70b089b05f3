//! `--expect`: where a result differs from a file.

use std::path::Path;

use opbook_exec::Tensor;
use opbook_ir::{Signedness, Type};

use crate::terminal;

/// A result matches if it is within `atol + rtol * |expected|`, as for NumPy's `isclose`.
#[derive(clap::Args)]
pub(super) struct Tolerance {
    /// Let a result differ from what --expect gives by this much
    #[arg(long, value_name = "X", default_value_t = 0.0, requires = "expect", value_parser = margin)]
    atol: f64,

    /// Let it differ by this fraction of the expected value, too
    #[arg(long, value_name = "X", default_value_t = 0.0, requires = "expect", value_parser = margin)]
    rtol: f64,
}

fn margin(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|margin| (0.0..f64::INFINITY).contains(margin))
        .ok_or("expected a number, 0 or more")
}

impl Tolerance {
    /// Says how `result`, of type `ty`, compares with the contents of `path`; true if it matches.
    pub(super) fn report(
        &self,
        name: &str,
        result: &Tensor,
        ty: &Type,
        path: &Path,
        expected: &Tensor,
    ) -> bool {
        let path = path.display();
        if result.shape() != expected.shape() {
            let (own, other) = (result.shape(), expected.shape());
            terminal::error(format_args!("{name} has the shape {own:?}, but {path} has {other:?}"));
            return false;
        }
        let unsigned =
            ty.element_or_self().as_integer().is_some_and(|(_, sign)| sign == Signedness::Unsigned);
        let integer =
            |of: &Tensor, i| if unsigned { i128::from(of.bits(i)) } else { of.integer(i).into() };
        let mut mismatches = (0..result.len()).filter_map(|i| {
            let (distance, size) = if result.element().is_float() {
                (distance(result.float(i), expected.float(i)), expected.float(i))
            } else {
                (
                    integer(result, i).abs_diff(integer(expected, i)) as f64,
                    integer(expected, i) as f64,
                )
            };
            (distance.is_infinite() || distance > self.atol + self.rtol * size.abs())
                .then_some((i, distance))
        });
        let Some(first) = mismatches.next() else {
            terminal::note(format_args!("{name} matches {path}"));
            return true;
        };
        let (count, worst) = mismatches.fold((1, first), |(count, worst), next| {
            (count + 1, if next.1 > worst.1 { next } else { worst })
        });
        let [first, worst] = [first, worst].map(|(i, distance)| {
            let show = |of: &Tensor| if unsigned { of.bits(i).to_string() } else { of.show(i) };
            let (index, got, wanted) = (result.index_of(i), show(result), show(expected));
            let distance = if result.element().is_float() {
                format!("{:?}", distance as f32)
            } else {
                distance.to_string()
            };
            format!("{index:?} is {got}, expected {wanted} (off by {distance})")
        });
        let total = terminal::count(result.len(), "element");
        terminal::error(format_args!(
            "{name} differs from {path} in {count} of {total}\nfirst: {first}\nworst: {worst}"
        ));
        false
    }
}

/// NaN matches NaN and an infinity itself; they are infinitely far from anything else.
fn distance(a: f64, b: f64) -> f64 {
    if a == b || a.is_nan() && b.is_nan() {
        0.0
    } else if a.is_nan() || b.is_nan() {
        f64::INFINITY
    } else {
        (a - b).abs()
    }
}
