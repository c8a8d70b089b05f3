//! What a project's records hold besides documentation, so that an edit can be shown to spare it.

use std::hash::{Hash, Hasher};

use opbook_source::{FileId, Span};
use opbook_tablegen::{Records, Value};
use rustc_hash::FxHasher;

use crate::{Project, Root};

/// The fields that are not documentation, of all the records under the roots that reach some files.
#[derive(Clone, Debug, Default)]
pub struct NonDocFingerprint {
    /// The text of those files that such fields are made of: in order, and without overlap.
    spans: Vec<Span>,
    digest: u64,
}

impl NonDocFingerprint {
    /// Whether replacing `span` would change such a field.
    pub fn is_touched_by(&self, span: Span) -> bool {
        let after = self.spans.partition_point(|it| (it.file, it.end) < (span.file, span.start));
        self.spans.get(after).is_some_and(|it| it.file == span.file && it.start <= span.end)
    }

    /// Whether the fields have the same values in `other`, which may be of another [`Project`].
    /// This also notices text that was computed, and so stands in no file.
    pub fn equals(&self, other: &NonDocFingerprint) -> bool {
        self.digest == other.digest
    }
}

impl Project {
    /// Evaluates the roots that reach any of `files` once more.
    pub fn non_doc_fingerprint(&self, files: &[FileId]) -> NonDocFingerprint {
        let reaches = |root: &&Root| root.files().any(|file| files.contains(&file));
        let roots: Vec<FileId> =
            self.load().roots.iter().filter(reaches).map(|it| it.file).collect();
        let read = |_, records: &Records<'_>| {
            let (mut spans, mut hasher) = (Vec::new(), FxHasher::default());
            for record in records.all() {
                record.name().hash(&mut hasher);
                let fields =
                    record.fields().filter(|(name, _)| !opbook_ods::is_documentation(name));
                visit(fields.map(|(_, value)| value).collect(), &mut spans, &mut hasher);
            }
            spans.retain(|span| files.contains(&span.file));
            (spans, hasher.finish())
        };
        let mut fingerprint = NonDocFingerprint::default();
        for (spans, digest) in self.read_records(&roots, read) {
            fingerprint.spans.extend(spans);
            fingerprint.digest = fingerprint.digest.wrapping_add(digest);
        }
        fingerprint.spans.sort_unstable();
        fingerprint.spans.dedup_by(|next, kept| {
            let overlaps = next.file == kept.file && next.start <= kept.end;
            kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
            overlaps
        });
        fingerprint
    }
}

fn visit(mut pending: Vec<Value<'_>>, spans: &mut Vec<Span>, hasher: &mut FxHasher) {
    while let Some(value) = pending.pop() {
        match value {
            Value::Str(text) => {
                text.as_str().hash(hasher);
                spans.extend(text.to_text(None).pieces().iter().map(|piece| piece.span));
            }
            Value::Bits(list) | Value::List(list) => pending.extend(list.items()),
            Value::Dag(dag) => {
                let names =
                    dag.args.iter().filter_map(|arg| arg.name).chain(dag.name).map(Value::Str);
                pending.extend(
                    dag.args.iter().map(|arg| arg.value).chain([dag.operator]).chain(names),
                );
            }
            Value::Record(record) => record.name().hash(hasher),
            _ => value.as_int().hash(hasher),
        }
    }
}
