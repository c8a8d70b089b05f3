// RUN: mill-opt %s --split-input-file --verify-diagnostics | FileCheck %s

!rye = !mill.sack<holding 25 kilograms of f32>
!oats = !mill.sack<holding 50 kilograms of f16>
!flour = tensor<8xf32>

// CHECK-LABEL: @mixes
func.func @mixes(%a: !rye, %b: !rye, %unused: !oats) -> !rye {
  %one = mill.mix %a : !rye
  %twice = mill.mix %a, %a : !rye
  // CHECK: mill.mix
  %blend = mill.mix %a, %b {test.mark} : !rye // CHECK-SAME: sack
  %soft = mill.mix gently %a, %b : !rye
  %plain = mill.mix %b, %a : !rye
  return %twice : !rye
}

mill.stone @spare
mill.stone @granite

func.func @grinds(%grain: !flour) {
  %first = mill.sift %grain at 1 {a = 1} : !flour to !flour
  %second = mill.sift %first at 2 {a = 1} : !flour to !flour
  %sift = mill.sift %second at 40 : !flour to tensor<4xf32>
  mill.grind %grain on @granite : !flour {
    mill.wheel turning left
    mill.done %grain : !flour
  }
  return
}

// -----

func.func @jams() {
  // expected-error @+1 {{is stuck}}
  mill.jam
  return
}
