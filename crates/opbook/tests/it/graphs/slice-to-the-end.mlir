// A size of -1 takes the rest of its axis.
func.func @main() -> tensor<?x2xi8> {
  %rows = "tosa.const"() {values = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>} : () -> tensor<2x3xi8>
  %any = tensor.cast %rows : tensor<2x3xi8> to tensor<?x3xi8>
  %from = tosa.const_shape {values = dense<[0, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[-1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %cut = tosa.slice %any, %from, %size : (tensor<?x3xi8>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<?x2xi8>
  return %cut : tensor<?x2xi8>
}
