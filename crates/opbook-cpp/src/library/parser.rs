//! The methods of `AsmParser`, `DialectAsmParser` and `OpAsmParser`.

use opbook_ir::{
    self as ir, AttrKind, Attribute, Builtins, Dictionary, Error, Expected, Operand, Param, Topic,
    Type,
};

use super::ApInt;
use super::handles::some_location;
use crate::machine::{Handle, Known, Machine, Place, Record, Run, Stop, Ty, Val};
use crate::program::ClassKind;

const PUNCTUATION: [(&str, &str); 19] = [
    ("Arrow", "->"),
    ("LBrace", "{"),
    ("RBrace", "}"),
    ("Colon", ":"),
    ("Comma", ","),
    ("Equal", "="),
    ("Less", "<"),
    ("Greater", ">"),
    ("Question", "?"),
    ("Plus", "+"),
    ("Slash", "/"),
    ("Minus", "-"),
    ("Star", "*"),
    ("VerticalBar", "|"),
    ("LParen", "("),
    ("RParen", ")"),
    ("LSquare", "["),
    ("RSquare", "]"),
    ("Ellipsis", "..."),
];

/// Why a step of a parser method did not succeed.
pub(super) enum Halt<'p> {
    /// It failed, and has said why.
    Failed,
    /// Something optional is not there. Nothing was read.
    Absent,
    Stop(Stop<'p>),
}

pub(super) type Step<'p, T = ()> = Result<T, Halt<'p>>;

impl<'p> From<Stop<'p>> for Halt<'p> {
    fn from(stop: Stop<'p>) -> Self {
        Halt::Stop(stop)
    }
}

