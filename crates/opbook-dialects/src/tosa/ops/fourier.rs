//! Fourier transforms.

use opbook_exec::{self as exec, Tensor};
use opbook_ir::Result;
use opbook_kernels::fft::Fft;

use crate::tosa::node::{ALL_AXES, Extent, Node, Shape};
use crate::tosa::operator::{Compute, Operator};
use crate::tosa::run::Run;
use crate::tosa::types::{Types, types};

const TYPES: Types = types!("input_real input_imag output_real output_imag" => "f32");

pub(super) const OPERATORS: &[Operator] = &[
    Operator::special(
        "tosa.fft2d",
        "input_real input_imag, inverse",
        TYPES,
        complex_rules,
        Compute::Two(transform),
    ),
    Operator::special("tosa.rfft2d", "input_real", TYPES, real_rules, Compute::Two(transform)),
];

fn complex_rules(n: &Node<'_>) -> Result<Shape> {
    let (mut shape, imaginary) = (n.extents::<3>(0)?, n.extents::<3>(1)?);
    for (extent, other) in shape.iter_mut().zip(imaginary) {
        *extent = n.common("shape for both parts", &[*extent, other], true)?;
    }
    powers_of_two(n, shape)?;
    n.yields(Some(shape.to_vec()), ALL_AXES)
}

fn real_rules(n: &Node<'_>) -> Result<Shape> {
    let shape @ [batch, height, width] = n.extents(0)?;
    powers_of_two(n, shape)?;
    n.yields(Some(vec![batch, height, width.map(|width| width / 2 + 1)]), ALL_AXES)
}

fn powers_of_two(n: &Node<'_>, [_, height, width]: [Extent; 3]) -> Result<()> {
    [("height", height), ("width", width)].into_iter().try_for_each(|(name, extent)| {
        let extent = extent.unwrap_or(1);
        n.check(
            extent.count_ones() == 1,
            format_args!("needs a power of two as the {name}, but has {extent}"),
        )
    })
}

fn transform(run: &Run<'_>) -> exec::Result<[Tensor; 2]> {
    let (input, mut real, mut imaginary) = (run.inputs[0], run.output()?, run.output()?);
    let fft =
        Fft { height: input.shape()[1], width: input.shape()[2], inverse: run.flag("inverse") };
    fft.run(
        input.values(),
        run.inputs.get(1).map(|input| input.values()),
        [real.values_mut(), imaginary.values_mut()],
    );
    Ok([real, imaginary])
}
