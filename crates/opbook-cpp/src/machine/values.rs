//! Values, and the places that hold them.

use std::rc::Rc;

use opbook_ir::{AffineMap, Attribute, BlockId, Dictionary, Operand, RegionId, Type, Value};

use super::{Frame, Known, Machine, Record, Run, Stop, Ty};
use crate::library::ApInt;
use crate::syntax::{Lambda, Path};

/// A variable, a field, an element or a temporary. It lasts as long as the [`Machine`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Place(usize);

pub(crate) struct Slot<'p> {
    ty: Ty<'p>,
    value: Val<'p>,
}

pub(crate) type Places = Rc<Vec<Place>>;

/// What a place holds. Cloning one shares its elements and fields; see [`Machine::copy`].
#[derive(Clone)]
pub(crate) enum Val<'p> {
    Unknown,
    /// A null type, attribute, pointer or function, or an empty optional.
    Null,
    Bool(bool),
    /// Also a character, or a case of an enum.
    Int(i128),
    Float(f64),
    ApInt(Rc<ApInt>),
    Text(Rc<str>),
    Status {
        is_failure: bool,
    },
    /// A failure whose message can still grow: a position in [`Machine::errors`].
    Diagnostic(usize),
    /// An `SMLoc`, or a pointer into the text that is being parsed.
    Position(usize),
    /// What an optional holds, or what a pointer points to.
    Some(Place),
    /// The elements of any container. Those of a map are pairs.
    List(Places),
    /// `{a, b}`, before it is known what it makes.
    Braces(Places),
    Fields(Rc<Vec<(&'p str, Place)>>),
    /// The container, and a position in it.
    Iterator(Place, usize),
    /// One that is [unknown](Type::is_unknown) is at least not null.
    Type(Type),
    Attribute(Attribute),
    /// A `NamedAttrList`. An open one may have more entries than these.
    Attributes {
        entries: Rc<Dictionary>,
        is_open: bool,
    },
    AffineMap(Rc<AffineMap>),
    Operand(Operand),
    Value(Value),
    Region(RegionId),
    Block(BlockId),
    /// A dialect, by its prefix.
    Dialect(Rc<str>),
    Parser,
    Builder,
    Context,
    Closure(Rc<(&'p Lambda, Frame<'p>)>),
    /// The name of a function, and where that was written.
    Function(&'p Path, Rc<Frame<'p>>),
    /// A function that emits an error, as `verify` takes one.
    Emitter,
}

impl<'p> Val<'p> {
    pub(crate) const SUCCESS: Self = Val::Status { is_failure: false };
    pub(crate) const FAILURE: Self = Val::Status { is_failure: true };

    pub(crate) fn text(text: &str) -> Self {
        Val::Text(text.into())
    }

    pub(crate) fn list(items: Vec<Place>) -> Self {
        Val::List(Rc::new(items))
    }

    pub(crate) fn fields(fields: Vec<(&'p str, Place)>) -> Self {
        Val::Fields(Rc::new(fields))
    }

    pub(crate) fn truth_of(truth: Option<bool>) -> Self {
        truth.map_or(Val::Unknown, Val::Bool)
    }
}

impl From<Type> for Val<'_> {
    fn from(ty: Type) -> Self {
        Val::Type(ty)
    }
}

impl From<Attribute> for Val<'_> {
    fn from(attribute: Attribute) -> Self {
        Val::Attribute(attribute)
    }
}

impl From<bool> for Val<'_> {
    fn from(truth: bool) -> Self {
        Val::Bool(truth)
    }
}

