//! What the search prefers in a type, and changing a type to suit that.

use std::fmt;
use std::ops::Range;

use opbook_ir::{Attribute, DYNAMIC, Type, TypeKind};

use super::candidates::{Candidates, SCALARS};

/// A part that is `None` may be anything.
#[derive(Clone, Default)]
pub(crate) struct TypePreference {
    pub container: Option<Container>,
    pub element: Option<Type>,
    pub rank: Option<usize>,
    pub size: Option<Size>,
    pub memory_space: Option<i64>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Container {
    Tensor,
    Vector,
    MemRef,
    Scalar,
    Other,
}

/// The respects in which the types that a constraint admits differ.
#[derive(Clone, Copy, Default)]
pub(crate) struct Variation {
    pub container: bool,
    pub element: bool,
    pub shape: bool,
    pub memory_space: bool,
}

impl Variation {
    pub(crate) fn of<'t>(types: impl Iterator<Item = &'t Type> + Clone) -> Variation {
        let Some(first) = types.clone().next() else { return Variation::default() };
        let any = |test: &dyn Fn(&Type) -> bool| types.clone().any(test);
        let holds_scalar =
            |ty: &Type| ty.as_dialect().is_some_and(|it| scalar_in(it.body()).is_some());
        Variation {
            container: any(&|ty| Container::of(ty) != Container::of(first)),
            element: any(&|ty| {
                holds_scalar(ty)
                    || ty.as_dialect().is_none() && ty.element_or_self() != first.element_or_self()
            }),
            shape: any(&|ty| ty.shape().is_some()),
            memory_space: Container::of(first) == Container::MemRef,
        }
    }

    pub(crate) fn or(self, other: Variation) -> Variation {
        Variation {
            container: self.container || other.container,
            element: self.element || other.element,
            shape: self.shape || other.shape,
            memory_space: self.memory_space || other.memory_space,
        }
    }
}

/// The size of every dimension.
#[derive(Clone, Copy)]
pub(crate) struct Size(pub i64);

impl Container {
    pub(crate) const ALL: [Container; 5] = [
        Container::Tensor,
        Container::Vector,
        Container::MemRef,
        Container::Scalar,
        Container::Other,
    ];

    fn of(ty: &Type) -> Container {
        match ty.kind() {
            TypeKind::Tensor { .. } => Container::Tensor,
            TypeKind::Vector { .. } => Container::Vector,
            TypeKind::MemRef { .. } => Container::MemRef,
            TypeKind::Integer { .. }
            | TypeKind::Index
            | TypeKind::Float(_)
            | TypeKind::Complex(_) => Container::Scalar,
            _ => Container::Other,
        }
    }
}

impl fmt::Display for Container {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["tensor", "vector", "memref", "scalar", "pointer"][*self as usize])
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == DYNAMIC { f.write_str("dynamic") } else { self.0.fmt(f) }
    }
}

impl TypePreference {
    /// How much of the preference `ty` fails, counting only what [`TypePreference::fit`] may not mend.
    pub(crate) fn misses(&self, ty: &Type) -> usize {
        let wants_shape = self.rank.is_some_and(|rank| rank > 0) || self.size.is_some();
        let is_scalar = Container::of(ty) == Container::Scalar;
        4 * usize::from(self.container.is_some_and(|it| it != Container::of(ty)))
            + 2 * usize::from(self.container.is_none() && wants_shape && is_scalar)
            + usize::from(is_scalar && self.element.as_ref().is_some_and(|it| it != ty))
    }

    /// `ty` with as much of the preference, and then of `like`, as `admits` allows.
    pub(crate) fn fit(
        &self,
        candidates: &Candidates<'_>,
        mut ty: Type,
        like: Option<&Type>,
        admits: &dyn Fn(&Type) -> bool,
    ) -> Type {
        let mut attempt = |change: &dyn Fn(&Type) -> Option<Type>| {
            if let Some(changed) = change(&ty).filter(|changed| *changed != ty && admits(changed)) {
                ty = changed;
            }
        };
        attempt(&|ty| with_shape(ty, like?.shape()?.to_vec()));
        attempt(&|ty| {
            ty.element()
                .and(like)
                .filter(|it| it.as_dialect().is_none())
                .map(|it| ty.with_element(it.element_or_self().clone()))
        });
        attempt(&|ty| with_shape(ty, vec![ty.shape()?.first().copied().unwrap_or(4); self.rank?]));
        attempt(&|ty| with_shape(ty, vec![self.size?.0; ty.shape()?.len()]));
        attempt(&|ty| match ty.as_dialect() {
            Some(_) => {
                let (element, mut text) = (self.element.as_ref()?, ty.to_string());
                text.replace_range(scalar_in(&text)?.0, &element.to_string());
                candidates.parse_type(&text)
            }
            None => Some(ty.with_element(self.element.clone()?)).filter(|it| {
                it.element().is_none_or(|it| !matches!(it.kind(), TypeKind::Complex(_)))
                    || Container::of(ty) != Container::Vector
            }),
        });
        attempt(&|ty| {
            let (space, mut kind) = (self.memory_space?, ty.kind().clone());
            let TypeKind::MemRef { memory_space, .. } = &mut kind else { return None };
            *memory_space = Some(Attribute::int(space, Type::int(64)));
            Some(kind.into())
        });
        ty
    }
}

impl Candidates<'_> {
    /// What a container holds, or what a dialect's type seems to.
    pub(crate) fn inner_type(&self, ty: &Type) -> Option<Type> {
        let within = || Some(scalar_in(ty.as_dialect()?.body())?.1.clone());
        ty.element().cloned().or_else(within)
    }
}

/// How unlike two types are.
pub(crate) fn distance(a: &Type, b: &Type) -> usize {
    2 * usize::from(Container::of(a) != Container::of(b))
        + usize::from(a.element_or_self() != b.element_or_self())
}

pub(crate) fn with_shape(ty: &Type, new: Vec<i64>) -> Option<Type> {
    let mut kind = ty.kind().clone();
    match &mut kind {
        TypeKind::Vector { shape, scalable, .. } if new.iter().all(|&size| size > 0) => {
            *scalable = vec![scalable.contains(&true); new.len()];
            *shape = new;
        }
        TypeKind::Tensor { shape: Some(shape), encoding: extra, .. }
        | TypeKind::MemRef { shape: Some(shape), layout: extra, .. }
            if extra.is_none() || shape.len() == new.len() =>
        {
            *shape = new
        }
        _ => return None,
    }
    Some(kind.into())
}

/// The first scalar type in the text of a type, such as the `f32` of `<4xf32>`.
fn scalar_in(text: &str) -> Option<(Range<usize>, &'static Type)> {
    static NAMES: std::sync::LazyLock<Vec<String>> =
        std::sync::LazyLock::new(|| SCALARS.iter().map(Type::to_string).collect());
    let mut start = 0;
    text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric()).find_map(|token| {
        let name = token.trim_start_matches(|c: char| c.is_ascii_digit() || c == 'x');
        let end = start + token.len();
        start = end + 1;
        Some((end - name.len()..end, &SCALARS[NAMES.iter().position(|it| it == name)?]))
    })
}
