//! Finds the declarations of a file by its brackets. Each is read when it is first needed.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::scope::{File, Imports, Scope, split};
use crate::syntax::lexer::{Kind, Token, after_braces, is_macro, lex};
use crate::syntax::{Expr, Function, Name, Reader, TemplateParameter, TypeName, Variable};

/// Namespaces and classes that nest deeper are passed over.
const DEEPEST: usize = 32;

/// A declaration outside of any function.
pub(crate) struct Item {
    pub(crate) name: Name,
    pub(crate) scope: Scope,
    /// The `a::B` of `void a::B::f() {}`.
    pub(crate) qualifiers: Vec<Name>,
    /// Whether other files cannot see it.
    pub(crate) is_local: bool,
    pub(crate) kind: ItemKind,
    /// For a class, what stands before its `{`; for an enum, what stands between its braces.
    range: Range<usize>,
    /// See [`Item::inner_scope`].
    inner_scope: OnceLock<Scope>,
}

pub(crate) enum ItemKind {
    Namespace,
    Function {
        name_offset: usize,
        has_body: bool,
        read: OnceLock<Option<Function>>,
    },
    Class {
        fields: Vec<Range<usize>>,
        read: OnceLock<Option<Class>>,
    },
    /// `struct Has<T, void_t<decltype(declval<T>().member)>> : true_type`, with that member.
    Detector(Name),
    Enum(OnceLock<Vec<(Name, Option<Expr>)>>),
    /// With the enum that it is a case of.
    Enumerator(Arc<Item>),
    Alias(OnceLock<Option<(Vec<TemplateParameter>, TypeName)>>),
    /// A variable that is `const` or `constexpr`, and is no field.
    Constant(OnceLock<Option<Variable>>),
    /// `#define NAME value`
    Macro(OnceLock<Option<Expr>>),
}

pub(crate) struct Class {
    pub(crate) templates: Vec<TemplateParameter>,
    pub(crate) bases: Vec<TypeName>,
    pub(crate) fields: Vec<Variable>,
}

impl Item {
    fn reader(&self) -> Reader<'_> {
        Reader::new(&self.scope.file.text, self.range.clone())
    }

    /// Its namespaces and classes, and its own name.
    pub(crate) fn path(&self) -> Vec<Name> {
        self.scope.path.iter().chain([&self.name]).cloned().collect()
    }

    /// Where the names in a function's body are looked up, given what it is a member of.
    pub(crate) fn inner_scope(&self, owner: impl FnOnce() -> Option<Vec<Name>>) -> &Scope {
        if self.qualifiers.is_empty() {
            return &self.scope;
        }
        self.inner_scope
            .get_or_init(|| owner().map_or(self.scope.clone(), |it| self.scope.within(&it)))
    }

    pub(crate) fn has_body(&self) -> bool {
        matches!(self.kind, ItemKind::Function { has_body: true, .. })
    }

    pub(crate) fn function(&self) -> Option<&Function> {
        let ItemKind::Function { name_offset, read, .. } = &self.kind else { return None };
        read.get_or_init(|| self.reader().function(*name_offset)).as_ref()
    }

    pub(crate) fn class(&self) -> Option<&Class> {
        let ItemKind::Class { fields, read } = &self.kind else { return None };
        let class = || {
            let (templates, bases) = self.reader().class_head()?;
            let text = &self.scope.file.text;
            let fields = fields.iter().map(|range| Reader::new(text, range.clone()).variables());
            let fields = fields.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
            Some(Class { templates, bases, fields })
        };
        read.get_or_init(class).as_ref()
    }

    pub(crate) fn enumerators(&self) -> &[(Name, Option<Expr>)] {
        let ItemKind::Enum(read) = &self.kind else { return &[] };
        read.get_or_init(|| self.reader().enumerators().unwrap_or_default())
    }

    pub(crate) fn alias(&self) -> Option<&(Vec<TemplateParameter>, TypeName)> {
        let ItemKind::Alias(read) = &self.kind else { return None };
        read.get_or_init(|| self.reader().alias()).as_ref()
    }

    pub(crate) fn constant(&self) -> Option<&Variable> {
        let ItemKind::Constant(read) = &self.kind else { return None };
        read.get_or_init(|| self.reader().variables()?.into_iter().next()).as_ref()
    }

    pub(crate) fn replacement(&self) -> Option<&Expr> {
        let ItemKind::Macro(read) = &self.kind else { return None };
        read.get_or_init(|| self.reader().whole_expression()).as_ref()
    }
}

