//! The examples in descriptions, before both judges.

mod after;
mod fragments;
mod invalid;
mod judges;
mod llvm;
mod repairs;
mod run;
#[cfg(unix)]
mod tool;

use serde_json::Value;

use crate::sandbox::{Run, Sandbox};

/// What `opbook check --format json` says.
struct Report {
    run: Run,
    json: Value,
}

impl Report {
    fn of(sandbox: &Sandbox, args: &[&str]) -> Report {
        let run = sandbox.run(&[&["check", "--format", "json"], args].concat());
        Report {
            json: serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}")),
            run,
        }
    }

    /// For a page that has these fences, each given as its words, a line end and its text.
    fn of_page(fences: &[&str], args: &[&str]) -> Report {
        Report::of(Sandbox::new().write("page.md", page(fences)), &[&["page.md"], args].concat())
    }

    fn examples(&self) -> &[Value] {
        self.json["examples"].as_array().unwrap()
    }

    /// `complete` stands for an `ok` that is.
    fn verdicts(&self) -> Vec<&str> {
        let word = |it| {
            if Value::get(it, "complete").unwrap() == true {
                "complete"
            } else {
                text(&it["verdict"])
            }
        };
        self.examples().iter().map(word).collect()
    }

    fn errors(&self) -> impl Iterator<Item = &Value> {
        self.json["diagnostics"].as_array().unwrap().iter().filter(|it| it["severity"] == "error")
    }

    /// As `rule line:column message`.
    fn findings(&self) -> Vec<String> {
        let line = |it: &Value| {
            format!(
                "{} {}:{} {}",
                text(&it["rule"]),
                it["line"],
                it["column"],
                text(&it["message"])
            )
        };
        self.errors().map(line).collect()
    }

    /// The rules of the findings that are no errors.
    fn milder_rules(&self) -> Vec<&str> {
        let all = self.json["diagnostics"].as_array().unwrap().iter();
        all.filter(|it| it["severity"] != "error").map(|it| text(&it["rule"])).collect()
    }

    fn rules(&self) -> Vec<&str> {
        self.errors().map(|it| text(&it["rule"])).collect()
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn page(fences: &[&str]) -> String {
    fences.iter().map(|fence| format!("```mlir {fence}\n```\n")).collect()
}

/// The flags that make LLVM 22's `mlir-opt` the judge, with its definitions.
fn mlir_opt() -> Option<[String; 4]> {
    mlir_opt_of(22)
}

fn mlir_opt_of(release: u32) -> Option<[String; 4]> {
    let llvm = opbook_testkit::llvm(release)?;
    let shown = |path: std::path::PathBuf| path.display().to_string();
    Some(["--opt".into(), shown(llvm.wrapper("mlir-opt")), "-I".into(), shown(llvm.include())])
}

fn borrowed(flags: &[String]) -> Vec<&str> {
    flags.iter().map(String::as_str).collect()
}
