//! The types that a constraint admits, the most ordinary first.

use std::sync::{Arc, LazyLock};

use opbook_ir::{Attribute, Context, Type, TypeKind};
use opbook_ods::{Constraint, Model, Op, TypeOrAttr};
use opbook_source::Cache;

use super::attributes::Value;
use super::documented::Documented;
use super::guess::ConstraintWords;
use super::preference::Variation;
use super::spell;
use super::words::{distinct, numbers, words};

/// How many types of each sort are kept for one constraint.
const ENOUGH: usize = 24;

pub(crate) static SCALARS: LazyLock<Vec<Type>> = LazyLock::new(|| {
    types(
        "f32 i32 index i1 i64 f16 i8 f64 i16 bf16 si32 ui32 ui8 si8 complex<f32> i4 f8E4M3FN f8E5M2 f4E2M1FN \
           f6E2M3FN f8E4M3FNUZ f8E8M0FNU i128 i48 ui64 si64 ui16 si16 tf32 i2",
    )
});

static ORDINARY: LazyLock<Vec<Type>> = LazyLock::new(|| {
    let (common, rare) = SCALARS.split_at(5);
    let mut all = common.to_vec();
    for shape in [&[4][..], &[4, 4]] {
        for container in [Type::tensor, Type::vector, Type::memref] {
            all.extend(common.iter().map(|element| container(shape, element.clone())));
        }
    }
    all.extend_from_slice(rare);
    all.extend(types("tensor<*xf32> memref<*xf32> tuple<f32,i32> ()->() none"));
    all
});

/// A type or attribute that a constraint does not refuse.
#[derive(Clone)]
pub(crate) struct Admitted<T> {
    pub item: T,
    /// Zero if the constraint surely holds and the item is nothing odd. Otherwise, the less the likelier.
    pub doubt: usize,
}

/// The types of one constraint.
pub(crate) struct Types {
    pub admitted: Vec<Admitted<Type>>,
    pub variation: Variation,
}

/// Finds the types, attributes and ops that an instance could use. All searches of a run share it.
pub(crate) struct Candidates<'c> {
    pub context: &'c Context,
    shown: Cache<String, Documented>,
    /// The ops of each dialect.
    pub ops: Cache<usize, Vec<&'c Op>>,
    types: Cache<Key, Types>,
    pub values: Cache<Key, Vec<Admitted<Value>>>,
    /// By the address of the slot, and by the op's rank and types.
    pub attributes: Cache<(usize, usize, Vec<Type>), Vec<Attribute>>,
}

/// The addresses of a dialect and of a predicate, which the context keeps alive.
type Key = (usize, usize);

impl<'c> Candidates<'c> {
    pub(crate) fn new(context: &'c Context) -> Self {
        Candidates {
            context,
            shown: Cache::default(),
            ops: Cache::default(),
            types: Cache::default(),
            values: Cache::default(),
            attributes: Cache::default(),
        }
    }

