// The class files come from `javac -g -parameters`, and the .txt files from javap with the options in disasm_test.go.
import java.lang.annotation.*;
import java.util.*;
import java.util.function.*;

public record Sample<@T A extends @T Object & Comparable<? super A>>(@T List<@T ? extends @T A @T []> items)
        implements @T Cloneable {
    protected static final String TEXT = "é\ud800\0'\"\\\n😀";
    static final char QUOTE = '\'';
    private static final double TINY = 4.9e-324;

    @Deprecated
    public synchronized <E extends Exception> long all(@T Sample<A> this, final @T(b = 2) int n, Object... rest) throws @T E {
        @T int wide = n;
        wide += 1000;
        try (@T Scanner in = new @T Scanner(TEXT)) {
            Supplier<List<A>> make = @T List::<@T A>of;
            switch (n) { case 1, 2, 4: return new long[2][n].length; default: }
            switch (n) { case -5, 500: return new byte[n].length; default: }
            return rest instanceof @T String[] ? ((@T String) rest[0]).length() : List.<@T A>of().size();
        } catch (@T RuntimeException e) {
            return new StringBuilder(n > 0 ? "a" + 1.5f * n : "").length() + 10_000_000_000L;
        }
    }
}

@Target({ElementType.TYPE_USE, ElementType.PARAMETER})
@Retention(RetentionPolicy.RUNTIME)
@interface T {
    byte b() default 1;
    char c() default 'é';
    Class<?> k() default int[].class;
    Deprecated[] nested() default {@Deprecated(since = "\t1", forRemoval = true), @Deprecated};
}
