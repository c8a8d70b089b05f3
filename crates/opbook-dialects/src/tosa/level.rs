//! TOSA's levels, which bound the sizes that an implementation must cope with.

use opbook_ir::{OpRef, Result};

use super::node::{Node, Stage, shape_of};

#[derive(Clone, Copy)]
pub(super) struct Level {
    name: &'static str,
    rank: i64,
    /// For kernels, padding and strides.
    window: i64,
    scale: i64,
    nesting: i64,
    list: i64,
}

/// The first is the default, as in LLVM and in Arm's reference model.
const LEVELS: [Level; 2] = [
    Level { name: "8k", rank: 6, window: 8192, scale: 256, nesting: 6, list: 64 },
    Level { name: "none", rank: 32, window: i32::MAX as i64, scale: 2048, nesting: 256, list: 256 },
];

impl Level {
    /// The level called `name`; without one, that of the setting `tosa-level`.
    pub(super) fn choose(root: OpRef<'_>, name: Option<&str>) -> Result<Level> {
        let name = name.or(root.context.setting("tosa-level")).unwrap_or(LEVELS[0].name);
        let level = LEVELS.into_iter().find(|level| level.name == name);
        level.ok_or_else(|| {
            root.error(format_args!("cannot be held to the level `{name}`"))
                .with_help("use `8k` or `none`")
        })
    }

    /// For an op whose rules hold.
    pub(super) fn check(&self, op: OpRef<'_>) -> Result<()> {
        let n = Node::new(op, Stage::Validate);
        let within = |what: &str, most: i64, values: &[i64]| match values
            .iter()
            .find(|&&value| value > most)
        {
            None => Ok(()),
            Some(value) => {
                let error = op.error(format_args!(
                    "has {value} as {what}, but the level `{}` allows {most}",
                    self.name
                ));
                let wider = "for the widest level, give `run --tosa-level none` or `opt --tosa-validate=level=none`";
                Err(if self.name == "none" { error } else { error.with_help(wider) })
            }
        };
        let shapes =
            op.operands.iter().chain(&op.results).filter_map(|&value| shape_of(op.ir.ty(value)));
        within("a rank", self.rank, &shapes.map(|shape| shape.len() as i64).collect::<Vec<_>>())?;
        within(
            "a number of tensors",
            self.list,
            &[op.operands.len() as i64, op.results.len() as i64],
        )?;
        for name in ["kernel", "pad", "out_pad", "stride"] {
            within(name, self.window, &n.array(name))?;
        }
        let spans = |operand, axes: std::ops::Range<usize>| {
            let (shape, dilation) = (n.shape(operand).unwrap_or_default(), n.array("dilation"));
            let extents = shape.into_iter().take(axes.end).skip(axes.start).enumerate();
            let span = |(i, extent): (usize, Option<i64>)| {
                Some(extent?.saturating_mul(*dilation.get(i).unwrap_or(&1)))
            };
            within(
                "the span of a kernel",
                self.window,
                &extents.filter_map(span).collect::<Vec<_>>(),
            )
        };
        match &op.name["tosa.".len()..] {
            "conv2d" | "transpose_conv2d" => spans(1, 1..3),
            "conv3d" => spans(1, 1..4),
            "depthwise_conv2d" => spans(1, 0..2),
            "fft2d" | "rfft2d" => spans(0, 1..3),
            "resize" => {
                let fractions = n.integers(1).unwrap_or_default();
                let scales =
                    fractions.chunks_exact(2).filter_map(|pair| pair[0].checked_div(pair[1]));
                within("a scale", self.scale, &scales.collect::<Vec<_>>())
            }
            "cond_if" | "while_loop" => {
                let around =
                    op.ir.ancestors(op.id).filter(|&outer| op.ir[outer].dialect() == "tosa");
                within("its depth of nesting", self.nesting, &[around.count() as i64 + 1])
            }
            _ => Ok(()),
        }
    }
}
