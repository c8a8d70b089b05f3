//! The names of values and blocks, and the regions that scope them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Parser;
use super::lexer::Kind;
use crate::context::op_info::CoreTrait;
use crate::{
    Attribute, BlockId, Dictionary, Error, ErrorKind, Expected, FreeValue, InsertPoint, OpState,
    RegionId, Result, Topic, Type, Value, ValueOwner,
};

/// The use of a value by name, before its type is known. See [`Parser::resolve`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    start: usize,
    end: usize,
    /// The `1` of `%x#1`.
    number: u32,
}

/// The declaration of a region's argument, such as `%arg0: i32 {attribute}`.
#[derive(Clone, Debug)]
pub struct Argument {
    /// The name.
    pub name: Operand,
    /// The type. Set it before [`Parser::region`] if it was not written.
    pub ty: Type,
    /// The attributes after the type.
    pub attributes: Dictionary,
    /// The `loc(…)` after those.
    pub location: Option<Attribute>,
}

impl Operand {
    /// The bytes of its name.
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    /// The `1` of `%x#1`.
    pub fn number(self) -> u32 {
        self.number
    }

    /// As the declaration of a region's argument.
    pub fn typed(self, ty: Type) -> Argument {
        Argument { name: self, ty, attributes: Dictionary::default(), location: None }
    }
}

type Key<'a> = (&'a str, u32);

#[derive(Default)]
pub(super) struct Scopes<'a> {
    visible: FxHashMap<Key<'a>, NamedValue>,
    regions: Vec<NameScope<'a>>,
    /// Every value that was used before any definition, and the definition once it has come.
    early: Vec<(Operand, Value, Option<Value>)>,
}

#[derive(Clone, Copy)]
struct NamedValue {
    value: Value,
    offset: usize,
    /// Its position in [`Scopes::early`], while it is only used.
    early: Option<usize>,
}

#[derive(Default)]
struct NameScope<'a> {
    defined: Vec<Key<'a>>,
    /// Each block, its first mention, and whether its label has been seen.
    blocks: FxHashMap<&'a str, (BlockId, usize, bool)>,
    /// The names that an isolated region hides.
    hidden: Option<FxHashMap<Key<'a>, NamedValue>>,
}

impl Scopes<'_> {
    pub(super) fn enter(&mut self, isolated: bool) {
        let hidden = isolated.then(|| std::mem::take(&mut self.visible));
        self.regions.push(NameScope { hidden, ..NameScope::default() });
    }
}

impl<'a> Parser<'a> {
    /// Whether a value's name is next.
    pub fn at_operand(&self) -> bool {
        self.token.kind == Kind::Value
    }

    /// `%name` or `%name#1`.
    pub fn operand(&mut self) -> Result<Operand> {
        let mut operand = self.value_name()?;
        if self.token.kind == Kind::Hash {
            operand.number =
                self.peek()[1..].parse().map_err(|_| self.expected("a result number"))?;
            self.bump();
        }
        Ok(operand)
    }

    /// Any number of operands, separated by commas.
    pub fn operands(&mut self) -> Result<Vec<Operand>> {
        if self.at_operand() { self.separated(Self::operand) } else { Ok(Vec::new()) }
    }

    /// The value that an operand names, which must have that type unless either is unknown.
    pub fn resolve(&mut self, operand: Operand, ty: &Type) -> Result<Value> {
        let key = (&self.text[operand.range()], operand.number);
        if let Some(&binding) = self.scopes.visible.get(&key) {
            self.agree(operand, ty, binding)?;
            return Ok(binding.value);
        }
        if let Some(first) = self.scopes.visible.get(&(key.0, 0)).filter(|it| it.early.is_none()) {
            let message = format!("`{}` has no result #{}", key.0, key.1);
            return Err(
                Error::new(ErrorKind::TypeConflict, operand.range(), message).after(first.offset)
            );
        }
        let value = self.ir.new_value(ty.clone(), ValueOwner::Free);
        let early = Some(self.scopes.early.len());
        self.scopes.visible.insert(key, NamedValue { value, offset: operand.start, early });
        self.scopes.early.push((operand, value, None));
        Ok(value)
    }

    /// Resolves each operand with its own type; there must be as many of both.
    pub fn resolve_all(&mut self, operands: &[Operand], types: &[Type]) -> Result<Vec<Value>> {
        if operands.len() != types.len() {
            return Err(self.miscounted(operands, types));
        }
        let mut values = Vec::with_capacity(operands.len());
        for (&operand, ty) in operands.iter().zip(types) {
            values.push(self.resolve(operand, ty)?);
        }
        Ok(values)
    }

