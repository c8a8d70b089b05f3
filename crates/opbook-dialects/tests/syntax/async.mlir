func.func @f(%t: !async.token, %v: !async.value<f32>) {
  %token, %result = async.execute [%t] (%v as %x: !async.value<f32>) -> !async.value<f32> {
    async.yield %x : f32
  }
  %0 = async.await %result : !async.value<f32>
  async.await %token : !async.token
  return
}
