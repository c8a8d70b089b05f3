//! Where MLIR's generated code calls a project's C++: what it passes, and what it takes back.

use std::rc::Rc;

use opbook_ir::{
    self as ir, Arg, Attribute, Dictionary, Directive, Interpreter, OpState, Param, Parser, Passed,
    Type, ValueParser,
};
use opbook_ods::{self as ods, Arity, ConstraintKind, Parameter, Slot};

use crate::index::split;
use crate::machine::{Callee, Frame, Known, Machine, Place, Record, Run, Stop, Ty, Val};
use crate::program::{Asker, ClassKind, Program};

impl Interpreter for Program {
    fn op(
        &self,
        parser: &mut Parser<'_>,
        op: &ods::Op,
        state: &mut OpState,
    ) -> Option<ir::Result<()>> {
        let context = parser.context();
        let op = context.dialect(&op.dialect.name)?.model.op(&op.name)?;
        let mut machine = self.machine(parser, &op.dialect);
        let class = Ty::Class(self.class(ClassKind::Op(op.clone())), Rc::default());
        let functions = machine.member_functions(&class, "parse");
        functions.iter().find(|function| function.item.has_body())?;
        let outcome = machine.run_op(op, &functions, state);
        Some(machine.conclude(&|| format!("`{}`", op.name), outcome))
    }

    fn directive(
        &self,
        parser: &mut Parser<'_>,
        directive: &Directive<'_>,
        arguments: &mut [Arg],
    ) -> Option<ir::Result<()>> {
        let context = parser.context();
        let model = &context.dialect(&directive.dialect.name)?.model;
        let mut machine = self.machine(parser, model.dialect(&directive.dialect.name)?);
        let outcome = machine.run_directive(directive, arguments);
        let is_missing =
            matches!(outcome, Err(Stop::Unknown)) && machine.parser.range().start == machine.start;
        let subject = || format!("`custom<{}>`", directive.name);
        (!is_missing).then(|| machine.conclude(&subject, outcome))
    }

    fn value(
        &self,
        parser: &mut Parser<'_>,
        dialect: &ods::Dialect,
        function: ValueParser<'_>,
        ty: Option<&Type>,
    ) -> Option<ir::Result<Param>> {
        let context = parser.context();
        let dialect = context.dialect(&dialect.name)?.model.dialect(&dialect.name)?;
        let mut machine = self.machine(parser, dialect);
        let outcome = match function {
            ValueParser::DialectType => machine.run_dialect(dialect, None),
            ValueParser::DialectAttribute => machine.run_dialect(dialect, Some(ty)),
            ValueParser::Class(class) => machine.run_class(class, ty),
            ValueParser::Parameter(parameter) => machine.run_parameter(parameter),
        };
        let is_missing =
            matches!(outcome, Err(Stop::Unknown)) && machine.parser.range().start == machine.start;
        let subject = || match function {
            ValueParser::Class(class) => format!("`{}`", class.rsplit(':').next().unwrap_or(class)),
            ValueParser::Parameter(parameter) => format!("the parameter `{}`", parameter.name),
            _ => format!("the dialect `{}`", dialect.name),
        };
        (!is_missing).then(|| machine.conclude(&subject, outcome))
    }
}

impl Program {
    fn machine<'p, 'a>(
        &'p self,
        parser: &'p mut Parser<'a>,
        dialect: &'p ods::Dialect,
    ) -> Machine<'p, 'a> {
        let asker = Asker { context: parser.context(), dialect };
        let scope = &self.snippet(&dialect.origin, &split(&dialect.cpp_namespace), "").scope;
        Machine::new(parser, self, asker, Frame::new(scope, None))
    }
}

