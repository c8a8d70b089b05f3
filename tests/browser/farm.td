// The dialect of the browser tests. Wherever its text ran as code, it would set `ran`.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "mlir/Pass/PassBase.td"

def Farm : Dialect {
  let name = "farm";
  let cppNamespace = "::farm";
  let summary = "Crops and fields";
}

def Field : TypeDef<Farm, "Field"> {
  let mnemonic = "field";
  let summary = "a piece of land";
}

def SowOp : Op<Farm, "sow"> {
  let summary = "Scatters seed";
  let description = [{
    Comes before `farm.reap`. It yields $\frac{n_1}{n_2}$ of $lhs-$rhs.[^rain]

    | Crop | A column that is much too wide for the screen of a phone to show |
    |------|---------------------------------------------------------------------|
    | rye  | `a_very_long_word_that_cannot_be_broken_anywhere_at_all_by_a_browser` |

    ```mlir
    %crop = farm.sow %field, %a_value_with_a_name_that_is_longer_than_a_phone_is_wide : i32
    farm.reap %crop
    ```

    [^rain]: Given enough drizzle.
  }];
  let arguments = (ins Field:$field, AnyType:$seed);
  let results = (outs I32:$crop);
  let assemblyFormat = "$field `,` $seed attr-dict `:` type($seed)";
}

def ReapOp : Op<Farm, "reap"> {
  let arguments = (ins I32:$crop);
  let assemblyFormat = "$crop attr-dict";
}

def SowLateOp : Op<Farm, "sow_late", [Pure]> {
  let summary = "Cannot reap in time";
}

def Crop : OpInterface<"CropInterface"> {
  let methods = [InterfaceMethod<"Whether it is time.", "bool", "isRipe">];
}

def Plough : Pass<"plough"> {
  let options = [Option<"maxDepth", "max-depth", "int", "1", "How far down">];
}

def HostileOp : Op<Farm, "weed</script><img src=x onerror=ran=1>"> {
  let summary = "\"><img src=x onerror=ran=1> `<script>ran=1</script>`";
  let description = [{
    <script>ran=1</script>

    H<sub onmouseover="ran=1">2</sub>O <img src=x onerror="ran=1"> <svg onload="ran=1">
    <iframe srcdoc="<script>parent.ran=1</script>"></iframe>
    [one](javascript:ran=1) <a href="&#106;avascript:ran=1">two</a> <javascript:ran=1>
    ![three](https://images.example/x.png) $\text{<img src=x onerror=ran=1>}$

    <style>main { display: none }</style>

    ```mlir after="><script>ran=1</script>
    "</code></pre><script>ran=1</script>"
    ```
  }];
  let arguments = (ins Arg<I32, "<img src=x onerror=ran=1>">:$a);
}
