//! Why a run stops early.

use opbook_ir::{Error, ErrorKind, OpRef};
use opbook_source::{Limit, Limits};

use crate::{Poison, TensorError};

/// The result of executing an op.
pub type Result<T> = std::result::Result<T, Fault>;

/// A failure of the op being executed; the machine adds its name and position.
///
/// It converts from a message, a [`TensorError`] or a finished [`Error`].
#[derive(Debug)]
pub struct Fault(Box<Cause>);

#[derive(Debug)]
enum Cause {
    Undefined(String),
    Unsupported(String),
    Tensor(TensorError),
    Limit(Limit),
    /// A verb such as "returns", and its object.
    Poison(&'static str, Poison),
    Located(Error),
}

impl Fault {
    /// The program may be right, but the interpreter cannot run `what`, a noun phrase.
    pub fn unsupported(what: impl std::fmt::Display) -> Fault {
        Fault(Box::new(Cause::Unsupported(what.to_string())))
    }

    pub(crate) fn limit(limit: Limit) -> Fault {
        Fault(Box::new(Cause::Limit(limit)))
    }

    pub(crate) fn returns(poison: Poison) -> Fault {
        Fault(Box::new(Cause::Poison("returns", poison)))
    }

    /// Blames `op`, unless an op within it already has the blame.
    pub(crate) fn at(self, op: OpRef<'_>, root: OpRef<'_>, limits: &Limits) -> Error {
        let past = |limit| Error::limit(limits, limit, op.range.clone());
        let failed = |message: String| {
            Error::new(ErrorKind::Native, op.range.clone(), format!("'{}' op {message}", op.name))
        };
        match *self.0 {
            Cause::Located(error) => error,
            Cause::Limit(limit) => past(limit),
            Cause::Tensor(TensorError::OverBudget { .. }) => past(Limit::TensorMemory),
            Cause::Unsupported(what) | Cause::Tensor(TensorError::Unsupported(what)) => {
                let message = format!("cannot run '{}': {what} is not supported", op.name);
                Error::new(ErrorKind::Unchecked, op.range.clone(), message)
            }
            Cause::Tensor(error @ TensorError::MissingResource(_)) => failed(error.to_string())
                .with_kind(ErrorKind::Unchecked)
                .with_help("its bytes belong in the file's `{-# dialect_resources: … #-}`; print the graph again without eliding them"),
            Cause::Tensor(error) => failed(error.to_string()),
            Cause::Undefined(message) => failed(message),
            Cause::Poison(verb, poison) => {
                let mut error = failed(format!("{verb} {}", poison.describe(root)));
                error.earlier = Some(poison.origin(root).range.start);
                error
            }
        }
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Fault {
        Fault(Box::new(Cause::Undefined(message)))
    }
}

impl From<&str> for Fault {
    fn from(message: &str) -> Fault {
        message.to_owned().into()
    }
}

impl From<TensorError> for Fault {
    fn from(error: TensorError) -> Fault {
        Fault(Box::new(Cause::Tensor(error)))
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault(Box::new(Cause::Located(error)))
    }
}

impl From<Poison> for Fault {
    #[cold]
    fn from(poison: Poison) -> Fault {
        Fault(Box::new(Cause::Poison("depends on", poison)))
    }
}
