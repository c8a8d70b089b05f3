//! One run of a module: what all its threads share.

use std::any::{Any, TypeId};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use opbook_ir::{Attribute, Error, OpId, OpRef, Type, TypeKind};
use opbook_source::Limits;
use rustc_hash::FxHashMap;

use crate::plan::Plan;
use crate::{Budget, Fault, Frame, Memory, Result, Semantics, Tensor, Value, element_of};

/// Is told of each op that has run, and of its results.
pub type Observer<'a> = &'a (dyn Fn(OpRef<'_>, &[Value]) -> Result<()> + Sync);

/// Runs the functions of a verified module.
pub struct Machine<'a> {
    /// What tensors and buffers count against, the caller's inputs included.
    pub budget: Budget,
    /// The size of a team of threads that does not ask for one.
    pub threads: usize,
    /// Called after every op but a terminator. With one, no op is fused with another.
    pub observer: Option<Observer<'a>>,
    /// Called now and then, with an op that has just made a tensor.
    pub progress: Option<&'a (dyn Fn(OpRef<'_>) + Sync)>,
    pub(crate) semantics: &'a Semantics,
    pub(crate) root: OpRef<'a>,
    pub(crate) limits: &'a Limits,
    pub(crate) plan: Plan,
    pub(crate) steps: AtomicU64,
    pub(crate) running_threads: AtomicU64,
    /// Set when a thread fails, so that the others stop too.
    pub(crate) first_failure: OnceLock<Error>,
    validity: OnceLock<std::result::Result<(), Error>>,
    state: Mutex<FxHashMap<TypeId, Box<dyn Any + Send>>>,
    exposed: Mutex<Vec<Weak<Memory>>>,
}

/// Buffers whose address a program has asked for lie this far apart.
const ADDRESS_STEP: u64 = 1 << 36;

impl<'a> Machine<'a> {
    /// A machine for the module `root`. Takes time linear in its size.
    pub fn new(semantics: &'a Semantics, root: OpRef<'a>, limits: &'a Limits) -> Self {
        Machine {
            budget: Budget::new(limits),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            observer: None,
            progress: None,
            semantics,
            root,
            limits,
            plan: Plan::new(semantics, root),
            steps: AtomicU64::new(0),
            running_threads: AtomicU64::new(0),
            first_failure: OnceLock::new(),
            validity: OnceLock::new(),
            state: Mutex::default(),
            exposed: Mutex::default(),
        }
    }

    /// Applies the checks that dialects demand before their ops run, as the first call would.
    pub fn validate(&self) -> std::result::Result<(), Error> {
        let all = || self.semantics.validators.iter().try_for_each(|validate| validate(self.root));
        self.validity.get_or_init(all).clone()
    }

    /// Runs `function` on `arguments`, and returns its results.
    ///
    /// An error of the kind `Unchecked` means that the interpreter lacks something, not that the
    /// program is wrong.
    pub fn call(
        &self,
        function: OpId,
        arguments: Vec<Value>,
    ) -> std::result::Result<Vec<Value>, Error> {
        self.validate()?;
        let results = Frame::new(self).call(function, arguments);
        let results = results.map_err(|fault| self.blame(fault, function))?;
        match results.iter().find_map(Value::poison) {
            Some(poison) => Err(self.blame(Fault::returns(poison), function)),
            None => Ok(results),
        }
    }

    /// What keeps `value` from being looked at, as a noun phrase; `None` if it is wholly defined.
    pub fn undefined_part(&self, value: &Value) -> Option<String> {
        Some(value.poison()?.describe(self.root))
    }

    /// Turns a fault of one of the conversions below into an error at `op`.
    pub fn blame(&self, fault: Fault, op: OpId) -> Error {
        fault.at(self.root.at(op), self.root, self.limits)
    }

    /// `ty` with its elements as tensors hold them, if they are of a dialect's type.
    pub fn stored(&self, ty: &Type) -> Type {
        let stored = self.semantics.stored_types.iter().find_map(|it| it(ty.element_or_self()));
        stored.map_or_else(|| ty.clone(), |element| ty.with_element(element))
    }

    /// An argument of type `ty` with these contents: a scalar, a tensor or new memory.
    pub fn argument(&self, contents: Tensor, ty: &Type) -> Result<Value> {
        let is_pointer =
            ty.as_dialect().is_some_and(|ty| self.semantics.pointer_types.contains(&ty.name()));
        let memory = |element: &Type| {
            Ok(Value::Memory(Arc::new(Memory::from_tensor(&contents, element, &self.budget)?)))
        };
        match ty.kind() {
            TypeKind::MemRef { layout: Some(_), .. } => {
                Err(Fault::unsupported("a memref with a layout"))
            }
            TypeKind::MemRef { element, .. } => memory(element),
            _ if is_pointer => {
                let float = opbook_ir::FloatKind::from_name(&contents.element().to_string());
                memory(&float.map_or_else(|| Type::int(contents.element().width()), Type::float))
            }
            TypeKind::Integer { .. } | TypeKind::Index | TypeKind::Float(_) => match contents.len()
            {
                1 => Ok(Value::Scalar(contents.bits(0))),
                count => Err(format!("needs one value for {ty}, but got {count}").into()),
            },
            _ => Ok(Value::Tensor(contents)),
        }
    }

    /// As [`argument`](Self::argument), from a number or `dense<…>`.
    pub fn argument_from(&self, contents: &Attribute, ty: &Type) -> Result<Value> {
        match Value::constant(contents, &self.budget)? {
            Value::Tensor(tensor) => self.argument(tensor, ty),
            scalar => Ok(scalar),
        }
    }

    /// The contents of a result of type `ty`; a scalar has rank 0.
    pub fn contents(&self, result: Value, ty: &Type) -> Result<Tensor> {
        match (result, element_of(&self.stored(ty))) {
            (Value::Tensor(tensor), _) => Ok(tensor),
            (Value::Memory(memory), _) => memory.to_tensor(&self.budget),
            (Value::Scalar(bits), Some(element)) => {
                let mut tensor = Tensor::zeros(element, &[], &self.budget)?;
                tensor.fill(bits);
                Ok(tensor)
            }
            _ => Err(Fault::unsupported(format_args!("a result of type {ty}"))),
        }
    }

    /// Lends out the run's one `T`, in which a dialect keeps what outlives an op.
    pub fn state<T: Default + Send + 'static, R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let mut state = lock(&self.state);
        let entry = state.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        work(entry.downcast_mut().expect("entries are keyed by their type"))
    }

    /// A number that stands for the start of `memory`.
    pub fn address_of(&self, memory: &Arc<Memory>) -> u64 {
        *memory.address.get_or_init(|| {
            let mut exposed = lock(&self.exposed);
            exposed.push(Arc::downgrade(memory));
            (exposed.len() as u64).wrapping_mul(ADDRESS_STEP)
        })
    }

    /// The reverse of [`address_of`](Self::address_of).
    pub fn memory_at(&self, address: u64) -> Result<Arc<Memory>> {
        let number = ((address / ADDRESS_STEP) as usize).checked_sub(1);
        (number.filter(|_| address.is_multiple_of(ADDRESS_STEP)))
            .and_then(|number| lock(&self.exposed).get(number)?.upgrade())
            .ok_or_else(|| Fault::unsupported("an address that is not the start of a buffer"))
    }
}

/// No invariant spans a critical section, so a panic elsewhere leaves the data usable.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
