//! Reading an op by its `assemblyFormat`.

use opbook_ods::format::{Element, ElementKind};
use opbook_ods::{self as ods, Arity, Constraint, Slot};

use super::{
    Group, Part, Spelling, attribute, directive, flag, is_anchor, is_qualified, is_whitespace,
    part, slot_id, spelling, unwrapped,
};
use crate::context::{OpInfo, bare_class, guard};
use crate::cpp::Scope;
use crate::parse::lexer::Kind;
use crate::{
    Arg, Attribute, Directive, OpState, Parser, Passed, RegionId, Result, Type, ValueParser,
};

/// Reads what follows the op's name into `state`.
pub(crate) fn parse_op<'a>(
    parser: &mut Parser<'a>,
    info: &'a OpInfo,
    op: &'a ods::Op,
    elements: &'a [Element],
    state: &mut OpState,
) -> Result<()> {
    let mut reading = Reading {
        scope: Scope::new(parser.context, &op.dialect),
        operands: Groups::new(&op.operands),
        results: Groups::new(&op.results),
        regions: Groups::new(&op.regions),
        successors: Groups::new(&op.successors),
        parser,
        info,
        op,
        state,
    };
    elements.iter().try_for_each(|element| reading.element(element, false))?;
    for (position, slot) in
        op.regions.iter().enumerate().filter(|_| reading.regions.all.regions.is_empty())
    {
        let regions = &mut reading.regions.each[position].regions;
        if regions.is_empty() && !slot.arity.is_variadic() {
            regions.push(reading.parser.ir.new_region());
        }
    }
    reading.state.regions =
        reading.regions.iter().flat_map(|it| it.regions.iter().copied()).collect();
    reading.state.successors =
        reading.successors.iter().flat_map(|it| it.successors.iter().copied()).collect();
    reading.resolve(elements)
}

/// An op that is being read.
pub(super) struct Reading<'r, 'a> {
    pub(super) parser: &'r mut Parser<'a>,
    pub(super) scope: Scope<'a>,
    pub(super) info: &'a OpInfo,
    pub(super) op: &'a ods::Op,
    pub(super) state: &'r mut OpState,
    pub(super) operands: Groups,
    pub(super) results: Groups,
    regions: Groups,
    successors: Groups,
}

/// What has been read for each slot of one kind, or for all of them at once.
pub(super) struct Groups {
    pub(super) each: Vec<Arg>,
    pub(super) all: Arg,
}

impl Groups {
    fn new(slots: &[Slot]) -> Self {
        Self { each: vec![Arg::default(); slots.len()], all: Arg::default() }
    }

    fn at(&mut self, group: Group) -> &mut Arg {
        group.map_or(&mut self.all, |position| &mut self.each[position])
    }

    fn iter(&self) -> impl Iterator<Item = &Arg> {
        self.each.iter().chain([&self.all])
    }
}

fn arity(slots: &[Slot], group: Group) -> &Arity {
    group.map_or(&Arity::Variadic, |position| &slots[position].arity)
}

