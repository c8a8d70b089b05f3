//! Writes a serialised graph as generic MLIR. Arm's translator verifies what it writes, and so gives
//! up on most negative tests, or mends them.
//! Constants of more than one element become zeros.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use serde_json::Value;

/// `None` if the graph uses a tensor that it does not have, or that nothing makes, or a
/// negative extent.
pub(super) fn to_mlir(file: &Path) -> Option<String> {
    let (mut flatc, folder) = (super::arm::tool("flatc"), tempfile::tempdir().unwrap());
    let schema = Path::new(flatc.get_program()).with_file_name("tosa.fbs");
    flatc
        .args(["--json", "--strict-json", "--defaults-json", "--raw-binary", "-o"])
        .arg(folder.path());
    assert!(flatc.arg(schema).arg("--").arg(file).status().unwrap().success());
    let graph: Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("test.json")).unwrap()).unwrap();
    let (body, inputs, outputs) = block(&graph, "main", "func.return")?;
    Some(format!(
        "\"func.func\"() <{{sym_name = \"main\", function_type = ({inputs}) -> ({outputs})}}> ({body}) : () -> ()"
    ))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn element(ty: &Value) -> (String, usize) {
    match text(ty) {
        "BOOL" => ("i1".into(), 1),
        "FP8E4M3" => ("f8E4M3FN".into(), 1),
        "FP8E5M2" => ("f8E5M2".into(), 1),
        name => {
            let width: usize = name.trim_start_matches(char::is_alphabetic).parse().unwrap();
            (name.replace("INT", "i").replace("FP", "f").to_lowercase(), width.div_ceil(8))
        }
    }
}

/// The first `size` bytes, which are little-endian, as one hexadecimal number.
fn bits(bytes: &[Value], size: usize) -> String {
    bytes[..size]
        .iter()
        .rev()
        .fold("0x".to_owned(), |text, byte| format!("{text}{:02X}", byte.as_u64().unwrap()))
}

/// A region, and the types of its arguments and of what it yields.
fn block(graph: &Value, name: &str, terminator: &str) -> Option<(String, String, String)> {
    let blocks = list(&graph["regions"]).iter().flat_map(|region| list(&region["blocks"]));
    let block = blocks.into_iter().find(|block| block["name"] == name)?;
    // For each value: its type, its literal, and its element type.
    let mut values = BTreeMap::new();
    for tensor in list(&block["tensors"]) {
        let ((element, size), data) = (element(&tensor["type"]), list(&tensor["data"]));
        let extents: String =
            list(&tensor["shape"]).iter().map(|extent| format!("{extent}x")).collect();
        (!extents.contains('-')).then_some(())?;
        let ty = format!("tensor<{extents}{element}>");
        let literal = if tensor["shape"] == serde_json::json!([1]) && data.len() >= size {
            bits(data, size)
        } else {
            "0x0".into()
        };
        values.insert(
            text(&tensor["name"]),
            (ty.clone(), format!("dense<{literal}> : {ty}"), (element, size)),
        );
    }
    for shape in list(&block["shapes"]) {
        let entries = list(&shape["data"]).chunks_exact(8).take(shape["rank"].as_u64()? as usize);
        let entries: Vec<_> = entries
            .map(|bytes| u64::from_str_radix(&bits(bytes, 8)[2..], 16).unwrap() as i64)
            .collect();
        let literal = format!("dense<{entries:?}> : tensor<{}xindex>", entries.len());
        values.insert(
            text(&shape["name"]),
            (format!("!tosa.shape<{}>", entries.len()), literal, Default::default()),
        );
    }
    let named = |names: &Value| {
        list(names).iter().map(|value| format!("%{name}.{}", text(value))).collect::<Vec<_>>()
    };
    let typed = |names: &Value| -> Option<Vec<_>> {
        list(names).iter().map(|value| Some(values.get(text(value))?.0.clone())).collect()
    };

    let (inputs, outputs) = (typed(&block["inputs"])?, typed(&block["outputs"])?.join(", "));
    let arguments: Vec<_> = named(&block["inputs"])
        .iter()
        .zip(&inputs)
        .map(|(name, ty)| format!("{name}: {ty}"))
        .collect();
    let (mut body, mut made) =
        (format!("{{\n^bb0({}):\n", arguments.join(", ")), named(&block["inputs"]));
    for op in list(&block["operators"]) {
        let (operands, results) = (named(&op["inputs"]), named(&op["outputs"]));
        let types = [typed(&op["inputs"])?.join(", "), typed(&op["outputs"])?.join(", ")];
        let first = |key: &str| values.get(op[key][0].as_str()?);
        let (mut attributes, mut regions) = (Vec::new(), Vec::new());
        if text(&op["op"]).starts_with("CONST") {
            attributes.push(format!("values = {}", first("outputs")?.1));
        }
        for key in ["cond_graph", "body_graph", "then_graph", "else_graph"] {
            if let Some(inner) = op["attribute"][key].as_str() {
                regions.push(self::block(graph, inner, "tosa.yield")?.0);
            }
        }
        for (key, value) in op["attribute"]
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, _)| !key.ends_with("_graph"))
        {
            let entries = || value.to_string().replace(['[', ']'], "");
            let value = match key.as_str() {
                "axis" => format!("{value} : i32"),
                "acc_type" => element(value).0,
                "min_val" | "max_val" => first("inputs")
                    .map(|(.., (ty, size))| format!("{} : {ty}", bits(list(value), *size)))?,
                "mode" => format!(
                    "#tosa.resize_mode<{}>",
                    text(value).replace("NEAREST", "NEAREST_NEIGHBOR")
                ),
                "nan_mode" | "rounding_mode" => {
                    format!("#tosa.{key}<{}>", text(value).replace("UNKNOWN", "PROPAGATE"))
                }
                _ if !value.is_array() => value.to_string(),
                _ => format!("array<i{}: {}>", if key == "perms" { 32 } else { 64 }, entries())
                    .replace(": >", ">"),
            };
            attributes.push(format!("{key} = {value}"));
        }
        let regions =
            if regions.is_empty() { String::new() } else { format!("({})", regions.join(", ")) };
        let assigned = if results.is_empty() { String::new() } else { results.join(", ") + " = " };
        operands.iter().all(|operand| made.contains(operand)).then_some(())?;
        let (name, operands, attributes) =
            (text(&op["op"]).to_lowercase(), operands.join(", "), attributes.join(", "));
        writeln!(
            body,
            "{assigned}\"tosa.{name}\"({operands}) {regions} {{{attributes}}} : ({}) -> ({})",
            types[0], types[1]
        )
        .unwrap();
        made.extend(results);
    }
    let yielded = named(&block["outputs"]);
    yielded.iter().all(|value| made.contains(value)).then_some(())?;
    Some((
        format!("{body}\"{terminator}\"({}) : ({outputs}) -> ()\n}}", yielded.join(", ")),
        inputs.join(", "),
        outputs,
    ))
}
