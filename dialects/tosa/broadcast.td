// Ops that combine the elements of several tensors, position by position.

#ifndef OPBOOK_TOSA_BROADCAST_TD
#define OPBOOK_TOSA_BROADCAST_TD

include "tosa/base.td"

class Tosa_BroadcastOp<string mnemonic, list<Trait> traits = []>
    : Tosa_PureOp<mnemonic, traits # [ResultsBroadcastableShape, SameOperandsAndResultRank]>;

class Tosa_BinaryOp<string mnemonic, list<Trait> traits = [], Type tensor = Tosa_Tensor>
    : Tosa_BroadcastOp<mnemonic, traits # [SameOperandsAndResultElementType]> {
  let arguments = (ins
    Arg<tensor, "the left-hand values; an axis of extent 1 is repeated">:$input1,
    Arg<tensor, "the right-hand values, of the same rank and repeated likewise">:$input2);
  let results = (outs Res<tensor, "a value for each pair">:$output);
}

#endif
