//! `scf`.

mod run;
mod syntax;
mod verify;

pub(crate) use self::syntax::parse_range;
pub(crate) use self::verify::carries_results;
use crate::Registry;

const FOR: &str = "lowerBound upperBound step initArgs*";
const FORALL: &str = "dynamicLowerBound* dynamicUpperBound* dynamicStep* staticLowerBound \
                      staticUpperBound staticStep outputs*";
const PARALLEL: &str = "lowerBound* upperBound* step* initVals*";

pub(crate) fn register(r: &mut Registry) {
    syntax::register(r);
    verify::register(r);
    run::register(r);
}
