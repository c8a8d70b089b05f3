//! Writes the elements of a format, with blanks where MLIR's printer puts them.

use opbook_ods::format::{self, Element, ElementKind};
use opbook_ods::{Argument, Arity, Enum, Op, Parameter, Slot, TypeOrAttr};

use super::{Line, Syntax};
use opbook_syntax::highlight::Class;

/// An enum's keywords stand in place up to this length, and on a line of their own beyond it.
const LONGEST_IN_PLACE: usize = 32;
const MOST_KEYWORDS: usize = 24;
/// A longer syntax has a line for each clause.
const LONGEST_LINE: usize = 100;

#[derive(Clone, Copy)]
pub(super) enum Owner<'m> {
    Op(&'m Op),
    TypeOrAttr(&'m TypeOrAttr),
}

pub(super) struct Writer<'m> {
    owner: Owner<'m>,
    pub(super) line: Line,
    pub(super) rules: Vec<Line>,
    /// Whether the next word follows without a blank.
    pub(super) is_glued: bool,
    /// Whether the last word was a keyword or a name, to which a bracket clings.
    pub(super) takes_bracket: bool,
    /// How many groups are open.
    pub(super) depth: usize,
    /// Whether C++ writes what is at hand, in a way that we do not know.
    is_custom: bool,
    /// Whether an attribute is written with its dialect and name.
    is_qualified: bool,
    /// The places in `line` around each outermost clause.
    pub(super) breaks: Vec<usize>,
}

