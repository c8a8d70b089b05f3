//! `tosa.rescale` and `tosa.apply_scale`, in both forms.

use opbook_exec::{self as exec, Element, Fault, Frame, Tensor, Value, scalar_width};
use opbook_ir::{Attribute, OpRef, Result, SlotKind, Type};
use opbook_kernels::rescale::{Rescale, Rounding, Side, scale};
use opbook_kernels::{Shrink, Undefined};

use crate::quant::element_of;
use crate::tosa::node::{Node, Shape, Stage, Verified};
use crate::tosa::operator::{Compute, Operator};
use crate::tosa::run::Run;
use crate::tosa::types::{INTEGERS, UNCONSTRAINED, is_unsigned, types};

pub(super) const OPERATORS: &[Operator] = &[
    Operator::new(
        "tosa.rescale",
        "input multiplier shift input_zp output_zp, scale32 rounding_mode per_channel \
         input_unsigned output_unsigned",
        types!(["input input_zp", "output output_zp"] => ["i8 i16 i32 i48", INTEGERS]),
        rules,
        rescale,
    )
    .bare_enums(),
    Operator::new(
        "tosa.rescale",
        "input, input_zp output_zp multiplier shift scale32 double_round per_channel",
        types!(["input", "output"] => ["i8 i16 i32 i48 ui8 ui16", "i8 i16 i32 ui8 ui16"]),
        legacy_rules,
        rescale,
    )
    .legacy(),
    applying("value multiplier shift, rounding_mode").bare_enums(),
    applying("value multiplier shift, double_round").legacy(),
];

const fn applying(signature: &'static str) -> Operator {
    let compute = Compute::InFrame(apply_scale);
    Operator::special("tosa.apply_scale", signature, UNCONSTRAINED, |_| Ok(None), compute)
}

/// What the two forms say in their different ways. Pairs are for the input and the output; `None`
/// is an operand that is not known yet.
pub(in crate::tosa) struct Settings {
    pub(in crate::tosa) is_legacy: bool,
    pub(in crate::tosa) types: [Type; 2],
    pub(in crate::tosa) unsigned: [bool; 2],
    /// Already extended as their side's sign demands.
    pub(in crate::tosa) zero_points: [Option<i64>; 2],
    pub(in crate::tosa) rounding: Rounding,
}

impl Settings {
    pub(in crate::tosa) fn of(n: &Node<'_>) -> Settings {
        let (types, rounding) = ([n.element(0), n.result_element()], rounding(n));
        if n.op.operands.len() == 1 {
            let unsigned = [n.op.operand_type(0), n.op.result_type(0)].map(|ty| {
                let quantized = ty.element_or_self().as_dialect();
                is_unsigned(ty) || quantized.is_some_and(|ty| ty.body().starts_with("<u"))
            });
            let zero_points =
                ["input_zp", "output_zp"].map(|name| n.op.attr(name).and_then(Attribute::as_i64));
            return Settings { is_legacy: true, types, unsigned, zero_points, rounding };
        }
        let unsigned = [n.flag("input_unsigned"), n.flag("output_unsigned")];
        let zero_points = [0, 1].map(|side| {
            let (value, width) = (n.number(3 + side)? as i64, types[side].bit_width()?);
            Some(if unsigned[side] && width < 63 { value & ((1 << width) - 1) } else { value })
        });
        Settings { is_legacy: false, types, unsigned, zero_points, rounding }
    }

    /// The multipliers and the shifts.
    pub(in crate::tosa) fn scales(&self, n: &Node<'_>) -> [Option<Vec<i64>>; 2] {
        match self.is_legacy {
            true => ["multiplier", "shift"].map(|name| Some(n.array(name))),
            false => [1, 2].map(|operand| n.integers(operand)),
        }
    }

    pub(in crate::tosa) fn width(&self, side: usize) -> u32 {
        self.types[side].bit_width().unwrap_or(0)
    }

