//! The forms in which `opbook check` prints its findings.

use serde_json::{Value, json};

use crate::check::{TAG, TYPO, farm};
use crate::sandbox::{Run, Sandbox};

fn output(format: &str, text: &str) -> String {
    Sandbox::new().write("a, b/Farm.td", text).run(&["check", "a, b", "--format", format]).stdout
}

#[test]
fn json_has_every_finding_with_its_place() {
    let json: Value = serde_json::from_str(&output("json", &farm(&[TYPO]))).unwrap();
    assert_eq!((&json["version"], &json["examples"]), (&json!(1), &json!([])));
    let [.., typo] = &json["diagnostics"].as_array().unwrap()[..] else { panic!() };
    let fields = ["rule", "severity", "items", "line", "column"].map(|name| &typo[name]);
    assert_eq!(json!(fields), json!(["misspelling", "warning", ["farm.sow"], 5, 12]));
    assert_eq!(json["diagnostics"][0]["severity"], "note");
}

#[test]
fn github_gets_a_command_for_each_finding() {
    let expected = "::warning file=a%2C b/Farm.td,line=5,endLine=5,col=12,endColumn=20,title=misspelling::a, b/Farm.td:5: [misspelling] `seperate` is a misspelling of `separate`\n";
    assert!(output("github", &farm(&[TYPO])).starts_with(expected));
}

#[test]
fn sarif_has_rules_regions_and_fixes() {
    let sarif: Value = serde_json::from_str(&output("sarif", &farm(&[TYPO]))).unwrap();
    let (run, result) = (&sarif["runs"][0], &sarif["runs"][0]["results"][0]);
    assert!(
        run["tool"]["driver"]["rules"]
            .as_array()
            .unwrap()
            .iter()
            .any(|rule| rule["id"] == result["ruleId"])
    );
    let region = json!({"startLine": 5, "startColumn": 12, "endLine": 5, "endColumn": 20});
    let artifact = json!({"uri": "a%2C%20b/Farm.td"});
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({"artifactLocation": artifact, "region": region})
    );
    let replacement = json!({"deletedRegion": region, "insertedContent": {"text": "separate"}});
    assert_eq!(
        result["fixes"][0]["artifactChanges"],
        json!([{"artifactLocation": artifact, "replacements": [replacement]}])
    );
}

#[test]
fn github_gets_paths_from_the_top_and_sarif_that_it_accepts() {
    let sandbox = Sandbox::new();
    let broken = ("reap", "```mlir\n\"farm.reap\"() {a = 1 : () -> ()\n```");
    sandbox.write(".git/HEAD", "").write("compiler/opbook.toml", "paths = [\"include\"]");
    sandbox.write("compiler/include/Farm.td", farm(&[TYPO, broken]));
    sandbox.write("compiler/include/Lost.td", "include \"Gone.td\"");
    let output = |format| {
        let args = ["check", "--min-coverage", "99", "--format", format];
        Run::of(sandbox.command().current_dir(sandbox.path("compiler")).args(args), "").stdout
    };
    assert!(output("github").contains("::warning file=compiler/include/Farm.td,line=5,"));

    let sarif: Value = serde_json::from_str(&output("sarif")).unwrap();
    let rules = sarif["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    for rule in rules {
        assert!(rule["fullDescription"]["text"].is_string());
        assert_ne!(rule["defaultConfiguration"]["level"], "none");
    }
    let results = sarif["runs"][0]["results"].as_array().unwrap();
    assert!(results.len() >= 4, "{results:?}");
    for result in results {
        assert!(rules.iter().any(|rule| rule["id"] == result["ruleId"]), "{result}");
        let uri = &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
        assert!(uri.as_str().unwrap().starts_with("compiler/"), "{result}");
        let message = result["message"]["text"].as_str().unwrap();
        assert!(!message.replace("{{", "").replace("}}", "").contains(['{', '}']), "{message}");
    }
}

#[test]
fn junit_fails_the_definitions_with_errors() {
    let xml = output("junit", &farm(&[TYPO, TAG]));
    assert!(xml.contains("tests=\"3\" failures=\"1\""), "{xml}");
    assert!(xml.contains("name=\"farm.reap\"><failure type=\"swallowed-html\""));
    assert!(xml.contains("name=\"farm.sow\"><system-out>a, b/Farm.td:5:12: warning[misspelling]"));
    assert!(xml.contains("write `\\&lt;`"));
}

#[test]
fn no_text_of_a_file_steers_a_terminal_or_forges_an_annotation() {
    let hostile = "x\\n::error::forged \x1B[2J\u{9B} ##[error] <a>";
    let text = farm(&[]) + &format!("def A : Op<Farm, \"{hostile}\"> {{ let description = [{{\n::error::seperate \x1B[2J\r::error::\n}}]; }}\n").replace("::seperate", ":: seperate");
    let sandbox = Sandbox::new();
    sandbox.write("Farm.td", text);
    let formats = ["text", "json", "github", "sarif", "junit"].map(|format| ["--format", format]);
    for args in formats.into_iter().chain([["--fix", "--diff"]]) {
        let run =
            sandbox.run(&[&["check", "Farm.td", "--notes", "--coverage"], &args[..]].concat());
        let all = run.stdout + &run.stderr;
        assert!(all.contains("seperate"), "{args:?}: {all}");
        assert!(
            !all.contains(|c: char| c.is_control() && c != '\n') && !all.contains("##["),
            "{args:?}: {all:?}"
        );
        assert!(
            !all.lines().any(|line| line.trim_start().starts_with("::error")),
            "{args:?}: {all}"
        );
    }
}
