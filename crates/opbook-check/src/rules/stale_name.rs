//! The rule `stale-name`.

use opbook_ods::Definition;
use opbook_source::Diagnostic;
use rustc_hash::FxHashSet;

use crate::scope::{Context, Doc, Role, Subject};
use crate::words::{
    self, Token, TokenKind, code_names, folded, is_identifier, listed, parts, singular,
};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "stale-name",
    summary: "a name that reads as an argument but is none",
    level: Level::Warn,
    explanation: r#"
Arguments get renamed, and their descriptions stay behind. A name reads as an argument if it is
written `$name`, if it is in backticks and called an operand or attribute, or if it is a compound
such as `pad_value` that resembles an argument which the text never names. Keywords of the op's
syntax, enum cases, and the names of other definitions pass. The parameters of types and
attributes, and the options of passes, are treated alike.
"#,
    bad: r#"
let arguments = (ins AnyType:$seed, I32Attr:$row_count);
let description = [{
  Sows `seed` in `num_rows` rows.
}];
"#,
    good: r#"
let arguments = (ins AnyType:$seed, I32Attr:$row_count);
let description = [{
  Sows `seed` in `row_count` rows.
}];
"#,
    has_fix: false,
    check: Some(check),
};

/// Parts too common to make two names alike.
const VAGUE: &[&str] =
    &["op", "type", "attr", "is", "has", "num", "id", "in", "out", "to", "of", "a", "b", "c"];

fn check(cx: &Context<'_>, subject: &Subject<'_>, found: &mut Vec<Diagnostic>) {
    let Some(signature) = Signature::of(subject) else { return };
    let mut vocabulary = None;
    let mut reported = FxHashSet::default();
    for doc in subject.docs.iter().filter(|doc| doc.role != Role::Group) {
        for tokens in doc.tokens() {
            for sentence in words::sentences(&tokens) {
                for index in 0..sentence.len() {
                    let Some((name, cue)) = mention(doc, sentence, index, &signature) else {
                        continue;
                    };
                    if signature.has(name, cue) || reported.contains(name) {
                        continue;
                    }
                    let vocabulary =
                        vocabulary.get_or_insert_with(|| Vocabulary::of(subject, &signature));
                    let likely = signature.likely(name, vocabulary);
                    if is_stale(cx, subject, (name, cue), sentence, likely, vocabulary) {
                        reported.insert(name);
                        let message =
                            format!("`{}` has no {} `{name}`", subject.name, signature.noun);
                        found.push(doc.finding(sentence[index].range.clone(), message).with_help(
                            match likely {
                                Some(likely) => format!("did you mean `{likely}`?"),
                                None => format!(
                                    "it has {}",
                                    listed(signature.names.iter().copied(), "and")
                                ),
                            },
                        ));
                    }
                }
            }
        }
    }
}

/// Why a name reads as an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cue {
    /// It is written `$name`.
    Dollar,
    /// It is called an operand, an attribute or the like.
    Noun,
    /// It is spelt like an identifier rather than a word.
    Spelling,
}

/// The names that a definition declares.
struct Signature<'m> {
    names: Vec<&'m str>,
    noun: &'static str,
    /// What prose calls them, in the singular.
    nouns: &'static [&'static str],
}

/// What else the names in one definition's text may stand for, all folded.
struct Vocabulary {
    /// Keywords of its syntax and examples, enum cases, and the parameters of its types.
    keywords: FxHashSet<String>,
    /// Whatever its prose names.
    mentioned: FxHashSet<String>,
    /// Whatever its code blocks and formulas name.
    variables: FxHashSet<String>,
}

