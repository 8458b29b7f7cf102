import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.Random;
import java.util.stream.Stream;

/** Estimates how many words there are, and how common. Style: 64-bit hashing, and scattered updates of tables. */
public class Sketches {
    final BitSet seen = new BitSet(1 << 20);
    final int[][] counts = new int[4][4099];
    final byte[] longestRuns = new byte[1 << 12];

    static long hash(byte[] bytes) {
        long hash = 0x9e3779b97f4a7c15L;
        for (byte b : bytes) hash = Long.rotateLeft(hash ^ b, 23) * 0xff51afd7ed558ccdL;
        return hash ^ hash >>> 31;
    }

    /** Adds a word, and returns how often it seems to have come before. */
    int add(String word) {
        long hash = hash(word.getBytes(StandardCharsets.UTF_8));
        int low = (int) hash, high = (int) (hash >>> 32), least = Integer.MAX_VALUE;
        boolean known = true;
        for (int i = 0; i < counts.length; i++) {
            int probe = low + i * high;
            known &= seen.get(probe >>> 12);
            seen.set(probe >>> 12);
            least = Math.min(least, counts[i][Integer.remainderUnsigned(probe, counts[i].length)]++);
        }
        int bucket = (int) (hash >>> 52);
        longestRuns[bucket] = (byte) Math.max(longestRuns[bucket], Long.numberOfLeadingZeros(hash << 12 | 1) + 1);
        return known ? least : 0;
    }

    long distinct() {
        double sum = 0;
        for (byte run : longestRuns) sum += Math.scalb(1.0, -run);
        return Math.round(0.7213 * longestRuns.length * longestRuns.length / sum);
    }

    public static void main(String[] args) {
        Random random = new Random(2);
        String[] words = Stream.generate(() -> "user/" + Integer.toString(random.nextInt(1 + random.nextInt(200_000)), 36))
            .limit(200_000).toArray(String[]::new);
        Steady.measure(() -> {
            Sketches sketches = new Sketches();
            long sum = 0;
            for (String word : words) sum += sketches.add(word);
            return sum + sketches.distinct() + sketches.seen.cardinality();
        });
    }
}
