import java.util.Optional;
import java.util.function.IntBinaryOperator;

/** Tests that earlier ones seem to settle, and arithmetic that seems to simplify, at the values where it does not. */
public class Implications {
    static final int[] EDGES = {
        Integer.MIN_VALUE, Integer.MIN_VALUE + 1, -65536, -129, -33, -8, -1, 0, 1, 2, 7, 8, 31, 32, 128, 255, 65535,
        Integer.MAX_VALUE - 1, Integer.MAX_VALUE
    };
    static final int[][] TABLES = {{}, {5}, {1, 2, 3, 4, 5, 6, 7, 8}};

    sealed interface Shape {}
    record Dot() implements Shape {}
    record Line(int length) implements Shape {}
    record Group(Shape first, Shape second) implements Shape {}

    static class Box {
        int count;
        byte small;
    }

    static Box shared = new Box();

    static Shape shape(int n, int depth) {
        return switch (Math.floorMod(n, depth == 0 ? 2 : 4)) {
            case 0 -> new Dot();
            case 1 -> new Line(n);
            default -> new Group(shape(n >> 2, depth - 1), shape(n >> 3, depth - 1));
        };
    }

    static int classify(Shape shape, int limit) {
        return switch (shape) {
            case Line line when line.length() > limit -> 1;
            case Line(int length) when limit - length < 0 -> 2;
            case Group(Line a, Line b) when a.length() < b.length() -> 3;
            case Group(Dot _, Shape other) -> 4 + classify(other, limit);
            case Group(Shape _, Group _) -> 5;
            default -> limit;
        };
    }

    static int aliases(int x, int y) {
        Box fresh = new Box(), other = x > y ? shared : new Box();
        fresh.count = x;
        Box before = shared;
        if (y % 2 == 0) shared = fresh;
        int seen = fresh.count;
        shared.count = y;
        shared.small = (byte) x;
        for (int i = 0; i < (x & 3); i++) other.count += before.count + shared.small;
        return seen ^ fresh.count * 3 ^ other.count * 5 ^ fresh.small;
    }

    static Optional<Integer> odd(int n) {
        return n % 2 == 0 ? Optional.empty() : Optional.of(n);
    }

    static int walk(int x, int y) {
        Box box = shared, last = box;
        int sum = 0;
        for (int i = 0; i < (x & 7); i++) {
            sum += box.count;
            last = box;
            box = new Box();
            box.count = i + y;
            if (i == (y & 3)) shared = box;
            shared.count++;
        }
        return sum + last.count * 3 + box.count * 5;
    }

    static int[] table(int n) {
        return TABLES[Math.floorMod(n, TABLES.length)];
    }

    static final IntBinaryOperator[] CASES = {
        (x, y) -> x < y ? (x + 1 <= y ? 1 : 2) + (x - 1 < y ? 4 : 8) : (y - 1 < x ? 16 : 32),
        (x, y) -> x >= 0 ? x / 8 + x % 8 + x % 7 + (x + 1 > 0 ? 1 : 2) + (x << 1) / 4 : x / 8 + x % 8 + -x / 3,
        (x, y) -> table(y)[x & table(y).length - 1],
        (x, y) -> table(y)[x % table(y).length],
        (x, y) -> table(y)[(x & Integer.MAX_VALUE) % table(y).length],
        (x, y) -> table(y)[Math.abs(x) % 8],
        (x, y) -> table(y)[Math.min(Math.max(x, 0), table(y).length - 1)],
        (x, y) -> x < table(y).length ? table(y)[x >> 1] + table(y)[x >>> 1] : table(y)[x - 1],
        (x, y) -> (x << y | x >>> -y) + (x << y ^ x >>> 32 - y) + (x << 5) + (x >>> 27),
        (x, y) -> (x << 24 >>> 24) + (x << 20 << 20) + (x >> 20 >> 20) + (x >>> 9 >>> 23) + (x << (y & 15)) + (x >> (y & 63)),
        (x, y) -> (byte) (x & 127) + (byte) (x & 255) + (char) (byte) x + (short) (char) y + ((byte) y & 511),
        (x, y) -> (long) x < (long) y + 1 ? (int) ((long) x * y >> 31) : (long) x < 1L << 31 ? 1 : 2,
        (x, y) -> Integer.compareUnsigned(x, y) < 0 ? (x >= 0 ? 1 : 2) + (x < y ? 4 : 8) : x != Integer.MIN_VALUE ? -x >> 31 : 3,
        (x, y) -> (x & 255) * (y & 65535) * 256 < 0 ? 1 : (x >>> 1) + (y >>> 1) < 0 ? 2 : (x | 1) % (y | 1) < (y | 1) ? 3 : 4,
        (x, y) -> classify(shape(x, 2), y),
        Implications::aliases,
        (x, y) -> odd(x).map(n -> n + y).filter(n -> n > 0).or(() -> odd(y)).orElse(-1),
        Implications::walk,
    };

    public static void main(String[] args) {
        for (IntBinaryOperator test : CASES) {
            long digest = 0;
            for (int round = 0; round < 20; round++) {
                for (int x : EDGES) {
                    for (int y : EDGES) {
                        try {
                            digest = digest * 31 + test.applyAsInt(x, y);
                        } catch (ArithmeticException | ArrayIndexOutOfBoundsException e) {
                            digest = digest * 37 + (e instanceof ArithmeticException ? 1 : 2);
                        }
                    }
                }
            }
            System.out.println(digest);
        }
    }
}
