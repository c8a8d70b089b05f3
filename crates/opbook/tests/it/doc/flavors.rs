//! `--flavor`: the real Hugo, MkDocs and Sphinx build the pages, and what they make is read.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use regex_lite::Regex;

use crate::sandbox::{Run, Sandbox};

/// Writes the pages for `inputs` into a new site of the flavor's generator, builds it with every
/// warning an error, and gives its pages by path. `None` if the generator is not installed.
fn build(flavor: &str, inputs: &[&str]) -> Option<BTreeMap<PathBuf, String>> {
    let sandbox = Sandbox::new();
    sandbox.write("kiln.td", include_str!("awkward.td"));
    let python =
        |name: &str| Some(Command::new(opbook_testkit::site_generators()?.join("bin").join(name)));
    let (mut generator, arguments) = match flavor {
        "hugo" => {
            let layout = "<h1>{{ .Title }}</h1>{{ .Content }}";
            sandbox
                .write("layouts/_default/single.html", layout)
                .write("layouts/_default/list.html", layout);
            let config =
                "baseURL = '/'\ncontentDir = 'docs'\ndisableKinds = ['taxonomy', 'term', 'RSS']\n";
            sandbox.write("config.toml", config).write("docs/_index.md", "");
            (Command::new(opbook_testkit::program("hugo")?), "--panicOnWarning -d out")
        }
        "mkdocs" => {
            let config = "site_name: Kilns\nvalidation: {anchors: warn, unrecognized_links: warn}\n\
                          plugins: []\ntheme: {name: null, custom_dir: theme}\n";
            sandbox.write("mkdocs.yml", config).write("theme/main.html", "{{ page.content }}");
            (python("mkdocs")?, "build --strict -d out")
        }
        _ => {
            let config = "extensions = ['myst_parser']\nmyst_heading_anchors = 2\nhtml_theme = 'basic'\n\
                          html_sidebars = {'**': []}\n";
            sandbox.write("docs/conf.py", config);
            sandbox
                .write("docs/index.md", "# Kilns\n\n```{toctree}\nguide\nreference/index\n```\n");
            (python("sphinx-build")?, "-W -q docs out")
        }
    };
    sandbox.write("docs/guide.md", "---\ntitle: Guide\n---\n# Guide\n\n## Heat\n");
    let flags = ["doc", "--format=markdown", "--flavor", flavor, "-o", "docs/reference"];
    let run = sandbox.run(&[&flags, inputs].concat());
    assert_eq!(run.status, 0, "{run:?}");
    let run = Run::of(generator.current_dir(sandbox.path("")).args(arguments.split(' ')), "");
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);

    let out = sandbox.path("out");
    let read = |path: PathBuf| {
        (path.strip_prefix(&out).unwrap().into(), fs::read_to_string(&path).unwrap())
    };
    let site = opbook_testkit::files(&out, "html").into_iter().map(read).collect();
    assert_no_dead_link(&site);
    Some(site)
}

