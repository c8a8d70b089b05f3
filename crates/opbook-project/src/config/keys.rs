//! Every key of `opbook.toml`: its meaning, an example and how it is read.
//!
//! The reference page and the file that `opbook init` writes are made from this list.

use opbook_source::{Diagnostic, Limit};

use super::parse::Entry;
use super::{Config, Level, Phrase, RuleLevel};

/// A key, or a table whose keys the user chooses.
pub struct Key {
    /// The table that it stands in; empty at the top.
    pub table: &'static str,
    /// Empty where the user chooses the keys.
    pub name: &'static str,
    /// Sentences, in Markdown.
    pub meaning: &'static str,
    /// TOML, without the table's header.
    pub example: &'static str,
    pub(super) read: fn(&mut Config, &Entry<'_>) -> Result<(), Box<Diagnostic>>,
}

macro_rules! key {
    ($table:literal $name:literal, $meaning:literal, $example:literal,
     $($field:ident).+ = |$entry:ident| $value:expr) => {
        Key {
            table: $table,
            name: $name,
            meaning: $meaning,
            example: $example,
            read: |config, $entry| {
                config.$($field).+ = $value;
                Ok(())
            },
        }
    };
}

/// Keys of one table stand together, and those at the top come first.
pub const KEYS: &[Key] = &[
    key!("" "paths",
        "What to read when a command is given no path: `.td` files, Markdown files, folders and \
         globs.",
        r#"paths = ["include", "docs/*.md"]"#,
        paths = |entry| entry.paths()?),
    key!("" "exclude",
        "Files and folders to pass over while searching a folder. A pattern without `/` matches a \
         name at any depth, and `*` stands for any text.",
        r#"exclude = ["test", "lib/Bindings/*.td"]"#,
        exclude = |entry| entry.patterns()?),
    key!("" "includes",
        "Folders to search for includes, after those of `-I`.",
        r#"includes = ["third_party/llvm-td"]"#,
        includes = |entry| entry.paths()?),
    key!("" "defines",
        "Preprocessor macros, as `-D` defines them.",
        r#"defines = ["WITH_EXPERIMENTAL_OPS"]"#,
        defines = |entry| entry.strings()?),
    key!("" "cpp",
        "Folders that hold the C++ of the dialects, whose parsers opbook reads. By default, the \
         project's folder, less what `exclude` names. An empty list turns this off. `--cpp` wins \
         over it.",
        r#"cpp = ["lib", "include"]"#,
        cpp = |entry| Some(entry.paths()?)),
    key!("" "tests",
        "Folders that hold the lit tests, from which opbook takes examples. By default, the \
         project's folder, less what `exclude` names. An empty list turns this off. `--tests` \
         wins over it.",
        r#"tests = ["test/Dialect"]"#,
        tests = |entry| Some(entry.paths()?)),
    key!("" "opt",
        "The project's own `*-opt`, which then judges the examples. A bare name is looked up on \
         `PATH`. The language server never starts it.",
        r#"opt = "build/bin/my-opt""#,
        opt = |entry| Some(entry.program()?)),
    key!("" "opt-timeout",
        "Seconds after which `opt` is stopped, and the example at hand counts as unchecked.",
        "opt-timeout = 60",
        opt_timeout = |entry| Some(entry.count()?)),
    key!("" "trusted-passes",
        "Passes whose options may hold paths in an example's pipeline. Such a pass can read and \
         write files.",
        r#"trusted-passes = ["transform-preload-library"]"#,
        trusted_passes = |entry| entry.strings()?),
    key!("" "baseline",
        "The file in which `opbook check --write-baseline` records known findings.",
        r#"baseline = "docs/opbook-baseline.txt""#,
        baseline = |entry| Some(entry.path()?)),
    key!("" "words",
        "Words that the `misspelling` rule must accept.",
        r#"words = ["nd", "inout"]"#,
        words = |entry| entry.strings()?),
    key!("" "line-length",
        "The columns beyond which the `long-line` rule, if it is on, reports a line.",
        "line-length = 100",
        line_length = |entry| Some(entry.count()?)),
    Key {
        table: "rules",
        name: "",
        meaning: "A rule's level: `allow`, `note`, `warn` or `deny`. The flags `--allow`, \
                  `--warn` and `--deny` win over it.",
        example: "missing-example = \"warn\"\nstray-backtick = \"allow\"",
        read: |config, entry| {
            let level = match entry.string()? {
                "allow" | "off" => Level::Allow,
                "note" => Level::Note,
                "warn" | "warning" => Level::Warn,
                "deny" | "error" => Level::Deny,
                _ => return Err(entry.expected("\"allow\", \"note\", \"warn\" or \"deny\"")),
            };
            config.rules.push(RuleLevel { rule: entry.key.into(), span: entry.key_span, level });
            Ok(())
        },
    },
    Key {
        table: "phrases",
        name: "",
        meaning: "Phrases that the `phrase` rule reports, each with what to write instead, or \
                  with an empty string.",
        example: "\"in order to\" = \"to\"\n\"obviously\" = \"\"",
        read: |config, entry| {
            if entry.key.trim().is_empty() {
                return Err(entry.at_key("a banned phrase cannot be empty"));
            }
            let replacement = Some(entry.string()?.to_owned()).filter(|it| !it.is_empty());
            config.phrases.push(Phrase { banned: entry.key.into(), replacement });
            Ok(())
        },
    },
    Key {
        table: "validation",
        name: "",
        meaning: "For a dialect, the pipeline that refuses what its specification forbids. The \
                  `wrong-table` rule has `opt` run it on each row of a table of types.",
        example: "farm = \"farm-validate\"",
        read: |config, entry| {
            config.validation.push((entry.key.into(), entry.string()?.into()));
            Ok(())
        },
    },
    key!("site" "title",
        "The site's name.",
        r#"title = "My compiler's dialects""#,
        site.title = |entry| Some(entry.string()?.into())),
    key!("site" "pages",
        "Markdown files, folders and globs to publish beside the generated pages. `opbook check` \
         checks them too when it is given no path.",
        r#"pages = ["docs/Rationale.md"]"#,
        site.pages = |entry| entry.paths()?),
    key!("site" "source-url",
        "Where links to the source lead. `{path}` is relative to the project's folder.",
        r#"source-url = "https://example.org/repo/blob/main/{path}#L{line}""#,
        site.source_url = |entry| Some(entry.source_url()?.into())),
    key!("site" "changes-since",
        "An earlier state of the dialects: a Git revision, a `model.json` or a folder. The site \
         gets a page of what has changed since, and marks what is new or changed.",
        r#"changes-since = "v1.4""#,
        site.changes_since = |entry| Some(entry.string()?.into())),
    key!("site" "flavor",
        "What publishes the Markdown: `github`, `hugo`, `mkdocs` or `sphinx`. Pages are written, \
         and links checked, as it reads them. `--flavor` wins over it.",
        r#"flavor = "hugo""#,
        site.flavor = |entry| Some(entry.one_of(&["github", "hugo", "mkdocs", "sphinx"])?.into())),
    Key {
        table: "limits",
        name: "",
        meaning: "Bounds on what an input may cost. `OPBOOK_LIMITS=key=number,…` in the \
                  environment wins over them.",
        example: "evaluation-steps = 100_000_000",
        read: |config, entry| {
            let limit = Limit::named(entry.key).map_err(|message| entry.at_key(message))?;
            config.limits.set(limit, entry.count()?);
            Ok(())
        },
    },
];
