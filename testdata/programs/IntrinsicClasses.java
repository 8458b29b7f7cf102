import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.*;
import java.util.function.*;

/** What compiled code answers about classes, arrays and locks without asking the runtime. */
public class IntrinsicClasses {
    static final Runnable LAMBDA = () -> {};
    static final Class<?>[] CLASSES = {Object.class, String.class, Comparable.class, Serializable.class, int.class, long.class, void.class,
        int[].class, Object[].class, String[].class, Comparable[].class, List.class, ArrayList.class, AbstractList.class, null};

    static <T> void each(String what, T[] items, Function<T, Object> question) {
        StringBuilder line = new StringBuilder(what);
        for (T item : items) {
            try {
                line.append(' ').append(question.apply(item));
            } catch (RuntimeException e) {
                line.append(' ').append(e.getClass().getSimpleName());
            }
        }
        System.out.println(line);
    }

    static Object notifying(Object lock, int depth) {
        if (depth > 0) {
            synchronized (lock) {
                return notifying(lock, depth - 1);
            }
        }
        lock.notifyAll();
        return "notified";
    }

    static String copied(Object from, Object[] to) {
        try {
            System.arraycopy(from, 1, to, 2, 3);
            return Arrays.toString(to);
        } catch (ArrayStoreException e) {
            return Arrays.toString(to) + "!";
        }
    }

    static int element(Object array, int i) { return 100 / ((int[]) array)[i]; }

    /** Drops some exceptions unseen, and looks at others. */
    static int tolerant(Object array, int i) {
        try {
            try {
                return element(array, i);
            } catch (ArithmeticException | NullPointerException e) {
                return -1;
            } catch (ClassCastException e) {
                return e.getStackTrace().length > 0 ? -2 : 0;
            }
        } catch (IndexOutOfBoundsException e) {
            return -3;
        }
    }

    public static void main(String[] args) {
        Object[] arrays = {new int[] {0, 7}, null, "text"};
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum = sum * 31 + tolerant(arrays[i % 7 % 3], i % 5 % 3);
        System.out.println(sum);
        for (int pass = 0; pass < 2; pass++) {
            for (Class<?> c : CLASSES) each("from " + c, CLASSES, other -> c.isAssignableFrom(other) ? 1 : 0);
            each("super", CLASSES, c -> c.getSuperclass());
            each("hidden", new Object[] {LAMBDA, "", CLASSES}, x -> x.getClass().isHidden());
            each("array", CLASSES, c -> Array.newInstance(c, 1).getClass().getName());
            each("longs", new Integer[] {0, 3, -1}, n -> ((long[]) Array.newInstance(long.class, n)).length);
            each("length", new Object[] {new byte[3], CLASSES, "text", null}, x -> Array.getLength(x));
            each("notify", new Integer[] {1, 2, 0}, depth -> notifying(new Object(), depth));
            Object[] sources = {new Object[] {0, "a", null, "c"}, new Object[] {"", "a", 2, "c"}, new String[] {"", "a", "b", "c"}, new int[4]};
            each("strings", sources, from -> copied(from, new String[6]));
            each("objects", sources, from -> copied(from, new Object[5]));
            each("sequences", sources, from -> copied(from, new CharSequence[5]));
        }
    }
}
