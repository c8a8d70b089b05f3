//! Questions about an op that does not exist yet, for those who would make one.

use opbook_ods::{Constraint, Op};

use crate::cpp::{Scope, Val};
use crate::{Attribute, Context, Type};

impl Context {
    /// Whether a constraint of `op` holds of `ty`; `None` if only C++ could say.
    pub fn admits_type(&self, op: &Op, constraint: &Constraint, ty: &Type) -> Option<bool> {
        self.admits(op, constraint, ty.clone().into())
    }

    /// Whether a constraint of `op` holds of `attribute`; `None` if only C++ could say.
    pub fn admits_attribute(
        &self,
        op: &Op,
        constraint: &Constraint,
        attribute: &Attribute,
    ) -> Option<bool> {
        self.admits(op, constraint, attribute.clone().into())
    }

    /// What the C++ of a `TypesMatchWith` of `op` makes of `ty`: one type, or a range of them.
    pub fn transform_type(&self, op: &Op, transformer: &str, ty: &Type) -> Option<Vec<Type>> {
        let scope = Scope::new(self, &op.dialect).with("$_self", ty.clone().into());
        match scope.run(transformer) {
            Val::Type(ty) => Some(vec![ty]),
            range => range.items()?.iter().map(|item| item.ty().cloned()).collect(),
        }
    }

    /// Whether native code stands in for the C++ verifier of the op with that full name.
    pub fn has_native_verifier(&self, op: &str) -> bool {
        self.op(op).is_some_and(|info| info.has_verifier)
    }

    fn admits<'a>(&'a self, op: &'a Op, constraint: &Constraint, subject: Val<'a>) -> Option<bool> {
        let Some(predicate) = &constraint.predicate else { return Some(true) };
        Scope::new(self, &op.dialect).holds(predicate, subject)
    }
}
