//! mlir-tblgen's command line: one dash or two, and a value after `=` or as the next word.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use opbook_render::tblgen::{Generator, Settings};

pub(crate) const HELP: &str = "\
Writes the documentation of an MLIR dialect as mlir-tblgen does, without LLVM.

Usage: opbook-tblgen [OPTIONS] GENERATOR [FILE.td]

Generators:
  -gen-dialect-doc          A whole dialect
  -gen-op-doc               Ops
  -gen-attrdef-doc          Attributes
  -gen-typedef-doc          Types
  -gen-enum-doc             Enums
  -gen-pass-doc             Passes
  -gen-op-interface-docs    Interfaces of ops
  -gen-attr-interface-docs  Interfaces of attributes
  -gen-type-interface-docs  Interfaces of types
  -dump-json                Every record, as llvm-tblgen prints it

Options:
  -improved                      Write opbook's own Markdown
  -dialect NAME                  The dialect to document, if there are several
  -op-include-regex REGEX        Only ops whose name matches
  -op-exclude-regex REGEX        No op whose name matches
  -keep-op-source-order          List ops as they are defined, not by name
  -strip-prefix PREFIX           Drop this from C++ class names [default: ::mlir::]
  -allow-hugo-specific-features  Fold descriptions of attributes with Hugo's shortcodes
  -on-deprecated none|warn|error With `error`, refuse a use of a deprecated def
  -I DIR                         Search this folder for includes
  -D NAME                        Define a preprocessor macro
  -o FILE                        Write here instead of to standard output
  -d FILE                        Write the included files here, as a depfile
  -write-if-changed              Leave an unchanged output file untouched
  @FILE                          Read more arguments from this file
  -help, -version

Options take one dash or two. Without FILE.td, or with `-`, standard input is read.
";

/// Switches that builds pass, and that have no bearing on documentation.
const IGNORED_SWITCHES: &[&str] = &[
    "asmformat-error-is-fatal",
    "color",
    "long-string-literals",
    "no-warn-on-unused-template-args",
    "time-phases",
];
const IGNORED_VALUES: &[&str] = &["name", "op-shard-count", "prefix"];
/// Only to suggest from.
const SUGGESTED: &[&str] = &[
    "allow-hugo-specific-features",
    "dialect",
    "dump-json",
    "improved",
    "keep-op-source-order",
    "on-deprecated",
    "op-exclude-regex",
    "op-include-regex",
    "strip-prefix",
    "write-if-changed",
];
/// Far more than a build nests, so reaching it means a cycle.
const DEEPEST_RESPONSE_FILE: usize = 16;

pub(crate) enum Request {
    Help,
    Version,
    Run(Action, Box<Options>),
}

#[derive(Clone, Copy)]
pub(crate) enum Action {
    Generate(Generator),
    DumpJson,
}

#[derive(Default)]
pub(crate) struct Options {
    /// `None` for standard input; likewise `output`.
    pub(crate) input: Option<PathBuf>,
    pub(crate) output: Option<PathBuf>,
    pub(crate) depfile: Option<PathBuf>,
    pub(crate) includes: Vec<PathBuf>,
    pub(crate) macros: Vec<String>,
    pub(crate) write_if_changed: bool,
    pub(crate) deny_deprecated: bool,
    pub(crate) improved: bool,
    pub(crate) settings: Settings,
}

