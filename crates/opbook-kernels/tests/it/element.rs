use opbook_kernels::Element::{BF16, F8E4M3, F8E5M2, F16};

#[test]
fn small_floats_have_the_known_extremes() {
    assert_eq!(
        [0x7e, 0x08, 0x01].map(|bits| F8E4M3.to_float(bits)),
        [448.0, 1.0 / 64.0, 1.0 / 512.0]
    );
    assert_eq!(
        [0x7b, 0x7c, 0x01].map(|bits| F8E5M2.to_float(bits)),
        [57344.0, f64::INFINITY, 1.0 / 65536.0]
    );
    assert!(F8E4M3.to_float(F8E4M3.nearest(465.0)).is_nan());
}

#[test]
fn small_floats_round_once_to_the_nearest_and_ties_to_even() {
    for element in [F8E4M3, F8E5M2, F16, BF16] {
        for below in 0.. {
            let (low, high) = (element.to_float(below), element.to_float(below + 1));
            if !high.is_finite() {
                break;
            }
            let middle = low.midpoint(high);
            let rounded =
                [low, middle.next_down(), middle, middle.next_up()].map(|x| element.nearest(x));
            assert_eq!(
                rounded,
                [below, below, below + below % 2, below + 1],
                "{element} above {low}"
            );
            assert_eq!(element.nearest(-high), (below + 1) | 1 << (element.width() - 1));
        }
    }
}
