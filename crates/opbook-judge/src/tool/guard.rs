//! Keeps documentation from leading a pass to a file.
//!
//! The tool runs in an empty folder, so a bare name is mostly harmless. It is refused all the same
//! where it is plainly a file's, since libraries and programs are also sought along search paths.

/// Parts of the names of options that take a file, or flags for another program.
const FILE_OPTIONS: &str = "file path dir folder lib plugin toolkit cmd command opts exec script";

const FILE_EXTENSIONS: &str = "a bc bin csv dll dot dylib exe json ll log mlir mlirbc o pdll py sh \
    so sv td tmp txt v yaml yml";

/// Fails with the reason if `pipeline`, run on `module`, might open a file of their choosing.
pub(super) fn check(pipeline: &str, module: &str, trusted: &[String]) -> Result<(), String> {
    let passes = passes(pipeline);
    let mut untrusted = passes.iter().filter(|(name, _)| !trusted.iter().any(|it| it == name));
    for (pass, options) in untrusted.clone() {
        if let Some(option) = suspect_option(options).or_else(|| is_path(pass).then_some(pass)) {
            return Err(format!("`{option}`, given to the pass `{pass}`, could be a path"));
        }
    }
    // Some passes take their options from the IR, as the transform dialect's interpreter does.
    match (untrusted.next(), strings(module).iter().find(|string| leaves_folder(string))) {
        (Some((pass, _)), Some(string)) => {
            Err(format!("the string {string:?}, given to the pass `{pass}`, could be a path"))
        }
        _ => Ok(()),
    }
}

/// Every pass, with the text of its options. Quotes are not honoured, so that however a tool reads
/// them, no text escapes being looked at.
fn passes(pipeline: &str) -> Vec<(&str, &str)> {
    let mut passes = Vec::new();
    let (mut start, mut open, mut depth) = (0, None, 0usize);
    for (at, c) in pipeline.char_indices().chain([(pipeline.len(), ',')]) {
        match c {
            '{' => (open, depth) = (open.or(Some(at)), depth + 1),
            '}' => depth = depth.saturating_sub(1),
            '(' if depth == 0 && open.is_none() && !is_path(&pipeline[start..at]) => start = at + 1,
            ',' | ')' if depth == 0 || at == pipeline.len() => {
                let open = open.take().unwrap_or(at);
                passes.push((pipeline[start..open].trim(), &pipeline[open..at]));
                start = at + 1;
            }
            _ => {}
        }
    }
    passes.retain(|&(name, options)| !name.is_empty() || !options.is_empty());
    passes
}

fn suspect_option(options: &str) -> Option<&str> {
    options.split(|c: char| c.is_whitespace() || "{}(),".contains(c)).find(|option| {
        let takes_file = option.split_once('=').is_some_and(|(key, value)| {
            let is_plain = ["true", "false"].contains(&value) || value.parse::<f64>().is_ok();
            let key = key.to_lowercase();
            let mut parts = key.split(['-', '_']);
            let names_file = |part: &str| {
                FILE_OPTIONS.split(' ').any(|it| part.starts_with(it) && part != "direction")
            };
            !is_plain && parts.any(names_file)
        });
        takes_file || option.split(['=', '"', '\'']).any(is_path)
    })
}

fn is_path(text: &str) -> bool {
    let extension = text.rsplit_once('.').map(|(_, extension)| extension.to_lowercase());
    text.contains(['/', '\\'])
        || leaves_folder(text)
        || extension.is_some_and(|own| FILE_EXTENSIONS.split_whitespace().any(|it| it == own))
}

/// Whether a word of `text` is an absolute path, or climbs.
fn leaves_folder(text: &str) -> bool {
    text.split(|c: char| c.is_whitespace() || "=,{}\"'".contains(c)).any(|word| {
        let has_drive = matches!(word.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic());
        let is_rooted = word.starts_with(['/', '\\']) || word.starts_with("~/") || word == "~";
        has_drive || is_rooted || word.split(['/', '\\']).any(|part| part == "..")
    })
}

/// The values of a module's string literals.
fn strings(module: &str) -> Vec<String> {
    let outline = opbook_syntax::Outline::new(module, &|_| false);
    let literals = outline.tokens.ids().map(|token| outline.word(token));
    literals.filter(|word| word.ends_with('"')).map(unescape).collect()
}

fn unescape(literal: &str) -> String {
    let mut value = String::new();
    let mut rest = literal.trim_start_matches('@').trim_matches('"');
    while let Some((before, escape)) = rest.split_once('\\') {
        value.push_str(before);
        let byte = escape.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok());
        let letter = escape.chars().next().map(|c| if "nt".contains(c) { ' ' } else { c });
        value.extend(byte.map(char::from).or(letter));
        rest = &escape[if byte.is_some() { 2 } else { letter.map_or(0, char::len_utf8) }..];
    }
    value + rest
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn ordinary_options_pass() {
        for pipeline in [
            "builtin.module(func.func(cse,canonicalize{top-down=true max-iterations=3}))",
            "tosa-validate{profile=pro_int,pro_fp}",
            "inline{default-pipeline=canonicalize op-pipelines=func.func(cse)}",
            "a{direction=up use-lib=false}",
        ] {
            assert_eq!(check(pipeline, r#"a.b "x/y\n" "...""#, &[]), Ok(()), "{pipeline}");
        }
    }

    #[test]
    fn paths_are_refused_however_they_are_written() {
        for pipeline in [
            "a{x=/out}",
            "a{x=..}",
            "a{x='in/side'}",
            "a{x=C:\\out}",
            "a{filename=out}",
            "a{x=libm.so}",
            "cse,func.func(a{x=\"}\" y=/out})",
            "inline{default-pipeline=a{x=/out}}",
            "a{x=/out",
        ] {
            assert!(check(pipeline, "", &[]).is_err(), "{pipeline}");
        }
        for module in [r#"a.b "/out""#, r#"a.b "file=\2Fout""#, r#"a.b "x/../../y""#] {
            assert!(check("a", module, &[]).is_err(), "{module}");
        }
    }

    #[test]
    fn trust_covers_only_the_pass_named() {
        let trusted = ["a".to_owned()];
        assert_eq!(check("func.func(a{file=/in})", r#"a.b "/in""#, &trusted), Ok(()));
        assert!(check("a,b{file=/in}", "", &trusted).is_err());
    }
}
