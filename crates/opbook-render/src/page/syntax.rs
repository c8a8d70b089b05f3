//! An assembly format in a form that a person can read: as the IR looks, with enum keywords.

use opbook_ods::format::{self, Element, ElementKind};
use opbook_ods::{Argument, Arity, Enum, Op, Parameter, Pass, Slot, TypeOrAttr};

use crate::highlight::Class;

/// An enum's keywords stand in place up to this length, and on a line of their own beyond it.
const LONGEST_IN_PLACE: usize = 32;
const MOST_KEYWORDS: usize = 24;

pub(crate) type Line = Vec<(Class, String)>;

/// How something is written: a first line, and a line for each `$name` that needs spelling out.
#[derive(Default)]
pub(crate) struct Syntax {
    pub(crate) lines: Vec<Line>,
    pub(crate) note: Option<&'static str>,
}

impl Syntax {
    pub(crate) fn of_pass(pass: &Pass) -> Syntax {
        let mut line = vec![(Class::Op, format!("--{}", pass.argument))];
        if !pass.options.is_empty() {
            let parts = [
                (Class::Meta, "("),
                (Class::Plain, "=\""),
                (Class::Meta, "option=value …"),
                (Class::Plain, "\""),
                (Class::Meta, ")?"),
            ];
            line.extend(parts.map(|(class, text)| (class, text.to_owned())));
        }
        Syntax { lines: vec![line], note: None }
    }

    pub(crate) fn of_op(op: &Op) -> Syntax {
        let mut writer = Writer::new(Owner::Op(op));
        writer.list(&op.results, |writer, at, slot| writer.values(slot, "result", at));
        if !op.results.is_empty() {
            writer.literal("=");
        }
        let Some(elements) = op.assembly_format.as_ref().and_then(|it| format::parse(it).ok())
        else {
            writer.generic(op);
            let note = "C++ defines a shorter syntax too; this is the generic form.";
            return writer.finish(op.has_cpp_parser.then_some(note));
        };
        writer.word(Class::Op, &op.name);
        writer.sequence(&elements);
        writer.finish(None)
    }

    /// `None` without a mnemonic, when C++ alone knows how it is written.
    pub(crate) fn of_type_or_attribute(it: &TypeOrAttr) -> Option<Syntax> {
        let mnemonic = it.mnemonic.as_deref()?;
        let mut writer = Writer::new(Owner::TypeOrAttr(it));
        let elements = it.assembly_format.as_ref().and_then(|it| format::parse(it).ok());
        // A builtin is written without its dialect, in a way of its own.
        if it.dialect.name == "builtin" && elements.is_none() {
            return None;
        }
        let elements = elements.unwrap_or_default();
        if opens_with_angle(&elements) {
            writer.word(Class::Type, &it.name);
            writer.sequence(&elements);
            if it.has_cpp_parser && !it.parameters.is_empty() {
                writer.literal("<");
                writer.word(Class::Meta, "…");
                writer.literal(">");
            }
        } else {
            writer.word(
                Class::Type,
                &format!("{}{}", if it.is_type { '!' } else { '#' }, it.dialect.name),
            );
            writer.literal("<");
            writer.word(Class::Type, mnemonic);
            writer.sequence(&elements);
            writer.literal(">");
        }
        Some(writer.finish(it.has_cpp_parser.then_some("C++ defines what follows the name.")))
    }
}

/// Only then may the name be written `#dialect.name<…>` rather than `#dialect<name …>`.
fn opens_with_angle(elements: &[Element]) -> bool {
    match elements.first().map(|element| &element.kind) {
        None | Some(ElementKind::Custom { .. }) => true,
        Some(ElementKind::Literal(text)) => text == "<",
        Some(ElementKind::Optional { then, .. }) => opens_with_angle(then),
        Some(ElementKind::NoSpace) => opens_with_angle(&elements[1..]),
        Some(_) => false,
    }
}

#[derive(Clone, Copy)]
enum Owner<'m> {
    Op(&'m Op),
    TypeOrAttr(&'m TypeOrAttr),
}

struct Writer<'m> {
    owner: Owner<'m>,
    line: Line,
    rules: Vec<Line>,
    /// Whether the next word follows without a blank.
    is_glued: bool,
    /// Whether the last word was a keyword or a name, to which a bracket clings.
    takes_bracket: bool,
}

