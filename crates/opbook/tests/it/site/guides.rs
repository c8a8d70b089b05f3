//! A project's own Markdown, written for Hugo, MkDocs, Sphinx or GitHub.

use super::{assert_no_dead_link, read_site, text_of, values};
use crate::doc::FARM;
use crate::sandbox::Sandbox;

/// The site of `FARM` and of all that `files` has under `docs`, and what the run said.
fn site(files: &[(&str, &str)]) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.write("farm.td", format!("{FARM}def SowOp : Op<Farm, \"sow\">;"));
    sandbox.write("opbook.toml", "paths = [\"farm.td\"]\n[site]\npages = [\"docs\"]\n");
    for (path, text) in files {
        sandbox.write(path, text);
    }
    let run = sandbox.run(&["doc", "-o", "site"]);
    assert_eq!(run.status, 0, "{run:?}");
    (sandbox, run.stderr)
}

fn assert_has(page: &str, expected: &[&str]) {
    for expected in expected {
        assert!(page.contains(expected), "{expected}\n{page}");
    }
}

#[test]
fn front_matter_names_orders_and_withholds_pages() {
    let (sandbox, said) = site(&[
        ("docs/Design/_index.md", "---\ntitle: The design\n---\nAll of it.\n"),
        ("docs/Design/a.md", "+++\ntitle = 'Later'\nweight = 2\n+++\n"),
        ("docs/Design/b.md", "---\r\ntitle: Sooner\r\nweight: 1\r\n---\r\n"),
        ("docs/Design/c.md", "---\ndraft: true\n---\nsecret\n"),
    ]);
    assert_has(
        &text_of(&sandbox.read("site/guide/Design.html")),
        &["The designAll of it.", "SoonerLater"],
    );
    assert!(!sandbox.path("site/guide/c.html").exists() && said.contains("is a draft"), "{said}");
    assert_no_dead_link(&read_site(&sandbox.path("site")));
}

#[test]
fn links_lead_where_they_do_on_the_projects_own_site() {
    let links = [
        ("README.md", "../guide/a-README.html"),
        ("../b/README.md#set-up", "../guide/b-README.html#set--up"),
        ("../b", "../guide/b-README.html"),
        ("/docs/b/deep_dive/#own", "../guide/Deep_Dive.html#own"),
        ("{{< relref \"../b/Deep_Dive.md\" >}}", "../guide/Deep_Dive.html"),
        ("#the-start", "#the-start"),
        ("/docs/dialects/farm/#farmsow-farmsowop", "../farm/op.sow.html"),
        ("../../farm.td#L3", "../src/farm.td.html#L3"),
    ];
    let page: String = links.iter().map(|(link, _)| format!("[x]({link})\n")).collect();
    let (sandbox, said) = site(&[
        (
            "docs/a/start.md",
            &format!("# The start\n\n{page}\n[gone](../c/README.md) [key](../../.env)\n"),
        ),
        ("docs/a/README.md", "# A\n"),
        ("docs/b/README.md", "# B\n\n## Set & up\n"),
        ("docs/b/Deep_Dive.md", "# Dive\n\n## Its heading {#own}\n"),
        (".env", "secret"),
    ]);
    let page = sandbox.read("site/guide/start.html");
    let prose = page.split("class=\"prose\"").nth(1).unwrap().split("</main>").next().unwrap();
    assert_eq!(values(prose, "href"), links.map(|it| it.1));
    assert_has(&said, &["nothing at `../c/README.md`", "nothing at `../../.env`"]);
    assert_has(&sandbox.read("site/guide/Deep_Dive.html"), &["<h2 id=\"own\">Its heading </h2>"]);
    assert_no_dead_link(&read_site(&sandbox.path("site")));
}

#[test]
fn images_are_found_from_the_sites_root_or_missed_aloud() {
    let page = "![](/images/a.png) ![](/art/b.png?raw=true) <img src=\"../../static/images/a.png\" width=\"120\">\n\n\
                {{< figure src=\"/images/a.png\" caption=\"Rye\" >}} ![far](https://farm.example/images/a.png) ![lost](c.png)\n";
    let (sandbox, said) = site(&[
        ("docs/content/en/p.md", page),
        ("docs/static/images/a.png", "a"),
        ("art/b.png", "b"),
    ]);
    let page = sandbox.read("site/guide/p.html");
    assert_eq!(page.matches("<img src=\"../assets/image-").count(), 5, "{page}");
    assert_has(&page, &["width=\"120\"", "<em>Rye</em>"]);
    assert_eq!(said.matches("warning[not-shown]").count(), 1, "{said}");
    assert_has(&said, &["no image `c.png`", "p.md:3:"]);
}

#[test]
fn formulas_are_typeset_however_they_are_written() {
    let page = r"# Norms of $\ell_2$

Escaped $\\textup{KB}\_v$, GitHub's $`a_1 * b_1`$ and \(x^2\), but not \[0, 1\] or `$x$`.

\\\[ \\begin{aligned} a &= b \\\\ c &= d \\end{aligned} \\\]

> $$
> a
> - b
> $$

<div>$y_1$</div>

$\nope$
";
    let (sandbox, said) = site(&[("docs/p.md", page)]);
    let page = sandbox.read("site/guide/p.html");
    let main = page.split("<nav").next().unwrap();
    assert_eq!(main.matches("<math").count(), 7, "{main}");
    assert_has(main, &["menv-alignlike", "[0, 1]", "<code>$x$</code>"]);
    assert!(!main.contains("<li>") && !main.contains("&gt;"), "{main}");
    assert_has(&said, &["this formula cannot be read"]);
}

#[test]
fn alerts_includes_and_shortcodes_are_shown_or_reported() {
    let page = r#"> [!WARNING]
> Hot.

> \[!NOTE\] Joined by
> a formatter.

!!! tip "Hint"
    ```mlir
    %a = arith.addi %b, %c : f32
    ```

```{note}
From *MyST*.
```

[include "part.md.inc"]

[include "Dialects/FarmOps.md"]

[include "gone.md"]

{{% blocks/feature title="Meet" %}} Weekly. {{% /blocks/feature %}}

<style>

p { color: red }
</style>

{{< highlight cpp >}}
return 1; // done
{{< /highlight >}}

`{{< kept >}}`
"#;
    let (sandbox, said) = site(&[("docs/p.md", page), ("docs/part.md.inc", "Spliced *in*.\n")]);
    let page = sandbox.read("site/guide/p.html");
    assert_has(
        &page,
        &[
            "class=\"alert is-warning\"><p class=\"alert-title\">Warning</p>",
            "<p class=\"alert-title\">Hint</p>",
            "Note</p>\n<p>Joined by\na formatter.",
            "verdict broken",
            "From <em>MyST</em>",
            "Spliced <em>in</em>",
            "href=\"../farm/index.html#operations\"",
            "<strong>Meet</strong> Weekly.",
            "<span class=\"k\">return</span>",
            "<code>{{&lt; kept &gt;}}</code>",
        ],
    );
    assert!(!["[!", "color", "{{%", "[include"].iter().any(|it| page.contains(it)), "{page}");
    assert_has(
        &said,
        &["`gone.md` cannot be included", "`blocks/feature` is left out", "`<style>` is left out"],
    );
    assert_no_dead_link(&read_site(&sandbox.path("site")));
}
