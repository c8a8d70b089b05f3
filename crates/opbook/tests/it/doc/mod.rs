//! `opbook doc --format markdown` and `opbook show`.

mod flavors;
mod output;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::sandbox::{Run, Sandbox};

pub(crate) const FARM: &str = r#"include "mlir/IR/OpBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
def Farm : Dialect { let name = "farm"; let cppNamespace = "::farm"; }
def Crop : I32EnumAttr<"Crop", "crop",
    [I32EnumAttrCase<"Rye", 0, "rye">, I32EnumAttrCase<"Oat", 1, "oat">]> {
  let genSpecializedAttr = 0;
  let cppNamespace = "::farm";
}
def CropAttr : EnumAttr<Farm, Crop, "crop">;
"#;

const SOW: &str = r#"
def Field : TypeDef<Farm, "Field"> { let mnemonic = "field"; let summary = "a | b"; }
def SowOp : Op<Farm, "sow"> {
  let summary = [{
    scatters seed
  }];
  let description = "Comes before `farm.till`.";
  let arguments = (ins Arg<Field, "where it goes", [MemWrite]>:$field, Variadic<I32>,
      DefaultValuedAttr<CropAttr, "::farm::Crop::Oat">:$crop, OptionalAttr<I64Attr>:$depth);
  let regions = (region SizedRegion<1>:$body);
}
def TillOp : Op<Farm, "till"> {
  let arguments = (ins Field:$field, CropAttr:$crop, UnitAttr:$deep);
  let assemblyFormat = "$field `for` $crop (`deep` $deep^)? attr-dict";
}
"#;

/// The run, and the page of `farm`.
fn document(definitions: &str) -> (Run, String) {
    let sandbox = Sandbox::new();
    sandbox.write("farm.td", format!("{FARM}{definitions}"));
    let run = sandbox.run(&["doc", "farm.td", "--format", "markdown", "-o", "out"]);
    assert_eq!(run.status, 0, "{run:?}");
    (run, sandbox.read("out/farm.md"))
}

fn events(page: &str) -> Vec<Event<'_>> {
    Parser::new_ext(page, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES).collect()
}

#[test]
fn a_page_shows_what_mlir_tblgen_leaves_out() {
    let (_, page) = document(SOW);
    for expected in [
        "\n_Scatters seed_\n",
        "Comes before [`farm.till`](#farmtill-farmtillop).",
        "| `field` | [`!farm.field`](#fieldtype) | where it goes |",
        "| `#1` _variadic_ | `i32` |",
        "[`Crop`](#crop)). One of `rye`, `oat` | `oat` |",
        "| `depth` _optional_ |",
        "#### Regions\n\n| Name | Constraint |\n| --- | --- |\n| `body` |",
        "Effects: writes `field`",
        "farm.till %field for (rye | oat) (deep)? attr-dict\n",
    ] {
        assert!(page.contains(expected), "{expected}\n{page}");
    }
}

#[test]
fn groups_constraints_and_properties_are_shown() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let definitions = r#"include "mlir/IR/Properties.td"
        def Soil : DialectType<Farm, CPred<"true">, "soil"> { let description = "What grows."; }
        def Spring : OpDocGroup { let summary = "In spring"; let description = "Early work."; }
        def SowOp : Op<Farm, "sow"> {
          let opDocGroup = Spring;
          let arguments = (ins Soil:$soil, NamedEnumProp<Crop, "crop">:$crop);
          let assemblyFormat = "$soil $crop attr-dict `:` type($soil)";
        }"#;
    let (sandbox, include) = (Sandbox::new(), format!("-I{}", llvm.include().display()));
    sandbox.write("farm.td", format!("{FARM}{definitions}"));
    assert_eq!(
        sandbox.run(&["doc", "farm.td", &include, "--format=markdown", "-o", "."]).status,
        0
    );
    let page = sandbox.read("farm.md");
    for expected in [
        "### In spring\n\nEarly work.\n\n#### `farm.sow`",
        "farm.sow %soil crop<(rye | oat)> attr-dict",
        "##### Properties",
        "### `Soil`\n\n_Soil_\n\nWhat grows.",
    ] {
        assert!(page.contains(expected), "{expected}\n{page}");
    }
}

#[test]
fn an_enum_has_one_section_and_its_attribute_shows_the_keywords() {
    let (_, page) = document("");
    assert_eq!(page.matches("\n### Crop\n").count(), 1);
    assert!(page.contains("| `rye` | 0 | `Rye` |\n| `oat` | 1 | `Oat` |\n"), "{page}");
    assert!(page.contains("```\n#farm<crop (rye | oat)>\n```"), "{page}");
}

