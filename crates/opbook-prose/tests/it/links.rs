use std::sync::Arc;

use opbook_ods::{Definition, Dialect, Model, Op, Origin};
use opbook_prose::{Links, Prose, Target};
use pulldown_cmark::{Event, Tag};

#[test]
fn names_pages_and_old_anchors_resolve() {
    let dialect = Arc::new(Dialect {
        name: "farm".into(),
        description: "## Crop `rotation`".into(),
        ..Dialect::default()
    });
    let origin = Origin { name: "SowOp".into(), ..Origin::default() };
    let op =
        Arc::new(Op { name: "farm.sow".into(), dialect: dialect.clone(), origin, ..Op::default() });
    let mut model = Model::default();
    model.dialects.push(dialect);
    model.ops.push(op.clone());
    let links = Links::new(&model);
    for (destination, expected) in [
        ("farm.sow", "farm.sow"),
        ("#farmsow-farmsowop", "farm.sow"),
        ("../Farm/#farmsow-mlirfarmsowop", "farm.sow"),
        ("Dialects/FarmOps.md", "farm"),
        ("#crop-rotation", "farm#crop-rotation"),
        ("farm.saw", "missing Some(\"farm.sow\")"),
        ("../LangRef.md#crop-rotation", "Unknown"),
        ("https://example.org", "External"),
    ] {
        let found = match links.resolve(Some(Definition::Op(&op)), destination) {
            Target::Definition(it) => it.name().to_owned(),
            Target::Heading(it, anchor) => format!("{}#{anchor}", it.name()),
            Target::Missing { suggestion } => format!("missing {suggestion:?}"),
            other => format!("{other:?}"),
        };
        assert_eq!(found, expected, "{destination}");
    }
}

#[test]
fn only_dotted_names_in_backticks_become_links() {
    let prose =
        Prose::description(&"[`farm.sow`], [a.b], [`i`], x[`p.q`] and [it][`!farm.seed`]".into());
    let links = prose.linked_events().filter_map(|(event, _)| match event {
        Event::Start(Tag::Link { dest_url, .. }) => Some(dest_url.to_string()),
        _ => None,
    });
    assert_eq!(links.collect::<Vec<_>>(), ["farm.sow", "!farm.seed"]);
}
