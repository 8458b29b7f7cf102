// Thin locks, inflation by contention, hashing and waiting, and deflation.
import java.util.*;

public class Locks {
    static int total;

    static int nest(Object lock, int depth) {
        synchronized (lock) { return depth == 0 ? System.identityHashCode(lock) : nest(lock, depth - 1); }
    }

    static void until(Thread thread, Thread.State state) { while (thread.getState() != state) Thread.yield(); }

    // A thread that has given up waiting, and only lacks the lock, must leave a notification to one that still waits.
    static void notifyPastInterrupted() throws Exception {
        Object lock = new Object();
        Thread leaver = new Thread(() -> { synchronized (lock) { try { lock.wait(); } catch (InterruptedException e) { System.out.println(e); } } });
        Thread stayer = new Thread(() -> { synchronized (lock) { try { lock.wait(); } catch (InterruptedException e) { } } });
        stayer.setDaemon(true);
        leaver.start();
        until(leaver, Thread.State.WAITING);
        stayer.start();
        until(stayer, Thread.State.WAITING);
        synchronized (lock) {
            leaver.interrupt();
            until(leaver, Thread.State.BLOCKED);
            lock.notify();
        }
        leaver.join();
        System.out.println("notified: " + stayer.join(java.time.Duration.ofSeconds(20)));
    }

    public static void main(String[] args) throws Exception {
        Object deep = new Object();
        int hash = nest(deep, 200);
        System.gc();
        System.out.println("hash kept: " + (hash == deep.hashCode()) + ", released: " + !Thread.holdsLock(deep));

        Object shared = new Object();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 4; i++) threads.add(Thread.ofPlatform().start(() -> {
            for (int n = 0; n < 20_000; n++) synchronized (shared) { total += new int[n % 9].length == n % 9 ? 1 : 0; }
        }));
        for (Thread t : threads) t.join();
        System.out.println("total: " + total);

        Object held = new Object();
        int[] seen = new int[1];
        Thread blocked = new Thread(() -> { seen[0] = held.hashCode(); synchronized (held) { total++; } });
        synchronized (held) { blocked.start(); until(blocked, Thread.State.BLOCKED); System.gc(); }
        blocked.join();
        System.out.println("hashed while another held it: " + (seen[0] == held.hashCode()));

        Thread waiter = new Thread(() -> {
            synchronized (held) { synchronized (held) {
                try { held.wait(); } catch (InterruptedException e) { System.out.println(e + " " + Thread.holdsLock(held) + " " + Thread.interrupted()); }
            } }
        });
        waiter.start();
        until(waiter, Thread.State.WAITING);
        waiter.interrupt();
        waiter.join();
        synchronized (held) { held.wait(1); }
        try { held.notify(); } catch (IllegalMonitorStateException e) { System.out.println(e); }

        notifyPastInterrupted();

        for (int i = 0; i < 50_000; i++) { Object o = new Object(); synchronized (o) { total += o.hashCode() == 0 ? 1 : 0; } }
        System.out.println("total: " + total);
    }
}
