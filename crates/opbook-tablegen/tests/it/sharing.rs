//! A session, which evaluates common includes once, gives just what reading each root alone does.

use std::path::Path;

use opbook_source::{FileId, Sources};
use opbook_tablegen::{Frontend, Options, Records};

/// Files whose meaning depends on what was included before them, each in its own way.
const FILES: &[&str] = &[
    "def first : User<Box<1>>;",
    "def second : User<Box<1>> { Box other = Box<2>; }",
    "def twice : User<Box<2>>; def same { bit equal = !eq(Box<2>, twice.box); }",
    "def numbered : User<Named<3>> { string name = !cast<string>(box); }",
    "def printed { string text = !repr(Box<4>); }",
    "def : Box<5>; multiclass Pair { def _a : Box<6>; } defm : Pair;",
    "def asks { bit has = !exists<User>(\"first\"); }",
    "def counts { int users = !size(!instances<User>()); }",
    "defvar size = 7; deftype Count = int;",
    "def size : Box<8>;",
    "def reads { string what = !repr(size); }",
    "class Later; def early { Later later = ?; }",
    "class Later { int n = 9; } def late : Later;",
    "#define WIDE",
    "#ifdef WIDE\ndef mode : Box<10>;\n#else\ndef mode : Box<11>;\n#endif",
    "def moded : User<mode>;",
    "defset list<Box> all = { def member : Box<12>; }",
    "let n = 13 in {\ninclude \"inner.td\"\n}",
    "include \"inner.td\"",
    "if 0 then { def never; }\n#ifdef WIDE\nelse { def otherwise; }\n#endif",
    "dump \"seen\"; class Hides<int n> : Box<0> { int m = n; }",
    "def first;",
];

const BASE: &str = "class Box<int size> { int n = size; } class User<Box b> { Box box = b; }
    class Named<int size> : Box<size> { string own = NAME; }";

/// The records with their numbers and places, their order, and the diagnostics.
fn contents(records: &Records<'_>) -> String {
    let mut json = Vec::new();
    records.write_json(&mut json).unwrap();
    let order: Vec<_> = records.all().iter().map(|it| (it.id(), it.name())).collect();
    let (classes, reported) = (Vec::from_iter(records.classes()), records.diagnostics());
    format!("{}\n{order:?}\n{classes:?}\n{reported:?}", String::from_utf8(json).unwrap())
}

/// Compares the two ways, and gives the number of roots without errors.
fn assert_alike(sources: &Sources, roots: &[FileId], include: &Path) -> usize {
    let (mut shared, mut alone) = (Frontend::new(sources), Frontend::new(sources));
    let mut session = shared.session();
    let is_sound = |&&root: &&FileId| {
        let file = sources.file(root);
        let include_dirs = vec![include.into(), file.path().parent().unwrap().into()];
        let options = Options { include_dirs, ..Options::default() };
        let (ours, expected) = (session.load(root, &options), alone.load(root, &options));
        assert!(contents(&ours) == contents(&expected), "{:?}:\n{}", file.path(), file.text());
        !ours.has_errors()
    };
    roots.iter().filter(is_sound).count()
}

#[test]
fn in_whatever_order_files_are_included() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("base.td", BASE);
    write("inner.td", "def inner : Box<0>;");
    (0..).zip(FILES).for_each(|(number, text)| write(&format!("{number}.td"), text));

    let (sources, mut random) = (Sources::default(), fastrand::Rng::with_seed(1));
    let mut root = || {
        let mut numbers: Vec<_> = (0..FILES.len()).collect();
        random.shuffle(&mut numbers);
        let includes =
            numbers[..random.usize(1..8)].iter().map(|it| format!("include \"{it}.td\"\n"));
        sources.add("root.td", format!("include \"base.td\"\n{}", String::from_iter(includes)))
    };
    let sound = (0..40).map(|_| assert_alike(&sources, &[(); 25].map(|()| root()), folder.path()));
    assert!(sound.sum::<usize>() > 400);
}

#[test]
fn for_the_roots_of_llvm_22() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let sources = Sources::default();
    let mut paths = opbook_testkit::files(&llvm.include().join("mlir"), "td");
    paths.retain(|path| path.to_string_lossy().ends_with("Ops.td"));
    let roots: Vec<_> = paths.iter().step_by(3).map(|path| sources.load(path).unwrap()).collect();
    assert!(assert_alike(&sources, &roots, &llvm.include()) > roots.len() / 2);
}

#[test]
fn a_common_record_is_made_once() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("base.td"), format!("{BASE} {}", FILES[0])).unwrap();
    let options = Options { include_dirs: vec![folder.path().into()], ..Options::default() };
    let sources = Sources::default();
    let mut frontend = Frontend::new(&sources);
    let mut session = frontend.session();
    let [one, other] = ["", "class C<int n>; defvar c = C<0>;"].map(|before| {
        let root = sources.add("root.td", format!("{before}\ninclude \"base.td\""));
        session.load(root, &options).get("first").unwrap()
    });
    assert!(std::ptr::eq(one, other));
    assert_eq!(other.record("box").unwrap().name(), "anonymous_1");
}
