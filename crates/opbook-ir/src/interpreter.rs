//! Parsers that are found at run time, in a project's own C++, and what they need of this crate.
//!
//! [Native code](crate::Natives) comes first where it fits. An error from an [`Interpreter`] is
//! [certain](crate::Error::certain) only if the C++ was followed without a guess.

use std::ops::Range;

use opbook_ods::{self as ods, Arity, Parameter, Slot, TypeOrAttr};

use crate::cpp::syntax::Name;
use crate::cpp::{Scope, Val, classes};
use crate::parse::lexer::{Kind, lex};
use crate::{Arg, Attribute, Context, DialectValue, OpState, Param, Parser, Result, Type, format};

/// Runs a project's parse functions. A method gives `None`, and reads nothing, if there is none.
pub trait Interpreter: Send + Sync {
    /// Reads what follows the name of `op`.
    fn op(&self, parser: &mut Parser<'_>, op: &ods::Op, state: &mut OpState) -> Option<Result<()>>;

    /// Reads a `custom<…>` directive into its arguments.
    fn directive(
        &self,
        parser: &mut Parser<'_>,
        directive: &Directive<'_>,
        arguments: &mut [Arg],
    ) -> Option<Result<()>>;

    /// Reads a type, an attribute or a parameter. `ty` is the type that an attribute is to have.
    fn value(
        &self,
        parser: &mut Parser<'_>,
        dialect: &ods::Dialect,
        function: ValueParser<'_>,
        ty: Option<&Type>,
    ) -> Option<Result<Param>>;
}

/// One use of `custom<name>(…)`.
pub struct Directive<'a> {
    pub name: &'a str,
    pub dialect: &'a ods::Dialect,
    /// The op whose format it is in, unless that is a type's or an attribute's.
    pub op: Option<&'a ods::Op>,
    pub passed: Vec<Passed<'a>>,
}

