// The list, dag and look-up operators, on constants and on template arguments.
class Animal { string sound = "?"; } class Cat : Animal { int lives = 9; }
def tom : Cat; def cat10 : Cat; def cat9 : Cat; def rex : Animal; def op; def other;
class Pen<list<Animal> l> { list<Animal> animals = l; }
def cats : Pen<[tom, cat9]>;
class Lists<list<int> l, int n> {
  list<int> down = l[2...0];
  list<int> picked = l[n, 0-1, [2]];
  list<int> one = l[n,];
  int element = l[n];
  list<int> stepped = !range(5, n, -2) # !range(l) # !range(n, 3);
  list<int> flat = !listflatten([l, []<int>, [n]]) # !listflatten(l);
  list<int> removed = !listremove(l, [n]);
  list<list<int>> copies = !listsplat(!tail(l), n);
  list<bit> flags = !foreach(x, l, !gt(x, n));
  list<bits<3>> small = l;
  list<list<int>> nested = !foreach(x, l, !filter(y, l, !lt(y, x)));
  int sum = !foldl(n, l, total, x, !add(total, !foldl(0, l, inner, y, !add(inner, !mul(x, y)))));
  string joined = !interleave(l, ", ") # !interleave([]<string>, "x") # !tolower("AB");
  int guarded = !and(!gt(n, 5), n, 3);
}
def lists : Lists<[1, 2, 3], 1>;
class Dags<dag d> {
  dag named = !con((op 1), d, (? 3));
  dag moved = !setdagop(d, other);
  dag same = !foreach(x, d, x);
  dag unnamed = !dag(op, [1, 2], ?);
  dag unvalued = !dag(op, ?, ["a"]);
  Animal pet = !getdagarg<Animal>(d, "pet");
  string missing = !getdagname(d, 1);
  bit isOp = !eq(!getdagop(d), op);
}
def dags : Dags<(op:$top tom:$pet, (op:$deep 2))>;
defvar early = !exists<Animal>("late");
def late : Animal { Animal me = late; Animal byName = !cast<Animal>("late"); }
def lookups {
  bit found = early;
  bit wrongClass = !exists<Cat>("rex");
  list<Cat> all = !instances<Cat>();
  list<Animal> some = !instances<Animal>("^(r|t)");
  list<int> lives = !foreach(cat, cats.animals, cat.lives);
  list<bit> kinds = [!isa<Cat>(!head(cats.animals)), !isa<int>("s"), !isa<string>("s")];
  list<bit> posix = [!match("d", "\\d"), !match("\\", "[\\]"), !match("a]", "a[]]"), !match("a\nb", "a.b")];
}

// A fold that only appends is one concatenation, and others look much like it.
class Folds<list<string> words, string start = "<"> {
  string joined = !foldl(start, words, all, word, all # "," # word);
  string coded = !foldl("", words, all, word, !strconcat(all, [{;}], word));
  string doubled = !foldl(start, words, all, word, all # word # all);
  string nested = !foldl(start, words, all, a, all # !foldl(a, words, inner, b, inner # b # all));
  list<string> pairs = !foldl([]<string>, words, all, a,
                              !listconcat(all, !foldl([a], words, own, b, own # [a # b])));
}
def no_folds : Folds<[]>;
def folds : Folds<["a", "", "b"]>;
