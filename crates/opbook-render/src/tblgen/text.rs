//! How mlir-tblgen lays out summaries and descriptions.

pub(super) fn push<const N: usize>(out: &mut String, parts: [&str; N]) {
    parts.into_iter().for_each(|part| out.push_str(part));
}

/// Without the blanks of C's `isspace` at its ends.
pub(super) fn trim(text: &str) -> &str {
    text.trim_matches([' ', '\t', '\n', '\x0B', '\x0C', '\r'])
}

pub(super) fn summary(out: &mut String, summary: &str) {
    if summary.is_empty() {
        return;
    }
    out.push_str("\n_");
    let start = out.len();
    // LLVM 22 prints the first byte even of a summary that is all blanks, and finds its terminator.
    push(out, [Some(trim(summary)).filter(|it| !it.is_empty()).unwrap_or("\0"), "_\n"]);
    if let Some(first) = out.get_mut(start..=start) {
        first.make_ascii_uppercase();
    }
}

pub(super) fn description(out: &mut String, description: &str) {
    if description.is_empty() {
        return;
    }
    out.push('\n');
    let description = description.trim_end_matches([' ', '\t']);
    dedented(out, description);
    if !description.ends_with('\n') {
        out.push('\n');
    }
}

/// Drops leading blank lines and the indentation that all lines share, the first included.
fn dedented(out: &mut String, text: &str) {
    let indent = |line: &str| line.bytes().position(|byte| !b" \t\r\n".contains(&byte));
    let lines = text.split_inclusive('\n').map(|line| (line, indent(line)));
    let lines: Vec<_> = lines.skip_while(|(_, indent)| indent.is_none()).collect();
    let shared = lines.iter().filter_map(|(_, indent)| *indent).min().unwrap_or(0);
    for (line, indent) in lines {
        match indent {
            Some(_) => out.push_str(&line[shared..]),
            None if line.ends_with('\n') => out.push('\n'),
            None => out.push_str(line.get(shared..).unwrap_or_default()),
        }
    }
}
