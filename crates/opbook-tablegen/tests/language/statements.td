// Sets, aliases, ranges, lets around defm, classes after a defm, and multiclass inheritance.
deftype Names = list<string>;
class Tag<int n = 0> { int tag = n; Names names = []; bits<4> mask = 0; }
class Extra<string s> { string extra = s # NAME; }
multiclass Base<int n> { def _b : Tag<n>; }
multiclass More<int n, int m = !add(n, 1)> : Base<m> {
  let tag = !mul(n, 2) in def _m : Tag;
  foreach i = !range(n) in def _ # i : Tag<i>;
  foreach i = [n, !add(n, 9)] in def _l # i : Tag<i>;
  if !gt(n, 1) then defm _inner : Base<n>;
  defvar later = !cast<Tag>(NAME # "_last");
  def _last : Tag<9>;
  def _peer { Tag peer = later; }
}
multiclass Outer<int n> { defm _fixed : More<2>; defm _free : More<n>, Extra<"x" # n>; }
multiclass Alias<int n> : Base<n>;
defset list<Tag> Outside = {
  def first : Tag<1>;
  defset list<Tag> Inside = { foreach i = {1-2, 5} in def inside # i : Tag<i>; }
  def : Tag<7>;
}
def sets { list<Tag> outside = Outside; list<Tag> inside = Inside; }
foreach k = 3...2 in let names = ["k" # k], mask<1...0> = k in defm amended # k : Base<k>, Extra<"k" # k>;
defm o : Outer<3>;
defm alias : Alias<4>;
let tag = 5 in { defvar hidden = 6; def scoped : Tag<hidden> { let mask = hidden; } }
foreach i = 7 in def single # i;