fn assert_no_dead_link(site: &BTreeMap<PathBuf, String>) {
    let [id, link] =
        [r#" id="([^"]*)""#, r#"<a [^>]*href="([^"]*)""#].map(|it| Regex::new(it).unwrap());
    let values = |pattern: &Regex, page: &str| -> BTreeSet<String> {
        pattern.captures_iter(page).map(|it| it[1].to_owned()).collect()
    };
    let ids: BTreeMap<_, _> = site.iter().map(|(path, page)| (path, values(&id, page))).collect();
    let mut dead = Vec::new();
    for (path, page) in site {
        for url in values(&link, page)
            .iter()
            .filter(|url| !url.contains(':') && !url.contains("_sources/"))
        {
            let (file, anchor) = url.split_once('#').unwrap_or((url, ""));
            let mut target =
                if file.is_empty() { path.clone() } else { path.parent().unwrap().to_owned() };
            for part in Path::new(file).components() {
                match part {
                    Component::RootDir => target.clear(),
                    Component::ParentDir => drop(target.pop()),
                    Component::Normal(name) => target.push(name),
                    _ => {}
                }
            }
            let ids = ids.get(&target).or_else(|| ids.get(&target.join("index.html")));
            if !ids.is_some_and(|ids| anchor.is_empty() || ids.contains(anchor)) {
                dead.push(format!("{} links to {url}", path.display()));
            }
        }
    }
    assert_eq!(dead, [""; 0]);
}

fn awkward_text_comes_through(flavor: &str) {
    let Some(site) = build(flavor, &["kiln.td"]) else { return };
    let page = |name: &str| {
        let mut paths =
            [format!("reference/{name}.html"), format!("reference/{name}/index.html")].into_iter();
        paths
            .find_map(|it| site.get(Path::new(&it)))
            .unwrap_or_else(|| panic!("{name}: {:?}", site.keys()))
    };
    let html = page("kiln");
    let text = Regex::new("<[^>]*>").unwrap().replace_all(html, "");
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&#126;", "~"), ("&#125;", "}")];
    let text = entities.iter().fold(text.into_owned(), |text, (entity, c)| text.replace(entity, c));
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in [
        "a pot ~ twice",
        "never {{< this >}} or {that}one",
        "It reaches % of the heat",
        "kiln.fire %pot, %heat : i32 Verified by opbook",
        "Broken according to opbook · line 1: expected",
        "{%a, %b}, {%c}}",
        "i32 | f32",
        "Clay cracks.",
        "generated from the definition",
    ] {
        assert!(text.contains(expected), "{expected}\n{text}");
    }
    let nested =
        Regex::new(r"(?s)outer(</p>)?\s*<ul[^>]*>\s*<li>(<p>)?\s*(<p>)?inner.*?<pre.*?</ul>")
            .unwrap();
    assert!(nested.is_match(html), "{html}");
    for expected in
        ["https://kiln.example/a\"", "https://kiln.example/b\"", "#heat\"", "index-dialect"]
    {
        assert!(html.contains(expected), "{expected}\n{html}");
    }
    assert!(!html.contains("raw HTML omitted") && !text.contains("```"), "{html}");
    assert!(page("index-dialect").contains("cool-down\""));
    assert!(site[Path::new("reference/index.html")].contains("passes"));
}

#[test]
fn hugo_builds_the_pages() {
    awkward_text_comes_through("hugo");
}

#[test]
fn mkdocs_builds_the_pages() {
    awkward_text_comes_through("mkdocs");
}

#[test]
fn sphinx_builds_the_pages() {
    awkward_text_comes_through("sphinx");
}

#[test]
#[ignore = "it takes minutes"]
fn each_generator_builds_all_of_llvm_22() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let include = llvm.include().display().to_string();
    for flavor in ["hugo", "mkdocs", "sphinx"] {
        let site = build(flavor, &[&format!("{include}/mlir"), "-I", &include]);
        assert!(site.is_none_or(|site| site.len() > 50));
    }
}

#[test]
fn the_flavor_is_a_setting_and_a_persons_index_stays() {
    let sandbox = Sandbox::new();
    sandbox.write("kiln.td", include_str!("awkward.td")).write("out/_index.md", "mine");
    sandbox.write("opbook.toml", "[site]\nflavor = \"hugo\"\n");
    let run = sandbox.run(&["doc", "kiln.td", "--format=markdown", "-o", "out"]);
    assert!(run.status == 0 && run.stderr.contains("_index.md is your own"), "{run:?}");
    assert_eq!(sandbox.read("out/_index.md"), "mine");
    assert!(sandbox.read("out/kiln.md").contains("\ntitle: \"kiln\"\n---\n"));
    assert_eq!(sandbox.run(&["doc", "kiln.td", "--flavor=hugo", "-o", "site"]).status, 2);
}
