import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;

/** Finds shortest routes through a street grid. Style: a priority queue, and hash maps keyed by records. */
public class Routes {
    record Corner(int east, int north) {}
    record Street(Corner to, int minutes) {}
    record Arrival(Corner at, int minutes) {}

    private static final int SIDE = 120;
    private final Map<Corner, List<Street>> streets = new HashMap<>();

    Routes(Random random) {
        for (int east = 0; east < SIDE; east++) {
            for (int north = 0; north < SIDE; north++) {
                join(new Corner(east, north), new Corner((east + 1) % SIDE, north), 1 + random.nextInt(9));
                join(new Corner(east, north), new Corner(east, (north + 1) % SIDE), 1 + random.nextInt(9));
            }
        }
    }

    private void join(Corner a, Corner b, int minutes) {
        streets.computeIfAbsent(a, corner -> new ArrayList<>()).add(new Street(b, minutes));
        streets.computeIfAbsent(b, corner -> new ArrayList<>()).add(new Street(a, minutes));
    }

    long totalMinutesFrom(Corner start) {
        Map<Corner, Integer> best = new HashMap<>(Map.of(start, 0));
        PriorityQueue<Arrival> frontier = new PriorityQueue<>(Comparator.comparingInt(Arrival::minutes));
        long total = 0;
        for (Arrival next = new Arrival(start, 0); next != null; next = frontier.poll()) {
            if (next.minutes > best.get(next.at)) continue;
            total += next.minutes;
            for (Street street : streets.get(next.at)) {
                int minutes = next.minutes + street.minutes;
                if (minutes < best.getOrDefault(street.to, Integer.MAX_VALUE)) {
                    best.put(street.to, minutes);
                    frontier.add(new Arrival(street.to, minutes));
                }
            }
        }
        return total;
    }

    public static void main(String[] args) {
        Routes city = new Routes(new Random(2));
        Steady.measure(() -> city.totalMinutesFrom(new Corner(0, 0)) + city.totalMinutesFrom(new Corner(70, 31)));
    }
}
