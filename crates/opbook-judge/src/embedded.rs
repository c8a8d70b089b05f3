//! opbook's own parser, verifier and passes as a judge.

use opbook_ir::{Context, Error, ErrorKind, Expected, Form, Module, ParseOptions, Pipeline, Topic};
use rayon::prelude::*;

use crate::judge::{Answer, Concern, Fault, FaultKind, Judge, JudgeId, Refusal, names_in};
use crate::{FunctionOp, pipeline};

/// Judges by the ODS definitions and the native code of a [`Context`].
#[derive(Clone, Copy)]
pub struct Embedded<'c>(pub &'c Context);

impl Embedded<'_> {
    /// What reports call this judge.
    pub const NAME: &'static str = "embedded";

    pub fn parse(&self, module: &str) -> Result<Module, Error> {
        opbook_ir::parse(
            self.0,
            module,
            ParseOptions { free_values: true, allow_unregistered: true },
        )
    }

    fn answer(&self, text: &str) -> Answer {
        let module = match self.parse(text) {
            Ok(module) => module,
            Err(error) => return fault(error, false).into(),
        };
        let report = opbook_ir::verify(self.0, &module);
        let free_values = module.free_values.iter().map(|free| {
            let ty = module.ir.ty(free.value);
            (free.offset, ty.is_writable().then(|| ty.to_string()))
        });
        Answer {
            faults: report.errors.into_iter().map(|error| fault(error, true)).collect(),
            warnings: report.warnings.into_iter().map(|error| fault(error, true)).collect(),
            is_exhaustive: true,
            unknowns: report.unknowns.into_iter().map(|it| (it.range.start, it.message)).collect(),
            free_values: free_values.collect(),
        }
    }
}

impl Judge for Embedded<'_> {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn id(&self) -> JudgeId {
        JudgeId::Embedded
    }

    fn may_lack_unprefixed_ops(&self) -> bool {
        self.knows(FunctionOp::OLD.dialect)
    }

    fn knows(&self, dialect: &str) -> bool {
        self.0.dialect(dialect).is_some()
    }

    fn judge(&self, modules: &[&str]) -> Vec<Answer> {
        modules.par_iter().with_min_len(16).map(|module| self.answer(module)).collect()
    }

    fn transform(&self, module: &str, passes: &str) -> Result<String, Refusal> {
        let pipeline =
            Pipeline::parse(self.0, passes).map_err(|error| match error.unknown_pass {
                Some(_) => Refusal::UnknownPass(error.message),
                None => Refusal::BadPipeline(error.message),
            })?;
        if !pipeline::reaches_an_op(pipeline::within_anchor(passes).unwrap_or(passes), module) {
            return Err(Refusal::RanOnNothing);
        }
        let refusal = |error, is_parsed| Refusal::Module(fault(error, is_parsed).into());
        let mut module = self.parse(module).map_err(|error| refusal(error, false))?;
        pipeline
            .run(self.0, &mut module)
            .map_err(|mut errors| refusal(errors.swap_remove(0), true))?;
        Ok(opbook_ir::print(self.0, &module, Form::Custom))
    }
}

/// An error of the embedded engine as a fault. `is_parsed` says that parsing had succeeded.
pub fn fault(error: Error, is_parsed: bool) -> Fault {
    let kind = match error.kind {
        ErrorKind::Unreadable | ErrorKind::Unchecked => FaultKind::Unreadable,
        // A bundled dialect may lack some of what the real one has.
        ErrorKind::UnknownOp | ErrorKind::UnknownName if !error.certain => FaultKind::Unreadable,
        ErrorKind::UnknownOp => FaultKind::UnknownOp,
        ErrorKind::UnknownDialect => FaultKind::UnknownDialect,
        ErrorKind::Limit => FaultKind::Limit,
        ErrorKind::TypeConflict => FaultKind::TypeConflict { wanted: None },
        ErrorKind::Redefinition => FaultKind::Redefinition,
        _ if !is_parsed => FaultKind::Syntax,
        ErrorKind::SymbolRedefinition => FaultKind::SymbolRedefinition,
        ErrorKind::UndefinedSymbol => FaultKind::UndefinedSymbol,
        ErrorKind::Parent => FaultKind::Parent,
        ErrorKind::Terminator => FaultKind::Terminator,
        ErrorKind::Native => FaultKind::Verifier,
        _ => FaultKind::Constraint,
    };
    let concerns = concerns(&error);
    let names = error.details.types.iter().flat_map(|ty| names_in(&ty.to_string())).collect();
    let message = match kind {
        FaultKind::Unreadable
            if matches!(error.kind, ErrorKind::UnknownOp | ErrorKind::UnknownName) =>
        {
            format!("{} in the part of its dialect that opbook has", error.message)
        }
        _ => error.message,
    };
    Fault {
        is_certain: error.certain || kind == FaultKind::UnknownDialect,
        earlier: error.earlier,
        notes: error.note.into_iter().collect(),
        help: error.help,
        details: error.details,
        concerns,
        names,
        ..Fault::new(kind, Some(error.range.start), message)
    }
}

fn concerns(error: &Error) -> Vec<Concern> {
    let details = &error.details;
    let mut concerns = match (error.kind, details.topic) {
        (ErrorKind::Parent, _) => vec![Concern::Place, Concern::DirectParent],
        (ErrorKind::Terminator, _) => vec![Concern::Body, Concern::Terminator],
        (ErrorKind::UndefinedSymbol, _) => vec![Concern::Symbol],
        (ErrorKind::UndefinedBlock, _) => vec![Concern::Body, Concern::Successor],
        (ErrorKind::UnknownName, _) => vec![Concern::UnknownName],
        (ErrorKind::TypeConflict, _) | (_, Some(Topic::Type)) => vec![Concern::Type],
        (_, Some(Topic::Parent)) if details.wanted_ops.is_empty() => vec![Concern::Place],
        (_, Some(Topic::Parent)) => vec![Concern::Place, Concern::DirectParent],
        (_, Some(Topic::Attribute)) => vec![Concern::Type, Concern::Attribute],
        (_, Some(Topic::Region)) => vec![Concern::Region, Concern::Body],
        (_, Some(Topic::Successor)) => vec![Concern::Successor],
        (_, None) => Vec::new(),
    };
    for expected in &details.expected {
        concerns.push(Concern::Expectation);
        concerns.extend(match expected {
            Expected::Token(_) | Expected::Type | Expected::Attribute => Some(Concern::Grammar),
            Expected::ElementsType => Some(Concern::TrailingType),
            _ => None,
        });
    }
    concerns
}
