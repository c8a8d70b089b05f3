mod anchors;
mod coverage;
mod edits;
mod fences;
mod hugo;
mod layout;
mod links;
mod repair;

use opbook_prose::Prose;
use opbook_source::{Sources, Span, Text};

/// A `.td` fragment whose `[{ }]` blocks are glued into one description.
struct Written {
    sources: Sources,
    source: String,
    prose: Prose,
}

fn written(source: &str) -> Written {
    let sources = Sources::default();
    let file = sources.add("Farm.td", source.to_owned());
    let mut text = Text::at(Span::new(file, 0..0));
    for (open, _) in source.match_indices("[{") {
        let range = open + 2..open + source[open..].find("}]").unwrap();
        text.push_source(&source[range.clone()], Span::new(file, range), false);
    }
    Written { sources, source: source.to_owned(), prose: Prose::description(&text) }
}

fn html(prose: &Prose) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, prose.events().map(|(event, _)| event));
    html
}
