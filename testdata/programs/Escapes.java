import java.lang.ref.WeakReference;
import java.util.*;

/** Objects that compiled code does without must be exactly right when they turn out to be needed. */
public class Escapes {
    static final int ROUNDS = 30_000;
    static Object sink;
    static int[] table = {1, 2, 3};

    static final class Cell {
        byte small;
        char letter;
        boolean flag;
        int count;
        long total;
        float ratio;
        double mean;
        Cell next;

        synchronized int divide(int by) {
            count++;
            return 100 / by;
        }

        synchronized String divideTwice(int by) {
            try {
                total = divide(1) + divide(by);
                return null;
            } catch (ArithmeticException e) {
                return count + " " + Thread.holdsLock(this);
            }
        }

        @Override
        public String toString() {
            return small + " " + (int) letter + " " + flag + " " + count + " " + total + " " + ratio + " " + mean;
        }
    }

    record Pair(long a, long b) {
        Pair next() {
            return new Pair(b, a + b);
        }
    }

    static String everyKind(int i, int index) {
        Cell cell = new Cell();
        cell.small = (byte) i;
        cell.letter = (char) -i;
        cell.flag = i % 2 == 0;
        cell.total = (long) i << 33;
        cell.ratio = i / 2f;
        cell.mean = -i / 3.0;
        short[] shorts = {(short) (i * 9), 0, -1};
        try {
            cell.count = table[index] + shorts[0];
            return null;
        } catch (ArrayIndexOutOfBoundsException e) {
            return cell + " " + Arrays.toString(shorts);
        }
    }

    static String cycle(int i, int index) {
        Cell a = new Cell(), b = new Cell(), alias = a;
        a.next = b;
        b.next = a;
        Object[] both = {a, b, a};
        b.count = i;
        try {
            a.count = table[index];
            return null;
        } catch (ArrayIndexOutOfBoundsException e) {
            return (alias == a.next.next) + " " + (both[0] == both[2]) + " " + (both[1] == b) + " " + a.next.count;
        }
    }

    static String locked(int by) {
        Cell cell = new Cell();
        synchronized (cell) {
            synchronized (cell) {
                try {
                    cell.total = cell.divide(by);
                    return null;
                } catch (ArithmeticException e) {
                    sink = cell;
                    cell.flag = Thread.holdsLock(cell);
                }
            }
        }
        return cell + " " + Thread.holdsLock(cell);
    }

    static int publishedWhileLocked(int i) {
        Cell cell = new Cell();
        synchronized (cell) {
            synchronized (cell) {
                cell.count = i;
                if (i % 7 == 0) {
                    sink = cell;
                    return Thread.holdsLock(cell) ? 1 : -1000;
                }
            }
        }
        return cell.count & 2;
    }

    static String boxes(int n, int index) {
        Integer first = n, second = n;
        Long wide = (long) n;
        Character letter = (char) n;
        try {
            return table[index] + first + wide + letter < 0 ? "" : null;
        } catch (ArrayIndexOutOfBoundsException e) {
            return (first == second) + " " + (wide == Long.valueOf(n)) + " " + (letter == Character.valueOf((char) n)) + " " + first;
        }
    }

    static boolean sameBox(int n) {
        return Integer.valueOf(n) == Integer.valueOf(n);
    }

    static Pair throughLoop(int n, int by) {
        Pair pair = new Pair(0, 1), previous = new Pair(0, 0);
        Long sum = 0L;
        for (int i = 0; i < n; i++) {
            previous = pair;
            pair = i % 3 == 0 ? pair.next() : new Pair(pair.a + 1, pair.b / by);
            sum += pair.b;
        }
        return new Pair(previous.a + sum, pair.b);
    }

    static long best(int n, int by) {
        Pair best = null;
        for (int i = 0; i < n; i++) {
            Pair candidate = new Pair(i * 7 % 5, i / by);
            if (best == null || candidate.a > best.a) best = candidate;
        }
        sink = best;
        return best == null ? -1 : best.b + sum(n, by, 3);
    }

    static int sum(int... terms) {
        int sum = 0;
        for (int term : terms) sum += term;
        return sum;
    }

    static int mergedButStillShared(int i) {
        Cell a = new Cell(), b = new Cell();
        Cell either = i % 2 == 0 ? a : b;
        either.count = 5;
        return a.count * 10 + b.count + (either == a ? 100 : 0);
    }

    static int escapesInLoop(int n) {
        Cell cell = new Cell();
        int same = 0;
        for (int i = 0; i < n; i++) {
            cell.count += i;
            same += sink == cell ? 1 : 0;
            if (i == 1) sink = cell;
        }
        return same + cell.count;
    }

    static int nestedLoops(int n) {
        Cell outer = new Cell();
        outer.next = new Cell();
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < i; j++) outer.next.small += 77;
            if (i == 2) outer.next = new Cell();
            outer.count += outer.next.small;
        }
        return outer.count;
    }

    static class Base {
        int value() {
            return 1;
        }
    }

    static class Late extends Base {
        @Override
        int value() {
            return 2;
        }
    }

    static Base base = new Base();

    static void maybeLoad(boolean load, boolean fail) {
        try {
            if (load) base = (Base) Class.forName("Escapes$Late").getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
        if (load) System.gc();
        if (fail) throw new IllegalStateException();
    }

    static int invalidated(int i, boolean load, int depth) {
        Cell cell = new Cell();
        cell.next = new Cell();
        cell.next.count = i;
        synchronized (cell) {
            try {
                if (depth > 0) cell.count = invalidated(i + 1, load, depth - 1);
                maybeLoad(load, depth == 1 && (load || i % 1000 == 0));
            } catch (IllegalStateException e) {
                cell.count += 1000;
            }
            return cell.count + cell.next.count + base.value();
        }
    }

    static boolean cleared() {
        WeakReference<Object> weak = new WeakReference<>(new Cell());
        System.gc();
        return weak.get() == null;
    }

    public static void main(String[] args) {
        long sum = 0;
        Cell shared = new Cell();
        for (int i = 0; i < ROUNDS; i++) {
            everyKind(i, 1);
            cycle(i, 2);
            locked(i + 1);
            shared.divideTwice(i + 1);
            new Cell().divideTwice(i + 1);
            boxes(i, 0);
            sum += publishedWhileLocked(i) + (sameBox(i - 200) ? 1 : 0) + throughLoop(i % 9, 2).a;
            sum += best(i % 8, 1);
            sum += mergedButStillShared(i) + escapesInLoop(i % 5) + nestedLoops(i % 6) + invalidated(i, false, 2);
        }
        System.out.println(sum);
        System.out.println(everyKind(30_200, 3));
        System.out.println(cycle(42, -1));
        System.out.println(locked(0));
        System.out.println(shared.divideTwice(0) + " " + Thread.holdsLock(shared));
        System.out.println(boxes(127, 9));
        System.out.println(boxes(-128, 9));
        System.out.println(boxes(128, 9));
        System.out.println(invalidated(5, true, 3));
        System.out.println(cleared());
    }
}
