//! Where the links in descriptions lead.

use std::sync::OnceLock;

use opbook_ods::{Definition, Model};
use opbook_source::nearest;
use pulldown_cmark::{BrokenLink, CowStr};
use rustc_hash::FxHashMap;

use crate::{Prose, slug};

/// Resolves link destinations against a model. Building it reads every name, so keep one.
pub struct Links<'m> {
    model: &'m Model,
    by_name: FxHashMap<&'m str, Definition<'m>>,
    /// By the anchors that mlir.llvm.org gives, or their first word.
    by_anchor: OnceLock<FxHashMap<String, Vec<Anchor>>>,
    definitions: Vec<Definition<'m>>,
}

struct Anchor {
    /// A position in [`Links::definitions`].
    owner: usize,
    is_heading: bool,
}

/// Where a link leads.
#[derive(Clone, Debug)]
pub enum Target<'m> {
    /// An address with a scheme or a host.
    External,
    Definition(Definition<'m>),
    /// A heading in the description of a definition, by its [`slug`].
    Heading(Definition<'m>, String),
    /// A path or anchor that the model does not know. It may be one of the project's own pages.
    Unknown,
    /// The name of an op, type or attribute that its dialect does not have.
    Missing {
        suggestion: Option<&'m str>,
    },
}

impl<'m> Links<'m> {
    pub fn new(model: &'m Model) -> Links<'m> {
        let definitions: Vec<_> = model.definitions().collect();
        // Of two with one name, the first has it.
        let by_name = definitions.iter().rev().map(|&it| (it.name(), it)).collect();
        Links { model, by_name, by_anchor: OnceLock::new(), definitions }
    }

    pub fn model(&self) -> &'m Model {
        self.model
    }

    /// Does now what the first link to an anchor would have to wait for.
    pub fn index_anchors(&self) {
        self.by_anchor();
    }

    fn by_anchor(&self) -> &FxHashMap<String, Vec<Anchor>> {
        self.by_anchor.get_or_init(|| anchors(&self.definitions))
    }

    /// Where `destination` leads from the description of `from`, or from a Markdown page.
    ///
    /// It may be a name (`tosa.pad`, `!tosa.shape`), or a page or anchor as mlir.llvm.org has or
    /// had them (`Builtin.md/#tensortype`, `#arithaddi-arithaddiop`).
    pub fn resolve(&self, from: Option<Definition<'m>>, destination: &str) -> Target<'m> {
        let scheme = destination.split_once(':').map(|(scheme, _)| scheme);
        let is_scheme =
            |scheme: &str| scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-".contains(c));
        if destination.starts_with("//") || scheme.is_some_and(is_scheme) {
            return Target::External;
        }
        if let Some(&definition) = self.by_name.get(destination) {
            return Target::Definition(definition);
        }
        if let Some(missing) = self.missing(destination) {
            return missing;
        }
        let (path, anchor) = destination.split_once('#').unwrap_or((destination, ""));
        let page = self.dialect_of_page(path);
        let own = from.and_then(|from| self.model.home(from)).map(|dialect| dialect.name.as_str());
        let dialect = if path.is_empty() { own } else { page.map(Definition::name) };
        match page {
            Some(page) if anchor.is_empty() => Target::Definition(page),
            _ if path.is_empty() => self.anchor(&anchor.to_lowercase(), dialect, from),
            _ => self.anchor(&anchor.to_lowercase(), dialect, None),
        }
    }

    fn missing(&self, name: &str) -> Option<Target<'m>> {
        let (dialect, rest) = name.trim_start_matches(['!', '#']).split_once('.')?;
        let is_file = matches!(
            rest.rsplit('.').next(),
            Some("md" | "html" | "png" | "svg" | "jpg" | "pdf" | "td" | "mlir")
        );
        let has_ops = || self.model.ops.iter().any(|op| op.dialect.name == dialect);
        (is_name(name) && !is_file && has_ops()).then(|| {
            let other_sigil = ["", "!", "#"]
                .iter()
                .find_map(|sigil| self.by_name.get(format!("{sigil}{dialect}.{rest}").as_str()));
            match other_sigil {
                Some(&definition) => Target::Definition(definition),
                None => Target::Missing { suggestion: nearest(name, self.by_name.keys().copied()) },
            }
        })
    }

    /// The dialect whose page `path` names, as in `../Vector/` or `SPIR-V.md`.
    fn dialect_of_page(&self, path: &str) -> Option<Definition<'m>> {
        let letters = |text: &str| slug(text).replace(['-', '_'], "");
        let file = path.trim_end_matches('/').rsplit('/').next()?;
        let stem = letters(file.trim_end_matches(".md").trim_end_matches(".html"));
        let stem = stem.trim_end_matches("ops").trim_end_matches("dialect");
        let found = self
            .model
            .dialects
            .iter()
            .find(|dialect| !stem.is_empty() && letters(&dialect.name) == stem);
        found.map(Definition::Dialect)
    }

    fn anchor(
        &self,
        anchor: &str,
        dialect: Option<&str>,
        from: Option<Definition<'m>>,
    ) -> Target<'m> {
        let first_word = anchor
            .split_once('-')
            .filter(|(_, class)| class.ends_with("op") || class.ends_with("interface"));
        let keys = [anchor, anchor.trim_start_matches('-')]
            .into_iter()
            .chain(first_word.map(|(word, _)| word));
        let rank = |target: &Target<'m>| {
            let (Target::Definition(owner) | Target::Heading(owner, _)) = *target else {
                return None;
            };
            let on_page = self.model.home(owner).map(|home| home.name.as_str()) == dialect;
            match target {
                _ if from.is_some_and(|from| from.origin() == owner.origin()) => Some(0),
                _ if on_page && (dialect.is_some() || from.is_some()) => Some(1),
                Target::Definition(Definition::Dialect(_) | Definition::Enum(_)) => None,
                Target::Definition(_) => Some(2),
                _ => None,
            }
        };
        let by_anchor = self.by_anchor();
        let target = |key: &str, anchor: &Anchor| match anchor.is_heading {
            true => Target::Heading(self.definitions[anchor.owner], key.to_owned()),
            false => Target::Definition(self.definitions[anchor.owner]),
        };
        let found = keys.flat_map(|key| {
            by_anchor.get(key).into_iter().flatten().map(move |it| target(key, it))
        });
        let best =
            found.filter_map(|target| Some((rank(&target)?, target))).min_by_key(|(rank, _)| *rank);
        best.map_or(Target::Unknown, |(_, target)| target)
    }
}

