// What stays unresolved, and where that is allowed; diamonds; bits that name other bits.
class Loose<string s> { string glued = "a" # "b" # s # "c" # "d"; int size = !size(s); string never; string echo = never; }
def holder { Loose loose = Loose<?>; field int open; field int copy = open; }
def encodings {
  bits<2> a; bits<2> b = a; bit c = a{0}; bit u; bits<2> e = {u, 1};
  list<bits<2>> l = [a]; bits<1> o = true; bits<2> z = !if(1, ?, a);
  bits<3> own; let own{0} = 1; let own{2} = own{0};
}
class Top { int x = 1; } class Left : Top; class Right : Top { let x = 2; }
def diamond : Left, Right;
class Later; class User<Later l> { Later held = l; } class Later { int y = 1; }
def later : Later; def user : User<later> { int y = held.y; }
class Fact<int n> { int v = !if(!le(n, 1), 1, !mul(n, Fact<!sub(n, 1)>.v)); }
def fact { int v = Fact<10>.v; int wrapped = 9223372036854775808; int plus = +5; }
