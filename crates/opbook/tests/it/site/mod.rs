//! The HTML site and `opbook serve`. What needs a browser is in `tests/browser`.

mod guides;
mod ops;
mod serve;
mod syntax;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use opbook_testkit::{Llvm, files, program, repository, required};

use crate::doc::FARM;
use crate::sandbox::{Run, Sandbox};

fn read_site(folder: &Path) -> BTreeMap<PathBuf, String> {
    let paths = ["html", "js", "css"].into_iter().flat_map(|extension| files(folder, extension));
    paths
        .map(|path| (path.strip_prefix(folder).unwrap().into(), fs::read_to_string(&path).unwrap()))
        .collect()
}

/// The values of an attribute. Text has its quotes escaped, so this finds only real ones.
fn values<'p>(page: &'p str, attribute: &str) -> Vec<&'p str> {
    page.split(&format!(" {attribute}=\""))
        .skip(1)
        .filter_map(|rest| rest.split('"').next())
        .collect()
}

/// What a reader sees of `html`.
fn text_of(html: &str) -> String {
    let text: String = html
        .split('<')
        .enumerate()
        .map(|(at, it)| if at == 0 { it } else { it.split_once('>').map_or("", |it| it.1) })
        .collect();
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}

fn assert_no_dead_link(site: &BTreeMap<PathBuf, String>) {
    let ids: BTreeMap<_, _> =
        site.iter().map(|(path, page)| (path, BTreeSet::from_iter(values(page, "id")))).collect();
    for (path, page) in site.iter().filter(|(path, _)| path.extension().unwrap() == "html") {
        assert!(
            values(page, "src").iter().all(|url| !url.contains("//")),
            "{path:?} asks another host"
        );
        for url in [values(page, "href"), values(page, "src")].concat() {
            let (file, anchor) = url.split_once('#').unwrap_or((url, ""));
            let target = match file.strip_prefix("../") {
                _ if url.contains(':') => continue,
                _ if file.is_empty() => path.clone(),
                Some(from_root) => from_root.into(),
                None => path.with_file_name(file),
            };
            let is_alive =
                ids.get(&target).is_some_and(|ids| anchor.is_empty() || ids.contains(anchor));
            assert!(is_alive, "{path:?} links to {url}");
        }
    }
}

#[test]
fn all_of_llvm_22_builds_with_no_dead_link_and_the_same_bytes() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let sandbox = Sandbox::new();
    let [site, again] = ["site", "again"].map(|folder| {
        let mut command = sandbox.command();
        command
            .args(["doc", "-o", folder])
            .arg(llvm.include().join("mlir"))
            .arg("-I")
            .arg(llvm.include());
        assert_eq!(Run::of(&mut command, "").status, 0);
        read_site(&sandbox.path(folder))
    });
    assert!(site.keys().eq(again.keys()));
    site.iter().for_each(|(path, page)| assert!(*page == again[path], "{path:?} differs"));
    assert_no_dead_link(&site);

    let size = |path: &Path| site[path].len();
    let shared: usize = ["site.css", "site.js", "search.js"]
        .iter()
        .map(|it| size(&Path::new("assets").join(it)))
        .sum();
    let ops =
        site.keys().filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("op."));
    let sizes: Vec<_> =
        ops.map(|path| shared + size(path) + size(&path.with_file_name("contents.js"))).collect();
    assert!(sizes.len() >= 2633, "{} ops", sizes.len());
    println!("the heaviest op page loads {} bytes", sizes.iter().max().unwrap());
    assert!(sizes.iter().all(|&size| size < 150_000));
    assert!(site[Path::new("tosa/type.shape.html")].contains("href=\"../tosa/op.pad.html\""));
    assert!(
        site[Path::new("interfaces/interface.LoopLikeOpInterface.html")]
            .contains("scf/op.for.html")
    );
    assert!(!site.values().any(|page| page.contains(&*llvm.prefix().to_string_lossy())));
    assert_mlir_opt_accepts_generated_examples(&llvm, &site);
    browse("llvm.test.js", &sandbox.path("site"));
}

fn assert_mlir_opt_accepts_generated_examples(llvm: &Llvm, site: &BTreeMap<PathBuf, String>) {
    // mlir-opt does not register this dialect.
    let pages = site.iter().filter(|(path, _)| !path.starts_with("vcix"));
    let figures =
        pages.flat_map(|(_, page)| page.split("generated from the definition</span>").skip(1));
    let examples: Vec<_> = figures.map(|it| text_of(it.split("</pre>").next().unwrap())).collect();
    assert!(examples.len() > 800, "{}", examples.len());
    let run =
        Run::of(llvm.command("mlir-opt").arg("--split-input-file"), &examples.join("\n// -----\n"));
    assert_eq!(run.status, 0, "{}", run.stderr);
}

#[test]
fn the_site_works_in_chromium() {
    let sandbox = Sandbox::new();
    browse("site.test.js", &sandbox.path(""));
}

/// Runs one file of the browser tests, which works in `folder`.
fn browse(script: &str, folder: &Path) {
    let tests = repository().join("tests/browser");
    let modules =
        required(tests.join("node_modules").exists().then_some(()), "`npm ci` in tests/browser");
    let (Some(()), Some(node), Some(chromium)) = (modules, program("node"), program("chromium"))
    else {
        return;
    };
    let mut command = Command::new(node);
    command
        .current_dir(tests)
        .args(["--test", script])
        .env("CHROMIUM", chromium)
        .env("FOLDER", folder);
    let run = Run::of(command.env("OPBOOK", env!("CARGO_BIN_EXE_opbook")), "");
    println!("{}{}", run.stdout, run.stderr);
    assert_eq!(run.status, 0);
}

