//! The op that is being built: `OperationState`, its attributes, properties and regions.

use std::rc::Rc;

use opbook_ir::{AttrKind, Attribute, Param};
use opbook_ods::{self as ods, Origin, Slot};

use super::handles::is_accessor;
use crate::machine::{Frame, Known, Machine, Place, Run, Stop, Ty, Val};
use crate::syntax::Name;

impl<'p> Machine<'p, '_> {
    /// The type that `text` names in the definition at `origin`, whose class is `path`.
    pub(crate) fn type_in(
        &mut self,
        origin: &Origin,
        path: &[Name],
        class: Option<Ty<'p>>,
        text: &str,
    ) -> Run<'p, Ty<'p>> {
        let snippet = self.program.snippet(origin, path, text);
        let Some(written) = &snippet.ty else { return Ok(Ty::named("")) };
        self.within(Frame::new(&snippet.scope, class), |machine| machine.resolve_type(written))
    }

    /// The C++ type in which an op keeps an attribute or a property.
    pub(crate) fn slot_type(&mut self, op: &ods::Op, slot: &Slot) -> Run<'p, Ty<'p>> {
        let path = crate::index::split(&op.cpp_namespace);
        self.type_in(&op.origin, &path, None, &slot.constraint.cpp_type)
    }

    /// The static functions that ODS generates for an op.
    pub(super) fn op_static(
        &mut self,
        op: &'p ods::Op,
        name: &str,
        arguments: &[Place],
    ) -> Run<'p, Place> {
        let text = match (name, arguments) {
            ("getOperationName", []) => &op.name,
            ("getOperandSegmentSizeAttr" | "getOperandSegmentSizesAttrName", _) => {
                "operandSegmentSizes"
            }
            ("getResultSegmentSizeAttr" | "getResultSegmentSizesAttrName", _) => {
                "resultSegmentSizes"
            }
            // The verifier checks the same.
            ("verifyInherentAttrs", _) => return Ok(self.temporary(Val::SUCCESS)),
            ("ensureTerminator", &[region, ..]) => {
                let Val::Region(region) = *self.get(region) else { return Err(Stop::Unknown) };
                let terminator = self.asker.context.implicit_terminator(op).known()?;
                self.parser.ensure_terminator(region, &terminator.name);
                return Ok(self.unknown());
            }
            _ => {
                let getter = name.strip_suffix("AttrName").known()?;
                let slot = op
                    .attributes
                    .iter()
                    .find(|slot| is_accessor(getter, "get", &slot.name))
                    .known()?;
                return Ok(
                    self.place(Ty::attribute("StringAttr"), Attribute::string(&slot.name).into())
                );
            }
        };
        Ok(self.temporary(Val::text(text)))
    }

    pub(super) fn state_method(
        &mut self,
        state: Place,
        name: &str,
        templates: &[Ty<'p>],
        arguments: &[Place],
    ) -> Run<'p, Place> {
        let field = match name {
            "addAttribute" | "addAttributes" => {
                return self.attributes_method(
                    self.field(state, "attributes")?,
                    "append",
                    arguments,
                );
            }
            "getRawProperties" => return Ok(self.unknown()),
            "getOrAddProperties" => {
                let pointer = self.field(state, "properties")?;
                if self.is_null(pointer) {
                    let ty @ Ty::Properties(_) = templates.first().known()? else {
                        return Err(Stop::Unknown);
                    };
                    let properties = self.default(ty)?;
                    self.set(pointer, Val::Some(properties));
                }
                return self.target(pointer);
            }
            "addRegion" if arguments.is_empty() => {
                let region = self.default(&Ty::Region)?;
                let pointer = self.pointer_to(region);
                self.append(self.field(state, "regions")?, &[pointer])?;
                return Ok(pointer);
            }
            "addRegion" | "addRegions" => "regions",
            "addTypes" => "types",
            "addOperands" => "operands",
            "addSuccessors" => "successors",
            _ => return Err(Stop::Unknown),
        };
        self.add_all(self.field(state, field)?, *arguments.first().known()?)?;
        Ok(self.unknown())
    }

    /// Appends one item, or a range of them, to a list.
    pub(super) fn add_all(&mut self, list: Place, added: Place) -> Run<'p, ()> {
        let is_one = matches!(self.ty(added), Ty::Type(_) | Ty::Value | Ty::Pointer(_));
        match self.items(added) {
            _ if is_one => self.append(list, &[added]),
            Err(Stop::Unknown) => {
                self.set(list, Val::Unknown);
                Ok(())
            }
            items => self.append(list, &items?),
        }
    }

    pub(super) fn properties_method(
        &mut self,
        properties: Place,
        op: &ods::Op,
        name: &str,
        arguments: &[Place],
    ) -> Run<'p, Place> {
        let verb = if arguments.is_empty() { "get" } else { "set" };
        let slot =
            op.attributes.iter().chain(&op.properties).find(|it| is_accessor(name, verb, &it.name));
        let field = self.field(properties, &slot.known()?.name)?;
        arguments.iter().try_for_each(|&value| self.assign(field, value))?;
        Ok(field)
    }

    /// Adds an entry to a `NamedAttrList`.
    pub(super) fn add_attribute(
        &mut self,
        list: Place,
        name: Place,
        value: Attribute,
    ) -> Run<'p, ()> {
        let name = self.text(name);
        if let Val::Attributes { entries, is_open } = self.get_mut(list) {
            match name {
                Ok(name) => _ = Rc::make_mut(entries).set(&name, value),
                Err(_) => *is_open = true,
            }
        }
        Ok(())
    }

    /// The methods of `NamedAttrList`, of which `DictionaryAttr` has some.
    pub(super) fn attributes_method(
        &mut self,
        list: Place,
        name: &str,
        arguments: &[Place],
    ) -> Run<'p, Place> {
        match (name, arguments) {
            ("append" | "set" | "push_back", &[name, value])
                if !matches!(self.get(name), Val::Iterator(..)) =>
            {
                self.add_attribute(list, name, self.attribute(value))?;
                return Ok(self.unknown());
            }
            ("append" | "push_back", &[added]) => {
                let is_one = match self.get(added) {
                    Val::Braces(items) => items.first().is_some_and(|&it| self.text(it).is_ok()),
                    value => matches!(value, Val::Fields(_)),
                };
                let added = if is_one { self.list_of(vec![added]) } else { added };
                let added = self.dictionary(added);
                if let Val::Attributes { entries, is_open } = self.get_mut(list) {
                    *is_open |= added.is_err();
                    for (name, value) in added.iter().flat_map(|added| added.iter()) {
                        Rc::make_mut(entries).set(name, value.clone());
                    }
                }
                return Ok(self.unknown());
            }
            _ => {}
        }
        let Val::Attributes { entries, is_open } = self.get(list).clone() else {
            return Err(Stop::Unknown);
        };
        if let ("get" | "getNamed" | "contains" | "erase", &[key]) = (name, arguments) {
            let key = self.text(key)?;
            let found = entries.get(&key).cloned();
            drop(entries);
            if let ("erase", Val::Attributes { entries, .. }) = (name, self.get_mut(list)) {
                Rc::make_mut(entries).remove(&key);
            }
            return Ok(match (name, found) {
                (_, None) if is_open => self.unknown(),
                ("contains", found) => self.temporary(found.is_some()),
                ("getNamed", found) => {
                    let entry = found.map(|value| self.named_attribute(&key, &value));
                    self.optional(entry)
                }
                (_, found) => self.place(Ty::ATTRIBUTE, found.map_or(Val::Null, Val::from)),
            });
        }
        match name {
            "getDictionary" => {
                let whole = if is_open {
                    AttrKind::Unknown
                } else {
                    AttrKind::Dictionary((*entries).clone())
                };
                self.built(&Ty::attribute("DictionaryAttr"), Ok(Param::Attr(whole.into())))
            }
            "size" | "empty" | "begin" | "end" | "getAttrs" | "getValue" => {
                let items = self.items(list)?.to_vec();
                let items = self.list_of(items);
                self.container_method(
                    items,
                    if name == "getAttrs" { "getValue" } else { name },
                    arguments,
                )
            }
            _ => Err(Stop::Unknown),
        }
    }

    /// The methods of `Region` and of `Block`.
    pub(super) fn region_method(
        &mut self,
        object: Place,
        name: &str,
        arguments: &[Place],
    ) -> Run<'p, Place> {
        let value = match (self.get(object).clone(), name, arguments) {
            (Val::Region(_), "getBlocks", []) => return Ok(object),
            (Val::Region(_), "empty" | "size" | "front" | "back" | "hasOneBlock", []) => {
                let blocks = self.items(object)?.to_vec();
                if self.has_lost_regions {
                    return Ok(self.unknown());
                }
                if name == "hasOneBlock" {
                    return Ok(self.temporary(blocks.len() == 1));
                }
                let blocks = self.list_of(blocks);
                return self.container_method(blocks, name, &[]);
            }
            (Val::Region(region), "emplaceBlock" | "push_back", _) => {
                let block = Val::Block(self.parser.ir().new_block(region, &[]));
                for &pointer in arguments {
                    self.set(self.target(pointer)?, block.clone());
                }
                block
            }
            (Val::Region(_), "takeBody", &[other]) => {
                self.set(object, self.get(other).clone());
                Val::Unknown
            }
            (
                Val::Region(_),
                "addArguments" | "addArgument" | "getNumArguments" | "getArgumentTypes",
                _,
            ) => {
                let entry = *self.items(object)?.first().known()?;
                return self.region_method(entry, name, arguments);
            }
            (Val::Block(block), "addArguments" | "addArgument", &[types, ..]) => {
                let types = if name == "addArgument" {
                    vec![self.mlir_type(types)?]
                } else {
                    self.mlir_types(types)?
                };
                let added =
                    types.into_iter().map(|ty| self.parser.ir().add_argument(block, ty)).last();
                added.filter(|_| name == "addArgument").map_or(Val::Unknown, Val::Value)
            }
            (Val::Block(block), "getNumArguments" | "getArgumentTypes", [])
                if !self.has_lost_regions =>
            {
                let ir = self.parser.ir();
                let types = ir.types(ir.arguments(block));
                return Ok(if name == "getNumArguments" {
                    self.size(types.len())
                } else {
                    self.new_list(types)
                });
            }
            _ => return Err(Stop::Unknown),
        };
        Ok(self.temporary(value))
    }
}
