use opbook_kernels::convolution::Convolution;
use opbook_kernels::layer::{Layer, Parameters};
use opbook_kernels::rescale::{Rescale, Rounding, Side};
use opbook_kernels::{Axis, Element, Shrink, Undefined, Window};

use crate::{for_all, index_of, position_of};

/// The definition: every tap of every output, with no blocking.
fn plain(
    convolution: &Convolution,
    batch: usize,
    input: &[i32],
    weights: &[i32],
    bias: &[i32],
) -> Vec<i32> {
    let Convolution { window: Window { axes, transposed }, channels, depthwise } = *convolution;
    let (kernel, extents) = (axes.map(|axis| axis.kernel), axes.map(|axis| axis.input));
    let shape = [batch, axes[0].output, axes[1].output, axes[2].output];
    let taps: usize = kernel.iter().product();
    let mut output = Vec::new();
    for pixel in 0..shape.iter().product() {
        let (at, mut sums) = (index_of(pixel, &shape), bias.to_vec());
        for tap in 0..taps {
            let source =
                axes.iter().zip(&at[1..]).zip(index_of(tap, &kernel)).map(|((axis, &o), k)| {
                    (0..axis.input).find(|&i| match transposed {
                        true => (i * axis.stride + k) as i64 + axis.before == o as i64,
                        false => {
                            (o * axis.stride + k * axis.dilation) as i64 - axis.before == i as i64
                        }
                    })
                });
            let Some(source) = source.collect::<Option<Vec<_>>>() else { continue };
            let source = at[0] * extents.iter().product::<usize>() + position_of(&source, &extents);
            let values = &input[source * channels..][..channels];
            for (o, sum) in sums.iter_mut().enumerate() {
                *sum += if depthwise {
                    values[o / (bias.len() / channels)] * weights[tap * bias.len() + o]
                } else {
                    values
                        .iter()
                        .zip(&weights[(o * taps + tap) * channels..])
                        .map(|(x, w)| x * w)
                        .sum()
                };
            }
        }
        output.extend(sums);
    }
    output
}

#[test]
fn every_path_equals_the_definition() {
    for_all(80, |rng, case| {
        // Many weights and few pixels are shared among threads in a way of their own.
        let heavy = rng.u8(..10) == 0;
        let mut axis = |most: usize| Axis {
            input: rng.usize(1..=most),
            output: rng.usize(1..=most),
            kernel: if heavy { 2 } else { rng.usize(1..=most.min(3)) },
            stride: rng.usize(1..3),
            dilation: rng.usize(1..3),
            before: rng.i64(0..2),
        };
        let mut axes = if heavy { [1, 3, 3] } else { [2, 5, 9] }.map(&mut axis);
        if !heavy && rng.u8(..5) == 0 {
            axes = axes.map(|axis| Axis::pointwise(axis.input));
        }
        let (depthwise, batch) = (!heavy && rng.u8(..3) == 0, rng.usize(1..3));
        let window = Window { axes, transposed: !depthwise && rng.u8(..4) == 0 };
        let channels = match (heavy, depthwise) {
            (true, _) => rng.usize(256..258),
            (_, true) => rng.usize(1..110),
            _ if rng.bool() => rng.usize(1..12),
            _ => 4 * rng.usize(1..10),
        };
        let outputs = if depthwise {
            channels * rng.usize(1..3)
        } else if heavy {
            150
        } else {
            rng.usize(1..45)
        };
        let convolution = Convolution { window, channels, depthwise };

        // Floats hold these small sums exactly, in whatever order they are added.
        let (input_zp, weight_zp) = (rng.i8(..), rng.i8(-20..20) * rng.i8(0..2));
        let pixels = batch * axes.iter().map(|axis| axis.input).product::<usize>();
        let input: Vec<_> = (0..pixels * channels).map(|_| rng.i8(..)).collect();
        let count = outputs * window.taps() * if depthwise { 1 } else { channels };
        let weights: Vec<_> = (0..count).map(|_| weight_zp + rng.i8(-30..30)).collect();
        let bias: Vec<_> = (0..outputs).map(|_| rng.i32(-1000..1000)).collect();
        let centred = |values: &[i8], zero: i8| {
            values.iter().map(|&x| i32::from(x) - i32::from(zero)).collect()
        };
        let (x, w): (Vec<_>, Vec<_>) = (centred(&input, input_zp), centred(&weights, weight_zp));
        let expected = plain(&convolution, batch, &x, &w, &bias);

        let mut bytes = vec![0; expected.len()];
        convolution.bytes((&input, input_zp), (&weights, weight_zp), &bias, &mut bytes);
        assert!(bytes == expected, "bytes, {case}");

        let float = |values: &[i32]| values.iter().map(|&x| x as f32).collect::<Vec<_>>();
        let mut floats = vec![0.0; expected.len()];
        convolution.floats(&float(&x), &float(&w), &float(&bias), &mut floats);
        assert!(floats == float(&expected), "floats, {case}");

        let short = |values: &[i32]| values.iter().map(|&x| x as i16).collect::<Vec<_>>();
        let long = |values: &[i32]| values.iter().map(|&x| i64::from(x)).collect::<Vec<_>>();
        let mut checked = vec![0; expected.len()];
        let done = convolution.checked(
            Element::I32,
            (&short(&x), 0),
            (&short(&w), 0),
            &long(&bias),
            &mut checked,
        );
        assert!(done.is_ok() && checked == long(&expected), "checked, {case}");
    });
}