impl<'m> Signature<'m> {
    fn of(subject: &Subject<'m>) -> Option<Signature<'m>> {
        let (mut names, noun, nouns): (Vec<&str>, _, &[&str]) = match subject.definition? {
            Definition::Op(op) => (
                op.slots().chain(&op.derived_attributes).map(|slot| slot.name.as_str()).collect(),
                "argument",
                &["operand", "attribute", "argument", "parameter", "property"],
            ),
            Definition::Type(it) | Definition::Attribute(it) if it.enumeration.is_none() => (
                it.parameters.iter().map(|it| it.name.as_str()).collect(),
                "parameter",
                &["parameter"],
            ),
            Definition::Pass(it) => {
                (it.options.iter().map(|it| it.argument.as_str()).collect(), "option", &["option"])
            }
            _ => return None,
        };
        names.retain(|name| !name.is_empty());
        (!names.is_empty()).then_some(Signature { names, noun, nouns })
    }

    fn has(&self, name: &str, cue: Cue) -> bool {
        let name = folded(name);
        let stem = |name: &str| singular(name.strip_prefix("get").unwrap_or(name)).to_owned();
        let same = |own: String| own == name || cue != Cue::Dollar && stem(&own) == stem(&name);
        self.names.iter().map(|own| folded(own)).any(same)
    }

    /// The declared name that is most like `name`, among those that the text never uses.
    fn likely(&self, name: &str, vocabulary: &Vocabulary) -> Option<&'m str> {
        let telling = |name: &str| -> Vec<String> {
            let all = parts(name).into_iter().map(|part| singular(&part).to_owned());
            all.filter(|part| !VAGUE.contains(&part.as_str())).collect()
        };
        let wanted = telling(name);
        let score = |own: &str| {
            let shared = telling(own).iter().filter(|part| wanted.contains(part)).count();
            let likeness = strsim::normalized_damerau_levenshtein(&folded(own), &folded(name));
            if shared > 0 || likeness >= 0.7 { shared as f64 + likeness } else { 0.0 }
        };
        let unused = self.names.iter().filter(|own| !vocabulary.mentioned.contains(&folded(own)));
        let scored = unused.map(|&own| (score(own), own)).filter(|(score, _)| *score > 0.0);
        scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, own)| own)
    }
}

impl Vocabulary {
    fn of(subject: &Subject<'_>, signature: &Signature<'_>) -> Vocabulary {
        let mut it = Vocabulary {
            keywords: FxHashSet::default(),
            mentioned: FxHashSet::default(),
            variables: FxHashSet::default(),
        };
        let mut code: Vec<&str> = Vec::new();
        match subject.definition {
            Some(Definition::Op(op)) => {
                code.extend(op.assembly_format.as_deref());
                for constraint in op.slots().map(|slot| &slot.constraint) {
                    let inner = constraint.innermost().element.iter().chain([constraint]);
                    for constraint in inner {
                        let parameters = constraint.definition.iter().flat_map(|it| &it.parameters);
                        code.extend(parameters.clone().map(|it| it.name.as_str()));
                        let enums = parameters
                            .filter_map(|it| it.enumeration.as_ref())
                            .chain(&constraint.enumeration);
                        code.extend(
                            enums
                                .flat_map(|it| &it.cases)
                                .flat_map(|case| [&case.keyword, &case.symbol])
                                .map(String::as_str),
                        );
                    }
                }
            }
            Some(Definition::Type(it) | Definition::Attribute(it)) => {
                code.extend(it.assembly_format.as_deref());
                let enums = it.parameters.iter().filter_map(|it| it.enumeration.as_ref());
                code.extend(enums.flat_map(|it| &it.cases).map(|case| case.keyword.as_str()));
            }
            Some(Definition::Pass(it)) => {
                code.extend(it.options.iter().map(|it| it.extra_flags.as_str()))
            }
            _ => {}
        }
        it.keywords.extend(code.into_iter().flat_map(code_names).map(|(_, name)| folded(name)));
        for doc in &subject.docs {
            for fence in doc.prose.fences() {
                for (at, name) in code_names(&fence.content) {
                    let is_value = fence.content[..at].ends_with(['%', '$', '@', '^'])
                        || !fence.looks_like_mlir();
                    if is_value { &mut it.variables } else { &mut it.keywords }
                        .insert(folded(name));
                }
            }
            for tokens in doc.tokens() {
                for (index, token) in tokens.iter().enumerate() {
                    let is_assigned = tokens.get(index + 1).is_some_and(|next| next.is("="));
                    let is_formula =
                        token.kind == TokenKind::Code && token.text.contains([' ', '(', '[']);
                    let names = code_names(token.text).map(|(_, name)| folded(name));
                    if is_assigned || is_formula {
                        it.variables.extend(names.clone());
                    }
                    // As a mere word, "padding" does not show that the text knows `padding`.
                    if token.kind == TokenKind::Code || is_compound(token.text) {
                        it.mentioned.extend(names.chain([folded(token.text)]));
                    }
                }
            }
        }
        it.keywords.retain(|keyword| !signature.names.iter().any(|own| folded(own) == *keyword));
        it
    }
}

