//! The free functions of LLVM, MLIR and the standard library that snippets call.

use super::syntax::Name;
use super::{Scope, Val, all, any};
use crate::{DYNAMIC, Type};

impl<'a> Scope<'a> {
    pub(crate) fn function(&self, name: &Name, arguments: &[Val<'a>]) -> Option<Val<'a>> {
        let natives = self.context.natives();
        if let [Val::Type(ty)] = arguments {
            if let Some(test) = self.native(&natives.type_tests, &name.path) {
                return test(ty).map(Val::Bool);
            }
            if let Some(function) = self.native(&natives.type_functions, &name.path) {
                return function(ty).map(Val::from);
            }
        }
        let (owner, function) = name.path.rsplit_once(':').unwrap_or(("", &name.path));
        let owner = owner.trim_end_matches(':');
        let owner = crate::context::bare_class(owner);
        match (owner, function, arguments) {
            ("" | "llvm" | "mlir" | "std", ..) => {
                self.library(function, &name.arguments, arguments)
            }
            (_, "get", _) => {
                self.construct(&name.path[..name.path.len() - "::get".len()], arguments)
            }
            ("ShapedType", "isDynamic" | "isStatic", [size]) => {
                Some(Val::Bool((size.int()? == DYNAMIC.into()) == (function == "isDynamic")))
            }
            _ => None,
        }
    }

    /// `isa`, `cast` and their relatives, as functions or as methods.
    pub(super) fn cast(
        &self,
        function: &str,
        classes: &[String],
        subject: &Val<'a>,
    ) -> Option<Val<'a>> {
        let is = || any(classes.iter().map(|class| self.is_a(subject, class)));
        let is_null = matches!(subject, Val::Null);
        Some(match function {
            "isa_and_nonnull" | "isa_and_present" if is_null => Val::Bool(false),
            "isa" | "isa_and_nonnull" | "isa_and_present" => Val::Bool(is()?),
            "dyn_cast_or_null" | "dyn_cast_if_present" if is_null => Val::Null,
            "dyn_cast" | "dyn_cast_or_null" | "dyn_cast_if_present" if is()? => subject.clone(),
            "dyn_cast" | "dyn_cast_or_null" | "dyn_cast_if_present" => Val::Null,
            // A cast that fails is undefined behaviour; some other constraint reports the cause.
            "cast" if is() != Some(false) => subject.clone(),
            _ => return None,
        })
    }

    fn library(
        &self,
        function: &str,
        classes: &[String],
        arguments: &[Val<'a>],
    ) -> Option<Val<'a>> {
        let tests = |list: &Val<'a>, test: &Val<'a>| {
            let truth = |item: Val<'a>| self.apply(test, &[item]).truth();
            Some(list.items()?.into_iter().map(truth).collect::<Vec<_>>())
        };
        let blocks = |subject: &Val<'a>| match *subject {
            Val::Region(region) => Some(self.op?.ir.blocks(region).len() as i128),
            _ => Some(subject.items()?.len() as i128),
        };
        let truth = match (function, arguments) {
            (_, [subject])
                if function.starts_with("isa")
                    || function.contains("cast") && function != "static_cast" =>
            {
                return self.cast(function, classes, subject);
            }
            (
                "static_cast" | "unsigned" | "int" | "int64_t" | "uint64_t",
                [Val::Int(value @ 0..)],
            ) => {
                return Some(Val::Int(*value));
            }
            ("ArrayRef" | "SmallVector" | "TypeRange" | "vector" | "to_vector", _) => {
                return list(arguments);
            }
            ("VectorType" | "Type" | "ShapedType", [ty @ Val::Type(_)]) => return Some(ty.clone()),
            ("equal_to", []) => return Some(self.run("[](auto a, auto b) { return a == b; }")),
            ("map_range", [list, function]) => {
                let mapped = list.items()?.into_iter().map(|item| self.apply(function, &[item]));
                return Some(Val::List(mapped.collect()));
            }
            ("getElementTypeOrSelf", [subject]) => {
                return self.element_or_self(&self.type_of(subject)?).map(Val::from);
            }
            ("getI1SameShape", [Val::Type(ty)]) if ty.as_dialect().is_none() => {
                return Some(ty.with_element(Type::int(1)).into());
            }
            ("all_of", [list, test]) => all(tests(list, test)?)?,
            ("any_of", [list, test]) => any(tests(list, test)?)?,
            ("none_of", [list, test]) => !any(tests(list, test)?)?,
            ("is_contained", [list, wanted]) => {
                any(list.items()?.iter().map(|item| item.equals(wanted)))?
            }
            ("all_equal" | "is_splat", [list]) => {
                all(list.items()?.windows(2).map(|pair| pair[0].equals(&pair[1])))?
            }
            ("is_sorted", [list]) => {
                all(list.items()?.windows(2).map(|pair| Some(pair[0].int()? <= pair[1].int()?)))?
            }
            ("equal", [left, right]) => {
                Val::List(left.items()?).equals(&Val::List(right.items()?))?
            }
            ("bool", [value]) => value.truth()?,
            ("hasNItems", [subject, count]) => blocks(subject)? == count.int()?,
            ("hasNItemsOrMore", [subject, count]) => blocks(subject)? >= count.int()?,
            ("hasNItemsOrLess", [subject, count]) => blocks(subject)? <= count.int()?,
            ("isPowerOf2_32" | "isPowerOf2_64", [value]) => {
                u64::try_from(value.int()?).ok()?.is_power_of_two()
            }
            // Within an op, a bare call is one of its own methods.
            _ => return self.op_method(function, arguments),
        };
        Some(Val::Bool(truth))
    }

    /// `None` for a dialect's type that may be a container too.
    pub(crate) fn element_or_self(&self, ty: &Type) -> Option<Type> {
        let is_shaped = self.is_a(&ty.clone().into(), "::mlir::ShapedType")?;
        if is_shaped { ty.element().cloned() } else { Some(ty.clone()) }
    }

    /// The type of a type, a value or a typed attribute.
    pub(super) fn type_of(&self, subject: &Val<'a>) -> Option<Type> {
        match subject {
            Val::Type(ty) => Some(ty.clone()),
            Val::Value(value) => Some(self.op?.ir.ty(*value).clone()),
            Val::Attr(attribute) => attribute.ty().cloned(),
            _ => None,
        }
    }
}

/// `ArrayRef<T>({…})`, or `SmallVector<T>(count, item)`.
fn list<'a>(arguments: &[Val<'a>]) -> Option<Val<'a>> {
    match arguments {
        [] => Some(Val::List(Vec::new())),
        [list @ Val::List(_)] => Some(list.clone()),
        [Val::Int(count @ 0..=0xffff), item @ (Val::Type(_) | Val::Int(_))] => {
            Some(Val::List(vec![item.clone(); *count as usize]))
        }
        _ => None,
    }
}
