import java.util.Arrays;

/** Searches a game tree with alpha-beta pruning. Style: bitboards, and a transposition table in parallel arrays. */
public class FourInARow {
    static final int[] COLUMNS = {3, 2, 4, 1, 5, 0, 6}, DIRECTIONS = {1, 6, 7, 8};
    final long[] keys = new long[65_521];
    final byte[] bounds = new byte[keys.length];
    long visited;

    static boolean wins(long stones) {
        for (int d : DIRECTIONS) {
            long pairs = stones & stones >>> d;
            if ((pairs & pairs >>> 2 * d) != 0) return true;
        }
        return false;
    }

    int search(long mine, long all, int depth, int alpha, int beta) {
        visited++;
        if (wins(mine ^ all)) return -40 - depth;
        if (depth == 0) return Long.bitCount(mine & 0x1C3870E000L) - Long.bitCount((mine ^ all) & 0x1C3870E000L);
        long key = mine + all;
        int slot = (int) (key % keys.length);
        if (keys[slot] == key && (beta = Math.min(beta, bounds[slot])) <= alpha) return beta;
        for (int column : COLUMNS) {
            if ((all & 1L << 7 * column + 5) != 0) continue;
            int score = -search(mine ^ all, all | all + (1L << 7 * column), depth - 1, -beta, -alpha);
            if (score >= beta) return score;
            alpha = Math.max(alpha, score);
        }
        keys[slot] = key;
        bounds[slot] = (byte) alpha;
        return alpha;
    }

    public static void main(String[] args) {
        FourInARow game = new FourInARow();
        Steady.measure(() -> {
            Arrays.fill(game.keys, -1);
            game.visited = 0;
            return game.search(0, 0, 12, -99, 99) + game.visited * 1000;
        });
    }
}