/// A method that gives a [`Run`] gives [`Stop::Unknown`] if the place holds something else.
impl<'p> Machine<'p, '_> {
    pub(crate) fn place(&mut self, ty: Ty<'p>, value: Val<'p>) -> Place {
        self.slots.push(Slot { ty, value });
        Place(self.slots.len() - 1)
    }

    pub(crate) fn temporary(&mut self, value: impl Into<Val<'p>>) -> Place {
        let value = value.into();
        self.place(Ty::of(&value), value)
    }

    pub(crate) fn unknown(&mut self) -> Place {
        self.place(Ty::Auto, Val::Unknown)
    }

    pub(crate) fn size(&mut self, size: usize) -> Place {
        self.place(Ty::SIZE, Val::Int(size as i128))
    }

    pub(crate) fn pointer_to(&mut self, target: Place) -> Place {
        self.place(self.ty(target).pointer(), Val::Some(target))
    }

    /// An optional that holds `inner`, or nothing.
    pub(crate) fn optional(&mut self, inner: Option<Place>) -> Place {
        match inner {
            Some(inner) => self.place(self.ty(inner).optional(), Val::Some(inner)),
            None => self.place(Ty::Auto.optional(), Val::Null),
        }
    }

    pub(crate) fn new_list<T: Into<Val<'p>>>(
        &mut self,
        items: impl IntoIterator<Item = T>,
    ) -> Place {
        let items = items.into_iter().map(|item| self.temporary(item)).collect();
        self.list_of(items)
    }

    /// A list that shows these places.
    pub(crate) fn list_of(&mut self, items: Vec<Place>) -> Place {
        self.spent += items.len() / 8;
        let ty = items.first().map(|&first| self.ty(first)).unwrap_or_default();
        self.place(ty.list(), Val::list(items))
    }

    pub(crate) fn tuple(&mut self, items: &[Place]) -> Place {
        let names = ["first", "second"].into_iter().chain(std::iter::repeat(""));
        let ty = Ty::Tuple(items.iter().map(|&item| self.ty(item)).collect());
        self.place(ty, Val::fields(names.zip(items.iter().copied()).collect()))
    }

    /// A tuple of references, such as a row of `zip`. A copy of it refers to the same places.
    pub(crate) fn references(&mut self, items: &[Place]) -> Place {
        let tuple = self.tuple(items);
        self.slots[tuple.0].ty = Ty::named("references");
        tuple
    }

    pub(crate) fn get(&self, place: Place) -> &Val<'p> {
        &self.slots[place.0].value
    }

    pub(crate) fn get_mut(&mut self, place: Place) -> &mut Val<'p> {
        &mut self.slots[place.0].value
    }

    pub(crate) fn set(&mut self, place: Place, value: impl Into<Val<'p>>) {
        self.slots[place.0].value = value.into();
    }

    pub(crate) fn ty(&self, place: Place) -> Ty<'p> {
        self.slots[place.0].ty.clone()
    }

    pub(crate) fn is_unknown(&self, place: Place) -> bool {
        matches!(self.get(place), Val::Unknown)
    }

    pub(crate) fn is_null(&self, place: Place) -> bool {
        match self.get(place) {
            Val::Braces(items) => items.is_empty(),
            value => matches!(value, Val::Null),
        }
    }

    /// What a condition makes of it. A `ParseResult` is true on failure.
    pub(crate) fn truth(&self, place: Place) -> Option<bool> {
        Some(match self.get(place) {
            Val::Null => false,
            Val::Bool(truth) | Val::Status { is_failure: truth } => *truth,
            Val::Int(value) => *value != 0,
            Val::Diagnostic(_)
            | Val::Some(_)
            | Val::Type(_)
            | Val::Attribute(_)
            | Val::Value(_) => true,
            Val::Closure(_) | Val::Function(..) | Val::Emitter | Val::Context => true,
            Val::AffineMap(_) => true,
            _ => return None,
        })
    }

    /// `failed(…)`
    pub(crate) fn has_failed(&self, place: Place) -> Option<bool> {
        match self.get(place) {
            Val::Null => Some(true),
            Val::Some(_) => Some(false),
            _ => self.truth(place),
        }
    }

    pub(crate) fn int(&self, place: Place) -> Run<'p, i128> {
        match self.get(place) {
            Val::Int(value) => Ok(*value),
            Val::Bool(truth) => Ok((*truth).into()),
            _ => Err(Stop::Unknown),
        }
    }

    pub(crate) fn index(&self, place: Place) -> Run<'p, usize> {
        usize::try_from(self.int(place)?).ok().known()
    }

    /// A string, or the text of a `StringAttr`.
    pub(crate) fn text(&self, place: Place) -> Run<'p, Rc<str>> {
        match self.get(place) {
            Val::Text(text) => Ok(text.clone()),
            Val::Attribute(attribute) => attribute.as_str().map(Rc::from).known(),
            Val::Braces(items) if items.is_empty() => Ok("".into()),
            _ => Err(Stop::Unknown),
        }
    }

    /// A type, which is the unknown one if the value is; `None` if it is null.
    pub(crate) fn nullable_type(&self, place: Place) -> Run<'p, Option<Type>> {
        match self.get(place) {
            Val::Type(ty) => Ok(Some(ty.clone())),
            Val::Unknown => Ok(Some(Type::unknown())),
            _ => self.is_null(place).then_some(None).known(),
        }
    }

    pub(crate) fn mlir_type(&self, place: Place) -> Run<'p, Type> {
        self.nullable_type(place)?.known()
    }

    /// An attribute, which is the unknown one if the value is anything else.
    pub(crate) fn attribute(&self, place: Place) -> Attribute {
        match self.get(place) {
            Val::Attribute(attribute) => attribute.clone(),
            _ => Attribute::unknown(),
        }
    }

    /// One type, or those in a list.
    pub(crate) fn mlir_types(&mut self, place: Place) -> Run<'p, Vec<Type>> {
        if let Val::Type(ty) = self.get(place) {
            return Ok(vec![ty.clone()]);
        }
        self.items(place)?.iter().map(|&item| self.mlir_type(item)).collect()
    }

    /// What a pointer points to, or what an optional holds.
    pub(crate) fn target(&self, place: Place) -> Run<'p, Place> {
        if let Val::Some(target) = self.get(place) { Ok(*target) } else { Err(Stop::Unknown) }
    }

    pub(crate) fn field(&self, place: Place, name: &str) -> Run<'p, Place> {
        let Val::Fields(fields) = self.get(place) else { return Err(Stop::Unknown) };
        fields.iter().find(|(own, _)| *own == name).map(|(_, field)| *field).known()
    }

    /// What a loop over it would see.
    pub(crate) fn items(&mut self, place: Place) -> Run<'p, Places> {
        let items: Vec<Place> = match self.get(place).clone() {
            Val::List(items) | Val::Braces(items) => return Ok(items),
            Val::Text(text) => text
                .bytes()
                .map(|byte| self.place(Ty::CHAR, Val::Int(byte.cast_signed().into())))
                .collect(),
            Val::Attributes { entries, is_open: false } => self.entries(&entries),
            Val::Attribute(attribute) => {
                if let Some(entries) = attribute.as_dictionary() {
                    self.entries(entries)
                } else if let Some(items) = attribute.as_array() {
                    items.iter().map(|item| self.stored_attribute(item)).collect()
                } else {
                    let numbers = attribute.as_ints().known()?.into_iter();
                    numbers.map(|number| self.temporary(Val::Int(number.into()))).collect()
                }
            }
            Val::Region(region) => {
                let blocks = self.parser.ir().blocks(region).to_vec();
                blocks.into_iter().map(|block| self.temporary(Val::Block(block))).collect()
            }
            _ => return Err(Stop::Unknown),
        };
        self.spend(items.len())?;
        Ok(Rc::new(items))
    }

    /// An attribute that was kept within another, where an unknown one may stand for null.
    pub(crate) fn stored_attribute(&mut self, attribute: &Attribute) -> Place {
        let value = if attribute.is_unknown() { Val::Unknown } else { attribute.clone().into() };
        self.place(Ty::ATTRIBUTE, value)
    }

    fn entries(&mut self, entries: &Dictionary) -> Vec<Place> {
        entries.iter().map(|(name, value)| self.named_attribute(name, value)).collect()
    }

    pub(crate) fn named_attribute(&mut self, name: &str, value: &Attribute) -> Place {
        let name = self.place(Ty::attribute("StringAttr"), Attribute::string(name).into());
        let fields = vec![("name", name), ("value", self.temporary(value.clone()))];
        self.place(Ty::Record(Record::NamedAttribute), Val::fields(fields))
    }

    /// `==`; `None` if it cannot be told.
    pub(crate) fn equals(&self, left: Place, right: Place) -> Option<bool> {
        Some(match (self.get(left), self.get(right)) {
            (Val::Unknown, _) | (_, Val::Unknown) => return None,
            (Val::Null, Val::Null) => true,
            (Val::Null, _) => !self.truth(right)?,
            (_, Val::Null) => !self.truth(left)?,
            (Val::Type(left), Val::Type(right)) => left.same_as(right)?,
            (Val::Attribute(left), Val::Attribute(right))
                if left.is_exact() && right.is_exact() =>
            {
                left == right
            }
            (Val::Text(_), _) | (_, Val::Text(_)) => {
                self.text(left).ok()? == self.text(right).ok()?
            }
            (Val::Position(left), Val::Position(right)) => left == right,
            (Val::Iterator(_, left), Val::Iterator(_, right)) => left == right,
            (Val::ApInt(left), Val::ApInt(right)) => left.unsigned() == right.unsigned(),
            (Val::ApInt(big), Val::Int(small)) => *big.unsigned() == (*small as u64).into(),
            (Val::Some(inner), other) if !matches!(other, Val::Some(_)) && self.is_flat(*inner) => {
                self.equals(*inner, right)?
            }
            (Val::List(left), Val::List(right)) if left.len() != right.len() => false,
            (Val::List(left), Val::List(right)) if left.iter().all(|&item| self.is_flat(item)) => {
                let pairs = left.iter().zip(right.iter());
                let truths: Option<Vec<_>> = pairs.map(|(&a, &b)| self.equals(a, b)).collect();
                !truths?.contains(&false)
            }
            _ => self.int(left).ok()? == self.int(right).ok()?,
        })
    }

    /// Whether it holds no other place.
    fn is_flat(&self, place: Place) -> bool {
        !matches!(self.get(place), Val::Some(_) | Val::List(_) | Val::Braces(_) | Val::Fields(_))
    }

    /// The places that it holds or points to.
    pub(crate) fn parts(&self, place: Place) -> Vec<Place> {
        match self.get(place) {
            Val::Some(inner) | Val::Iterator(inner, _) => vec![*inner],
            Val::List(items) | Val::Braces(items) => items.to_vec(),
            Val::Fields(fields) => fields.iter().map(|(_, field)| *field).collect(),
            _ => Vec::new(),
        }
    }
}
