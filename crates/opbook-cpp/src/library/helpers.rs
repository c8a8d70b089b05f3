//! MLIR's functions that take a parser, and those that mlir-tblgen generates for a dialect.

use opbook_ir::{self as ir, AttrKind, Attribute, Dictionary, Expected, Type};

use super::parser::{Halt, Step};
use crate::index::{ItemKind, field_parser_of};
use crate::machine::{Known, Machine, Place, Record, Run, Stop, Ty, Val};

impl<'p> Machine<'p, '_> {
    pub(crate) fn helper(&mut self, name: &str, arguments: &[Place]) -> Run<'p, Place> {
        let step = match (name, arguments) {
            ("generatedTypeParser", &[_, mnemonic, result]) => {
                self.parse_generated(mnemonic, None, result)
            }
            ("generatedAttributeParser", &[_, mnemonic, ty, result]) => {
                self.parse_generated(mnemonic, Some(ty), result)
            }
            ("parseOptionalVisibilityKeyword", &[_, attributes]) => {
                self.parse_visibility(attributes)
            }
            ("parseFunctionOp", &[_, state, is_variadic, type_name, build, ref names @ ..]) => {
                self.parse_function(state, is_variadic, type_name, build, names)
            }
            (
                "parseFunctionSignature" | "parseFunctionSignatureWithArguments",
                &[_, may_be_variadic, inputs, is_variadic, results, attributes],
            ) if matches!(self.ty(may_be_variadic), Ty::Bool) => {
                self.parse_signature(may_be_variadic, inputs, is_variadic, results, attributes)
            }
            ("parseFunctionSignature", &[_, inputs, input_attributes, results, attributes]) => self
                .parse_attributed_types(inputs, input_attributes)
                .and_then(|()| match self.eat("->") {
                    true => self.parse_results(results, attributes),
                    false => Ok(()),
                }),
            ("parseFunctionResultList", &[_, types, attributes]) => {
                self.parse_results(types, attributes)
            }
            ("addArgAndResultAttrs", &[_, state, inputs, results, inputs_name, results_name]) => {
                self.add_signature_attributes(
                    state,
                    &[(inputs, inputs_name), (results, results_name)],
                )
                .map_err(Halt::from)
            }
            ("parseDynamicIndexList", &[_, values, integers, ref rest @ ..]) => {
                self.parse_indices(values, integers, rest)
            }
            ("parseDimAndSymbolList", &[_, values, count]) => {
                self.parse_dimensions_and_symbols(values, count)
            }
            _ => return Err(Stop::Unknown),
        };
        self.outcome(step, name.starts_with("generated"))
    }

    /// Reads a mnemonic, and the type or attribute that ODS defines for it. Only an attribute has `ty`.
    fn parse_generated(&mut self, mnemonic: Place, ty: Option<Place>, result: Place) -> Step<'p> {
        let prefix = self.program.dialect_of(self.asker, &self.frame.scope.file).known()?;
        // Up to LLVM 14, the caller has read the mnemonic.
        let target = self.target(mnemonic).ok();
        let word = match target {
            Some(_) => self.read(ir::Parser::keyword)?.into(),
            None => self.text(mnemonic)?,
        };
        let Some(definition) =
            self.asker.context.value_definition(&format!("{prefix}.{word}"), ty.is_none())
        else {
            let dialect = self.asker.context.dialect(prefix).filter(|it| !it.is_partial).known()?;
            let siblings =
                if ty.is_none() { &dialect.model.types } else { &dialect.model.attributes };
            siblings.iter().find(|it| it.dialect.name == prefix).known()?;
            target.inspect(|&target| self.set(target, Val::Text(word)));
            return Err(Halt::Absent);
        };
        let ty = ty.map(|ty| self.nullable_type(ty)).transpose()?.flatten();
        let param = self.read(|parser| parser.after_mnemonic(definition, ty.as_ref()))?;
        let value = self.place_of_param(&param, &Ty::Auto)?;
        Ok(self.assign(result, value)?)
    }

    fn parse_visibility(&mut self, attributes: Place) -> Step<'p> {
        let word = ["public", "private", "nested"].into_iter().find(|word| self.parser.eat(word));
        let name = self.temporary(Val::text("sym_visibility"));
        Ok(self.add_attribute(attributes, name, Attribute::string(word.ok_or(Halt::Absent)?))?)
    }

    /// `type {attributes}`
    fn parse_attributed_type(&mut self) -> Step<'p, (Type, Attribute)> {
        let (ty, mut entries) = (self.read(ir::Parser::ty)?, Dictionary::default());
        self.read(|parser| parser.optional_attr_dict(&mut entries))?;
        Ok((ty, AttrKind::Dictionary(entries).into()))
    }

    /// `(%a: i32 {…}, …) -> (f32 {…})`, where the arguments have names or else none has.
    fn parse_signature(
        &mut self,
        may_be_variadic: Place,
        inputs: Place,
        is_variadic: Place,
        results: Place,
        attributes: Place,
    ) -> Step<'p> {
        let may_be_variadic = self.truth(may_be_variadic).known()?;
        let (mut has_names, mut has_ended) = (None, false);
        self.parse_list("Paren", |machine| {
            if has_ended {
                return machine.fail(machine.parser.error("`...` must be the last argument"));
            }
            has_ended = may_be_variadic && machine.parser.eat("...");
            if has_ended {
                return Ok(());
            }
            let argument = machine.default(&Ty::Record(Record::Argument))?;
            if *has_names.get_or_insert(machine.parser.at_operand()) {
                machine.parse_argument(argument, true, true)?;
            } else {
                let (ty, entries) = machine.parse_attributed_type()?;
                machine.read(ir::Parser::optional_location)?;
                machine.set(machine.field(argument, "type")?, ty);
                machine.set(machine.field(argument, "attrs")?, entries);
            }
            Ok(machine.append(inputs, &[argument])?)
        })?;
        self.set(is_variadic, has_ended);
        if self.eat("->") { self.parse_results(results, attributes) } else { Ok(()) }
    }

    fn parse_results(&mut self, types: Place, attributes: Place) -> Step<'p> {
        if !self.parser.at("(") {
            let ty = self.read(ir::Parser::ty)?;
            self.push(types, ty)?;
            return Ok(self.push(attributes, Val::Null)?);
        }
        self.parse_attributed_types(types, attributes)
    }

    /// `(type {attributes}, …)`
    fn parse_attributed_types(&mut self, types: Place, attributes: Place) -> Step<'p> {
        self.parse_list("Paren", |machine| {
            let (ty, entries) = machine.parse_attributed_type()?;
            machine.push(types, ty)?;
            Ok(machine.push(attributes, entries)?)
        })
    }

    /// Gives an op the attributes of its arguments and results: lists, each with a name to go under.
    fn add_signature_attributes(&mut self, state: Place, lists: &[(Place, Place)]) -> Run<'p, ()> {
        for &(list, name) in lists {
            let mut all = Vec::new();
            for &item in self.items(list)?.iter() {
                all.push(self.dictionary(self.field(item, "attrs").unwrap_or(item))?);
            }
            if all.iter().any(|entries| !entries.is_empty()) {
                let all =
                    Attribute::array(all.into_iter().map(|it| AttrKind::Dictionary(it).into()));
                self.add_attribute(self.field(state, "attributes")?, name, all)?;
            }
        }
        Ok(())
    }

    /// `private @name(…) -> … attributes {…} { … }`
    fn parse_function(
        &mut self,
        state: Place,
        may_be_variadic: Place,
        type_name: Place,
        build: Place,
        names: &[Place],
    ) -> Step<'p> {
        let attributes = self.field(state, "attributes")?;
        if let Err(Halt::Stop(stop)) = self.parse_visibility(attributes) {
            return Err(stop.into());
        }
        let (symbol, symbol_name) =
            (self.default(&Ty::ATTRIBUTE)?, self.temporary(Val::text("sym_name")));
        self.parse("SymbolName", false, &[symbol, symbol_name, attributes])?;

        let start = self.parser.range().start;
        let inputs = self.default(&Ty::Record(Record::Argument).list())?;
        let (results, result_attributes) =
            (self.default(&Ty::TYPE.list())?, self.default(&Ty::ATTRIBUTE.list())?);
        let is_variadic = self.temporary(false);
        self.parse_signature(may_be_variadic, inputs, is_variadic, results, result_attributes)?;
        let types =
            self.items(inputs)?.iter().map(|&it| self.field(it, "type")).collect::<Run<_>>()?;
        let (types, message) = (self.list_of(types), self.temporary(Val::text("")));
        let (builder, flag) = (self.temporary(Val::Builder), self.unknown());
        let ty = self.call_value(build, &[builder, types, results, flag, message])?;
        let Some(ty) = self.nullable_type(ty)? else {
            let message =
                format!("this signature makes no function type: {}", self.display(message));
            return self.fail(self.parser.error_at(self.parser.since(start), message));
        };
        self.add_attribute(attributes, type_name, ty.into())?;

        let (start, written) = (self.parser.range().start, self.default(&Ty::Attributes)?);
        self.parse("AttrDictWithKeyword", true, &[written])?;
        let entries = self.dictionary(written)?;
        let implied = ["sym_name", "sym_visibility", &self.text(type_name)?].map(str::to_owned);
        if let Some(name) = implied.iter().find(|name| entries.get(name).is_some()) {
            let message = format!("`{name}` follows from the signature, and cannot be given again");
            return self.fail(self.parser.error_at(self.parser.since(start), message));
        }
        self.attributes_method(attributes, "append", &[written])?;
        let lists: Vec<_> =
            [inputs, result_attributes].into_iter().zip(names.iter().copied()).collect();
        self.add_signature_attributes(state, &lists)?;

        let body = self.state_method(state, "addRegion", &[], &[])?;
        let (body, start) = (self.target(body)?, self.parser.range().start);
        if self.parser.at("{") {
            self.parse_region(body, Some(inputs), false)?;
            if self.items(body)?.is_empty() {
                return self.fail(
                    self.parser
                        .error_at(self.parser.since(start), "a function's body cannot be empty"),
                );
            }
        }
        Ok(())
    }

    /// `[0, %i, 4]`. After the two lists may come flags for `[4]`, the values' types, and brackets.
    fn parse_indices(&mut self, values: Place, integers: Place, rest: &[Place]) -> Step<'p> {
        let (mut flags, mut types, mut delimiter) = (None, None, "Square".into());
        for &argument in rest {
            match self.ty(argument) {
                Ty::Attribute(_) => flags = Some(argument),
                Ty::List(_) => types = Some(argument),
                Ty::Named(..) => delimiter = self.text(argument)?,
                _ if self.is_null(argument) => {}
                _ => types = Some(self.target(argument)?),
            }
        }
        let (mut numbers, mut scalable) = (Vec::new(), Vec::new());
        self.parse_list(&delimiter, |machine| {
            let is_scalable = machine.parser.eat("[");
            scalable.push(is_scalable.into());
            if machine.parser.at_operand() {
                numbers.push(ir::DYNAMIC);
                machine.push_operand(values)?;
                if let Some(types) = types {
                    let ty = machine.read(ir::Parser::colon_type)?;
                    machine.push(types, ty)?;
                }
            } else {
                machine.note_absent(Expected::Value);
                numbers.push(machine.read(ir::Parser::integer)?);
            }
            if is_scalable { machine.expect("]") } else { Ok(()) }
        })?;
        self.set(integers, Attribute::dense_array(64, numbers));
        flags.inspect(|&flags| self.set(flags, Attribute::dense_array(1, scalable)));
        Ok(())
    }

    /// `(%d0, %d1)[%s0]`
    fn parse_dimensions_and_symbols(&mut self, values: Place, count: Place) -> Step<'p> {
        let operands = self.default(&Ty::Record(Record::Operand).list())?;
        self.parse_operands(operands, "Paren", None)?;
        let dimensions = self.items(operands)?.len();
        self.set(count, Val::Int(dimensions as i128));
        self.parse_operands(operands, "OptionalSquare", None)?;
        let index = self.temporary(Type::index());
        self.resolve(operands, index, values, false)
    }

    /// `FieldParser<ty>::parse(parser)`, which gives a `FailureOr`.
    pub(crate) fn parse_field(&mut self, ty: &Ty<'p>) -> Run<'p, Place> {
        let special = ty
            .name()
            .map(field_parser_of)
            .map_or(&[][..], |name| self.program.index().named(&name));
        if let [item] = special
            && matches!(item.kind, ItemKind::Class { .. })
        {
            let class = Ty::Class(self.program.written_class(item), Default::default());
            let parser = self.temporary(Val::Parser);
            return self.call_static(&class, "parse", &[parser]);
        }
        let value = self.default(ty)?;
        let step = self.nested(|machine| Ok(machine.parse_field_into(value, ty)))?;
        let outcome = self.outcome(step, false)?;
        let value = (self.truth(outcome) == Some(false)).then_some(value);
        Ok(self.optional(value))
    }

    fn parse_field_into(&mut self, value: Place, ty: &Ty<'p>) -> Step<'p> {
        match ty {
            Ty::Type(_) => self.parse("CustomTypeWithFallback", false, &[value]),
            Ty::Attribute(_) => self.parse("CustomAttributeWithFallback", false, &[value]),
            Ty::Bool | Ty::Int { .. } | Ty::ApInt => self.parse("Integer", false, &[value]),
            Ty::Named("AffineMap", _) => self.parse("AffineMap", false, &[value]),
            Ty::Text => {
                let pointer = self.pointer_to(value);
                self.parse("String", false, &[pointer])
            }
            Ty::Enum(enumeration) if enumeration.bits.is_none() => {
                let case = self.parse_case(enumeration)?.ok_or(Halt::Failed)?;
                Ok(self.assign(value, case)?)
            }
            Ty::Optional(inner) if matches!(**inner, Ty::Int { .. } | Ty::Attribute(_)) => {
                let held = self.default(inner)?;
                match self.parse(
                    if inner.is_number() { "Integer" } else { "Attribute" },
                    true,
                    &[held],
                ) {
                    Ok(()) => self.set(value, Val::Some(held)),
                    Err(Halt::Absent) => {}
                    halt => return halt,
                }
                Ok(())
            }
            // Later releases of LLVM may put brackets around a list.
            Ty::List(item) if !self.parser.at("[") => self.parse_list("None", |machine| {
                let parsed = machine.parse_field(item)?;
                machine.check(parsed)?;
                let parsed = machine.dereference(parsed)?;
                Ok(machine.append(value, &[parsed])?)
            }),
            _ => Err(Stop::Unknown.into()),
        }
    }
}
