//! Ops, in generic and in custom form.

use std::ops::Range;

use opbook_source::Limit;

use super::Parser;
use super::lexer::{Kind, lex};
use super::values::counted;
use crate::context::guard;
use crate::context::op_info::OpInfo;
use crate::op_ref::{OPERAND_SEGMENTS, RESULT_SEGMENTS};
use crate::{Error, ErrorKind, Expected, OpId, OpState, Operand, Result, format};

/// The op in custom form that is being read.
#[derive(Clone)]
pub(crate) struct Current<'a> {
    pub(crate) info: Option<&'a OpInfo>,
    /// Where its statement starts.
    pub(crate) start: usize,
    /// The bytes of its name.
    pub(crate) range: Range<usize>,
    /// How many results are named before its `=`.
    pub(crate) named_results: usize,
    default_dialect: Option<&'a str>,
    /// Whether the error on its way up comes from an op within this one.
    pub(crate) failed_within: bool,
    /// Whether native code that is untested on this release has read part of it.
    pub(crate) untested: bool,
}

impl Current<'_> {
    pub(super) fn top_level() -> Self {
        let default_dialect = Some("builtin");
        Self {
            info: None,
            start: 0,
            range: 0..0,
            named_results: 0,
            default_dialect,
            failed_within: false,
            untested: false,
        }
    }
}

impl<'a> Parser<'a> {
    /// How many results are named before the `=` of the op being read.
    pub fn named_results(&self) -> usize {
        self.current.named_results
    }

    /// Adds the attributes that have defaults to an op that native code is about to create.
    pub fn complete(&self, state: &mut OpState) {
        if let Some(info) = self.context.op(&state.name) {
            format::complete(self.context, info, &mut state.attributes);
        }
    }

    pub(super) fn operation(&mut self) -> Result<OpId> {
        self.named_operation().inspect_err(|_| self.current.failed_within = true)
    }

    fn named_operation(&mut self) -> Result<OpId> {
        let start = self.token.start;
        // Most ops have one name at most, which then needs no list.
        let (mut first, mut others) = (None, Vec::new());
        if self.at_operand() {
            first = Some(self.result_group()?);
            if self.eat(",") {
                others = self.separated(Self::result_group)?;
            }
            self.expect("=")?;
        }
        let groups = || first.iter().chain(&others);
        let named = groups().map(|&(_, count)| count as usize).sum();
        self.within(Limit::ListSize, named as u64, self.range())?;
        let (state, info) = match self.token.kind {
            Kind::String => self.generic()?,
            Kind::Word => self.custom(start, named).map(|(state, info)| (state, Some(info)))?,
            _ if first.is_none() => {
                // The fault is this token, not the end of the statement before it.
                self.previous_end = self.token.start;
                return Err(self.missing(Expected::Op));
            }
            _ => return Err(self.expected("an op's name").expecting([Expected::Op])),
        };
        let op = self.finish(state, info)?;
        let count = self.ir[op].results.len();
        if let Some((first, _)) = first
            && named != count
        {
            let (name, results) = (&self.ir[op].name, counted(count, "result"));
            let verb = if named == 1 { "is" } else { "are" };
            let message = format!("`{name}` has {results} here, but {named} {verb} named");
            return Err(self.error_at(first.range(), message).in_op(name));
        }
        let mut position = 0;
        for &(name, count) in groups() {
            for number in 0..count {
                self.define(name, number, self.ir[op].results[position])?;
                position += 1;
            }
        }
        Ok(op)
    }

    /// `%name` or `%name:2`, and how many results that is.
    fn result_group(&mut self) -> Result<(Operand, u32)> {
        let name = self.value_name()?;
        if !self.eat(":") {
            return Ok((name, 1));
        }
        let count = self.peek().parse::<u32>().ok().filter(|&count| count > 0);
        let count = count.ok_or_else(|| self.expected("a number of results"))?;
        self.within(Limit::ListSize, count.into(), self.range())?;
        self.bump();
        Ok((name, count))
    }

    fn finish(&mut self, mut state: OpState, info: Option<&OpInfo>) -> Result<OpId> {
        state.location = self.optional_location()?;
        let Some(info) = info else { return Ok(self.ir.create(state)) };
        format::complete(self.context, info, &mut state.attributes);
        let op = self.ir.create(state);
        self.ir.set_info(op, info.position);
        Ok(op)
    }

