/** Counts the solutions of a puzzle with too few clues. Style: backtracking over bit sets, with no allocation. */
public class Sudoku {
    private final int[] cells = new int[81], rows = new int[9], columns = new int[9], boxes = new int[9];

    Sudoku(String clues) {
        for (int cell = 0; cell < 81; cell++) {
            if (clues.charAt(cell) != '.') toggle(cell, 1 << clues.charAt(cell) - '1');
        }
    }

    private static int box(int cell) { return cell / 27 * 3 + cell % 9 / 3; }

    private void toggle(int cell, int digit) {
        cells[cell] ^= digit;
        rows[cell / 9] ^= digit;
        columns[cell % 9] ^= digit;
        boxes[box(cell)] ^= digit;
    }

    private int candidates(int cell) { return 0x1ff & ~(rows[cell / 9] | columns[cell % 9] | boxes[box(cell)]); }

    /** Counts up to a limit, and returns a number that depends on every step of the search. */
    long search(int[] solutionsLeft) {
        int tightest = -1, fewest = 10;
        for (int cell = 0; cell < 81 && fewest > 1; cell++) {
            if (cells[cell] != 0) continue;
            int count = Integer.bitCount(candidates(cell));
            if (count < fewest) {
                tightest = cell;
                fewest = count;
            }
        }
        if (tightest < 0) return solutionsLeft[0]--;
        long steps = tightest;
        for (int untried = candidates(tightest); untried != 0 && solutionsLeft[0] > 0; untried &= untried - 1) {
            int digit = Integer.lowestOneBit(untried);
            toggle(tightest, digit);
            steps = steps * 3 + search(solutionsLeft);
            toggle(tightest, digit);
        }
        return steps;
    }

    public static void main(String[] args) {
        String clues = "1...5...9" + "..6...1.." + ".8..2...." + "2....7..." + "...8...3." + "..1.3...7" + ".4....9.." + "6...1...." + "..2....7.";
        Steady.measure(() -> new Sudoku(clues).search(new int[] {8000}));
    }
}
