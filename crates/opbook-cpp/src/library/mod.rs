//! The classes and functions of MLIR, LLVM and the standard library that parsers use.
//!
//! Each function here gives [`Stop::Unknown`] for a name or an argument that it does not know.

mod containers;
mod functions;
mod handles;
mod helpers;
mod integers;
mod op_parser;
mod parser;
mod parser_values;
mod state;
mod text;

pub(crate) use self::integers::ApInt;
use crate::machine::{Handle, Known, Machine, Place, Record, Run, Stop, Ty, Val};
use crate::program::ClassKind;

impl<'p> Machine<'p, '_> {
    /// `owner::name<arguments>`, if that is a constant.
    pub(crate) fn builtin_constant(
        &mut self,
        owner: Option<&Ty<'p>>,
        name: &'p str,
        arguments: &[Ty<'p>],
    ) -> Option<Place> {
        let value = match (owner, name, arguments) {
            (None, "true" | "false", _) => Val::Bool(name == "true"),
            (None, "nullptr" | "nullopt" | "NULL", _) => Val::Null,
            (None, "$_ctxt", _) => Val::Context,
            (None, "$_builder", _) => Val::Builder,
            (None, "is_same_v", [left, right]) => Val::truth_of(left.is_same(right)),
            (Some(Ty::Named("is_same", types)), "value", _) => {
                Val::truth_of(types.first()?.is_same(types.get(1)?))
            }
            (Some(Ty::Named("bool_constant", given)), "value", _) => {
                Val::Bool(matches!(given.first()?, Ty::Constant(1)))
            }
            (Some(Ty::Type(_)), "kDynamic", _) => Val::Int(opbook_ir::DYNAMIC.into()),
            (Some(Ty::Text), "npos", _) => return Some(self.size(usize::MAX)),
            (Some(Ty::Named("Delimiter", _)), ..) => {
                return Some(self.place(Ty::named("Delimiter"), Val::text(name)));
            }
            (
                Some(Ty::Type(_) | Ty::Named("SignednessSemantics", _)),
                "Signless" | "Signed" | "Unsigned",
                _,
            ) => {
                return Some(self.place(Ty::named("SignednessSemantics"), Val::text(name)));
            }
            _ => return None,
        };
        Some(self.temporary(value))
    }

    /// `object.name<templates>(arguments)`
    pub(crate) fn builtin_method(
        &mut self,
        object: Place,
        name: &'p str,
        templates: &[Ty<'p>],
        arguments: &[Place],
    ) -> Run<'p, Place> {
        if name == "getContext" {
            return Ok(self.temporary(Val::Context));
        }
        match (self.ty(object), self.get(object).clone()) {
            (_, Val::Parser) => self.parser_method(name, templates, arguments),
            (_, Val::Builder) => self.builder_method(name, templates, arguments),
            (_, Val::Context) if matches!(name, "loadDialect" | "getOrLoadDialect") => {
                Ok(self.unknown())
            }
            (Ty::Named("StringSwitch" | "KeywordSwitch" | "TypeSwitch", _), _) => {
                self.switch_method(object, name, templates, arguments)
            }
            (Ty::Optional(_) | Ty::Pointer(_), _) => self.optional_method(object, name, arguments),
            (_, Val::Status { .. } | Val::Diagnostic(_)) => match name {
                "failed" | "succeeded" => self.builtin_function(name, &[], &[object]),
                // A note is not the message, so what is written to it goes nowhere.
                "attachNote" => Ok(self.unknown()),
                _ => Err(Stop::Unknown),
            },
            (Ty::Record(Record::OperationState), _) => {
                self.state_method(object, name, templates, arguments)
            }
            (Ty::Properties(op), _) => self.properties_method(object, op, name, arguments),
            (Ty::Named("references", _) | Ty::Record(Record::NamedAttribute), _) => {
                match (name, &self.parts(object)[..]) {
                    ("index" | "getName", &[first, _]) => Ok(first),
                    ("value" | "getValue", &[_, second]) => Ok(second),
                    _ => Err(Stop::Unknown),
                }
            }
            (Ty::Attributes, _) => self.attributes_method(object, name, arguments),
            (_, Val::Region(_) | Val::Block(_)) => self.region_method(object, name, arguments),
            (_, Val::List(_) | Val::Braces(_)) => self.container_method(object, name, arguments),
            (_, Val::Text(text)) => self.text_method(object, &text, name, arguments),
            (_, Val::ApInt(value)) => self.integer_method(&value, name, arguments),
            (_, Val::Position(_)) if name == "getPointer" => Ok(object),
            (_, Val::Value(value)) if name == "getType" => {
                let ty = self.parser.ir().ty(value).clone();
                Ok(self.temporary(ty))
            }
            (_, Val::Dialect(prefix)) if name == "getNamespace" => {
                Ok(self.temporary(Val::Text(prefix)))
            }
            (_, Val::AffineMap(map)) => Ok(self.size(match name {
                "getNumDims" => map.dims as usize,
                "getNumSymbols" => map.symbols as usize,
                "getNumInputs" => (map.dims + map.symbols) as usize,
                "getNumResults" => map.results.len(),
                _ => return Err(Stop::Unknown),
            })),
            (_, Val::Type(_) | Val::Attribute(_)) => {
                self.handle_method(object, name, templates, arguments)
            }
            _ => Err(Stop::Unknown),
        }
    }

    /// `owner::name(arguments)`, for MLIR's classes and for what ODS generates.
    pub(crate) fn builtin_static(
        &mut self,
        owner: &Ty<'p>,
        name: &str,
        arguments: &[Place],
    ) -> Run<'p, Place> {
        let kind = owner.class().map(|class| &class.kind);
        let text = match (owner, kind, name) {
            (Ty::Named("FieldParser", given), _, "parse") => {
                return self.parse_field(given.first().known()?);
            }
            (Ty::Named("Base", given), _, "get" | "getChecked") => {
                let arguments = arguments.get(usize::from(name == "getChecked")..).known()?;
                return self.define(given.first().known()?, arguments);
            }
            (Ty::Named("SymbolTable", _), _, "getSymbolAttrName") => "sym_name",
            (Ty::Named("SymbolTable", _), _, "getVisibilityAttrName") => "sym_visibility",
            (Ty::Status, ..) => return self.builtin_function(name, &[], arguments),
            (Ty::Position, _, "getFromPointer") => return arguments.first().copied().known(),
            (Ty::Type(_) | Ty::Attribute(_), _, "get") => {
                return self.builtin_get(owner, arguments);
            }
            (Ty::Type(_) | Ty::Attribute(_), _, "getChecked") => {
                return self.get_checked(owner, arguments);
            }
            (Ty::Type(_) | Ty::Attribute(_), _, "parse") => {
                let ty = arguments.get(1).map(|&ty| self.nullable_type(ty)).transpose()?.flatten();
                return self.generated_parse(owner, ty.as_ref());
            }
            (_, Some(ClassKind::Value(_)), "$_get") => return self.define(owner, arguments),
            (_, Some(ClassKind::Value(it)), "getMnemonic") => it.mnemonic.as_deref().known()?,
            (_, Some(ClassKind::Dialect(dialect)), "getDialectNamespace") => &dialect.name,
            (_, Some(ClassKind::Op(op)), _) => return self.op_static(op, name, arguments),
            (Ty::Type(Handle::Builtin("ShapedType")), _, "isDynamic" | "isStatic") => {
                let is_dynamic =
                    self.int(*arguments.first().known()?)? == opbook_ir::DYNAMIC.into();
                return Ok(self.temporary(is_dynamic == (name == "isDynamic")));
            }
            _ => return Err(Stop::Unknown),
        };
        Ok(self.temporary(Val::text(text)))
    }

    /// `owner::name(arguments)`, be it written or built in.
    pub(crate) fn call_static(
        &mut self,
        owner: &Ty<'p>,
        name: &str,
        arguments: &[Place],
    ) -> Run<'p, Place> {
        let functions = self.member_functions(owner, name);
        match self.try_overloads(&functions, None, &[], arguments)? {
            Some(result) => Ok(result),
            None => self.builtin_static(owner, name, arguments),
        }
    }
}