    /// The op's dialect, with all that its files include.
    pub(crate) fn model(&self, op: &Op) -> &'c Model {
        static EMPTY: LazyLock<Model> = LazyLock::new(Model::default);
        self.context.dialect(&op.dialect.name).map_or(&EMPTY, |found| &found.model)
    }

    pub(crate) fn documented(&self, op: &Op) -> &Documented {
        let dialect = &op.dialect.name;
        self.shown.get(dialect, || Documented::read(self.context, self.model(op), dialect))
    }

    pub(crate) fn dialect_key(&self, op: &Op) -> usize {
        self.context.dialect(&op.dialect.name).map_or(0, |found| std::ptr::from_ref(found).addr())
    }

    pub(crate) fn key(&self, op: &Op, constraint: &Constraint) -> Key {
        let predicate = constraint.predicate.as_ref().map_or(0, |it| Arc::as_ptr(it).addr());
        (self.dialect_key(op), predicate)
    }

    pub(crate) fn parse_type(&self, text: &str) -> Option<Type> {
        opbook_ir::parse_type(self.context, text).ok()
    }

    pub(crate) fn types(&self, op: &Op, constraint: &Constraint) -> &Types {
        self.types.get(&self.key(op, constraint), || {
            let admitted = self.find_types(op, constraint);
            Types { variation: Variation::of(admitted.iter().map(|it| &it.item)), admitted }
        })
    }

    fn find_types(&self, op: &Op, constraint: &Constraint) -> Vec<Admitted<Type>> {
        let cpp = constraint.predicate.as_ref().map(|it| it.to_cpp()).unwrap_or_default();
        let hints = ConstraintWords::new(op, constraint, &cpp);
        let admit = |ty: Type| match self.context.admits_type(op, constraint, &ty) {
            Some(holds) => holds.then_some(Admitted { item: ty, doubt: 0 }),
            None => Some(Admitted { doubt: hints.doubt_of_type(&ty), item: ty }),
        };
        let is_settled = |found: &[Admitted<Type>]| found.iter().any(|it| it.doubt == 0);
        let mut found: Vec<_> = ORDINARY.iter().cloned().filter_map(admit).collect();
        let is_unranked = |ty: &Type| ty.element().is_some() && ty.shape().is_none();
        let is_ordinary = found.iter().any(|it| it.doubt == 0 && !is_unranked(&it.item));
        let (model, numbers) = (self.model(op), numbers(&cpp));
        let mut named: Vec<&TypeOrAttr> =
            model.types.iter().map(|it| &**it).filter(|it| is_named(op, it, &cpp)).collect();
        // Parsing another dialect's type loads that dialect, so it is done only if no builtin type fits.
        let is_own = |it: &TypeOrAttr| it.dialect.name == op.dialect.name;
        named.sort_by_key(|it| !is_own(it));
        named.truncate(8);
        let defined = self.defined_types(
            op,
            named.iter().copied().filter(|it| !is_ordinary || is_own(it)),
            &cpp,
        );
        found.extend(defined.iter().cloned().filter_map(admit));
        if !is_ordinary {
            let mut elements = SCALARS.clone();
            elements.extend(defined.into_iter().take(4));
            found.extend(
                containers(&cpp, &numbers, &elements)
                    .filter_map(admit)
                    .filter(|it| it.doubt == 0)
                    .take(ENOUGH),
            );
        }
        if !is_settled(&found) {
            found.extend(self.documented(op).types.iter().cloned().filter_map(admit));
            let own = model.types.iter().map(|it| &**it).filter(|it| is_own(it));
            found.extend(self.defined_types(op, own, &cpp).into_iter().filter_map(admit));
            let guesses = guesses(op, constraint);
            found.extend(guesses.iter().filter_map(|text| self.parse_type(text)).filter_map(admit));
            found.extend(
                containers(&cpp, &numbers, &SCALARS[..10]).filter_map(admit).take(20 * ENOUGH),
            );
        }
        found
            .iter_mut()
            .filter(|it| it.doubt == 0 && is_unranked(&it.item))
            .for_each(|it| it.doubt = 1);
        if let Some(builder) = constraint.builder.as_ref().filter(|_| constraint.is("DialectType"))
        {
            // Custom syntax leaves out a type that C++ builds, so with any other it does not parse.
            let class = words(builder);
            let is_built = |ty: &Type| {
                let mnemonic = ty.as_dialect().and_then(|it| it.name().split_once('.'));
                mnemonic.is_some_and(|(_, it)| words(it).iter().all(|word| class.contains(word)))
            };
            found.retain(|it| it.doubt == 0 || is_built(&it.item));
        }
        found.sort_by_key(|it| it.doubt);
        let mut seen = rustc_hash::FxHashSet::default();
        found.retain(|it| seen.insert(it.item.clone()));
        found.truncate(4 * ENOUGH);
        found
    }

    /// Instances of these definitions. What the documentation shows beats a guess at C++ syntax.
    pub(crate) fn defined_types<'d>(
        &self,
        op: &Op,
        definitions: impl Iterator<Item = &'d TypeOrAttr>,
        cpp: &str,
    ) -> Vec<Type> {
        let model = self.model(op);
        let mut lists = Vec::new();
        for definition in definitions {
            let mut list = Vec::new();
            if definition.has_cpp_parser
                || definition.has_cpp_verifier
                || definition.assembly_format.is_none() && !definition.parameters.is_empty()
            {
                let is_it = |ty: &&Type| {
                    ty.as_dialect().is_some_and(|it| it.name() == &definition.name[1..])
                };
                list.extend(
                    self.documented(op).types.iter().filter(is_it).take(ENOUGH / 2).cloned(),
                );
            }
            let siblings =
                model.types.iter().filter(|it| it.dialect.name == definition.dialect.name);
            let plain = siblings
                .filter(|it| it.parameters.is_empty() && it.mnemonic.is_some())
                .map(|it| it.name.as_str());
            let inner: Vec<&str> =
                ["i32", "f16", "i8", "i64", "i1"].into_iter().chain(plain.take(6)).collect();
            let texts = spell::variants(model, definition, cpp, &inner);
            list.extend(texts.iter().filter_map(|text| self.parse_type(text)));
            lists.push(list);
        }
        // One of each definition comes before the second of any.
        lists.sort_by_key(|list| {
            list.first().and_then(Type::as_dialect).map(|it| !it.body().is_empty())
        });
        let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
        (0..longest)
            .flat_map(|nth| lists.iter().filter_map(move |list| list.get(nth).cloned()))
            .collect()
    }
}

