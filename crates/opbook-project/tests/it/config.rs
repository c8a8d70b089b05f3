//! `opbook.toml`.

use opbook_project::config::{KEYS, Level};
use opbook_source::Limit;

use crate::fixture::Fixture;

const SAMPLE: &str = "paths = [\"é b\"]\n[rules]\nphrase = \"deny\"\n[limits]\nnesting = 1_000";

#[test]
fn every_way_to_save_the_file_reads_alike() {
    let wide = [0xFEFF].into_iter().chain(SAMPLE.encode_utf16()).flat_map(u16::to_le_bytes);
    let forms = [
        SAMPLE.into(),
        SAMPLE.replace('\n', " \t\r\n").into_bytes(),
        format!("\u{FEFF}{SAMPLE}\n").into_bytes(),
        wide.collect(),
        [b"# caf\xE9\n", SAMPLE.as_bytes()].concat(),
    ];
    for form in forms {
        let fixture = Fixture::new(&[]);
        fixture.write("opbook.toml", form);
        let project = fixture.open(&[""]);
        let config = project.config();
        assert_eq!(config.paths, [fixture.path("é b")]);
        assert_eq!(project.sources().slice(config.rules[0].span), "phrase");
        assert_eq!(config.rules[0].level, Level::Deny);
        assert_eq!(project.sources().limits().get(Limit::Nesting), 1000);
    }
}

#[test]
fn a_mistake_is_located_and_explained() {
    let cases = [
        ("\ninclude = []", 2, "there is no key `include`", Some("did you mean `includes`?")),
        ("[site]\ntitel = \"\"", 2, "there is no key `titel`", Some("did you mean `title`?")),
        ("[rule]", 1, "there is no key `rule`", Some("did you mean `rules`?")),
        ("title = \"\"", 1, "there is no key `title`", Some("`title` belongs under `[site]`")),
        (
            "[rules]\npaths = []",
            2,
            "`paths` must be a string",
            Some("`paths` belongs above the first table"),
        ),
        ("paths = [1]", 1, "`paths` must be a list of strings", None),
        ("limits = 3", 1, "`limits` must be a table", None),
        ("[limits]\nnestin = 3", 2, "there is no limit `nestin`; did you mean `nesting`?", None),
        ("[limits]\nnesting = -3", 2, "`nesting` must be a whole number above zero", None),
    ];
    for (text, line, message, help) in cases {
        let error = Fixture::new(&[("opbook.toml", text)]).try_open(&[""]).err().expect(text);
        let [diagnostic] = &error.diagnostics[..] else { panic!("{error}") };
        let span = diagnostic.span.unwrap();
        assert_eq!(error.sources.file(span.file).line(span.start), line, "{text}");
        assert_eq!((&*diagnostic.message, diagnostic.help.as_deref()), (message, help));
    }
}

#[test]
fn text_that_is_not_toml_is_refused_with_its_line() {
    for text in ["\npaths = [\"a\"".to_owned(), format!("\npaths = {}", "[".repeat(10_000))] {
        let error = Fixture::new(&[("opbook.toml", &text)]).try_open(&[""]).err().unwrap();
        assert!(error.to_string().contains("opbook.toml:2: "), "{error}");
    }
}

#[test]
fn the_example_of_every_key_is_valid() {
    for key in KEYS {
        let header =
            if key.table.is_empty() { String::new() } else { format!("[{}]\n", key.table) };
        let named = ["lib/a", "include/a", "test/Dialect/a", "docs/Rationale.md"];
        let fixture = Fixture::new(&named.map(|name| (name, "")));
        fixture.write("opbook.toml", header + key.example);
        fixture.open(&[""]);
    }
}

#[test]
fn the_nearest_file_above_the_input_counts() {
    let fixture = Fixture::new(&[
        ("opbook.toml", "defines = [\"OUTER\"]"),
        ("inner/opbook.toml", "defines = [\"INNER\"]"),
        ("inner/deep/A.td", ""),
    ]);
    assert_eq!(fixture.open(&["inner/deep/A.td"]).config().defines, ["INNER"]);
    assert_eq!(fixture.open(&[""]).config().defines, ["OUTER"]);
}
