//! Finding the root files of a folder, and merging what they define.

use crate::fixture::{FARM, Fixture, farm_op, messages, op_names};

const FRAGMENT: &str = "def Farm_Reap : Farm_Op<\"reap\">;\n";
const HOST: &str = "include \"Farm.td\"\ninclude \"Reap.td\"\ndef Farm_Till : Farm_Op<\"till\">;\n";

#[test]
fn a_dialect_is_merged_over_few_roots_with_each_definition_once() {
    let sow = farm_op("sow");
    let files = [("Farm.td", FARM), ("Sow.td", &*sow), ("Reap.td", FRAGMENT), ("Ops.td", HOST)];
    let fixture = Fixture::new(&files);
    let project = fixture.open(&["", "Sow.td"]);
    let loaded = project.load();
    assert_eq!(messages(&project), [""; 0]);
    assert_eq!(op_names(&loaded.own), ["farm.reap", "farm.sow", "farm.till"]);
    assert_eq!(loaded.own.dialects.len(), 1);
    let root = |root: &opbook_project::Root| fixture.name(project.sources().file(root.file).path());
    assert_eq!(loaded.roots.iter().map(root).collect::<Vec<_>>(), ["Ops.td", "Sow.td"]);
}

#[test]
fn a_fragment_is_read_through_its_host_and_only_it_is_reported_on() {
    let fixture = Fixture::new(&[("Farm.td", FARM), ("Reap.td", FRAGMENT), ("Ops.td", HOST)]);
    let project = fixture.open(&["Reap.td"]);
    assert_eq!(messages(&project), [""; 0]);
    assert_eq!(op_names(&project.load().own), ["farm.reap"]);
    assert_eq!(op_names(&project.documented()), ["farm.reap", "farm.till"]);
}

#[test]
fn a_host_may_lie_in_another_folder() {
    let host = HOST.replace("Reap.td", "farm/parts/Reap.td");
    let fixture = Fixture::new(&[
        ("include/farm/Farm.td", FARM),
        ("include/farm/parts/Reap.td", FRAGMENT),
        ("include/farm/Ops.td", &host),
    ]);
    let project = fixture.open(&["include/farm/parts"]);
    assert_eq!(messages(&project), [""; 0]);
    assert_eq!(op_names(&project.load().own), ["farm.reap"]);
}

#[test]
fn a_root_that_only_includes_stands_for_what_it_includes() {
    let files = [("Farm.td", FARM), ("Sow.td", &*farm_op("sow")), ("All.td", "include \"Sow.td\"")];
    let fixture = Fixture::new(&files);
    let project = fixture.open(&["All.td"]);
    assert_eq!(op_names(&project.load().own), ["farm.sow"]);
    assert_eq!(op_names(&project.documented()), ["farm.sow"]);
}

#[test]
fn a_file_behind_a_false_condition_or_in_a_cycle_is_still_read() {
    let guarded = |name: &str, other: &str| {
        format!("#ifndef {name}\n#define {name}\ninclude \"{other}.td\"\n{}#endif\n", farm_op(name))
    };
    let fixture = Fixture::new(&[
        ("Farm.td", FARM),
        ("Ops.td", "#ifdef NEVER\ninclude \"Sow.td\"\n#endif\n"),
        ("Sow.td", &farm_op("sow")),
        ("hen.td", &guarded("hen", "egg")),
        ("egg.td", &guarded("egg", "hen")),
    ]);
    assert_eq!(op_names(&fixture.open(&[""]).load().own), ["farm.egg", "farm.hen", "farm.sow"]);
}

#[test]
fn one_bad_root_does_not_stop_the_others() {
    let fixture = Fixture::new(&[
        ("Farm.td", FARM),
        ("Bad.td", "include \"Farm.td\"\ninclude \"OmpCommon.td\"\ninclude \"Reap.td\"\n"),
        ("Reap.td", FRAGMENT),
        ("Sow.td", &farm_op("sow")),
    ]);
    fixture.write("Wide.td", b"\xFF\xFEa");
    let project = fixture.open(&[""]);
    let loaded = project.load();
    assert_eq!(op_names(&loaded.own), ["farm.sow"]);
    let [unreadable, missing] = &loaded.diagnostics[..] else { panic!("{:?}", messages(&project)) };
    assert!(unreadable.message.contains("Wide.td") && unreadable.message.contains("UTF-16"));
    assert!(missing.help.as_ref().unwrap().contains("`omp_common_td`"));
    assert!(project.dialect("farm").unwrap().is_incomplete);
}

#[test]
fn build_folders_copies_of_llvm_and_excluded_names_are_passed_over() {
    let fixture = Fixture::new(&[
        ("opbook.toml", "exclude = [\"test\", \"lib/Old*.td\"]"),
        ("Farm.td", FARM),
        ("my lib/Sów.td", &farm_op("sow")),
        ("lib/OldOps.td", "broken"),
        ("lib/test/A.td", "broken"),
        ("out/CMakeCache.txt", ""),
        ("out/A.td", "broken"),
        (".cache/A.td", "broken"),
        ("third_party/llvm/clang/A.td", "broken"),
    ]);
    fixture.install_tree("third_party/llvm/mlir/include");
    let project = fixture.open(&[""]);
    assert_eq!(messages(&project), [""; 0]);
    assert_eq!(project.load().files.len(), 2);
    assert_eq!(op_names(&project.load().own), ["farm.sow"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_loops_end() {
    use std::os::unix::fs::symlink;
    let (sow, till) = (farm_op("sow"), farm_op("till"));
    let fixture =
        Fixture::new(&[("Farm.td", FARM), ("src/z/Sow.td", &sow), ("far/Till.td", &till)]);
    let links = [("z", "src/a"), ("..", "src/z/up"), ("../far", "src/far"), ("../src", "far/back")];
    for (target, link) in links.into_iter().chain([("loop", "src/loop"), ("z/Sow.td", "src/B.td")])
    {
        symlink(target, fixture.path(link)).unwrap();
    }
    let project = fixture.open(&["src"]);
    assert_eq!(messages(&project), [""; 0]);
    let files =
        project.load().files.iter().map(|&it| fixture.name(project.sources().file(it).path()));
    assert_eq!(files.collect::<Vec<_>>(), ["src/z/Sow.td", "src/far/Till.td"]);
    assert_eq!(op_names(&project.load().own), ["farm.sow", "farm.till"]);

    symlink("Self.td", fixture.path("src/Self.td")).unwrap();
    let project = fixture.open(&["src"]);
    assert!(matches!(messages(&project)[..], [only] if only.contains("Self.td")));
    assert_eq!(project.load().own.ops.len(), 2);
}