pub(crate) fn parse(arguments: impl Iterator<Item = OsString>) -> Result<Request, String> {
    let mut words = Vec::new();
    expand(arguments, 0, &mut words)?;
    let mut words = words.into_iter();
    let (mut options, mut action, mut inputs) = (Options::default(), None, Vec::new());
    let (mut attrdefs_dialect, mut typedefs_dialect) = (None, None);
    while let Some(word) = words.next() {
        let spelt = word.to_string_lossy();
        if spelt == "--" {
            inputs.extend(words.by_ref());
            break;
        }
        let Some(option) = spelt.strip_prefix('-').filter(|option| !option.is_empty()) else {
            inputs.push(word);
            continue;
        };
        if word.to_str().is_none() {
            return Err(format!("`{spelt}` is not UTF-8; pass its value as a word of its own"));
        }
        let (name, attached) = split(option.strip_prefix('-').unwrap_or(option));
        let mut value = || {
            let value = attached.map(OsString::from).or_else(|| words.next());
            value.ok_or_else(|| format!("`-{name}` needs a value"))
        };
        let switch = || match attached {
            None | Some("" | "1" | "true" | "True" | "TRUE") => Ok(true),
            Some("0" | "false" | "False" | "FALSE") => Ok(false),
            Some(other) => Err(format!("`-{name}` takes `true` or `false`, not `{other}`")),
        };
        let settings = &mut options.settings;
        match name {
            "h" | "help" | "help-hidden" | "help-list" => return Ok(Request::Help),
            "version" => return Ok(Request::Version),
            "dump-json" => action = Some(Action::DumpJson),
            "I" => options.includes.push(value()?.into()),
            "D" => options.macros.push(macro_name(&value()?)?),
            "o" => options.output = file(value()?),
            "d" => options.depfile = Some(value()?.into()),
            "write-if-changed" => options.write_if_changed = switch()?,
            "improved" => options.improved = switch()?,
            "dialect" => settings.dialect = Some(text(&value()?)),
            "attrdefs-dialect" => attrdefs_dialect = Some(text(&value()?)),
            "typedefs-dialect" => typedefs_dialect = Some(text(&value()?)),
            "op-include-regex" => settings.include_ops = text(&value()?),
            "op-exclude-regex" => settings.exclude_ops = text(&value()?),
            "strip-prefix" => settings.strip_prefix = text(&value()?),
            "allow-hugo-specific-features" => settings.hugo = switch()?,
            "keep-op-source-order" => settings.keep_source_order = switch()?,
            "on-deprecated" => match text(&value()?).as_str() {
                level @ ("none" | "warn" | "error") => options.deny_deprecated = level == "error",
                other => {
                    return Err(format!(
                        "`-{name}` takes `none`, `warn` or `error`, not `{other}`"
                    ));
                }
            },
            _ if IGNORED_SWITCHES.contains(&name) => drop(switch()?),
            _ if IGNORED_VALUES.contains(&name) => drop(value()?),
            _ => match Generator::ALL.into_iter().find(|generator| generator.flag() == name) {
                Some(generator) => action = Some(Action::Generate(generator)),
                None => return Err(unknown(name)),
            },
        }
    }

    if let [first, second, ..] = &inputs[..] {
        let (first, second) = (first.display(), second.display());
        return Err(format!("one input file is read, but `{first}` and `{second}` were given"));
    }
    options.input = inputs.pop().and_then(file);
    if options.depfile.is_some() && options.output.is_none() {
        return Err("the option -d must be used together with -o".into());
    }
    let action =
        action.ok_or("no generator was given, such as `-gen-dialect-doc`; `-help` lists them")?;
    let own_dialect = match action {
        Action::Generate(Generator::Attributes) => attrdefs_dialect,
        Action::Generate(Generator::Types) => typedefs_dialect,
        _ => None,
    };
    options.settings.dialect = options.settings.dialect.take().or(own_dialect);
    Ok(Request::Run(action, Box::new(options)))
}

/// The name and the attached value of an option. `-I` and `-D` need no `=` before theirs.
fn split(option: &str) -> (&str, Option<&str>) {
    if option.len() > 1 && option.starts_with(['I', 'D']) {
        let (name, value) = option.split_at(1);
        return (name, Some(value.strip_prefix('=').unwrap_or(value)));
    }
    option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)))
}

fn text(value: &OsStr) -> String {
    value.to_string_lossy().into_owned()
}

fn file(value: OsString) -> Option<PathBuf> {
    (value != "-").then(|| value.into())
}

fn macro_name(value: &OsStr) -> Result<String, String> {
    let name = text(value);
    let valid = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if valid { Ok(name) } else { Err(format!("`{name}` is no macro name; macros have no value")) }
}