fn anchors(definitions: &[Definition<'_>]) -> FxHashMap<String, Vec<Anchor>> {
    let mut by_anchor: FxHashMap<_, Vec<_>> = FxHashMap::default();
    by_anchor.reserve(definitions.len());
    for (owner, &definition) in definitions.iter().enumerate() {
        let anchor = match definition {
            Definition::Type(it) | Definition::Attribute(it) => slug(&it.cpp_class),
            Definition::Dialect(it) => slug(&it.name) + "-dialect",
            _ => slug(definition.name()),
        };
        by_anchor.entry(anchor).or_default().push(Anchor { owner, is_heading: false });
        let text = definition.description();
        let has_marks = ["# ", "===", "---"].iter().any(|mark| text.contains(mark));
        if has_marks && text.lines().any(|line| is_heading(line.trim())) {
            let mut headings = Prose::description(text).anchors();
            headings.sort();
            headings.dedup();
            for heading in headings {
                by_anchor.entry(heading).or_default().push(Anchor { owner, is_heading: true });
            }
        }
    }
    by_anchor
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
        || line.starts_with("===")
        || line.starts_with("---")
}

fn is_name(text: &str) -> bool {
    let bare = text.strip_prefix(['!', '#']).unwrap_or(text);
    let is_part = |part: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    bare.contains('.')
        && bare.starts_with(|c: char| c.is_ascii_lowercase())
        && bare.split('.').all(is_part)
}

/// The destination and title of a reference that is a dotted name in backticks.
pub(crate) fn by_name<'t>(text: &str, link: &BrokenLink<'t>) -> Option<(CowStr<'t>, CowStr<'t>)> {
    let name = link.reference.strip_prefix('`')?.strip_suffix('`')?;
    let is_index = text[..link.span.start].ends_with(|c: char| c.is_alphanumeric() || c == '`');
    (is_name(name) && !is_index).then(|| (name.to_owned().into(), "".into()))
}
