module {
  %0 = farm.sow rye
  %1 = farm.sow "wild oats" care<water|weed> rows 3 early {farm.note}
  %2:4 = farm.trade fairly @miller(%0, %1) : (!farm.seed, !farm.seed) -> (i32, index, i1, !farm.field<i32, 2, 3>)
  farm.trade slyly @crow() : () -> ()
  %3 = farm.pick %2#3[%2#1, %2#1] if %2#2 : <i32, 2, 3>
  %4 = farm.mix %2#0, %3 : i32
  farm.stack [1, 0] (%3, %4), (), (%0) : (i32, i32), (), (!farm.seed)
  farm.tag {soil = #farm.soil<depth = 2, note = "clay">}
  farm.weigh <{limit = 9 : i32}> {spare}
  farm.season @spring attributes {farm.mild} {
    "farm.plain"() : () -> ()
  } else {
  }
  farm.yard {
    farm.roam ^bb1
  ^bb1:  // 3 preds: ^bb0, ^bb1, ^bb1
    farm.roam ^bb1 or ^bb1
  }, {
  }
}
// -----
"builtin.module"() ({
  %0 = "farm.sow"() <{care = #farm.care<none>, crop = 0 : i32}> : () -> !farm.seed
  %1 = "farm.sow"() <{care = #farm.care<water|weed>, crop = 2 : i32, early, rows = 3 : i64}> {farm.note} : () -> !farm.seed
  %2:4 = "farm.trade"(%0, %1) <{fair, partner = @miller}> : (!farm.seed, !farm.seed) -> (i32, index, i1, !farm.field<i32, 2, 3>)
  "farm.trade"() <{partner = @crow}> : () -> ()
  %3 = "farm.pick"(%2#3, %2#1, %2#1, %2#2) <{operandSegmentSizes = array<i32: 1, 2, 1>}> : (!farm.field<i32, 2, 3>, index, index, i1) -> i32
  %4 = "farm.mix"(%2#0, %3) : (i32, i32) -> i32
  "farm.stack"(%3, %4, %0) <{heights = array<i32: 2, 0, 1>, order = array<i64: 1, 0>}> : (i32, i32, !farm.seed) -> ()
  "farm.tag"() <{soil = #farm.soil<depth = 2, note = "clay">}> : () -> ()
  "farm.weigh"() <{limit = 9 : i32}> {spare} : () -> ()
  "farm.season"() <{title = "spring"}> ({
    "farm.plain"() : () -> ()
    "farm.rest"() : () -> ()
  }, {
    "farm.rest"() : () -> ()
  }) {farm.mild} : () -> ()
  "farm.yard"() ({
    "farm.roam"()[^bb1] : () -> ()
  ^bb1:  // 3 preds: ^bb0, ^bb1, ^bb1
    "farm.roam"()[^bb1, ^bb1] : () -> ()
  }, {
  }) : () -> ()
}) : () -> ()
