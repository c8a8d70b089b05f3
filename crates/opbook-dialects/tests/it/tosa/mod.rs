//! TOSA, against `mlir-opt`, LLVM's compiled code and Arm's reference model.

mod arm;
mod conformance;
mod flatbuffer;
mod layers;
mod lowering;
mod mutants;
mod passes;
mod running;
mod tables;
mod target;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use opbook_exec::{Budget, Machine, Tensor};
use opbook_ir::{Context, Error, Form, Module, ParseOptions, Pipeline, Type};
use opbook_project::{Inputs, Project, Settings};

static CURRENT: LazyLock<Context> = LazyLock::new(|| context(&[]));
static LEGACY: LazyLock<Context> = LazyLock::new(|| context(&["legacy/tosa.td"]));

fn context(files: &[&str]) -> Context {
    let inputs = Inputs::Definitions(files.iter().map(PathBuf::from).collect());
    let Ok(project) = Project::open(Settings { inputs, ..Settings::default() }) else {
        panic!("cannot open {files:?}")
    };
    opbook_context::context(&Arc::new(project))
}

fn verified(context: &Context, text: &str) -> Result<Module, Error> {
    let module = opbook_ir::parse(context, text, ParseOptions::default())?;
    opbook_ir::verify(context, &module).errors.into_iter().next().map_or(Ok(module), Err)
}

/// The custom form of `text` after `pipeline`.
fn transformed(context: &Context, text: &str, pipeline: &str) -> Result<String, Error> {
    let mut module = verified(context, text)?;
    let pipeline = Pipeline::parse(context, pipeline).expect("the pipeline is ours");
    pipeline.run(context, &mut module).map_err(|mut errors| errors.remove(0))?;
    Ok(opbook_ir::print(context, &module, Form::Custom))
}

/// Validates and runs `@main`, on what `input` makes of each argument's position and type.
fn run(
    context: &Context,
    text: &str,
    input: impl Fn(usize, &Type, &Budget) -> Tensor,
) -> Result<Vec<(Tensor, Type)>, Error> {
    let module = verified(context, text)?;
    let machine = Machine::new(
        opbook_dialects::semantics(),
        module.op(context, module.root),
        context.limits(),
    );
    machine.validate()?;
    let main = module.ir.symbol(module.root, "main").expect("there is a @main");
    let signature =
        module.ir[main].attr("function_type").and_then(|ty| ty.as_type()?.as_function());
    let (inputs, outputs) = signature.expect("it is a function");
    let arguments = inputs
        .iter()
        .enumerate()
        .map(|(i, ty)| input(i, &machine.stored(ty), &machine.budget).into());
    let results = machine.call(main, arguments.collect())?.into_iter().zip(outputs);
    Ok(results.map(|(value, ty)| (value.into_tensor().unwrap(), ty.clone())).collect())
}

/// [`run`] on literals such as `[1, 2]`. Returns the elements of the first result.
fn run_on(context: &Context, text: &str, literals: &[&str]) -> Result<Vec<f64>, Error> {
    let results = run(context, text, |position, ty, budget| {
        let element = opbook_exec::element_of(ty.element_or_self()).unwrap();
        let stored = ty.with_element(opbook_ir::parse_type(context, &element.to_string()).unwrap());
        let literal = format!("dense<{}> : {stored}", literals[position]);
        Tensor::from_attribute(
            &opbook_ir::parse_attribute(context, &literal, None).unwrap(),
            budget,
        )
        .unwrap()
    })?;
    Ok((0..results[0].0.len()).map(|i| results[0].0.float(i)).collect())
}

/// A function that applies `tosa.rescale` to its argument.
#[derive(Clone, Copy)]
struct Rescale<'a> {
    shape: &'a str,
    /// For the input, then the output.
    types: [&'a str; 2],
    unsigned: [bool; 2],
    zero_points: [i64; 2],
    multipliers: &'a [i64],
    shifts: &'a [i64],
    scale32: bool,
    rounding: &'a str,
}

/// Halves four `i32` into bytes.
const HALVE: Rescale = Rescale {
    shape: "4",
    types: ["i32", "i8"],
    unsigned: [false; 2],
    zero_points: [0; 2],
    multipliers: &[1 << 30],
    shifts: &[31],
    scale32: true,
    rounding: "SINGLE_ROUND",
};

impl Rescale<'_> {
    fn current(&self) -> String {
        let Rescale { shape, types: [from, to], unsigned: [iu, ou], zero_points: [iz, oz], .. } =
            *self;
        let Rescale { multipliers, shifts, scale32, rounding, .. } = *self;
        let (count, width) = (shifts.len(), if scale32 { 32 } else { 16 });
        let operands = [
            (format!("{multipliers:?}"), format!("tensor<{count}xi{width}>")),
            (format!("{shifts:?}"), format!("tensor<{count}xi8>")),
            (iz.to_string(), format!("tensor<1x{from}>")),
            (oz.to_string(), format!("tensor<1x{to}>")),
        ];
        let constants = operands.iter().enumerate().map(|(i, (value, ty))| {
            format!("  %c{i} = \"tosa.const\"() {{values = dense<{value}> : {ty}}} : () -> {ty}\n")
        });
        format!(
            "func.func @main(%x: tensor<{shape}x{from}>) -> tensor<{shape}x{to}> {{\n{}\
               %y = tosa.rescale %x, %c0, %c1, %c2, %c3 {{scale32 = {scale32}, rounding_mode = {rounding}, \
                 per_channel = {}, input_unsigned = {iu}, output_unsigned = {ou}}}
                 : (tensor<{shape}x{from}>, {}) -> tensor<{shape}x{to}>
               return %y : tensor<{shape}x{to}>\n}}",
            constants.collect::<String>(),
            count > 1,
            operands.each_ref().map(|(_, ty)| ty.as_str()).join(", "),
        )
    }

    fn legacy(&self) -> String {
        let Rescale { shape, zero_points: [iz, oz], scale32, .. } = *self;
        let [from, to] = [0, 1].map(|side| {
            format!(
                "tensor<{shape}x{}{}>",
                if self.unsigned[side] { "u" } else { "" },
                self.types[side]
            )
        });
        let [multipliers, shifts] =
            [self.multipliers, self.shifts].map(|all| format!("{all:?}").replace(['[', ']'], ""));
        format!(
            "func.func @main(%x: {from}) -> {to} {{
               %y = tosa.rescale %x {{multiplier = array<i32: {multipliers}>, shift = array<i8: {shifts}>, \
                 input_zp = {iz} : i32, output_zp = {oz} : i32, scale32 = {scale32}, double_round = {}, \
                 per_channel = {}}} : ({from}) -> {to}
               return %y : {to}\n}}",
            self.rounding == "DOUBLE_ROUND",
            self.shifts.len() > 1,
        )
    }
}

/// A function that pads its argument with sevens.
fn pad(from: &str, amounts: &[i64], to: &str) -> String {
    let count = amounts.len();
    format!(
        "func.func @main(%x: tensor<{from}xf32>) -> tensor<{to}xf32> {{
           %p = tosa.const_shape {{values = dense<{amounts:?}> : tensor<{count}xindex>}} : () -> !tosa.shape<{count}>
           %c = \"tosa.const\"() {{values = dense<7.0> : tensor<1xf32>}} : () -> tensor<1xf32>
           %y = tosa.pad %x, %p, %c : (tensor<{from}xf32>, !tosa.shape<{count}>, tensor<1xf32>) -> tensor<{to}xf32>
           return %y : tensor<{to}xf32>\n}}"
    )
}
