import java.util.*;
import java.util.Lisst; // ERROR cannot find symbol
import nowhere.*; // ERROR package nowhere does not exist

class Classes {
    static class Base { final void fixed() {} public void open() {} static void shared() {} Object get() { return null; } private int secret; }
    static class Derived extends Base {
        void fixed() {} // ERROR fixed() in Derived cannot override fixed() in Base
        void open() {} // ERROR open() in Derived cannot override open() in Base
        void shared() {} // ERROR shared() in Derived cannot override shared() in Base
        String get() { return ""; }
        @Override void novel() {} // ERROR method does not override or implement a method from a supertype
        int peek() { return secret; } // ERROR secret has private access in Base
        void take(List<String> list) {}
        void take(List<Integer> list) {} // ERROR name clash: take(List<Integer>) and take(List<String>) have the same erasure
    }
    static class Lazy implements Comparable<Lazy> {} // ERROR Lazy is not abstract and does not override abstract method compareTo(Lazy) in Comparable
    static class Text extends String {} // ERROR cannot inherit from final String
    interface Left { default void m() {} }
    interface Right { default void m() {} }
    static class Torn implements Left, Right {} // ERROR types Left and Right are incompatible;
    static class Whole implements Left, Right { public void m() { Left.super.m(); } }
    static class Bounded<T extends Number> { static T shared; } // ERROR non-static type variable T cannot be referenced from a static context
    Bounded<String> bounded; // ERROR type argument String is not within bounds of type-variable T
    abstract final static class Both {} // ERROR illegal combination of modifiers: abstract and final

    sealed interface Closed permits Listed, Open {}
    record Listed() implements Closed {}
    static class Open implements Closed {} // ERROR sealed, non-sealed or final modifiers expected
    record Unlisted() implements Closed {} // ERROR class is not allowed to extend sealed class: Closed (as it is not listed in its 'permits' clause)
    sealed static class Childless {} // ERROR sealed class must have subclasses

    record Point(int x, int y) {
        Point { this.x = x; } // ERROR cannot assign a value to final variable x
        Point(int x) {} // ERROR constructor is not canonical, so it must invoke another constructor of class Point
        int x() { return x; } // ERROR invalid accessor method in record Point
    }
    record Early(int x) { Early { return; } } // ERROR invalid compact constructor in record <init>
    record Renamed(int x) { Renamed(int y) { x = y; } } // ERROR invalid canonical constructor in record Renamed
    enum Op { ADD { int apply() { return 0; } }, SUB {}; abstract int apply(); } // ERROR <anonymous Classes$Op$2> is not abstract and does not override abstract method apply() in Op

    static class Flexible extends Base {
        int own;
        class Inner {}
        Flexible(int x) { if (x < 0) throw new Error(); own = x; this.own = x; super(); open(); }
        Flexible(long x) { open(); super(); } // ERROR cannot reference open() before supertype constructor has been called
        Flexible(char x) { this(own); } // ERROR cannot reference own before supertype constructor has been called
        Flexible(byte x) { new Inner(); super(); } // ERROR cannot reference this before supertype constructor has been called
        Flexible(short x) { super(); super(); } // ERROR redundant explicit constructor invocation
        Flexible(float x) { this(x); } // ERROR recursive constructor invocation
        Flexible(double x) { if (x > 0) return; super(); } // ERROR 'return' not allowed before explicit constructor invocation
        void late() { super(); } // ERROR explicit constructor invocation may only appear within a constructor body
    }

    int forward = later; // ERROR illegal forward reference
    int later;
    class Inner {}

    @interface Tag { int value(); String[] notes() default {}; }
    @Tag int untagged; // ERROR annotation @Tag is missing a default value for the element 'value'
    @Tag(1) @Tag(2) int twice; // ERROR Tag is not a repeatable annotation interface
    @Tag(later) int variable; // ERROR element value must be a constant expression
    @Override int misplaced; // ERROR annotation interface not applicable to this kind of declaration

    static <T> void statements(int n, String s, T t) {
        new Inner(); // ERROR non-static variable this cannot be referenced from a static context
        record Local() { int get() { return n; } } // ERROR non-static variable n cannot be referenced from a static context
        class Capturing { static Object make() { return new Capturing(); } } // ERROR local class Capturing cannot be instantiated from a static context
        new ArrayList<>() { void extra() {} }; // ERROR method does not override or implement a method from a supertype
        new Left(); // ERROR Left is abstract; cannot be instantiated
        Object a = new T[0]; // ERROR generic array creation
        byte b = 128; // ERROR incompatible types: possible lossy conversion from int to byte
        boolean c = s == n; // ERROR bad operand types for binary operator '=='
        boolean d = s == Integer.valueOf(n); // ERROR incomparable types: String and Integer
        boolean e = n == true; // ERROR incomparable types: int and boolean
        n.toString(); // ERROR int cannot be dereferenced
        char f = s[0]; // ERROR array required, but String found
        for (char g : s) {} // ERROR for-each not applicable to expression type
        n += s; // ERROR incompatible types: String cannot be converted to int
        s++; // ERROR bad operand type String for unary operator '++'
        break; // ERROR break outside switch or loop
    }
}
