// An op for each kind of attribute that TOSA has.
func.func @main(%x: tensor<1x4x4x1xi8>, %w: tensor<1x1x1x1xi8>, %b: tensor<1xi32>, %z: tensor<1xi8>, %f: tensor<1x4x4xf32>, %i: tensor<1xi32>, %c: tensor<i1>) {
  %s = tosa.const_shape {values = dense<1> : tensor<4xindex>} : () -> !tosa.shape<4>
  %s2 = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.conv2d %x, %w, %b, %z, %z {pad = array<i64: 0,0,0,0>, stride = array<i64: 1,1>, dilation = array<i64: 1,1>, acc_type = i32, local_bound = true, a.b = 1} : (tensor<1x4x4x1xi8>, tensor<1x1x1x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x4x4x1xi32>
  %1 = tosa.max_pool2d %x {pad = array<i64: 0,0,0,0>, stride = array<i64: 1,1>, kernel = array<i64: 1,1>, nan_mode = IGNORE} : (tensor<1x4x4x1xi8>) -> tensor<1x4x4x1xi8>
  %2 = tosa.argmax %f {axis = 1 : i32, nan_mode = IGNORE} : (tensor<1x4x4xf32>) -> tensor<1x4xi32>
  %3:2 = tosa.fft2d %f, %f {inverse = true} : (tensor<1x4x4xf32>, tensor<1x4x4xf32>) -> (tensor<1x4x4xf32>, tensor<1x4x4xf32>)
  %4 = tosa.transpose %f {perms = array<i32: 0, 2, 1>} : (tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
  %5 = tosa.rescale %x, %b, %z, %z, %z {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<1x4x4x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x4x4x1xi8>
  %6 = tosa.resize %x, %s, %s2, %s2 {mode = NEAREST_NEIGHBOR} : (tensor<1x4x4x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x4x1xi8>
  %7 = tosa.clamp %f {min_val = 0.0 : f32, max_val = 1.0 : f32} : (tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
  %8 = tosa.concat %f, %f {axis = 0 : i32} : (tensor<1x4x4xf32>, tensor<1x4x4xf32>) -> tensor<2x4x4xf32>
  %9 = tosa.arithmetic_right_shift %i, %i {round = true} : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  %10 = tosa.custom %i {operator_name = "a", domain_name = "b", implementation_attrs = ""} : (tensor<1xi32>) -> tensor<1xi32>
  %11 = tosa.apply_scale %i, %i, %z {rounding_mode = SINGLE_ROUND} : (tensor<1xi32>, tensor<1xi32>, tensor<1xi8>) -> tensor<1xi32>
  %12 = tosa.cast %i : (tensor<1xi32>) -> tensor<1xi8>
  %13 = tosa.variable_read @v : tensor<1xi8>
  tosa.variable_write @v, %13 : tensor<1xi8>
  %14 = tosa.cond_if %c : tensor<i1> -> tensor<1xi32> { tosa.yield %i : tensor<1xi32> } else { tosa.yield %i : tensor<1xi32> }
  %15 = tosa.maximum %f, %f {nan_mode = IGNORE} : (tensor<1x4x4xf32>, tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
  return
}
tosa.variable @v = dense<3> : tensor<1xi8>
