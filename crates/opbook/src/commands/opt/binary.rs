//! Telling the binary forms of a program from text.

use std::path::Path;

/// If `text` starts as a binary form does, what it is and the command that converts it.
pub(super) fn refusal(text: &str, path: &Path) -> Option<String> {
    let bytes = opbook_source::original_bytes(&text[..text.floor_char_boundary(64)]);
    let (what, command) = if bytes.starts_with(b"ML\xEFR") {
        ("MLIR bytecode", "mlir-opt --mlir-print-op-generic")
    } else if bytes.get(4..8) == Some(b"TOSA") && bytes[..4].contains(&0) {
        ("a TOSA flatbuffer", "tosa-translate --deserialize")
    } else {
        return None;
    };
    let path = path.display();
    Some(format!(
        "{path} is {what}, and opbook reads text; convert it with `{command} {path} -o graph.mlir`"
    ))
}
