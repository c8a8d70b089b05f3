// The second sum overflows.
func.func @main() -> tensor<1xi32> {
  %big = "tosa.const"() {values = dense<1000000000> : tensor<1xi32>} : () -> tensor<1xi32>
  %twice = tosa.add %big, %big : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32> loc(#stem)
  %over = tosa.add %twice, %big : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32> loc(#head)
  return %over : tensor<1xi32>
}
#stem = loc("stem/bias")
#head = loc("head/scale_logits")