    fn generic(&mut self) -> Result<(OpState, Option<&'a OpInfo>)> {
        let range = self.range();
        let name = self.string()?;
        let info = self.context.op(&name);
        if name.is_empty() {
            return Err(self.error_at(range, "an op's name cannot be empty"));
        }
        if info.is_none() {
            let error = self.unknown_op(&name, range.clone());
            let prefix = name.split('.').next().unwrap_or_default();
            let is_open = error.kind == ErrorKind::UnknownOp
                && self.context.natives().open_dialects.contains(&prefix);
            if !is_open && (error.certain || !self.options.allow_unregistered) {
                return Err(error);
            }
            self.unknowns.push(error.doubted("this dialect accepts ops that it does not define"));
        }
        let mut state =
            OpState::named(info.map_or_else(|| name.as_str().into(), |it| it.name.clone()));
        state.range = range;
        Ok((self.generic_body(info, state).map_err(|error| error.in_op(&name))?, info))
    }

    fn generic_body(&mut self, info: Option<&OpInfo>, mut state: OpState) -> Result<OpState> {
        let operands = self.list("(", ")", Self::operand)?;
        if self.eat("[") {
            state.successors = self.separated(Self::successor)?;
            self.expect("]")?;
        }
        let properties = self.token.start;
        if self.eat("<") {
            state.properties = Some(self.attribute()?);
            self.expect(">")?;
        }
        let properties = self.since(properties);
        if self.eat("(") {
            state.regions = self.separated(|parser| parser.region(&[]))?;
            self.expect(")")?;
        }
        self.optional_attr_dict(&mut state.attributes)?;
        self.expect(":")?;
        let start = self.token.start;
        let ty = self.ty()?;
        let Some((inputs, results)) = ty.as_function() else {
            let error = self
                .error_at(self.since(start), "expected a function type")
                .expecting([Expected::FunctionType]);
            return Err(error.with_help("a generic op ends in `: (operand types) -> result types`"));
        };
        state.operands = self.resolve_all(&operands, inputs)?;
        state.result_types = results.to_vec();
        if let Some(info) = info.filter(|info| info.definition.is_some()) {
            self.adopt_properties(info, &mut state, properties)?;
        }
        Ok(state)
    }

    /// Moves the `<{…}>` of an op that has a definition among its attributes.
    pub(crate) fn adopt_properties(
        &mut self,
        info: &OpInfo,
        state: &mut OpState,
        range: Range<usize>,
    ) -> Result<()> {
        let Some(properties) = state.properties.take() else { return Ok(()) };
        let Some(entries) = properties.as_dictionary() else {
            return Err(self.error_at(range, "expected properties of the form `<{name = value}>`"));
        };
        let old =
            |name| [OPERAND_SEGMENTS, RESULT_SEGMENTS].iter().any(|it| it.old_attribute == name);
        for (name, value) in entries.iter() {
            if info.is_inherent(name) || old(name) {
                state.attributes.set(name, value.clone());
            } else {
                self.warnings.push(self.unknown_property(info, state, name, range.clone()));
            }
        }
        Ok(())
    }

    /// Where `name` stands in the dictionary written at `range`.
    pub(crate) fn key(&self, name: &str, range: Range<usize>) -> Range<usize> {
        let text = &self.text[..range.end];
        let tokens = std::iter::successors(Some(lex(text, range.start)), |token| {
            (token.kind != Kind::End).then(|| lex(text, token.end))
        });
        let mut ranges = tokens.map(|it| it.start..it.end);
        ranges.find(|it| text[it.clone()].trim_matches('"') == name).unwrap_or(range)
    }

    /// The warning for `name`, one of the properties written at `range`.
    fn unknown_property(
        &self,
        info: &OpInfo,
        state: &OpState,
        name: &str,
        range: Range<usize>,
    ) -> Error {
        let message =
            format!("`{}` has no property `{name}`, and MLIR drops it without a word", state.name);
        let own = info.definition.iter().flat_map(|op| op.attributes.iter().chain(&op.properties));
        Error::new(ErrorKind::UnknownProperty, self.key(name, range), message)
            .in_op(&state.name)
            .with_help("write an attribute that the op does not define in `{…}`, not in `<{…}>`")
            .suggesting(name, own.map(|slot| slot.name.as_str()))
    }

