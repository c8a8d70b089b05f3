#ifndef POLY_DIALECT_TD
#define POLY_DIALECT_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Poly_Dialect : Dialect {
  let name = "poly";
  let cppNamespace = "::mlir::poly";
  let summary = "Polynomials in one variable";
  let description = [{
    Arithmetic on polynomials of a fixed size with 32-bit coefficients. A
    polynomial of size $n$ stands for

    $$ p(x) = \sum_{i=0}^{n-1} c_i x^i $$

    and products are reduced modulo $x^n - 1$, so that they keep their size.
    Make one with `poly.from_tensor`, and get a number back with `poly.eval`.
  }];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
}

def Poly_PolynomialType : TypeDef<Poly_Dialect, "Polynomial"> {
  let mnemonic = "poly";
  let summary = "polynomial";
  let description = [{
    A polynomial with a fixed number of coefficients.

    ```mlir
    %zero = poly.zero : !poly.poly<8>
    ```
  }];
  let parameters = (ins TypeParameter<"unsigned", "the number of coefficients">:$size);
  let assemblyFormat = "`<` $size `>`";
}

def Poly_Method : I32EnumAttr<"Method", "multiplication algorithm", [
    I32EnumAttrCase<"Schoolbook", 0, "schoolbook">,
    I32EnumAttrCase<"Karatsuba", 1, "karatsuba">,
    I32EnumAttrCase<"Transform", 2, "transform">]> {
  let cppNamespace = "::mlir::poly";
  let genSpecializedAttr = 0;
}

def Poly_MethodAttr : EnumAttr<Poly_Dialect, Poly_Method, "method"> {
  let description = [{
    Chooses how `poly.mul` computes. All methods give the same result.

    ```mlir
    %p = poly.zero {hint = #poly<method karatsuba>} : !poly.poly<8>
    ```
  }];
}

#endif // POLY_DIALECT_TD
