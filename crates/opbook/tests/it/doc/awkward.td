// Text at which Hugo, MkDocs or Sphinx would stop, or that one of them would garble.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Pass/PassBase.td"

def Kiln : Dialect {
  let name = "kiln";
  let summary = "Ovens & \"pots\"";
  let description = [{
    [TOC]

    ---

    #### Firing

    See [loading](#loading), `index.size`, [the guide](../guide.md#heat) and [no page](Gone.md).
  }];
}

// Its page has the name of the index.
def IndexDialect : Dialect { let name = "index"; }
def SizeOp : Op<IndexDialect, "size"> {
  let description = "Counts for [`kiln.fire`], in the [kiln](kiln) and by `-cool-down`.";
}

def Pot : TypeDef<Kiln, "Pot"> { let mnemonic = "pot"; }

def FireOp : Op<Kiln, "fire"> {
  let summary = "Fires {{% a pot ~ twice";
  let description = [{
    Takes a `!kiln.pot`, never {{< this >}} or {that}`one`.[^why] It reaches
    % of the heat.

    ## Loading

    Steps:
    - outer
      - inner
        ```mlir
        kiln.fire %pot, %heat : i32
        ```
    - last

    ```mlir ignore after=one-shot-bufferize{bufferize-function-boundaries}
    kiln.load {{%a, %b}, {%c}}
    ```

    ```mlir
    kiln.fire %pot %heat : i32
    ```

    ```c++
    $_op.get(`odd`) @
    ```

    ![lost](lost.png) [no link](at all)

    <!-- A comment. -->

    [site][ref]

    [ref]: https://kiln.example/a
    [^why]: Clay cracks.
  }];
  let arguments = (ins Pot:$pot, AnyTypeOf<[I32, F32]>:$heat);
  let assemblyFormat = "$pot `,` $heat attr-dict `:` type($heat)";
}

def RestOp : Op<Kiln, "rest"> {
  let description = [{
    ## Loading

    [site][ref]

    [ref]: https://kiln.example/b
  }];
}

def Cool : Pass<"cool-down"> { let summary = "Undoes `kiln.fire`"; }
