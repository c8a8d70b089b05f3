//! Vectors, views, sets, maps, optionals and smart pointers.

use std::rc::Rc;

use crate::machine::{Known, Machine, Place, Run, Stop, Ty, Val};

impl<'p> Machine<'p, '_> {
    pub(super) fn optional_method(
        &mut self,
        object: Place,
        name: &str,
        arguments: &[Place],
    ) -> Run<'p, Place> {
        match (name, arguments) {
            ("has_value" | "hasValue", []) => Ok(self.temporary(self.truth(object).known()?)),
            ("value" | "getValue", []) => self.dereference(object),
            ("value_or", &[other]) if self.is_null(object) => {
                self.convert(other, &self.ty(object).inner())
            }
            ("value_or", [_]) => self.target(object),
            ("get" | "release", []) => self.copy(object),
            ("reset", []) => {
                self.set(object, Val::Null);
                Ok(object)
            }
            ("emplace", _) => {
                let inner = self.construct(&self.ty(object).inner(), arguments, false)?;
                self.set(object, Val::Some(inner));
                Ok(inner)
            }
            _ => Err(Stop::Unknown),
        }
    }

    /// `object[index]`
    pub(crate) fn element(&mut self, object: Place, index: Place) -> Run<'p, Place> {
        if let Ty::Map(_) = self.ty(object) {
            let (position, _) = self.insert_key(object, &[index])?;
            let entry = self.items(object)?[position];
            return self.field(entry, "second");
        }
        if let Val::Text(text) = self.get(object) {
            let byte = text.as_bytes().get(self.index(index)?).copied().known()?;
            return Ok(self.place(Ty::CHAR, Val::Int(byte.cast_signed().into())));
        }
        let index = self.index(index)?;
        self.items(object)?
            .get(index)
            .copied()
            .ok_or_else(|| self.lost("an index that is out of range"))
    }

    /// The elements from one iterator to another.
    pub(crate) fn between(&mut self, begin: Place, end: Place) -> Run<'p, Vec<Place>> {
        let (&Val::Iterator(list, start), &Val::Iterator(_, end)) =
            (self.get(begin), self.get(end))
        else {
            return Err(Stop::Unknown);
        };
        self.spend(end.saturating_sub(start) / 8)?;
        self.items(list)?.get(start..end).map(<[Place]>::to_vec).known()
    }

    /// Replaces some elements of a list with copies of `new`.
    fn splice(&mut self, list: Place, at: std::ops::Range<usize>, new: &[Place]) -> Run<'p, ()> {
        let ty = self.ty(list).inner();
        let new: Vec<Place> =
            new.iter().map(|&item| self.convert(item, &ty)).collect::<Run<_>>()?;
        let Val::List(items) = self.get_mut(list) else { return Err(Stop::Unknown) };
        items.get(at.clone()).known()?;
        let moved = if Rc::strong_count(items) > 1 { items.len() } else { items.len() - at.end };
        Rc::make_mut(items).splice(at, new);
        self.spend(moved / 32)
    }

    /// Appends copies to a list, unless that is unknown already.
    pub(crate) fn append(&mut self, list: Place, new: &[Place]) -> Run<'p, ()> {
        if self.is_unknown(list) {
            return Ok(());
        }
        let length = self.items(list)?.len();
        self.splice(list, length..length, new)
    }

    pub(crate) fn push(&mut self, list: Place, value: impl Into<Val<'p>>) -> Run<'p, ()> {
        let item = self.temporary(value);
        self.append(list, &[item])
    }

    /// What `append`, `assign` and `insert` take: a range, two iterators, or a count and a value.
    fn sequence(&mut self, arguments: &[Place]) -> Run<'p, Vec<Place>> {
        match *arguments {
            [range] => Ok(self.items(range)?.to_vec()),
            [begin, end] if matches!(self.get(begin), Val::Iterator(..)) => {
                self.between(begin, end)
            }
            [count, value] => self.repeated(count, value),
            _ => Err(Stop::Unknown),
        }
    }

    pub(super) fn container_method(
        &mut self,
        object: Place,
        name: &str,
        arguments: &[Place],
    ) -> Run<'p, Place> {
        let ty = self.ty(object);
        let length = self.items(object)?.len();
        let position =
            |machine: &Self, at: usize| match arguments.get(at).map(|&it| machine.get(it)) {
                Some(Val::Iterator(_, position)) => Ok(*position),
                _ => Err(Stop::Unknown),
            };
        match (name, arguments) {
            ("size", []) => return Ok(self.size(length)),
            ("empty", []) => return Ok(self.temporary(length == 0)),
            ("reserve", _) => {}
            ("clear", []) => self.set(object, Val::list(Vec::new())),
            ("begin", []) => return Ok(self.temporary(Val::Iterator(object, 0))),
            ("end", []) => return Ok(self.temporary(Val::Iterator(object, length))),
            _ if matches!(ty, Ty::Set(_) | Ty::Map(_)) => {
                return self.table_method(object, name, arguments);
            }
            ("rbegin" | "rend", []) => {
                let reversed = self.items(object)?.iter().rev().copied().collect();
                let reversed = self.list_of(reversed);
                return self.container_method(reversed, &name[1..], &[]);
            }
            ("front" | "back" | "pop_back" | "pop_back_val", []) => {
                let items = self.items(object)?;
                let item = if name == "front" { items.first() } else { items.last() }.copied();
                let item = item.ok_or_else(|| self.lost("the use of an empty list"))?;
                drop(items);
                if name.starts_with("pop") {
                    self.splice(object, length - 1..length, &[])?;
                }
                return Ok(item);
            }
            ("at", &[index]) => return self.element(object, index),
            ("push_back", [_]) => self.append(object, arguments)?,
            ("emplace_back", _) => {
                let item = self.construct(&ty.inner(), arguments, false)?;
                self.append(object, &[item])?;
                return self.container_method(object, "back", &[]);
            }
            ("append" | "assign", _) => {
                let new = self.sequence(arguments)?;
                self.splice(object, if name == "append" { length } else { 0 }..length, &new)?;
            }
            ("insert", [_, rest @ ..]) => {
                let at = position(self, 0)?;
                let is_one = matches!(*rest, [only] if !matches!(self.get(only), Val::Braces(_)));
                let new = if is_one { rest.to_vec() } else { self.sequence(rest)? };
                self.splice(object, at..at, &new)?;
            }
            ("erase", _) => {
                let start = position(self, 0)?;
                let end = if arguments.len() == 1 { start + 1 } else { position(self, 1)? };
                self.splice(object, start..end, &[])?;
            }
            ("resize" | "truncate", &[size, ref value @ ..]) => {
                let size = self.index(size)?;
                self.spend(size)?;
                let value = self.construct(&ty.inner(), value, true)?;
                self.splice(
                    object,
                    size.min(length)..length,
                    &vec![value; size.saturating_sub(length)],
                )?;
            }
            _ => {
                let count = arguments.first().map_or(Ok(1), |&count| self.index(count))?;
                let range = match (name, arguments) {
                    ("drop_front", _) | ("slice", [_]) => count..length,
                    ("slice", &[_, size]) => count..count.saturating_add(self.index(size)?),
                    ("drop_back", _) => 0..length.checked_sub(count).known()?,
                    ("take_front", _) => 0..count.min(length),
                    ("take_back", _) => length.saturating_sub(count)..length,
                    ("vec" | "asArrayRef" | "getValue", []) => 0..length,
                    _ => return Err(Stop::Unknown),
                };
                let items = self.items(object)?.get(range).known()?.to_vec();
                self.spend(items.len() / 8)?;
                return Ok(self.place(Ty::View(ty.inner().into()), Val::list(items)));
            }
        }
        Ok(self.unknown())
    }

    /// Where a set or a map has a key.
    fn find_key(&mut self, table: Place, key: Place) -> Run<'p, Option<usize>> {
        let is_map = matches!(self.ty(table), Ty::Map(_));
        let entries = self.items(table)?;
        self.spend(entries.len() / 16)?;
        for (position, &entry) in entries.iter().enumerate() {
            let own = if is_map { self.field(entry, "first")? } else { entry };
            if self.equals(own, key).known()? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// Adds a key, and for a map any value, unless it is there. Returns where, and whether it is new.
    fn insert_key(&mut self, table: Place, entry: &[Place]) -> Run<'p, (usize, bool)> {
        let key = *entry.first().known()?;
        if let Some(position) = self.find_key(table, key)? {
            return Ok((position, false));
        }
        let entry = match self.ty(table) {
            Ty::Map(pair) => {
                let entry = self.default(&pair).and_then(|new| {
                    self.parts(new)
                        .into_iter()
                        .zip(entry)
                        .try_for_each(|(to, &from)| self.assign(to, from))?;
                    Ok(new)
                });
                entry?
            }
            _ => key,
        };
        self.append(table, &[entry])?;
        Ok((self.items(table)?.len() - 1, true))
    }

    fn table_method(&mut self, table: Place, name: &str, arguments: &[Place]) -> Run<'p, Place> {
        let is_map = matches!(self.ty(table), Ty::Map(_));
        match (name, arguments) {
            ("count" | "contains", &[key]) => {
                let is_there = self.find_key(table, key)?.is_some();
                Ok(self.temporary(is_there))
            }
            ("erase", &[key]) => {
                let position = match *self.get(key) {
                    Val::Iterator(_, position) => Some(position),
                    _ => self.find_key(table, key)?,
                };
                position
                    .map_or(Ok(()), |position| self.splice(table, position..position + 1, &[]))?;
                Ok(self.temporary(position.is_some()))
            }
            ("find", &[key]) => {
                let position = self.find_key(table, key)?.unwrap_or(self.items(table)?.len());
                Ok(self.temporary(Val::Iterator(table, position)))
            }
            ("insert", &[entry]) | ("try_emplace", &[entry, ..]) => {
                let entry =
                    if name == "insert" && is_map { self.parts(entry) } else { arguments.to_vec() };
                let (position, is_new) = self.insert_key(table, &entry)?;
                let answer =
                    [self.temporary(Val::Iterator(table, position)), self.temporary(is_new)];
                Ok(self.tuple(&answer))
            }
            _ => Err(Stop::Unknown),
        }
    }
}
