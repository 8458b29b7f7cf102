// flags: -Xbatch -XX:Tier3InvocationThreshold=5 -XX:Tier4InvocationThreshold=20
import java.util.*;

/** Loops whose checks are made beforehand, run first within bounds and then so that those guesses are wrong. */
public class LoopGuesses {
    interface Loop { long run(int[] a, int from, int to, int step); }

    static class Box { int value = 3; Box next; }

    static final int MAX = Integer.MAX_VALUE, MIN = Integer.MIN_VALUE;
    static final int[][] ODD = {
        {0, 0, 1}, {70, 0, 1}, {0, 64, 1}, {0, 65, 1}, {-1, 10, 1}, {1, 63, 7}, {63, 64, 2}, {5, MAX, MAX}, {5, 60, 0x40000000},
        {60, 62, -9}, {MAX - 3, MAX, 2}, {MIN, MIN + 5, 1}, {MIN, MAX, 1}, {3, 1000, 3}, {0, 33, 2}, {MAX, MIN, 1},
    };

    static String outcome(Loop loop, int[] a, int... p) {
        try {
            return Long.toString(loop.run(a, p[0], p[1], p[2]));
        } catch (RuntimeException e) {
            return e.getClass().getName();
        }
    }

    static void test(String name, Loop loop) {
        int[] a = new int[64];
        for (int i = 0; i < 300; i++) loop.run(a, 2, 30, 1);
        Arrays.setAll(a, i -> i * i);
        long hash = 0;
        for (int[] p : ODD) hash = hash * 31 + outcome(loop, a, p).hashCode() + Arrays.hashCode(a);
        System.out.println(name + " " + hash + " " + outcome(loop, null, 0, 0, 1) + " " + outcome(loop, null, 0, 9, 1));
    }

    static long viaCast(Object o, int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) sum += o instanceof Box box ? box.next.value : i;
        return sum;
    }

    public static void main(String[] args) {
        test("up", (a, from, to, step) -> { for (int i = from; i < to; i++) a[i] += i; return 0; });
        test("inclusive", (a, from, to, step) -> { for (int i = from; i <= to; i += 3) a[i + 1]++; return 0; });
        test("down", (a, from, to, step) -> { for (int i = to; i >= from; i -= 2) a[i - 1] ^= a[i]; return 0; });
        test("unequal", (a, from, to, step) -> { for (int i = from; i != to; i++) a[i]--; return 0; });
        test("any step", (a, from, to, step) -> { for (int i = from; i < to; i += step) a[i]++; return 0; });
        test("scaled", (a, from, to, step) -> { for (int i = from; i < to; i++) a[i * step + from]++; return 0; });
        test("wrapping", (a, from, to, step) -> { for (int i = from; i < to && i - from < 99; i++) a[i * (step - 1) * 4 + 1]++; return 0; });
        test("mirrored", (a, from, to, step) -> { for (int i = from; i < to; i++) a[63 - i] += a[i >> 1]; return 0; });
        test("second index", (a, from, to, step) -> { int j = 0; for (int i = from; i < to; i++) { a[j++] = i; a[j++]++; } return j; });
        test("long", (a, from, to, step) -> { for (long i = from; i < to; i += 3) a[(int) Objects.checkIndex(i, 64L)]++; return 0; });
        test("far", (a, from, to, step) -> { long n = 0; for (long i = (long) from << 32; i < (long) to << 32; i += 7) if ((n += a[5] + 1) > 500) break; return n; });
        test("some paths", (a, from, to, step) -> { for (int i = from; i < to; i++) { if (i > 0) a[i - 1]++; a[i]++; } return 0; });
        test("early exit", (a, from, to, step) -> { for (int i = from; i < to; i++) if (a[i] > 900) return i; return -1; });
        test("invariant", (a, from, to, step) -> { long n = 0; for (int i = 0; i < Math.min(to, 99); i++) n += a[from] + 99 / (step - 2); return n; });
        test("written", (a, from, to, step) -> { for (int i = from; i < to; i++) a[i] += a[7] + 1; return 0; });
        test("constant trips", (a, from, to, step) -> { long n = 0; for (int i = 0; i < 5; i++) n = n * 3 + a[from + i]++; return n; });
        test("scan", (a, from, to, step) -> { int i = from; while (a[i] < 2000 && a[i] != to && i != 40) i++; return i; });
        test("neighbours", (a, from, to, step) -> { long n = 0; for (int i = from; i < to; i++) n = n * n + a[i + 1] + (i < 0 ? 0 : a[i]); return n; });
        test("do", (a, from, to, step) -> { int i = from; do a[i] += i; while (++i < to); return i; });
        test("do down", (a, from, to, step) -> { int i = to; do { i -= 2; a[i + 1] ^= a[i]; } while (i >= from); return i; });
        test("usual trips", (a, from, to, step) -> { long n = 0; for (int i = from; i < to - 25; i++) n = n * 3 + a[i]++; return n; });
        test("usual inclusive", (a, from, to, step) -> { long n = 0; for (int i = from; i <= to; i += 9) n = n * 3 + a[i & 63] + 1 / (int) ((n >> 40) - 1); return n; });
        test("window", (a, from, to, step) -> { long n = 0; for (int i = to - step; i <= to + step; i++) n = n * 3 + a[i]; return n; });
        test("element sum", (a, from, to, step) -> { for (int i = from; i < to; i++) a[from + step] += a[i]; return 0; });
        test("regrouped", (a, from, to, step) -> { for (int i = from; i < to; i++) a[i + step - from]++; return 0; });
        test("running totals", (a, from, to, step) -> { for (int i = from; i < to; i++) a[i] = a[i - 1] * 3 + a[i + 1]; return 0; });
        Box one = new Box(), two = new Box();
        test("fields", (a, from, to, step) -> { Box p = one, q = from < 3 ? one : two; for (int i = from; i < to; i++) { p.value += a[i]; q.value ^= i; } return p.value; });
        test("field index", (a, from, to, step) -> { Box p = one; p.value = 0; for (int i = from; i < to; i++) { a[p.value++] = i; a[p.value++]++; } return p.value; });
        test("nested", (a, from, to, step) -> { for (int i = from; i < to; i++) { a[i]++; for (int j = 0; j < i; j++) a[j + step] += a[i]; } return 0; });

        Box box = new Box();
        box.next = box;
        long sum = 0;
        for (int i = 0; i < 3000; i++) sum += viaCast(i % 3 == 0 ? box : i % 3 == 1 ? new long[] {-1, -1} : null, 20);
        System.out.println(sum + " " + viaCast(new Box(), 0));
    }
}
