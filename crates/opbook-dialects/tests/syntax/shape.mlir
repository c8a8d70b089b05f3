func.func @f(%w: !shape.witness, %one: !shape.size) {
  %0 = shape.const_shape [1, 2, 3] : !shape.shape
  %1 = shape.assuming %w -> (!shape.size) {
    shape.assuming_yield %one : !shape.size
  }
  shape.assuming %w {
  }
  %2 = shape.reduce(%0, %one) : !shape.shape -> !shape.size {
  ^bb0(%i: index, %extent: !shape.size, %sum: !shape.size):
    shape.yield %sum : !shape.size
  }
  return
}
