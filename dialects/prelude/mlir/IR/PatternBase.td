// Rewrite rules. opbook ignores them, but reads the files that hold some.

#ifndef OPBOOK_MLIR_IR_PATTERNBASE_TD
#define OPBOOK_MLIR_IR_PATTERNBASE_TD

include "opbook/Definitions.td"

class Pattern<dag from, list<dag> to, list<dag> conditions = [], list<dag> extras = [],
              dag benefit = ?> {
  dag sourcePattern = from;
  list<dag> resultPatterns = to;
  list<dag> constraints = conditions;
  list<dag> supplementalPatterns = extras;
  dag benefitDelta = benefit;
}
class Pat<dag from, dag to, list<dag> conditions = [], list<dag> extras = [], dag benefit = ?>
    : Pattern<from, [to], conditions, extras, benefit>;

class NativeCodeCall<string cpp, int results = 1> {
  string expression = cpp;
  int numReturns = results;
}
class NativeCodeCallVoid<string cpp> : NativeCodeCall<cpp, 0>;
class ConstantLikeMatcher<AttrConstraint value>
    : NativeCodeCall<"::mlir::m_Constant(" # value.summary # ")">;

foreach name = ["addBenefit", "either", "location", "replaceWithValue", "returnType",
                "variadic"] in
  def "" # name;

#endif
