import java.util.*;

/** Simulates lifts in a building. Style: an enum state machine, listeners, deques and enum sets. */
public class Elevators {
    enum State {
        IDLE { State next(Elevators e) { return e.calls.isEmpty() ? IDLE : MOVING; } },
        MOVING { State next(Elevators e) { return (e.floor += Integer.signum(e.calls.peek() - e.floor)) == e.calls.peek() ? OPEN : MOVING; } },
        OPEN { State next(Elevators e) { e.calls.poll(); return IDLE; } };

        abstract State next(Elevators e);
    }

    interface Listener { void changed(State from, State to); }

    static final EnumSet<State> BUSY = EnumSet.of(State.MOVING, State.OPEN);
    final Deque<Integer> calls = new ArrayDeque<>();
    final List<Listener> listeners = new ArrayList<>();
    State state = State.IDLE;
    int floor;

    void tick() {
        State from = state;
        if ((state = from.next(this)) != from) for (Listener listener : listeners) listener.changed(from, state);
    }

    public static void main(String[] args) {
        Steady.measure(() -> {
            SplittableRandom random = new SplittableRandom(1);
            long[] totals = new long[2];
            List<Elevators> lifts = List.of(new Elevators(), new Elevators(), new Elevators(), new Elevators());
            for (Elevators lift : lifts) {
                lift.listeners.add((from, to) -> totals[0] += to.ordinal());
                lift.listeners.add((from, to) -> { if (BUSY.contains(from)) totals[1] += lift.floor; });
            }
            for (int time = 0; time < 150_000; time++) {
                if (random.nextInt(5) == 0) Collections.min(lifts, Comparator.comparingInt(lift -> lift.calls.size())).calls.add(random.nextInt(30));
                lifts.forEach(Elevators::tick);
            }
            return totals[0] * 31 + totals[1];
        });
    }
}
