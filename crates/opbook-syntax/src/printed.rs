//! Text as MLIR's printer lays it out.

/// A printed module without the `module { }` that every parser supplies. Aliases before it stay.
///
/// `None` if the module has a name or attributes, which would be lost.
pub fn without_module(printed: &str) -> Option<String> {
    let mut lines = printed.trim_end().lines();
    let mut text = String::new();
    loop {
        match lines.next()? {
            "module {" => break,
            line => text.extend([line, "\n"]),
        }
    }
    for line in lines.by_ref().take_while(|&line| line != "}") {
        text.extend([line.strip_prefix("  ").unwrap_or(line), "\n"]);
    }
    text.extend(lines.flat_map(|line| [line, "\n"]));
    Some(text)
}
