mod claims;
mod fixes;
mod links;
mod llvm;
mod manuals;
mod prose;

use std::path::PathBuf;
use std::sync::Arc;

use opbook_check::{Level, Rule, Settings};
use opbook_project::{Inputs, Project};
use opbook_source::{Diagnostic, Overlay, apply_edits};

const PRELUDE: &str = r#"
include "mlir/IR/OpBase.td"
include "mlir/IR/EnumAttr.td"
def Farm_Dialect : Dialect { let name = "farm"; let description = "Crops."; }
class Farm_Op<string mnemonic> : Op<Farm_Dialect, mnemonic>;
def Farm_SeasonAttr : I32EnumAttr<"Season", "season", [
  I32EnumAttrCase<"Spring", 0, "spring">, I32EnumAttrCase<"Summer", 1, "summer">,
  I32EnumAttrCase<"Autumn", 2, "autumn">]>;
def Farm_ReapOp : Farm_Op<"reap"> { let summary = "Reaps a whole field"; }
"#;

/// The findings of one rule in some definitions of the dialect `farm`.
struct Found {
    project: Arc<Project>,
    definitions: String,
    findings: Vec<Diagnostic>,
}

fn check(rule: &str, definitions: &str) -> Found {
    check_in(Vec::new(), rule, definitions)
}

fn check_in(include_dirs: Vec<PathBuf>, rule: &str, definitions: &str) -> Found {
    let mut overlay = Overlay::default();
    overlay.insert("Farm.td", format!("{PRELUDE}{definitions}"));
    let inputs = Inputs::Paths(vec!["Farm.td".into()]);
    let project = Arc::new(
        Project::open(opbook_project::Settings {
            inputs,
            overlay,
            include_dirs,
            ..Default::default()
        })
        .unwrap(),
    );
    assert_eq!(project.load().diagnostics, [], "{definitions}");
    let mut settings = Settings::default();
    Rule::all().for_each(|other| settings.set_level(other, Level::Allow));
    settings.set_level(Rule::named(rule).unwrap(), Level::Warn);
    let mut findings = opbook_check::check(&project, &settings).diagnostics;
    findings.retain(|finding| finding.items != ["farm.reap"]);
    Found { project, definitions: definitions.into(), findings }
}

fn sow(body: &str) -> String {
    format!("def Farm_SowOp : Farm_Op<\"sow\"> {{\n{body}\n}}\n")
}

impl Found {
    /// The text that each finding points at.
    fn pointed(&self) -> Vec<&str> {
        self.findings.iter().map(|it| self.project.sources().slice(it.span.unwrap())).collect()
    }

    fn fixed(&self) -> String {
        let edits = self.findings.iter().flat_map(|it| &it.fix).flat_map(|fix| &fix.edits);
        apply_edits(&format!("{PRELUDE}{}", self.definitions), edits).unwrap()[PRELUDE.len()..]
            .into()
    }
}
