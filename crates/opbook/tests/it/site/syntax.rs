//! The syntax on an op's page, read as a pattern, must match a use that `mlir-opt` has accepted.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::text_of;
use crate::sandbox::Sandbox;

/// The notation that the manual describes.
#[derive(Debug)]
enum Pattern {
    Token(String),
    /// A token that starts with this character.
    Sigil(char),
    /// Tokens with balanced brackets, among which there are values only if this is set.
    Anything(bool),
    /// What C++ parses, which can open a bracket that another part closes.
    Cpp,
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    /// Any number, with commas between.
    List(Box<Pattern>),
}

fn optional(pattern: Pattern) -> Pattern {
    Pattern::Choice(vec![pattern, Pattern::Sequence(Vec::new())])
}

fn tokens(text: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""(\\.|[^"\\])*"|->|>=|<=|[%^@][\w$.#]+|[!#]?[\w$.]+|\S"#).unwrap()
    });
    TOKEN.find_iter(text).map(|it| it.as_str()).collect()
}

fn literal(text: &str) -> Pattern {
    Pattern::Sequence(tokens(text).into_iter().map(|it| Pattern::Token(it.into())).collect())
}

/// The classes and texts of the pieces of one line of a syntax.
fn pieces(line: &str) -> Vec<(String, String)> {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"<span class="(\w)">([^<]*)</span>|<[^>]*>|([^<]+)"#).unwrap()
    });
    let piece = |it: regex_lite::Captures<'_>| {
        let text = text_of(it.get(2).or(it.get(3))?.as_str());
        Some((it.get(1).map_or("", |it| it.as_str()).to_owned(), text.trim().to_owned()))
    };
    PIECE.captures_iter(line).filter_map(piece).filter(|it| !it.1.is_empty()).collect()
}

/// Reads up to the end of a group.
fn read(
    pieces: &mut impl Iterator<Item = (String, String)>,
    rules: &BTreeMap<String, Vec<String>>,
) -> Pattern {
    let (mut choices, mut row) = (Vec::new(), Vec::new());
    let dictionary = |open, close| {
        optional(Pattern::Sequence(vec![literal(open), Pattern::Anything(false), literal(close)]))
    };
    while let Some((class, text)) = pieces.next() {
        let next = match (&*class, &*text) {
            ("m", "(") => read(pieces, rules),
            ("m", ")") => break,
            ("m", ")?") => {
                choices.push(Pattern::Sequence(std::mem::take(&mut row)));
                break;
            }
            ("m", "|") => {
                choices.push(Pattern::Sequence(std::mem::take(&mut row)));
                continue;
            }
            ("m", "…") => Pattern::List(Box::new(row.pop().unwrap())),
            ("m", "?") => optional(row.pop().unwrap()),
            ("m", "attr-dict") => dictionary("{", "}"),
            ("m", "prop-dict") => dictionary("<{", "}>"),
            ("m", custom) if custom.starts_with("custom<") => {
                read(pieces, rules);
                Pattern::Cpp
            }
            ("m", "regions" | "successors") => Pattern::Anything(true),
            // The name of a region, between the braces that are one item with it.
            ("m", _) => {
                let open = row.pop().unwrap();
                let (_, rest) = pieces.next().unwrap();
                let region = Pattern::Sequence(vec![open, Pattern::Anything(true), literal("}")]);
                if rest == "}" {
                    region
                } else {
                    Pattern::Sequence(vec![region, literal(&rest[1..])])
                }
            }
            ("v", name) if let Some(keywords) = rules.get(name).filter(|it| !it.is_empty()) => {
                let keyword = || Pattern::Choice(keywords.iter().map(|it| literal(it)).collect());
                Pattern::Sequence(vec![
                    keyword(),
                    Pattern::List(Box::new(Pattern::Sequence(vec![literal("|"), keyword()]))),
                ])
            }
            ("v", name) if !name.starts_with('$') => Pattern::Sigil(name.chars().next().unwrap()),
            ("v", _) => Pattern::Anything(false),
            ("t", name) if name.starts_with("type(") => Pattern::Anything(false),
            _ => {
                row.extend(tokens(&text).into_iter().map(|it| Pattern::Token(it.into())));
                continue;
            }
        };
        row.push(next);
    }
    choices.push(Pattern::Sequence(row));
    Pattern::Choice(choices)
}

