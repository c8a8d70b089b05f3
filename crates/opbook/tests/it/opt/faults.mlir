%i, %f, %b, %field = farm.trade slyly @x() : () -> (i32, f32, i1, !farm.field<f32>)
// expected-error @below {{operand #0 must be 32-bit signless integer or 32-bit float, but got 'i1' (`lhs`)}}
farm.mix %b, %b : i1
// -----
%i, %f, %b, %field = farm.trade slyly @x() : () -> (i32, f32, i1, !farm.field<f32>)
// expected-error @below {{failed to verify that all of {lhs, rhs, result} have same type}}
"farm.mix"(%i, %f) : (i32, f32) -> i32
// -----
%i, %f, %b, %field = farm.trade slyly @x() : () -> (i32, f32, i1, !farm.field<f32>)
// expected-error @below {{`%f` has the type 'i32' here, but 'f32' before}}
farm.mix %i, %f : i32
// -----
%i, %f, %b, %field = farm.trade slyly @x() : () -> (i32, f32, i1, !farm.field<f32>)
// expected-error @below {{expected 2 operands, but found 1}}
"farm.mix"(%i) : (i32) -> i32
// -----
%i, %f, %b, %field = farm.trade slyly @x() : () -> (i32, f32, i1, !farm.field<f32>)
// expected-error @below {{expected 1 result, but found 0}}
"farm.mix"(%i, %i) : (i32, i32) -> ()
// -----
%i, %f, %b, %field = farm.trade slyly @x() : () -> (i32, f32, i1, !farm.field<f32>)
// expected-error @below {{failed to verify that the result is an element of the field}}
"farm.pick"(%field) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (!farm.field<f32>) -> i32
// -----
%i, %f, %b, %field = farm.trade slyly @x() : () -> (i32, f32, i1, !farm.field<f32>)
// expected-error @below {{operand count (1) does not match the total (0) in 'operandSegmentSizes'}}
"farm.pick"(%field) : (!farm.field<f32>) -> f32
// -----
%i, %f, %b, %field = farm.trade slyly @x() : () -> (i32, f32, i1, !farm.field<f32>)
// expected-error @below {{needs an `array<i32>` of 3 sizes}}
"farm.pick"(%field) <{operandSegmentSizes = array<i32: 2, -1, 0>}> : (!farm.field<f32>) -> f32
// -----
%i, %f, %b, %field = farm.trade slyly @x() : () -> (i32, f32, i1, !farm.field<f32>)
// expected-error @below {{operand group starting at #1 (`gently`) cannot have 2 values}}
"farm.pick"(%field, %b, %b) <{operandSegmentSizes = array<i32: 1, 0, 2>}> : (!farm.field<f32>, i1, i1) -> f32
// -----
%i, %f, %b, %field = farm.trade slyly @x() : () -> (i32, f32, i1, !farm.field<f32>)
// expected-error @below {{found 2 operands, but 1 type, for `bales`}}
farm.stack [] (%i, %i) : (i32)
// -----
// expected-error @below {{expected a case of Crop (`rye`, `barley`, `wild oats`), found `rice`}}
farm.sow rice
// -----
// expected-error @below {{attribute 'crop' failed to satisfy constraint: a crop}}
"farm.sow"() <{crop = 7 : i32}> : () -> !farm.seed
// -----
// expected-error @below {{attribute 'rows' failed to satisfy constraint: 64-bit signless integer attribute whose minimum value is 1}}
farm.sow rye rows 0
// -----
// expected-error @below {{`rows` clause can appear at most once}}
farm.sow rye rows 1 early rows 2
// -----
// expected-error @below {{requires attribute 'limit'}}
farm.weigh
// -----
// expected-error @below {{expected `depth = …`, found `>`}}
farm.tag {soil = #farm.soil<wet = true>}
// -----
// expected-error @below {{expected a `StringAttr` here}}
farm.tag {soil = #farm.soil<depth = 1, note = 2>}
// -----
// expected-error @below {{there is no type `!farm.weed`}}
"farm.magic"() : () -> !farm.weed
// -----
// expected-error @below {{`farm.plain` has no custom syntax}}
farm.plain
// -----
// expected-error @below {{requires 0 regions, but found 1}}
"farm.plain"() ({}) : () -> ()
// -----
// expected-error @below {{expects parent op 'farm.season'}}
farm.yard { farm.rest }
// -----
// expected-error @below {{must be the last operation in the parent block}}
farm.season @s { farm.rest farm.rest }
// -----
// expected-error @below {{block with no terminator: `farm.tag` cannot end a block of `farm.yard`}}
farm.yard { farm.tag }
// -----
// expected-error @below {{has an empty block}}
farm.yard { ^empty: }
// -----
// expected-error @below {{region #0 ('body') failed to verify constraint: region with 1 blocks}}
"farm.season"() <{title = "s"}> ({}, {}) : () -> ()
// -----
// expected-error @below {{operand #0 does not dominate this use}}
farm.season @s { %a = farm.mix %a, %a : i32 }
