//! The methods that only `OpAsmParser` has: operands, arguments, regions and successors.

use opbook_ir::{self as ir, AttrKind, Attribute, Expected, Operand};

use super::handles::some_location;
use super::parser::{Step, brackets};
use crate::machine::{Known, Machine, Place, Record, Run, Stop, Ty, Val};

impl<'p> Machine<'p, '_> {
    pub(super) fn parse_of_op(
        &mut self,
        what: &str,
        is_optional: bool,
        arguments: &[Place],
    ) -> Step<'p> {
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
