//! Changes to source text.

use crate::Span;

/// Replaces the text of `span`; an empty span inserts.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Edit {
    pub span: Span,
    pub replacement: String,
}

/// `text` after `edits`, which all belong to its file. Equal edits count once.
///
/// Gives `None` if two edits overlap, or one does not fit the text.
pub fn apply_edits<'e>(text: &str, edits: impl IntoIterator<Item = &'e Edit>) -> Option<String> {
    let mut edits: Vec<&Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| edit.span);
    edits.dedup();
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for edit in edits {
        result.push_str(text.get(done..edit.span.start as usize)?);
        result.push_str(&edit.replacement);
        done = edit.span.end as usize;
    }
    result.push_str(text.get(done..)?);
    Some(result)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::FileId;

    #[test]
    fn edits_apply_in_any_order_unless_they_overlap() {
        let edit = |range, text: &str| Edit {
            span: Span::new(FileId(0), range),
            replacement: text.into(),
        };
        let edits = [edit(4..7, "2"), edit(0..0, ">"), edit(4..7, "2")];
        assert_eq!(apply_edits("one two", &edits).unwrap(), ">one 2");
        assert_eq!(apply_edits("one two", &[edit(0..3, ""), edit(2..4, "")]), None);
    }
}
