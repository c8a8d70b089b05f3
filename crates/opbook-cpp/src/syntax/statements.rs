//! Statements. One that cannot be read becomes [`StmtKind::Unreadable`], and the rest are kept.

use super::lexer::{Kind, is_macro};
use super::{Expr, ExprKind, Path, Reader, Stmt, StmtKind};

/// What starts a statement that has no bearing on what is parsed.
const IGNORED: [&str; 7] =
    ["assert", "static_assert", "LLVM_DEBUG", "LDBG", "DEBUG_WITH_TYPE", "struct", "enum"];

impl Reader<'_> {
    pub(super) fn statement(&mut self) -> Option<Stmt> {
        let offset = self.token.start;
        if let Some(kind) = self.attempt(|reader| reader.nested(Self::statement_kind)) {
            return Some(Stmt { offset, kind });
        }
        let kind = StmtKind::Unreadable("a statement that opbook cannot read".into());
        self.skip_statement()?;
        while self.text[offset..].starts_with("if") && self.eat("else") {
            self.skip_statement()?;
        }
        Some(Stmt { offset, kind })
    }

    fn skip_statement(&mut self) -> Option<()> {
        loop {
            match self.peek() {
                "" | "}" => return None,
                "(" | "[" => self.skip_brackets()?,
                "{" => {
                    self.skip_braces();
                    return Some(());
                }
                _ => {
                    if self.bump() == ";" {
                        return Some(());
                    }
                }
            }
        }
    }

    fn statement_kind(&mut self) -> Option<StmtKind> {
        self.skip_attributes()?;
        if self.token.kind == Kind::Directive {
            let word = self.bump().split_whitespace().next().unwrap_or_default();
            return Some(StmtKind::Unreadable(format!("`{word}`")));
        }
        let word = self.peek();
        if IGNORED.contains(&word) || word == "using" && self.peek_second() == "namespace" {
            return self.skip_statement().map(|()| StmtKind::Empty);
        }
        if is_macro(word) && self.peek_second() == "(" {
            self.skip_statement()?;
            return Some(StmtKind::Unreadable(format!("the macro `{word}`")));
        }
        let kind = match word {
            "{" => return self.block().map(StmtKind::Block),
            "if" | "switch" => return self.selection(),
            "while" => return self.while_loop(),
            "for" => return self.for_loop(),
            "case" | "default" => {
                let value = if self.bump() == "case" { Some(self.assignment()?) } else { None };
                return self.expect(":").map(|()| StmtKind::Label(value));
            }
            _ if self.eat("do") => {
                let body = self.statement()?.into();
                self.expect("while")?;
                let condition = Some(self.expression()?);
                StmtKind::Loop { condition, step: None, body, tests_first: false }
            }
            _ if self.eat("return") => {
                StmtKind::Return(if self.peek() == ";" { None } else { Some(self.expression()?) })
            }
            _ if self.eat("break") => StmtKind::Break,
            _ if self.eat("continue") => StmtKind::Continue,
            _ if self.eat("using") => {
                let path = self.path(true)?;
                match self.eat("=") {
                    true => StmtKind::Alias(path.last().name.clone(), self.type_name()?),
                    false => StmtKind::Empty,
                }
            }
            _ => self.simple()?.kind,
        };
        self.expect(";").map(|()| kind)
    }

    fn block(&mut self) -> Option<Vec<Stmt>> {
        self.expect("{")?;
        let mut statements = Vec::new();
        while !self.eat("}") {
            statements.push(self.statement()?);
        }
        Some(statements)
    }

    /// A declaration, an expression or nothing, without the `;` or `)` that ends it.
    fn simple(&mut self) -> Option<Stmt> {
        let offset = self.token.start;
        let declaration = self.attempt(|reader| {
            let variables = reader.declaration()?;
            // `a && b` and `a & f(x)` are conditions, though they could declare something.
            let is_set = matches!(variables[0].initializer, super::Initializer::Value(_));

            (reader.peek() == ";" || reader.peek() == ")" && is_set).then_some(variables)
        });
        let kind = match declaration {
            Some(variables) => StmtKind::Declare(variables),
            None if self.peek() == ";" => StmtKind::Empty,
            None => StmtKind::Expr(self.expression()?),
        };
        Some(Stmt { offset, kind })
    }

    /// `(statement; condition)`: what has to be run first, and what is then tested.
    fn condition(&mut self) -> Option<(Vec<Stmt>, Expr)> {
        self.expect("(")?;
        let mut before = Vec::new();
        let mut last = self.simple()?;
        if self.eat(";") {
            before.push(std::mem::replace(&mut last, self.simple()?));
        }
        self.expect(")")?;
        let condition = match last.kind {
            StmtKind::Expr(condition) => condition,
            StmtKind::Declare(ref variables) => {
                let kind = ExprKind::Path(Path::plain(variables[0].name.clone()));
                let offset = last.offset;
                before.push(last);
                Expr { offset, kind }
            }
            _ => return None,
        };
        Some((before, condition))
    }

    fn selection(&mut self) -> Option<StmtKind> {
        let offset = self.token.start;
        let is_switch = self.bump() == "switch";
        self.eat("constexpr");
        let (mut before, condition) = self.condition()?;
        let kind = if is_switch {
            StmtKind::Switch { value: condition, body: self.block()? }
        } else {
            let then = self.statement()?.into();
            let otherwise = if self.eat("else") { Some(self.statement()?.into()) } else { None };
            StmtKind::If { condition, then, otherwise }
        };
        if before.is_empty() {
            return Some(kind);
        }
        before.push(Stmt { offset, kind });
        Some(StmtKind::Block(before))
    }

    fn while_loop(&mut self) -> Option<StmtKind> {
        let offset = self.token.start;
        self.bump();
        let (mut before, condition) = self.condition()?;
        let body = Box::new(self.statement()?);
        if before.is_empty() {
            let condition = Some(condition);
            return Some(StmtKind::Loop { condition, step: None, body, tests_first: true });
        }
        // The variable of `while (auto x = f())` is made anew in each round.
        let otherwise = Some(Box::new(Stmt { offset, kind: StmtKind::Break }));
        before.push(Stmt { offset, kind: StmtKind::If { condition, then: body, otherwise } });
        let body = Box::new(Stmt { offset, kind: StmtKind::Block(before) });
        Some(StmtKind::Loop { condition: None, step: None, body, tests_first: true })
    }

    fn for_loop(&mut self) -> Option<StmtKind> {
        let offset = self.token.start;
        self.bump();
        self.expect("(")?;
        let variable = self.attempt(|reader| {
            let variable = reader.declaration()?.pop()?;
            reader.expect(":").map(|()| Box::new(variable))
        });
        if let Some(variable) = variable {
            let range = self.expression()?;
            self.expect(")")?;
            return Some(StmtKind::Each { variable, range, body: self.statement()?.into() });
        }
        let first = self.simple()?;
        self.expect(";")?;
        let condition = if self.peek() == ";" { None } else { Some(self.expression()?) };
        self.expect(";")?;
        let step = if self.peek() == ")" { None } else { Some(self.expression()?) };
        self.expect(")")?;
        let body = self.statement()?.into();
        let kind = StmtKind::Loop { condition, step, body, tests_first: true };
        Some(StmtKind::Block(vec![first, Stmt { offset, kind }]))
    }
}
