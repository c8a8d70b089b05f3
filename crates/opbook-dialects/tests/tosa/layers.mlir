func.func @main(%x: tensor<1x9x9x3xi8> {tosa.tensor_name = "input"}) -> (tensor<1x40xi8> {tosa.tensor_name = "output"}) {
  %z1 = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %z2 = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %z3 = "tosa.const"() {values = dense<-20> : tensor<1xi8>} : () -> tensor<1xi8>
  // A strided convolution with a rectifier.
  %c4 = "tosa.const"() {values = RANDOM<-127,127,540> : tensor<20x3x3x3xi8>} : () -> tensor<20x3x3x3xi8>
  %c5 = "tosa.const"() {values = RANDOM<-900,900,20> : tensor<20xi32>} : () -> tensor<20xi32>
  %v6 = "tosa.conv2d"(%x, %c4, %c5, %z3, %z1) {pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 2, 2>, dilation = array<i64: 1, 1>, acc_type = i32} : (tensor<1x9x9x3xi8>, tensor<20x3x3x3xi8>, tensor<20xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x5x5x20xi32>
  %c7 = "tosa.const"() {values = RANDOM<1073741824,2147483647,20> : tensor<20xi32>} : () -> tensor<20xi32>
  %c8 = "tosa.const"() {values = RANDOM<39,40,20> : tensor<20xi8>} : () -> tensor<20xi8>
  %v9 = "tosa.rescale"(%v6, %c7, %c8, %z2, %z3) {scale32 = true, rounding_mode = #tosa.rounding_mode<DOUBLE_ROUND>, per_channel = true, input_unsigned = false, output_unsigned = false} : (tensor<1x5x5x20xi32>, tensor<20xi32>, tensor<20xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x5x5x20xi8>
  %v10 = "tosa.clamp"(%v9) {min_val = -20 : i8, max_val = 100 : i8} : (tensor<1x5x5x20xi8>) -> tensor<1x5x5x20xi8>
  // A depthwise one without a clamp.
  %c11 = "tosa.const"() {values = RANDOM<-127,127,180> : tensor<3x3x20x1xi8>} : () -> tensor<3x3x20x1xi8>
  %c12 = "tosa.const"() {values = RANDOM<-900,900,20> : tensor<20xi32>} : () -> tensor<20xi32>
  %v13 = "tosa.depthwise_conv2d"(%v10, %c11, %c12, %z3, %z1) {pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = i32} : (tensor<1x5x5x20xi8>, tensor<3x3x20x1xi8>, tensor<20xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x5x5x20xi32>
  %c14 = "tosa.const"() {values = RANDOM<1073741824,2147483647,20> : tensor<20xi32>} : () -> tensor<20xi32>
  %c15 = "tosa.const"() {values = RANDOM<38,39,20> : tensor<20xi8>} : () -> tensor<20xi8>
  %v16 = "tosa.rescale"(%v13, %c14, %c15, %z2, %z3) {scale32 = true, rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>, per_channel = true, input_unsigned = false, output_unsigned = false} : (tensor<1x5x5x20xi32>, tensor<20xi32>, tensor<20xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x5x5x20xi8>
  // The sum of both.
  %c17 = "tosa.const"() {values = dense<1073741824> : tensor<1xi32>} : () -> tensor<1xi32>
  %c18 = "tosa.const"() {values = dense<11> : tensor<1xi8>} : () -> tensor<1xi8>
  %v19 = "tosa.rescale"(%v10, %c17, %c18, %z3, %z2) {scale32 = true, rounding_mode = #tosa.rounding_mode<DOUBLE_ROUND>, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<1x5x5x20xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<1x5x5x20xi32>
  %c20 = "tosa.const"() {values = dense<1073741824> : tensor<1xi32>} : () -> tensor<1xi32>
  %c21 = "tosa.const"() {values = dense<10> : tensor<1xi8>} : () -> tensor<1xi8>
  %v22 = "tosa.rescale"(%v16, %c20, %c21, %z3, %z2) {scale32 = true, rounding_mode = #tosa.rounding_mode<DOUBLE_ROUND>, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<1x5x5x20xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<1x5x5x20xi32>
  %c23 = "tosa.const"() {values = dense<1500000000> : tensor<1xi32>} : () -> tensor<1xi32>
  %c24 = "tosa.const"() {values = dense<32> : tensor<1xi8>} : () -> tensor<1xi8>
  %v25 = "tosa.rescale"(%v22, %c23, %c24, %z2, %z2) {scale32 = true, rounding_mode = #tosa.rounding_mode<DOUBLE_ROUND>, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<1x5x5x20xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<1x5x5x20xi32>
  %v26 = "tosa.add"(%v19, %v25) {} : (tensor<1x5x5x20xi32>, tensor<1x5x5x20xi32>) -> tensor<1x5x5x20xi32>
  %c27 = "tosa.const"() {values = dense<1300000000> : tensor<1xi32>} : () -> tensor<1xi32>
  %c28 = "tosa.const"() {values = dense<50> : tensor<1xi8>} : () -> tensor<1xi8>
  %v29 = "tosa.rescale"(%v26, %c27, %c28, %z2, %z3) {scale32 = true, rounding_mode = #tosa.rounding_mode<DOUBLE_ROUND>, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<1x5x5x20xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x5x5x20xi8>
  // A fully connected layer, with a reshape before its clamp.
  %s30 = "tosa.const_shape"() {values = dense<[1, 1, 1, 500]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %v31 = "tosa.reshape"(%v29, %s30) {} : (tensor<1x5x5x20xi8>, !tosa.shape<4>) -> tensor<1x1x1x500xi8>
  %c32 = "tosa.const"() {values = RANDOM<-127,127,20000> : tensor<40x1x1x500xi8>} : () -> tensor<40x1x1x500xi8>
  %c33 = "tosa.const"() {values = RANDOM<-900,900,40> : tensor<40xi32>} : () -> tensor<40xi32>
  %v34 = "tosa.conv2d"(%v31, %c32, %c33, %z3, %z1) {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = i32} : (tensor<1x1x1x500xi8>, tensor<40x1x1x500xi8>, tensor<40xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x40xi32>
  %c35 = "tosa.const"() {values = RANDOM<1073741824,2147483647,1> : tensor<1xi32>} : () -> tensor<1xi32>
  %c36 = "tosa.const"() {values = dense<41> : tensor<1xi8>} : () -> tensor<1xi8>
  %v37 = "tosa.rescale"(%v34, %c35, %c36, %z2, %z3) {scale32 = true, rounding_mode = #tosa.rounding_mode<DOUBLE_ROUND>, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<1x1x1x40xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x1x1x40xi8>
  %s38 = "tosa.const_shape"() {values = dense<[1, 40]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %v39 = "tosa.reshape"(%v37, %s38) {} : (tensor<1x1x1x40xi8>, !tosa.shape<2>) -> tensor<1x40xi8>
  %v40 = "tosa.clamp"(%v39) {min_val = -100 : i8, max_val = 90 : i8} : (tensor<1x40xi8>) -> tensor<1x40xi8>
  return %v40 : tensor<1x40xi8>
}
