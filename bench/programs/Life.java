import java.util.Random;

/** Steps a cellular automaton on a torus. Style: a grid of booleans with wrapped neighbours. */
public class Life {
    static boolean[][] step(boolean[][] grid) {
        int rows = grid.length, columns = grid[0].length;
        boolean[][] next = new boolean[rows][columns];
        for (int r = 0; r < rows; r++) {
            for (int c = 0; c < columns; c++) {
                int near = 0;
                for (int dr = -1; dr <= 1; dr++) {
                    for (int dc = -1; dc <= 1; dc++) {
                        if ((dr != 0 || dc != 0) && grid[Math.floorMod(r + dr, rows)][Math.floorMod(c + dc, columns)]) near++;
                    }
                }
                next[r][c] = near == 3 || near == 2 && grid[r][c];
            }
        }
        return next;
    }

    public static void main(String[] args) {
        Random random = new Random(4);
        boolean[][] start = new boolean[90][110];
        for (boolean[] row : start) for (int c = 0; c < row.length; c++) row[c] = random.nextInt(3) == 0;
        Steady.measure(() -> {
            boolean[][] grid = start;
            for (int i = 0; i < 12; i++) grid = step(grid);
            return java.util.Arrays.deepHashCode(grid);
        });
    }
}
