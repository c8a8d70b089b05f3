//! Dialects that are loaded by name.

use opbook_project::{Inputs, Project, Provenance, Settings};

use crate::fixture::{FARM, Fixture, farm_op, op_names};

#[test]
fn a_dialect_is_gathered_from_files_that_the_input_does_not_include() {
    let barn = "include \"mlir/IR/OpBase.td\"\ninclude \"farm/Farm.td\"\n";
    let by_multiclass =
        "include \"farm/Farm.td\"\nmulticlass M { def _x : Farm_Op<NAME>; }\ndefm reap : M;";
    let fixture = Fixture::new(&[
        ("include/farm/Farm.td", FARM),
        ("include/farm/Sow.td", &farm_op("sow")),
        ("include/farm/more/Reap.td", by_multiclass),
        ("include/farm/Unrelated.td", "this is never evaluated"),
        ("lib/Barn.td", barn),
    ]);
    let project = fixture.open(&["lib/Barn.td"]);
    let farm = project.dialect("farm").unwrap();
    assert_eq!(op_names(&farm.model), ["farm.reap", "farm.sow"]);
    assert!(!farm.is_incomplete && farm.diagnostics.is_empty());
    assert!(project.dialect("orchard").is_none());
}

#[test]
fn definitions_come_before_include_folders_and_those_before_the_bundle() {
    let arith = |op| format!("{}def X : Farm_Op<\"{op}\">;", FARM.replace("\"farm\"", "\"arith\""));
    let fixture = Fixture::new(&[("td/A.td", &arith("given")), ("inc/B.td", &arith("included"))]);
    let open = |td: &[&str], include: &[&str]| {
        let paths = |names: &[&str]| names.iter().map(|name| fixture.path(name)).collect();
        let (inputs, include_dirs) = (Inputs::Definitions(paths(td)), paths(include));
        let project = Project::open(Settings { inputs, include_dirs, ..Settings::default() });
        project.unwrap().dialect("arith").unwrap()
    };
    assert_eq!(op_names(&open(&["td/A.td"], &["inc"]).model), ["arith.given"]);
    assert_eq!(op_names(&open(&[], &["inc"]).model), ["arith.included"]);
    let bundled = open(&[], &[]);
    assert!(bundled.provenance == Provenance::Bundled && bundled.model.op("arith.addi").is_some());
}

#[test]
fn the_bundled_dialects_are_the_default_inputs() {
    let project = Project::open(Settings::default()).unwrap();
    let loaded = project.load();
    assert_eq!(loaded.diagnostics, []);
    let mut names: Vec<&str> = loaded.own.dialects.iter().map(|dialect| &*dialect.name).collect();
    names.sort();
    assert_eq!(names, opbook_bundled::dialects().collect::<Vec<_>>());
}

#[test]
fn a_dialect_is_found_however_its_name_is_computed() {
    let written = r#"def Farm_Dialect : Dialect { let name = "farm";"#;
    for computed in [
        r#"defvar n = "farm"; def Farm_Dialect : Dialect { let name = n;"#,
        r#"def Farm_Dialect : Dialect { let name = "fa" # "rm";"#,
        r#"class Mine<string a, string n> : Dialect { let name = n; } def Farm_Dialect : Mine<"x", "farm"> {"#,
    ] {
        let farm = FARM.replace(written, computed);
        let fixture =
            Fixture::new(&[("Farm.td", &farm), ("Sow.td", &farm_op("sow")), ("A.td", "class A;")]);
        let found = fixture.open(&["A.td"]).dialect("farm").expect(computed);
        assert_eq!(op_names(&found.model), ["farm.sow"]);
    }
}

#[test]
fn a_file_in_another_encoding_is_found_too() {
    let fixture = Fixture::new(&[("Farm.td", FARM)]);
    let wide = format!("\u{FEFF}{}", farm_op("till"));
    fixture.write("Till.td", wide.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let farm = fixture.open(&["Farm.td"]).dialect("farm").unwrap();
    assert_eq!(op_names(&farm.model), ["farm.till"]);
}

#[test]
fn the_projects_dialects_are_found_on_the_include_path_of_its_build() {
    let fixture = Fixture::new(&[
        ("src/farm/Farm.td", FARM),
        ("src/farm/Sow.td", &farm_op("sow")),
        ("lib/Barn.td", "include \"farm/Farm.td\""),
    ]);
    fixture.install_tree(".llvm");
    let folders = format!("{};{}", fixture.path("src").display(), fixture.path(".llvm").display());
    fixture.write("build/tablegen_compile_commands.yml", format!("  includes: \"{folders}\"\n"));
    let farm = fixture.open(&["lib/Barn.td"]).dialect("farm").unwrap();
    assert_eq!(op_names(&farm.model), ["farm.sow"]);
}
