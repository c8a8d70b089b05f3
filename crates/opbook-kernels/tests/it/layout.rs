use bytemuck::{cast_slice, cast_slice_mut};
use opbook_kernels::elementwise::IntegerBinary;
use opbook_kernels::layout::{View, copy, pad, strides};
use opbook_kernels::reduce::{Along, Reduction};
use opbook_kernels::{Element, Undefined};

use crate::{for_all, index_of, position_of};

/// A small shape; now and then one that is split among threads.
fn shape(rng: &mut fastrand::Rng) -> Vec<usize> {
    if rng.u8(..30) == 0 {
        return vec![3, 151, 157];
    }
    (0..rng.usize(1..5)).map(|_| rng.usize(1..6)).collect()
}

fn numbered(shape: &[usize]) -> Vec<i32> {
    (1..=shape.iter().product::<usize>() as i32).collect()
}

#[test]
fn pad_puts_every_element_in_its_place() {
    for_all(60, |rng, case| {
        let shape = shape(rng);
        let padding: Vec<_> =
            shape.iter().map(|_| [0, 0].map(|_| rng.usize(..5).saturating_sub(2))).collect();
        let padded: Vec<_> =
            shape.iter().zip(&padding).map(|(extent, [a, b])| a + extent + b).collect();
        let (input, mut output) = (numbered(&shape), numbered(&padded));
        pad(
            cast_slice(&input),
            &shape,
            &padding,
            &(-7i32).to_ne_bytes(),
            cast_slice_mut(&mut output),
        );
        for (position, &value) in output.iter().enumerate() {
            let axes = index_of(position, &padded).into_iter().zip(&padding).zip(&shape);
            let inner: Option<Vec<_>> = axes
                .map(|((i, [before, _]), &extent)| i.checked_sub(*before).filter(|&i| i < extent))
                .collect();
            assert_eq!(
                value,
                inner.map_or(-7, |index| input[position_of(&index, &shape)]),
                "{case}"
            );
        }
    });
}

#[test]
fn a_view_transposes() {
    for_all(40, |rng, case| {
        let shape = shape(rng);
        let mut order: Vec<_> = (0..shape.len()).collect();
        rng.shuffle(&mut order);
        let (turned, steps): (Vec<_>, _) =
            (order.iter().map(|&axis| shape[axis]).collect(), strides(&shape));
        let view = View::new(0, order.iter().map(|&axis| (shape[axis], steps[axis])));
        let (input, mut output) = (numbered(&shape), vec![0; shape.iter().product()]);
        copy(4, cast_slice(&input), &view, cast_slice_mut::<i32, _>(&mut output));
        for (position, &value) in input.iter().enumerate() {
            let index = index_of(position, &shape);
            let index: Vec<_> = order.iter().map(|&axis| index[axis]).collect();
            assert_eq!(output[position_of(&index, &turned)], value, "{case}");
        }
    });
}

#[test]
fn a_sum_broadcasts_and_finds_the_first_overflow() {
    for_all(60, |rng, case| {
        let shape = shape(rng);
        let other: Vec<_> =
            shape.iter().map(|&extent| if rng.bool() { 1 } else { extent }).collect();
        let (mut a, b) = (numbered(&shape), numbered(&other));
        for _ in 0..rng.usize(..3) {
            let position = rng.usize(..a.len());
            a[position] = i32::MAX;
        }
        let sum = |(position, a): (usize, &i32)| {
            let index: Vec<_> =
                index_of(position, &shape).iter().zip(&other).map(|(i, n)| i % n).collect();
            a.checked_add(b[position_of(&index, &other)]).ok_or(Undefined(position))
        };
        let (views, mut output) =
            ([&shape, &other].map(|own| View::broadcast(own, &shape)), a.clone());
        let done =
            IntegerBinary::Add.run(Element::I32, (&a, &views[0]), (&b, &views[1]), &mut output);
        assert!(done.map(|()| output) == a.iter().enumerate().map(sum).collect(), "{case}");
    });
}

#[test]
fn a_reduction_sums_along_its_axis() {
    for_all(60, |rng, case| {
        let shape = shape(rng);
        let (axis, input) = (rng.usize(..shape.len()), numbered(&shape));
        let mut reduced = shape.clone();
        reduced[axis] = 1;
        let mut expected = vec![0; input.len() / shape[axis]];
        for (position, value) in input.iter().enumerate() {
            let mut index = index_of(position, &shape);
            index[axis] = 0;
            expected[position_of(&index, &reduced)] += value;
        }
        let (along, mut output) = (
            Along { length: shape[axis], inner: shape[axis + 1..].iter().product() },
            numbered(&reduced),
        );
        assert_eq!(along.integers(Reduction::Sum, &input, &mut output), Ok(()), "{case}");
        assert!(output == expected, "{case}");
    });
}