    pub(crate) fn miscounted(&self, operands: &[Operand], types: &[Type]) -> Error {
        let range = operands.first().map_or(self.current.range.clone(), |first| first.range());
        let (values, types) = (counted(operands.len(), "operand"), counted(types.len(), "type"));
        self.error_at(range, format!("found {values}, but {types}")).about(Topic::Type)
    }

    /// Resolves all the operands with one type.
    pub fn resolve_each(&mut self, operands: &[Operand], ty: &Type) -> Result<Vec<Value>> {
        operands.iter().map(|&operand| self.resolve(operand, ty)).collect()
    }

    /// `%name`, then `: type` if `typed`, then any `{…}` if `attributed`, then any location.
    pub fn argument(&mut self, typed: bool, attributed: bool) -> Result<Argument> {
        let name = self.value_name()?;
        let mut argument = name.typed(if typed { self.colon_type()? } else { Type::unknown() });
        if attributed {
            self.optional_attr_dict(&mut argument.attributes)?;
        }
        argument.location = self.optional_location()?;
        Ok(argument)
    }

    /// `^name`.
    pub fn successor(&mut self) -> Result<BlockId> {
        if self.token.kind != Kind::Block {
            return Err(self.missing(Expected::Block));
        }
        self.block_named(false)
    }

    /// `^name`, with `(%a, %b : i32, i32)` if that follows.
    pub fn successor_with_operands(&mut self) -> Result<(BlockId, Vec<Value>)> {
        let block = self.successor()?;
        if !self.eat("(") {
            return Ok((block, Vec::new()));
        }
        let operands = self.operands()?;
        let types = if operands.is_empty() { Vec::new() } else { self.colon_types()? };
        self.expect(")")?;
        Ok((block, self.resolve_all(&operands, &types)?))
    }

    /// `{ … }`. If there are `arguments`, they are those of its entry block, which has no label.
    pub fn region(&mut self, arguments: &[Argument]) -> Result<RegionId> {
        self.nested(|parser| parser.region_body(arguments, false))
    }

    /// As [`Parser::region`], but the names of the values around it are free to be used again.
    pub fn isolated_region(&mut self, arguments: &[Argument]) -> Result<RegionId> {
        self.nested(|parser| parser.region_body(arguments, true))
    }

    /// Ends the region's last block with a bare op of that name, unless it has a terminator.
    /// An empty region gets a block.
    pub fn ensure_terminator(&mut self, region: RegionId, name: &str) {
        let block = self.ir.blocks(region).last().copied();
        let block = block.unwrap_or_else(|| self.ir.new_block(region, &[]));
        let last = self.ir.last_op(block).and_then(|op| self.context.info(&self.ir[op]));
        if !last.is_some_and(|last| last.has(CoreTrait::Terminator)) {
            let mut state = OpState { range: self.current.range.clone(), ..OpState::new(name) };
            self.complete(&mut state);
            let op = self.ir.create(state);
            self.ir.insert(op, InsertPoint::End(block));
        }
    }

    /// `%name`, without a result number.
    pub fn value_name(&mut self) -> Result<Operand> {
        let Range { start, end } = self.range();
        let found = self.take(Kind::Value).map(|_| Operand { start, end, number: 0 });
        found.ok_or_else(|| self.missing(Expected::Value))
    }

    pub(super) fn define(&mut self, name: Operand, number: u32, value: Value) -> Result<()> {
        let key = (&self.text[name.range()], number);
        let new = NamedValue { value, offset: name.start, early: None };
        if let Some(old) = self.scopes.visible.insert(key, new) {
            let Some(early) = old.early else {
                let message = format!("redefinition of SSA value '{}'", key.0);
                return Err(
                    Error::new(ErrorKind::Redefinition, name.range(), message).after(old.offset)
                );
            };
            self.agree(name, &self.ir.ty(value).clone(), old)?;
            self.scopes.early[early].2 = Some(value);
        }
        if let Some(scope) = self.scopes.regions.last_mut() {
            scope.defined.push(key);
        }
        Ok(())
    }

    pub(super) fn leave_region(&mut self) -> Result<()> {
        let Some(scope) = self.scopes.regions.pop() else { return Ok(()) };
        for key in &scope.defined {
            self.scopes.visible.remove(key);
        }
        if let Some(hidden) = scope.hidden {
            self.scopes.visible = hidden;
        }
        let undefined = scope.blocks.iter().filter(|(_, (_, _, defined))| !defined);
        match undefined.map(|(name, (_, offset, _))| (*offset, name)).min() {
            Some((offset, name)) => Err(Error::new(
                ErrorKind::UndefinedBlock,
                offset..offset + name.len(),
                format!("reference to an undefined block `{name}`"),
            )
            .about(Topic::Successor)),
            None => Ok(()),
        }
    }