fn is_compound(name: &str) -> bool {
    let has_inner_capital = name.bytes().skip(1).any(|byte| byte.is_ascii_uppercase());
    name.starts_with(|c: char| c.is_ascii_lowercase()) && (name.contains('_') || has_inner_capital)
}

/// The name at `index`, if it reads as an argument.
fn mention<'t>(
    doc: &Doc,
    sentence: &[Token<'t>],
    index: usize,
    signature: &Signature<'_>,
) -> Option<(&'t str, Cue)> {
    let token = &sentence[index];
    let (before, after) = (&doc.text()[..token.range.start], &doc.text()[token.range.end..]);
    let is_code = token.kind == TokenKind::Code;
    let name = token.text.trim_start_matches('$');
    let is_option = signature.noun == "option" && is_code && is_identifier(&name.replace('-', "_"));
    if token.kind == TokenKind::Sign
        || name.len() < 3
        || name.len() > 60
        || !(is_identifier(name) || is_option)
    {
        return None;
    }
    if name.len() < token.text.len() || !is_code && before.ends_with('$') {
        let is_formula = !is_code
            && (after.starts_with('$')
                || sentence[index..].iter().any(|it| {
                    it.is("$") && !doc.text()[it.range.end..].starts_with(char::is_alphabetic)
                }));
        return (!is_formula).then_some((name, Cue::Dollar));
    }
    if !is_code
        && (before.ends_with(['%', '@', '#', '!', ':', '.', '/', '^', '-', '<'])
            || after.starts_with(['(', '<', '[', '/'])
            || after.starts_with("::"))
    {
        return None;
    }
    // "`a`, `b` and `c` attributes" calls each of them one.
    let in_series =
        |token: &&Token<'_>| token.kind == TokenKind::Code || token.is_any(&[",", "and", "or"]);
    let is_noun = |token: &Token<'_>, plural: bool| {
        let word = token.text.to_ascii_lowercase();
        token.kind == TokenKind::Word
            && signature.nouns.contains(&singular(&word))
            && (!plural || word.ends_with('s'))
    };
    let series = sentence[index + 1..].iter().take(12).take_while(in_series).count();
    let ends_series = sentence[index + series].kind == TokenKind::Code || series == 0;
    let noun_after =
        sentence.get(index + 1 + series).is_some_and(|it| ends_series && is_noun(it, series > 0));
    let noun_before = index.checked_sub(1).is_some_and(|at| {
        is_noun(&sentence[at], false) && !(at > 0 && sentence[at - 1].is("block"))
    });
    if (noun_after || noun_before) && (is_code || is_compound(name)) {
        return Some((name, Cue::Noun));
    }
    (is_compound(name) && signature.noun != "option").then_some((name, Cue::Spelling))
}

fn is_stale(
    cx: &Context<'_>,
    subject: &Subject<'_>,
    (name, cue): (&str, Cue),
    sentence: &[Token<'_>],
    likely: Option<&str>,
    vocabulary: &Vocabulary,
) -> bool {
    let key = folded(name);
    if cue == Cue::Dollar {
        return !vocabulary.variables.contains(&key);
    }
    if vocabulary.keywords.contains(&key)
        || cx.names().is_thing(&key)
        || cx.names().is_thing(singular(&key))
        || name.starts_with(char::is_uppercase)
    {
        return false;
    }
    // The sentence may be about the arguments of another op or type that it names.
    let is_elsewhere = sentence
        .iter()
        .take(200)
        .filter(|token| token.text.contains('.') && token.text != subject.name)
        .any(|token| {
            let of_op =
                cx.known.op(token.text).map(|op| op.slots().any(|slot| folded(&slot.name) == key));
            of_op.unwrap_or(token.text.starts_with(['!', '#']))
        });
    match cue {
        _ if is_elsewhere => false,
        Cue::Noun => likely.is_some() || is_compound(name) || name.contains('-'),
        _ => likely.is_some() && !vocabulary.variables.contains(&key),
    }
}