    /// `None` for a type that no kernel has.
    pub(in crate::tosa) fn side(&self, side: usize) -> Option<Side> {
        let zero_point = self.zero_points[side].unwrap_or(0) as i32;
        Some(Side {
            element: element_of(&self.types[side])?,
            unsigned: self.unsigned[side],
            zero_point,
        })
    }
}

pub(in crate::tosa) fn rounding(n: &Node<'_>) -> Rounding {
    match n.case("rounding_mode") {
        "DOUBLE_ROUND" => Rounding::Double,
        "INEXACT_ROUND" => Rounding::Inexact,
        _ if n.flag("double_round") => Rounding::Double,
        _ => Rounding::Single,
    }
}

const SIDES: [&str; 2] = ["input", "output"];

fn rules(n: &Node<'_>) -> Result<Shape> {
    let settings = Settings::of(n);
    for (side, (name, ty)) in SIDES.iter().zip(&settings.types).enumerate() {
        let slot = [SlotKind::Operand, SlotKind::Result][side].at(0);
        n.check(
            ty.as_integer().is_some(),
            format_args!("needs integers for `{name}`, but has {ty}"),
        )
        .map_err(|error| error.in_slot(slot))?;
        let own = n.element(3 + side);
        n.check(
            own.as_integer().is_some() && own.bit_width() == ty.bit_width(),
            format_args!("needs {ty} for `{name}_zp`, but has {own}"),
        )
        .map_err(|error| error.in_slot(SlotKind::Operand.at(3 + side)))?;
    }
    let (scale32, multiplier) = (n.flag("scale32"), n.element(1));
    let width = if scale32 { 32 } else { 16 };
    n.check(
        multiplier.is_int(width),
        format_args!(
            "needs i{width} multipliers since `scale32` is {scale32}, but has {multiplier}"
        ),
    )
    .map_err(|error| {
        let attributes = n.op.definition().map_or(&[][..], |it| &it.attributes);
        match attributes.iter().position(|it| it.name == "scale32") {
            Some(index) => error.in_slot(SlotKind::Attribute.at(index)),
            None => error,
        }
    })?;
    shared_rules(n, &settings, [n.extents::<1>(1)?[0], n.extents::<1>(2)?[0]])
}

fn legacy_rules(n: &Node<'_>) -> Result<Shape> {
    let settings = Settings::of(n);
    for (side, name) in SIDES.iter().enumerate() {
        let (Some(own), Some(value)) = (settings.side(side), settings.zero_points[side]) else {
            continue;
        };
        let (least, greatest) = own.range();
        n.demand(
            (least..=greatest).contains(&value),
            format_args!(
                "has {value} for `{name}_zp`, but the {name} is from {least} to {greatest}"
            ),
        )?;
    }
    let (multipliers, shifts) = (n.array("multiplier"), n.array("shift"));
    let greatest = multipliers.iter().copied().max().unwrap_or(0);
    n.demand(
        n.flag("scale32") || greatest <= i16::MAX.into(),
        format_args!("has the multiplier {greatest}, which needs `scale32`"),
    )?;
    shared_rules(n, &settings, [multipliers.len(), shifts.len()].map(|count| Some(count as i64)))
}

