//! `opbook check` and `opbook explain`.

use serde_json::Value;

use crate::sandbox::Sandbox;

/// A dialect with an op for each name and description.
pub(crate) fn farm(ops: &[(&str, &str)]) -> String {
    let mut text = String::from(
        "include \"mlir/IR/OpBase.td\"\ndef Farm : Dialect { let name = \"farm\"; }\n",
    );
    for (name, description) in ops {
        let description = description.replace('\n', "\n    ");
        text += &format!(
            "def Op_{name} : Op<Farm, \"{name}\"> {{\n  let description = [{{\n    {description}\n  }}];\n}}\n"
        );
    }
    text
}

pub(crate) const TYPO: (&str, &str) = ("sow", "Sows é seperate rows.");
pub(crate) const TAG: (&str, &str) = ("reap", "Fills a memref<f32>.");

/// The errors and warnings of a run, as `severity rule item`.
pub(crate) fn findings(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    let run = sandbox.run(&[&["check", "--format", "json"], args].concat());
    let json: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    let listed =
        json["diagnostics"].as_array().unwrap().iter().filter(|it| it["severity"] != "note");
    listed
        .map(|it| format!("{} {} {}", it["severity"], it["rule"], it["items"][0]).replace('"', ""))
        .collect()
}

#[test]
fn a_finding_points_at_the_word_and_gaps_are_counted() {
    let sandbox = Sandbox::new();
    let run = sandbox.write("Farm.td", farm(&[TYPO])).run(&["check", "Farm.td"]);
    let expected = "\
warning[misspelling]: `seperate` is a misspelling of `separate`
 --> Farm.td:5:12
  |
5 |     Sows é seperate rows.
  |            ^^^^^^^^
  |
  = note: in `farm.sow`
  = help: `opbook check --fix` will write `separate`

notes: 1 missing-description, 1 missing-example, 1 missing-summary (`--notes` lists them)
";
    assert!(run.stdout.starts_with(expected), "{}", run.stdout);
    assert_eq!(run.status, 0);
    assert!(sandbox.run(&["check", "Farm.td", "--notes"]).stdout.contains("note[missing-summary]"));
    assert_eq!(sandbox.run(&["check", "Farm.td", "--deny-warnings"]).status, 1);
}

#[test]
fn the_last_level_wins_and_flags_win_over_the_configuration() {
    let sandbox = Sandbox::new();
    sandbox
        .write("Farm.td", farm(&[TYPO, TAG]))
        .write("opbook.toml", "paths = [\".\"]\n[rules]\nmisspelling = \"deny\"\n");
    assert_eq!(
        findings(&sandbox, &[]),
        ["error misspelling farm.sow", "error swallowed-html farm.reap"]
    );
    let flags = [
        "--warn",
        "swallowed-html",
        "--allow",
        "misspelling,swallowed-html",
        "--warn",
        "misspelling",
    ];
    assert_eq!(findings(&sandbox, &flags), ["warning misspelling farm.sow"]);

    let run = sandbox.run(&["check", "--allow", "mispelling"]);
    assert!(run.status == 2 && run.stderr.contains("did you mean `misspelling`?"), "{run:?}");
    let run = sandbox.write("opbook.toml", "[rules]\nphrases = \"deny\"\n").run(&["check", "."]);
    assert!(run.status == 2 && run.stderr.contains("opbook.toml:2:1"), "{run:?}");
}

#[test]
fn a_project_bans_phrases_and_accepts_words() {
    let sandbox = Sandbox::new();
    sandbox
        .write("Farm.td", farm(&[TYPO]))
        .write("opbook.toml", "words = [\"seperate\"]\n[phrases]\n\"SOWS É\" = \"\"\n");
    assert_eq!(findings(&sandbox, &["."]), ["warning phrase farm.sow"]);
}

#[test]
fn markdown_pages_are_checked_and_their_links_followed() {
    let sandbox = Sandbox::new();
    sandbox
        .write("docs/Soil.md", "# Soil\n\n## Clay\n")
        .write("Farm.td", farm(&[("sow", "[a](Soil.md#clay)")]));
    sandbox.write(
        "docs/Guide.md",
        "---\ntitle: a seperate <b>\n---\n[a](Soil.md#clay) [b](Soil.md#sand)\n\n```text\n",
    );
    assert_eq!(
        findings(&sandbox, &["Farm.td", "docs/Guide.md"]),
        ["warning broken-link Guide.md", "error unclosed-fence Guide.md"]
    );
}

#[test]
fn coverage_is_printed_and_gated() {
    let sandbox = Sandbox::new();
    let run = sandbox.write("Farm.td", farm(&[TYPO])).run(&[
        "check",
        ".",
        "--coverage",
        "--min-coverage",
        "50",
    ]);
    assert!(
        run.stdout.contains(
            "farm.sow          -          yes          0/0        (generated)          1\n"
        ),
        "{}",
        run.stdout
    );
    assert!(run.status == 0 && run.stdout.contains("coverage: 50.0% over 1 op"));
    let run = sandbox.run(&["check", ".", "--min-coverage", "50.1"]);
    assert!(run.status == 1 && run.stdout.contains("below the 50.1% asked for"), "{run:?}");
}

#[test]
fn one_bad_root_does_not_stop_the_others() {
    let sandbox = Sandbox::new();
    sandbox.write("Bad.td", "include \"Missing.td\"").write("Farm.td", farm(&[TYPO]));
    assert_eq!(
        findings(&sandbox, &["."]),
        ["error missing-include null", "warning misspelling farm.sow"]
    );
}

#[test]
fn markdown_that_nests_too_deep_is_refused_with_the_remedy() {
    for text in [
        "> ".repeat(10_000) + "x",
        "- ".repeat(10_000) + "x",
        "*a ".repeat(10_000) + &"b* ".repeat(10_000),
    ] {
        let run = Sandbox::new().write("Deep.md", text).run(&["check", "Deep.md"]);
        assert!(run.status == 1 && run.stdout.contains("OPBOOK_LIMITS=nesting=N"), "{run:?}");
    }
}

#[test]
fn explain_prints_a_manual_or_suggests_a_name() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["explain", "stale-name"]).stdout.contains("Default: warning."));
    assert!(
        sandbox
            .run(&["explain"])
            .stdout
            .lines()
            .any(|line| line.starts_with("long-line") && line.contains(" off "))
    );
    let run = sandbox.run(&["explain", "stale-names"]);
    assert!(run.status == 2 && run.stderr.contains("did you mean `stale-name`?"));
}
