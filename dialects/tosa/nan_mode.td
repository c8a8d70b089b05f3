// The attribute of the ops that take a maximum or a minimum.

#ifndef OPBOOK_TOSA_NAN_MODE_TD
#define OPBOOK_TOSA_NAN_MODE_TD

include "tosa/base.td"

def Tosa_NanMode : Tosa_Enum<"NanPropagationMode", "What becomes of a NaN", [
    I32EnumAttrCase<"PROPAGATE", 1>,
    I32EnumAttrCase<"IGNORE", 2>]>;

def Tosa_NanModeAttr : Tosa_EnumAttr<Tosa_NanMode, "nan_mode"> {
  let description = [{
    With `PROPAGATE`, a maximum or minimum is NaN if any of its values is. With
    `IGNORE`, it is NaN only if all of them are. It has no effect on integers.

    ```mlir
    %z = "tosa.maximum"(%x, %y) {nan_mode = #tosa.nan_mode<IGNORE>}
        : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    ```
  }];
}

def Tosa_NanModeArgument : Arg<
    DefaultValuedAttr<Tosa_NanModeAttr, "::mlir::tosa::NanPropagationMode::PROPAGATE">,
    "whether a NaN wins over numbers, or loses to them">;

#endif
