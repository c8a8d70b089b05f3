//! Evaluating the C++ in predicates, builders and defaults, with "unknown" as a third answer.

mod builders;
pub(crate) mod classes;
mod functions;
mod methods;
pub(crate) mod syntax;

use std::sync::Arc;

use opbook_ods::{self as ods, Model, Predicate};

use self::syntax::Expr;
use crate::{AffineMap, Attribute, BlockId, Context, DYNAMIC, OpRef, Param, RegionId, Type, Value};

/// What a C++ expression comes to.
#[derive(Clone, Debug)]
pub(crate) enum Val<'a> {
    Unknown,
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    Text(String),
    Type(Type),
    Attr(Attribute),
    Map(AffineMap),
    Value(Value),
    Region(RegionId),
    Block(BlockId),
    List(Vec<Val<'a>>),
    Lambda(&'a [String], &'a Expr),
    /// The op that is being checked.
    Op,
    Builder,
    Context,
}

/// The names that a snippet can see.
#[derive(Clone)]
pub(crate) struct Scope<'a> {
    pub(crate) context: &'a Context,
    pub(crate) dialect: &'a ods::Dialect,
    /// Where C++ class names are looked up.
    pub(crate) model: &'a Model,
    /// The C++ namespace that the snippet is compiled in.
    pub(crate) namespace: &'a str,
    pub(crate) op: Option<OpRef<'a>>,
    names: Vec<(&'a str, Val<'a>)>,
}

impl<'a> Scope<'a> {
    /// The scope of the snippets in a dialect's definitions.
    pub(crate) fn new(context: &'a Context, dialect: &'a ods::Dialect) -> Self {
        static EMPTY: std::sync::LazyLock<Model> = std::sync::LazyLock::new(Model::default);
        let model = context.dialect(&dialect.name).map_or(&*EMPTY, |found| &found.model);
        Self {
            context,
            dialect,
            model,
            namespace: &dialect.cpp_namespace,
            op: None,
            names: Vec::new(),
        }
    }

    /// The same, with a placeholder such as `$_self` standing for a value.
    pub(crate) fn with(&self, name: &'a str, value: Val<'a>) -> Self {
        let mut inner = self.clone();
        inner.names.push((name, value));
        inner
    }

    /// Whether a predicate holds of `subject`; `None` if only C++ could say.
    pub(crate) fn holds(&self, predicate: &Arc<Predicate>, subject: Val<'a>) -> Option<bool> {
        self.with("$_self", subject).evaluate(self.context.predicate(predicate)).truth()
    }

