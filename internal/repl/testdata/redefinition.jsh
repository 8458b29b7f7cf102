// A new body reaches methods, constructors and lambdas, and no variable is lost.
int rate() { return 1; }
class Account { int opened = rate(); int now() { return rate(); } public String toString() { return "account"; } }
var account = new Account()
IntSupplier later = () -> rate()
int rate() { return IntStream.of(1, 2).map(n -> n * 2).sum(); }
account.now() + " " + later.getAsInt() + " " + new Account().opened
// So does one in a class.
class Counter extends ArrayList<String> {
    private long n = 5;
    static int twice(int x) { return x; }
    long next(double by, String s) { return n; }
    String text(int k) { switch (k) { case 1, 2, 3: return new String(k > 1 ? "a" : "b"); default: try { return "" + 1 / k; } catch (ArithmeticException e) { return "zero"; } } }
    public String toString() { return super.toString() + n; }
    Supplier<String> lazy() { return () -> "old" + n; }
    void spin() { do { n++; } while (n < 5); }
}
var counter = new Counter()
var lazy = List.of(counter.lazy()).size()
counter.text(2) + counter.text(0)
class Counter extends ArrayList<String> {
    private long n = 5;
    static int twice(int x) { return 2 * x; }
    long next(double by, String s) { return n += (long) by / s.length(); }
    String text(int k) { return "new"; }

    public String toString() { return super.toString() + n; }
    Supplier<String> lazy() { return () -> "new" + n; }
    void spin() { do { n++; } while (n < 5); }
}
counter.next(4, "ab") + Counter.twice(4) + counter.text(1) + counter.lazy().get() + counter
counter.next(1, "")
Counter.class.getDeclaredMethods().length
// What only a subclass may do cannot be patched in.
class Shy extends AbstractList<String> { public String get(int i) { return ""; } public int size() { return 0; } }
var shy = new Shy()
class Shy extends AbstractList<String> { public String get(int i) { return ""; } public int size() { return modCount; } }
shy
record Point(int x) { int f() { return 1; } }
List<Point> points = List.of(new Point(1))
record Point(int x) { int f() { return x + 1; } }
points.get(0).f()
record Point(int x, int y) { }
interface Greeter { default String hi() { return "a"; } }
enum Colour implements Greeter { RED { public String toString() { return "r"; } } }
var red = Colour.RED
interface Greeter { default String hi() { return "b"; } }
red.hi()
// A variable of another type, and a mistake that changes nothing.
int base = 1
class Sum { long get() { return base; } public String toString() { return "sum"; } }
var sum = new Sum()
long base = 1L << 40
sum.get()
String base = 3
int rate() { return "x"; }
base + rate()
// Overloads, generics and cycles.
String f(Object o) { return "object"; }
String g() { return f(1); }
String f(int i) { return "int " + f("s"); }
g()
String f(java.lang.Object o) { return "other"; }
g()
@SafeVarargs static <T extends Comparable<T>> T most(T... all) { return Collections.max(Arrays.asList(all)); }
most(1, 3, 2)
boolean even(int n) { return n == 0 || odd(n - 1); }
boolean odd(int n) { return n != 0 && even(n - 1); }
even(5000)
sealed interface Shape permits Circle, Square {}
record Circle(int r) implements Shape {}
int area(Shape s) { return switch (s) { case Circle c -> 3; case Square(int n) -> n * n; }; }
record Square(int n) implements Shape {}
area(new Square(4))
class Hen { Egg lay() { return new Egg(); } }
class Egg { Hen hatch() { return hatched(this); } }
Hen hatched(Egg e) { return new Hen(); }
new Hen().lay().hatch() != null
long now() { return new Date(7).getTime() + Types.INTEGER; }
import java.sql.Types
now()
/drop rate
later.getAsInt()
int rate() { return 9; }
account.now()
