//! Finding a project's C++ and its lit tests.

use std::path::PathBuf;

use opbook_project::{Inputs, Project, Settings};

use crate::fixture::{FARM, Fixture};

fn farm() -> Fixture {
    Fixture::new(&[
        ("include/Farm.td", FARM),
        ("include/Farm.h", ""),
        ("lib/Farm.cpp", ""),
        ("test/sow.mlir", ""),
        ("build/CMakeCache.txt", ""),
        ("build/Made.cpp", ""),
        ("build/made.mlir", ""),
    ])
}

fn names(fixture: &Fixture, paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| fixture.name(path)).collect()
}

#[test]
fn by_default_they_are_in_the_projects_folder_but_not_in_its_build() {
    let fixture = farm();
    let project = fixture.open(&["include"]);
    assert_eq!(names(&fixture, project.cpp_files()), ["include/Farm.h", "lib/Farm.cpp"]);
    assert_eq!(names(&fixture, project.test_files()), ["test/sow.mlir"]);
}

#[test]
fn an_empty_list_turns_them_off_and_the_command_line_wins() {
    let fixture = farm();
    fixture.write("opbook.toml", "cpp = []\ntests = [\"test\"]");
    let open = |tests: &str| {
        let inputs = Inputs::Paths(vec![fixture.path("include")]);
        Project::open(Settings {
            inputs,
            tests: Some(vec![fixture.path(tests)]),
            ..Settings::default()
        })
    };
    let project = open("build").unwrap();
    assert!(project.cpp_files().is_empty());
    assert_eq!(names(&fixture, project.test_files()), ["build/made.mlir"]);
    assert!(open("absent").err().unwrap().to_string().contains("absent"));
}
