//! A type constraint in MLIR's own spelling: `tensor<?x?xT>` where `T` is `i32 | f32`.
//!
//! It is read from the constraint's predicate, since a summary can say anything. A condition that
//! is not understood is left out, so the spelling may allow more than the constraint does, and
//! never less; [`Spelling::is_exact`] tells.

use opbook_ods::Predicate;

use super::{Inline, Phrase};
use crate::book::Book;

/// Beyond this, a spelling is no easier to read than ODS's sentence.
const MOST_FORMS: usize = 128;
const DEEPEST: usize = 32;

/// A set of ranks: a bit for each up to `HIGHEST`, whose bit stands for all from there on.
type Ranks = u16;
const HIGHEST: u32 = 14;
const UNRANKED: Ranks = 1 << 15;
const RANKED: Ranks = !UNRANKED;

#[derive(Clone)]
pub(crate) struct Spelling {
    pub(super) phrase: Phrase,
    /// Whether it says all that the predicate does.
    pub(super) is_exact: bool,
}

/// One alternative of a constraint.
#[derive(Clone, PartialEq)]
struct Form {
    base: Base,
    ranks: Ranks,
    sizes: Sizes,
    /// The numbers of elements that it may have; empty for any.
    counts: Vec<u64>,
    /// Empty for any.
    elements: Vec<Form>,
}