    /// Joins early uses to their definitions, and returns those that have none.
    pub(super) fn finish_values(&mut self) -> Result<Vec<FreeValue>> {
        let mut free = Vec::new();
        for (operand, value, definition) in std::mem::take(&mut self.scopes.early) {
            if let Some(definition) = definition {
                self.ir.replace_uses(value, definition);
                continue;
            }
            let name = match (&self.text[operand.range()], operand.number) {
                (name, 0) => name.to_owned(),
                (name, number) => format!("{name}#{number}"),
            };
            free.push(FreeValue { name, offset: operand.start, value });
        }
        free.sort_by_key(|value| value.offset);
        match free.first() {
            Some(FreeValue { name, offset, .. }) if !self.options.free_values => Err(Error::new(
                ErrorKind::UndefinedValue,
                *offset..offset + name.find('#').unwrap_or(name.len()),
                format!("use of undeclared SSA value name `{name}`"),
            )),
            _ => Ok(free),
        }
    }

    /// Checks that a mention of a value with the type `ty` agrees with those before it.
    fn agree(&mut self, mention: Operand, ty: &Type, earlier: NamedValue) -> Result<()> {
        let known = self.ir.ty(earlier.value);
        match known.same_as(ty) {
            Some(true) => {}
            Some(false) => {
                let name = &self.text[mention.range()];
                let message = format!("`{name}` has the type '{ty}' here, but '{known}' before");
                let error = Error::new(ErrorKind::TypeConflict, mention.range(), message);
                return Err(error.after(earlier.offset).with_types([ty.clone(), known.clone()]));
            }
            None if known.is_unknown() => self.ir.set_type(earlier.value, ty.clone()),
            None if ty.is_unknown() => {}
            None => {
                let reason = format!("only C++ can tell whether '{ty}' and '{known}' are one type");
                self.unchecked(mention.range(), reason);
            }
        }
        Ok(())
    }

    /// Consumes a block's name, as a label or as a successor.
    fn block_named(&mut self, is_label: bool) -> Result<BlockId> {
        let range = self.range();
        let name = self.bump();
        let Some(scope) = self.scopes.regions.last_mut() else {
            return Err(self.error_at(range, "a block cannot be named here"));
        };
        let entry = scope.blocks.entry(name);
        let (block, offset, defined) =
            entry.or_insert_with(|| (self.ir.detached_block(), range.start, false));
        if is_label && std::mem::replace(defined, true) {
            let message = format!("redefinition of block '{name}'");
            return Err(Error::new(ErrorKind::Redefinition, range, message).after(*offset));
        }
        Ok(*block)
    }

    fn region_body(&mut self, arguments: &[Argument], isolated: bool) -> Result<RegionId> {
        self.expect("{")?;
        let region = self.ir.new_region();
        self.scopes.enter(isolated);
        let mut block = None;
        if !arguments.is_empty() && self.token.kind == Kind::Block {
            return Err(self
                .error("the op names this block's arguments, so it takes no label")
                .about(Topic::Region));
        }
        if !arguments.is_empty() || !self.at("}") && self.token.kind != Kind::Block {
            let entry = *block.insert(self.ir.new_block(region, &[]));
            for argument in arguments {
                self.declare(entry, argument)?;
            }
        }
        while !self.eat("}") {
            match block {
                _ if self.token.kind == Kind::End => return Err(self.expected_token("}")),
                Some(block) if self.token.kind != Kind::Block => {
                    let op = self.operation()?;
                    self.ir.insert(op, InsertPoint::End(block));
                }
                _ => block = Some(self.label(region)?),
            }
        }
        self.leave_region()?;
        Ok(region)
    }

    fn declare(&mut self, block: BlockId, argument: &Argument) -> Result<()> {
        let value = self.ir.add_argument(block, argument.ty.clone());
        self.ir.set_site(value, argument.name.start, argument.location.clone());
        self.define(argument.name, 0, value)
    }

    fn label(&mut self, region: RegionId) -> Result<BlockId> {
        let block = self.block_named(true)?;
        self.ir.append_block(region, block);
        if self.at("(") {
            for argument in self.list("(", ")", |parser| parser.argument(true, false))? {
                self.declare(block, &argument)?;
            }
        }
        self.expect(":")?;
        Ok(block)
    }
}

/// `1 operand`, `2 operands`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
