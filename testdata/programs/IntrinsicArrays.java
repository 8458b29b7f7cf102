import java.nio.*;
import java.util.*;

/** Copying, filling, comparing and hashing arrays, at each length and overlap where the generated code changes its ways. */
public class IntrinsicArrays {
    static final int[] LENGTHS = {0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 40, 63, 64, 65, 97, 128, 129, 200};
    static final int[] OFFSETS = {0, 1, 7, 33, 70};
    static final int SIZE = 270;
    static final Random random = new Random(1);
    static long sum;

    static void note(long x) { sum = sum * 1_000_003 + x; }

    static void report(String what) {
        System.out.println(what + " " + sum);
        sum = 0;
    }

    interface Sweep { void at(int from, int to, int n); }

    static void sweep(String what, Sweep sweep) {
        for (int n : LENGTHS) for (int from : OFFSETS) for (int to : OFFSETS) sweep.at(from, to, n);
        report(what);
    }

    static void bytes(byte[] original, int from, int to, int n) {
        byte[] a = original.clone();
        System.arraycopy(a, from, a, to, n);
        note(Arrays.hashCode(a));
        if (n > 0) a[to + random.nextInt(n)] ^= random.nextInt(2);
        note(Arrays.mismatch(original, from, from + n, a, to, to + n));
        Arrays.fill(a, from, from + n, (byte) -n);
        note(Arrays.hashCode(a) + Arrays.hashCode(Arrays.copyOfRange(a, to, to + n)));
    }

    static void shorts(short[] original, int from, int to, int n) {
        short[] a = original.clone();
        System.arraycopy(a, from, a, to, n);
        note(Arrays.hashCode(a));
        if (n > 0) a[to + random.nextInt(n)] ^= random.nextInt(2) << 9;
        note(Arrays.compare(original, from, from + n, a, to, to + n));
        Arrays.fill(a, from, from + n, (short) (n * -77));
        note(Arrays.hashCode(a) + Arrays.hashCode(Arrays.copyOfRange(a, to, to + n)));
    }

    static void ints(int[] original, int from, int to, int n) {
        int[] a = original.clone();
        System.arraycopy(a, from, a, to, n);
        note(Arrays.hashCode(a));
        if (n > 0) a[to + random.nextInt(n)] ^= random.nextInt(2) << 30;
        note(Arrays.mismatch(original, from, from + n, a, to, to + n));
        Arrays.fill(a, from, from + n, n * -7_654_321);
        note(Arrays.hashCode(a) + Arrays.hashCode(Arrays.copyOfRange(a, to, to + n)));
    }

    static void doubles(double[] original, int from, int to, int n) {
        double[] a = original.clone();
        System.arraycopy(a, from, a, to, n);
        if (n > 0) a[to + random.nextInt(n)] += random.nextInt(2);
        note(Arrays.mismatch(original, from, from + n, a, to, to + n));
        Arrays.fill(a, from, from + n, n / -7.0);
        note(Arrays.hashCode(a));
    }

    static void references(Object[] old, int from, int to, int n) {
        Integer[] young = new Integer[SIZE];
        Arrays.fill(young, from, from + n, 1000 + n);
        note(Arrays.hashCode(old));
        System.arraycopy(young, from, old, to, n);
        System.arraycopy(old, to, old, from, n);
    }

    static void buffers(ByteBuffer direct, byte[] original, int from, int to, int n) {
        direct.put(0, original).put(to, direct, from, n);
        if (n > 0 && random.nextBoolean()) direct.put(to + random.nextInt(n), (byte) 0);
        note(direct.slice(to, n).mismatch(ByteBuffer.wrap(original, from, n)));
        byte[] a = new byte[SIZE];
        direct.get(from, a, to, n);
        note(Arrays.hashCode(a));
    }

    static void sort(int n, int spread) {
        long[] longs = new long[n];
        for (int i = 0; i < n; i++) longs[i] = spread < 0 ? n - i : random.nextLong() >> (spread == 64 ? random.nextInt(64) : spread);
        int[] ints = new int[n];
        float[] floats = new float[n];
        double[] doubles = new double[n], odd = {0, -0.0, Double.NaN, -Double.NaN, Double.longBitsToDouble(-1), 1 / 0.0, -1 / 0.0};
        for (int i = 0; i < n; i++) {
            ints[i] = (int) longs[i];
            floats[i] = (float) (doubles[i] = i % 9 == 0 ? odd[i % odd.length] : longs[i]);
        }
        Arrays.sort(longs);
        Arrays.sort(ints, n / 9, n - n / 7);
        Arrays.sort(floats);
        Arrays.parallelSort(doubles);
        note(Arrays.hashCode(longs) + Arrays.hashCode(ints) + Arrays.hashCode(floats) + Arrays.hashCode(doubles));
    }