#[derive(Clone, PartialEq)]
enum Base {
    Any,
    /// `tensor`, `memref`, `vector` or `complex`.
    Container(&'static str),
    Named(Inline),
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Sizes {
    Any,
    NotZero,
    Static,
    Scalable,
    One,
}

const ANY: Form = Form {
    base: Base::Any,
    ranks: Ranks::MAX,
    sizes: Sizes::Any,
    counts: Vec::new(),
    elements: Vec::new(),
};

/// `None` if ODS's sentence says it better.
pub(super) fn spelling(book: &Book<'_>, predicate: &Predicate) -> Option<Spelling> {
    let mut reader = Reader { book, is_exact: true };
    let forms = merged(reader.read(predicate, 0)?);
    let has_container = forms.iter().any(|form| matches!(form.base, Base::Container(_)));
    if forms.is_empty() || !has_container && !reader.is_exact {
        return None;
    }
    let mut writer = Writer { variables: Vec::new(), is_exact: reader.is_exact };
    let mut phrase = writer.alternatives(&forms)?;
    let mut next = 0;
    while let Some(elements) = writer.variables.get(next).cloned() {
        let name = Inline::Code(VARIABLES[next].into());
        if !elements.is_empty() {
            let is_first = writer.variables[..next].iter().all(Vec::is_empty);
            let lead = if is_first { " where " } else { " and " };
            phrase.extend([Inline::text(lead), name, Inline::text(" is ")]);
            phrase.extend(writer.list(&elements)?);
        }
        next += 1;
    }
    let mut ranked = forms.iter().filter(|it| it.is_container() && it.ranks & RANKED > 1);
    if forms.iter().any(|it| it.sizes == Sizes::NotZero && it.ranks > 1) {
        if ranked.all(|it| it.sizes == Sizes::NotZero || it.sizes == Sizes::One) {
            phrase.push(Inline::text("; no size is 0"));
        } else {
            writer.is_exact = false;
        }
    }
    // With one axis, the count stands in the type.
    let mut counted = forms.iter().filter(|it| !it.counts.is_empty() && it.ranks != 1 << 1);
    if let Some(first) = counted.next()
        && let Base::Container(name) = first.base
    {
        let counts: Vec<_> = first.counts.iter().map(u64::to_string).collect();
        if forms.iter().filter(|it| it.base == first.base).all(|it| it.counts == first.counts) {
            phrase.push(Inline::text(format!("; a {name} has {} elements", counts.join(" | "))));
            writer.is_exact &= counted.all(|it| it.base == first.base);
        } else {
            writer.is_exact = false;
        }
    }
    Some(Spelling { phrase, is_exact: writer.is_exact })
}

/// What the predicate of a `TypeAttrOf` demands of the type in it.
pub(super) fn of_type_attribute(predicate: &Predicate) -> Option<&Predicate> {
    let Predicate::And(children) = predicate else { return None };
    let (last, others) = children.split_last()?;
    let is_class_test = |it: &Predicate| matches!(it, Predicate::Cpp(cpp) if cpp.contains("isa<"));
    match &**last {
        Predicate::Subst { replacement, child, .. }
            if replacement.ends_with("getValue()") && others.iter().all(|it| is_class_test(it)) =>
        {
            Some(child)
        }
        _ => None,
    }
}

struct Reader<'r> {
    book: &'r Book<'r>,
    is_exact: bool,
}

impl Reader<'_> {
    fn read(&mut self, predicate: &Predicate, depth: usize) -> Option<Vec<Form>> {
        let is_element = |cpp: &str| {
            let cpp = plain(cpp);
            let call = cpp.trim_start_matches([';', '}', '(']).trim_end_matches(['(', ')']);
            call.strip_prefix("cast<")
                .and_then(|rest| rest.split_once('>'))
                .is_some_and(|(_, rest)| rest == "($_self).getElementType")
        };
        let forms = match predicate {
            _ if depth > DEEPEST => return None,
            Predicate::Cpp(cpp) => self.leaf(&plain(cpp)).unwrap_or_else(|| self.unknown()),
            Predicate::Or(children) => {
                let each = children.iter().map(|child| self.read(child, depth + 1));
                each.collect::<Option<Vec<_>>>()?.concat()
            }
            Predicate::And(children) => {
                let mut all = vec![ANY];
                for child in children {
                    let forms = self.read(child, depth + 1)?;
                    let pairs = all.iter().flat_map(|a| forms.iter().map(move |b| (a, b)));
                    all = pairs.filter_map(|(a, b)| self.both(a, b)).take(MOST_FORMS + 1).collect();
                    if all.len() > MOST_FORMS {
                        return None;
                    }
                }
                all
            }
            Predicate::Concat { child, suffix, .. }
                if is_element(suffix)
                    && let Predicate::Subst { child, .. } = &**child =>
            {
                self.with_elements(child, depth)?
            }
            Predicate::Subst { replacement, child, .. } if is_element(replacement) => {
                self.with_elements(child, depth)?
            }
            _ => self.unknown(),
        };
        (forms.len() <= MOST_FORMS).then_some(forms)
    }

    fn with_elements(&mut self, elements: &Predicate, depth: usize) -> Option<Vec<Form>> {
        let mut elements = merged(self.read(elements, depth + 1)?);
        if elements.iter().any(|form| form.base == Base::Any) {
            // Elements of an unknown kind are what the sentence is needed for.
            if !self.is_exact {
                return None;
            }
            elements.clear();
        }
        Some(vec![Form { elements, ..ANY }])
    }

    fn unknown(&mut self) -> Vec<Form> {
        self.is_exact = false;
        vec![ANY]
    }

    /// `None` if no type has both forms.
    fn both(&mut self, a: &Form, b: &Form) -> Option<Form> {
        let base = match (&a.base, &b.base) {
            (Base::Any, only) | (only, Base::Any) => only,
            (a, b) if a == b => a,
            (Base::Container(_), Base::Container(_)) => return None,
            // One may be an interface or a base class of the other.
            (Base::Named(_), kept @ Base::Container(_)) | (kept, _) => {
                self.is_exact = false;
                kept
            }
        };
        let mut form = Form { base: base.clone(), ranks: a.ranks & b.ranks, ..a.clone() };
        if b.sizes > a.sizes {
            form.sizes = b.sizes;
        }
        self.is_exact &= a.sizes == b.sizes
            || a.sizes == Sizes::Any
            || b.sizes == Sizes::Any
            || form.sizes == Sizes::One;
        if a.counts.is_empty() {
            form.counts.clone_from(&b.counts);
        }
        if a.elements.is_empty() {
            form.elements.clone_from(&b.elements);
        }
        self.is_exact &= b.counts.is_empty() || b.counts == form.counts;
        self.is_exact &= b.elements.is_empty() || b.elements == form.elements;
        (form.ranks != 0).then_some(form)
    }

