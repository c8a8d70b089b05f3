llvm.func @declared(!llvm.ptr<1> {llvm.noalias}, ...) -> (i32 {llvm.noundef})
llvm.func internal hidden local_unnamed_addr fastcc @f(%p: !llvm.ptr, %a: i32, %x: f32, %s: !llvm.struct<(i32, struct<packed (ptr, f32)>)>) -> i32 attributes {dso_local} {
  %one = llvm.mlir.constant(1 : i64) : i64
  %q = llvm.alloca %one x i32 {alignment = 4 : i64} : (i64) -> !llvm.ptr
  %l = "llvm.load"(%q) <{alignment = 4 : i64, ordering = 4 : i64, syncscope = "s", volatile_}> : (!llvm.ptr) -> i32
  llvm.store %l, %q : i32, !llvm.ptr
  %r = llvm.atomicrmw fadd %p, %x acq_rel : !llvm.ptr, f32
  %e = llvm.cmpxchg weak %p, %a, %l seq_cst monotonic : !llvm.ptr, i32
  %ok = llvm.extractvalue %e[1] : !llvm.struct<(i32, i1)>
  %m = llvm.extractvalue %s[1, 1] : !llvm.struct<(i32, struct<packed (ptr, f32)>)>
  %n = llvm.add %a, %l overflow<nsw> : i32
  %c = llvm.icmp "ult" %a, %n : i32
  %b = llvm.bitcast %x : f32 to i32
  llvm.cond_br %c, ^done(%b : i32), ^done(%n : i32)
^done(%v: i32):
  llvm.return %v : i32
}
llvm.func @named(!llvm.struct<"pair", (i32, i32)>, !llvm.struct<"hidden", opaque>, !llvm.struct<()>)
// -----
llvm.func @f() -> (i32, i32)
// -----
llvm.func @f(%t: tensor<4xf32>) { llvm.return }
// -----
llvm.func @f() -> i32 { llvm.return }
// -----
llvm.func @f(%p: !llvm.ptr) { %0 = llvm.load %p atomic acquire : !llvm.ptr -> i32  llvm.return }
// -----
llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.load %p atomic release {alignment = 4} : !llvm.ptr -> i32
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr, %a: i32) { %0 = llvm.atomicrmw fadd %p, %a monotonic : !llvm.ptr, i32  llvm.return }
// -----
llvm.func @f(%p: !llvm.ptr, %a: i32) { %0 = llvm.cmpxchg %p, %a, %a seq_cst release : !llvm.ptr, i32  llvm.return }
// -----
llvm.func @f(%s: !llvm.struct<(i32)>) { %0 = llvm.extractvalue %s[1] : !llvm.struct<(i32)>  llvm.return }
// -----
llvm.func @f(%a: i32) { %0 = llvm.zext %a : i32 to i8  llvm.return }
// -----
llvm.mlir.global internal constant @text("abc")
llvm.mlir.global thread_local @number(42 : i32) {alignment = 8} : i32
llvm.mlir.global private unnamed_addr @computed() : i64 {
  %0 = llvm.mlir.constant(1 : i64) : i64
  llvm.return %0 : i64
}
llvm.func @f(%p: !llvm.ptr, %i: i32) -> i32 {
  %0 = llvm.getelementptr inbounds %p[%i, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<4 x ptr>
  %1 = llvm.call tail @f(%0, %i) : (!llvm.ptr, i32 {llvm.noundef}) -> i32
  llvm.call fastcc %p() : !llvm.ptr, () -> ()
  llvm.switch %1 : i32, ^done(%i : i32) [ 4: ^done(%1 : i32), -1: ^done(%i : i32) ]
^done(%r: i32):
  llvm.return %r : i32
}
// -----
llvm.func @f(%i: i32) -> i32 {
  %0 = llvm.call @f(%i) : (i32) -> i32
  llvm.return %0 : i32
}
// -----
llvm.func @f(%i: i32) { llvm.call @f() : () -> ()  llvm.return }
// -----
llvm.func @personality(...) -> i32
llvm.func @g(i32) -> i32
llvm.mlir.alias private @h : !llvm.func<i32 (i32)> {
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.func @f(%a: i32, %v: vector<2xf32>) attributes {personality = @personality} {
  %0 = llvm.shufflevector %v, %v [0, 3, 1] : vector<2xf32>
  %1 = llvm.call_intrinsic "llvm.ctpop"(%a) : (i32) -> i32
  %null = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.invoke @g(%a) to ^done(%a : i32) unwind ^pad : (i32) -> i32
^done(%b: i32):
  llvm.return
^pad:
  %3 = llvm.landingpad cleanup (catch %null : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  llvm.return
}
