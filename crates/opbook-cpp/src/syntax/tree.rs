//! C++ as a tree. Offsets are bytes of the file.

use std::sync::Arc;

pub(crate) type Name = Arc<str>;

/// `::a::b<C>::d`. It has at least one segment.
#[derive(Debug)]
pub(crate) struct Path {
    pub(crate) is_global: bool,
    pub(crate) segments: Vec<Segment>,
}

#[derive(Debug)]
pub(crate) struct Segment {
    pub(crate) name: Name,
    pub(crate) arguments: Vec<TemplateArgument>,
}

#[derive(Debug)]
pub(crate) enum TemplateArgument {
    /// A type, or a constant that is written as one name.
    Type(TypeName),
    Value(Expr),
}

/// A type as it is written. `unsigned long` and its like are named as `uint64_t` is.
#[derive(Clone, Debug)]
pub(crate) struct TypeName {
    pub(crate) path: Arc<Path>,
    pub(crate) is_const: bool,
    pub(crate) is_pointer: bool,
    pub(crate) is_reference: bool,
    pub(crate) is_array: bool,
    /// Whether `...` follows.
    pub(crate) is_pack: bool,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub(crate) offset: usize,
    pub(crate) kind: ExprKind,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    /// A literal or a `sizeof` that has no effect, and whose value is not worked out.
    Unknown,
    Int(i128),
    Character(u8),
    Float(f64),
    Text(Name),
    Path(Path),
    /// `a.b` or, with the flag, `a->b`.
    Member(Box<Expr>, Segment, bool),
    Call(Box<Expr>, Vec<Expr>),
    Index(Box<Expr>, Box<Expr>),
    /// `{a, b}` or `T{a, b}`.
    Braces(Option<Path>, Vec<Expr>),
    Prefix(&'static str, Box<Expr>),
    Postfix(&'static str, Box<Expr>),
    Binary(&'static str, Box<Expr>, Box<Expr>),
    /// With the operator before the `=`, which may be empty.
    Assign(&'static str, Box<Expr>, Box<Expr>),
    Choice(Box<[Expr; 3]>),
    Lambda(Arc<Lambda>),
    Cast(TypeName, Box<Expr>),
    New(TypeName, Vec<Expr>),
    /// `pattern...`
    Spread(Box<Expr>),
    /// `(pattern op ...)`
    Fold(&'static str, Box<Expr>),
    /// `sizeof...(pack)`
    PackSize(Name),
}

#[derive(Debug)]
pub(crate) struct Lambda {
    /// Whether it starts with `[=`.
    pub(crate) copies_all: bool,
    /// The captures that it names: each with whether it is by reference, and its value.
    pub(crate) captures: Vec<(Name, bool, Expr)>,
    pub(crate) function: Function,
}

#[derive(Debug, Default)]
pub(crate) struct Function {
    pub(crate) offset: usize,
    pub(crate) templates: Vec<TemplateParameter>,
    /// Absent for a constructor, and for a lambda that does not say.
    pub(crate) returns: Option<TypeName>,
    pub(crate) parameters: Vec<Variable>,
    /// A constructor's `: field(arguments), …`.
    pub(crate) initializers: Vec<(Name, Vec<Expr>)>,
    pub(crate) body: Option<Stmt>,
}

#[derive(Debug)]
pub(crate) struct TemplateParameter {
    pub(crate) name: Name,
    pub(crate) is_pack: bool,
    pub(crate) default: Option<TemplateArgument>,
}

/// The declaration of a local, a parameter, a field or a constant.
#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) ty: TypeName,
    pub(crate) name: Name,
    /// The names in `auto [a, b]`.
    pub(crate) bindings: Vec<Name>,
    pub(crate) initializer: Initializer,
}

#[derive(Debug)]
pub(crate) enum Initializer {
    None,
    /// `= value` or `{…}`.
    Value(Expr),
    /// `(a, b)`.
    Arguments(Vec<Expr>),
}

#[derive(Debug)]
pub(crate) struct Stmt {
    pub(crate) offset: usize,
    pub(crate) kind: StmtKind,
}

#[derive(Debug)]
pub(crate) enum StmtKind {
    /// Also an assertion, debug output, or a declaration that makes no variable.
    Empty,
    /// What could not be read, as a noun phrase. It matters only if it is reached.
    Unreadable(String),
    Block(Vec<Stmt>),
    Expr(Expr),
    Declare(Vec<Variable>),
    Alias(Name, TypeName),
    /// A statement before the condition, or a variable in it, is in a block around this.
    If {
        condition: Expr,
        then: Box<Stmt>,
        otherwise: Option<Box<Stmt>>,
    },
    /// `for`, `while` or `do`.
    Loop {
        condition: Option<Expr>,
        step: Option<Expr>,
        body: Box<Stmt>,
        tests_first: bool,
    },
    Each {
        variable: Box<Variable>,
        range: Expr,
        body: Box<Stmt>,
    },
    Switch {
        value: Expr,
        body: Vec<Stmt>,
    },
    /// `case value:` or `default:`.
    Label(Option<Expr>),
    Return(Option<Expr>),
    Break,
    Continue,
}

impl Path {
    pub(crate) fn plain(name: Name) -> Path {
        Path { is_global: false, segments: vec![Segment { name, arguments: Vec::new() }] }
    }

    pub(crate) fn last(&self) -> &Segment {
        &self.segments[self.segments.len() - 1]
    }

    /// The segments before the last.
    pub(crate) fn qualifiers(&self) -> &[Segment] {
        &self.segments[..self.segments.len() - 1]
    }

    /// The name, if it has no qualifier.
    pub(crate) fn as_name(&self) -> Option<&Name> {
        (self.segments.len() == 1 && !self.is_global).then(|| &self.segments[0].name)
    }
}

impl Expr {
    pub(crate) fn as_name(&self) -> Option<&Name> {
        if let ExprKind::Path(path) = &self.kind { path.as_name() } else { None }
    }

    /// The last name of what a call calls.
    pub(crate) fn called_name(&self) -> Option<&str> {
        let ExprKind::Call(callee, _) = &self.kind else { return None };
        match &callee.kind {
            ExprKind::Path(path) => Some(&path.last().name),
            ExprKind::Member(_, member, _) => Some(&member.name),
            _ => None,
        }
    }

    /// Its operands. A lambda has none.
    pub(crate) fn children(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Member(only, ..) | Prefix(_, only) | Postfix(_, only) | Cast(_, only) => vec![only],
            Spread(only) | Fold(_, only) => vec![only],
            Index(left, right) | Binary(_, left, right) | Assign(_, left, right) => {
                vec![left, right]
            }
            Call(callee, arguments) => std::iter::once(&**callee).chain(arguments).collect(),
            Braces(_, items) | New(_, items) => items.iter().collect(),
            Choice(parts) => parts.iter().collect(),
            _ => Vec::new(),
        }
    }
}

impl Initializer {
    pub(crate) fn exprs(&self) -> &[Expr] {
        match self {
            Initializer::None => &[],
            Initializer::Value(value) => std::slice::from_ref(value),
            Initializer::Arguments(arguments) => arguments,
        }
    }
}
