import java.util.*;

/** Prints, for each way of tripping over null, the method that did it and the message. */
public class Nulls {
    Nulls next;
    int value;
    long[] longs;
    Nulls[][] grid = new Nulls[2][2];
    static Nulls root;
    static int sink;

    static Nulls none() { return null; }
    static int one() { return 1; }
    void take(String a, StringBuilder b, Object[] c, long d, Objects e, List<?> f) {}

    void read() { sink = next.value; }
    void assign() { next.value = 1; }
    void assignStatic() { root.next = this; }
    void call() { none().take("", null, null, 1, null, null); }
    void length() { sink = longs.length; }
    void storeLong() { longs[0] = 1; }
    void loadByte() { byte[] b = null; sink = b[0]; }
    void element() { int i = 1; sink = grid[i][0].value; }
    void computedIndex() { sink = grid[one()][sink & 0].value; }
    void lock() { Object o = null; synchronized (o) { sink++; } }
    void raise() { RuntimeException e = null; throw e; }
    void unbox() { sink = new HashMap<String, Integer>().get("k"); }
    void cloneArray() { longs.clone(); }
    void choice() { sink = (sink > -1 ? next : root).value; }
    void choiceOfIndex() { sink = grid[sink > -1 ? 0 : 1][0].value; }
    void cast() { sink = ((Nulls) null).value; }
    void fresh() { sink = new Nulls().next.value; }
    void freshArray() { sink = (new Nulls[1])[0].value; }
    void deep() { grid[0][0] = this; sink = grid[0][0].grid[0][0].grid[0][0].next.value; }
    void explicit() { throw new NullPointerException(); }
    void parameter(long a, Nulls n) { sink = n.value; }
    void overwritten(long a, Nulls n) { n = null; sink = n.value; }
    void overwrittenOnOnePath(long a, Nulls n) { if (a > 0) n = null; sink = n.value; }
    void overwrittenOnTheOtherPath(long a, Nulls n) { if (a > 0) n = null; else sink++; sink = n.value; }
    void overwrittenLaterInLoop(long a, Nulls n) { while (a == 0) { sink = n.value; n = this; } }
    void overwrittenLaterInLoopWithHandler(long a, Nulls n) { try { while (a == 0) { sink = n.value; n = this; } } catch (Error e) {} }
    void overwrittenBeforeHandler(long a, Nulls n) { n = null; try { throw new Error(); } catch (Error e) { sink = n.value; } }
    void incremented(int i) { i++; sink = grid[i][0].value; }

    public static void main(String[] args) throws Exception {
        var lines = new TreeSet<String>();
        for (var m : Nulls.class.getDeclaredMethods()) {
            if (m.getModifiers() != 0 || m.getName().equals("take")) continue;
            try {
                m.invoke(new Nulls(), Arrays.copyOf(new Object[] {0, null}, m.getParameterCount()));
            } catch (java.lang.reflect.InvocationTargetException e) {
                lines.add(m.getName() + "\t" + Objects.toString(e.getCause().getMessage(), ""));
            }
        }
        lines.forEach(System.out::println);
    }
}
