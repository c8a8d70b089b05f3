//! `opbook check --fix`: what it writes, and what it must never lose.

use std::fs;

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::Value;

use crate::check::{TAG, TYPO, farm, findings};
use crate::sandbox::Sandbox;

fn mended(text: &str) -> String {
    text.replace("seperate", "separate").replace("memref<f32>", "`memref<f32>`")
}

#[test]
fn fixes_that_touch_each_other_settle_in_one_run() {
    let sandbox = Sandbox::new();
    let table = ("sow", "Rows:\nCrop       Store\nseperate   memref<f32>\nrye        the the barn");
    let run = sandbox.write("Farm.td", farm(&[table])).run(&["check", "Farm.td", "--fix"]);
    assert_eq!(run.status, 0, "{run:?}");
    assert_eq!(findings(&sandbox, &["Farm.td"]), [""; 0]);
    assert!(sandbox.read("Farm.td").contains("    Rows:\n\n    | Crop     | Store"));
}

#[test]
fn a_diff_writes_nothing() {
    let (sandbox, text) = (Sandbox::new(), farm(&[TYPO]));
    let run = sandbox.write("Farm.td", &text).run(&["check", "Farm.td", "--fix", "--diff"]);
    assert!(run.stdout.starts_with("--- a/Farm.td\n+++ b/Farm.td\n@@"));
    assert!(run.stdout.contains("\n-    Sows é seperate rows.\n+    Sows é separate rows.\n"));
    assert_eq!(sandbox.read("Farm.td"), text);
}

#[test]
fn encodings_line_ends_and_stray_bytes_survive() {
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n").trim_end()).into(),
        |text| text.replacen('\n', "\r\n", 5).replace("    ", "\t").into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().map(|c| c as u8).collect(),
    ];
    for form in forms {
        let (sandbox, text) = (Sandbox::new(), farm(&[TYPO, TAG]));
        sandbox.write("my farm/Farm.td", form(&text)).run(&["check", "my farm", "--fix"]);
        assert_eq!(fs::read(sandbox.path("my farm/Farm.td")).unwrap(), form(&mended(&text)));
    }
}

#[test]
fn text_that_other_fields_are_made_of_is_left_alone() {
    let sandbox = Sandbox::new();
    let class = |name: &str| {
        format!(
            "class Named<string word> : Op<Farm, {name}> {{ let summary = word # \" rows\"; }}\n"
        )
    };
    let named = class("\"x\"").replace("{ let", "{ string tag = word; let")
        + "def A : Named<\"seperate\">;\n";
    sandbox.write("Farm.td", farm(&[TYPO]) + &named).run(&["check", "Farm.td", "--fix"]);
    assert_eq!(sandbox.read("Farm.td"), mended(&farm(&[TYPO])) + &named);

    let computed =
        farm(&[]) + &class("\"x\" # !find(word, \"pe\")") + "def A : Named<\"a seperate\">;\n";
    let run = sandbox.write("Farm.td", &computed).run(&["check", "Farm.td", "--fix"]);
    assert!(run.status == 1 && run.stderr.contains("more than documentation"), "{run:?}");
    assert_eq!(sandbox.read("Farm.td"), computed);
}

#[test]
fn included_files_are_not_written() {
    let sandbox = Sandbox::new();
    let base = farm(&[]) + "class Base : Op<Farm, \"sow\"> { let description = \"seperate\"; }\n";
    sandbox.write("Base.td", &base).write("Ops.td", "include \"Base.td\"\ndef A : Base;");
    assert!(sandbox.run(&["check", "Ops.td", "--fix"]).stdout.contains("warning[misspelling]"));
    assert_eq!(sandbox.read("Base.td"), base);
}

