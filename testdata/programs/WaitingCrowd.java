import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

/** A crowd waits through collections, which pack its stacks. Each thread then finds its frames as it left them. */
public class WaitingCrowd {
    static final int THREADS = 1200, DEPTHS = 12;
    static final CountDownLatch waiting = new CountDownLatch(THREADS);
    static volatile Step step = new Step();

    static class Step {
        long by() { return 1; }
    }

    public static void main(String[] args) throws Exception {
        long[] sums = new long[THREADS];
        List<Thread> crowd = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            int number = i;
            crowd.add((i % 2 == 0 ? Thread.ofVirtual() : Thread.ofPlatform()).start(() -> sums[number] = descend(number, number / 6 % DEPTHS) + recurse(200)));
        }
        waiting.await();
        for (Thread thread : crowd) {
            while (thread.getState() == Thread.State.RUNNABLE) Thread.sleep(1);
        }
        System.gc();
        System.gc();
        step = new Step() { // which invalidates the compiled frames that are waiting
            @Override long by() { return 3; }
        };
        System.out.println(Arrays.stream(crowd.get(DEPTHS * 6 - 1).getStackTrace()).filter(frame -> frame.getMethodName().equals("descend")).count());
        crowd.forEach(Thread::interrupt);
        for (Thread thread : crowd) thread.join();
        System.out.println(Arrays.hashCode(sums));
    }

    static long descend(int number, int depth) {
        long[] held = {number * 31L + depth};
        double half = depth / 2.0;
        synchronized (held) {
            long below = depth == 0 ? await(number % 3, held) : descend(number, depth - 1);
            return below * 7 + held[0] + (long) (half * 4) + step.by();
        }
    }

    static long await(int way, Object lock) {
        waiting.countDown();
        try {
            while (!Thread.interrupted()) {
                switch (way) {
                    case 0 -> LockSupport.park();
                    case 1 -> Thread.sleep(1_000_000);
                    default -> lock.wait();
                }
            }
            return 1;
        } catch (InterruptedException e) {
            return 2;
        }
    }

    static long recurse(int depth) {
        return depth == 0 ? 0 : 1 + recurse(depth - 1);
    }
}
