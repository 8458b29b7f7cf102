// Sorting numbers and taking remainders give the same results however they are done.
import java.util.*;

public class NumberSorts {
    static double remainder(double x, double y) { return x % y; }

    public static void main(String[] args) {
        Random random = new Random(9);
        double[] odd = {0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, Double.MIN_VALUE, -Double.MAX_VALUE, 0.1, 3, 1e300};
        long digest = 0;
        for (int round = 0; round < 150; round++) {
            int n = round == 149 ? 80_000 : random.nextInt(700), from = random.nextInt(n / 8 + 1), to = n - random.nextInt(n / 8 + 1);
            long[] longs = random.longs(n).map(x -> x >> (x & 63)).toArray();
            int[] ints = Arrays.stream(longs).mapToInt(x -> (int) x).toArray();
            double[] doubles = Arrays.stream(longs).mapToDouble(x -> x % 9 == 0 ? odd[random.nextInt(odd.length)] : x / 7.0).toArray();
            float[] floats = new float[n];
            for (int i = 0; i < n; i++) floats[i] = (float) doubles[i];
            for (int i = 1; i < n; i++) digest = digest * 31 + Double.doubleToLongBits(remainder(doubles[i], doubles[i - 1]));
            Arrays.sort(longs, from, to);
            Arrays.sort(ints, from, to);
            Arrays.sort(doubles, from, to);
            Arrays.sort(floats, from, to);
            digest = digest * 31 + Objects.hash(Arrays.hashCode(longs), Arrays.hashCode(ints), Arrays.hashCode(doubles), Arrays.hashCode(floats));
            if (round % 50 == 49) System.out.println(digest);
        }
    }
}