/// What one argument of a [`Directive`] stands for.
#[derive(Clone, Copy)]
pub enum Passed<'a> {
    Operands(&'a Arity),
    OperandTypes(&'a Arity),
    ResultTypes(&'a Arity),
    /// An attribute or a property.
    Attribute(&'a Slot),
    Regions(&'a Arity),
    Successors(&'a Arity),
    AttrDict,
    Parameter(&'a Parameter),
    /// C++ in quotes.
    Cpp,
    /// `prop-dict`, or what the definition lacks.
    Other,
}

/// A C++ function that reads one value.
#[derive(Clone, Copy)]
pub enum ValueParser<'a> {
    /// The dialect's `parseType`, which starts at the mnemonic.
    DialectType,
    /// The dialect's `parseAttribute`, which starts at the mnemonic.
    DialectAttribute,
    /// The `parse` of a class, which starts after any mnemonic.
    Class(&'a str),
    /// A parameter's own `parser`, or else the `FieldParser` of its type.
    Parameter(&'a Parameter),
}

/// MLIR's builtin classes, as far as the predicates of ODS know them. `None` is "unknown".
pub struct Builtins<'a>(Scope<'a>);

impl Builtins<'_> {
    /// Whether a class of the namespace `mlir` is a builtin type.
    pub fn is_type(class: &str) -> bool {
        classes::builtin_type(&Type::index(), class).is_some()
    }

    /// Whether a class of the namespace `mlir` is a builtin attribute.
    pub fn is_attribute(class: &str) -> bool {
        classes::builtin_attribute(&Attribute::unit(), class).is_some()
    }

    /// The element type of `DenseI64ArrayAttr` and its like.
    pub fn array_element(class: &str) -> Option<Type> {
        classes::array_element(class)
    }

    /// `isa<class>(subject)`.
    pub fn is_a(&self, subject: &Param, class: &str) -> Option<bool> {
        self.0.is_a(&subject.into(), class)
    }

    /// `receiver.name(arguments)`.
    pub fn method(&self, receiver: &Param, name: &str, arguments: &[Param]) -> Option<Param> {
        param(self.0.method(receiver.into(), &plain(name), &values(arguments))?)
    }

    /// `builder.name(arguments)`.
    pub fn build(&self, name: &str, arguments: &[Param]) -> Option<Param> {
        param(self.0.method(Val::Builder, &plain(name), &values(arguments))?)
    }

    /// `path(arguments)`, such as `::mlir::IntegerType::get`.
    pub fn function(&self, path: &str, arguments: &[Param]) -> Option<Param> {
        param(self.0.function(&plain(path), &values(arguments))?)
    }

    /// The attribute that holds a property whose C++ value is `value`.
    pub fn property(&self, slot: &Slot, value: &Param) -> Option<Attribute> {
        format::property_constant(&slot.constraint, &value.into())
    }
}

fn plain(path: &str) -> Name {
    Name { path: path.to_owned(), arguments: Vec::new() }
}

fn values<'a>(params: &[Param]) -> Vec<Val<'a>> {
    params.iter().map(Val::from).collect()
}

fn param(value: Val<'_>) -> Option<Param> {
    Some(match value {
        Val::Null => Param::Null,
        Val::Bool(value) => Param::Bool(value),
        Val::Int(value) => Param::Int(value),
        Val::Text(text) => Param::String(text),
        Val::Type(ty) => Param::Type(ty),
        Val::Attr(attribute) => Param::Attr(attribute),
        Val::List(items) => Param::List(items.into_iter().map(param).collect::<Option<_>>()?),
        _ => return None,
    })
}

impl Context {
    /// The builtin classes, as the C++ of `dialect` sees them.
    pub fn builtins<'a>(&'a self, dialect: &'a ods::Dialect) -> Builtins<'a> {
        Builtins(Scope::new(self, dialect))
    }

    /// The type or attribute that has these parameters, one for each of its definition's.
    pub fn define_value(&self, definition: &TypeOrAttr, params: Vec<Param>) -> DialectValue {
        format::define_value(self, definition, params)
    }
}

impl<'a> Parser<'a> {
    /// All the text that is being read.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The bytes of the token at `offset`.
    pub fn token_at(&self, offset: usize) -> Range<usize> {
        let token = lex(self.text, self.text.floor_char_boundary(offset));
        token.start..token.end
    }

    /// The bytes of the name of the op that is being read.
    pub fn op_name(&self) -> Range<usize> {
        self.current.range.clone()
    }

    /// The bytes from the mnemonic to the end of the `!…` or `#…` that is being read.
    pub fn dialect_text(&self) -> Option<Range<usize>> {
        self.dialect_text.clone()
    }

    /// The name, without its `%`, that the op's result `index` is given, and its number under it.
    pub fn result_name(&self, mut index: usize) -> Option<(&'a str, usize)> {
        let text = &self.text[..self.current.range.start];
        let mut name = lex(text, self.current.start);
        while name.kind == Kind::Value {
            let mut next = lex(text, name.end);
            let mut count = 1;
            if text[next.start..next.end] == *":" {
                let number = lex(text, next.end);
                count = text[number.start..number.end].parse().ok()?;
                next = lex(text, number.end);
            }
            if index < count {
                return Some((&text[name.start + 1..name.end], index));
            }
            index -= count;
            name = lex(text, next.end);
        }
        None
    }

    /// Says that not all of the op being read is known, so that nothing can be demanded of it.
    pub fn skip_verification(&mut self) {
        self.unverifiable.insert(self.current.range.start);
        self.skip_printing();
    }

    /// Says that the op being read may have more attributes than it has been given.
    pub fn skip_printing(&mut self) {
        self.unprintable.get_or_insert(self.current.range.clone());
    }

    /// Counts steps of an [`Interpreter`], and returns how many it has taken on this text.
    pub fn count_steps(&mut self, steps: usize) -> usize {
        self.steps += steps;
        self.steps
    }

    /// Has the [`Interpreter`] read a value, if there is one and it finds the function.
    pub(crate) fn interpret(
        &mut self,
        dialect: &ods::Dialect,
        function: ValueParser<'_>,
        ty: Option<&Type>,
    ) -> Option<Result<Param>> {
        self.context.interpreter(dialect)?.value(self, dialect, function, ty)
    }
}
