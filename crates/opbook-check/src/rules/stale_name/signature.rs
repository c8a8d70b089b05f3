//! The names that a definition declares, and the other names that its text may use.

use opbook_ods::Definition;
use rustc_hash::FxHashSet;

use crate::scope::Subject;
use crate::words::{TokenKind, code_names, folded, is_compound, parts, singular};

/// Parts too common to make two names alike.
const VAGUE: &[&str] =
    &["op", "type", "attr", "is", "has", "num", "id", "in", "out", "to", "of", "a", "b", "c"];

/// The names that a definition declares.
pub(super) struct Signature<'m> {
    pub(super) names: Vec<&'m str>,
    pub(super) noun: &'static str,
    /// What prose calls them, in the singular.
    pub(super) nouns: &'static [&'static str],
}

/// What else the names in one definition's text may stand for, all folded.
#[derive(Default)]
pub(super) struct Vocabulary {
    /// Whether its prose writes an argument as `$name`.
    pub(super) uses_dollars: bool,
    /// Keywords of its syntax and examples, enum cases, and the parameters of its types.
    pub(super) keywords: FxHashSet<String>,
    /// Whatever its prose names.
    mentioned: FxHashSet<String>,
    /// Whatever its code blocks and formulas name.
    pub(super) variables: FxHashSet<String>,
}

impl<'m> Signature<'m> {
    pub(super) fn of(subject: &Subject<'m>) -> Option<Signature<'m>> {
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

    /// `loosely`: in the singular or plural, or as its getter.
    pub(super) fn has(&self, name: &str, loosely: bool) -> bool {
        let name = folded(name);
        let stem = |name: &str| singular(name.strip_prefix("get").unwrap_or(name)).to_owned();
        let same = |own: String| own == name || loosely && stem(&own) == stem(&name);
        self.names.iter().map(|own| folded(own)).any(same)
    }

    /// The declared name that is most like `name`, among those that the text never uses.
    pub(super) fn likely(&self, name: &str, vocabulary: &Vocabulary) -> Option<&'m str> {
        let telling = |name: &str| -> Vec<String> {
            let all = parts(name).into_iter().map(|part| singular(&part).to_owned());
            all.filter(|part| !VAGUE.contains(&part.as_str())).collect()
        };
        let wanted = telling(name);
        let score = |own: &str| {
            let shared = telling(own).iter().filter(|part| wanted.contains(part)).count();
            let likeness = strsim::normalized_damerau_levenshtein(&folded(own), &folded(name));
            let starts_alike = telling(own).first() == wanted.first();
            if shared > 0 || likeness >= 0.7 {
                shared as f64 + f64::from(starts_alike) + likeness
            } else {
                0.0
            }
        };
        let unused = self.names.iter().filter(|own| !vocabulary.mentioned.contains(&folded(own)));
        let scored = unused.map(|&own| (score(own), own)).filter(|(score, _)| *score > 0.0);
        scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, own)| own)
    }
}

impl Vocabulary {
    pub(super) fn of(subject: &Subject<'_>) -> Vocabulary {
        let mut it = Vocabulary::default();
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
        let names = Signature::of(subject).map_or(Vec::new(), |signature| signature.names);
        it.uses_dollars =
            names.iter().any(|name| subject.description().text().contains(&format!("${name}")));
        it.keywords.retain(|keyword| !names.iter().any(|own| folded(own) == *keyword));
        it
    }
}
