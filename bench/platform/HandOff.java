import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Starts threads, and passes locks and work between them. The arguments are a scenario and a number of threads. */
public class HandOff {
    interface Work { void run(int thread) throws Exception; }

    static final Object MONITOR = new Object();
    static final ReentrantLock LOCK = new ReentrantLock();
    static long count;
    static volatile int turn;

    static void together(Thread[] threads, Work work) throws InterruptedException {
        Arrays.setAll(threads, n -> new Thread(() -> {
            try {
                work.run(n);
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }));
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
    }

    static long mix(long x, int steps) {
        for (int i = 0; i < steps; i++) x = (x ^ x >>> 29) * 0x9E3779B97F4A7C15L + 1;
        return x;
    }

    static void bump() {
        synchronized (MONITOR) {
            count++;
        }
    }

    static void bumpLocked() {
        LOCK.lock();
        try {
            count++;
        } finally {
            LOCK.unlock();
        }
    }

    static long round(String scenario, int n) throws Exception {
        Thread[] threads = new Thread[n];
        count = turn = 0;
        switch (scenario) {
            case "start" -> {
                for (int i = 0; i < 200 / n; i++) together(threads, me -> bump());
            }
            case "synchronized" -> together(threads, me -> {
                for (int i = 0; i < 1_000_000 / n; i++) bump();
            });
            case "synchronized-work" -> together(threads, me -> { // most of the work is outside the lock
                for (int i = 0; i < 60_000 / n; i++) {
                    long outside = mix(i, 200);
                    synchronized (MONITOR) {
                        count += mix(outside, 20);
                    }
                }
            });
            case "reentrant" -> together(threads, me -> {
                for (int i = 0; i < 1_000_000 / n; i++) bumpLocked();
            });
            case "notify" -> together(threads, me -> {
                for (int i = 0; i < 4000 / n; i++) {
                    synchronized (MONITOR) {
                        while (count % n != me) MONITOR.wait();
                        count++;
                        MONITOR.notifyAll();
                    }
                }
            });
            case "park" -> together(threads, me -> {
                for (int i = 0; i < 4000 / n; i++) {
                    while (turn != me) LockSupport.park();
                    count++;
                    turn = (me + 1) % n;
                    LockSupport.unpark(threads[(me + 1) % n]);
                }
            });
            case "queue" -> {
                BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(64);
                together(threads, me -> {
                    long sum = 0;
                    for (int i = 0; i < 100_000 / n; i++) {
                        if (me % 2 == 0) queue.put(i);
                        else sum += queue.take();
                    }
                    synchronized (MONITOR) {
                        count += sum;
                    }
                });
            }
            case "bins" -> { // many short-lived locks, each contended now and then
                for (int i = 0; i < 20; i++) {
                    ConcurrentHashMap<Long, Long> map = new ConcurrentHashMap<>();
                    together(threads, me -> {
                        for (long k = 0; k < 20_000 / n; k++) map.merge(k % 64, 1L, (x, y) -> mix(x, 100) == 0 ? 0 : x + y);
                    });
                    for (long value : map.values()) count += value;
                }
            }
            case "pool" -> {
                try (ExecutorService pool = Executors.newFixedThreadPool(n)) {
                    for (int i = 0; i < 1000; i++) {
                        for (Future<Long> part : pool.invokeAll(Collections.<Callable<Long>>nCopies(4, () -> mix(1, 500)))) count += part.get();
                    }
                }
            }
            default -> throw new IllegalArgumentException(scenario);
        }
        return count;
    }

    public static void main(String[] args) throws Exception {
        Rounds.measure(() -> round(args[0], Integer.parseInt(args[1])));
    }
}
