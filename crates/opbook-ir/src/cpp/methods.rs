//! The methods of MLIR's types, attributes, ops and ranges that snippets call.

use super::classes::simple_type;
use super::syntax::Name;
use super::{Scope, Val};
use crate::{AttrKind, Attribute, DYNAMIC, DialectValue, Signedness, Type, TypeKind};

impl<'a> Scope<'a> {
    pub(crate) fn method(
        &self,
        receiver: Val<'a>,
        name: &Name,
        arguments: &[Val<'a>],
    ) -> Option<Val<'a>> {
        let method = name.path.as_str();
        match (&receiver, method) {
            (_, "getContext") => Some(Val::Context),
            (_, "isa" | "cast" | "dyn_cast" | "dyn_cast_or_null") => {
                self.cast(method, &name.arguments, &receiver)
            }
            (Val::Type(ty), "hasTrait") => {
                self.has_trait(ty, name.arguments.first()?).map(Val::Bool)
            }
            (Val::Attr(_), "hasPromiseOrImplementsInterface") => {
                self.cast("isa", &name.arguments, &receiver)
            }
            (Val::Value(_) | Val::Attr(_), "getType") => self.type_of(&receiver).map(Val::from),
            (Val::Builder, _) => self.build(name, arguments),
            (Val::Op, _) => self.op_method(method, arguments),
            (Val::Type(ty), _) => type_method(ty, method, arguments),
            (Val::Attr(attribute), _) => attribute_method(attribute, method)
                .or_else(|| self.list_method(receiver.items()?, method, arguments)),
            (Val::List(items), _) => self.list_method(items.clone(), method, arguments),
            (Val::Int(value), _) => int_method(*value, method, arguments),
            (Val::Text(text), "empty") => Some(Val::Bool(text.is_empty())),
            (Val::Text(text), "size") => Some(Val::Int(text.len() as i128)),
            (Val::Map(map), "getNumDims") => Some(Val::Int(map.dims.into())),
            (Val::Map(map), "getNumResults") => Some(Val::Int(map.results.len() as i128)),
            (Val::Map(map), "isIdentity") => Some(Val::Bool(map.is_identity())),
            (Val::Region(region), _) => {
                let blocks = self.op?.ir.blocks(*region).iter().map(|&block| Val::Block(block));
                self.list_method(blocks.collect(), method, arguments)
            }
            (Val::Block(block), "getNumArguments") => {
                Some(Val::Int(self.op?.ir.arguments(*block).len() as i128))
            }
            _ => None,
        }
    }