/// The items of a file whose text stands within `path`. With `is_class`, that is a class's body.
pub(crate) fn outline(file: &Arc<File>, path: &[Name], is_class: bool) -> Vec<Arc<Item>> {
    let mut outliner = Outliner {
        text: &file.text,
        token: lex(&file.text, 0),
        items: Vec::new(),
        imports: Imports::default(),
        depth: 0,
    };
    if file.line.is_some() {
        // A snippet is compiled in some file that we cannot name, and those all use MLIR's names.
        outliner.imports.namespaces.push((0, split("mlir")));
    }
    let scope = Scope { file: file.clone(), path: path.into() };
    while outliner.token.kind != Kind::End {
        outliner.body(&Within { scope: scope.clone(), is_class, is_anonymous: false });
    }
    file.imports.get_or_init(|| outliner.imports);
    outliner.items
}

struct Outliner<'t> {
    text: &'t str,
    token: Token,
    items: Vec<Arc<Item>>,
    imports: Imports,
    depth: usize,
}

/// The namespace or class that is being outlined.
struct Within {
    scope: Scope,
    is_class: bool,
    is_anonymous: bool,
}

/// The tokens of a declaration up to its `;` or `{`, less those in brackets of any kind.
struct Head {
    start: usize,
    tokens: Vec<Token>,
}

