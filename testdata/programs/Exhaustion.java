// flags: -Xmx24m
// Running out of stack or heap is an ordinary error.
import java.util.*;

public class Exhaustion {
    static int entered, left;
    static List<Object> hoard;

    static synchronized void dive() { entered++; try { dive(); } finally { left++; } }

    static class Link { Link next; long a, b, c, d, e, f; }

    static Link linkOrNull() {
        try { return new Link(); } catch (OutOfMemoryError e) { return null; }
    }

    // The allocation must fail within its own try block, and not where the object escapes.
    static Link chain() {
        Link first = new Link();
        for (Link last = first; last != null; last = last.next) last.next = linkOrNull();
        return first.next.next == null ? first : null;
    }

    public static void main(String[] args) throws Exception {
        try { dive(); } catch (StackOverflowError e) {
            System.out.println(e + " " + (entered == left) + " " + Thread.holdsLock(Exhaustion.class) + " " + e.getStackTrace().length);
        }
        for (int size : new int[] {16, 100_000, 1 << 30}) {
            hoard = new LinkedList<>();
            try { while (true) hoard.add(new byte[size]); } catch (OutOfMemoryError e) {
                hoard = null;
                System.out.println(e.getClass() + ", then " + new byte[4 << 20].length);
            }
        }
        System.out.println(chain());
        try { System.out.println(new long[Integer.MAX_VALUE].length); } catch (OutOfMemoryError e) { System.out.println(e); }
        try { System.out.println(new int[0][-3].length); } catch (NegativeArraySizeException e) { System.out.println(e); }
    }
}
