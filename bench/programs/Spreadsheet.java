import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** Changes cells and recalculates those that depend on them. Style: observers in sets, and lazy values. */
public class Spreadsheet {
    static final class Cell {
        final int number;
        final Set<Cell> readers = new LinkedHashSet<>();
        List<Cell> inputs = List.of();
        ToDoubleFunction<List<Cell>> formula;
        Double value;

        Cell(int number) { this.number = number; }

        double get() {
            if (value == null) value = formula.applyAsDouble(inputs);
            return value;
        }

        int set(double constant) {
            formula = ignored -> constant;
            Set<Cell> seen = new HashSet<>();
            var stale = new ArrayDeque<>(List.of(this));
            for (Cell cell; (cell = stale.poll()) != null; ) {
                cell.value = null;
                for (Cell reader : cell.readers) {
                    if (seen.add(reader)) stale.add(reader);
                }
            }
            return seen.size();
        }

        @Override public int hashCode() { return number; }
        @Override public boolean equals(Object other) { return other instanceof Cell cell && cell.number == number; }
    }

    public static void main(String[] args) {
        List<ToDoubleFunction<List<Cell>>> formulas = List.of(
            in -> in.stream().mapToDouble(Cell::get).average().orElse(0),
            in -> Math.max(in.get(0).get(), in.get(1).get()),
            in -> in.get(0).get() > 50 ? in.get(1).get() : in.get(2).get(),
            in -> Math.abs(in.getFirst().get() - in.getLast().get()) + 10);
        Steady.measure(() -> {
            Random random = new Random(5);
            Cell[][] rows = new Cell[40][60];
            for (int r = 0; r < rows.length; r++) {
                for (int c = 0; c < 60; c++) {
                    Cell cell = rows[r][c] = new Cell(r * 60 + c);
                    if (r == 0) {
                        cell.set(random.nextInt(100));
                        continue;
                    }
                    cell.inputs = List.of(rows[r - 1][c], rows[r - 1][(c + 1) % 60], rows[random.nextInt(r)][c]);
                    cell.formula = formulas.get(random.nextInt(formulas.size()));
                    cell.inputs.forEach(input -> input.readers.add(cell));
                }
            }
            long sum = 0;
            for (int change = 0; change < 100; change++) {
                sum += rows[0][random.nextInt(60)].set(random.nextInt(100));
                for (Cell cell : rows[rows.length - 1]) sum += Math.round(cell.get());
            }
            return sum;
        });
    }
}
