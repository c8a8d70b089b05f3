// PyTorch's indices have 64 bits.
func.func @main() -> tensor<2xi32> {
  %wide = arith.constant dense<[2, 0]> : tensor<2xi64>
  %narrow = tosa.cast %wide : (tensor<2xi64>) -> tensor<2xi32>
  return %narrow : tensor<2xi32>
}