impl<'p, 'a> Machine<'p, 'a> {
    pub(crate) fn emit_error(&mut self, offset: Option<usize>, message: &str) -> Run<'p, Place> {
        let name = self
            .parser
            .dialect_text()
            .map_or(self.parser.op_name(), |it| self.parser.token_at(it.start));
        let range = offset.map_or(name, |offset| self.parser.token_at(offset));
        self.emit(self.parser.error_at(range, message))
    }

    pub(super) fn fail<T>(&mut self, error: Error) -> Step<'p, T> {
        self.emit(error)?;
        Err(Halt::Failed)
    }

    /// Runs a method of our own parser.
    pub(super) fn read<T>(
        &mut self,
        read: impl FnOnce(&mut ir::Parser<'a>) -> ir::Result<T>,
    ) -> Step<'p, T> {
        read(self.parser).or_else(|error| self.fail(error))
    }

    /// Goes on if `is_next`. Otherwise it is absent, or an error if it is not optional.
    fn require(&mut self, is_next: bool, expected: Expected, is_optional: bool) -> Step<'p> {
        if is_next {
            return Ok(());
        }
        if !is_optional {
            return self.fail(self.missing(Some(expected)));
        }
        self.note_absent(expected);
        Err(Halt::Absent)
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let is_next = !token.is_empty() && self.parser.eat(token);
        if !is_next {
            self.note_absent(Expected::Token(token.to_owned()));
        }
        is_next
    }

    pub(super) fn expect(&mut self, token: &str) -> Step<'p> {
        let is_next = !token.is_empty() && self.parser.eat(token);
        if is_next {
            Ok(())
        } else {
            self.fail(self.missing(Some(Expected::Token(token.to_owned()))))
        }
    }

    /// A `ParseResult`, or with `has_three_states`, an `OptionalParseResult`.
    pub(super) fn outcome(&mut self, step: Step<'p>, has_three_states: bool) -> Run<'p, Place> {
        let status = match step {
            Err(Halt::Stop(stop)) => return Err(stop),
            Err(Halt::Absent) if has_three_states => {
                return Ok(self.place(Ty::Status.optional(), Val::Null));
            }
            step => self.temporary(Val::Status { is_failure: step.is_err() }),
        };
        Ok(if has_three_states { self.optional(Some(status)) } else { status })
    }

    /// Goes on if a `ParseResult` from the project's C++ is a success, or may be one.
    pub(super) fn check(&mut self, result: Place) -> Step<'p> {
        match self.has_failed(result) {
            Some(true) => return Err(Halt::Failed),
            Some(false) => {}
            None => self.doubt(),
        }
        Ok(())
    }

    pub(super) fn parser_method(
        &mut self,
        name: &str,
        templates: &[Ty<'p>],
        arguments: &[Place],
    ) -> Run<'p, Place> {
        if matches!(name, "parseCustomOperationName" | "parseResourceHandle") {
            let step = self.read(ir::Parser::keyword_or_string).map(drop);
            let outcome = self.outcome(step, false)?;
            let named = (self.truth(outcome) == Some(false)).then(|| self.unknown());
            self.doubt();
            return Ok(self.optional(named));
        }
        if let Some(what) = name.strip_prefix("parse") {
            let bare = what.strip_prefix("Optional");
            let three_states = [
                "Integer",
                "DecimalInteger",
                "Attribute",
                "Type",
                "Operand",
                "Argument",
                "Region",
                "Successor",
                "AssignmentList",
            ];
            let step = self.parse(bare.unwrap_or(what), bare.is_some(), arguments);
            return self.outcome(step, bare.is_some_and(|what| three_states.contains(&what)));
        }
        let here = self.parser.range().start;
        let value = match (name, arguments) {
            ("getBuilder", []) => Val::Builder,
            ("getCurrentLocation", []) => Val::Position(here),
            ("getCurrentLocation", &[pointer]) => {
                self.set(self.target(pointer)?, Val::Position(here));
                Val::SUCCESS
            }
            ("getNameLoc", []) => {
                Val::Position(self.parser.dialect_text().unwrap_or(self.parser.op_name()).start)
            }
            ("getEncodedSourceLoc", _) => {
                return Ok(self.place(Ty::LOCATION, some_location().into()));
            }
            ("getFullSymbolSpec", []) => {
                Val::text(&self.parser.text()[self.parser.dialect_text().known()?])
            }
            ("getNumResults", []) => return Ok(self.size(self.parser.named_results())),
            ("getResultName", &[index]) => {
                let (name, number) =
                    self.parser.result_name(self.index(index)?).unwrap_or(("", u32::MAX as usize));
                let pair = [self.temporary(Val::text(name)), self.size(number)];
                return Ok(self.tuple(&pair));
            }
            ("emitError", &[position, ref message @ ..]) => {
                let offset = if let Val::Position(offset) = *self.get(position) {
                    Some(offset)
                } else {
                    None
                };
                let message: String = message.iter().map(|&it| self.display(it)).collect();
                return self.emit_error(offset, &message);
            }
            ("getChecked", _) => {
                let has_position =
                    arguments.first().is_some_and(|&it| matches!(self.ty(it), Ty::Position));
                let emitter = self.temporary(Val::Emitter);
                let arguments = [&[emitter], &arguments[usize::from(has_position)..]].concat();
                return self.call_static(templates.first().known()?, "getChecked", &arguments);
            }
            ("tryStartCyclicParse", _) => return Err(self.lost("a type that may hold itself")),
            ("addTypeToList" | "addTypesToList", &[types, list]) => {
                self.add_all(list, types)?;
                Val::SUCCESS
            }
            ("resolveOperand" | "resolveOperands", &[operands, types, .., values]) => {
                let step = self.resolve(operands, types, values, name == "resolveOperand");
                return self.outcome(step, false);
            }
            _ => return Err(Stop::Unknown),
        };
        Ok(self.temporary(value))
    }

    /// `parseWhat(arguments)` or `parseOptionalWhat(arguments)`.
    pub(super) fn parse(&mut self, what: &str, is_optional: bool, arguments: &[Place]) -> Step<'p> {
        if let Some((_, token)) = PUNCTUATION.iter().find(|(name, _)| *name == what) {
            return if is_optional {
                self.eat(token).then_some(()).ok_or(Halt::Absent)
            } else {
                self.expect(token)
            };
        }
        let next = self.parser.peek();
        let is_word = next.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
        let is_string = next.len() > 1 && next.starts_with('"') && next.ends_with('"');
        match (what, arguments) {
            ("Keyword" | "KeywordOrString", &[pointer, ref rest @ ..])
                if matches!(self.ty(pointer), Ty::Pointer(_)) =>
            {
                let mut is_next = is_word || is_string && what != "Keyword";
                if let &[allowed] = rest {
                    let allowed = self.convert(allowed, &Ty::View(Ty::Text.into()))?;
                    let allowed: Vec<_> =
                        self.items(allowed)?.iter().map(|&it| self.text(it)).collect::<Run<_>>()?;
                    is_next &= allowed.iter().any(|word| **word == *next.trim_matches('"'));
                    if !is_next {
                        allowed
                            .iter()
                            .for_each(|word| self.note_absent(Expected::Token(word.to_string())));
                    }
                }
                self.require(is_next, Expected::Keyword, is_optional)?;
                let word = self.read(ir::Parser::keyword_or_string)?;
                self.set(self.target(pointer)?, Val::text(&word));
            }
            ("Keyword", &[word, ..]) if is_optional => {
                return self.eat(&self.text(word)?).then_some(()).ok_or(Halt::Absent);
            }
            ("Keyword", &[word, ..]) => self.expect(&self.text(word)?)?,
            ("KeywordType", &[word, ty]) => {
                self.expect(&self.text(word)?)?;
                self.parse("Type", false, &[ty])?;
            }
            ("String" | "Base64Bytes", &[pointer]) => {
                self.require(is_string, Expected::String, is_optional)?;
                let text = self.read(ir::Parser::string)?;
                if what != "String" {
                    self.doubt();
                }
                self.set(
                    self.target(pointer)?,
                    if what == "String" { Val::text(&text) } else { Val::Unknown },
                );
            }
            ("SymbolName", &[result, ref named @ ..]) => {
                self.require(
                    next.len() > 1 && next.starts_with('@'),
                    Expected::Symbol,
                    is_optional,
                )?;
                let name = Attribute::string(&self.read(ir::Parser::symbol_name)?);
                self.set(result, name.clone());
                if let &[key, list] = named {
                    self.add_attribute(list, key, name)?;
                }
            }
            ("Integer", &[result]) => self.parse_integer(result, is_optional)?,
            ("DecimalInteger", &[result]) if !next.starts_with("0x") && !is_word => {
                self.parse_integer(result, is_optional)?;
            }
            ("Float", &[result]) => {
                let value = self.read(ir::Parser::float)?;
                self.set(result, Val::Float(value));
            }
            ("Float", &[_, result]) => {
                if next.starts_with("0x") {
                    // Whether the bits fit depends on the format.
                    self.doubt();
                    self.read(ir::Parser::wide_integer)?;
                } else {
                    self.read(ir::Parser::float)?;
                }
                self.set(result, Val::Unknown);
            }
            ("CommaSeparatedList", &[first, ref rest @ ..]) => {
                let (delimiter, element) = match rest.first() {
                    Some(&element) => (self.text(first)?, element),
                    None => ("None".into(), first),
                };
                self.parse_list(&delimiter, |machine| {
                    let result = machine.call_value(element, &[])?;
                    machine.check(result)
                })?;
            }
            ("DimensionList", &[list, ..]) => {
                let start = self.parser.range().start;
                let (allows_dynamic, has_trailing_x) =
                    (self.flag(arguments, 1, true)?, self.flag(arguments, 2, true)?);
                for size in self.read(|parser| parser.dimensions(has_trailing_x))? {
                    if size == ir::DYNAMIC && !allows_dynamic {
                        return self.fail(
                            self.parser
                                .error_at(self.parser.since(start), "expected a static shape"),
                        );
                    }
                    self.push(list, Val::Int(size.into()))?;
                }
            }
            ("XInDimensionList", []) => self.read(ir::Parser::times)?,
            ("AffineMap", &[result]) => {
                let map = self.read(ir::Parser::affine_map)?;
                self.set(result, Val::AffineMap(map.into()));
            }
            ("IntegerSet", &[result]) => {
                self.read(ir::Parser::integer_set)?;
                self.set(result, Val::Unknown);
            }
            ("AttrDict" | "AttrDictWithKeyword", &[list]) => {
                let mut entries = Dictionary::default();
                match what {
                    "AttrDict" => self.read(|parser| parser.optional_attr_dict(&mut entries))?,
                    _ => {
                        self.read(|parser| parser.optional_attr_dict_with_keyword(&mut entries))?
                    }
                }
                if !entries.is_empty() {
                    let entries = self.temporary(Attribute::from(AttrKind::Dictionary(entries)));
                    self.attributes_method(list, "append", &[entries])?;
                }
            }
            ("LocationSpecifier", &[result]) => {
                if self.read(ir::Parser::optional_location)?.is_some() {
                    let location = self.place(Ty::LOCATION, some_location().into());
                    self.set(result, Val::Some(location));
                }
            }
            _ if what.contains("Type") => return self.parse_types(what, is_optional, arguments),
            ("Attribute" | "CustomAttributeWithFallback", _) => {
                return self.parse_attribute(what != "Attribute", is_optional, arguments);
            }
            _ => return self.parse_of_op(what, is_optional, arguments),
        }
        Ok(())
    }

    /// The argument at `position`, which is a `bool` with a default.
    pub(super) fn flag(
        &self,
        arguments: &[Place],
        position: usize,
        default: bool,
    ) -> Run<'p, bool> {
        match arguments.get(position) {
            None => Ok(default),
            Some(&flag) if self.is_null(flag) => Ok(false),
            Some(&flag) => self.truth(flag).known(),
        }
    }

    pub(super) fn parse_list(
        &mut self,
        delimiter: &str,
        mut element: impl FnMut(&mut Self) -> Step<'p>,
    ) -> Step<'p> {
        let brackets = brackets(delimiter)?;
        if let Some((open, close)) = brackets {
            if !delimiter.starts_with("Optional") {
                self.expect(open)?;
            } else if !self.eat(open) {
                return Ok(());
            }
            if self.parser.eat(close) {
                return Ok(());
            }
        }
        element(self)?;
        while self.eat(",") {
            element(self)?;
        }
        brackets.map_or(Ok(()), |(_, close)| self.expect(close))
    }

    fn parse_integer(&mut self, result: Place, is_optional: bool) -> Step<'p> {
        let is_word = self.parser.at("true") || self.parser.at("false");
        self.require(self.parser.at_integer() || is_word, Expected::Integer, is_optional)?;
        let start = self.parser.range().start;
        let value = self.read(ir::Parser::wide_integer)?;
        let range = self.parser.since(start);
        let wide =
            ApInt::parsed(value.clone(), &self.parser.text()[range.clone()]).filter(|_| !is_word);
        match (self.ty(result), wide) {
            (Ty::ApInt, wide) => self.set(result, wide.map_or(Val::Unknown, Val::from)),
            (Ty::Bool, _) => self.set(result, value != ir::BigInt::ZERO),
            (ty @ Ty::Int { .. }, wide) => {
                let low = u64::try_from(value & ir::BigInt::from(u64::MAX)).unwrap_or_default();
                let narrow = ty.wrap(low.into());
                if wide.is_some_and(|wide| wide.with(narrow.into()).unsigned() != wide.unsigned()) {
                    return self.fail(self.parser.error_at(range, "this integer is too large"));
                }
                self.set(result, Val::Int(narrow));
            }
            _ => self.set(result, Val::Unknown),
        }
        Ok(())
    }

    /// Stores a type or attribute that was read from `start`, unless `result` is of another class.
    fn store(&mut self, result: Place, value: Val<'p>, start: usize) -> Step<'p> {
        let class = self.ty(result);
        let topic = if matches!(value, Val::Type(_)) { Topic::Type } else { Topic::Attribute };
        let found = self.temporary(value.clone());
        match self.is_a(found, &class)? {
            Some(true) => {}
            Some(false) => {
                let (class, found) =
                    (class.name().unwrap_or("value of another kind"), self.display(found));
                let message = format!("expected a `{class}` here, found {found}");
                return self
                    .fail(self.parser.error_at(self.parser.since(start), message).about(topic));
            }
            None => self.doubt(),
        }
        self.set(result, value);
        Ok(())
    }

    fn parse_types(&mut self, what: &str, is_optional: bool, arguments: &[Place]) -> Step<'p> {
        let &[result, ref custom @ ..] = arguments else { return Err(Stop::Unknown.into()) };
        match (what, is_optional) {
            ("ColonTypeList", true) if !self.eat(":") => return Ok(()),
            ("ArrowTypeList", true) if !self.parser.at("->") => return Ok(()),
            ("ColonType" | "ColonTypeList", false) => self.expect(":")?,
            ("Type", true) => self.require(self.parser.at_type(), Expected::Type, true)?,
            _ => {}
        }
        let start = self.parser.range().start;
        let types = match what {
            "CustomTypeWithFallback" if !self.parser.peek().starts_with('!') => {
                if let &[function] = custom {
                    let outcome = self.call_value(function, &[result])?;
                    return self.check(outcome);
                }
                return self.parse_stripped(result, None);
            }
            "Type" | "ColonType" | "CustomTypeWithFallback" => {
                let ty = self.read(ir::Parser::ty)?;
                return self.store(result, ty.into(), start);
            }
            "TypeList" | "ColonTypeList" => self.read(ir::Parser::types)?,
            "ArrowTypeList" => self.read(ir::Parser::arrow_types)?,
            _ => return Err(Stop::Unknown.into()),
        };
        Ok(types.into_iter().try_for_each(|ty| self.push(result, ty))?)
    }

    fn parse_attribute(
        &mut self,
        may_be_stripped: bool,
        is_optional: bool,
        arguments: &[Place],
    ) -> Step<'p> {
        let (result, ty, named) = match *arguments {
            [result] => (result, None, None),
            [result, ty] => (result, Some(ty), None),
            [result, ty, function] if may_be_stripped => {
                if !self.parser.peek().starts_with('#') {
                    let outcome = self.call_value(function, &[result, ty])?;
                    return self.check(outcome);
                }
                (result, Some(ty), None)
            }
            [result, name, list] => (result, None, Some((name, list))),
            [result, ty, name, list] => (result, Some(ty), Some((name, list))),
            _ => return Err(Stop::Unknown.into()),
        };
        let ty = ty.map(|ty| self.nullable_type(ty)).transpose()?.flatten();
        let next = self.parser.peek();
        if is_optional {
            let is_next = match self.ty(result).name() {
                Some("ArrayAttr") => next == "[",
                Some("StringAttr") => next.starts_with('"'),
                Some("SymbolRefAttr" | "FlatSymbolRefAttr") => next.starts_with('@'),
                _ => self.parser.at_attribute(),
            };
            self.require(is_next, Expected::Attribute, true)?;
        }
        if may_be_stripped && !next.starts_with('#') {
            self.parse_stripped(result, ty.as_ref())?;
        } else {
            self.parse_whole_attribute(result, ty.as_ref(), is_optional)?;
        }
        Ok(named.map_or(Ok(()), |(name, list)| {
            self.add_attribute(list, name, self.attribute(result))
        })?)
    }

    fn parse_whole_attribute(
        &mut self,
        result: Place,
        ty: Option<&Type>,
        is_optional: bool,
    ) -> Step<'p> {
        let start = self.parser.range().start;
        let attribute = match ty {
            Some(ty) if ty.is_unknown() => match self.parser.attribute_of_type(ty) {
                Ok(_) => Attribute::unknown(),
                Err(_) => return Err(self.lost("the type of an attribute").into()),
            },
            Some(ty) => self.read(|parser| parser.attribute_of_type(ty))?,
            None => self.read(ir::Parser::attribute)?,
        };
        if !is_optional {
            return self.store(result, attribute.into(), start);
        }
        // `parseOptionalAttribute` does not look at the class.
        self.set(result, attribute);
        Ok(())
    }

    /// A type or attribute without its `!…` or `#…`, if its class has a `parse`.
    fn parse_stripped(&mut self, result: Place, ty: Option<&Type>) -> Step<'p> {
        let (class, start) = (self.ty(result), self.parser.range().start);
        let is_type = matches!(class, Ty::Type(_));
        let has_parser = match class.handle().known()? {
            Handle::Builtin(name) => Builtins::array_element(name).is_some(),
            Handle::Enum(_) => false,
            Handle::Unknown(name) => {
                return Err(self.lost(format!("how a `{name}` is written")).into());
            }
            Handle::Project(own) => {
                matches!(&own.kind, ClassKind::Value(it) if it.has_cpp_parser || it.assembly_format.is_some())
                    || !self.member_functions(&class, "parse").is_empty()
            }
        };
        if !has_parser {
            return if is_type {
                self.parse("Type", false, &[result])
            } else {
                self.parse_whole_attribute(result, ty, false)
            };
        }
        let value = match self.generated_parse(&class, ty) {
            Err(Stop::Unknown) => self.call_parse(&class, ty)?,
            value => value?,
        };
        match self.get(value).clone() {
            Val::Null => Err(Halt::Failed),
            Val::Unknown if is_type => self.store(result, Type::unknown().into(), start),
            Val::Unknown => self.store(result, Attribute::unknown().into(), start),
            value => self.store(result, value, start),
        }
    }

    /// Calls the `parse` that the project's C++ gives a class of types or attributes.
    pub(crate) fn call_parse(&mut self, class: &Ty<'p>, ty: Option<&Type>) -> Run<'p, Place> {
        let mut arguments = vec![self.temporary(Val::Parser)];
        if matches!(class, Ty::Attribute(_)) {
            arguments.push(self.place(Ty::TYPE, ty.cloned().map_or(Val::Null, Val::from)));
        }
        let functions = self.member_functions(class, "parse");
        self.call_overloaded(&functions, None, &[], &arguments)
    }

    /// `class::parse(parser, ty)`, for a class with a mnemonic or a dense array. Null on failure.
    pub(super) fn generated_parse(&mut self, class: &Ty<'p>, ty: Option<&Type>) -> Run<'p, Place> {
        let read = match (class.handle().known()?, class.class().map(|it| &it.kind)) {
            (Handle::Builtin(name), _) => {
                let element = Builtins::array_element(name).known()?;
                self.read(|parser| parser.bracketed_dense_array(&element).map(Param::Attr))
            }
            (_, Some(ClassKind::Value(definition))) if definition.mnemonic.is_some() => {
                self.read(|parser| parser.after_mnemonic(definition, ty))
            }
            _ => return Err(Stop::Unknown),
        };
        match read {
            Ok(param) => self.place_of_param(&param, class),
            Err(Halt::Stop(stop)) => Err(stop),
            Err(_) => Ok(self.place(class.clone(), Val::Null)),
        }
    }

    /// The methods that only `OpAsmParser` has.
    fn parse_of_op(&mut self, what: &str, is_optional: bool, arguments: &[Place]) -> Step<'p> {
        match (what, arguments) {
            ("Operand", &[result, ..]) => {
                self.require(self.parser.at_operand(), Expected::Value, is_optional)?;
                let operand = match self.flag(arguments, 1, true)? {
                    true => self.read(ir::Parser::operand)?,
                    false => self.read(ir::Parser::value_name)?,
                };
                let operand = self.new_operand(operand);
                self.assign(result, operand)?;
            }
            ("TrailingOperandList", _) if !self.eat(",") => {}
            ("OperandList" | "TrailingOperandList", &[list, ref rest @ ..]) => {
                let (delimiter, count) = match *rest {
                    [count, ref delimiter @ ..] if !matches!(self.ty(count), Ty::Named(..)) => {
                        (delimiter.first().copied(), Some(count))
                    }
                    _ => (rest.first().copied(), rest.get(2).copied()),
                };
                let delimiter = delimiter.map_or(Ok("None".into()), |it| self.text(it))?;
                let count = usize::try_from(count.map_or(Ok(-1), |it| self.int(it))?).ok();
                self.parse_operands(list, &delimiter, count)?;
            }
            ("Argument", &[result, ..]) => {
                self.require(self.parser.at_operand(), Expected::Value, is_optional)?;
                let (is_typed, is_attributed) =
                    (self.flag(arguments, 1, false)?, self.flag(arguments, 2, false)?);
                self.parse_argument(result, is_typed, is_attributed)?;
            }
            ("ArgumentList", &[list, ref rest @ ..]) => {
                let delimiter = rest.first().map_or(Ok("None".into()), |&it| self.text(it))?;
                let (is_typed, is_attributed) =
                    (self.flag(rest, 1, false)?, self.flag(rest, 2, false)?);
                if &*delimiter != "None" || self.parser.at_operand() {
                    self.parse_list(&delimiter, |machine| {
                        let argument = machine.default(&Ty::Record(Record::Argument))?;
                        machine.parse_argument(argument, is_typed, is_attributed)?;
                        Ok(machine.append(list, &[argument])?)
                    })?;
                }
            }
            ("AssignmentList", &[names, values]) => {
                self.require(self.parser.at("("), Expected::Token("(".into()), is_optional)?;
                self.parse_list("Paren", |machine| {
                    let argument = machine.default(&Ty::Record(Record::Argument))?;
                    machine.parse_argument(argument, false, false)?;
                    machine.append(names, &[argument])?;
                    machine.expect("=")?;
                    machine.push_operand(values)
                })?;
            }
            ("Region", &[region, ref rest @ ..]) => {
                self.require(self.parser.at("{"), Expected::Token("{".into()), is_optional)?;
                self.parse_region(region, rest.first().copied(), self.flag(rest, 1, false)?)?;
            }
            ("Successor" | "SuccessorAndUseList", &[result, ref values @ ..]) => {
                self.require(self.parser.peek().starts_with('^'), Expected::Block, is_optional)?;
                let (block, used) = match values {
                    [] => (self.read(ir::Parser::successor)?, Vec::new()),
                    _ => self.read(ir::Parser::successor_with_operands)?,
                };
                let block = self.temporary(Val::Block(block));
                self.set(result, Val::Some(block));
                used.into_iter().try_for_each(|value| self.push(values[0], Val::Value(value)))?;
            }
            ("AffineMapOfSSAIds", &[list, result, name, attributes, ref delimiter @ ..]) => {
                let delimiter =
                    delimiter.first().map_or(Ok("Square".into()), |&it| self.text(it))?;
                let (open, close) =
                    brackets(&delimiter)?.filter(|_| !delimiter.starts_with("Optional")).known()?;
                let (map, operands) =
                    self.read(|parser| parser.affine_map_of_operands(open, close))?;
                self.set(result, Attribute::from(map.clone()));
                self.add_attribute(attributes, name, map.into())?;
                self.append_operands(list, &operands)?;
            }
            ("AffineExprOfSSAIds", &[dimensions, symbols, result]) => {
                let (map, operands) = self.read(ir::Parser::affine_expr_of_operands)?;
                let (first, rest) = operands.split_at_checked(map.dims as usize).known()?;
                self.append_operands(dimensions, first)?;
                self.append_operands(symbols, rest)?;
                self.set(result, Val::Unknown);
            }
            _ => return Err(Stop::Unknown.into()),
        }
        Ok(())
    }

    pub(crate) fn new_operand(&mut self, operand: Operand) -> Place {
        let fields = vec![
            ("location", self.temporary(Val::Position(operand.range().start))),
            ("name", self.temporary(Val::text(&self.parser.text()[operand.range()]))),
            ("number", self.place(Ty::INT, Val::Int(operand.number().into()))),
            ("", self.place(Ty::Value, Val::Operand(operand))),
        ];
        self.place(Ty::Record(Record::Operand), Val::fields(fields))
    }

    /// What an `UnresolvedOperand` holds; `None` if nothing has been read into it.
    pub(crate) fn operand(&self, place: Place) -> Run<'p, Option<Operand>> {
        match *self.get(self.field(place, "")?) {
            Val::Operand(operand) => Ok(Some(operand)),
            Val::Null => Ok(None),
            _ => Err(Stop::Unknown),
        }
    }

    fn append_operands(&mut self, list: Place, operands: &[Operand]) -> Run<'p, ()> {
        let operands: Vec<_> = operands.iter().map(|&operand| self.new_operand(operand)).collect();
        self.append(list, &operands)
    }

    pub(super) fn push_operand(&mut self, list: Place) -> Step<'p> {
        let operand = self.read(ir::Parser::operand)?;
        Ok(self.append_operands(list, &[operand])?)
    }

    pub(super) fn parse_operands(
        &mut self,
        list: Place,
        delimiter: &str,
        count: Option<usize>,
    ) -> Step<'p> {
        let start = self.parser.range().start;
        if delimiter == "None" && !self.parser.at_operand() && count.unwrap_or(0) == 0 {
            return Ok(());
        }
        self.parse_list(delimiter, |machine| machine.push_operand(list))?;
        let Some(count) = count else { return Ok(()) };
        let found = self.items(list)?.len();
        if found == count {
            return Ok(());
        }
        let message =
            format!("expected {count} operand{}, found {found}", if count == 1 { "" } else { "s" });
        self.fail(self.parser.error_at(self.parser.token_at(start), message))
    }

    pub(super) fn parse_argument(
        &mut self,
        result: Place,
        is_typed: bool,
        is_attributed: bool,
    ) -> Step<'p> {
        let argument = self.read(|parser| parser.argument(is_typed, is_attributed))?;
        let name = self.new_operand(argument.name);
        self.assign(self.field(result, "ssaName")?, name)?;
        if is_typed {
            self.set(self.field(result, "type")?, argument.ty);
        }
        self.set(
            self.field(result, "attrs")?,
            Attribute::from(AttrKind::Dictionary(argument.attributes)),
        );
        if argument.location.is_some() {
            let location = self.place(Ty::LOCATION, some_location().into());
            self.set(self.field(result, "sourceLoc")?, Val::Some(location));
        }
        Ok(())
    }

    pub(super) fn parse_region(
        &mut self,
        region: Place,
        arguments: Option<Place>,
        is_isolated: bool,
    ) -> Step<'p> {
        let mut named = Vec::new();
        if let Some(arguments) = arguments {
            let arguments =
                self.convert(arguments, &Ty::View(Ty::Record(Record::Argument).into()))?;
            for &argument in self.items(arguments)?.iter() {
                // Arguments without names are left to the label of the entry block.
                let Some(name) = self.operand(self.field(argument, "ssaName")?)? else { break };
                named.push(name.typed(self.mlir_type(self.field(argument, "type")?)?));
            }
        }
        let read = if is_isolated {
            self.parser.isolated_region(&named)
        } else {
            self.parser.region(&named)
        };
        let read = Val::Region(read.map_err(|error| Stop::Fatal(error.into()))?);
        if matches!(self.ty(region), Ty::Pointer(_)) {
            let owned = self.temporary(read);
            self.set(region, Val::Some(owned));
        } else {
            self.has_lost_regions |= self.is_unknown(region);
            self.set(region, read);
        }
        Ok(())
    }

    pub(super) fn resolve(
        &mut self,
        operands: Place,
        types: Place,
        values: Place,
        is_one: bool,
    ) -> Step<'p> {
        let is_one = is_one || matches!(self.ty(operands), Ty::Record(_));
        let places = if is_one { Ok(vec![operands].into()) } else { self.items(operands) };
        let operands =
            places.and_then(|places| places.iter().map(|&it| self.operand(it)?.known()).collect());
        let Ok(operands): Run<Vec<Operand>> = operands else {
            self.doubt();
            self.set(values, Val::Unknown);
            return Ok(());
        };
        let types = match self.get(types) {
            Val::Braces(items) if items.len() == 1 => items[0],
            _ => types,
        };
        if self.is_unknown(types) {
            self.doubt();
        }
        let resolved = match self.get(types) {
            Val::Type(_) | Val::Unknown => {
                let ty = self.mlir_type(types)?;
                self.read(|parser| parser.resolve_each(&operands, &ty))?
            }
            Val::Null if operands.is_empty() => Vec::new(),
            _ => {
                let types =
                    self.mlir_types(types).map_err(|_| self.lost("the types of operands"))?;
                self.read(|parser| parser.resolve_all(&operands, &types))?
            }
        };
        Ok(resolved.into_iter().try_for_each(|value| self.push(values, Val::Value(value)))?)
    }
}

/// The brackets of a `Delimiter`, by its name.
fn brackets<'p>(delimiter: &str) -> Run<'p, Option<(&'static str, &'static str)>> {
    Ok(Some(match delimiter.trim_start_matches("Optional") {
        "None" => return Ok(None),
        "Paren" => ("(", ")"),
        "Square" => ("[", "]"),
        "LessGreater" => ("<", ">"),
        "Braces" => ("{", "}"),
        _ => return Err(Stop::Unknown),
    }))
}
