include "tosa/base.td"

def Tosa_SpecificationVersion : Tosa_Enum<"SpecificationVersion", "A version of TOSA", [
  I32EnumAttrCase<"V_1_0", 0, "1.0">,
  I32EnumAttrCase<"V_1_1_DRAFT", 1, "1.1.draft">]>;

def Tosa_Level : Tosa_Enum<"Level", "How large ranks, kernels and lists may be", [
  I32EnumAttrCase<"none", 0>,
  I32EnumAttrCase<"eightK", 1, "8k">]>;

def Tosa_Profile : Tosa_Enum<"Profile", "A basic set of ops and element types", [
  I32EnumAttrCase<"pro_int", 1>,
  I32EnumAttrCase<"pro_fp", 2>]>;

def Tosa_Extension : Tosa_Enum<"Extension", "An addition to a profile", [
  I32EnumAttrCase<"int16", 1>,
  I32EnumAttrCase<"int4", 2>,
  I32EnumAttrCase<"bf16", 3>,
  I32EnumAttrCase<"fp8e4m3", 4>,
  I32EnumAttrCase<"fp8e5m2", 5>,
  I32EnumAttrCase<"fft", 6>,
  I32EnumAttrCase<"variable", 7>,
  I32EnumAttrCase<"controlflow", 8>,
  I32EnumAttrCase<"doubleround", 9>,
  I32EnumAttrCase<"inexactround", 10>,
  I32EnumAttrCase<"dynamic", 11>,
  I32EnumAttrCase<"mxfp", 12>,
  I32EnumAttrCase<"int64", 13>,
  I32EnumAttrCase<"shape", 14>]>;

def Tosa_TargetEnv : AttrDef<Tosa_Dialect, "TargetEnv"> {
  let mnemonic = "target_env";
  let summary = "The parts of TOSA that a device has";
  let description = [{
    `--tosa-attach-target` puts this on a module, and `--tosa-validate` then refuses
    an op that needs a profile or an extension that it does not list.

    ```mlir
    module attributes {tosa.target_env = #tosa.target_env<specification_version = "1.0",
        level = "8k", profiles = [pro_int], extensions = [int16, doubleround]>} {
    }
    ```
  }];
  let parameters = (ins
    AttrParameter<"SpecificationVersion", "the version of TOSA">:$specification_version,
    AttrParameter<"Level", "the bounds on sizes">:$level,
    OptionalArrayRefParameter<"Profile", "the profiles">:$profiles,
    OptionalArrayRefParameter<"Extension", "the extensions">:$extensions);
  let assemblyFormat = [{
    `<` `specification_version` `=` $specification_version `,` `level` `=` $level `,`
    `profiles` `=` `[` (`]`) : ($profiles^ `]`)? `,`
    `extensions` `=` `[` (`]`) : ($extensions^ `]`)? `>`
  }];
}
