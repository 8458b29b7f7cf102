import java.util.*;
import java.util.concurrent.TimeUnit;

// Control flow, operators and conversions.
public class Statements {
    static void show(Object... values) { System.out.println(Arrays.deepToString(values)); }

    static class Box<T> { T value; Box(T value) { this.value = value; } }
    record Door(String name, boolean fails) implements AutoCloseable {
        public void close() { show("close", name); if (fails) throw new IllegalStateException(name); }
    }
    enum Colour { RED, GREEN, BLUE }
    sealed interface Shape {}
    record Circle(double radius) implements Shape {}
    record Pair<A, B>(A first, B second) implements Shape {}
    enum Dot implements Shape { SMALL, LARGE }
    record Broken(int n) { public int n() { throw new ArithmeticException("accessor"); } }

    static void operators() {
        byte b = 127; b++; b += 3.7; char c = 'a'; c *= 1.1; short s = -1; s >>>= 3;
        long[] longs = {1, 2}; int i = 0; longs[i++] <<= 33L; longs[i] += longs[0]--;
        Integer boxed = 5; boxed++; boxed *= 2; Character letter = 65; letter++; Byte small = 1;
        Box<Integer> box = new Box<>(1); int old = box.value++; box.value += 10;
        String[] words = {null}; words[0] += 1; words[0] += 'c'; Object o = "o"; o += "p" + 1f + b;
        double nan = 0.0 / i * 0 / 0; boolean flag = true; flag ^= i > 0; flag |= !flag;
        show(b, c, s, longs, boxed, letter, small, old, box.value, words, o, flag, ~longs[0], -c);
        show(nan < 1, nan >= 1, !(nan > 1), nan != nan, (int) 1e20, (char) -1 + 0, (long) (Object) 5L, i > 0 ? 1 : 'a', i > 0 ? boxed : 2.0);
        StringBuilder changing = new StringBuilder("a");
        show("" + changing + changing.append("b") + null + "\1", new int[2][1], new long[1][], int[].class, void.class);
    }

    @SuppressWarnings("finally")
    static int cleanUp(int n) {
        outer:
        for (int i = 0; ; i++) {
            try {
                try {
                    synchronized (Statements.class) {
                        if (i == 0) continue;
                        if (n == 0) break outer;
                        if (n == 1) return i;
                        throw new Error();
                    }
                } catch (RuntimeException | Error e) {
                    return -1;
                } finally {
                    show("inner", i++);
                    i--;
                }
            } finally {
                if (n == 3) return 33;
            }
        }
        try {} finally { n += 7; }
        return n;
    }

    static void resources() {
        Door kept = new Door("kept", false);
        try (kept; Door none = null; var door = new Door("door", true)) {
            throw new Exception("body");
        } catch (Exception e) {
            show(e.getMessage(), e.getSuppressed());
        }
    }

    static String describe(Object o) {
        return switch (o) {
            case null -> "null";
            case Integer i when i > 9 -> "big";
            case Integer _, Long _ -> "whole";
            case Pair(Circle(var r), String s) -> r + s;
            case Pair<?, ?>(var a, _) -> "pair of " + a;
            case Shape shape -> switch (shape) {
                case Dot.SMALL -> "small";
                case Dot.LARGE -> "large";
                case Circle _, Pair<?, ?> _ -> "other";
            };
            case Broken(int n) -> "never";
            default -> o.toString();
        };
    }

    static void switches() {
        for (String s : List.of("Aa", "BB", "c"))
            switch (s) {
                case "Aa": int shared = 1; show(shared);
                case "BB": shared = 2; show(shared); break;
                default: show("default");
            }
        for (var unit : new TimeUnit[] {TimeUnit.DAYS, TimeUnit.SECONDS, null})
            show(switch (unit) { case DAYS -> 1L; case null, default -> 2; });
        for (Colour colour : Colour.values())
            show(new StringBuilder(switch (colour) {
                case RED, GREEN -> { try { yield "" + 1 / colour.ordinal(); } catch (ArithmeticException e) { yield "caught"; } finally { show("finally"); } }
                case BLUE -> "blue";
            }));
        for (Object o : new Object[] {null, 10, 1L, new Pair<>(new Circle(1), "s"), new Pair<>(null, 1), Dot.LARGE, "text"})
            show(describe(o));
        try { describe(new Broken(1)); } catch (MatchException e) { show(e.getMessage()); }
        int assigned;
        if (switch (describe(1).length()) { case 5 -> (assigned = 4) > 0; default -> false; }) show(assigned);
        Object o = 3;
        if (!(o instanceof Integer n) || n < 0) return;
        do n--; while (n > 0);
        assert n == 1 : n;
    }

    public static void main(String[] args) {
        operators();
        show(cleanUp(0), cleanUp(1), cleanUp(2), cleanUp(3));
        resources();
        try { switches(); } catch (AssertionError e) { show(e, e.getStackTrace()[0]); }
    }
}
