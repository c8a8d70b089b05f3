// Passes, with their options and statistics.

#ifndef OPBOOK_MLIR_PASS_PASSBASE_TD
#define OPBOOK_MLIR_PASS_PASSBASE_TD

class Option<string member, string flag, string cpp, string fallback, string doc,
             string extra = ""> {
  string argument = flag;
  string description = doc;
  string type = cpp;
  string defaultValue = fallback;
  string cppName = member;
  string additionalOptFlags = extra;
}
class ListOption<string member, string flag, string cpp, string doc, string extra = "">
    : Option<member, flag, cpp, "", doc, extra>;

class Statistic<string member, string label, string doc> {
  string name = label;
  string description = doc;
  string cppName = member;
}

class PassBase<string flag, string cppBase> {
  string argument = flag;
  string summary = "";
  string description = "";
  list<Option> options = [];
  list<Statistic> statistics = [];
  list<string> dependentDialects = [];
  string baseClass = cppBase;
  code constructor = "";
}
class Pass<string flag, string cppOp = "">
    : PassBase<flag, "::mlir::OperationPass<" # cppOp # ">">;
class InterfacePass<string flag, string cppInterface>
    : PassBase<flag, "::mlir::InterfacePass<" # cppInterface # ">">;

#endif
