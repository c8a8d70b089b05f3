// An op of TOSA 1.1.
func.func @main(%a: tensor<1x2x32xf8E4M3FN>, %s: tensor<1x2x1xf8E8M0FNU>) -> tensor<1x2x2xf32> {
  %y = tosa.matmul_t_block_scaled %a, %s, %a, %s {block_size = BLOCK_SIZE_32} : (tensor<1x2x32xf8E4M3FN>, tensor<1x2x1xf8E8M0FNU>, tensor<1x2x32xf8E4M3FN>, tensor<1x2x1xf8E8M0FNU>) -> tensor<1x2x2xf32>
  return %y : tensor<1x2x2xf32>
}
