use opbook_kernels::Element::{self, I8, I16, I32, I48};
use opbook_kernels::rescale::{Rescale, Rounding, Side};
use opbook_kernels::{Buffer, Undefined, convert};

use crate::for_all;

/// The specification's arithmetic, in integers too wide to overflow.
pub(crate) fn plain(rescale: &Rescale, position: usize, x: i64) -> Option<i64> {
    let channel = position % rescale.shifts.len();
    let (m, s) = (i128::from(rescale.multipliers[channel]), rescale.shifts[channel]);
    let (v, half) = (i128::from(x) - i128::from(rescale.input.zero_point), 1i128 << (s - 1));
    let twice = rescale.rounding == Rounding::Double && s > 31;
    let nudge = i128::from(twice) * if v < 0 { -(1 << 30) } else { 1 << 30 };
    let y = (v * m + half + nudge).div_euclid(1 << s);
    let moved = y + i128::from(rescale.output.zero_point);
    let defined = if rescale.scale32 {
        -half <= v && v < half
    } else {
        i32::try_from(y).is_ok() && i32::try_from(moved).is_ok()
    };
    let (least, greatest) = rescale.output.range();
    defined.then(|| moved.clamp(least.into(), greatest.into()) as i64)
}

fn stored(values: &[i64], element: Element) -> Buffer {
    let mut buffer = Buffer::zeroed(values.len() * element.size()).unwrap();
    convert(Element::I64, bytemuck::cast_slice(values), element, &mut buffer);
    buffer
}

#[test]
fn equals_the_formula_and_fails_where_it_does() {
    let failures = std::cell::Cell::new(0);
    for_all(300, |rng, case| {
        let mut side = |elements: &[Element]| {
            let element = rng.choice(elements).copied().unwrap();
            let side =
                Side { element, unsigned: element.width() <= 16 && rng.bool(), zero_point: 0 };
            let (least, greatest) = side.range();
            let zero_point = if element.width() <= 16 { rng.i64(least..=greatest) } else { 0 };
            Side { zero_point: zero_point as i32, ..side }
        };
        let (from, to) = (side(&[I8, I16, I32, I32, I48]), side(&[I8, I8, I16, I32]));
        let scale32 = from.element != I48 && rng.bool();
        let channels = rng.choice([1, 1, 3, 16, 700]).unwrap();
        let lowest = rng.choice([2, 18, 32, 33]).unwrap();
        let greatest = if scale32 { i32::MAX } else { i16::MAX.into() };
        let rescale = Rescale {
            input: from,
            output: to,
            multipliers: &(0..channels).map(|_| rng.i32(0..=greatest)).collect::<Vec<_>>(),
            shifts: &(0..channels).map(|_| rng.i8(lowest..=62)).collect::<Vec<_>>(),
            scale32,
            rounding: if scale32 && rng.bool() { Rounding::Double } else { Rounding::Single },
        };
        // Now and then, enough elements for several threads.
        let count =
            if rng.u8(..40) == 0 { 140_000 } else { rng.usize(1..1500) }.next_multiple_of(channels);
        let (least, greatest) = from.range();
        let values: Vec<i64> = (0..count)
            .map(|_| {
                rng.choice([least, greatest])
                    .filter(|_| rng.u8(..9) == 0)
                    .unwrap_or(rng.i64(least..=greatest) / (1 << rng.u32(..from.element.width())))
            })
            .collect();

        let mut output = Buffer::zeroed(count * to.element.size()).unwrap();
        let done = rescale.run(&stored(&values, from.element), &mut output);
        let expected: Result<Vec<_>, _> = values
            .iter()
            .enumerate()
            .map(|(i, &x)| plain(&rescale, i, x).ok_or(Undefined(i)))
            .collect();
        assert_eq!(done.err(), expected.as_ref().err().copied(), "{case}");
        match expected {
            Ok(expected) => assert!(*output == *stored(&expected, to.element), "{case}"),
            Err(_) => failures.set(failures.get() + 1),
        }
    });
    assert!((60..600).contains(&failures.get()), "both outcomes must be common: {failures:?}");
}

/// These are what the sum of two int8 layers is made of, and have kernels of their own.
#[test]
fn one_scale_into_32_bits_equals_the_formula() {
    for_all(200, |rng, case| {
        let (element, shift) = (rng.choice([I8, I32]).unwrap(), rng.i8(7..36));
        let zero_point = if element == I8 { rng.i32(-128..128) } else { 0 };
        let rescale = Rescale {
            input: Side { element, unsigned: false, zero_point },
            output: Side { element: I32, unsigned: false, zero_point: 0 },
            multipliers: &[if rng.bool() { 1 << 30 } else { rng.i32(0..) }],
            shifts: &[shift],
            scale32: true,
            rounding: if rng.bool() { Rounding::Double } else { Rounding::Single },
        };
        let (half, (least, greatest)) = (1_i64 << (shift - 1), element.range());
        let mut values: Vec<_> = (0..70).map(|_| rng.i64(-half..half)).collect();
        values[rng.usize(..70)] = rng.choice([-half - 1, -half, half - 1, half]).unwrap();
        values.iter_mut().for_each(|x| *x = (*x).clamp(least, greatest));

        let each =
            values.iter().enumerate().map(|(at, &x)| plain(&rescale, at, x).ok_or(Undefined(at)));
        let expected = each.collect::<Result<Vec<_>, _>>().map(|all| stored(&all, I32).to_vec());
        let mut out = stored(&values, I32);
        let done = rescale.run(&stored(&values, element), &mut out);
        assert_eq!(done.map(|()| out.to_vec()), expected, "{case}");
    });
}
