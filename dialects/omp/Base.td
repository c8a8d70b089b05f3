// What both forms of the dialect say about themselves.

include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

defvar OpenMP_ClauseGuide = [{
    ### Memory orders

    The `memory_order` clause says what else a thread may rely on, besides the
    location itself.

    | Order | Guarantee | In LLVM IR |
    |---|---|---|
    | `relaxed`, or no clause | none: only the access itself is atomic | `monotonic` |
    | `release` | what the thread wrote earlier is published with this store | `release` |
    | `acquire` | after this load, the thread sees what the store's author published | `acquire` |
    | `acq_rel` | both, for an op that loads and stores | `acq_rel` |
    | `seq_cst` | both, and all threads agree on one order of all such ops | `seq_cst` |

    Which op takes which order depends on the version of OpenMP. opbook follows 5.0,
    as LLVM 22 does; `--openmp-version 5.1` selects the wider rules of 5.1 and later.

    ### Hints

    The `hint` clause tells the runtime what to expect. It never changes a result.
    In the generic form it is the sum of its words' values.

    | Word | Value | Expects | Excludes |
    |---|---|---|---|
    | `none` | 0 | nothing | |
    | `uncontended` | 1 | few threads at once | `contended` |
    | `contended` | 2 | many threads at once | `uncontended` |
    | `nonspeculative` | 4 | that speculation will not pay | `speculative` |
    | `speculative` | 8 | that speculation, such as transactional memory, will pay | `nonspeculative` |
  }];
