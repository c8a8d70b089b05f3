add_mlir_doc(PolyOps Poly Dialects/ -gen-dialect-doc -dialect=poly)
add_mlir_doc(PolyPasses PolyPasses ./ -gen-pass-doc)

add_mlir_dialect(PolyOps poly)
