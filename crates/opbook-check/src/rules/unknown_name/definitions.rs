//! Names of ops, types and attributes: `farm.sow`, `!farm.seed`, `#farm.season`.

use opbook_ods::{Constraint, ConstraintKind, Dialect, Model};
use opbook_project::Provenance;
use opbook_source::{Diagnostic, Safety};

use super::Sentence;
use crate::rules::copied_text;
use crate::scope::{Context, Subject};
use crate::words::{Token, TokenKind, folded, parts, singular};

/// Words beside a dotted name which say that it is no definition of a dialect.
const OTHER_NOUNS: &[&str] = &[
    "attribute",
    "attr",
    "annotation",
    "intrinsic",
    "instruction",
    "metadata",
    "function",
    "method",
    "identifier",
    "field",
    "member",
    "module",
    "package",
    "class",
    "api",
    "flag",
    "key",
    "prefix",
    "namespace",
    "family",
    "file",
    "marker",
    "property",
    "unit",
    "string",
];

const FILE_ENDINGS: &[&str] =
    &["h", "cpp", "td", "inc", "md", "mlir", "py", "html", "org", "com", "txt", "json", "so"];

/// A dotted name in a sentence.
struct DottedName<'t> {
    /// `!`, `#` or nothing.
    sigil: &'t str,
    /// Without the sigil.
    name: &'t str,
    /// Where `name` starts.
    start: usize,
    is_code: bool,
    /// "the `farm.sow` op"
    is_called_op: bool,
    /// "is lowered to `farm.sow`"
    is_used_as_op: bool,
}

pub(super) fn check(
    cx: &Context<'_>,
    subject: &Subject<'_>,
    sentence: &Sentence<'_>,
    found: &mut Vec<Diagnostic>,
) {
    for index in 0..sentence.tokens.len() {
        let Some(mention) = mention(sentence, index) else { continue };
        // `transform.farm.sow` calls itself `farm.sow`.
        let is_own_tail =
            subject.name.strip_suffix(mention.name).is_some_and(|it| it.ends_with('.'));
        if !is_defined(cx.known, mention.name) && !is_own_tail && !sentence.is_unreal() {
            found.extend(judge(cx, subject, sentence, &mention));
        }
    }
}

fn mention<'t>(sentence: &Sentence<'t>, index: usize) -> Option<DottedName<'t>> {
    let token = &sentence.tokens[index];
    if token.kind == TokenKind::Sign || !token.text.contains('.') {
        return None;
    }
    let text = sentence.doc.text();
    let is_code = token.kind == TokenKind::Code;
    let bare = token.text.trim_start_matches(['!', '#']);
    let start = token.range.end - bare.len();
    let length = bare.find(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c));
    let (name, rest) = bare.split_at(length.unwrap_or(bare.len()));
    let (before, after) = (&text[..start], &text[start + name.len()..]);
    let sigil = ["!", "#"].into_iter().find(|it| before.ends_with(it)).unwrap_or("");
    let is_whole =
        rest.is_empty() || rest.starts_with(" %") || !sigil.is_empty() && rest.starts_with('<');
    let is_pattern = name.ends_with(['.', '_'])
        || name.contains("xx")
        || after.starts_with(['*', '{', '/', '(', '-', '[']);
    let is_path = before.ends_with(['/', ':', '%', '@', '$', '-', '.']);
    // `broken-link` reports a name in brackets.
    let is_link = before.ends_with("[`") && after.starts_with("`]") && !after.starts_with("`](");
    let (_, last) = name.rsplit_once('.')?;
    let is_placeholder =
        ["some", "foo", "my_", "your", "xyz"].iter().any(|it| last.starts_with(it));
    if !is_whole
        || is_placeholder
        || is_pattern
        || is_path
        || is_link
        || FILE_ENDINGS.contains(&last)
    {
        return None;
    }
    // In "the `a` and `b` attributes", the noun is that of both.
    let following = sentence.tokens[index + 1..].iter().take(12);
    let mut following = following.skip_while(|it| {
        it.kind != TokenKind::Word || it.is_any(&["and", "or", "s"]) || it.text.contains('.')
    });
    let noun = following.next().map_or(String::new(), |it| it.text.to_ascii_lowercase());
    let previous = index.checked_sub(1).map(|at| sentence.tokens[at].text.to_ascii_lowercase());
    let is_other = |word: &str| OTHER_NOUNS.contains(&singular(word));
    if sigil.is_empty() && (is_other(&noun) || previous.as_deref().is_some_and(is_other)) {
        return None;
    }
    let is_op_noun = |word: &str| matches!(word, "op" | "ops" | "operation" | "operations");
    let next = sentence.tokens.get(index + 1).map(|it| it.text.to_ascii_lowercase());
    let is_called_op = sigil.is_empty() && next.as_deref().is_some_and(is_op_noun);
    let is_used_as_op = sigil.is_empty() && stands_for_op(&sentence.tokens[..index]);
    Some(DottedName { sigil, name, start, is_code, is_called_op, is_used_as_op })
}

