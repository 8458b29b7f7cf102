import java.util.Random;

/** Aligns two strands of DNA, with a price for opening a gap. Style: dynamic programming over ints and characters. */
public class Alignment {
    private static final int MATCH = 5, MISMATCH = -4, OPEN = 10, EXTEND = 1;

    static long bestLocalScore(String a, String b) {
        int[] above = new int[b.length() + 1], row = new int[b.length() + 1], gapAbove = new int[b.length() + 1];
        int best = 0, where = 0;
        for (int i = 1; i <= a.length(); i++) {
            int gapLeft = 0;
            for (int j = 1; j <= b.length(); j++) {
                gapAbove[j] = Math.max(gapAbove[j] - EXTEND, above[j] - OPEN);
                gapLeft = Math.max(gapLeft - EXTEND, row[j - 1] - OPEN);
                int diagonal = above[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? MATCH : MISMATCH);
                row[j] = Math.max(Math.max(0, diagonal), Math.max(gapLeft, gapAbove[j]));
                if (row[j] > best) {
                    best = row[j];
                    where = i * b.length() + j;
                }
            }
            int[] spare = above;
            above = row;
            row = spare;
        }
        return (long) best << 32 | where;
    }

    public static void main(String[] args) {
        Random random = new Random(8);
        StringBuilder original = new StringBuilder(), mutant = new StringBuilder();
        for (int i = 0; i < 1200; i++) {
            char base = "ACGT".charAt(random.nextInt(4));
            original.append(base);
            if (random.nextInt(20) > 0) mutant.append(random.nextInt(8) > 0 ? base : 'A');
        }
        String a = original.toString(), b = mutant.toString();
        Steady.measure(() -> bestLocalScore(a, b));
    }
}
