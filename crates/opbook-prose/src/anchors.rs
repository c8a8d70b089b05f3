//! The anchors that site generators give to headings.

use pulldown_cmark::{Event, Tag, TagEnd};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Prose;

/// The program that turns a project's Markdown into its site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Flavor {
    #[default]
    Github,
    Hugo,
    Mkdocs,
    /// With MyST, which resolves links between Markdown files by GitHub's anchors.
    Sphinx,
}

impl Flavor {
    pub const ALL: [Flavor; 4] = [Flavor::Github, Flavor::Hugo, Flavor::Mkdocs, Flavor::Sphinx];

    /// As the setting and the flag spell it.
    pub fn name(self) -> &'static str {
        ["github", "hugo", "mkdocs", "sphinx"][self as usize]
    }

    pub fn named(name: &str) -> Option<Flavor> {
        Flavor::ALL.into_iter().find(|flavor| flavor.name() == name)
    }

    /// The anchor of the first heading with this text, which has no markup left in it.
    pub fn slug(self, heading: &str) -> String {
        match self {
            Flavor::Github | Flavor::Sphinx => slug(heading),
            Flavor::Hugo => match slug(heading) {
                empty if empty.is_empty() => "heading".into(),
                anchor => anchor,
            },
            Flavor::Mkdocs => python_markdown_slug(&without_icons(heading)),
        }
    }
}

/// The anchor that GitHub gives to a heading with this text.
pub fn slug(heading: &str) -> String {
    let mut slug = String::with_capacity(heading.len());
    for c in heading.trim().chars() {
        match c {
            ' ' => slug.push('-'),
            '-' | '_' | '0'..='9' | 'a'..='z' | 'A'..='Z' => slug.push(c.to_ascii_lowercase()),
            _ if c.is_alphanumeric() => slug.extend(c.to_lowercase()),
            _ => {}
        }
    }
    slug
}

/// Hands out the anchors of one page, and numbers repeats as its generator does.
#[derive(Clone, Debug)]
struct Slugs {
    flavor: Flavor,
    /// Each anchor in use, with the last number that was tried after it.
    taken: FxHashMap<String, usize>,
}

impl Slugs {
    fn new(flavor: Flavor) -> Slugs {
        Slugs { flavor, taken: FxHashMap::default() }
    }

    /// The anchor of the page's next heading.
    fn unique(&mut self, heading: &str) -> String {
        let plain = self.flavor.slug(heading);
        let is_mkdocs = self.flavor == Flavor::Mkdocs;
        let separator = if is_mkdocs { '_' } else { '-' };
        let mut number = self.taken.get(&plain).copied().unwrap_or(0);
        let mut anchor = plain.clone();
        while self.taken.contains_key(&anchor) || is_mkdocs && anchor.is_empty() {
            number += 1;
            anchor = format!("{plain}{separator}{number}");
        }
        self.taken.insert(anchor.clone(), 0);
        self.taken.insert(plain, number);
        anchor
    }
}

/// The places in one text that a link can name, in lower case, for each [`Flavor`].
#[derive(Clone, Debug)]
pub(crate) struct Anchors([FxHashSet<String>; 4]);

impl Prose {
    /// The [`slug`] of each heading.
    pub fn anchors(&self) -> Vec<String> {
        self.headings().iter().map(|heading| slug(heading)).collect()
    }

    /// Whether a heading or an explicit target has this anchor on a site of that flavor, or on any
    /// site if the flavor is not known. Only the first call reads the text.
    pub fn has_anchor(&self, anchor: &str, flavor: Option<Flavor>) -> bool {
        let Anchors(sets) = self.anchors.get_or_init(|| Anchors::new(self));
        let anchor = anchor.to_lowercase();
        match flavor {
            Some(flavor) => sets[flavor as usize].contains(&anchor),
            None => sets.iter().any(|set| set.contains(&anchor)),
        }
    }

    /// The text of each heading, without its markup.
    fn headings(&self) -> Vec<String> {
        let mut headings: Vec<String> = Vec::new();
        let mut is_inside = false;
        for (event, _) in self.events() {
            match (event, headings.last_mut()) {
                (Event::Start(Tag::Heading { .. }), _) => {
                    is_inside = true;
                    headings.push(String::new());
                }
                (Event::End(TagEnd::Heading(_)), _) => is_inside = false,
                (Event::Text(words) | Event::Code(words), Some(last)) if is_inside => {
                    last.push_str(&words);
                }
                _ => {}
            }
        }
        headings
    }
}

