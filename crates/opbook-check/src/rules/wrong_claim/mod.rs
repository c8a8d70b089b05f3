//! The rule `wrong-claim`.

mod arguments;
mod defaults;
mod parts;

use opbook_ods::{Definition, PassOption, Slot};
use opbook_source::{Diagnostic, Text};

use crate::scope::{Context, Doc, Role, Subject};
use crate::words::{self, Token, TokenKind, is_compound, sentences};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "wrong-claim",
    summary: "a statement about an argument, an option, a region or a result that ODS contradicts",
    level: Level::Warn,
    explanation: r#"
- An operand is called an attribute, or an attribute an operand.
- An argument is called optional and is required, or the reverse.
- The default of an attribute or of a pass's option is given as another number, truth value, string
  or enum case than the definition has.
- The text speaks of the op's region or result, and it has none.

Where C++ could make the text true, the rule is silent: a parser may fill in a required attribute,
and a default of -1 or "" often stands for a value that is worked out later.
"#,
    bad: r#"
let arguments = (ins DefaultValuedAttr<I32Attr, "3">:$depth);
let description = [{
  The `depth` operand is in centimetres.
}];
"#,
    good: r#"
let arguments = (ins DefaultValuedAttr<I32Attr, "3">:$depth);
let description = [{
  The `depth` attribute is in centimetres.
}];
"#,
    has_fix: true,
    check: Some(check),
};

/// A paragraph without one of these makes no claim that is checked. They lack their first letters,
/// which may be capitals.
const CUES: [&str; 9] = [
    "perand", "ttribute", "ptional", "equired", "andatory", "efault", "region", "result", "eturns",
];

/// Words of a sentence about a specification or a plan, rather than about the definition.
const ELSEWHERE: &[&str] =
    &["spec", "specification", "todo", "fixme", "future", "would", "previously"];

/// What a claim can be about.
#[derive(Clone, Copy)]
enum Named<'m> {
    Operand(&'m Slot),
    /// Also a property.
    Attribute(&'m Slot),
    Option(&'m PassOption),
}

/// A sentence, with the arguments or options that it names.
struct Sentence<'a> {
    doc: &'a Doc,
    tokens: &'a [Token<'a>],
    /// Each with the index of its token.
    mentions: Vec<(usize, Named<'a>)>,
    /// What the whole text or the whole list item is about.
    topic: Option<Named<'a>>,
}

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let declared: Vec<Named<'_>> = match subject.definition {
        Some(Definition::Op(op)) => {
            let attributes = op.attributes.iter().chain(&op.properties).map(Named::Attribute);
            op.operands.iter().map(Named::Operand).chain(attributes).collect()
        }
        Some(Definition::Pass(pass)) => pass.options.iter().map(Named::Option).collect(),
        _ => return,
    };
    let lacks_part = subject.op().is_some_and(|op| op.regions.is_empty() || op.results.is_empty());
    if declared.is_empty() && !lacks_part {
        return;
    }
    for doc in subject.docs.iter().filter(|doc| doc.role != Role::Group) {
        for run in doc.prose.runs() {
            let text = &doc.text()[run.range.clone()];
            if !CUES.iter().any(|cue| text.contains(cue)) {
                continue;
            }
            let tokens = words::tokens(doc.text(), run);
            let heading = tokens.first().and_then(|first| named(doc, first, &declared));
            let is_term = tokens.get(1).is_some_and(|sign| sign.is_any(&[":", "-", "("]));
            let topic = if is_term && heading.is_some() { heading } else { owner(doc, &declared) };
            for tokens in sentences(&tokens).filter(|it| !it.iter().any(|it| it.is_any(ELSEWHERE)))
            {
                let mentions = tokens.iter().enumerate();
                let mentions =
                    mentions.filter_map(|(at, it)| Some((at, named(doc, it, &declared)?)));
                let sentence = Sentence { doc, tokens, mentions: mentions.collect(), topic };
                found.extend(defaults::check(cx, &sentence));
                if let Some(op) = subject.op() {
                    arguments::check(cx, op, &sentence, found);
                    found.extend(parts::check(cx, op, &sentence));
                }
            }
        }
    }
}

/// What `token` names. A plain word counts only if it could not be English.
fn named<'m>(doc: &Doc, token: &Token<'_>, declared: &[Named<'m>]) -> Option<Named<'m>> {
    let is_marked = token.kind == TokenKind::Code
        || token.kind == TokenKind::Word
            && (is_compound(token.text)
                || doc.text()[..token.range.start].ends_with(['$', '\'', '"']));
    if !is_marked {
        return None;
    }
    let name = token.text.trim_start_matches(['$', '-']);
    declared.iter().copied().find(|it| it.name() == name)
}

/// The argument or option whose own text `doc` is.
fn owner<'m>(doc: &Doc, declared: &[Named<'m>]) -> Option<Named<'m>> {
    if !matches!(doc.role, Role::Argument | Role::Help) {
        return None;
    }
    let place = |text: &Text| text.locate(0..text.len());
    let own = place(doc.prose.text())?;
    let mut owners = declared.iter().filter(|it| {
        place(it.text())
            .is_some_and(|it| it.start <= own.start && own.start < it.end && it.file == own.file)
    });
    // Arguments that share one text cannot each be its topic.
    match (owners.next(), owners.next()) {
        (Some(&only), None) => Some(only),
        _ => None,
    }
}

impl<'m> Named<'m> {
    fn name(self) -> &'m str {
        match self {
            Named::Operand(slot) | Named::Attribute(slot) => &slot.name,
            Named::Option(option) => &option.argument,
        }
    }

    fn text(self) -> &'m Text {
        match self {
            Named::Operand(slot) | Named::Attribute(slot) => &slot.description,
            Named::Option(option) => &option.description,
        }
    }

    /// `finding`, pointing also at the declaration.
    fn cited(self, finding: Diagnostic) -> Diagnostic {
        let span = match self {
            Named::Operand(slot) | Named::Attribute(slot) => slot.span,
            Named::Option(option) => option.span,
        };
        match span {
            Some(span) => finding.with_related(span, "it is declared here"),
            None => finding,
        }
    }
}

impl Sentence<'_> {
    /// Whether the token at `index` is one of `words`.
    fn has_at(&self, index: usize, words: &[&str]) -> bool {
        self.tokens.get(index).is_some_and(|token| token.is_any(words))
    }

    /// The indices of the tokens on either side of the name at `index`, past its `$` or quotes.
    fn neighbours(&self, index: usize) -> (usize, usize) {
        let before = index.wrapping_sub(1);
        let is_marked = self.has_at(before, &["$", "'", "\""]);
        let is_quoted = is_marked && self.has_at(index + 1, &["'", "\""]);
        (before.wrapping_sub(usize::from(is_marked)), index + 1 + usize::from(is_quoted))
    }
}
