#ifndef POLY_OPS_TD
#define POLY_OPS_TD

include "Poly/PolyDialect.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class Poly_Op<string mnemonic, list<Trait> traits = []>
    : Op<Poly_Dialect, mnemonic, traits # [Pure]>;

def Poly_ZeroOp : Poly_Op<"zero"> {
  let summary = "Makes the zero polynomial";
  let description = [{
    Every coefficient of the result is 0.

    ```mlir
    %zero = poly.zero : !poly.poly<8>
    ```
  }];
  let results = (outs Poly_PolynomialType:$result);
  let assemblyFormat = "attr-dict `:` qualified(type($result))";
}

def Poly_TermOp : Poly_Op<"term"> {
  let summary = "Makes a polynomial of one term";
  let description = [{
    Makes `coefficient` times $x$ to the power of `degree`. A degree of 1 may be left out.

    ```mlir
    %cubic = poly.term %c * x ** 3 : !poly.poly<8>
    %linear = poly.term %c * x : !poly.poly<8>
    ```

    The variable is always called `x`:

    ```mlir invalid
    %cubic = poly.term %c * y ** 3 : !poly.poly<8>
    ```
  }];
  let arguments = (ins I32:$coefficient, I64Attr:$degree);
  let results = (outs Poly_PolynomialType:$result);
  let assemblyFormat = [{
    $coefficient `*` custom<Power>($degree) attr-dict `:` qualified(type($result))
  }];
}

def Poly_FromTensorOp : Poly_Op<"from_tensor"> {
  let summary = "Makes a polynomial from its coefficients";
  let description = [{
    Coefficients that the tensor lacks are 0.

    ```mlir
    %p = poly.from_tensor %coefficients : tensor<3xi32> -> !poly.poly<8>
    ```
  }];
  let arguments = (ins
    Arg<1DTensorOf<[I32]>, "The coefficients, from the constant term up.">:$input);
  let results = (outs Poly_PolynomialType:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `->` qualified(type($result))";
}

def Poly_AddOp : Poly_Op<"add", [Commutative, AllTypesMatch<["lhs", "rhs", "result"]>]> {
  let summary = "Adds two polynomials";
  let description = [{
    Adds `lhs` and `rhs` term by term. Coefficients wrap around.

    ```mlir
    %sum = poly.add %p, %q : !poly.poly<8>
    ```

    Their sizes must be equal:

    ```mlir invalid
    %sum = "poly.add"(%p, %q) : (!poly.poly<8>, !poly.poly<4>) -> !poly.poly<8>
    ```
  }];
  let arguments = (ins Poly_PolynomialType:$lhs, Poly_PolynomialType:$rhs);
  let results = (outs Poly_PolynomialType:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` qualified(type($result))";
}

def Poly_MulOp : Poly_Op<"mul", [Commutative, AllTypesMatch<["lhs", "rhs", "result"]>]> {
  let summary = "Multiplies two polynomials";
  let description = [{
    Multiplies `lhs` by `rhs`, modulo $x^n - 1$.

    ```mlir
    %product = poly.mul %p, %q : !poly.poly<8>
    %square = poly.mul %r, %r using karatsuba : !poly.poly<1024>
    ```
  }];
  let arguments = (ins
    Poly_PolynomialType:$lhs,
    Poly_PolynomialType:$rhs,
    Arg<DefaultValuedAttr<Poly_MethodAttr, "::mlir::poly::Method::Schoolbook">,
        "The algorithm to use.">:$method);
  let results = (outs Poly_PolynomialType:$result);
  let assemblyFormat = [{
    $lhs `,` $rhs (`using` $method^)? attr-dict `:` qualified(type($result))
  }];
}

def Poly_EvalOp : Poly_Op<"eval"> {
  let summary = "Evaluates a polynomial at a point";
  let description = [{
    Computes the value of `polynomial` at `point`.

    ```mlir
    %y = poly.eval %p at %x : !poly.poly<8>
    ```
  }];
  let arguments = (ins Poly_PolynomialType:$polynomial, I32:$point);
  let results = (outs I32:$result);
  let assemblyFormat = "$polynomial `at` $point attr-dict `:` qualified(type($polynomial))";
}

#endif // POLY_OPS_TD
