//! What each rule finds, where it points, and what it leaves alone.

use opbook_check::Rule;

use crate::{check, sow};

const ARGUMENTS: &str = "let arguments = (ins AnyType:$seeds, I32Attr:$row_count, I32Attr:$depth, Farm_SeasonAttr:$season);";

fn described(text: &str) -> String {
    sow(&format!("{ARGUMENTS}\nlet description = [{{\n  {}\n}}];", text.replace('\n', "\n  ")))
}

fn assert_finds(rule: &str, cases: &[(&str, &[&str])]) {
    for (text, expected) in cases {
        assert_eq!(check(rule, &described(text)).pointed(), *expected, "{text}");
    }
}

#[test]
fn stale_names() {
    assert_finds(
        "stale-name",
        &[
            ("Sows row_total rows.", &["row_total"]),
            ("Sows `$seed`.", &["$seed"]),
            ("The `depth`, `season` and `nRows` attributes apply.", &["nRows"]),
            ("- `seeds`: what\n- `depth`: how deep\n- `soil`: where", &["soil"]),
            ("Each `seed` operand, `getRowCount` and `rowCount` are fine.", &[]),
            ("Like the `$display` task, or `$finish`, for $abc + b$.", &[]),
            ("With `$depth`: plough -to $field now.", &[]),
            ("The `row_limit` clause, depth_x and `row_span` with `row_count`.", &[]),
            ("Fills row_X, of row_width cells; call it before row_start.", &[]),
            ("The op is annotated with a `row_mark` attribute.", &[]),
            ("The `src_addr` operand is that of the hardware.", &[]),
            ("The `storageType` parameter of the element type.", &[]),
        ],
    );
}

#[test]
fn unknown_enum_cases() {
    assert_finds(
        "unknown-enum-case",
        &[
            ("One of \"spring\", \"summer\", or \"winter\".", &["winter"]),
            ("Either `spring` or `autum`.", &["autum"]),
            ("- warm (`summer`)\n- mild (`Spring`)\n- cold (`winter`)", &["winter"]),
            ("`spring` (March), `summer` for rye, or `winter` if it is cold.", &["winter"]),
            ("One of `{spring, summer, winter}`.", &["winter"]),
            (
                "| When | Why |\n|-|-|\n| `spring` | a |\n| `summer` | b |\n| `fall` | c |",
                &["fall"],
            ),
            ("`season`: when (e.g., spring, summer, winter, etc.).", &["winter"]),
            ("In spring, summer and winter, `season` is spring, summer or the like.", &[]),
            ("With `spring`, `summer` and `depth`; or `spring` and `frost`.", &[]),
        ],
    );
}

#[test]
fn words() {
    assert_finds(
        "misspelling",
        &[
            ("Seperate rows of\nof seeds.", &["Seperate", "of\n  of"]),
            ("`seperate`, a/seperate, Mr Seperate, <https://x.org/seperate>; that that.", &[]),
        ],
    );
    assert_finds(
        "phrase",
        &[
            ("Has Exactly\nsame rows.", &["Exactly\n  same"]),
            ("As follow-up, `more then` consists in cutting.", &[]),
        ],
    );
}

#[test]
fn lists_and_backticks() {
    assert_finds(
        "collapsed-list",
        &[
            ("Needs:\n2. rain\n3. sun", &["2. rain\n  3. sun"]),
            ("Where:\n`a`: rain\n`b`: sun", &["`a`: rain\n  `b`: sun"]),
            ("Ways:<br>\nGross: y = x + c<br>\nNet: y = x<br>", &[]),
            ("The rows in [a, a\n+ 1] and rule\n(2) of the text.", &[]),
        ],
    );
    assert_finds("stray-backtick", &[("A `` ` `` and a \\` show.", &[])]);
    let found = check("stray-backtick", &described("`a` and `b, then `c`."));
    let start = found.findings[0].span.unwrap().start as usize - crate::PRELUDE.len();
    assert!(found.definitions[start..].starts_with("`b,"));
}

#[test]
fn copied_text_and_examples() {
    assert_finds(
        "copied-text",
        &[("The `reap` op cuts.", &["reap"]), ("The `sow` op is unlike the `reap` op.", &[])],
    );
    let pair = r#"def Max : Farm_Op<"max"> { let summary = "The minimum yield"; }
                  def Min : Farm_Op<"min"> { let summary = "Least yield"; }"#;
    assert_eq!(check("copied-text", pair).pointed(), ["The minimum yield"]);
    assert_finds(
        "example-without-op",
        &[
            ("```mlir\nfarm.sow_all %x\n```", &["farm.sow_all"]),
            ("```mlir\nfarm.reap %x\n```\n```mlir\n\"farm.sow\"()\n```", &[]),
            ("```c++\nfarm.reap(x);\n```", &[]),
        ],
    );
}

