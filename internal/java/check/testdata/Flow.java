import java.io.*;
import java.util.function.*;

class Flow {
    sealed interface Tree {}
    record Leaf() implements Tree {}
    record Node(Tree left, Tree right) implements Tree {}
    enum Light { RED, GREEN }

    static final int NEVER; // ERROR variable NEVER might not have been initialized
    final int field;

    Flow() {} // ERROR variable field might not have been initialized
    Flow(int x) { field = x; super(); }
    Flow(long x) { this(); field = 1; } // ERROR variable field might already have been assigned
    Flow(char x) { Supplier<Integer> s = () -> field; field = 1; } // ERROR variable field might not have been initialized
    static class Blank { final int x; } // ERROR variable x not initialized in the default constructor

    int noReturn(boolean b) { if (b) return 1; } // ERROR missing return statement
    int endless() { while (true) {} }
    int swallowed() { while (true) try { break; } finally { return 1; } }
    void dead() { return; ; } // ERROR unreachable statement
    void never() { while (false) dead(); } // ERROR unreachable statement
    void conditional() { if (false) dead(); }

    void assignment(boolean b, int n, Light light) {
        int a, c, d, e, f, g;
        if (b && (a = 1) > 0) a++;
        if (b || (c = 1) > 0) c++; // ERROR variable c might not have been initialized
        switch (light) { case RED -> d = 1; case GREEN -> d = 2; }
        d++; // ERROR variable d might not have been initialized
        try { e = 1; } finally { f = 1; }
        e += f;
        if (switch (n) { case 0 -> (g = 1) > 0; default -> false; }) g++;
        final int once;
        while (b) once = 1; // ERROR variable once might be assigned in loop
        final int caught;
        try { caught = 1; } catch (Error x) { caught = 2; } // ERROR variable caught might already have been assigned
        switch (n) { case 0: int skipped = 1; case 1: skipped++; } // ERROR variable skipped might not have been initialized
    }

    void capture(boolean b, int changed, Object o) {
        int late;
        if (b) late = 1; else late = 2;
        Runnable fine = () -> System.out.println(late);
        Runnable bad = () -> System.out.println(changed); // ERROR local variables referenced from a lambda expression must be final or effectively final
        new Object() { int x = changed; }; // ERROR local variables referenced from an inner class must be final or effectively final
        switch (o) { case String s when changed > 0 -> {} default -> {} } // ERROR local variables referenced from a guard must be final or effectively final
        changed++;
    }

    void exceptions(Reader reader) {
        reader.read(); // ERROR unreported exception IOException; must be caught or declared to be thrown
        try (reader) {} // ERROR unreported exception IOException; must be caught or declared to be thrown
        try {} catch (IOException e) {} // ERROR exception IOException is never thrown in body of corresponding try statement
        try {} catch (Exception e) {} catch (RuntimeException e) {} // ERROR exception RuntimeException has already been caught
        try { dead(); } catch (Exception e) { throw e; }
        try { dead(); } catch (Exception e) { e = null; throw e; } // ERROR unreported exception Exception; must be caught or declared to be thrown
        try { new Object() { { reader.close(); } }; } catch (IOException e) {}
    }

    int exhaustive(Tree tree, Light light, Object o) {
        switch (o) { case String s -> {} } // ERROR the switch statement does not cover all possible input values
        int a = switch (light) { case RED -> 1; }; // ERROR the switch expression does not cover all possible input values
        int b = switch (tree) { case Leaf l -> 0; case Node(Leaf l, Tree r) -> 1; case Node(Tree l, Leaf r) -> 2; }; // ERROR the switch expression does not cover all possible input values
        int c = switch (light) { case RED -> 1; default -> {} }; // ERROR switch rule completes without providing a value
        switch (tree) {
            case Leaf l: return 0;
            case Node(Leaf l, Tree r): return 1;
            case Node(Tree l, Leaf r): return 2;
            case Node(Node l, Node r): return 3;
        }
    }
}

class Hidden {
    int noReturn() {} // The errors above hide this one.
}