/// Whether the words before a name lead up to an op: "see", "lowered to a", "produced by".
fn stands_for_op(before: &[Token<'_>]) -> bool {
    const BEFORE_TO: &[&str] =
        &["lowered", "lowers", "converted", "converts", "folds", "folded", "rewritten", "passed"];
    const BEFORE_BY: &[&str] = &[
        "produced",
        "created",
        "returned",
        "consumed",
        "followed",
        "preceded",
        "terminated",
        "replaced",
        "defined",
    ];
    let mut words = before.iter().rev().skip_while(|it| it.is_any(&["a", "an", "the"]));
    match (words.next(), words.next()) {
        (Some(last), _) if last.is_any(&["see", "unlike", "becomes"]) => true,
        (Some(last), Some(verb)) if last.is_any(&["to", "into"]) => verb.is_any(BEFORE_TO),
        (Some(last), Some(verb)) if last.is("by") => verb.is_any(BEFORE_BY),
        (Some(last), Some(noun)) => {
            last.is("of") && noun.is("result") || last.is("also") && noun.is("see")
        }
        _ => false,
    }
}

/// `nn.functional.pad` is a path in some library, unless the dialect has ops under `nn.` too.
fn has_shape_of_op(written: &str, names: &[&str]) -> bool {
    let group = written.rsplit_once('.').map(|(group, _)| group);
    names.iter().any(|name| name.rsplit_once('.').map(|(own, _)| own) == group)
}

/// Prose often leaves out the sigil of a type, or gives it that of an attribute.
fn is_defined(model: &Model, name: &str) -> bool {
    model.op(name).is_some()
        || model.find_type(name).is_some()
        || model.find_attribute(name).is_some()
}

fn judge(
    cx: &Context<'_>,
    subject: &Subject<'_>,
    sentence: &Sentence<'_>,
    mention: &DottedName<'_>,
) -> Option<Diagnostic> {
    let DottedName { sigil, name, start, is_code, is_called_op, is_used_as_op } = *mention;
    let (prefix, rest) = name.split_once('.')?;
    // Loading a dialect takes time, so one that no input includes is only loaded for a plain claim.
    let is_worth_loading = cx.known.dialect(prefix).is_some()
        || is_code && (is_called_op || !sigil.is_empty() || sentence.doc.prose.is_file());
    // The names of LLVM's intrinsics and metadata start as those of its dialect do.
    if !is_worth_loading || prefix == "llvm" && !is_called_op {
        return None;
    }
    let loaded = cx.project.dialect(prefix)?;
    let is_own = subject.span().is_some_and(|span| cx.project.is_bundled(span.file));
    let is_partial = loaded.is_incomplete || loaded.provenance == Provenance::Bundled && !is_own;
    let (model, dialect) = (&*loaded.model, &*loaded.dialect);
    if is_partial
        || is_defined(model, name)
        || dialect.discardable_attributes.iter().any(|it| it.name == rest)
    {
        return None;
    }
    let names: Vec<&str> = model
        .definitions()
        .filter(|it| it.dialect().is_some_and(|own| own.name == prefix))
        .map(|it| it.name())
        .filter(|it| it.starts_with(sigil))
        .filter_map(|it| it.trim_start_matches(['!', '#']).strip_prefix(prefix)?.strip_prefix('.'))
        .collect();
    let is_own_plural = is_code && name.strip_suffix('s') == Some(&subject.name);
    if !is_own_plural && is_figure_of_speech(rest, &names) {
        return None;
    }
    let near = if is_code || rest.len() >= 8 { near(rest, &names) } else { None };
    let is_slip = matches!(near, Some((_, Safety::Safe)));
    let noun = match sigil {
        "!" if is_slip || has_only_ods_types(cx, model, dialect) => "type",
        "#" if is_slip => "attribute",
        "" if is_called_op && is_code && !names.is_empty() => "op",
        "" if is_used_as_op && is_code && has_shape_of_op(rest, &names) => "op",
        "" if near.is_some() => "op, type or attribute",
        _ => return None,
    };
    let range = start - sigil.len()..start + name.len();
    let finding = sentence.doc.finding(range, format!("there is no {noun} `{sigil}{name}`"));
    let reported = subject.op().and_then(|op| copied_text::other_subject(cx, subject, op));
    if reported.is_some_and(|other| other.span == finding.span) {
        return None;
    }
    Some(match near {
        Some((meant, safety)) => {
            sentence.suggesting(cx, finding, (start, name), (&format!("{prefix}.{meant}"), safety))
        }
        None => finding.with_help(format!("the dialect `{prefix}` has nothing of that name")),
    })
}

/// Whether `written` stands for existing names: as a plural, in capitals, as a C++ class, or as
/// what a family of them starts with.
fn is_figure_of_speech(written: &str, names: &[&str]) -> bool {
    let capitals = names.iter().filter(|name| name.starts_with(char::is_uppercase)).count();
    let is_class = written.starts_with(char::is_uppercase) && capitals * 4 < names.len()
        || written.ends_with("Op") && !names.iter().any(|name| name.ends_with("Op"));
    let continues =
        |name: &&&str| name.strip_prefix(written).is_some_and(|it| it.starts_with(['.', '_']));
    let is_spelling =
        |name: &&str| name.eq_ignore_ascii_case(written) || written.strip_suffix('s') == Some(name);
    is_class || names.iter().filter(continues).count() >= 2 || names.iter().any(is_spelling)
}

/// The one of `names` that `written` was meant to be.
fn near<'n>(written: &str, names: &[&'n str]) -> Option<(&'n str, Safety)> {
    let (letters, words) = (folded(written), parts(written));
    let without_digits = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    let rank = |name: &str| {
        let (own_letters, own_words) = (folded(name), parts(name));
        let missing = words.iter().filter(|word| !own_words.contains(word)).count();
        let distance = strsim::osa_distance(&letters, &own_letters);
        let is_swap = || {
            let mut sorted = [letters.as_bytes().to_vec(), own_letters.as_bytes().to_vec()];
            sorted.iter_mut().for_each(|it| it.sort_unstable());
            sorted[0] == sorted[1]
        };
        if distance == 0 {
            Some(0)
        } else if without_digits(&letters) == without_digits(&own_letters) {
            None
        } else if distance == 1 && (letters.len() >= 6 || is_swap()) {
            Some(1)
        } else if missing == 0 && own_words.len() == words.len() {
            Some(2)
        } else if distance == 2 && letters.len() >= 10 {
            Some(3)
        } else if words.len() >= 2 && missing == 0 && own_words.len() <= words.len() + 1 {
            Some(3 + distance)
        } else if words.len() >= 3 && missing == 1 && own_words.len() == words.len() {
            Some(4 + distance)
        } else {
            None
        }
    };
    let mut ranked: Vec<(usize, &str)> =
        names.iter().filter_map(|&name| Some((rank(name)?, name))).collect();
    ranked.sort_unstable();
    ranked.dedup();
    let &(best, name) = ranked.first()?;
    let is_only = ranked.get(1).is_none_or(|&(second, _)| second > best + 1);
    Some((name, if best <= 1 && is_only { Safety::Safe } else { Safety::Unsafe }))
}

/// Whether C++ surely knows no further type of the dialect. Such a type would have a constraint in
/// the dialect's own files, for its ops to use it by.
fn has_only_ods_types(cx: &Context<'_>, model: &Model, dialect: &Dialect) -> bool {
    let folder = |origin: &opbook_ods::Origin| cx.sources.file(origin.span?.file).path().parent();
    let ops = || model.ops.iter().filter(|op| op.dialect.name == dialect.name);
    let mut constraints = ops().flat_map(|op| op.slots()).flat_map(|slot| slot.constraint.layers());
    let has_types = model.types.iter().any(|it| it.dialect.name == dialect.name);
    let may_stand_for_cpp = |it: &Constraint| {
        let is_leaf = it.definition.is_none() && it.base.is_none() && it.alternatives.is_empty();
        it.kind == ConstraintKind::Type && is_leaf && folder(&it.origin) == folder(&dialect.origin)
    };
    (dialect.has_default_type_parser || !has_types)
        && ops().next().is_some()
        && !constraints.any(|it| {
            may_stand_for_cpp(it) || it.alternatives.iter().any(|it| may_stand_for_cpp(it))
        })
}