impl<'t> Outliner<'t> {
    fn word(&self, token: Token) -> &'t str {
        &self.text[token.range()]
    }

    fn bump(&mut self) -> Token {
        let next = lex(self.text, self.token.end);
        std::mem::replace(&mut self.token, next)
    }

    /// Returns the offset past the `}`.
    fn skip_braces(&mut self) -> usize {
        let end = after_braces(self.text, self.token.start);
        self.token = lex(self.text, end);
        end
    }

    /// Reads up to and including the next `}`. Returns the declarations of fields.
    fn body(&mut self, within: &Within) -> Vec<Range<usize>> {
        let mut fields = Vec::new();
        loop {
            match self.word(self.token) {
                "" | "}" => {
                    self.bump();
                    return fields;
                }
                ";" | ":" | "public" | "protected" | "private" => drop(self.bump()),
                _ if self.token.kind == Kind::Directive => self.directive(within),
                _ => {
                    let head = self.head();
                    fields.extend(self.declaration(&head, within));
                }
            }
        }
    }

    fn nested_body(&mut self, within: &Within) -> Vec<Range<usize>> {
        if self.depth == DEEPEST {
            self.skip_braces();
            return Vec::new();
        }
        self.bump();
        self.depth += 1;
        let fields = self.body(within);
        self.depth -= 1;
        fields
    }

    fn directive(&mut self, within: &Within) {
        let line = self.bump();
        let text = &self.text[..line.end];
        let command = lex(text, line.start + 1);
        let subject = lex(text, command.end);
        match (self.word(command), subject.kind) {
            ("include", _) => {
                let name = text[command.end..].split(['"', '<', '>']).nth(1);
                self.imports.includes.extend(name.map(str::to_owned));
            }
            ("define", Kind::Word) if text[subject.end..].starts_with([' ', '\t']) => {
                let scope = within.scope.within(&[]);
                let everywhere = Within { scope, is_class: false, is_anonymous: false };
                let kind = ItemKind::Macro(OnceLock::new());
                self.add(self.word(subject), &everywhere, subject.end..line.end, kind);
            }
            _ => {}
        }
    }

    fn head(&mut self) -> Head {
        let mut head = Head { start: self.token.start, tokens: Vec::new() };
        let (mut brackets, mut angles) = (0usize, 0usize);
        let mut previous = "";
        let (mut has_parameters, mut has_initializers, mut has_value) = (false, false, false);
        loop {
            let word = self.word(self.token);
            let is_outside = brackets == 0 && angles == 0;
            match word {
                "" | ";" | "}" => return head,
                // `Class() : field{1} {}` has braces before its body.
                "{" if brackets > 0
                    || has_value
                    || has_initializers && previous != ")" && previous != "{" =>
                {
                    self.skip_braces();
                    previous = word;
                    continue;
                }
                "{" => return head,
                "(" | "[" => brackets += 1,
                ")" | "]" => brackets = brackets.saturating_sub(1),
                "<" if brackets == 0 && !has_value && previous != "operator" => angles += 1,
                ">" if brackets == 0 => angles = angles.saturating_sub(1),
                ":" if is_outside => has_initializers = has_parameters,
                "=" if is_outside => has_value |= previous != "operator" && previous != ">",
                _ => {}
            }
            has_parameters |= is_outside && word == "(";
            let token = self.bump();
            if is_outside && token.kind != Kind::Directive {
                head.tokens.push(token);
            }
            previous = word;
            // A macro such as `DEFINE_ID(x)` needs no `;`.
            if let ([first, _], 0, ")") = (&head.tokens[..], brackets, word)
                && is_macro(self.word(*first))
            {
                head = Head { start: self.token.start, tokens: Vec::new() };
                has_parameters = false;
            }
        }
    }

    /// Reads the rest of a declaration. Returns its range if it declares fields.
    fn declaration(&mut self, head: &Head, within: &Within) -> Option<Range<usize>> {
        let all: Vec<&str> = head.tokens.iter().map(|&token| self.word(token)).collect();
        let skipped = all.iter().take_while(|word| matches!(**word, "template" | "<")).count();
        let words = &all[skipped..];
        let has_braces = self.word(self.token) == "{";
        let range = head.start..self.token.start;
        let until = |stop: &[&str]| words.iter().position(|word| stop.contains(word));
        match words {
            ["using", "namespace", path @ ..] => {
                self.imports.namespaces.push((within.scope.path.len(), names(path)));
            }
            ["namespace", name, "=", path @ ..] => {
                self.imports.renamings.push(((*name).into(), names(path)));
            }
            ["namespace", path @ ..] | ["inline", "namespace", path @ ..] if has_braces => {
                self.namespace(names(path), within);
            }
            ["extern", _] if has_braces => drop(self.nested_body(within)),
            ["using", name, "=", ..] | ["typedef", .., name] => {
                self.add(name, within, range, ItemKind::Alias(OnceLock::new()));
            }
            ["using", .., "operator" | "=" | "==" | "!="] => {}
            ["using", path @ ..] if !within.is_class => {
                let path = names(path);
                self.imports
                    .renamings
                    .extend(path.last().cloned().map(|name| (name, path.clone())));
            }
            ["using" | "friend" | "static_assert", ..] if !has_braces => {}
            ["enum", rest @ ..] if has_braces => self.enumeration(rest, within),
            ["struct" | "class", rest @ ..] if until(&["("]).is_none() => {
                let end = until(&[":", "<", "final"]).map_or(rest.len(), |end| end - 1);
                if let (true, Some(name)) = (has_braces, rest[..end].last()) {
                    self.class(name, rest.get(end) == Some(&"<"), range, within);
                } else if has_braces {
                    self.skip_braces();
                }
            }
            _ if words.contains(&"operator") || words.contains(&"~") => {
                if has_braces {
                    self.skip_braces();
                }
            }
            _ => {
                let end = if has_braces { self.skip_braces() } else { range.end };
                let stop = until(&["(", "="]).unwrap_or(words.len());
                if words.get(stop) == Some(&"(") {
                    let tokens = &head.tokens[skipped..skipped + stop];
                    self.function(tokens, head.start..end, has_braces, within);
                } else if within.is_class && !words.contains(&"static") {
                    return Some(head.start..end);
                } else if words.contains(&"const") || words.contains(&"constexpr") {
                    let name = words[..stop].iter().rfind(|word| **word != "[")?;
                    self.add(name, within, head.start..end, ItemKind::Constant(OnceLock::new()));
                }
            }
        }
        None
    }

    fn item(&self, name: &str, within: &Within, range: Range<usize>, kind: ItemKind) -> Item {
        let is_linked = matches!(kind, ItemKind::Function { .. } | ItemKind::Namespace);
        let is_private = within.is_anonymous || !is_linked && !within.is_class;
        Item {
            name: name.into(),
            scope: within.scope.clone(),
            qualifiers: Vec::new(),
            is_local: is_private && !within.scope.file.is_header(),
            kind,
            range,
            inner_scope: OnceLock::new(),
        }
    }

    fn add(&mut self, name: &str, within: &Within, range: Range<usize>, kind: ItemKind) {
        self.items.push(Arc::new(self.item(name, within, range, kind)));
    }

    fn namespace(&mut self, names: Vec<Name>, within: &Within) {
        let is_anonymous = within.is_anonymous || names.is_empty();
        let mut inner = Within { scope: within.scope.clone(), is_class: false, is_anonymous };
        for name in names.into_iter().take(DEEPEST) {
            self.add(&name, &inner, 0..0, ItemKind::Namespace);
            inner.scope.path = inner.scope.path.iter().cloned().chain([name]).collect();
        }
        self.nested_body(&inner);
    }

    fn class(&mut self, name: &str, is_special: bool, range: Range<usize>, within: &Within) {
        let head = &self.text[range.clone()];
        let mut name = name.to_owned();
        if is_special {
            let detected = detected_member(head).map(|member| ItemKind::Detector(member.into()));
            if let Some(kind) = detected {
                self.skip_braces();
                return self.add(&name, within, range, kind);
            }
            // Any other specialisation ties with the class, which leaves both unknown.
            if let Some((_, arguments)) = head.split_once("FieldParser<") {
                let first = arguments.split([',', '>']).next().unwrap_or_default();
                name = field_parser_of(first.rsplit([':', ' ']).next().unwrap_or_default());
            }
        }
        let path: Vec<Name> =
            within.scope.path.iter().cloned().chain([name.as_str().into()]).collect();
        let scope = within.scope.within(&path);
        let fields = self.nested_body(&Within { scope, is_class: true, ..*within });
        self.add(&name, within, range, ItemKind::Class { fields, read: OnceLock::new() });
    }

    fn enumeration(&mut self, words: &[&str], within: &Within) {
        let is_scoped = matches!(words.first(), Some(&("class" | "struct")));
        let name = words.get(usize::from(is_scoped)).filter(|word| **word != ":").unwrap_or(&"");
        let start = self.token.end;
        let end = self.skip_braces();
        let range = start..self.text.floor_char_boundary(end - 1).max(start);
        let item = Arc::new(self.item(name, within, range, ItemKind::Enum(OnceLock::new())));
        if !is_scoped {
            for (case, _) in item.enumerators() {
                self.add(case, within, 0..0, ItemKind::Enumerator(item.clone()));
            }
        }
        self.items.push(item);
    }

    /// `tokens` end with the function's name.
    fn function(&mut self, tokens: &[Token], range: Range<usize>, has_body: bool, within: &Within) {
        let Some(mut first) = tokens.len().checked_sub(1) else { return };
        while first >= 2 && self.word(tokens[first - 1]) == "::" {
            // In `ParseResult ::a::f`, the first word is no qualifier.
            if tokens[first - 2].end != tokens[first - 1].start
                || tokens[first - 2].kind != Kind::Word
            {
                break;
            }
            first -= 2;
        }
        let words: Vec<&str> = tokens[first..].iter().map(|&token| self.word(token)).collect();
        let mut qualifiers = names(&words);
        let Some(name) = qualifiers.pop() else { return };
        let name_offset = tokens[first].start;
        let kind = ItemKind::Function { name_offset, has_body, read: OnceLock::new() };
        let mut item = self.item(&name, within, range, kind);
        if !within.is_class {
            item.qualifiers = qualifiers;
            let is_static = tokens.iter().any(|&token| self.word(token) == "static");
            item.is_local |= is_static && !within.scope.file.is_header();
        }
        self.items.push(Arc::new(item));
    }
}

/// The name under which a project's `FieldParser<class>` is found.
pub(crate) fn field_parser_of(class: &str) -> String {
    format!("FieldParser<{class}>")
}

fn names(words: &[&str]) -> Vec<Name> {
    words.iter().filter(|word| !matches!(**word, "::" | "typename")).map(|&it| it.into()).collect()
}

/// The member whose presence the head of a specialisation tests for.
fn detected_member(head: &str) -> Option<&str> {
    let (_, tested) = head.split_once("declval<").filter(|_| head.contains("true_type"))?;
    let (_, member) = tested.split_once("().")?;
    let token = lex(member, 0);
    (token.kind == Kind::Word).then(|| &member[token.range()])
}
