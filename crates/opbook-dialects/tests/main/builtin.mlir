// The builtin syntax of LLVM's main branch, right and wrong.
!scale = f8E5M3FNU
func.func private @f(!scale, vector<4xf8E5M3FNU>)
// -----
func.func private @f() attributes {farm.a = [1.0 : f8E5M3FNU, 0xFF : f8E5M3FNU, 0xFE : f8E5M3FNU, 0x01 : f8E5M3FNU, 1.0e9 : f8E5M3FNU]}
// -----
func.func private @f() attributes {farm.a = -1.0 : f8E5M3FNU}
// -----
!handle = token
func.func private @f(!handle, tuple<token>)
// -----
func.func private @f(tensor<4xtoken>)
// -----
func.func @f(%t: token) { return }
// -----
%t = builtin.unrealized_conversion_cast to token
// -----
%c = arith.constant dense<tensor<2xi32> : [1 : i32, 2 : i32]>
// -----
%c = arith.constant dense<tensor<2xi32> : 1 : i32>
// -----
%c = arith.constant dense<tensor<2x1xf32> : [[1.0 : f32], [2.0 : f32]]>
// -----
%c = arith.constant dense<vector<2xi1> : [true, false]>
// -----
%c = arith.constant dense<tensor<0xi32> : []>
// -----
%c = arith.constant dense<tensor<1xcomplex<f32>> : [[1.0 : f32, 2.0 : f32]]>
// -----
%c = arith.constant dense<tensor<2xi32> : [1, 2]>
// -----
%c = arith.constant dense<tensor<2xi32> : [1 : i32]>
// -----
%c = arith.constant dense<tensor<?xi32> : 1 : i32>
// -----
%c = arith.constant dense<tensor<2xi32>>
// -----
module @a <sym_visibility = "private"> attributes {farm.a} {}
// -----
module @a attributes {sym_visibility = "private"} {}
// -----
func.func @f(%a: f32) {
  %b = arith.addf %a, %a {fastmath = #arith.fastmath<fast>} : f32
  return
}
