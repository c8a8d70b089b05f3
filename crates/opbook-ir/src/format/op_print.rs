//! Printing an op by its `assemblyFormat`.

use opbook_ods::format::{Element, ElementKind};
use opbook_ods::{self as ods, Arity, Slot};

use super::plan::{AttributeSlot, Group, Part, Plan, TypeSyntax};
use super::spacing::Spacing;
use super::{Spelling, is_anchor, is_qualified, is_whitespace, spelling, unwrapped};
use crate::builtin::MODULE;
use crate::context::op_info::{OpInfo, lazily};
use crate::quirks::Quirk;
use crate::{Arg, BlockId, Context, Dictionary, OpRef, Printer, RegionId, Value};

/// Whether we can print the op's custom form. If not, the generic form serves.
pub(crate) fn can_print(op: OpRef<'_>, info: &OpInfo) -> bool {
    let Some(plan) = info.plan() else { return info.print.is_some() };
    let is_private_module = plan.op.name == MODULE && op.attr("sym_visibility").is_some();
    if is_private_module && op.context.has_quirk(Quirk::StrictModule, None) == Some(true) {
        return false;
    }
    let prints_all = lazily(&plan.prints_all, || {
        let mut all = true;
        for element in &plan.elements {
            element.walk(&mut |element| all &= has_printer(op.context, plan, element));
        }
        all
    });
    op.segment(false, 0).is_some()
        && op.segment(true, 0).is_some()
        && (*prints_all || OpWriter::new(op, info, plan).is_printable(&plan.elements))
}

fn has_printer(context: &Context, plan: &Plan, element: &Element) -> bool {
    match (&unwrapped(element).kind, plan.part(element)) {
        (ElementKind::Custom { .. }, _) => {
            plan.directive(context, element).is_some_and(|it| it.print.is_some())
        }
        (_, Some(Part::Attribute(slot))) => plan.can_write(context, slot),
        _ => true,
    }
}

/// Prints what follows the op's name.
pub(crate) fn print_op<'a>(
    printer: &mut Printer<'a>,
    op: OpRef<'a>,
    info: &'a OpInfo,
    plan: &'a Plan,
) {
    let mut writing = OpWriter::new(op, info, plan);
    plan.elements.iter().for_each(|element| writing.element(printer, element, false));
}

struct OpWriter<'a> {
    op: OpRef<'a>,
    info: &'a OpInfo,
    plan: &'a Plan,
    definition: &'a ods::Op,
    spacing: Spacing,
}

/// The share of `all` that one slot has, where only the last slot can be variadic.
fn trailing<'i, T>(all: &'i [T], slots: &[Slot], group: Group) -> &'i [T] {
    let range = group.map_or(0..all.len(), |at| {
        at..if slots[at].arity.is_single() { at + 1 } else { all.len() }
    });
    all.get(range).unwrap_or_default()
}

impl<'a> OpWriter<'a> {
    fn new(op: OpRef<'a>, info: &'a OpInfo, plan: &'a Plan) -> Self {
        OpWriter { op, info, plan, definition: &plan.op, spacing: Spacing::AFTER_WORD }
    }

    fn is_printable(&self, elements: &[Element]) -> bool {
        elements.iter().all(|element| match &element.kind {
            ElementKind::Optional { then, otherwise } => {
                self.is_printable(self.branch(then, otherwise))
            }
            ElementKind::OiList { clauses, .. } => {
                clauses.iter().all(|it| !self.has_content(it) || self.is_printable(it))
            }
            _ => has_printer(self.op.context, self.plan, element),
        })
    }

    /// Whether `type(element)` leaves out the `!dialect.name`.
    fn is_stripped(&self, element: &Element) -> bool {
        let at = match self.plan.part(element) {
            Some(Part::Operands(Some(at))) => at,
            Some(Part::Results(Some(at))) => self.definition.operands.len() + at,
            _ => return false,
        };
        matches!(self.plan.type_syntax(self.op.context, at), TypeSyntax::Stripped(_))
    }

    /// The operands or results that an element names, and their slot.
    fn values(&self, element: &Element) -> (&'a [Value], Option<&'a Slot>) {
        let data = &self.op.ir[self.op.id];
        let (group, all, slots, results) = match self.plan.part(element) {
            Some(Part::Operands(group)) => {
                (group, &data.operands, &self.definition.operands, false)
            }
            Some(Part::Results(group)) => (group, &data.results, &self.definition.results, true),
            _ => return (&[], None),
        };
        let range = group.map_or(Some(0..all.len()), |at| self.op.segment(results, at));
        (&all[range.unwrap_or_default()], group.map(|at| &slots[at]))
    }

    /// The sizes of the inner lists of a `VariadicOfVariadic`.
    fn groups(&self, slot: Option<&Slot>) -> Option<Vec<usize>> {
        let Arity::VariadicOfVariadic { segment_attribute } = &slot?.arity else { return None };
        Some(
            self.op
                .attr(segment_attribute)?
                .as_ints()?
                .into_iter()
                .map(|size| size as usize)
                .collect(),
        )
    }

