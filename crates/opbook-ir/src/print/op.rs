//! The text of ops and regions.

use std::fmt::Display;

use rustc_hash::FxHashMap;

use super::Form;
use super::names::{Name, Names};
use super::writer::{Elide, Writer};
use crate::context::op_info::CoreTrait;
use crate::{
    AffineExpr, AffineMap, AttrKind, Attribute, BlockId, Context, Ir, Location, OpId, OpRef,
    RegionId, Type, Value, ValueOwner, format,
};

/// Writes MLIR text. Native printers call its methods to write their own syntax.
pub struct Printer<'a> {
    pub(crate) writer: Writer,
    pub(crate) context: &'a Context,
    ir: &'a Ir,
    /// Absent while printing part of a type or attribute, which has no values.
    names: Option<&'a Names>,
    form: Form,
    indent: usize,
    default_dialect: Option<&'a str>,
    current: Option<OpId>,
    /// Set if locations are printed.
    pub(super) locate: Option<&'a dyn Fn(usize) -> Location>,
}

impl<'a> Printer<'a> {
    pub(super) fn new(
        context: &'a Context,
        ir: &'a Ir,
        names: Option<&'a Names>,
        form: Form,
    ) -> Self {
        let (writer, default_dialect) = (Writer::default(), Some("builtin"));
        Self {
            writer,
            context,
            ir,
            names,
            form,
            indent: 0,
            default_dialect,
            current: None,
            locate: None,
        }
    }

    /// The text that `print` writes, where there is no op.
    pub(crate) fn detached(context: &Context, print: impl FnOnce(&mut Printer<'_>)) -> String {
        let ir = Ir::default();
        let mut printer = Printer::new(context, &ir, None, Form::Custom);
        print(&mut printer);
        printer.writer.out
    }

    /// The arena.
    pub fn ir(&self) -> &'a Ir {
        self.ir
    }

