import java.awt.geom.Point2D;
import java.util.Random;

/** Shortens a round trip by random changes. Style: random numbers, exponentials and reversals of array ranges. */
public class Annealing {
    private final Point2D[] towns;
    private final short[] tour;
    private final Random random = new Random(6);

    Annealing(int count) {
        towns = new Point2D[count];
        tour = new short[count];
        for (short i = 0; i < count; i++) {
            towns[i] = new Point2D.Double(random.nextInt(1000), random.nextInt(1000));
            tour[i] = i;
        }
    }

    private long leg(int from, int to) {
        return Math.round(towns[tour[from % tour.length]].distance(towns[tour[to % tour.length]]));
    }

    private void attempt(double temperature) {
        int first = random.nextInt(tour.length - 2), last = random.nextInt(first + 2, tour.length);
        long longer = leg(first, last) + leg(first + 1, last + 1) - leg(first, first + 1) - leg(last, last + 1);
        if (longer > 0 && random.nextFloat() >= (float) Math.exp(-longer / temperature)) return;
        for (int i = first + 1, j = last; i < j; i++, j--) {
            short town = tour[i];
            tour[i] = tour[j];
            tour[j] = town;
        }
    }

    public static void main(String[] args) {
        Steady.measure(() -> {
            Annealing trip = new Annealing(300);
            for (double temperature = 300; temperature > 1; temperature *= 0.95) {
                for (int i = 0; i < 2000; i++) trip.attempt(temperature);
            }
            long length = 0;
            for (int i = 0; i < trip.tour.length; i++) length += trip.leg(i, i + 1);
            return length;
        });
    }
}