    /// The op that a name in custom form means here.
    fn named_op(&mut self) -> Result<&'a OpInfo> {
        let (range, written) = (self.range(), self.bump());
        let is_bare = !written.bytes().any(|byte| byte == b'.');
        let name = match self.current.default_dialect {
            Some(dialect) if is_bare => &[dialect, ".", written].concat(),
            _ => written,
        };
        if let Some(info) = self.context.op(name) {
            return Ok(info);
        }
        // Up to LLVM 14, `std` and `builtin` need no prefix anywhere.
        let name = match written {
            _ if !is_bare || self.context.dialect("std").is_none() => name,
            "func" => {
                return Err(Error::new(ErrorKind::Unreadable, range, "`func` has a C++ parser"));
            }
            "module" => crate::builtin::MODULE,
            _ => &format!("std.{written}"),
        };
        self.context.op(name).ok_or_else(|| self.unknown_op(name, range))
    }

    fn custom(&mut self, start: usize, named_results: usize) -> Result<(OpState, &'a OpInfo)> {
        let range = self.range();
        let info = self.named_op()?;
        let mut state = OpState::named(info.name.clone());
        state.range = range.clone();
        let default_dialect = info.default_dialect.as_deref();
        let own = Current {
            info: Some(info),
            start,
            range,
            named_results,
            default_dialect,
            failed_within: false,
            untested: false,
        };
        let outer = std::mem::replace(&mut self.current, own);
        let outcome = self.custom_body(info, &mut state);
        self.current = outer;
        outcome.map_err(|error| error.in_op(&info.name))?;
        Ok((state, info))
    }

    fn custom_body(&mut self, info: &'a OpInfo, state: &mut OpState) -> Result<()> {
        let (name, range) = (&info.name, state.range.clone());
        if let Some(parse) = info.later_syntax {
            if parse(self, state)? {
                return Ok(());
            }
            self.seek(range.end);
        }
        if let Some(plan) = info.plan() {
            return format::parse_op(self, info, plan, state).map_err(|error| {
                let error = guard(error, !self.current.untested || self.current.failed_within);
                let own = error.kind == ErrorKind::Syntax && !self.current.failed_within;
                match own && error.note.is_none() {
                    true => error.with_note(format!("the syntax is: {}", format::synopsis(plan))),
                    false => error,
                }
            });
        }
        if let Some(hook) = info.parse {
            return (hook.run)(self, state)
                .map_err(|error| guard(error, hook.tested || self.current.failed_within));
        }
        if let Some(op) = info.definition.as_deref().filter(|op| op.has_cpp_parser)
            && let Some(interpreter) = self.context.interpreter(&op.dialect)
            && let Some(outcome) = interpreter.op(self, op, state)
        {
            return outcome;
        }
        let reason = match info.definition.as_deref() {
            Some(op) if !op.has_cpp_parser && op.assembly_format.is_none() => {
                let error = self.error_at(range, format!("`{name}` has no custom syntax"));
                return Err(error
                    .with_help(format!("write it in generic form: `\"{name}\"(…) : (…) -> …`")));
            }
            Some(op) if op.assembly_format.is_some() => {
                "has an assembly format that opbook cannot read, perhaps of a later LLVM"
            }
            _ if info.is_unfamiliar => {
                "has a C++ parser, and opbook's own is for another definition"
            }
            _ => "has a C++ parser",
        };
        Err(Error::new(ErrorKind::Unreadable, range, format!("`{name}` {reason}")))
    }

    fn unknown_op(&self, name: &str, range: Range<usize>) -> Error {
        let written = self.text[range.clone()].trim_matches('"');
        let error =
            Error::new(ErrorKind::UnknownOp, range.clone(), format!("there is no op `{written}`"));
        let error = self.stopped_at(range.clone(), error);
        let Some((prefix, _)) = name.split_once('.') else {
            let is_generic = self.text[range.clone()].starts_with('"');
            return if is_generic { self.unknown_dialect(name, range) } else { error };
        };
        let Some(dialect) = self.context.dialect(prefix) else {
            return self.unknown_dialect(prefix, range);
        };
        let error = match self.context.nearest_op(prefix, &name[prefix.len() + 1..]) {
            Some(near) => error.with_suggestion(format!("{prefix}.{near}")),
            None => error,
        };
        match dialect.is_partial {
            true => error.doubted("opbook bundles only part of this dialect; give its `.td` files"),
            false => error,
        }
    }

    pub(super) fn unknown_dialect(&self, name: &str, range: Range<usize>) -> Error {
        let message = format!("the dialect `{name}` was not found");
        let error = Error::new(ErrorKind::UnknownDialect, range, message);
        match self.options.allow_unregistered {
            true => error,
            false => {
                error.suggesting(name, self.context.dialect_names().iter().map(String::as_str))
            }
        }
    }
}
