//! C++ text to trees, without knowing which names are types. This file reads names, types and
//! declarations; its siblings read expressions and statements.

mod expressions;
pub(crate) mod lexer;
mod statements;
mod tree;

use std::ops::Range;
use std::sync::Arc;

use self::lexer::{Kind, Token, after_braces, is_macro, lex};
pub(crate) use self::tree::*;

/// Deeper trees are not read, so that walking and dropping them is safe on any stack.
const DEEPEST: usize = 300;

const SPECIFIERS: [&str; 14] = [
    "static",
    "inline",
    "constexpr",
    "typename",
    "struct",
    "class",
    "enum",
    "virtual",
    "explicit",
    "extern",
    "mutable",
    "volatile",
    "typedef",
    "template",
];

const NOT_NAMES: [&str; 17] = [
    "return", "if", "else", "for", "while", "do", "switch", "case", "default", "break", "continue",
    "goto", "new", "delete", "sizeof", "throw", "operator",
];

/// Reads one stretch of a file. A method that gives `None` may have consumed anything.
pub(crate) struct Reader<'t> {
    text: &'t str,
    token: Token,
    depth: usize,
    /// How many more tokens may be consumed. To tell `a < b` from `a<b>` means reading twice, which
    /// nests.
    fuel: usize,
}

impl<'t> Reader<'t> {
    pub(crate) fn new(text: &'t str, range: Range<usize>) -> Self {
        let text = &text[..range.end];
        Reader { text, token: lex(text, range.start), depth: 0, fuel: 100 + 20 * range.len() }
    }

    /// A function's declaration, with its body if it has one. `name` is where its qualified name
    /// starts.
    pub(crate) fn function(mut self, name: usize) -> Option<Function> {
        let templates = self.template_head()?;
        let mut head = Reader::new(self.text, self.token.start.min(name)..name);
        let returns = head.type_name();
        self.token = lex(self.text, name);
        self.path(true)?;
        let mut function = Function { offset: name, templates, returns, ..Function::default() };
        self.rest_of_function(&mut function)?;
        Some(function)
    }

    /// The variables that a declaration makes.
    pub(crate) fn variables(mut self) -> Option<Vec<Variable>> {
        self.declaration()
    }

    /// The parameters and the type of `template <…> using A = B` or of `typedef B A`.
    pub(crate) fn alias(mut self) -> Option<(Vec<TemplateParameter>, TypeName)> {
        let templates = self.template_head()?;
        if self.eat("using") {
            // `using a::B` has no `=`.
            self.attempt(|reader| reader.name().and_then(|_| reader.expect("=")));
        }
        Some((templates, self.type_name()?))
    }

    /// The template parameters and the bases of a class, from what stands before its `{`.
    pub(crate) fn class_head(mut self) -> Option<(Vec<TemplateParameter>, Vec<TypeName>)> {
        let templates = self.template_head()?;
        while !self.eat(":") && self.token.kind != Kind::End {
            self.bump();
        }
        let mut bases = Vec::new();
        while self.token.kind != Kind::End {
            while self.eat("public") || self.eat("protected") || self.eat("private") {}
            bases.push(self.type_name()?);
            self.eat(",");
        }
        Some((templates, bases))
    }

    /// What stands between the braces of an enum.
    pub(crate) fn enumerators(mut self) -> Option<Vec<(Name, Option<Expr>)>> {
        let mut cases = Vec::new();
        while self.token.kind != Kind::End {
            let name = self.name()?;
            cases.push((name, if self.eat("=") { Some(self.assignment()?) } else { None }));
            self.eat(",");
        }
        Some(cases)
    }

    pub(crate) fn whole_expression(mut self) -> Option<Expr> {
        self.expression().filter(|_| self.token.kind == Kind::End)
    }

    pub(crate) fn whole_type(mut self) -> Option<TypeName> {
        self.type_name().filter(|_| self.token.kind == Kind::End)
    }