    /// `cpp` has gone through [`plain`].
    fn leaf(&self, cpp: &str) -> Option<Vec<Form>> {
        let named = |names: &[&str]| Some(names.iter().map(|it| Form::code(it)).collect());
        if cpp == "true" {
            return Some(vec![ANY]);
        }
        let tested = |head, tail| cpp.strip_prefix(head)?.strip_suffix(tail);
        if let Some(classes) = tested("isa<", ">($_self)").or_else(|| tested("$_self.isa<", ">()"))
        {
            let each = classes.split(',').map(|class| self.class(class));
            return Some(each.collect::<Option<Vec<_>>>()?.concat());
        }
        if let Some((method, width)) = tested("$_self.is", ")").and_then(|it| it.split_once('(')) {
            if !width.bytes().all(|byte| byte.is_ascii_digit()) {
                return None;
            }
            let [signless, signed, unsigned] = ["i", "si", "ui"]
                .map(|prefix| format!("{prefix}{}", if width.is_empty() { "N" } else { width }));
            return match method {
                "SignlessInteger" => named(&[&signless]),
                "SignedInteger" => named(&[&signed]),
                "UnsignedInteger" => named(&[&unsigned]),
                "Integer" => named(&[&signless, &signed, &unsigned]),
                "SignlessIntOrIndex" => named(&["iN", "index"]),
                "Index" | "BF16" | "TF32" | "F16" | "F32" | "F64" | "F80" | "F128" => {
                    named(&[&method.to_lowercase()])
                }
                _ => named(&[&builtin_spelling(&format!("{method}Type"))?]),
            };
        }
        let asked = |call: &str| {
            let (_, rest) = call
                .strip_prefix("cast<")
                .or(call.strip_prefix("$_self.cast<"))?
                .split_once('>')?;
            Some(rest.strip_prefix("($_self).").or(rest.strip_prefix("()."))?.to_owned())
        };
        if let Some((shape, test)) = tested("all_of(", ";})").and_then(|it| it.split_once(',')) {
            let sizes = match (&*asked(shape)?, test) {
                ("getShape()", "[](autov){returnv!=0") => Sizes::NotZero,
                ("getShape()", "[](autov){returnv==1") => Sizes::One,
                _ => return None,
            };
            return Some(vec![Form { sizes, ranks: RANKED, ..ANY }]);
        }
        let call = asked(cpp)?;
        let number = |head: &str| call.strip_prefix(head)?.parse::<u32>().ok();
        let rank = |head: &str| number(head).filter(|&rank| rank < HIGHEST);
        Some(vec![match &*call {
            "hasRank()" => Form { ranks: RANKED, ..ANY },
            "hasStaticShape()" => Form { ranks: RANKED, sizes: Sizes::Static, ..ANY },
            _ if let Some(rank) = rank("getRank()==") => Form { ranks: 1 << rank, ..ANY },
            _ if let Some(rank) = rank("getRank()>=") => {
                Form { ranks: RANKED << rank & RANKED, ..ANY }
            }
            _ if let Some(rank) = rank("getRank()>") => {
                Form { ranks: RANKED << (rank + 1) & RANKED, ..ANY }
            }
            _ => Form { counts: vec![number("getNumElements()==")?.into()], ..ANY },
        }])
    }