    pub(super) fn op_method(&self, method: &str, arguments: &[Val<'a>]) -> Option<Val<'a>> {
        let op = self.op?;
        let values = if method.contains("Result") { &op.results } else { &op.operands };
        Some(match (method, arguments) {
            ("getOperation", []) => Val::Op,
            ("getContext", []) => Val::Context,
            ("getNumOperands" | "getNumResults", []) => Val::Int(values.len() as i128),
            ("getOperandTypes" | "getResultTypes", []) => Val::types(&op.ir.types(values)),
            ("getOperand" | "getResult", [index]) => {
                Val::Value(*values.get(usize::try_from(index.int()?).ok()?)?)
            }
            (_, []) => {
                let definition = op.definition()?;
                let mut values = definition.operands.iter().chain(&definition.results);
                let attribute = || {
                    let getter = method.strip_suffix("Attr")?;
                    definition.attributes.iter().find(|slot| is_getter(getter, &slot.name))
                };
                self.slot(
                    &values.find(|slot| is_getter(method, &slot.name)).or_else(attribute)?.name,
                )?
            }
            _ => return None,
        })
    }

    fn has_trait(&self, ty: &Type, class: &str) -> Option<bool> {
        let name = class.rsplit(':').next()?;
        match ty.kind() {
            TypeKind::Dialect(value) => {
                Some(self.context.value_definition(value.name(), true)?.has_trait(name))
            }
            kind => (name == "ValueSemantics")
                .then_some(matches!(kind, TypeKind::Vector { .. } | TypeKind::Tensor { .. })),
        }
    }

    fn list_method(
        &self,
        mut items: Vec<Val<'a>>,
        method: &str,
        arguments: &[Val<'a>],
    ) -> Option<Val<'a>> {
        let count = || usize::try_from(arguments.first().map_or(Some(1), Val::int)?).ok();
        Some(match method {
            "size" => Val::Int(items.len() as i128),
            "empty" => Val::Bool(items.is_empty()),
            "hasOneBlock" => Val::Bool(items.len() == 1),
            "front" => items.into_iter().next()?,
            "back" => items.pop()?,
            "getValue" | "asArrayRef" | "getBlocks" => Val::List(items),
            "drop_front" => Val::List(items.get(count()?..)?.to_vec()),
            "drop_back" => Val::List(items[..items.len().checked_sub(count()?)?].to_vec()),
            "take_front" => Val::List(items.get(..count()?)?.to_vec()),
            "take_back" => Val::List(items[items.len().checked_sub(count()?)?..].to_vec()),
            "getType" | "getTypes" => Val::types(
                &items.iter().map(|item| self.type_of(item)).collect::<Option<Vec<_>>>()?,
            ),
            _ => return None,
        })
    }
}

/// Whether `getFooBar` is the accessor that ODS generates for `foo_bar` or `fooBar`.
fn is_getter(method: &str, name: &str) -> bool {
    let letters = |text: &str| text.replace('_', "").to_lowercase();
    method.strip_prefix("get").is_some_and(|rest| letters(rest) == letters(name))
}

fn parameter<'a>(value: &DialectValue, method: &str) -> Option<Val<'a>> {
    value.params().find(|(name, _)| is_getter(method, name)).map(|(_, param)| param.into())
}

fn type_method<'a>(ty: &Type, method: &str, arguments: &[Val<'a>]) -> Option<Val<'a>> {
    if let Some(answer) = type_test(ty, method, arguments) {
        return Some(Val::Bool(answer));
    }
    let size = |index: &Val<'_>| ty.shape()?.get(usize::try_from(index.int()?).ok()?).copied();
    let is_dynamic = |size: &&i64| **size == DYNAMIC;
    Some(match (ty.kind(), method, arguments) {
        (TypeKind::Dialect(value), _, []) => parameter(value, method)?,
        (_, "getWidth" | "getIntOrFloatBitWidth", []) => Val::Int(ty.bit_width()?.into()),
        (TypeKind::Complex(part), "getElementType", []) => part.clone().into(),
        (TypeKind::Tuple(types), "getTypes", []) => Val::types(types),
        (TypeKind::Function { inputs, .. }, "getInputs", []) => Val::types(inputs),
        (TypeKind::Function { results, .. }, "getResults", []) => Val::types(results),
        (TypeKind::Function { inputs, .. }, "getNumInputs", []) => Val::Int(inputs.len() as i128),
        (TypeKind::Function { results, .. }, "getNumResults", []) => {
            Val::Int(results.len() as i128)
        }
        (TypeKind::Vector { scalable, .. }, _, []) if method.contains("Scalable") => match method {
            "isScalable" => Val::Bool(scalable.contains(&true)),
            "allDimsScalable" => Val::Bool(!scalable.is_empty() && !scalable.contains(&false)),
            "getScalableDims" => Val::List(scalable.iter().map(|&flag| Val::Bool(flag)).collect()),
            _ => return None,
        },
        (TypeKind::Tensor { encoding: attribute, .. }, "getEncoding", [])
        | (TypeKind::MemRef { memory_space: attribute, .. }, "getMemorySpace", []) => {
            attribute.clone().map_or(Val::Null, Val::from)
        }
        (TypeKind::MemRef { layout: None, .. }, "getLayout", []) => {
            Val::Map(crate::AffineMap::identity(ty.shape()?.len() as u32))
        }
        (TypeKind::MemRef { layout: Some(layout), .. }, "getLayout", []) => layout.clone().into(),
        (TypeKind::MemRef { layout, .. }, "isStrided", []) => {
            let is_plain =
                layout.iter().all(|layout| matches!(layout.kind(), AttrKind::Strided { .. }));
            is_plain.then_some(Val::Bool(true))?
        }
        (_, "getElementType", []) => ty.element()?.clone().into(),
        (_, "getElementTypeBitWidth", []) => Val::Int(ty.element()?.bit_width()?.into()),
        (_, "hasRank", []) => Val::Bool(ty.element().map(|_| ty.shape().is_some())?),
        (_, "hasStaticShape", []) => {
            ty.element()?;
            Val::Bool(ty.shape().is_some_and(|shape| !shape.contains(&DYNAMIC)))
        }
        (_, "getRank", []) => Val::Int(ty.shape()?.len() as i128),
        (_, "getShape", []) => Val::ints(ty.shape()?.iter().copied()),
        (_, "getNumElements", []) => Val::Int(ty.element_count()?.into()),
        (_, "getNumDynamicDims", []) => {
            Val::Int(ty.shape()?.iter().filter(is_dynamic).count() as i128)
        }
        (_, "getDimSize", [index]) => Val::Int(size(index)?.into()),
        (_, "isDynamicDim", [index]) => Val::Bool(size(index)? == DYNAMIC),
        (_, "clone", [Val::Type(element)]) | (_, "cloneWith", [Val::Null, Val::Type(element)]) => {
            ty.element().map(|_| ty.with_element(element.clone()))?.into()
        }
        (_, "scaleElementBitwidth", [scale]) => {
            let width = ty.element()?.bit_width()?.checked_mul(scale.int()?.try_into().ok()?)?;
            let element = match ty.element()?.as_integer() {
                Some((_, signedness)) => Type::integer(width, signedness),
                None => simple_type(&format!("F{width}Type"))?,
            };
            ty.with_element(element).into()
        }
        _ => return None,
    })
}