/// Where `pattern` can end if it starts at one of `starts`.
fn ends(pattern: &Pattern, text: &[&str], starts: &BTreeSet<usize>) -> BTreeSet<usize> {
    let after = |test: &dyn Fn(&str) -> bool| {
        starts
            .iter()
            .filter(|&&at| text.get(at).is_some_and(|it| test(it)))
            .map(|at| at + 1)
            .collect()
    };
    match pattern {
        Pattern::Token(token) => after(&|it| it == token),
        Pattern::Sigil(sigil) => after(&|it| it.starts_with(*sigil)),
        Pattern::Sequence(all) => all.iter().fold(starts.clone(), |at, it| ends(it, text, &at)),
        Pattern::Choice(all) => all.iter().flat_map(|it| ends(it, text, starts)).collect(),
        Pattern::Cpp => {
            let bracket = optional(Pattern::Choice(vec![literal("("), literal(")")]));
            let parts = vec![Pattern::Anything(true), bracket, Pattern::Anything(true)];
            ends(&Pattern::Sequence(parts), text, starts)
        }
        Pattern::List(item) => {
            let (mut all, mut last) = (starts.clone(), ends(item, text, starts));
            while !last.is_subset(&all) {
                all.extend(&last);
                last = ends(item, text, &ends(&literal(","), text, &last));
            }
            all
        }
        Pattern::Anything(has_values) => {
            let mut all = starts.clone();
            for &start in starts {
                let mut depth = 0;
                for (at, token) in text.iter().enumerate().skip(start) {
                    depth += i32::from(["(", "[", "{", "<"].contains(token));
                    depth -= i32::from([")", "]", "}", ">"].contains(token));
                    if depth < 0 || token.starts_with('%') && !has_values {
                        break;
                    }
                    all.extend((depth == 0).then_some(at + 1));
                }
            }
            all
        }
    }
}

/// Whether the syntax on `page` matches from the name of `op` in `module` to the end of a line or region.
fn matches(page: &str, op: &str, module: &str) -> bool {
    let syntax =
        page.split("<pre class=\"syntax\">").nth(1).unwrap().split("</pre>").next().unwrap();
    let mut lines = syntax.split("<span class=\"line\">").skip(1);
    let first = lines.next().unwrap();
    let rule = |line: &str| {
        let pieces = pieces(line);
        let keywords = pieces.iter().filter(|it| it.0 == "k" || it.0 == "s").map(|it| it.1.clone());
        let is_cut = pieces.iter().any(|it| it.1 == "…");
        (pieces[0].1.clone(), keywords.filter(|_| !is_cut).collect())
    };
    let rules = lines.map(rule).collect();
    let pattern = read(&mut pieces(first.split_once("</b>").unwrap().1).into_iter(), &rules);
    let (mut text, mut line_ends) = (Vec::new(), BTreeSet::new());
    for line in module.lines() {
        text.extend(tokens(line));
        line_ends.insert(text.len());
    }
    line_ends.extend((0..text.len()).filter(|&at| text[at] == "}"));
    let starts = (0..text.len()).filter(|&at| text[at] == op).map(|at| at + 1).collect();
    !ends(&pattern, &text, &starts).is_disjoint(&line_ends)
}

