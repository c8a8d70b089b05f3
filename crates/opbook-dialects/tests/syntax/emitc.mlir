emitc.include <"stdio.h">
emitc.include "own.h"
emitc.global static const @table : !emitc.array<2x2xi32> = dense<[[1, 2], [3, 4]]>
emitc.global @count : i32 = 7
emitc.func @f(%n: i32, %c: i1) {
  for %i = %n to %n step %n : i32 {
    if %c {} else {}
  }
  %sum = expression %n noinline : (i32) -> i32 {
    %0 = add %n, %n : (i32, i32) -> i32
    yield %0 : i32
  }
  do {} while {
    %go = emitc.expression %n : (i32) -> i1 {
      %0 = emitc.cmp lt, %n, %n : (i32, i32) -> i1
      emitc.yield %0 : i1
    }
    emitc.yield %go : i1
  }
  return
}
// -----
func.func private @f(!emitc.array<?xi32>)
