import java.io.*;
import java.util.*;
import java.util.function.*;

/** The Java side of each measurement. */
public class Work {
    public static int add(int a, int b) { return a + b; }
    public static Object same(Object o) { return o; }
    public static long copy(InputStream in, OutputStream out) throws IOException { return in.transferTo(out); }

    public static long repeat(IntUnaryOperator f, int times) {
        long sum = 0;
        for (int i = 0; i < times; i++) sum += f.applyAsInt(i);
        return sum;
    }

    /** Counts words in a map, and sorts them. */
    public static long compute() {
        var random = new Random(1);
        long result = 0;
        for (int round = 0; round < 40; round++) {
            var counts = new HashMap<String, Integer>();
            for (int i = 0; i < 300_000; i++) counts.merge(Integer.toString(random.nextInt(20_000), 36), 1, Integer::sum);
            var words = new ArrayList<>(counts.keySet());
            words.sort(Comparator.comparing((String word) -> counts.get(word)).thenComparing(Comparator.naturalOrder()));
            result = result * 31 + words.hashCode();
        }
        return result;
    }

    public static void main(String[] args) { System.out.println(compute()); }
}
