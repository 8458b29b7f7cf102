import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Repeats a piece of work. Prints its result, and on standard error the nanoseconds that it takes once the VM has warmed up. */
final class Rounds {
    /** Runs for -Dseconds. The first half of the rounds is the warm-up; the rest give a median. */
    static void measure(Callable<Long> work) throws Exception {
        long end = System.nanoTime() + (long) (1e9 * Double.parseDouble(System.getProperty("seconds", "2")));
        long result = work.call();
        List<Long> times = new ArrayList<>();
        do {
            long start = System.nanoTime();
            long again = work.call();
            times.add(System.nanoTime() - start);
            if (again != result) throw new AssertionError("got " + result + " and then " + again);
        } while (System.nanoTime() < end);
        List<Long> warm = times.subList(times.size() / 2, times.size());
        warm.sort(null);
        System.out.println(result);
        System.err.println("steady_ns=" + warm.get(warm.size() / 2));
    }
}
