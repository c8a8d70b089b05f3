//! Bounds on what an input may cost, so that a mistake ends in a message and not in a hang.

use crate::{Diagnostic, Span, nearest};

macro_rules! limits {
    ($($variant:ident $key:literal $default:expr, $meaning:literal;)*) => {
        /// One thing that is bounded.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Limit {
            $(#[doc = $meaning] $variant,)*
        }

        impl Limit {
            pub const ALL: &[Limit] = &[$(Limit::$variant),*];

            /// The name under `[limits]` and in `OPBOOK_LIMITS`.
            pub fn key(self) -> &'static str {
                [$($key),*][self as usize]
            }

            /// What is counted, as a plural noun phrase.
            pub fn meaning(self) -> &'static str {
                [$($meaning),*][self as usize]
            }
        }

        impl Default for Limits {
            fn default() -> Limits {
                Limits([$($default),*])
            }
        }
    };
}

limits! {
    FileSize "file-size" 256 << 20, "bytes in one file";
    IncludeDepth "include-depth" 200, "levels of `include`";
    Nesting "nesting" 256, "levels of nesting";
    InstantiationDepth "instantiation-depth" 1000, "levels of classes that instantiate classes";
    ListSize "list-size" 1_000_000, "elements in one list";
    StringSize "string-size" 16 << 20, "bytes in one string";
    Records "records" 1_000_000, "records under one root file";
    EvaluationSteps "evaluation-steps" 30_000_000, "evaluation steps under one root file";
    TensorMemory "tensor-memory" 768 << 20, "bytes of tensors at one time";
    InterpreterSteps "interpreter-steps" 50_000_000, "ops executed in one run";
    CallDepth "call-depth" 10_000, "levels of calls in one run";
    Threads "threads" 256, "threads at one time";
}

/// The value of every [`Limit`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits([u64; Limit::ALL.len()]);

impl Limit {
    /// The limit with this [`key`](Limit::key), or a message that suggests one.
    pub fn named(key: &str) -> Result<Limit, String> {
        Limit::ALL.iter().copied().find(|limit| limit.key() == key).ok_or_else(|| {
            match nearest(key, Limit::ALL.iter().map(|limit| limit.key())) {
                Some(near) => format!("there is no limit `{key}`; did you mean `{near}`?"),
                None => format!("there is no limit `{key}`"),
            }
        })
    }

    pub fn how_to_raise(self) -> String {
        let key = self.key();
        format!(
            "to allow more, set `{key}` under `[limits]` in opbook.toml, or OPBOOK_LIMITS={key}=N"
        )
    }
}

impl Limits {
    #[inline]
    pub fn get(&self, limit: Limit) -> u64 {
        self.0[limit as usize]
    }

    pub fn set(&mut self, limit: Limit, value: u64) {
        self.0[limit as usize] = value;
    }

    /// Applies the variable `OPBOOK_LIMITS`, a comma-separated list of `key=number`.
    pub fn with_environment(mut self) -> Result<Limits, String> {
        let settings = std::env::var("OPBOOK_LIMITS").unwrap_or_default();
        for setting in settings.split(',').map(str::trim).filter(|setting| !setting.is_empty()) {
            let parsed =
                setting.split_once('=').and_then(|(key, value)| Some((key, value.parse().ok()?)));
            let (key, value) =
                parsed.ok_or_else(|| format!("OPBOOK_LIMITS: `{setting}` is not `key=number`"))?;
            self.set(
                Limit::named(key).map_err(|message| format!("OPBOOK_LIMITS: {message}"))?,
                value,
            );
        }
        Ok(self)
    }

    /// The refusal for input that goes past `limit` at `span`.
    pub fn exceeded(&self, limit: Limit, span: Span) -> Diagnostic {
        let message = format!("this exceeds the limit of {} {}", self.get(limit), limit.meaning());
        Diagnostic::error("limit", span, message).with_help(limit.how_to_raise())
    }
}

/// Runs one level of a recursion, on a new stack if the thread's own is running out.
///
/// With this a raised [`Limit::Nesting`] costs memory, but never overflows the stack.
#[inline]
pub fn with_stack<R>(level: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(256 << 10, 4 << 20, level)
}
