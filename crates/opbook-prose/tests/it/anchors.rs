use opbook_prose::{Flavor, Prose};

const HEADINGS: [&str; 7] =
    ["--deep", "Föö a b_c & l x", "A  b", "A  b", "1. x.y (z)", "!!!", "a - b"];

/// The expected anchors are those that Hugo 0.168 and Python-Markdown 3 wrote.
#[test]
fn slugs_are_those_of_the_generators() {
    for (flavor, expected) in [
        (Flavor::Hugo, "--deep föö-a-b_c--l-x a--b a--b-1 1-xy-z heading a---b"),
        (Flavor::Mkdocs, "-deep foo-a-b_c-l-x a-b a-b_1 1-xy-z _1 a-b_2"),
    ] {
        let page = Prose::markdown(&HEADINGS.map(|it| format!("## {it}\n")).concat().into());
        for anchor in expected.split(' ') {
            assert!(page.has_anchor(anchor, Some(flavor)), "{flavor:?} {anchor}");
        }
    }
}

#[test]
fn an_anchor_exists_in_its_own_flavor() {
    let text = "## :octicons-sun-16: Sowing\n\n(rows)=\n## `--deep` &amp; wide\n\n<a id=\"Own\"></a>\n\n=== \"On Linux\"\n\n    ### Inner\n";
    let prose = Prose::markdown(&text.into());
    for (anchor, flavors) in [
        ("sowing", "mkdocs"),
        ("--deep--wide", "github hugo sphinx"),
        ("deep-wide", "sphinx"),
        ("on-linux", "mkdocs"),
        ("inner", "mkdocs"),
        ("rows", "sphinx"),
        ("own", "github hugo mkdocs sphinx"),
        ("reaping", ""),
    ] {
        let having = Flavor::ALL.into_iter().filter(|&it| prose.has_anchor(anchor, Some(it)));
        assert_eq!(having.map(Flavor::name).collect::<Vec<_>>().join(" "), flavors, "{anchor}");
        assert_eq!(prose.has_anchor(anchor, None), !flavors.is_empty());
    }
}