/// Each `run_…` gives `None` if the C++ fails, and [`Stop::Unknown`] if there is no such C++.
impl<'p> Machine<'p, '_> {
    /// Whether a parse function that gave `result` has not failed. `true` is a failure, as ever.
    fn has_succeeded(&mut self, result: Place) -> bool {
        let result = self.target(result).unwrap_or(result);
        let truth = self.truth(result);
        if truth.is_none() {
            self.doubt();
        }
        truth != Some(true)
    }

    fn run_op(
        &mut self,
        op: &'p ods::Op,
        functions: &[Callee<'p>],
        state: &mut OpState,
    ) -> Run<'p, Option<()>> {
        let (parser, built) =
            (self.temporary(Val::Parser), self.default(&Ty::Record(Record::OperationState))?);
        self.set(self.field(built, "name")?, Val::text(&op.name));
        self.set(self.field(built, "location")?, Attribute::unknown());
        let result = self.call_overloaded(functions, None, &[], &[parser, built])?;
        if !self.has_succeeded(result) {
            return Ok(None);
        }
        let mut is_known = !self.has_lost_regions;
        let mut list = |name: &str| self.items(self.field(built, name)?);
        let [operands, regions, successors] = ["operands", "regions", "successors"].map(&mut list);
        is_known &= operands.is_ok() && regions.is_ok() && successors.is_ok();
        for &part in [operands, regions, successors].iter().flatten().flat_map(|list| list.iter()) {
            match *self.get(self.target(part).unwrap_or(part)) {
                Val::Value(value) => state.operands.push(value),
                Val::Region(region) => state.regions.push(region),
                Val::Block(block) => state.successors.push(block),
                _ => is_known = false,
            }
        }
        state.result_types = self.mlir_types(self.field(built, "types")?).unwrap_or_else(|_| {
            let singles = op.results.iter().filter(|slot| slot.arity.is_single()).count();
            let named = self.parser.named_results();
            is_known &= singles == op.results.len() && (named == 0 || named == singles);
            vec![Type::unknown(); if named == 0 { singles } else { named }]
        });
        let properties = self.field(built, "properties")?;
        is_known &=
            self.is_null(self.field(built, "propertiesAttr")?) && !self.is_unknown(properties);
        is_known &=
            self.take_attributes(op, self.field(built, "attributes")?, &mut state.attributes);
        if let Ok(properties) = self.target(properties) {
            is_known &= self.take_properties(op, properties, &mut state.attributes)?;
        }
        if state.result_types.iter().any(Type::is_unknown) || !is_known {
            self.doubt();
        }
        if !is_known {
            self.parser.skip_verification();
        }
        Ok(Some(()))
    }

    /// Returns whether enough of them is known for the op to be verified.
    fn take_attributes(&mut self, op: &ods::Op, list: Place, into: &mut Dictionary) -> bool {
        let Val::Attributes { entries, is_open } = self.get(list).clone() else { return false };
        *into = Rc::unwrap_or_clone(entries);
        let sizes = [
            ("AttrSizedOperandSegments", "operandSegmentSizes"),
            ("AttrSizedResultSegments", "resultSegmentSizes"),
        ];
        let lacks_sizes = sizes.iter().any(|(name, attribute)| {
            op.has_trait(name) && into.get(attribute).map_or(is_open, Attribute::is_unknown)
        });
        if is_open {
            self.doubt();
            self.parser.skip_printing();
            for slot in
                op.attributes.iter().chain(&op.properties).filter(|slot| slot.arity.is_single())
            {
                if into.get(&slot.name).is_none() {
                    into.set(&slot.name, Attribute::unknown());
                }
            }
        }
        !lacks_sizes
    }

    fn take_properties(
        &mut self,
        op: &ods::Op,
        properties: Place,
        into: &mut Dictionary,
    ) -> Run<'p, bool> {
        for slot in op.attributes.iter().chain(&op.properties) {
            let value = self.slot_value(slot, self.field(properties, &slot.name)?)?;
            // MLIR sets the properties first, and then the attributes.
            if let Some(value) =
                value.filter(|_| into.get(&slot.name).is_none_or(Attribute::is_unknown))
            {
                into.set(&slot.name, value);
            }
        }
        for (name, attribute) in [
            ("AttrSizedOperandSegments", "operandSegmentSizes"),
            ("AttrSizedResultSegments", "resultSegmentSizes"),
        ] {
            if op.has_trait(name) && into.get(attribute).is_none() {
                let sizes = self.items(self.field(properties, attribute)?);
                let sizes = sizes.and_then(|sizes| {
                    sizes.iter().map(|&size| self.int(size)).collect::<Run<Vec<_>>>()
                });
                let Ok(sizes) = sizes else { return Ok(false) };
                into.set(
                    attribute,
                    Attribute::dense_array(32, sizes.into_iter().map(|size| size as i64)),
                );
            }
        }
        Ok(true)
    }

    /// The attribute for what C++ keeps in an attribute's or a property's variable.
    fn slot_value(&mut self, slot: &Slot, place: Place) -> Run<'p, Option<Attribute>> {
        if slot.constraint.kind != ConstraintKind::Property {
            return Ok((!self.is_null(place)).then(|| self.attribute(place)));
        }
        let param = self.param(place)?;
        let attribute = self.asker.context.builtins(self.asker.dialect).property(slot, &param);
        Ok(Some(attribute.unwrap_or_else(Attribute::unknown)))
    }

    fn run_directive(
        &mut self,
        directive: &Directive<'_>,
        arguments: &mut [Arg],
    ) -> Run<'p, Option<()>> {
        let name = format!("parse{}", directive.name);
        let mut tiers: Vec<_> = self
            .program
            .free_functions(self.asker, &name)
            .iter()
            .map(|it| Callee::free(it))
            .collect();
        let model = &self.asker.context.dialect(&directive.dialect.name).known()?.model;
        if let Some(op) = directive.op.and_then(|op| model.op(&op.name)) {
            let class = Ty::Class(self.program.class(ClassKind::Op(op.clone())), Rc::default());
            tiers.insert(0, self.member_functions(&class, &name));
            self.frame.class = Some(class);
        }
        let mut places = vec![self.temporary(Val::Parser)];
        for (&passed, argument) in directive.passed.iter().zip(&*arguments) {
            places.push(self.pass(directive, passed, argument)?);
        }
        let mut calls = tiers.iter().map(|tier| self.try_overloads(tier, None, &[], &places));
        let result = match calls.find_map(Result::transpose) {
            Some(result) => result?,
            None => self.helper(&name, &places).map_err(|stop| {
                let function =
                    tiers.iter().flatten().next().filter(|_| matches!(stop, Stop::Unknown));
                function.map_or(stop, |it| it.lost("how the arguments fit its parameters"))
            })?,
        };
        if !self.has_succeeded(result) {
            return Ok(None);
        }
        for ((&passed, argument), &place) in
            directive.passed.iter().zip(arguments).zip(&places[1..])
        {
            self.take_back(directive, passed, place, argument).map_err(|stop| match stop {
                Stop::Unknown => self.lost("what it reads into an argument"),
                stop => stop,
            })?;
        }
        if self.has_lost_regions {
            self.doubt();
            self.parser.skip_verification();
        }
        Ok(Some(()))
    }

    /// A type that the dialect's `.td` names.
    fn type_in_dialect(&mut self, text: &str) -> Run<'p, Ty<'p>> {
        let dialect = self.asker.dialect;
        self.type_in(&dialect.origin, &self.frame.scope.path, None, text)
    }

    /// The value of an expression in the dialect's `.td`.
    fn evaluate_snippet(&mut self, code: &str) -> Run<'p, Place> {
        let snippet =
            self.program.snippet(&self.asker.dialect.origin, &self.frame.scope.path, code);
        let mut frame = Frame::new(&snippet.scope, self.frame.class.clone());
        let parser = self.temporary(Val::Parser);
        frame.locals = vec![("$_parser", parser), ("odsParser", parser), ("parser", parser)];
        self.within(frame, |machine| machine.evaluate(snippet.expr.as_ref().known()?))
    }

    /// The variable that generated code passes for an argument, with what has been read into it.
    fn pass(
        &mut self,
        directive: &Directive<'_>,
        passed: Passed<'_>,
        argument: &Arg,
    ) -> Run<'p, Place> {
        let (item, items, arity): (Ty, Vec<Place>, _) = match passed {
            Passed::Operands(arity) => {
                let operands = argument.operands.iter().map(|&it| self.new_operand(it)).collect();
                (Ty::Record(Record::Operand), operands, arity)
            }
            Passed::OperandTypes(arity) | Passed::ResultTypes(arity) => (
                Ty::TYPE,
                argument.types.iter().map(|ty| self.temporary(ty.clone())).collect(),
                arity,
            ),
            Passed::Regions(arity) => {
                let mut regions: Vec<_> =
                    argument.regions.iter().map(|&it| self.temporary(Val::Region(it))).collect();
                if !arity.is_variadic() {
                    return regions.pop().map_or_else(|| self.default(&Ty::Region), Ok);
                }
                (
                    Ty::Region.pointer(),
                    regions.into_iter().map(|it| self.pointer_to(it)).collect(),
                    arity,
                )
            }
            Passed::Successors(arity) => {
                let blocks: Vec<_> =
                    argument.successors.iter().map(|&it| self.temporary(Val::Block(it))).collect();
                (
                    Ty::Block.pointer(),
                    blocks.into_iter().map(|it| self.pointer_to(it)).collect(),
                    arity,
                )
            }
            Passed::Attribute(slot) => {
                let ty = self.slot_type(directive.op.known()?, slot)?;
                return match &argument.attr {
                    Some(attribute) if ty.handle().is_some() => {
                        Ok(self.place(ty, attribute.clone().into()))
                    }
                    Some(_) => Ok(self.place(ty, Val::Unknown)),
                    None => self.default(&ty),
                };
            }
            Passed::AttrDict => {
                return Ok(self.temporary(Val::Attributes {
                    entries: argument.dict.clone().into(),
                    is_open: false,
                }));
            }
            Passed::Parameter(parameter) => {
                let ty = self.type_in_dialect(&parameter.cpp_storage_type)?;
                return match &argument.param {
                    Some(param) => self.place_of_param(param, &ty),
                    None => self.default(&ty),
                };
            }
            Passed::Cpp => return self.evaluate_snippet(&argument.cpp),
            Passed::Other => return self.default(&Ty::Record(Record::OperationState)),
        };
        match (arity, items.first()) {
            (Arity::Optional, first) if matches!(passed, Passed::Operands(_)) => {
                Ok(self.place(item.optional(), first.map_or(Val::Null, |&it| Val::Some(it))))
            }
            (Arity::Single | Arity::Optional, first) => {
                first.map_or_else(|| self.default(&item), |&it| Ok(it))
            }
            (Arity::Variadic, _) => Ok(self.place(item.list(), Val::list(items))),
            (_, None) => self.default(&item.list().list()),
            (_, Some(_)) => Ok(self.place(item.list().list(), Val::Unknown)),
        }
    }

    /// Puts in `argument` what a directive has left in the variable `place`.
    fn take_back(
        &mut self,
        directive: &Directive<'_>,
        passed: Passed<'_>,
        place: Place,
        argument: &mut Arg,
    ) -> Run<'p, ()> {
        match passed {
            Passed::Operands(arity) => {
                let items = self.flatten(place, arity, &mut argument.groups)?;
                argument.operands = items
                    .into_iter()
                    .filter_map(|it| self.operand(it).transpose())
                    .collect::<Run<_>>()?;
            }
            Passed::OperandTypes(arity) | Passed::ResultTypes(arity) if self.is_unknown(place) => {
                self.doubt();
                let count = match passed {
                    _ if arity.is_single() => 1,
                    // The operands may come later in the format, and then their number is not known.
                    Passed::OperandTypes(_) => argument.operands.len(),
                    _ => {
                        let results = &directive.op.known()?.results;
                        let singles = results.iter().filter(|slot| slot.arity.is_single()).count();
                        (singles + 1 == results.len()).then_some(()).known()?;
                        self.parser.skip_verification();
                        self.parser.named_results().saturating_sub(singles)
                    }
                };
                let reads_operands = directive
                    .passed
                    .iter()
                    .any(|it| matches!(it, Passed::Operands(it) if !it.is_single()));
                (count > 0 || !reads_operands || matches!(passed, Passed::ResultTypes(_)))
                    .then_some(())
                    .known()?;
                argument.types = vec![Type::unknown(); count];
            }
            Passed::OperandTypes(arity) | Passed::ResultTypes(arity) => {
                let items = self.flatten(place, arity, &mut Vec::new())?;
                argument.types =
                    items.into_iter().map(|it| self.mlir_type(it)).collect::<Run<_>>()?;
            }
            Passed::Regions(arity) | Passed::Successors(arity) => {
                argument.regions.clear();
                argument.successors.clear();
                for item in self.flatten(place, arity, &mut Vec::new())? {
                    match *self.get(self.target(item).unwrap_or(item)) {
                        Val::Region(region) => argument.regions.push(region),
                        Val::Block(block) => argument.successors.push(block),
                        _ => return Err(Stop::Unknown),
                    }
                }
            }
            Passed::Attribute(slot) => argument.attr = self.slot_value(slot, place)?,
            Passed::AttrDict => {
                // What follows in the format, and the sizes of groups, are not the directive's to give.
                if !self.take_attributes(directive.op.known()?, place, &mut argument.dict)
                    && self.is_unknown(place)
                {
                    self.doubt();
                    self.parser.skip_verification();
                }
            }
            Passed::Parameter(_) => argument.param = Some(self.param(place)?),
            Passed::Cpp => {}
            // For `prop-dict`, it has been given the whole op.
            Passed::Other => {
                let mut is_changed = !self.is_null(self.field(place, "properties")?);
                is_changed |= !self.is_null(self.field(place, "propertiesAttr")?);
                for part in ["operands", "types", "attributes", "regions", "successors"] {
                    is_changed |=
                        !self.items(self.field(place, part)?).is_ok_and(|it| it.is_empty());
                }
                self.has_lost_regions |= is_changed;
            }
        }
        Ok(())
    }

    /// The items in the variable for a slot of that arity. `groups` gets the sizes of inner lists.
    fn flatten(
        &mut self,
        place: Place,
        arity: &Arity,
        groups: &mut Vec<usize>,
    ) -> Run<'p, Vec<Place>> {
        Ok(match arity {
            Arity::Optional if self.is_null(place) => Vec::new(),
            Arity::Single | Arity::Optional => vec![self.target(place).unwrap_or(place)],
            Arity::Variadic => self.items(place)?.to_vec(),
            Arity::VariadicOfVariadic { .. } => {
                let lists: Vec<_> =
                    self.items(place)?.iter().map(|&list| self.items(list)).collect::<Run<_>>()?;
                *groups = lists.iter().map(|list| list.len()).collect();
                lists.iter().flat_map(|list| list.to_vec()).collect()
            }
        })
    }

    /// `Dialect::parseType`, or with the type that an attribute is to have, `parseAttribute`.
    fn run_dialect(
        &mut self,
        dialect: &'p std::sync::Arc<ods::Dialect>,
        ty: Option<Option<&Type>>,
    ) -> Run<'p, Option<Param>> {
        let class =
            Ty::Class(self.program.class(ClassKind::Dialect(dialect.clone())), Rc::default());
        let mut functions = self
            .member_functions(&class, if ty.is_some() { "parseAttribute" } else { "parseType" });
        functions.retain(|function| function.item.has_body());
        let mut arguments = vec![self.temporary(Val::Parser)];
        arguments
            .extend(ty.map(|ty| self.place(Ty::TYPE, ty.cloned().map_or(Val::Null, Val::from))));
        let this = self.place(class, Val::Unknown);
        let value = self.call_overloaded(&functions, Some(this), &[], &arguments)?;
        self.value_of(value)
    }

    fn run_class(&mut self, class: &str, ty: Option<&Type>) -> Run<'p, Option<Param>> {
        let class = self.type_in_dialect(class)?;
        let functions = self.member_functions(&class, "parse");
        functions.iter().find(|function| function.item.has_body()).known()?;
        let value = self.call_parse(&class, ty)?;
        self.value_of(value)
    }

    fn run_parameter(&mut self, parameter: &Parameter) -> Run<'p, Option<Param>> {
        let ty = self.type_in_dialect(&parameter.cpp_storage_type)?;
        let result = match &parameter.parser {
            Some(code) => self.evaluate_snippet(code)?,
            None => self.parse_field(&ty)?,
        };
        let result = self.convert(result, &ty.optional())?;
        match self.target(result) {
            Ok(value) => self.param(value).map(Some),
            Err(_) => self.value_of(result),
        }
    }

    /// The type or attribute that a parse function gave, unless that is null.
    fn value_of(&mut self, value: Place) -> Run<'p, Option<Param>> {
        if self.is_null(value) {
            return Ok(None);
        }
        let param = self.param(value)?;
        if param == Param::unknown() || param.as_type().is_some_and(Type::is_unknown) {
            self.doubt();
        }
        Ok(Some(param))
    }
}
