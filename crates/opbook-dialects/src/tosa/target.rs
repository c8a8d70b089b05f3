//! The profiles and extensions that a module is meant for, and those that an op needs.

use opbook_ir::{AttrKind, DialectValue, OpRef, Param, Pass, PassRun, Result};

use super::is_among;
use super::node::{Node, Stage, literal};
use super::operator::Operator;

/// The attribute of a module that holds its target.
const ATTRIBUTE: &str = "tosa.target_env";

const INTEGER: &str = "pro_int";
const FLOAT: &str = "pro_fp";
/// The extensions that came after TOSA 1.0.
const LATER: [&str; 3] = ["int64", "mxfp", "shape"];

/// The name, the default and the cases of each parameter. One without a default is a list.
const PARAMETERS: [(&str, &str, &str); 4] = [
    ("specification_version", "1.0", "1.0 1.1.draft"),
    ("level", "8k", "none 8k"),
    ("profiles", "", "pro_int pro_fp"),
    (
        "extensions",
        "",
        "int16 int4 bf16 fp8e4m3 fp8e5m2 fft variable controlflow doubleround inexactround \
         dynamic mxfp int64 shape",
    ),
];

pub(super) const ATTACH: Pass = Pass {
    name: "tosa-attach-target",
    summary: "Record the TOSA profiles and extensions that the module may use",
    options: &["specification_version", "level", "profiles", "extensions"],
    run: attach,
};

/// The attribute is built rather than parsed, since LLVM 22's format cannot read an empty list.
fn attach(run: &mut PassRun<'_>) -> Result<()> {
    let mut target = DialectValue::new(ATTRIBUTE, "<");
    for (at, (name, default, cases)) in PARAMETERS.into_iter().enumerate() {
        let given = run.option(name).unwrap_or(default);
        let words: Vec<_> = given.split(',').map(str::trim).filter(|it| !it.is_empty()).collect();
        let case = |&word: &&str| match cases.split(' ').position(|case| case == word) {
            Some(value) => Ok(Param::Enum { value: value as u64, text: word.to_owned() }),
            None => Err(run
                .op(run.root)
                .error(format_args!("cannot have `{word}` as its target's `{name}`"))
                .with_help(format!("use one of: {}", cases.replace(' ', ", ")))),
        };
        let (param, text) = match default {
            "" => {
                let list = words.iter().map(case).collect::<Result<_>>()?;
                (Param::List(list), format!("[{}]", words.join(", ")))
            }
            _ if given.starts_with(char::is_numeric) => (case(&given)?, format!("{given:?}")),
            _ => (case(&given)?, given.to_owned()),
        };
        target.push_text(&format!("{}{name} = {text}", if at == 0 { "" } else { ", " }));
        target.set_param(name, param);
    }
    target.push_text(">");
    run.ir.attributes_mut(run.root).set(ATTRIBUTE, AttrKind::Dialect(target, None).into());
    Ok(())
}

/// What `#tosa.target_env` says.
pub(super) struct Target<'a> {
    pub(super) level: &'a str,
    profiles: Vec<&'a str>,
    extensions: Vec<&'a str>,
}

impl<'a> Target<'a> {
    /// The target of `root` or of the nearest op around it that has one.
    pub(super) fn of(root: OpRef<'a>) -> Result<Option<Target<'a>>> {
        let mut around = std::iter::successors(Some(root), |op| op.parent());
        let Some(target) = around.find_map(|op| op.attr(ATTRIBUTE)?.as_dialect()) else {
            return Ok(None);
        };
        let word = |param: &'a Param| match param {
            Param::Enum { text, .. } => Some(text.as_str()),
            _ => None,
        };
        let words = |name| {
            let list = target.param(name).and_then(Param::as_list).unwrap_or_default();
            list.iter().filter_map(word).collect()
        };
        let read = || {
            let version = word(target.param("specification_version")?)?;
            let level = word(target.param("level")?)?;
            let target =
                Target { level, profiles: words("profiles"), extensions: words("extensions") };
            Some((version, target))
        };
        let (version, target) =
            read().ok_or_else(|| root.unchecked(format_args!("`{ATTRIBUTE}` cannot be read")))?;
        match target.extensions.iter().find(|name| LATER.contains(name)) {
            Some(name) if version == "1.0" => Err(root
                .error(format_args!("has the extension `{name}`, which came after TOSA 1.0"))
                .with_help("give `specification_version=1.1.draft` too")),
            _ => Ok(Some(target)),
        }
    }

