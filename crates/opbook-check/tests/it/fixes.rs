//! What the fixes of the prose rules write, and how safe each is.

use opbook_source::Safety::{self, Safe, Unsafe};

use crate::{check, sow};

fn described(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(|it| format!("  {it}").trim_end().to_owned()).collect();
    let format =
        "let arguments = (ins AnyFloat:$x);\nlet assemblyFormat = \"$x attr-dict `:` type($x)\";";
    sow(&format!("{format}\nlet description = [{{\n{}\n}}];", lines.join("\n")))
}

#[track_caller]
fn assert_fix(rule: &str, text: &str, safety: Safety, expected: &str) {
    let found = check(rule, &described(text));
    let safeties: Vec<_> =
        found.findings.iter().flat_map(|it| &it.fix).map(|it| it.safety).collect();
    assert!(
        !safeties.is_empty() && safeties.iter().all(|it| *it == safety),
        "{text}: {safeties:?}"
    );
    assert_eq!(found.fixed(), described(expected));
    assert_eq!(check(rule, &found.fixed()).findings, [], "{expected}");
}

#[test]
fn a_typo_with_several_readings_is_left_to_a_person() {
    assert_fix(
        "misspelling",
        "Sacks thare are depent, and involed.",
        Unsafe,
        "Sacks there are depend, and involved.",
    );
    assert_fix("misspelling", "It recieves teh ouput.", Safe, "It receives the output.");
}

#[test]
fn a_drawing_is_fenced_whole() {
    let matrix = "[ 1  1  2  2 ]\n[ 1  1  2  2 ]\n[ 4  4  5  5 ]\n...\n[ 10 10 11 11 ]";
    let legend = "Total: [beds, rows * plants, kilos]\n        ^     ^              ^\n       where  how many       how much";
    assert_fix(
        "collapsed-table",
        &format!("Like this:\n\n{matrix}\n\nThe yield is:\n\n{legend}"),
        Safe,
        &format!("Like this:\n\n```text\n{matrix}\n```\n\nThe yield is:\n\n```text\n{legend}\n```"),
    );
    assert_fix("collapsed-table", matrix, Safe, &format!("```text\n{matrix}\n```"));
}

#[test]
fn no_break_spaces_keep_a_description_from_being_aligned() {
    let text = "let description = [{\n    Moves it.\n\n    day {\n\u{a0} \u{a0}   hour {\n        fetch\n      }\n    }\n  }];";
    let found = check("accidental-code-block", &sow(text));
    assert_eq!(found.findings.len(), 1);
    assert_eq!(found.findings[0].fix, None);
}

#[test]
fn lost_markup_is_kept() {
    for (text, safety, expected) in [
        (
            "Computes a*b + c*d, and calls __init__.",
            Safe,
            "Computes a\\*b + c\\*d, and calls `__init__`.",
        ),
        ("Takes a ptr<p> or a list<td> value.", Safe, "Takes a `ptr<p>` or a `list<td>` value."),
        ("[The handbook]\n(https://example.org)", Safe, "[The handbook](https://example.org)"),
        ("It matches `{{%.*}}`.", Unsafe, "It matches `{{[%].*}}`."),
        ("```mlir after=p{flag}\nx\n```", Safe, "```mlir after=p{flag=true}\nx\n```"),
        ("```text\nsow [{rows = 2}\\]\n```", Safe, "```text\nsow [{rows = 2} ]\n```"),
        ("Takes `a[i_{0\\}\\]`.", Safe, "Takes `a[i_{0} ]`."),
        ("Example:\nfarm.sow %a : f32", Safe, "Example:\n```mlir\nfarm.sow %a : f32\n```"),
        (
            "Example:\n\n    farm.sow %a : f32",
            Unsafe,
            "Example:\n\n```mlir\nfarm.sow %a : f32\n```",
        ),
    ] {
        assert_fix("lost-markup", text, safety, expected);
    }
}

#[test]
fn ir_outside_a_fence_is_fenced_rather_than_escaped() {
    let ir = "%b = \"farm.mill\"(%a) : (tensor<f32>) -> tensor<f32>";
    assert_fix(
        "swallowed-html",
        &format!("Example:\n{ir}"),
        Safe,
        &format!("Example:\n```mlir\n{ir}\n```"),
    );
}

#[test]
fn house_styles_of_examples_are_respelt() {
    let (good, bad) = ("farm.sow %a : f32", "farm.sow %a : i32");
    assert_fix(
        "broken-example",
        &format!("```mlir\n{good}\n\n==>\n\n{good}\n```"),
        Safe,
        &format!("```mlir\n{good}\n```\n\n==>\n\n```mlir\n{good}\n```"),
    );
    for (lead_in, safety) in
        [("This one is invalid, as it is no float:", Safe), ("Integers make this illegal:", Unsafe)]
    {
        let text = |words: &str| format!("{lead_in}\n\n```mlir{words}\n{bad}\n```");
        assert_fix("broken-example", &text(""), safety, &text(" invalid"));
    }
    let found = check(
        "broken-example",
        &described(&format!("An invalid seed gives poison.\n\n```mlir\n{bad}\n```")),
    );
    assert!(!found.fixed().contains("mlir invalid"));
}

#[test]
fn a_misspelt_language_is_mended() {
    let fence = |language: &str| format!("```{language}\n%a = farm.x %b\n```");
    assert_fix("unknown-fence-word", &fence("milr"), Safe, &fence("mlir"));
    assert_eq!(check("unknown-fence-word", &described(&fence("llir"))).findings, []);
}

#[test]
fn hugo_builds_what_is_mended_and_stops_at_what_is_reported() {
    let Some(hugo) = opbook_testkit::program("hugo") else { return };
    let site = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("hugo-spellings");
    let builds = |page: &str| {
        for (name, text) in [
            ("content/a.md", page),
            ("layouts/_default/single.html", "{{.Content}}"),
            ("hugo.toml", ""),
        ] {
            std::fs::create_dir_all(site.join(name).parent().unwrap()).unwrap();
            std::fs::write(site.join(name), text).unwrap();
        }
        let mut hugo = std::process::Command::new(&hugo);
        hugo.args(["--quiet", "--renderToMemory", "--source"])
            .arg(&site)
            .output()
            .unwrap()
            .status
            .success()
    };
    let texts = [
        "```mlir after=p{flag}\nx\n```",
        "```mlir invalid under=p{sizes=2,4}\nx\n```",
        "```mlir\nfarm.sow {{%a}}\n// CHECK: {{%.*}}\n```",
    ];
    let page = |text: &str| format!("Text.\n\n{text}\n");
    // Hugo 0.111 still takes any braces on a fence's first line, where 0.168 stops.
    assert!(!builds(&page(texts[2])));
    let fixed = check("lost-markup", &described(&texts.join("\n\n"))).fixed();
    let description = fixed.split_once("[{\n").unwrap().1.rsplit_once("}];").unwrap().0;
    assert!(builds(&page(description)), "{description}");
}
