include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"

def Quant_Dialect : Dialect {
  let name = "quant";
  let cppNamespace = "::mlir::quant";
  let summary = "Integers that stand for real numbers";
  let description = [{
    This is the one type of LLVM's dialect that TOSA graphs use.
  }];
}

def Quant_UniformType : TypeDef<Quant_Dialect, "UniformQuantized"> {
  let mnemonic = "uniform";
  let summary = "An integer with a scale and a zero point";
  let description = [{
    The stored integer `q` stands for `(q - zero point) * scale`. TOSA ops compute
    on the stored integers alone, and so does `opbook run`.

    Here unsigned bytes stand for `f32` values, with the scale 0.5 and the zero point 10:

    ```mlir
    %y = tosa.identity %x
        : (tensor<4x!quant.uniform<u8:f32, 0.5:10>>) -> tensor<4x!quant.uniform<u8:f32, 0.5:10>>
    ```
  }];
  let hasCustomAssemblyFormat = 1;
}
