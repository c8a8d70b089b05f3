//! `opbook-tblgen`, beside mlir-tblgen.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use opbook_prose::slug;
use opbook_testkit::Llvm;
use rayon::prelude::*;

use crate::sandbox::{Run, Sandbox};

const GENERATORS: [&str; 9] = [
    "-gen-dialect-doc",
    "-gen-op-doc",
    "-gen-attrdef-doc",
    "-gen-typedef-doc",
    "-gen-enum-doc",
    "-gen-pass-doc",
    "-gen-op-interface-docs",
    "-gen-attr-interface-docs",
    "-gen-type-interface-docs",
];
const HUGO: &str = "-allow-hugo-specific-features";

const TWO_DIALECTS: &str = r#"include "mlir/IR/OpBase.td"
def Farm : Dialect { let name = "farm"; let cppNamespace = "::farm"; }
def Town : Dialect { let name = "town"; let cppNamespace = "::town"; }
def SowOp : Op<Farm, "sow">;
def ShopOp : Op<Town, "shop">;
"#;
/// Needs no include.
const ONE_PASS: &str = r#"class PassBase; def P : PassBase { string argument = "p"; }"#;

fn ours() -> Command {
    Command::new(env!("CARGO_BIN_EXE_opbook-tblgen"))
}

fn quirks() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/quirks.td")
}

/// Holds our status, page and depfile to LLVM's, and gives what we printed.
fn compare(llvm: &Llvm, file: &Path, flags: &[&str]) -> Run {
    let [(ours, our_files), (peer, peer_files)] =
        [ours(), llvm.command("mlir-tblgen")].map(|mut command| {
            let sandbox = Sandbox::new();
            command
                .current_dir(sandbox.path(""))
                .args(flags)
                .arg(file)
                .args(["-o", "out.md", "-d", "out.d"]);
            command.arg("-I").arg(file.parent().unwrap()).arg("-I").arg(llvm.include());
            let run = Run::of(&mut command, "");
            (run, ["out.md", "out.d"].map(|name| fs::read(sandbox.path(name)).unwrap_or_default()))
        });
    let case = format!("{} {flags:?}", file.display());
    assert_eq!(ours.status, peer.status, "{case}\n{}\n{}", ours.stderr, peer.stderr);
    for (our_file, peer_file) in our_files.iter().zip(&peer_files).filter(|_| peer.status == 0) {
        let [a, b] = [peer_file, our_file].map(|bytes| String::from_utf8_lossy(bytes));
        assert!(
            our_file == peer_file,
            "{case}\n{}",
            similar::TextDiff::from_lines(&a, &b).unified_diff()
        );
    }
    ours
}

/// With `OPBOOK_EXHAUSTIVE` set, every generator runs on every file, which takes minutes. Otherwise
/// a file gets those for what it defines, and the others take turns.
#[test]
fn pages_and_depfiles_equal_those_of_llvm_22() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let is_exhaustive = std::env::var_os("OPBOOK_EXHAUSTIVE").is_some();
    let files = opbook_testkit::files(&llvm.include().join("mlir"), "td");
    let pages = files.par_iter().enumerate().map(|(index, file)| {
        let text = fs::read_to_string(file).unwrap();
        let signs = [
            "Op<",
            "\0",
            "\0",
            "\0",
            "\0",
            "Pass<",
            ": OpInterface<",
            "AttrInterface<",
            "TypeInterface<",
        ];
        let mut pages = 0;
        for (turn, (generator, sign)) in GENERATORS.into_iter().zip(signs).enumerate() {
            let flags: &[&[&str]] = match (is_exhaustive, text.contains(sign) || index % 9 == turn)
            {
                (true, _) => &[&[], &[HUGO]],
                (false, true) if index % 2 == 0 => &[&[HUGO]],
                (false, true) => &[&[]],
                (false, false) => &[],
            };
            for flags in flags.iter().map(|flags| [&[generator], *flags].concat()) {
                let run = compare(&llvm, file, &flags);
                let choices = run.stderr.split('`').filter(|it| it.starts_with("-dialect="));
                let runs =
                    choices.map(|choice| compare(&llvm, file, &[&flags[..], &[choice]].concat()));
                pages += usize::from(run.status == 0) + runs.filter(|run| run.status == 0).count();
            }
        }
        pages
    });
    let pages: usize = pages.sum();
    println!("{pages} pages are equal");
    assert!(pages > 300, "only {pages} pages were compared");
}