/// Whether the C++ names the definition's class, or an interface that it has.
pub(crate) fn is_named(op: &Op, definition: &TypeOrAttr, cpp: &str) -> bool {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_own = definition.dialect.name == op.dialect.name;
    let names = |name: &str, namespace: Option<&str>| {
        cpp.match_indices(name).any(|(at, _)| {
            let is_whole =
                !cpp[..at].ends_with(is_part) && !cpp[at + name.len()..].starts_with(is_part);
            let written =
                cpp[..at].strip_suffix("::").and_then(|path| path.rsplit(|c| !is_part(c)).next());
            is_whole && namespace.is_none_or(|own| written.map_or(is_own, |it| it == own))
        })
    };
    let namespace = definition.cpp_type.rsplit("::").nth(1).unwrap_or_default();
    definition.mnemonic.is_some()
        && (names(&definition.cpp_class, Some(namespace))
            || definition.traits.iter().any(|it| it.interface.is_some() && names(&it.name, None)))
}

/// Shaped types whose sizes and ranks are the numbers in a predicate.
fn containers<'a>(
    cpp: &str,
    numbers: &[i64],
    elements: &'a [Type],
) -> impl Iterator<Item = Type> + 'a {
    let sizes = distinct(
        [4].into_iter().chain(numbers.iter().copied().filter(|size| (1..=4096).contains(size))),
    );
    let mut shapes: Vec<Vec<i64>> = sizes.iter().map(|&size| vec![size]).collect();
    shapes.extend(sizes.iter().map(|&size| vec![size; 2]));
    shapes.extend([3, 4, 5, 6, 0].into_iter().flat_map(|rank| [vec![4; rank], vec![1; rank]]));
    shapes.extend(
        sizes
            .iter()
            .take(5)
            .flat_map(|&rows| sizes.iter().take(5).map(move |&columns| vec![rows, columns])),
    );
    type Make = fn(Vec<i64>, Type) -> Type;
    let scalable: Make = |shape, element| {
        TypeKind::Vector { scalable: vec![true; shape.len()], shape, element }.into()
    };
    let kinds: [(&[&str], Make); 4] = [
        (&["Tensor", "Shaped"], Type::tensor),
        (&["Vector"], Type::vector),
        (&["calable"], scalable),
        (&["MemRef"], Type::memref),
    ];
    let kinds: Vec<Make> = kinds
        .into_iter()
        .filter(|(signs, _)| signs.iter().any(|it| cpp.contains(it)))
        .map(|(_, make)| make)
        .collect();
    let forms: Vec<(Vec<i64>, Make)> = distinct(shapes)
        .into_iter()
        .flat_map(|shape| kinds.iter().map(move |&make| (shape.clone(), make)))
        .collect();
    forms.into_iter().flat_map(move |(shape, make)| {
        elements.iter().map(move |element| make(shape.clone(), element.clone()))
    })
}

/// How a type that only C++ defines is likely to be written: `AsyncTokenType` as `!gpu.async_token`.
fn guesses(op: &Op, constraint: &Constraint) -> Vec<String> {
    let constraint = constraint.innermost();
    let class =
        constraint.cpp_type.rsplit("::").next().and_then(|class| class.strip_suffix("Type"));
    let class = class.filter(|class| {
        !class.is_empty()
            && constraint.definition.is_none()
            && constraint.classes.contains("DialectType")
    });
    let spell = |class, joint| format!("!{}.{}", op.dialect.name, words(class).join(joint));
    class.into_iter().flat_map(|class| ["_", ".", ""].map(|joint| spell(class, joint))).collect()
}

fn types(list: &str) -> Vec<Type> {
    let context = Context::bare();
    list.split_whitespace().filter_map(|text| opbook_ir::parse_type(&context, text).ok()).collect()
}
