//! Reading an op by its `assemblyFormat`.

use opbook_ods::format::{Element, ElementKind};
use opbook_ods::{self as ods, Arity, Slot};

use super::plan::{AttributeSlot, Group, Part, Plan, TypeSyntax};
use super::{Spelling, is_anchor, is_qualified, is_whitespace, spelling, unwrapped};
use crate::context::op_info::{CoreTrait, OpInfo};
use crate::context::{bare_class, guard};
use crate::parse::lexer::Kind;
use crate::{
    Arg, Attribute, BlockId, Directive, OpState, Operand, Parser, Passed, RegionId, Result, Type,
    ValueParser,
};

/// Reads what follows the op's name into `state`.
pub(crate) fn parse_op<'a>(
    parser: &mut Parser<'a>,
    info: &'a OpInfo,
    plan: &'a Plan,
    state: &mut OpState,
) -> Result<()> {
    let op = &*plan.op;
    let mut reads = parser.spare_reads.pop().unwrap_or_default();
    let count = plan.values.len() + 2;
    reads.resize_with(count.max(reads.len()), Read::default);
    let mut reading = OpReader {
        reads: &mut reads[..count],
        regions: Groups::new(&op.regions),
        successors: Groups::new(&op.successors),
        parser,
        info,
        plan,
        op,
        state,
    };
    plan.elements.iter().try_for_each(|element| reading.element(element, false))?;
    reading.finish_regions();
    reading.resolve()?;
    reads[..count].iter_mut().for_each(Read::clear);
    parser.spare_reads.push(reads);
    Ok(())
}

/// An op that is being read.
pub(super) struct OpReader<'r, 'a> {
    pub(super) parser: &'r mut Parser<'a>,
    pub(super) info: &'a OpInfo,
    pub(super) plan: &'a Plan,
    pub(super) op: &'a ods::Op,
    pub(super) state: &'r mut OpState,
    /// For each operand slot and each result slot, then for all operands and for all results.
    pub(super) reads: &'r mut [Read],
    regions: Groups<RegionId>,
    successors: Groups<BlockId>,
}

/// What has been read for one operand or result slot. The next op reuses its memory.
#[derive(Default)]
pub(crate) struct Read {
    pub(super) operands: Vec<Operand>,
    pub(super) types: Vec<Type>,
    /// For a `VariadicOfVariadic`, the size of each group.
    pub(super) groups: Vec<usize>,
    pub(super) typing: Typing,
}

/// What the types of a [`Read`] mean.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Typing {
    #[default]
    Unknown,
    /// There is one, which every value has.
    Shared,
    /// There is one for each value.
    Listed,
}

/// What has been read for each slot of one kind, or for all of them at once.
struct Groups<T> {
    each: Vec<Vec<T>>,
    all: Vec<T>,
}

impl Read {
    fn clear(&mut self) {
        self.operands.clear();
        self.types.clear();
        self.groups.clear();
        self.typing = Typing::Unknown;
    }

    fn to_arg(&self) -> Arg {
        let Read { operands, types, groups, .. } = self;
        Arg {
            operands: operands.clone(),
            types: types.clone(),
            groups: groups.clone(),
            ..Arg::default()
        }
    }
}

impl<T: Copy> Groups<T> {
    fn new(slots: &[Slot]) -> Self {
        Self { each: slots.iter().map(|_| Vec::new()).collect(), all: Vec::new() }
    }

    fn at(&mut self, group: Group) -> &mut Vec<T> {
        group.map_or(&mut self.all, |position| &mut self.each[position])
    }

    fn flattened(&self) -> Vec<T> {
        if self.each.is_empty() {
            return self.all.clone();
        }
        self.each.iter().flatten().chain(&self.all).copied().collect()
    }
}

fn arity(slots: &[Slot], group: Group) -> &Arity {
    group.map_or(&Arity::Variadic, |position| &slots[position].arity)
}

