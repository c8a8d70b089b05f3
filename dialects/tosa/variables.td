// Tensors that keep their value from one op to another.

include "mlir/IR/SymbolInterfaces.td"
include "tosa/base.td"

def Tosa_VariableOp : Tosa_Op<"variable", [Symbol]> {
  let summary = "Declares a tensor that can be written and read";
  let description = [{
    It stands in the module, beside the functions that use it. Each run starts with
    `initial_value`; without one, the variable must be written before it is read.

    Element types: `i8`, `f16`, `f32`.

    ```mlir run
    tosa.variable @gain = dense<[0.5, 2.0]> : tensor<2xf32>
    %now = tosa.variable_read @gain : tensor<2xf32>
    // %now == dense<[0.5, 2.0]>
    ```
  }];
  let arguments = (ins
    Arg<SymbolNameAttr, "the name by which ops refer to it">:$sym_name,
    Arg<IndexElementsAttr, "its extents">:$var_shape,
    Arg<TypeAttr, "its element type">:$type,
    Arg<OptionalAttr<AnyAttr>, "its first contents">:$initial_value);
  let assemblyFormat = [{
    $sym_name attr-dict custom<VariableOpTypeOrInitialValue>($var_shape, $type, $initial_value)
  }];
  let hasVerifier = 1;
}

def Tosa_VariableReadOp : Tosa_Op<"variable_read"> {
  let summary = "Reads a variable";
  let description = [{
    Gives the value that was last written, or else the initial one. A later write
    does not change it.

    Element types: `i8`, `f16`, `f32`.

    ```mlir run
    tosa.variable @state = dense<1> : tensor<2xi8>
    // %next = dense<[8, 9]>
    %before = tosa.variable_read @state : tensor<2xi8>
    tosa.variable_write @state, %next : tensor<2xi8>
    // %before == dense<[1, 1]>
    ```
  }];
  let arguments = (ins Arg<SymbolNameAttr, "the variable">:$name);
  let results = (outs Res<Tosa_Tensor, "its value, of the declared type">:$output1);
  let assemblyFormat = "$name attr-dict `:` type($output1)";
  let hasVerifier = 1;
}

def Tosa_VariableWriteOp : Tosa_Op<"variable_write"> {
  let summary = "Writes a variable";
  let description = [{
    Replaces the whole value, for the rest of the run.

    Element types: `i8`, `f16`, `f32`.

    ```mlir run
    tosa.variable @state : tensor<2xi8>
    // %next = dense<[8, 9]>
    tosa.variable_write @state, %next : tensor<2xi8>
    %after = tosa.variable_read @state : tensor<2xi8>
    // %after == dense<[8, 9]>
    ```
  }];
  let arguments = (ins
    Arg<SymbolNameAttr, "the variable">:$name,
    Arg<Tosa_Tensor, "its new value, of the declared type">:$input1);
  let assemblyFormat = "$name attr-dict `,` $input1 `:` type($input1)";
  let hasVerifier = 1;
}
