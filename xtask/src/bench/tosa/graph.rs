//! Writes a TOSA graph in generic form, which every peer reads.

use std::fmt::Write;

use fastrand::Rng;

#[derive(Clone)]
pub(super) struct Tensor {
    pub(super) name: String,
    pub(super) ty: String,
    pub(super) element: &'static str,
    pub(super) shape: Vec<usize>,
    pub(super) zero_point: i8,
}

pub(super) struct Graph {
    body: String,
    count: usize,
    pub(super) arguments: Vec<Tensor>,
    /// LLVM takes very long over large constants, so it is given weights as arguments.
    weights_are_arguments: bool,
    rng: Rng,
    /// What was built, for `scripts/time_onnx.py`.
    pub(super) layers: Vec<serde_json::Value>,
}

/// Seeded elements, evenly spread from `-bound` to `bound`.
pub(super) fn random(rng: &mut Rng, element: &str, count: usize, bound: f32) -> Vec<u8> {
    // Drawing each one would take longer than the benchmark in a build without optimisation.
    let block = (0..count.min(100_003)).flat_map(|_| {
        let value = (2.0 * rng.f32() - 1.0) * bound;
        match element {
            "i8" => vec![value as i8 as u8],
            "i32" => (value as i32).to_le_bytes().to_vec(),
            _ => value.to_le_bytes().to_vec(),
        }
    });
    let mut bytes = block.collect::<Vec<_>>().repeat(count.div_ceil(100_003));
    bytes.truncate(count * if element == "i8" { 1 } else { 4 });
    bytes
}

impl Graph {
    pub(super) fn new(weights_are_arguments: bool) -> Graph {
        let (body, arguments, layers) = Default::default();
        Graph { body, count: 0, arguments, weights_are_arguments, rng: Rng::with_seed(1), layers }
    }

    fn tensor(&mut self, element: &'static str, shape: &[usize]) -> Tensor {
        self.count += 1;
        let extents: String = shape.iter().map(|extent| format!("{extent}x")).collect();
        let (name, ty) = (format!("%v{}", self.count), format!("tensor<{extents}{element}>"));
        Tensor { name, ty, element, shape: shape.to_vec(), zero_point: 0 }
    }

    pub(super) fn argument(&mut self, element: &'static str, shape: &[usize]) -> Tensor {
        let tensor = self.tensor(element, shape);
        self.arguments.push(tensor.clone());
        tensor
    }

    fn emit(&mut self, op: &str, operands: &[&Tensor], attributes: &str, result: Tensor) -> Tensor {
        let (names, types): (Vec<_>, Vec<_>) =
            operands.iter().map(|it| (&*it.name, &*it.ty)).unzip();
        let (names, types, Tensor { name, ty, .. }) = (names.join(", "), types.join(", "), &result);
        writeln!(self.body, "{name} = \"tosa.{op}\"({names}) {{{attributes}}} : ({types}) -> {ty}")
            .expect("a string takes any text");
        result
    }

    pub(super) fn op(
        &mut self,
        op: &str,
        operands: &[&Tensor],
        attributes: &str,
        element: &'static str,
        shape: &[usize],
    ) -> Tensor {
        let result = self.tensor(element, shape);
        self.emit(op, operands, attributes, result)
    }

    pub(super) fn constant(
        &mut self,
        element: &'static str,
        shape: &[usize],
        literal: &str,
    ) -> Tensor {
        let result = self.tensor(element, shape);
        self.emit("const", &[], &format!("values = dense<{literal}> : {}", result.ty), result)
    }

    pub(super) fn shape(&mut self, entries: &[usize]) -> Tensor {
        let own = self.tensor("index", &[entries.len()]);
        let values = format!("values = dense<{entries:?}> : {}", own.ty);
        self.emit(
            "const_shape",
            &[],
            &values,
            Tensor { ty: format!("!tosa.shape<{}>", entries.len()), ..own },
        )
    }

    pub(super) fn zero_point(&mut self, element: &'static str, value: i8) -> Tensor {
        self.constant(
            element,
            &[1],
            &format!("{value}{}", if element == "f32" { ".0" } else { "" }),
        )
    }

    pub(super) fn weights(&mut self, element: &'static str, shape: &[usize], bound: f32) -> Tensor {
        if self.weights_are_arguments {
            return self.argument(element, shape);
        }
        let mut hex = String::from("\"0x");
        for byte in random(&mut self.rng, element, shape.iter().product(), bound) {
            hex.push(b"0123456789ABCDEF"[usize::from(byte >> 4)].into());
            hex.push(b"0123456789ABCDEF"[usize::from(byte & 15)].into());
        }
        self.constant(element, shape, &(hex + "\""))
    }

    /// Scales by about `scale`: by a little more or less in each of `channels`.
    pub(super) fn rescale(
        &mut self,
        x: &Tensor,
        scale: f64,
        channels: usize,
        to: &'static str,
        zero_point: i8,
    ) -> Tensor {
        let scales: Vec<_> = (0..channels).map(|_| scale * (0.9 + 0.2 * self.rng.f64())).collect();
        let shifts: Vec<_> = scales.iter().map(|scale| 30 - scale.log2().floor() as i32).collect();
        let multipliers =
            scales.iter().zip(&shifts).map(|(scale, &shift)| (scale * 2f64.powi(shift)) as i32);
        let multipliers =
            self.constant("i32", &[channels], &format!("{:?}", multipliers.collect::<Vec<_>>()));
        let shifts = self.constant("i8", &[channels], &format!("{shifts:?}"));
        let (from_zero, to_zero) =
            (self.zero_point(x.element, x.zero_point), self.zero_point(to, zero_point));
        let attributes = format!(
            "scale32 = true, rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>, per_channel = {}, \
             input_unsigned = false, output_unsigned = false",
            channels > 1
        );
        let operands = [x, &multipliers, &shifts, &from_zero, &to_zero];
        Tensor { zero_point, ..self.op("rescale", &operands, &attributes, to, &x.shape) }
    }

    /// `@main`, whose first argument is called `input` and whose result `output`.
    pub(super) fn function(&self, Tensor { name, ty, .. }: &Tensor, attributes: &str) -> String {
        let mut arguments: Vec<_> =
            self.arguments.iter().map(|it| format!("{}: {}", it.name, it.ty)).collect();
        arguments[0] += " {tosa.tensor_name = \"input\"}";
        format!(
            "func.func @main({}) -> ({ty} {{tosa.tensor_name = \"output\"}}) {attributes} {{\n{}return {name} : {ty}\n}}\n",
            arguments.join(", "),
            self.body
        )
    }
}
