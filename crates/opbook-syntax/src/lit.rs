//! Tests as LLVM's lit and `mlir-opt --split-input-file` read them.
//!
//! A `RUN:` line is data here. Nothing in this module, or built on it, runs one.

use std::ops::Range;

const MARKER: &str = "// -----";

/// The flags of `mlir-opt` that name no pass, by how they start.
const TOOL_FLAGS: [&str; 18] = [
    "allow-unregistered",
    "color",
    "debug-only",
    "dump-pass-pipeline",
    "elide-resource",
    "emit-bytecode",
    "irdl-file",
    "load-",
    "log-",
    "mlir-disable",
    "mlir-elide",
    "mlir-pass-",
    "mlir-pretty",
    "mlir-print",
    "mlir-timing",
    "mlir-use-nameloc",
    "no-implicit-module",
    "split-input-file",
];

/// The flags that name no pass, and whose names start as those of some passes do.
const WHOLE_TOOL_FLAGS: [&str; 6] =
    ["debug", "o", "verify-diagnostics", "verify-each", "verify-roundtrip", "verify-region-info"];

/// A file with at least one `RUN:` line.
#[derive(Clone, Debug)]
pub struct Test<'t> {
    /// The runs of an `*-opt` tool on the file itself that are to succeed.
    pub runs: Vec<Run>,
    /// The whole file, unless a `RUN:` line splits it.
    pub parts: Vec<Part<'t>>,
}

/// Text that a tool reads as one module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part<'t> {
    pub text: &'t str,
    /// Where it starts in the file, in bytes.
    pub offset: usize,
    /// The number of its first line, from 1.
    pub line: usize,
    /// Whether it has an `expected-error` comment, or the test as a whole is meant to fail.
    pub expects_error: bool,
}

/// The passes of one call of an `*-opt` tool, in order. A test of syntax has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub steps: Vec<Step>,
}

/// One pass of a [`Run`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub pass: String,
    /// Without the braces.
    pub options: String,
    /// The ops that it is nested in below the module, outermost first.
    pub anchors: Vec<String>,
}

impl<'t> Test<'t> {
    /// `None` if `text` has no `RUN:` line.
    pub fn parse(text: &'t str) -> Option<Test<'t>> {
        let lines = run_lines(text);
        if lines.is_empty() {
            return None;
        }
        let commands: Vec<Vec<String>> = lines.iter().flat_map(|line| commands(line)).collect();
        let has_word = |words: &[String], wanted: &str| words.iter().any(|word| word == wanted);
        let on_file: Vec<&Vec<String>> = commands.iter().filter(|it| has_word(it, "%s")).collect();
        let mut tools = on_file.iter().filter(|words| !words[0].contains("FileCheck")).peekable();
        let always_fails = tools.peek().is_some() && tools.all(|words| words[0] == "not");
        let is_failing = always_fails || directives(text, "XFAIL:").any(|it| it == "*");

        let is_split = lines.iter().any(|line| line.contains("-split-input-file"));
        let ranges = if is_split { split(text) } else { std::iter::once(0..text.len()).collect() };
        let (mut line, mut counted) = (1, 0);
        let part = |range: Range<usize>| {
            line += text[counted..range.start].matches('\n').count();
            counted = range.start;
            let own = &text[range.clone()];
            let expects_error = is_failing || own.contains("expected-error");
            Part { text: own, offset: range.start, line, expects_error }
        };
        let parts = ranges.into_iter().map(part).collect();
        Some(Test { runs: on_file.iter().filter_map(|words| Run::of(words)).collect(), parts })
    }
}

impl Run {
    /// `None` for another program, and for options that hold lit's substitutions, such as `%t`.
    fn of(words: &[String]) -> Option<Run> {
        if !words[0].ends_with("opt") {
            return None;
        }
        let mut steps = Vec::new();
        let mut words = words[1..].iter();
        while let Some(word) = words.next() {
            let flag = word.trim_start_matches('-');
            if flag.len() == word.len() || flag.is_empty() {
                continue;
            }
            let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
            if name == "pass-pipeline" || name == "p" {
                steps.extend(Step::all_of(if value.is_empty() { words.next()? } else { value }));
            } else if !WHOLE_TOOL_FLAGS.contains(&name)
                && !TOOL_FLAGS.iter().any(|it| name.starts_with(it))
            {
                steps.push(Step { pass: name.into(), options: value.into(), anchors: Vec::new() });
            }
        }
        steps.iter().all(|step| !step.options.contains('%')).then_some(Run { steps })
    }
}

impl Step {
    /// The steps of a pipeline such as `builtin.module(func.func(cse,a{b=1}))`.
    fn all_of(pipeline: &str) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut anchors: Vec<String> = Vec::new();
        let (mut start, mut braces) = (0, 0_usize);
        for (at, c) in pipeline.char_indices().chain([(pipeline.len(), ',')]) {
            match c {
                '{' => braces += 1,
                '}' => braces = braces.saturating_sub(1),
                '(' | ')' | ',' if braces == 0 => {
                    let text = pipeline[start..at].trim();
                    start = (at + 1).min(pipeline.len());
                    if c == '(' {
                        anchors.push(text.to_owned());
                    } else if !text.is_empty() {
                        let (pass, options) = text.split_once('{').unwrap_or((text, ""));
                        let is_root = |it: &String| it == "builtin.module" || it == "any";
                        steps.push(Step {
                            pass: pass.trim().to_owned(),
                            options: options.strip_suffix('}').unwrap_or(options).to_owned(),
                            anchors: anchors[usize::from(anchors.first().is_some_and(is_root))..]
                                .to_vec(),
                        });
                    }
                    if c == ')' {
                        anchors.pop();
                    }
                }
                _ => {}
            }
        }
        steps
    }