    /// The value of a snippet.
    pub(crate) fn run(&self, code: &str) -> Val<'a> {
        self.evaluate(self.context.snippet(code))
    }

    fn evaluate(&self, expr: &'a Expr) -> Val<'a> {
        opbook_source::with_stack(|| self.attempt(expr)).unwrap_or(Val::Unknown)
    }

    fn all(&self, exprs: &'a [Expr]) -> Vec<Val<'a>> {
        exprs.iter().map(|expr| self.evaluate(expr)).collect()
    }

    fn attempt(&self, expr: &'a Expr) -> Option<Val<'a>> {
        Some(match expr {
            Expr::Unknown => return None,
            Expr::Int(value) => Val::Int(*value),
            Expr::Float(value) => Val::Float(*value),
            Expr::Text(text) => Val::Text(text.clone()),
            Expr::Name(name) => self.named(&name.path)?,
            Expr::List(items) => Val::List(self.all(items)),
            Expr::Lambda(parameters, body) => Val::Lambda(parameters, body),
            Expr::Call(callee, arguments) => match &**callee {
                Expr::Name(name) => self.function(name, &self.all(arguments))?,
                callee => self.apply(&self.evaluate(callee), &self.all(arguments)),
            },
            Expr::Method(receiver, name, arguments) => {
                self.method(self.evaluate(receiver), name, &self.all(arguments))?
            }
            Expr::Index(list, index) => {
                let index = usize::try_from(self.evaluate(index).int()?).ok()?;
                self.evaluate(list).items()?.into_iter().nth(index)?
            }
            Expr::Prefix(sign, operand) => match (sign, self.evaluate(operand)) {
                ('!', value) => Val::Bool(!value.truth()?),
                ('-', Val::Float(value)) => Val::Float(-value),
                ('-', value) => Val::Int(value.int()?.checked_neg()?),
                ('~', value) => Val::Int(!value.int()?),
                (_, value) => Some(value).filter(|value| matches!(value, Val::Op))?,
            },
            Expr::Choice(parts) => {
                self.evaluate(&parts[if self.evaluate(&parts[0]).truth()? { 1 } else { 2 }])
            }
            Expr::Chain(first, rest) if matches!(rest[0].0, "&&" | "||") => {
                let parts = std::iter::once(&**first).chain(rest.iter().map(|(_, part)| part));
                let truths = parts.map(|part| self.evaluate(part).truth());
                Val::Bool(if rest[0].0 == "&&" { all(truths)? } else { any(truths)? })
            }
            Expr::Chain(first, rest) => {
                rest.iter().try_fold(self.evaluate(first), |left, (sign, right)| {
                    operate(sign, &left, &self.evaluate(right))
                })?
            }
        })
    }

    fn apply(&self, function: &Val<'a>, arguments: &[Val<'a>]) -> Val<'a> {
        // A lambda that is handed a lambda could call itself for ever.
        match function {
            Val::Lambda(parameters, body) if !arguments.iter().any(Val::has_lambda) => {
                let mut inner = self.clone();
                inner
                    .names
                    .extend(parameters.iter().map(String::as_str).zip(arguments.iter().cloned()));
                inner.evaluate(body)
            }
            _ => Val::Unknown,
        }
    }

    fn named(&self, path: &str) -> Option<Val<'a>> {
        if let Some((_, value)) = self.names.iter().rev().find(|(name, _)| *name == path) {
            return Some(value.clone());
        }
        Some(match path {
            "true" | "false" => Val::Bool(path == "true"),
            "nullptr" | "std::nullopt" | "::std::nullopt" => Val::Null,
            "$_builder" => Val::Builder,
            "$_ctxt" | "$_ctx" => Val::Context,
            "$_op" | "this" => self.op.map(|_| Val::Op)?,
            _ if path.ends_with("ShapedType::kDynamic") => Val::Int(DYNAMIC.into()),
            _ if path.starts_with('$') => self.slot(&path[1..])?,
            _ => {
                let (owner, symbol) = path.rsplit_once("::")?;
                let enumeration = self.enumeration(owner)?;
                Val::Int(enumeration.cases.iter().find(|case| case.symbol == symbol)?.value.into())
            }
        })
    }

    /// The operand, result or attribute of the op that has that ODS name.
    fn slot(&self, name: &str) -> Option<Val<'a>> {
        let op = self.op?;
        let definition = op.definition()?;
        if let Some(slot) =
            definition.operands.iter().chain(&definition.results).find(|it| it.name == name)
        {
            let mut values = op.values(name).iter().map(|&value| Val::Value(value));
            return Some(match slot.arity.is_variadic() {
                true => Val::List(values.collect()),
                false => values.next().unwrap_or(Val::Null),
            });
        }
        definition.attributes.iter().find(|slot| slot.name == name)?;
        Some(op.attr(name).map_or(Val::Null, |attribute| attribute.clone().into()))
    }
}

/// Kleene's "and": false if any is false, else unknown if any is unknown.
pub(crate) fn all(truths: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(true);
    for truth in truths {
        match truth {
            Some(false) => return truth,
            Some(true) => {}
            None => result = None,
        }
    }
    result
}

/// Kleene's "or".
pub(crate) fn any(truths: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    all(truths.into_iter().map(|truth| truth.map(|truth| !truth))).map(|truth| !truth)
}

