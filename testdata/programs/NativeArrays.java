import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.Callable;

/** The edges of System.arraycopy, reflect.Array and clone. */
public class NativeArrays {
    static void show(Callable<?> action) {
        try {
            System.out.println(Arrays.deepToString(new Object[] {action.call()}));
        } catch (Throwable e) {
            System.out.println(e);
        }
    }

    static void copy(Object from, int start, Object to, int at, int length) {
        show(() -> {
            System.arraycopy(from, start, to, at, length);
            return to;
        });
    }

    static class Plain {
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    public static void main(String[] args) {
        copy(null, 0, new int[1], 0, 0);
        copy("a", 0, new int[1], 0, 0);
        copy(new int[1], 0, "a", 0, 0);
        copy("a", 0, "a", 0, 0);
        copy(new int[1], 0, new long[1], 0, 0);
        copy(new int[1], 0, new Object[1], 0, 0);
        copy(new String[1], 0, new byte[1], 0, 0);
        for (Object array : new Object[] {new char[] {'a', 'b', 'c'}, new String[] {"a", "b", "c"}}) {
            copy(array, -1, array, 0, 1);
            copy(array, 0, array, -1, 1);
            copy(array, 0, array, 0, -1);
            copy(array, 2, array, 0, 2);
            copy(array, 0, array, Integer.MAX_VALUE, 2);
            copy(array, 3, array, 3, 0);
            copy(array, 0, array, 1, 2);
        }
        String[] partly = new String[3];
        copy(new Object[] {"a", 1, "c"}, 0, partly, 0, 3);
        show(() -> partly);
        copy(new Integer[] {null, 1}, 0, partly, 0, 2);
        copy(new int[1][1], 0, new long[1][], 0, 1);

        Object[] arrays = {new boolean[] {true}, new byte[] {-1}, new char[] {'x'}, new short[] {-2}, new int[] {-3},
                new long[] {Long.MAX_VALUE}, new float[] {1.5f}, new double[] {2.5}, new Number[] {7}};
        Object[] values = {false, (byte) -4, 'y', (short) -5, -6, -7L, 8.5f, 9.5, "text", null};
        for (Object array : arrays) {
            show(() -> Array.get(array, 0));
            show(() -> Array.getBoolean(array, 0));
            show(() -> Array.getChar(array, 0));
            show(() -> Array.getShort(array, 0));
            show(() -> Array.getLong(array, 0));
            show(() -> Array.getFloat(array, 0));
            show(() -> Array.getDouble(array, 0));
            show(() -> { Array.setByte(array, 0, (byte) -9); return array; });
            for (Object value : values) show(() -> { Array.set(array, 0, value); return array; });
        }
        show(() -> Array.get(new int[1], 1));
        show(() -> Array.getLength("a"));
        show(() -> Array.getLength(null));
        show(() -> Array.newInstance(void.class, 1));
        show(() -> Array.newInstance(null, 1));
        show(() -> Array.newInstance(int.class, -1));
        show(() -> Array.newInstance(int.class, 0, -1));
        show(() -> Array.newInstance(int.class, new int[0]));
        show(() -> Array.newInstance(int[].class, new int[255]));
        show(() -> Array.newInstance(int[].class, 2, 1));
        show(() -> new Plain().copy());
    }
}
