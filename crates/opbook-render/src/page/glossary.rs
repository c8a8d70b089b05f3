//! What MLIR's own traits mean. ODS gives a trait no description.

/// Empty for a trait that is not MLIR's own.
pub(super) fn meaning(name: &str) -> &'static str {
    match name {
        "AffineScope" => "Values defined at the top of its regions may serve as affine symbols",
        "AlwaysSpeculatableImplTrait" => "It is safe to run even where the program would not have",
        "AttrSizedOperandSegments" => "`operandSegmentSizes` says how many values each operand has",
        "AttrSizedResultSegments" => "`resultSegmentSizes` says how many values each result has",
        "AutomaticAllocationScope" => {
            "Stack memory allocated in its regions is freed on leaving them"
        }
        "ConstantLike" => "It has no operands, and always folds to the same attribute",
        "Elementwise" => {
            "Each element of a result depends only on the operands' elements in that place"
        }
        "HasOnlyGraphRegion" => "In its regions a value may be used before it is defined",
        "HasParent" | "ParentOneOf" => "It must stand directly inside one of the ops named",
        "HasRecursiveMemoryEffects" | "HasRecursiveSideEffects" => {
            "Its effects include those of the ops in its regions"
        }
        "InferShapedTypeOpAdaptor" | "InferTypeOpAdaptor" => {
            "Its C++ type inference reads the arguments by name"
        }
        "InferTensorType" => {
            "Its result types are tensors made from an inferred shape and element type"
        }
        "IsCommutative" => "The order of its operands does not matter",
        "IsIdempotent" => "Applying it to its own result changes nothing",
        "IsInvolution" => "Applying it twice gives back the operand",
        "IsIsolatedFromAbove" => "Its regions use no value that is defined outside it",
        "IsMutable" => "Part of it can be set after it is made, which allows recursion",
        "IsTerminator" => "It must be the last op of its block",
        "MemRefsNormalizable" => "Its memrefs may be replaced by ones with an identity layout",
        "NoRegionArguments" => "The entry blocks of its regions take no arguments",
        "NoTerminator" => "The blocks of its regions need not end in a terminator",
        "Pure" => {
            "It has no effect on memory, and is safe to run even where the program would not have"
        }
        "RecursivelySpeculatableImplTrait" => {
            "It may be run speculatively if all the ops in it may"
        }
        "ResultsAreBoolLike" => "Its results are `i1`, or vectors or tensors of it",
        "ResultsAreFloatLike" => "Its results are floats, or vectors or tensors of them",
        "ResultsBroadcastableShape" => "Its operands' shapes broadcast to the shape of its result",
        "ReturnLike" => "It leaves its region, and hands its operands to the parent",
        "SameOperandsAndResultElementType" => "All its operands and results have one element type",
        "SameOperandsAndResultRank" => "All its ranked operands and results have one rank",
        "SameOperandsAndResultShape" => "All its operands and results have compatible shapes",
        "SameOperandsAndResultType" => {
            "All its operands and results have one type, dynamic sizes aside"
        }
        "SameOperandsElementType" => "All its operands have one element type",
        "SameOperandsShape" => "All its operands have compatible shapes",
        "SameTypeOperands" => "All its operands have one type",
        "SameVariadicOperandSize" => "All its variadic operands have equally many values",
        "SameVariadicResultSize" => "All its variadic results have equally many values",
        "Scalarizable" => "On vectors or tensors, it equals the scalar op on each element",
        "SingleBlock" => "Each of its regions has at most one block",
        "SingleBlockImplicitTerminator" => {
            "Each of its regions has one block, which ends in the op named even if that is not written"
        }
        "SymbolTable" => "The symbols defined directly in its region have distinct names",
        "Tensorizable" => "It also takes tensors, and then works on each element",
        "Vectorizable" => "It also takes vectors, and then works on each element",
        _ => "",
    }
}
