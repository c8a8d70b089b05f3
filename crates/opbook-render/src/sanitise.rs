//! HTML in descriptions, kept by allow-list.
//!
//! Nothing of the input is copied: an allowed tag is written anew, and all else becomes text. So a
//! browser cannot read the result differently than we did, and `memref<f32>` keeps its `<f32>`.

use maud::Render;

const CONTAINERS: &[&str] = &[
    "a",
    "abbr",
    "article",
    "aside",
    "b",
    "blockquote",
    "caption",
    "center",
    "cite",
    "code",
    "dd",
    "del",
    "details",
    "div",
    "dl",
    "dt",
    "em",
    "figcaption",
    "figure",
    "footer",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "i",
    "ins",
    "kbd",
    "li",
    "mark",
    "ol",
    "p",
    "pre",
    "q",
    "s",
    "samp",
    "section",
    "small",
    "span",
    "strike",
    "strong",
    "sub",
    "summary",
    "sup",
    "table",
    "tbody",
    "td",
    "tfoot",
    "th",
    "thead",
    "tr",
    "tt",
    "u",
    "ul",
    "var",
];
const EMPTY: &[&str] = &["br", "hr", "wbr"];
const ATTRIBUTES: &[&str] =
    &["align", "colspan", "id", "name", "open", "rowspan", "start", "title"];

const MATH: &[&str] = &[
    "math",
    "menclose",
    "mfrac",
    "mi",
    "mmultiscripts",
    "mn",
    "mo",
    "mover",
    "mpadded",
    "mphantom",
    "mprescripts",
    "mroot",
    "mrow",
    "ms",
    "mspace",
    "msqrt",
    "mstyle",
    "msub",
    "msubsup",
    "msup",
    "mtable",
    "mtd",
    "mtext",
    "mtr",
    "munder",
    "munderover",
];
const MATH_ATTRIBUTES: &[&str] = &[
    "accent",
    "accentunder",
    "depth",
    "display",
    "displaystyle",
    "height",
    "largeop",
    "linethickness",
    "lspace",
    "mathvariant",
    "maxsize",
    "minsize",
    "movablelimits",
    "rspace",
    "scriptlevel",
    "stretchy",
    "symmetric",
    "width",
];