impl<'a> Reading<'_, 'a> {
    /// Within a group that is present, even an optional attribute is `required`.
    fn element(&mut self, element: &'a Element, required: bool) -> Result<()> {
        self.read(element, required).map_err(|mut error| {
            // An error from within a region already names its own op.
            if error.details.op.is_none() && error.details.slot.is_none() {
                error.details.slot = slot_id(self.op, element);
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
                self.typed(inputs)?.0.types = input_types;
                self.typed(results)?.0.types = result_types;
                Ok(())
            }
            ElementKind::Custom { name, arguments } => self.custom(name, arguments),
            ElementKind::Optional { then, otherwise } => self.optional(then, otherwise),
            ElementKind::OiList { separator, clauses } => {
                self.clauses(clauses, separator.as_deref())
            }
            _ => match self.part(element)? {
                Part::Attribute(slot) => {
                    let may_lack = !required && slot.constraint.is_optional;
                    let spelling = spelling(element, may_lack);
                    if !may_lack || attribute::is_next(self.parser, &self.scope, slot, spelling) {
                        self.attribute(slot, spelling)?;
                    }
                    Ok(())
                }
                Part::Operands(group) => self.operands(group),
                Part::Regions(group) => self.regions(group),
                Part::Successors(group) => {
                    let is_single = arity(&self.op.successors, group).is_single();
                    self.successors.at(group).successors = match self.parser.token.kind {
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

    fn part(&self, element: &Element) -> Result<Part<'a>> {
        part(self.op, element).ok_or_else(|| self.malformed())
    }

    fn malformed(&self) -> crate::Error {
        self.parser.unreadable(format!(
            "the assembly format of `{}` does not fit its definition",
            self.op.name
        ))
    }

    fn literal(&mut self, literal: &str) -> Result<()> {
        let found = self.parser.peek();
        self.parser.expect(literal).map_err(|error| {
            error.suggesting(found, [literal].into_iter().filter(|it| it.len() > 3))
        })
    }

    pub(super) fn attribute(&mut self, slot: &Slot, spelling: Spelling) -> Result<()> {
        let value = attribute::read(self.parser, &self.scope, slot, spelling)?;
        self.state.attributes.set(&slot.name, value);
        Ok(())
    }

    fn operands(&mut self, group: Group) -> Result<()> {
        let (parser, arg) = (&mut *self.parser, self.operands.at(group));
        arg.operands = match arity(&self.op.operands, group) {
            Arity::Optional if !parser.at_operand() => Vec::new(),
            Arity::Single | Arity::Optional => vec![parser.operand()?],
            Arity::Variadic => parser.operands()?,
            Arity::VariadicOfVariadic { .. } if !parser.at("(") => Vec::new(),
            Arity::VariadicOfVariadic { .. } => {
                let lists = parser.separated(|parser| parser.list("(", ")", Parser::operand))?;
                arg.groups = lists.iter().map(Vec::len).collect();
                lists.concat()
            }
        };
        Ok(())
    }

    fn regions(&mut self, group: Group) -> Result<()> {
        let regions = match arity(&self.op.regions, group) {
            Arity::Single => vec![self.parser.region(&[])?],
            _ if self.parser.at("{") => self.parser.separated(|parser| parser.region(&[]))?,
            _ => Vec::new(),
        };
        regions.iter().for_each(|&region| self.close(region));
        self.regions.at(group).regions = regions;
        Ok(())
    }

    /// Adds the terminator or the block that the op's traits imply.
    fn close(&mut self, region: RegionId) {
        if let Some(terminator) = self.parser.context.implicit_terminator(self.op) {
            self.parser.ensure_terminator(region, &terminator.name);
        } else if self.op.has_trait("SingleBlock") && self.parser.ir.blocks(region).is_empty() {
            self.parser.ir.new_block(region, &[]);
        }
    }

    /// Where the types of the operands or results that `element` names go.
    fn typed(&mut self, element: &Element) -> Result<(&mut Arg, Option<&'a Slot>)> {
        match self.part(element)? {
            Part::Operands(group) => {
                Ok((self.operands.at(group), group.map(|at| &self.op.operands[at])))
            }
            Part::Results(group) => {
                Ok((self.results.at(group), group.map(|at| &self.op.results[at])))
            }
            _ => Err(self.malformed()),
        }
    }

    fn types(&mut self, of: &Element, qualified: bool) -> Result<()> {
        let slot = self.typed(of)?.1;
        let parser = &mut *self.parser;
        let types = match slot.map(|slot| (&slot.arity, &slot.constraint)) {
            Some((Arity::Optional, _)) if !parser.at_type() => Vec::new(),
            Some((Arity::Single, constraint)) if !qualified => {
                vec![single_type(parser, &self.scope, constraint)?]
            }
            Some((Arity::Single | Arity::Optional, _)) => vec![parser.ty()?],
            Some((Arity::VariadicOfVariadic { .. }, _)) if !parser.at("(") => Vec::new(),
            Some((Arity::VariadicOfVariadic { .. }, _)) => {
                parser.separated(|parser| parser.list("(", ")", Parser::ty))?.concat()
            }
            Some((Arity::Variadic, _)) | None => parser.types()?,
        };
        self.typed(of)?.0.types = types;
        Ok(())
    }

    fn optional(&mut self, then: &'a [Element], otherwise: &'a [Element]) -> Result<()> {
        let first = then
            .iter()
            .position(|element| !is_whitespace(element))
            .ok_or_else(|| self.malformed())?;
        let rest = if self.leads(&then[first])? { &then[first + 1..] } else { otherwise };
        for element in rest {
            match flag(self.op, element).filter(|_| is_anchor(element)) {
                Some(slot) => drop(self.state.attributes.set(&slot.name, Attribute::unit())),
                None => self.element(element, true)?,
            }
        }
        Ok(())
    }

    /// Reads the first element of an optional group, if it is there.
    fn leads(&mut self, element: &'a Element) -> Result<bool> {
        let start = self.parser.token.start;
        let present = match (&unwrapped(element).kind, part(self.op, element)) {
            (ElementKind::Literal(literal), _) => {
                let present = self.parser.eat(literal);
                if !present {
                    self.parser.leave_out(literal);
                }
                return Ok(present);
            }
            (_, Some(Part::Attribute(slot))) => {
                let spelling = spelling(element, true);
                let present = attribute::is_next(self.parser, &self.scope, slot, spelling);
                return if present {
                    self.attribute(slot, spelling).map(|()| true)
                } else {
                    Ok(false)
                };
            }
            (ElementKind::Custom { name, arguments }, _) => {
                let outcome = self.custom(name, arguments);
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
            match (&clause[1..], clause.last().and_then(|last| flag(self.op, last))) {
                ([_], Some(slot)) => drop(self.state.attributes.set(&slot.name, Attribute::unit())),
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

    fn custom(&mut self, name: &str, arguments: &'a [Element]) -> Result<()> {
        let mut args = Vec::new();
        for argument in arguments {
            args.push(match (&unwrapped(argument).kind, part(self.op, argument)) {
                (ElementKind::Type(inner), _) => self.typed(inner)?.0.clone(),
                (ElementKind::Cpp(code), _) => Arg { cpp: code.clone(), ..Arg::default() },
                (_, Some(Part::Operands(group))) => self.operands.at(group).clone(),
                (_, Some(Part::Regions(group))) => self.regions.at(group).clone(),
                (_, Some(Part::Successors(group))) => self.successors.at(group).clone(),
                (_, Some(Part::Attribute(slot))) => {
                    let attr = self.state.attributes.get(&slot.name).cloned();
                    Arg { attr, name: slot.name.clone(), ..Arg::default() }
                }
                _ => Arg { dict: self.state.attributes.clone(), ..Arg::default() },
            });
        }
        if let Some(native) = directive(self.parser.context, self.op, name, arguments) {
            let tested = self.info.dialect.tested(native.releases);
            // Whatever follows may be misread too, if this release changed the directive.
            self.parser.current.untested |= !tested;
            (native.parse)(self.parser, &mut args)
                .map_err(|error| guard(error, tested || self.parser.current.failed_within))?;
        } else {
            let op = self.op;
            let passed = arguments.iter().map(|argument| passed(op, argument)).collect();
            let directive = Directive { name, dialect: &op.dialect, op: Some(op), passed };
            let interpreter = self.parser.context.interpreter(&op.dialect);
            let outcome =
                interpreter.and_then(|it| it.directive(self.parser, &directive, &mut args));
            outcome.ok_or_else(|| {
                self.parser.unreadable(format!("`{}` has C++ syntax: `custom<{name}>`", op.name))
            })??;
        }
        for (argument, arg) in arguments.iter().zip(args) {
            match (&argument.kind, &unwrapped(argument).kind, part(self.op, argument)) {
                (ElementKind::Ref(_), ..) => {}
                (_, ElementKind::Type(inner), _) => self.typed(inner)?.0.types = arg.types,
                (_, _, Some(Part::Operands(group))) => {
                    let own = self.operands.at(group);
                    (own.operands, own.groups) = (arg.operands, arg.groups);
                }
                (_, _, Some(Part::Regions(group))) => self.regions.at(group).regions = arg.regions,
                (_, _, Some(Part::Successors(group))) => {
                    self.successors.at(group).successors = arg.successors
                }
                (_, _, Some(Part::Attribute(slot))) => {
                    drop(arg.attr.map(|value| self.state.attributes.set(&slot.name, value)))
                }
                _ => arg
                    .dict
                    .iter()
                    .for_each(|(name, value)| drop(self.state.attributes.set(name, value.clone()))),
            }
        }
        Ok(())
    }
}

/// What an argument of a directive stands for.
fn passed<'a>(op: &'a ods::Op, argument: &Element) -> Passed<'a> {
    match (&unwrapped(argument).kind, part(op, argument)) {
        (ElementKind::Type(inner), _) => match part(op, inner) {
            Some(Part::Operands(group)) => Passed::OperandTypes(arity(&op.operands, group)),
            Some(Part::Results(group)) => Passed::ResultTypes(arity(&op.results, group)),
            _ => Passed::Other,
        },
        (ElementKind::Cpp(_), _) => Passed::Cpp,
        (ElementKind::AttrDict, _) => Passed::AttrDict,
        (_, Some(Part::Operands(group))) => Passed::Operands(arity(&op.operands, group)),
        (_, Some(Part::Regions(group))) => Passed::Regions(arity(&op.regions, group)),
        (_, Some(Part::Successors(group))) => Passed::Successors(arity(&op.successors, group)),
        (_, Some(Part::Attribute(slot))) => Passed::Attribute(slot),
        _ => Passed::Other,
    }
}

/// The name of the dialect's type that a constraint allows, if that type has a syntax of its own.
pub(super) fn strippable<'a>(scope: &Scope<'a>, constraint: &'a Constraint) -> Option<&'a str> {
    let own = constraint
        .definition
        .as_ref()
        .filter(|it| bare_class(&it.cpp_type) == bare_class(&constraint.cpp_type));
    let definition = own.or_else(|| scope.definition(&constraint.cpp_type))?;
    definition
        .name
        .strip_prefix('!')
        .filter(|_| definition.has_cpp_parser || definition.assembly_format.is_some())
}

fn single_type(
    parser: &mut Parser<'_>,
    scope: &Scope<'_>,
    constraint: &Constraint,
) -> Result<Type> {
    if let Some(name) = strippable(scope, constraint) {
        return parser.stripped_type(name);
    }
    if parser.token.kind == Kind::Bang || !scope.may_have_parser(&constraint.cpp_type) {
        return parser.ty();
    }
    if let Some(param) =
        parser.interpret(scope.dialect, ValueParser::Class(&constraint.cpp_type), None)
    {
        return Ok(param?.as_type().cloned().unwrap_or_else(Type::unknown));
    }
    // To a class's own parser, `i32` may mean something else than it does to MLIR.
    let reason = format!("C++ decides how a `{}` is written", bare_class(&constraint.cpp_type));
    let unreadable = parser.unreadable(reason);
    let ty = parser.ty().map_err(|_| unreadable)?;
    let fits = constraint.predicate.as_ref().and_then(|it| scope.holds(it, ty.clone().into()));
    Ok(if fits == Some(true) { ty } else { Type::unknown() })
}