impl<'a> OpReader<'_, 'a> {
    /// Within a group that is present, even an optional attribute is `required`.
    fn element(&mut self, element: &'a Element, required: bool) -> Result<()> {
        self.read(element, required).map_err(|mut error| {
            // An error from within a region already names its own op.
            if error.details.op.is_none() && error.details.slot.is_none() {
                error.details.slot = self.plan.slot_id(element);
            }
            error
        })
    }

    fn read(&mut self, element: &'a Element, required: bool) -> Result<()> {
        match &unwrapped(element).kind {
            ElementKind::Literal(literal) => self.literal(literal),
            ElementKind::Newline | ElementKind::Space | ElementKind::NoSpace => Ok(()),
            ElementKind::AttrDict => self.attr_dict(false),
            ElementKind::AttrDictWithKeyword => self.attr_dict(true),
            ElementKind::PropDict => self.prop_dict(),
            ElementKind::Type(inner) => self.types(inner, is_qualified(element)),
            ElementKind::FunctionalType { inputs, results } => {
                let (input_types, result_types) = self.parser.function_type()?;
                self.reads[self.position(inputs)?].types = input_types;
                self.reads[self.position(results)?].types = result_types;
                Ok(())
            }
            ElementKind::Custom { name, arguments } => self.custom(element, name, arguments),
            ElementKind::Optional { then, otherwise } => self.optional(then, otherwise),
            ElementKind::OiList { separator, clauses } => {
                self.clauses(clauses, separator.as_deref())
            }
            _ => match self.part(element)? {
                Part::Attribute(slot) => {
                    let may_lack = !required && slot.constraint.is_optional;
                    let spelling = spelling(element, may_lack);
                    if !may_lack || self.plan.is_next(self.parser, slot, spelling) {
                        self.attribute(slot, spelling)?;
                    }
                    Ok(())
                }
                Part::Operands(group) => self.operands(group),
                Part::Regions(group) => self.regions(group),
                Part::Successors(group) => {
                    let is_single = arity(&self.op.successors, group).is_single();
                    *self.successors.at(group) = match self.parser.token.kind {
                        _ if is_single => vec![self.parser.successor()?],
                        Kind::Block => self.parser.separated(Parser::successor)?,
                        _ => Vec::new(),
                    };
                    Ok(())
                }
                Part::Results(_) => Err(self.malformed()),
            },
        }
    }

    fn part(&self, element: &Element) -> Result<Part<AttributeSlot<'a>>> {
        self.plan.part(element).ok_or_else(|| self.malformed())
    }

    fn malformed(&self) -> crate::Error {
        self.parser.unreadable(format!(
            "the assembly format of `{}` does not fit its definition",
            self.op.name
        ))
    }

    fn literal(&mut self, literal: &str) -> Result<()> {
        self.parser.expect(literal).map_err(|error| {
            error.suggesting(self.parser.peek(), [literal].into_iter().filter(|it| it.len() > 3))
        })
    }

    pub(super) fn attribute(&mut self, slot: AttributeSlot<'_>, spelling: Spelling) -> Result<()> {
        let value = self.plan.read(self.parser, slot, spelling)?;
        self.state.attributes.set_shared(slot.plan.name.clone(), value);
        Ok(())
    }

    fn operands(&mut self, group: Group) -> Result<()> {
        let read = &mut self.reads[group.unwrap_or(self.plan.values.len())];
        let parser = &mut *self.parser;
        match arity(&self.op.operands, group) {
            Arity::Optional | Arity::Variadic if !parser.at_operand() => {}
            Arity::Single | Arity::Optional => read.operands.push(parser.operand()?),
            Arity::Variadic => parser.extend_separated(&mut read.operands, Parser::operand)?,
            Arity::VariadicOfVariadic { .. } if !parser.at("(") => {}
            Arity::VariadicOfVariadic { .. } => {
                let lists = parser.separated(|parser| parser.list("(", ")", Parser::operand))?;
                read.groups = lists.iter().map(Vec::len).collect();
                read.operands = lists.concat();
            }
        }
        Ok(())
    }

    /// Hands the regions and successors to the op. A single region that was left out is empty.
    fn finish_regions(&mut self) {
        if self.regions.all.is_empty() {
            for (slot, regions) in self.op.regions.iter().zip(&mut self.regions.each) {
                if regions.is_empty() && !slot.arity.is_variadic() {
                    regions.push(self.parser.ir.new_region());
                }
            }
        }
        self.state.regions = self.regions.flattened();
        self.state.successors = self.successors.flattened();
    }

    fn regions(&mut self, group: Group) -> Result<()> {
        let regions = match arity(&self.op.regions, group) {
            Arity::Single => vec![self.parser.region(&[])?],
            _ if self.parser.at("{") => self.parser.separated(|parser| parser.region(&[]))?,
            _ => Vec::new(),
        };
        regions.iter().for_each(|&region| self.close(region));
        *self.regions.at(group) = regions;
        Ok(())
    }

    /// Adds the terminator or the block that the op's traits imply.
    fn close(&mut self, region: RegionId) {
        if let Some(terminator) = self.info.implicit_terminator(self.parser.context) {
            self.parser.ensure_terminator(region, terminator);
        } else if self.info.has(CoreTrait::SingleBlock) && self.parser.ir.blocks(region).is_empty()
        {
            self.parser.ir.new_block(region, &[]);
        }
    }

    /// The position among the reads of the operands or results that `element` names.
    fn position(&self, element: &Element) -> Result<usize> {
        let all = self.plan.values.len();
        match self.part(element)? {
            Part::Operands(group) => Ok(group.unwrap_or(all)),
            Part::Results(group) => Ok(group.map_or(all + 1, |at| self.op.operands.len() + at)),
            _ => Err(self.malformed()),
        }
    }

    fn types(&mut self, of: &Element, qualified: bool) -> Result<()> {
        let at = self.position(of)?;
        let is_slot = at < self.plan.values.len();
        let arity = if is_slot { &self.plan.value_slot(at).arity } else { &Arity::Variadic };
        let (parser, types) = (&mut *self.parser, &mut self.reads[at].types);
        types.clear();
        match arity {
            Arity::Optional if !parser.at_type() => {}
            Arity::Single if !qualified => types.push(single_type(parser, self.plan, at)?),
            Arity::Single | Arity::Optional => types.push(parser.ty()?),
            Arity::VariadicOfVariadic { .. } if !parser.at("(") => {}
            Arity::VariadicOfVariadic { .. } => {
                *types = parser.separated(|parser| parser.list("(", ")", Parser::ty))?.concat();
            }
            Arity::Variadic => parser.extend_separated(types, Parser::ty)?,
        }
        Ok(())
    }

    pub(super) fn set_flag(&mut self, slot: AttributeSlot<'_>) {
        self.state.attributes.set_shared(slot.plan.name.clone(), Attribute::unit());
    }

    fn optional(&mut self, then: &'a [Element], otherwise: &'a [Element]) -> Result<()> {
        let first = then
            .iter()
            .position(|element| !is_whitespace(element))
            .ok_or_else(|| self.malformed())?;
        let rest = if self.leads(&then[first])? { &then[first + 1..] } else { otherwise };
        for element in rest {
            match self.plan.flag(element).filter(|_| is_anchor(element)) {
                Some(slot) => self.set_flag(slot),
                None => self.element(element, true)?,
            }
        }
        Ok(())
    }

    /// Reads the first element of an optional group, if it is there.
    fn leads(&mut self, element: &'a Element) -> Result<bool> {
        let start = self.parser.token.start;
        let present = match (&unwrapped(element).kind, self.plan.part(element)) {
            (ElementKind::Literal(literal), _) => {
                let present = self.parser.eat(literal);
                if !present {
                    self.parser.leave_out(literal);
                }
                return Ok(present);
            }
            (_, Some(Part::Attribute(slot))) => {
                let spelling = spelling(element, true);
                let present = self.plan.is_next(self.parser, slot, spelling);
                return if present {
                    self.attribute(slot, spelling).map(|()| true)
                } else {
                    Ok(false)
                };
            }
            (ElementKind::Custom { name, arguments }, _) => {
                let outcome = self.custom(element, name, arguments);
                let moved = self.parser.token.start != start;
                return match outcome {
                    Err(error) if moved || error.kind != crate::ErrorKind::Syntax => Err(error),
                    _ => Ok(moved),
                };
            }
            (ElementKind::Type(_), _) => self.parser.at_type(),
            (_, Some(Part::Regions(_))) => self.parser.at("{"),
            (_, Some(Part::Operands(_))) => self.parser.at_operand() || self.parser.at("("),
            _ => true,
        };
        if present {
            self.element(element, true)?;
        }
        Ok(self.parser.token.start != start)
    }

    fn clauses(&mut self, clauses: &'a [Vec<Element>], separator: Option<&'a str>) -> Result<()> {
        let keyword = |clause: &'a [Element]| match &clause.first()?.kind {
            ElementKind::Literal(keyword) => Some(keyword.as_str()),
            _ => None,
        };
        let mut seen = Vec::new();
        while let Some(clause) =
            clauses.iter().find(|clause| keyword(clause) == Some(self.parser.peek()))
        {
            if seen.contains(&self.parser.peek()) {
                let message = format!("`{}` clause can appear at most once", self.parser.peek());
                return Err(self.parser.error(message));
            }
            seen.push(self.parser.bump());
            match (&clause[1..], clause.last().and_then(|last| self.plan.flag(last))) {
                ([_], Some(slot)) => self.set_flag(slot),
                (rest, _) => rest.iter().try_for_each(|element| self.element(element, true))?,
            }
            let Some(separator) = separator else { continue };
            let is_separated = self.parser.eat(separator);
            let has_more = clauses.iter().any(|it| keyword(it) == Some(self.parser.peek()));
            match (is_separated, has_more) {
                (false, true) => return Err(self.parser.expected_token(separator)),
                (true, false) => {
                    let unused =
                        clauses.iter().filter_map(|it| keyword(it)).filter(|it| !seen.contains(it));
                    return Err(self.parser.expected_one_of(&unused.collect::<Vec<_>>()));
                }
                _ => {}
            }
        }
        let unused = clauses.iter().filter_map(|it| keyword(it)).filter(|it| !seen.contains(it));
        unused.for_each(|keyword| self.parser.leave_out(keyword));
        Ok(())
    }

    fn custom(&mut self, element: &Element, name: &str, arguments: &'a [Element]) -> Result<()> {
        let mut args = Vec::new();
        for argument in arguments {
            args.push(match (&unwrapped(argument).kind, self.plan.part(argument)) {
                (ElementKind::Type(inner), _) => self.reads[self.position(inner)?].to_arg(),
                (ElementKind::Cpp(code), _) => Arg { cpp: code.clone(), ..Arg::default() },
                (_, Some(Part::Operands(_))) => self.reads[self.position(argument)?].to_arg(),
                (_, Some(Part::Regions(group))) => {
                    Arg { regions: self.regions.at(group).clone(), ..Arg::default() }
                }
                (_, Some(Part::Successors(group))) => {
                    Arg { successors: self.successors.at(group).clone(), ..Arg::default() }
                }
                (_, Some(Part::Attribute(slot))) => {
                    let attr = self.state.attributes.get(&slot.name).cloned();
                    Arg { attr, name: slot.name.clone(), ..Arg::default() }
                }
                _ => Arg { dict: self.state.attributes.clone(), ..Arg::default() },
            });
        }
        if let Some(native) = self.plan.directive(self.parser.context, element) {
            let tested = self.info.dialect.tested(native.releases);
            // Whatever follows may be misread too, if this release changed the directive.
            self.parser.current.untested |= !tested;
            (native.parse)(self.parser, &mut args)
                .map_err(|error| guard(error, tested || self.parser.current.failed_within))?;
        } else {
            let op = self.op;
            let passed = arguments.iter().map(|argument| passed(self.plan, argument)).collect();
            let directive = Directive { name, dialect: &op.dialect, op: Some(op), passed };
            let interpreter = self.parser.context.interpreter(&op.dialect);
            let outcome =
                interpreter.and_then(|it| it.directive(self.parser, &directive, &mut args));
            outcome.ok_or_else(|| {
                self.parser.unreadable(format!("`{}` has C++ syntax: `custom<{name}>`", op.name))
            })??;
        }
        for (argument, arg) in arguments.iter().zip(args) {
            if !matches!(argument.kind, ElementKind::Ref(_)) {
                self.take_back(argument, arg)?;
            }
        }
        Ok(())
    }

    /// Keeps what a directive has left in one of its arguments.
    fn take_back(&mut self, argument: &Element, arg: Arg) -> Result<()> {
        match (&unwrapped(argument).kind, self.plan.part(argument)) {
            (ElementKind::Type(inner), _) => self.reads[self.position(inner)?].types = arg.types,
            (_, Some(Part::Operands(_))) => {
                let read = &mut self.reads[self.position(argument)?];
                (read.operands, read.groups) = (arg.operands, arg.groups);
            }
            (_, Some(Part::Regions(group))) => *self.regions.at(group) = arg.regions,
            (_, Some(Part::Successors(group))) => *self.successors.at(group) = arg.successors,
            (_, Some(Part::Attribute(slot))) => {
                if let Some(value) = arg.attr {
                    self.state.attributes.set_shared(slot.plan.name.clone(), value);
                }
            }
            _ => {
                for (name, value) in arg.dict.iter() {
                    self.state.attributes.set(name, value.clone());
                }
            }
        }
        Ok(())
    }
}

