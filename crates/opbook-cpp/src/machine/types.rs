//! C++ types, as far as they decide how text is read and which overload is called.

use std::rc::Rc;

use opbook_ir::Builtins;
use opbook_ods as ods;

use super::Val;
use crate::index::Item;
use crate::program::Class;

#[derive(Clone, Default)]
pub(crate) enum Ty<'p> {
    /// `auto`, or a type that is not known.
    #[default]
    Auto,
    Bool,
    Int {
        bits: u8,
        is_signed: bool,
    },
    Float,
    ApInt,
    /// Any kind of string.
    Text,
    /// `ParseResult` or `LogicalResult`.
    Status,
    /// `SMLoc`
    Position,
    Parser,
    Builder,
    Context,
    Callable,
    /// `std::optional`, `FailureOr` or `OptionalParseResult`.
    Optional(Rc<Ty<'p>>),
    /// Raw or smart.
    Pointer(Rc<Ty<'p>>),
    List(Rc<Ty<'p>>),
    /// `ArrayRef` and its like, which show elements that are kept elsewhere.
    View(Rc<Ty<'p>>),
    Set(Rc<Ty<'p>>),
    /// With the type of its entries, which is a pair.
    Map(Rc<Ty<'p>>),
    Tuple(Rc<[Ty<'p>]>),
    /// `mlir::Type`, or a class derived from it.
    Type(Handle<'p>),
    /// `mlir::Attribute`, or a class derived from it.
    Attribute(Handle<'p>),
    Enum(&'p ods::Enum),
    WrittenEnum(&'p Item),
    /// Any other class of the project's, with its template arguments.
    Class(&'p Class, Rc<[Ty<'p>]>),
    Properties(&'p ods::Op),
    Record(Record),
    /// `NamedAttrList`
    Attributes,
    Region,
    Block,
    Value,
    /// A class that is known by its name at most, with its template arguments.
    Named(&'p str, Rc<[Ty<'p>]>),
    /// A template argument that is a number.
    Constant(i128),
    Pack(Rc<[Ty<'p>]>),
}

/// The class of a type or an attribute.
#[derive(Clone, Copy)]
pub(crate) enum Handle<'p> {
    Builtin(&'p str),
    Project(&'p Class),
    /// An integer attribute that holds an enum.
    Enum(&'p ods::Enum),
    Unknown(&'p str),
}

/// MLIR's structs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Record {
    Operand,
    Argument,
    NamedAttribute,
    OperationState,
}

impl<'p> Ty<'p> {
    pub(crate) const INT: Self = Ty::Int { bits: 32, is_signed: true };
    pub(crate) const I64: Self = Ty::Int { bits: 64, is_signed: true };
    pub(crate) const SIZE: Self = Ty::Int { bits: 64, is_signed: false };
    pub(crate) const CHAR: Self = Ty::Int { bits: 8, is_signed: true };
    pub(crate) const TYPE: Self = Ty::Type(Handle::Builtin("Type"));
    pub(crate) const ATTRIBUTE: Self = Ty::attribute("Attribute");
    pub(crate) const LOCATION: Self = Ty::attribute("LocationAttr");

    pub(crate) const fn attribute(class: &'p str) -> Self {
        Ty::Attribute(Handle::Builtin(class))
    }

    pub(crate) fn optional(self) -> Self {
        Ty::Optional(self.into())
    }

    pub(crate) fn pointer(self) -> Self {
        Ty::Pointer(self.into())
    }

    pub(crate) fn list(self) -> Self {
        Ty::List(self.into())
    }

    pub(crate) fn named(name: &'p str) -> Self {
        Ty::Named(name, Rc::default())
    }

    /// What a container, an optional or a pointer holds.
    pub(crate) fn inner(&self) -> Ty<'p> {
        use Ty::{List, Map, Optional, Pointer, Set, View};
        match self {
            Optional(it) | Pointer(it) | List(it) | View(it) | Set(it) | Map(it) => Ty::clone(it),
            _ => Ty::Auto,
        }
    }

    pub(crate) fn handle(&self) -> Option<Handle<'p>> {
        if let Ty::Type(handle) | Ty::Attribute(handle) = self { Some(*handle) } else { None }
    }

    pub(crate) fn class(&self) -> Option<&'p Class> {
        match self {
            Ty::Class(class, _) => Some(class),
            _ => {
                if let Handle::Project(class) = self.handle()? {
                    Some(class)
                } else {
                    None
                }
            }
        }
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Ty::Bool | Ty::Int { .. } | Ty::Float | Ty::Enum(_) | Ty::WrittenEnum(_))
    }

    /// The name of a class or an enum, without its namespace.
    pub(crate) fn name(&self) -> Option<&'p str> {
        Some(match (self, self.handle()) {
            (Ty::Class(class, _), _) => class.name(),
            (_, Some(Handle::Project(class))) => class.name(),
            (_, Some(Handle::Builtin(name) | Handle::Unknown(name))) => name,
            (Ty::Named(name, _), _) => name,
            (Ty::Enum(enumeration), _) => &enumeration.name,
            (Ty::WrittenEnum(item), _) => &item.name,
            _ => return None,
        })
    }

    /// `std::is_same`; `None` if either type is not known well enough.
    pub(crate) fn is_same(&self, other: &Ty<'p>) -> Option<bool> {
        let is_vague = |ty: &Ty| {
            matches!(ty, Ty::Auto | Ty::Named(..))
                || matches!(ty.handle(), Some(Handle::Unknown(_)))
        };
        Some(match (self, other) {
            _ if is_vague(self) || is_vague(other) => return None,
            _ if std::mem::discriminant(self) != std::mem::discriminant(other) => false,
            (Ty::Int { bits, is_signed }, Ty::Int { bits: other_bits, is_signed: other_sign }) => {
                (bits, is_signed) == (other_bits, other_sign)
            }
            (Ty::Record(left), Ty::Record(right)) => left == right,
            (Ty::Bool | Ty::ApInt | Ty::Attributes | Ty::Region, _) => true,
            _ => match (self.class(), other.class()) {
                (Some(left), Some(right)) => std::ptr::eq(left, right),
                (None, None) => self.name()? == other.name()?,
                _ => false,
            },
        })
    }

    /// The type of a value that comes without one.
    pub(crate) fn of(value: &Val<'p>) -> Self {
        match value {
            Val::Bool(_) => Ty::Bool,
            Val::Int(_) => Ty::I64,
            Val::Float(_) => Ty::Float,
            Val::ApInt(_) => Ty::ApInt,
            Val::Text(_) => Ty::Text,
            Val::Status { .. } | Val::Diagnostic(_) => Ty::Status,
            Val::Position(_) => Ty::Position,
            Val::Parser => Ty::Parser,
            Val::Builder => Ty::Builder,
            Val::Context => Ty::Context,
            Val::Closure(_) | Val::Function(..) | Val::Emitter => Ty::Callable,
            Val::Type(_) => Ty::TYPE,
            Val::Attribute(_) => Ty::ATTRIBUTE,
            Val::Attributes { .. } => Ty::Attributes,
            Val::List(_) => Ty::Auto.list(),
            Val::Region(_) => Ty::Region,
            Val::Block(_) => Ty::Block,
            Val::Value(_) => Ty::Value,
            _ => Ty::Auto,
        }
    }

    /// The type of LLVM, MLIR or the standard library that has this name, if it is built in.
    pub(crate) fn builtin(name: &'p str, arguments: &[Ty<'p>]) -> Option<Self> {
        let first = || Rc::new(arguments.first().cloned().unwrap_or_default());
        let pair = |key: Ty<'p>, value: Option<&Ty<'p>>| {
            Ty::Map(Ty::Tuple([key, value.cloned().unwrap_or_default()].into()).into())
        };
        Some(match name {
            "auto" | "void" | "decltype" => Ty::Auto,
            "bool" => Ty::Bool,
            "char" => Ty::CHAR,
            "size_t" | "uintptr_t" => Ty::SIZE,
            "ssize_t" | "ptrdiff_t" | "intptr_t" => Ty::I64,
            "double" | "float" => Ty::Float,
            "APInt" => Ty::ApInt,
            "StringRef" | "string" | "string_view" | "StringLiteral" | "Twine" | "SmallString" => {
                Ty::Text
            }
            "ParseResult" | "LogicalResult" | "InFlightDiagnostic" => Ty::Status,
            "OptionalParseResult" => Ty::Status.optional(),
            "SMLoc" => Ty::Position,
            "AsmParser" | "OpAsmParser" | "DialectAsmParser" => Ty::Parser,
            "Builder" | "OpBuilder" => Ty::Builder,
            "MLIRContext" => Ty::Context,
            "function_ref" | "function" | "unique_function" => Ty::Callable,
            "optional" | "Optional" | "FailureOr" => Ty::Optional(first()),
            "unique_ptr" | "shared_ptr" => Ty::Pointer(first()),
            "SmallVector" | "SmallVectorImpl" | "vector" | "deque" => Ty::List(first()),
            "ArrayRef" | "MutableArrayRef" | "initializer_list" => Ty::View(first()),
            "TypeRange" => Ty::View(Ty::TYPE.into()),
            "ValueRange" => Ty::View(Ty::Value.into()),
            "DenseSet" | "SmallDenseSet" | "SmallSet" | "SmallPtrSet" | "SetVector"
            | "SmallSetVector" | "set" | "unordered_set" => Ty::Set(first()),
            "StringSet" => Ty::Set(Ty::Text.into()),
            "DenseMap" | "SmallDenseMap" | "MapVector" | "map" | "unordered_map" => {
                pair(Ty::clone(&first()), arguments.get(1))
            }
            "StringMap" => pair(Ty::Text, arguments.first()),
            "pair" | "tuple" if !arguments.is_empty() => Ty::Tuple(arguments.into()),
            "array" => match arguments {
                [item, Ty::Constant(length @ 0..64)] => {
                    Ty::Named(name, [item.clone(), Ty::Constant(*length)].into())
                }
                _ => Ty::List(first()),
            },
            "UnresolvedOperand" | "OperandType" => Ty::Record(Record::Operand),
            "Argument" => Ty::Record(Record::Argument),
            "NamedAttribute" => Ty::Record(Record::NamedAttribute),
            "OperationState" => Ty::Record(Record::OperationState),
            "NamedAttrList" => Ty::Attributes,
            "Region" => Ty::Region,
            "Block" => Ty::Block,
            "Value" | "BlockArgument" => Ty::Value,
            "Location" => Ty::LOCATION,
            "Delimiter" | "SignednessSemantics" => Ty::named(name),
            "decay_t" | "remove_reference_t" | "remove_cv_t" | "remove_const_t" => {
                Ty::clone(&first())
            }
            _ if Builtins::is_type(name) => Ty::Type(Handle::Builtin(name)),
            _ if Builtins::is_attribute(name) => Ty::attribute(name),
            _ => {
                let width = name.trim_start_matches('u').strip_prefix("int")?.strip_suffix("_t")?;
                let bits = width.parse().ok().filter(|bits| (8..=64).contains(bits))?;
                Ty::Int { bits, is_signed: !name.starts_with('u') }
            }
        })
    }

    /// A class of which nothing is known but its name.
    pub(crate) fn foreign(name: &'p str, arguments: Rc<[Ty<'p>]>) -> Self {
        if name.ends_with("Type") || name.ends_with("TypeInterface") {
            Ty::Type(Handle::Unknown(name))
        } else if name.ends_with("Attr") || name.ends_with("AttrInterface") {
            Ty::Attribute(Handle::Unknown(name))
        } else {
            Ty::Named(name, arguments)
        }
    }

    /// `value`, wrapped into the range of an integer type.
    pub(crate) fn wrap(&self, value: i128) -> i128 {
        let &Ty::Int { bits, is_signed } = self else { return value };
        let shift = 128 - u32::from(bits);
        match is_signed {
            true => value << shift >> shift,
            false => (value.cast_unsigned() << shift >> shift).cast_signed(),
        }
    }
}
