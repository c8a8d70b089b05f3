//! Source files, spans, diagnostics, edits and limits.
