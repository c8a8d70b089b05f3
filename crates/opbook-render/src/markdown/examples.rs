//! Examples in Markdown, with their verdicts.

use std::fmt::Write;

use opbook_prose::{Fence, Prose};
use opbook_source::Verdict;
use percent_encoding::utf8_percent_encode;

use super::Writer;
use super::text::{ENDS_ADDRESS, code, fenced};
use crate::book::ItemId;
use crate::page::examples::{Faults, Side, compared};
use crate::page::phrase;
use crate::{Example, Judged};

impl Writer<'_, '_> {
    /// What follows an example that an author wrote. Empty if it was not checked.
    pub(super) fn verdict(&self, prose: &Prose, fence: &Fence, from: ItemId) -> String {
        let name = self.book.items[from].subject.name();
        let Some(judged) = self.book.evidence.verdicts.get(prose, fence, Some(name)) else {
            return String::new();
        };
        let mut out = format!("\n{}", self.judged(judged, from));
        // Only GitHub's pages keep the words of a fence, and no reader sees them there.
        for word in &fence.words {
            match (&*word.key, word.value.as_deref().map(|it| code(it, false))) {
                ("after", Some(passes)) => out.extend([" · after ", &passes]),
                ("after", None) => out.push_str(" · after this pass"),
                ("invalid", _) => out.push_str(" · invalid on purpose"),
                ("under", Some(passes)) => out.extend([" under ", &passes]),
                _ => {}
            }
        }
        let faults = match judged.verdict {
            Verdict::Broken => Faults::of(self.book, prose, fence, Some(name)),
            _ => Faults::default(),
        };
        for (range, message) in &faults.errors {
            out.push_str(" · ");
            if let Some(range) = range {
                let _ = write!(
                    out,
                    "line {}: ",
                    fence.content[..range.start].matches('\n').count() + 1
                );
            }
            out.push_str(&self.phrase(&phrase(self.book, message), from, false));
        }
        out.push('\n');
        if let Some(mended) = &faults.mended {
            out.push_str("\nMended, it reads:\n");
            fenced(&mut out, "mlir", mended.trim_end());
        }
        out
    }

    fn judged(&self, judged: &Judged, from: ItemId) -> String {
        let (word, detail) = judged.wording();
        format!("**{word}** {}", self.phrase(&phrase(self.book, &detail), from, false))
    }

    /// An example from a test, or a generated one.
    pub(super) fn supplied_example(&self, out: &mut String, example: &Example, from: ItemId) {
        let origin = match (example.test, self.inputs) {
            (None, _) => "generated from the definition".to_owned(),
            (Some(_), None) => "from a test".to_owned(),
            (Some(span), Some(inputs)) => {
                match (code(&inputs.name(span.file), false), inputs.url(span)) {
                    (name, Some(url)) => {
                        format!("from [{name}]({})", utf8_percent_encode(&url, ENDS_ADDRESS))
                    }
                    (name, None) => format!("from {name}"),
                }
            }
        };
        let _ = write!(out, "\nExample, {origin}");
        let output = example.run.as_ref().and_then(|run| run.output.as_ref());
        if let Some(run) = &example.run {
            let what = if output.is_some() { "before and after" } else { "as input for" };
            let _ = write!(out, ", {what} {}", code(&run.pipeline, false));
        }
        out.push_str(":\n");
        match output {
            Some(output) => {
                let line = |(side, old, new)| match side {
                    Side::Both => format!("  {new}\n"),
                    Side::Before => format!("- {old}\n"),
                    Side::After => format!("+ {new}\n"),
                };
                let lines: String = compared(&example.code, output).into_iter().map(line).collect();
                fenced(out, "diff", lines.trim_end());
            }
            None => fenced(out, "mlir", example.code.trim_end()),
        }
        let _ = writeln!(out, "\n{}", self.judged(&example.judged, from));
    }
}