    fn peek(&self) -> &'t str {
        &self.text[self.token.range()]
    }

    fn peek_second(&self) -> &'t str {
        &self.text[lex(self.text, self.token.end).range()]
    }

    fn bump(&mut self) -> &'t str {
        let text = self.peek();
        self.fuel = self.fuel.saturating_sub(1);
        self.token = lex(self.text, if self.fuel == 0 { self.text.len() } else { self.token.end });
        text
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.bump();
        }
        is_next
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    /// Goes back to the current token if `read` fails.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (token, depth) = (self.token, self.depth);
        let found = read(self);
        if found.is_none() && self.fuel > 0 {
            (self.token, self.depth) = (token, depth);
        }
        found
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let depth = self.depth;
        self.deepen()?;
        let found = opbook_source::with_stack(|| read(self));
        self.depth = depth;
        found
    }

    fn deepen(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth < DEEPEST).then_some(())
    }

    /// Items separated by commas, up to and including `close`.
    fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if self.peek() != close {
                self.expect(",")?;
            }
        }
        Some(items)
    }

    /// Passes over `(…)` or `[…]`.
    fn skip_brackets(&mut self) -> Option<()> {
        let mut depth = 0usize;
        loop {
            match self.bump() {
                "" => return None,
                "(" | "[" => depth += 1,
                ")" | "]" => depth = depth.checked_sub(1)?,
                _ => {}
            }
            if depth == 0 {
                return Some(());
            }
        }
    }

    fn skip_braces(&mut self) {
        self.token = lex(self.text, after_braces(self.text, self.token.start));
    }

    fn skip_attributes(&mut self) -> Option<()> {
        while self.peek() == "[" && self.peek_second() == "[" {
            self.skip_brackets()?;
        }
        Some(())
    }

    fn name(&mut self) -> Option<Name> {
        let is_name = self.token.kind == Kind::Word && !NOT_NAMES.contains(&self.peek());
        is_name.then(|| self.bump().into())
    }

    fn path(&mut self, is_type: bool) -> Option<Path> {
        let is_global = self.eat("::");
        let mut segments = vec![self.segment(is_type)?];
        while self.eat("::") {
            segments.push(self.segment(is_type)?);
        }
        Some(Path { is_global, segments })
    }

    fn segment(&mut self, is_type: bool) -> Option<Segment> {
        self.eat("template");
        let name = self.name()?;
        let arguments = self.attempt(|reader| {
            reader.expect("<")?;
            let arguments = reader.nested(|reader| reader.list(">", Self::template_argument))?;
            let follows = ["(", "::", "{", ")", ",", ";", "&&", "||", "?", ">", ""];
            (is_type || follows.contains(&reader.peek())).then_some(arguments)
        });
        Some(Segment { name, arguments: arguments.unwrap_or_default() })
    }

    fn template_argument(&mut self) -> Option<TemplateArgument> {
        let ty = self.attempt(|reader| {
            let ty = reader.type_name()?;
            // The signature in `function_ref<Type(int)>` is of no use.
            if reader.peek() == "(" {
                reader.skip_brackets()?;
            }
            matches!(reader.peek(), "," | ">").then_some(ty)
        });
        match ty {
            Some(ty) => Some(TemplateArgument::Type(ty)),
            None => self.template_value().map(TemplateArgument::Value),
        }
    }

    fn template_head(&mut self) -> Option<Vec<TemplateParameter>> {
        let mut parameters = Vec::new();
        while self.eat("template") {
            self.expect("<")?;
            parameters = self.list(">", |reader| {
                let is_pack = match reader.eat("typename") || reader.eat("class") {
                    true => reader.eat("..."),
                    false => reader.type_name()?.is_pack,
                };
                let name = reader.name().unwrap_or_default();
                let default =
                    if reader.eat("=") { Some(reader.template_argument()?) } else { None };
                Some(TemplateParameter { name, is_pack, default })
            })?;
        }
        Some(parameters)
    }

    fn type_name(&mut self) -> Option<TypeName> {
        let mut ty = self.base_type()?;
        self.modifiers(&mut ty);
        Some(ty)
    }

    /// A type without any `*`, `&` or `...`.
    fn base_type(&mut self) -> Option<TypeName> {
        let mut is_const = false;
        loop {
            self.skip_attributes()?;
            let is_annotation = is_macro(self.peek())
                && self.peek_second().starts_with(|first: char| first.is_alphabetic());
            if !(self.peek() == "const" || SPECIFIERS.contains(&self.peek()) || is_annotation) {
                break;
            }
            is_const |= self.bump() == "const";
        }
        let path = if self.eat("decltype") {
            self.skip_brackets()?;
            Path::plain("decltype".into())
        } else if let Some(name) = self.integer_words() {
            Path::plain(name.into())
        } else {
            self.path(true)?
        };
        is_const |= self.eat("const");
        Some(TypeName {
            path: Arc::new(path),
            is_const,
            is_pointer: false,
            is_reference: false,
            is_array: false,
            is_pack: false,
        })
    }

    fn modifiers(&mut self, ty: &mut TypeName) {
        loop {
            match self.peek() {
                "*" => ty.is_pointer = true,
                "&" | "&&" => ty.is_reference = true,
                "..." => ty.is_pack = true,
                "const" => {}
                _ => return,
            }
            self.bump();
        }
    }

    fn integer_words(&mut self) -> Option<String> {
        let mut found = None;
        while matches!(self.peek(), "unsigned" | "signed" | "long" | "short" | "int") {
            let (sign, bits) = found.get_or_insert(("", 32));
            match self.bump() {
                "unsigned" => *sign = "u",
                "long" => *bits = 64,
                "short" => *bits = 16,
                _ => {}
            }
        }
        let (sign, bits) = found?;
        Some(format!("{sign}int{}_t", if self.eat("char") { 8 } else { bits }))
    }

    /// `T a = x, *b`, without what ends it.
    fn declaration(&mut self) -> Option<Vec<Variable>> {
        let base = self.base_type()?;
        let mut variables = Vec::new();
        loop {
            let mut variable = self.declarator(base.clone())?;
            if variable.name.is_empty() && variable.bindings.is_empty() {
                return None;
            }
            if self.peek() == "{" {
                variable.initializer = Initializer::Value(self.assignment()?);
            } else if self.eat("(") {
                variable.initializer = Initializer::Arguments(self.arguments(")")?);
            }
            variables.push(variable);
            if !self.eat(",") {
                return Some(variables);
            }
        }
    }

    /// What follows the type of a variable, which may have no name.
    fn declarator(&mut self, mut ty: TypeName) -> Option<Variable> {
        self.modifiers(&mut ty);
        let is_auto = &*ty.path.last().name == "auto";
        let bindings = if is_auto && self.eat("[") { self.list("]", Self::name)? } else { vec![] };
        let name = self.name().unwrap_or_default();
        if !name.is_empty() && self.peek() == "[" {
            self.skip_brackets()?;
            ty.is_array = true;
        }
        let initializer =
            if self.eat("=") { Initializer::Value(self.assignment()?) } else { Initializer::None };
        Some(Variable { ty, name, bindings, initializer })
    }

    /// From the `(` of the parameters, which a lambda may lack, to the end of the body.
    fn rest_of_function(&mut self, function: &mut Function) -> Option<()> {
        if self.eat("(") {
            function.parameters = self.list(")", |reader| {
                let ty = reader.base_type()?;
                reader.declarator(ty)
            })?;
        }
        while ["const", "mutable", "noexcept", "override", "final"].contains(&self.peek()) {
            self.bump();
        }
        if self.eat("->") {
            function.returns = Some(self.type_name()?);
        }
        while self.eat(":") || !function.initializers.is_empty() && self.eat(",") {
            let name = self.path(true)?.last().name.clone();
            let close = if self.eat("(") { ")" } else { self.expect("{").map(|()| "}")? };
            function.initializers.push((name, self.arguments(close)?));
        }
        if self.peek() == "{" {
            function.body = Some(self.statement()?);
        }
        Some(())
    }
}
