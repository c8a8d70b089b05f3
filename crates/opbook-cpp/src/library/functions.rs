//! Free functions: results, casts, ranges, algorithms and enums; and the switch classes.

use opbook_ir::{Attribute, Expected};
use opbook_ods::Enum;

use crate::machine::{Known, Machine, Place, Run, Stop, Ty, Val};
use crate::program::Meaning;
use crate::syntax::Name;

impl<'p> Machine<'p, '_> {
    /// `name<templates>(arguments)`, in any namespace of MLIR's, LLVM's or the standard library's.
    pub(crate) fn builtin_function(
        &mut self,
        name: &str,
        templates: &[Ty<'p>],
        arguments: &[Place],
    ) -> Run<'p, Place> {
        let value = match (name, arguments) {
            ("success" | "failure", _) => {
                let holds = arguments.first().map_or(Some(true), |&it| self.truth(it));
                holds.map_or(Val::Unknown, |holds| Val::Status {
                    is_failure: holds == (name == "failure"),
                })
            }
            ("failed" | "succeeded", &[result]) => {
                Val::truth_of(self.has_failed(result).map(|failed| failed == (name == "failed")))
            }
            ("move" | "forward" | "as_const", &[value]) => return Ok(value),
            ("emitError", [_, message @ ..]) => {
                let message: String = message.iter().map(|&it| self.display(it)).collect();
                return self.emit_error(None, &message);
            }
            ("emitOptionalError", &[location, ref message @ ..]) if !self.is_null(location) => {
                let message: String = message.iter().map(|&it| self.display(it)).collect();
                return self.emit_error(None, &message);
            }
            ("emitOptionalError", _) => Val::FAILURE,
            ("getDefaultDiagnosticEmitFn", _) => Val::Emitter,
            (_, &[subject]) if is_cast(name) => return self.cast(name, templates, subject),
            ("make_unique" | "make_shared", _) => {
                let object = self.construct(templates.first().known()?, arguments, false)?;
                return Ok(self.pointer_to(object));
            }
            ("make_optional", &[value]) => {
                let value = self.copy(value)?;
                return Ok(self.optional(Some(value)));
            }
            ("make_pair" | "make_tuple" | "pair" | "tuple", _) => {
                let tuple = self.tuple(arguments);
                return self.copy(tuple);
            }
            ("tie", _) => return Ok(self.references(arguments)),
            ("get", &[tuple]) => {
                let Some(&Ty::Constant(position)) = templates.first() else {
                    return Err(Stop::Unknown);
                };
                return self.parts(tuple).get(position as usize).copied().known();
            }
            ("swap", &[left, right]) => {
                let held = self.get(left).clone();
                self.set(left, self.get(right).clone());
                self.set(right, held);
                Val::Unknown
            }
            ("min" | "max", &[left, right]) => {
                let is_less = self.int(left)? < self.int(right)?;
                return self.copy(if is_less == (name == "min") { left } else { right });
            }
            ("Log2_64_Ceil" | "Log2_32_Ceil", &[value]) => {
                let value =
                    u64::try_from(self.int(value)?).ok().filter(|&value| value > 0).known()?;
                Val::Int((64 - (value - 1).leading_zeros()).into())
            }
            (
                "isdigit" | "isDigit" | "isalpha" | "isAlpha" | "isalnum" | "isAlnum",
                &[character],
            ) => {
                let character = self.int(character)? as u8;
                let is_digit = character.is_ascii_digit() && !name.ends_with("lpha");
                (is_digit || character.is_ascii_alphabetic() && !name.ends_with("igit")).into()
            }
            ("to_string" | "utostr" | "itostr", &[value]) => {
                Val::text(&self.int(value)?.to_string())
            }
            // The size of an array of characters counts the zero at its end.
            ("size", &[text]) if matches!(self.get(text), Val::Text(_)) => {
                return Ok(self.size(self.text(text)?.len() + 1));
            }
            ("getElementTypeOrSelf" | "getI1SameShape", [_]) => {
                let arguments = self.params(arguments)?;
                let builtins = self.asker.context.builtins(self.asker.dialect);
                return self
                    .place_of_param(&builtins.function(name, &arguments).known()?, &Ty::Auto);
            }
            _ if name.starts_with("symbolize") || name.starts_with("stringify") => {
                return self.enum_function(name, templates, *arguments.first().known()?);
            }
            _ if name.starts_with("parse")
                || name.starts_with("generated")
                || name == "addArgAndResultAttrs" =>
            {
                return self.helper(name, arguments);
            }
            _ => return self.range_function(name, arguments),
        };
        Ok(self.temporary(value))
    }

    /// `isa`, `cast` and their relatives.
    pub(super) fn cast(
        &mut self,
        name: &str,
        classes: &[Ty<'p>],
        subject: Place,
    ) -> Run<'p, Place> {
        let class = classes.first().known()?.clone();
        let mut truth = Some(false);
        if self.is_null(subject) {
            if matches!(name, "isa" | "cast" | "dyn_cast") {
                truth = None;
            }
        } else if name.starts_with("cast") {
            // A cast that fails is undefined.
            truth = Some(true).filter(|_| !self.is_unknown(subject));
            if self.is_a(subject, &class)? == Some(false) {
                truth = None;
            }
        } else {
            for class in classes {
                match self.is_a(subject, class)? {
                    Some(false) => {}
                    Some(true) => {
                        truth = Some(true);
                        break;
                    }
                    None => truth = None,
                }
            }
        }
        Ok(match truth {
            _ if name.starts_with("isa") => self.place(Ty::Bool, Val::truth_of(truth)),
            Some(true) => self.place(class, self.get(subject).clone()),
            Some(false) => self.place(class, Val::Null),
            None => self.place(class, Val::Unknown),
        })
    }

    fn range_function(&mut self, name: &str, arguments: &[Place]) -> Run<'p, Place> {
        let (&first, mut rest) = arguments.split_first().known()?;
        match (name, rest) {
            ("back_inserter", []) => {
                return Ok(self.place(Ty::named("back_inserter"), Val::Some(first)));
            }
            ("append_range", &[range]) => {
                let items = self.items(range)?;
                self.append(first, &items)?;
                return Ok(self.unknown());
            }
            ("next" | "prev", _) => {
                let by = rest.first().copied().unwrap_or_else(|| self.size(1));
                return self.operate(if name == "next" { "+" } else { "-" }, first, by);
            }
            ("distance", &[end]) => return self.operate("-", end, first),
            ("seq", [] | [_]) => {
                let start = if rest.is_empty() { 0 } else { self.int(first)? };
                let end = self.int(arguments[arguments.len() - 1])?;
                self.spend(usize::try_from(end - start).unwrap_or(0))?;
                return Ok(self.new_list((start..end).map(Val::Int)));
            }
            ("zip" | "zip_equal" | "zip_first" | "enumerate" | "concat", _) => {
                let Ok(mut lists) =
                    arguments.iter().map(|&it| self.items(it)).collect::<Run<Vec<_>>>()
                else {
                    // Making a range changes nothing; a loop over it may.
                    return Ok(self.unknown());
                };
                if name == "concat" {
                    return Ok(self.list_of(lists.iter().flat_map(|list| list.to_vec()).collect()));
                }
                let length = lists.iter().map(|list| list.len()).min().unwrap_or(0);
                self.spend(length)?;
                if name == "enumerate" {
                    lists.insert(0, (0..length).map(|at| self.size(at)).collect::<Vec<_>>().into());
                }
                let rows = (0..length).map(|at| {
                    self.references(&lists.iter().map(|list| list[at]).collect::<Vec<_>>())
                });
                let rows = rows.collect();
                return Ok(self.list_of(rows));
            }
            _ => {}
        }
        let (mut list, mut offset) = (first, 0);
        let items = match (self.get(first), rest) {
            (&Val::Iterator(own, start), [end, after @ ..]) => {
                (list, offset, rest) = (own, start, after);
                self.between(first, *end)?
            }
            _ => self.items(first)?.to_vec(),
        };
        self.spend(items.len() / 8)?;
        match (name, rest) {
            ("size" | "range_size", []) => Ok(self.size(items.len())),
            ("hasSingleElement", []) => Ok(self.temporary(items.len() == 1)),
            ("make_range" | "makeArrayRef", []) => Ok(self.list_of(items)),
            ("to_vector" | "to_vector_of", []) => {
                let view = self.list_of(items);
                self.copy(view)
            }
            ("reverse", []) if list == first => Ok(self.list_of(items.into_iter().rev().collect())),
            ("drop_begin" | "drop_end", _) => {
                let view = self.list_of(items);
                self.container_method(
                    view,
                    if name == "drop_begin" { "drop_front" } else { "drop_back" },
                    rest,
                )
            }
            ("map_range" | "map_to_vector" | "for_each" | "transform", &[.., function]) => {
                let mapped = items.iter().map(|&item| self.call_value(function, &[item]));
                let mapped = mapped.collect::<Run<_>>()?;
                let mapped = self.list_of(mapped);
                match *rest {
                    [output, _] => self.range_function("copy", &[mapped, output]),
                    _ => Ok(mapped),
                }
            }
            ("copy", &[output]) if self.ty(output).name() == Some("back_inserter") => {
                self.append(self.target(output)?, &items)?;
                Ok(output)
            }
            ("all_equal", []) => {
                let pairs: Option<Vec<_>> =
                    items.windows(2).map(|it| self.equals(it[0], it[1])).collect();
                Ok(self.temporary(!pairs.known()?.contains(&false)))
            }
            (
                "any_of" | "all_of" | "none_of" | "find_if" | "count_if" | "is_contained" | "find"
                | "count",
                &[test],
            ) => {
                let mut matches = Vec::new();
                for (position, &item) in items.iter().enumerate() {
                    let truth = match name {
                        "is_contained" | "find" | "count" => self.equals(item, test),
                        _ => self.call_value(test, &[item]).map(|answer| self.truth(answer))?,
                    };
                    let Some(truth) = truth else { return Ok(self.unknown()) };
                    if truth != (name == "all_of") {
                        matches.push(position);
                        if !name.starts_with("count") {
                            break;
                        }
                    }
                }
                Ok(match name {
                    "count" | "count_if" => self.size(matches.len()),
                    "find" | "find_if" => {
                        let position = matches.first().copied().unwrap_or(items.len());
                        self.temporary(Val::Iterator(list, offset + position))
                    }
                    _ => self.temporary(matches.is_empty() == matches!(name, "all_of" | "none_of")),
                })
            }
            ("sort" | "stable_sort", _) if items.len() < 2 => Ok(self.unknown()),
            _ => Err(Stop::Unknown),
        }
    }

    /// `symbolizeKind(text)`, `stringifyKind(case)`, and the same with `Enum` for the name.
    fn enum_function(
        &mut self,
        name: &str,
        templates: &[Ty<'p>],
        argument: Place,
    ) -> Run<'p, Place> {
        let (verb, class) = name.split_at("symbolize".len());
        let enumeration = match (class, templates.first().cloned().unwrap_or(self.ty(argument))) {
            ("Enum", Ty::Enum(enumeration)) => enumeration,
            _ => self.enum_named(class)?,
        };
        if verb == "stringify" {
            let value = self.int(argument)?;
            let case = enumeration.cases.iter().find(|case| i128::from(case.value) == value);
            return Ok(self.temporary(Val::text(&case.known()?.keyword)));
        }
        let case = match self.int(argument) {
            Ok(value) => enumeration.cases.iter().find(|case| i128::from(case.value) == value),
            Err(_) => enumeration.case(&self.text(argument)?),
        };
        if case.is_none() && enumeration.bits.is_some() {
            return Err(Stop::Unknown);
        }
        let case = case.map(|case| self.place(Ty::Enum(enumeration), Val::Int(case.value.into())));
        Ok(self.optional(case))
    }

    /// The enum of the dialect's model that has this name: the one in sight, or else the only one.
    fn enum_named(&self, name: &str) -> Run<'p, &'p Enum> {
        let model = &self.asker.context.dialect(&self.asker.dialect.name).known()?.model;
        let mut named: Vec<_> = model.enums.iter().filter(|it| it.name == name).collect();
        if named.iter().any(|it| it.cpp_namespace != named[0].cpp_namespace) {
            let meant = self.program.look_up(self.asker, self.frame.scope, &[Name::from(name)]);
            named.retain(|it| matches!(&meant, Meaning::Enum(meant) if meant.cpp_namespace == it.cpp_namespace));
        }
        named.first().map(|&it| &**it).known()
    }

    /// A case of an enum that is not of bits, bare or in quotes.
    pub(super) fn parse_case(&mut self, enumeration: &'p Enum) -> Run<'p, Option<Place>> {
        let next = self.parser.peek();
        let text = next.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(next);
        let Some(case) = enumeration.case(text) else {
            enumeration
                .cases
                .iter()
                .for_each(|case| self.note_absent(Expected::Token(case.keyword.clone())));
            return self.emit(self.missing(None)).map(|_| None);
        };
        self.parser.eat(next);
        Ok(Some(self.place(Ty::Enum(enumeration), Val::Int(case.value.into()))))
    }

    /// The attribute that ODS generates for an enum, with a case.
    pub(super) fn enum_attribute(&self, enumeration: &Enum, case: Place) -> Run<'p, Attribute> {
        Ok(Attribute::int(self.int(case)?, opbook_ir::Type::int(enumeration.bit_width)))
    }

    /// `StringSwitch<R>(text)`, `TypeSwitch<T, R>(value)` or `KeywordSwitch<R>(parser)`.
    pub(crate) fn start_switch(&mut self, ty: &Ty<'p>, arguments: &[Place]) -> Run<'p, Place> {
        let &[mut subject] = arguments else { return Err(Stop::Unknown) };
        let (position, result) =
            (self.temporary(Val::Position(self.parser.range().start)), self.optional(None));
        if ty.name() == Some("KeywordSwitch") {
            subject = self.temporary(Val::text(""));
            let pointer = self.pointer_to(subject);
            let outcome = self.parser_method("parseKeyword", &[], &[pointer])?;
            if self.truth(outcome) == Some(true) {
                self.set(result, Val::Some(outcome));
            }
        }
        Ok(self.place(
            ty.clone(),
            Val::fields(vec![("subject", subject), ("at", position), ("result", result)]),
        ))
    }

    pub(super) fn switch_method(
        &mut self,
        switch: Place,
        name: &str,
        templates: &[Ty<'p>],
        arguments: &[Place],
    ) -> Run<'p, Place> {
        let [mut subject, position, result] = self.parts(switch)[..] else {
            return Err(Stop::Unknown);
        };
        let Ty::Named(class, given) = self.ty(switch) else { return Err(Stop::Unknown) };
        let (&answer, cases) = arguments.split_last().known()?;
        if self.is_null(result) {
            let is_match = match name {
                "Default" => true,
                "Case" if class == "TypeSwitch" => {
                    let classes = match templates {
                        [] => vec![self.first_parameter_type(answer)?],
                        _ => templates.to_vec(),
                    };
                    let mut is_match = false;
                    for class in classes {
                        is_match = self.is_a(subject, &class)?.known()?;
                        if is_match {
                            subject = self.place(class, self.get(subject).clone());
                            break;
                        }
                    }
                    is_match
                }
                "Case" | "Cases" => {
                    let lists = cases.iter().map(|&case| match self.get(case) {
                        Val::Braces(items) => items.to_vec(),
                        _ => vec![case],
                    });
                    let truths: Option<Vec<_>> =
                        lists.flatten().map(|case| self.equals(subject, case)).collect();
                    truths.known()?.contains(&true)
                }
                _ => return Err(Stop::Unknown),
            };
            if is_match {
                let is_called =
                    class != "StringSwitch" && matches!(self.get(answer), Val::Closure(_));
                let passed = [subject, position];
                let value = match is_called {
                    true => self
                        .call_value(answer, &passed[..if class == "TypeSwitch" { 1 } else { 2 }])?,
                    false => answer,
                };
                let ty = given.get(usize::from(class == "TypeSwitch")).cloned().unwrap_or_default();
                let value = self.convert(value, &ty)?;
                self.set(result, Val::Some(value));
            }
        }
        if name == "Default" { self.finish_switch(switch) } else { Ok(switch) }
    }

    pub(crate) fn finish_switch(&mut self, switch: Place) -> Run<'p, Place> {
        let [subject, position, result] = self.parts(switch)[..] else { return Err(Stop::Unknown) };
        match *self.get(position) {
            Val::Position(offset)
                if self.is_null(result) && self.ty(switch).name() == Some("KeywordSwitch") =>
            {
                self.emit_error(
                    Some(offset),
                    &format!("unexpected keyword: {}", self.display(subject)),
                )
            }
            _ => self.target(result),
        }
    }
}

pub(super) fn is_cast(name: &str) -> bool {
    let bare = ["_and_nonnull", "_and_present", "_or_null", "_if_present"]
        .iter()
        .find_map(|it| name.strip_suffix(it));
    matches!(bare.unwrap_or(name), "isa" | "cast" | "dyn_cast")
}