/// `counts` are the numbers of multipliers and of shifts.
fn shared_rules(n: &Node<'_>, settings: &Settings, counts: [Option<i64>; 2]) -> Result<Shape> {
    for (side, name) in SIDES.iter().enumerate() {
        let (value, width) = (settings.zero_points[side].unwrap_or(0), settings.width(side));
        let wide_unsigned = width == 16 && settings.unsigned[side];
        let allowed = if wide_unsigned { "0 or 32768" } else { "0" };
        n.check(
            value == 0 || width == 8 || wide_unsigned && value == 32768,
            format_args!("has {value} for `{name}_zp`, but this {width}-bit side needs {allowed}"),
        )?;
    }
    let (shape, per_channel) = (n.shape(0), n.flag("per_channel"));
    let channels = match &shape {
        None if per_channel || n.stage == Stage::Verify => None,
        Some(shape) if per_channel => {
            Some(*shape.last().ok_or_else(|| n.op.error("cannot be `per_channel` on rank 0"))?)
        }
        _ => Some(Some(1)),
    };
    for (count, (operand, name)) in counts.into_iter().zip([(1, "multiplier"), (2, "shift")]) {
        let Some(channels) = channels else { break };
        // LLVM 22 wants `?` entries for `?` channels.
        let is_open = channels.is_none() && n.stage != Stage::Verify;
        let fits = is_open || count.is_none() || count == channels;
        let [count, channels] = [count, channels].map(|n| n.map_or("?".into(), |n| n.to_string()));
        let reason = if per_channel { "one for each channel" } else { "without `per_channel`" };
        n.check(
            fits,
            format_args!("has {count} for the length of `{name}`, but needs {channels}, {reason}"),
        )
        .map_err(|error| match settings.is_legacy {
            true => error,
            false => error.in_slot(SlotKind::Operand.at(operand)),
        })?;
    }

    let (scale32, [from, to]) = (n.flag("scale32"), settings.unsigned);
    let widest = settings.width(0).max(settings.width(1));
    n.demand(!(scale32 && settings.width(0) == 48), "cannot have `scale32` with a 48-bit input")?;
    n.demand(scale32 || settings.rounding != Rounding::Double, "needs `scale32` to round twice")?;
    n.demand(!(from && to), "cannot be unsigned on both sides")?;
    n.demand(
        !(from || to) || widest <= 16,
        format_args!("cannot be unsigned with a {widest}-bit side"),
    )?;
    n.yields(shape, Verified::Nothing)
}

/// The constants of a kernel.
struct Scaling {
    sides: [Side; 2],
    multipliers: Vec<i32>,
    shifts: Vec<i8>,
    scale32: bool,
    rounding: Rounding,
}

/// Why no kernel can have a rescale's constants.
enum Unfit {
    Scale { channel: usize, why: String },
    ElementType,
}

impl Scaling {
    fn new(
        n: &Node<'_>,
        settings: &Settings,
        [multipliers, shifts]: [Vec<i64>; 2],
    ) -> std::result::Result<Scaling, Unfit> {
        for (channel, (&multiplier, &shift)) in multipliers.iter().zip(&shifts).enumerate() {
            if let Some(why) = bad_scale(multiplier, shift) {
                return Err(Unfit::Scale { channel, why });
            }
        }
        let side = |side| settings.side(side).ok_or(Unfit::ElementType);
        Ok(Scaling {
            sides: [side(0)?, side(1)?],
            multipliers: multipliers.into_iter().map(|multiplier| multiplier as i32).collect(),
            shifts: shifts.into_iter().map(|shift| shift as i8).collect(),
            scale32: n.flag("scale32"),
            rounding: settings.rounding,
        })
    }

    fn kernel(&self) -> Rescale<'_> {
        let Scaling { sides: [input, output], ref multipliers, ref shifts, scale32, rounding } =
            *self;
        Rescale { input, output, multipliers, shifts, scale32, rounding }
    }
}

fn rescale(run: &Run<'_>) -> exec::Result<Tensor> {
    let prepare = || {
        let settings = Settings::of(run);
        let scales = settings.scales(run).map(Option::unwrap_or_default);
        Scaling::new(run, &settings, scales).map_err(|unfit| match unfit {
            Unfit::Scale { channel, why } => run.undefined(run.inputs[0], Undefined(channel), why),
            Unfit::ElementType => Fault::unsupported("this element type"),
        })
    };
    run.with_prepared(prepare, |scaling| run_kernel(run, scaling.kernel()))
}

