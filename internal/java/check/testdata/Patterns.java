import java.util.*;

class Patterns {
    sealed interface Shape permits Circle, Square, Kind {}
    record Circle(double radius) implements Shape {}
    record Square(double side) implements Shape {}
    enum Kind implements Shape { A, B }
    record Pair<A, B>(A first, B second) {}
    sealed interface Expr<T> {}
    record Num(int value) implements Expr<Integer> {}
    record Any<T>(T value) implements Expr<T> {}

    void accepted(Object o, Shape shape, Pair<Shape, List<String>> pair, Expr<String> expr, Kind kind, Character letter) {
        if (!(o instanceof String s)) return;
        s.length();
        outer: { while (!(o instanceof Long l)) break outer; l.intValue(); }
        while (!(o instanceof Integer i)) o = 1;
        i.intValue();
        if (pair instanceof Pair(Circle(var radius), var list) && radius > 0) {
            var first = list.get(0); // TYPE String
        }
        if (expr instanceof Any(var value)) value.length();
        switch (shape) { case Circle _, Square _ -> {} case Kind.A, Kind.B -> {} }
        switch (kind) { case A -> {} case Kind k when k.ordinal() > 0 -> {} case null, default -> {} }
        switch (letter) { case 'a': int shared = 0; break; default: shared = 1; }
    }

    void rejected(Object o, Shape shape, String text, int number, Kind kind, List<?> list) {
        if (o instanceof String s || s.isEmpty()) {} // ERROR cannot find symbol
        if (o instanceof String text) {} // ERROR variable text is already defined in method rejected(Object,Shape,String,int,Kind,List<?>)
        if (text instanceof Integer i) {} // ERROR incompatible types: String cannot be converted to Integer
        if (shape instanceof Runnable r) {} // ERROR incompatible types: Shape cannot be converted to Runnable
        if (list instanceof List<String> l) {} // ERROR List<CAP#1> cannot be safely cast to List<String>
        if (o instanceof String(int x)) {} // ERROR deconstruction patterns can only be applied to records, String is not a record
        if (o instanceof Circle()) {} // ERROR incorrect number of nested patterns
        if (o instanceof Circle(int r)) {} // ERROR primitive patterns are a preview feature and are disabled by default.
        if (o instanceof String a || o instanceof Integer a) {} // ERROR illegal attempt to redefine an existing match binding
        switch (o) { case CharSequence c -> {} case String s -> {} default -> {} } // ERROR this case label is dominated by a preceding case label
        switch (o) { case Object any -> {} default -> {} } // ERROR switch has both an unconditional pattern and a default label
        switch (o) { case String s: s.length(); case Integer i: i.intValue(); default: } // ERROR illegal fall-through to a pattern
        switch (o) { case String s when false -> {} default -> {} } // ERROR this case label has a guard that is a constant expression with value 'false'
        switch (o) { case 1 -> {} default -> {} } // ERROR constant label of type int is not compatible with switch selector type Object
        switch (number) { case 1: case 1: } // ERROR duplicate case label
        switch (number) { case "": } // ERROR incompatible types: String cannot be converted to int
        switch (number) { case number: } // ERROR constant expression required
        switch (text) { case text: } // ERROR constant string expression required
        switch (text) { case 1: } // ERROR incompatible types: int cannot be converted to String
        switch (kind) { case C: } // ERROR cannot find symbol
        switch (number) { default: default: } // ERROR duplicate default label
        switch (number) { case null: } // ERROR incompatible types: <null> cannot be converted to int
        switch (number) { case 1 -> {} case 2: } // ERROR different case kinds used in the switch
        int a = switch (number) { case 1 -> ""; default -> 0; }; // ERROR incompatible types: bad type in switch expression
        int b = switch (number) { case 1: return; default: yield 0; }; // ERROR attempt to return out of a switch expression
        int c = switch (number) { default -> throw null; }; // ERROR switch expression does not have any result expressions
    }
}
