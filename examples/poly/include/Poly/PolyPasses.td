#ifndef POLY_PASSES_TD
#define POLY_PASSES_TD

include "mlir/Pass/PassBase.td"

def PolyChooseMethod : Pass<"poly-choose-method"> {
  let summary = "Picks an algorithm for each product";
  let description = [{
    Sets the method of every `poly.mul` by the size of its operands.

    ```mlir
    %product = poly.mul %p, %q : !poly.poly<1024>
    ```
  }];
  let options = [
    Option<"threshold", "threshold", "unsigned", "32",
           "The size from which the schoolbook method is no longer used">
  ];
}

#endif // POLY_PASSES_TD