fn operate<'a>(sign: &str, left: &Val<'a>, right: &Val<'a>) -> Option<Val<'a>> {
    if sign == "==" || sign == "!=" {
        return Some(Val::Bool(left.equals(right)? == (sign == "==")));
    }
    let (left, right) = (left.int()?, right.int()?);
    Some(match sign {
        "<" => Val::Bool(left < right),
        "<=" => Val::Bool(left <= right),
        ">" => Val::Bool(left > right),
        ">=" => Val::Bool(left >= right),
        "|" => Val::Int(left | right),
        "&" => Val::Int(left & right),
        "+" => Val::Int(left.checked_add(right)?),
        "-" => Val::Int(left.checked_sub(right)?),
        "*" => Val::Int(left.checked_mul(right)?),
        "/" => Val::Int(left.checked_div(right)?),
        _ => Val::Int(left.checked_rem(right)?),
    })
}

impl<'a> Val<'a> {
    pub(crate) fn truth(&self) -> Option<bool> {
        match self {
            Val::Bool(value) => Some(*value),
            Val::Int(value) => Some(*value != 0),
            Val::Null => Some(false),
            Val::Type(_) | Val::Attr(_) | Val::Value(_) => Some(true),
            _ => None,
        }
    }

    pub(crate) fn int(&self) -> Option<i128> {
        match *self {
            Val::Int(value) => Some(value),
            Val::Bool(value) => Some(value.into()),
            _ => None,
        }
    }

    pub(crate) fn ty(&self) -> Option<&Type> {
        if let Val::Type(ty) = self { Some(ty) } else { None }
    }

    /// What a C++ loop over it would see.
    pub(crate) fn items(&self) -> Option<Vec<Val<'a>>> {
        match self {
            Val::List(items) => Some(items.clone()),
            Val::Attr(attribute) => match attribute.kind() {
                crate::AttrKind::Array(items) => {
                    Some(items.iter().cloned().map(Val::from).collect())
                }
                _ => Some(Val::ints(attribute.as_ints()?).items()?),
            },
            _ => None,
        }
    }

    fn ints(values: impl IntoIterator<Item = i64>) -> Self {
        Val::List(values.into_iter().map(|value| Val::Int(value.into())).collect())
    }

    pub(crate) fn types(types: &[Type]) -> Self {
        Val::List(types.iter().cloned().map(Val::from).collect())
    }

    fn has_lambda(&self) -> bool {
        match self {
            Val::List(items) => items.iter().any(Val::has_lambda),
            value => matches!(value, Val::Lambda(..)),
        }
    }

    fn equals(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Val::Type(left), Val::Type(right)) => left.same_as(right),
            (Val::Attr(left), Val::Attr(right)) => {
                (left == right || left.is_exact() && right.is_exact()).then(|| left == right)
            }
            (Val::Text(left), Val::Text(right)) => Some(left == right),
            (Val::Value(left), Val::Value(right)) => Some(left == right),
            (Val::Null, Val::Null) => Some(true),
            (Val::Null, Val::Attr(_) | Val::Type(_) | Val::Value(_))
            | (Val::Attr(_) | Val::Type(_) | Val::Value(_), Val::Null) => Some(false),
            (Val::List(left), Val::List(right)) if left.len() != right.len() => Some(false),
            (Val::List(left), Val::List(right)) => {
                all(left.iter().zip(right).map(|(a, b)| a.equals(b)))
            }
            _ => Some(self.int()? == other.int()?),
        }
    }
}

impl From<Type> for Val<'_> {
    fn from(ty: Type) -> Self {
        if ty.is_unknown() { Val::Unknown } else { Val::Type(ty) }
    }
}

impl From<Attribute> for Val<'_> {
    fn from(attribute: Attribute) -> Self {
        if attribute.is_unknown() { Val::Unknown } else { Val::Attr(attribute) }
    }
}

impl From<&Param> for Val<'_> {
    fn from(param: &Param) -> Self {
        match param {
            Param::Type(ty) => ty.clone().into(),
            Param::Attr(attribute) => attribute.clone().into(),
            Param::Int(value) => Val::Int(*value),
            Param::Bool(value) => Val::Bool(*value),
            Param::String(text) => Val::Text(text.clone()),
            Param::Enum { value, .. } => Val::Int((*value).into()),
            Param::List(items) => Val::List(items.iter().map(Val::from).collect()),
            Param::Text(_) => Val::Unknown,
            Param::Null => Val::Null,
        }
    }
}