#[test]
fn quirks_equal_those_of_llvm_22() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let sandbox = Sandbox::new();
    let odd = b"def Odd : Op<Farm, \"odd\"> { let description = [{\r\n  caf\xE9\r\n\r\n   b\r\n  }]; }\r\n";
    sandbox.write("quirks.td", [&fs::read(quirks()).unwrap(), &odd[..]].concat());
    let file = sandbox.path("quirks.td");
    for generator in GENERATORS {
        assert_eq!(compare(&llvm, &file, &[generator]).status, 0);
    }
    for flags in [
        &["--gen-dialect-doc", HUGO, "--dialect", "farm"][..],
        &["-gen-dialect-doc", "-op-exclude-regex=."],
        &["-gen-op-doc", "-op-include-regex", "^farm\\.(i[[:digit:]]|z)$", "-op-exclude-regex=3"],
        &["-gen-op-doc", "-strip-prefix=", "-allow-hugo-specific-features=false", "-DNAME"],
        &["-gen-pass-doc", "-gen-op-doc", "--strip-prefix=::mlir::f", "-dialect=other"],
        &["-gen-typedef-doc", "-typedefs-dialect=x", "-attrdefs-dialect=x", "-name=x", "-color=0"],
        &[
            "-gen-enum-doc",
            "--long-string-literals=0",
            "-no-warn-on-unused-template-args",
            "-on-deprecated=none",
        ],
    ] {
        assert_eq!(compare(&llvm, &file, flags).status, 0);
    }
}

#[test]
fn a_file_that_two_names_reach_is_once_in_the_depfile() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let file = llvm.include().join("mlir/IR/OpBase.td");
    let sandbox = Sandbox::new();
    sandbox.write("a.td", "include \"OpBase.td\"\ninclude \"mlir/IR/OpBase.td\"\n");
    let folder = format!("-I{}", file.parent().unwrap().display());
    assert_eq!(compare(&llvm, &sandbox.path("a.td"), &["-gen-op-doc", &folder]).status, 0);
}

#[test]
fn failures_name_their_cause() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let sandbox = Sandbox::new();
    let deprecated =
        "def Old : Deprecated<\"use New\">; def User { list<Deprecated> all = [Old]; }";
    sandbox.write("two.td", format!("{TWO_DIALECTS}{deprecated}")).write("pass.td", ONE_PASS);
    sandbox.write(
        "base.td",
        "include \"mlir/IR/DialectBase.td\" def D : Dialect { let name = \"d\"; }",
    );
    for (file, flags, expected) in [
        ("two.td", &["-gen-dialect-doc"][..], "choose `-dialect=farm` or `-dialect=town`"),
        ("two.td", &["-gen-dialect-doc", "-dialect=city"], "there is no dialect `city`"),
        ("two.td", &["-gen-op-doc", "-on-deprecated=error"], "use New"),
        ("pass.td", &["-gen-dialect-doc"], "no dialect was found"),
        ("base.td", &["-gen-dialect-doc"], "the class `Op` is not defined"),
        ("pass.td", &["-gen-op-doc"], "the class `Op` is not defined"),
        ("none.td", &["-gen-op-doc"], "cannot read"),
    ] {
        let run = compare(&llvm, &sandbox.path(file), flags);
        assert!(run.status == 1 && run.stderr.contains(expected), "{run:?}");
    }
}

/// mlir-tblgen 22 cannot read these trees, so each release's own says what the page must list.
#[test]
fn older_trees_give_the_sections_that_their_own_release_gives() {
    for llvm in [13, 14, 15, 16, 19].into_iter().filter_map(opbook_testkit::llvm) {
        for (generator, file, marks) in [
            ("-gen-op-doc", "Dialect/Tosa/IR/TosaOps.td", "### `"),
            ("-gen-typedef-doc", "IR/BuiltinTypes.td", "### "),
            ("-gen-attrdef-doc", "IR/BuiltinAttributes.td", "### "),
            ("-gen-pass-doc", "Transforms/Passes.td", "### `"),
            ("-gen-op-interface-docs", "Interfaces/ControlFlowInterfaces.td", "## "),
        ] {
            let [ours, peer] = [ours(), llvm.command("mlir-tblgen")].map(|mut command| {
                command.arg(generator).arg(llvm.include().join("mlir").join(file));
                let page = Run::of(command.arg("-I").arg(llvm.include()), "").stdout;
                let names = page
                    .lines()
                    .filter_map(|line| line.strip_prefix(marks)?.split(['`', ' ']).next());
                names.map(str::to_owned).collect::<BTreeSet<_>>()
            });
            assert!(peer.len() > 2);
            assert_eq!(ours, peer, "{}", llvm.include().display());
        }
    }
}

#[test]
fn it_takes_standard_input_and_response_files() {
    let sandbox = Sandbox::new();
    sandbox.write("flags", "'-gen-pass-doc'\n-o \"a page.md\"");
    assert_eq!(Run::of(ours().current_dir(sandbox.path("")).arg("@flags"), ONE_PASS).status, 0);
    assert!(sandbox.read("a page.md").ends_with("### `-p`\n"));
    assert!(
        Run::of(ours().args(["--dump-json", "-"]), ONE_PASS).stdout.contains("\"argument\":\"p\"")
    );
}