    /// The op being printed; `None` within a type or attribute.
    pub fn current(&self) -> Option<OpRef<'a>> {
        Some(OpRef { context: self.context, ir: self.ir, id: self.current? })
    }

    /// Anything, as it displays itself.
    pub fn text(&mut self, text: impl Display) {
        self.writer.show(text);
    }

    /// A line break, and the current indentation.
    pub fn newline(&mut self) {
        const BLANKS: &str = "                ";
        self.writer.out.push('\n');
        for done in (0..self.indent).step_by(BLANKS.len()) {
            self.writer.text(&BLANKS[..BLANKS.len().min(self.indent - done)]);
        }
    }

    /// Runs `print` with line breaks indented a level more.
    pub fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        self.indent += 2;
        print(self);
        self.indent -= 2;
    }

    /// Items separated by commas.
    pub fn commas<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T),
    ) {
        for (position, item) in items.into_iter().enumerate() {
            if position > 0 {
                self.writer.text(", ");
            }
            each(self, item);
        }
    }

    /// `%name`, or `%name#1`.
    pub fn value(&mut self, value: Value) {
        self.value_name(value);
        if let ValueOwner::Result(op, position) = self.ir.owner(value)
            && self.ir[op].results.len() > 1
        {
            self.text(format_args!("#{position}"));
        }
    }

    /// Values separated by commas.
    pub fn values(&mut self, values: &[Value]) {
        self.commas(values.iter().copied(), Self::value);
    }

    /// `%name: type`.
    pub fn argument(&mut self, value: Value) {
        self.value(value);
        self.writer.text(": ");
        self.writer.ty(self.ir.ty(value));
    }

    /// The `loc(…)` that ends an argument's declaration, if locations are being printed.
    pub fn argument_location(&mut self, argument: Value) {
        let (offset, written) = self.ir.site(argument);
        self.location(written.as_ref(), *offset);
    }

    /// A type.
    pub fn ty(&mut self, ty: &Type) {
        self.writer.ty(ty);
    }

    /// Types separated by commas.
    pub fn types(&mut self, types: &[Type]) {
        self.commas(types, Self::ty);
    }

    /// The types of values, separated by commas.
    pub fn types_of(&mut self, values: &[Value]) {
        self.commas(values, |this, &value| this.writer.ty(this.ir.ty(value)));
    }

    /// `(inputs) -> results`.
    pub fn function_type(&mut self, inputs: &[Type], results: &[Type]) {
        self.writer.function_type(inputs, results);
    }

    /// ` -> type` or ` -> (types)`; nothing if there are no types.
    pub fn optional_arrow_types(&mut self, types: &[Type]) {
        if !types.is_empty() {
            self.writer.text(" -> ");
            self.writer.result_types(types);
        }
    }

    /// An attribute, with its type.
    pub fn attribute(&mut self, attribute: &Attribute) {
        self.writer.attribute(attribute, Elide::Never);
    }

    /// An attribute, without the `: type` after it.
    pub fn attribute_without_type(&mut self, attribute: &Attribute) {
        self.writer.attribute(attribute, Elide::Always);
    }

    /// Only what follows the mnemonic of a dialect's attribute; `[1, 2]` for an `array<…>`.
    pub(crate) fn stripped_attribute(&mut self, attribute: &Attribute) {
        self.writer.stripped_attribute(attribute);
    }

    /// Only what follows the mnemonic of a dialect's type.
    pub(crate) fn stripped_type(&mut self, ty: &Type) {
        match ty.as_dialect().filter(|value| !value.body().is_empty()) {
            Some(value) => self.writer.stripped(value),
            None => self.ty(ty),
        }
    }

    /// ` {…}` with the attributes whose names are not `elided`; nothing if none is left.
    pub fn attr_dict(&mut self, attributes: &crate::Dictionary, elided: &[&str]) {
        self.filtered_dictionary(" ", attributes, elided);
    }

    /// As [`Printer::attr_dict`], after the word `attributes`.
    pub fn attr_dict_with_keyword(&mut self, attributes: &crate::Dictionary, elided: &[&str]) {
        self.filtered_dictionary(" attributes ", attributes, elided);
    }

    /// A string, in quotes.
    pub fn string(&mut self, text: &str) {
        self.writer.quoted(text.as_bytes());
    }

    /// A name, in quotes unless it is a bare identifier.
    pub fn keyword_or_string(&mut self, name: &str) {
        self.writer.keyword_or_string(name);
    }

    /// `@name`.
    pub fn symbol_name(&mut self, name: &str) {
        self.writer.text("@");
        self.keyword_or_string(name);
    }

    /// `^bb1`.
    pub fn successor(&mut self, block: BlockId) {
        self.text(format_args!("^bb{}", self.names.map_or(0, |names| names.block(block))));
    }

    /// `^bb1(%a, %b : i32, i32)`, or just the block if there are no operands.
    pub fn successor_with_operands(&mut self, block: BlockId, operands: &[Value]) {
        self.successor(block);
        if !operands.is_empty() {
            self.writer.text("(");
            self.values(operands);
            self.writer.text(" : ");
            self.types_of(operands);
            self.writer.text(")");
        }
    }

    /// The results of a map, with `operands` for its inputs: `%i + 1, symbol(%n)`.
    pub fn affine_map_of_operands(&mut self, map: &AffineMap, operands: &[Value]) {
        let outer = std::mem::take(&mut self.writer.out);
        let mut name = |&value: &Value| {
            self.value(value);
            std::mem::take(&mut self.writer.out)
        };
        let names: Vec<String> = operands.iter().map(&mut name).collect();
        self.writer.out = outer;
        let at = |position: u32| names.get(position as usize).cloned().unwrap_or_default();
        let spell = |input: &AffineExpr| match *input {
            AffineExpr::Symbol(position) => format!("symbol({})", at(map.dims + position)),
            AffineExpr::Dim(position) => at(position),
            _ => String::new(),
        };
        self.commas(&map.results, |this, result| this.text(result.text_with(&spell)));
    }

    /// `{ … }`, with or without the entry block's label, and each block's terminator.
    pub fn region(&mut self, region: RegionId, entry_arguments: bool, terminators: bool) {
        let entry = self.ir.blocks(region).first();
        let label = entry_arguments && entry.is_some_and(|&it| !self.ir.arguments(it).is_empty());
        self.blocks(region, label, terminators);
    }

    pub(super) fn op(&mut self, id: OpId) {
        self.unlocated_op(id);
        let op = &self.ir[id];
        self.location(op.location.as_ref(), Some(op.range.start).filter(|_| !op.range.is_empty()));
    }

    fn location(&mut self, written: Option<&Attribute>, offset: Option<usize>) {
        let Some(locate) = self.locate else { return };
        let found = || AttrKind::Location(offset.map_or(Location::Unknown, locate)).into();
        self.writer.text(" ");
        self.writer.trailing_location(&written.cloned().unwrap_or_else(found));
    }

    fn unlocated_op(&mut self, id: OpId) {
        let op = OpRef { context: self.context, ir: self.ir, id };
        if let Some(&first) = op.results.first() {
            self.value_name(first);
            if op.results.len() > 1 {
                self.text(format_args!(":{}", op.results.len()));
            }
            self.writer.text(" = ");
        }
        let info = op.info().filter(|_| self.form == Form::Custom);
        let Some(info) = info.filter(|info| format::can_print(op, info)) else {
            return self.generic(op);
        };
        let short = self
            .default_dialect
            .and_then(|dialect| op.name.strip_prefix(dialect)?.strip_prefix('.'));
        self.writer.text(short.filter(|mnemonic| !mnemonic.contains('.')).unwrap_or(&op.name));
        let outer = (self.current.replace(id), self.default_dialect);
        self.default_dialect = info.default_dialect.as_deref();
        match (info.plan(), info.print) {
            (Some(plan), _) => format::print_op(self, op, info, plan),
            (None, Some(print)) => print(self, op),
            (None, None) => {}
        }
        (self.current, self.default_dialect) = outer;
    }

    fn value_name(&mut self, value: Value) {
        match self.names.map_or(&Name::Missing, |names| names.value(value)) {
            Name::Number(number) => self.writer.numbered("%", *number),
            Name::Argument(number) => self.writer.numbered("%arg", *number),
            Name::Text(text) => self.writer.out.extend(["%", text]),
            Name::Missing => self.writer.text("<<UNKNOWN SSA VALUE>>"),
        }
    }

    fn filtered_dictionary(
        &mut self,
        before: &str,
        attributes: &crate::Dictionary,
        elided: &[&str],
    ) {
        let shown = attributes.iter().filter(|(name, _)| !elided.contains(name));
        if shown.clone().next().is_some() {
            self.writer.text(before);
            self.writer.dictionary(shown);
        }
    }

    fn generic(&mut self, op: OpRef<'a>) {
        let data = &self.ir[op.id];
        self.string(&data.name);
        self.writer.text("(");
        self.values(&data.operands);
        self.writer.text(")");
        if !data.successors.is_empty() {
            self.writer.text("[");
            self.commas(data.successors.iter().copied(), Self::successor);
            self.writer.text("]");
        }
        let info = op.info();
        let info = info.filter(|_| op.definition().is_some_and(|it| it.dialect.uses_properties));
        let inherent = |name: &str| info.is_some_and(|info| info.is_inherent(name));
        let (own, attached): (Vec<_>, Vec<_>) =
            data.attributes.iter().partition(|(name, _)| inherent(name));
        if data.properties.is_some() || !own.is_empty() {
            self.writer.text(" <");
            match &data.properties {
                Some(properties) => self.attribute(properties),
                None => self.writer.dictionary(own),
            }
            self.writer.text(">");
        }
        if !data.regions.is_empty() {
            self.writer.text(" (");
            self.commas(&data.regions, |this, &region| {
                let ir = this.ir;
                let needs_label = |&entry: &BlockId| {
                    !ir.arguments(entry).is_empty() || ir.last_op(entry).is_none()
                };
                this.blocks(region, ir.blocks(region).first().is_some_and(needs_label), true);
            });
            self.writer.text(")");
        }
        if !attached.is_empty() {
            self.writer.text(" ");
            self.writer.dictionary(attached);
        }
        self.writer.text(" : ");
        let inputs = data.operands.iter().map(|&value| self.ir.ty(value));
        self.writer.function_type(inputs, &self.ir.types(&data.results));
    }

    fn blocks(&mut self, region: RegionId, entry_label: bool, terminators: bool) {
        let ir = self.ir;
        let mut predecessors: FxHashMap<BlockId, Vec<BlockId>> = FxHashMap::default();
        for &block in ir.blocks(region) {
            for &target in ir.last_op(block).iter().flat_map(|&last| &ir[last].successors) {
                predecessors.entry(target).or_default().push(block);
            }
        }
        self.writer.text("{");
        for (position, &block) in ir.blocks(region).iter().enumerate() {
            if position > 0 || entry_label {
                let from = predecessors.get(&block).map_or(&[][..], Vec::as_slice);
                self.label(block, from, position == 0);
            }
            let is_terminator = |&op: &OpId| {
                self.context.info(&ir[op]).is_some_and(|it| it.has(CoreTrait::Terminator))
            };
            let hidden =
                ir.last_op(block).filter(|_| !terminators && position == 0).filter(is_terminator);
            let print = |this: &mut Self| {
                for op in ir.ops(block).filter(|&op| Some(op) != hidden) {
                    this.newline();
                    this.op(op);
                }
            };
            opbook_source::with_stack(|| self.indented(print));
        }
        self.newline();
        self.writer.text("}");
    }

    fn label(&mut self, block: BlockId, predecessors: &[BlockId], is_entry: bool) {
        self.newline();
        self.successor(block);
        let arguments = self.ir.arguments(block);
        if !arguments.is_empty() {
            self.writer.text("(");
            self.commas(arguments.iter().copied(), |this, argument| {
                this.argument(argument);
                this.argument_location(argument);
            });
            self.writer.text(")");
        }
        match predecessors.len() {
            0 if is_entry => self.writer.text(":"),
            0 => self.writer.text(":  // no predecessors"),
            1 => self.writer.text(":  // pred: "),
            count => self.text(format_args!(":  // {count} preds: ")),
        }
        self.commas(predecessors.iter().copied(), Self::successor);
    }
}