    fn regions(&self, group: Group) -> &'a [RegionId] {
        trailing(&self.op.ir[self.op.id].regions, &self.definition.regions, group)
    }

    fn successors(&self, group: Group) -> &'a [BlockId] {
        trailing(&self.op.ir[self.op.id].successors, &self.definition.successors, group)
    }

    fn is_default(&self, name: &str) -> bool {
        self.op
            .attr(name)
            .is_none_or(|value| Some(value) == self.info.default_value(self.op.context, name))
    }

    /// Whether an element has anything to show.
    fn is_present(&self, element: &Element) -> bool {
        match (&unwrapped(element).kind, self.plan.part(element)) {
            (ElementKind::Type(inner), _) => self.is_present(inner),
            (ElementKind::FunctionalType { inputs, results }, _) => {
                self.is_present(inputs) || self.is_present(results)
            }
            (ElementKind::Custom { arguments, .. }, _) => self.has_content(arguments),
            (ElementKind::Optional { then, otherwise }, _) => {
                self.has_content(then) || self.has_content(otherwise)
            }
            (_, Some(Part::Attribute(slot))) => !self.is_default(&slot.name),
            (_, Some(Part::Regions(group))) => {
                self.regions(group).iter().any(|&it| !self.op.ir.blocks(it).is_empty())
            }
            (_, Some(Part::Successors(group))) => !self.successors(group).is_empty(),
            _ => {
                let (values, slot) = self.values(element);
                !values.is_empty() || self.groups(slot).is_some_and(|groups| !groups.is_empty())
            }
        }
    }

    fn has_content(&self, elements: &[Element]) -> bool {
        elements
            .iter()
            .any(|element| !matches!(element.kind, ElementKind::Ref(_)) && self.is_present(element))
    }

    fn branch<'e>(&self, then: &'e [Element], otherwise: &'e [Element]) -> &'e [Element] {
        let anchored = |elements: &[Element]| {
            elements.iter().find(|it| is_anchor(it)).map(|it| self.is_present(it))
        };
        match anchored(then).or(anchored(otherwise).map(|present| !present)) {
            Some(false) => otherwise,
            _ => then,
        }
    }

    fn element(&mut self, printer: &mut Printer<'a>, element: &'a Element, required: bool) {
        match &unwrapped(element).kind {
            ElementKind::Literal(literal) => self.literal(printer, literal),
            ElementKind::Newline | ElementKind::Space | ElementKind::NoSpace => {
                match element.kind {
                    ElementKind::Newline => printer.newline(),
                    ElementKind::Space => printer.text(" "),
                    _ => {}
                }
                self.spacing = Spacing::AFTER_BLANK;
            }
            ElementKind::AttrDict => printer.attr_dict(&self.dictionary(false), &[]),
            ElementKind::AttrDictWithKeyword => {
                printer.attr_dict_with_keyword(&self.dictionary(false), &[])
            }
            ElementKind::PropDict => {
                let properties = self.dictionary(true);
                if !properties.is_empty() {
                    printer.text(" <");
                    printer.writer.dictionary(properties.iter());
                    printer.text(">");
                }
            }
            ElementKind::Optional { then, otherwise } => self.optional(printer, then, otherwise),
            ElementKind::OiList { separator, clauses } => {
                let mut before = None;
                for clause in clauses {
                    if self.has_content(clause) {
                        if let Some(literal) = std::mem::replace(&mut before, separator.as_ref()) {
                            self.literal(printer, literal);
                        }
                        self.spacing = Spacing::AFTER_WORD;
                        let is_flag = clause.len() == 2 && self.plan.flag(&clause[1]).is_some();
                        let shown = if is_flag { &clause[..1] } else { clause };
                        shown.iter().for_each(|element| self.element(printer, element, true));
                    }
                }
            }
            _ => self.value(printer, element, !required),
        }
    }

    fn literal(&mut self, printer: &mut Printer<'a>, literal: &str) {
        printer.writer.text(self.spacing.literal(literal));
        printer.writer.text(literal);
    }

    fn optional(
        &mut self,
        printer: &mut Printer<'a>,
        then: &'a [Element],
        otherwise: &'a [Element],
    ) {
        let branch = self.branch(then, otherwise);
        let leader = then.iter().find(|element| !is_whitespace(element));
        for element in branch {
            if leader.is_some_and(|leader| std::ptr::eq(leader, element))
                && self.plan.part(element).is_some()
            {
                self.leader(printer, element);
            } else if !is_anchor(element) || self.plan.flag(element).is_none() {
                self.element(printer, element, true);
            }
        }
    }

    /// An attribute that leads an optional group is read in full, so it is printed in full.
    fn leader(&mut self, printer: &mut Printer<'a>, element: &'a Element) {
        match self.plan.part(element) {
            Some(Part::Attribute(slot)) => self.attribute(printer, slot, spelling(element, true)),
            _ => self.value(printer, element, false),
        }
    }

    fn attribute(
        &mut self,
        printer: &mut Printer<'a>,
        slot: AttributeSlot<'a>,
        spelling: Spelling,
    ) {
        let default = || self.info.default_value(self.op.context, &slot.name);
        if let Some(value) = self.op.attr(&slot.name).or_else(default) {
            printer.writer.text(self.spacing.value());
            self.plan.write(printer, slot, value, spelling);
        }
    }

    /// A variable or a directive. `may_lack` is false within a group that is present.
    fn value(&mut self, printer: &mut Printer<'a>, element: &'a Element, may_lack: bool) {
        let (kind, part) = (&unwrapped(element).kind, self.plan.part(element));
        if let Some(Part::Attribute(slot)) = part {
            let may_lack = may_lack && slot.constraint.is_optional;
            if !may_lack || self.op.attr(&slot.name).is_some() {
                self.attribute(printer, slot, spelling(element, may_lack));
            }
            return;
        }
        let before = (printer.writer.out.len(), self.spacing);
        let blank = self.spacing.value();
        printer.writer.text(blank);
        match (kind, part) {
            (ElementKind::Type(inner), _) => match self.values(inner) {
                ([only], Some(slot))
                    if slot.arity.is_single()
                        && !is_qualified(element)
                        && self.is_stripped(inner) =>
                {
                    printer.stripped_type(self.op.ir.ty(*only));
                }
                (values, slot) => grouped(printer, values, self.groups(slot), Printer::types_of),
            },
            (ElementKind::FunctionalType { inputs, results }, _) => {
                let types = |element| self.op.ir.types(self.values(element).0);
                printer.function_type(&types(inputs), &types(results));
            }
            (ElementKind::Custom { arguments, .. }, _) => {
                let args: Vec<Arg> =
                    arguments.iter().map(|argument| self.argument(argument)).collect();
                if let Some(print) =
                    self.plan.directive(self.op.context, element).and_then(|it| it.print)
                {
                    print(printer, &args);
                }
            }
            (_, Some(Part::Regions(group))) => {
                printer.commas(self.regions(group), |printer, &region| {
                    printer.region(region, true, !self.has_implied_terminator(region));
                })
            }
            (_, Some(Part::Successors(group))) => {
                printer.commas(self.successors(group).iter().copied(), Printer::successor)
            }
            _ => {
                let (values, slot) = self.values(element);
                grouped(printer, values, self.groups(slot), Printer::values);
            }
        }
        // Where LLVM leaves a stray blank before nothing, we leave none.
        if printer.writer.out.len() == before.0 + blank.len() {
            printer.writer.out.truncate(before.0);
            self.spacing = before.1;
        }
    }

    fn has_implied_terminator(&self, region: RegionId) -> bool {
        let ir = self.op.ir;
        let last = ir.blocks(region).first().and_then(|&block| ir.last_op(block)).map(|op| &ir[op]);
        last.zip(self.info.implicit_terminator(self.op.context)).is_some_and(|(last, implied)| {
            *last.name == *implied
                && last.operands.is_empty()
                && last.results.is_empty()
                && last.attributes.is_empty()
        })
    }

    fn argument(&self, element: &Element) -> Arg {
        let mut arg = Arg::default();
        let kind = &unwrapped(element).kind;
        match (kind, self.plan.part(element)) {
            (ElementKind::Cpp(code), _) => arg.cpp.clone_from(code),
            (ElementKind::AttrDict | ElementKind::PropDict, _) => {
                arg.dict = self.op.attributes.clone()
            }
            (_, Some(Part::Attribute(slot))) => arg.attr = self.op.attr(&slot.name).cloned(),
            (_, Some(Part::Regions(group))) => arg.regions = self.regions(group).to_vec(),
            (_, Some(Part::Successors(group))) => arg.successors = self.successors(group).to_vec(),
            _ => {
                let (values, slot) =
                    self.values(if let ElementKind::Type(inner) = kind { inner } else { element });
                (arg.values, arg.types) = (values.to_vec(), self.op.ir.types(values));
                arg.groups = self.groups(slot).unwrap_or_default();
            }
        }
        arg
    }

    /// What `prop-dict`, or else `attr-dict`, shows: whatever the rest of the format does not.
    fn dictionary(&self, properties: bool) -> Dictionary {
        let is_shown = |name: &str| match self.info.is_inherent(name) {
            true => {
                self.plan.has_prop_dict == properties
                    && !self.plan.bound.iter().any(|bound| bound == name)
                    && !self.is_default(name)
            }
            false => !properties,
        };
        let mut shown = Dictionary::default();
        for (name, value) in self.op.attributes.iter().filter(|(name, _)| is_shown(name)) {
            shown.set(name, value.clone());
        }
        shown
    }
}

/// Prints values with `print`, in parenthesised lists if they have `groups`.
fn grouped<'a>(
    printer: &mut Printer<'a>,
    mut values: &[Value],
    groups: Option<Vec<usize>>,
    print: fn(&mut Printer<'a>, &[Value]),
) {
    let Some(groups) = groups else { return print(printer, values) };
    printer.commas(groups, |printer, size| {
        printer.text("(");
        print(printer, values.split_off(..size).unwrap_or_default());
        printer.text(")");
    });
}
