package shop;

import java.util.function.IntBinaryOperator;

abstract class Hidden {
    public static final int LIMIT = 7;
    public int fromHidden() { return 1; }
    public static int staticFromHidden() { return 2; }
}

public class Shop extends Hidden implements Comparable<Shop> {
    public static final String MOTTO = "\"ash\"\n*/ \0 🌋", HALF = "\ud800";
    public static final char INITIAL = 'é';
    public static final byte LEAST = -128;
    public static final double NOTHING = Double.NaN, MINUS_ZERO = -0.0, TINY = Double.MIN_VALUE;
    public static final boolean OPEN = true;
    public static int visits;
    public String name;
    public int size;

    public Shop() { this("corner"); }
    public Shop(String name) { this.name = name; }

    public static int visit(int by) { return visits += by; }
    public static long add(long a, long b) { return a + b; }
    public static double add(double a, double b) { return a + b; }
    public static String join(String type, int... range) { return type + java.util.Arrays.toString(range); }
    public static int[][] transpose(int[][] rows) { return new int[][] {{rows[0][0], rows[1][0]}, {rows[0][1], rows[1][1]}}; }
    public static void fill(byte[] bytes) { java.util.Arrays.fill(bytes, (byte) -1); }
    public static Integer twice(Integer n) { return n == null ? null : 2 * n; }
    public static String echo(String text) { return text; }
    public static String absent() { return null; }
    public static String describe(Shop shop) { return shop == null ? "none" : shop.title(); }
    public static int apply(IntBinaryOperator f) { return f.applyAsInt(6, 7); }
    public static String greet(Clerk clerk) { return clerk.greet(clerk.home(), 2) + clerk.bow(); }

    public String title() { return name; }
    public int size() { return -1; }
    public String get(int ctx) { return "get(int)"; }
    public String get() { return "get()"; }
    public String getInt() { return "getInt()"; }
    public String object() { return "object()"; }
    public byte readByte() { return 3; }
    public int compareTo(Shop other) { return name.compareTo(other.name); }

    public static final class Branch extends Shop {
        @Override public String title() { return "branch"; }
    }

    public interface Clerk {
        Shop home();
        String greet(Shop shop, int times);
        default String bow() { return "!"; }
    }

    public enum Day { MONDAY, FRIDAY }
}
