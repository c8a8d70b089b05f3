//! Whether a name that reads as an argument is stale, or is the name of something else.

use super::Cue;
use super::signature::{Signature, Vocabulary};
use crate::scope::{Context, Subject};
use crate::words::{Token, TokenKind, folded, is_compound, parts, singular};

/// Words of a sentence about the operands of hardware, the attributes of other ops, or the fields
/// of an argument.
const OTHER_OWNERS: &[&str] = &[
    "hardware",
    "isa",
    "ptx",
    "asm",
    "assembly",
    "intrinsic",
    "field",
    "fields",
    "member",
    "members",
    "annotate",
    "annotates",
    "annotated",
    "attach",
    "attaches",
    "attached",
    "marked",
    "tagged",
    "carry",
    "carries",
    "carrying",
    "adds",
    "discardable",
    "parent",
    "enclosing",
    "callee",
    "referenced",
    "payload",
    "see",
];

/// Last parts of a name that make it one dimension of an argument, as in `kernel_height`.
const DIMENSIONS: &[&str] =
    &["height", "width", "depth", "h", "w", "x", "y", "z", "i", "j", "k", "m", "n"];

/// A name that reads as an argument, and is not declared.
pub(super) struct Suspect<'a> {
    pub name: &'a str,
    pub cue: Cue,
    /// The declared name that is most like it.
    pub likely: Option<&'a str>,
    pub sentence: &'a [Token<'a>],
    /// Where it stands in `sentence`.
    pub index: usize,
}

