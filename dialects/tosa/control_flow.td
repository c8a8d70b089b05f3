// Ops that hold other graphs, and the one that leaves TOSA.

include "tosa/base.td"

def Tosa_CondIfOp : Tosa_Op<"cond_if", [SingleBlock, RecursiveMemoryEffects]> {
  let summary = "Runs one of two graphs";
  let description = [{
    Runs `then_graph` if `condition` is true, else `else_graph`. The graph takes
    `input_list` as its arguments, and yields the results. TOSA wants a graph to use
    no other value from outside; opbook allows it.

    ```mlir run
    // %up = dense<false>
    // %a = dense<[5, 7]>
    // %b = dense<1>
    %r = tosa.cond_if %up (%x = %a, %y = %b)
        : tensor<i1> (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32> {
    ^bb0(%x: tensor<2xi32>, %y: tensor<2xi32>):
      %sum = tosa.add %x, %y : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
      tosa.yield %sum : tensor<2xi32>
    } else {
    ^bb0(%x: tensor<2xi32>, %y: tensor<2xi32>):
      %difference = tosa.sub %x, %y : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
      tosa.yield %difference : tensor<2xi32>
    }
    // %r == dense<[4, 6]>
    ```
  }];
  let arguments = (ins
    Arg<Tosa_Booleans, "a single boolean, of any rank">:$condition,
    Arg<Variadic<Tosa_Tensor>, "the arguments of either graph">:$input_list);
  let results = (outs Res<Variadic<Tosa_Tensor>, "what the graph yields">:$output_list);
  let assemblyFormat = ?;
  let hasCustomAssemblyFormat = 1;
  let regions = (region SizedRegion<1>:$then_graph, SizedRegion<1>:$else_graph);
  let hasVerifier = 1;
}

def Tosa_WhileLoopOp : Tosa_Op<"while_loop", [SingleBlock, RecursiveMemoryEffects]> {
  let summary = "Repeats a graph while a condition holds";
  let description = [{
    The loop carries a list of tensors, which starts as `input_list`. `cond_graph`
    takes the list and yields a single boolean. While that is true, `body_graph`
    takes the list and yields the next one, with the same types.

    The first power of two that reaches 100:

    ```mlir run
    // %one = dense<1>
    %power = tosa.while_loop (%x = %one) : (tensor<i32>) -> tensor<i32> {
      %limit = "tosa.const"() {values = dense<100> : tensor<i32>} : () -> tensor<i32>
      %below = tosa.greater %limit, %x : (tensor<i32>, tensor<i32>) -> tensor<i1>
      tosa.yield %below : tensor<i1>
    } do {
    ^bb0(%x: tensor<i32>):
      %twice = tosa.add %x, %x : (tensor<i32>, tensor<i32>) -> tensor<i32>
      tosa.yield %twice : tensor<i32>
    }
    // %power == dense<128>
    ```
  }];
  let arguments = (ins Arg<Variadic<Tosa_Tensor>, "the first list">:$input_list);
  let results = (outs
    Res<Variadic<Tosa_Tensor>, "the list for which the condition is false">:$output_list);
  let assemblyFormat = ?;
  let hasCustomAssemblyFormat = 1;
  let regions = (region SizedRegion<1>:$cond_graph, SizedRegion<1>:$body_graph);
  let hasVerifier = 1;
}

def Tosa_YieldOp : Tosa_Op<"yield", [Terminator, Pure]> {
  let summary = "Ends a graph and hands back its results";
  let description = [{
    It is the last op of each graph in a `tosa.cond_if` or a `tosa.while_loop`.

    ```mlir run
    // %which = dense<true>
    %r = tosa.cond_if %which : tensor<i1> -> tensor<i8> {
      %one = "tosa.const"() {values = dense<1> : tensor<i8>} : () -> tensor<i8>
      tosa.yield %one : tensor<i8>
    } else {
      %two = "tosa.const"() {values = dense<2> : tensor<i8>} : () -> tensor<i8>
      tosa.yield %two : tensor<i8>
    }
    // %r == dense<1>
    ```
  }];
  let arguments = (ins Arg<Variadic<Tosa_Tensor>, "the results of the graph">:$inputs);
  let assemblyFormat = "$inputs attr-dict `:` type($inputs)";
}

def Tosa_CustomOp : Tosa_Op<"custom"> {
  let summary = "Stands for an operator that TOSA does not define";
  let description = [{
    Its meaning is a private matter between the tool that wrote it and the one that
    runs it. opbook reads and validates it, but refuses to run it.

    ```mlir
    %y = tosa.custom %x {operator_name = "sort", domain_name = "org.example", implementation_attrs = ""}
        : (tensor<8xf32>) -> tensor<8xf32>
    ```
  }];
  let arguments = (ins
    Arg<StrAttr, "what the operator is called">:$operator_name,
    Arg<StrAttr, "who defines it">:$domain_name,
    Arg<StrAttr, "its settings, in a format of its own">:$implementation_attrs,
    Arg<Variadic<Tosa_Tensor>, "its operands">:$input_list);
  let results = (outs Res<Variadic<Tosa_Tensor>, "its results">:$output_list);
}