    static void few(int i, Object[] old) {
        int[] ints = {i, 2, 3, 4, 5};
        System.arraycopy(ints, i & 1, ints, 1 - (i & 1), 4);
        boolean[] flags = new boolean[] {i % 3 == 0, true}.clone();
        float[] floats = new float[3];
        System.arraycopy(new float[] {1, i}, 0, floats, i & 1, 2);
        note(Objects.hashCode(old[i % 7]));
        System.arraycopy(new Integer[] {i, null, -i}, 0, old, i % 5, 3);
        note(ints[i % 5] + (flags[0] ? 7 : 0) + (long) floats[1] + Thread.State.values()[i % 6].ordinal());
    }

    static void matrix(int rows, int columns) {
        long[][] longs = new long[rows][columns];
        byte[][][] jagged = new byte[columns][rows][];
        for (long[] row : longs) Arrays.fill(row, -1);
        note(Arrays.deepHashCode(longs) + Arrays.deepHashCode(jagged) + Arrays.deepHashCode(new byte[rows][columns]));
    }

    static class Point implements Cloneable {
        long x = 3;
        Object tag = "tag";

        @Override
        public Point clone() throws CloneNotSupportedException { return (Point) super.clone(); }
    }

    static class Labelled extends Point { byte label = 5; }

    static class Unique {
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static void copy(int[] from, int i, Object to, int j, int n) { System.arraycopy(from, i, to, j, n); }

    static void copy(Object[] from, Object[] to) { System.arraycopy(from, 0, to, 0, 2); }

    interface Attempt { void run() throws Exception; }

    static void attempt(Attempt attempt) {
        try {
            attempt.run();
            System.out.println("done");
        } catch (Exception e) {
            System.out.println(e instanceof NullPointerException ? "null" : e);
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = new byte[SIZE];
        random.nextBytes(bytes);
        short[] shorts = new short[SIZE];
        for (int i = 0; i < SIZE; i++) shorts[i] = (short) random.nextInt();
        int[] ints = random.ints(SIZE).toArray();
        double[] doubles = random.doubles(SIZE).toArray();
        Object[] objects = new Object[SIZE], numbers = new Number[SIZE];
        ByteBuffer direct = ByteBuffer.allocateDirect(SIZE);
        System.gc();
        sweep("bytes", (from, to, n) -> bytes(bytes, from, to, n));
        sweep("shorts", (from, to, n) -> shorts(shorts, from, to, n));
        sweep("ints", (from, to, n) -> ints(ints, from, to, n));
        sweep("doubles", (from, to, n) -> doubles(doubles, from, to, n));
        sweep("references", (from, to, n) -> references(n % 2 == 0 ? objects : numbers, from, to, n));
        sweep("buffers", (from, to, n) -> buffers(direct, bytes, from, to, n));

        for (int n : new int[] {0, 1, 2, 24, 25, 100, 3000}) for (int spread : new int[] {-1, 0, 40, 61, 64}) sort(n, spread);
        int[] many = new int[3 << 19];
        for (int i = 0; i < many.length; i += 64) many[i] = random.nextInt();
        Arrays.sort(many);
        note(many[1000] + many[many.length / 2] + many[many.length - 1000]);
        report("sorts");
        for (int i = 0; i < 20_000; i++) few(i, objects);
        report("few");
        for (int rows : OFFSETS) for (int columns : OFFSETS) matrix(rows, columns);
        report("matrices");
        attempt(() -> matrix(0, -1));
        attempt(() -> matrix(-2, 1));

        for (int i = 0; i < 20_000; i++) {
            Point point = i % 2 == 0 ? new Point() : new Labelled();
            point.x = i;
            synchronized (point) {
                Point copy = point.clone();
                note(copy.x + copy.tag.hashCode() + (copy instanceof Labelled l ? l.label : 0) + (Thread.holdsLock(copy) ? 1 : 0));
            }
        }
        report("clones");

        attempt(() -> new Unique().copy());
        for (int[] at : new int[][] {{0, 0, SIZE}, {SIZE, SIZE, 0}, {-1, 0, 1}, {0, -1, 1}, {0, 0, -1}, {1, 0, SIZE}, {0, 1, Integer.MAX_VALUE}}) {
            attempt(() -> copy(ints, at[0], ints, at[1], at[2]));
            attempt(() -> Arrays.fill(ints, at[0], at[2], 0));
        }
        for (Object to : new Object[] {null, bytes, objects, "text"}) attempt(() -> copy(ints, 0, to, 0, 1));
        attempt(() -> copy(new Object[] {1, "two"}, numbers));
        attempt(() -> Arrays.fill(numbers, "text"));
        attempt(() -> Arrays.fill(numbers, 0, 0, "text"));
        System.out.println(numbers[0]);
    }
}
