//! Strings lead back to the text that they were made of.

use crate::load;

#[test]
fn every_piece_of_a_glued_string_stands_at_its_span() {
    let text = r#"
class Op<string noun, list<string> clauses> {
  string doc = [{Reads a }] # noun # !interleave(clauses, "; ") # !subst("X", noun, " the X")
             # !substr("..cut", 2) # "\tescaped" # !toupper("lost");
}
def read : Op<"cell", [", once", "twice"]>;
"#;
    load(text, |records, sources| {
        let read = records.get("read").unwrap();
        let doc = read.text("doc").unwrap();
        assert_eq!(doc.as_str(), "Reads a cell, once; twice the cellcut\tescapedLOST");
        let pieces: Vec<_> = doc.pieces().iter().map(|piece| sources.slice(piece.span)).collect();
        assert_eq!(
            pieces,
            ["Reads a ", "cell", ", once", "; ", "twice", " the ", "cell", "cut", "escaped"]
        );
        assert!(doc.pieces().iter().all(|piece| &doc[piece.range()] == sources.slice(piece.span)));
        assert_eq!(doc.pieces().iter().filter(|piece| !piece.quoted).count(), 1);
        assert_eq!(doc.locate(doc.len() - 4..doc.len()), Some(read.span()));
    });
}

#[test]
fn computed_text_points_at_its_let() {
    let text = "class Op { string doc; }\ndef a : Op {\n  let doc = !toupper(\"x\");\n}";
    load(text, |records, sources| {
        let span = records.get("a").unwrap().text("doc").unwrap().locate(0..1).unwrap();
        assert_eq!((sources.slice(span), sources.file(span.file).line(span.start)), ("doc", 3));
    });
}
