//! Blocks of code: highlighted, linked, and captioned with their verdict.

use opbook_prose::Fence;
use opbook_source::Verdict;

use super::frame::Frame;
use super::{Generated, Judged, Site, grid, put};
use crate::highlight::{self, Class};
use crate::page::{Inline, phrase};
use crate::sanitise::escape;

impl Site<'_, '_> {
    /// An example of the definition or page called `owner`.
    pub(super) fn example(&self, frame: &Frame<'_>, fence: &Fence, owner: Option<&str>) -> String {
        let judged = self.judged(fence, owner);
        let value =
            |key: &str| Some(fence.words.iter().find(|word| word.key == key)?.value.as_deref());
        let pipeline = |lead: &str, pipeline: &str| {
            let link = self.book.named(&format!("-{pipeline}"));
            let code = format!("<code>{}</code>", escape(pipeline));
            match link.filter(|&id| frame.item != Some(id)) {
                Some(id) => format!("{lead} <a href=\"{}\">{code}</a>", self.href(frame.root, id)),
                None => format!("{lead} {code}"),
            }
        };
        let claim = match (value("after"), value("invalid"), value("under").flatten()) {
            (Some(Some(passes)), ..) => pipeline("after", passes),
            (Some(None), ..) => "after this pass".into(),
            (_, Some(_), Some(passes)) => pipeline("invalid under", passes),
            (_, Some(_), None) => "invalid on purpose".into(),
            _ if value("run").is_some() => "with its results".into(),
            _ => String::new(),
        };
        let mut out = self.figure(frame, &fence.content, judged, &claim);
        if value("run").is_some() {
            grid::write(&mut out, &fence.content);
        }
        out + "</figure>\n"
    }

    pub(super) fn judged(&self, fence: &Fence, owner: Option<&str>) -> Option<&Judged> {
        self.inputs.evidence.verdicts.get(&(owner?.to_owned(), fence.index))
    }

    pub(super) fn generated_example(&self, frame: &Frame<'_>, example: &Generated) -> String {
        self.figure(frame, &example.code, Some(&example.judged), "generated from the definition")
            + "</figure>\n"
    }

    /// A figure that is still open. `claim` is HTML.
    fn figure(
        &self,
        frame: &Frame<'_>,
        code: &str,
        judged: Option<&Judged>,
        claim: &str,
    ) -> String {
        let mut out = String::with_capacity(code.len() * 4);
        let (class, word, detail) =
            judged.map_or(("unchecked", "Unchecked", String::new()), wording);
        put!(out => "<figure class=\"example\"><figcaption><span class=\"verdict ", class, "\">",
            word, "</span><span>");
        let separator = if claim.is_empty() || detail.is_empty() { "" } else { " · " };

        for inline in phrase(&self.book, &detail) {
            match inline {
                Inline::Text(text) => put!(out => escape(&text)),
                code => put!(out => "<code>", escape(code.as_str()), "</code>"),
            }
        }
        put!(out => separator, claim, "</span></figcaption><pre tabindex=\"0\"><code>");
        for (class, text) in highlight::pieces(code.trim_end()) {
            // The generic form has an op's name in quotes.
            let is_name =
                matches!(class, Class::Op | Class::Type | Class::String) && text.contains('.');
            let target = is_name.then(|| self.book.named(text.trim_matches('"'))).flatten();
            match target {
                Some(id) if frame.item == Some(id) => put!(out => "<b>", escape(text), "</b>"),
                Some(id) => {
                    put!(out => "<a href=\"", frame.root, self.paths[id], "\">", escape(text),
                        "</a>")
                }
                None => piece(&mut out, class, text),
            }
        }
        out + "</code></pre>"
    }
}

/// A class for the style sheet, a word, and the detail.
fn wording(Judged { verdict, judge }: &Judged) -> (&'static str, &'static str, String) {
    match verdict {
        Verdict::Ok { complete: true } => ("verified", "Verified", format!("by {judge}")),
        Verdict::Ok { complete: false } => {
            ("passed", "Partly verified", format!("by {judge}, without the checks in C++"))
        }
        Verdict::Broken => ("broken", "Broken", format!("according to {judge}")),
        Verdict::Unchecked { reason } => ("unchecked", "Unchecked", format!("· {reason}")),
        Verdict::Ignored => ("ignored", "Unchecked", "on purpose".into()),
    }
}

pub(super) fn piece(out: &mut String, class: Class, text: &str) {
    let class = match class {
        Class::Plain | Class::Op => return out.push_str(&escape(text)),
        Class::Value => "v",
        Class::Type => "t",
        Class::Keyword => "k",
        Class::String => "s",
        Class::Number => "n",
        Class::Comment => "c",
        Class::Meta => "m",
    };
    put!(out => "<span class=\"", class, "\">", escape(text), "</span>");
}
