include "omp/Base.td"

def OpenMP_Dialect : Dialect {
  let name = "omp";
  let cppNamespace = "::mlir::omp";
  let summary = "OpenMP's atomic constructs, and threads to run them on";
  let description = !strconcat([{
    An atomic op touches one memory location in a single step: no other thread sees
    it half done. These are the ops of LLVM 22.

    | Op | In C | Effect |
    |---|---|---|
    | `omp.atomic.read` | `v = x;` | copies a shared location to a private one |
    | `omp.atomic.write` | `x = expr;` | stores to a shared location |
    | `omp.atomic.update` | `x = f(x);` | replaces a value by a function of it |
    | `omp.atomic.capture` | `{ v = x; x = f(x); }` | updates, and keeps the value from before or after |

  }], OpenMP_ClauseGuide);
}

include "omp/Clauses.td"
include "omp/Threads.td"
include "omp/Atomics.td"
