import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Who holds and who awaits which lock. With an argument, it then stays until its standard input ends. */
public class Deadlocks {
    static final class Fork {}

    static final class Bell {}

    static final Fork FORK = new Fork();
    static final Bell BELL = new Bell();
    static final ReentrantLock KNIFE = new ReentrantLock();
    static final Phaser BOTH = new Phaser(2);
    static int rounds;

    static synchronized void nested(Object inner, Runnable body) {
        synchronized (inner) {
            body.run();
        }
    }

    static void forkFirst() {
        for (int i = 0; i < 200_000; i++) nested(FORK, () -> rounds++); // so that the frames below may be compiled
        nested(FORK, () -> {
            BOTH.arriveAndAwaitAdvance();
            KNIFE.lock();
        });
    }

    static void knifeFirst() {
        KNIFE.lock();
        BOTH.arriveAndAwaitAdvance();
        synchronized (FORK) {
            rounds++;
        }
    }

    static void listen() {
        synchronized (KNIFE) {
            synchronized (BELL) {
                try {
                    BELL.wait(3_600_000);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }
        }
    }

    static void enter() {
        synchronized (Deadlocks.class) {
            rounds++;
        }
    }

    static Thread start(String name, Runnable body) { return Thread.ofPlatform().daemon().name(name).start(body); }

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
    }

    public static void main(String[] args) throws Exception {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        System.out.println(bean.isObjectMonitorUsageSupported() + " " + bean.isSynchronizerUsageSupported() + " " + bean.findDeadlockedThreads());
        long started = bean.getTotalStartedThreadCount();
        List<Thread> threads = new ArrayList<>(List.of(start("fork", Deadlocks::forkFirst), start("knife", Deadlocks::knifeFirst)));
        while (bean.findDeadlockedThreads() == null) Thread.sleep(1);
        threads.add(start("listener", Deadlocks::listen));
        threads.add(start("bystander", Deadlocks::enter));
        await(threads.get(2), Thread.State.TIMED_WAITING);
        await(threads.get(3), Thread.State.BLOCKED);
        long[] ids = bean.getAllThreadIds();
        System.out.println("distinct ids " + (Arrays.stream(ids).distinct().count() == ids.length));
        System.out.println("started " + (bean.getTotalStartedThreadCount() - started));
        System.out.println(Arrays.stream(bean.getThreadInfo(bean.findDeadlockedThreads())).map(ThreadInfo::getThreadName).sorted().toList());
        System.out.println(bean.findMonitorDeadlockedThreads());
        for (ThreadInfo info : bean.getThreadInfo(threads.stream().mapToLong(Thread::threadId).toArray(), true, true)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName()
                    + " of " + info.getLockOwnerName() + ", counted " + (info.getBlockedCount() + info.getWaitedCount() > 0));
            for (MonitorInfo monitor : info.getLockedMonitors()) {
                System.out.println("  locked " + monitor.getClassName() + " in " + monitor.getLockedStackFrame().getMethodName());
            }
            for (LockInfo lock : info.getLockedSynchronizers()) System.out.println("  owns " + lock.getClassName());
        }
        if (args.length > 0) {
            System.out.println("ready");
            System.in.read();
        }
    }
}
