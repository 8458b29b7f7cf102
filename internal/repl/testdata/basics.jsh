int price = 40
price * 3
price
price = 50
price += 1
price++
String s = "a\n\"b\" é"
char c = '\n'
long l
double d = 1e10; float f = 1.5f
int[] a = {1,2,3}
String[][] g = new String[2][0]
new String[]{"a",null}
new char[]{'a'}
Object o = null
null
var list = new ArrayList<String>(List.of("a"))
list.add("b");
list.getClass()
System.out.println("hi")
int sq(int x) { return x * x; }
int sq(int x) { return x * x * 1; }
long sq(int x) { return x * x * 1; }
double vol(double r) { return PI * cube(r); }
vol(2)
double PI = 3.14
double cube(double x) { return x*x*x; }
vol(2)
class A { int f() { return 1; } public String toString() { return "A"; } }
A x = new A()
class A { int f() { return 2; } public String toString() { return "A"; } }
x.f()
class A { int f() { return 2; } int g; }
x
class B extends C {}
B b
new B()
class C {}
record P(int x, int y) {}
interface I {}
enum E { X }
int price = 7
String price = "s"
int bad = "x"
foo(1)
int z = 1 / 0
z
int div(int a) {
  return 1 / a;
}
div(0)
throw new RuntimeException("a", new java.io.IOException("b"))
Integer.parseInt("x")
int y = 1 +* 2
import java.time.*
import foo.bar
final int k = 3
k = 4
return 3
break
void m() { int q = "s"; }
Foo foo = new Foo()
for (int i = 0; i < 2; i++) System.out.println(i)
int u = 1, v = 2
() -> 1
/vars
/methods
/types
/imports
/list
/drop sq
/drop cube
/drop x
/drop nope
/methods
vol(1)
/list vol
/foo
/1
/open nope
/e
System.exit(3)
/vars
/reset