    /// `steps` in the notation of `--pass-pipeline`, without the module around them.
    pub fn pipeline(steps: &[Step]) -> String {
        let spell = |step: &Step| {
            let mut text = step.pass.clone();
            if !step.options.is_empty() {
                text = format!("{text}{{{}}}", step.options);
            }
            step.anchors.iter().rev().fold(text, |inner, anchor| format!("{anchor}({inner})"))
        };
        steps.iter().map(spell).collect::<Vec<_>>().join(",")
    }
}

/// Whether a comment, given with its `//`, speaks to lit or FileCheck rather than to a reader.
///
/// FileCheck's prefixes are the test's to choose, so any word in capitals before a colon counts.
pub fn is_directive(comment: &str) -> bool {
    let text = comment.trim_start_matches('/').trim_start();
    let is_prefix = |word: &str| {
        let word = word.strip_suffix("{LITERAL}").unwrap_or(word);
        let is_part = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || "-_".contains(c);
        word.starts_with("CHECK") || word.len() > 1 && word.chars().all(is_part)
    };
    text.split_once(':').is_some_and(|(word, _)| is_prefix(word.trim_end()))
        || comment.starts_with(MARKER)
}

/// What follows `keyword` on each line that has it.
fn directives<'t>(text: &'t str, keyword: &'t str) -> impl Iterator<Item = &'t str> {
    let rest = move |(at, _)| text[at + keyword.len()..].lines().next().unwrap_or("").trim();
    text.match_indices(keyword).map(rest)
}

/// The `RUN:` lines, with those that end in a backslash joined to the next.
fn run_lines(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for line in directives(text, "RUN:") {
        match lines.last_mut().filter(|last| last.ends_with('\\')) {
            Some(last) => {
                last.pop();
                last.push_str(line);
            }
            None => lines.push(line.to_owned()),
        }
    }
    lines
}

/// The commands of a shell line, each as its words without their quotes. None is empty.
fn commands(line: &str) -> Vec<Vec<String>> {
    let (mut commands, mut words, mut word) = (Vec::new(), Vec::new(), String::new());
    let mut quote = None;
    for c in line.chars().chain(['\n']) {
        match c {
            _ if quote == Some(c) => quote = None,
            _ if quote.is_some() => word.push(c),
            '"' | '\'' => quote = Some(c),
            ' ' | '\t' | '<' | '|' | '&' | ';' | '\n' => {
                if !word.is_empty() {
                    words.push(std::mem::take(&mut word));
                }
                if "|&;\n".contains(c) && !words.is_empty() {
                    commands.push(std::mem::take(&mut words));
                }
            }
            _ => word.push(c),
        }
    }
    commands
}

/// The bytes between the markers. Like `mlir-opt`, this splits at a marker anywhere in a line.
fn split(text: &str) -> Vec<Range<usize>> {
    let (mut ranges, mut start) = (Vec::new(), 0);
    for (at, _) in text.match_indices(MARKER) {
        if at >= start {
            ranges.push(start..at);
            start = text[at..].find('\n').map_or(text.len(), |end| at + end + 1);
        }
    }
    ranges.push(start..text.len());
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pipelines(line: &str) -> Vec<String> {
        Test::parse(line).unwrap().runs.iter().map(|run| Step::pipeline(&run.steps)).collect()
    }

    #[test]
    fn passes_are_taken_from_flags_and_pipelines() {
        for (line, expected) in [
            ("// RUN: a-opt %s --verify-diagnostics | a-opt -cse | FileCheck %s", &[""][..]),
            (
                "// RUN: a-opt -b=c=1 \"--d=e=2 f\" -o %t --mlir-to-g <%s",
                &["b{c=1},d{e=2 f},mlir-to-g"],
            ),
            ("// RUN: a-opt %s \\\r\n// RUN:   --cse\r\n// RUN: a-opt %s", &["cse", ""]),
            (
                "// RUN: a-opt --pass-pipeline='builtin.module(a.b(c, d{e=f(g,h)}),i)' %s",
                &["a.b(c),a.b(d{e=f(g,h)}),i"],
            ),
            ("// RUN: a-opt --export=dir=%t %s; a-translate %s && not a-opt --b %s", &[]),
        ] {
            assert_eq!(pipelines(line), expected, "{line}");
        }
    }

    #[test]
    fn only_a_test_that_asks_for_it_is_split() {
        let body = "a\n// -----\n// expected-error @+1 {{no}}\nb\n// -----\nc\n";
        let parts = |run: &str| {
            let text = format!("// RUN: {run}\n{body}");
            let parts = Test::parse(&text).unwrap().parts;
            parts.iter().map(|it| (it.line, it.expects_error)).collect::<Vec<_>>()
        };
        assert_eq!(parts("a-opt -split-input-file %s"), [(1, false), (4, true), (7, false)]);
        assert_eq!(parts("a-opt %s"), [(1, true)]);
        assert!(Test::parse(body).is_none());
    }

    #[test]
    fn a_test_that_is_meant_to_fail_expects_an_error() {
        for text in ["// RUN: not a-opt %s 2>&1 | FileCheck %s", "// RUN: a-opt %s\n// XFAIL: *"] {
            assert!(Test::parse(text).unwrap().parts[0].expects_error, "{text}");
        }
    }

    #[test]
    fn directives_are_told_from_remarks() {
        assert!(
            ["// CHECK-NEXT: a", "//RUN: a", "// B5-DAG{LITERAL}: a"].into_iter().all(is_directive)
        );
        assert!(!["// Note: a", "// a", "// The KEY: a"].into_iter().any(is_directive));
    }
}