    fn class(&self, class: &str) -> Option<Vec<Form>> {
        let container = |name, ranks| Form { base: Base::Container(name), ranks, ..ANY };
        let named = |name| Form { base: Base::Named(name), ..ANY };
        Some(vec![match class {
            "IntegerType" => return Some(["iN", "siN", "uiN"].map(Form::code).into()),
            "TensorType" => container("tensor", Ranks::MAX),
            "RankedTensorType" => container("tensor", RANKED),
            "UnrankedTensorType" => container("tensor", UNRANKED),
            "BaseMemRefType" => container("memref", Ranks::MAX),
            "MemRefType" => container("memref", RANKED),
            "UnrankedMemRefType" => container("memref", UNRANKED),
            "VectorType" | "FixedVectorType" => container("vector", RANKED),
            "ScalableVectorType" => Form { sizes: Sizes::Scalable, ..container("vector", RANKED) },
            "ComplexType" => container("complex", 1),
            "FloatType" => named(Inline::text("any float")),
            "quant::QuantizedType" => named(Inline::text("a quantized type")),
            "FunctionType" => Form::code("(…) -> …"),
            "TupleType" => Form::code("tuple<…>"),
            _ if let Some(name) = builtin_spelling(class) => Form::code(&name),
            _ => named(self.book.type_of_class(class)?),
        }])
    }
}

/// How the builtin type of this C++ class is written, if it has no parameters.
pub(crate) fn builtin_spelling(class: &str) -> Option<String> {
    let rest = match class.strip_suffix("Type")? {
        "Index" => return Some("index".into()),
        "None" => return Some("none".into()),
        "BFloat16" => return Some("bf16".into()),
        "FloatTF32" => return Some("tf32".into()),
        name => name.strip_prefix("Float")?,
    };
    let is_float = rest.starts_with(|c: char| c.is_ascii_digit());
    (is_float && rest.chars().all(char::is_alphanumeric)).then(|| format!("f{rest}"))
}

/// C++ without blanks, the usual namespaces and the parentheses around it.
fn plain(written: &str) -> String {
    let mut cpp = String::with_capacity(written.len());
    for c in written.chars().filter(|c| !c.is_ascii_whitespace()) {
        cpp.push(c);
        if c == ':'
            && let Some(before) = cpp.strip_suffix("llvm::").or(cpp.strip_suffix("mlir::"))
        {
            cpp.truncate(before.strip_suffix("::").unwrap_or(before).len());
        }
    }
    match cpp.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        Some(inner) => inner.to_owned(),
        None => cpp,
    }
}

impl Form {
    fn code(name: &str) -> Form {
        Form { base: Base::Named(Inline::Code(name.into())), ..ANY }
    }

    fn is_container(&self) -> bool {
        matches!(self.base, Base::Container(_))
    }
}

/// Joins the forms that differ only in their counts, then in their elements, then in their ranks.
fn merged(mut forms: Vec<Form>) -> Vec<Form> {
    fn union<T: Clone + PartialEq>(all: &mut Vec<T>, more: &[T]) {
        if all.is_empty() || more.is_empty() {
            return all.clear();
        }
        let new: Vec<T> = more.iter().filter(|it| !all.contains(it)).cloned().collect();
        all.extend(new);
    }
    for step in 0..3 {
        let mut kept: Vec<Form> = Vec::new();
        for form in forms {
            let is_like = |own: &&mut Form| {
                (own.base == form.base && own.sizes == form.sizes)
                    && (step == 0 || own.counts == form.counts)
                    && (step == 1 || own.elements == form.elements)
                    && (step == 2 || own.ranks == form.ranks)
            };
            match kept.iter_mut().find(is_like) {
                Some(own) => {
                    union(&mut own.counts, &form.counts);
                    union(&mut own.elements, &form.elements);
                    own.ranks |= form.ranks;
                }
                None => kept.push(form),
            }
        }
        forms = kept;
    }
    forms
}

const VARIABLES: [&str; 4] = ["T", "U", "V", "W"];