impl Anchors {
    fn new(prose: &Prose) -> Anchors {
        let headings = prose.headings();
        let text = prose.text().as_str();
        Anchors(Flavor::ALL.map(|flavor| {
            let mut slugs = Slugs::new(flavor);
            let mut anchors = FxHashSet::default();
            for heading in &headings {
                anchors.insert(slugs.unique(heading));
                if flavor == Flavor::Sphinx {
                    anchors.insert(docutils_id(heading));
                }
            }
            let own_targets: &[_] = match flavor {
                Flavor::Github => &[],
                Flavor::Hugo => &["{#"],
                Flavor::Mkdocs => &["{#", "{ #", "{: #"],
                Flavor::Sphinx => &["{#", ":name: "],
            };
            for opener in ["id=\"", "name=\"", "id='", "name='"].iter().chain(own_targets) {
                for rest in text.split(opener).skip(1) {
                    let name = rest.split(['"', '\'', '}', ' ', '\n']).next().unwrap_or(rest);
                    anchors.insert(name.to_lowercase());
                }
            }
            if flavor == Flavor::Mkdocs {
                anchors.extend(text.lines().filter_map(nested_title).map(|it| flavor.slug(it)));
            }
            if flavor == Flavor::Sphinx {
                let labels = text.lines().filter_map(|it| it.strip_prefix('(')?.strip_suffix(")="));
                anchors.extend(labels.map(str::to_lowercase));
            }
            anchors
        }))
    }
}

/// The title of a MkDocs tab, or of a heading inside a tab or an admonition, which is indented so
/// far that CommonMark takes it for code.
fn nested_title(line: &str) -> Option<&str> {
    match line.trim_start().strip_prefix("=== ") {
        Some(tab) => Some(tab.trim_matches('"')),
        None => line
            .strip_prefix("    ")?
            .trim_start()
            .strip_prefix('#')
            .map(|it| it.trim_start_matches('#')),
    }
}

/// Python-Markdown keeps only ASCII, and makes one hyphen of each run of blanks and hyphens.
fn python_markdown_slug(heading: &str) -> String {
    let letters = heading.chars().flat_map(char::to_lowercase).map(without_accent);
    let kept: String =
        letters.filter(|&c| c.is_ascii_alphanumeric() || "_- \t".contains(c)).collect();
    let mut anchor = String::new();
    for c in kept.trim().chars() {
        if !"- \t".contains(c) {
            anchor.push(c);
        } else if !anchor.ends_with('-') {
            anchor.push('-');
        }
    }
    anchor
}

/// The `id` that a heading has in Sphinx's HTML.
fn docutils_id(heading: &str) -> String {
    let letters: String =
        heading.chars().flat_map(char::to_lowercase).map(without_accent).collect();
    let words = letters.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let id = words.collect::<Vec<_>>().join("-");
    id.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-').to_owned()
}

/// Material for MkDocs makes a picture of a word such as `:octicons-sun-16:`.
fn without_icons(heading: &str) -> String {
    let is_icon = |word: &str| {
        let name = word.strip_prefix(':').and_then(|rest| rest.strip_suffix(':'));
        name.is_some_and(|name| !name.is_empty() && !name.contains(':'))
    };
    heading.split(' ').filter(|word| !is_icon(word)).collect::<Vec<_>>().join(" ")
}

fn without_accent(letter: char) -> char {
    const ACCENTED: [(char, &str); 14] = [
        ('a', "àáâãäåāăą"),
        ('c', "çćč"),
        ('d', "ď"),
        ('e', "èéêëēėęě"),
        ('g', "ğ"),
        ('i', "ìíîïī"),
        ('n', "ñńň"),
        ('o', "òóôõöōő"),
        ('r', "ř"),
        ('s', "śşš"),
        ('t', "ţť"),
        ('u', "ùúûüūůű"),
        ('y', "ýÿ"),
        ('z', "źżž"),
    ];
    if letter.is_ascii() {
        return letter;
    }
    ACCENTED.iter().find(|(_, forms)| forms.contains(letter)).map_or(letter, |(plain, _)| *plain)
}