#[test]
fn the_table_of_rescale_in_llvm_19_becomes_one_and_no_other_field_changes() {
    let Some(llvm) = opbook_testkit::llvm(19) else { return };
    let sandbox = Sandbox::new();
    let original = fs::read(llvm.include().join("mlir/Dialect/Tosa/IR/TosaOps.td")).unwrap();
    sandbox.write("TosaOps.td", original);
    let records = || -> Value {
        let mut command = llvm.command("llvm-tblgen");
        command.args(["--dump-json", "-I"]).arg(llvm.include()).arg(sandbox.path("TosaOps.td"));
        serde_json::from_slice(&opbook_testkit::run(&mut command, "").stdout).unwrap()
    };
    let mut before = records();
    sandbox.run(&["check", "TosaOps.td", "--fix", "-I", llvm.include().to_str().unwrap()]);
    let mut after = records();

    let description =
        after["Tosa_RescaleOp"]["description"].as_str().unwrap().replace("\n    ", "\n");
    let events: Vec<_> = Parser::new_ext(&description, Options::ENABLE_TABLES).collect();
    let count =
        |tag: Tag<'_>| events.iter().filter(|event| **event == Event::Start(tag.clone())).count();
    assert_eq!((count(Tag::TableRow), count(Tag::TableCell)), (14, 15 * 3));
    for record in [&mut before, &mut after]
        .into_iter()
        .flat_map(|all| all.as_object_mut().unwrap().values_mut())
    {
        if let Some(fields) = record.as_object_mut() {
            fields.retain(|name, _| !matches!(name.as_str(), "description" | "summary" | "!locs"));
        }
    }
    assert!(before == after);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use super::*;

    #[test]
    fn a_link_that_was_given_is_followed_and_one_that_was_found_is_not() {
        let (sandbox, text) = (Sandbox::new(), farm(&[TYPO]));
        sandbox.write("outside/Farm.td", &text).write("include/Empty.td", "");
        fs::set_permissions(sandbox.path("outside/Farm.td"), fs::Permissions::from_mode(0o640))
            .unwrap();
        symlink("../outside/Farm.td", sandbox.path("include/Link.td")).unwrap();
        sandbox.run(&["check", "include", "--fix"]);
        assert_eq!(sandbox.read("outside/Farm.td"), text);
        sandbox.run(&["check", "include/Link.td", "--fix"]);
        assert_eq!(sandbox.read("outside/Farm.td"), mended(&text));
        assert!(sandbox.path("include/Link.td").is_symlink());
        assert_eq!(
            fs::metadata(sandbox.path("outside/Farm.td")).unwrap().permissions().mode() & 0o777,
            0o640
        );
    }

    #[test]
    fn a_read_only_file_is_named_and_the_others_are_mended() {
        let sandbox = Sandbox::new();
        sandbox.write("A.md", "A seperate page.").write("B.md", "A seperate page.");
        fs::set_permissions(sandbox.path("A.md"), fs::Permissions::from_mode(0o444)).unwrap();
        let run = sandbox.run(&["check", "A.md", "B.md", "--fix"]);
        assert!(
            run.status == 1 && run.stderr.contains("cannot write A.md: the file is read-only"),
            "{run:?}"
        );
        assert!(run.stdout.contains("A.md:1:3") && !run.stdout.contains("B.md"));
        assert_eq!(
            [sandbox.read("A.md"), sandbox.read("B.md")],
            ["A seperate page.", "A separate page."]
        );
    }

    /// A limit on the size of files stops a write halfway: with a signal that kills, or, where that
    /// is ignored, with an error as on a full disk.
    #[test]
    fn a_write_that_stops_halfway_leaves_the_file_whole() {
        for (trap, status) in [("", None), ("trap '' XFSZ;", Some(1))] {
            let (sandbox, text) = (Sandbox::new(), farm(&[TYPO]) + &"// filler\n".repeat(1000));
            sandbox.write("Farm.td", &text);
            let script =
                format!("{trap} ulimit -c 0; ulimit -f 2; exec \"$0\" check Farm.td --fix");
            let mut shell = Command::new("sh");
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_opbook")]).current_dir(sandbox.path(""));
            assert_eq!(opbook_testkit::run(&mut shell, "").status.code(), status);
            assert_eq!(sandbox.read("Farm.td"), text);
            if status.is_some() {
                assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 1);
            }
        }
    }
}