#[test]
fn examples_carry_their_verdict() {
    let sandbox = Sandbox::new();
    let op = r#"def SowOp : Op<Farm, "sow"> {
      let assemblyFormat = "attr-dict";
      let description = "```\nnot code\n```\n```mlir\nfarm.sow\n```\n```mlir\nfarm.sew\n```\n```mlir ignore\nx\n```";
    }"#;
    assert_eq!(
        sandbox.write("farm.td", format!("{FARM}{op}")).run(&["doc", ".", "-o", "site"]).status,
        0
    );
    let page = sandbox.read("site/farm/op.sow.html");
    let verdicts: Vec<_> =
        values(&page, "class").into_iter().filter_map(|it| it.strip_prefix("verdict ")).collect();
    assert_eq!(verdicts, ["verified", "broken", "ignored"]);
    assert!(sandbox.read("site/farm/health.html").contains("broken-example"));
}

#[test]
fn no_name_leaves_the_folder_or_collides() {
    let sandbox = Sandbox::new();
    let names = ["sow", "Sow", "../../../out", "/a", "a\\\\b", "index", &"x".repeat(400)];
    let ops: String = names
        .iter()
        .enumerate()
        .map(|(at, name)| format!("def O{at} : Op<Farm, \"{name}\">;\n"))
        .collect();
    let others = "def Up : Dialect { let name = \"..\"; }\ndef Assets : Dialect { let name = \"Assets\"; }\n";
    sandbox.write("in/farm.td", format!("{FARM}{others}{ops}"));
    assert_eq!(sandbox.run(&["doc", "in", "-o", "a/b/site"]).status, 0);
    let site = read_site(&sandbox.path("a/b/site"));
    assert_eq!(
        files(&sandbox.path(""), "html").len(),
        files(&sandbox.path("a/b/site"), "html").len()
    );
    let folded: BTreeSet<_> =
        site.keys().map(|path| path.to_string_lossy().to_lowercase()).collect();
    assert_eq!(folded.len(), site.len());
    assert_eq!(
        folded
            .iter()
            .filter(|path| path.starts_with("farm") && path[5..].starts_with("op."))
            .count(),
        names.len()
    );
    assert_no_dead_link(&site);
}

#[test]
fn a_failed_build_changes_nothing_and_a_rebuild_removes_only_stale_pages() {
    let sandbox = Sandbox::new();
    let build = |ops: &str, flags: &[&str]| {
        sandbox
            .write("farm.td", format!("{FARM}{ops}"))
            .run(&[&["doc", "farm.td", "-o", "site"], flags].concat())
            .status
    };
    assert_eq!(build("def SowOp : Op<Farm, \"sow\">;", &[]), 0);
    sandbox.write("site/farm/mine.html", "mine");
    let before = read_site(&sandbox.path("site"));
    let faulty = "def TillOp : Op<Farm, \"till\">; def Bad : Nope;";
    assert_eq!(build(faulty, &[]), 1);
    assert!(read_site(&sandbox.path("site")) == before);

    assert_eq!(build(faulty, &["--keep-going"]), 1);
    let exists = ["op.sow", "op.till", "mine"]
        .map(|name| sandbox.path(format!("site/farm/{name}.html")).exists());
    assert_eq!(exists, [false, true, true]);
}

#[test]
fn the_projects_own_pages_stand_beside_the_generated_ones() {
    let sandbox = Sandbox::new();
    let config = "paths = [\"farm.td\"]\n[site]\ntitle = \"Farming\"\npages = [\"docs/intro.md\"]\n\
                  source-url = \"https://code.example/{path}#L{line}\"\n";
    let op =
        "def SowOp : Op<Farm, \"sow\"> { let description = \"See [soil](../intro.md#soil).\"; }";
    let intro = "# Getting started\n\n[TOC]\n\n## Soil\n\nUse farm.sow[^1], or https://farm.example/a_b.\n\n\
                 ![map](map.png) ![secret](../../secret.png) ![far](https://far.example/x.png)\n\n[^1]: Early.\n";
    sandbox.write("p/opbook.toml", config).write("p/farm.td", format!("{FARM}{op}"));
    sandbox
        .write("p/docs/intro.md", intro)
        .write("p/docs/map.png", "map")
        .write("secret.png", "secret");
    let run =
        Run::of(sandbox.command().current_dir(sandbox.path("p")).args(["doc", "-o", "site"]), "");
    assert_eq!(run.status, 0, "{run:?}");

    let page = sandbox.read("p/site/guide/intro.html");
    for expected in [
        "<title>Getting started · Farming</title>",
        "<ul class=\"toc\"><li><a href=\"#soil\">Soil</a>",
        "<a href=\"../farm/op.sow.html\">farm.sow</a>",
        "<a href=\"https://farm.example/a_b\">",
        "<a href=\"https://far.example/x.png\">far</a>",
        "footnote-definition",
    ] {
        assert!(page.contains(expected), "{expected}\n{page}");
    }
    let images = files(&sandbox.path("p/site"), "png");
    assert_eq!(
        images.iter().map(|path| fs::read_to_string(path).unwrap()).collect::<Vec<_>>(),
        ["map"]
    );
    let page = sandbox.read("p/site/farm/op.sow.html");
    assert!(
        page.contains("../guide/intro.html#soil")
            && page.contains("https://code.example/farm.td#L12"),
        "{page}"
    );
}