/// Gives how many ops of the dialects under `path` have an assembly format, and how many of them
/// had a use to match.
fn hold_against_mlir_opt(path: &str) -> Option<(usize, usize)> {
    let (llvm, sandbox) = (opbook_testkit::llvm(22)?, Sandbox::new());
    let [include, opt] =
        [llvm.include(), llvm.wrapper("mlir-opt")].map(|it| it.display().to_string());
    let run = sandbox.run(&[
        "doc",
        &format!("{include}/{path}"),
        "-I",
        &include,
        "--generate-examples=never",
        "-o",
        "site",
    ]);
    assert_eq!(run.status, 0, "{run:?}");
    let mut pages = BTreeMap::new();
    let mut files = opbook_testkit::files(&sandbox.path("site"), "html");
    files.retain(|it| it.file_name().unwrap().to_string_lossy().starts_with("op."));
    for file in files {
        let page = std::fs::read_to_string(&file).unwrap();
        let name = page
            .split("<pre class=\"syntax\">")
            .nth(1)
            .and_then(|it| it.split_once("<b>")?.1.split_once("</b>"));
        if let Some((name, _)) = name.filter(|it| it.0.contains('.') && !it.0.starts_with("&quot;"))
        {
            pages.insert(name.to_owned(), page.clone());
        }
    }
    let names: Vec<&str> = pages.keys().map(String::as_str).collect();
    let made = sandbox
        .run(&[&["example", "-I", &include, "--opt", &opt, "--budget=40"], &names[..]].concat())
        .stdout;
    // What mlir-opt prints is in the op's own syntax, whoever wrote the input.
    let printed = opbook_testkit::run(
        llvm.command("mlir-opt").args(["--split-input-file", "--mlir-print-local-scope"]),
        made,
    );
    let printed = String::from_utf8(printed.stdout).unwrap();
    let mut uses: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for module in printed.split("// -----") {
        let words: BTreeSet<&str> =
            tokens(module).into_iter().filter(|it| pages.contains_key(*it)).collect();
        words.into_iter().for_each(|op| uses.entry(op).or_default().push(module));
    }
    let mut wrong = Vec::new();
    for (op, modules) in &uses {
        let unmatched = modules.iter().take(3).find(|module| !matches(&pages[*op], op, module));
        wrong.extend(unmatched.map(|module| {
            let syntax = pages[*op]
                .split("<pre class=\"syntax\">")
                .nth(1)
                .unwrap()
                .split("</pre>")
                .next()
                .unwrap();
            format!(
                "{}\n{}\n",
                text_of(syntax),
                module.lines().find(|it| it.contains(op)).unwrap().trim()
            )
        }));
    }
    assert!(
        wrong.is_empty(),
        "{} of {} do not match:\n{}",
        wrong.len(),
        uses.len(),
        wrong.join("\n")
    );
    println!("{} of {} ops were matched", uses.len(), pages.len());
    Some((pages.len(), uses.len()))
}

#[test]
fn the_syntax_of_arith_matches_what_mlir_opt_prints() {
    let Some((ops, matched)) = hold_against_mlir_opt("mlir/Dialect/Arith/IR/ArithOps.td") else {
        return;
    };
    assert!(ops >= 45 && matched + 2 >= ops, "{matched} of {ops}");
}

#[test]
#[ignore = "it takes minutes"]
fn the_syntax_of_all_of_llvm_22_matches_what_mlir_opt_prints() {
    let Some((ops, matched)) = hold_against_mlir_opt("mlir") else { return };
    assert!(matched * 100 >= ops * 90, "{matched} of {ops}");
}

#[test]
fn a_wrong_syntax_does_not_match() {
    let page = r#"<pre class="syntax"><span class="line"><b>a.b</b> <span class="v">%x</span> <span class="k">to</span> <span class="t">type(%x)</span></span></pre>"#;
    assert!(matches(page, "a.b", "a.b %0 to tensor<2xf32>\n"));
    for wrong in ["a.b %0 : f32", "a.b to f32", "a.b %0, %1 to f32", "a.b %0 to f32, %1"] {
        assert!(!matches(page, "a.b", wrong), "{wrong}");
    }
}