struct Writer {
    /// The element types that each of `VARIABLES` stands for.
    variables: Vec<Vec<Form>>,
    is_exact: bool,
}

impl Writer {
    /// Like [`Writer::list`], but scalars that are also the containers' elements become `T`.
    fn alternatives(&mut self, forms: &[Form]) -> Option<Phrase> {
        let (containers, scalars): (Vec<Form>, Vec<Form>) =
            forms.iter().cloned().partition(Form::is_container);
        if scalars.len() < 2 || containers.iter().all(|it| it.elements != scalars) {
            return self.list(forms);
        }
        let variable = Form::code(self.variable(&scalars)?);
        self.list(&[vec![variable], containers].concat())
    }

    fn list(&mut self, forms: &[Form]) -> Option<Phrase> {
        let mut phrase = Phrase::new();
        for form in forms {
            let names = match &form.base {
                Base::Any => return None,
                Base::Named(name) => {
                    self.is_exact &= *form == Form { base: form.base.clone(), ..ANY };
                    vec![name.clone()]
                }
                Base::Container(name) => self.container(name, form)?,
            };
            for name in names {
                match (phrase.last_mut(), name) {
                    (None, name) => phrase.push(name),
                    (Some(Inline::Code(last)), Inline::Code(name)) => last.extend([" | ", &name]),
                    (_, name) => phrase.extend([Inline::text(" | "), name]),
                }
            }
        }
        Some(phrase)
    }

    fn container(&mut self, name: &str, form: &Form) -> Option<Vec<Inline>> {
        let element = match &form.elements[..] {
            [Form { base: Base::Named(Inline::Code(only)), .. }] => only.as_str(),
            elements => self.variable(elements)?,
        };
        let size = |axis: u32, rank: u32| match form.sizes {
            Sizes::One => "1x".to_owned(),
            _ if form.ranks == 1 << 1 && !form.counts.is_empty() => {
                let counts: Vec<_> = form.counts.iter().map(u64::to_string).collect();
                let counts = counts.join("|");
                match form.sizes {
                    Sizes::Scalable => format!("[{counts}]x"),
                    _ if form.counts.len() > 1 => format!("({counts})x"),
                    _ => format!("{counts}x"),
                }
            }
            Sizes::Scalable if form.ranks == 1 << 1 => "[N]x".to_owned(),
            Sizes::Any | Sizes::NotZero if name != "vector" => "?x".to_owned(),
            _ if rank == 1 => "Nx".to_owned(),
            _ => format!("{}x", char::from(b'A' + axis as u8)),
        };
        let sizes = |rank: u32| (0..rank).map(|axis| size(axis, rank)).collect::<String>();
        let has = |rank: u32| form.ranks & 1 << rank != 0;
        // The rank from which on all are allowed.
        let open = (0..=HIGHEST).rev().take_while(|&rank| has(rank)).last();
        let mut shapes: Vec<String> =
            (0..open.unwrap_or(HIGHEST)).filter(|&rank| has(rank)).map(sizes).collect();
        shapes.extend(open.map(|rank| sizes(rank) + "…x"));
        if form.ranks & UNRANKED != 0 {
            shapes.push("*x".into());
        }
        let is_plain = matches!(form.sizes, Sizes::Any | Sizes::NotZero);
        self.is_exact &= form.ranks == 1 << 1 || form.sizes != Sizes::Scalable;
        self.is_exact &= is_plain || open.is_none();
        Some(shapes.iter().map(|shape| Inline::Code(format!("{name}<{shape}{element}>"))).collect())
    }

    fn variable(&mut self, elements: &[Form]) -> Option<&'static str> {
        let known = self.variables.iter().position(|own| own == elements);
        let index = known.unwrap_or_else(|| {
            self.variables.push(elements.to_vec());
            self.variables.len() - 1
        });
        VARIABLES.get(index).copied()
    }
}