/// `isF32()`, `isSignlessInteger(8)` and their like.
fn type_test(ty: &Type, method: &str, arguments: &[Val<'_>]) -> Option<bool> {
    let width = arguments.first().map(Val::int);
    let integer =
        ty.as_integer().filter(|&(own, _)| width.is_none_or(|width| width == Some(own.into())));
    let is = |wanted| integer.is_some_and(|(_, signedness)| signedness == wanted);
    let (is_float, is_index) = (ty.as_float().is_some(), ty.is_index());
    if width == Some(None) {
        return None;
    }
    Some(match method.strip_prefix("is")? {
        "Integer" => integer.is_some(),
        "SignlessInteger" => is(Signedness::Signless),
        "SignedInteger" => is(Signedness::Signed),
        "UnsignedInteger" => is(Signedness::Unsigned),
        "Signless" if integer.is_some() => is(Signedness::Signless),
        "Signed" if integer.is_some() => is(Signedness::Signed),
        "Unsigned" if integer.is_some() => is(Signedness::Unsigned),
        "Float" if width.is_none() => is_float,
        "IntOrIndex" => integer.is_some() || is_index,
        "IntOrFloat" => integer.is_some() || is_float,
        "IntOrIndexOrFloat" => integer.is_some() || is_index || is_float,
        "SignlessIntOrIndex" => is(Signedness::Signless) || is_index,
        "SignlessIntOrFloat" => is(Signedness::Signless) || is_float,
        "SignlessIntOrIndexOrFloat" => is(Signedness::Signless) || is_index || is_float,
        name => simple_type(&format!("{name}Type"))? == *ty,
    })
}

fn attribute_method<'a>(attribute: &Attribute, method: &str) -> Option<Val<'a>> {
    Some(match (attribute.kind(), method) {
        (AttrKind::Dialect(value, _), _) => parameter(value, method)?,
        (AttrKind::Integer { value, .. }, "getValue" | "getInt" | "getSInt" | "getUInt") => {
            Val::Int(value.try_into().ok()?)
        }
        (AttrKind::String { .. }, "getValue" | "strref") => {
            Val::Text(attribute.as_str()?.to_owned())
        }
        (AttrKind::String { bytes, .. }, "empty") => Val::Bool(bytes.is_empty()),
        (AttrKind::Type(ty), "getValue") => ty.clone().into(),
        (AttrKind::AffineMap(map), "getValue" | "getAffineMap") => Val::Map(map.clone()),
        (AttrKind::AffineMap(map), "isIdentity") => Val::Bool(map.is_identity()),
        (AttrKind::Dense(elements), "getNumElements" | "size") => Val::Int(elements.len().into()),
        (_, "getShapedType") => attribute.ty()?.clone().into(),
        (_, "getElementType") => attribute.ty()?.element()?.clone().into(),
        _ => return None,
    })
}

/// The methods of `APInt`. The width is lost, so a negative value has no unsigned reading.
fn int_method<'a>(value: i128, method: &str, arguments: &[Val<'a>]) -> Option<Val<'a>> {
    let other = || arguments.first()?.int();
    Some(Val::Bool(match method {
        "getSExtValue" => return Some(Val::Int(value)),
        "getZExtValue" if value >= 0 => return Some(Val::Int(value)),
        "isNegative" => value < 0,
        "isNonNegative" => value >= 0,
        "isStrictlyPositive" => value > 0,
        "isZero" => value == 0,
        "isPowerOf2" => u128::try_from(value).ok()?.is_power_of_two(),
        "sge" => value >= other()?,
        "sgt" => value > other()?,
        "sle" => value <= other()?,
        "slt" => value < other()?,
        _ => return None,
    }))
}