#[test]
fn a_sum_that_could_overflow_is_not_left_to_the_unchecked_path() {
    let window = Window { axes: [Axis::UNIT; 3], transposed: false };
    let [fits, overflows] =
        [33_025, 33_026].map(|channels| Convolution { window, channels, depthwise: false });
    assert!(fits.cannot_overflow(127, 127, &[0]));
    assert!(!fits.cannot_overflow(127, 127, &[40_000]));
    assert!(!overflows.cannot_overflow(127, 127, &[0]));
    let least = (&[-128; 33_026][..], 127);
    let done = overflows.checked(Element::I32, least, least, &[0], &mut [0]);
    assert_eq!(done, Err((Undefined(0), 33_026 * 255 * 255)));
}

#[test]
fn a_layer_equals_the_definitions_of_its_three_steps() {
    for_all(90, |rng, case| {
        let (is_one_pixel, is_usual) = (rng.u8(..5) == 0, rng.bool());
        let mut axis = || {
            let kernel = if is_usual { 3 } else { rng.usize(1..5) };
            let (stride, dilation) = (rng.usize(1..3), rng.usize(1..3));
            let (output, before) = (rng.usize(3..8), rng.usize(0..kernel.min(2)));
            let input = (output - 1) * stride + (kernel - 1) * dilation + 1 - before;
            let input = input - rng.usize(0..2);
            let before = before as i64;
            if is_one_pixel {
                Axis::UNIT
            } else {
                Axis { input, output, kernel, stride, dilation, before }
            }
        };
        let window = Window { axes: [Axis::UNIT, axis(), axis()], transposed: false };
        let (depthwise, batch, channels) = (rng.u8(..3) == 0, rng.usize(1..3), rng.usize(1..40));
        let outputs = if depthwise { channels } else { rng.usize(1..70) };
        let convolution = Convolution { window, channels, depthwise };

        let count = batch * window.axes[1].input * window.axes[2].input * channels;
        let (input_zp, input): (_, Vec<_>) = (rng.i8(..), (0..count).map(|_| rng.i8(..)).collect());
        let count = outputs * window.taps() * if depthwise { 1 } else { channels };
        let weights: Vec<_> = (0..count).map(|_| rng.i8(..)).collect();
        let bias: Vec<_> = (0..outputs).map(|_| rng.i32(-9000..9000)).collect();
        let scales = if rng.bool() { 1 } else { outputs };
        let side = |element, zero_point| Side { element, unsigned: false, zero_point };
        let rescale = Rescale {
            input: side(Element::I32, 0),
            output: side(Element::I8, rng.i32(-60..60)),
            multipliers: &(0..scales).map(|_| rng.i32(1 << 30..)).collect::<Vec<_>>(),
            shifts: &(0..scales).map(|_| rng.i8(38..43)).collect::<Vec<_>>(),
            scale32: true,
            rounding: if rng.bool() { Rounding::Double } else { Rounding::Single },
        };
        let least = if rng.bool() { rescale.output.zero_point as i8 } else { rng.i8(..-60) };
        let bounds = [least, rng.i8(60..)];

        let x: Vec<_> = input.iter().map(|&x| i32::from(x) - i32::from(input_zp)).collect();
        let w: Vec<_> = weights.iter().map(|&w| i32::from(w)).collect();
        let sums = plain(&convolution, batch, &x, &w, &bias).into_iter().enumerate();
        let scaled = sums.map(|(at, sum)| crate::rescale::plain(&rescale, at, sum.into()).unwrap());
        let expected: Vec<_> = scaled.map(|y| (y as i8).clamp(bounds[0], bounds[1])).collect();

        let parameters = Parameters { weights: &weights, bias: &bias, input_zp };
        let shrink = Shrink::new(&rescale).unwrap().clamped(bounds);
        let mut out = vec![0; expected.len()];
        Layer::new(&convolution, input.len(), parameters, shrink).unwrap().run(&input, &mut out);
        assert!(out == expected, "{case}");
    });
}