    pub(super) fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(&name)
    }

    /// For an op whose element types TOSA allows.
    pub(super) fn check(&self, op: OpRef<'_>, operator: &Operator) -> Result<()> {
        let types: Vec<String> = operator.types.of(op).map(|ty| ty.to_string()).collect();
        let mnemonic = &operator.name["tosa.".len()..];
        let extensions = extensions(op, mnemonic, &types);
        if let Some(name) = extensions.iter().find(|name| !self.has_extension(name)) {
            let message = format_args!("needs the extension `{name}`, which the target lacks");
            return Err(op.error(message));
        }
        let profiles = profiles(mnemonic, &types, &extensions);
        if !profiles.is_empty() && !profiles.iter().any(|name| self.profiles.contains(name)) {
            let names = profiles.join("` or `");
            return Err(
                op.error(format_args!("needs the profile `{names}`, which the target lacks"))
            );
        }
        Ok(())
    }
}

/// The extensions that an op needs, all of them.
fn extensions(op: OpRef<'_>, mnemonic: &str, types: &[String]) -> Vec<&'static str> {
    const WIDENED_BY_INT16: &str = "argmax avg_pool2d clamp concat conv2d conv3d \
        depthwise_conv2d matmul max_pool2d resize table transpose_conv2d";
    let for_type = |ty: &String| match ty.as_str() {
        "i4" => Some("int4"),
        "i48" => Some("int16"),
        "i64" => Some("int64"),
        "i16" if is_among(mnemonic, WIDENED_BY_INT16) => Some("int16"),
        "bf16" => Some("bf16"),
        "f8E4M3FN" => Some("fp8e4m3"),
        "f8E5M2" => Some("fp8e5m2"),
        _ => None,
    };
    let mut needed: Vec<_> = types.iter().filter_map(for_type).collect();
    if mnemonic == "argmax" && needed.contains(&"int64") {
        needed.retain(|&name| name != "int16");
    }
    needed.extend(match (mnemonic, Node::new(op, Stage::Validate).case("rounding_mode")) {
        ("fft2d" | "rfft2d", _) => Some("fft"),
        ("cond_if" | "while_loop" | "yield", _) => Some("controlflow"),
        ("variable" | "variable_read" | "variable_write", _) => Some("variable"),
        ("add_shape", _) => Some("shape"),
        ("rescale", "DOUBLE_ROUND") => Some("doubleround"),
        ("rescale", "INEXACT_ROUND") => Some("inexactround"),
        _ => None,
    });
    // Zero points, scales, tables and the like must otherwise be known before the graph runs.
    let first_constant = match mnemonic {
        "avg_pool2d" | "negate" | "rescale" | "table" => 1,
        "matmul" | "mul" | "pad" => 2,
        "conv2d" | "conv3d" | "depthwise_conv2d" | "transpose_conv2d" => 3,
        _ => usize::MAX,
    };
    if op.operands.iter().skip(first_constant).any(|&operand| literal(op, operand).is_none()) {
        needed.push("dynamic");
    }
    needed
}

/// The profiles of which an op needs one. None for an op that the specification does not have.
fn profiles(mnemonic: &str, types: &[String], extensions: &[&str]) -> &'static [&'static str] {
    const INTEGERS_IN_BOTH: &str =
        "add const identity intdiv logical_left_shift logical_right_shift sub";
    let has = |names: &str| extensions.iter().any(|name| is_among(name, names));
    let has_float = types.iter().any(|ty| !ty.starts_with('i'));
    if mnemonic == "apply_scale" {
        &[]
    } else if has("int4 int16") {
        &[INTEGER]
    } else if has("bf16 fp8e4m3 fp8e5m2") || has_float && !has("int64") {
        &[FLOAT]
    } else if has("int64")
        || is_among(mnemonic, INTEGERS_IN_BOTH)
        || types.iter().all(|ty| ty == "i1")
        || mnemonic == "mul" && types[0] == "i32"
    {
        &[INTEGER, FLOAT]
    } else {
        &[INTEGER]
    }
}