impl<'m> Writer<'m> {
    pub(super) fn new(owner: Owner<'m>) -> Writer<'m> {
        Writer {
            owner,
            line: Line::with_capacity(32),
            rules: Vec::new(),
            is_glued: true,
            takes_bracket: false,
            depth: 0,
            is_custom: false,
            is_qualified: false,
            breaks: Vec::new(),
        }
    }

    pub(super) fn finish(mut self, note: Option<&'static str>) -> Syntax {
        if self.line.iter().map(|(_, text)| text.len()).sum::<usize>() > LONGEST_LINE {
            for at in self.breaks {
                if let Some((_, blank)) = self.line.get_mut(at).filter(|(_, text)| text == " ") {
                    *blank = "\n    ".into();
                }
            }
        }
        self.rules.insert(0, self.line);
        Syntax { lines: self.rules, note }
    }

    pub(super) fn word(&mut self, class: Class, text: &str) {
        // The printer may leave out a blank that the reader needs: C++ often writes its own.
        let is_word = |c: char| c.is_alphanumeric() || "_…?".contains(c);
        let would_fuse = text.starts_with(is_word)
            && self.line.last().is_some_and(|(_, last)| last.ends_with(is_word));
        if !self.is_glued || would_fuse {
            self.line.push((Class::Plain, " ".into()));
        }
        self.line.push((class, text.to_owned().into()));
        (self.is_glued, self.takes_bracket) = (false, class != Class::Meta);
    }

    pub(super) fn literal(&mut self, text: &str) {
        let opens = matches!(text, "(" | "[" | "<" | "{");
        self.is_glued |= matches!(text, ")" | "]" | ">" | "}" | ",");
        self.is_glued |= opens && text != "{" && self.takes_bracket;
        let is_keyword = text.starts_with(|c: char| c.is_alphabetic() || c == '_');
        self.word(if is_keyword { Class::Keyword } else { Class::Plain }, text);
        (self.is_glued, self.takes_bracket) = (opens, is_keyword);
    }

    /// Notation around `inner`, such as that of an optional group.
    pub(super) fn group(&mut self, open: &str, inner: impl FnOnce(&mut Self), close: &str) {
        let start = self.line.len();
        self.word(Class::Meta, open);
        self.is_glued = true;
        self.depth += 1;
        inner(self);
        self.depth -= 1;
        self.is_glued = true;
        self.word(Class::Meta, close);
        if self.depth == 0 && (open, close) != ("(", ")") {
            self.breaks.extend([start, self.line.len()]);
        }
    }

    pub(super) fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, usize, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.literal(",");
            }
            write(self, index, item);
        }
    }

    pub(super) fn sequence(&mut self, elements: &[Element]) {
        elements.iter().for_each(|element| self.element(element));
    }

    /// The elements of a group or clause. A unit attribute after the first is shown by the others.
    fn clause(&mut self, elements: &[Element]) {
        for (index, element) in elements.iter().enumerate() {
            let is_implied = match (&element.kind, self.owner) {
                (ElementKind::Variable(name), Owner::Op(op)) if index > 0 => {
                    op.find_argument(name).map(|it| &op.argument(it).constraint).is_some_and(|it| {
                        ["UnitAttr", "UnitProp", "UnitProperty"].iter().any(|unit| it.is(unit))
                    })
                }
                _ => false,
            };
            if !is_implied {
                self.element(element);
            }
        }
    }

    fn element(&mut self, element: &Element) {
        match (&element.kind, self.owner) {
            (ElementKind::Literal(text), _) => self.literal(text),
            (ElementKind::Newline | ElementKind::Space, _) => self.takes_bracket = false,
            (ElementKind::NoSpace, _) => self.is_glued = true,
            (ElementKind::Variable(name), Owner::Op(op)) => self.variable(op, name),
            (ElementKind::Variable(name), Owner::TypeOrAttr(it)) => {
                match it.parameters.iter().find(|parameter| parameter.name == *name) {
                    Some(parameter) => self.parameter(it, parameter),
                    None => self.word(Class::Value, &format!("${name}")),
                }
            }
            (ElementKind::AttrDict, _) => self.word(Class::Meta, "attr-dict"),
            (ElementKind::PropDict, _) => self.word(Class::Meta, "prop-dict"),
            (ElementKind::AttrDictWithKeyword, _) => {
                let inner = |writer: &mut Self| {
                    writer.literal("attributes");
                    writer.word(Class::Meta, "attr-dict");
                };
                self.group("(", inner, ")?");
            }
            (ElementKind::Operands, Owner::Op(op)) => self.operands(op),
            (ElementKind::Params, Owner::TypeOrAttr(it)) => {
                let written = it.parameters.iter().filter(|parameter| !parameter.is_self_type);
                self.list(written, |writer, _, parameter| writer.parameter(it, parameter));
            }
            (ElementKind::Regions, _) => self.word(Class::Meta, "regions"),
            (ElementKind::Successors, _) => self.word(Class::Meta, "successors"),
            (ElementKind::Qualified(inner), _) => {
                let was_qualified = std::mem::replace(&mut self.is_qualified, true);
                self.element(inner);
                self.is_qualified = was_qualified;
            }
            (ElementKind::Ref(inner), _) => self.element(inner),
            (ElementKind::Type(inner), _) => self.type_of(inner),
            (ElementKind::FunctionalType { inputs, results }, _) => {
                self.takes_bracket = false;
                self.literal("(");
                self.type_of(inputs);
                self.literal(")");
                self.literal("->");
                self.type_of(results);
            }
            (ElementKind::Custom { name, arguments }, _) => self.custom(name, arguments),
            (ElementKind::Struct(members), Owner::TypeOrAttr(it)) => self.members(it, members),
            (ElementKind::Enum(inner), Owner::Op(op))
                if let ElementKind::Variable(name) = &inner.kind
                    && let Some(argument) = op.find_argument(name)
                    && let Some(enumeration) = &op.argument(argument).constraint.enumeration =>
            {
                self.keywords(name, enumeration);
            }
            (ElementKind::Enum(inner), _) => self.element(inner),
            (ElementKind::OiList { separator: Some(separator), clauses }, _) => {
                self.separated(clauses, separator);
            }
            (ElementKind::OiList { separator: None, clauses }, _) => {
                for clause in clauses {
                    self.group("(", |writer| writer.clause(clause), ")?");
                }
            }
            (ElementKind::Optional { then, otherwise }, _) => {
                let inner = |writer: &mut Self| {
                    writer.clause(then);
                    if !otherwise.is_empty() {
                        writer.word(Class::Meta, "|");
                        writer.clause(otherwise);
                    }
                };
                self.group("(", inner, if otherwise.is_empty() { ")?" } else { ")" });
            }
            _ => {}
        }
    }

    /// The clauses of an `oilist` that has a separator between those that are written.
    fn separated(&mut self, clauses: &[Vec<Element>], separator: &str) {
        let choices = |writer: &mut Self| {
            for (index, clause) in clauses.iter().enumerate() {
                if index > 0 {
                    writer.word(Class::Meta, "|");
                }
                writer.clause(clause);
            }
        };
        self.group("(", choices, ")");
        self.line.push((Class::Meta, "…".into()));
        let remark = format!("(each clause at most once, in any order, joined by `{separator}`)");
        self.rules.push(vec![(Class::Meta, remark.into())]);
    }

    fn custom(&mut self, name: &str, arguments: &[Element]) {
        // C++ strings and references to what stands elsewhere are not written here.
        let mut written: Vec<_> = arguments.iter().collect();
        written.retain(|it| !matches!(it.kind, ElementKind::Cpp(_) | ElementKind::Ref(_)));
        let was_custom = std::mem::replace(&mut self.is_custom, true);
        let inner = |writer: &mut Self| writer.list(written, |writer, _, it| writer.element(it));
        self.group(&format!("custom<{name}>("), inner, ")");
        self.is_custom = was_custom;
    }

    pub(super) fn type_of(&mut self, element: &Element) {
        let name = match &element.kind {
            ElementKind::Variable(name) => ["%", name].concat(),
            ElementKind::Qualified(inner) | ElementKind::Ref(inner) => return self.type_of(inner),
            ElementKind::Results => "results".into(),
            _ => "operands".into(),
        };
        self.word(Class::Type, &["type(", &name, ")"].concat());
        self.takes_bracket = false;
    }

    /// All operands. One that may be absent takes its comma with it.
    pub(super) fn operands(&mut self, op: &Op) {
        let first = op.operands.iter().position(|slot| slot.arity.is_single());
        let Some(first) = first else {
            return self.list(&op.operands, |writer, at, slot| writer.values(slot, "operand", at));
        };
        for (at, slot) in op.operands.iter().enumerate() {
            let write = |writer: &mut Self| {
                if at > first {
                    writer.literal(",");
                }
                writer.values(slot, "operand", at);
                if at < first {
                    writer.literal(",");
                }
            };
            if slot.arity.is_single() { write(self) } else { self.group("(", write, ")?") }
        }
    }

    pub(super) fn values(&mut self, slot: &Slot, noun: &str, index: usize) {
        let name = if slot.name.is_empty() {
            format!("%{noun}{index}")
        } else {
            format!("%{}", slot.name)
        };
        self.word(Class::Value, &name);
        self.arity(slot);
    }

    /// Marks what was just written as variadic, or as optional unless a group around it does.
    pub(super) fn arity(&mut self, slot: &Slot) {
        if slot.arity.is_variadic() {
            self.line.push((Class::Meta, "…".into()));
        } else if slot.arity == Arity::Optional && self.depth == 0 {
            self.line.push((Class::Meta, "?".into()));
        }
    }

    fn variable(&mut self, op: &'m Op, name: &str) {
        let named = |slots: &'m [Slot]| slots.iter().find(|slot| slot.name == name);
        match op.find_argument(name) {
            Some(Argument::Operand(index)) => self.values(&op.operands[index], "operand", index),
            Some(argument) => self.attribute(op.argument(argument)),
            None if let Some(slot) = named(&op.regions) => self.region(slot),
            None if let Some(slot) = named(&op.successors) => self.successor(slot),
            None => self.word(Class::Value, &format!("%{name}")),
        }
    }

    pub(super) fn region(&mut self, slot: &Slot) {
        self.literal("{");
        self.word(Class::Meta, if slot.name.is_empty() { "region" } else { &slot.name });
        self.literal("}");
        self.arity(slot);
    }

    pub(super) fn successor(&mut self, slot: &Slot) {
        self.word(Class::Value, &format!("^{}", slot.name));
        self.arity(slot);
    }

    fn attribute(&mut self, slot: &'m Slot) {
        let constraint = &slot.constraint;
        let wrapper = constraint.definition.as_deref().filter(|it| it.enumeration.is_some());
        let format =
            wrapper.and_then(|it| Some((it, format::parse(it.assembly_format.as_ref()?).ok()?)));
        match (&constraint.enumeration, format) {
            (Some(enumeration), _) if self.is_custom => self.keywords(&slot.name, enumeration),
            (Some(enumeration), _)
                if let Some(keyword) = constraint.layers().find_map(|it| it.keyword.as_ref()) =>
            {
                self.literal(keyword);
                self.literal("<");
                self.keywords(&slot.name, enumeration);
                self.literal(">");
            }
            // In an op, an attribute is written without its name.
            (Some(enumeration), Some((wrapper, elements))) => {
                let is_wrapped = self.is_qualified && !super::opens_with_angle(&elements);
                if is_wrapped {
                    self.word(Class::Type, &format!("#{}", wrapper.dialect.name));
                    self.literal("<");
                    self.word(Class::Type, wrapper.mnemonic.as_deref().unwrap_or_default());
                } else if self.is_qualified {
                    self.word(Class::Type, &wrapper.name);
                }
                for element in &elements {
                    match element.kind {
                        ElementKind::Variable(_) => self.keywords(&slot.name, enumeration),
                        _ => self.element(element),
                    }
                }
                if is_wrapped {
                    self.literal(">");
                }
            }
            (Some(enumeration), None) if wrapper.is_none() => {
                self.keywords(&slot.name, enumeration)
            }
            _ => {
                let is_symbol = ["SymbolNameAttr", "SymbolRefAttr", "FlatSymbolRefAttr"]
                    .iter()
                    .any(|name| constraint.is(name));
                self.word(
                    Class::Value,
                    &format!("{}{}", if is_symbol { '@' } else { '$' }, slot.name),
                );
                if slot.constraint.is_optional {
                    self.arity(slot);
                }
            }
        }
    }

    fn parameter(&mut self, owner: &TypeOrAttr, parameter: &Parameter) {
        let wrapped = owner.enumeration.as_ref().filter(|_| owner.parameters.len() == 1);
        match parameter.enumeration.as_ref().or(wrapped) {
            Some(enumeration) => self.keywords(&parameter.name, enumeration),
            None => self.word(Class::Value, &format!("${}", parameter.name)),
        }
    }

    /// The `name = value` pairs of a `struct` directive.
    fn members(&mut self, owner: &'m TypeOrAttr, members: &[Element]) {
        let mut written: Vec<&Parameter> = Vec::new();
        for member in members {
            member.walk(&mut |element| {
                written.extend(owner.parameters.iter().filter(|it| match &element.kind {
                    ElementKind::Variable(name) => *name == it.name,
                    kind => *kind == ElementKind::Params && !it.is_self_type,
                }));
            });
        }
        self.list(written, |writer, _, parameter| {
            let pair = |writer: &mut Self| {
                writer.literal(&parameter.name);
                writer.literal("=");
                writer.parameter(owner, parameter);
            };
            match parameter.default_value {
                Some(_) => writer.group("(", pair, ")?"),
                None => pair(writer),
            }
        });
    }

    fn keywords(&mut self, name: &str, enumeration: &Enum) {
        let mut choices = Line::new();
        let cases = enumeration.cases.iter().filter(|case| !case.keyword.is_empty());
        for (index, case) in cases.take(MOST_KEYWORDS + 1).enumerate() {
            choices.extend((index > 0).then(|| (Class::Meta, " | ".into())));
            choices.push(match index {
                MOST_KEYWORDS => (Class::Meta, "…".into()),
                _ if self.is_custom || is_keyword(&case.keyword) => {
                    (Class::Keyword, case.keyword.clone().into())
                }
                _ => (Class::String, format!("{:?}", case.keyword).into()),
            });
        }
        let length: usize = choices.iter().map(|(_, text)| text.len()).sum();
        if length <= LONGEST_IN_PLACE && enumeration.bits.is_none() && !self.is_custom {
            return self.group("(", |writer| writer.line.extend(choices), ")");
        }
        let name = format!("${name}");
        self.word(Class::Value, &name);
        let mut rule = vec![(Class::Value, name.clone().into()), (Class::Meta, " ::= ".into())];
        rule.extend(choices);
        if let Some(bits) = &enumeration.bits {
            let is_bare = |op: &Op| {
                op.attributes
                    .iter()
                    .any(|it| it.name == name[1..] && it.constraint.definition.is_none())
            };
            let needs_quotes =
                !self.is_custom && matches!(self.owner, Owner::Op(op) if is_bare(op));
            let quotes = if needs_quotes { ", in quotes" } else { "" };
            rule.push((
                Class::Meta,
                format!("  (several are joined by `{}`{quotes})", bits.separator.trim()).into(),
            ));
        }
        if !self.rules.contains(&rule) {
            self.rules.push(rule);
        }
    }
}

/// Whether the parser takes `word` without quotes.
fn is_keyword(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "_$.".contains(c))
}