#[test]
fn broken_markup_does_not_spoil_the_next_op() {
    for markup in
        ["```mlir\n  farm.sow", "<!-- open", "<details><pre>", "Title\n  ====", "<textarea>"]
    {
        let (run, page) = document(&format!(
            "def SowOp : Op<Farm, \"sow\"> {{ let description = [{{\n  {markup}\n}}]; }}\n\
             def TillOp : Op<Farm, \"till\">;"
        ));
        let events = events(&page);
        let mut pairs = events.windows(2);
        let is_heading = |event: &Event<'_>| matches!(event, Event::Start(Tag::Heading { .. }));
        assert!(
            pairs.any(|it| is_heading(&it[0]) && it[1] == Event::Code("farm.till".into())),
            "{page}"
        );
        assert_eq!(page.matches("<details>").count(), page.matches("</details>").count());
        assert!(!page.contains("\n# Title") && !page.contains("===="), "{page}");
        assert_eq!(run.stderr.contains("warning[unclosed-fence]"), markup.starts_with("```"));
    }
}

#[test]
fn text_stays_text() {
    let (_, page) = document(
        r#"def SowOp : Op<Farm, "sow<script>"> {
          let summary = "<img src=x onerror=run()>";
          let arguments = (ins Arg<I32, "~~~\n<script>run()</script>\n~~~">:$a);
          let description = [{
            <b onclick="run()">kept</b> [a](javascript:run()) <javascript:run()> [b][c]

            <script>[d](javascript:run())</script>

            [c]: javascript:run()
          }];
        }"#,
    );
    assert!(page.contains("<b>kept</b>"), "{page}");
    for event in events(&page) {
        match event {
            Event::Html(html) | Event::InlineHtml(html) => {
                assert!(
                    !["<script", "<img", "onclick"].iter().any(|it| html.contains(it)),
                    "{page}"
                );
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                assert!(dest_url.starts_with('#'), "{page}")
            }
            _ => {}
        }
    }
}

#[test]
fn footnotes_and_references_stay_with_their_op() {
    let op = |name| {
        format!(
            "def {name} : Op<Farm, \"{name}\"> {{ let description = [{{\n  x[^1] [y]\n\n  [^1]: {name}\n\n  [y]: https://{name}.example\n}}]; }}\n"
        )
    };
    let (_, page) = document(&(op("a") + &op("b")));
    assert!(
        page.contains("x[^farmb-farmb-1] [y](https://b.example)\n\n[^farmb-farmb-1]: b"),
        "{page}"
    );
}

#[test]
fn a_dialect_that_an_include_brings_in_gets_no_page() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let sandbox = Sandbox::new();
    sandbox.write("farm.td", format!("{FARM}include \"mlir/IR/BuiltinAttributes.td\"\n{SOW}"));
    let include = format!("-I{}", llvm.include().display());
    assert_eq!(
        sandbox.run(&["doc", "farm.td", &include, "--format=markdown", "-o", "out"]).status,
        0
    );
    assert_eq!(opbook_testkit::files(&sandbox.path("out"), "md"), [sandbox.path("out/farm.md")]);
}

#[test]
fn a_dialect_in_several_roots_has_one_page() {
    let sandbox = Sandbox::new();
    sandbox.write("in/base.td", FARM.replace("\"farm\"", "\"index\""));
    for name in ["sow", "till"] {
        sandbox.write(
            &format!("in/{name}.td"),
            format!("include \"base.td\"\ndef {name} : Op<Farm, \"{name}\">;\n"),
        );
    }
    assert_eq!(sandbox.run(&["doc", "in", "--format=markdown", "-o", "out"]).status, 0);
    let page = sandbox.read("out/index.md");
    assert!(page.contains("`index.sow`") && page.contains("`index.till`"), "{page}");
    assert_eq!(page.matches("\n### Crop\n").count(), 1);
}

#[test]
fn nothing_to_document_is_said_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    let run = sandbox.write("empty.td", "class A;\n").run(&["doc", "empty.td", "-o", "out"]);
    assert!(run.status == 1 && run.stderr.contains("nothing to document in empty.td"), "{run:?}");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn show_prints_a_page_without_control_characters() {
    let sandbox = Sandbox::new();
    sandbox.write("farm.td", format!("{FARM}{}", SOW.replace("Comes", "\x1B[2J&#27;Comes")));
    let page = sandbox.run(&["show", "farm.sow", "--td", "farm.td"]).stdout;
    assert!(page.starts_with("farm.sow (op)\n  Scatters seed\n"), "{page}");
    assert!(page.contains("      One of rye, oat\n      Default: oat\n"), "{page}");
    assert!(page.contains("Comes before") && !page.contains('\x1B'), "{page}");
    assert!(
        sandbox
            .run(&["show", "farm", "--td", "farm.td"])
            .stdout
            .contains("farm.sow   Scatters seed")
    );
    assert!(
        sandbox
            .run(&["show", "farm.crop", "--td", "farm.td"])
            .stdout
            .starts_with("#farm.crop (attribute)")
    );
}

#[test]
fn show_knows_the_bundled_dialects_and_suggests() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox.run(&["show", "tosa.pad"]).stdout.contains("%output = tosa.pad %input1, %padding")
    );
    for (name, near) in [("tosa.pda", "`tosa.pad`"), ("rescale", "`tosa.rescale`")] {
        let run = sandbox.run(&["show", name]);
        assert!(run.status == 1 && run.stderr.contains(near), "{run:?}");
    }
}
