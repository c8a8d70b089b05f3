//! `omp`: the atomic ops in LLVM 22's form and the legacy one, and the teams that run them.

mod atomic;
mod clauses;
mod loops;
mod lower;
mod run;
mod verify;

use crate::Registry;

const ATOMICS: [&str; 4] =
    ["omp.atomic.read", "omp.atomic.write", "omp.atomic.update", "omp.atomic.capture"];

pub(crate) fn register(r: &mut Registry) {
    clauses::register(r);
    loops::register(r);
    verify::register(r);
    run::register(r);
    r.natives.pass(lower::PASS);
}