/// Where a piece of HTML points.
pub(crate) enum Reference<'t> {
    Link(&'t str),
    Image { source: &'t str, text: &'t str, width: Option<&'t str> },
}

/// Cleans the pieces of HTML of one text, in order.
#[derive(Default)]
pub(crate) struct Sanitiser {
    open: Vec<&'static str>,
}

impl Sanitiser {
    /// Appends the harmless form of `html`. `resolve` gives the URL for a link, if there is a safe
    /// one, and the whole HTML for an image.
    pub(crate) fn push(
        &mut self,
        out: &mut String,
        html: &str,
        resolve: &mut dyn FnMut(Reference<'_>) -> Option<String>,
    ) {
        let mut rest = html;
        while let Some(start) = rest.find('<') {
            // Without a `<`, text can hold nothing but entities.
            out.push_str(&rest[..start]);
            rest = &rest[start..];
            if let Some(comment) = rest.strip_prefix("<!--") {
                rest = comment.split_once("-->").map_or("", |(_, after)| after);
            } else if let Some((tag, after)) = Tag::read(rest)
                && self.write(out, &tag, resolve)
            {
                rest = after;
            } else {
                out.push_str("&lt;");
                rest = &rest[1..];
            }
        }
        out.push_str(rest);
    }

    /// Closes what is still open, so that it cannot swallow the rest of the page.
    pub(crate) fn finish(&mut self, out: &mut String) {
        self.close_from(out, 0);
    }

    fn write(
        &mut self,
        out: &mut String,
        tag: &Tag<'_>,
        resolve: &mut dyn FnMut(Reference<'_>) -> Option<String>,
    ) -> bool {
        if tag.name.eq_ignore_ascii_case("img") {
            let [source, style] = ["src", "style"].map(|name| tag.value(name).unwrap_or_default());
            let text = tag.value("alt").or_else(|| tag.value("title")).unwrap_or_default();
            let styled = style.split(';').find_map(|it| it.trim().strip_prefix("width:"));
            let width = tag.value("width").or(styled.map(str::to_owned)).unwrap_or_default();
            let width = Some(width.trim().trim_end_matches("px"));
            let width = width.filter(|it| it.trim_end_matches('%').parse::<u16>().is_ok());
            out.extend(resolve(Reference::Image { source: &source, text: &text, width }));
            return true;
        }
        let mut known = CONTAINERS.iter().chain(EMPTY).chain(MATH);
        let Some(&name) = known.find(|name| tag.name.eq_ignore_ascii_case(name)) else {
            return false;
        };
        if tag.is_end {
            // Looking further back would make a flood of stray end tags quadratic.
            let recent = self.open.len().saturating_sub(64);
            if let Some(depth) = self.open[recent..].iter().rposition(|open| *open == name) {
                self.close_from(out, recent + depth);
            }
            return true;
        }
        out.extend(["<", name]);
        for attribute in if MATH.contains(&name) { MATH_ATTRIBUTES } else { ATTRIBUTES } {
            // As a `name`, a word would hide the member of `document` that it spells.
            let written = if *attribute == "name" { "id" } else { attribute };
            if let Some(value) = tag.value(attribute) {
                out.extend([" ", written, "=\"", &escape(&value), "\""]);
            }
        }
        // The style sheet aligns the columns of `aligned` and `cases` by these.
        let is_environment = |class: &String| class.split(' ').all(|it| it.starts_with("menv-"));
        if let Some(class) = tag.value("class").filter(is_environment) {
            out.extend([" class=\"", &escape(&class), "\""]);
        }
        if name == "a"
            && let Some(url) = tag.value("href").and_then(|href| resolve(Reference::Link(&href)))
        {
            out.extend([" href=\"", &escape(&url), "\""]);
        }
        out.push('>');
        if !EMPTY.contains(&name) {
            self.open.push(name);
            if tag.is_empty {
                self.close_from(out, self.open.len() - 1);
            }
        }
        true
    }

    fn close_from(&mut self, out: &mut String, depth: usize) {
        self.open.drain(depth..).rev().for_each(|name| out.extend(["</", name, ">"]));
    }
}

/// `text` as HTML, for an element's content or a quoted attribute.
pub(crate) fn escape(text: &str) -> String {
    text.render().0
}

/// Whether following `url` only ever opens a page or a mail: it is relative, or has such a scheme.
pub(crate) fn is_safe_url(url: &str) -> bool {
    // Markdown readers decode entities, so an `&` before the path could spell a colon.
    match url.find([':', '/', '?', '#', '&', '\\']).map(|at| url.split_at(at)) {
        Some((scheme, rest)) if rest.starts_with(':') => {
            ["http", "https", "mailto", "ftp"].iter().any(|it| scheme.eq_ignore_ascii_case(it))
        }
        Some((_, rest)) => !rest.starts_with(['&', '\\']),
        None => true,
    }
}

struct Tag<'t> {
    name: &'t str,
    attributes: Vec<(&'t str, &'t str)>,
    is_end: bool,
    is_empty: bool,
}

impl<'t> Tag<'t> {
    /// The well-formed tag at the start of `text`, and what follows it.
    fn read(text: &'t str) -> Option<(Tag<'t>, &'t str)> {
        let word = |text: &'t str| {
            let is_part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | ':');
            let length = text.find(|c| !is_part(c)).unwrap_or(text.len());
            (length > 0).then(|| text.split_at(length))
        };
        let is_end = text.starts_with("</");
        let (name, mut rest) = word(&text[1 + usize::from(is_end)..])?;
        let mut attributes = Vec::new();
        loop {
            rest = rest.trim_start();
            if let Some(after) = rest.strip_prefix('>').or_else(|| rest.strip_prefix("/>")) {
                let is_empty = rest.starts_with('/');
                return Some((Tag { name, attributes, is_end, is_empty }, after));
            }
            let (attribute, after) = word(rest)?;
            let value;
            (value, rest) = match after.trim_start().strip_prefix('=').map(str::trim_start) {
                None => ("", after),
                Some(quoted) if quoted.starts_with(['"', '\'']) => {
                    quoted[1..].split_once(&quoted[..1])?
                }
                Some(bare) => {
                    bare.split_at(bare.find(|c: char| c.is_whitespace() || "<>".contains(c))?)
                }
            };
            attributes.push((attribute, value));
        }
    }

    fn value(&self, name: &str) -> Option<String> {
        let (_, value) = self.attributes.iter().find(|(own, _)| own.eq_ignore_ascii_case(name))?;
        Some(value.replace("&amp;", "&"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clean(html: &str) -> String {
        let (mut sanitiser, mut out) = (Sanitiser::default(), String::new());
        sanitiser.push(&mut out, html, &mut |reference| match reference {
            Reference::Link(url) => is_safe_url(url).then(|| url.to_owned()),
            Reference::Image { text, .. } => Some(escape(text)),
        });
        sanitiser.finish(&mut out);
        out
    }

    #[test]
    fn harmless_markup_stays_and_is_closed() {
        assert_eq!(clean("<B>x<sub>1</b></div><br/>"), "<b>x<sub>1</sub></b><br>");
        assert_eq!(clean("<td colspan=2 style='x'>a"), "<td colspan=\"2\">a</td>");
        assert_eq!(clean("<a href='a?b&amp;c'>x</a>"), "<a href=\"a?b&amp;c\">x</a>");
    }

    #[test]
    fn all_else_is_text_or_gone() {
        assert_eq!(clean("<script>x</script><f32>"), "&lt;script>x&lt;/script>&lt;f32>");
        assert_eq!(clean("<p onclick=\"x\" title='\"><'>"), "<p title=\"&quot;&gt;&lt;\"></p>");
        assert_eq!(clean("<img src=x onerror=y alt=z>a<!-- b -->c"), "zac");
        assert_eq!(clean("<b title=\"never ends>"), "&lt;b title=\"never ends>");
    }

    #[test]
    fn only_plain_urls_are_safe() {
        for url in ["https://a/b", "a.md#c:d", "../a", "#x", "MAILTO:a@b", "a"] {
            assert!(is_safe_url(url), "{url}");
        }
        for url in ["javascript:x", " JavaScript:x", "java\tscript:x", "data:a", "javascript&#58;x"]
        {
            assert!(!is_safe_url(url), "{url}");
        }
    }
}