impl Suspect<'_> {
    pub(super) fn is_stale(
        &self,
        cx: &Context<'_>,
        subject: &Subject<'_>,
        signature: &Signature<'_>,
        vocabulary: &Vocabulary,
    ) -> bool {
        let (key, own_name) = (folded(self.name), parts(&subject.name));
        // `$dgroup` stands for `dgroup0` and `dgroup1`.
        let is_family = signature
            .names
            .iter()
            .any(|own| own.trim_end_matches(|c: char| c.is_ascii_digit()) == self.name);
        let name_parts = parts(self.name);
        let is_own_name = name_parts.iter().all(|part| own_name.contains(part))
            && (self.cue != Cue::Dollar || name_parts.len() == 1);
        // `lowerBound` stands for `staticLowerBound` and `dynamicLowerBound`.
        let is_shorthand =
            signature.names.iter().filter(|own| folded(own).ends_with(&key)).count() > 1;
        // `value` stands for `value_floats` and `value_ints`.
        let continues =
            |own: &&&str| own.strip_prefix(self.name).is_some_and(|it| it.starts_with('_'));
        let is_family = is_family || signature.names.iter().filter(continues).count() > 1;
        // `nodes_X` stands for all the arguments that start with `nodes_`.
        let is_pattern = self
            .name
            .rsplit_once('_')
            .is_some_and(|(_, last)| last.len() == 1 && last.starts_with(char::is_uppercase));
        // "`block_h_override` overrides the block_h parameter" explains a name by a part of it.
        let is_explained = self.sentence.iter().any(|token| {
            signature.names.contains(&token.text) && folded(token.text).contains(&key)
        });
        if is_family || is_shorthand || is_own_name || is_pattern || is_explained {
            return false;
        }
        if self.cue == Cue::Dollar {
            // Verilog, Tcl and the shell have such names of their own.
            let is_ods = vocabulary.uses_dollars || is_compound(self.name) || self.likely.is_some();
            let is_in_formula = self.likely.is_none() && self.sentence.iter().any(|it| it.is("="));
            return is_ods && !is_in_formula && !vocabulary.variables.contains(&key);
        }
        let is_known = |key: &str| vocabulary.keywords.contains(key) || cx.names().is_thing(key);
        if is_known(&key)
            || is_known(singular(&key))
            || is_known(&format!("{key}s"))
            || self.name.starts_with(char::is_uppercase)
            || signature.noun == "option" && cx.names().is_option(self.name)
            || self.is_elsewhere(cx, subject, &key)
        {
            return false;
        }
        match (self.cue, self.likely) {
            (Cue::Item, _) => true,
            (Cue::Noun, Some(likely)) => self.is_slip_for(likely) || !self.has_other_owner(),
            // An op with a parser of its own may split one variadic operand into many.
            (Cue::Noun, None) => {
                (is_compound(self.name) || self.name.contains('-'))
                    && signature.names != ["operands"]
                    && !self.has_other_owner()
                    && !vocabulary.variables.contains(&key)
            }
            (_, Some(likely)) => {
                let starts_keyword =
                    vocabulary.keywords.iter().any(|keyword| keyword.starts_with(&key));
                is_renaming(self.name, likely)
                    && !vocabulary.variables.contains(&key)
                    && !starts_keyword
                    && !self.is_quantity(likely)
            }
            (_, None) => false,
        }
    }

    fn is_slip_for(&self, likely: &str) -> bool {
        strsim::osa_distance(&folded(self.name), &folded(likely)) <= 2
    }

    fn has_other_owner(&self) -> bool {
        self.sentence.iter().any(|token| token.is_any(OTHER_OWNERS))
    }

    /// Whether a name that nothing calls an argument is more likely a quantity or a function, and
    /// resembles `likely` by chance.
    fn is_quantity(&self, likely: &str) -> bool {
        if self.is_slip_for(likely) {
            return false;
        }
        let is_other_style = self.name.contains('_') != likely.contains('_') && is_compound(likely);
        let is_dimension =
            parts(self.name).last().is_some_and(|it| DIMENSIONS.contains(&it.as_str()));
        let previous = self.index.checked_sub(1).map(|at| &self.sentence[at]);
        let is_function =
            previous.is_some_and(|it| it.is_any(&["before", "after", "call", "calls", "calling"]));
        let is_in_formula = previous
            .into_iter()
            .chain(self.sentence.get(self.index + 1))
            .any(|it| it.is_any(&["*", "+", "=", "/", "<", ">", "["]));
        let is_code = self.sentence[self.index].kind == TokenKind::Code;
        is_dimension
            || is_function
            || is_in_formula
            || !is_code && is_other_style
            || self.has_other_owner()
    }

    /// Whether the sentence is about the arguments of another op or type that it names.
    fn is_elsewhere(&self, cx: &Context<'_>, subject: &Subject<'_>, key: &str) -> bool {
        let dialect = subject.op().map_or("", |op| op.dialect.name.as_str());
        self.sentence.iter().take(200).filter(|token| token.text != subject.name).any(|token| {
            let is_name = token.kind == TokenKind::Code || is_compound(token.text);
            let op = match token.text.contains('.') {
                true => cx.known.op(token.text),
                false if is_name => cx.known.op(&format!("{dialect}.{}", token.text)),
                false => None,
            };
            match op {
                Some(op) => op.slots().any(|slot| folded(&slot.name) == key),
                None => token.text.contains('.') && token.text.starts_with(['!', '#']),
            }
        })
    }
}

/// Whether `old` is a slip for `new`, or starts alike and goes on otherwise. A name that only adds
/// to another, as `scale_x` does to `scale`, is a part of it or a short form.
fn is_renaming(old: &str, new: &str) -> bool {
    let stems = |name| -> Vec<String> {
        parts(name).iter().map(|part| singular(part).to_owned()).collect()
    };
    let (old_parts, new_parts) = (stems(old), stems(new));
    let within = |these: &[String], those: &[String]| these.iter().all(|part| those.contains(part));
    let is_irregular =
        new_parts.len() == 1 && !folded(old).starts_with(folded(new).trim_end_matches('s'));
    let is_slip =
        old_parts.len() == new_parts.len() && strsim::osa_distance(&folded(old), &folded(new)) <= 1;
    let starts_alike =
        old_parts.first() == new_parts.first() && old_parts.len() <= new_parts.len().max(2);
    is_slip
        || starts_alike
            && !within(&old_parts, &new_parts)
            && (is_irregular || !within(&new_parts, &old_parts))
}