fn run_kernel(run: &Run<'_>, kernel: Rescale<'_>) -> exec::Result<Tensor> {
    let Rescale { input: from, output: to, multipliers, shifts, .. } = kernel;
    let (input, mut output) = (run.inputs[0], run.to_overwrite(to.element)?);
    kernel.run(input.bytes(), output.bytes_mut()).map_err(|at| {
        let x = if from.unsigned { input.bits(at.0) as i64 } else { input.integer(at.0) };
        let (multiplier, shift) = (multipliers[at.0 % shifts.len()], shifts[at.0 % shifts.len()]);
        let (value, half) = (x - i64::from(from.zero_point), 1i64 << (shift - 1));
        let why = if kernel.scale32 {
            let given = if value == x {
                format!("{x}")
            } else {
                format!("{x} less its zero point, {value},")
            };
            format!(
                "the input {given} is outside {} to {}, the range for shift {shift}",
                -half,
                half - 1
            )
        } else {
            let scaled = scale(value, multiplier, shift as u32, false);
            format!(
                "the input {x} with multiplier {multiplier} and shift {shift} scales to {scaled}, \
                 which overflows 32 bits before or after the zero point {} is added",
                to.zero_point
            )
        };
        run.undefined(input, at, why)
    })?;
    Ok(output)
}

/// The kernel of a rescale whose other operands are literals, if it is one that cannot fail.
pub(in crate::tosa) fn as_shrink(n: &Node<'_>) -> Option<Shrink> {
    let settings = Settings::of(n);
    let ([Some(multipliers), Some(shifts)], [Some(0), Some(_)]) =
        (settings.scales(n), settings.zero_points)
    else {
        return None;
    };
    if shifts.is_empty() || multipliers.len() != shifts.len() {
        return None;
    }
    Shrink::new(&Scaling::new(n, &settings, [multipliers, shifts]).ok()?.kernel())
}

fn bad_scale(multiplier: i64, shift: i64) -> Option<String> {
    if multiplier < 0 {
        return Some(format!("the multiplier {multiplier} is negative"));
    }
    (!(2..=62).contains(&shift)).then(|| format!("the shift {shift} is outside 2 to 62"))
}

fn apply_scale(frame: &mut Frame<'_>, op: OpRef<'_>) -> exec::Result<()> {
    let double = rounding(&Node::new(op, Stage::Validate)) == Rounding::Double;
    let apply = |[value, multiplier, shift]: [i64; 3]| match bad_scale(multiplier, shift) {
        Some(why) => Err(Fault::from(format!("has no defined result: {why}"))),
        None if multiplier > i32::MAX.into() => {
            Err(Fault::unsupported("a multiplier past 32 bits"))
        }
        None => Ok(scale(value, multiplier as i32, shift as u32, double) as u64),
    };
    let result = op.result_type(0);
    if result.element().is_none() {
        let signed = |i: usize| -> exec::Result<i64> {
            let spare = 64 - scalar_width(op.operand_type(i))?;
            Ok((frame.scalar(op.operands[i])? as i64) << spare >> spare)
        };
        let (bits, spare) =
            (apply([signed(0)?, signed(1)?, signed(2)?])?, 64 - scalar_width(result)?);
        frame.set(op.results[0], Value::Scalar(bits << spare >> spare));
        return Ok(());
    }
    let [a, b, c] = [0, 1, 2].map(|i| frame.tensor(op.operands[i]));
    let inputs = [a?, b?, c?];
    if inputs.iter().any(|input| input.shape() != inputs[0].shape()) {
        return Err("needs operands of one shape".into());
    }
    let element: Element =
        element_of(result.element_or_self()).ok_or_else(|| Fault::unsupported(result))?;
    let mut output = Tensor::zeros(element, inputs[0].shape(), frame.budget())?;
    for i in 0..output.len() {
        output.set_bits(i, apply(inputs.map(|input| input.integer(i)))?);
    }
    frame.set(op.results[0], output);
    Ok(())
}
