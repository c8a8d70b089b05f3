//! Element types as people write them.

/// The MLIR types that `written` may mean, the likeliest first. Empty if it is no type.
///
/// MLIR's own spellings mean themselves. `int8` and `uint8` may also be signless, as most dialects
/// keep the sign out of their types.
pub(super) fn element_types(written: &str) -> Vec<String> {
    let name = written.to_ascii_lowercase().replace([' ', '-'], "");
    let name = name.strip_suffix("_t").unwrap_or(&name).replace('_', "");
    let width = |prefixes: &[&str]| {
        prefixes
            .iter()
            .find_map(|it| name.strip_prefix(it)?.parse::<u16>().ok())
            .filter(|&it| it > 0)
    };
    let one = |ty: &str| vec![ty.to_owned()];
    if width(&["i", "si", "ui"]).is_some() {
        return one(&name);
    } else if let Some(width) = width(&["int", "s", "sint"]) {
        return vec![format!("i{width}"), format!("si{width}")];
    } else if let Some(width) = width(&["uint", "u"]) {
        return vec![format!("ui{width}"), format!("i{width}")];
    } else if let Some(width @ (16 | 32 | 64 | 80 | 128)) = width(&["f", "fp", "float"]) {
        return vec![format!("f{width}")];
    }
    match name.as_str() {
        "bool" | "boolean" => one("i1"),
        "half" => one("f16"),
        "double" => one("f64"),
        "bf16" | "bfloat16" => one("bf16"),
        "tf32" | "index" => one(&name),
        _ => small_floats(&name),
    }
}

/// `fp8e4m3` is `f8E4M3FN` in most documents, though MLIR also has an `f8E4M3`.
fn small_floats(name: &str) -> Vec<String> {
    const FORMATS: [&str; 11] = [
        "f8E4M3FN",
        "f8E5M2",
        "f8E4M3",
        "f8E4M3FNUZ",
        "f8E5M2FNUZ",
        "f8E4M3B11FNUZ",
        "f8E3M4",
        "f8E8M0FNU",
        "f6E2M3FN",
        "f6E3M2FN",
        "f4E2M1FN",
    ];
    let Some(format) = ["float", "fp", "f"].iter().find_map(|it| name.strip_prefix(it)) else {
        return Vec::new();
    };
    let is_meant = |ty: &&str| {
        let own = ty[1..].to_ascii_lowercase();
        own.strip_prefix(format).is_some_and(|rest| matches!(rest, "" | "fn" | "fnu"))
    };
    FORMATS.into_iter().filter(is_meant).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_are_read_as_people_write_them() {
        for (written, expected) in [
            ("int8", "i8 si8"),
            ("int 16", "i16 si16"),
            ("uint8_t", "ui8 i8"),
            ("ui8", "ui8"),
            ("FP16", "f16"),
            ("float32", "f32"),
            ("Boolean", "i1"),
            ("fp8e4m3", "f8E4M3FN f8E4M3"),
            ("f8E5M2", "f8E5M2"),
            ("float", ""),
            ("banana", ""),
        ] {
            assert_eq!(element_types(written).join(" "), expected, "{written}");
        }
    }
}
