//! Calls of a parser's methods, and those of them that read tokens, lists and numbers.

use opbook_ir::{self as ir, AttrKind, Attribute, Dictionary, Error, Expected, Topic};

use super::ApInt;
use super::handles::some_location;
use crate::machine::{Known, Machine, Place, Run, Stop, Ty, Val};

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
    pub(super) fn require(
        &mut self,
        is_next: bool,
        expected: Expected,
        is_optional: bool,
    ) -> Step<'p> {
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
    pub(super) fn store(&mut self, result: Place, value: Val<'p>, start: usize) -> Step<'p> {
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
}

/// The brackets of a `Delimiter`, by its name.
pub(super) fn brackets<'p>(delimiter: &str) -> Run<'p, Option<(&'static str, &'static str)>> {
    Ok(Some(match delimiter.trim_start_matches("Optional") {
        "None" => return Ok(None),
        "Paren" => ("(", ")"),
        "Square" => ("[", "]"),
        "LessGreater" => ("<", ">"),
        "Braces" => ("{", "}"),
        _ => return Err(Stop::Unknown),
    }))
}
