// The weights were elided when this was printed.
func.func @main() -> tensor<2xf32> {
  %w = "tosa.const"() {values = dense_resource<stripped_weights> : tensor<2xf32>} : () -> tensor<2xf32>
  return %w : tensor<2xf32>
}