#[test]
fn an_unchanged_page_keeps_its_time_only_on_request() {
    let sandbox = Sandbox::new();
    let page = sandbox.path("page.md");
    let keeps_time = |flags: &[&str]| {
        fs::File::options()
            .append(true)
            .create(true)
            .open(&page)
            .unwrap()
            .set_modified(SystemTime::UNIX_EPOCH)
            .unwrap();
        assert_eq!(
            Run::of(ours().arg("-gen-pass-doc").arg("-o").arg(&page).args(flags), ONE_PASS).status,
            0
        );
        page.metadata().unwrap().modified().unwrap() == SystemTime::UNIX_EPOCH
    };
    assert!(!keeps_time(&["--write-if-changed"]));
    assert!(keeps_time(&["--write-if-changed"]));
    assert!(!keeps_time(&[]));
}

#[cfg(unix)]
#[test]
fn the_null_device_stays_a_device() {
    let run =
        Run::of(ours().args(["-gen-pass-doc", "-o", "/dev/null", "-write-if-changed"]), ONE_PASS);
    assert_eq!((run.status, &*run.stdout), (0, ""));
    assert!(!Path::new("/dev/null").is_file());
}

#[test]
fn improved_pages_obey_the_dialect_flag() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let mut command = ours();
    command.args(["-gen-op-doc", "-dialect=farm", "--improved", "-I"]).arg(llvm.include());
    let page = Run::of(&mut command, TWO_DIALECTS).stdout;
    assert!(page.contains("### `farm.sow`") && !page.contains("town"), "{page}");
}

#[test]
fn improved_pages_keep_the_old_anchors() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    for (generator, file, marks) in [
        ("-gen-dialect-doc", "Dialect/Arith/IR/ArithOps.td", "### "),
        ("-gen-op-doc", "Dialect/Tosa/IR/TosaOps.td", "### "),
        ("-gen-typedef-doc", "IR/BuiltinTypes.td", "### "),
        ("-gen-attrdef-doc", "Dialect/LLVMIR/LLVMAttrDefs.td", "### "),
        ("-gen-enum-doc", "Dialect/LLVMIR/LLVMEnums.td", "### "),
        ("-gen-pass-doc", "Transforms/Passes.td", "### "),
        ("-gen-op-interface-docs", "Interfaces/ControlFlowInterfaces.td", "## "),
    ] {
        let page = |command: &mut Command| {
            command.arg(generator).arg(llvm.include().join("mlir").join(file));
            Run::of(command.arg("-I").arg(llvm.include()), "").stdout
        };
        let (old, new) = (page(&mut llvm.command("mlir-tblgen")), page(ours().arg("--improved")));
        let headings = new.lines().filter(|line| line.starts_with('#'));
        let anchors: BTreeSet<_> =
            headings.map(|line| slug(line.trim_start_matches('#'))).collect();
        let wanted: Vec<_> =
            old.lines().filter_map(|line| line.strip_prefix(marks)).map(slug).collect();
        assert!(wanted.len() > 2);
        for anchor in wanted {
            assert!(
                anchors.contains(&anchor) || new.contains(&format!("<a id=\"{anchor}\">")),
                "{file}: {anchor}"
            );
        }
    }
}

#[test]
fn on_a_tree_after_22_every_generator_obeys_the_dialect_and_ops_are_sorted() {
    let sandbox = Sandbox::new();
    let classes = "class Dialect { string name; string cppNamespace; }\n\
                   class Op<Dialect d, string n> { Dialect opDialect = d; string opName = n; }";
    sandbox.write("tree/mlir/IR/OpBase.td", classes);
    sandbox.write("Farm.td", format!("{TWO_DIALECTS}def ZOp : Op<Farm, \"aerate\">;"));
    let listed = |major: u32, flags: &[&str]| {
        sandbox
            .write("tree/llvm/Config/llvm-config.h", format!("#define LLVM_VERSION_MAJOR {major}"));
        let mut command = ours();
        command
            .current_dir(sandbox.path(""))
            .args(["-gen-op-doc", "Farm.td", "-Itree"])
            .args(flags);
        let run = Run::of(&mut command, "");
        let headings =
            run.stdout.lines().filter_map(|line| line.strip_prefix("### `")?.split('`').next());
        (run.status, headings.collect::<Vec<_>>().join(" "))
    };
    assert_eq!(listed(22, &["-dialect=farm"]), (0, "town.shop farm.sow farm.aerate".into()));
    assert_eq!(listed(23, &["-dialect=farm"]), (0, "farm.aerate farm.sow".into()));
    assert_eq!(
        listed(23, &["-dialect=farm", "-keep-op-source-order"]),
        (0, "farm.sow farm.aerate".into())
    );
    assert_eq!(listed(23, &[]).0, 1);
}
