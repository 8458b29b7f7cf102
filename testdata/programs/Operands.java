// The interpreter defers loads and redirects stores. Each line is a way for that to go wrong.
import java.util.function.*;

public class Operands {
    static int counter;
    static long wide;
    int field;
    long wideField;
    volatile byte small;
    static volatile char letter;

    static Object churn(Object kept) {
        for (int i = 0; i < 20_000; i++) kept = i < 0 ? null : new Object[] {kept, new byte[64]}[0];
        return kept;
    }

    static int thrower() { throw new IllegalStateException(); }
    static String mixed(long a, int b, double c, Object d, long e) { a += e; e = b; c *= 2; return a + " " + b + " " + c + " " + d + " " + e; }

    static int storeThatFails(int[] array, int index) {
        int result = -1;
        try { result = array[index]; } catch (ArrayIndexOutOfBoundsException e) { return result - 10; }
        return result;
    }

    static int select(int key) {
        return switch (key) { case Integer.MIN_VALUE -> 1; case -7 -> 2; case 1000 -> 3; case Integer.MAX_VALUE -> 4; default -> 0; } * 10
            + switch (key) { case -1 -> 1; case 0 -> 2; case 1 -> 3; case 3 -> 4; default -> 0; };
    }

    public static void main(String[] args) {
        int i = 5;
        System.out.println(i + (i = 7) + i++ + ++i * i);
        long l = 1L << 40;
        System.out.println(l + (l = 3) + l-- - l);
        int[] ints = {1, 2, 3};
        long[] longs = {1L << 33, 2};
        i = 0;
        ints[i] = ints[i++] + ints[i]++ + (ints[2] <<= 33);
        System.out.println(ints[0] + " " + ints[1] + " " + ints[2] + " " + (longs[0]++ + (longs[1] += longs[0])));
        Operands o = new Operands();
        System.out.println((o.field = o.field++ + 4) + " " + (o.wideField = wide = ++o.wideField - l) + " " + o.wideField++);
        o.small = (byte) 200;
        letter--;
        System.out.println(o.small + " " + (int) letter);
        System.out.println(mixed(1L << 35, -2, 1.5, "d", 7));
        System.out.println(storeThatFails(ints, 1) + " " + storeThatFails(ints, -1));
        for (int key : new int[] {Integer.MIN_VALUE, -7, -2, -1, 0, 1, 2, 3, 4, 1000, Integer.MAX_VALUE}) System.out.print(select(key) + " ");
        System.out.println();

        // A local that is dead, but loaded and not yet used, must follow its object.
        StringBuilder once = new StringBuilder("deferred");
        System.out.println(once.append(churn("!")));
        BiFunction<Object, Object, String> pair = (a, b) -> a + "/" + b;
        String first = new String("first");
        System.out.println(pair.apply(first, churn(first = "second")));

        i = Integer.MIN_VALUE;
        l = Long.MIN_VALUE;
        System.out.println(i / -1 + " " + i % -1 + " " + l / -1 + " " + l % -1 + " " + (i - Integer.MIN_VALUE) + " " + (7L - Integer.MIN_VALUE + l));
        System.out.println((i >> 35) + " " + (i >>> -1) + " " + (l >> 65) + " " + (l >>> 1) + " " + ((l + 1) << 63) + " " + (l - 1 & -256));
        for (double d : new double[] {Double.NaN, -1e30, 1e30, 2147483647.5, -2147483648.5, -0.9, 3e9})
            System.out.println((int) d + " " + (long) d + " " + (int) (float) d + " " + (long) (float) d + " " + d % 7 + " " + (d < 0) + " " + (d >= 0));
        try { counter = counter++ + thrower(); } catch (IllegalStateException e) { System.out.println(counter); }
    }
}
