//! The C++ expressions that ODS snippets are made of. What is not understood becomes `Unknown`.

/// Real predicates nest a few dozen deep; beyond this a snippet is not understood.
const DEEPEST: usize = 200;

/// From the loosest binding to the tightest.
const OPERATORS: [&[&str]; 8] = [
    &["||"],
    &["&&"],
    &["|"],
    &["&"],
    &["==", "!="],
    &["<=", ">=", "<", ">"],
    &["+", "-"],
    &["*", "/", "%"],
];

#[derive(Debug, PartialEq)]
pub(crate) enum Expr {
    Unknown,
    Int(i128),
    Float(f64),
    Text(String),
    Name(Name),
    Call(Box<Expr>, Vec<Expr>),
    Method(Box<Expr>, Name, Vec<Expr>),
    Index(Box<Expr>, Box<Expr>),
    /// `{a, b}`
    List(Vec<Expr>),
    /// `[&](Type a) { return …; }`
    Lambda(Vec<String>, Box<Expr>),
    Prefix(char, Box<Expr>),
    /// Operators of one precedence, applied from the left.
    Chain(Box<Expr>, Vec<(&'static str, Expr)>),
    Choice(Box<[Expr; 3]>),
}

/// `a::b<C, D>`, or a placeholder such as `$_self`.
#[derive(Debug, PartialEq)]
pub(crate) struct Name {
    pub(crate) path: String,
    pub(crate) arguments: Vec<String>,
}

pub(crate) fn parse(text: &str) -> Expr {
    let mut reader = Reader { rest: text, depth: 0 };
    reader.expression().filter(|_| reader.skip().is_empty()).unwrap_or(Expr::Unknown)
}

struct Reader<'t> {
    rest: &'t str,
    depth: usize,
}

impl<'t> Reader<'t> {
    fn skip(&mut self) -> &'t str {
        loop {
            self.rest = self.rest.trim_start();
            let end = match self.rest.as_bytes() {
                [b'/', b'*', ..] => "*/",
                [b'/', b'/', ..] => "\n",
                _ => return self.rest,
            };
            self.rest = self.rest.split_once(end).map_or("", |(_, after)| after);
        }
    }

    fn eat(&mut self, mark: &str) -> bool {
        self.skip().strip_prefix(mark).inspect(|after| self.rest = after).is_some()
    }

    fn expect(&mut self, mark: &str) -> Option<()> {
        self.eat(mark).then_some(())
    }

    fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'t str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !accept(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn deeper(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth < DEEPEST).then_some(())
    }

    fn expression(&mut self) -> Option<Expr> {
        let depth = self.depth;
        self.deeper()?;
        let mut expr = opbook_source::with_stack(|| self.chain(0))?;
        if self.eat("?") {
            let then = self.expression()?;
            self.expect(":")?;
            expr = Expr::Choice(Box::new([expr, then, self.expression()?]));
        }
        self.depth = depth;
        Some(expr)
    }

    fn chain(&mut self, level: usize) -> Option<Expr> {
        let Some(operators) = OPERATORS.get(level) else { return self.prefixed() };
        let (first, mut rest) = (self.chain(level + 1)?, Vec::new());
        while let Some(operator) = operators.iter().find(|operator| self.eat_operator(operator)) {
            rest.push((*operator, self.chain(level + 1)?));
        }
        Some(if rest.is_empty() { first } else { Expr::Chain(Box::new(first), rest) })
    }

    /// `&` is not the start of `&&`, nor `<` of `<<`.
    fn eat_operator(&mut self, operator: &str) -> bool {
        let after = self.skip().strip_prefix(operator);
        after.is_some_and(|after| !after.starts_with(operator)) && self.eat(operator)
    }

    fn prefixed(&mut self) -> Option<Expr> {
        let depth = self.depth;
        let sign = self.skip().chars().next()?;
        let expr = if "!-~*".contains(sign) {
            self.rest = &self.rest[1..];
            self.deeper()?;
            Expr::Prefix(sign, Box::new(self.prefixed()?))
        } else {
            self.postfixed()?
        };
        self.depth = depth;
        Some(expr)
    }

    fn postfixed(&mut self) -> Option<Expr> {
        let mut expr = self.primary()?;
        loop {
            expr = if self.eat("(") {
                Expr::Call(Box::new(expr), self.arguments(")")?)
            } else if matches!(expr, Expr::Name(_)) && self.skip().starts_with('{') {
                Expr::Call(Box::new(expr), vec![self.primary()?])
            } else if self.eat("[") {
                let index = self.expression()?;
                self.expect("]")?;
                Expr::Index(Box::new(expr), Box::new(index))
            } else if self.eat(".") || self.eat("->") {
                self.eat("template ");
                let name = self.name()?;
                self.expect("(")?;
                Expr::Method(Box::new(expr), name, self.arguments(")")?)
            } else {
                return Some(expr);
            };
            self.deeper()?;
        }
    }

    fn arguments(&mut self, close: &str) -> Option<Vec<Expr>> {
        let mut arguments = Vec::new();
        while !self.eat(close) {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.expression()?);
        }
        Some(arguments)
    }

    fn primary(&mut self) -> Option<Expr> {
        if self.eat("(") {
            let (start, depth) = (self.rest, self.depth);
            if let Some(inner) = self.expression().filter(|_| self.eat(")")) {
                return Some(inner);
            }
            // One odd leaf must not hide what the rest of a predicate decides.
            self.depth = depth;
            self.rest = after_closing(start)?;
            return Some(Expr::Unknown);
        }
        if self.eat("{") {
            return self.arguments("}").map(Expr::List);
        }
        if self.eat("[") {
            return self.lambda();
        }
        if self.eat("\"") {
            let text = self.take_while(|c| c != '"' && c != '\\');
            return self.expect("\"").map(|()| Expr::Text(text.to_owned()));
        }
        if !self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            return self.name().map(Expr::Name);
        }
        let number = self.take_while(|c| c.is_ascii_alphanumeric() || c == '.');
        let number = number.trim_end_matches(['u', 'U', 'l', 'L']);
        match number.strip_prefix("0x") {
            Some(digits) => i128::from_str_radix(digits, 16).ok().map(Expr::Int),
            None if number.contains('.') => {
                number.trim_end_matches('f').parse().ok().map(Expr::Float)
            }
            None => number.parse().ok().map(Expr::Int),
        }
    }

    fn lambda(&mut self) -> Option<Expr> {
        self.take_while(|c| c != ']');
        self.expect("]")?;
        self.expect("(")?;
        let parameters = self.take_while(|c| c != ')').split(',');
        let names =
            parameters.filter_map(|parameter| parameter.trim().rsplit([' ', '&', '*']).next());
        let names = names.map(str::to_owned).collect();
        self.take_while(|c| c != '{');
        self.expect("{")?;
        self.expect("return")?;
        let body = self.expression()?;
        self.expect(";")?;
        self.expect("}")?;
        Some(Expr::Lambda(names, Box::new(body)))
    }

    fn name(&mut self) -> Option<Name> {
        let mut path = String::new();
        loop {
            if self.eat("::") {
                path.push_str("::");
            } else if !path.is_empty() {
                break;
            }
            self.skip();
            let word = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_' || c == '$');
            path.push_str(Some(word).filter(|word| !word.is_empty())?);
        }
        Some(Name { path, arguments: self.template_arguments().unwrap_or_default() })
    }

    /// `<A, B>`, if only names stand in it and a bracket follows; otherwise `<` is a comparison.
    fn template_arguments(&mut self) -> Option<Vec<String>> {
        let inside = self.skip().strip_prefix('<')?;
        let mut depth = 1;
        let end = inside.find(|c: char| {
            depth += i32::from(c == '<') - i32::from(c == '>');
            depth == 0 || !(c.is_alphanumeric() || c.is_whitespace() || "_:,<>*".contains(c))
        })?;
        let after = inside[end..].strip_prefix('>')?;
        self.rest = Some(after).filter(|after| after.trim_start().starts_with(['(', '{']))?;
        Some(inside[..end].split(',').map(|argument| argument.trim().to_owned()).collect())
    }
}

/// What follows the `)` that closes a `(` just before `text`.
fn after_closing(text: &str) -> Option<&str> {
    let (mut depth, mut quoted) = (1, false);
    let end = text.find(|c| {
        quoted ^= c == '"';
        depth += if quoted { 0 } else { i32::from(c == '(') - i32::from(c == ')') };
        depth == 0
    });
    Some(&text[end? + 1..])
}
