irdl.dialect @d {
  irdl.type @t {
    %0 = irdl.any
    irdl.parameters(element: %0)
  }
  irdl.attribute @a
  irdl.operation @o {
    %0 = irdl.any
    irdl.operands(a: %0, b: variadic %0)
    irdl.results()
    irdl.attributes {"size" = %0}
  }
}
// -----
pdl.pattern : benefit(1) {
  %a = attribute
  %op = operation "d.o" {"size" = %a}
  %all = results of %op
  %one = results 0 of %op -> !pdl.value
  rewrite %op with "native"
}
// -----
shard.grid @g(shape = 2x?x4)
// -----
func.func @f(%m: memref<4xf32>, %v: vector<4xf16>, %acc: vector<4xf32>, %n: index, %t: tensor<?xf32>) {
  %0 = acc.copyin varPtr(%m : memref<4xf32>) -> memref<4xf32>
  acc.copyout accPtr(%0 : memref<4xf32>) to varPtr(%m : memref<4xf32>) varType(tensor<4xf32>)
  %1 = amdgpu.mfma 16x16x16 %v * %v + %acc blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32>
  %2 = bufferization.alloc_tensor(%n) size_hint = %n : tensor<?xf32>
  %3 = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  return
}
// -----
ml_program.global private mutable @state(dense<1> : tensor<4xi32>) : tensor<?xi32>
ml_program.subgraph @g() -> tensor<?xi32> {
  %v, %t = ml_program.global_load_graph @state ordering(() -> !ml_program.token) : tensor<?xi32>
  %u = ml_program.global_store_graph @state = %v ordering(%t -> !ml_program.token) : tensor<?xi32>
  ml_program.output %v : tensor<?xi32>
}
// -----
module attributes {transform.with_named_sequence} {
  transform.named_sequence @tile(%op: !transform.any_op {transform.consumed}, %n: !transform.any_op {transform.readonly}) {
    %a:2 = transform.structured.tile_using_forall %op num_threads [4, %n] : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %b:2 = transform.structured.tile_using_forall %a#0 tile_sizes *(%n) : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