impl<'m> Writer<'m> {
    fn new(owner: Owner<'m>) -> Writer<'m> {
        Writer { owner, line: Line::new(), rules: Vec::new(), is_glued: true, takes_bracket: false }
    }

    fn finish(mut self, note: Option<&'static str>) -> Syntax {
        self.rules.insert(0, self.line);
        Syntax { lines: self.rules, note }
    }

    fn word(&mut self, class: Class, text: &str) {
        if !self.is_glued {
            self.line.push((Class::Plain, " ".into()));
        }
        self.line.push((class, text.into()));
        (self.is_glued, self.takes_bracket) = (false, class != Class::Meta);
    }

    fn literal(&mut self, text: &str) {
        let opens = matches!(text, "(" | "[" | "<" | "{");
        self.is_glued |= matches!(text, ")" | "]" | ">" | "}" | ",");
        self.is_glued |= opens && text != "{" && self.takes_bracket;
        let is_keyword = text.starts_with(|c: char| c.is_alphabetic() || c == '_');
        self.word(if is_keyword { Class::Keyword } else { Class::Plain }, text);
        (self.is_glued, self.takes_bracket) = (opens, is_keyword);
    }

    /// Notation around `inner`, such as that of an optional group.
    fn group(&mut self, open: &str, inner: impl FnOnce(&mut Self), close: &str) {
        self.word(Class::Meta, open);
        self.is_glued = true;
        inner(self);
        self.is_glued = true;
        self.word(Class::Meta, close);
    }

    fn list<T>(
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

    fn sequence(&mut self, elements: &[Element]) {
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
            (ElementKind::Operands, Owner::Op(op)) => {
                self.list(&op.operands, |writer, at, slot| writer.values(slot, "operand", at));
            }
            (ElementKind::Params, Owner::TypeOrAttr(it)) => {
                let written = it.parameters.iter().filter(|parameter| !parameter.is_self_type);
                self.list(written, |writer, _, parameter| writer.parameter(it, parameter));
            }
            (ElementKind::Regions, _) => self.word(Class::Meta, "regions"),
            (ElementKind::Successors, _) => self.word(Class::Meta, "successors"),
            (ElementKind::Qualified(inner) | ElementKind::Ref(inner), _) => self.element(inner),
            (ElementKind::Type(inner), _) => self.type_of(inner),
            (ElementKind::FunctionalType { inputs, results }, _) => {
                self.takes_bracket = false;
                self.literal("(");
                self.type_of(inputs);
                self.literal(")");
                self.literal("->");
                self.type_of(results);
            }
            (ElementKind::Custom { name, arguments }, _) => {
                // C++ strings and references to what stands elsewhere are not written here.
                let written = arguments
                    .iter()
                    .filter(|it| !matches!(it.kind, ElementKind::Cpp(_) | ElementKind::Ref(_)));
                let inner =
                    |writer: &mut Self| writer.list(written, |writer, _, it| writer.element(it));
                self.group(&format!("custom<{name}>("), inner, ")");
            }
            (ElementKind::Struct(members), Owner::TypeOrAttr(it)) => self.members(it, members),
            (ElementKind::OiList(clauses), _) => {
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

    fn type_of(&mut self, element: &Element) {
        let name = match &element.kind {
            ElementKind::Variable(name) => format!("%{name}"),
            ElementKind::Qualified(inner) | ElementKind::Ref(inner) => return self.type_of(inner),
            ElementKind::Results => "results".into(),
            _ => "operands".into(),
        };
        self.word(Class::Type, &format!("type({name})"));
        self.takes_bracket = false;
    }

    fn values(&mut self, slot: &Slot, noun: &str, index: usize) {
        let name = if slot.name.is_empty() {
            format!("%{noun}{index}")
        } else {
            format!("%{}", slot.name)
        };
        self.word(Class::Value, &name);
        if slot.arity.is_variadic() {
            self.line.push((Class::Meta, "…".into()));
        }
    }

    fn variable(&mut self, op: &'m Op, name: &str) {
        let has = |slots: &[Slot]| slots.iter().any(|slot| slot.name == name);
        match op.find_argument(name) {
            Some(Argument::Operand(index)) => self.values(&op.operands[index], "operand", index),
            Some(argument) => self.attribute(op.argument(argument)),
            None if has(&op.regions) => self.region(name),
            None if has(&op.successors) => self.word(Class::Value, &format!("^{name}")),
            None => self.word(Class::Value, &format!("%{name}")),
        }
    }

    fn region(&mut self, name: &str) {
        self.literal("{");
        self.word(Class::Meta, if name.is_empty() { "region" } else { name });
        self.literal("}");
    }

    fn attribute(&mut self, slot: &'m Slot) {
        let constraint = &slot.constraint;
        let wrapper = constraint.definition.as_deref().filter(|it| it.enumeration.is_some());
        let format =
            wrapper.and_then(|it| Some((it, format::parse(it.assembly_format.as_ref()?).ok()?)));
        match (&constraint.enumeration, format) {
            // In an op, an attribute is written without its name.
            (Some(enumeration), Some((_, elements))) => {
                for element in &elements {
                    match element.kind {
                        ElementKind::Variable(_) => self.keywords(&slot.name, enumeration),
                        _ => self.element(element),
                    }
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
        for (index, case) in enumeration.cases.iter().take(MOST_KEYWORDS + 1).enumerate() {
            choices.extend((index > 0).then(|| (Class::Meta, " | ".into())));
            choices.push(match index {
                MOST_KEYWORDS => (Class::Meta, "…".into()),
                _ => (Class::Keyword, case.keyword.clone()),
            });
        }
        let length: usize = choices.iter().map(|(_, text)| text.len()).sum();
        if length <= LONGEST_IN_PLACE && enumeration.bits.is_none() {
            return self.group("(", |writer| writer.line.extend(choices), ")");
        }
        let name = format!("${name}");
        self.word(Class::Value, &name);
        let mut rule = vec![(Class::Value, name), (Class::Meta, " ::= ".into())];
        rule.extend(choices);
        if let Some(bits) = &enumeration.bits {
            rule.push((
                Class::Meta,
                format!("  (several are joined by `{}`)", bits.separator.trim()),
            ));
        }
        if !self.rules.contains(&rule) {
            self.rules.push(rule);
        }
    }

    fn generic(&mut self, op: &'m Op) {
        self.word(Class::Op, &format!("\"{}\"", op.name));
        self.literal("(");
        self.list(&op.operands, |writer, at, slot| writer.values(slot, "operand", at));
        self.literal(")");
        if !op.successors.is_empty() {
            self.literal("[");
            self.list(&op.successors, |writer, _, it| {
                writer.word(Class::Value, &format!("^{}", it.name))
            });
            self.literal("]");
        }
        let inherent = |writer: &mut Self, [open, close]: [&str; 2]| {
            if op.attributes.is_empty() && op.properties.is_empty() {
                return;
            }
            writer.word(Class::Plain, open);
            writer.is_glued = true;
            writer.list(op.attributes.iter().chain(&op.properties), |writer, _, slot| {
                let pair = |writer: &mut Self| {
                    writer.literal(&slot.name);
                    if !slot.constraint.is("UnitAttr") {
                        writer.literal("=");
                        writer.word(Class::Meta, "…");
                    }
                };
                match slot.arity {
                    Arity::Optional => writer.group("(", pair, ")?"),
                    _ => pair(writer),
                }
            });
            writer.line.push((Class::Plain, close.into()));
            writer.takes_bracket = false;
        };
        if op.dialect.uses_properties {
            inherent(self, ["<{", "}>"]);
        }
        if !op.regions.is_empty() {
            self.literal("(");
            self.list(&op.regions, |writer, _, slot| writer.region(&slot.name));
            self.literal(")");
        }
        if !op.dialect.uses_properties {
            inherent(self, ["{", "}"]);
        }
        let [inputs, results] = [ElementKind::Operands, ElementKind::Results].map(|kind| Element {
            kind,
            is_anchor: false,
            range: 0..0,
        });
        self.literal(":");
        for (element, slots) in [(inputs, &op.operands), (results, &op.results)] {
            self.literal("(");
            if !slots.is_empty() {
                self.type_of(&element);
            }
            self.literal(")");
            if element.kind == ElementKind::Operands {
                self.literal("->");
            }
        }
    }
}
