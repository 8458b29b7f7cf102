int a = 1; int b = 2; a + b
int sum = a +
   b // a comment
/* a comment
   of two lines */ "after"
String text = """
    one {
    /two
    """
if (a > 0)
    System.out.println("positive")
try { throw new Error("e"); }
catch (Error e) { System.out.println(e.getMessage()); }
int twice(int n)
{
    return 2 * n;
}
a < b
int[] xs = {1,
   2}, ys[] = {}
void broken() {
    System.out.println("not run"
    System.out.println("nor this");
}
System.out.println("unclosed)
package p;
synchronized (xs) { xs[0]++; }
var anonymous = new Object() { int q = 3; public String toString() { return "anonymous"; } }
anonymous.q
var mixed = List.of(1, "a")
mixed.get(1)
var builder = a > 0 ? new StringBuilder("b") : new StringBuffer()
builder.toString()
IntUnaryOperator[] no = null; no[0]
int größe(int π) { return π; }
größe(2)
var nothing = null
twice("x")
undefined
private static class Hidden { private int p; }
new Hidden().p
Object[] self = {null}; self[0] = "s"
new int[1000000].length
class Bad { public String toString() { throw new IllegalStateException("no"); } }
new Bad()
this
Object me() { return this; }
int deep(int n) { return n == 0 ? 0 : 1 + deep(n - 1); }
deep(9000)
/bytecode twice
/bytecode Hidden
/!
System.exit(1)
a
/reload -restore -quiet
sum
int unfinished(
