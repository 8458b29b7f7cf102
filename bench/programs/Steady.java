import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** Repeats a piece of work, and prints its result and the nanoseconds that it takes once the VM has warmed up. */
final class Steady {
    /** Runs for -Dseconds, and at least twice. The first half of the runs is the warm-up; the rest give a median. */
    static void measure(LongSupplier work) {
        long end = System.nanoTime() + (long) (1e9 * Double.parseDouble(System.getProperty("seconds", "3")));
        long result = work.getAsLong();
        List<Long> times = new ArrayList<>();
        do {
            long start = System.nanoTime();
            long again = work.getAsLong();
            times.add(System.nanoTime() - start);
            if (again != result) throw new AssertionError("got " + result + " and then " + again);
        } while (System.nanoTime() < end);
        List<Long> warm = times.subList(times.size() / 2, times.size());
        warm.sort(null);
        System.out.println(result + " " + warm.get(warm.size() / 2));
    }
}
