!pair = !spirv.struct<(i32, i32)>
!image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, SamplerUnknown, Unknown>
func.func private @types(
  !spirv.array<4xvector<2xf32>, stride = 8>, !spirv.rtarray<i8>, !spirv.matrix<3 x vector<3xf32>>,
  !spirv.coopmatrix<8x16xi32, Subgroup, MatrixA>, !spirv.sampled_image<!image>, !spirv.arm.tensor<?x?xi8>,
  !spirv.struct<(f32 [0], i32 [4, NonWritable]), Block>, !spirv.struct<()>,
  !spirv.struct<node, (!spirv.ptr<!spirv.struct<node>, Uniform>)>)
// -----
!pair = !spirv.struct<(i32, i32)>
!image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Unknown>
spirv.SpecConstant @flag spec_id(3) = true
spirv.func @f(%x: f32, %n: i32, %c: i1, %image: !image, %at: vector<2xi32>) "Inline|Pure" {
  %0 = spirv.Constant 1.5 : f32
  %1 = spirv.Constant dense<[1, 2]> : tensor<2xi32> : !spirv.array<2 x i32>
  %2 = spirv.Variable init(%0) : !spirv.ptr<f32, Function>
  %3 = spirv.Load "Function" %2 ["Aligned", 4] : f32
  spirv.Store "Function" %2, %3 ["Volatile"] : f32
  %4 = spirv.IAddCarry %n, %n : !pair
  %5 = spirv.CompositeExtract %4[1 : i32] : !pair
  %6 = spirv.CompositeInsert %5, %1[0 : i32] : i32 into !spirv.array<2xi32>
  %7 = spirv.GL.Fma %x, %x, %x : f32
  %8 = spirv.ImageRead %image, %at ["None"] : !image, vector<2xi32> -> vector<4xf32>
  spirv.BranchConditional %c [1, 2], ^done(%n : i32), ^done(%5 : i32)
^done(%r: i32):
  spirv.Return
}
// -----
func.func private @f(!spirv.ptr<f32, Nowhere>)
// -----
func.func private @f(!spirv.ptr<f32>)
// -----
func.func private @f(!spirv.ptr<index, Function>)
// -----
func.func private @f(!spirv.ptr<vector<5xf32>, Function>)
// -----
func.func private @f(!spirv.struct<f32, i32>)
// -----
func.func private @f(!spirv.array<f32>)
// -----
func.func private @f(!spirv.matrix<5 x vector<3xf32>>)
// -----
func.func private @f(!spirv.pointer<f32, Function>)