#[test]
fn what_is_right_in_its_own_place_passes() {
    let definitions = r#"
        include "mlir/Pass/PassBase.td"
        def Muck : Farm_Op<"muck-out"> { let description = "```mlir\n\"farm.muck-out\"() : () -> ()\n```"; }
        def Sow : Pass<"farm-sow"> { let options = [Option<"w", "record-weather", "int", "1", "Rows">]; }
        def Reap : Pass<"farm-reap"> {
          let options = [Option<"w", "reap-record-weather", "int", "1",
            "A name, or `` for none, or `x`. Like the `record-weather` option in sowing.">];
        }"#;
    for rule in ["example-without-op", "stale-name", "stray-backtick"] {
        assert_eq!(check(rule, definitions).findings, [], "{rule}");
    }
}

#[test]
fn restructured_text_is_not_held_to_the_rules_of_markdown() {
    let text = "Sows.\n\n.. note::\n\n    The field must be bare when it is sown with rye.";
    assert_finds("accidental-code-block", &[(text, &[])]);
    let plain = text.replace(".. note::", "Note:");
    assert_finds(
        "accidental-code-block",
        &[(&plain, &["The field must be bare when it is sown with rye."])],
    );
}

#[test]
fn a_summary_may_start_with_any_character() {
    for summary in ["\u{A0}sows", "élève", "`sow`"] {
        assert_eq!(
            check("summary-style", &sow(&format!("let summary = \"{summary}\";"))).findings,
            []
        );
    }
}

#[test]
fn links() {
    assert_finds(
        "broken-link",
        &[
            ("[a](#nowhere), [b](Nowhere.md)", &["[a](#nowhere)", "[b](Nowhere.md)"]),
            (
                "## Soil\n[a](#soil), [b](#farmreap-farmreapop), [c](https://x.org), [`other.op`]",
                &[],
            ),
        ],
    );
}

#[test]
fn every_kind_of_description_is_read() {
    let definitions = r#"
        include "mlir/IR/AttrTypeBase.td"
        include "mlir/Pass/PassBase.td"
        def T : TypeDef<Farm_Dialect, "Seed"> { let mnemonic = "seed"; let description = "seperate"; }
        def I : OpInterface<"Growing"> { let methods = [InterfaceMethod<"seperate", "int", "age">]; }
        def P : Pass<"plough"> { let options = [Option<"d", "d", "int", "0", "seperate">]; }
        def O : Farm_Op<"sow"> { let arguments = (ins Arg<AnyType, "seperate">:$x); }"#;
    let items: Vec<_> =
        check("misspelling", definitions).findings.into_iter().flat_map(|it| it.items).collect();
    assert_eq!(items, ["!farm.seed", "Growing", "plough", "farm.sow"]);
}

#[test]
fn shared_text_is_reported_once_and_allowed_by_definition() {
    let definitions = r#"
        class Base<string name> : Farm_Op<name> { let description = name # " is seperate"; }
        def A : Base<"a">;
        // opbook: allow(phrase, misspelling)
        def B : Base<"b">;
        def C : Base<"c">; // opbook: allow(misspelling)
        def D : Base<"d">;
        def E : Base<"e"> {
          // opbook: allow(misspelling)
        }"#;
    let found = check("misspelling", definitions);
    assert_eq!(found.pointed(), ["seperate"]);
    assert_eq!(found.findings[0].items, ["farm.a", "farm.d"]);
}

#[test]
fn fixes_of_any_text_keep_the_file_readable_and_the_words_whole() {
    let parts = [
        "\n",
        "\n  ",
        "\n      ",
        "\n\n  ",
        "\r\n",
        "\t",
        " ",
        "   ",
        "```",
        "`",
        "- ",
        "|",
        "|---|",
        "<",
        ">",
        "<b>",
        "é",
        "rye",
        "rye    oats",
        "$",
        "$row_x",
        "the the",
        "] ",
        "} ",
        "[",
        "](#x)",
        "\\",
        "\"",
        "1. ",
        "> ",
        ":",
    ];
    let mut random = fastrand::Rng::with_seed(2);
    let mut text = || -> String {
        (0..random.usize(..30)).map(|_| parts[random.usize(..parts.len())]).collect()
    };
    let op = |index| {
        format!(
            "def A{index} : Farm_Op<\"a{index}\"> {{ {ARGUMENTS} let description = [{{{}}}]; }}\n",
            text()
        )
    };
    let definitions: String = (0..200).map(op).collect();
    for rule in Rule::all() {
        let mut found = check(rule.name, &definitions);
        // It is meant to drop one of two equal words.
        found
            .findings
            .retain(|it| !it.message.contains("is doubled") || it.message.contains("`the`"));
        // Findings in one description may share their edits' places.
        found.findings.dedup_by(|a, b| a.items == b.items);
        let fixed = found.fixed();
        if fixed != definitions {
            assert_eq!(check(rule.name, &fixed).project.load().own.ops.len(), 201);
            for word in ["rye", "oats", "é"] {
                assert_eq!(
                    fixed.matches(word).count(),
                    definitions.matches(word).count(),
                    "{}",
                    rule.name
                );
            }
        }
    }
}