fn unknown(name: &str) -> String {
    let generators = Generator::ALL.map(Generator::flag);
    let near = opbook_source::nearest(name, SUGGESTED.iter().copied().chain(generators));
    let is_generator = ["gen-", "verify-", "print-records"].iter().any(|it| name.starts_with(it));
    match near {
        // `-gen-op-defs` is near `-gen-op-doc`, but is no slip of the finger.
        _ if is_generator && !name.contains("-doc") => format!(
            "`-{name}` is not a documentation generator, and opbook-tblgen writes nothing else\n  \
             = help: run mlir-tblgen for this; in CMake, include Opbook.cmake instead of setting \
             MLIR_TABLEGEN_EXE, so that only `add_mlir_doc` comes here"
        ),
        Some(near) => format!("unknown option `-{name}`; did you mean `-{near}`?"),
        None => format!("unknown option `-{name}`; `-help` lists the options"),
    }
}

/// Replaces each `@file` by the words in that file.
fn expand(
    arguments: impl Iterator<Item = OsString>,
    depth: usize,
    words: &mut Vec<OsString>,
) -> Result<(), String> {
    for argument in arguments {
        let Some(path) = argument.to_str().and_then(|it| it.strip_prefix('@')) else {
            words.push(argument);
            continue;
        };
        if depth == DEEPEST_RESPONSE_FILE {
            return Err(format!("the response file `{path}` includes itself"));
        }
        let sources = opbook_source::Sources::default();
        match sources.load(path.as_ref()) {
            Ok(id) => {
                let inner = shell_words(sources.file(id).text());
                expand(inner.into_iter().map(OsString::from), depth + 1, words)?;
            }
            // Bazel has paths that begin with `@`.
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => words.push(argument),
            Err(error) => return Err(format!("cannot read the response file `{path}`: {error}")),
        }
    }
    Ok(())
}

/// Splits at blanks outside quotes. A backslash escapes, except where it separates folders.
fn shell_words(text: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = text.chars();
    while let Some(c) = characters.next() {
        match (c, quote) {
            ('\\', _) if !cfg!(windows) => {
                word.get_or_insert_default().push(characters.next().unwrap_or(c));
            }
            ('"' | '\'', None) => {
                word.get_or_insert_default();
                quote = Some(c);
            }
            (_, Some(open)) if c == open => quote = None,
            (_, None) if c.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options(line: &str) -> Result<Options, String> {
        match parse(line.split(' ').map(OsString::from))? {
            Request::Run(_, options) => Ok(*options),
            _ => Err("no run".into()),
        }
    }

    #[test]
    fn values_are_attached_or_follow() {
        let options = options("--gen-op-doc -Ia -I b --I=c -DX -dialect d -o=out in.td").unwrap();
        assert_eq!(options.includes, ["a", "b", "c"].map(PathBuf::from));
        assert_eq!(options.macros, ["X"]);
        assert_eq!(options.settings.dialect.as_deref(), Some("d"));
        assert_eq!((options.input, options.output), (Some("in.td".into()), Some("out".into())));
    }

    #[test]
    fn wrong_calls_say_what_to_do() {
        for (line, expected) in [
            ("-gen-op-defs", "run mlir-tblgen"),
            ("-gen-op-docs", "did you mean `-gen-op-doc`"),
            ("-gen-op-doc -d x", "together with -o"),
            ("-gen-op-doc a b", "`a` and `b`"),
            ("-gen-op-doc -DX=1", "no macro name"),
            ("-gen-op-doc -o", "needs a value"),
            ("-gen-op-doc -improved=maybe", "`true` or `false`"),
            ("a.td", "no generator"),
        ] {
            let message = options(line).err().unwrap();
            assert!(message.contains(expected), "{line}: {message}");
        }
    }

    #[test]
    fn response_files_quote() {
        assert_eq!(shell_words("-I'a b'\n \"\" c\r\n"), ["-Ia b", "", "c"]);
    }
}