/// What an argument of a directive stands for.
fn passed<'a>(plan: &'a Plan, argument: &Element) -> Passed<'a> {
    let op = &*plan.op;
    match (&unwrapped(argument).kind, plan.part(argument)) {
        (ElementKind::Type(inner), _) => match plan.part(inner) {
            Some(Part::Operands(group)) => Passed::OperandTypes(arity(&op.operands, group)),
            Some(Part::Results(group)) => Passed::ResultTypes(arity(&op.results, group)),
            _ => Passed::Other,
        },
        (ElementKind::Cpp(_), _) => Passed::Cpp,
        (ElementKind::AttrDict, _) => Passed::AttrDict,
        (_, Some(Part::Operands(group))) => Passed::Operands(arity(&op.operands, group)),
        (_, Some(Part::Regions(group))) => Passed::Regions(arity(&op.regions, group)),
        (_, Some(Part::Successors(group))) => Passed::Successors(arity(&op.successors, group)),
        (_, Some(Part::Attribute(slot))) => Passed::Attribute(slot.slot),
        _ => Passed::Other,
    }
}

fn single_type(parser: &mut Parser<'_>, plan: &Plan, at: usize) -> Result<Type> {
    match plan.type_syntax(parser.context, at) {
        TypeSyntax::Stripped(name) => return parser.stripped_type(name),
        TypeSyntax::ByClass if parser.token.kind != Kind::Bang => {}
        _ => return parser.ty(),
    }
    let constraint = &plan.value_slot(at).constraint;
    let function = ValueParser::Class(&constraint.cpp_type);
    if let Some(param) = parser.interpret(&plan.op.dialect, function, None) {
        return Ok(param?.as_type().cloned().unwrap_or_else(Type::unknown));
    }
    // To a class's own parser, `i32` may mean something else than it does to MLIR.
    let reason = format!("C++ decides how a `{}` is written", bare_class(&constraint.cpp_type));
    let unreadable = parser.unreadable(reason);
    let ty = parser.ty().map_err(|_| unreadable)?;
    let scope = plan.scope(parser.context);
    let fits = constraint.predicate.as_ref().and_then(|it| scope.holds(it, ty.clone().into()));
    Ok(if fits == Some(true) { ty } else { Type::unknown() })
}
